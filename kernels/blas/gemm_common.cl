/* What every GEMM kernel does before and after its products: find its TILE_M x TILE_N tile, and store the
 * result. Every method gets these settings:
 * - TILE_M, TILE_N, TILE_K, EACH_M, EACH_N: its tiling; with CUTS_TILES, the first two are only bounds
 * - A_DEEP, B_DEEP: k is that factor's closer direction in memory; A_CONJUGATE, B_CONJUGATE
 * - TRIANGLE: only one of C is stored; STRUCTURED: the factors were expanded with zeros
 * - EXTRA: what `extra` holds; REFUSED_ROWS: of the tile that one refusal is for; RATIOS: as in blas/ratio.cl

 * - FACTOR_FORMAT, RESULT_FORMAT: if A and B, or C, are stored in a type of common/narrow_types.cl, its name
 */
#include "blas/arithmetic.cl"
#include "blas/gemm_shape.h"
#include "blas/ratio.cl"

#if defined FACTOR_FORMAT || defined RESULT_FORMAT
#include "common/narrow_types.cl"
#endif

#ifdef FACTOR_FORMAT
typedef ushort stored_factor;
typedef uint2 factor_bits;
#define from_factor JOIN(clnum_from_, FACTOR_FORMAT)
#define NARROW_FACTORS 1
#else
typedef element stored_factor;
typedef uint4 factor_bits;
#define from_factor(value) (value)
#define NARROW_FACTORS 0
#endif

#ifdef RESULT_FORMAT
typedef ushort stored_result;
#define from_result JOIN(clnum_from_, RESULT_FORMAT)
#define to_result JOIN(clnum_to_, RESULT_FORMAT)
#define NARROW_RESULT 1
#else
typedef element stored_result;
#define from_result(value) (value)
#define to_result(value) (value)
#define NARROW_RESULT 0
#endif

#define GEMM_ARGUMENTS                                                                                       \
    global const stored_factor *a, long a_offset, global const stored_factor *b, long b_offset,              \
        global stored_result *c, long c_offset, global ulong *extra, long extra_offset, element alpha,       \
        element beta, gemm_shape shape AND_RATIOS
#define TAKE_FACTORS                                                                                         \
    APPLY_RATIO(alpha, first);                                                                               \
    APPLY_RATIO(beta, second);                                                                               \
    LEAVE_IF(TRIANGLE &&equals(alpha, 0) && equals(beta, 1))
#define LOCATE_TILE(index)                                                                                   \
    locate_tile(index, a + a_offset, b + b_offset, c + c_offset, extra + extra_offset, alpha, beta, &shape)

#define INDEXED (EXTRA == EXTRA_OFFSETS || EXTRA == EXTRA_SWAPPED_OFFSETS)
#define PARTS (1 + CLNUM_COMPLEX)
#define CHUNK (16 / (int)sizeof(element))

typedef union __attribute__((may_alias)) chunk {
    uint4 bits;
    element of[CHUNK];
} chunk;

/* As many numbers of A or B. */
typedef union __attribute__((may_alias)) factor_chunk {
    factor_bits bits;
    stored_factor of[CHUNK];
} factor_chunk;

#if CUTS_TILES
#define TILE_ROWS (int)shape->tile_m
#define TILE_COLUMNS (int)shape->tile_n
#else
#define TILE_ROWS TILE_M
#define TILE_COLUMNS TILE_N
#endif

/* Groups that run together share a band of this many tiles of A. */
#define BAND 8

/* The part of A or B that a tile needs. */
typedef struct gemm_panel {
    global const stored_factor *origin;
    long across, along;
    int lines; /* that exist */
} gemm_panel;

typedef struct gemm_tile {
    gemm_panel a, b;
    global stored_result *c;
    long row_stride, column_stride, depth;
    element alpha, beta;
    long row, column, item, start;
    uint product;
    gemm_triangle triangle;
    ulong refusals; /* from this tile's first column on */
    bool is_wanted;
#if STRUCTURED
    gemm_bands bands;
#endif
} gemm_tile;

