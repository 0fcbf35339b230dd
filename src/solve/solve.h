/* Solvers for planners. As in blas/blas.h, each appends its launches to the caller's schedule, trusts the
 * sizes, and releases its scratch. No size is zero. Matrices may be batches; pivots, tau, values and info
 * then follow one another. */
#ifndef CN_SOLVE_H
#define CN_SOLVE_H

#include "blas/parts.h"
#include "reference/solve.h"
#include "solve/codes.h"

typedef struct cn_solver {
    cn_blas blas;
    /* Parameters of the plan; 0 leaves each to the routine. */
    size_t block;   /* the columns of a panel, whose update is one product */
    size_t leaf;    /* the most columns that one launch factors */
    size_t threads; /* of such a launch's groups */
} cn_solver;

/* plan.c. One array of a descriptor, with its defaults filled in. */
typedef struct cn_solve_array {
    clnum_type type;
    cn_access access;
    size_t rows, columns, leading, batch_stride;
} cn_solve_array;

typedef struct cn_solve_problem {
    clnum_type type;
    size_t m, n, k, batch;
    cn_solve_array arrays[CN_SOLVE_OPERANDS];
} cn_solve_problem;

/* Of a descriptor whose routine and type are valid. */
cn_solve_problem cn_solve_problem_of(const clnum_solve_desc *desc);
extern const char *const cn_solver_names[CLNUM_SYGVD + 1];
cn_planner cn_plan_solver;

/* diagonal.c. Sets `info` to the first bad element of the diagonal, from 1, or to 0; see solve/codes.h. */
[[nodiscard]] clnum_status cn_schedule_info(const cn_blas *blas, cn_matrix factor, int rule, cn_place info);

/* Sets a general matrix to `diagonal` times the identity. */
[[nodiscard]] clnum_status cn_schedule_identity(const cn_blas *blas, double diagonal, cn_matrix a);

/* Three arguments: a general matrix's place, and its strides down, across and to the next item as a long4. */
void cn_pass_matrix(cn_step *step, cn_matrix matrix);

/* cholesky.c. Each works in the lower triangle of a square, general view, which may be transposed. */
[[nodiscard]] clnum_status cn_schedule_potrf(const cn_solver *solver, cn_matrix a, cn_place info);
[[nodiscard]] clnum_status cn_schedule_potrs(const cn_solver *solver, cn_matrix l, cn_matrix b);
[[nodiscard]] clnum_status cn_schedule_potri(const cn_solver *solver, cn_matrix a, cn_place info);

/* lu.c */
[[nodiscard]] clnum_status cn_schedule_getrf(const cn_solver *solver, cn_matrix a, cn_place pivots,
                                             cn_place info);
[[nodiscard]] clnum_status cn_schedule_getrs(const cn_solver *solver, clnum_transposition op, cn_matrix lu,
                                             cn_place pivots, cn_matrix b);
[[nodiscard]] clnum_status cn_schedule_getri(const cn_solver *solver, cn_matrix a, cn_place pivots,
                                             cn_place info);

/* qr.c. `reflectors` has a column for each, and `tau` as many factors for each item. */
[[nodiscard]] clnum_status cn_schedule_geqrf(const cn_solver *solver, cn_matrix a, cn_place tau,
                                             cn_place info);
[[nodiscard]] clnum_status cn_schedule_orgqr(const cn_solver *solver, cn_matrix a, size_t reflectors,
                                             cn_place tau);
[[nodiscard]] clnum_status cn_schedule_ormqr(const cn_solver *solver, clnum_side side, bool adjoint,
                                             cn_matrix reflectors, cn_place tau, cn_matrix b);
[[nodiscard]] clnum_status cn_schedule_gels(const cn_solver *solver, cn_matrix a, cn_matrix b, cn_place info);

/* eigen.c. A and B are square, general views, of which `triangle` is read. */
[[nodiscard]] clnum_status cn_schedule_syevd(const cn_solver *solver, cn_matrix a, clnum_triangle triangle,
                                             bool vectors, cn_place values, cn_place info);
[[nodiscard]] clnum_status cn_schedule_sygvd(const cn_solver *solver, cn_matrix a, cn_matrix b,
                                             clnum_triangle triangle, bool vectors, cn_place values,
                                             cn_place info);

#endif
