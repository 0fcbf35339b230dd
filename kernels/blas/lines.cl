/* The accessor of blas/lines.h. */
#include "blas/arithmetic.cl"
#include "blas/lines.h"

INLINE long line_start(const blas_lines *lines, long j) {
    return j * lines->leading + lines->curve * (j * (j + 1) / 2);
}

INLINE bool exists(const blas_lines *lines, long i, long j) {
    return i < lines->length && j < lines->count && i - j >= lines->lowest && i - j <= lines->highest;
}

/* An element that exists. */
INLINE element entry(global const element *a, const blas_lines *lines, long i, long j) {
    const bool on_diagonal = i - j == lines->diagonal_at;
    if (on_diagonal && lines->diagonal == DIAGONAL_ONE)
        return ONE;
    const element value = conjugate_if(lines->conjugate, a[line_start(lines, j) + i]);
    return on_diagonal && lines->diagonal == DIAGONAL_REAL ? real_part(value) : value;
}
