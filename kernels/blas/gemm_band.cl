/* The terms of a product whose factors have a structure. */

/* The depths, from x up to y, at which both factors have an element. */
INLINE long2 shared_depths(const gemm_bands *bands, long row, long column, long start, long end) {
    return (long2)(max(start, max(row + bands->a.lowest, column + bands->b.lowest)),
                   min(end, min(row + bands->a.highest, column + bands->b.highest) + 1));
}

/* The depths at which A, and B, has a real element; -1 for none. */
INLINE long2 real_depths(const gemm_bands *bands, long row, long column) {
    return (long2)(bands->a.real_diagonal ? row + bands->a.diagonal : -1,
                   bands->b.real_diagonal ? column + bands->b.diagonal : -1);
}

INLINE element add_term(long2 real_at, long k, element a, element b, element sum) {
    if (CLNUM_COMPLEX && k == real_at.x)
        return scaled_add(a, b, sum);
    return CLNUM_COMPLEX && k == real_at.y ? scaled_add(b, a, sum) : multiply_add(a, b, sum);
}
