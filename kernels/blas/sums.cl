/* Dots, norms and the largest element, as operators of the reduction core. One of SUM_WIDE_DOT, SUM_SQUARES,
 * SUM_MAGNITUDES and SUM_LARGEST chooses; otherwise it is a dot, which may be CONJUGATED. */
#include "blas/arithmetic.cl"

typedef element item;

INLINE real magnitude(element x) {
#if CLNUM_COMPLEX
    return fabs(x.x) + fabs(x.y);
#else
    return fabs(x);
#endif
}

#if SUM_LARGEST
typedef struct partial {
    long index;
    real size;
} partial;
typedef ulong result;

INLINE partial nothing(void) {
    return (partial){LONG_MAX, -2};
}

INLINE partial merge(partial a, partial b) {
    return b.size > a.size || (b.size == a.size && b.index < a.index) ? b : a;
}

INLINE partial term(element x, element y, long index) {
    const real size = magnitude(x);
    return (partial){index, !isnan(size) ? size : index ? -1 : INFINITY};
}

INLINE result finish(partial total) {
    return total.size < -1 ? 0 : total.index;
}
#elif SUM_SQUARES
/* Blue's method: small, middling and large numbers are squared at different scales. */
#if CLNUM_DOUBLE
#define SMALL 0x1p-511
#define LARGE 0x1p486
#define GROW 0x1p537
#define SHRINK 0x1p-538
#else
#define SMALL 0x1p-63f
#define LARGE 0x1p40f
#define GROW 0x1p86f
#define SHRINK 0x1p-88f
#endif

typedef struct partial {
    real small, middling, large;
} partial;
typedef real result;

INLINE partial nothing(void) {
    return (partial){0, 0, 0};
}

INLINE partial merge(partial a, partial b) {
    return (partial){a.small + b.small, a.middling + b.middling, a.large + b.large};
}

INLINE partial square_of(real x) {
    const bool small = fabs(x)<SMALL, large = fabs(x)> LARGE;
    const real moved = x * (small ? GROW : large ? SHRINK : 1), square = moved * moved;
    return (partial){small ? square : 0, small || large ? 0 : square, large ? square : 0};
}

INLINE partial term(element x, element y, long index) {
#if CLNUM_COMPLEX
    return merge(square_of(x.x), square_of(x.y));
#else
    return square_of(x);
#endif
}

INLINE result finish(partial total) {
    if (total.large > 0)
        return sqrt(total.large + total.middling * SHRINK * SHRINK) / SHRINK;
    return total.small > 0 ? hypot(sqrt(total.middling), sqrt(total.small) / GROW) : sqrt(total.middling);
}
#else
#if SUM_WIDE_DOT
typedef double partial;
#define term(x, y, index) ((double)(x) * (y))
#elif SUM_MAGNITUDES
typedef real partial;
#define term(x, y, index) magnitude(x)
#else
typedef element partial;
#define IS_FINITE(sum) all(isfinite((real2)(sum)))
#define term(x, y, index) multiply(conjugate_if(CONJUGATED, x), y)
#endif
typedef partial result;

#define nothing() ((partial)0)
#define merge(a, b) ((a) + (b))
/* The reference's sums start from +0. */
#define finish(total) ((total) + 0)
#endif

#if CLNUM_CPU && !SUM_WIDE_DOT
#include "blas/sums_cpu.cl"
#endif
