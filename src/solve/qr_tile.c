/* QR of what fits the chip, and of taller panels by a tree of such factorisations.
 *
 * Householder QR of a panel of w columns is blind to a unitary map of the rows below its first w: R, tau and
 * T stay the same, and the reflectors are mapped too. So leaves of those rows are reduced to triangles, the
 * first w rows are factored above the stack of triangles, and each leaf's Q takes its part of the reflectors
 * back. Nothing is divided by R, so a panel may have any rank. */
#include "solve/qr.h"

static constexpr size_t MOST_LANES = 32;
static constexpr size_t MOST_COLUMNS = 128;

/* A level of a tree divides the rows by at least this. */
static constexpr size_t LEAST_BRANCHES = 4;

static size_t element_bytes(const cn_solver *solver) {
    return cn_types[solver->blas.schedule->type].bytes;
}

static size_t findings_bytes(const cn_solver *solver, const cn_qr_tile *tile) {
    return (tile->columns + (tile->forms_t ? tile->columns * (tile->columns + 1) : 1)) *
           element_bytes(solver);
}

/* The vectors that a core keeps in its cache. */
static size_t core_room(const cn_target *target) {
    return cn_min(target->local_bytes / 8 * 5, 320 * CN_KIB) / target->vector_bytes;
}

static cn_qr_tile tile_in_cache(const cn_solver *solver, size_t columns, bool forms_t) {
    const cn_target *target = solver->blas.target;
    cn_qr_tile tile = {0, forms_t ? columns : MOST_COLUMNS, forms_t, 1, 1, 1, 1};
    if (columns <= MOST_COLUMNS && findings_bytes(solver, &tile) <= target->local_bytes / 4)
        tile.rows = core_room(target) / (columns + 1) * (target->vector_bytes / element_bytes(solver));
    return tile;
}

/* A work-item's columns; fewer where a unit's registers are unknown. */
static size_t most_slots(const cn_target *target) {
    return target->unit.registers ? 4 : 2;
}

/* Its rows. Four columns take half of its registers with shuffles, and otherwise a quarter: sums through
 * local memory need more beside them, and a second group to fill their barriers. */
static size_t most_depth(const cn_solver *solver) {
    const cn_target *target = solver->blas.target;
    const size_t depth = target->registers / (target->inline_ptx ? 2 : 4) / element_bytes(solver);
    return cn_min(target->unit.registers ? 32 : 8, depth);
}

static size_t threads_of(const cn_qr_tile *tile) {
    return tile->together * tile->teams * tile->lanes;
}

static size_t local_bytes_of(const cn_solver *solver, const cn_qr_tile *tile) {
    const size_t sums = solver->blas.target->inline_ptx ? 1 : 4;
    return tile->together *
               (findings_bytes(solver, tile) + (2 * tile->rows + tile->lanes) * element_bytes(solver)) +
           sums * (threads_of(tile) + 1 + threads_of(tile) / tile->lanes) * element_bytes(solver) + 64;
}

/* As few lanes as will hold the rows, since each column costs a sum over them. */
static cn_qr_tile tile_in_registers(const cn_solver *solver, size_t rows, size_t columns, bool forms_t) {
    const cn_target *target = solver->blas.target;
    const size_t usual = cn_usual_threads(target),
                 threads = solver->threads
                               ? cn_min(usual, cn_power_below(cn_max(solver->threads, target->sub_group)))
                               : usual;
    cn_qr_tile tile = {0, cn_power_above(columns), .forms_t = forms_t};
    if (tile.columns > cn_min(MOST_COLUMNS, most_slots(target) * threads))
        return tile;
    const size_t most_lanes = cn_min(MOST_LANES, threads / cn_divide_up(tile.columns, most_slots(target)));
    tile.lanes = cn_min(most_lanes, cn_power_above(cn_divide_up(rows, most_depth(solver))));
    tile.depth = cn_min(most_depth(solver), cn_round_up(cn_divide_up(rows, tile.lanes), 4));
    tile.rows = tile.lanes * tile.depth;
    tile.teams = cn_min(tile.columns, threads / tile.lanes);
    tile.together =
        cn_max(1, cn_min(threads, (forms_t ? 1 : 4) * target->sub_group) / (tile.teams * tile.lanes));
    while (local_bytes_of(solver, &tile) > target->local_bytes && tile.together > 1 &&
           threads_of(&tile) > target->sub_group)
        tile.together /= 2;
    tile.rows = local_bytes_of(solver, &tile) <= target->local_bytes ? tile.rows : 0;
    return tile;
}

cn_qr_tile cn_qr_tile_for(const cn_solver *solver, size_t rows, size_t columns, bool forms_t) {
    return solver->blas.target->vector_cores ? tile_in_cache(solver, columns, forms_t)
                                             : tile_in_registers(solver, rows, columns, forms_t);
}

cn_qr_tile cn_qr_panel_tile(const cn_solver *solver, size_t rows, size_t columns) {
    const size_t wish = solver->leaf ? solver->leaf : solver->blas.target->vector_cores ? 16 : 32;
    for (size_t width = cn_min(cn_power_below(wish), cn_power_above(columns));; width /= 2) {
        cn_qr_tile tile = cn_qr_tile_for(solver, rows, width, true);
        tile.columns = width;
        if (tile.rows >= cn_min(rows, LEAST_BRANCHES * width) || width == 1)
            return tile;
    }
}

static qr_job job_on(const cn_matrix *tiled, const cn_reflectors *q, int flags) {
    return (qr_job){(long)cn_items(tiled),
                    (long)q->tau_stride,
                    (long)cn_rows(tiled),
                    (long)cn_columns(tiled),
                    (long)cn_min(cn_rows(&q->v), cn_columns(&q->v)),
                    1,
                    (long)cn_rows(tiled),
                    1,
                    .flags = flags};
}

