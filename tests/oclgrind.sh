#!/bin/bash
# The GPU-shaped kernels under Oclgrind, which reports races and stray accesses but still exits with 0.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

command -v oclgrind >/dev/null || skip "oclgrind is not installed"
expect 0 ' 0 failed' env -u CLNUM_DEVICE CLNUM_KERNELS=portable oclgrind --data-races --check-api --log "$work/log" \
    ./clnum check fft:f32:c2c:1024:batch=2 fft:f64:c2c:256:inplace:largest_tile=64 fft:f32:r2c:6x10:batch=3 \
    fft:f32:c2c:37:batch=3 fft:f32:c2r:94:quick fft:f32:dct2:12x5 conv:f32:r2c:64 \
    gemm:f32:33x35x17 gemm:cf64:9x20x11:op=CT scan:i32:sum:9000 scan:f64:max:700:exclusive reduce:f32:sum:30001
[ ! -s "$work/log" ] || fail "$(head -n 40 "$work/log")"
