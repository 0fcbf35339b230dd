/* Applies and forms Q. A block of reflectors is I - V T V^H with a triangular T, and so three products. */
#include "solve/qr.h"

/* The most reflectors that are applied one by one, where the rows fit the chip. */
static constexpr size_t MOST_HELD = 64;

size_t cn_qr_block(const cn_solver *solver, size_t lines) {
    if (solver->block)
        return solver->block;
    /* A block's own work grows with its square. A CPU's products gain nothing from more depth. */
    return cn_min(solver->blas.target->vector_cores ? 256 : 1024, cn_max(32, cn_power_below(lines / 16)));
}

/* Of reflectors that are there already. A GPU pays more for launches than for a larger T. */
static size_t block_of_known(const cn_solver *solver, size_t rows, size_t columns) {
    return cn_qr_block(solver, solver->blas.target->vector_cores ? cn_min(rows, 4 * columns)
                                                                 : cn_min(3 * rows, 64 * columns));
}

/* Solves for T; see solve/qr_overlaps.cl. Unlike its inverse, T exists where a factor in tau is zero. */
static clnum_status add_t(const cn_blas *blas, const cn_reflectors *q, cn_matrix v, cn_matrix t) {
    const size_t order = cn_columns(&v), items = cn_items(&v), mark = cn_scratch_mark(blas->schedule);
    const size_t threads = cn_usual_threads(blas->target), each = blas->target->vector_cores ? 4096 : 4;
    const cn_matrix gram = cn_scratch_matrix(blas, order, order, items);
    CN_TRY(cn_schedule_gemm(blas, cn_number(1), cn_adjoint(v), v, cn_number(0), gram));
    cn_source source = cn_blas_source(blas, "qr_overlaps", threads);
    cn_define(&source, "EACH", each);
    cn_include(&source, "solve/qr_overlaps.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source,
                            cn_divide_up(cn_divide_up(order, each) * order * items, threads), threads,
                            &step));
    cn_pass_matrix(step, gram);
    cn_pass_place(step, t.at);
    cn_pass_place(step, q->tau);
    cn_pass_constant(step, (cl_long[4]){(cl_long)order, (cl_long)(order * items), (cl_long)q->tau_stride},
                     sizeof(cl_long4));
    cn_pass_long(step, q->conjugates_tau);
    CN_TRY(cn_schedule_trsm(blas, CLNUM_LEFT, cn_number(1),
                            cn_structured(gram, CLNUM_UNIT_TRIANGULAR, CLNUM_UPPER), t));
    cn_scratch_release(blas->schedule, mark);
    return CLNUM_OK;
}

/* A copy in scratch, with its ones and zeros. */
static clnum_status add_explicit_v(const cn_blas *blas, const cn_reflectors *q, size_t items, cn_matrix *v) {
    *v = cn_scratch_matrix(blas, cn_rows(&q->v), cn_columns(&q->v), items);
    return cn_schedule_copy_matrix(blas, cn_number(1),
                                   cn_structured(q->v, CLNUM_UNIT_TRIANGULAR, CLNUM_LOWER), 0, 0, *v);
}

/* Leaves its scratch held. */
static clnum_status add_products(const cn_blas *blas, bool adjoint, const cn_reflectors *q, cn_matrix v,
                                 const cn_matrix *known_t, cn_matrix c) {
    const size_t order = cn_columns(&v), rows = cn_rows(&c), columns = cn_columns(&c), items = cn_items(&c);
    const cn_matrix t = known_t ? *known_t : cn_scratch_matrix(blas, order, order, items);
    if (!known_t)
        CN_TRY(add_t(blas, q, v, t));
    const cn_matrix dots = cn_scratch_matrix(blas, order, columns, items);
    CN_TRY(cn_schedule_gemm(blas, cn_number(1), cn_adjoint(v), c, cn_number(0), dots));
    /* T joins the smaller of its neighbours, unless they are about the same. */
    const bool joins_v = 2 * rows < columns;
    const cn_matrix middle = adjoint ? cn_adjoint(t) : t,
                    joined =
                        cn_scratch_matrix(blas, joins_v ? rows : order, joins_v ? order : columns, items);
    CN_TRY(cn_schedule_gemm(blas, cn_number(1), joins_v ? v : middle, joins_v ? middle : dots, cn_number(0),
                            joined));
    return cn_schedule_gemm(blas, cn_number(-1), joins_v ? joined : v, joins_v ? dots : joined, cn_number(1),
                            c);
}

