## What the drop-in libraries share.

DROPIN_REPORT_SOURCES = src/dropin/host.h src/dropin/report.c src/dropin/settings.c src/dropin/settings.h src/dropin/util.h
DROPIN_SOURCES = $(DROPIN_REPORT_SOURCES) src/dropin/driver_thread.c src/dropin/driver_thread.h src/dropin/host.c \
    src/dropin/offload.c src/dropin/offload.h src/dropin/share.c src/dropin/share.h src/dropin/signals.c \
    src/dropin/transfer.c src/dropin/transfer.h
DROPIN_LIBS = libclnum.la $(SYSTEM_LIBS) -ldl
# A driver cannot be stopped, so dlclose leaves them loaded.
DROPIN_LINK_FLAGS = -version-info 0:0:0 -no-undefined -Wl,-z,nodelete
# They find the host's library through the dynamic linker.
DROPIN_LIBTOOL_FLAGS = --tag=disable-static

TEST_HELPERS += tests/dropin
tests_dropin_LDADD = libclnum-fftw3.la libclnum-blas.la $(LDADD) -ldl
SHELL_TESTS += tests/dropin.sh

TEST_HELPERS += tests/dropin_manners
tests_dropin_manners_LDADD = -ldl -lm
tests_dropin_manners_LDFLAGS = -export-dynamic
SHELL_TESTS += tests/dropin_manners.sh

TEST_HELPERS += tests/dropin_refusals
tests_dropin_refusals_LDADD = libclnum-blas.la -ldl
tests_dropin_refusals_LDFLAGS = -export-dynamic

EXTRA_PROGRAMS += bench/dropin
bench_dropin_LDADD = libclnum-blas.la libclnum-fftw3.la -ldl -lm
