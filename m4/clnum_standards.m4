# Finds the flags for C23 and C++23. Compilers took up C23 in parts, so each part in use is tried by name.

# CLNUM_C23_FEATURE(NAME, CODE): adds NAME to $lacking unless CODE compiles.
AC_DEFUN([CLNUM_C23_FEATURE], [
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[$2]])], [], [lacking="${lacking:+$lacking, }$1"])])

# Sets C23_FLAG, or stops.
AC_DEFUN([CLNUM_REQUIRE_C23], [
    AC_MSG_CHECKING([for the $CC option for C23])
    given_cflags=$CFLAGS
    for C23_FLAG in -std=c23 -std=c2x ''; do
        CFLAGS="$C23_FLAG $given_cflags"
        AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int flag_is_known;]])], [break])
    done
    AC_MSG_RESULT([${C23_FLAG:-none}])
    lacking=
    CLNUM_C23_FEATURE([bool and static_assert], [bool yes = true; static_assert(true);])
    CLNUM_C23_FEATURE([nullptr], [void *none = nullptr;])
    CLNUM_C23_FEATURE([constexpr], [constexpr int two = 2; static_assert(two == 2);])
    CLNUM_C23_FEATURE([auto], [void f(void) { auto half = 0.5; _Static_assert(sizeof half == 8, ""); }])
    CLNUM_C23_FEATURE([typeof], [typeof(0.5) half;])
    CLNUM_C23_FEATURE([enums with a type], [enum small : unsigned char { ONE };])
    CLNUM_C23_FEATURE([attributes], [@<:@@<:@nodiscard@:>@@:>@ int f(void);])
    CLNUM_C23_FEATURE([unreachable], [@%:@include <stddef.h>
        @%:@ifndef unreachable
        @%:@error
        @%:@endif
        int declared;])
    CFLAGS=$given_cflags
    AS_IF([test -n "$lacking"], [AC_MSG_ERROR([$CC is too old: it lacks C23's $lacking.
Install GCC 16 (13 or later will do) or Clang 22, and name it in CC. On Debian 12:
    apt install clang-22 && export CC=clang-22])])
    AC_SUBST([C23_FLAG])])

# Sets CXX23_FLAG, which stays empty without such a compiler. Only benchmarks need one.
AC_DEFUN([CLNUM_FIND_CXX23], [
    AC_LANG_PUSH([C++])
    AC_MSG_CHECKING([whether $CXX has C++23])
    given_cxxflags=$CXXFLAGS
    CXXFLAGS="-std=c++23 $given_cxxflags"
    AC_COMPILE_IFELSE([AC_LANG_SOURCE([[auto size = 1uz;]])], [CXX23_FLAG=-std=c++23], [CXX23_FLAG=])
    CXXFLAGS=$given_cxxflags
    AC_MSG_RESULT([${CXX23_FLAG:-no}])
    AC_LANG_POP
    AC_SUBST([CXX23_FLAG])])
