/* The plain GEMM. Slabs of TILE_K go through two buffers in local memory, and each work-item keeps EACH_M x
 * EACH_N sums in registers. A_DEEP and B_DEEP say that k is the operand's closer direction in memory. */
#include "blas/gemm_common.cl"

#define THREADS_M (TILE_M / EACH_M)
#define THREADS_N (TILE_N / EACH_N)
/* A slab that is `whole` lies within its factor in aligned chunks, and is moved in those. Any other is moved
 * number by number. Either way, neighbouring work-items take neighbouring runs. */
#define RUN (whole ? CHUNK : 1)
#define SLAB_RUNS(lines) ((lines) * TILE_K / RUN)
#define HELD_RUNS(lines) DIVIDE_UP(SLAB_RUNS(lines), THREADS)
#define MOST_HELD DIVIDE_UP((TILE_M > TILE_N ? TILE_M : TILE_N) * TILE_K, THREADS)
/* Rows of a buffer are one chunk longer, which spreads transposing stores over the banks. */
#define ROW_CHUNKS(lines) ((lines) / CHUNK + 1)

typedef element __attribute__((may_alias)) chunk_part;

INLINE stored_factor number_of(const factor_chunk *run, int j) {
#if NARROW_FACTORS
    /* Through the union, Intel's compiler would keep the chunk in memory. */
    return (j < 2 ? run->bits.x : run->bits.y) >> j % 2 * 16;
#else
    return run->of[j];
#endif
}

/* A work-item's share of a slab, in one of the two forms. */
typedef struct held_runs {
    factor_chunk chunks[DIVIDE_UP(MOST_HELD, CHUNK)];
    stored_factor numbers[MOST_HELD];
} held_runs;

/* Where run number `at` lies in a slab: x is its line and y its depth. All sizes are powers of two, so the
 * places of a work-item's index and of a multiple of THREADS add up. */
INLINE int2 run_place(uint at, int lines, bool deep, bool whole) {
    return deep ? (int2)(at / (TILE_K / RUN), at % (TILE_K / RUN) * RUN)
                : (int2)(at % (lines / RUN) * RUN, at / (lines / RUN));
}

INLINE bool has_run(int number, int lines, bool whole) {
    return (number + 1) * THREADS <= SLAB_RUNS(lines) || number * THREADS + thread_index() < SLAB_RUNS(lines);
}

/* Lines and depths that do not exist become zero. */
INLINE void fetch_slab(held_runs *held, const gemm_panel *panel, long start, long end, int lines, bool deep,
                       bool whole) {
    const int2 first = run_place(thread_index(), lines, deep, whole);
    const long across = whole && !deep ? 1 : panel->across, along = whole && deep ? 1 : panel->along;
    global const stored_factor *from = panel->origin + first.x * across + (first.y + start) * along;
    const int2 left = (int2)(panel->lines, clamp(end - start, 0L, (long)TILE_K)) - first;
    UNROLL for (int i = 0; i < HELD_RUNS(lines); i++) {
        const int2 further = run_place(i * THREADS, lines, deep, whole);
        global const stored_factor *own = from + (further.x * across + further.y * along);
        if (!whole)
            held->numbers[i] = (further.x < left.x) & (further.y < left.y) ? *own : 0;
        else if (has_run(i, lines, whole))
            held->chunks[i].bits = ((global const factor_chunk *)own)->bits;
    }
}

INLINE void stage_slab(local chunk *buffer, const held_runs *held, int lines, bool deep, bool whole) {
    const int2 first = run_place(thread_index(), lines, deep, whole);
    local element *numbers = (local element *)(buffer + first.y * ROW_CHUNKS(lines)) + first.x;
    UNROLL for (int i = 0; i < HELD_RUNS(lines); i++) {
        if (!has_run(i, lines, whole))
            continue;
        const int2 further = run_place(i * THREADS, lines, deep, whole);
        local element *to = numbers + further.y * ROW_CHUNKS(lines) * CHUNK + further.x;
        chunk values;
        UNROLL for (int j = 0; j < RUN; j++) {
            values.of[j] = from_factor(whole ? number_of(&held->chunks[i], j) : held->numbers[i]);
            if (deep || !whole)
                ((local chunk_part *)to)[j * ROW_CHUNKS(lines) * CHUNK] = values.of[j];
        }
#if NARROW_FACTORS
        if (whole && !deep)
            ((local chunk *)to)->bits = values.bits;
#else
        if (whole && !deep)
            ((local chunk *)to)->bits = held->chunks[i].bits;
#endif
    }
}

