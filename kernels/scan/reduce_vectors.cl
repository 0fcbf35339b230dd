/* The shortcut of scan/reduce_cpu.cl for a built-in operator, whose lanes compilers vectorise only in part.
 */
#include "scan/vector.cl"

#define HAS_QUICK_BLOCK 1

INLINE bool quick_block(global const element *x, global const element *y, int count, partial *total) {
    partial rest = nothing();
    ROLLED for (int i = count - count % LANES; i < count; i++) rest = merge(rest, x[i]);
    *total = rest;
    if (count < LANES)
        return true;
    vector sums = (LANE)nothing();
    ROLLED for (; count >= 4 * LANES; count -= 4 * LANES, x += 4 * LANES) {
        UNROLL for (int i = 0; i < 4 * sizeof(vector); i += 64) {
            prefetch_line((global const char *)x + 2048 + i);
        }
        global const loose_vector *terms = (global const loose_vector *)x;
        sums = combine_lanes(
            sums, combine_lanes(combine_lanes(terms[0], terms[1]), combine_lanes(terms[2], terms[3])));
    }
    ROLLED for (; count >= LANES; count -= LANES, x += LANES) {
        sums = combine_lanes(sums, *(global const loose_vector *)x);
    }
    UNROLL for (int lanes = LANES; lanes > 1; lanes /= 2) {
        sums = combine_lanes((vector)(sums.even, sums.even), (vector)(sums.odd, sums.odd));
    }
    *total = merge(sums.s0, rest);
    return true;
}
