#!/bin/bash
# The drop-in's LAPACK leaves what the host's would, over libraries of both widths; and when `auto` takes the device.
# shellcheck source=tests/blas_clients.sh
. "$(dirname "$0")/blas_clients.sh"

system=/usr/lib/$(uname -m)-linux-gnu
netlib=$system/lapack/liblapack.so.3 netlib64=$system/lapack64/liblapack64.so.3 openblas=$system/libopenblas.so.0
for library in "$netlib" "$netlib64" "$openblas"; do
    [ -e "$library" ] || skip "this needs liblapack3, liblapack64-3 and libopenblas0"
done

reports() {
    for line in "$@"; do
        grep -Eq "^clnum: $line( |$)" "$work/output" || fail "the report lacks $line"
    done
}

# agrees NAME BLAS FLAG...: the BLAS comes before the drop-in, so that what is forwarded stays on the host.
agrees() {
    echo "== $1"
    local preloaded=(env "LD_PRELOAD=$2:$dropins/libclnum-blas.so")
    build "$1" lapack_client.c "${@:3}" -lm
    LD_PRELOAD=$2 in_each_mode "$work/$1" "$work/$1.record" ${TEST_COUNT:+all}
    reports 'dposv device=1 host=4' 'dgesv device=[23] host=2' 'dgetrs device=1 host=[1-9]'
    for routine in ${TEST_COUNT:+dpotri dgetri dgeqrf dormqr dorgqr dgels dsyevd zhegvd}; do
        reports "$routine device=[1-9]"
    done
}

link_to "$netlib"
agrees netlib "$system/blas/libblas.so.3" "${linked[@]}"
build often lapack_slow_host.c -DCALLER "${linked[@]}"
build slow.so lapack_slow_host.c "${linked[@]}"
link_to "$netlib64"
agrees netlib64 "$system/blas64/libblas64.so.3" -DWIDE "${linked[@]}"
agrees openblas "$system/blas/libblas.so.3" "$openblas"

echo "== a named host, and a dropped one"
export CLNUM_REPORT=1
expect 0 'dpotrf device=0 host=1' "${preloaded[@]}" CLNUM_HOST_LAPACK="$netlib" "$work/often" 1
expect 0 'CLNUM_HOST_LAPACK=libm.so.6 .*has no dgetrf_' "${preloaded[@]}" CLNUM_HOST_LAPACK=libm.so.6 "$work/often" 1
build alone lapack_slow_host.c -DCALLER -L"$dropins" -lclnum-blas
expect 0 'dpotrf device=0 host=1' "$work/alone" 1

echo "== auto compiles only when as much could have been saved"
slow=(env "LD_PRELOAD=$system/blas/libblas.so.3:$dropins/libclnum-blas.so:$work/slow.so")
expect 0 'dpotrf device=0 host=20' "${preloaded[@]}" "$work/often" 20
expect 0 'dpotrf device=0 host=3' "${slow[@]}" "$work/often" 3
expect 0 'dpotrf device=[1-9]' "${slow[@]}" "$work/often" 20
