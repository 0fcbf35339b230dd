/* A triangular matrix in any storage. An upper one is a lower one with its indices reversed. */
#include "blas/lines.cl"
#include "blas/division.cl"

typedef struct triangle {
    global const element *a;
    blas_lines lines;
    bool by_rows, upper;
} triangle;

INLINE long stored_index(const triangle *t, long i) {
    return t->upper ? t->lines.length - 1 - i : i;
}

/* Whether T has a diagonal so far below the main one. The zeros that stand for the others must not meet an
 * Inf. */
INLINE bool reaches(const triangle *t, int distance) {
    return !BANDED || distance <= t->lines.highest - t->lines.lowest;
}

/* Beyond its size, T continues as the identity. */
INLINE element lower_entry(const triangle *t, long row, long column) {
    if (row >= t->lines.length || column > row)
        return row == column ? ONE : 0;
    const long i = stored_index(t, t->by_rows ? column : row), j = stored_index(t, t->by_rows ? row : column);
    return exists(&t->lines, i, j) ? entry(t->a, &t->lines, i, j) : 0;
}
