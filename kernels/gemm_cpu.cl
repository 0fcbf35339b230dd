/* GEMM on one core. A slab of A is packed in strips for the second-level cache, and B a few strips at a time.
 * EACH_M x EACH_N sums stay in vectors of WIDTH reals, and go to C after each slab. A complex strip of A is a
 * real one of twice the length, which the real and imaginary parts of B multiply in turn. */
#include "gemm_common.cl"

#define VECTORS (EACH_M * PARTS / WIDTH)
#define B_LINES (8 * EACH_N)

/* A deep B keeps its orientation, so that packing it is a plain copy. */
#define B_AT(line, k) (B_DEEP ? (line) * (TILE_K + 16) + (k) : (k)*B_LINES + (line))

/* Lines of A that are packed together; more deep ones would compete for a set of the cache. */
#define A_RUN (A_DEEP && EACH_M % 4 == 0 ? 4 : EACH_M)

/* Runs are too short for the processor to foresee the next. */
#define AHEAD 6

typedef real vector __attribute__((ext_vector_type(WIDTH), may_alias));
typedef vector loose_vector __attribute__((aligned(sizeof(real))));

INLINE void pack_a(local element *restrict strips, const gemm_panel *panel, long start, int depth) {
    global const element *restrict from = panel->origin + start * panel->along;
    const int whole = (A_DEEP ? panel->along : panel->across) == 1 ? panel->lines / EACH_M : 0;
    for (int outer = 0; outer < (A_DEEP ? whole * EACH_M / A_RUN : depth); outer++)
        for (int inner = 0; inner < (A_DEEP ? depth : whole); inner++) {
            const long first = (A_DEEP ? outer : inner) * A_RUN, k = A_DEEP ? inner : outer;
            element values[A_RUN];
            UNROLL for (int i = 0; i < A_RUN; i++) {
                global const element *own =
                    from + (A_DEEP ? (first + i) * panel->across + k : k * panel->along + first + i);
                if (!A_DEEP && i * sizeof(element) % 64 == 0)
                    prefetch_line(own + AHEAD * panel->along);
                values[i] = *own;
            }
            UNROLL for (int i = 0; i < A_RUN; i++) {
                strips[((ulong)first / EACH_M * TILE_K + k) * EACH_M + (ulong)first % EACH_M + i] =
                    conjugate_if(A_CONJUGATE, values[i]);
            }
        }
    for (int line = whole * EACH_M; line < DIVIDE_UP(panel->lines, EACH_M) * EACH_M; line++)
        for (int k = 0; k < depth; k++)
            strips[(line / EACH_M * TILE_K + k) * EACH_M + line % EACH_M] =
                line < panel->lines ? conjugate_if(A_CONJUGATE, from[line * panel->across + k * panel->along])
                                    : 0;
}

INLINE void copy_run(local element *restrict to, global const element *restrict from, long stride,
                     int length) {
    for (int i = 0; i < length; i++)
        to[i] = conjugate_if(B_CONJUGATE, from[i * stride]);
}

INLINE void pack_b(local element *restrict strips, const gemm_panel *panel, int first, long start,
                   int depth) {
    global const element *restrict from = panel->origin + first * panel->across + start * panel->along;
    const int lines = min(panel->lines - first, B_LINES);
    const long near = B_DEEP ? panel->along : panel->across, far = B_DEEP ? panel->across : panel->along;
    const int run = B_DEEP ? TILE_K : B_LINES, length = B_DEEP ? depth : lines;
    for (int outer = 0; outer < (B_DEEP ? lines : depth); outer++, from += far) {
        local element *to = strips + (B_DEEP ? B_AT(outer, 0) : B_AT(0, outer));
        for (int i = 0; i < run; i += 64 / sizeof(element))
            prefetch_line(from + (B_DEEP ? 1 : AHEAD) * far + i);
        if (near == 1 && length == run)
            copy_run(to, from, 1, run);
        else
            copy_run(to, from, near, length);
    }
    for (int line = lines; line % EACH_N; line++)
        for (int k = 0; k < depth; k++)
            strips[B_AT(line, k)] = 0;
}

