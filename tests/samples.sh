#!/bin/bash
# Compiles and runs every code sample of the manual. The Fortran one must be lines of its example.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

awk -v work="$work" '/^```/ { file = $0 == "```" ? "" : work "/" NR "." substr($0, 4); next }
    file { print >file }' "$sources/README.md" "$sources"/doc/*.md
read -ra compiler <<<"${CC:-cc}"
for sample in "$work"/[0-9]*; do
    if [[ $sample = *.fortran ]]; then
        ! grep -vFxf <(sed 's/^ *//' "$sources/examples/from_fortran.f90") "$sample" || fail "not in the example"
        continue
    fi
    printf '#include "samples.h"\nstatic void sample(void) {\n%s\n}\n' "$(cat "$sample")" |
        "${compiler[@]}" -std=c11 -Werror -I"$sources/include" -I"$sources/tests" -xc - -L.libs -lclnum -o "$work/sample"
    expect 0 '^no call failed$' env LD_LIBRARY_PATH=.libs "$work/sample"
done
