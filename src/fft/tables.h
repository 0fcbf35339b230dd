/* The constants of an FFT plan, gathered in one buffer. Offsets count complex elements.
 * A failed allocation is remembered, so that the planner checks once, at the end. */
#ifndef CN_FFT_TABLES_H
#define CN_FFT_TABLES_H

#include "runtime/error.h"

constexpr size_t CN_REMEMBERED_TABLES = 64;

typedef struct cn_fft_tables {
    clnum_type precision;
    unsigned char *bytes;
    size_t count, capacity;
    bool failed;
    size_t known_count;
    struct {
        size_t key[4], offset;
    } known[CN_REMEMBERED_TABLES];
} cn_fft_tables;

/* What the kernels' root_of_unity() reads: exp(-2 pi i (first + step k) / order) for k below `count`. */
ptrdiff_t cn_table_roots(cn_fft_tables *tables, size_t order, size_t first, size_t step, size_t count,
                         ptrdiff_t *bits);

/* What the kernels' rotate_points() reads: powers of exp(-2 pi i j / (span radix)) for j below `span`; or
 * every power. */
ptrdiff_t cn_table_twiddles(cn_fft_tables *tables, size_t radix, size_t span, bool every_power);

ptrdiff_t cn_table_chirp(cn_fft_tables *tables, size_t n);

/* Frequency f lies at f % (padded / row) * row + f / (padded / row), so that a tile reads a row of `row`. */
ptrdiff_t cn_table_chirp_spectrum(cn_fft_tables *tables, size_t n, size_t padded, size_t row);

/* For each position, its discrete logarithm as a uint; position 0 gets prime - 1. */
ptrdiff_t cn_table_rader_order(cn_fft_tables *tables, size_t prime);
size_t cn_rader_slot(const cn_fft_tables *tables, ptrdiff_t order, size_t position);
ptrdiff_t cn_table_rader_spectrum(cn_fft_tables *tables, size_t prime);

ptrdiff_t cn_table_words(cn_fft_tables *tables, const cl_long *words, size_t count);

size_t cn_tables_bytes(const cn_fft_tables *tables);

#endif
