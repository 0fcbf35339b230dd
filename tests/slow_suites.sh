#!/bin/bash
# The suites that `make check` has no time for. Automake has rules only for the programs that it runs.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

xargs -n1 -P"$(nproc)" env <<<"${SLOW_SUITES:?}"
