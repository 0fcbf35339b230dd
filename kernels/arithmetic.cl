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
#endif

/* Multiplying by a complex 1 would turn Inf into NaN. */
INLINE element scaled(element factor, element a) {
    return CLNUM_COMPLEX && equals(factor, 1) ? a : multiply(factor, a);
}
