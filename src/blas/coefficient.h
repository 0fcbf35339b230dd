/* Alpha and beta: numbers that the planner knows, that a run brings, or that lie on the device. */
#ifndef CN_COEFFICIENT_H
#define CN_COEFFICIENT_H

#include "blas/ratio.h"
#include "runtime/plan.h"

enum { CN_ALPHA, CN_BETA };

/* The last four operands are the elements of a run's clnum_ratios. */
constexpr size_t CN_RATIOS = CN_MAX_OPERANDS - 4;

typedef struct cn_coefficient {
    clnum_scalar value;
    bool of_run;                  /* in place of the value */
    const cn_place *times, *over; /* elements that multiply and divide it, or null */
    int use;                      /* of the result, if there is either: FACTOR_WHOLE and so on */
} cn_coefficient;

static inline cn_coefficient cn_number(double value) {
    return (cn_coefficient){.value = {value, 0}};
}

static inline bool cn_is_on_device(cn_coefficient factor) {
    return factor.times || factor.over;
}

/* Whether the planner knows that it has this value. */
static inline bool cn_is(cn_coefficient factor, double value) {
    return !factor.of_run && factor.value.real == value && factor.value.imaginary == 0 &&
           (value == 0 || !cn_is_on_device(factor));
}

cn_coefficient cn_real_part(cn_coefficient factor);
cn_coefficient cn_conjugated(cn_coefficient factor);

/* Declares the operands of the run's ratio for CN_ALPHA or CN_BETA, and multiplies `factor` by it. */
void cn_take_ratio(cn_schedule *schedule, size_t which, cn_coefficient *factor);

/* Puts that ratio of `options`, which may be null, into a call. Returns whether there is one. */
bool cn_give_ratio(const clnum_run_options *options, size_t which, cn_call *call);

/* For a kernel of blas/ratio.cl: its define, a factor's own argument, and its last arguments. */
void cn_define_ratios(cn_source *source, cn_coefficient first, cn_coefficient second);
void cn_pass_coefficient(cn_step *step, cn_coefficient factor, size_t which, clnum_type type);
void cn_pass_ratios(cn_step *step, cn_coefficient first, cn_coefficient second);

#endif
