/* LU of a leaf of up to COLUMNS columns. A team holds it in registers, ROWS rows a work-item; or all groups
 * do, if it is SPREAD. With no ROWS it stays in global memory. Rows are not exchanged: each knows its place,
 * and is stored there at the end. The code is unrolled for STEP columns, after which the registers rotate by
 * as many. */
#include "solve/pivot_team.cl"
#if SPREAD
#include "solve/pivot_groups.cl"
#endif
#if SPREAD || !ROWS
#include "solve/lu_tall.cl"
#endif

#if ROWS
typedef struct held_row {
    element of[COLUMNS];
    int place; /* -1 if there is no such row */
} held_row;

INLINE void load_rows(held_row *rows, global const element *a, long leading, int height, int width) {
    UNROLL for (int r = 0; r < ROWS; r++) {
        const int row = ((SPREAD ? get_group_id(0) * ROWS : 0) + r) * LANES + lane_index();
        rows[r].place = row < height ? row : -1;
        UNROLL for (int c = 0; c < COLUMNS; c++) {
            rows[r].of[c] = row < height && c < width ? a[row + c * leading] : 0;
        }
    }
}

INLINE void store_rows(const held_row *rows, global element *a, long leading, int width) {
    const uint rotated = DIVIDE_UP(width, STEP) * STEP;
    UNROLL for (uint c = 0; c < COLUMNS; c++) {
        const uint column = (c - c % STEP + rotated) % COLUMNS + c % STEP;
        UNROLL for (int r = 0; r < ROWS; r++) {
            if (rows[r].place >= 0 && column < width)
                a[rows[r].place + column * leading] = rows[r].of[c];
        }
    }
}

/* For the first register of each step whose columns are not yet rotated out, if `live` of them are not. */
#define FOR_LIVE(step, live)                                                                                 \
    UNROLL for (int step = 0; step < COLUMNS; step += STEP) if (step == 0 || step < (live))

/* Of the rows from place j on, by their register s. */
INLINE candidate best_row(const held_row *rows, int j, int s, local ballot *votes) {
    candidate best = NO_CANDIDATE;
    UNROLL for (int r = 0; r < ROWS; r++) {
        best =
            better_of(best, rows[r].place >= j ? candidate_of(rows[r].of[s], rows[r].place) : NO_CANDIDATE);
    }
    return best_of_team(best, votes);
}

INLINE void share_row(const held_row *rows, int j, int chosen, int s, int live, local element *pivot_row) {
    UNROLL for (int r = 0; r < ROWS; r++) {
        if (rows[r].place >= j && rows[r].place == chosen) {
            FOR_LIVE(step, live) {
                UNROLL for (int c = step; c < step + STEP; c++) {
                    if (c >= s)
                        pivot_row[c] = rows[r].of[c];
                }
            }
        }
    }
    sync_team();
}

/* Exchanges places j and `chosen`, and updates the rows below j. */
INLINE void eliminate(held_row *rows, int j, int chosen, int s, int live, local const element *pivot_row) {
    const element pivot = pivot_row[s], inverse = reciprocal(pivot);
    UNROLL for (int r = 0; r < ROWS; r++) {
        if (rows[r].place >= j)
            rows[r].place = after_exchange(rows[r].place, j, chosen);
        if (rows[r].place > j)
            rows[r].of[s] = multiplier_for(rows[r].of[s], pivot, inverse);
    }
    FOR_LIVE(step, live) {
        element u[STEP];
        UNROLL for (int c = 0; c < STEP; c++) {
            u[c] = pivot_row[step + c];
        }
        UNROLL for (int r = 0; r < ROWS; r++) {
            if (rows[r].place <= j)
                continue;
            UNROLL for (int c = step; c < step + STEP; c++) {
                if (c > s)
                    rows[r].of[c] = multiply_add(-rows[r].of[s], u[c - step], rows[r].of[c]);
            }
        }
    }
}

INLINE void rotate_rows(held_row *rows) {
    UNROLL for (int r = 0; r < ROWS; r++) {
        element kept[COLUMNS];
        UNROLL for (int c = 0; c < COLUMNS; c++) {
            kept[c] = rows[r].of[c];
        }
        UNROLL for (int c = 0; c < COLUMNS; c++) {
            rows[r].of[c] = kept[(c + STEP) % COLUMNS];
        }
    }
}

/* Returns `info`. Only one work-item has `pivots`. */
INLINE int factor_rows(held_row *rows, int width, global int *pivots, int first, local element *pivot_row,
                       local ballot *votes, global ulong *board, local uint *shared) {
    int info = 0;
    for (int done = 0; done < width; done += STEP) {
        UNROLL for (int s = 0; s < STEP; s++) {
            /* No row takes part in a column beyond the last. */
            const int j = done + s < width ? done + s : INT_MAX;
            candidate best = best_row(rows, j, s, votes);
#if SPREAD
            post_candidate(best, done + s + 1, board);
#endif
            share_row(rows, j, best.row, s, width - done, pivot_row);
#if SPREAD
            best.row = best_of_groups(pivot_row, done + s + 1, board, votes, shared);
#endif
            if (pivots && j < width) {
                pivots[j] = first + best.row + 1;
                info = info_after(info, j, pivot_row[s]);
            }
            eliminate(rows, j, best.row, s, width - done, pivot_row);
        }
        if (STEP == COLUMNS)
            break;
        rotate_rows(rows);
    }
    return info;
}
#endif

KERNEL void lu_leaf(LEAF_ARGUMENTS, global ulong *board, long board_offset, global uint *roll) {
    /* Padded, so that the teams of a warp use different banks. */
    local element pivot_rows[TEAMS][COLUMNS + 16 / sizeof(element)] ALIGNED;
    local ballot votes;
    local uint shared[2];
    if (items == 0)
        return;
    const long item = SPREAD ? 0 : get_group_id(0) * TEAMS + team_index();
    const int height = item < items ? sizes.rows - sizes.first : 0;
    global element *leaf = LEAF_OF(item);
    global int *own_pivots = PIVOTS_OF(item) + sizes.first;
    local element *pivot_row = pivot_rows[team_index()];
    bool reports = lane_index() == 0 && item < items;
    int width = sizes.count, found = 0;
#if ROWS
    held_row rows[ROWS];
    load_rows(rows, leaf, strides.y, height, width);
#if SPREAD
    const uint verdict = call_roll(roll, board + board_offset, shared);
    width = verdict == TOGETHER ? width : 0;
    reports &= verdict == TOGETHER ? get_group_id(0) == 0 : verdict == ALONE;
#elif !CLNUM_PTX
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    found = factor_rows(rows, width, reports ? own_pivots : 0, sizes.first, pivot_row, &votes,
                        board + board_offset, shared);
    store_rows(rows, leaf, strides.y, width);
#endif
#if SPREAD
    width = verdict == ALONE ? sizes.count : 0;
#endif
#if SPREAD || !ROWS
    found |= factor_in_memory(leaf, strides.y, height, width, own_pivots, sizes.first, pivot_row, &votes);
#endif
    if (reports && sizes.count == sizes.columns)
        info[info_offset + item] = found;
    end_group();
}
