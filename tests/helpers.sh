# shellcheck shell=bash
# What the shell tests share. They run in the build folder.
set -euo pipefail
# shellcheck disable=SC2034
sources=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "FAIL: $*"
    exit 1
}

# CI installs all that the tests need, so there a skip is a fault.
skip() {
    [ -z "${CI:-}" ] || fail "$*"
    echo "skipped: $*"
    exit 77
}

need() {
    for program in "$@"; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# expect STATUS PATTERN COMMAND...: the command exits with STATUS and prints a line that matches PATTERN.
expect() {
    local wanted=$1 pattern=$2 status=0
    shift 2
    "$@" >"$work/output" 2>&1 || status=$?
    cat "$work/output"
    [ "$status" = "$wanted" ] || fail "$* exited with $status, not $wanted"
    grep -Eq -- "$pattern" "$work/output" || fail "$* did not print $pattern"
}
