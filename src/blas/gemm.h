/* The one matrix product, on which plans and all of level 3 rest. */
#ifndef CN_GEMM_H
#define CN_GEMM_H

#include "blas/coefficient.h"
#include "blas/gemm_shape.h"

enum { CN_A, CN_B, CN_C, CN_OFFSETS };

/* A is seen as m x k, B as n x k and C as m x n. */
typedef struct cn_factor {
    cn_place at;
    gemm_strides strides;
    bool conjugate;
} cn_factor;

static inline gemm_strides cn_swapped_strides(gemm_strides strides) {
    return (gemm_strides){strides.along, strides.across, strides.batch};
}

/* Whether k is the closer direction in memory. */
static inline bool cn_is_deep(gemm_strides strides) {
    return cn_magnitude(strides.along) - 1 < cn_magnitude(strides.across) - 1;
}

typedef struct cn_product {
    size_t m, n, k, batch;
    cn_factor a, b, c;
    cn_coefficient alpha, beta;
    gemm_triangle triangle;
    bool structured; /* a factor was expanded with zeros outside its band, which do not count as terms */
    gemm_bands bands;
    int extra;
    cn_place offsets;                  /* of an indexed batch, once checked */
    const clnum_plan_options *options; /* of an explicit plan, which may specialise; else NULL */
} cn_product;

/* gemm.c: the planner of a clnum_gemm_desc, and the product that one describes. */
cn_planner cn_plan_gemm;
cn_product cn_gemm_product(const clnum_gemm_desc *desc);

/* gemm_tiling.c: gives the schedule the name by which the tuner knows this product. */
void cn_name_product(const cn_product *product, cn_schedule *schedule);

/* product.c. The type of the array at a place if it is only stored, and computed in the schedule's; else
 * unset. */
clnum_type cn_narrow_type_at(const cn_schedule *schedule, cn_place place);

/* Both compute in the schedule's type. A, B and C may all be stored in a narrow one. */
clnum_status cn_schedule_product(const cn_target *target, cn_product product, cn_schedule *schedule);

/* C = beta C plus the sum of `slices` dense m x n matrices for each item, which have alpha in them. */
clnum_status cn_schedule_slice_sum(const cn_target *target, cn_product product, cn_place parts, size_t slices,
                                   cn_schedule *schedule);

#endif
