/* Writes each item's `info`: the first bad element of its diagonal, from 1, or 0. `job` has the diagonal's
 * length, the work-items that share an item, a rule of solve/codes.h, and the columns beyond the diagonal. A
 * NaN in those spreads to the last row, and counts as one at the diagonal's end. */
#include "blas/arithmetic.cl"
#include "solve/codes.h"

INLINE bool is_bad(element value, int rule) {
    return has_nan(value) || (rule == BAD_IF_ZERO && equals(value, 0)) ||
           (rule == BAD_UNLESS_POSITIVE && real_of(value) <= 0);
}

KERNEL void find_bad_diagonal(global const element *a, long a_offset, long4 strides, global int *info,
                              long info_offset, long items, int4 job) {
    local int firsts[THREADS];
    const uint thread = thread_index(), lanes = max(job.y, 1), lane = thread % lanes;
    const long item = (get_group_id(0) * THREADS + thread) / lanes;
    const int length = item < items ? job.x : 0;
    int first = INT_MAX;
    for (int i = lane; i < length; i += lanes)
        if (is_bad(a[a_offset + item * strides.z + i * (strides.x + strides.y)], job.z))
            first = min(first, i + 1);
    for (int j = length + lane; length > 0 && j < length + job.w; j += lanes)
        if (has_nan(a[a_offset + item * strides.z + (length - 1) * strides.x + j * strides.y]))
            first = min(first, length);
    firsts[thread] = first;
    sync_local();
    if (lane == 0 && item < items) {
        for (uint other = 1; other < lanes; other++)
            first = min(first, firsts[thread + other]);
        info[info_offset + item] = first == INT_MAX ? 0 : first;
    }
    end_group();
}
