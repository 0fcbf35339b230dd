#!/bin/bash
# The suites under AddressSanitizer with UBSan, and those with threads under ThreadSanitizer.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

# PoCL keeps its compiler's memory, and orders its threads in ways that the sanitizer cannot see. Other drivers leak
# from modules that they unload, which no suppression can name.
cp /etc/OpenCL/vendors/pocl.icd "$work" || skip "PoCL is not installed"
export OCL_ICD_VENDORS=$work
printf 'leak:%s\n' libpocl libLLVM libclang libOpenCL libfftw3 >"$work/leaks"
export LSAN_OPTIONS=suppressions=$work/leaks:print_suppressions=0 UBSAN_OPTIONS=print_stacktrace=1
export ASAN_OPTIONS=use_sigaltstack=0 TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1

# run_under SANITIZERS SUITE...
run_under() {
    local folder=sanitized-${1%%,*} flags="-O1 -g -fno-omit-frame-pointer -fsanitize=$1 -fno-sanitize-recover=all"
    shift
    mkdir -p "$folder"
    (cd "$folder" && "$sources/configure" --quiet --disable-static NVCC=no CFLAGS="$flags" LDFLAGS=)
    MAKEFLAGS='' "${MAKE:-make}" -s -j"$(nproc)" -C "$folder" check TESTS= >/dev/null
    for suite in "$@"; do
        if [ "$suite" = fuzz ]; then
            "$folder/tests/$suite"
        else
            env -u TEST_COUNT CLNUM_OFFLOAD=always "$folder/tests/$suite"
        fi
    done
}

run_under address,undefined fuzz faults poses runtime cache tuning fft fft_sweep blas gemm split scan scan_special dropin
run_under thread runtime dropin
