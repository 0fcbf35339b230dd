/* Cholesky's method on panels of up to COLUMNS columns, with a row in the registers of each work-item.
 * Without `job.below`, COLUMNS work-items factor each block on the diagonal. With it, each group factors the
 * first block again, and stores only its own rows below. A pivot that is not positive is left on the
 * diagonal, and is also reported if there is an `info`. */
#include "blas/arithmetic.cl"
#include "solve/cholesky.h"

/* The row moves one place to the left for each column, so that a rolled loop can index registers. Every
 * quarter of the columns has a loop of its own, which leaves out what has moved past. */
#define QUARTER (COLUMNS / 4)

KERNEL void cholesky(global element *a, long a_offset, long4 strides, global int *info, long info_offset,
                     cholesky_job job) {
    local element columns[2][THREADS + COLUMNS] ALIGNED;
    const uint lanes = job.below ? THREADS : COLUMNS, slot = thread_index() / lanes,
               lane = thread_index() % lanes;
    const uint parts = max((uint)job.parts, 1U);
    const long number = get_group_id(0) * (THREADS / lanes) + slot, item = number / parts;
    const int part = number % parts, corner = job.below ? 0 : part * COLUMNS;
    const int row = corner + lane + (job.below && lane >= COLUMNS ? part * (THREADS - COLUMNS) : 0);
    const bool exists = slot < THREADS / lanes && item < job.items && row < job.rows;
    const int read = exists ? min(lane + 1, (uint)COLUMNS) : 0,
              stored = job.below && lane < COLUMNS ? 0 : read;
    a += a_offset + item * strides.z + row * strides.x + corner * strides.y;
    element own[COLUMNS];
    UNROLL for (int j = 0; j < COLUMNS; j++) {
        own[j] = j < read ? a[j * strides.y] : 0;
    }
    int first_bad = 0;
    UNROLL for (int first = 0; first < COLUMNS; first += QUARTER) {
        ROLLED for (int j = first; j < min(first + QUARTER, (int)job.rows); j++) {
            local element *column = columns[j % 2] + slot * COLUMNS;
            if (lane - j < COLUMNS - j)
                column[lane - j] = own[0];
            sync_local();
            const real pivot = real_of(column[0]), root = sqrt(pivot), inverse = 1 / root;
            const element factor = own[0] * inverse, multiple = -factor * inverse;
            if (j < stored)
                a[j * strides.y] = lane == j ? element_of(pivot > 0 ? root : pivot) : factor;
            first_bad = first_bad || pivot > 0 ? first_bad : j + 1;
            UNROLL for (int c = 1; c < COLUMNS - first; c++) {
                own[c - 1] = multiply_add(multiple, conjugate_if(true, column[c]), own[c]);
            }
        }
    }
    if (info && exists && lane == 0)
        info[info_offset + item] = first_bad;
    end_group();
}
