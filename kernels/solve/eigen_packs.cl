/* The neighbouring rows of a column that a work-item of the eigensolver takes at once: a `vector` of SQUARE
 * elements. On a GPU that is one element. */
#include "blas/arithmetic.cl"
#include "solve/eigen_common.cl"

#if CLNUM_CPU
#include "blas/run_cpu.cl"
#else
#define SQUARE 1
#define SWAPPED(v) ELEMENT(IM(v), RE(v))
typedef element vector;
#define sum_of_elements(v) (v)
#endif

/* At a multiple of SQUARE in an aligned array. */
#define PACK(space, address) (*(space vector *)(address))

/* a v as a.x v + crossed(a) SWAPPED(v). */
INLINE vector crossed(element a) {
    vector parts = IM(a);
#if CLNUM_COMPLEX
    parts.even = -parts.even;
#endif
    return parts;
}

INLINE vector plus_product(vector sum, vector v, element a) {
    return fast_fma(v, (vector)RE(a), CLNUM_COMPLEX ? fast_fma(SWAPPED(v), crossed(a), sum) : sum);
}

/* Rows of v w^H + w v^H. Nothing is fused, so that the mirror image of an element is rounded alike. */
INLINE vector rank_two(vector v, vector w, element v_of_column, element w_of_column) {
#pragma OPENCL FP_CONTRACT OFF
#if CLNUM_COMPLEX
    return (v * RE(w_of_column) - SWAPPED(v) * crossed(w_of_column)) +
           (w * RE(v_of_column) - SWAPPED(w) * crossed(v_of_column));
#else
    return v * w_of_column + w * v_of_column;
#endif
}

/* H^H A H = A - v w^H - w v^H for this w, where y = A v and `form` = v^H y. */
INLINE element partner_of(element tau, element v, element y, real form) {
    return multiply(tau, y) - inner(tau, tau) * form / 2 * v;
}
