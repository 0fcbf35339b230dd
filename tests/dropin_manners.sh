#!/bin/bash
# The drop-ins leave the program around them as it is, and say what is wrong with a setting.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

ulimit -c 0
blas=$PWD/.libs/libclnum-blas.so fftw=$PWD/.libs/libclnum-fftw3.so
# A threaded host would have threads of its own to take signals.
export OPENBLAS_NUM_THREADS=1 CLNUM_OFFLOAD=always CLNUM_REPORT=1 LD_LIBRARY_PATH=$PWD/.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
alone=(timeout 200 tests/dropin_manners)

# preloaded [SETTING]... -- SCENARIO [LIBRARY]
preloaded() {
    local settings=()
    while [ "$1" != -- ]; do
        settings+=("$1")
        shift
    done
    timeout -s KILL 200 env "LD_PRELOAD=$blas:$fftw" "${settings[@]}" tests/dropin_manners "${@:2}"
}

# both COUNTS ...: the report has these counts for the routine of each drop-in.
both() {
    expect 0 "cblas_dgemm $1" preloaded "${@:2}"
    grep -Eq "fftw_execute $1" "$work/output" || fail "${*:2}: fftw_execute lacks $1"
}

# says PATTERN SETTING...: the program works, and all that is printed is one line with PATTERN, or nothing.
says() {
    preloaded CLNUM_REPORT=0 "${@:2}" -- plain >"$work/said" 2>&1 || fail "${*:2} failed: $(cat "$work/said")"
    [ "$(wc -l <"$work/said")" = $((${#1} > 0)) ] || fail "${*:2} printed: $(cat "$work/said")"
    [ -z "$1" ] || grep -q -- "$1" "$work/said" || fail "${*:2} did not print $1"
}

# Only a driver that compiles sets its handlers, or runs a linker.
cold() {
    local folder
    folder=$(mktemp -d -p "$work")
    CLNUM_CACHE_DIR=$folder POCL_CACHE_DIR=$folder CUDA_CACHE_DISABLE=1 "$@"
}

cold both 'device=1 host=0' -- signals
(ulimit -s 64 && cold both 'device=1 host=0' -- small-stacks)
cold expect 0 'cblas_dgemm device=1 host=0' "${alone[@]}" opened "$blas"
cold expect 0 'cblas_dgemm' preloaded -- no-zombies
both 'device=2 host=[3-9]' -- floating-point
both 'device=0 ' CLNUM_OFFLOAD=auto -- plain
both 'device=[1-9]' CLNUM_OFFLOAD=auto -- slow-host
both 'device=0 host=[12]' -- refused
expect 0 'cblas_dgemm device=10 host=0' "${alone[@]}" reloaded "$blas"
expect 0 'fftw_execute device=10 host=0' "${alone[@]}" reloaded "$fftw"

echo 'void while_loading(void); __attribute__((constructor)) static void start(void) { while_loading(); }' |
    ${CC:-cc} -shared -fPIC -x c - -o "$work/plug-in.so"
both 'device=[01] host=[12]' -- plug-in "$work/plug-in.so"

both 'device=1 host=0' 'CLNUM_OFFLOAD=Always ' CLNUM_REPORT=Yes -- plain
for size in 1G '512 MiB' 1.5gb 64m 4096K 1e9 '100000000 bytes' 0 ''; do
    says '' "CLNUM_PIECE_BYTES=$size" CLNUM_OFFLOAD=never
done
for size in lots -1 1X '1 G B' 0.5 nan 1iB G; do
    says "CLNUM_PIECE_BYTES=$size" "CLNUM_PIECE_BYTES=$size" CLNUM_OFFLOAD=never
done
# Each matrix takes 200 KiB.
for size in 1G '0.25 MiB' 200k; do
    expect 0 '^1 pieces' preloaded "CLNUM_PIECE_BYTES=$size" -- pieces
done
expect 0 '^([2-9]|[1-9][0-9]) pieces' preloaded CLNUM_PIECE_BYTES=199k -- pieces
says '' CLNUM_REPORT=off CLNUM_OFFLOAD=NEVER
says CLNUM_REPORT=maybe CLNUM_REPORT=maybe CLNUM_OFFLOAD=never
says CLNUM_OFFLOAD=alway CLNUM_OFFLOAD=alway
says 'CLNUM_DEVICE.*gpuu' CLNUM_DEVICE=gpuu
says 'nvdia.*CLNUM_KERNELS' CLNUM_KERNELS=nvdia
mkdir "$work/no-drivers"
unset CLNUM_DEVICE OCL_ICD_FILENAMES
export OCL_ICD_VENDORS=$work/no-drivers
says ''
both 'device=0 host=1' -- last-thread
