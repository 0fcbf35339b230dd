/* Follows a leaf of up to COLUMNS columns through the other columns of its panel, which starts at column
 * `panel_first` and ends with `a`. Rows are exchanged on both sides; on the right, the leaf's rows of U are
 * then solved for, by a work-item for each column. A group takes SHARE columns. */
#include "blas/arithmetic.cl"
#include "solve/exchanges.cl"

#define MOVES (2 * COLUMNS)
#define HELD (MOVES * SHARE / THREADS)

INLINE void solve_column(local element *column, local const element *l) {
    element x[COLUMNS];
    UNROLL for (int i = 0; i < COLUMNS; i++) {
        x[i] = column[i];
    }
    UNROLL for (int j = 0; j < COLUMNS; j++) {
        column[j] = x[j];
        UNROLL for (int i = j + 1; i < COLUMNS; i++) {
            x[i] = multiply_add(-l[j * COLUMNS + i], x[j], x[i]);
        }
    }
}

KERNEL void lu_beside(EXCHANGE_ARGUMENTS, long panel_first) {
    local element l[COLUMNS * COLUMNS] ALIGNED, u[SHARE][COLUMNS + 1];
    local int2 moves[MOVES];
    const int first = sizes.first, width = sizes.count, thread = thread_index();
    /* Columns are counted without the leaf's own. */
    const int left = first - panel_first, count = sizes.columns - panel_first - width;
    const uint groups = max(DIVIDE_UP(count, SHARE), 1), item = (uint)get_group_id(0) / groups;
    const int start = (uint)get_group_id(0) % groups * SHARE;
    const bool solves = min(start + SHARE, count) > left;
    a = MATRIX_OF(item);
#define COLUMN(c) (a + (panel_first + start + (c) + (start + (c) < left ? 0 : width)) * strides.y)

    for (int at = thread; at < COLUMNS * COLUMNS; at += THREADS) {
        const int i = at % COLUMNS, j = at / COLUMNS;
        l[at] = solves && j < i && i < width ? a[first + i + (first + j) * strides.y] : 0;
    }
    for (int m = thread; m < MOVES; m += THREADS) {
        const int2 move = m < 2 * width ? move_of(PIVOTS_OF(item), first, width, sizes.rows, m) : 0;
        moves[m] = m < width || move.x != move.y ? move : -1;
    }
    sync_local();
    element held[HELD];
    UNROLL for (int h = 0; h < HELD; h++) {
        const uint at = h * THREADS + thread;
        const int from = moves[at % MOVES].x, c = at / MOVES;
        held[h] = from >= 0 && start + c < count ? COLUMN(c)[from] : 0;
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
    UNROLL for (int h = 0; h < HELD; h++) {
        const uint at = h * THREADS + thread;
        const int to = moves[at % MOVES].y, c = at / MOVES;
        if (to >= first + width && start + c < count)
            COLUMN(c)[to] = held[h];
        else if (to >= 0 && to < first + width)
            u[c][to - first] = held[h];
    }
    sync_local();
    if (thread < SHARE && start + thread >= left && start + thread < count)
        solve_column(u[thread], l);
    sync_local();
    for (int at = thread; at < COLUMNS * SHARE; at += THREADS)
        if (at % COLUMNS < width && start + at / COLUMNS < count)
            COLUMN(at / COLUMNS)[first + at % COLUMNS] = u[at / COLUMNS][at % COLUMNS];
    end_group();
}
