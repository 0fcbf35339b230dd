## The BLAS drop-in.

lib_LTLIBRARIES += libclnum-blas.la
libclnum_blas_la_SOURCES = $(DROPIN_SOURCES) src/dropin/blas_arguments.c src/dropin/blas_call.c \
    src/dropin/blas_call.h src/dropin/blas_scalars.c src/dropin/blas_task.c src/dropin/blas_task.h \
    src/dropin/blas_transfer.c src/problem/routines.c src/reference/blas_view.c
nodist_libclnum_blas_la_SOURCES = blas_entries.c
libclnum_blas_la_LIBADD = $(DROPIN_LIBS)
libclnum_blas_la_LDFLAGS = $(DROPIN_LINK_FLAGS)
libclnum_blas_la_LIBTOOLFLAGS = $(DROPIN_LIBTOOL_FLAGS)

blas_entries.c: scripts/blas-entries src/dropin/blas_routines.txt
	$(AM_V_GEN)$(AWK) -f $^ >$@.new && mv $@.new $@

CLEANFILES += blas_entries.c
EXTRA_DIST += src/dropin/blas_routines.txt
OUTSIDE_TESTS += tests/netlib.sh tests/scalapack.sh
