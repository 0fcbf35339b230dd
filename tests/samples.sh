#!/bin/bash
# Compiles and runs every code sample of the manual. The Fortran one must be lines of its example, and
# mpi4py_fft.sh runs the one for clusters.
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
    [[ $sample = *.c ]] || continue
    printf '#include "samples.h"\nstatic void sample(void) {\n%s\n}\n' "$(cat "$sample")" |
        "${compiler[@]}" -std=c11 -Werror -I"$sources/include" -I"$sources/tests" -xc - -L.libs -lclnum -o "$work/sample"
    expect 0 '^no call failed$' env LD_LIBRARY_PATH=.libs "$work/sample"
done

# The C++ ones are blocks of one program, since the headers take seconds to compile.
read -ra compiler <<<"${CXX:-c++}"
need "${compiler[0]}"
{
    printf '#include <%s>\n' clnum.hpp CL/opencl.hpp cstdio
    echo 'int main() {'
    sed -s -e '1i {' -e '$a }' "$work"/[0-9]*.cpp
    echo 'std::puts("nothing was thrown"); }'
} | "${compiler[@]}" -std=c++23 -Wall -Wextra -Werror -DCL_HPP_TARGET_OPENCL_VERSION=300 -I"$sources/include" -xc++ - \
    -L.libs -lclnum -lOpenCL -o "$work/sample"
expect 0 '^nothing was thrown$' env LD_LIBRARY_PATH=.libs "$work/sample"
