/* What the BLAS routines share among themselves. */
#ifndef CN_BLAS_PARTS_H
#define CN_BLAS_PARTS_H

#include "blas/blas.h"

/* A one-call routine whose arrays have each been checked. */
typedef struct cn_blas_call {
    cn_blas blas;
    const cn_blas_job *job;
    cn_coefficient alpha, beta; /* as the type rounds them */
    cn_matrix a, b, c;
    cn_vector x, y;
} cn_blas_call;

/* routines.c. Each checks that the arrays suit the routine and each other, and plans it. */
typedef clnum_status cn_routine_planner(const cn_blas_call *call);
cn_routine_planner cn_plan_elementwise, cn_plan_sum, cn_plan_gemv, cn_plan_triangular_vector,
    cn_plan_rank_update, cn_plan_product, cn_plan_rank_k_update, cn_plan_triangular, cn_plan_matrix_copy;

static inline bool cn_is_mirrored(const cn_matrix *matrix) {
    return matrix->structure == CLNUM_SYMMETRIC || matrix->structure == CLNUM_HERMITIAN;
}

static inline bool cn_is_plain(const cn_matrix *matrix) {
    return matrix->structure == CLNUM_GENERAL && matrix->storage == CLNUM_FULL;
}

static inline cn_source cn_blas_source(const cn_blas *blas, const char *kernel, size_t threads) {
    cn_source source = cn_source_begin(blas->target, blas->schedule->type, kernel);
    cn_source_for_groups(&source, threads, 0);
    if (blas->target->vector_cores)
        cn_define_vectors(&source, blas->target, blas->schedule->type);
    return source;
}

static inline void cn_pass_vector(cn_step *step, cn_vector vector) {
    cn_pass_place(step, vector.at);
    cn_pass_long(step, vector.stride);
}

/* The last argument of a kernel of blas/batch.cl, which has so many groups for each item. */
static inline void cn_pass_batch(cn_step *step, size_t groups, const cn_matrix *from, const cn_matrix *to) {
    if (cn_items(to) > 1)
        cn_pass_constant(step, (cl_long[4]){(cl_long)groups, from->batch_stride, to->batch_stride},
                         sizeof(cl_long4));
}

/* views.c */
const char *cn_structure_name(clnum_structure structure);
cn_matrix cn_without_diagonal(cn_matrix triangle);

/* The rest of the symmetric or Hermitian matrix of which `triangle` is stored. */
cn_matrix cn_mirror_image(cn_matrix triangle);

/* Of a whole matrix or a block on its diagonal, as the left factor of a product. */
gemm_band cn_band_of(const cn_matrix *matrix);

/* Of a matrix in full storage. */
cn_factor cn_as_factor(cn_matrix matrix);

/* gemv.c. With only the elements that are stored, and with a launch even if there are none. */
[[nodiscard]] clnum_status cn_schedule_stored_gemv(const cn_blas *blas, cn_coefficient alpha, cn_matrix a,
                                                   cn_vector x, cn_coefficient beta, cn_vector y);

/* symv.c. The product reads a symmetric or Hermitian matrix once, in two launches. */
bool cn_suits_symv(const cn_blas *blas, const cn_matrix *a);
[[nodiscard]] clnum_status cn_schedule_symv(const cn_blas *blas, cn_coefficient alpha, cn_matrix a,
                                            cn_vector x, cn_coefficient beta, cn_vector y);

/* The side of the tiles of blas/symv_tile.cl for a matrix of this order, and that template's settings. */
size_t cn_symv_tile(const cn_blas *blas, size_t order);
void cn_define_symv_tile(const cn_blas *blas, cn_source *source, size_t tile);

/* level3.c. C = alpha A B + beta C in full storage, where C may be any block of a structured matrix. Factors
 * that were expanded with zeros come with their `bands`. */
[[nodiscard]] clnum_status cn_schedule_update(const cn_blas *blas, cn_coefficient alpha, cn_matrix a,
                                              cn_matrix b, cn_coefficient beta, cn_matrix c,
                                              const gemm_bands *bands);

/* C = beta C. */
[[nodiscard]] clnum_status cn_schedule_scaling(const cn_blas *blas, cn_coefficient beta, cn_matrix c);

/* structured.c. With neither alpha nor a size zero. */
[[nodiscard]] clnum_status cn_schedule_structured_product(const cn_blas *blas, cn_coefficient alpha,
                                                          cn_matrix a, cn_matrix b, cn_coefficient beta,
                                                          cn_matrix c);

#endif
