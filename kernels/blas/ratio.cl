/* With RATIOS, a kernel's first and second factor are each multiplied by a quotient of two elements in device
 * memory. Without it, nothing here changes the kernel. */
#if RATIOS
#include "blas/division.cl"
#include "blas/ratio.h"

#define RATIO(name)                                                                                          \
    global const element *name##_times, long name##_times_at, global const element *name##_over,             \
        long name##_over_at, long name##_use
#define AND_RATIOS , RATIO(first), RATIO(second)
#define APPLY_RATIO(factor, name)                                                                            \
    factor = with_ratio(factor, name##_times, name##_times_at, name##_over, name##_over_at, name##_use)

/* A zero stays one whatever it meets, so an iteration that has converged to 0 / 0 stands still. */
INLINE element with_ratio(element factor, global const element *times, long times_at,
                          global const element *over, long over_at, long use) {
    if (times || over) {
        element ratio = times ? times[times_at] : ONE;
        if (over && !equals(ratio, 0))
            ratio = divide(ratio, over[over_at]);
        factor = equals(factor, 0) ? 0 : scaled(factor, ratio);
        factor = equals(factor, 0) ? 0 : factor; /* its sign must not reach the output */
    }
    if (use == FACTOR_IS_NONZERO)
        return equals(factor, 0) ? 0 : ONE;
    return use == FACTOR_REAL_PART ? real_part(factor) : conjugate_if(use == FACTOR_CONJUGATE, factor);
}

/* For what the planner leaves out when it knows the factors. */
#define LEAVE_IF(condition)                                                                                  \
    if (condition)                                                                                           \
    return
#else
#define RATIOS 0
#define AND_RATIOS
#define APPLY_RATIO(factor, name) (void)0
#define LEAVE_IF(condition) (void)0
#endif
