/* The sums over some stages of arch/slab_ring.cl, each of 256 lines and then twice 64, by 128 bytes of depth.
 * WHOLE_BLOCK and HALVED_BLOCK give the descriptor of a step of the two at an address, and WHOLE_ACROSS and
 * HALVED_ACROSS say whether their chunks run across the lines. There is at least one stage. */
INLINE void multiply_stages(unit_sum *sums, slab_ring *ring, int count) {
    ROLLED for (int stage = 0; stage < count; stage++, ring->turn++) {
        const uint whole = stage_of(ring), halved = whole + (WHOLE_LINES + 64 * ring->own_half) * 128;
        await_stage(ring, true);
        begin_products(sums);
        UNROLL for (int step = 0; step < 4; step++) {
            add_products(sums, WHOLE_BLOCK(whole, step), HALVED_BLOCK(halved, step), stage + step > 0,
                         WHOLE_ACROSS, HALVED_ACROSS);
        }
        commit_products();
        await_earlier_products();
        free_stage(ring, ring->turn - 1, stage > 0);
    }
    end_products(sums);
    free_stage(ring, ring->turn - 1, true);
}
