/* The public functions of planned matrix products. */
#include "blas/gemm.h"
#include "api/planning.h"

static clnum_status check_indexing(const clnum_plan *plan, bool indexed) {
    /* The executor names what else is wrong with a plan. */
    if (!plan || plan->schedule.signature != CN_MATRIX_PRODUCT ||
        indexed == (plan->schedule.operand_count > CN_OFFSETS))
        return CLNUM_OK;
    return indexed ? CN_BAD_ARGUMENT("plan: its descriptor was not indexed")
                   : CN_BAD_ARGUMENT(
                         "plan: its descriptor was indexed, so it is run with clnum_gemm_run_indexed");
}

clnum_status clnum_gemm_plan(clnum_context *context, const clnum_gemm_desc *desc, clnum_plan **plan) {
    CN_REQUIRE_DESC(desc, plan);
    return cn_plan_job(context, &(cn_trial){&cn_gemm_trials, .gemm = *desc}, plan);
}

clnum_status clnum_gemm_run(clnum_plan *plan, clnum_scalar alpha, clnum_array a, clnum_array b,
                            clnum_scalar beta, clnum_array c, const clnum_events *events) {
    CN_TRY(check_indexing(plan, false));
    const cn_call call = {CN_MATRIX_PRODUCT, .arrays = {a, b, c}, .scalars = {alpha, beta}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_gemm_run_indexed(clnum_plan *plan, clnum_scalar alpha, clnum_array a, clnum_array b,
                                    clnum_scalar beta, clnum_array c, clnum_array offsets,
                                    const clnum_events *events) {
    CN_TRY(check_indexing(plan, true));
    const cn_call call = {CN_MATRIX_PRODUCT, .arrays = {a, b, c, offsets}, .scalars = {alpha, beta}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_gemm_run_host(clnum_plan *plan, clnum_scalar alpha, const void *a, const void *b,
                                 clnum_scalar beta, void *c) {
    CN_TRY(check_indexing(plan, false));
    cn_call call = {CN_MATRIX_PRODUCT, .scalars = {alpha, beta}};
    const void *const host[CN_MAX_OPERANDS] = {a, b, c};
    return cn_plan_run_host(plan, &call, host);
}
