#include "api/planning.h"

#include "trial/verify.h"
#include "tune/search.h"

static void discard(clnum_plan **plan) {
    clnum_plan_release(*plan);
    *plan = nullptr;
}

static clnum_status plan_verified(clnum_context *context, const cn_trial *trial, clnum_plan **plan,
                                  bool *is_miscompiled) {
    CN_TRY(cn_plan_create(context, trial->methods->plan, trial, plan));
    const clnum_status status = cn_verify(*plan, trial);
    *is_miscompiled = status == CLNUM_ERROR_UNSUPPORTED;
    if (status != CLNUM_OK)
        discard(plan);
    return status;
}

/* Transforms have a second set of kernels to fall back on. */
static clnum_status plan_or_fall_back(clnum_context *context, const cn_trial *trial, clnum_plan **plan) {
    bool is_miscompiled = false;
    const clnum_status status = plan_verified(context, trial, plan, &is_miscompiled);
    const bool is_transform = trial->methods == &cn_fft_trials || trial->methods == &cn_convolution_trials;
    if (!is_miscompiled || !is_transform || trial->fft.options.effort == CLNUM_EFFORT_QUICK)
        return status;
    cn_trial quick = *trial;
    quick.fft.options.effort = CLNUM_EFFORT_QUICK;
    quick.fft.options.parameters = nullptr;
    CN_TRY(plan_verified(context, &quick, plan, &is_miscompiled));
    cn_text_add(&(*plan)->schedule.description,
                "effort: quick, since the driver miscompiles the usual kernel\n");
    return CLNUM_OK;
}

clnum_status cn_plan_job(clnum_context *context, const cn_trial *trial, clnum_plan **plan) {
    CN_TRY(plan_or_fall_back(context, trial, plan));
    const double seconds = (*plan)->schedule.tuning_seconds;
    if (seconds == 0)
        return CLNUM_OK;
    discard(plan);
    cn_search_result result;
    CN_TRY(cn_search(context, trial, seconds, nullptr, &result));
    return plan_or_fall_back(context, trial, plan);
}
