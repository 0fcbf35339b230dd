#!/bin/bash
# clnum.hpp, after CL/opencl.hpp. The manual's samples include the two in the other order.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

read -ra compiler <<<"${CXX:-c++}"
need "${compiler[0]}"
compiler+=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror -I"$sources/include")
expect 1 'clnum.hpp needs C\+\+23' "${compiler[@]}" -std=c++20 -fsyntax-only -xc++ - <<<'#include <clnum.hpp>'
[ "$(grep -c 'error: ' "$work/output")" = 1 ] || fail "other errors bury that one"

# Every one-call routine of clnum.h has its object, under its own name.
diff <(grep -zoP 'clnum_\K\w+(?=\(clnum_context \*context, clnum_type type,(?! const char))' "$sources/include/clnum.h" |
    tr '\0' '\n') <(sed -n 's/.*routine<clnum_\(\w*\).*> \1;$/\1/p' "$sources/include/clnum.hpp") ||
    fail "the headers' routines differ"

"${compiler[@]}" -std=c++23 "$sources/tests/cxx.cpp" -L.libs -lclnum -lOpenCL -o "$work/cxx"
expect 0 '^all as expected$' env LD_LIBRARY_PATH=.libs "$work/cxx"
