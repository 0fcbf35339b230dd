/* Arithmetic on `element`, real or complex. */
#if CLNUM_COMPLEX
INLINE element multiply(element a, element b) {
    return complex_product(a, b);
}

INLINE element multiply_add(element a, element b, element c) {
    return (element)(fast_fma(a.x, b.x, fast_fma(-a.y, b.y, c.x)),
                     fast_fma(a.x, b.y, fast_fma(a.y, b.x, c.y)));
}

INLINE element conjugate_if(bool wanted, element a) {
    return wanted ? conjugate(a) : a;
}

INLINE bool equals(element a, real b) {
    return a.x == b && a.y == 0;
}

INLINE element real_part(element a) {
    return (element)(a.x, 0);
}

/* A real factor leaves the parts apart, so that one that is Inf does not make the other NaN. */
INLINE element scaled(element factor, element a) {
    return factor.y == 0 ? factor.x * a : multiply(factor, a);
}

INLINE element scaled_add(element factor, element a, element c) {
    return factor.y == 0 ? fast_fma((element)factor.x, a, c) : multiply_add(factor, a, c);
}

INLINE bool has_nan(element a) {
    return isnan(a.x) || isnan(a.y);
}

INLINE real real_of(element a) {
    return a.x;
}

INLINE element element_of(real a) {
    return (element)(a, 0);
}

#define ONE ((element)(1, 0))
#else
INLINE element multiply(element a, element b) {
    return a * b;
}

INLINE element multiply_add(element a, element b, element c) {
    return fast_fma(a, b, c);
}

INLINE element conjugate_if(bool wanted, element a) {
    return a;
}

INLINE bool equals(element a, real b) {
    return a == b;
}

INLINE element real_part(element a) {
    return a;
}

INLINE element scaled(element factor, element a) {
    return factor * a;
}

INLINE element scaled_add(element factor, element a, element c) {
    return fast_fma(factor, a, c);
}

INLINE bool has_nan(element a) {
    return isnan(a);
}

INLINE real real_of(element a) {
    return a;
}

INLINE element element_of(real a) {
    return a;
}

#define ONE ((element)1)
#endif

/* The sum of nothing: unlike +0, it changes no number to which it is added. */
#define NO_TERMS ((element)(-0.0f))
