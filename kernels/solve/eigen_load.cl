/* Copies a triangle of each matrix, scaled, to both triangles of the reduction's copy. A first launch, which
 * is `measuring`, leaves in `found` each group's largest magnitude and first column that is not finite. Such
 * a matrix becomes zero. With no `found`, the copy only has its lower triangle mirrored from shape.column on.
 */
#include "blas/arithmetic.cl"
#include "solve/eigen_common.cl"

/* A magnitude, and a column that is counted from the end, or 0. */
typedef real2 state;
#define no_state() ((state)0)
#define join fmax
#include "solve/eigen_total.cl"

/* `job` says whether the triangle is the upper one, whether there is `found`, and whether this is
 * `measuring`. */
KERNEL void eigen_load(global const element *a, long a_offset, long4 strides, global element *copy,
                       long copy_offset, global real *reals, long reals_offset, global real2 *found,
                       long found_offset, global int *info, long info_offset, reduction_shape shape,
                       int4 job) {
    local group_exchange exchange;
    const int n = shape.n, groups = max((int)shape.groups, 1), thread = thread_index();
    const int item = get_group_id(0) / groups, group = get_group_id(0) % groups;
    const bool upper = job.x, measured = job.y, measuring = job.z;
    a += a_offset + item * strides.z;
    copy += copy_offset + item * shape.leading * n;
    found += found_offset + (long)item * groups;
    state own = no_state();
    for (int j = group; j < n && measuring; j += groups)
        for (int i = (upper ? 0 : j) + thread; i < (upper ? j + 1 : n); i += THREADS) {
            const element value = a[i * strides.x + j * strides.y];
            const real size = magnitude(i == j ? real_part(value) : value);
            own = join(own, (state)(size, isinf(size) ? n - j : 0));
        }
    for (int other = thread; other < groups && measured && !measuring; other += THREADS)
        own = join(own, found[other]);
    const state all = total_of_group(own, &exchange);
    if (thread == 0 && measuring)
        found[group] = all;
    if (thread == 0 && group == 0 && measured && !measuring) {
        TRIDIAGONAL_OF(reals + reals_offset, n, item)[2 * n - 1] = all.x;
        info[info_offset + item] = all.y > 0 ? n - (int)all.y + 1 : 0;
    }
    const real2 factors = scaling(all.x, -1);
    for (int j = shape.column + group; j < n && !measuring; j += groups) {
        for (int i = (upper ? 0 : j) + thread; i < (upper ? j + 1 : n); i += THREADS) {
            const element value = all.y > 0 ? 0 : a[i * strides.x + j * strides.y] * factors.x * factors.y;
            copy[j + i * shape.leading] = conjugate_if(true, value);
            copy[i + j * shape.leading] = i == j ? real_part(value) : value;
        }
        for (int i = n + thread; i < shape.leading; i += THREADS)
            copy[i + j * shape.leading] = 0;
    }
    end_group();
}
