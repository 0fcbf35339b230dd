/* Householder QR by blocks of panels, and least squares. */
#include "solve/qr.h"

/* Factors a panel, and applies its Q^H to `rest`. */
static clnum_status add_panel(const cn_solver *solver, cn_qr_tile tile, cn_reflectors panel, cn_matrix rest) {
    const cn_blas *blas = &solver->blas;
    /* On a GPU, one launch that holds the rows takes less time than the five of a block reflection. */
    const bool is_held = !blas->target->vector_cores && cn_rows(&rest) <= tile.rows;
    if (is_held || !cn_columns(&rest)) {
        CN_TRY(cn_schedule_panel_qr(solver, tile, panel, nullptr));
        return cn_columns(&rest) ? cn_schedule_held_reflections(solver, tile, QR_ADJOINT, panel, rest)
                                 : CLNUM_OK;
    }
    const size_t width = cn_columns(&panel.v), mark = cn_scratch_mark(blas->schedule);
    const cn_matrix t = cn_scratch_matrix(blas, width, width, cn_items(&rest));
    CN_TRY(cn_schedule_panel_qr(solver, tile, panel, &t));
    CN_TRY(cn_schedule_block_reflection(blas, true, panel, &t, rest));
    cn_scratch_release(blas->schedule, mark);
    return CLNUM_OK;
}

/* Factors `a` in blocks of `width` columns, each of which updates all columns to its right. */
static clnum_status add_blocks(const cn_solver *solver, cn_qr_tile tile, size_t width, cn_reflectors a) {
    const size_t m = cn_rows(&a.v), n = cn_columns(&a.v), reflectors = cn_min(m, n);
    for (size_t first = 0; first < reflectors; first += width) {
        const size_t count = cn_min(width, reflectors - first);
        const cn_reflectors block = cn_some_reflectors(a, first, count);
        const cn_matrix rest = cn_block(a.v, first, first + count, m - first, n - first - count);
        if (count <= tile.columns) {
            CN_TRY(add_panel(solver, tile, block, rest));
            continue;
        }
        /* A wide block has blocks of its own. */
        CN_TRY(add_blocks(solver, tile, (count > 16 * tile.columns ? 8 : 1) * tile.columns, block));
        if (cn_columns(&rest))
            CN_TRY(cn_schedule_block_reflection(&solver->blas, true, block, nullptr, rest));
    }
    return CLNUM_OK;
}

clnum_status cn_schedule_geqrf(const cn_solver *solver, cn_matrix a, cn_place tau, cn_place info) {
    const size_t m = cn_rows(&a), n = cn_columns(&a), reflectors = cn_min(m, n);
    const cn_reflectors q = {a, tau, reflectors, false};
    const cn_qr_tile whole = cn_qr_tile_for(solver, m, n, false);
    if (m <= whole.rows && (!solver->leaf || n <= solver->leaf))
        return cn_schedule_held_qr(solver, whole, q, info);
    const cn_qr_tile tile = cn_qr_panel_tile(solver, m, reflectors);
    /* Forming a block's T takes as many launches as a panel, so two panels are not worth a block. */
    const size_t block = cn_qr_block(solver, reflectors);
    CN_TRY(add_blocks(solver, tile, solver->block || block > 2 * tile.columns ? block : tile.columns, q));
    return cn_schedule_info(&solver->blas, a, BAD_IF_NAN, info);
}

clnum_status cn_schedule_gels(const cn_solver *solver, cn_matrix a, cn_matrix b, cn_place info) {
    const cn_blas *blas = &solver->blas;
    const bool wide = cn_rows(&a) < cn_columns(&a);
    const cn_matrix tall = wide ? cn_transposed(a) : a;
    const size_t m = cn_rows(&tall), n = cn_columns(&tall), k = cn_columns(&b),
                 mark = cn_scratch_mark(blas->schedule);
    const cn_reflectors q = {
        tall, cn_schedule_scratch(blas->schedule, n * cn_items(&a), cn_types[blas->schedule->type].bytes), n,
        false};
    const cn_matrix r = cn_structured(cn_block(tall, 0, 0, n, n), CLNUM_TRIANGULAR, CLNUM_UPPER),
                    top = cn_block(b, 0, 0, n, k);
    CN_TRY(cn_schedule_geqrf(solver, tall, q.tau, info));
    CN_TRY(cn_schedule_info(blas, tall, BAD_IF_ZERO, info));
    if (k > 0 && wide) {
        /* A = R^T Q^T, whose solution of least norm lies in the first columns of conj(Q). */
        CN_TRY(cn_schedule_trsm(blas, CLNUM_LEFT, cn_number(1), cn_transposed(r), top));
        CN_TRY(cn_schedule_identity(blas, 0, cn_block(b, n, 0, m - n, k)));
        CN_TRY(cn_schedule_reflections(solver, false, cn_conjugated_reflectors(q), b));
    } else if (k > 0) {
        CN_TRY(cn_schedule_reflections(solver, true, q, b));
        CN_TRY(cn_schedule_trsm(blas, CLNUM_LEFT, cn_number(1), r, top));
    }
    cn_scratch_release(blas->schedule, mark);
    return CLNUM_OK;
}
