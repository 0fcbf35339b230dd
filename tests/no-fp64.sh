#!/bin/bash
# A real device without double precision: rusticl on llvmpipe.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

export RUSTICL_ENABLE=llvmpipe CLNUM_DEVICE=llvmpipe
unset CLNUM_KERNELS
./clnum info | grep llvmpipe >/dev/null || skip "mesa-opencl-icd is not installed"
expect 0 ' 0 failed' ./clnum check fft:f32:c2c:1024:batch=3 gemm:f32:40x30x20 scan:i32:sum:100000 reduce:f32:max:1000
expect 1 'needs double precision' ./clnum check fft:f64:c2c:1024
