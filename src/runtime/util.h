/* Small arithmetic helpers. */
#ifndef CN_UTIL_H
#define CN_UTIL_H

#include <stddef.h>

#define CN_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define CN_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

static constexpr size_t CN_KIB = 1024;
static constexpr size_t CN_MIB = CN_KIB * CN_KIB;

static inline size_t cn_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t cn_max(size_t a, size_t b) {
    return a > b ? a : b;
}

static inline size_t cn_divide_up(size_t value, size_t divisor) {
    return value / divisor + (value % divisor != 0);
}

static inline size_t cn_round_up(size_t value, size_t multiple) {
    return cn_divide_up(value, multiple) * multiple;
}

/* The largest power of two that is at most `value`; 1 for 0. */
static inline size_t cn_power_below(size_t value) {
    size_t power = 1;
    while (power <= value / 2)
        power *= 2;
    return power;
}

/* The smallest power of two that is at least `value`. */
static inline size_t cn_power_above(size_t value) {
    return value <= 1 ? 1 : 2 * cn_power_below(value - 1);
}

static inline size_t cn_magnitude(ptrdiff_t value) {
    return value < 0 ? 0 - (size_t)value : (size_t)value;
}

#endif
