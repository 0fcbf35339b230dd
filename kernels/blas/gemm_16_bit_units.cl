/* GEMM of half precision or bfloat16 on the matrix units, straight from A and B. STAGES slabs of boxes are in
 * flight, and the groups take tiles in turn. The copy engine brings them if both factors are aligned, by two
 * maps for each group at `extra`; otherwise FILLERS work-items do. UNIT_INPUT is the factors' type. */
#define WHOLE_LINES 256
#define LINE_CHUNKS 8
#define GROUP_UNITS 1
#include "arch/unit_sums.cl"
#include "arch/lanes.cl"
#include "blas/gemm_common.cl"
#include "blas/gemm_unit_sums.cl"

#define STAGE_BYTES (2 * (TILE_M + TILE_N) * TILE_K)
#if CLNUM_PTX
#define FILLERS (THREADS - CONSUMERS)
#include "arch/slab_ring.cl"
#else
#define FILLERS THREADS
#endif
#include "arch/boxes.cl"

/* Two boxes, from `first` of the panel's lines on. A warp takes a row at a time. */
INLINE void fill_boxes(local uint *boxes, const gemm_panel *panel, int first, long start, int depth,
                       bool deep) {
    const uint column = thread_index() % 32 * 2, first_row = thread_index() % FILLERS / 32;
    const long near = deep ? panel->along : panel->across, far = deep ? panel->across : panel->along;
    global const ushort *from =
        panel->origin + first * panel->across + start * panel->along + column * near + first_row * far;
    uint pairs[2][BOX_SIDE * 32 / FILLERS];
    FOR_SUMS (int box = 0; box < 2; box++) {
        const int lines = panel->lines - first - box * BOX_SIDE;
        const int columns = (deep ? depth : lines) - (int)column,
                  rows = (deep ? lines : depth) - (int)first_row;
        FOR_SUMS (int i = 0; i < BOX_SIDE * 32 / FILLERS; i++) {
            global const ushort *own = from + box * BOX_SIDE * panel->across + i * (FILLERS / 32) * far;
            const bool has_row = i * (FILLERS / 32) < rows;
            pairs[box][i] =
                (has_row & (columns > 0) ? own[0] : 0U) | (has_row & (columns > 1) ? own[near] : 0U) << 16;
        }
    }
    FOR_SUMS (int box = 0; box < 2; box++) {
        FOR_SUMS (int i = 0; i < BOX_SIDE * 32 / FILLERS; i++) {
            boxes[box * BOX_BYTES / 4 + box_index(first_row + i * (FILLERS / 32), column) / 2] =
                pairs[box][i];
        }
    }
}

INLINE void fill_stage(local uint *stage, const gemm_tile *tile, long start) {
    const int depth = min(tile->depth - start, (long)TILE_K);
    ROLLED for (int first = 0; first < TILE_M; first += 2 * BOX_SIDE) {
        fill_boxes(stage + first * BOX_SIDE / 2, &tile->a, first, start, depth, A_DEEP);
    }
    fill_boxes(stage + TILE_M * BOX_SIDE / 2, &tile->b, 0, start, depth, B_DEEP);
}

INLINE long depth_of(const gemm_tile *tile) {
    return tile->is_wanted ? tile->depth : 0;
}

#if CLNUM_PTX
INLINE bool suits_copy_engine(global const ushort *origin, gemm_strides strides, long lines,
                              const gemm_shape *shape, bool deep) {
    const long far = deep ? strides.across : strides.along, next = shape->batch > 1 ? strides.batch : 0;
    return (deep ? strides.along : strides.across) == 1 && far > 0 && next >= 0 &&
           ((size_t)origin | 2 * far | 2 * next) % 16 == 0 && (lines | shape->k) < 1 << 30 &&
           (far | next) < 1L << 39;
}

INLINE void map_factor(global uint *map, local uint *draft, global const ushort *origin, gemm_strides strides,
                       uint lines, const gemm_shape *shape, bool deep) {
    const uint k = shape->k, matrices = strides.batch ? shape->batch : 1;
    const long far = deep ? strides.across : strides.along;
    make_map(map, draft, origin, (uint4)(deep ? k : lines, deep ? lines : k, matrices, 0),
             (ulong2)(2 * far, 2 * (matrices > 1 ? strides.batch : far)));
}

INLINE void copy_stage(const slab_ring *ring, global const uint *maps, const gemm_tile *tile, int k,
                       const gemm_shape *shape) {
    begin_copies(ring);
    UNROLL for (int at = 0; at < TILE_M + TILE_N; at += BOX_SIDE) {
        const bool of_a = at < TILE_M, deep = of_a ? A_DEEP : B_DEEP;
        const int line = of_a ? tile->row + at : tile->column + at - TILE_M;
        copy_box_to_stage(ring, at / BOX_SIDE * BOX_BYTES, maps + !of_a * MAP_WORDS, deep ? k : line,
                          deep ? line : k, (of_a ? shape->a.batch : shape->b.batch) ? tile->item : 0);
    }
}

#define WHOLE_BLOCK(stage, step) boxed_block(stage, step, A_DEEP)
#define HALVED_BLOCK(stage, step) boxed_block(stage, step, B_DEEP)
#define WHOLE_ACROSS (!A_DEEP)
#define HALVED_ACROSS (!B_DEEP)
#include "arch/ring_products.cl"
#else
/* The portable forms, which let any device test the rest. */
INLINE uint narrowed_pair(float2 values) {
    return JOIN(clnum_to_, FACTOR_FORMAT)(values.x) | (uint)JOIN(clnum_to_, FACTOR_FORMAT)(values.y) << 16;
}

