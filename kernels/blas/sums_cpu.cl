/* The shortcuts of scan/reduce_cpu.cl for the operators of blas/sums.cl. */
#include "blas/run_cpu.cl"

#if SUM_LARGEST
#define HAS_MAY_IMPROVE 1

INLINE bool may_improve(partial best, global const element *x, int count) {
    vector largest = -1;
    UNROLL for (int at = 0; at < count; at += SQUARE) {
        const vector parts = fabs(load_vector(x + at)),
                     sizes = CLNUM_COMPLEX ? parts + SWAPPED(parts) : parts;
        largest = sizes > largest ? sizes : largest;
    }
    return best.size < 0 || any(largest > best.size);
}
#else
#define HAS_QUICK_BLOCK 1

INLINE bool quick_block(global const element *x, global const element *y, int count, partial *sum) {
    UNROLL for (int i = 0; i < 256; i += 64) {
        prefetch_line((global const char *)(x + count) + i);
    }
#if SUM_SQUARES
    /* Next to such a sum, squares that have underflowed do not count. */
    const element squares = dot_run(x, true, x, 1, count);
    *sum = (partial){0, *(const real *)&squares, 0};
    return sum->middling < LARGE * LARGE && sum->middling > SMALL;
#elif SUM_MAGNITUDES
    vector sums[4] = {0};
    int at = 0;
    for (; at + 4 * SQUARE <= count; at += 4 * SQUARE)
        UNROLL for (int i = 0; i < 4; i++) {
            sums[i] += fabs(load_vector(x + at + i * SQUARE));
        }
    *sum = magnitude(sum_of_elements((sums[0] + sums[1]) + (sums[2] + sums[3])));
    return at == count;
#else
    *sum = dot_run(x, CONJUGATED, y, 1, count);
    return true;
#endif
}
#endif
