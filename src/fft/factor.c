#include "fft/factor.h"

#include "runtime/util.h"

#include <math.h>

const size_t cn_quick_radices[9] = {16, 13, 11, 8, 7, 5, 4, 3, 2};

bool cn_balanced_factors(size_t n, size_t count, size_t limit, size_t *factors) {
    if (count == 1) {
        factors[0] = n;
        return n <= limit;
    }
    for (size_t first = (size_t)pow((double)n, 1 / (double)count); first <= cn_min(limit, n); first++)
        if (n % first == 0 && cn_balanced_factors(n / first, count - 1, first, factors + 1)) {
            factors[0] = first;
            return true;
        }
    return false;
}

static cn_factors greedy_radices(size_t n) {
    cn_factors radices = {};
    for (size_t i = 0; i < CN_COUNT(cn_quick_radices); i++)
        for (; n % cn_quick_radices[i] == 0; n /= cn_quick_radices[i])
            radices.of[radices.count++] = cn_quick_radices[i];
    return radices;
}

static cn_factors fewest_radices(size_t n, size_t limit, size_t largest_prime) {
    cn_factors radices = {};
    for (size_t prime = largest_prime; prime > limit; prime--)
        for (; n % prime == 0 && cn_smallest_factor(prime) == prime; n /= prime)
            radices.of[radices.count++] = prime;
    size_t count = n > 1;
    while (count && !cn_balanced_factors(n, count, limit, radices.of + radices.count))
        count++;
    radices.count += count;
    return radices;
}

cn_factors cn_radices(size_t n, const cn_radix_rules *rules) {
    if (rules->quick)
        return greedy_radices(n);
    /* With 16 vector registers, radix 8 spills: it is worth that only to spare a step of radix 2. */
    if (rules->usual == 8 && rules->largest == 10 && n >= 16 && n == cn_power_below(n)) {
        const size_t last = __builtin_ctzl(n) % 2 ? 8 : 4;
        cn_factors fours = fewest_radices(n / last, 4, 2);
        fours.of[fours.count++] = last;
        return fours;
    }
    const cn_factors usual = fewest_radices(n, rules->usual, rules->largest_prime);
    /* Large butterflies cost registers, which is worth it only to shorten a long list. */
    if (usual.count > 3) {
        const cn_factors large = fewest_radices(n, rules->largest, rules->largest_prime);
        if (large.count < usual.count)
            return large;
    }
    /* Radix 16 and 4 need the fewest multiplications, but short lines need long runs in their last step. */
    return n >= 1024 && n == cn_power_below(n) && rules->usual == 16 ? greedy_radices(n) : usual;
}

/* Arithmetic per point, in rough instruction counts: a step's fixed part, and its butterfly's. */
static double cost_of_length(size_t n, const cn_radix_rules *rules) {
    static const struct {
        size_t prime;
        double cost;
    } butterflies[] = {{2, 2.6}, {3, 5}, {5, 8}, {7, 11}};
    const bool one_tile = n <= 32 * CN_KIB;
    double per_point = 10 * (one_tile ? (double)cn_radices(n, rules).count : log2((double)n) / 3.7);
    for (size_t i = 0, rest = n; i < CN_COUNT(butterflies); i++)
        for (; rest % butterflies[i].prime == 0; rest /= butterflies[i].prime)
            per_point += butterflies[i].cost;
    return per_point * (double)n;
}

size_t cn_padded_length(size_t least, const cn_radix_rules *rules) {
    size_t best = cn_power_above(least);
    double best_cost = cost_of_length(best, rules);
    for (size_t sevens = 1; sevens < least; sevens *= 7)
        for (size_t fives = sevens; fives < least; fives *= 5)
            for (size_t odd = fives; odd < least; odd *= 3) {
                const size_t n = odd * cn_power_above(cn_divide_up(least, odd));
                const double cost = n < least + least / 3 ? cost_of_length(n, rules) : best_cost;
                if (cost < best_cost) {
                    best = n;
                    best_cost = cost;
                }
            }
    return best;
}
