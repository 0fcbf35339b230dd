/* blas/arithmetic.cl for a CPU's vectors, each of which holds SQUARE elements. */
#define UNIT (1 + CLNUM_COMPLEX)
#include "arch/cpu_vector.cl"

INLINE vector conjugate_all_if(bool wanted, vector v) {
#if CLNUM_COMPLEX
    if (wanted)
        v.odd = -v.odd;
#endif
    return v;
}

/* Exchanges real and imaginary parts. */
#define SWAPPED_LANE(lane, unused) ((lane) ^ 1)
#define SWAPPED(v) __builtin_shufflevector(v, v, JOIN(LIST_, WIDTH)(SWAPPED_LANE, 0, 0))

/* An element, ready to multiply vectors or their conjugates. */
typedef struct multiplier {
    vector straight, crossed;
} multiplier;

INLINE multiplier multiplier_of(element factor, bool conjugating) {
#if CLNUM_COMPLEX
    return (multiplier){conjugate_all_if(conjugating, factor.x),
                        conjugating ? factor.y : -conjugate_all_if(true, factor.y)};
#else
    return (multiplier){factor};
#endif
}

INLINE vector multiply_add_all(multiplier factor, vector v, vector sum) {
    return fma(factor.straight, v, CLNUM_COMPLEX ? fma(factor.crossed, SWAPPED(v), sum) : sum);
}

INLINE vector scale_all(element factor, vector v) {
#if CLNUM_COMPLEX
    return factor.y == 0 ? factor.x * v : multiply_add_all(multiplier_of(factor, false), v, 0);
#else
    return factor * v;
#endif
}

INLINE vector scale_add_all(element factor, vector v, vector sum) {
#if CLNUM_COMPLEX
    if (factor.y == 0)
        return fma((vector)factor.x, v, sum);
#endif
    return multiply_add_all(multiplier_of(factor, false), v, sum);
}

typedef union elements {
    vector all;
    element of[SQUARE];
} elements;

INLINE vector load_elements(global const element *from, long stride) {
    if (stride == 1)
        return load_vector(from);
    elements own;
    UNROLL for (int i = 0; i < SQUARE; i++) {
        own.of[i] = from[i * stride];
    }
    return own.all;
}

INLINE element sum_of_elements(vector v) {
    elements own = {v};
    UNROLL for (int count = SQUARE / 2; count > 0; count /= 2) {
        UNROLL for (int i = 0; i < SQUARE / 2; i++) {
            if (i < count)
                own.of[i] += own.of[i + count];
        }
    }
    return own.of[0];
}
