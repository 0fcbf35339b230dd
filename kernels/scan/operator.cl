/* The built-in operators, on values of the type `element`.
 * Settings: one OPERATOR_ name, and its IDENTITY; OPERAND, the type that is computed in; IS_FLOATING;
 * MAPPED(x, index), the value of an item; IS_PLAIN, if that is x itself. */
#if OPERATOR_SUM
#define COMBINED(a, b) ((a) + (b))
#elif OPERATOR_PRODUCT
#define COMBINED(a, b) ((a) * (b))
#elif OPERATOR_AND
#define COMBINED(a, b) ((a) & (b))
#elif OPERATOR_OR
#define COMBINED(a, b) ((a) | (b))
#elif OPERATOR_XOR
#define COMBINED(a, b) ((a) ^ (b))
#else
#if OPERATOR_MIN || OPERATOR_ARGMIN
#define BEATS(a, b) ((a) < (b))
#define TIE_MASK(a, b) (b)
#else
#define BEATS(a, b) ((a) > (b))
#define TIE_MASK(a, b) (a)
#endif
#define CHOSEN(a, b) (BEATS(b, a) || (b) != (b) ? (b) : (a))
#if IS_FLOATING
/* So that -0 is below +0, equal numbers give their bitwise OR as the minimum, and their AND as the maximum. A
 * test of the sign would keep PoCL from vectorising. */
#define COMBINED(a, b) bitselect(CHOSEN(a, b), b, (a) == (b) ? TIE_MASK(a, b) : 0)
#else
#define COMBINED CHOSEN
#endif
#endif

#define SUMS_INTEGERS (OPERATOR_SUM && !IS_FLOATING)
#if OPERATOR_SUM && IS_FLOATING
#define RESULT_OF_NONE ((element)0)
#define IS_FINITE(sum) all(isfinite((real2)(sum)))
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
    int found = best.index == ULONG_MAX;
    _Pragma("clang loop vectorize(enable) unroll(disable)") for (int i = 0; i < count; i++) found |=
        BEATS(x[i], best.value) | (x[i] != x[i]);
    return found;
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

#define partial_of(value) (value)
#define term(x, y, index) MAPPED(x, index)
#define finish(total) (total)
#endif
