/* A plain FFT in extended precision, for references and for the filters of Bluestein's and Rader's methods.
 */
#include "fft/factor.h"
#include "reference/roots.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_PRIME = 31 };

/* Transforms n inputs, `stride` apart, where n * stride is the order of `roots`. */
static void decimate(const cn_roots *roots, const cn_complex *in, size_t stride, cn_complex *out, size_t n) {
    const size_t radix = cn_smallest_factor(n), part = n / radix;
    for (size_t r = 0; r < radix; r++)
        if (part == 1)
            out[r] = in[r * stride];
        else
            decimate(roots, in + r * stride, stride * radix, out + r * part, part);
    cn_complex turns[LARGEST_PRIME], terms[LARGEST_PRIME];
    turns[0] = (cn_complex){1, 0};
    for (size_t r = 1; r < radix && radix > 2; r++)
        turns[r] = cn_root(roots, r * part * stride);
    for (size_t k = 0; k < part; k++) {
        const cn_complex first = out[k];
        for (size_t r = 1; r < radix; r++)
            terms[r] = cn_complex_product(out[r * part + k], cn_root(roots, r * k * stride));
        for (size_t q = 0; q < radix; q++) {
            cn_complex sum = first;
            for (size_t r = 1; r < radix; r++) {
                const cn_complex term = q == 0       ? terms[r]
                                        : radix == 2 ? (cn_complex){-terms[r].re, -terms[r].im}
                                                     : cn_complex_product(terms[r], turns[r * q % radix]);
                sum = (cn_complex){sum.re + term.re, sum.im + term.im};
            }
            out[q * part + k] = sum;
        }
    }
}

static clnum_status smooth_fft(cn_complex *data, size_t n) {
    cn_roots roots;
    CN_TRY(cn_roots_init(&roots, n));
    cn_complex *input = malloc(n * sizeof *input);
    const clnum_status status = input ? CLNUM_OK : CN_OUT_OF_MEMORY();
    if (input)
        decimate(&roots, memcpy(input, data, n * sizeof *input), 1, data, n);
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
    cn_complex *filter = NULL, *work = calloc(padded, sizeof *work);
    clnum_status status = work ? cn_chirp_spectrum(&roots, padded, &filter) : CN_OUT_OF_MEMORY();
    if (status == CLNUM_OK)
        status = convolve_with_chirp(&roots, filter, work, padded, data);
    free(filter);
    free(work);
    cn_roots_free(&roots);
    return status;
}
