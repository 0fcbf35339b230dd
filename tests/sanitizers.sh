#!/bin/bash
# The suites under AddressSanitizer with UBSan, and those with threads under ThreadSanitizer. Outside the long run,
# only the former, on the suites that exercise the host's code most.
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
    MAKEFLAGS='' "${MAKE:-make}" -s -j"$(nproc)" -C "$folder" "${@/#/tests/}" >/dev/null
    for suite in "$@"; do
        if [ "$suite" = fuzz ]; then
            "$folder/tests/$suite"
        else
            env -u TEST_COUNT CLNUM_OFFLOAD=always "$folder/tests/$suite"
        fi
    done
}

quick=(fuzz runtime arrays hooks verify tuning fft_defaults scan_fields gemm_batches fftw_plans
    clfft_settings clfft_calls)
if [ -z "${TEST_COUNT:-}" ]; then
    run_under address,undefined "${quick[@]}"
    exit
fi
run_under address,undefined "${quick[@]}" faults poses events cache fft fft_sweep blas blas_special blas_structure gemm \
    split residues scan scan_special scan_values dropin
run_under thread runtime dropin fftw_plans clfft_calls