INLINE gemm_panel panel_at(global const stored_factor *matrix, gemm_strides strides, long first, long depth,
                           int lines) {
    const gemm_panel panel = {matrix + first * strides.across + depth * strides.along, strides.across,
                              strides.along, lines};
    return panel;
}

/* Where matrix `which`, of A, B and C, starts for an item of the batch. */
INLINE long item_offset(global const ulong *extra, int which, long item, long stride) {
    if (INDEXED)
        return extra[3 * item + (which < 2 && EXTRA == EXTRA_SWAPPED_OFFSETS ? 1 - which : which)];
    return item * stride;
}

INLINE bool is_skipped(long offset) {
    return INDEXED && offset == SKIPPED_ITEM;
}

INLINE long refusal_index(const gemm_tile *tile, const gemm_shape *shape) {
    return (tile->product * DIVIDE_UP(shape->n, SPLIT_LINES) + tile->column / SPLIT_LINES) *
               DIVIDE_UP(shape->m, REFUSED_ROWS) +
           tile->row / REFUSED_ROWS;
}

INLINE gemm_tile locate_tile(uint index, global const stored_factor *a, global const stored_factor *b,
                             global stored_result *c, global const ulong *extra, element alpha, element beta,
                             const gemm_shape *shape) {
    const uint down = DIVIDE_UP(shape->m, TILE_ROWS), across = DIVIDE_UP(shape->n, TILE_COLUMNS);
    const uint product = index / (down * across), number = index % (down * across);
    const uint band = number / across / BAND * BAND, height = min(down - band, (uint)BAND),
               within = number - band * across;
    gemm_tile tile = {.row_stride = shape->c.across,
                      .column_stride = shape->c.along,
                      .beta = beta,
                      .row = (long)(band + within % height) * TILE_ROWS,
                      .column = (long)(within / height) * TILE_COLUMNS,
                      .item = product / (uint)shape->slices,
                      .start = product % (uint)shape->slices * shape->slice_depth,
                      .product = product,
                      .triangle = shape->triangle};
    tile.depth = equals(alpha, 0) ? 0 : min(shape->slice_depth, shape->k - tile.start);
    tile.alpha = tile.depth ? alpha : NO_TERMS;
    tile.a = panel_at(a + item_offset(extra, 0, tile.item, shape->a.batch), shape->a, tile.row, tile.start,
                      min(shape->m - tile.row, (long)TILE_ROWS));
    tile.b = panel_at(b + item_offset(extra, 1, tile.item, shape->b.batch), shape->b, tile.column, tile.start,
                      min(shape->n - tile.column, (long)TILE_COLUMNS));
    tile.c = c + item_offset(extra, 2, product, shape->c.batch) + tile.row * shape->c.across +
             tile.column * shape->c.along;
    tile.triangle.diagonal += tile.column - tile.row;
    tile.is_wanted = !TRIANGLE || (tile.triangle.sign > 0 ? tile.triangle.diagonal < TILE_ROWS
                                                          : tile.triangle.diagonal > -TILE_COLUMNS);
    tile.is_wanted &= !is_skipped(item_offset(extra, 2, product, shape->c.batch));
#if STRUCTURED
    tile.bands.a = gemm_band_from(shape->bands.a, tile.row, tile.start);
    tile.bands.b = gemm_band_from(shape->bands.b, tile.column, tile.start);
#endif
    if (EXTRA == EXTRA_REFUSALS && tile.is_wanted) {
        tile.refusals = extra[refusal_index(&tile, shape)];
        tile.is_wanted = tile.refusals;
    }
    return tile;
}

/* Whether whole chunks can be read along k if `deep`, else across the lines. */
INLINE bool has_chunks(const gemm_panel *panel, bool deep) {
    return (deep ? panel->along : panel->across) == 1 && (size_t)panel->origin % sizeof(factor_chunk) == 0 &&
           (deep ? panel->across : panel->along) % CHUNK == 0;
}

