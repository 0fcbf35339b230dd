#!/bin/bash
# The clFFT drop-in has the real library's symbols, constants and types, and its suites expect what that library does.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

pkg-config --exists clFFT || skip "libclfft-dev is not installed"
real=$(pkg-config --variable=libdir clFFT)/libclFFT.so
theirs=$(pkg-config --variable=includedir clFFT)/clFFT.h
ours=$sources/include/clnum-clfft/clFFT.h
read -ra compiler <<<"${CC:-cc} -DCL_TARGET_OPENCL_VERSION=120"

functions_of() {
    nm -D --defined-only "$1" | grep -o ' clfft.*' | sort
}
! comm -23 <(functions_of "$real") <(functions_of .libs/libclnum-clfft.so) | grep . || fail "functions are missing"

# One program prints the real header's constants and sizes, under each header in turn.
{
    printf '#include <stddef.h>\n#include <stdio.h>\n#define SHOW(x) printf(#x " %%ld\\n", (long)(x));\nint main(void) {\n'
    sed -nE 's/^\s+((CLFFT_|END|PRECALL|POSTCALL)[A-Z0-9_]+).*/SHOW(\1)/p
        s/^(\}|typedef .*)\s*\b(clfft\w+);/SHOW(sizeof(\2))/p' "$theirs"
    printf 'SHOW(%s)\n' CLFFT_DUMP_PROGRAMS clfftVersion{Major,Minor,Patch} 'offsetof(clfftSetupData, '{major,minor,patch,debugFlags}')'
    echo '}'
} >"$work/show.c"
"${compiler[@]}" -include "$theirs" "$work/show.c" -o "$work/theirs"
"${compiler[@]}" -include "$ours" "$work/show.c" -o "$work/ours"
[ "$("$work/theirs" | wc -l)" -gt 100 ] || fail "the real header was not understood"
diff <("$work/theirs") <("$work/ours") || fail "the headers' constants differ"

# A prototype that differs conflicts with the real one.
awk '/^CLFFTAPI/, /;$/' "$ours" | "${compiler[@]}" -include "$theirs" -fsyntax-only -xc -

for suite in settings calls transforms; do
    expect 0 '^100%' env LD_PRELOAD="$real" CLNUM_REPORT=1 "tests/clfft_$suite"
    ! grep '^clnum: clfft' "$work/output" || fail "the drop-in ran in the real library's place"
done