/* Both kernels take three matrices and tau first. */
static clnum_status add_step(const cn_solver *solver, const cn_qr_tile *tile, bool factoring,
                             const qr_job *job, const cn_matrix matrices[static 3], cn_place tau,
                             cn_place info) {
    const cn_blas *blas = &solver->blas;
    const bool cpu = blas->target->vector_cores;
    const size_t tiles = (size_t)(job->items * job->leaves * job->tiles_across);
    cn_source source = cn_blas_source(blas, factoring ? "qr_factor" : "qr_apply", threads_of(tile));
    cn_define(&source, "COLUMNS", cpu && !factoring ? MOST_COLUMNS : tile->columns);
    cn_define(&source, "FORMS_T", factoring && tile->forms_t);
    cn_define(&source, "TOGETHER", tile->together);
    if (cpu) {
        cn_define(&source, "ROOM", core_room(blas->target));
    } else {
        cn_define(&source, "LANES", tile->lanes);
        cn_define(&source, "DEPTH", tile->depth);
        cn_define(&source, "TEAMS", tile->teams);
    }
    cn_include(&source, cpu ? "solve/qr_tile_cpu.cl" : "solve/qr_tile.cl");
    cn_include(&source, factoring ? "solve/qr_factor.cl" : "solve/qr_apply.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(tiles, tile->together), threads_of(tile),
                            &step));
    for (size_t i = 0; i < 3; i++)
        cn_pass_matrix(step, matrices[i]);
    cn_pass_place(step, tau);
    if (factoring)
        cn_pass_place(step, info);
    cn_pass_constant(step, job, sizeof *job);
    cn_text_printf(&blas->schedule->description, "launch %zu: %s %ld reflectors, on %zu tiles of %ldx%ld\n",
                   blas->schedule->step_count, factoring ? "finds" : "applies", job->reflectors, tiles,
                   job->top_rows + job->leaf_rows, (long)cn_min((size_t)job->columns, tile->columns));
    return CLNUM_OK;
}

clnum_status cn_schedule_held_qr(const cn_solver *solver, cn_qr_tile tile, cn_reflectors a, cn_place info) {
    const qr_job job = job_on(&a.v, &a, QR_GIVES_INFO);
    return add_step(solver, &tile, true, &job, (cn_matrix[]){a.v, a.v, a.v}, a.tau, info);
}

clnum_status cn_schedule_held_reflections(const cn_solver *solver, cn_qr_tile tile, int flags,
                                          cn_reflectors q, cn_matrix c) {
    const bool conjugates_tau = q.conjugates_tau != (bool)(flags & QR_ADJOINT);
    qr_job job = job_on(
        &c, &q, flags | (q.v.lines.conjugate ? QR_CONJUGATE_V : 0) | (conjugates_tau ? QR_CONJUGATE_TAU : 0));
    job.tiles_across = (long)cn_divide_up(cn_columns(&c), tile.columns);
    return add_step(solver, &tile, false, &job, (cn_matrix[]){c, q.v, c}, q.tau, q.tau);
}

/* Factors the square `top` above `body`. */
static clnum_status add_tree(const cn_solver *solver, const cn_qr_tile *tile, const cn_reflectors *top,
                             cn_matrix body, const cn_matrix *t) {
    const size_t width = cn_columns(&body), rows = cn_rows(&body), items = cn_items(&body);
    qr_job job = job_on(&body, top, t ? QR_GIVES_T : 0);
    if (width + rows <= tile->rows) {
        /* A deep tile's steps are shorter without rows that stay empty. */
        cn_qr_tile root = *tile;
        root.depth /=
            root.depth == most_depth(solver) && root.depth > 8 && 2 * (width + rows) <= root.rows ? 2 : 1;
        job.top_rows = (long)width;
        return add_step(solver, &root, true, &job, (cn_matrix[]){body, top->v, t ? *t : body}, top->tau,
                        top->tau);
    }
    if (tile->rows < 2 * width)
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "the device has too little local memory for QR");
    /* With whole triangles in each leaf of the next level, the stack is still one of triangles afterwards. */
    const size_t blocks = cn_divide_up(rows, width), wished = cn_divide_up(blocks, tile->rows / width);
    const size_t leaf_rows = cn_divide_up(blocks, wished) * width, leaves = cn_divide_up(rows, leaf_rows);
    cn_schedule *schedule = solver->blas.schedule;
    const size_t mark = cn_scratch_mark(schedule);
    const cn_matrix stack = cn_scratch_matrix(&solver->blas, leaves * width, width, items);
    const cn_place tau = cn_schedule_scratch(schedule, leaves * width * items, element_bytes(solver));
    job.leaves = (long)leaves;
    job.leaf_rows = (long)leaf_rows;
    job.tau_stride = (long)(leaves * width);
    job.flags = QR_GIVES_R;
    CN_TRY(add_step(solver, tile, true, &job, (cn_matrix[]){body, body, stack}, tau, tau));
    CN_TRY(add_tree(solver, tile, top, stack, t));
    job.flags = QR_FROM_STACK;
    CN_TRY(add_step(solver, tile, false, &job, (cn_matrix[]){body, body, stack}, tau, tau));
    cn_scratch_release(schedule, mark);
    return CLNUM_OK;
}

clnum_status cn_schedule_panel_qr(const cn_solver *solver, cn_qr_tile tile, cn_reflectors panel,
                                  const cn_matrix *t) {
    const size_t width = cn_columns(&panel.v);
    const cn_matrix body = cn_block(panel.v, width, 0, cn_rows(&panel.v) - width, width);
    panel.v = cn_block(panel.v, 0, 0, width, width);
    return add_tree(solver, &tile, &panel, body, t);
}
