ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src -I$(srcdir)/kernels -I$(srcdir)/tools
WARNINGS = -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
if WERROR
WARNINGS += -Werror
endif
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(WARNINGS) $(CHECK_CFLAGS) $(FFTWL_CFLAGS)
SYSTEM_LIBS = -lOpenCL -lm -lpthread

## The library. The command, the benchmarks and the tests link its internals.

include_HEADERS = include/clnum.h
nodist_include_HEADERS = clnum.f90
pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = clnum.pc
cmakedir = $(libdir)/cmake/clnum
dist_cmake_DATA = clnumConfig.cmake
man_MANS = doc/clnum.1
lib_LTLIBRARIES = libclnum.la libclnum-blas.la libclnum-fftw3.la
libclnum_la_SOURCES =
libclnum_la_LIBADD = libcore.la
libclnum_la_LDFLAGS = -version-info 0:0:0 -no-undefined -Wl,--version-script=$(srcdir)/src/clnum.map

noinst_LTLIBRARIES = libcore.la libtools.la
libcore_la_LIBADD = $(SYSTEM_LIBS)
libcore_la_SOURCES = \
    src/blas/arguments.c src/blas/blas.h src/blas/copy_matrix.c src/blas/gemm.c src/blas/gemm.h \
    src/blas/gemm_cpu.c src/blas/gemm_tiling.c src/blas/gemv.c src/blas/level3.c src/blas/product.c \
    src/blas/rank_update.c src/blas/rotation.c src/blas/sums.c src/blas/triangular.c src/blas/vector.c \
    src/blas/views.c src/fft/banks.c src/fft/butterflies.c src/fft/chain.c src/fft/cost.c \
    src/fft/describe.c src/fft/digits.c src/fft/factor.c src/fft/factor.h src/fft/fft.h \
    src/fft/parameters.c src/fft/passes.c src/fft/plan.c src/fft/primes.c src/fft/problem.c \
    src/fft/quick.c src/fft/settings.c src/fft/source.c src/fft/stages.c src/fft/steps.c src/fft/tables.c \
    src/fft/tables.h src/fft/tile.c src/problem/contest.c src/problem/contest.h src/problem/contestant.c \
    src/problem/data.c src/problem/fft_problem.c src/problem/gemm_problem.c src/problem/list.c \
    src/problem/parse.c src/problem/problem.h src/problem/routine_problem.c src/problem/routines.c \
    src/problem/routines.h src/problem/scan_problem.c src/problem/select_problem.c src/reference/blas.c \
    src/reference/blas.h src/reference/blas_view.c src/reference/host_fft.c src/reference/line.c \
    src/reference/line.h src/reference/roots.c src/reference/roots.h src/runtime/buffer.c \
    src/runtime/build.c src/runtime/cache_folder.c src/runtime/call_check.c src/runtime/context.c \
    src/runtime/context.h src/runtime/device.c src/runtime/device.h src/runtime/disk_cache.c \
    src/runtime/disk_cache.h src/runtime/error.c src/runtime/error.h src/runtime/execute.c \
    src/runtime/extent.c src/runtime/extent.h src/runtime/folder.c src/runtime/folder.h \
    src/runtime/host_run.c src/runtime/inventory.c src/runtime/nvidia.c src/runtime/one_call.c \
    src/runtime/parameters.c src/runtime/parameters.h src/runtime/plan.c src/runtime/plan.h \
    src/runtime/program.c src/runtime/program.h src/runtime/schedule.c src/runtime/schedule.h \
    src/runtime/source.c src/runtime/source.h src/runtime/target.c src/runtime/target.h src/runtime/text.c \
    src/runtime/text.h src/runtime/tuning.c src/runtime/tuning.h src/runtime/types.c src/runtime/types.h \
    src/runtime/util.h src/scan/operator.c src/scan/plan.c src/scan/reduce.c src/scan/scan.c \
    src/scan/scan.h src/scan/scan_cpu.c src/tune/effort.c src/tune/effort.h src/tune/search.c \
    src/tune/search.h
nodist_libcore_la_SOURCES = templates.c

