#!/bin/bash
# The examples, built against an installed copy through pkg-config and CMake, from C, C++ and Fortran.
# shellcheck source=tests/helpers.sh
. "$(dirname "$0")/helpers.sh"

MAKEFLAGS='' "${MAKE:-make}" -s install DESTDIR="$work/root"
ln -s "$work/root$(sed -n 's/^prefix=//p' clnum.pc)" "$work/prefix"
export PKG_CONFIG_PATH=$work/prefix/lib/pkgconfig LD_LIBRARY_PATH=$work/prefix/lib
read -ra flags < <(pkg-config --define-prefix --cflags --libs clnum)
read -ra compiler <<<"${CC:-cc}"
cd "$work"
for example in "$sources"/examples/*.c; do
    "${compiler[@]}" "$example" "${flags[@]}" -lm -o "$(basename "$example" .c)"
    expect 0 . "./$(basename "$example" .c)"
done
expect 0 '^bin 5 holds 1024$' ./first_fft
expect 0 '^clnum ' prefix/bin/clnum --version
! nm -D --defined-only prefix/lib/libclnum.so | grep -vi ' clnum_' || fail "internal symbols are exported"

languages=CXX
if command -v gfortran >/dev/null; then
    languages+=' Fortran'
    module=$(pkg-config --define-prefix --variable=fortran_module clnum)
    gfortran -std=f2018 -Wall -Werror "$module" "$sources/examples/from_fortran.f90" "${flags[@]}" -o from_fortran
    expect 0 '^wave numbers: 5 3$' ./from_fortran
    expect 0 '^square: 7 15 10 22$' ./from_fortran
    # The compiler's own view of the module's types, beside the header's.
    sed '/^    interface/,$c end module' "$module" >types.f90
    gfortran -fc-prototypes -fsyntax-only types.f90 | sed -n '/^typedef struct/,/^}/p' | sed 's/clnum_/fortran_/g' >types.h
    sed -n 's/^} fortran_\(.*\);/_Static_assert(sizeof(fortran_\1) == sizeof(clnum_\1), "\1");/p' types.h >sizes.c
    [ "$(wc -l <sizes.c)" = "$(grep -c '^typedef struct.*{' prefix/include/clnum.h)" ] || fail "the module lacks a type"
    "${compiler[@]}" -fsyntax-only -include prefix/include/clnum.h -include types.h sizes.c
fi

command -v cmake >/dev/null && command -v c++ >/dev/null || exit 0
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.13)
project(outside C $languages)
find_package(clnum REQUIRED)
link_libraries(clnum::clnum m)
add_executable(first_fft "$sources/examples/first_fft.c")
add_executable(version version.cpp)
if(CMAKE_Fortran_COMPILER_LOADED)
    add_executable(from_fortran "$sources/examples/from_fortran.f90" \${clnum_FORTRAN_MODULE})
endif()
END
printf '#include <clnum.h>\n#include <cstdio>\nint main() { std::puts(clnum_version()); }\n' >version.cpp
cmake -B cmake -DCMAKE_PREFIX_PATH="$work/prefix" .
MAKEFLAGS='' cmake --build cmake
expect 0 '^[0-9]+\.' cmake/version
expect 0 '^bin 5 ' cmake/first_fft
[ "$languages" = CXX ] || expect 0 '^square: 7 ' cmake/from_fortran
