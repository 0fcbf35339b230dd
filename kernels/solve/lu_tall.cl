/* LU of a leaf of any height and up to COLUMNS columns, by one group and in global memory. It rounds as
 * solve/lu_leaf.cl does. */

/* The rows whose loads a work-item has under way at once. */
#define BUNCH (32 / (int)sizeof(element))

/* Below row j, finishes column j and updates the later ones, in the rows from `first` that are THREADS apart.
 */
INLINE void eliminate_bunch(global element *a, long leading, int first, int height, int j, int width,
                            local const element *pivot_row) {
    const element pivot = pivot_row[j], inverse = reciprocal(pivot);
    element l[BUNCH], held[BUNCH];
    for (int column = j; column < width; column++) {
        global element *own = a + first + column * leading;
        UNROLL for (int i = 0; i < BUNCH; i++) {
            held[i] = i * THREADS < height - first ? own[i * THREADS] : 0;
        }
        UNROLL for (int i = 0; i < BUNCH; i++) {
            if (column == j)
                held[i] = l[i] = multiplier_for(held[i], pivot, inverse);
            else
                held[i] = multiply_add(-l[i], pivot_row[column], held[i]);
            if (i * THREADS < height - first)
                own[i * THREADS] = held[i];
        }
    }
}

/* Returns `info`. */
INLINE int factor_in_memory(global element *a, long leading, int height, int width, global int *pivots,
                            int first, local element *pivot_row, local ballot *votes) {
    int info = 0;
    for (int j = 0; j < width; j++) {
        candidate best = NO_CANDIDATE;
#pragma unroll 8
        for (int row = j + thread_index(); row < height; row += THREADS)
            best = better_of(best, candidate_of(a[row + j * leading], row));
        barrier(CLK_GLOBAL_MEM_FENCE);
        best = best_of_team(best, votes);
        for (int column = thread_index(); column < width; column += THREADS) {
            pivot_row[column] = a[best.row + column * leading];
            swap_lines(a + j + column * leading, a + best.row + column * leading, 0, 1);
        }
        if (thread_index() == 0)
            pivots[j] = first + best.row + 1;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
        info = info_after(info, j, pivot_row[j]);
        for (int row = j + 1 + thread_index(); row < height; row += BUNCH * THREADS)
            eliminate_bunch(a, leading, row, height, j, width, pivot_row);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    return info;
}
