/* Arithmetic on `element`, real or complex. */
#if CLNUM_COMPLEX
INLINE element multiply(element a, element b) {
    return complex_product(a, b);
}

INLINE element multiply_add(element a, element b, element c) {
    return (element)(fma(a.x, b.x, fma(-a.y, b.y, c.x)), fma(a.x, b.y, fma(a.y, b.x, c.y)));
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

INLINE element reciprocal(element a) {
    const real size = fmax(fabs(a.x), fabs(a.y));
    const element unit = a / size;
    return conjugate(unit) / fma(unit.x, unit.x, unit.y * unit.y) / size;
}

INLINE element quotient(element a, element divisor, element inverse) {
    return scaled(inverse, a);
}

#define ONE ((element)(1, 0))
#else
INLINE element multiply(element a, element b) {
    return a * b;
}

INLINE element multiply_add(element a, element b, element c) {
    return fma(a, b, c);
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

INLINE element reciprocal(element a) {
    return 1 / a;
}

/* A division, whose slow part can be done before the dividend is known. */
INLINE element quotient(element a, element divisor, element inverse) {
    const element first = a * inverse, corrected = fma(fma(-first, divisor, a), inverse, first);
    return isfinite(corrected) ? corrected : a / divisor;
}

#define ONE ((element)1)
#endif
