/* The parts of the eigensolver. */
#ifndef CN_EIGEN_H
#define CN_EIGEN_H

#include "solve/eigen_shapes.h"
#include "solve/solve.h"

/* A = Q T Q^H for a scaled A, in scratch. Q is in the form of LAPACK's sytrd for a lower triangle. */
typedef struct cn_tridiagonal {
    cn_matrix reflectors;
    cn_place tau;   /* n - 1 for each item */
    cn_place reals; /* see TRIDIAGONAL_OF */
} cn_tridiagonal;

/* The rows that a work-item takes at once: SQUARE in solve/eigen_packs.cl. */
static inline size_t cn_pack_rows(const cn_blas *blas) {
    return blas->target->vector_cores ? blas->target->vector_bytes / cn_types[blas->schedule->type].bytes : 1;
}

/* eigen_reduce.c. Sets `info`. The caller releases the result's scratch. */
[[nodiscard]] clnum_status cn_schedule_reduction_to_tridiagonal(const cn_solver *solver, cn_matrix a,
                                                                clnum_triangle triangle, cn_place info,
                                                                cn_tridiagonal *result);

/* eigen_divide.c. The eigenvalues of the matrix that was reduced, and if `vectors`, those of T in `z`. */
[[nodiscard]] clnum_status cn_schedule_divide_and_conquer(const cn_solver *solver, cn_place reals,
                                                          cn_matrix z, bool vectors, cn_place values,
                                                          cn_place info);

/* eigen_small.c. The largest order that a team of solve/eigen_ql.cl takes, if that is at most `wish`. */
size_t cn_most_team_order(const cn_solver *solver, size_t wish);

/* Appends a launch with a team for each of `count` matrices. */
[[nodiscard]] clnum_status cn_schedule_teams(const cn_blas *blas, const char *kernel,
                                             const char *template_name, size_t order, size_t count,
                                             cn_step **step);

[[nodiscard]] clnum_status cn_schedule_small_syevd(const cn_blas *blas, cn_matrix a, clnum_triangle triangle,
                                                   bool vectors, cn_place values, cn_place info);

#endif
