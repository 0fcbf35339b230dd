#!/bin/bash
# clnum report, on a sound driver and on one that fails in several ways.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

# has FILE PATTERN...
has() {
    for pattern in "${@:2}"; do
        grep -Eq -- "$pattern" "$1" || fail "$(cat "$1") has no $pattern"
    done
}

mkdir "$work/tmp"
export CLNUM_TUNING_DIR=$work/tuning TMPDIR=$work/tmp

# It waits for the hanging driver while the rest goes on.
# shellcheck disable=SC2086
${CC:-cc} -std=gnu2x -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 -shared -fPIC -o "$work/bad.so" "$sources/tests/bad_driver.c"
bad=(env LD_PRELOAD="$work/bad.so" CLNUM_CACHE_DIR="$work/secret-cache" USER=secretive)
"${bad[@]}" HANG_MARK="$work/mark" CLNUM_CACHE_DIR="$work/cache" \
    ./clnum report --time 1 --output "$work/hung" copy:f32:9 swap:f32:9 >/dev/null 2>&1 &

expect 0 'written; 0 failed' ./clnum report --time 2 --output "$work/sound" scan:i32:sum:1000
has "$work/sound" '^    driver: ' '^kernels: ' '^inline_ptx +[01] +[01]$' '^ok +scan:i32:sum:1000 +error' \
    '^ok +scan:i32:sum:1000 .* GB/s' '^ok +scan:i32:sum:1000 +from [0-9.]+ to '
[ ! -e "$CLNUM_TUNING_DIR" ] || fail "the report changed the user's tuning"

cp "$work/sound" "$work/copy"
expect 2 'exists' ./clnum report --output "$work/sound" scan:i32:sum:1000 --time 1
cmp "$work/sound" "$work/copy"
expect 1 'No such file' ./clnum report --output "$work/no/file"

expect 1 'secret' "${bad[@]}" \
    DEVICE_NAME="Chip/9 of secretive at $(uname -n) (0000:c3:00.0, GPU-5ec2e700-1234-abcd-9876-0123456789ab) /opt/secret" \
    ./clnum report --time 100 --output "$work/failed" scan:i32:sum:1000 gemm:f32:64x64x64 axpy:f32:100
has "$work/failed" '^CRASH scan:i32:sum:1000 +signal 9' '^FAIL +gemm:f32:64x64x64 .* kernel gemm did not build$' \
    '^ok +axpy:f32:100 .* GB/s' ': Chip/9 of \[withheld\] at( \[withheld\]){4}$' 'complete; 6 failed'
expect 1 'secret' env CLNUM_DEVICE=secret ./clnum report --output "$work/absent"
has "$work/absent" 'no such device'

wait
has "$work/hung" '^SLOW +copy:f32:9' 'no time for 1 of 2' '^ok +copy:f32:9 .* GB/s'
! grep -E "secret|$work" "$work"/{sound,failed,absent,hung} || fail "a report has something personal"
rmdir "$work/tmp"
