#!/bin/bash
# The FFTW drop-in's plans on the device, on the host, without a device, and without a host library.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

ulimit -c 0
export CLNUM_REPORT=1 CLNUM_OFFLOAD=always
expect 0 'fftwf_execute device=27 host=0' tests/fftw_plans
expect 0 'fftw_execute device=0 ' env CLNUM_OFFLOAD=never tests/fftw_plans
expect 0 'fftw_execute device=0 ' env CLNUM_DEVICE=abacus CLNUM_HOST_FFTW=libfftw3.so.3 tests/fftw_plans
expect 0 'fftw_execute device=[0-9]+ host=0' env CLNUM_HOST_FFTW=none CLNUM_HOST_FFTWF=none tests/fftw_plans
