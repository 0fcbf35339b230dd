/* The part of blas/triangular.cl for a CPU: a solve along the lines of T for one column, else up to ROWS rows
 * of COLUMNS columns, side by side in vectors. */
#include "blas/run_cpu.cl"

#if COLUMNS == 1
#define LOCAL_ELEMENTS 1

INLINE void do_columns(const triangle *t, global element *b, long stride, long column_stride, long columns,
                       element alpha, local element *unused) {
    const blas_lines *lines = &t->lines;
    for (long i = 0; i < lines->length && !equals(alpha, 1); i++)
        b[i * stride] = scaled(alpha, b[i * stride]);
    for (long turn = 0; turn < lines->length; turn++) {
        const long j = stored_index(t, turn);
        const bool ahead = t->upper == t->by_rows; /* the line goes on from the diagonal */
        const long from = ahead ? j + 1 : max(0L, j + lines->lowest),
                   count = (ahead ? min(lines->length, j + lines->highest + 1) : j) - from;
        global const element *line = t->a + line_start(lines, j) + from;
        const element diagonal = entry(t->a, lines, j, j);
        element value = b[j * stride];
        if (t->by_rows && count > 0)
            value -= dot_run(line, lines->conjugate, b + from * stride, stride, count);
        b[j * stride] = value = quotient(value, diagonal, reciprocal(diagonal));
        const run_term term = {-value, line};
        if (!t->by_rows)
            add_runs(b + from * stride, stride, &term, 1, lines->conjugate, 1, count);
    }
}
#else
#define VECTORS (COLUMNS / SQUARE)
#define LOCAL_ELEMENTS (ROWS * COLUMNS)

/* Between B and the rows in local memory, as far as that can be done in vectors. Returns how many rows. */
INLINE int move_vectors(global element *b, long row_stride, long column_stride, local vector *rows, int n,
                        bool storing) {
    for (int i = 0; i < n && column_stride == 1; i++)
        if (storing)
            store_vector(b + i * row_stride, rows[i * VECTORS]);
        else
            rows[i * VECTORS] = load_vector(b + i * row_stride);
    if (column_stride == 1 || row_stride != 1)
        return column_stride == 1 ? n : 0;
    for (int first = 0; first + SQUARE <= n; first += SQUARE) {
        vector square[SQUARE];
        UNROLL for (int i = 0; i < SQUARE; i++) {
            square[i] = storing ? rows[(first + i) * VECTORS] : load_vector(b + i * column_stride + first);
        }
        transpose(square);
        UNROLL for (int i = 0; i < SQUARE; i++) {
            if (storing)
                store_vector(b + i * column_stride + first, square[i]);
            else
                rows[(first + i) * VECTORS] = square[i];
        }
    }
    return n / SQUARE * SQUARE;
}

INLINE void move_block(global element *b, long row_stride, long column_stride, int columns,
                       local element *rows, int n, bool storing) {
    for (int first = 0; first < COLUMNS; first += SQUARE) {
        const int moved = first + SQUARE > columns
                              ? 0
                              : move_vectors(b + first * column_stride, row_stride, column_stride,
                                             (local vector *)(rows + first), n, storing);
        for (int i = moved; i < n; i++) {
            if (!storing)
                *(local vector *)(rows + i * COLUMNS + first) = 0;
            ROLLED for (int j = first; j < min(first + SQUARE, columns); j++) if (storing)
                b[i * row_stride + j * column_stride] = rows[i * COLUMNS + j];
            else rows[i * COLUMNS + j] = b[i * row_stride + j * column_stride];
        }
    }
}

INLINE void divide_row(local vector *row, const vector dividends[VECTORS], element divisor) {
#if CLNUM_COMPLEX
    const element inverse = reciprocal(divisor);
    vector probe = 0;
    UNROLL for (int v = 0; v < VECTORS; v++) {
        row[v] = scale_all(inverse, dividends[v]);
        probe = fma(row[v], (vector)0, probe);
    }
    if (!has_nan(sum_of_elements(probe)))
        return;
    UNROLL for (int v = 0; v < VECTORS; v++) {
        row[v] = dividends[v];
    }
    local element *each = (local element *)row;
    ROLLED for (int e = 0; e < COLUMNS; e++) each[e] = quotient(each[e], divisor, inverse);
#else
    UNROLL for (int v = 0; v < VECTORS; v++) {
        row[v] = dividends[v] / divisor;
    }
#endif
}

INLINE void do_row(const triangle *t, local vector *rows, int turn, element alpha) {
    const long i = stored_index(t, turn), step = t->by_rows ? 1 : t->lines.leading;
    global const element *row = t->a + i * (t->by_rows ? t->lines.leading : 1);
    vector sums[VECTORS];
    UNROLL for (int v = 0; v < VECTORS; v++) {
        sums[v] = SOLVING ? 0.0f : -0.0f;
    }
    for (long j = t->upper ? i + 1 : 0, end = j + turn; j < end; j++) {
        const multiplier factor = multiplier_of(conjugate_if(t->lines.conjugate, row[j * step]), false);
        UNROLL for (int v = 0; v < VECTORS; v++) {
            sums[v] = multiply_add_all(factor, rows[j * VECTORS + v], sums[v]);
        }
    }
    const element diagonal = entry(t->a, &t->lines, i, i);
    UNROLL for (int v = 0; v < VECTORS; v++) {
        local vector *own = &rows[i * VECTORS + v];
        if (SOLVING)
            sums[v] = scale_all(alpha, *own) - sums[v];
        else
            *own = scale_all(alpha, sums[v] + scale_all(diagonal, *own));
    }
    if (SOLVING)
        divide_row(rows + i * VECTORS, sums, diagonal);
}

INLINE void do_columns(const triangle *t, global element *b, long row_stride, long column_stride,
                       long columns, element alpha, local element *rows) {
    const int n = t->lines.length, own = min(columns, (long)COLUMNS);
    move_block(b, row_stride, column_stride, own, rows, n, false);
    for (int turn = 0; turn < n; turn++)
        do_row(t, (local vector *)rows, SOLVING ? turn : n - 1 - turn, alpha);
    move_block(b, row_stride, column_stride, own, rows, n, true);
}
#endif
