/* The number theory of transform lengths. */
#ifndef CN_FFT_FACTOR_H
#define CN_FFT_FACTOR_H

#include "reference/primes.h"

constexpr size_t CN_MAX_RADICES = 12;

typedef struct cn_factors {
    size_t count;
    size_t of[CN_MAX_RADICES];
} cn_factors;

/* Which butterflies a plan may use. */
typedef struct cn_radix_rules {
    size_t largest_prime, usual, largest;
    bool quick; /* only those of cn_quick_radices */
} cn_radix_rules;

extern const size_t cn_quick_radices[9];

/* Writes n as `count` falling factors of at most `limit`, as equal as possible. */
bool cn_balanced_factors(size_t n, size_t count, size_t limit, size_t *factors);

/* The radices, in running order, of a smooth length that fits a tile. */
cn_factors cn_radices(size_t n, const cn_radix_rules *rules);

/* The cheapest smooth length of at least `least`. */
size_t cn_padded_length(size_t least, const cn_radix_rules *rules);

#endif
