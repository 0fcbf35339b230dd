#!/bin/bash
# Seeded random problems of every kind against the references; then many processes on one cache, of which some are killed.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

"$sources/scripts/random-problems" --count "$((5 * ${TEST_COUNT:-1}))" --seed "${TEST_SEED:-1}" --most 300000 >"$work/list"
expect 0 ' 0 failed' ./clnum check --file "$work/list"

export CLNUM_CACHE_DIR=$work/cache
head -n 3 "$work/list" >"$work/few"
survivors=()
for turn in 1 2 3 4 5 6 7 8; do
    timeout --signal=KILL "0.$turn$turn" ./clnum check --file "$work/few" >/dev/null &
    ./clnum check --file "$work/few" &
    survivors+=("$!")
done
for process in "${survivors[@]}"; do
    wait "$process" || fail "a process failed beside the others"
done
wait
expect 0 ' 0 failed' ./clnum check --file "$work/few"