clnum_status cn_schedule_block_reflection(const cn_blas *blas, bool adjoint, cn_reflectors q,
                                          const cn_matrix *t, cn_matrix c) {
    const size_t mark = cn_scratch_mark(blas->schedule);
    cn_matrix v;
    CN_TRY(add_explicit_v(blas, &q, cn_items(&c), &v));
    CN_TRY(add_products(blas, adjoint, &q, v, t, c));
    cn_scratch_release(blas->schedule, mark);
    return CLNUM_OK;
}

clnum_status cn_schedule_reflections(const cn_solver *solver, bool adjoint, cn_reflectors q, cn_matrix c) {
    const size_t rows = cn_rows(&c), columns = cn_columns(&c), count = cn_columns(&q.v);
    const bool cpu = solver->blas.target->vector_cores;
    const cn_qr_tile tile = cn_qr_tile_for(solver, rows, cn_min(columns, cpu ? 128 : 32), false);
    if (rows <= tile.rows && count <= MOST_HELD && !solver->block)
        return cn_schedule_held_reflections(solver, tile, adjoint ? QR_ADJOINT : 0, q, c);
    const size_t block = block_of_known(solver, rows, columns), blocks = cn_divide_up(count, block);
    for (size_t i = 0; i < blocks; i++) {
        const size_t first = (adjoint ? i : blocks - 1 - i) * block;
        CN_TRY(cn_schedule_block_reflection(&solver->blas, adjoint,
                                            cn_some_reflectors(q, first, cn_min(block, count - first)),
                                            nullptr, cn_block(c, first, 0, rows - first, columns)));
    }
    return CLNUM_OK;
}

clnum_status cn_schedule_ormqr(const cn_solver *solver, clnum_side side, bool adjoint, cn_matrix reflectors,
                               cn_place tau, cn_matrix b) {
    cn_reflectors q = {reflectors, tau, cn_columns(&reflectors), false};
    if (side == CLNUM_LEFT)
        return cn_schedule_reflections(solver, adjoint, q, b);
    /* B Q is the transpose of conj(Q)^H B^T. */
    return cn_schedule_reflections(solver, !adjoint, cn_conjugated_reflectors(q), cn_transposed(b));
}

/* Sets so many columns from `first` to those of the identity. */
static clnum_status add_unit_columns(const cn_blas *blas, cn_matrix a, size_t first, size_t count) {
    CN_TRY(cn_schedule_identity(blas, 0, cn_block(a, 0, first, first, count)));
    return cn_schedule_identity(blas, 1, cn_block(a, first, first, cn_rows(&a) - first, count));
}

clnum_status cn_schedule_orgqr(const cn_solver *solver, cn_matrix a, size_t reflectors, cn_place tau) {
    const cn_blas *blas = &solver->blas;
    const size_t m = cn_rows(&a), n = cn_columns(&a), block = block_of_known(solver, n, n);
    const cn_reflectors q = {cn_block(a, 0, 0, m, reflectors), tau, reflectors, false};
    const cn_qr_tile tile = cn_qr_tile_for(solver, m, n, false);
    if (m <= tile.rows && reflectors > 0 && !solver->block)
        return cn_schedule_held_reflections(solver, tile, QR_FROM_IDENTITY, q, a);
    CN_TRY(add_unit_columns(blas, a, reflectors, n - reflectors));
    for (size_t i = cn_divide_up(reflectors, block); i-- > 0;) {
        const size_t first = i * block, count = cn_min(block, reflectors - first),
                     mark = cn_scratch_mark(blas->schedule);
        const cn_reflectors some = cn_some_reflectors(q, first, count);
        cn_matrix v;
        CN_TRY(add_explicit_v(blas, &some, cn_items(&a), &v));
        CN_TRY(add_unit_columns(blas, a, first, count));
        CN_TRY(add_products(blas, false, &some, v, nullptr, cn_block(a, first, first, m - first, n - first)));
        cn_scratch_release(blas->schedule, mark);
    }
    return CLNUM_OK;
}
