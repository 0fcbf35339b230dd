AC_PREREQ([2.71])
AC_INIT([libclnum], [0.2.0])
AC_CONFIG_SRCDIR([include/clnum.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])
AC_PROG_CC
CLNUM_REQUIRE_C23
AC_PROG_CXX
CLNUM_FIND_CXX23
: "${AR_FLAGS:=cr}" "${ARFLAGS:=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG
AC_CHECK_SIZEOF([long])
AS_IF([test "$ac_cv_sizeof_long" != 8], [AC_MSG_ERROR([libclnum needs a 64-bit host])])

# The BLAS drop-in forwards calls in assembly.
AS_CASE([$host_cpu], [x86_64|aarch64], [dropins=yes], [AC_MSG_NOTICE([the drop-ins need x86-64 or AArch64: left out])])
AM_CONDITIONAL([DROPINS], [test "$dropins" = yes])

# The library needs only these two.
AC_CHECK_HEADER([CL/cl.h], [],
    [AC_MSG_ERROR([the OpenCL headers are missing: install opencl-headers, or set CPPFLAGS])],
    [#define CL_TARGET_OPENCL_VERSION 120])
AC_CHECK_LIB([OpenCL], [clGetPlatformIDs], [:],
    [AC_MSG_ERROR([the OpenCL ICD loader is missing: install ocl-icd-opencl-dev, or set LDFLAGS])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AM_CONDITIONAL([WERROR], [test "$enable_werror" = yes])

missing_for_tests=
PKG_CHECK_MODULES([CHECK], [check], [], [missing_for_tests="check"])
PKG_CHECK_MODULES([FFTWL], [fftw3l], [], [missing_for_tests="$missing_for_tests libfftw3-dev"])
AM_CONDITIONAL([TESTABLE], [test -z "$missing_for_tests"])
AC_SUBST([missing_for_tests])

# CLNUM_PEER(NAME, FOUND): a library that bench/compare times if FOUND is yes.
peers=
AC_DEFUN([CLNUM_PEER], [
    AM_CONDITIONAL([HAVE_$1], [test "$2" = yes])
    AS_IF([test "$2" = yes], [
        AC_DEFINE([HAVE_$1], [1], [Whether bench/compare has $1.])
        peers="$peers m4_tolower([$1])"])])
AC_DEFUN([CLNUM_PACKAGED_PEER], [
    PKG_CHECK_MODULES([$1], [$2], [found=yes], [found=no])
    CLNUM_PEER([$1], [$found])])

CLNUM_PACKAGED_PEER([CLFFT], [clFFT])
PKG_CHECK_MODULES([CLBLAST], [clblast], [found=${CXX23_FLAG:+yes}], [found=no])
CLNUM_PEER([CLBLAST], [$found])
CLNUM_PACKAGED_PEER([FFTW], [fftw3 fftw3f])
CLNUM_PACKAGED_PEER([OPENBLAS], [openblas])

AC_ARG_WITH([vkfft], [AS_HELP_STRING([--with-vkfft=DIR], [the folder of vkFFT.h, version 1.3.4 or later])])
AS_IF([test -n "$with_vkfft" && test "$with_vkfft" != no && test ! -f "$with_vkfft/vkFFT.h"],
    [AC_MSG_ERROR([--with-vkfft: there is no vkFFT.h in $with_vkfft])])
AS_IF([test -f "$with_vkfft/vkFFT.h"], [found=yes], [found=no])
AC_SUBST([VKFFT_DIRECTORY], [$with_vkfft])
CLNUM_PEER([VKFFT], [$found])

AC_LANG_PUSH([C++])
AC_CHECK_HEADER([boost/compute/version.hpp], [found=${CXX23_FLAG:+yes}], [found=no], [ ])
AC_LANG_POP
CLNUM_PEER([BOOST], [$found])

AC_ARG_VAR([NVCC], [the CUDA compiler, for the cuFFT, cuBLAS, cuSOLVER and CUB peers; "no" leaves them out])
AC_ARG_VAR([NVCCFLAGS], [its flags; by default for the H100])
AS_IF([test "$NVCC" != no], [AC_PATH_PROG([NVCC], [nvcc], [no], [$PATH:/usr/local/cuda/bin])])
: "${NVCCFLAGS:=-O2 -arch=sm_90}"
AS_IF([test -x "$NVCC"], [found=yes], [found=no])
AC_SUBST([CUDA_LIBDIR], [`dirname "$NVCC"`/../lib64])
CLNUM_PEER([CUDA], [$found])

AC_CONFIG_FILES([Makefile clnum.pc clnum-clfft.pc])
AC_OUTPUT
AC_MSG_NOTICE([peers for `make bench`:${peers:- none}])
AS_IF([test -n "$missing_for_tests"], [AC_MSG_WARN([`make check` needs these packages: $missing_for_tests])])
