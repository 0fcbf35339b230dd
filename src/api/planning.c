#include "api/planning.h"

#include "trial/verify.h"
#include "tune/search.h"

clnum_status cn_plan_job(clnum_context *context, const cn_trial *trial, clnum_plan **plan) {
    CN_TRY(cn_plan_create(context, trial->methods->plan, trial, plan));
    clnum_status status = cn_verify(*plan, trial);
    const double seconds = (*plan)->schedule.tuning_seconds;
    if (status == CLNUM_OK && seconds == 0)
        return CLNUM_OK;
    clnum_plan_release(*plan);
    *plan = nullptr;
    CN_TRY(status);
    /* The search checks whatever it stores. */
    cn_search_result result;
    CN_TRY(cn_search(context, trial, seconds, nullptr, &result));
    return cn_plan_create(context, trial->methods->plan, trial, plan);
}
