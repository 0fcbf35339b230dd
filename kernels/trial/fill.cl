/* Fills an array with test data: numbers of SIGNIFICANT_BITS times UNIT, in the type COMPUTED, which STORED()
 * turns into an `element`. */
#include "common/narrow_types.cl"

typedef ulong uint64_t;
typedef long int64_t;
#define RANDOM_FUNCTION static inline
#include "trial/random.h"

kernel void fill(global element *numbers, ulong count, cn_pattern pattern) {
    if (get_global_id(0) < count)
        numbers[get_global_id(0)] =
            STORED((COMPUTED)cn_random_number(pattern, get_global_id(0), SIGNIFICANT_BITS) * (COMPUTED)UNIT);
}
