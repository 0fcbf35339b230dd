/* Triangular solves and products: halved recursively, so that nearly all the work is matrix products. */
#include "blas/parts.h"

/* On a GPU, a triangle up to this order multiplies faster as a full matrix, if the copy of B is no larger
 * than this. */
static constexpr size_t MOST_EXPANDED_ROWS = 256;
static constexpr size_t MOST_COPIED_BYTES = 64 << 20;

typedef struct triangular_planner {
    const cn_blas *blas;
    bool solving;
    size_t threads, columns, each, rows; /* of the kernel for the smallest triangles */
} triangular_planner;

static triangular_planner choose_kernel(const cn_blas *blas, const cn_matrix *t, bool solving,
                                        size_t columns) {
    const cn_target *target = blas->target;
    const size_t bytes = cn_types[blas->schedule->type].bytes;
    triangular_planner planner = {blas, solving, cn_usual_threads(target), 1, 1, columns > 1 ? 16 : 128};
    if (target->vector_cores && (columns > 1 || !planner.solving)) {
        planner.columns = 8 * target->vector_bytes / bytes;
        planner.rows = cn_min(cn_types[blas->schedule->type].complex_valued ? 48 : 96,
                              target->local_bytes / planner.columns / bytes);
        return planner;
    }
    if (planner.threads < 32) {
        planner.threads = 1;
        /* A launch costs a CPU as much as a large triangle. */
        planner.rows = target->vector_cores ? 768 : planner.rows;
        /* Within a narrow band there is nothing to share. */
        planner.rows = t->lines.highest - t->lines.lowest < (long)planner.rows ? SIZE_MAX : planner.rows;
        return planner;
    }
    /* Twice the rows where a unit holds a whole group with all its registers. */
    planner.each = columns > 1 && bytes < 16 && target->unit.registers >= 256 * target->registers ? 16 : 8;
    /* Half of them where three arrays of eight would leave few registers. */
    planner.each = target->registers < 16 * bytes ? 4 : planner.each;
    planner.columns = columns > 1 ? planner.threads / 8 : 1;
    planner.rows = columns > 1 ? cn_min(8 * planner.each, planner.threads)
                               : cn_min(planner.threads, cn_power_below(cn_local_share(target) / 12 / bytes));
    return planner;
}

static cn_source begin_source(const triangular_planner *planner, const cn_matrix *t, const char *kernel) {
    cn_source source = cn_blas_source(planner->blas, kernel, planner->threads);
    /* A single work-item never leaves the band. */
    cn_define(&source, "BANDED", planner->threads > 1 && t->storage == CLNUM_BANDED);
    return source;
}

static clnum_status add_leaf(const triangular_planner *planner, cn_coefficient alpha, cn_matrix t,
                             cn_matrix b) {
    cn_schedule *schedule = planner->blas->schedule;
    cn_source source = begin_source(planner, &t, "triangular");
    cn_define(&source, "SOLVING", planner->solving);
    cn_define(&source, "COLUMNS", planner->columns);
    cn_define(&source, "EACH", planner->each);
    cn_define(&source, "ROWS", planner->threads * planner->columns > 1 ? planner->rows : 0);
    cn_define(&source, "BATCHED", cn_items(&b) > 1);
    cn_include(&source, "blas/triangular.cl");
    const size_t groups = cn_divide_up(cn_columns(&b), planner->columns);
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, groups * cn_items(&b), planner->threads, &step));
    cn_pass_place(step, t.at);
    cn_pass_vector(step, cn_column(b));
    cn_pass_long(step, cn_as_factor(b).strides.along);
    cn_pass_size(step, cn_columns(&b));
    cn_pass_number(step, alpha.value, schedule->type);
    cn_pass_constant(step, &t.lines, sizeof t.lines);
    cn_pass_constant(step, (cl_int[]){t.by_rows, t.upper}, sizeof(cl_int2));
    cn_pass_batch(step, groups, &t, &b);
    return CLNUM_OK;
}

