/* Division of elements over their whole range. divide() is always right, but slow. estimate() takes a
 * reciprocal(), which can be found before the dividend is known, and is as good wherever is_sound() says so.
 */

#if CLNUM_COMPLEX
/* Each part as a fraction and a power of two. A zero gets a power below that of any product. */
INLINE real2 fractions_of(element a, int2 *powers) {
    int x, y;
    const real2 fractions = (real2)(frexp(a.x, &x), frexp(a.y, &y));
    *powers = (int2)(a.x == 0 ? -4096 : x, a.y == 0 ? -4096 : y);
    return fractions;
}

/* The sum of two such numbers. */
INLINE real sum_of_fractions(real2 fractions, int2 powers, int *power) {
    *power = max(powers.x, powers.y);
    return ldexp(fractions.x, powers.x - *power) + ldexp(fractions.y, powers.y - *power);
}

/* a conj(b) / |b|^2 with the powers of two kept apart, so that only the result can overflow or underflow. */
static __attribute__((noinline)) element divide(element a, element b) {
    if (b.y == 0)
        return a / b.x;
    if (isinf(fabs(b.x) / 2 + fabs(b.y) / 2))
        return multiply(0 * a, conjugate(copysign((element)1, b)));
    int2 of_a, of_b;
    int of_x, of_y, of_square;
    a = fractions_of(a, &of_a);
    b = fractions_of(b, &of_b);
    const real x = sum_of_fractions(a * b, of_a + of_b, &of_x),
               y = sum_of_fractions(times_minus_i(a) * b, of_a.yx + of_b, &of_y),
               square = sum_of_fractions(b * b, 2 * of_b, &of_square);
    return (element)(ldexp(x / square, of_x - of_square), ldexp(y / square, of_y - of_square));
}

/* NaN if a part of it is out of range. */
INLINE element reciprocal(element a) {
    const real size = fmax(fabs(a.x), fabs(a.y));
    const element unit = a / size, inverse = conjugate(unit) / fma(unit.x, unit.x, unit.y * unit.y) / size;
    return (isnormal(inverse.x) || a.x == 0) && (isnormal(inverse.y) || a.y == 0) ? inverse : (element)NAN;
}

INLINE element estimate(element a, element divisor, element inverse) {
    return scaled(inverse, a);
}

INLINE bool is_sound(element dividend, element estimated) {
    return isfinite(estimated.x) & isfinite(estimated.y);
}
#else
/* Below this, the remainder of a division underflows. */
#if CLNUM_DOUBLE
#define LEAST_DIVIDEND (DBL_MIN / DBL_EPSILON)
#else
#define LEAST_DIVIDEND (FLT_MIN / FLT_EPSILON)
#endif

INLINE element divide(element a, element b) {
    return a / b;
}

INLINE element reciprocal(element a) {
    return 1 / a;
}

/* A product, corrected by its remainder. That is taken for a positive divisor, so that a zero keeps its sign.
 */
INLINE element estimate(element a, element divisor, element inverse) {
    const element first = a * inverse, excess = fma(first, fabs(divisor), divisor < 0 ? a : -a);
    return fma(-excess, fabs(inverse), first);
}

INLINE bool is_sound(element dividend, element estimated) {
    return isfinite(estimated) & ((fabs(dividend) >= LEAST_DIVIDEND) | (dividend == 0));
}
#endif

INLINE element quotient(element a, element divisor, element inverse) {
    const element estimated = estimate(a, divisor, inverse);
    return is_sound(a, estimated) ? estimated : divide(a, divisor);
}
