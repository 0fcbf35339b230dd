#!/bin/bash
# Netlib's 24 BLAS test programs on the drop-in. They exit with 0 even when they fail.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

programs=${NETLIB_DIR:-$(dirname /usr/lib/*/blas/xblat1s)}
[ -x "$programs/xblat1s" ] || skip "libblas-test is not installed"
library=${DROPIN_DIR:-$PWD/.libs}
# In the long run, most matrices go in blocks.
[ -z "${TEST_COUNT:-}" ] || export CLNUM_PIECE_BYTES=600

# run_type TYPE EDIT: EDIT is a sed script for the programs' input.
run_type() {
    cd "$(mktemp -d -p "$work")"
    export LD_LIBRARY_PATH=$library:$programs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} CLNUM_OFFLOAD=always CLNUM_REPORT=1
    local preloaded=(env "LD_PRELOAD=$library/libclnum-blas.so")
    "${preloaded[@]}" "$programs/xblat1$1"
    "${preloaded[@]}" "$programs/x$1cblat1"
    for level in 2 3; do
        sed "$2" "$programs/$1blat$level.in" | "${preloaded[@]}" "$programs/xblat$level$1"
        cat "$1blat$level.out"
        sed "$2" "$programs/$1in$level" | "${preloaded[@]}" "$programs/x$1cblat$level"
    done
}

# passes COUNT EDIT: all the programs finish, with at least COUNT passes.
passes() {
    for type in s d c z; do
        (run_type "$type" "$2") >"$work/$type.log" 2>&1 &
    done
    wait
    cat "$work"/?.log >"$work/all"
    ! grep -E -B2 -A3 'FAIL|FATAL|SUSPECT|NOT DETECTED|ABANDON|XERBLA WAS' "$work/all" || fail "see above"
    [ "$(grep -c 'END OF TESTS' "$work/all")" = 16 ] || fail "a program did not finish: $(tail -qn 5 "$work"/?.log)"
    echo "$(grep -c PASS "$work/all") passed, $(grep -c 'device=[1-9]' "$work/all") routines ran on the device"
    [ "$(grep -c PASS "$work/all")" -ge "$1" ] || fail "too few passed"
}

passes 390 '/TO TEST ERROR EXITS/s/^T/F/'
! grep 'host=[1-9]' "$work/all" || fail "valid calls were forwarded"

# Bad arguments are judged by the host, or by the drop-in where there is none.
one_size='/NUMBER OF VALUES OF N/s/^[0-9]*/1/'
passes 582 "$one_size"
CLNUM_HOST_BLAS=none passes 582 "$one_size"
! grep 'host=[1-9]' "$work/all" || fail "calls were forwarded to no host"
