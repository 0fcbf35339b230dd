/* A warp's product of a 16 x MMA_K by an MMA_K x 8 matrix of doubles. Lane 4 g + t holds
 * A[g + 8 (i % 2)][t + 4 (i / 2)] in a[i], B[t + 4 i][g] in b[i], and C[g + 8 (i / 2)][2 t + i % 2] in c[i].
 * With EIGHT_ROWS, the units take only 8 x 4 at once. The portable form, which lets any device test the
 * kernels, must be reached by the whole group. */
#if !CLNUM_PTX
/* Unrolled, its barriers take CPU runtimes minutes to compile. */
#undef UNROLL
#define UNROLL _Pragma("nounroll")
#endif

typedef struct mma_exchange {
    double a[CLNUM_PTX ? 1 : THREADS][MMA_K / 2], b[CLNUM_PTX ? 1 : THREADS][MMA_K / 4];
} mma_exchange;

INLINE void mma(double *c, const double *a, const double *b, local mma_exchange *exchange) {
#if CLNUM_PTX && EIGHT_ROWS
    UNROLL for (int i = 0; i < MMA_K / 2; i++) {
        asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(c[i % 2 * 2]), "+d"(c[i % 2 * 2 + 1])
            : "d"(a[i]), "d"(b[i / 2]));
    }
#elif CLNUM_PTX && MMA_K == 4
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a[0]), "d"(a[1]), "d"(b[0]));
#elif CLNUM_PTX
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, "
        "{%0, %1, %2, %3};"
        : "+d"(c[0]), "+d"(c[1]), "+d"(c[2]), "+d"(c[3])
        : "d"(a[0]), "d"(a[1]), "d"(a[2]), "d"(a[3]), "d"(b[0]), "d"(b[1]));
#else
    const uint thread = thread_index(), warp = thread / 32 * 32, g = thread % 32 / 4, t = thread % 4;
    sync_local();
    for (int i = 0; i < MMA_K / 2; i++) {
        exchange->a[thread][i] = a[i];
        exchange->b[thread][i / 2] = b[i / 2];
    }
    sync_local();
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < MMA_K; k++)
            c[i] = fma(exchange->a[warp + 4 * g + k % 4][k / 4 * 2 + i / 2],
                       exchange->b[warp + 4 * (2 * t + i % 2) + k % 4][k / 4], c[i]);
#endif
}

/* Hides that it is the index that the group began with, so that the tile's place in C takes no registers
 * meanwhile. */
INLINE uint fresh_group_index(void) {
    uint index = get_group_id(0);
#if CLNUM_PTX
    asm volatile("mov.u32 %0, %%ctaid.x;" : "=r"(index));
#endif
    return index;
}
