/* What the public planning functions share. */
#ifndef CN_PLANNING_H
#define CN_PLANNING_H

#include "runtime/plan.h"
#include "trial/trial.h"

/* Plans the trial's descriptor, after tuning if that asks for it, and verifies the plan. */
[[nodiscard]] clnum_status cn_plan_job(clnum_context *context, const cn_trial *trial, clnum_plan **plan);

/* Returns from a public planning function whose descriptor is missing. */
#define CN_REQUIRE_DESC(desc, plan)                                                                          \
    do {                                                                                                     \
        if (plan)                                                                                            \
            *(plan) = nullptr;                                                                               \
        CN_REQUIRE(desc);                                                                                    \
    } while (0)

#endif
