/* Roots of unity in extended precision, at the cost of one product each. */
#ifndef CN_ROOTS_H
#define CN_ROOTS_H

#include "runtime/error.h"

typedef struct cn_complex {
    long double re, im;
} cn_complex;

static inline cn_complex cn_complex_product(cn_complex a, cn_complex b) {
    return (cn_complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

static inline cn_complex cn_conjugate(cn_complex a) {
    return (cn_complex){a.re, -a.im};
}

/* exp(-2 pi i k / order), exact at the quarter turns. */
cn_complex cn_exact_root(size_t k, size_t order);

typedef struct cn_roots {
    size_t order, bits;
    cn_complex *steps; /* 2^bits fine ones, then the coarse ones */
} cn_roots;

[[nodiscard]] clnum_status cn_roots_init(cn_roots *roots, size_t order);
void cn_roots_free(cn_roots *roots);

/* exp(-2 pi i k / order), for k below the order. */
static inline cn_complex cn_root(const cn_roots *roots, size_t k) {
    const size_t fine = (size_t)1 << roots->bits;
    return cn_complex_product(roots->steps[k & (fine - 1)], roots->steps[fine + (k >> roots->bits)]);
}

/* Replaces data[0..n) by its forward transform, in O(n log n) for any n. */
[[nodiscard]] clnum_status cn_host_fft(cn_complex *data, size_t n);

/* Element j of Bluestein's chirp exp(-pi i j^2 / n), where `roots` has the order 2 n. */
cn_complex cn_chirp(const cn_roots *roots, size_t j);

/* The transform, divided by `padded`, of the conjugate chirp wrapped around that length; to be freed. */
[[nodiscard]] clnum_status cn_chirp_spectrum(const cn_roots *roots, size_t padded, cn_complex **spectrum);

#endif
