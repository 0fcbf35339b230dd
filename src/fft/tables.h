/* The constants of an FFT plan, gathered in one buffer. Offsets count complex elements.
 * A failed allocation is remembered, so that the planner checks once, at the end. */
#ifndef CN_FFT_TABLES_H
#define CN_FFT_TABLES_H

#include "reference/roots.h"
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

ptrdiff_t cn_table_words(cn_fft_tables *tables, const cl_long *words, size_t count);

size_t cn_table_element_bytes(const cn_fft_tables *tables);
size_t cn_tables_bytes(const cn_fft_tables *tables);

/* The first word of a table's key. Roots add their `first` to theirs. */
enum : size_t {
    CN_TABLE_TWIDDLES,
    CN_TABLE_CHIRP,
    CN_TABLE_CHIRP_SPECTRUM,
    CN_TABLE_RADER_ORDER,
    CN_TABLE_RADER_SPECTRUM,
    CN_TABLE_ROOTS
};

/* Finds or reserves a table; returns whether the caller must fill it. */
bool cn_table_is_new(cn_fft_tables *tables, const size_t key[4], size_t count, size_t *offset);
void cn_table_put(cn_fft_tables *tables, size_t index, cn_complex value);

/* Remembers a failure, and says whether there has been none. */
bool cn_table_succeeded(cn_fft_tables *tables, clnum_status status);

#endif
