/* Copies of A and B in the order in which blas/gemm_cpu.cl reads them, padded with zeros to whole strips. */

/* A deep B keeps its orientation, so that packing it is a plain copy. Otherwise several strips are packed
 * together, so that memory is read in runs. */
#define B_LINES (B_DEEP ? EACH_N : 8 * EACH_N)
#define B_AT(line, k) (B_DEEP ? (line) * (TILE_K + 16) + (k) : (k) * EACH_N + (line))
#define B_STRIP (EACH_N * (TILE_K + 16))

/* Runs are too short for the processor to foresee the next. */
#define AHEAD 6

#if NARROW_FACTORS
#define load_factors(from) JOIN(CLNUM_LOAD_, FACTOR_FORMAT)(WIDTH, from)
#else
#define load_factors load_vector
#endif

INLINE int a_at(uint line, int k) {
    return (line / EACH_M * TILE_K + k) * EACH_M + line % EACH_M;
}

/* Returns how many lines it has packed, and how deep. */
INLINE int2 pack_a_vectors(local element *restrict strips, const gemm_panel *panel,
                           global const stored_factor *restrict from, int depth) {
    const int lines = (A_DEEP ? panel->along : panel->across) == 1 ? panel->lines / SQUARE * SQUARE : 0;
#if A_DEEP
    for (int line = 0; line < lines; line += SQUARE)
        for (int k = 0; k + SQUARE <= depth; k += SQUARE) {
            vector rows[SQUARE];
            UNROLL for (int i = 0; i < SQUARE; i++) {
                prefetch_line(from + (line + SQUARE + i) * panel->across + k);
                rows[i] = conjugate_all_if(A_CONJUGATE, load_factors(from + (line + i) * panel->across + k));
            }
            transpose(rows);
            UNROLL for (int i = 0; i < SQUARE; i++) {
                *(local vector *)(strips + a_at(line, k + i)) = rows[i];
            }
        }
    return (int2)(lines, depth / SQUARE * SQUARE);
#else
    for (int k = 0; k < depth; k++, from += panel->along)
        for (int line = 0; line < lines; line += SQUARE) {
            prefetch_line(from + line + AHEAD * panel->along);
            *(local vector *)(strips + a_at(line, k)) =
                conjugate_all_if(A_CONJUGATE, load_factors(from + line));
        }
    return (int2)(lines, depth);
#endif
}

INLINE void pack_a(local element *restrict strips, const gemm_panel *panel, long start, int depth) {
    global const stored_factor *restrict from = panel->origin + start * panel->along;
    for (int k = 0; k < depth && panel->lines % EACH_M; k++)
        UNROLL for (int i = 0; i < VECTORS; i++) {
            ((local vector *)(strips + a_at(panel->lines / EACH_M * EACH_M, k)))[i] = 0;
        }
    const int2 done = pack_a_vectors(strips, panel, from, depth);
    for (int line = done.y < depth ? 0 : done.x; line < panel->lines; line++)
        ROLLED for (int k = line < done.x ? done.y : 0; k < depth; k++) strips[a_at(line, k)] =
            conjugate_if(A_CONJUGATE, from_factor(from[line * panel->across + k * panel->along]));
}

/* Returns how many lines it has packed. */
INLINE int pack_b_runs(local element *restrict strips, const gemm_panel *panel,
                       global const stored_factor *restrict from, int lines, int depth) {
#if B_DEEP
    if (panel->along != 1 || depth < SQUARE)
        return 0;
    for (int line = 0; line < lines; line++)
        for (int k = 0; k < depth; k += SQUARE) {
            const int at = min(k, depth - SQUARE);
            *(local loose_vector *)(strips + B_AT(line, at)) =
                conjugate_all_if(B_CONJUGATE, load_factors(from + line * panel->across + at));
        }
    return lines;
#else
    const int whole = panel->across == 1 ? lines / EACH_N : 0;
    for (int k = 0; k < depth; k++, from += panel->along)
        for (int strip = 0; strip < whole; strip++) {
            local element *to = strips + strip * B_STRIP + B_AT(0, k);
            if (!NARROW_FACTORS)
                __builtin_memcpy(to, from + strip * EACH_N, EACH_N * sizeof(element));
            UNROLL for (int i = 0; i < EACH_N * NARROW_FACTORS; i++) {
                to[i] = from_factor(from[strip * EACH_N + i]);
            }
            UNROLL for (int i = 0; i < EACH_N * B_CONJUGATE; i++) {
                to[i] = conjugate_if(true, to[i]);
            }
        }
    return whole * EACH_N;
#endif
}

INLINE void pack_b(local element *restrict strips, const gemm_panel *panel,
                   global const stored_factor *restrict from, int lines, int depth) {
    for (int line = pack_b_runs(strips, panel, from, lines, depth); line < DIVIDE_UP(lines, EACH_N) * EACH_N;
         line++)
        for (int k = 0; k < depth; k++)
            strips[line / EACH_N * B_STRIP + B_AT(line % EACH_N, k)] =
                line < lines
                    ? conjugate_if(B_CONJUGATE, from_factor(from[line * panel->across + k * panel->along]))
                    : 0;
}
