/* A batch of products of TILE_M x TILE_K by TILE_K x TILE_N, TOGETHER of them in a group. Matrices move
 * between global and local memory in the order in which they lie, and a work-item keeps EACH_M x EACH_N sums.
 * A_STRIDES, B_STRIDES and C_STRIDES are their layouts. */
#include "arch/async_copy.cl"
#include "blas/gemm_common.cl"

#define THREADS_M DIVIDE_UP(TILE_M, EACH_M)
#define THREADS_N DIVIDE_UP(TILE_N, EACH_N)

/* An odd pitch lets the lines of a deep operand lie in different banks. */
#define SMALL_ADDRESS(line, k, lines, deep) ((deep) ? (line) * (TILE_K | 1) + (k) : (k) * (lines) + (line))
#define A_ELEMENTS (TILE_M * (TILE_K | A_DEEP))
#define FACTOR_ELEMENTS (A_ELEMENTS + TILE_N * (TILE_K | B_DEEP))
#define ITEM_ELEMENTS ((FACTOR_ELEMENTS > TILE_M * TILE_N ? FACTOR_ELEMENTS : TILE_M * TILE_N) | 1)

INLINE void fetch_matrices(local element *to, global const stored_factor *from, global const ulong *extra,
                           int which, gemm_strides strides, long first, uint count, uint lines, bool deep) {
#pragma unroll 4
    for (uint at = thread_index(); at < count * lines * TILE_K; at += THREADS) {
        const uint item = at / (lines * TILE_K), within = at % (lines * TILE_K);
        const uint line = deep ? within / TILE_K : within % lines,
                   k = deep ? within % TILE_K : within / lines;
        const long offset = item_offset(extra, which, first + item, strides.batch);
        if (is_skipped(offset))
            continue;
        local element *own = to + item * ITEM_ELEMENTS + SMALL_ADDRESS(line, k, lines, deep);
        global const stored_factor *stored = from + offset + line * strides.across + k * strides.along;
        if (NARROW_FACTORS)
            *own = from_factor(*stored);
        else
            copy_async(own, stored, sizeof(element), sizeof(element));
    }
}

INLINE void multiply_small(element sums[EACH_N][EACH_M], local const element *a, uint down, uint across) {
#pragma unroll 8
    for (uint k = 0; k < TILE_K; k++) {
        element column[EACH_M];
        UNROLL for (uint i = 0; i < EACH_M; i++) {
            column[i] = conjugate_if(
                A_CONJUGATE, a[SMALL_ADDRESS(min(down + i * THREADS_M, TILE_M - 1U), k, TILE_M, A_DEEP)]);
        }
        UNROLL for (uint j = 0; j < EACH_N; j++) {
            const element b = conjugate_if(
                B_CONJUGATE,
                a[A_ELEMENTS + SMALL_ADDRESS(min(across + j * THREADS_N, TILE_N - 1U), k, TILE_N, B_DEEP)]);
            UNROLL for (uint i = 0; i < EACH_M; i++) {
                sums[j][i] = multiply_add(column[i], b, sums[j][i]);
            }
        }
    }
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local element matrices[TOGETHER * ITEM_ELEMENTS] ALIGNED;
    TAKE_FACTORS;
    const gemm_strides a_strides = A_STRIDES, b_strides = B_STRIDES, c_strides = C_STRIDES;
    const long first = get_group_id(0) * TOGETHER;
    const uint count = min(shape.batch - first, (long)TOGETHER), multiplied = equals(alpha, 0) ? 0 : count;
    extra += extra_offset;
    fetch_matrices(matrices, a + a_offset, extra, 0, a_strides, first, multiplied, TILE_M, A_DEEP);
    fetch_matrices(matrices + A_ELEMENTS, b + b_offset, extra, 1, b_strides, first, multiplied, TILE_N,
                   B_DEEP);
    commit_copies();
    await_copies(0);
    sync_local();
    const uint own = thread_index() / (THREADS_M * THREADS_N), down = thread_index() % THREADS_M,
               across = thread_index() / THREADS_M % THREADS_N;
    element sums[EACH_N][EACH_M] = {{0}};
    if (own < multiplied)
        multiply_small(sums, matrices + own * ITEM_ELEMENTS, down, across);
    sync_local();
    UNROLL for (uint e = 0; e < EACH_M * EACH_N; e++) {
        const uint row = down + e % EACH_M * THREADS_M, column = across + e / EACH_M * THREADS_N;
        if (own < TOGETHER && row < TILE_M && column < TILE_N)
            matrices[own * ITEM_ELEMENTS + column * TILE_M + row] = sums[e / EACH_M][e % EACH_M];
    }
    sync_local();
#pragma unroll 4
    for (uint at = thread_index(); at < count * TILE_M * TILE_N; at += THREADS) {
        const uint item = at / (TILE_M * TILE_N), within = at % (TILE_M * TILE_N);
        const long offset = item_offset(extra, 2, first + item, c_strides.batch);
        const gemm_tile tile = {{.lines = TILE_M},
                                {.lines = TILE_N},
                                c + c_offset + offset,
                                c_strides.across,
                                c_strides.along,
                                TILE_K,
                                multiplied ? alpha : NO_TERMS,
                                beta};
        if (!is_skipped(offset))
            store_product(&tile, within % TILE_M, within / TILE_M, matrices[item * ITEM_ELEMENTS + within]);
    }
    end_group();
}
