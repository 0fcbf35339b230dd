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
