/* Every function that runs takes a clnum_events, which cannot grow: programs fill it by position. So a wait
 * list of impossible length marks one that lies inside a clnum_run_options. */
#include "runtime/run_options.h"

const clnum_events *clnum_with(clnum_run_options *options) {
    if (!options)
        return nullptr;
    options->handle = (clnum_events){CL_UINT_MAX, .done = (cl_event *)options};
    return &options->handle;
}

const clnum_run_options *cn_run_options(const clnum_events *events) {
    return events && events->wait_count == CL_UINT_MAX && !events->wait
               ? (const clnum_run_options *)events->done
               : nullptr;
}
