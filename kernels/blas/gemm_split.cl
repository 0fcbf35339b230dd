/* Float GEMM on the bf16 matrix units, from what blas/gemm_pack.cl leaves at `a`. Of the nine products of
 * parts, the three smallest are below the rounding error. The units truncate, so they sum only a slab or a
 * step of it, smallest terms first, and ordinary additions do the rest. Where a sum is not finite, nothing is
 * stored, and those columns are left to the plain kernel. GROUP_UNITS is as in arch/unit_sums.cl, and STAGES
 * slabs or steps are in flight. */
#include "arch/lanes.cl"
#include "blas/gemm_common.cl"
#include "blas/gemm_planes.cl"
#include "blas/gemm_unit_sums.cl"

/* With parts 0, 1 and 2 from high to low, (a0 + a1 + a2)(b0 + b1 + b2) is summed as
 * a0 b2 + a2 b0 + a1 b1 + a1 b0 + a0 b1 + a0 b0. Hexadecimal digit t, from the right, is the part in term t.
 */
#define TERMS 6
#define WHOLE_PLANE(term) (0x001120 >> 4 * (term) & 3)
#define HALVED_PLANE(term) (0x010102 >> 4 * (term) & 3)

/* The first slab of a tile's lines of A, or of B. */
INLINE global const uint4 *first_slab(const gemm_tile *tile, const gemm_shape *shape,
                                      global const uint4 *packed, bool of_b) {
    const long a_blocks = DIVIDE_UP(shape->m, TILE_M), blocks = a_blocks + DIVIDE_UP(shape->n, TILE_N);
    const long block = tile->item * blocks + (of_b ? a_blocks + tile->column / TILE_N : tile->row / TILE_M);
    return packed + (block * DIVIDE_UP(shape->k, TILE_K) + tile->start / TILE_K) * SLAB_CHUNKS;
}

INLINE int slabs_of(const gemm_tile *tile) {
    return tile->is_wanted ? DIVIDE_UP(tile->depth, TILE_K) : 0;
}

INLINE void add_scaled(float *totals, const float *sums, float scale) {
    FOR_SUMS (int i = 0; i < SUMS; i++) {
        totals[i] = fma(sums[i], scale, totals[i]);
    }
}

INLINE bool are_finite(const float *totals) {
    float probe = 0;
    FOR_SUMS (int i = 0; i < SUMS; i++) {
        probe = fma(totals[i], 0.0f, probe);
    }
    return !isnan(probe);
}

INLINE void store_or_refuse(const gemm_tile *tile, const float *totals, bool refused, global ulong *refusal) {
    if (thread_index() % 32 == 0)
        ((global uchar *)refusal)[thread_index() / 32] = refused;
    if (tile->is_wanted && !refused)
        store_unit_sums(tile, totals);
}

#if GROUP_UNITS
#define STAGE_BYTES (2 * SPLIT_SLAB_BYTES)
#include "arch/slab_ring.cl"

/* Returns the scale of the sums. */
INLINE float multiply_slab(float *sums, slab_ring *ring) {
    await_stage(ring, true);
    await_turn();
    begin_products(sums);
    const uint whole = stage_of(ring), halved = whole + SPLIT_SLAB_BYTES + ring->own_half * 8 * PLANE_CHUNKS;
    UNROLL for (int i = 0; i < 2 * TERMS; i++) {
        add_products(sums, packed_block(whole + WHOLE_PLANE(i / 2) * 16 * PLANE_CHUNKS, i % 2),
                     packed_block(halved + HALVED_PLANE(i / 2) * 16 * PLANE_CHUNKS, i % 2), i > 0, 0, 0);
    }
    commit_products();
    pass_turn();
    const float scale =
        read_stage(ring, 16 * SCALE_CHUNK) * read_stage(ring, SPLIT_SLAB_BYTES + 16 * SCALE_CHUNK);
    end_products(sums);
    free_stage(ring, ring->turn++, true);
    return scale;
}

INLINE void fill_stages(slab_ring *ring, global const uint4 *a, global const uint4 *b, int slabs) {
    for (int slab = 0; slab < slabs; slab++, ring->turn++) {
        begin_copies(ring);
        copy_to_stage(ring, 0, a + (long)slab * SLAB_CHUNKS, SPLIT_SLAB_BYTES);
        copy_to_stage(ring, SPLIT_SLAB_BYTES, b + (long)slab * SLAB_CHUNKS, SPLIT_SLAB_BYTES);
    }
}

/* With fewer groups than tiles, the copies for a group's next tile run while it stores the last. */
KERNEL void gemm(GEMM_ARGUMENTS) {
    local uint4 stages[STAGES * STAGE_BYTES / 16] ALIGNED;
    local ulong barriers[2 * STAGES];
    TAKE_FACTORS;
    if (!c)
        return;
    global const uint4 *packed = (global const uint4 *)(a + a_offset);
    slab_ring ring = open_ring(stages, barriers, 1);
    const uint tiles = DIVIDE_UP(shape.m, TILE_M) * DIVIDE_UP(shape.n, TILE_N) * shape.batch * shape.slices;
    if (thread_index() / 128 == 1)
        pass_turn();
    for (uint index = get_group_id(0); index < tiles; index += get_num_groups(0)) {
        const gemm_tile tile = LOCATE_TILE(index);
        if (thread_index() == CONSUMERS)
            fill_stages(&ring, first_slab(&tile, &shape, packed, false),
                        first_slab(&tile, &shape, packed, true), slabs_of(&tile));
        if (thread_index() >= CONSUMERS)
            continue;
        float totals[SUMS] = {0}, sums[SUMS] = {0};
        for (int slab = 0; slab < slabs_of(&tile); slab++)
            add_scaled(totals, sums, multiply_slab(sums, &ring));
        store_or_refuse(&tile, totals, union_in_warp(!are_finite(totals), 0),
                        extra + extra_offset + refusal_index(&tile, &shape));
    }
}
#else
#define PLANES 3
#include "arch/strip_stream.cl"

INLINE float2 scales_of(const strip_stream *stream, uint step) {
    const size_t at = (size_t)(step / SLAB_STEPS) * SLAB_CHUNKS + SCALE_CHUNK;
    return step < stream->steps ? as_float2((uint2)(stream->whole[at].x, stream->halved[at].x)) : 0;
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local uint4 stages[STAGES * STAGE_CHUNKS] ALIGNED;
    local uint of_warps[THREADS / 32], room[CLNUM_PTX ? 1 : THREADS];
    TAKE_FACTORS;
    if (!c)
        return;
    global const uint4 *packed = (global const uint4 *)(a + a_offset);
    const gemm_tile tile = LOCATE_TILE(get_group_id(0));
    strip_stream stream = {stages, first_slab(&tile, &shape, packed, false),
                           first_slab(&tile, &shape, packed, true), PLANE_CHUNKS,
                           slabs_of(&tile) * SLAB_STEPS};
    float2 next_scales = scales_of(&stream, 0);
    open_stream(&stream);
    float totals[SUMS] = {0};
    for (uint step = 0; step < stream.steps; step++) {
        const float scale = next_scales.x * next_scales.y;
        next_scales = scales_of(&stream, step + 1);
        float sums[SUMS] = {0};
        multiply_step(sums, &stream);
        add_scaled(totals, sums, scale);
    }
    /* Warps share their columns, so all refuse together. */
    store_or_refuse(&tile, totals, union_in_group(!are_finite(totals), of_warps, room),
                    extra + extra_offset + refusal_index(&tile, &shape));
    end_group();
}
#endif
