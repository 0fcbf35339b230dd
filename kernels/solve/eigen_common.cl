/* What the kernels of the eigensolver share. They work on a matrix whose largest part has been scaled to
 * between 1 and 2, so nothing overflows, and what is far below the roundoff may be dropped. */
#include "solve/eigen_shapes.h"

#if CLNUM_DOUBLE
#define EPSILON DBL_EPSILON
#define LEAST DBL_MIN
typedef double4 real4;
typedef double8 real8;
#else
#define EPSILON FLT_EPSILON
#define LEAST FLT_MIN
typedef float4 real4;
typedef float8 real8;
#endif

/* A larger sum of squares has lost nothing to underflow. */
#define LEAST_SQUARES (LEAST / (EPSILON * EPSILON))

#if CLNUM_COMPLEX
#define RE(a) ((a).x)
#define IM(a) ((a).y)
#define ELEMENT(re, im) ((element)(re, im))
#else
#define RE(a) (a)
#define IM(a) ((real)0)
#define ELEMENT(re, im) (re)
#endif

/* The real part of conj(a) b. */
INLINE real inner(element a, element b) {
    return CLNUM_COMPLEX ? fast_fma(RE(a), RE(b), IM(a) * IM(b)) : RE(a) * RE(b);
}

/* The larger part, or Inf if either is not finite. */
INLINE real magnitude(element a) {
    return isfinite(RE(a)) && isfinite(IM(a)) ? fmax(fabs(RE(a)), fabs(IM(a))) : INFINITY;
}

/* Two powers of two. For a `sign` of -1 they scale `largest` to between 1 and 2, and for 1 back. */
INLINE real2 scaling(real largest, int sign) {
    const int power = largest > 0 && isfinite(largest) ? sign * ilogb(largest) : 0;
    return (real2)(ldexp((real)1, power / 2), ldexp((real)1, power - power / 2));
}

/* An eigenvalue of the caller's matrix, from the scaled one's. */
INLINE real unscaled(real value, real largest) {
    const real2 factors = scaling(largest, 1);
    return isfinite(largest) ? value * factors.x * factors.y : NAN;
}

/* H = I - tau v v^H with H^H x = (beta, 0, ...), as LAPACK's larfg has it: v is 1, then `scale` times the
 * rest of x. */
typedef struct reflector {
    element tau, scale;
    real beta;
} reflector;

/* From the first element of x, and the sum of the squares of the rest. */
INLINE reflector reflector_of(element head, real squares) {
    if (squares + IM(head) * IM(head) < LEAST_SQUARES)
        return (reflector){(element)0, (element)0, RE(head)};
    const real beta = -copysign(sqrt(squares + inner(head, head)), RE(head));
    const element gap = head - ELEMENT(beta, 0);
    return (reflector){-gap / beta, CLNUM_COMPLEX ? ELEMENT(RE(gap), -IM(gap)) / inner(gap, gap) : 1 / gap,
                       beta};
}
