/* A plain FFT in extended precision, for references and for the filters of Bluestein's and Rader's methods.
 */
#include "reference/primes.h"
#include "reference/roots.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_PRIME = 31, MOST_LEVELS = 64 };

/* Each level of the recursion joins `radix` transforms of `part` points. */
typedef struct level {
    size_t radix, part, stride;
    cn_complex turns[LARGEST_PRIME];
} level;

static cn_complex plus(cn_complex a, cn_complex b) {
    return (cn_complex){a.re + b.re, a.im + b.im};
}

static cn_complex minus(cn_complex a, cn_complex b) {
    return (cn_complex){a.re - b.re, a.im - b.im};
}

/* Stores even - i odd and even + i odd. */
static void store_pair(cn_complex even, cn_complex odd, cn_complex *low, cn_complex *high) {
    *low = (cn_complex){even.re + odd.im, even.im - odd.re};
    *high = (cn_complex){even.re - odd.im, even.im + odd.re};
}

/* Pairs the terms r and radix - r, so that cosines multiply sums and sines multiply differences. */
static void odd_butterfly(const level *own, cn_complex *terms, cn_complex *out) {
    const size_t radix = own->radix, half = radix / 2;
    cn_complex total = terms[0];
    for (size_t r = 1; r <= half; r++) {
        const cn_complex sum = plus(terms[r], terms[radix - r]);
        terms[radix - r] = minus(terms[r], terms[radix - r]);
        total = plus(total, terms[r] = sum);
    }
    out[0] = total;
    for (size_t q = 1; q <= half; q++) {
        cn_complex even = terms[0], odd = {0, 0};
        for (size_t r = 1, turn = q; r <= half; r++, turn += turn + q < radix ? q : q - radix) {
            const cn_complex root = own->turns[turn];
            even = (cn_complex){even.re + root.re * terms[r].re, even.im + root.re * terms[r].im};
            odd =
                (cn_complex){odd.re - root.im * terms[radix - r].re, odd.im - root.im * terms[radix - r].im};
        }
        store_pair(even, odd, out + q * own->part, out + (radix - q) * own->part);
    }
}

static void butterfly(const level *own, cn_complex *terms, cn_complex *out) {
    const size_t part = own->part;
    if (own->radix == 2) {
        out[0] = plus(terms[0], terms[1]);
        out[part] = minus(terms[0], terms[1]);
    } else if (own->radix == 4) {
        const cn_complex even = plus(terms[0], terms[2]), odd = plus(terms[1], terms[3]);
        out[0] = plus(even, odd);
        out[2 * part] = minus(even, odd);
        store_pair(minus(terms[0], terms[2]), minus(terms[1], terms[3]), out + part, out + 3 * part);
    } else {
        odd_butterfly(own, terms, out);
    }
}

static void decimate(const cn_roots *roots, const level *own, const cn_complex *in, cn_complex *out) {
    const size_t radix = own->radix, part = own->part, stride = own->stride;
    cn_complex terms[LARGEST_PRIME];
    for (size_t r = 0; r < radix; r++)
        if (part == 1)
            terms[r] = in[r * stride];
        else
            decimate(roots, own + 1, in + r * stride, out + r * part);
    for (size_t k = 0; k < part; k++) {
        for (size_t r = 0; r < radix && part > 1; r++)
            terms[r] = r * k == 0 ? out[r * part + k]
                                  : cn_complex_product(out[r * part + k], cn_root(roots, r * k * stride));
        butterfly(own, terms, out + k);
    }
}

static void plan_levels(const cn_roots *roots, size_t n, level *own) {
    for (; n > 1; n = own++->part) {
        own->radix = n % 4 ? cn_smallest_factor(n) : 4;
        own->part = n / own->radix;
        own->stride = roots->order / n;
        for (size_t r = 0; r < own->radix; r++)
            own->turns[r] = cn_root(roots, r * own->part * own->stride);
    }
}

static clnum_status smooth_fft(cn_complex *data, size_t n) {
    cn_roots roots;
    CN_TRY(cn_roots_init(&roots, n));
    level levels[MOST_LEVELS];
    plan_levels(&roots, n, levels);
    cn_complex *input = malloc(n * sizeof *input);
    const clnum_status status = input ? CLNUM_OK : CN_OUT_OF_MEMORY();
    if (input && n > 1)
        decimate(&roots, levels, memcpy(input, data, n * sizeof *input), data);
    free(input);
    cn_roots_free(&roots);
    return status;
}

clnum_status cn_chirp_spectrum(const cn_roots *roots, size_t padded, cn_complex **spectrum) {
    cn_complex *terms = *spectrum = calloc(padded, sizeof *terms);
    if (!terms)
        return CN_OUT_OF_MEMORY();
    for (size_t j = 0; j < roots->order / 2; j++) {
        const cn_complex chirp = cn_chirp(roots, j);
        terms[j] = terms[j ? padded - j : 0] = (cn_complex){chirp.re / padded, -chirp.im / padded};
    }
    return smooth_fft(terms, padded);
}

static clnum_status convolve_with_chirp(const cn_roots *roots, const cn_complex *filter, cn_complex *work,
                                        size_t padded, cn_complex *data) {
    const size_t n = roots->order / 2;
    for (size_t j = 0; j < n; j++)
        work[j] = cn_complex_product(data[j], cn_chirp(roots, j));
    CN_TRY(smooth_fft(work, padded));
    for (size_t j = 0; j < padded; j++)
        work[j] = cn_conjugate(cn_complex_product(work[j], filter[j]));
    CN_TRY(smooth_fft(work, padded));
    for (size_t j = 0; j < n; j++)
        data[j] = cn_complex_product(cn_conjugate(work[j]), cn_chirp(roots, j));
    return CLNUM_OK;
}

clnum_status cn_host_fft(cn_complex *data, size_t n) {
    if (n <= 1)
        return CLNUM_OK;
    if (cn_is_smooth(n, LARGEST_PRIME))
        return smooth_fft(data, n);
    const size_t padded = cn_power_above(2 * n - 2);
    cn_roots roots;
    CN_TRY(cn_roots_init(&roots, 2 * n));
    cn_complex *filter = nullptr, *work = calloc(padded, sizeof *work);
    clnum_status status = work ? cn_chirp_spectrum(&roots, padded, &filter) : CN_OUT_OF_MEMORY();
    if (status == CLNUM_OK)
        status = convolve_with_chirp(&roots, filter, work, padded, data);
    free(filter);
    free(work);
    cn_roots_free(&roots);
    return status;
}
