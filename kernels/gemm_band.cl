/* The terms of a product whose factors have a structure. */

/* The depths, from x up to y, at which both factors have an element. */
INLINE long2 shared_depths(const gemm_bands *bands, long row, long column, long start, long end) {
    return (long2)(max(start, max(row + bands->a.lowest, column + bands->b.lowest)),
                   min(end, min(row + bands->a.highest, column + bands->b.highest) + 1));
}

INLINE element add_term(const gemm_bands *bands, long row, long column, long k, element a, element b,
                        element sum) {
    if (CLNUM_COMPLEX && bands->a.real_diagonal && k == row + bands->a.diagonal)
        return scaled_add(a, b, sum);
    if (CLNUM_COMPLEX && bands->b.real_diagonal && k == column + bands->b.diagonal)
        return scaled_add(b, a, sum);
    return multiply_add(a, b, sum);
}
