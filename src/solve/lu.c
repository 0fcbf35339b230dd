/* LU with partial pivoting. The columns are halved recursively down to panels, so that nearly all the work is
 * large products. A panel is factored leaf by leaf. */
#include "solve/lu.h"

static constexpr size_t PANEL_COLUMNS = 256;

/* Exchanges rows as `count` columns from `first` did, in `width` columns from `column`. */
static clnum_status add_exchanges(const cn_lu *lu, size_t first, size_t count, size_t column, size_t width) {
    return cn_schedule_exchanges(&lu->solver->blas, cn_exchanges_of(&lu->a, lu->pivots, first, count), false,
                                 cn_block(lu->a, 0, column, cn_rows(&lu->a), width));
}

/* A22 = A22 - L21 U12, where the columns from `first` to `middle` are factored, and A22 ends at column `end`.
 */
static clnum_status add_product(const cn_lu *lu, size_t first, size_t middle, size_t end) {
    const size_t below = cn_rows(&lu->a) - middle, k = middle - first;
    return cn_schedule_gemm(&lu->solver->blas, cn_number(-1), cn_block(lu->a, middle, first, below, k),
                            cn_block(lu->a, first, middle, k, end - middle), cn_number(1),
                            cn_block(lu->a, middle, middle, below, end - middle));
}

/* The same, after the exchanges and U12 = inverse(L11) A12. */
static clnum_status add_update(const cn_lu *lu, size_t first, size_t middle, size_t end) {
    const size_t k = middle - first;
    const cn_matrix l =
        cn_structured(cn_block(lu->a, first, first, k, k), CLNUM_UNIT_TRIANGULAR, CLNUM_LOWER);
    CN_TRY(add_exchanges(lu, first, k, middle, end - middle));
    CN_TRY(cn_schedule_trsm(&lu->solver->blas, CLNUM_LEFT, cn_number(1), l,
                            cn_block(lu->a, first, middle, k, end - middle)));
    return add_product(lu, first, middle, end);
}

static clnum_status add_panel(cn_lu *lu, size_t first, size_t end) {
    for (size_t at = first, width = 0; at < end; at += width) {
        width = end - at;
        CN_TRY(cn_schedule_leaf(lu, at, &width));
        CN_TRY(cn_schedule_beside_leaf(lu, at, width, first, end));
        CN_TRY(add_product(lu, at, at + width, end));
    }
    return CLNUM_OK;
}

static clnum_status add_columns(cn_lu *lu, size_t block, size_t first, size_t end) {
    if (end - first <= block)
        return add_panel(lu, first, end);
    const size_t middle = first + cn_round_up((end - first) / 2, block);
    CN_TRY(add_columns(lu, block, first, middle));
    CN_TRY(add_update(lu, first, middle, end));
    CN_TRY(add_columns(lu, block, middle, end));
    return add_exchanges(lu, middle, end - middle, first, middle - first);
}

clnum_status cn_schedule_getrf(const cn_solver *solver, cn_matrix a, cn_place pivots, cn_place info) {
    cn_lu lu = {solver, a, pivots, .info = info};
    const size_t n = cn_columns(&a), diagonal = cn_min(cn_rows(&a), n);
    /* A CPU's panel is one leaf. */
    const size_t block = solver->blas.target->vector_cores && (solver->leaf || !solver->block)
                             ? cn_widest_leaf(&lu)
                         : solver->block ? solver->block
                                         : PANEL_COLUMNS;
    CN_TRY(add_columns(&lu, block, 0, diagonal));
    if (n > diagonal)
        CN_TRY(add_update(&lu, 0, diagonal, n));
    return lu.has_info ? CLNUM_OK : cn_schedule_info(&solver->blas, a, BAD_IF_ZERO, info);
}
