/* The first of a column's two launches in a panel of the reduction: all that is linear or quadratic in the
 * tail x of that column, which is zero above. Those are partial sums of A x and of x^H A x, the panel's dot
 * products with x, and x^H x. Only A's lower triangle is read, once: in the tiles of blas/symv_tile.cl if
 * there is a TILE, and otherwise in strips, by groups of one work-item. Every other column goes backwards,
 * and so begins in the cache.
 */
#if TILE
#include "blas/symv_tile.cl"
#include "solve/eigen_common.cl"

typedef element state;
#define no_state() ((state)0)
#define join(a, b) ((a) + (b))
#include "solve/eigen_total.cl"

/* Writes a tile's partial sums, if it is not negative, and returns this work-item's terms of the quadratic
 * form. */
INLINE real multiply_square(global const element *a, global const element *x, global element *sums,
                            long leading, int n, int tile, local tile_sums *shared) {
    const blas_lines lines = {n, n, leading, 0, 0, n, DIAGONAL_REAL};
    const corner at = corner_of(&lines, max(tile, 0));
    if (tile >= 0)
        multiply_either_tile(a, &lines, x, 1, at, shared);
    sync_local();
    const int thread = thread_index(), place = at.place + thread, line = at.line + thread;
    real form = 0;
    if (tile >= 0 && thread < TILE && line < n) {
        const element of_place = total(&shared->of_places[0][thread], PARTS, TILE);
        element of_line = total(shared->of_lines[thread], LANES, 1);
        if (place == line) {
            of_line += of_place + RE(a[line * (leading + 1)]) * x[line];
        } else if (place < n) {
            sums[at.line / TILE * leading + place] = of_place;
            form = inner(x[place], of_place);
        }
        sums[at.place / TILE * leading + line] = of_line;
        form += inner(x[line], of_line);
    }
    return form;
}
#else
#include "solve/eigen_packs.cl"

#define STRIP 4

#if !CLNUM_CPU
typedef element product_sums;
#define add_product(sums, a, x) (*(sums) = multiply_add(conjugate_if(true, a), x, *(sums)))
#define total_of(sums, conjugated) (sums)
#define ROW_NUMBERS 0
#else
#define ROW_NUMBER(lane, unused) (lane) / UNIT
#define ROW_NUMBERS ((vector){JOIN(LIST_, WIDTH)(ROW_NUMBER, 0, 0)})
#endif

/* Adds to y the product with `count` columns from j, and with their mirror image. */
INLINE void multiply_strip(global const element *a, global const element *x, global element *y, long leading,
                           int n, int j, int count) {
    product_sums dots[STRIP] = {0};
    element factors[STRIP];
    UNROLL for (int c = 0; c < count; c++) {
        factors[c] = x[j + c];
    }
    a += j * leading;
    int i = j / SQUARE * SQUARE;
#define ADD_ROWS(is_below)                                                                                   \
    const vector of_rows = PACK(global, x + i);                                                              \
    vector sum = PACK(global, y + i);                                                                        \
    UNROLL for (int c = 0; c < count; c++) {                                                                 \
        const vector held = (is_below) ? PACK(global, a + i + c * leading) : (vector)0;                      \
        sum = plus_product(sum, held, factors[c]);                                                           \
        add_product(&dots[c], held, of_rows);                                                                \
    }                                                                                                        \
    PACK(global, y + i) = sum
    ROLLED for (; i < j + count; i += SQUARE) {
        ADD_ROWS(ROW_NUMBERS > (real)(j + c - i));
    }
    ROLLED for (; i < n; i += SQUARE) {
        ADD_ROWS(true);
    }
    UNROLL for (int c = 0; c < count; c++) {
        y[j + c] += total_of(dots[c], true) + RE(a[j + c + c * leading]) * factors[c];
    }
}

INLINE element dot_of(global const element *a, global const element *x, int n) {
    product_sums sums[2] = {0};
    int i = 0;
    ROLLED for (; i + SQUARE < n; i += 2 * SQUARE) {
        add_product(&sums[0], PACK(global, a + i), PACK(global, x + i));
        add_product(&sums[1], PACK(global, a + i + SQUARE), PACK(global, x + i + SQUARE));
    }
    if (i < n)
        add_product(&sums[0], PACK(global, a + i), PACK(global, x + i));
    return total_of(sums[0], true) + total_of(sums[1], true);
}
#endif

KERNEL void eigen_product(global const element *a, long a_offset, global element *work, long work_offset,
                          reduction_shape shape) {
#if TILE
    local tile_sums shared ALIGNED;
    local group_exchange exchange;
#endif
    if (shape.groups == 0)
        return;
    const int item = (uint)get_group_id(0) / (uint)shape.groups,
              group = (uint)get_group_id(0) % (uint)shape.groups;
    const int n = shape.n - shape.corner, columns = 2 * shape.done;
    const bool backwards = shape.column % 2;
    a += a_offset + item * shape.leading * shape.n + shape.corner * (shape.leading + 1);
    work += work_offset + item * shape.work;
    global const element *const x = work + shape.corner, *const panel = x + shape.panel_at;
    global element *const sums = work + shape.sums_at + shape.corner;
#if TILE
    /* The dot products come first, since they are the longest. */
    const int tile = group - columns - 1;
    element own = 0;
    if (tile < 0) {
        global const element *const other = group < columns ? panel + group * shape.leading : x;
        _Pragma("unroll 8") for (int i = thread_index(); i < n; i += THREADS) own =
            multiply_add(conjugate_if(true, other[i]), x[i], own);
    }
    own += ELEMENT(multiply_square(a, x, sums, shape.leading, n,
                                   tile < 0    ? -1
                                   : backwards ? shape.forms - 1 - tile
                                               : tile,
                                   &shared),
                   0);
    own = total_of_group(own, &exchange);
    if (thread_index() == 0)
        work[tile < 0 ? shape.dots_at + group : shape.forms_at + tile] = own;
    end_group();
#else
    global element *const y = sums + group * shape.leading;
    for (int i = 0; i < n; i += SQUARE)
        PACK(global, y + i) = 0;
    for (int c = group; c <= columns; c += shape.groups)
        work[shape.dots_at + c] = dot_of(c < columns ? panel + c * shape.leading : x, x, n);
    const int strips = n / STRIP, own = DIVIDE_UP(strips - group, (int)shape.groups);
    for (int done = 0; done < own; done++)
        multiply_strip(a, x, y, shape.leading, n,
                       (group + (backwards ? own - 1 - done : done) * shape.groups) * STRIP, STRIP);
    for (int j = strips * STRIP + group; j < n; j += shape.groups)
        multiply_strip(a, x, y, shape.leading, n, j, 1);
    work[shape.forms_at + group] = dot_of(x, y, n);
#endif
}
