/* B = alpha T B for a small triangular T or, if SOLVING, alpha inverse(T) B by substitution. A group takes
 * COLUMNS columns of B, and a work-item EACH rows of one. T has at most ROWS rows, and may be BANDED. */
#include "blas/batch.cl"
#include "blas/triangle.cl"

#if CLNUM_CPU
#include "blas/triangular_cpu.cl"
#elif THREADS == 1
INLINE void do_column(const triangle *t, global element *b, long stride, element alpha,
                      local element *unused) {
    const long n = t->lines.length, width = t->lines.highest - t->lines.lowest;
    for (long turn = 0; turn < n; turn++) {
        const long row = SOLVING ? turn : n - 1 - turn;
        const element diagonal = lower_entry(t, row, row);
        element sum = SOLVING ? 0 : NO_TERMS;
        for (long column = max(0L, row - width); column < row; column++)
            sum = multiply_add(lower_entry(t, row, column), b[stored_index(t, column) * stride], sum);
        global element *own = b + stored_index(t, row) * stride;
        *own = SOLVING ? quotient(scaled(alpha, *own) - sum, diagonal, reciprocal(diagonal))
                       : scaled(alpha, sum + scaled(diagonal, *own));
    }
}
#define LOCAL_ELEMENTS 1
#else
#define HELD DIVIDE_UP(ROWS *EACH, THREADS)
/* With one column, neighbouring work-items read rows that are EACH apart, which must lie in different banks.
 */
#define SKEWED(row) ((row) + (COLUMNS == 1 ? (uint)(row) / EACH : 0))
#define PITCH (SKEWED(ROWS) + 2)
#define PANEL(row, column) shared[(column) * PITCH + SKEWED(row)]
#define KNOWN(row) shared[PITCH * EACH + (row) * COLUMNS + thread_index() % COLUMNS]
#define DIAGONAL(row) shared[(PITCH + COLUMNS) * EACH + (row)]
#define INVERSE(row) shared[(PITCH + COLUMNS) * EACH + ROWS + (row)]
#define LOCAL_ELEMENTS ((PITCH + COLUMNS) * EACH + 2 * ROWS)

/* The row and column of a work-item's element of a panel: EACH columns of T. */
INLINE int2 held_place(const triangle *t, uint held) {
    const uint at = held * THREADS + thread_index();
    return t->by_rows ? (int2)(at / EACH, at % EACH) : (int2)(at % ROWS, at / ROWS);
}

/* Only what is below the diagonal, as it is stored, so that nothing waits for these loads. */
INLINE void fetch_panel(element *held, const triangle *t, int first) {
    const int n = t->lines.length, width = min(t->lines.highest - t->lines.lowest, (long)ROWS),
              curve = t->lines.curve;
    UNROLL for (uint h = 0; h < HELD; h++) {
        const int row = held_place(t, h).x, column = first + held_place(t, h).y;
        const int along = t->by_rows ? column : row, line = t->by_rows ? row : column;
        const uint i = t->upper ? n - 1 - along : along, j = t->upper ? n - 1 - line : line;
        global const element *from = t->a + j * t->lines.leading + (int)(i + curve * (j * (j + 1) / 2));
        held[h] = (row < n) & ((uint)(row - column - 1) < width) ? *from : 0;
    }
}

/* The diagonal block: its rows become final, and what later rows need of them becomes known. */
INLINE void finish_rows(const triangle *t, element *sums, const element *given, uint first,
                        local element *shared) {
    UNROLL for (int j = 0; j < EACH; j++) {
        const element diagonal = DIAGONAL(first + j);
        sums[j] =
            SOLVING ? quotient(sums[j], diagonal, INVERSE(first + j)) : sums[j] + scaled(diagonal, given[j]);
        const element factor = SOLVING ? -sums[j] : given[j];
        KNOWN(j) = factor;
        UNROLL for (int i = 0; i < EACH; i++) {
            if (i > j && reaches(t, i - j))
                sums[i] = multiply_add(PANEL(first + i, j), factor, sums[i]);
        }
    }
}

/* `b` is NULL for a column that does not exist. */
INLINE void do_column(const triangle *t, global element *b, long stride, element alpha,
                      local element *shared) {
    const uint own = thread_index() / COLUMNS * EACH, n = t->lines.length;
    element given[EACH], sums[EACH], held[HELD];
    fetch_panel(held, t, 0);
    UNROLL for (uint i = 0; i < EACH; i++) {
        given[i] = b && own + i < n ? scaled(alpha, b[stored_index(t, own + i) * stride]) : 0;
        sums[i] = SOLVING ? given[i] : NO_TERMS;
    }
    if (thread_index() < ROWS) {
        DIAGONAL(thread_index()) = lower_entry(t, thread_index(), thread_index());
        INVERSE(thread_index()) = SOLVING ? reciprocal(DIAGONAL(thread_index())) : 0;
    }
    for (uint first = 0; first < n; first += EACH) {
        UNROLL for (uint h = 0; h < HELD; h++) {
            if (ROWS * EACH >= THREADS || thread_index() < ROWS * EACH)
                PANEL(held_place(t, h).x, held_place(t, h).y) = conjugate_if(t->lines.conjugate, held[h]);
        }
        sync_local();
        fetch_panel(held, t, first + EACH);
        if (own == first)
            finish_rows(t, sums, given, first, shared);
        sync_local();
        if (own > first && own < n) {
            UNROLL for (int e = 0; e < EACH * EACH; e++) {
                if (reaches(t, own - first + e % EACH - e / EACH))
                    sums[e % EACH] =
                        multiply_add(PANEL(own + e % EACH, e / EACH), KNOWN(e / EACH), sums[e % EACH]);
            }
        }
        sync_local();
    }
    UNROLL for (uint i = 0; i < EACH; i++) {
        if (b && own + i < n)
            b[stored_index(t, own + i) * stride] = sums[i];
    }
}
#endif

KERNEL void triangular(global const element *a, long a_offset, global element *b, long b_offset,
                       long row_stride, long column_stride, long columns, element alpha, blas_lines lines,
                       int2 by_rows_and_upper AND_BATCH) {
    local element shared[LOCAL_ELEMENTS] ALIGNED;
    const long group = GROUP_OF_ITEM(a_offset, b_offset);
    const triangle t = {a + a_offset, lines, by_rows_and_upper.x, by_rows_and_upper.y};
    const long column = group * COLUMNS + thread_index() % COLUMNS;
#if CLNUM_CPU
    do_columns(&t, b + b_offset + column * column_stride, row_stride, column_stride, columns - column, alpha,
               shared);
#else
    do_column(&t, column < columns ? b + b_offset + column * column_stride : 0, row_stride, alpha, shared);
#endif
    end_group();
}
