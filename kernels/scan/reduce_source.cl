/* What a reduction reads: the caller's items, or the partial results of an earlier launch.
 * Settings: FROM_PARTIALS and TWO_INPUTS, as in scan/reduce.cl; NEIGHBOURS. */
#if FROM_PARTIALS
typedef partial source;
#undef term
#define term(x, y, index) (x)
#else
typedef item source;
#endif

typedef struct inputs {
    global const source *x, *y;
    long x_stride, y_stride;
} inputs;

#define TERM(in, at)                                                                                         \
    term((in).x[(at) * (in).x_stride],                                                                       \
         (TWO_INPUTS ? (in).y[(at) * (in).y_stride] : (in).x[(at) * (in).x_stride]), at)

/* The binary tree over the first `count` of NEIGHBOURS elements. Sums are faster in lanes, but a lane can
 * overflow where no run of neighbours does. So if an operator's IS_FINITE() fails, they are taken again so.
 */
INLINE partial reduce_neighbours(inputs in, long start, long count) {
    partial terms[NEIGHBOURS];
    UNROLL for (int i = 0; i < NEIGHBOURS; i++) {
        terms[i] = i < count ? TERM(in, start + i) : nothing();
    }
    join_pairwise(terms, NEIGHBOURS);
    return terms[0];
}
