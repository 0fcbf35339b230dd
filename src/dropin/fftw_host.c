/* Which library is the host's FFTW. */
#include "dropin/host.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct libraries {
    const char *variable, *inner_symbol, *core, *threads, *openmp;
    const char *named;
    char named_threads[PATH_MAX];
} libraries;

static libraries by_precision[] = {{"CLNUM_HOST_FFTWF", "fftwf_mkapiplan", "libfftw3f.so.3",
                                    "libfftw3f_threads.so.3", .openmp = "libfftw3f_omp.so.3"},
                                   {"CLNUM_HOST_FFTW", "fftw_mkapiplan", "libfftw3.so.3",
                                    "libfftw3_threads.so.3", .openmp = "libfftw3_omp.so.3"}};

/* FFTW exports its inner functions, so a second FFTW would call those of the program's own, on plans of
 * another layout. */
static bool is_second_fftw(const libraries *own) {
    const void *linked = dlsym(RTLD_DEFAULT, own->inner_symbol);
    void *library = linked && strcmp(own->named, "none") != 0 ? dlopen(own->named, RTLD_LAZY) : nullptr;
    const void *other = library ? dlsym(library, own->inner_symbol) : nullptr;
    return other && other != linked;
}

static void read_setting(libraries *own) {
    own->named = secure_getenv(own->variable);
    if (!own->named || !*own->named)
        return;
    if (is_second_fftw(own)) {
        fprintf(stderr, "clnum: %s=%s cannot be used (the program has loaded another FFTW); taking that\n",
                own->variable, own->named);
        own->named = nullptr;
        return;
    }
    const char *slash = strrchr(own->named, '/');
    if (slash)
        snprintf(own->named_threads, sizeof own->named_threads, "%.*s/%s", (int)(slash - own->named),
                 own->named, own->threads);
}

static void read_settings(void) {
    for (size_t i = 0; i < COUNT_OF(by_precision); i++)
        read_setting(&by_precision[i]);
}

/* FFTW's threads are in a library of their own: one that a plug-in has loaded, or the named library's
 * neighbour, or the system's. */
static const char *threads_of(const libraries *own) {
    if (dlopen(own->openmp, RTLD_LAZY | RTLD_NOLOAD))
        return own->openmp;
    return access(own->named_threads, R_OK) == 0 ? own->named_threads : own->threads;
}

const char *cn_host_library(const char *symbol, const char **named) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    const libraries *own = &by_precision[strncmp(symbol, "fftwf_", 6) != 0];
    *named = own->named;
    return strstr(symbol, "thread") ? threads_of(own) : own->core;
}
