/* GEMM on the fp64 matrix units. Slabs of TILE_K go through a ring of STAGES buffers by asynchronous copies,
 * and each warp owns EACH_M x EACH_N of the tile. Fragments are read one step ahead, also across the barrier.
 * One instruction takes MMA_K of k. */
#include "arch/async_copy.cl"
#include "blas/gemm_common.cl"
#include "arch/matrix_units.cl"

#define STAGE_ELEMENTS ((TILE_M + TILE_N) * TILE_K)
#define SLAB_STEPS (TILE_K / MMA_K)

/* Of 16 rows, a lane has two: real ones are neighbours, which are loaded and stored together. */
#define SECOND_ROW (CHUNK > 1 ? 1 : 8)
#define FIRST_ROW (thread_index() % 32 / 4 * CHUNK)

/* Slabs keep their orientation. The exclusive or puts the elements of a fragment in different banks. */
INLINE uint slab_address(uint line, uint k, int lines, bool deep) {
    const uint turn = CHUNK > 1 ? (line ^ line / 4 % 2) % 4 : line % 2;
    return deep ? line * TILE_K + (k ^ turn * 4) : k * lines + (line ^ k % 4 * 2 * CHUNK);
}

/* Copies `width` elements at a time. Lines and depths that do not exist become zero, unless all are `known`
 * to. */
INLINE void copy_slab(local element *slab, const gemm_panel *panel, long start, long depth, int lines,
                      bool deep, int width, bool known) {
    const uint run = (deep ? TILE_K : lines) / width, runs = THREADS / run;
    const uint along_run = thread_index() % run * width, first_run = thread_index() / run;
    const long far = deep ? panel->across : panel->along, near = width > 1 ? 1
                                                                 : deep    ? panel->along
                                                                           : panel->across;
    global const element *from = panel->origin + start * panel->along + first_run * far + along_run * near;
    const int rest = clamp(depth - start, 0L, (long)TILE_K);
    const int in_run = clamp((deep ? rest : panel->lines) - (int)along_run, 0, width) * sizeof(element);
    UNROLL for (uint i = 0; i < lines * TILE_K / width / THREADS; i++) {
        const uint other = first_run + i * runs;
        const int valid = known                                       ? width * sizeof(element)
                          : (int)other < (deep ? panel->lines : rest) ? in_run
                                                                      : 0;
        copy_async(slab + (deep ? slab_address(other, along_run, lines, true)
                                : slab_address(along_run, other, lines, false)),
                   from, width * sizeof(element), valid);
        from += runs * far;
    }
}

INLINE void copy_any_slab(local element *slab, const gemm_panel *panel, long start, long depth, int lines,
                          bool deep) {
    if (CHUNK > 1 && has_chunks(panel, deep))
        copy_slab(slab, panel, start, depth, lines, deep, CHUNK, false);
    else
        copy_slab(slab, panel, start, depth, lines, deep, 1, false);
}

INLINE void fill_stage(local element *stage, const gemm_tile *tile, long start, bool whole) {
    if (whole) {
        copy_slab(stage, &tile->a, start, tile->depth, TILE_M, A_DEEP, CHUNK, true);
        copy_slab(stage + TILE_M * TILE_K, &tile->b, start, tile->depth, TILE_N, B_DEEP, CHUNK, true);
    } else if (start < tile->depth) {
        copy_any_slab(stage, &tile->a, start, tile->depth, TILE_M, A_DEEP);
        copy_any_slab(stage + TILE_M * TILE_K, &tile->b, start, tile->depth, TILE_N, B_DEEP);
    }
    commit_copies();
}

typedef struct fragments {
    double a[PARTS][EACH_M / 16][MMA_K / 2], b[PARTS][EACH_N / 8][MMA_K / 4];
} fragments;

INLINE uint2 warp_origin(void) {
    const uint warp = thread_index() / 32;
    return (uint2)(warp % (TILE_M / EACH_M) * EACH_M, warp / (TILE_M / EACH_M) * EACH_N);
}

INLINE double part_of(element value, int part) {
#if CLNUM_COMPLEX
    return part ? value.y : value.x;
#else
    return value;
#endif
}

