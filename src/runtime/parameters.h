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

/* Whether the planner should write schedule->problem before it applies its parameters. One-call routines have
 * no options. */
static inline bool cn_parameters_can_change(const cn_target *target, const clnum_plan_options *options) {
    return options || (target->tuning && target->tuning->count);
}

static inline bool cn_gives_parameters(const clnum_plan_options *options) {
    return options && options->parameters && *options->parameters;
}

/* Applies the caller's parameters, or else the tuned ones of schedule->problem, and describes the outcome. */
[[nodiscard]] clnum_status cn_parameters_apply(const cn_target *target, const cn_parameter *parameters,
                                               size_t count, const clnum_plan_options *options,
                                               cn_schedule *schedule);

#endif
