/* Exchanges of rows by LAPACK's pivots, in the items of a matrix `a`: row i changes places with row
 * pivots[i] - 1, for `count` rows from `first`. */
typedef struct exchange_sizes {
    int pivots_stride, first, count, rows, columns, unused[3];
} exchange_sizes;

#define EXCHANGE_ARGUMENTS                                                                                   \
    global element *a, long a_offset, long4 strides, global int *pivots, long pivots_offset,                 \
        exchange_sizes sizes, long items
#define MATRIX_OF(item) (a + a_offset + (item) * strides.z)
#define PIVOTS_OF(item) (pivots + pivots_offset + (item) * sizes.pivots_stride)

/* The row itself, if the pivot is out of range. */
INLINE int partner_of(int row, int pivot, int rows) {
    return (uint)pivot - 1 < (uint)rows ? pivot - 1 : row;
}

/* Where that which is in row `at` lies after one exchange. */
INLINE int after_exchange(int at, int row, int partner) {
    return at == row ? partner : at == partner ? row : at;
}

/* Together, `count` exchanges make up to twice as many moves: of their own rows, and of their partners.
 * Returns the rows from and to which one goes. They are equal if nothing moves, or if another move does that.
 */
INLINE int2 move_of(global const int *pivots, int first, int count, int rows, int number) {
    const bool is_partner = number >= count;
    const int own = first + number - (is_partner ? count : 0),
              from = is_partner ? partner_of(own, pivots[own], rows) : own;
    bool repeats = is_partner && (uint)(from - first) < (uint)count;
    int to = from;
#pragma unroll 8
    for (int row = first; row < first + count; row++) {
        const int partner = partner_of(row, pivots[row], rows);
        repeats |= is_partner & (partner == from) & (row < own);
        to = after_exchange(to, row, partner);
    }
    return (int2)(from, repeats ? from : to);
}

INLINE void swap_lines(global element *x, global element *y, long stride, int count) {
    ROLLED for (int i = 0; i < count; i++) {
        const element kept = x[i * stride];
        x[i * stride] = y[i * stride];
        y[i * stride] = kept;
    }
}
