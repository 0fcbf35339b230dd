/* BLAS for planners. Each routine appends its launches to the caller's schedule, and works in that schedule's
 * type, on parts of operands or on scratch. It trusts the sizes to agree, and releases the scratch that it
 * takes. */
#ifndef CN_BLAS_H
#define CN_BLAS_H

#include "blas/gemm.h"
#include "blas/lines.h"
#include "reference/blas.h"
#include "runtime/types.h"

typedef struct cn_blas {
    const cn_target *target;
    cn_schedule *schedule;
} cn_blas;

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
    clnum_structure structure;
    clnum_storage storage;
    bool upper;
    /* If `batch` is above 1, it is the first of so many. Only products of matrices in full storage with no
     * structured factor, trsm, trmm and copy_matrix take batches, and their output gives the count. */
    size_t batch;
    ptrdiff_t batch_stride;
} cn_matrix;

/* views.c */
size_t cn_rows(const cn_matrix *matrix);
size_t cn_columns(const cn_matrix *matrix);
cn_matrix cn_dense(cn_place at, size_t rows, size_t columns, size_t leading);
cn_matrix cn_batched(cn_matrix matrix, size_t batch, size_t stride);
size_t cn_items(const cn_matrix *matrix);

/* So many general matrices in scratch, with aligned columns. */
cn_matrix cn_scratch_matrix(const cn_blas *blas, size_t rows, size_t columns, size_t batch);

cn_matrix cn_transposed(cn_matrix matrix);
cn_matrix cn_adjoint(cn_matrix matrix);

/* One triangle of a square, general matrix. */
cn_matrix cn_structured(cn_matrix matrix, clnum_structure structure, clnum_triangle triangle);

/* Of a structured matrix, the routines take only blocks on the diagonal. */
cn_matrix cn_block(cn_matrix matrix, size_t row, size_t column, size_t rows, size_t columns);

/* The first, of a matrix in full storage. */
cn_vector cn_column(cn_matrix matrix);

/* Level 1. A rotation's matrix is given by rows. `sum` is one of the operations with a result. */
[[nodiscard]] clnum_status cn_schedule_copy(const cn_blas *blas, cn_vector from, cn_vector to);
[[nodiscard]] clnum_status cn_schedule_scal(const cn_blas *blas, cn_coefficient alpha, cn_vector x);
[[nodiscard]] clnum_status cn_schedule_axpy(const cn_blas *blas, cn_coefficient alpha, cn_vector x,
                                            cn_vector y);
[[nodiscard]] clnum_status cn_schedule_rot(const cn_blas *blas, const clnum_scalar matrix[4], cn_vector x,
                                           cn_vector y);
[[nodiscard]] clnum_status cn_schedule_sum(const cn_blas *blas, cn_blas_operation sum, cn_vector x,
                                           cn_vector y, cn_place result);

/* Any of VECTOR_SWAP and its kin. Alpha is also the first entry of a rotation, and `rest` are the others. */
[[nodiscard]] clnum_status cn_schedule_elementwise(const cn_blas *blas, int operation, cn_coefficient alpha,
                                                   const clnum_scalar rest[3], cn_vector x, cn_vector y);

/* Level 2. */
[[nodiscard]] clnum_status cn_schedule_gemv(const cn_blas *blas, cn_coefficient alpha, cn_matrix a,
                                            cn_vector x, cn_coefficient beta, cn_vector y);
[[nodiscard]] clnum_status cn_schedule_trmv(const cn_blas *blas, cn_matrix a, cn_vector x);
[[nodiscard]] clnum_status cn_schedule_trsv(const cn_blas *blas, cn_matrix a, cn_vector x);
[[nodiscard]] clnum_status cn_schedule_ger(const cn_blas *blas, cn_coefficient alpha, cn_vector x,
                                           cn_vector y, bool conjugated, cn_matrix a);
[[nodiscard]] clnum_status cn_schedule_syr(const cn_blas *blas, cn_coefficient alpha, cn_vector x,
                                           cn_matrix a);
[[nodiscard]] clnum_status cn_schedule_syr2(const cn_blas *blas, cn_coefficient alpha, cn_vector x,
                                            cn_vector y, cn_matrix a);

/* Level 3. */
[[nodiscard]] clnum_status cn_schedule_gemm(const cn_blas *blas, cn_coefficient alpha, cn_matrix a,
                                            cn_matrix b, cn_coefficient beta, cn_matrix c);
[[nodiscard]] clnum_status cn_schedule_syrk(const cn_blas *blas, cn_coefficient alpha, cn_matrix a,
                                            cn_coefficient beta, cn_matrix c);
[[nodiscard]] clnum_status cn_schedule_syr2k(const cn_blas *blas, cn_coefficient alpha, cn_matrix a,
                                             cn_matrix b, cn_coefficient beta, cn_matrix c);
[[nodiscard]] clnum_status cn_schedule_trmm(const cn_blas *blas, clnum_side side, cn_coefficient alpha,
                                            cn_matrix a, cn_matrix b);
[[nodiscard]] clnum_status cn_schedule_trsm(const cn_blas *blas, clnum_side side, cn_coefficient alpha,
                                            cn_matrix a, cn_matrix b);

/* Writes alpha times the block of `from` at (row, column), with its zeros or its mirror image, to all of
 * `to`. */
[[nodiscard]] clnum_status cn_schedule_copy_matrix(const cn_blas *blas, cn_coefficient alpha, cn_matrix from,
                                                   size_t row, size_t column, cn_matrix to);

/* arguments.c: the planner of a cn_blas_job, whose operands after the matrices are these. */
enum { CN_X = CN_C + 1, CN_Y, CN_RESULT };
static_assert(CN_RESULT < CN_RATIOS);
cn_planner cn_plan_routine;
size_t cn_job_operand(const cn_blas_job *job, size_t view);
[[nodiscard]] clnum_status cn_blas_check_type(const cn_target *target, clnum_type type, bool is_gemm);

#endif
