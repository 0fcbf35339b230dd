#!/bin/bash
# The clFFT drop-in's status codes on a device without double precision: rusticl on llvmpipe.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

export RUSTICL_ENABLE=llvmpipe CLNUM_DEVICE=llvmpipe
unset CLNUM_KERNELS
./clnum info | grep llvmpipe >/dev/null || skip "mesa-opencl-icd is not installed"
expect 0 '^100%' tests/clfft_settings
