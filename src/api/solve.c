/* The public functions of the solvers. */
#include "api/planning.h"

clnum_status clnum_solve_plan(clnum_context *context, const clnum_solve_desc *desc, clnum_plan **plan) {
    CN_REQUIRE_DESC(desc, plan);
    return cn_plan_job(context, &(cn_trial){&cn_solve_trials, .solve = *desc}, plan);
}

clnum_status clnum_solve_run(clnum_plan *plan, const clnum_solve_arrays *arrays, const clnum_events *events) {
    CN_REQUIRE(arrays);
    const cn_call call = {CN_SOLVER, .arrays = {arrays->a, arrays->b, arrays->pivots, arrays->tau,
                                                arrays->values, arrays->info}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_solve_run_host(clnum_plan *plan, const clnum_solve_host_arrays *arrays) {
    CN_REQUIRE(arrays);
    const void *const host[CN_MAX_OPERANDS] = {arrays->a,   arrays->b,      arrays->pivots,
                                               arrays->tau, arrays->values, arrays->info};
    return cn_plan_run_host(plan, &(cn_call){.signature = CN_SOLVER}, host);
}
