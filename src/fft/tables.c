#include "fft/tables.h"

#include "fft/factor.h"
#include "reference/roots.h"
#include "runtime/types.h"

#include <stdlib.h>
#include <string.h>

/* Longer tables of roots would not stay in the first-level cache, and are stored in two levels. */
static constexpr size_t LONGEST_PLAIN_ROOTS = 8193;
static constexpr size_t ALIGNMENT = 16;

enum { TWIDDLES, CHIRP, CHIRP_SPECTRUM, RADER_ORDER, RADER_SPECTRUM, ROOTS };

static size_t element_bytes(const cn_fft_tables *tables) {
    return 2 * cn_types[tables->precision].bytes;
}

size_t cn_tables_bytes(const cn_fft_tables *tables) {
    return tables->count * element_bytes(tables);
}

static size_t reserve(cn_fft_tables *tables, size_t count) {
    const size_t offset = tables->count, end = offset + cn_round_up(count, ALIGNMENT);
    if (!tables->failed && end > tables->capacity) {
        tables->capacity = end + cn_min(end, CN_MIB);
        unsigned char *bytes = reallocarray(tables->bytes, tables->capacity, element_bytes(tables));
        tables->failed = !bytes;
        tables->bytes = bytes ? bytes : tables->bytes;
    }
    if (tables->failed)
        return 0;
    memset(tables->bytes + offset * element_bytes(tables), 0, (end - offset) * element_bytes(tables));
    tables->count = end;
    return offset;
}

/* Finds or reserves a table; returns whether the caller must fill it. */
static bool is_new(cn_fft_tables *tables, const size_t key[4], size_t count, size_t *offset) {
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

static bool succeeded(cn_fft_tables *tables, clnum_status status) {
    tables->failed |= status != CLNUM_OK;
    return !tables->failed;
}

static void put(cn_fft_tables *tables, size_t index, cn_complex value) {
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
    if (!is_new(tables, (size_t[]){ROOTS + first, order, step, count}, fine + coarse, &offset))
        return (ptrdiff_t)offset;
    for (size_t k = 0; k < fine; k++) {
        const cn_complex root = cn_exact_root(step * k, order);
        put(tables, offset + k, (cn_complex){root.re - 1, root.im});
    }
    for (size_t k = 0; k < coarse; k++)
        put(tables, offset + fine + k, cn_exact_root(first + (step * k << *bits), order));
    return (ptrdiff_t)offset;
}

ptrdiff_t cn_table_twiddles(cn_fft_tables *tables, size_t radix, size_t span, bool every_power) {
    const size_t rows = radix <= 4 || every_power ? radix - 1 : 3 + (radix - 1) / 4;
    size_t offset;
    cn_roots roots;
    if (is_new(tables, (size_t[]){TWIDDLES, radix, span, every_power}, rows * span, &offset) &&
        succeeded(tables, cn_roots_init(&roots, radix * span))) {
        for (size_t row = 0; row < rows; row++)
            for (size_t j = 0; j < span; j++)
                put(tables, offset + row * span + j,
                    cn_root(&roots, j * (row < 3 || every_power ? row + 1 : 4 * (row - 2))));
        cn_roots_free(&roots);
    }
    return (ptrdiff_t)offset;
}

ptrdiff_t cn_table_chirp(cn_fft_tables *tables, size_t n) {
    size_t offset;
    cn_roots roots;
    if (is_new(tables, (size_t[]){CHIRP, n, 0, 0}, n, &offset) &&
        succeeded(tables, cn_roots_init(&roots, 2 * n))) {
        for (size_t j = 0; j < n; j++)
            put(tables, offset + j, cn_chirp(&roots, j));
        cn_roots_free(&roots);
    }
    return (ptrdiff_t)offset;
}

ptrdiff_t cn_table_chirp_spectrum(cn_fft_tables *tables, size_t n, size_t padded, size_t row) {
    size_t offset;
    cn_roots roots;
    if (is_new(tables, (size_t[]){CHIRP_SPECTRUM, n, padded, row}, padded, &offset) &&
        succeeded(tables, cn_roots_init(&roots, 2 * n))) {
        cn_complex *spectrum;
        const size_t rows = padded / row;
        if (succeeded(tables, cn_chirp_spectrum(&roots, padded, &spectrum)))
            for (size_t f = 0; f < padded; f++)
                put(tables, offset + f % rows * row + f / rows, spectrum[f]);
        free(spectrum);
        cn_roots_free(&roots);
    }
    return (ptrdiff_t)offset;
}

ptrdiff_t cn_table_rader_order(cn_fft_tables *tables, size_t prime) {
    size_t offset;
    const size_t count = cn_divide_up(prime * sizeof(cl_uint), element_bytes(tables));
    if (is_new(tables, (size_t[]){RADER_ORDER, prime, 0, 0}, count, &offset)) {
        const size_t root = cn_primitive_root(prime);
        for (size_t exponent = 0, power = 1; exponent < prime; exponent++, power = power * root % prime)
            memcpy(tables->bytes + offset * element_bytes(tables) +
                       (exponent < prime - 1 ? power : 0) * sizeof(cl_uint),
                   &(cl_uint){(cl_uint)exponent}, sizeof(cl_uint));
    }
    return (ptrdiff_t)offset;
}

size_t cn_rader_slot(const cn_fft_tables *tables, ptrdiff_t order, size_t position) {
    cl_uint slot = 0;
    if (!tables->failed)
        memcpy(&slot, tables->bytes + (size_t)order * element_bytes(tables) + position * sizeof slot,
               sizeof slot);
    return slot;
}

ptrdiff_t cn_table_rader_spectrum(cn_fft_tables *tables, size_t prime) {
    const size_t n = prime - 1;
    size_t offset;
    if (!is_new(tables, (size_t[]){RADER_SPECTRUM, prime, 0, 0}, n, &offset))
        return (ptrdiff_t)offset;
    cn_complex *terms = calloc(n, sizeof *terms);
    const size_t root = cn_primitive_root(prime);
    for (size_t exponent = 0, power = 1; terms && exponent < n; exponent++, power = power * root % prime)
        terms[exponent ? n - exponent : 0] = cn_exact_root(power, prime);
    if (succeeded(tables, terms ? cn_host_fft(terms, n) : CLNUM_ERROR_MEMORY))
        for (size_t f = 0; f < n; f++)
            put(tables, offset + f, (cn_complex){terms[f].re / n, terms[f].im / n});
    free(terms);
    return (ptrdiff_t)offset;
}

ptrdiff_t cn_table_words(cn_fft_tables *tables, const cl_long *words, size_t count) {
    const size_t offset = reserve(tables, cn_divide_up(count * sizeof *words, element_bytes(tables)));
    if (!tables->failed)
        memcpy(tables->bytes + offset * element_bytes(tables), words, count * sizeof *words);
    return (ptrdiff_t)offset;
}
