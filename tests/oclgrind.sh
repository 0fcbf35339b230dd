#!/bin/bash
# The GPU-shaped kernels under Oclgrind, which reports races and stray accesses but still exits with 0.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

command -v oclgrind >/dev/null || skip "oclgrind is not installed"
expect 0 ' 0 failed' env -u CLNUM_DEVICE CLNUM_KERNELS=portable oclgrind --data-races --check-api --log "$work/log" \
    ./clnum check fft:f32:c2c:1024:batch=2 fft:f64:c2c:256:inplace:largest_tile=64 fft:f32:r2c:6x10:batch=3 \
    fft:f32:c2c:37:batch=3 fft:f32:c2r:94:quick fft:f32:dct2:12x5 conv:f32:r2c:64 \
    fft:f32:c2r:12x40:batch=3:whole_tile=1 fft:f32:c2c:512:largest_tile=512 fft:f32:c2c:6x20x12:largest_tile=100 \
    fft:f32:r2c:111:batch=3 fft:f32:c2r:148 fft:f32:c2r:1245:largest_tile=200 fft:f32:c2c:15:batch=40 trmm:f32:100x3 \
    gemm:f32:33x35x17 gemm:cf64:9x20x11:op=CT scan:i32:sum:9000 scan:f64:max:700:exclusive reduce:f32:sum:30001 \
    scan:f32:sum:5000:segment=9 scan:i32:max:70:batch=90 select:i32:5000 select:i16:4500:partition \
    reduce:f32:argmin:300:batch=3 gemm:f32:5x7x3:batch=40 gemm:f32:9x5x600:slices=17 gemv:f32:70x300 spmv:f32:40 \
    trsm:f32:70x3 tbsv:f32:300:band=5 syr2:f32:20 omatcopy:f32:40x35:op=T rot:f32:1100 nrm2:f32:20000 \
    symv:f32:530 getrf:f32:40:block=16:leaf=8:threads=32 getri:cf32:6:batch=11 \
    scan:f32:sum:9000:threads=64:chunks=1:patience=0 select:i32:3000:threads=32:chunks=1:patience=0
if [ -n "${TEST_COUNT:-}" ]; then
    [ ! -s "$work/log" ] || fail "$(head -n 40 "$work/log")"
    # Oclgrind cannot load what inlining makes of these kernels' structures.
    expect 0 ' 0 failed' env -u CLNUM_DEVICE CLNUM_KERNELS=portable CLNUM_SPLIT=always oclgrind --data-races \
        --check-api --build-options -Dalways_inline=noinline --log "$work/log" \
        ./clnum check gemm:f64:9x7x20:data=graded gemm:bf16:33x35x17
fi
[ ! -s "$work/log" ] || fail "$(head -n 40 "$work/log")"
