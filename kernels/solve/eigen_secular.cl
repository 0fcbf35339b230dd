/* A root of the secular equation 1 + sum of weight / (pole - x) = 0, by Li's "middle way" within a bracket.
 * The poles are at most 2 in magnitude, or FAR with no weight; those that differ do so by at least EPSILON.
 */

#define FAR ((real)64)

/* After so many steps, every other one halves the bracket's logarithm; the limit leaves it no width. */
#define FREE_STEPS 10
#define MOST_STEPS (FREE_STEPS + 2 * (CLNUM_DOUBLE ? 62 : 32))

/* TREE_RUN neighbours, which fill a CPU's vector and keep a GPU's dividers busy. */
typedef real8 run;

#define STEPS_OF_RUN ((run)(0, 1, 2, 3, 4, 5, 6, 7))
#define EACH_RUN(at, size) for (int at = 0; at < (size); at += TREE_RUN)

/* With `beyond` in place of what lies past the end. */
INLINE run run_at(global const real *array, int at, int size, real beyond) {
    const run loaded = vload8(0, array + at);
    return at + TREE_RUN <= size ? loaded : STEPS_OF_RUN < (real)(size - at) ? loaded : (run)beyond;
}

#define FOLD(operation, r)                                                                                   \
    operation(operation(operation((r).s0, (r).s1), operation((r).s2, (r).s3)),                               \
              operation(operation((r).s4, (r).s5), operation((r).s6, (r).s7)))
#define PLUS(a, b) ((a) + (b))
#define TIMES(a, b) ((a) * (b))

/* The root above `pole`, as the nearer pole and its distance from that. */
INLINE real2 secular_root(global const real *poles, global const real *weights, int size, real pole) {
    run above = FAR, total = 0;
    EACH_RUN(at, size) {
        const run others = run_at(poles, at, size, FAR);
        above = others > pole && others < above ? others : above;
        total += run_at(weights, at, size, 0);
    }
    const real next = FOLD(min, above), gap = next - pole;
    /* x runs from the origin towards the other pole, in the direction `sign`, so that f rises. */
    real origin = pole, sign = 1, x = next < FAR ? gap / 2 : FOLD(PLUS, total);
    real low = EPSILON * EPSILON * EPSILON * EPSILON, high = 2 * x;
    for (int step = 0; step < MOST_STEPS; step++) {
        /* The terms of the poles behind and ahead, and their slopes times the distance to the nearest. */
        run behind = 0, ahead = 0, behind_slopes = 0, ahead_slopes = 0;
        EACH_RUN(at, size) {
            const run inverse = 1 / (sign * (run_at(poles, at, size, FAR) - origin) - x),
                      weight = run_at(weights, at, size, 0);
            const run back = inverse < 0 ? inverse : 0, forth = inverse - back;
            behind += weight * back;
            ahead += weight * forth;
            behind_slopes += weight * back * (back * x);
            ahead_slopes += weight * forth * (forth * (gap - x));
        }
        const real negative = FOLD(PLUS, behind), positive = FOLD(PLUS, ahead);
        real f = sign + negative + positive, near = FOLD(PLUS, behind_slopes), far = FOLD(PLUS, ahead_slopes);
        if (step == 0 && next < FAR && f < 0) {
            const real other = near;
            origin = next, sign = -1, f = -f, near = far, far = other;
        }
        *(f < 0 ? &low : &high) = x;
        /* The root of c - s / t + S / (1 - t), which has the same value and slopes, with t in gaps. */
        const real c = f + near - far, s = near * (x / gap), S = far * ((gap - x) / gap);
        const real a = c + s + S, root = sqrt((c - s + S) * (c - s + S) + 4 * s * S);
        const real guess = gap * (a > 0 ? 2 * s / (a + root) : (a - root) / (2 * c));
        const bool inside = guess >= low && guess <= high;
        if (fabs(f) <= 2 * EPSILON * (1 + positive - negative) || fabs(guess - x) <= 2 * EPSILON * x ||
            high - low <= 2 * EPSILON * x) {
            x = inside ? guess : x;
            break;
        }
        x = guess > low && guess < high && (step < FREE_STEPS || step % 2) ? guess : sqrt(low) * sqrt(high);
    }
    return (real2)(origin, sign * x);
}
