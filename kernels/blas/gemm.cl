/* The plain GEMM. Slabs of TILE_K go through two buffers in local memory, and each work-item keeps EACH_M x
 * EACH_N sums in registers. A_DEEP and B_DEEP say that k is the operand's closer direction in memory. */
#include "blas/gemm_common.cl"

#define THREADS_M (TILE_M / EACH_M)
#define THREADS_N (TILE_N / EACH_N)
#define SLAB_CHUNKS(lines) ((lines) * TILE_K / CHUNK)
#define HELD_CHUNKS(lines) DIVIDE_UP(SLAB_CHUNKS(lines), THREADS)
/* Rows of a buffer are one chunk longer, which spreads transposing stores over the banks. */
#define ROW_CHUNKS(lines) ((lines) / CHUNK + 1)

/* Where chunk number `at` lies in a slab: x is its line and y its depth. */
INLINE int2 chunk_place(uint at, int lines, bool deep) {
    return deep ? (int2)(at / (TILE_K / CHUNK), at % (TILE_K / CHUNK) * CHUNK)
                : (int2)(at % (lines / CHUNK) * CHUNK, at / (lines / CHUNK));
}

/* Lines and depths that do not exist become zero, unless the slab is `whole`, and in aligned chunks. */
INLINE void fetch_slab(factor_chunk *held, const gemm_panel *panel, long start, long depth, int lines,
                       bool deep, bool whole) {
    const int2 first = chunk_place(thread_index(), lines, deep);
    const long near = whole  ? 1
                      : deep ? panel->along
                             : panel->across,
               far = deep ? panel->across : panel->along;
    global const stored_factor *from = panel->origin + (deep ? first.x * far + (first.y + start) * near
                                                             : first.x * near + (first.y + start) * far);
    const int2 left = (int2)(panel->lines, clamp(depth - start, 0L, (long)TILE_K)) - first;
    UNROLL for (int i = 0; i < HELD_CHUNKS(lines); i++) {
        if (SLAB_CHUNKS(lines) % THREADS && i * THREADS + thread_index() >= SLAB_CHUNKS(lines))
            continue;
        /* All sizes are powers of two, so places add up. */
        const int2 further = chunk_place(i * THREADS, lines, deep);
        global const stored_factor *own =
            from + (deep ? further.x * far + further.y * near : further.x * near + further.y * far);
        if (whole) {
            held[i].bits = ((global const factor_chunk *)own)->bits;
            continue;
        }
        UNROLL for (int j = 0; j < CHUNK; j++, own += near) {
            held[i].of[j] =
                (further.x + (deep ? 0 : j) < left.x) & (further.y + (deep ? j : 0) < left.y) ? *own : 0;
        }
    }
}

INLINE void stage_slab(local chunk *buffer, const factor_chunk *held, int lines, bool deep) {
    UNROLL for (int i = 0; i < HELD_CHUNKS(lines); i++) {
        if (SLAB_CHUNKS(lines) % THREADS && i * THREADS + thread_index() >= SLAB_CHUNKS(lines))
            continue;
        const int2 at = chunk_place(i * THREADS + thread_index(), lines, deep);
        local chunk *to = buffer + at.y * ROW_CHUNKS(lines) + (uint)at.x / CHUNK;
        chunk values;
        UNROLL for (int j = 0; j < CHUNK; j++) {
            values.of[j] = from_factor(held[i].of[j]);
            if (deep)
                to[j * ROW_CHUNKS(lines)].of[(uint)at.x % CHUNK] = values.of[j];
        }
#if NARROW_FACTORS
        if (!deep)
            to->bits = values.bits;
#else
        if (!deep)
            to->bits = held[i].bits;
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
    local chunk a_slabs[2][TILE_K * ROW_CHUNKS(TILE_M)] ALIGNED,
        b_slabs[2][TILE_K * ROW_CHUNKS(TILE_N)] ALIGNED;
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
    const long a_whole = has_chunks(&tile.a, A_DEEP) && tile.a.lines == TILE_M ? tile.depth - TILE_K : -1;
    const long b_whole = has_chunks(&tile.b, B_DEEP) && tile.b.lines == TILE_N ? tile.depth - TILE_K : -1;

    element sums[EACH_N][EACH_M] = {{0}};
    factor_chunk a_held[HELD_CHUNKS(TILE_M)], b_held[HELD_CHUNKS(TILE_N)];
    fetch_slab(a_held, &tile.a, 0, tile.depth, TILE_M, A_DEEP, a_whole >= 0);
    fetch_slab(b_held, &tile.b, 0, tile.depth, TILE_N, B_DEEP, b_whole >= 0);
    uint buffer = 0;
    /* The first loop has no tests in it; the second takes edges, odd strides and the end of k. */
    long next = TILE_K;
    for (const long whole = min(a_whole, b_whole); next <= whole; next += TILE_K, buffer ^= 1) {
        stage_slab(a_slabs[buffer], a_held, TILE_M, A_DEEP);
        stage_slab(b_slabs[buffer], b_held, TILE_N, B_DEEP);
        sync_local();
        fetch_slab(a_held, &tile.a, next, tile.depth, TILE_M, A_DEEP, true);
        fetch_slab(b_held, &tile.b, next, tile.depth, TILE_N, B_DEEP, true);
        multiply_slab(sums, a_slabs[buffer] + down, b_slabs[buffer] + across);
    }
    for (; next - TILE_K < tile.depth; next += TILE_K, buffer ^= 1) {
        stage_slab(a_slabs[buffer], a_held, TILE_M, A_DEEP);
        stage_slab(b_slabs[buffer], b_held, TILE_N, B_DEEP);
        sync_local();
        fetch_slab(a_held, &tile.a, next, tile.depth, TILE_M, A_DEEP, false);
        fetch_slab(b_held, &tile.b, next, tile.depth, TILE_N, B_DEEP, false);
        multiply_slab(sums, a_slabs[buffer] + down, b_slabs[buffer] + across);
    }
    store_sums(&tile, sums, down, across);
    end_group();
}
