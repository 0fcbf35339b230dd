/* Eigenvalues and vectors of Hermitian matrices, also against a positive definite second matrix. */
#include "solve/eigen.h"

/* Up to this order, the QL method in one launch is faster than divide and conquer. It is serial, so a GPU
 * that has too few matrices to fill it takes half of that. */
static constexpr size_t MOST_SMALL = 64;

clnum_status cn_schedule_syevd(const cn_solver *solver, cn_matrix a, clnum_triangle triangle, bool vectors,
                               cn_place values, cn_place info) {
    const size_t n = cn_rows(&a), mark = cn_scratch_mark(solver->blas.schedule);
    const cn_target *target = solver->blas.target;
    const bool idle = !target->vector_cores && cn_items(&a) < target->compute_units;
    if (n <= cn_most_team_order(solver, idle ? MOST_SMALL / 2 : MOST_SMALL))
        return cn_schedule_small_syevd(&solver->blas, a, triangle, vectors, values, info);
    cn_tridiagonal reduced;
    CN_TRY(cn_schedule_reduction_to_tridiagonal(solver, a, triangle, info, &reduced));
    CN_TRY(cn_schedule_divide_and_conquer(solver, reduced.reals, a, vectors, values, info));
    if (vectors)
        CN_TRY(cn_schedule_ormqr(&(cn_solver){.blas = solver->blas}, CLNUM_LEFT, false,
                                 cn_block(reduced.reflectors, 1, 0, n - 1, n - 1), reduced.tau,
                                 cn_block(a, 1, 0, n - 1, n)));
    cn_scratch_release(solver->blas.schedule, mark);
    return CLNUM_OK;
}

static clnum_status add_info_of_b(const cn_blas *blas, const cn_matrix *b, cn_place of_b, cn_place info) {
    const size_t threads = cn_usual_threads(blas->target);
    cn_source source = cn_blas_source(blas, "eigen_info", threads);
    cn_include(&source, "solve/eigen_info.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(cn_items(b), threads), threads, &step));
    cn_pass_place(step, of_b);
    cn_pass_place(step, info);
    cn_pass_size(step, cn_items(b));
    cn_pass_size(step, cn_rows(b));
    return CLNUM_OK;
}

/* With B = L L^H, the eigenvalues are those of C = inverse(L) A inverse(L^H), and the vectors inverse(L^H)
 * times C's. */
clnum_status cn_schedule_sygvd(const cn_solver *solver, cn_matrix a, cn_matrix b, clnum_triangle triangle,
                               bool vectors, cn_place values, cn_place info) {
    const cn_blas *blas = &solver->blas;
    const size_t n = cn_rows(&a), mark = cn_scratch_mark(blas->schedule);
    const bool upper = triangle == CLNUM_UPPER;
    const cn_coefficient one = cn_number(1);
    const cn_place of_b = cn_schedule_scratch(blas->schedule, cn_items(&b), sizeof(cl_int));
    CN_TRY(cn_schedule_potrf(&(cn_solver){.blas = *blas}, upper ? cn_transposed(b) : b, of_b));
    const cn_matrix l = cn_structured(upper ? cn_adjoint(b) : b, CLNUM_TRIANGULAR, CLNUM_LOWER);

    /* C needs both triangles, and only the vectors may replace A's other one. */
    const size_t before_copy = cn_scratch_mark(blas->schedule);
    const cn_matrix copy = cn_scratch_matrix(blas, n, n, cn_items(&a)), c = vectors ? a : copy;
    CN_TRY(cn_schedule_copy_matrix(blas, one, cn_structured(a, CLNUM_HERMITIAN, triangle), 0, 0, copy));
    if (vectors) {
        CN_TRY(cn_schedule_copy_matrix(blas, one, copy, 0, 0, a));
        cn_scratch_release(blas->schedule, before_copy);
    }
    CN_TRY(cn_schedule_trsm(blas, CLNUM_LEFT, one, l, c));
    CN_TRY(cn_schedule_trsm(blas, CLNUM_RIGHT, one, cn_adjoint(l), c));
    CN_TRY(cn_schedule_syevd(solver, c, CLNUM_LOWER, vectors, values, info));
    if (vectors)
        CN_TRY(cn_schedule_trsm(blas, CLNUM_LEFT, one, cn_adjoint(l), a));
    CN_TRY(add_info_of_b(blas, &b, of_b, info));
    cn_scratch_release(blas->schedule, mark);
    return CLNUM_OK;
}
