## The clFFT drop-in. The program owns the device, so it needs no driver thread and no host library.

lib_LTLIBRARIES += libclnum-clfft.la
libclnum_clfft_la_SOURCES = $(DROPIN_REPORT_SOURCES) src/dropin/clfft_accessors.c src/dropin/clfft_bake.c \
    src/dropin/clfft_callback.c src/dropin/clfft_callback.h src/dropin/clfft_device.c src/dropin/clfft_device.h \
    src/dropin/clfft_enqueue.c src/dropin/clfft_lifetime.c src/dropin/clfft_plan.h src/dropin/clfft_problem.c \
    src/dropin/clfft_problem.h src/dropin/clfft_status.c src/dropin/clfft_status.h src/dropin/clfft_table.c
libclnum_clfft_la_LIBADD = $(DROPIN_LIBS)
libclnum_clfft_la_LDFLAGS = $(DROPIN_LINK_FLAGS)
libclnum_clfft_la_LIBTOOLFLAGS = $(DROPIN_LIBTOOL_FLAGS)

# In a folder of its own, where only those who ask for it find it before a real clFFT's.
clfftincludedir = $(includedir)/clnum-clfft
clfftinclude_HEADERS = include/clnum-clfft/clFFT.h
pkgconfig_DATA += clnum-clfft.pc

SUITES += tests/clfft_settings tests/clfft_calls tests/clfft_transforms
CLFFT_CASE = tests/clfft_case.c tests/clfft_case.h
CLFFT_SUITE_LIBS = libclnum-clfft.la $(LDADD) -ldl
tests_clfft_settings_SOURCES = tests/clfft_settings.c $(CLFFT_CASE)
tests_clfft_settings_LDADD = $(CLFFT_SUITE_LIBS)
tests_clfft_calls_SOURCES = tests/clfft_calls.c $(CLFFT_CASE)
tests_clfft_calls_LDADD = $(CLFFT_SUITE_LIBS)
tests_clfft_transforms_SOURCES = tests/clfft_transforms.c $(CLFFT_CASE)
tests_clfft_transforms_LDADD = $(CLFFT_SUITE_LIBS)
SHELL_TESTS += tests/clfft_no_fp64.sh
OUTSIDE_TESTS += tests/clfft_real.sh tests/clfft_clients.sh
LONG_TESTS += tests/clfft_client_options.sh
