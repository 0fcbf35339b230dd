/* A planner's named choices: defaults from device facts, which the caller may override. */
#ifndef CN_PARAMETERS_H
#define CN_PARAMETERS_H

#include "runtime/schedule.h"

typedef struct cn_parameter {
    const char *name;
    size_t *value;
    size_t lowest, highest;
    bool power_of_two;
} cn_parameter;

/* Checks and applies the caller's options, and describes the outcome. */
clnum_status cn_parameters_apply(const cn_parameter *parameters, size_t count,
                                 const clnum_plan_options *options, cn_schedule *schedule);

#endif
