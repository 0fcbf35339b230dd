/* The phase MERGE_ROOTS of eigen_merge.cl: for each pole with a weight, the next root of the secular equation
 * 1 + sum of weight / (pole - x) = 0, by Li's "middle way" within a bracket. A root is the task of a
 * work-item, or SHARED by a group. */
#include "solve/eigen_runs.cl"

/* The sums over the poles behind x and ahead of it: of the terms, and of their slopes times the distance to
 * the nearest such pole. */
typedef real4 state;
#if SHARED
#define no_state() ((state)0)
#define join PLUS
#include "solve/eigen_total.cl"
#endif

/* After so many steps, every other one halves the bracket's logarithm; the limit leaves it no width. */
#define FREE_STEPS 10
#define MOST_STEPS (FREE_STEPS + 2 * (CLNUM_DOUBLE ? 62 : 32))

/* x runs from the nearer pole, the origin, towards the other one, in the direction `sign`. So the function
 * rises, and the distances to all poles are accurate. */
typedef struct search {
    real origin, sign, gap, x, low, high;
    int done; /* Intel's compiler would keep a bool in memory */
} search;

INLINE state sums_at(node own, search at) {
    run behind = 0, ahead = 0, behind_slopes = 0, ahead_slopes = 0;
    EACH_RUN(j, own.size) {
        const run inverse = 1 / (at.sign * (RUN(POLE, j, FAR) - at.origin) - at.x),
                  weight = RUN(WEIGHT, j, 0);
        const run back = inverse < 0 ? inverse : 0, forth = inverse - back;
        behind += weight * back;
        ahead += weight * forth;
        behind_slopes += weight * back * (back * at.x);
        ahead_slopes += weight * forth * (forth * (at.gap - at.x));
    }
    return (state)(FOLD(PLUS, behind), FOLD(PLUS, ahead), FOLD(PLUS, behind_slopes),
                   FOLD(PLUS, ahead_slopes));
}

INLINE search advance(search at, state sums, int step) {
    const real f = at.sign + sums.x + sums.y, x = at.x;
    at.low = f < 0 ? x : at.low;
    at.high = f < 0 ? at.high : x;
    /* The root of c - s / t + S / (1 - t), which has the same value and slopes, with t in gaps. */
    const real c = f + sums.z - sums.w, s = sums.z * (x / at.gap), S = sums.w * ((at.gap - x) / at.gap);
    const real a = c + s + S, root = sqrt((c - s + S) * (c - s + S) + 4 * s * S);
    const real guess = at.gap * (a > 0 ? 2 * s : a - root) / (a > 0 ? a + root : 2 * c);
    at.done = (fabs(f) <= 2 * EPSILON * (1 + sums.y - sums.x)) | (fabs(guess - x) <= 2 * EPSILON * x) |
              (at.high - at.low <= 2 * EPSILON * x);
    const bool trusted = (guess > at.low) & (guess < at.high) & (at.done | (step < FREE_STEPS) | (step % 2));
    at.x = trusted ? guess : at.done ? x : sqrt(at.low) * sqrt(at.high);
    return at;
}

KERNEL void eigen_roots(global real *tree, long tree_offset, tree_shape shape) {
#if SHARED
    local group_exchange exchange;
#endif
    const long task = SHARED ? get_group_id(0) : get_group_id(0) * THREADS + thread_index();
    const int i = (uint)task % max((uint)shape.size, 1U);
    const node own = {tree + tree_offset + task - i, shape.pitch, shape.size};
    const bool has_root = task < shape.tasks && ARRAY(WEIGHT)[i] > 0;
    const real pole = has_root ? ARRAY(POLE)[i] : 0, next = has_root ? ARRAY(NEXT)[i] : 0;
    /* The last root is at most the sum of the weights beyond its pole. */
    const real start = next == FAR ? ARRAY(TOTAL)[i] : (next - pole) / 2;
    search at = {pole, 1, next - pole, start, EPSILON * EPSILON * EPSILON * EPSILON, 2 * start, !has_root};
    for (int step = 0; step < MOST_STEPS && !at.done; step++) {
        state sums = sums_at(own, at);
#if SHARED
        sums = total_of_group(sums, &exchange);
        sync_local();
#endif
        if ((step == 0) & (next < FAR) & (1 + sums.x + sums.y < 0)) {
            at.origin = next;
            at.sign = -1;
            sums = (state)(-sums.yx, sums.wz);
        }
        at = advance(at, sums, step);
    }
    if (has_root && (!SHARED || thread_index() == 0)) {
        ARRAY(ORIGIN)[i] = at.origin;
        ARRAY(OFFSET)[i] = at.sign * at.x;
        ARRAY(VALUE)[i] = (at.origin + at.sign * at.x) * ARRAY(UNIT)[i];
    }
#if SHARED
    end_group();
#endif
}