/* The swizzle leaves multiples of 16 lines, and of 8 for a deep operand, outside: they become constant
 * offsets. */
INLINE local const element *fragment_at(local const element *slab, uint first, int line, int k, int lines,
                                        bool deep) {
    const uint t = thread_index() % 4;
    if (deep)
        return slab + slab_address(first + line % 2, t + k % 16, lines, true) + line / 2 * 2 * TILE_K +
               k / 16 * 16;
    return slab + slab_address(first + line % 16, t, lines, false) + k * lines + line / 16 * 16;
}

INLINE element a_element(local const element *slab, int block, int second, int k) {
    const uint first = warp_origin().x + FIRST_ROW;
    if (CHUNK > 1 && !A_DEEP) {
        const chunk both = {
            ((local const chunk *)fragment_at(slab, first, 16 * block, k, TILE_M, false))->bits};
        return both.of[second % CHUNK];
    }
    return *fragment_at(slab, first, 16 * block + second * SECOND_ROW, k, TILE_M, A_DEEP);
}

INLINE void read_fragments(fragments *to, local const element *stage, int k) {
    UNROLL for (int i = 0; i < EACH_M / 16 * (MMA_K / 2); i++) {
        const int block = i / (MMA_K / 2), r = i % (MMA_K / 2);
        const element value = a_element(stage, block, r % 2, k + r / 2 * 4);
        UNROLL for (int part = 0; part < PARTS; part++) {
            to->a[part][block][r] = part_of(conjugate_if(A_CONJUGATE, value), part);
        }
    }
    UNROLL for (int j = 0; j < EACH_N / 8 * (MMA_K / 4); j++) {
        const int block = j / (MMA_K / 4), r = j % (MMA_K / 4);
        const element value = *fragment_at(stage + TILE_M * TILE_K, warp_origin().y + thread_index() % 32 / 4,
                                           8 * block, k + 4 * r, TILE_N, B_DEEP);
        UNROLL for (int part = 0; part < PARTS; part++) {
            to->b[part][block][r] = part_of(conjugate_if(B_CONJUGATE, value), part);
        }
    }
}

typedef struct warp_sums {
    double of[PARTS][EACH_M / 16][EACH_N / 8][4];
} warp_sums;

INLINE void multiply_fragments(warp_sums *sums, const fragments *from, local mma_exchange *exchange) {
    UNROLL for (int pair = 0; pair < PARTS * PARTS; pair++) {
        UNROLL for (int j = 0; j < EACH_N / 8; j++) {
            double b[MMA_K / 4];
            UNROLL for (int r = 0; r < MMA_K / 4; r++) {
                b[r] = pair == 3 ? -from->b[pair % 2][j][r] : from->b[pair % 2][j][r];
            }
            UNROLL for (int i = 0; i < EACH_M / 16; i++) {
                mma(sums->of[pair % 2 ^ pair / 2][i][j], from->a[pair / 2][i], b, exchange);
            }
        }
    }
}

typedef struct pipeline {
    local element *stages;
    uint stage;
    long start; /* of the slab in that stage */
    fragments held[2];
} pipeline;

INLINE void multiply_slab(warp_sums *sums, pipeline *ring, const gemm_tile *tile, bool whole,
                          local mma_exchange *exchange) {
    UNROLL for (int step = 0; step < SLAB_STEPS; step++) {
        if (step == SLAB_STEPS - 1) {
            await_copies(STAGES - 2);
            sync_local();
            ring->stage = ring->stage == STAGES - 1 ? 0 : ring->stage + 1;
        }
        read_fragments(&ring->held[(step + 1) % 2], ring->stages + ring->stage * STAGE_ELEMENTS,
                       (step + 1) % SLAB_STEPS * MMA_K);
        multiply_fragments(sums, &ring->held[step % 2], exchange);
        if (step == 0)
            fill_stage(ring->stages + (ring->stage ? ring->stage - 1 : STAGES - 1) * STAGE_ELEMENTS, tile,
                       ring->start + (STAGES - 1) * TILE_K, whole);
    }
    ring->start += TILE_K;
}

