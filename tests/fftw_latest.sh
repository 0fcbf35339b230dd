#!/bin/bash
# The FFTW drop-in over FFTW 3.3.11, whose plans can be copied, from conda-forge.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

folder=$PWD/test-cache/fftw-3.3.11
latest=$folder/lib/libfftw3.so.3
if [ ! -e "$latest" ]; then
    command -v micromamba >/dev/null || skip "micromamba is not installed"
    micromamba create -q -y -p "$folder" -c conda-forge --override-channels --no-deps 'fftw=3.3.11=nompi*'
fi
LD_LIBRARY_PATH=$folder/lib "$sources/tests/fftw_plans.sh"

export CLNUM_REPORT=1 CLNUM_OFFLOAD=always
expect 0 'fftw_execute device=[1-9]' env "LD_LIBRARY_PATH=$folder/lib" tests/dropin
# Named and not on the path; and named to a program that has the system's.
expect 0 'fftw_execute device=[1-9]' env "CLNUM_HOST_FFTW=$latest" tests/fftw_plans
expect 0 'CLNUM_HOST_FFTW.*another FFTW' env "CLNUM_HOST_FFTW=$latest" "LD_LIBRARY_PATH=$PWD/.libs" \
    "LD_PRELOAD=libclnum-fftw3.so:libfftw3.so.3" tests/fftw_plans