INLINE void store_product(const gemm_tile *tile, int row, int column, element product) {
    const long off_diagonal = row - column - tile->triangle.diagonal;
    if (row >= tile->a.lines || column >= tile->b.lines ||
        (TRIANGLE && tile->triangle.sign * off_diagonal < 0))
        return;
    if (EXTRA == EXTRA_REFUSALS &&
        !(tile->refusals >> (tile->column + column) % SPLIT_LINES / REFUSED_COLUMNS * 8 & 1))
        return;
    const bool is_real = CLNUM_COMPLEX && TRIANGLE && tile->triangle.hermitian && off_diagonal == 0;
    global stored_result *to = tile->c + row * tile->row_stride + column * tile->column_stride;
    element value = scaled(tile->alpha, product);
    if (equals(tile->beta, 0))
        value += 0; /* the reference's sums start from +0 */
    else
        value += scaled(tile->beta, is_real ? real_part(*to) : from_result(*to));
    *to = to_result(is_real ? real_part(value) : value);
}

#if STRUCTURED
#include "blas/gemm_band.cl"

/* Inlined among a kernel's own loops, this one can crash the compiler of PoCL 3. */
#if CLNUM_PTX
#define COLD INLINE
#else
#define COLD static __attribute__((noinline))
#endif
COLD element sum_of_terms(global const element *a, long a_step, global const element *b, long b_step,
                          long2 depths, long2 real_at) {
    element sum = 0;
    ROLLED for (long k = depths.x; k < depths.y; k++) {
        sum = add_term(real_at, k, conjugate_if(A_CONJUGATE, a[k * a_step]),
                       conjugate_if(B_CONJUGATE, b[k * b_step]), sum);
    }
    return sum;
}

/* The zeros with which a factor was expanded can spoil a sum only by making it NaN. A kernel that finds one
 * stores its sums by a plain loop instead, which leaves those zeros out. */
INLINE void store_without_gaps(const gemm_tile *tile, int row, int column, long start, long end) {
    if (row < tile->a.lines && column < tile->b.lines)
        store_product(tile, row, column,
                      sum_of_terms(tile->a.origin + row * tile->a.across, tile->a.along,
                                   tile->b.origin + column * tile->b.across, tile->b.along,
                                   shared_depths(&tile->bands, row, column, start, end),
                                   real_depths(&tile->bands, row, column)));
}
#endif

/* Whether the whole tile is stored, down its columns. */
INLINE bool stores_whole(const gemm_tile *tile) {
    return EXTRA != EXTRA_REFUSALS && tile->a.lines == TILE_M && tile->b.lines == TILE_N &&
           tile->row_stride == 1 &&
           (!TRIANGLE || tile->triangle.diagonal >= TILE_M || tile->triangle.diagonal <= -TILE_N);
}

/* And whether it is in aligned runs. */
INLINE bool stores_runs(const gemm_tile *tile) {
    return !NARROW_RESULT && stores_whole(tile) &&
           ((size_t)tile->c | tile->column_stride * sizeof(element)) % 16 == 0;
}

/* Stores a union with `bits` and elements `of`, in such a tile. */
#define STORE_RUN(type, tile, row, column, run)                                                              \
    do {                                                                                                     \
        global type *to = (global type *)((tile)->c + (row) + (column) * (tile)->column_stride);             \
        type old = {0}, result = run;                                                                        \
        if (!equals((tile)->beta, 0))                                                                        \
            old.bits = to->bits;                                                                             \
        UNROLL for (int e = 0; e < (int)(sizeof(type) / sizeof(element)); e++) {                             \
            result.of[e] = scaled((tile)->alpha, result.of[e]) + scaled((tile)->beta, old.of[e]);            \
        }                                                                                                    \
        to->bits = result.bits;                                                                              \
    } while (0)
