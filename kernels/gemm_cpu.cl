/* GEMM on one core. Slabs of A and B are packed in strips, and EACH_M x EACH_N sums stay in vectors of WIDTH
 * reals. A complex strip of A is a real one of twice the length, which the real and imaginary parts of B
 * multiply in turn. */
#include "gemm_common.cl"

#define VECTORS (EACH_M * PARTS / WIDTH)

#if CLNUM_DOUBLE
typedef JOIN(double, WIDTH) __attribute__((may_alias)) vector;
#else
typedef JOIN(float, WIDTH) __attribute__((may_alias)) vector;
#endif

INLINE void pack_strips(local element *strips, const gemm_panel *panel, long start, int depth, int each,
                        bool deep, bool conjugated) {
    for (int first = 0; first < panel->lines; first += each, strips += each * TILE_K) {
        global const element *from = panel->origin + first * panel->across + start * panel->along;
        const int lines = panel->lines - first;
        if (!deep && lines >= each && panel->across == 1) {
            for (int k = 0; k < depth; k++) {
                UNROLL for (int i = 0; i < each; i++) {
                    strips[k * each + i] = conjugate_if(conjugated, from[k * panel->along + i]);
                }
            }
            continue;
        }
        for (int i = 0; i < each; i++)
            for (int k = 0; k < depth; k++)
                strips[k * each + i] =
                    i < lines ? conjugate_if(conjugated, from[i * panel->across + k * panel->along]) : 0;
    }
}

INLINE void multiply_strips(local vector *block, local const vector *a, local const real *b, int depth,
                            bool first) {
    vector sums[EACH_N * PARTS][VECTORS];
    UNROLL for (int e = 0; e < EACH_N * PARTS * VECTORS; e++) {
        sums[e / VECTORS][e % VECTORS] = 0;
    }
    for (int k = 0; k < depth; k++) {
        UNROLL for (int j = 0; j < EACH_N * PARTS; j++) {
            UNROLL for (int i = 0; i < VECTORS; i++) {
                sums[j][i] = fma(a[k * VECTORS + i], (vector)b[k * EACH_N * PARTS + j], sums[j][i]);
            }
        }
    }
    UNROLL for (int e = 0; e < EACH_N * VECTORS; e++) {
        const int j = e / VECTORS, i = e % VECTORS;
        vector sum = sums[j * PARTS][i];
#if CLNUM_COMPLEX
        sum.even -= sums[2 * j + 1][i].odd;
        sum.odd += sums[2 * j + 1][i].even;
#endif
        local vector *to = block + j * (TILE_M * PARTS / WIDTH) + i;
        *to = first ? sum : *to + sum;
    }
}

KERNEL void gemm(GEMM_ARGUMENTS) {
    local element a_strips[TILE_M * TILE_K] ALIGNED, b_strips[TILE_N * TILE_K] ALIGNED,
        sums[TILE_N * TILE_M] ALIGNED;
    if (!c)
        return;
    const gemm_tile tile = LOCATE_TILE(get_group_id(0));
    if (!tile.is_wanted)
        return;
    for (long start = 0; start == 0 || start < tile.depth; start += TILE_K) {
        const int depth = min(tile.depth - start, (long)TILE_K);
        pack_strips(a_strips, &tile.a, start, depth, EACH_M, A_DEEP, A_CONJUGATE);
        pack_strips(b_strips, &tile.b, start, depth, EACH_N, B_DEEP, B_CONJUGATE);
        for (int row = 0; row < tile.a.lines; row += EACH_M)
            for (int column = 0; column < tile.b.lines; column += EACH_N)
                multiply_strips((local vector *)(sums + column * TILE_M + row),
                                (local const vector *)(a_strips + row * TILE_K),
                                (local const real *)(b_strips + column * TILE_K), depth, start == 0);
    }
    for (int column = 0; column < tile.b.lines; column++)
        for (int row = 0; row < tile.a.lines; row++)
            store_product(&tile, row, column, sums[column * TILE_M + row]);
}
