## What the drop-in libraries share.

DROPIN_SOURCES = src/dropin/host.c src/dropin/host.h src/dropin/offload.c src/dropin/offload.h \
    src/dropin/share.c src/dropin/share.h src/dropin/transfer.c src/dropin/transfer.h
DROPIN_LIBS = libclnum.la $(SYSTEM_LIBS) -ldl
DROPIN_LINK_FLAGS = -version-info 0:0:0 -no-undefined
# They find the host's library through the dynamic linker.
DROPIN_LIBTOOL_FLAGS = --tag=disable-static

TEST_HELPERS += tests/dropin
tests_dropin_LDADD = libclnum-fftw3.la libclnum-blas.la $(LDADD) -ldl
SHELL_TESTS += tests/dropin.sh

EXTRA_PROGRAMS += bench/dropin
bench_dropin_LDADD = libclnum-blas.la libclnum-fftw3.la -ldl -lm
