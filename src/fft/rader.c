/* Rader's algorithm: the transform of prime length p is a cyclic convolution of length p - 1. With g a
 * generator of the residues modulo p, and w = exp(-2 pi i / p),
 *
 *     X[0] = the sum of x,    X[g^-q] = x[0] + the sum over m of x[g^m] w^(g^(m - q)).
 *
 * A tile holds x[g^m] in slot m, and x[0] in a spare slot; kernels/fft/rader.cl has that side. The
 * convolution is a transform, a product with a table, and a second forward transform, which leaves X[g^m] in
 * slot m.
 *
 * A line may be p times a smooth cofactor. The prime, its lowest digit, then becomes the tile's first axis
 * and the cofactor the second, with Cooley and Tukey's twiddles between them. */
#include "fft/algorithms.h"

#include <stdlib.h>
#include <string.h>

size_t cn_rader_prime(const cn_fft_planner *planner, size_t length) {
    if (!planner->tuning.rader || length > cn_fft_tile_limit(planner, true))
        return 0;
    const size_t rest = cn_rough_part(length, planner->radix_rules.largest_prime);
    return rest > 1 && cn_smallest_factor(rest) == rest && cn_fft_is_smooth(planner, rest - 1) ? rest : 0;
}

/* Large primes in p - 1 slow the convolution. */
double cn_rader_work(size_t prime) {
    return cn_is_smooth(prime - 1, 13) ? 1.4 : 2.1;
}

/* Each digit of the convolution costs two steps, which makes larger butterflies pay. */
cn_radix_rules cn_rader_radix_rules(const cn_fft_planner *planner) {
    cn_radix_rules rules = planner->radix_rules;
    rules.usual = cn_max(rules.usual, cn_min(rules.largest, 20));
    return rules;
}

/* A number whose powers are all the non-zero residues of `prime`, which is below 2^32. */
static size_t generator_of(size_t prime) {
    for (size_t root = 2;; root++) {
        size_t order = 1;
        for (size_t power = root; power != 1; power = power * root % prime)
            order++;
        if (order == prime - 1)
            return root;
    }
}

/* For each position, its slot as a uint: the discrete logarithm, and for position 0 the spare slot. */
static ptrdiff_t order_table(cn_fft_tables *tables, size_t prime) {
    size_t offset;
    const size_t count = cn_divide_up(prime * sizeof(cl_uint), cn_table_element_bytes(tables));
    if (cn_table_is_new(tables, (size_t[]){CN_TABLE_RADER_ORDER, prime, 0, 0}, count, &offset)) {
        const size_t root = generator_of(prime);
        for (size_t exponent = 0, power = 1; exponent < prime; exponent++, power = power * root % prime)
            memcpy(tables->bytes + offset * cn_table_element_bytes(tables) +
                       (exponent < prime - 1 ? power : 0) * sizeof(cl_uint),
                   &(cl_uint){(cl_uint)exponent}, sizeof(cl_uint));
    }
    return (ptrdiff_t)offset;
}

size_t cn_rader_slot(const cn_fft_tables *tables, const cn_pass *pass, size_t position) {
    const size_t order = (size_t)pass->settings.rader_order * cn_table_element_bytes(tables);
    cl_uint slot = 0;
    if (!tables->failed)
        memcpy(&slot, tables->bytes + order + position * sizeof slot, sizeof slot);
    return slot;
}

/* The transform of w^(g^-m), divided by its length. */
static ptrdiff_t spectrum_table(cn_fft_tables *tables, size_t prime) {
    const size_t n = prime - 1;
    size_t offset;
    if (!cn_table_is_new(tables, (size_t[]){CN_TABLE_RADER_SPECTRUM, prime, 0, 0}, n, &offset))
        return (ptrdiff_t)offset;
    cn_complex *terms = calloc(n, sizeof *terms);
    const size_t root = generator_of(prime);
    for (size_t exponent = 0, power = 1; terms && exponent < n; exponent++, power = power * root % prime)
        terms[exponent ? n - exponent : 0] = cn_exact_root(power, prime);
    if (cn_table_succeeded(tables, terms ? cn_host_fft(terms, n) : CLNUM_ERROR_MEMORY) && terms)
        for (size_t f = 0; f < n; f++)
            cn_table_put(tables, offset + f, (cn_complex){terms[f].re / n, terms[f].im / n});
    free(terms);
    return (ptrdiff_t)offset;
}

void cn_rader_take_pass(cn_fft_planner *planner, cn_pass *pass, size_t prime) {
    pass->work.convolve = true;
    pass->settings.prime = (ptrdiff_t)prime;
    pass->settings.filter = FILTER_RADER;
    pass->settings.filter_table = spectrum_table(&planner->tables, prime);
    pass->settings.rader_order = order_table(&planner->tables, prime);
}

void cn_rader_split_line(cn_pass *pass) {
    const size_t prime = (size_t)pass->settings.prime, rest = pass->line.length / prime;
    const bool ascends = cn_pass_ascends(pass);
    cn_digit *first = &pass->axes[0], *second = &pass->axes[1];
    *first = cn_digit_part(pass, &pass->line, prime - 1, ascends ? rest : 1, ascends ? 1 : rest);
    first->weights[FORM_IN_INDEX] = first->weights[FORM_FREQUENCY] = 1;
    *second = cn_digit_part(pass, &pass->line, rest, ascends ? 1 : prime, ascends ? prime : 1);
    second->weights[FORM_IN_INDEX] = 0;
    pass->axis_count += rest > 1;
}

void cn_rader_add_steps(cn_fft_planner *planner, cn_pass *pass) {
    const bool cofactor_last = cn_pass_ascends(pass);
    if (cn_rader_has_cofactor(pass) && !cofactor_last)
        cn_steps_descend(planner, pass, 1);
    cn_steps_convolve(planner, pass);
    if (cn_rader_has_cofactor(pass) && cofactor_last)
        cn_steps_ascend(planner, pass, 1, 0);
}

cn_digits cn_rader_cofactor_digits(const cn_pass *pass, const cn_fft_step *step) {
    const size_t first = pass->first_digits[1], count = pass->first_digits[pass->axis_count] - first;
    cn_digits digits;
    digits.count = pass->settings.prime && !step->settings.radix ? count + 1 : 0;
    for (size_t i = 0; i < digits.count; i++)
        digits.of[step->settings.c2r_pre ? i : count - i] =
            i ? cn_digit_in_tile(&pass->digits[first + i - 1], 0)
              : (cn_digit){.length = (size_t)pass->settings.prime};
    return digits;
}
