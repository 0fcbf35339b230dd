/* Sends each call of BLAS or LAPACK to its host, or offers it to the device first. */
#include "dropin/lapack_call.h"

#include <errno.h>
#include <stdlib.h>

const char *cn_host_library(const char *symbol, const char **named) {
    const bool of_lapack = cn_find_lapack_routine(symbol);
    *named = secure_getenv(of_lapack ? "CLNUM_HOST_LAPACK" : "CLNUM_HOST_BLAS");
    return of_lapack ? "liblapack.so.3" : "libblas.so.3";
}

static bool is_lapack(const cn_blas_entry *entry) {
    return entry->signature->level == CN_LAPACK_LEVEL;
}

[[gnu::noinline]] static cn_function *offer(cn_blas_entry *entry, cn_frame *frame, cn_binding *binding,
                                            double operations) {
    if (binding->host && cn_is_probing())
        return binding->host;
    const int error_number = errno;
    cn_offer own = {entry, frame, binding->host, .conventions = cn_conventions_of(entry, binding)};
    const bool done = own.conventions & CN_UNDERSTOOD &&
                      (is_lapack(entry) ? cn_serve_lapack(&own) : cn_serve_blas(&own, operations));
    cn_count(&entry->routine, done);
    errno = error_number;
    if (done)
        return nullptr;
    if (!binding->host)
        cn_give_up_without_host(entry->routine.name);
    if (!own.decision.record || cn_offload_mode() != CN_AUTO)
        return binding->host;
    /* To time the host, the call must come back here. It is of level 3 or of LAPACK, so it has no result. */
    const cn_arguments arguments = cn_arguments_of(frame, own.words);
    cn_call_with(binding->host, &arguments);
    cn_host_finished(&own.decision);
    return nullptr;
}

/* Other libraries' constructors may call before ours have read the settings. */
static bool has_settings;

[[gnu::constructor]] static void note_settings(void) {
    has_settings = true;
}

[[gnu::used]] cn_function *cn_blas_dispatch(cn_blas_entry *entry, cn_frame *frame) {
    cn_binding *binding = cn_bind(entry, frame->caller);
    cn_function *function = binding->host ? binding->host : entry->substitute;
    if (entry->signature) {
        const cn_mode mode = cn_offload_mode();
        /* Levels 1 and 2 cannot repay a transfer. */
        const bool may_gain = entry->signature->level >= 3 && (mode != CN_NEVER || !function);
        const double operations = !may_gain          ? 0
                                  : is_lapack(entry) ? cn_most_lapack_operations(entry, frame)
                                                     : cn_operations_of(entry, frame);
        if (!function || mode == CN_ALWAYS || operations >= CN_LEAST_OPERATIONS)
            return offer(entry, frame, binding, operations);
        if (cn_is_reporting() && !cn_is_probing())
            cn_count(&entry->routine, false);
        if (may_gain || cn_is_reporting())
            return function;
    }
    /* Nothing is left to decide for later calls. */
    if (has_settings && cn_is_universal(binding))
        entry->target = function;
    return function;
}
