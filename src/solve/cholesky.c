/* Cholesky's factorisation A = L L^H, and what follows from it. The columns are halved recursively, so that
 * nearly all the work is a few large products. */
#include "solve/cholesky.h"
#include "solve/solve.h"

static constexpr size_t MOST_COLUMNS = 64;

/* Multiply-adds that are worth a group to a CPU. */
static constexpr size_t GROUP_WORK = 1 << 18;

typedef struct cholesky_planner {
    const cn_blas *blas;
    size_t columns, threads; /* of a launch; one work-item takes only blocks on the diagonal */
} cholesky_planner;

/* A row takes up to half a work-item's registers. */
static cholesky_planner choose_kernel(const cn_solver *solver, size_t order) {
    const cn_target *target = solver->blas.target;
    const size_t bytes = cn_types[solver->blas.schedule->type].bytes,
                 wanted = solver->leaf ? cn_min(solver->leaf, MOST_COLUMNS) : MOST_COLUMNS;
    const size_t threads = cn_min(cn_usual_threads(target), solver->threads ? solver->threads : 128);
    if (threads < 16)
        return (cholesky_planner){&solver->blas, wanted, 1};
    const size_t most = cn_max(4, cn_min(threads / 2, 2 * target->registers / bytes) / 4 * 4);
    return (cholesky_planner){&solver->blas, cn_min(most, cn_round_up(cn_min(wanted, order), 8)), threads};
}

/* `info` may be null. */
static clnum_status launch(const cholesky_planner *planner, cn_matrix a, size_t groups, cholesky_job job,
                           const cn_place *info) {
    cn_source source = cn_blas_source(planner->blas, "cholesky", planner->threads);
    cn_define(&source, "COLUMNS", planner->columns);
    cn_include(&source, planner->threads > 1 ? "solve/cholesky_rows.cl" : "solve/cholesky_serial.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(planner->blas->schedule, source, groups, planner->threads, &step));
    cn_pass_matrix(step, a);
    if (info) {
        cn_pass_place(step, *info);
    } else {
        cn_pass_null(step);
        cn_pass_long(step, 0);
    }
    job.items = (int64_t)cn_items(&a);
    job.rows = (int64_t)cn_rows(&a);
    cn_pass_constant(step, &job, sizeof job);
    return CLNUM_OK;
}

/* Factors each block on the diagonal by itself. */
static clnum_status add_diagonal(const cholesky_planner *planner, cn_matrix a, const cn_place *info) {
    const size_t n = cn_rows(&a), blocks = cn_divide_up(n, planner->columns);
    const size_t together = planner->threads > 1 ? planner->threads / planner->columns
                                                 : cn_divide_up(GROUP_WORK, n * n * (n + 32));
    return launch(planner, a, cn_divide_up(blocks * cn_items(&a), together),
                  (cholesky_job){.parts = (int64_t)(planner->threads > 1 ? blocks : together)}, info);
}

static cn_matrix lower(cn_matrix a) {
    return cn_structured(a, CLNUM_TRIANGULAR, CLNUM_LOWER);
}

static cn_matrix hermitian(const cn_blas *blas, cn_matrix a) {
    return cn_structured(a, cn_types[blas->schedule->type].complex_valued ? CLNUM_HERMITIAN : CLNUM_SYMMETRIC,
                         CLNUM_LOWER);
}

/* Many groups read the block on the diagonal, so none writes it; no update needs it either. */
static clnum_status add_leaf(const cholesky_planner *planner, cn_matrix panel) {
    const size_t width = cn_columns(&panel), below = cn_rows(&panel) - width;
    if (planner->threads > 1) {
        const size_t parts = cn_divide_up(below, planner->threads - planner->columns);
        return parts ? launch(planner, panel, parts * cn_items(&panel),
                              (cholesky_job){.parts = (int64_t)parts, .below = true}, nullptr)
                     : CLNUM_OK;
    }
    const cn_matrix l11 = cn_block(panel, 0, 0, width, width);
    CN_TRY(add_diagonal(planner, l11, nullptr));
    return cn_schedule_trsm(planner->blas, CLNUM_RIGHT, cn_number(1), cn_adjoint(lower(l11)),
                            cn_block(panel, width, 0, below, width));
}

/* So many columns from `first` on, which all earlier ones have updated. */
static clnum_status add_columns(const cholesky_planner *planner, cn_matrix a, size_t first, size_t count) {
    const size_t n = cn_rows(&a);
    if (count <= planner->columns)
        return add_leaf(planner, cn_block(a, first, first, n - first, count));
    const size_t left = cn_round_up(count / 2, planner->columns * (count > 8 * planner->columns ? 4 : 1)),
                 next = first + left, right = count - left;
    CN_TRY(add_columns(planner, a, first, left));
    CN_TRY(cn_schedule_update(planner->blas, cn_number(-1), cn_block(a, next, first, n - next, left),
                              cn_adjoint(cn_block(a, next, first, right, left)), cn_number(1),
                              cn_block(hermitian(planner->blas, a), next, next, n - next, right), nullptr));
    return add_columns(planner, a, next, right);
}

clnum_status cn_schedule_potrf(const cn_solver *solver, cn_matrix a, cn_place info) {
    const cholesky_planner planner = choose_kernel(solver, cn_rows(&a));
    if (cn_rows(&a) <= planner.columns)
        return add_diagonal(&planner, a, &info);
    CN_TRY(add_columns(&planner, a, 0, cn_rows(&a)));
    if (planner.threads > 1)
        CN_TRY(add_diagonal(&planner, a, nullptr));
    return cn_schedule_info(&solver->blas, a, BAD_UNLESS_POSITIVE, info);
}

clnum_status cn_schedule_potrs(const cn_solver *solver, cn_matrix l, cn_matrix b) {
    CN_TRY(cn_schedule_trsm(&solver->blas, CLNUM_LEFT, cn_number(1), lower(l), b));
    return cn_schedule_trsm(&solver->blas, CLNUM_LEFT, cn_number(1), cn_adjoint(lower(l)), b);
}

/* With W = inverse(L), the inverse is W^H W. Blocks leave out most of W's zeros. */
clnum_status cn_schedule_potri(const cn_solver *solver, cn_matrix a, cn_place info) {
    const cn_blas *blas = &solver->blas;
    const size_t n = cn_rows(&a),
                 block = solver->block ? solver->block : cn_round_up(cn_divide_up(n, 8), 256),
                 mark = cn_scratch_mark(blas->schedule);
    const cn_matrix w = cn_scratch_matrix(blas, n, n, cn_items(&a));
    CN_TRY(cn_schedule_info(blas, a, BAD_IF_ZERO, info));
    CN_TRY(cn_schedule_identity(blas, 1, w));
    for (size_t j = 0; j < n; j += block)
        CN_TRY(cn_schedule_trsm(blas, CLNUM_LEFT, cn_number(1), lower(cn_block(a, j, j, n - j, n - j)),
                                cn_block(w, j, j, n - j, cn_min(block, n - j))));
    for (size_t i = 0; i < n; i += block) {
        const size_t rows = cn_min(block, n - i);
        CN_TRY(cn_schedule_update(blas, cn_number(1), cn_adjoint(cn_block(w, i, i, n - i, rows)),
                                  cn_block(w, i, 0, n - i, i + rows), cn_number(0),
                                  cn_block(hermitian(blas, a), i, 0, rows, i + rows), nullptr));
    }
    cn_scratch_release(blas->schedule, mark);
    return CLNUM_OK;
}
