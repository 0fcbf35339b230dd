/* Float GEMM on the bf16 matrix units, from what blas/gemm_pack.cl leaves at `a`. Of the nine products of
 * parts, the three smallest are below the rounding error. The units truncate, so they sum only one slab,
 * smallest terms first, and ordinary additions do the rest. A warp with a sum that is not finite stores
 * nothing, and leaves its columns to the plain kernel. STAGES pairs of slabs are in flight. */
#include "arch/lanes.cl"
#include "blas/gemm_common.cl"
#include "blas/gemm_planes.cl"
#include "blas/gemm_unit_sums.cl"

#define STAGE_BYTES (2 * SPLIT_SLAB_BYTES)

/* With parts 0, 1 and 2 from high to low, (a0 + a1 + a2)(b0 + b1 + b2) is summed as
 * a0 b2 + a2 b0 + a1 b1 + a1 b0 + a0 b1 + a0 b0. Hexadecimal digit t, from the right, is the part in term t.
 */
#define TERMS 6
#define A_PART(term) (0x001120 >> 4 * (term) & 3)
#define B_PART(term) (0x010102 >> 4 * (term) & 3)

#if CLNUM_PTX
#include "arch/slab_ring.cl"

/* Returns the scale of the sums. */
INLINE float multiply_slab(float *sums, slab_ring *ring, global const uint4 *a, global const uint4 *b) {
    await_stage(ring, true);
    await_turn();
    begin_products(sums);
    const uint whole = stage_of(ring), halved = whole + SPLIT_SLAB_BYTES + ring->own_half * 8 * PLANE_CHUNKS;
    UNROLL for (int i = 0; i < 2 * TERMS; i++) {
        add_products(sums, packed_block(whole + A_PART(i / 2) * 16 * PLANE_CHUNKS, i % 2),
                     packed_block(halved + B_PART(i / 2) * 16 * PLANE_CHUNKS, i % 2), i > 0, 0, 0);
    }
    commit_products();
    pass_turn();
    const float scale =
        read_stage(ring, 16 * SCALE_CHUNK) * read_stage(ring, SPLIT_SLAB_BYTES + 16 * SCALE_CHUNK);
    end_products(sums);
    free_stage(ring, ring->turn++, true);
    return scale;
}

INLINE void fill_stage(slab_ring *ring, global const uint4 *a, global const uint4 *b) {
    begin_copies(ring);
    copy_to_stage(ring, 0, a, SPLIT_SLAB_BYTES);
    copy_to_stage(ring, SPLIT_SLAB_BYTES, b, SPLIT_SLAB_BYTES);
    ring->turn++;
}
#else
/* The portable forms, which let any device test the rest. */
typedef int slab_ring;
#define open_ring(stages, barriers, fillers) 0

INLINE float8 numbers_of(global const uint4 *slab, int part, int line, int chunk) {
    return as_float8(convert_uint8(as_ushort8(slab[part * PLANE_CHUNKS + packed_chunk(line, chunk)])) << 16);
}

INLINE float multiply_slab(float *sums, slab_ring *ring, global const uint4 *a, global const uint4 *b) {
    ROLLED for (int sum = 0; sum < SUMS; sum++) {
        float8 eight = 0;
        ROLLED for (int i = 0; i < 4 * TERMS; i++) {
            eight += numbers_of(a, A_PART(i / 4), sum_place(sum).x, i % 4) *
                     numbers_of(b, B_PART(i / 4), sum_place(sum).y, i % 4);
        }
        sums[sum] = dot(eight.lo + eight.hi, (float4)1);
    }
    return as_float(a[SCALE_CHUNK].x) * as_float(b[SCALE_CHUNK].x);
}
#endif

INLINE void compute_tile(const gemm_tile *tile, const gemm_shape *shape, global const uint4 *packed,
                         global ulong *refusals, slab_ring *ring, local uint *votes) {
    const long a_blocks = DIVIDE_UP(shape->m, TILE_M), all_slabs = DIVIDE_UP(shape->k, TILE_K);
    packed += (tile->item * (a_blocks + DIVIDE_UP(shape->n, TILE_N)) * all_slabs + tile->start / TILE_K) *
              SLAB_CHUNKS;
    global const uint4 *a = packed + tile->row / TILE_M * all_slabs * SLAB_CHUNKS,
                       *b = packed + (a_blocks + tile->column / TILE_N) * all_slabs * SLAB_CHUNKS;
    const int slabs = tile->is_wanted ? DIVIDE_UP(tile->depth, TILE_K) : 0;
#if CLNUM_PTX
    if (thread_index() >= CONSUMERS) {
        for (int slab = 0; slab < slabs && thread_index() == CONSUMERS; slab++)
            fill_stage(ring, a + (long)slab * SLAB_CHUNKS, b + (long)slab * SLAB_CHUNKS);
        return;
    }
#endif
    float totals[SUMS] = {0}, sums[SUMS] = {0}, probe = 0;
    for (int slab = 0; slab < slabs; slab++) {
        const float scale =
            multiply_slab(sums, ring, a + (long)slab * SLAB_CHUNKS, b + (long)slab * SLAB_CHUNKS);
        FOR_SUMS (int i = 0; i < SUMS; i++) {
            totals[i] = fma(sums[i], scale, totals[i]);
        }
    }
    FOR_SUMS (int i = 0; i < SUMS; i++) {
        probe = fma(totals[i], 0.0f, probe);
    }
    const bool refused = union_in_warp(isnan(probe), votes);
    if (thread_index() % 32 == 0)
        ((global uchar *)(refusals + refusal_index(tile, shape)))[thread_index() / 32] = refused;
    if (tile->is_wanted && !refused)
        store_unit_sums(tile, totals);
}

/* With fewer groups than tiles, the copies for a group's next tile run while it stores the last. */
KERNEL void gemm(GEMM_ARGUMENTS) {
    local uint4 stages[CLNUM_PTX ? STAGES * 2 * SLAB_CHUNKS : 1] ALIGNED;
    local ulong barriers[2 * STAGES];
    local uint votes[CLNUM_PTX ? 1 : THREADS];
    TAKE_FACTORS;
    if (!c)
        return;
    slab_ring ring = open_ring(stages, barriers, 1);
    const uint tiles = DIVIDE_UP(shape.m, TILE_M) * DIVIDE_UP(shape.n, TILE_N) * shape.batch * shape.slices;
    uint index = get_group_id(0);
#if CLNUM_PTX
    if (thread_index() / 128 == 1)
        pass_turn();
#endif
    do {
        const gemm_tile tile = LOCATE_TILE(index);
        compute_tile(&tile, &shape, (global const uint4 *)(a + a_offset), extra + extra_offset, &ring, votes);
    } while (CLNUM_PTX && (index += get_num_groups(0)) < tiles);
    end_group();
}
