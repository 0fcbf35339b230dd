/* The one-call routines: their checked arguments, and the operations from which they are composed. */
#ifndef CN_BLAS_H
#define CN_BLAS_H

#include "blas/gemm.h"
#include "blas/lines.h"
#include "reference/blas.h"
#include "runtime/types.h"

/* Operands after the matrices. */
enum { CN_X = CN_C + 1, CN_Y, CN_RESULT };

typedef struct cn_vector {
    cn_place at; /* of element 0 */
    size_t length;
    ptrdiff_t stride;
} cn_vector;

/* The elements that are stored, without the mirror image of a symmetric matrix. */
typedef struct cn_matrix {
    cn_place at;
    bool by_rows;
    blas_lines lines;
} cn_matrix;

/* A routine that is being planned. */
typedef struct cn_blas {
    const cn_target *target;
    cn_schedule *schedule;
    const cn_blas_job *job;
    clnum_scalar alpha, beta; /* as the type rounds them */
    struct {
        const clnum_matrix *a, *b, *c;
    } given; /* null where the routine has none */
    cn_matrix a, b, c;
    cn_vector x, y;
} cn_blas;

/* The planner of a cn_blas_job, and those that it chooses from once the arrays are checked. */
cn_planner cn_plan_routine;
typedef clnum_status cn_routine_planner(const cn_blas *blas);
cn_routine_planner cn_plan_elementwise, cn_plan_sum, cn_plan_gemv, cn_plan_trmv, cn_plan_trsv,
    cn_plan_rank_update, cn_plan_product, cn_plan_rank_k_update, cn_plan_triangular, cn_plan_matrix_copy;

/* arguments.c */
size_t cn_job_operand(const cn_blas_job *job, size_t view);
clnum_status cn_blas_check_type(const cn_target *target, clnum_type type);
clnum_status cn_check_size(const char *what, size_t size, const char *other, size_t expected);

/* Refuses a matrix whose structure is not from `first` to `last`. */
clnum_status cn_check_structure(const char *name, const clnum_matrix *matrix, clnum_structure first,
                                clnum_structure last);
clnum_status cn_check_full(const char *name, const clnum_matrix *matrix);

static inline bool cn_is(clnum_scalar scalar, double value) {
    return scalar.real == value && scalar.imaginary == 0;
}

static inline bool cn_is_mirrored(const clnum_matrix *matrix) {
    return matrix->structure == CLNUM_SYMMETRIC || matrix->structure == CLNUM_HERMITIAN;
}

static inline bool cn_is_plain(const clnum_matrix *matrix) {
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

/* views.c */
size_t cn_rows(const cn_matrix *matrix);
size_t cn_columns(const cn_matrix *matrix);
cn_matrix cn_dense(cn_place at, size_t rows, size_t columns, size_t leading);
cn_matrix cn_transposed(cn_matrix matrix);
cn_matrix cn_block(cn_matrix matrix, size_t row, size_t column, size_t rows, size_t columns);
cn_matrix cn_without_diagonal(cn_matrix triangle);

/* The rest of the symmetric or Hermitian matrix of which `triangle` is stored. */
cn_matrix cn_mirror_image(cn_matrix triangle);

/* Of a whole matrix or a block on its diagonal, as the left factor of a product. */
gemm_band cn_band_of(const cn_matrix *matrix, bool mirrored);

/* Of a matrix in full storage. */
cn_factor cn_as_factor(cn_matrix matrix);
cn_vector cn_column(cn_matrix matrix);

/* vector.c, gemv.c and copy_matrix.c */
clnum_status cn_schedule_copy(const cn_blas *blas, cn_vector from, cn_vector to);
clnum_status cn_schedule_gemv(const cn_blas *blas, clnum_scalar alpha, cn_matrix a, cn_vector x,
                              clnum_scalar beta, cn_vector y);

/* Writes alpha times the block of `from` at (row, column), with its zeros or its mirror image, to all of
 * `to`. */
clnum_status cn_schedule_expansion(const cn_blas *blas, clnum_scalar alpha, cn_matrix from, bool mirrored,
                                   size_t row, size_t column, cn_matrix to);

/* level3.c. C = alpha A B + beta C in full storage, where C is a block of the routine's output. Factors that
 * were expanded with zeros come with their `bands`. */
clnum_status cn_schedule_update(const cn_blas *blas, clnum_scalar alpha, cn_matrix a, cn_matrix b,
                                clnum_scalar beta, cn_matrix c, const gemm_bands *bands);

/* The routine's C = beta C. */
clnum_status cn_schedule_scaling(const cn_blas *blas, clnum_scalar beta);

/* structured.c. The routine's C = alpha A B + beta C, with neither alpha nor a size zero. */
clnum_status cn_schedule_structured_product(const cn_blas *blas);

#endif
