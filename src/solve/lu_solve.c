/* Solves and the inverse, from A = P L U. */
#include "solve/lu.h"

/* The rows of inverse(U) are found in up to so many strips, each without the zeros to its left. */
static constexpr size_t STRIPS = 4;
static constexpr size_t LEAST_STRIP = 512;

/* The largest order, and the most columns of B, that one team takes. */
static constexpr size_t MOST_SMALL = 64;

/* The columns of B that a team takes at a time. */
static size_t each_of(const cn_matrix *b) {
    return cn_columns(b) > 1 ? 4 : 1;
}

/* The work-items of a group of solve/lu_solve.cl, or 0 if that does not suit. */
static size_t small_threads(const cn_blas *blas, const cn_matrix *b) {
    const size_t lanes = cn_power_above(cn_rows(b)),
                 threads = cn_min(MOST_SMALL, cn_usual_threads(blas->target));
    const size_t bytes = threads * (lanes + 1 + each_of(b)) * cn_types[blas->schedule->type].bytes;
    const bool is_small = cn_items(b) > 1 && lanes <= threads && cn_columns(b) <= MOST_SMALL;
    return is_small && !blas->target->vector_cores && bytes <= blas->target->local_bytes ? threads : 0;
}

/* With `info`, B is taken to be the identity, and may be the factors' own place. */
static clnum_status add_small(const cn_blas *blas, clnum_transposition op, cn_matrix lu, cn_place pivots,
                              cn_matrix b, const cn_place *info) {
    const size_t n = cn_rows(&lu), lanes = cn_power_above(n), threads = small_threads(blas, &b);
    cn_source source = cn_blas_source(blas, "lu_solve", threads);
    cn_define(&source, "LANES", lanes);
    cn_define(&source, "EACH", each_of(&b));
    cn_include(&source, "solve/lu_solve.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(cn_items(&b), threads / lanes), threads,
                            &step));
    cn_pass_exchanges(step, cn_exchanges_of(&lu, pivots, 0, n), lu);
    cn_pass_matrix(step, b);
    cn_pass_place(step, info ? *info : pivots);
    const cl_int job[] = {(cl_int)cn_columns(&b), op != CLNUM_AS_IS, op == CLNUM_ADJOINT, info != nullptr};
    cn_pass_constant(step, job, sizeof job);
    return CLNUM_OK;
}

static cn_matrix lower_of(cn_matrix lu) {
    return cn_structured(lu, CLNUM_UNIT_TRIANGULAR, CLNUM_LOWER);
}

static cn_matrix upper_of(cn_matrix lu) {
    return cn_structured(lu, CLNUM_TRIANGULAR, CLNUM_UPPER);
}

clnum_status cn_schedule_getrs(const cn_solver *solver, clnum_transposition op, cn_matrix lu, cn_place pivots,
                               cn_matrix b) {
    const cn_blas *blas = &solver->blas;
    const cn_exchanges exchanges = cn_exchanges_of(&lu, pivots, 0, cn_rows(&lu));
    if (small_threads(blas, &b))
        return add_small(blas, op, lu, pivots, b, nullptr);
    if (op == CLNUM_AS_IS) {
        CN_TRY(cn_schedule_exchanges(blas, exchanges, false, b));
        CN_TRY(cn_schedule_trsm(blas, CLNUM_LEFT, cn_number(1), lower_of(lu), b));
        return cn_schedule_trsm(blas, CLNUM_LEFT, cn_number(1), upper_of(lu), b);
    }
    cn_matrix (*const turned)(cn_matrix) = op == CLNUM_ADJOINT ? cn_adjoint : cn_transposed;
    CN_TRY(cn_schedule_trsm(blas, CLNUM_LEFT, cn_number(1), turned(upper_of(lu)), b));
    CN_TRY(cn_schedule_trsm(blas, CLNUM_LEFT, cn_number(1), turned(lower_of(lu)), b));
    return cn_schedule_exchanges(blas, exchanges, true, b);
}

/* Solves X A = I, as LAPACK does, so that it is X A - I which is small. */
clnum_status cn_schedule_getri(const cn_solver *solver, cn_matrix a, cn_place pivots, cn_place info) {
    const cn_blas *blas = &solver->blas;
    const size_t n = cn_rows(&a), mark = cn_scratch_mark(blas->schedule);
    const cn_exchanges exchanges = cn_exchanges_of(&a, pivots, 0, n);
    if (small_threads(blas, &a))
        return add_small(blas, CLNUM_TRANSPOSE, a, pivots, cn_transposed(a), &info);
    CN_TRY(cn_schedule_info(blas, a, BAD_IF_ZERO, info));
    const cn_matrix lu = cn_scratch_matrix(blas, n, n, cn_items(&a));
    CN_TRY(cn_schedule_copy_matrix(blas, cn_number(1), a, 0, 0, lu));
    CN_TRY(cn_schedule_identity(blas, 1, a));
    const size_t strip = cn_round_up(cn_divide_up(n, STRIPS), LEAST_STRIP);
    for (size_t at = 0; at < n; at += strip)
        CN_TRY(cn_schedule_trsm(blas, CLNUM_RIGHT, cn_number(1),
                                upper_of(cn_block(lu, at, at, n - at, n - at)),
                                cn_block(a, at, at, cn_min(strip, n - at), n - at)));
    CN_TRY(cn_schedule_trsm(blas, CLNUM_RIGHT, cn_number(1), lower_of(lu), a));
    cn_scratch_release(blas->schedule, mark);
    return cn_schedule_exchanges(blas, exchanges, true, cn_transposed(a));
}
