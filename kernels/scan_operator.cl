/* The built-in operators, on values of the type `element`. */
#if OPERATOR_SUM
#define COMBINED(a, b) ((a) + (b))
#elif OPERATOR_PRODUCT && CLNUM_COMPLEX
#define COMBINED complex_product
#elif OPERATOR_PRODUCT
#define COMBINED(a, b) ((a) * (b))
#elif OPERATOR_AND
#define COMBINED(a, b) ((a) & (b))
#elif OPERATOR_OR
#define COMBINED(a, b) ((a) | (b))
#elif OPERATOR_XOR
#define COMBINED(a, b) ((a) ^ (b))
#elif OPERATOR_MIN || OPERATOR_ARGMIN
#define COMBINED(a, b) ((b) < (a) || (b) != (b) ? (b) : (a))
#define BEATS(a, b) ((a) < (b))
#else
#define COMBINED(a, b) ((b) > (a) || (b) != (b) ? (b) : (a))
#define BEATS(a, b) ((a) > (b))
#endif

#if OPERATOR_ARGMIN || OPERATOR_ARGMAX
typedef struct partial {
    ulong index;
    element value;
} partial;
typedef ulong result;

INLINE partial nothing(void) {
    return (partial){ULONG_MAX, IDENTITY};
}

INLINE partial merge(partial a, partial b) {
    const bool a_wins = BEATS(a.value, b.value) || (a.value != a.value && b.value == b.value);
    const bool b_wins = BEATS(b.value, a.value) || (b.value != b.value && a.value == a.value);
    return b_wins || (!a_wins && b.index < a.index) ? b : a;
}

#if CLNUM_CPU && IS_PLAIN
#define HAS_MAY_IMPROVE 1

/* For later elements. */
INLINE bool may_improve(partial best, global const element *x, int count) {
    int any = best.index == ULONG_MAX;
    _Pragma("clang loop vectorize(enable) unroll(disable)") for (int i = 0; i < count; i++) any |=
        BEATS(x[i], best.value) | (x[i] != x[i]);
    return any;
}
#endif

#define term(x, y, index) ((partial){index, MAPPED(x, index)})
#define finish(total) ((total).index)
#else
typedef element partial, result;

INLINE partial nothing(void) {
    return IDENTITY;
}

/* Signed overflow is undefined, so integers wrap as unsigned ones. */
INLINE partial merge(partial a, partial b) {
    return COMBINED((OPERAND)a, (OPERAND)b);
}

#define term(x, y, index) MAPPED(x, index)
#define finish(total) (total)
#endif
