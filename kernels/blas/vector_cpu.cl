/* blas/vector.cl for a CPU, whose groups each take ROUNDS * EACH elements. */
#include "blas/arithmetic.cl"
#include "blas/ratio.cl"
#include "blas/lines.h"
#include "blas/element_vector.cl"

#define WRITES_X (OPERATION != VECTOR_COPY && OPERATION != VECTOR_ADD)
#define WRITES_Y (OPERATION != VECTOR_SCALE)

/* Of elements or of vectors. The compiler drops the loads that an operation has no use for. */
#define NEW_X(times, x, y)                                                                                   \
    (OPERATION == VECTOR_SWAP ? y : OPERATION == VECTOR_SCALE ? times(xx, x) : times(xx, x) + times(xy, y))
#define NEW_Y(times, x, y, sum)                                                                              \
    (OPERATION == VECTOR_ADD ? sum : OPERATION == VECTOR_ROTATE ? times(yx, x) + times(yy, y) : x)

KERNEL void elementwise(global element *x, long x_offset, long x_stride, global element *y, long y_offset,
                        long y_stride, long length, element xx, element xy, element yx,
                        element yy AND_RATIOS) {
    APPLY_RATIO(xx, first);
    LEAVE_IF(OPERATION == VECTOR_ADD && equals(xx, 0));
    long at = get_group_id(0) * ROUNDS * EACH;
    const long end = min(at + ROUNDS * EACH, length), dense_end = x_stride == 1 && y_stride == 1 ? end : 0;
    x += x_offset;
    y += y_offset;
    _Pragma("clang loop unroll_count(4) vectorize(disable)") for (; at + SQUARE <= dense_end; at += SQUARE) {
        const vector a = load_vector(x + at), b = load_vector(y + at);
        if (WRITES_X)
            store_vector(x + at, NEW_X(scale_all, a, b));
        if (WRITES_Y)
            store_vector(y + at, NEW_Y(scale_all, a, b, scale_add_all(xx, a, b)));
    }
    ROLLED for (; at < end; at++) {
        const element a = x[at * x_stride], b = y[at * y_stride];
        if (WRITES_X)
            x[at * x_stride] = NEW_X(scaled, a, b);
        if (WRITES_Y)
            y[at * y_stride] = NEW_Y(scaled, a, b, scaled_add(xx, a, b));
    }
}
