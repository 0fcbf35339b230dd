/* arithmetic.cl for a CPU's vectors, each of which holds SQUARE elements. */
#define UNIT (1 + CLNUM_COMPLEX)
#include "cpu_vector.cl"

INLINE vector conjugate_all_if(bool wanted, vector v) {
#if CLNUM_COMPLEX
    if (wanted)
        v.odd = -v.odd;
#endif
    return v;
}

/* factor v + sum. */
INLINE vector multiply_add_all(element factor, vector v, vector sum) {
#if CLNUM_COMPLEX
    vector turned;
    turned.even = -v.odd;
    turned.odd = v.even;
    return fma((vector)factor.x, v, fma((vector)factor.y, turned, sum));
#else
    return fma((vector)factor, v, sum);
#endif
}

INLINE vector scale_all(element factor, vector v) {
#if CLNUM_COMPLEX
    return factor.y == 0 ? factor.x * v : multiply_add_all(factor, v, 0);
#else
    return factor * v;
#endif
}
