/* Judges a solver by residuals in extended precision. Both sides of its defining equation are applied to a
 * random vector, which takes a time of the order of the matrix's size. */
#ifndef CN_REFERENCE_SOLVE_H
#define CN_REFERENCE_SOLVE_H

#include "reference/roots.h"

enum { CN_SOLVE_A, CN_SOLVE_B, CN_PIVOTS, CN_TAU, CN_VALUES, CN_INFO, CN_SOLVE_OPERANDS };

typedef enum cn_moment { CN_BEFORE, CN_AFTER } cn_moment;

/* One item's arrays, before and after a run. */
typedef struct cn_solve_record {
    const clnum_solve_desc *desc;
    size_t m, n, k; /* none is zero, unless the routine does not use it */
    cn_complex (*element)(const void *data, cn_moment moment, size_t array, size_t row, size_t column);
    const void *data;
} cn_solve_record;

/* The largest residual over the size of its terms. */
[[nodiscard]] clnum_status cn_solve_residual(const cn_solve_record *record, double *residual);

#endif
