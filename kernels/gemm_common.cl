/* What every GEMM kernel does before and after its products: find its TILE_M x TILE_N tile, and store the
 * result. */
#include "arithmetic.cl"
#include "gemm_shape.h"

#define GEMM_ARGUMENTS                                                                                       \
    global const element *a, long a_offset, global const element *b, long b_offset, global element *c,       \
        long c_offset, element alpha, element beta, gemm_shape shape
#define LOCATE_TILE() locate_tile(a + a_offset, b + b_offset, c + c_offset, alpha, beta, &shape)

/* Groups that run together share a band of this many tiles of A. */
#define BAND 8

/* The part of A or B that a tile needs. */
typedef struct gemm_panel {
    global const element *origin;
    long across, along;
    int lines; /* that exist */
} gemm_panel;

typedef struct gemm_tile {
    gemm_panel a, b;
    global element *c;
    long row_stride, column_stride, depth;
    element alpha, beta;
} gemm_tile;

INLINE gemm_panel panel_at(global const element *matrix, gemm_strides strides, long item, long first,
                           long depth, int lines) {
    const gemm_panel panel = {matrix + item * strides.batch + first * strides.across + depth * strides.along,
                              strides.across, strides.along, lines};
    return panel;
}

INLINE gemm_tile locate_tile(global const element *a, global const element *b, global element *c,
                             element alpha, element beta, const gemm_shape *shape) {
    const uint down = DIVIDE_UP(shape->m, TILE_M), across = DIVIDE_UP(shape->n, TILE_N);
    const uint product = (uint)get_group_id(0) / (down * across),
               tile = (uint)get_group_id(0) % (down * across);
    const uint band = tile / across / BAND * BAND, height = min(down - band, (uint)BAND),
               within = tile - band * across;
    const long row = (long)(band + within % height) * TILE_M, column = (long)(within / height) * TILE_N;
    const long item = product / (uint)shape->slices,
               start = product % (uint)shape->slices * shape->slice_depth;
    const long depth = equals(alpha, 0) ? 0 : min(shape->slice_depth, shape->k - start);
    const gemm_tile found = {panel_at(a, shape->a, item, row, start, min(shape->m - row, (long)TILE_M)),
                             panel_at(b, shape->b, item, column, start, min(shape->n - column, (long)TILE_N)),
                             c + product * shape->c.batch + row * shape->c.across + column * shape->c.along,
                             shape->c.across,
                             shape->c.along,
                             depth,
                             depth ? alpha : 0,
                             beta};
    return found;
}

/* Whether whole chunks of 16 bytes can be read along k if `deep`, else across the lines. */
INLINE bool has_chunks(const gemm_panel *panel, bool deep) {
    return (deep ? panel->along : panel->across) == 1 && (size_t)panel->origin % 16 == 0 &&
           (deep ? panel->across : panel->along) * sizeof(element) % 16 == 0;
}

INLINE void store_product(const gemm_tile *tile, int row, int column, element product) {
    if (row >= tile->a.lines || column >= tile->b.lines)
        return;
    global element *to = tile->c + row * tile->row_stride + column * tile->column_stride;
    const element value = scaled(tile->alpha, product);
    *to = equals(tile->beta, 0) ? value : value + scaled(tile->beta, *to);
}
