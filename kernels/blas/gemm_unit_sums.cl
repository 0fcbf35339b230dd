/* Stores a tile from the float sums of arch/unit_sums.cl, which this follows. */
#include "arch/fresh_index.cl"

typedef union __attribute__((may_alias)) pair {
    float2 bits;
    element of[2 / PARTS];
} pair;

INLINE void store_unit_sums(const gemm_tile *tile, const float *sums) {
    const uint thread = fresh_thread_index();
    if (stores_runs(tile)) {
        FOR_SUMS (int i = 0; i < SUMS; i += 2) {
            const pair run = {(float2)(sums[i], sums[i + 1])};
            STORE_RUN(pair, tile, place_of_sum(thread, i).x / PARTS, place_of_sum(thread, i).y, run);
        }
        return;
    }
    FOR_SUMS (int i = 0; i < SUMS; i += PARTS) {
        const pair run = {(float2)(sums[i], sums[i + PARTS - 1])};
        store_product(tile, place_of_sum(thread, i).x / PARTS, place_of_sum(thread, i).y, run.of[0]);
    }
}