INLINE void multiply_slab(element sums[EACH_N][EACH_M], local const chunk *a, local const chunk *b) {
    UNROLL for (int k = 0; k < TILE_K; k++) {
        chunk column[EACH_M / CHUNK], row[EACH_N / CHUNK];
        UNROLL for (int i = 0; i < EACH_M / CHUNK; i++) {
            column[i].bits = a[k * ROW_CHUNKS(TILE_M) + i * THREADS_M].bits;
        }
        UNROLL for (int j = 0; j < EACH_N / CHUNK; j++) {
            row[j].bits = b[k * ROW_CHUNKS(TILE_N) + j * THREADS_N].bits;
        }
        UNROLL for (int j = 0; j < EACH_N; j++) {
            UNROLL for (int i = 0; i < EACH_M; i++) {
                sums[j][i] =
                    multiply_add(conjugate_if(A_CONJUGATE, column[i / CHUNK].of[i % CHUNK]),
                                 conjugate_if(B_CONJUGATE, row[j / CHUNK].of[j % CHUNK]), sums[j][i]);
            }
        }
    }
}

typedef struct slab_buffers {
    chunk a[2][TILE_K * ROW_CHUNKS(TILE_M)] ALIGNED, b[2][TILE_K * ROW_CHUNKS(TILE_N)] ALIGNED;
} slab_buffers;

/* The depths from `start` up to `end`; `own` is the work-item's place down and across. */
INLINE void multiply_slabs(element sums[EACH_N][EACH_M], const gemm_tile *tile, long start, long end,
                           local slab_buffers *buffers, uint2 own, bool whole) {
    held_runs a_held, b_held;
    if (start < end) {
        fetch_slab(&a_held, &tile->a, start, end, TILE_M, A_DEEP, whole);
        fetch_slab(&b_held, &tile->b, start, end, TILE_N, B_DEEP, whole);
    }
    uint buffer = start / TILE_K % 2;
    for (uint slabs = DIVIDE_UP(end - start, TILE_K); slabs > 0; slabs--, start += TILE_K, buffer ^= 1) {
        stage_slab(buffers->a[buffer], &a_held, TILE_M, A_DEEP, whole);
        stage_slab(buffers->b[buffer], &b_held, TILE_N, B_DEEP, whole);
        sync_local();
        if (slabs > 1) {
            fetch_slab(&a_held, &tile->a, start + TILE_K, end, TILE_M, A_DEEP, whole);
            fetch_slab(&b_held, &tile->b, start + TILE_K, end, TILE_N, B_DEEP, whole);
        }
        multiply_slab(sums, buffers->a[buffer] + own.x, buffers->b[buffer] + own.y);
    }
}

/* The row, or column, of a work-item's sum `number`. */
INLINE int line_of(int number, int threads, uint own) {
    return (number / CHUNK * threads + own) * CHUNK + number % CHUNK;
}

INLINE void store_sums(const gemm_tile *tile, element sums[EACH_N][EACH_M], uint down, uint across) {
#if STRUCTURED
    element total = 0;
    UNROLL for (int e = 0; e < EACH_M * EACH_N; e++) {
        total += sums[e / EACH_M][e % EACH_M];
    }
    if (has_nan(total)) {
        ROLLED for (int e = 0; e < EACH_M * EACH_N; e++) {
            store_without_gaps(tile, line_of(e % EACH_M, THREADS_M, down),
                               line_of(e / EACH_M, THREADS_N, across), 0, tile->depth);
        }
        return;
    }
#endif
    const bool in_runs = CHUNK > 1 && stores_runs(tile);
    UNROLL for (int j = 0; j < EACH_N; j++) {
        UNROLL for (int i = 0; i < EACH_M / CHUNK; i++) {
            const int row = line_of(i * CHUNK, THREADS_M, down), column = line_of(j, THREADS_N, across);
            chunk run;
            UNROLL for (int r = 0; r < CHUNK; r++) {
                run.of[r] = sums[j][i * CHUNK + r];
                if (!in_runs)
                    store_product(tile, row + r, column, run.of[r]);
            }
            if (in_runs)
                STORE_RUN(chunk, tile, row, column, run);
        }
    }
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local slab_buffers buffers;
    TAKE_FACTORS;
    if (!c)
        return;
    const gemm_tile tile = LOCATE_TILE(get_group_id(0));
    if (!tile.is_wanted)
        return;
    /* 32 neighbouring work-items form a block of 8 x 4, which needs the fewest values. */
    const uint thread = thread_index(), blocked = THREADS_M >= 8 && THREADS_N >= 4;
    const uint down = blocked ? thread % 8 + thread / 32 % DIVIDE_UP(THREADS_M, 8) * 8 : thread % THREADS_M;
    const uint across = blocked ? thread / 8 % 4 + thread / (4 * THREADS_M) * 4 : thread / THREADS_M;
    const bool is_whole = has_chunks(&tile.a, A_DEEP) && tile.a.lines == TILE_M &&
                          has_chunks(&tile.b, B_DEEP) && tile.b.lines == TILE_N;
    const long whole_depth = is_whole ? tile.depth & -TILE_K : 0;
    element sums[EACH_N][EACH_M] = {{0}};
    multiply_slabs(sums, &tile, 0, whole_depth, &buffers, (uint2)(down, across), true);
    multiply_slabs(sums, &tile, whole_depth, tile.depth, &buffers, (uint2)(down, across), false);
    store_sums(&tile, sums, down, across);
    end_group();
}