/* Sums come down a column first. */
INLINE int2 place_of(int e) {
    return (int2)(e / 4 % (EACH_M / 16) * 16 + e % 2 * SECOND_ROW, e / 4 / (EACH_M / 16) * 8 + e / 2 % 2);
}

INLINE element sum_at(const warp_sums *sums, int e) {
    const int r = e % 2 * 2 + e / 2 % 2, i = e / 4 % (EACH_M / 16), j = e / 4 / (EACH_M / 16);
#if CLNUM_COMPLEX
    return (element)(sums->of[0][i][j][r], sums->of[1][i][j][r]);
#else
    return sums->of[0][i][j][r];
#endif
}

INLINE void store_sums(const gemm_tile *tile, const warp_sums *sums) {
    const int2 first = as_int2(warp_origin() + (uint2)(FIRST_ROW, thread_index() % 4 * 2));
    global element *c = tile->c + first.x + first.y * tile->column_stride;
#if STRUCTURED
    element total = 0;
    UNROLL for (int e = 0; e < EACH_M * EACH_N / 32; e++) {
        total += sum_at(sums, e);
    }
    if (has_nan(total)) {
        ROLLED for (int e = 0; e < EACH_M * EACH_N / 32; e++) {
            store_without_gaps(tile, first.x + place_of(e).x, first.y + place_of(e).y, 0, tile->depth);
        }
        return;
    }
#endif
    if (!stores_runs(tile)) {
        UNROLL for (int e = 0; e < EACH_M * EACH_N / 32; e++) {
            store_product(tile, first.x + place_of(e).x, first.y + place_of(e).y, sum_at(sums, e));
        }
        return;
    }
    /* Several loads of C are in flight before the first store. */
    UNROLL for (int batch = 0; batch < EACH_M * EACH_N / 32; batch += 8) {
        chunk values[8 / CHUNK], old[8 / CHUNK] = {{0}};
        UNROLL for (int e = 0; e < 8; e += CHUNK) {
            const int2 at = place_of(batch + e);
            if (!equals(tile->beta, 0))
                old[e / CHUNK].bits = ((global chunk *)(c + at.x + at.y * tile->column_stride))->bits;
        }
        UNROLL for (int e = 0; e < 8; e++) {
            values[e / CHUNK].of[e % CHUNK] = scaled(tile->alpha, sum_at(sums, batch + e)) +
                                              scaled(tile->beta, old[e / CHUNK].of[e % CHUNK]);
        }
        UNROLL for (int e = 0; e < 8; e += CHUNK) {
            const int2 at = place_of(batch + e);
            ((global chunk *)(c + at.x + at.y * tile->column_stride))->bits = values[e / CHUNK].bits;
        }
    }
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local element stages[STAGES * STAGE_ELEMENTS] ALIGNED;
    local mma_exchange exchange;
    TAKE_FACTORS;
    if (!c)
        return;
    const gemm_tile tile = LOCATE_TILE(get_group_id(0));
    if (!tile.is_wanted)
        return;
    const bool whole = has_chunks(&tile.a, A_DEEP) && has_chunks(&tile.b, B_DEEP) && tile.a.lines == TILE_M &&
                       tile.b.lines == TILE_N;
    _Pragma("nounroll") for (int i = 0; i < STAGES - 1; i++)
        fill_stage(stages + i * STAGE_ELEMENTS, &tile, i * TILE_K, whole && (i + 1) * TILE_K <= tile.depth);
    await_copies(STAGES - 2);
    sync_local();
    warp_sums sums = {{{{{0}}}}};
    pipeline ring = {stages, 0, 0};
    read_fragments(&ring.held[0], stages, 0);
    for (const long last = whole ? tile.depth - STAGES * TILE_K : -1; ring.start <= last;)
        multiply_slab(&sums, &ring, &tile, true, &exchange);
    while (ring.start < tile.depth)
        multiply_slab(&sums, &ring, &tile, false, &exchange);

    const gemm_tile again = LOCATE_TILE(fresh_group_index());
    store_sums(&again, &sums);
    end_group();
}