TEMPLATES = \
    kernels/arithmetic.cl kernels/async_copy.cl kernels/bf16_units.cl kernels/blas_lines.cl \
    kernels/blas_lines.h kernels/blas_sums.cl kernels/blas_sums_cpu.cl kernels/common.cl \
    kernels/copy_matrix.cl kernels/copy_matrix_cpu.cl kernels/cpu_vector.cl kernels/element_vector.cl \
    kernels/fft_codes.h kernels/fft_common.cl kernels/fft_kernel.cl kernels/fft_pair_step.cl \
    kernels/fft_point.cl kernels/fft_prefetch.cl kernels/fft_quick.cl kernels/fft_quick_pass.cl \
    kernels/fft_read.cl kernels/fft_step.cl kernels/fft_transposing_move.cl kernels/fft_write.cl \
    kernels/fill.cl kernels/forest.cl kernels/gemm.cl kernels/gemm_common.cl kernels/gemm_cpu.cl \
    kernels/gemm_cpu_pack.cl kernels/gemm_fp64_units.cl kernels/gemm_pack.cl kernels/gemm_shape.h \
    kernels/gemm_small.cl kernels/gemm_split.cl kernels/gemm_sum.cl kernels/gemv.cl kernels/gemv_cpu.cl \
    kernels/matrix_units.cl kernels/pairwise.cl kernels/prelude.cl kernels/progress.cl kernels/random.h \
    kernels/rank_update.cl kernels/rank_update_cpu.cl kernels/reduce.cl kernels/reduce_cpu.cl \
    kernels/reduce_source.cl kernels/run_cpu.cl kernels/scan_codes.h kernels/scan_columns.cl \
    kernels/scan_cpu.cl kernels/scan_cpu_share.cl kernels/scan_custom.cl kernels/scan_empty.cl \
    kernels/scan_job.cl kernels/scan_look_back.cl kernels/scan_marks.cl kernels/scan_operator.cl \
    kernels/scan_serial.cl kernels/scan_tile.cl kernels/select_cpu.cl kernels/self_test.cl \
    kernels/slab_ring.cl kernels/streaming.cl kernels/triangle.cl kernels/triangular.cl \
    kernels/triangular_chain.cl kernels/triangular_cpu.cl kernels/vector.cl kernels/vector_cpu.cl \
    kernels/warp.cl

templates.c: $(TEMPLATES) scripts/embed-kernels Makefile
	$(AM_V_GEN)(cd $(srcdir) && scripts/embed-kernels $(TEMPLATES)) >$@.new && mv $@.new $@

clnum.f90: scripts/fortran-module include/clnum.h
	$(AM_V_GEN)$(AWK) -f $^ >$@.new && mv $@.new $@

## The drop-in libraries, on the public API.

DROPIN_SOURCES = src/dropin/host.c src/dropin/offload.c src/dropin/offload.h src/dropin/share.c \
    src/dropin/share.h src/dropin/transfer.c src/dropin/transfer.h
DROPIN_LIBS = libclnum.la $(SYSTEM_LIBS) -ldl
libclnum_blas_la_SOURCES = $(DROPIN_SOURCES) src/dropin/blas_arguments.c src/dropin/blas_call.c \
    src/dropin/blas_call.h src/dropin/blas_scalars.c src/dropin/blas_task.c src/dropin/blas_task.h \
    src/dropin/blas_transfer.c src/problem/routines.c src/reference/blas_view.c
nodist_libclnum_blas_la_SOURCES = blas_entries.c
libclnum_blas_la_LIBADD = $(DROPIN_LIBS)
libclnum_blas_la_LDFLAGS = -version-info 0:0:0 -no-undefined
libclnum_fftw3_la_SOURCES = $(DROPIN_SOURCES) src/dropin/fftw_device.c src/dropin/fftw_halfcomplex.c \
    src/dropin/fftw_halfcomplex.h src/dropin/fftw_plan.c src/dropin/fftw_plan.h src/dropin/fftw_planners.c \
    src/dropin/fftw_services.c src/dropin/fftw_services.inc
libclnum_fftw3_la_LIBADD = $(DROPIN_LIBS)
libclnum_fftw3_la_LDFLAGS = -version-info 0:0:0 -no-undefined
# They find the host's library through the dynamic linker.
libclnum_blas_la_LIBTOOLFLAGS = --tag=disable-static
libclnum_fftw3_la_LIBTOOLFLAGS = --tag=disable-static
BUILT_SOURCES = fftw_entries.inc

blas_entries.c: scripts/blas-entries src/dropin/blas_routines.txt
	$(AM_V_GEN)$(AWK) -f $^ >$@.new && mv $@.new $@

fftw_entries.inc: scripts/fftw-entries
	$(AM_V_GEN)$(AWK) -f $^ >$@.new && mv $@.new $@

## The command and the examples.

libtools_la_LIBADD = libcore.la
libtools_la_SOURCES = \
    tools/command.h tools/defaults.c tools/options.c tools/report.c tools/tune.c

bin_PROGRAMS = clnum
clnum_SOURCES = tools/clnum.c tools/info.c
clnum_LDADD = libtools.la

noinst_PROGRAMS = examples/first_fft examples/poisson examples/conjugate_gradient examples/cell_list
LDADD = libclnum.la -lOpenCL -lm

## Tests. They share one cache of binaries, apart from the user's.

if TESTABLE
check_LIBRARIES = tests/libsupport.a tests/liblayer.a
check_PROGRAMS = $(SUITES) tests/dropin
SUITES = tests/fft tests/fft_sweep tests/blas tests/gemm tests/split tests/scan tests/scan_special \
    tests/runtime tests/cache tests/tuning tests/faults tests/poses tests/fuzz
TESTS = $(SUITES) $(SHELL_TESTS)
else
check-local:
	@echo "make check needs these packages:$(missing_for_tests); install them and run configure again" >&2; exit 1
