#!/bin/bash
# The examples, built against an installed copy through pkg-config.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

MAKEFLAGS='' "${MAKE:-make}" -s install prefix="$work/prefix"
export PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig LD_LIBRARY_PATH=$work/prefix/lib
read -ra flags < <(pkg-config --define-prefix --cflags --libs clnum)
read -ra compiler <<<"${CC:-cc}"
for example in "$(dirname "$0")"/../examples/*.c; do
    "${compiler[@]}" "$example" "${flags[@]}" -lm -o "$work/$(basename "$example" .c)"
    expect 0 . "$work/$(basename "$example" .c)"
done
expect 0 '^bin 5 holds 1024$' "$work/first_fft"
expect 0 '^clnum ' "$work/prefix/bin/clnum" --version
! nm -D --defined-only "$work/prefix/lib/libclnum.so" | grep -vi ' clnum_' || fail "internal symbols are exported"
