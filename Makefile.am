ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=120 \
    -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/kernels -I$(srcdir)/tools
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
if WERROR
WARNINGS += -Werror
endif
AM_CFLAGS = $(C23_FLAG) -pthread -fvisibility=hidden $(WARNINGS) $(CHECK_CFLAGS) $(FFTWL_CFLAGS)
SYSTEM_LIBS = -lOpenCL -lm -lpthread

## The library. The command, the benchmarks and the tests link its internals.

include_HEADERS = include/clnum.h include/clnum.hpp
nodist_include_HEADERS = clnum.f90
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = clnum.pc
cmakedir = $(libdir)/cmake/clnum
dist_cmake_DATA = clnumConfig.cmake
man_MANS = doc/clnum.1
lib_LTLIBRARIES = libclnum.la
libclnum_la_SOURCES =
libclnum_la_LIBADD = libcore.la
libclnum_la_LDFLAGS = -version-info 1:0:0 -no-undefined -Wl,--version-script=$(srcdir)/src/clnum.map

noinst_LTLIBRARIES = libcore.la libtools.la
libcore_la_LIBADD = $(SYSTEM_LIBS)
libcore_la_SOURCES = \
    src/api/blas.c src/api/fft.c src/api/gemm.c src/api/planning.c src/api/planning.h src/api/rotation.c \
    src/api/scan.c src/reference/blas.c src/reference/blas.h src/reference/blas_view.c \
    src/reference/host_fft.c src/reference/line.c src/reference/line.h src/reference/primes.h \
    src/reference/roots.c src/reference/roots.h src/runtime/buffer.c src/runtime/build.c \
    src/runtime/cache_folder.c src/runtime/call_check.c src/runtime/chips.c src/runtime/chips.h \
    src/runtime/context.c src/runtime/context.h src/runtime/defaults.c src/runtime/defaults.h \
    src/runtime/device.c src/runtime/device.h src/runtime/disk_cache.c src/runtime/disk_cache.h \
    src/runtime/error.c src/runtime/error.h src/runtime/execute.c src/runtime/extent.c src/runtime/extent.h \
    src/runtime/folder.c src/runtime/folder.h src/runtime/host_run.c src/runtime/inventory.c \
    src/runtime/one_call.c src/runtime/parameters.c src/runtime/parameters.h src/runtime/plan.c \
    src/runtime/plan.h src/runtime/program.c src/runtime/program.h src/runtime/run_options.c \
    src/runtime/run_options.h src/runtime/schedule.c src/runtime/schedule.h src/runtime/self_test.c \
    src/runtime/source.c src/runtime/source.h src/runtime/target.c src/runtime/target.h src/runtime/text.c \
    src/runtime/text.h src/runtime/tokens.c src/runtime/tokens.h src/runtime/tuning.c src/runtime/tuning.h \
    src/runtime/types.c src/runtime/types.h src/runtime/user_code.c src/runtime/user_code.h src/runtime/util.h \
    src/trial/compare.c src/trial/data.c src/trial/data.h src/trial/fft_trial.c src/trial/gemm_trial.c \
    src/trial/ratio.h src/trial/routine_trial.c src/trial/scan_trial.c src/trial/select_trial.c \
    src/trial/stopwatch.c src/trial/stopwatch.h src/trial/testbed.c src/trial/trial.h src/trial/verify.c \
    src/trial/verify.h src/tune/search.c src/tune/search.h
nodist_libcore_la_SOURCES = templates.c

TEMPLATES = \
    kernels/arch/async_copy.cl kernels/arch/boxes.cl kernels/arch/bytes.cl kernels/arch/cache_hints.cl \
    kernels/arch/cpu_vector.cl kernels/arch/fresh_index.cl kernels/arch/group_units.cl kernels/arch/lanes.cl \
    kernels/arch/matrix_units.cl kernels/arch/progress.cl kernels/arch/ring_products.cl \
    kernels/arch/self_test.cl kernels/arch/slab_ring.cl kernels/arch/streaming.cl kernels/arch/sub_group.cl \
    kernels/arch/strip_stream.cl kernels/arch/unit_sums.cl kernels/arch/warp.cl kernels/arch/warp_units.cl \
    kernels/common/common.cl kernels/common/narrow_types.cl kernels/common/pairwise.cl \
    kernels/common/prelude.cl kernels/trial/fill.cl kernels/trial/random.h

templates.c: $(TEMPLATES) scripts/embed-kernels Makefile
	$(AM_V_GEN)(cd $(srcdir) && scripts/embed-kernels $(TEMPLATES)) >$@.new && mv $@.new $@

