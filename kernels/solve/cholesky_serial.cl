/* Cholesky's method on one small block, by one work-item, which takes `job.parts` items in turn. A pivot that
 * is not positive is left on the diagonal, and is also reported if there is an `info`. */
#include "blas/arithmetic.cl"
#include "solve/cholesky.h"

#define AT(i, j) a[(i) * strides.x + (j) * strides.y]

/* Returns the first bad column, from 1. */
INLINE int factor_block(global element *a, long4 strides, int n) {
    int first_bad = 0;
    for (int j = 0; j < n; j++) {
        element column[COLUMNS];
        for (int i = j; i < n; i++)
            column[i] = AT(i, j);
        for (int k = 0; k < j; k++) {
            const element multiple = -conjugate_if(true, AT(j, k));
            for (int i = j; i < n; i++)
                column[i] = multiply_add(AT(i, k), multiple, column[i]);
        }
        const real pivot = real_of(column[j]), root = sqrt(pivot), inverse = 1 / root;
        AT(j, j) = element_of(pivot > 0 ? root : pivot);
        first_bad = first_bad || pivot > 0 ? first_bad : j + 1;
        for (int i = j + 1; i < n; i++)
            AT(i, j) = column[i] * inverse;
    }
    return first_bad;
}

KERNEL void cholesky(global element *a, long a_offset, long4 strides, global int *info, long info_offset,
                     cholesky_job job) {
    const long first = get_group_id(0) * job.parts;
    for (long item = first; item < min(first + job.parts, job.items); item++) {
        const int first_bad = factor_block(a + a_offset + item * strides.z, strides, job.rows);
        if (info)
            info[info_offset + item] = first_bad;
    }
}
