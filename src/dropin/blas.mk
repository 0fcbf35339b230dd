## The drop-in for BLAS and LAPACK.

lib_LTLIBRARIES += libclnum-blas.la
libclnum_blas_la_SOURCES = $(DROPIN_SOURCES) src/dropin/blas_arguments.c src/dropin/blas_binding.c \
    src/dropin/blas_call.c src/dropin/blas_call.h src/dropin/blas_conventions.c src/dropin/blas_entry.h \
    src/dropin/blas_frame.c src/dropin/blas_frame.h src/dropin/blas_gather.c src/dropin/blas_linker.c \
    src/dropin/blas_linker.h src/dropin/blas_scalars.c src/dropin/blas_task.c src/dropin/blas_task.h \
    src/dropin/blas_transfer.c src/dropin/blas_request.c src/dropin/blas_request.h \
    src/dropin/blas_dispatch.c src/dropin/lapack_arguments.c src/dropin/lapack_call.c src/dropin/lapack_call.h \
    src/dropin/lapack_transfer.c
libtools_la_SOURCES += src/dropin/blas_request.c
nodist_libclnum_blas_la_SOURCES = blas_entries.c
libclnum_blas_la_LIBADD = $(DROPIN_LIBS)
libclnum_blas_la_LDFLAGS = $(DROPIN_LINK_FLAGS)
libclnum_blas_la_LIBTOOLFLAGS = $(DROPIN_LIBTOOL_FLAGS)

blas_entries.c: scripts/blas-entries src/dropin/blas_routines.txt src/dropin/lapack_routines.txt
	$(AM_V_GEN)$(AWK) -f $^ >$@.new && mv $@.new $@

CLEANFILES += blas_entries.c
EXTRA_DIST += src/dropin/blas_routines.txt tests/blas_client.c tests/blas_clients.sh tests/blas_loader.c \
    tests/blas_numpy.py tests/blas_odd_host.c src/dropin/lapack_routines.txt tests/lapack_client.c \
    tests/lapack_numpy.py tests/lapack_slow_host.c
SHELL_TESTS += tests/blas_hosts.sh tests/lapack_hosts.sh
LONG_TESTS += tests/forced_residues.sh tests/blas_wheels.sh
OUTSIDE_TESTS += tests/netlib.sh tests/lapack_testers.sh tests/scalapack.sh
