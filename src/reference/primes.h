/* Small prime factors. */
#ifndef CN_PRIMES_H
#define CN_PRIMES_H

#include <stddef.h>

static inline size_t cn_smallest_factor(size_t n) {
    for (size_t factor = 2; factor * factor <= n; factor++)
        if (n % factor == 0)
            return factor;
    return n;
}

/* What remains of n without its factors up to `largest_prime`; a smooth number has none. */
static inline size_t cn_rough_part(size_t n, size_t largest_prime) {
    for (size_t factor = 2; factor <= largest_prime && n > 1; factor++)
        while (n % factor == 0)
            n /= factor;
    return n;
}

static inline bool cn_is_smooth(size_t n, size_t largest_prime) {
    return cn_rough_part(n, largest_prime) == 1;
}

#endif
