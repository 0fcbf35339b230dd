/* Fills an array with test data: numbers of SIGNIFICANT_BITS in the type COMPUTED, which may be FLOATING, and
 * which STORED() turns into an `element`. */
#include "common/narrow_types.cl"

typedef ulong uint64_t;
typedef long int64_t;
#define RANDOM_FUNCTION static inline
#include "trial/random.h"

kernel void fill(global element *numbers, ulong count, cn_pattern pattern) {
    const size_t index = get_global_id(0);
    if (index >= count)
        return;
    COMPUTED number = (COMPUTED)cn_random_number(pattern, index, SIGNIFICANT_BITS);
#if FLOATING
    number = ldexp(number, cn_random_exponent(pattern, index) + 1 - SIGNIFICANT_BITS);
#endif
    numbers[index] = STORED(number);
}
