/* Copies the offsets of an indexed batch for its products, which then need no checks. An item with a matrix
 * outside its buffer becomes SKIPPED_ITEM, and raises `fault`. A group takes SPAN items. */
#include "blas/arithmetic.cl"
#include "blas/ratio.cl"
#include "blas/gemm_shape.h"

/* The buffer has `before` elements in front of the array's origin, and `room` from there on. */
INLINE bool lies_inside(ulong offset, gemm_reach reach, long before, long room) {
    return offset < (ulong)room && (long)offset + reach.highest < room &&
           (long)offset + reach.lowest >= -before;
}

#define MATRIX(name) global const element *name, long name##_before, long name##_room, gemm_reach name##_reach
#define FITS(name, offset) lies_inside(offset, name##_reach, name##_before, name##_room)

KERNEL void gemm_offsets(MATRIX(a), MATRIX(b), MATRIX(c), global const ulong *given, long given_offset,
                         global ulong *checked, long checked_offset, long batch, long k, element alpha,
                         global uint *fault AND_RATIOS) {
    APPLY_RATIO(alpha, first);
    const bool multiplies = k > 0 && !equals(alpha, 0);
    const long first = get_group_id(0) * SPAN;
    for (long item = first + thread_index(); item < min(first + SPAN, batch); item += THREADS) {
        ulong3 own = vload3(item, given + given_offset);
        if (!multiplies)
            own.xy = 0;
        if (!FITS(c, own.z) || (multiplies && !(FITS(a, own.x) && FITS(b, own.y)))) {
            own = (ulong)SKIPPED_ITEM;
            atomic_or(fault, 1);
        }
        vstore3(own, item, checked + checked_offset);
    }
}
