#!/bin/bash
# The BLAS drop-in over libraries of every convention, over several at once, and over none.
# shellcheck source=tests/blas_clients.sh
. "$(dirname "$0")/blas_clients.sh"

system=/usr/lib/$(uname -m)-linux-gnu
netlib=$system/blas/libblas.so.3 netlib64=$system/blas64/libblas64.so.3 openblas=$system/libopenblas.so.0
for library in "$netlib" "$netlib64" "$openblas"; do
    [ -e "$library" ] || skip "this needs libblas3, libblas64-3 and libopenblas0"
done

link_to "$netlib"
serves netlib -DOWN_XERBLA "${linked[@]}"
build narrow.so blas_client.c -DOWN_XERBLA "${linked[@]}"
build odd_host.so blas_odd_host.c "${linked[@]}"
link_to "$netlib64"
serves netlib64 -DOWN_XERBLA -DWIDE "${linked[@]}"
build wide.so blas_client.c -DOWN_XERBLA -DWIDE "${linked[@]}"
serves openblas -DOWN_XERBLA -DOPENBLAS "$openblas"
serves f2c -DFLOAT_AS_DOUBLE -DCOMPLEX_THROUGH_POINTER "$work/odd_host.so" "$netlib"

echo "== a forwarded call is untouched"
build odd_caller blas_odd_host.c -DCALLER "$work/odd_host.so"
in_each_mode "$work/odd_caller"
grep -q 'cblas_dsymm device=0 host=2' "$work/output" || fail "the call did not pass through the drop-in"

echo "== plug-ins keep their own library and their own xerbla"
build loader blas_loader.c
in_each_mode "$work/loader" 1 "$work/narrow.so" "$work/wide.so"
on_device
expect 0 '^right$' "${preloaded[@]}" CLNUM_OFFLOAD=never "$work/loader" 60 "$work/wide.so" "$work/narrow.so"

echo "== plug-ins that link the drop-in do too"
build linking_wide.so blas_client.c -DWIDE -L"$dropins" -lclnum-blas "$netlib64" "-Wl,-rpath,$system/blas64"
build linking_f2c.so blas_client.c -DFLOAT_AS_DOUBLE -DCOMPLEX_THROUGH_POINTER -L"$dropins" -lclnum-blas "$work/odd_host.so"
expect 0 'cblas_ddot device=0 host=248' env CLNUM_OFFLOAD=never CLNUM_REPORT=1 "$work/loader" 60 "$work"/linking_{wide,f2c}.so

echo "== the drop-in comes after libc"
build indirect blas_loader.c "$work/linking_wide.so"
expect 0 '^right$' "$work/indirect" 1 "$work/linking_wide.so"

echo "== no host"
export CLNUM_REPORT=1
build alone blas_client.c -DOWN_XERBLA -L"$dropins" -lclnum-blas
expect 0 'cblas_ddot device=0 host=1' "$work/alone"
expect 0 '^right$' env CLNUM_HOST_BLAS=none "$work/alone"
on_device
for names in 'name##_64_ cblas_##name##64_' 'name##_64_ cblas_##name##_64' 'scipy_##name##_64_ scipy_cblas_##name##64_'; do
    build alone64 blas_client.c -DWIDE -DOWN_XERBLA "-DFORTRAN(name)=${names% *}" "-DCBLAS(name)=${names#* }" -L"$dropins" -lclnum-blas
    expect 0 '^right$' "$work/alone64"
    on_device
done
build refused blas_client.c -DOPENBLAS -L"$dropins" -lclnum-blas
expect 1 'argument 2 of cblas_dgemm is illegal' env CLNUM_HOST_BLAS=none "$work/refused"

echo "== a named host"
expect 0 '^right$' env CLNUM_HOST_BLAS="$openblas" "$work/refused"
for cause in 'libblass.so.3 cannot open' 'libm.so.6 has no dgemm_'; do
    expect 0 "CLNUM_HOST_BLAS=${cause%% *} .*${cause#* }" "${preloaded[@]}" CLNUM_REPORT=0 CLNUM_HOST_BLAS="${cause%% *}" "$work/netlib64"
    [ "$(grep -c clnum: "$work/output")" = 1 ] || fail "that was not one line"
done
