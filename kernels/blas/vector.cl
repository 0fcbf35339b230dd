/* The element-wise routines of level 1. A work-item does ROUNDS rounds of EACH elements. OPERATION is one of
 * VECTOR_COPY and its kin. */
#include "blas/arithmetic.cl"
#include "blas/ratio.cl"
#include "blas/lines.h"

#define READS_Y (OPERATION != VECTOR_COPY && OPERATION != VECTOR_SCALE)

typedef struct vector_job {
    global element *x, *y;
    long length;
    element xx, xy, yx, yy;
} vector_job;

INLINE void do_round(const vector_job *job, long first, long x_stride, long y_stride, bool whole) {
    element x[EACH], y[EACH];
    UNROLL for (int i = 0; i < EACH; i++) {
        const long at = first + i * THREADS;
        x[i] = whole || at < job->length ? job->x[at * x_stride] : 0;
        y[i] = READS_Y && (whole || at < job->length) ? job->y[at * y_stride] : 0;
    }
    UNROLL for (int i = 0; i < EACH; i++) {
        const long at = first + i * THREADS;
        if (OPERATION != VECTOR_COPY && OPERATION != VECTOR_ADD && (whole || at < job->length))
            job->x[at * x_stride] = OPERATION == VECTOR_SWAP ? y[i]
                                    : OPERATION == VECTOR_SCALE
                                        ? scaled(job->xx, x[i])
                                        : scaled(job->xx, x[i]) + scaled(job->xy, y[i]);
    }
    UNROLL for (int i = 0; i < EACH; i++) {
        const long at = first + i * THREADS;
        if (OPERATION != VECTOR_SCALE && (whole || at < job->length))
            job->y[at * y_stride] = OPERATION == VECTOR_ADD ? scaled_add(job->xx, x[i], y[i])
                                    : OPERATION == VECTOR_ROTATE
                                        ? scaled(job->yx, x[i]) + scaled(job->yy, y[i])
                                        : x[i];
    }
}

KERNEL void vector(global element *x, long x_offset, long x_stride, global element *y, long y_offset,
                   long y_stride, long length, element xx, element xy, element yx, element yy AND_RATIOS) {
    APPLY_RATIO(xx, first);
    LEAVE_IF(OPERATION == VECTOR_ADD && equals(xx, 0));
    const vector_job job = {x + x_offset, y + y_offset, length, xx, xy, yx, yy};
    long start = get_group_id(0) * ROUNDS * EACH * THREADS;
    for (int round = 0; round < ROUNDS && start < length; round++, start += EACH * THREADS)
        if (x_stride == 1 && y_stride == 1 && start + EACH * THREADS <= length)
            do_round(&job, start + thread_index(), 1, 1, true);
        else
            do_round(&job, start + thread_index(), x_stride, y_stride, false);
}
