/* The public functions of scans, reductions and selections. */
#include "scan/scan.h"
#include "api/planning.h"

clnum_status clnum_scan_plan(clnum_context *context, const clnum_scan_desc *desc, clnum_plan **plan) {
    CN_REQUIRE_DESC(desc, plan);
    return cn_plan_job(context, &(cn_trial){&cn_scan_trials, .scan = *desc}, plan);
}

clnum_status clnum_reduce_plan(clnum_context *context, const clnum_scan_desc *desc, clnum_plan **plan) {
    CN_REQUIRE_DESC(desc, plan);
    return cn_plan_job(context, &(cn_trial){&cn_reduction_trials, .scan = *desc}, plan);
}

clnum_status clnum_select_plan(clnum_context *context, const clnum_select_desc *desc, clnum_plan **plan) {
    CN_REQUIRE_DESC(desc, plan);
    return cn_plan_job(context, &(cn_trial){&cn_selection_trials, .select = *desc}, plan);
}

clnum_status clnum_scan_run(clnum_plan *plan, const clnum_scan_arrays *arrays, const clnum_events *events) {
    CN_REQUIRE(arrays);
    const cn_call call = {CN_INPUT_OUTPUT, .arrays = {arrays->input, arrays->output, arrays->marks,
                                                      arrays->count, arrays->keys}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_scan_run_host(clnum_plan *plan, const clnum_scan_host_arrays *arrays) {
    CN_REQUIRE(arrays);
    cn_call call = {.signature = CN_INPUT_OUTPUT};
    const void *const host[CN_MAX_OPERANDS] = {arrays->input, arrays->output, arrays->marks, arrays->count,
                                               arrays->keys};
    return cn_plan_run_host(plan, &call, host);
}
