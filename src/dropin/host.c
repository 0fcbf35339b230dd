/* Finds the host library's functions. */
#include "dropin/offload.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *cn_foreign_symbol(void *library, const char *symbol) {
    static const char landmark = 0;
    void *address = dlsym(library, symbol);
    Dl_info theirs, ours;
    if (!address || !dladdr(address, &theirs) || !dladdr(&landmark, &ours))
        return address;
    return theirs.dli_fbase == ours.dli_fbase ? nullptr : address;
}

void *cn_hold_library(const void *address) {
    Dl_info info;
    return address && dladdr(address, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
}

/* Says once why a named library is passed over. Lacking some functions is no fault: FFTW's threads are in a
 * library of their own. */
static void complain(const char *named, void *library) {
    static struct {
        const char *variable, *witness;
        atomic_bool has_complained;
    } settings[] = {{"CLNUM_HOST_BLAS", .witness = "dgemm_"},
                    {"CLNUM_HOST_LAPACK", .witness = "dgetrf_"},
                    {"CLNUM_HOST_FFTW", .witness = "fftw_execute"},
                    {"CLNUM_HOST_FFTWF", .witness = "fftwf_execute"}};
    char cause[512];
    if (!library)
        snprintf(cause, sizeof cause, "%s", dlerror());
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        if (secure_getenv(settings[i].variable) != named ||
            (library && cn_foreign_symbol(library, settings[i].witness)) ||
            atomic_exchange(&settings[i].has_complained, true))
            continue;
        if (library)
            snprintf(cause, sizeof cause, "it has no %s", settings[i].witness);
        fprintf(stderr, "clnum: %s=%s cannot be used (%s); taking the default\n", settings[i].variable, named,
                cause);
    }
}

bool cn_find_named_symbol(const char *symbol, void **address) {
    const char *named;
    cn_host_library(symbol, &named);
    *address = nullptr;
    if (!named || !*named)
        return false;
    if (strcmp(named, "none") == 0)
        return true;
    void *library = dlopen(named, RTLD_LAZY | RTLD_LOCAL);
    *address = library ? cn_foreign_symbol(library, symbol) : nullptr;
    if (!*address)
        complain(named, library);
    return *address != nullptr;
}

void *cn_find_usual_symbol(const char *symbol) {
    const char *named;
    void *library = dlopen(cn_host_library(symbol, &named), RTLD_LAZY | RTLD_LOCAL);
    return library ? cn_foreign_symbol(library, symbol) : nullptr;
}

cn_function *cn_find_host_function(cn_routine *routine) {
    if (!routine->is_sought) {
        void *address;
        if (!cn_find_named_symbol(routine->symbol, &address)) {
            address = cn_foreign_symbol(RTLD_NEXT, routine->symbol);
            address = address ? address : cn_find_usual_symbol(routine->symbol);
        }
        cn_hold_library(address);
        dlerror(); /* our failures are not the program's */
        routine->host = cn_function_at(address);
        routine->is_sought = true;
    }
    return routine->host;
}

void cn_give_up(const char *name, const char *cause) {
    fprintf(stderr, "clnum: %s cannot be computed: %s\n", name, cause);
    abort();
}

void cn_give_up_without_host(const char *name) {
    char cause[1024];
    snprintf(cause, sizeof cause, "there is no host library, and the device cannot be used. %s",
             cn_device_trouble());
    cn_give_up(name, cause);
}

cn_function *cn_host_function(cn_routine *routine) {
    cn_function *function = cn_find_host_function(routine);
    if (!function)
        cn_give_up_without_host(routine->name);
    return function;
}
