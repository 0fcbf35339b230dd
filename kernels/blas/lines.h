/* How the BLAS kernels see a matrix in any storage; both C and OpenCL C. */
#ifndef CN_BLAS_LINES_H
#define CN_BLAS_LINES_H

#include "blas/fields.h"

enum { DIAGONAL_STORED, DIAGONAL_ONE, DIAGONAL_REAL };

/* `count` lines, the columns or rows, of `length` neighbouring elements. Element i of line j exists if i - j
 * is from `lowest` to `highest`, and lies at i + j leading + curve j (j + 1) / 2. That covers full, banded
 * and packed storage. */
typedef struct blas_lines {
    int64_t length, count, leading, curve, lowest, highest;
    int64_t diagonal, diagonal_at; /* how to read the elements with i - j = diagonal_at */
    int64_t conjugate;
} blas_lines;

enum { VECTOR_COPY, VECTOR_SWAP, VECTOR_SCALE, VECTOR_ADD, VECTOR_ROTATE };

#endif
