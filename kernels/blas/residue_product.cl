/* Multiplies packed planes on the int8 matrix units; a task is one tile of one plane. Of residues it stores
 * the sums' residues, in the order of the registers. Of magnitudes it keeps each tile's least sum. STAGES
 * slabs or steps are in flight, and the groups take tasks in turn. */
#include "arch/bytes.cl"
#include "blas/residue_common.cl"

/* The first block of a tile's lines. Conjugation exchanges the two planes of a modulus. */
INLINE global const uint4 *first_block(global const ulong *scratch, const residue_planes *planes, uint plane,
                                       long line, int slabs) {
    return (global const uint4 *)(scratch + planes->at + (plane ^ planes->conjugate) * planes->stride) +
           (line - planes->first_line) / BLOCK_SIDE * slabs * BLOCK_CHUNKS;
}

#if GROUP_UNITS
#define STAGE_BYTES (3 * BLOCK_BYTES)
#include "arch/slab_ring.cl"

INLINE void fill_stages(slab_ring *ring, global const uint4 *a, global const uint4 *b, int slabs) {
    for (int slab = 0; slab < slabs; slab++, ring->turn++) {
        begin_copies(ring);
        copy_to_stage(ring, 0, a + slab * BLOCK_CHUNKS, BLOCK_BYTES);
        copy_to_stage(ring, BLOCK_BYTES, a + (slabs + slab) * BLOCK_CHUNKS, BLOCK_BYTES);
        copy_to_stage(ring, 2 * BLOCK_BYTES, b + slab * BLOCK_CHUNKS, BLOCK_BYTES);
    }
}

#define WHOLE_BLOCK packed_block
#define HALVED_BLOCK packed_block
#define WHOLE_ACROSS 0
#define HALVED_ACROSS 0
#include "arch/ring_products.cl"
#else
#define PLANES 1
#define SLAB_CHUNKS BLOCK_CHUNKS
#define TERMS 1
#define WHOLE_PLANE(term) 0
#define HALVED_PLANE(term) 0
#include "arch/strip_stream.cl"
#define STAGE_BYTES (16 * STAGE_CHUNKS)

INLINE void multiply_lines(int *sums, local uint4 *stages, global const uint4 *a, global const uint4 *b,
                           int slabs) {
    strip_stream stream = {stages, a, b, slabs * BLOCK_CHUNKS, slabs * SLAB_STEPS};
    open_stream(&stream);
    FOR_SUMS (int i = 0; i < SUMS; i++) {
        sums[i] = 0;
    }
    for (uint step = 0; step < stream.steps; step++)
        multiply_step(sums, &stream);
}
#endif

/* The residues of least magnitude. The quotients are exact for sums up to 2^28. */
INLINE void store_residues(const int *sums, constant const modulus *own, global uint4 *to) {
    const int value = own->value, inverse = own->inverse;
    FOR_SUMS (int first = 0; first < SUMS; first += 16) {
        uint residues[16];
        UNROLL for (int i = 0; i < 16; i++) {
            residues[i] = sums[first + i] - value * ((mul_hi(sums[first + i], inverse) + 16) >> 5);
        }
        to[first / 16 * CONSUMERS] = chunk_of_bytes(residues);
    }
}

INLINE void lower_overlap(const int *sums, global int *overlap) {
    int least = INT_MAX;
    FOR_SUMS (int i = 0; i < SUMS; i++) {
        least = min(least, sums[i]);
    }
    atomic_min(overlap, least);
}

KERNEL void gemm(RESIDUE_ARGUMENTS) {
    local uint4 stages[STAGES * STAGE_BYTES / 16] ALIGNED;
#if GROUP_UNITS
    local ulong barriers[2 * STAGES];
#endif
    TAKE_FACTORS;
    if (!c)
        return;
    global const int *list = IN_SCRATCH(int, job.list);
    const uint tiles = job.of_magnitudes ? tiles_of(&shape) : *list,
               tasks = tiles * (job.of_magnitudes ? VERDICT->has_magnitudes : planes_of(VERDICT->level));
    const int slabs = DIVIDE_UP(shape.k, BLOCK_SIDE);
    int sums[SUMS] = {0};
#if GROUP_UNITS
    slab_ring ring = open_ring(stages, barriers, 1);
    if (ring.own_half == 2) {
        for (uint task = get_group_id(0); task < tasks && thread_index() == CONSUMERS;
             task += get_num_groups(0)) {
            const gemm_tile tile = LOCATE_TILE(job.of_magnitudes ? task : list[1 + task % tiles]);
            fill_stages(&ring, first_block(extra + extra_offset, &job.a, task / tiles, tile.row, slabs),
                        first_block(extra + extra_offset, &job.b, task / tiles, tile.column, slabs), slabs);
        }
        return;
    }
#endif
    for (uint task = get_group_id(0); task < tasks; task += get_num_groups(0)) {
        const uint plane = task / tiles;
#if GROUP_UNITS
        multiply_stages(sums, &ring, slabs);
#else
        const gemm_tile tile = LOCATE_TILE(job.of_magnitudes ? task : list[1 + task % tiles]);
        multiply_lines(sums, stages, first_block(extra + extra_offset, &job.a, plane, tile.row, slabs),
                       first_block(extra + extra_offset, &job.b, plane, tile.column, slabs), slabs);
#endif
        if (job.of_magnitudes)
            lower_overlap(sums, IN_SCRATCH(int, job.overlaps) + task);
        else
            store_residues(sums, moduli + plane / PARTS,
                           IN_SCRATCH(uint4, job.products) +
                               ((long)(task % tiles) * MOST_PLANES + plane) * (TILE_BYTES / 16) +
                               thread_index());
    }
}
