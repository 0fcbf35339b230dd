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

# The program of the clFFT drop-in's page, built and run by that page's commands.
if [ -e prefix/lib/libclnum-clfft.so ]; then
    sed -n '/^## Linking/,/^## Pre/s/^    //p' "$sources/doc/dropin-clfft.md" >recipe
    sed '/^cc /,$d' recipe >spectrum.c
    sed -n "s|^cc \(.*pkg-config\)|${compiler[*]} -std=c11 -Wall -Wextra -Wpedantic -Werror \1 --define-prefix|; /spectrum/p" recipe >commands
    expect 0 '^the sum is 17$' bash -e commands
    grep -q '^clnum: clfftEnqueueTransform device=1 host=0$' output || fail "the clFFT drop-in gave no report"
fi

# The header, in the oldest languages that it promises and beside other headers in either order.
read -ra includes < <(pkg-config --define-prefix --cflags clnum)
strict=(-Wall -Wextra -Wpedantic -Werror -fsyntax-only "${includes[@]}")
old_call='cl_command_queue f(void) { return clCreateCommandQueue(0, 0, 0, 0); }'
printf '#include <complex.h>\n#include <clnum.h>\n#include <CL/cl_ext.h>\n%s\n' "$old_call" |
    "${compiler[@]}" -std=c11 "${strict[@]}" -xc -
need c++ cmake gfortran
for order in 'clnum.h CL/opencl.hpp' 'CL/opencl.hpp clnum.h'; do
    for version in 120 200 300; do
        # shellcheck disable=SC2086
        printf '#include <%s>\n' $order | c++ -std=c++17 -DCL_HPP_TARGET_OPENCL_VERSION=$version \
            -DCL_HPP_MINIMUM_OPENCL_VERSION=$version "${strict[@]}" -xc++ -
    done
done

module=$(pkg-config --define-prefix --variable=fortran_module clnum)
gfortran -std=f2018 -Wall -Werror -c "$module"
gfortran -std=f2018 -Wall -Werror clnum.o "$sources/examples/from_fortran.f90" "${flags[@]}" -o from_fortran
expect 0 '^wave numbers: 5 3$' ./from_fortran
expect 0 '^square: 7 15 10 22$' ./from_fortran
# C's form of a type that has strings is private to the module, so the sizes come from a copy without procedures.
sed -n 's/^ *type, bind(c) :: //p' "$module" >types
{ sed '/^ *interface/,$d; /private/d; s/^module clnum/program sizes/' "$module" &&
    sed 's/.*/print "(i0)", storage_size(&()) \/ 8/' types && echo end; } >sizes.f90
{ echo 'int main(void) {' && sed 's/^raw_//; s/.*/printf("%zu\\n", sizeof(&));/' types && echo '}'; } >sizes.c
gfortran sizes.f90 -o fortran_sizes
"${compiler[@]}" -include stdio.h -include prefix/include/clnum.h sizes.c -o c_sizes
diff <(./fortran_sizes) <(./c_sizes) || fail "the module's types differ from the header's"
gfortran -std=f2018 -Wall -Wno-surprising -Werror "$sources/tests/typed_arrays.f90" clnum.o "${flags[@]}" -o typed_arrays
expect 0 '^all as expected$' ./typed_arrays
gfortran -std=f2018 -Wall -Werror -fopenmp "$sources/tests/strings.f90" clnum.o "${flags[@]}" -o strings
expect 0 '^all as expected$' ./strings

[ "$(printf '4.4\n%s\n' "$(cmake --version | sed -n 's/^cmake version //p')" | sort -V | head -n 1)" = 4.4 ] ||
    skip "CMake is older than 4.4"
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 4.4)
project(outside C CXX Fortran)
find_package(clnum REQUIRED)
link_libraries(clnum::clnum m)
add_executable(first_fft "$sources/examples/first_fft.c")
add_executable(version version.cpp)
target_compile_features(version PRIVATE cxx_std_23)
add_executable(from_fortran "$sources/examples/from_fortran.f90" \${clnum_FORTRAN_MODULE})
END
printf '#include <clnum.hpp>\n#include <cstdio>\nint main() { std::puts(clnum_version()); }\n' >version.cpp
cmake -B cmake -DCMAKE_PREFIX_PATH="$work/prefix" .
MAKEFLAGS='' cmake --build cmake
expect 0 '^[0-9]+\.' cmake/version
expect 0 '^bin 5 ' cmake/first_fft
expect 0 '^square: 7 ' cmake/from_fortran
