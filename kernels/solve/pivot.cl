/* The choice of a pivot: the largest |Re| + |Im|, and the first among equals. Sizes are compared by their
 * bits, so a NaN wins and comes to lie on the diagonal, where it is reported. */
#include "blas/arithmetic.cl"
#include "blas/division.cl"
#include "solve/exchanges.cl"

#if CLNUM_DOUBLE
#define SIZE_BITS ulong
#else
#define SIZE_BITS uint
#endif

typedef struct candidate {
    SIZE_BITS size;
    uint row;
} candidate;

#define NO_CANDIDATE ((candidate){0, UINT_MAX})

INLINE candidate candidate_of(element value, uint row) {
#if CLNUM_COMPLEX
    const real size = fabs(value.x) + fabs(value.y);
#else
    const real size = fabs(value);
#endif
    return (candidate){JOIN(as_, SIZE_BITS)(size), row};
}

INLINE candidate better_of(candidate a, candidate b) {
    const bool is_b = (b.size > a.size) | ((b.size == a.size) & (b.row < a.row));
    return (candidate){is_b ? b.size : a.size, is_b ? b.row : a.row};
}

/* An element of L. A zero pivot leaves the zeros below it. */
INLINE element multiplier_for(element value, element pivot, element inverse) {
    const element estimated = estimate(value, pivot, inverse);
    if (is_sound(value, estimated))
        return estimated;
#if CLNUM_PTX
    /* Keeps the division off the usual path. */
    asm volatile("");
#endif
    return equals(pivot, 0) ? value : divide(value, pivot);
}

/* What `info` becomes after the pivot of a column. */
INLINE int info_after(int info, int column, element pivot) {
    return info == 0 && (equals(pivot, 0) || has_nan(pivot)) ? column + 1 : info;
}

/* A leaf is the `count` columns of `a` from the diagonal's element `first` down. If that is all of the
 * matrix, its kernel writes `info`. */
#define LEAF_ARGUMENTS EXCHANGE_ARGUMENTS, global int *info, long info_offset
#define LEAF_OF(item) (MATRIX_OF(item) + sizes.first * (1 + strides.y))
