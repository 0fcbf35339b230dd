#include "fft/tables.h"

#include "reference/roots.h"
#include "runtime/types.h"

#include <stdlib.h>
#include <string.h>

/* Longer tables of roots would not stay in the first-level cache, and are stored in two levels. */
static constexpr size_t LONGEST_PLAIN_ROOTS = 8193;
static constexpr size_t ALIGNMENT = 16;

size_t cn_table_element_bytes(const cn_fft_tables *tables) {
    return 2 * cn_types[tables->precision].bytes;
}

size_t cn_tables_bytes(const cn_fft_tables *tables) {
    return tables->count * cn_table_element_bytes(tables);
}

static size_t reserve(cn_fft_tables *tables, size_t count) {
    const size_t offset = tables->count, end = offset + cn_round_up(count, ALIGNMENT);
    if (!tables->failed && end > tables->capacity) {
        tables->capacity = end + cn_min(end, CN_MIB);
        unsigned char *bytes = reallocarray(tables->bytes, tables->capacity, cn_table_element_bytes(tables));
        tables->failed = !bytes;
        tables->bytes = bytes ? bytes : tables->bytes;
    }
    if (tables->failed)
        return 0;
    memset(tables->bytes + offset * cn_table_element_bytes(tables), 0,
           (end - offset) * cn_table_element_bytes(tables));
    tables->count = end;
    return offset;
}

bool cn_table_is_new(cn_fft_tables *tables, const size_t key[4], size_t count, size_t *offset) {
    for (size_t i = 0; i < tables->known_count; i++)
        if (memcmp(tables->known[i].key, key, sizeof tables->known[i].key) == 0) {
            *offset = tables->known[i].offset;
            return false;
        }
    *offset = reserve(tables, count);
    if (tables->known_count < CN_REMEMBERED_TABLES) {
        memcpy(tables->known[tables->known_count].key, key, sizeof tables->known[0].key);
        tables->known[tables->known_count++].offset = *offset;
    }
    return !tables->failed;
}

bool cn_table_succeeded(cn_fft_tables *tables, clnum_status status) {
    tables->failed |= status != CLNUM_OK;
    return !tables->failed;
}

void cn_table_put(cn_fft_tables *tables, size_t index, cn_complex value) {
    if (cn_is_double(tables->precision))
        memcpy(tables->bytes + 16 * index, (double[]){(double)value.re, (double)value.im}, 16);
    else
        memcpy(tables->bytes + 8 * index, (float[]){(float)value.re, (float)value.im}, 8);
}

ptrdiff_t cn_table_roots(cn_fft_tables *tables, size_t order, size_t first, size_t step, size_t count,
                         ptrdiff_t *bits) {
    *bits = 0;
    while (count > LONGEST_PLAIN_ROOTS && count >> *bits > (size_t)1 << *bits)
        ++*bits;
    const size_t fine = *bits ? (size_t)1 << *bits : 0, coarse = cn_divide_up(count, (size_t)1 << *bits);
    size_t offset;
    if (!cn_table_is_new(tables, (size_t[]){CN_TABLE_ROOTS + first, order, step, count}, fine + coarse,
                         &offset))
        return (ptrdiff_t)offset;
    for (size_t k = 0; k < fine; k++) {
        const cn_complex root = cn_exact_root(step * k, order);
        cn_table_put(tables, offset + k, (cn_complex){root.re - 1, root.im});
    }
    for (size_t k = 0; k < coarse; k++)
        cn_table_put(tables, offset + fine + k, cn_exact_root(first + (step * k << *bits), order));
    return (ptrdiff_t)offset;
}

ptrdiff_t cn_table_twiddles(cn_fft_tables *tables, size_t radix, size_t span, bool every_power) {
    const size_t rows = radix <= 4 || every_power ? radix - 1 : 3 + (radix - 1) / 4;
    size_t offset;
    cn_roots roots;
    if (cn_table_is_new(tables, (size_t[]){CN_TABLE_TWIDDLES, radix, span, every_power}, rows * span,
                        &offset) &&
        cn_table_succeeded(tables, cn_roots_init(&roots, radix * span))) {
        for (size_t row = 0; row < rows; row++)
            for (size_t j = 0; j < span; j++)
                cn_table_put(tables, offset + row * span + j,
                             cn_root(&roots, j * (row < 3 || every_power ? row + 1 : 4 * (row - 2))));
        cn_roots_free(&roots);
    }
    return (ptrdiff_t)offset;
}

ptrdiff_t cn_table_words(cn_fft_tables *tables, const cl_long *words, size_t count) {
    const size_t offset =
        reserve(tables, cn_divide_up(count * sizeof *words, cn_table_element_bytes(tables)));
    if (!tables->failed)
        memcpy(tables->bytes + offset * cn_table_element_bytes(tables), words, count * sizeof *words);
    return (ptrdiff_t)offset;
}
