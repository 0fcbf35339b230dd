/* A triangular matrix in any storage. An upper one is a lower one with its indices reversed. */
#include "blas_lines.cl"

typedef struct triangle {
    global const element *a;
    blas_lines lines;
    bool by_rows, upper;
} triangle;

INLINE long stored_index(const triangle *t, long i) {
    return t->upper ? t->lines.length - 1 - i : i;
}

/* Beyond its size, T continues as the identity. */
INLINE element lower_entry(const triangle *t, long row, long column) {
    if (row >= t->lines.length || column > row)
        return row == column ? ONE : 0;
    const long i = stored_index(t, t->by_rows ? column : row), j = stored_index(t, t->by_rows ? row : column);
    return exists(&t->lines, i, j) ? entry(t->a, &t->lines, i, j) : 0;
}
