/* Test data as a function of its index, so that a device can fill an array and the host can check any part of
 * it. This is C, OpenCL C and CUDA; the includer supplies `uint64_t`, `int64_t` and RANDOM_FUNCTION. */
#ifndef CN_RANDOM_H
#define CN_RANDOM_H

typedef struct cn_pattern {
    uint64_t seed;
    /* If not 0, the data is half spectra of real rows of this length, whose first and middle terms are then
     * zero: libraries disagree about what a value there that no real data has should do. */
    uint64_t real_row;
    /* If `diagonal_step` is not 0, the data is a triangle that is well conditioned: from `diagonal_start`,
     * every so many numbers are near 1, and the rest have lost `shift` bits. If it is packed, those are only
     * the elements that lie a triangular number of `packed_direction`s, 1 or -1, from `packed_end`. */
    uint64_t diagonal_step, diagonal_start, shift;
    int64_t packed_end, packed_direction;
    uint64_t item_numbers; /* if not 0, the diagonal starts again after so many */
    uint64_t pivot_rows;   /* if not 0, the data is the pivots of square matrices of this order */
    /* If not 0, the data is 1 where a segment starts and otherwise 0; or, if `numbered`, the index at which
     * its segment starts. */
    uint64_t mean_segment, numbered;
    uint64_t coin;        /* if not 0, the data is 0 or 1 */
    uint64_t triple_step; /* if not 0, the data rises by this much after every three numbers */
    /* If `decay_rows` is not 0, the data is matrices of exp(-((i - j) / 150)^2), with `parts` numbers each.
     */
    uint64_t decay_rows, decay_columns, parts;
    uint64_t graded; /* if not 0, each number is multiplied by e to the power of a normal one */
} cn_pattern;

RANDOM_FUNCTION uint64_t cn_random_bits(uint64_t seed, uint64_t index) {
    uint64_t bits = (index + 1) * 0x9e3779b97f4a7c15UL + seed * 0xd1b54a32d192ed03UL;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93UL;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93UL;
    return bits ^ bits >> 32;
}

RANDOM_FUNCTION int cn_is_triangular_number(uint64_t number) {
    uint64_t side = 0;
    for (uint64_t bit = 1UL << 30; bit; bit /= 2)
        side += (side + bit) * (side + bit + 1) / 2 <= number ? bit : 0;
    return side * (side + 1) / 2 == number;
}

RANDOM_FUNCTION int cn_is_on_diagonal(cn_pattern pattern, uint64_t index) {
    index = pattern.item_numbers ? index % pattern.item_numbers : index;
    const int64_t element = (int64_t)(index / pattern.diagonal_step);
    return index % pattern.diagonal_step == pattern.diagonal_start &&
           (!pattern.packed_direction ||
            cn_is_triangular_number((uint64_t)((element - pattern.packed_end) * pattern.packed_direction)));
}

/* Segments come in pairs of one total length, so that each has any length from 1 to twice the mean with equal
 * chance. */
RANDOM_FUNCTION uint64_t cn_segment_start(cn_pattern pattern, uint64_t index) {
    const uint64_t pair = index / (2 * pattern.mean_segment + 1),
                   first = pair * (2 * pattern.mean_segment + 1);
    const uint64_t second = first + 1 + cn_random_bits(pattern.seed, pair) % (2 * pattern.mean_segment);
    return index < second ? first : second;
}

/* The binary logarithm of a decaying or graded number's factor, with 32 bits of fraction. */
RANDOM_FUNCTION int64_t cn_log_factor(cn_pattern pattern, uint64_t index) {
    const int64_t log2_e = 6196328019L;
    if (pattern.decay_rows) {
        const uint64_t element = index / pattern.parts;
        const int64_t offset = (int64_t)(element % pattern.decay_rows) -
                               (int64_t)(element / pattern.decay_rows % pattern.decay_columns);
        return offset < -8192 || offset > 8192 ? -(4096L << 32) : -offset * offset * log2_e / (150 * 150);
    }
    if (!pattern.graded)
        return 0;
    int64_t normal = -6 * 31; /* twelve uniform numbers of five bits have a deviation of 32 */
    for (int i = 0; i < 12; i++)
        normal += (int64_t)(cn_random_bits(~pattern.seed, index) >> 5 * i & 31);
    return normal * log2_e / 32;
}

/* The power of two by which number `index` is multiplied. */
RANDOM_FUNCTION int cn_random_exponent(cn_pattern pattern, uint64_t index) {
    return (int)-(-cn_log_factor(pattern, index) >> 32);
}

/* The rest of that factor, from a half to 1, times `number`. It is in integers, since no two devices agree on
 * exp(). */
RANDOM_FUNCTION int64_t cn_times_fraction(int64_t number, int64_t log_factor) {
    const int64_t one = 1L << 30, ln_2 = 744261118, power = (-log_factor & 0xffffffffL) * ln_2 >> 32;
    int64_t factor = one;
    for (int term = 10; term > 0; term--)
        factor = one - (factor * power >> 30) / term;
    return (number >> 30) * factor + ((number & (one - 1)) * factor >> 30);
}

/* Number `index` of an array, where a complex element is two, as a signed integer of `bits` bits. A
 * floating-point number is that integer over 2^(bits - 1), with as many bits as its significand has, times 2
 * to its exponent. */
RANDOM_FUNCTION int64_t cn_random_number(cn_pattern pattern, uint64_t index, int bits) {
    if (pattern.real_row && index / 2 % (pattern.real_row / 2 + 1) * 2 % pattern.real_row == 0)
        return 0;
    if (pattern.mean_segment)
        return (int64_t)(pattern.numbered ? cn_segment_start(pattern, index)
                                          : cn_segment_start(pattern, index) == index);
    if (pattern.pivot_rows)
        return (int64_t)(pattern.pivot_rows - cn_random_bits(pattern.seed, index) %
                                                  (pattern.pivot_rows - index % pattern.pivot_rows));
    if (pattern.triple_step)
        return (int64_t)(index / 3 * pattern.triple_step);
    const int64_t number = (int64_t)cn_random_bits(pattern.seed, index) >> (64 - bits);
    if (pattern.decay_rows || pattern.graded)
        return cn_times_fraction(pattern.graded ? number : 1L << (bits - 1), cn_log_factor(pattern, index));
    if (pattern.diagonal_step && cn_is_on_diagonal(pattern, index))
        return (127L << (bits - 8)) + (number >> 8);
    return pattern.coin ? number & 1 : number >> pattern.shift;
}

#endif
