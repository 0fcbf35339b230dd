/* Finds the host library's functions, and reports what ran where. */
#include "dropin/offload.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static cn_routine *_Atomic counted;
static bool is_reporting;

static bool is_ours(void *address) {
    Dl_info theirs, ours;
    return dladdr(address, &theirs) && dladdr(&counted, &ours) && theirs.dli_fbase == ours.dli_fbase;
}

/* The linker may have dropped the host's library, and a plug-in's is not in the global scope. */
static void *look_up(const char *symbol) {
    const char *named, *usual = cn_host_library(symbol, &named);
    void *address = named && *named ? NULL : dlsym(RTLD_NEXT, symbol);
    void *handle = address ? NULL : dlopen(named && *named ? named : usual, RTLD_LAZY | RTLD_LOCAL);
    address = handle ? dlsym(handle, symbol) : address;
    return address && !is_ours(address) ? address : NULL;
}

cn_function *cn_find_host_function(cn_routine *routine) {
    if (!routine->is_sought) {
        const void *address = look_up(routine->symbol);
        cn_function *function;
        memcpy(&function, &address, sizeof function);
        routine->host = function;
        routine->is_sought = true;
    }
    return routine->host;
}

void cn_give_up(const char *name, const char *cause) {
    fprintf(stderr, "clnum: %s cannot be computed: %s\n", name, cause);
    abort();
}

cn_function *cn_host_function(cn_routine *routine) {
    cn_function *function = cn_find_host_function(routine);
    if (!function) {
        char cause[1024];
        snprintf(cause, sizeof cause, "there is no host library, and the device cannot be used. %s",
                 cn_is_child() ? "OpenCL does not survive fork()." : clnum_error_message());
        cn_give_up(routine->name, cause);
    }
    return function;
}

void cn_count(cn_routine *routine, bool on_device) {
    if (!is_reporting)
        return;
    ++*(on_device ? &routine->on_device : &routine->on_host);
    if (!atomic_exchange(&routine->is_listed, true))
        routine->next = atomic_exchange(&counted, routine);
}

__attribute__((constructor)) static void start_counting(void) {
    const char *value = getenv("CLNUM_REPORT");
    is_reporting = value && *value && strcmp(value, "0") != 0;
}

__attribute__((destructor)) static void report(void) {
    for (const cn_routine *routine = counted; routine; routine = routine->next)
        fprintf(stderr, "clnum: %s device=%zu host=%zu\n", routine->name, routine->on_device,
                routine->on_host);
}
