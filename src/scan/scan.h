/* The planners of scans and reductions. */
#ifndef CN_SCAN_H
#define CN_SCAN_H

#include "runtime/plan.h"

/* Both take a clnum_scan_desc. */
cn_planner cn_plan_scan, cn_plan_reduce;

/* What is combined, and how. The template defines `accumulator`, `result`, identity(), combine(), term() and
 * finish(), as scan_operator.cl does, from these defines. */
typedef struct cn_operator {
    clnum_type type;
    const char *defines, *template_name;
    size_t accumulator_bytes;
} cn_operator;

/* Checks a descriptor, declares its operands, and finds its operator. */
clnum_status cn_scan_read_problem(const cn_target *target, const clnum_scan_desc *desc, size_t outputs,
                                  cn_schedule *schedule, cn_operator *operation);

cn_source cn_operator_source(const cn_target *target, const cn_operator *operation, const char *kernel,
                             size_t threads);

typedef struct cn_reduction {
    cn_operator operation;
    size_t length, input_count;
    struct {
        cn_place at;
        ptrdiff_t stride;
    } inputs[2];
    size_t output; /* operand */
} cn_reduction;

/* Appends the steps of a reduction with a commutative operator. */
clnum_status cn_schedule_reduction(const cn_target *target, const cn_reduction *reduction,
                                   const clnum_plan_options *options, cn_schedule *schedule);

#endif
