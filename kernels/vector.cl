/* The element-wise routines of level 1. A work-item does ROUNDS rounds of EACH elements. */
#include "arithmetic.cl"
#include "blas_lines.h"

#define READS_Y (OPERATION != VECTOR_COPY && OPERATION != VECTOR_SCALE)

#define NEW_X(times, x, y)                                                                                   \
    OPERATION == VECTOR_SWAP    ? y                                                                          \
    : OPERATION == VECTOR_SCALE ? times(job->xx, x)                                                          \
                                : times(job->xx, x) + times(job->xy, y)
#define NEW_Y(times, x, y) OPERATION == VECTOR_ROTATE ? times(job->yx, x) + times(job->yy, y) : x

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
            job->x[at * x_stride] = NEW_X(scaled, x[i], y[i]);
    }
    UNROLL for (int i = 0; i < EACH; i++) {
        const long at = first + i * THREADS;
        if (OPERATION != VECTOR_SCALE && (whole || at < job->length))
            job->y[at * y_stride] =
                OPERATION == VECTOR_ADD ? multiply_add(job->xx, x[i], y[i]) : NEW_Y(scaled, x[i], y[i]);
    }
}

#if CLNUM_CPU
#include "element_vector.cl"

INLINE void do_whole_round(const vector_job *job, long first) {
    UNROLL for (int i = 0; i < EACH; i += SQUARE) {
        const vector x = load_vector(job->x + first + i), y = READS_Y ? load_vector(job->y + first + i) : 0;
        if (OPERATION != VECTOR_COPY && OPERATION != VECTOR_ADD)
            store_vector(job->x + first + i, NEW_X(scale_all, x, y));
        if (OPERATION != VECTOR_SCALE)
            store_vector(job->y + first + i, OPERATION == VECTOR_ADD
                                                 ? multiply_add_all(multiplier_of(job->xx, false), x, y)
                                                 : NEW_Y(scale_all, x, y));
    }
}
#else
#define do_whole_round(job, first) do_round(job, first, 1, 1, true)
#endif

KERNEL void NAME(global element *x, long x_offset, long x_stride, global element *y, long y_offset,
                 long y_stride, long length, element xx, element xy, element yx, element yy) {
    const vector_job job = {x + x_offset, y + y_offset, length, xx, xy, yx, yy};
    long start = get_group_id(0) * ROUNDS * EACH * THREADS;
    for (int round = 0; round < ROUNDS && start < length; round++, start += EACH * THREADS)
        if (x_stride == 1 && y_stride == 1 && start + EACH * THREADS <= length)
            do_whole_round(&job, start + thread_index());
        else
            do_round(&job, start + thread_index(), x_stride, y_stride, false);
}