INLINE float number_at(local const ushort *boxes, uint line, uint k, bool deep) {
    return from_factor(boxes[line / BOX_SIDE * BOX_BYTES / 2 +
                             (deep ? box_index(line % BOX_SIDE, k) : box_index(k, line % BOX_SIDE))]);
}

INLINE void multiply_tile(float *sums, local uint *stage, const gemm_tile *tile) {
    for (long start = 0; start < depth_of(tile); start += TILE_K) {
        sync_local();
        fill_stage(stage, tile, start);
        sync_local();
        ROLLED for (int i = 0; i < SUMS * TILE_K; i++) {
            const int2 at = sum_place(i / TILE_K);
            sums[i / TILE_K] += number_at((local ushort *)stage, at.x, i % TILE_K, A_DEEP) *
                                number_at((local ushort *)stage, TILE_M + at.y, i % TILE_K, B_DEEP);
        }
    }
}
#endif

typedef union words {
    uint4 bits;
    uint of[4];
} words;

/* Four work-items have two of every eight rows each. They exchange them, so that each stores eight together.
 */
INLINE void store_narrow_runs(const gemm_tile *tile, const float *sums, local uint *room) {
    const uint thread = fresh_thread_index();
    FOR_SUMS (int run = 0; run < SUMS / 8; run++) {
        const int first = run / 2 * 16 + run % 2 * 2;
        const int row = run / 2 * 32 + thread % 4 * 8, column = place_of_sum(thread, first).y;
        global uint4 *to = (global uint4 *)(tile->c + row + column * tile->column_stride);
        const bool exists = row < tile->a.lines && column < tile->b.lines;
        words pairs = {(uint4)0};
        if (!CLNUM_PTX || !equals(tile->beta, 0))
            pairs.bits = transposed_in_four(exists && !equals(tile->beta, 0) ? *to : 0, room);
        UNROLL for (int i = 0; i < 4; i++) {
            const float2 old = (float2)(from_factor(pairs.of[i] & 0xffff), from_factor(pairs.of[i] >> 16));
            pairs.of[i] = narrowed_pair(tile->alpha * (float2)(sums[first + 4 * i], sums[first + 4 * i + 1]) +
                                        tile->beta * old);
        }
        pairs.bits = transposed_in_four(pairs.bits, room);
        if (exists)
            *to = pairs.bits;
    }
}

INLINE void store_sums(const gemm_tile *tile, const float *sums, local uint *room) {
    if (NARROW_RESULT && !TRIANGLE && tile->row_stride == 1 &&
        ((size_t)tile->c | 2 * tile->column_stride | 2 * tile->a.lines) % 16 == 0) {
        store_narrow_runs(tile, sums, room);
    } else {
        store_unit_sums(tile, sums);
    }
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local uint memory[((CLNUM_PTX ? STAGES : 1) * STAGE_BYTES + 1024) / 4] ALIGNED, room[THREADS] ALIGNED;
    local ulong barriers[2 * STAGES];
    TAKE_FACTORS;
    if (!c)
        return;
    local uint *stages = memory + -(uint)(size_t)memory % 1024 / 4;
    const uint tiles = DIVIDE_UP(shape.m, TILE_M) * DIVIDE_UP(shape.n, TILE_N) * shape.batch * shape.slices;
    uint index = get_group_id(0);
#if CLNUM_PTX
    const bool has_maps = suits_copy_engine(a + a_offset, shape.a, shape.m, &shape, A_DEEP) &&
                          suits_copy_engine(b + b_offset, shape.b, shape.n, &shape, B_DEEP);
    slab_ring ring = open_ring((local uint4 *)stages, barriers, has_maps ? 1 : FILLERS);
    if (ring.own_half == 2) {
        global uint *maps = (global uint *)(extra + extra_offset) + index * 2 * MAP_WORDS;
        if (has_maps && thread_index() < CONSUMERS + 32) {
            map_factor(maps, room, a + a_offset, shape.a, shape.m, &shape, A_DEEP);
            map_factor(maps + MAP_WORDS, room + MAP_WORDS, b + b_offset, shape.b, shape.n, &shape, B_DEEP);
        }
        for (; index < tiles && (!has_maps || thread_index() == CONSUMERS); index += get_num_groups(0)) {
            const gemm_tile tile = LOCATE_TILE(index);
            ROLLED for (long start = 0; start < depth_of(&tile); start += TILE_K, ring.turn++) {
                if (has_maps) {
                    copy_stage(&ring, maps, &tile, tile.start + start, &shape);
                    continue;
                }
                await_stage(&ring, false);
                fill_stage(stages + ring.turn % STAGES * (STAGE_BYTES / 4), &tile, start);
                end_stores(&ring);
            }
        }
        return;
    }
    for (; index < tiles; index += get_num_groups(0)) {
        float sums[SUMS] = {0};
        const gemm_tile before = LOCATE_TILE(index);
        if (depth_of(&before))
            multiply_stages(sums, &ring, DIVIDE_UP(depth_of(&before), TILE_K));
        /* Found anew, the tile takes no registers meanwhile. */
        asm volatile("" : "+r"(index));
        const gemm_tile tile = LOCATE_TILE(index);
        if (tile.is_wanted)
            store_sums(&tile, sums, room);
    }
#else
    const gemm_tile tile = LOCATE_TILE(index);
    float sums[SUMS] = {0};
    multiply_tile(sums, stages, &tile);
    store_sums(&tile, sums, room);
    end_group();
#endif
}