/* One column in one launch, where groups may wait for each other. */
static clnum_status add_chain(const triangular_planner *planner, size_t rows, cn_matrix t, cn_vector x) {
    cn_schedule *schedule = planner->blas->schedule;
    const size_t groups = cn_divide_up(x.length, rows), mark = cn_scratch_mark(schedule);
    const cn_place board = cn_schedule_scratch(schedule, (groups - 1) * rows, cn_types[schedule->type].bytes);
    size_t counters;
    CN_TRY(cn_schedule_state(schedule, CN_ONE_CALL_COUNTERS * sizeof(cl_uint), &counters));
    cn_source source = begin_source(planner, &t, "triangular_chain");
    cn_define(&source, "ROWS", rows);
    cn_include(&source, "blas/triangular_chain.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, groups, planner->threads, &step));
    cn_pass_place(step, t.at);
    cn_pass_vector(step, x);
    cn_pass_table(step, counters);
    cn_pass_constant(step, &t.lines, sizeof t.lines);
    cn_pass_constant(step, (cl_int[]){t.by_rows, t.upper}, sizeof(cl_int2));
    cn_pass_place(step, board);
    cn_scratch_release(schedule, mark);
    return CLNUM_OK;
}

static clnum_status add_expanded_product(const cn_blas *blas, cn_coefficient alpha, cn_matrix t,
                                         cn_matrix b) {
    cn_schedule *schedule = blas->schedule;
    const size_t n = cn_rows(&t), columns = cn_columns(&b), mark = cn_scratch_mark(schedule);
    const cn_matrix both = cn_scratch_matrix(blas, n, n + columns, cn_items(&b));
    const cn_matrix full = cn_block(both, 0, 0, n, n), copy = cn_block(both, 0, n, n, columns);
    const cn_matrix across = cn_transposed(copy);
    const gemm_bands bands = {cn_band_of(&t), cn_band_of(&across)};
    CN_TRY(cn_schedule_copy_matrix(blas, cn_number(1), t, 0, 0, full));
    CN_TRY(cn_schedule_copy_matrix(blas, cn_number(1), b, 0, 0, copy));
    CN_TRY(cn_schedule_update(blas, alpha, full, copy, cn_number(0), b, &bands));
    cn_scratch_release(schedule, mark);
    return CLNUM_OK;
}

/* One part of the rows depends on no other, and the rest depends on it. */
static clnum_status add_triangle(const triangular_planner *planner, cn_coefficient alpha, cn_matrix t,
                                 cn_matrix b) {
    const size_t n = cn_rows(&t), columns = cn_columns(&b);
    const size_t bytes = n * columns * cn_items(&b) * cn_types[planner->blas->schedule->type].bytes;
    if (!planner->solving && planner->threads > 1 && n > planner->rows / 2 && n <= MOST_EXPANDED_ROWS &&
        bytes <= MOST_COPIED_BYTES)
        return add_expanded_product(planner->blas, alpha, t, b);
    if (n <= planner->rows)
        return add_leaf(planner, alpha, t, b);
    const size_t top = cn_round_up(n / 2, planner->rows);
    const size_t free_at = t.upper ? top : 0, free_rows = t.upper ? n - top : top;
    const size_t rest_at = t.upper ? 0 : top, rest_rows = n - free_rows;
    const cn_matrix free_t = cn_block(t, free_at, free_at, free_rows, free_rows),
                    free_b = cn_block(b, free_at, 0, free_rows, columns);
    const cn_matrix rest_t = cn_block(t, rest_at, rest_at, rest_rows, rest_rows),
                    rest_b = cn_block(b, rest_at, 0, rest_rows, columns);
    const cn_matrix link = cn_block(t, rest_at, free_at, rest_rows, free_rows);
    if (planner->solving) {
        CN_TRY(add_triangle(planner, alpha, free_t, free_b));
        CN_TRY(cn_schedule_update(planner->blas, cn_number(-1), link, free_b, alpha, rest_b, nullptr));
        return add_triangle(planner, cn_number(1), rest_t, rest_b);
    }
    CN_TRY(add_triangle(planner, alpha, rest_t, rest_b));
    CN_TRY(cn_schedule_update(planner->blas, alpha, link, free_b, cn_number(1), rest_b, nullptr));
    return add_triangle(planner, alpha, free_t, free_b);
}

static clnum_status add_routine(const cn_blas *blas, bool solving, clnum_side side, cn_coefficient alpha,
                                cn_matrix t, cn_matrix b) {
    if (side == CLNUM_RIGHT) {
        t = cn_transposed(t);
        b = cn_transposed(b);
    }
    if (cn_rows(&b) == 0 || cn_columns(&b) == 0)
        return CLNUM_OK;
    if (cn_is(alpha, 0))
        return cn_schedule_copy_matrix(blas, alpha, b, 0, 0, b);
    /* B is scaled first. If alpha turns out to be zero, a last pass clears what an Inf or NaN in T made of
     * it. */
    if (cn_is_on_device(alpha)) {
        CN_TRY(cn_schedule_copy_matrix(blas, alpha, b, 0, 0, b));
        CN_TRY(add_routine(blas, solving, CLNUM_LEFT, cn_number(1), t, b));
        alpha.use = FACTOR_IS_NONZERO;
        return cn_schedule_copy_matrix(blas, alpha, b, 0, 0, b);
    }
    const triangular_planner planner = choose_kernel(blas, &t, solving, cn_columns(&b));
    const size_t chained_rows = cn_types[blas->schedule->type].bytes < 16 ? 64 : 32;
    if (solving && cn_columns(&b) == 1 && cn_items(&b) == 1 && cn_is(alpha, 1) &&
        blas->target->groups_progress && planner.threads >= chained_rows)
        return add_chain(&planner, chained_rows, t, cn_column(b));
    return add_triangle(&planner, alpha, t, b);
}

clnum_status cn_schedule_trsv(const cn_blas *blas, cn_matrix a, cn_vector x) {
    cn_matrix row = cn_dense(x.at, 1, x.length, 0);
    row.lines.leading = x.stride;
    return add_routine(blas, true, CLNUM_LEFT, cn_number(1), a, cn_transposed(row));
}

clnum_status cn_schedule_trmm(const cn_blas *blas, clnum_side side, cn_coefficient alpha, cn_matrix a,
                              cn_matrix b) {
    return add_routine(blas, false, side, alpha, a, b);
}

clnum_status cn_schedule_trsm(const cn_blas *blas, clnum_side side, cn_coefficient alpha, cn_matrix a,
                              cn_matrix b) {
    return add_routine(blas, true, side, alpha, a, b);
}
