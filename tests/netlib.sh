#!/bin/bash
# Netlib's 24 BLAS test programs on the drop-in, with no call forwarded. They exit with 0 even when they fail.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

programs=${NETLIB_DIR:-$(dirname /usr/lib/*/blas/xblat1s)}
[ -x "$programs/xblat1s" ] || skip "libblas-test is not installed"
library=${DROPIN_DIR:-$PWD/.libs}
# In the long run, most matrices go in blocks.
[ -z "${TEST_COUNT:-}" ] || export CLNUM_PIECE_BYTES=600

run_type() {
    mkdir "$work/$1" && cd "$work/$1"
    export LD_LIBRARY_PATH=$library:$programs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} CLNUM_OFFLOAD=always CLNUM_REPORT=1
    local preloaded=(env "LD_PRELOAD=$library/libclnum-blas.so")
    "${preloaded[@]}" "$programs/xblat1$1"
    "${preloaded[@]}" "$programs/x$1cblat1"
    for level in 2 3; do
        "${preloaded[@]}" "$programs/xblat$level$1" <"$programs/$1blat$level.in"
        cat "$1blat$level.out"
        "${preloaded[@]}" "$programs/x$1cblat$level" <"$programs/$1in$level"
    done
}

for type in s d c z; do
    (run_type "$type") >"$work/$type.log" 2>&1 &
done
wait
cat "$work"/?.log >"$work/all"
! grep -E -B2 -A3 'FAIL|FATAL|SUSPECT|NOT DETECTED|ABANDON|XERBLA WAS|host=[1-9]' "$work/all" || fail "see above"
[ "$(grep -c 'END OF TESTS' "$work/all")" = 16 ] || fail "a program did not finish: $(tail -qn 5 "$work"/?.log)"
echo "$(grep -c PASS "$work/all") passed, $(grep -c 'device=' "$work/all") routines ran on the device"
[ "$(grep -c PASS "$work/all")" -ge 582 ] || fail "too few passed"
