/* Adds the products of the slices of k, in a fixed order. They lie dense at `a`, and alpha is in them. A
 * group takes TILE_M rows of one column. */
#include "blas/gemm_common.cl"

#define LANES (THREADS > TILE_M ? THREADS / TILE_M : 1)

/* Of ROWS rows, THREADS apart, whose loads are in flight together. */
#define ROWS (LANES > 1 ? 1 : 4)

INLINE void sum_rows(element sums[ROWS], const gemm_tile *tile, long m, int row, uint lane) {
    global const element *from = tile->a.origin + row + tile->column * m;
    const long depth = row < tile->a.lines && tile->is_wanted ? tile->depth : 0;
#pragma unroll 4
    for (long slice = lane; slice < depth; slice += LANES)
        UNROLL for (int i = 0; i < ROWS; i++) {
            sums[i] += from[slice * tile->a.along + min(i * THREADS, tile->a.lines - 1 - row)];
        }
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local element parts[THREADS];
    TAKE_FACTORS;
    if (!c)
        return;
    alpha = equals(alpha, 0) ? 0 : ONE;
    const gemm_tile tile = LOCATE_TILE(get_group_id(0));
    const uint thread = thread_index();
#if LANES > 1
    element own = 0;
    sum_rows(&own, &tile, shape.m, thread % TILE_M, thread / TILE_M);
    parts[thread] = own;
    sync_local();
    element sum = 0;
    for (int lane = 0; lane < LANES && thread < TILE_M; lane++)
        sum += parts[lane * TILE_M + thread];
    store_product(&tile, thread, 0, sum);
    end_group();
#else
    for (int first = thread; first < tile.a.lines; first += ROWS * THREADS) {
        element sums[ROWS] = {0};
        sum_rows(sums, &tile, shape.m, first, 0);
        UNROLL for (int i = 0; i < ROWS; i++) {
            store_product(&tile, first + i * THREADS, 0, sums[i]);
        }
    }
#endif
}
