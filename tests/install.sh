#!/bin/bash
# The examples, built against an installed copy through pkg-config.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

MAKEFLAGS='' "${MAKE:-make}" -s install DESTDIR="$work/root"
ln -s "$work/root$(sed -n 's/^prefix=//p' clnum.pc)" "$work/prefix"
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

command -v cmake c++ >/dev/null || exit 0
cat >"$work/CMakeLists.txt" <<'END'
cmake_minimum_required(VERSION 3.13)
project(outside CXX)
find_package(clnum REQUIRED)
add_executable(outside outside.cpp)
target_link_libraries(outside clnum::clnum)
END
printf '#include <clnum.h>\n#include <cstdio>\nint main() { std::puts(clnum_version()); }\n' >"$work/outside.cpp"
cmake -S "$work" -B "$work/cmake" -DCMAKE_PREFIX_PATH="$work/prefix"
MAKEFLAGS='' cmake --build "$work/cmake"
expect 0 '^[0-9]+\.' "$work/cmake/outside"