endif
TEST_EXTENSIONS = .sh
SHELL_TESTS = tests/dropin.sh tests/command.sh tests/oclgrind.sh tests/no-fp64.sh tests/install.sh tests/samples.sh
tests_libsupport_a_SOURCES = tests/support.c tests/support.h tests/guarded.c tests/fft_case.c tests/fft_case.h
TEST_LIBS = tests/libsupport.a libtools.la $(CHECK_LIBS) $(FFTWL_LIBS)
tests_liblayer_a_SOURCES = tests/layer.c tests/layer.h
LAYERED_LIBS = tests/liblayer.a $(TEST_LIBS)
WRAPPED = $$($(NM) tests/liblayer.a | $(SED) -n 's/.* T __wrap_/-Wl,--wrap=/p')
tests_fft_LDADD = $(TEST_LIBS)
tests_fft_sweep_LDADD = $(TEST_LIBS)
tests_gemm_LDADD = $(TEST_LIBS)
tests_blas_LDADD = $(TEST_LIBS)
tests_split_LDADD = $(TEST_LIBS)
tests_scan_special_LDADD = $(TEST_LIBS)
tests_scan_LDADD = $(TEST_LIBS)
tests_runtime_LDADD = $(TEST_LIBS)
tests_tuning_LDADD = $(TEST_LIBS)
tests_dropin_LDADD = libclnum-fftw3.la libclnum-blas.la $(TEST_LIBS) -ldl
tests_faults_LDADD = $(LAYERED_LIBS)
tests_poses_LDADD = $(LAYERED_LIBS)
tests_fuzz_LDADD = $(LAYERED_LIBS)
tests_faults_LDFLAGS = $(WRAPPED)
tests_poses_LDFLAGS = $(WRAPPED)
tests_fuzz_LDFLAGS = $(WRAPPED)
tests_cache_LDADD = $(TEST_LIBS)
AM_TESTS_ENVIRONMENT = export CLNUM_CACHE_DIR='$(abs_builddir)/test-cache' CC='$(CC)' MAKE='$(MAKE)' \
    POCL_CACHE_DIR='$(abs_builddir)/test-cache/pocl' CLNUM_TUNING_DIR='$(abs_builddir)/test-cache/tuning'; \
    test ! -d test-locales/de_DE.UTF-8 || export LOCPATH=test-locales;

# Without the `locales` package, the test of a decimal comma is left out.
check_DATA = test-locales
test-locales:
	$(AM_V_GEN)mkdir $@ && { localedef -i de_DE -f UTF-8 $@/de_DE.UTF-8 || rm -rf $@/*; }

# Outside programs that judge the drop-ins. They take longer than the rest together.
OUTSIDE_TESTS = tests/netlib.sh tests/scalapack.sh tests/fftw_clients.sh
.PHONY: check-outside check-long
check-outside:
	$(MAKE) $(AM_MAKEFLAGS) check TESTS='$(OUTSIDE_TESTS)'

# Every type in every family and on every posed device, many more specialised kernels, and the slow tests.
LONG_TESTS = tests/sanitizers.sh tests/random.sh tests/clone.sh
check-long:
	TEST_COUNT=40 $(MAKE) $(AM_MAKEFLAGS) check TESTS='$(TESTS) $(OUTSIDE_TESTS) $(LONG_TESTS)'

clean-local:
	rm -rf test-cache test-locales sanitized-*

## bench/compare, with the peers that configure found.

EXTRA_PROGRAMS = bench/compare bench/dropin
bench_dropin_LDADD = libclnum-blas.la libclnum-fftw3.la -ldl -lm
bench_compare_SOURCES = bench/compare.c bench/copy.c bench/peers.c bench/peers.h
bench_compare_CPPFLAGS = $(AM_CPPFLAGS)
bench_compare_CXXFLAGS = -std=c++17
bench_compare_LDADD = libtools.la
CUDA_ADAPTERS = bench/cub.cu bench/cublas.cu bench/cuda_space.cu bench/cufft.cu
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
bench_compare_SOURCES += bench/openblas.c
bench_compare_CPPFLAGS += $(OPENBLAS_CFLAGS)
bench_compare_LDADD += $(OPENBLAS_LIBS)
endif
if HAVE_CUDA
bench_compare_LDADD += bench/cub.o bench/cublas.o bench/cuda_space.o bench/cufft.o \
    -L$(CUDA_LIBDIR) -lcufft -lcublas -lcudart
bench_compare_LDFLAGS = -R$(CUDA_LIBDIR)
endif

bench/%.o: bench/%.cu bench/peers.h src/problem/contest.h src/problem/problem.h kernels/random.h
	$(AM_V_GEN)$(MKDIR_P) bench && $(NVCC) $(NVCCFLAGS) $(AM_CPPFLAGS) -c -o $@ $<

.PHONY: bench
bench: bench/compare$(EXEEXT)

CLEANFILES = clnum.f90 templates.c blas_entries.c fftw_entries.inc $(EXTRA_PROGRAMS) $(CUDA_ADAPTERS:.cu=.o)
EXTRA_DIST = $(TEMPLATES) $(CUDA_ADAPTERS) src/clnum.map src/dropin/blas_routines.txt examples/from_fortran.f90 \
    $(SHELL_TESTS) $(OUTSIDE_TESTS) $(LONG_TESTS) tests/helpers.sh tests/samples.h autogen.sh scripts doc LICENSE \
    README.md