clnum.f90: scripts/fortran-module include/clnum.h
	$(AM_V_GEN)$(AWK) -f $^ >$@.new && mv $@.new $@

## The command and the examples.

libtools_la_LIBADD = libcore.la
libtools_la_SOURCES = \
    src/problem/contest.c src/problem/contest.h src/problem/contestant.c src/problem/fft_problem.c \
    src/problem/gemm_problem.c src/problem/list.c src/problem/parse.c src/problem/problem.h \
    src/problem/routine_problem.c src/problem/routines.c src/problem/routines.h src/problem/scan_problem.c \
    src/problem/select_problem.c tools/command.h tools/defaults.c tools/explain.c tools/options.c \
    tools/results.c tools/tune.c

bin_PROGRAMS = clnum
clnum_SOURCES = tools/anonymous.c tools/clnum.c tools/info.c tools/report.c
clnum_LDADD = libtools.la

noinst_PROGRAMS = examples/first_fft examples/poisson examples/conjugate_gradient examples/cell_list \
    examples/schroedinger
EXAMPLE_LIBS = libclnum.la -lOpenCL -lm
examples_first_fft_LDADD = $(EXAMPLE_LIBS)
examples_poisson_LDADD = $(EXAMPLE_LIBS)
examples_conjugate_gradient_LDADD = $(EXAMPLE_LIBS)
examples_cell_list_LDADD = $(EXAMPLE_LIBS)
examples_schroedinger_LDADD = $(EXAMPLE_LIBS)

## Tests. They share one cache of binaries, apart from the user's.

if TESTABLE
check_LIBRARIES = tests/libsupport.a tests/liblayer.a
check_PROGRAMS = $(SUITES) $(SLOW_SUITES) $(TEST_HELPERS)
TESTS = $(SUITES) $(SHELL_TESTS)
else
check-local:
	@echo "make check needs these packages:$(missing_for_tests); install them and run configure again" >&2; exit 1
endif
TEST_EXTENSIONS = .sh
SUITES = tests/runtime tests/arrays tests/events tests/verify tests/narrow_types \
    tests/cache tests/tuning tests/faults tests/poses tests/fuzz
SLOW_SUITES =
TEST_HELPERS =
SHELL_TESTS = tests/floors.sh tests/command.sh tests/oclgrind.sh tests/no-fp64.sh tests/install.sh tests/samples.sh \
    tests/cxx.sh tests/report.sh
tests_libsupport_a_SOURCES = tests/support.c tests/support.h tests/guarded.c tests/fft_case.c tests/fft_case.h
LDADD = tests/libsupport.a libtools.la $(CHECK_LIBS) $(FFTWL_LIBS)
tests_liblayer_a_SOURCES = tests/layer.c tests/layer.h
LAYERED_LIBS = tests/liblayer.a $(LDADD)
WRAPPED = $$($(NM) tests/liblayer.a | $(SED) -n 's/.* T __wrap_/-Wl,--wrap=/p')
tests_events_LDADD = $(LAYERED_LIBS)
tests_verify_LDADD = $(LAYERED_LIBS)
tests_faults_LDADD = $(LAYERED_LIBS)
tests_poses_LDADD = $(LAYERED_LIBS)
tests_fuzz_LDADD = $(LAYERED_LIBS)
tests_events_LDFLAGS = $(WRAPPED)
tests_verify_LDFLAGS = $(WRAPPED)
tests_faults_LDFLAGS = $(WRAPPED)
tests_poses_LDFLAGS = $(WRAPPED)
tests_fuzz_LDFLAGS = $(WRAPPED)
# PoCL's handler would hide a kernel's division by zero, which traps under a drop-in.
AM_TESTS_ENVIRONMENT = export POCL_SIGFPE_HANDLER=0 SLOW_SUITES='$(SLOW_SUITES)' \
    CLNUM_CACHE_DIR='$(abs_builddir)/test-cache' CC='$(CC)' CXX='$(CXX)' MAKE='$(MAKE)' \
    POCL_CACHE_DIR='$(abs_builddir)/test-cache/pocl' CLNUM_TUNING_DIR='$(abs_builddir)/test-cache/tuning'; \
    test ! -d test-locales/de_DE.UTF-8 || export LOCPATH=test-locales;

