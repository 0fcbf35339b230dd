/* Exchanges of rows by LAPACK's pivots. A GPU first composes them, so that it moves each element once. */
#include "solve/lu.h"

/* The exchanges of elements that make a group worth a CPU's while. */
static constexpr size_t CORE_EXCHANGES = 8192;

void cn_pass_exchanges(cn_step *step, cn_exchanges exchanges, cn_matrix b) {
    cn_pass_matrix(step, b);
    cn_pass_place(step, exchanges.pivots);
    const cl_int sizes[8] = {(cl_int)exchanges.stride, (cl_int)exchanges.first, (cl_int)exchanges.count,
                             (cl_int)cn_rows(&b), (cl_int)cn_columns(&b)};
    cn_pass_constant(step, sizes, sizeof sizes);
    cn_pass_size(step, cn_items(&b));
}

static clnum_status add_swaps(const cn_blas *blas, cn_exchanges exchanges, bool undoing, cn_matrix b) {
    const size_t share = cn_round_up(cn_divide_up(CORE_EXCHANGES, exchanges.count), b.by_rows ? 64 : 4);
    cn_source source = cn_blas_source(blas, "swap_rows", 1);
    cn_include(&source, "solve/swap_rows_cpu.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(cn_columns(&b) * cn_items(&b), share), 1,
                            &step));
    cn_pass_exchanges(step, exchanges, b);
    cn_pass_constant(step, (cl_int[]){(cl_int)share, undoing}, sizeof(cl_int2));
    return CLNUM_OK;
}

/* The elements that a work-item holds while it moves them. */
static size_t held_by(const cn_blas *blas) {
    return cn_min(16, blas->target->registers / cn_max(8, cn_types[blas->schedule->type].bytes));
}

/* Either launch of solve/move_rows.cl. */
static clnum_status add_moves(const cn_blas *blas, const char *kernel, size_t work_items,
                              cn_exchanges exchanges, cn_matrix b, cn_place moves, const cl_int job[2]) {
    const size_t threads = cn_usual_threads(blas->target);
    cn_source source = cn_blas_source(blas, kernel, threads);
    cn_define(&source, "HELD", held_by(blas));
    cn_include(&source, "solve/move_rows.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(work_items, threads), threads, &step));
    cn_pass_exchanges(step, exchanges, b);
    cn_pass_place(step, moves);
    cn_pass_constant(step, job, sizeof(cl_int2));
    return CLNUM_OK;
}

clnum_status cn_schedule_exchanges(const cn_blas *blas, cn_exchanges exchanges, bool undoing, cn_matrix b) {
    if (blas->target->vector_cores)
        return add_swaps(blas, exchanges, undoing, b);
    const size_t count = 2 * exchanges.count, items = cn_items(&b), mark = cn_scratch_mark(blas->schedule);
    const size_t lanes =
        cn_min(cn_usual_threads(blas->target), cn_power_above(cn_divide_up(count, held_by(blas))));
    const cn_place moves = cn_schedule_scratch(blas->schedule, count * items, sizeof(cl_int2));
    const cl_int job[] = {(cl_int)lanes, undoing};
    CN_TRY(add_moves(blas, "compose_moves", count * items, exchanges, b, moves, job));
    CN_TRY(add_moves(blas, "move_rows", lanes * cn_columns(&b) * items, exchanges, b, moves, job));
    cn_scratch_release(blas->schedule, mark);
    return CLNUM_OK;
}
