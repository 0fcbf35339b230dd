/* Planning for the public functions, whose callers may ask for tuning first. */
#ifndef CN_EFFORT_H
#define CN_EFFORT_H

#include "runtime/plan.h"

clnum_status cn_plan_with_effort(clnum_context *context, cn_planner *planner, const void *desc,
                                 clnum_plan **plan);

#endif
