/* Dots, norms and the largest element, as operators of the reduction core. */
#include "arithmetic.cl"

INLINE real magnitude(element x) {
#if CLNUM_COMPLEX
    return fabs(x.x) + fabs(x.y);
#else
    return fabs(x);
#endif
}

#if SUM_LARGEST
typedef struct accumulator {
    long index;
    real size;
} accumulator;
typedef ulong result;

INLINE accumulator identity(void) {
    return (accumulator){LONG_MAX, -2};
}

INLINE accumulator combine(accumulator a, accumulator b) {
    return b.size > a.size || (b.size == a.size && b.index < a.index) ? b : a;
}

INLINE accumulator term(element x, element y, long index) {
    const real size = magnitude(x);
    return (accumulator){index, !isnan(size) ? size : index ? -1 : INFINITY};
}

INLINE result finish(accumulator total, bool empty) {
    return empty ? 0 : total.index;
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

typedef struct accumulator {
    real small, middling, large;
} accumulator;
typedef real result;

INLINE accumulator identity(void) {
    return (accumulator){0, 0, 0};
}

INLINE accumulator combine(accumulator a, accumulator b) {
    return (accumulator){a.small + b.small, a.middling + b.middling, a.large + b.large};
}

INLINE accumulator square_of(real x) {
    const bool small = fabs(x)<SMALL, large = fabs(x)> LARGE;
    const real moved = x * (small ? GROW : large ? SHRINK : 1), square = moved * moved;
    return (accumulator){small ? square : 0, small || large ? 0 : square, large ? square : 0};
}

INLINE accumulator term(element x, element y, long index) {
#if CLNUM_COMPLEX
    return combine(square_of(x.x), square_of(x.y));
#else
    return square_of(x);
#endif
}

INLINE result finish(accumulator total, bool empty) {
    if (total.large > 0)
        return sqrt(total.large + total.middling * SHRINK * SHRINK) / SHRINK;
    return total.small > 0 ? hypot(sqrt(total.middling), sqrt(total.small) / GROW) : sqrt(total.middling);
}
#else
#if SUM_WIDE_DOT
typedef double accumulator;
#define term(x, y, index) ((double)(x) * (y))
#elif SUM_MAGNITUDES
typedef real accumulator;
#define term(x, y, index) magnitude(x)
#else
typedef element accumulator;
#define term(x, y, index) multiply(conjugate_if(CONJUGATED, x), y)
#endif
typedef accumulator result;

#define identity() ((accumulator)0)
#define combine(a, b) ((a) + (b))
#define finish(total, empty) (total)
#endif
