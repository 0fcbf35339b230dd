/* GEMM on one core. A slab of A is packed in strips for the second-level cache, and B a few strips at a time.
 * EACH_M x EACH_N sums stay in vectors, and go to C after each slab. A complex strip of A is a real one of
 * twice the length, which the real and imaginary parts of B multiply in turn. A vector has WIDTH reals. */
#include "blas/gemm_common.cl"

#include "blas/element_vector.cl"

#define VECTORS (EACH_M / SQUARE)
#include "blas/gemm_cpu_pack.cl"

/* While it computes, a block asks for one cache line in every FETCH_PERIOD steps of k. */
#define FETCH_PERIOD 4
#define FETCHES DIVIDE_UP(TILE_K, FETCH_PERIOD)

typedef struct fetching {
    global const stored_factor *next;
    long step;
} fetching;

/* The share of block `number` in fetching the B_LINES lines at `from`. */
INLINE fetching share_of(const gemm_panel *b, global const stored_factor *from, int number) {
    const int line = B_DEEP ? number : number / FETCH_PERIOD * (64 / (int)sizeof(stored_factor));
    if (line >= B_LINES + (B_DEEP ? 0 : 64 / (int)sizeof(stored_factor)))
        return (fetching){from, 0};
    return (fetching){from + line * b->across + (B_DEEP ? 0 : number % FETCH_PERIOD * FETCHES * b->along),
                      (B_DEEP ? FETCH_PERIOD : 1) * b->along};
}

typedef union block {
    vector vectors[EACH_N][VECTORS];
    element elements[EACH_N][EACH_M];
} block;

INLINE void add_products(vector sums[][VECTORS], local const vector *a, local const real *b) {
    UNROLL for (int j = 0; j < EACH_N * PARTS; j++) {
        UNROLL for (int i = 0; i < VECTORS; i++) {
            sums[j][i] = fma(a[i], (vector)b[B_AT(j / PARTS, 0) * PARTS + j % PARTS], sums[j][i]);
        }
    }
}

INLINE void multiply_strips(block *products, local const vector *a, local const real *b, int depth,
                            fetching later) {
    vector sums[EACH_N * PARTS][VECTORS];
    UNROLL for (int e = 0; e < EACH_N * PARTS * VECTORS; e++) {
        sums[e / VECTORS][e % VECTORS] = 0;
    }
    ROLLED for (; depth >= FETCH_PERIOD; depth -= FETCH_PERIOD, later.next += later.step) {
        prefetch_line(later.next);
        UNROLL for (int k = 0; k < FETCH_PERIOD; k++, a += VECTORS, b += B_AT(0, PARTS)) {
            add_products(sums, a, b);
        }
    }
    ROLLED for (; depth > 0; depth--, a += VECTORS, b += B_AT(0, PARTS)) add_products(sums, a, b);
    UNROLL for (int e = 0; e < EACH_N * VECTORS; e++) {
        const int j = e / VECTORS, i = e % VECTORS;
        vector sum = sums[j * PARTS][i];
#if CLNUM_COMPLEX
        sum.even -= sums[2 * j + 1][i].odd;
        sum.odd += sums[2 * j + 1][i].even;
#endif
        products->vectors[j][i] = sum;
    }
}

INLINE void store_products(const gemm_tile *tile, global element *to, vector products) {
    products = scale_all(tile->alpha, products);
    store_vector(to, products + (equals(tile->beta, 0) ? 0 : scale_all(tile->beta, load_vector(to))));
}

/* How far inside the triangle, off its diagonal, the nearest and the furthest corner of a block lie. */
INLINE long2 depth_inside(const gemm_tile *tile, int row, int column, int rows, int columns) {
    const long first = row - column - tile->triangle.diagonal;
    const long2 range = (long2)(first - (columns - 1), first + (rows - 1));
    return !TRIANGLE ? 1 : tile->triangle.sign > 0 ? range : -range.yx;
}

INLINE bool is_whole(const gemm_tile *tile, int row, int column, int rows, int columns) {
    return row + rows <= tile->a.lines && column + columns <= tile->b.lines && tile->row_stride == 1 &&
           depth_inside(tile, row, column, rows, columns).x > 0;
}

