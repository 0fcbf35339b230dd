#!/bin/bash
# The clnum command, as users call it.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

expect 0 'fp64' ./clnum info
expect 0 '^clnum [0-9]' ./clnum --version
expect 0 'usage' ./clnum --help
# Without a cache folder, PoCL compiles each kernel once and not twice.
expect 0 ' 0 failed' env -u HOME -u XDG_CACHE_HOME -u CLNUM_CACHE_DIR ./clnum check
expect 0 '1 passed' ./clnum check fft:f32:c2c:8
expect 0 '^radices: 16 16 4' env CLNUM_KERNELS=portable ./clnum explain fft:f32:c2c:1024:batch=64
expect 0 'void fft' ./clnum explain --source fft:f32:c2c:8
for chip in sm_80 sm_89 sm_90 sm_120 gfx90a gfx942 gfx1100 pvc dg2 apple mali; do
    expect 0 "^device: $chip\$" env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$work" ./clnum explain --target "$chip"
done
expect 0 'bf16 matrix units' ./clnum explain --target SM_90 gemm:f32:4096x4096x4096
expect 1 'needs double precision' ./clnum explain --target apple gemm:f64:8x8x8
expect 2 'not one of: .* gfx90a' ./clnum explain --target gfx9
expect 2 'not one of: .* gfx90a' env CLNUM_TARGET=gfx9 ./clnum check fft:f32:c2c:8
expect 0 'portable kernels' env -u CLNUM_KERNELS CLNUM_TARGET=gfx90a ./clnum check fft:f32:c2c:1000:batch=9
expect 0 'groups of 64,' env -u CLNUM_KERNELS CLNUM_TARGET=gfx90a ./clnum explain fft:f32:c2c:8
# With few registers, a triangle's panel has fewer elements than the group has work-items.
expect 0 ' 0 failed' env -u CLNUM_KERNELS CLNUM_TARGET=pvc ./clnum check trmm:cf64:12x30
expect 1 'needs double precision' env CLNUM_TARGET=mali ./clnum check fft:f64:c2c:8
expect 2 'CLNUM_TARGET' env CLNUM_TARGET=mali ./clnum tune fft:f32:c2c:8
expect 0 '^entries: [1-9]' ./clnum cache
expect 0 '^entries: 0' env CLNUM_CACHE_DIR="$work/none" ./clnum cache clear

printf '\xef\xbb\xbf# a comment\r\n\r\n  SCAN:I32:Sum:1000 # another\r\nfft:f32:c2c:8' >"$work/a list"
expect 0 '^problem,library,seconds,error,plan_seconds$' ./clnum bench --csv --file "$work/a list"
expect 0 '^SCAN:I32:Sum:1000,clnum,[0-9.e-]+,0,' ./clnum bench --csv --file "$work/a list"

export CLNUM_TUNING_DIR=$work/tuning
expect 0 'before .* after ' ./clnum tune --time 2 scan:i32:sum:1000
expect 0 'parameters .tuned' ./clnum explain scan:i32:sum:1200
expect 2 'seconds' ./clnum tune --time soon

expect 2 'not a command' ./clnum transform
expect 2 'f128' ./clnum check fft:f128:c2c:8
expect 2 'the type' ./clnum check gemm:once:f32:8x8x8
expect 2 'overflows' ./clnum check fft:f32:c2c:4294967296x4294967296
expect 2 'missing' ./clnum check --file "$work/missing"
expect 1 'abacus' env CLNUM_DEVICE=abacus ./clnum check fft:f32:c2c:8
expect 1 'driver' env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$work" ./clnum info
