/* Fills an array with test data; SIGNIFICANT_BITS and UNIT describe `element`. */
typedef ulong uint64_t;
typedef long int64_t;
#define RANDOM_FUNCTION static inline
#include "trial/random.h"

kernel void fill(global element *numbers, ulong count, cn_pattern pattern) {
    if (get_global_id(0) < count)
        numbers[get_global_id(0)] =
            (element)cn_random_number(pattern, get_global_id(0), SIGNIFICANT_BITS) * UNIT;
}