INLINE void store_edge(const gemm_tile *tile, int row, int column, const block products) {
    const int rows = min(EACH_M, tile->a.lines - row);
    ROLLED for (int j = 0; j < min(EACH_N, tile->b.lines - column); j++)
        ROLLED for (int i = 0; i < rows; i += SQUARE) {
        if (is_whole(tile, row + i, column + j, SQUARE, 1))
            store_products(tile, tile->c + row + i + (column + j) * tile->column_stride,
                           products.vectors[j][i / SQUARE]);
        else if (depth_inside(tile, row + i, column + j, SQUARE, 1).y >= 0)
            ROLLED for (int e = i; e < min(i + SQUARE, rows); e++)
                store_product(tile, row + e, column + j, products.elements[j][e]);
    }
}

INLINE void add_block(const gemm_tile *tile, int row, int column, local const vector *a, local const real *b,
                      long start, int depth, fetching later) {
    global element *c = tile->c + row * tile->row_stride + column * tile->column_stride;
    UNROLL for (int j = 0; j < EACH_N; j++) {
        UNROLL for (int i = 0; i <= EACH_M; i += 64 / sizeof(element)) {
            prefetch_line(c + j * tile->column_stride + min(i, EACH_M - 1));
        }
    }
    block products;
    multiply_strips(&products, a, b, depth, later);
#if STRUCTURED
    vector total = 0;
    UNROLL for (int e = 0; e < EACH_N * VECTORS; e++) {
        total += products.vectors[e / VECTORS][e % VECTORS];
    }
    if (has_nan(sum_of_elements(total))) {
        ROLLED for (int e = 0; e < EACH_M * EACH_N; e++) {
            store_without_gaps(tile, row + e % EACH_M, column + e / EACH_M, start, start + depth);
        }
        return;
    }
#endif
    if (!is_whole(tile, row, column, EACH_M, EACH_N)) {
        store_edge(tile, row, column, products);
        return;
    }
    UNROLL for (int e = 0; e < EACH_N * VECTORS; e++) {
        store_products(tile, c + e / VECTORS * tile->column_stride + e % VECTORS * SQUARE,
                       products.vectors[e / VECTORS][e % VECTORS]);
    }
}

INLINE void add_slab(const gemm_tile *tile, local const element *a_strips, local element *b_strips,
                     long start, int depth) {
    for (int first = 0; first < tile->b.lines; first += B_LINES) {
        const int lines = min(tile->b.lines - first, B_LINES);
        if (depth_inside(tile, 0, first, tile->a.lines, lines).y < 0)
            continue;
        global const stored_factor *from = tile->b.origin + start * tile->b.along + first * tile->b.across;
        global const stored_factor *next = first + lines < tile->b.lines
                                               ? from + lines * tile->b.across
                                               : tile->b.origin + (start + depth) * tile->b.along;
        pack_b(b_strips, &tile->b, from, lines, depth);
        for (int strip = 0, number = 0; strip * EACH_N < lines; strip++)
            for (int row = 0, column = first + strip * EACH_N; row < tile->a.lines; row += EACH_M)
                if (depth_inside(tile, row, column, EACH_M, EACH_N).y >= 0)
                    add_block(tile, row, column, (local const vector *)(a_strips + row * TILE_K),
                              (local const real *)(b_strips + strip * B_STRIP), start, depth,
                              share_of(&tile->b, next, number++));
    }
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local element a_strips[TILE_M * TILE_K] ALIGNED, b_strips[B_LINES / EACH_N * B_STRIP] ALIGNED;
    TAKE_FACTORS;
    if (!c)
        return;
    gemm_tile tile = LOCATE_TILE(TRIANGLE ? paired_group() : get_group_id(0));
    const long slab = DIVIDE_UP(tile.depth, max(1L, DIVIDE_UP(tile.depth, TILE_K)) * SQUARE) * SQUARE;
    for (long start = 0; tile.is_wanted && (start == 0 || start < tile.depth);
         start += max(1L, slab), tile.beta = ONE) {
        const int depth = min(tile.depth - start, slab);
        pack_a(a_strips, &tile.a, start, depth);
        add_slab(&tile, a_strips, b_strips, start, depth);
    }
}
