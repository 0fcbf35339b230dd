/* The built-in operators, as the scan and reduction cores need them. Integer sums run on unsigned types. */
typedef element accumulator;
typedef element result;

INLINE accumulator identity(void) {
    return IDENTITY;
}

/* For scalars and vectors alike. A NaN wins. */
#if OPERATOR_SUM
#define COMBINED(a, b) ((a) + (b))
#elif OPERATOR_MIN
#define COMBINED(a, b) ((b) < (a) || (b) != (b) ? (b) : (a))
#else
#define COMBINED(a, b) ((b) > (a) || (b) != (b) ? (b) : (a))
#endif

INLINE accumulator combine(accumulator a, accumulator b) {
    return COMBINED(a, b);
}

INLINE accumulator term(element x, element y, long index) {
    return x;
}

/* The identity of a floating-point sum is minus zero, but users expect an empty sum to be zero. */
INLINE result finish(accumulator total, bool empty) {
#if OPERATOR_SUM
    if (empty)
        return 0;
#endif
    return total;
}
