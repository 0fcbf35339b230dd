/* Adds the products of the slices of k, in a fixed order. They lie dense at `a`, and alpha is in them. A
 * group takes TILE_M rows of one column. */
#include "gemm_common.cl"

#define LANES (THREADS > TILE_M ? THREADS / TILE_M : 1)

INLINE element sum_of_lane(const gemm_tile *tile, long m, int row, uint lane) {
    global const element *from = tile->a.origin + row + tile->column * m;
    const long depth = row < tile->a.lines && tile->is_wanted ? tile->depth : 0;
    element sum = 0;
#pragma unroll 4
    for (long slice = lane; slice < depth; slice += LANES)
        sum += from[slice * tile->a.along];
    return sum;
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local element parts[THREADS];
    if (!c)
        return;
    const gemm_tile tile = LOCATE_TILE(get_group_id(0));
    const uint thread = thread_index();
#if LANES > 1
    parts[thread] = sum_of_lane(&tile, shape.m, thread % TILE_M, thread / TILE_M);
    sync_local();
    element sum = 0;
    for (int lane = 0; lane < LANES && thread < TILE_M; lane++)
        sum += parts[lane * TILE_M + thread];
    store_product(&tile, thread, 0, sum);
    end_group();
#else
    for (int first = thread; first < tile.a.lines; first += 4 * THREADS) {
        element sums[4];
        UNROLL for (int i = 0; i < 4; i++) {
            sums[i] = sum_of_lane(&tile, shape.m, first + i * THREADS, 0);
        }
        UNROLL for (int i = 0; i < 4; i++) {
            store_product(&tile, first + i * THREADS, 0, sums[i]);
        }
    }
#endif
}