typedef union block {
    vector vectors[EACH_N][VECTORS];
    element elements[EACH_N][EACH_M];
} block;

INLINE void multiply_strips(block *products, local const vector *a, local const real *b, int depth) {
    vector sums[EACH_N * PARTS][VECTORS];
    UNROLL for (int e = 0; e < EACH_N * PARTS * VECTORS; e++) {
        sums[e / VECTORS][e % VECTORS] = 0;
    }
#pragma unroll 4
    for (long k = 0; k < depth; k++) {
        UNROLL for (int j = 0; j < EACH_N * PARTS; j++) {
            UNROLL for (int i = 0; i < VECTORS; i++) {
                sums[j][i] =
                    fma(a[k * VECTORS + i], (vector)b[B_AT(j / PARTS, k) * PARTS + j % PARTS], sums[j][i]);
            }
        }
    }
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

#if CLNUM_COMPLEX
#define IS_REAL(factor) ((factor).y == 0)
#define REAL_OF(factor) (factor).x
#else
#define IS_REAL(factor) true
#define REAL_OF(factor) (factor)
#endif

INLINE void add_block(const gemm_tile *tile, int row, int column, local const vector *a, local const real *b,
                      int depth) {
    /* How far inside the triangle the block's nearest and furthest corners lie. */
    const long inside = tile->triangle.sign * (row - column - tile->triangle.diagonal),
               reach = EACH_M + EACH_N;
    if (TRIANGLE && inside < -reach)
        return;
    global element *c = tile->c + row * tile->row_stride + column * tile->column_stride;
    UNROLL for (int j = 0; j < EACH_N; j++) {
        prefetch_line(c + j * tile->column_stride);
        prefetch_line(c + j * tile->column_stride + EACH_M - 1);
    }
    block products;
    multiply_strips(&products, a, b, depth);
    if (row + EACH_M <= tile->a.lines && column + EACH_N <= tile->b.lines && tile->row_stride == 1 &&
        (!TRIANGLE || inside > reach) && IS_REAL(tile->alpha) && IS_REAL(tile->beta)) {
        UNROLL for (int e = 0; e < EACH_N * VECTORS; e++) {
            global loose_vector *to =
                (global loose_vector *)(c + e / VECTORS * tile->column_stride) + e % VECTORS;
            const vector value = REAL_OF(tile->alpha) * products.vectors[e / VECTORS][e % VECTORS];
            *to = equals(tile->beta, 0) ? value : fma(*to, (vector)(REAL_OF(tile->beta)), value);
        }
        return;
    }
    const block copy = products;
    _Pragma("nounroll") for (int j = 0; j < min(EACH_N, tile->b.lines - column); j++)
        _Pragma("nounroll") for (int i = 0; i < min(EACH_M, tile->a.lines - row); i++)
            store_product(tile, row + i, column + j, copy.elements[j][i]);
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local element a_strips[TILE_M * TILE_K] ALIGNED, b_strips[B_LINES * (TILE_K + 16)] ALIGNED;
    if (!c)
        return;
    gemm_tile tile = LOCATE_TILE(get_group_id(0));
    for (long start = 0; tile.is_wanted && (start == 0 || start < tile.depth);
         start += TILE_K, tile.beta = ONE) {
        const int depth = min(tile.depth - start, (long)TILE_K);
        pack_a(a_strips, &tile.a, start, depth);
        for (int column = 0; column < tile.b.lines; column += EACH_N) {
            if (column % B_LINES == 0)
                pack_b(b_strips, &tile.b, column, start, depth);
            for (int row = 0; row < tile.a.lines; row += EACH_M)
                add_block(&tile, row, column, (local const vector *)(a_strips + row * TILE_K),
                          (local const real *)(b_strips + B_AT(column % B_LINES, 0)), depth);
        }
    }
}
