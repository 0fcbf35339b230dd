/* LU of a leaf on a CPU, for `share` items a group. Columns are factored in blocks of BLOCK, and each block
 * then updates the later columns in one pass. */
#include "solve/pivot.cl"
#include "blas/run_cpu.cl"

#define BLOCK 8

typedef SIZE_BITS vector_bits __attribute__((ext_vector_type(WIDTH)));

INLINE vector_bits sizes_of(global const element *from) {
    const vector parts = __builtin_astype(__builtin_astype(load_vector(from), vector_bits) << 1 >> 1, vector);
    return __builtin_astype(CLNUM_COMPLEX ? parts + SWAPPED(parts) : parts, vector_bits);
}

INLINE int pivot_row_of(global const element *column, int first, int end) {
    candidate best = NO_CANDIDATE;
    int row = first;
    if (end - first >= 4 * SQUARE) {
        vector_bits most = 0, where = first;
        for (; row + SQUARE <= end; row += SQUARE) {
            const vector_bits own = sizes_of(column + row);
            where = own > most ? (vector_bits)row : where;
            most = own > most ? own : most;
        }
        UNROLL for (int i = 0; i < SQUARE; i++) {
            best = better_of(best, (candidate){most[i * UNIT], where[i * UNIT] + i});
        }
    }
    ROLLED for (; row < end; row++) best = better_of(best, candidate_of(column[row], row));
    return best.row;
}

INLINE void divide_run(global element *x, int count, element pivot) {
    const element inverse = reciprocal(pivot);
    int i = 0;
#if CLNUM_COMPLEX
    /* No part of x exceeds the pivot by much, so no product overflows. */
    for (; !has_nan(inverse) && i + SQUARE <= count; i += SQUARE)
        store_vector(x + i, scale_all(inverse, load_vector(x + i)));
#else
    for (; i + SQUARE <= count; i += SQUARE)
        store_vector(x + i, load_vector(x + i) / pivot);
#endif
    ROLLED for (; i < count; i++) x[i] = CLNUM_COMPLEX ? quotient(x[i], pivot, inverse) : divide(x[i], pivot);
}

/* Takes `count` finished columns, which start on the diagonal at `l`, out of a later column from that row. */
INLINE void eliminate(global const element *l, long leading, int count, global element *column, int height) {
    run_term terms[BLOCK];
    UNROLL for (int i = 0; i < count; i++) {
        element u = column[i];
        UNROLL for (int k = 0; k < i; k++) {
            u = multiply_add(terms[k].factor, l[i + k * leading], u);
        }
        column[i] = u;
        terms[i] = (run_term){-u, l + count + i * leading};
    }
    add_runs(column + count, 1, terms, count, false, 1, height - count);
}

INLINE int factor(global element *a, long leading, int height, int width, global int *pivots, int first) {
    int info = 0;
    for (int j = 0; j < width; j++) {
        global element *column = a + j * leading;
        const int row = pivot_row_of(column, j, height), end = min(width, (j | (BLOCK - 1)) + 1);
        const element pivot = column[row];
        pivots[j] = first + row + 1;
        info = info_after(info, j, pivot);
        swap_lines(a + j, a + row, leading, width);
        if (!equals(pivot, 0))
            divide_run(column + j + 1, height - j - 1, pivot);
        for (int later = j + 1; later < end; later++)
            eliminate(column + j, leading, 1, a + j + later * leading, height - j);
        const int top = j + 1 - BLOCK;
        for (int later = end; j + 1 == end && later < width; later++)
            eliminate(a + top * (1 + leading), leading, BLOCK, a + top + later * leading, height - top);
    }
    return info;
}

KERNEL void lu_leaf(LEAF_ARGUMENTS, long share) {
    for (long item = get_group_id(0) * share; item < min(items, (long)(get_group_id(0) + 1) * share);
         item++) {
        const int found = factor(LEAF_OF(item), strides.y, sizes.rows - sizes.first, sizes.count,
                                 PIVOTS_OF(item) + sizes.first, sizes.first);
        if (sizes.count == sizes.columns)
            info[info_offset + item] = found;
    }
}