# Without the `locales` package, the test of a decimal comma is left out.
check_DATA = test-locales
test-locales:
	$(AM_V_GEN)mkdir $@ && { localedef -i de_DE -f UTF-8 $@/de_DE.UTF-8 || rm -rf $@/*; }

# Outside programs that judge the drop-ins. They take longer than the rest together.
OUTSIDE_TESTS =
.PHONY: check-outside check-long
check-outside:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(OUTSIDE_TESTS)'

# What CI runs beyond those, since `make check` has no time for it.
.PHONY: check-slow
check-slow:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='tests/sanitizers.sh tests/slow_suites.sh'

# Every type in every family and on every posed device, many more specialised kernels, and the slow tests.
LONG_TESTS = tests/slow_suites.sh tests/sanitizers.sh tests/random.sh tests/clone.sh
check-long:
	TEST_COUNT=40 $(MAKE) $(AM_MAKEFLAGS) check TESTS='$(TESTS) $(OUTSIDE_TESTS) $(LONG_TESTS)'

# The planned kernels through AMD's, Intel's and NVIDIA's compilers. VENDORS takes chips, problems or --quick.
.PHONY: check-vendors
check-vendors: clnum$(EXEEXT)
	$(srcdir)/scripts/check-vendors $(VENDORS)

clean-local:
	rm -rf test-cache test-locales test-wheels sanitized-* linters vendor-tools

## bench/compare, with the peers that configure found.

EXTRA_PROGRAMS = bench/compare
bench_compare_SOURCES = bench/compare.c bench/copy.c bench/peers.c bench/peers.h
bench_compare_CPPFLAGS = $(AM_CPPFLAGS)
bench_compare_CXXFLAGS = $(CXX23_FLAG)
bench_compare_LDADD = libtools.la
CUDA_ADAPTERS = bench/cub.cu bench/cublas.cu bench/cuda_space.cu bench/cufft.cu bench/cusolver.cu
if HAVE_VKFFT
bench_compare_SOURCES += bench/vkfft.c
bench_compare_CPPFLAGS += -isystem $(VKFFT_DIRECTORY) -Wno-maybe-uninitialized
endif
if HAVE_CLFFT
bench_compare_SOURCES += bench/clfft.c
bench_compare_CPPFLAGS += $(CLFFT_CFLAGS)
bench_compare_LDADD += $(CLFFT_LIBS)
endif
if HAVE_CLBLAST
bench_compare_SOURCES += bench/clblast.cpp
bench_compare_CPPFLAGS += $(CLBLAST_CFLAGS)
bench_compare_LDADD += $(CLBLAST_LIBS)
endif
if HAVE_BOOST
bench_compare_SOURCES += bench/boost.cpp
endif
if HAVE_FFTW
bench_compare_SOURCES += bench/fftw.c
bench_compare_CPPFLAGS += $(FFTW_CFLAGS)
bench_compare_LDADD += -lfftw3_threads -lfftw3f_threads $(FFTW_LIBS)
endif
if HAVE_OPENBLAS
bench_compare_SOURCES += bench/lapack.c bench/openblas.c
bench_compare_CPPFLAGS += $(OPENBLAS_CFLAGS)
bench_compare_LDADD += $(OPENBLAS_LIBS)
endif
if HAVE_CUDA
bench_compare_LDADD += bench/cub.o bench/cublas.o bench/cuda_space.o bench/cufft.o bench/cusolver.o \
    -L$(CUDA_LIBDIR) -lcufft -lcusolver -lcublas -lcudart
bench_compare_LDFLAGS = -R$(CUDA_LIBDIR)
endif

bench/%.o: bench/%.cu bench/peers.h src/problem/contest.h src/problem/problem.h kernels/trial/random.h
	$(AM_V_GEN)$(MKDIR_P) bench && $(NVCC) -std=c++20 $(NVCCFLAGS) $(AM_CPPFLAGS) -c -o $@ $<

.PHONY: bench
bench: bench/compare$(EXEEXT)

CLEANFILES = clnum.f90 templates.c $(EXTRA_PROGRAMS) $(CUDA_ADAPTERS:.cu=.o)
EXTRA_DIST = $(TEMPLATES) $(CUDA_ADAPTERS) src/clnum.map examples/from_fortran.f90 tests/typed_arrays.f90 \
    $(SHELL_TESTS) $(OUTSIDE_TESTS) $(LONG_TESTS) tests/helpers.sh tests/samples.h autogen.sh scripts doc LICENSE \
    README.md tests/bad_driver.c tests/cxx.cpp tests/strings.f90

## Each job lists its own sources, templates and tests.

include src/fft/local.mk
include src/blas/local.mk
include src/scan/local.mk
include src/solve/local.mk
if DROPINS
include src/dropin/local.mk
include src/dropin/blas.mk
include src/dropin/clfft.mk
include src/dropin/fftw.mk
endif
include tests/sweep.mk
include python/local.mk
