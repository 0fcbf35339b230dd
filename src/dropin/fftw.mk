## The FFTW drop-in.

lib_LTLIBRARIES += libclnum-fftw3.la
libclnum_fftw3_la_SOURCES = $(DROPIN_SOURCES) src/dropin/fftw_device.c src/dropin/fftw_halfcomplex.c \
    src/dropin/fftw_halfcomplex.h src/dropin/fftw_host.c src/dropin/fftw_plan.c src/dropin/fftw_plan.h \
    src/dropin/fftw_planners.c src/dropin/fftw_services.c src/dropin/fftw_services.inc src/dropin/fftw_table.c \
    src/dropin/fftw_table.h
libclnum_fftw3_la_LIBADD = $(DROPIN_LIBS)
libclnum_fftw3_la_LDFLAGS = $(DROPIN_LINK_FLAGS)
libclnum_fftw3_la_LIBTOOLFLAGS = $(DROPIN_LIBTOOL_FLAGS)

$(libclnum_fftw3_la_OBJECTS): fftw_entries.inc
fftw_entries.inc: scripts/fftw-entries
	$(AM_V_GEN)$(AWK) -f $^ >$@.new && mv $@.new $@

CLEANFILES += fftw_entries.inc

TEST_HELPERS += tests/fftw_plans
tests_fftw_plans_LDADD = libclnum-fftw3.la $(LDADD) -ldl
SHELL_TESTS += tests/fftw_plans.sh
OUTSIDE_TESTS += tests/fftw_clients.sh
LONG_TESTS += tests/fftw_latest.sh tests/mpi4py_fft.sh
