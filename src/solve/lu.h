/* What the planners of LU share. */
#ifndef CN_LU_H
#define CN_LU_H

#include "solve/solve.h"

/* Row i changes places with row pivots[i] - 1, for `count` rows from `first`. */
typedef struct cn_exchanges {
    cn_place pivots; /* of row 0 */
    size_t stride;   /* to the next item's */
    size_t first, count;
} cn_exchanges;

/* A matrix that is being factored. */
typedef struct cn_lu {
    const cn_solver *solver;
    cn_matrix a;
    cn_place pivots, info;
    bool has_info; /* a leaf that took the whole matrix has written it */
    bool has_roll;
    size_t roll; /* the table in which the groups of a leaf are counted */
} cn_lu;

static inline cn_exchanges cn_exchanges_of(const cn_matrix *a, cn_place pivots, size_t first, size_t count) {
    return (cn_exchanges){pivots, cn_min(cn_rows(a), cn_columns(a)), first, count};
}

/* exchanges.c. The last exchange comes first if `undoing`. */
[[nodiscard]] clnum_status cn_schedule_exchanges(const cn_blas *blas, cn_exchanges exchanges, bool undoing,
                                                 cn_matrix b);

/* The EXCHANGE_ARGUMENTS of solve/exchanges.cl. */
void cn_pass_exchanges(cn_step *step, cn_exchanges exchanges, cn_matrix b);

/* lu_leaf.c. The most columns that a leaf of this matrix has. */
size_t cn_widest_leaf(const cn_lu *lu);

/* Factors as many columns from the diagonal's element `first` as suit one launch, up to *width, and sets that
 * to their number. Rows are exchanged only within them. */
[[nodiscard]] clnum_status cn_schedule_leaf(cn_lu *lu, size_t first, size_t *width);

/* For a GPU. Exchanges the rows of a leaf in a panel's other columns, and solves for its rows of U. */
[[nodiscard]] clnum_status cn_schedule_beside_leaf(const cn_lu *lu, size_t first, size_t width,
                                                   size_t panel_first, size_t panel_end);

#endif
