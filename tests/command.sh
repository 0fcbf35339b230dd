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
expect 2 'f16' ./clnum check fft:f16:c2c:8
expect 2 'the type' ./clnum check gemm:once:f32:8x8x8
expect 2 'overflows' ./clnum check fft:f32:c2c:4294967296x4294967296
expect 2 'missing' ./clnum check --file "$work/missing"
expect 1 'abacus' env CLNUM_DEVICE=abacus ./clnum check fft:f32:c2c:8
expect 1 'driver' env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$work" ./clnum info
