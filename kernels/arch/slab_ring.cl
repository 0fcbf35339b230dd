/* A ring of STAGES pairs of slabs, which one work-item fills by bulk copies and CONSUMERS others empty. Each
 * stage has a barrier that tells when it is full, and one that tells when it is free. */
typedef struct slab_ring {
    uint stages, barriers; /* local addresses */
    uint turn, half_plane; /* the offset of the half that this consumer takes */
} slab_ring;

INLINE uint barrier_of(const slab_ring *ring, bool full) {
    return ring->barriers + (ring->turn % STAGES * 2 + full) * 8;
}

INLINE uint stage_of(const slab_ring *ring) {
    return ring->stages + ring->turn % STAGES * 2 * SLAB_BYTES;
}

INLINE slab_ring open_ring(local uint4 *stages, local ulong *barriers) {
    const slab_ring ring = {(uint)(ulong)stages & 0x3ffff, (uint)(ulong)barriers, 0,
                            half_of_group() * 8 * PLANE_CHUNKS};
    const uint own = thread_index();
    if (own < 2 * STAGES)
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(ring.barriers + 8 * own),
                     "r"(own % 2 ? 1U : CONSUMERS)
                     : "memory");
    publish_to_matrix_units();
    sync_local();
    return ring;
}

/* A new barrier counts as having completed the phase before its first, so the first turns find their stages
 * free. */
INLINE void await_stage(const slab_ring *ring, bool full) {
    for (uint done = 0; !done;)
        asm volatile(
            "{.reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}"
            : "=r"(done)
            : "r"(barrier_of(ring, full)), "r"((ring->turn / STAGES + !full) % 2)
            : "memory");
}

INLINE void fill_stage(slab_ring *ring, global const uint4 *a, global const uint4 *b) {
    await_stage(ring, false);
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier_of(ring, true)),
                 "n"(2 * SLAB_BYTES)
                 : "memory");
    UNROLL for (uint i = 0; i < 2; i++) {
        asm volatile(
            "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
                stage_of(ring) + i * SLAB_BYTES),
            "l"(i ? b : a), "n"(SLAB_BYTES), "r"(barrier_of(ring, true))
            : "memory");
    }
    ring->turn++;
}

INLINE void free_stage(slab_ring *ring) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier_of(ring, false)) : "memory");
    ring->turn++;
}

/* The two halves of the consumers take turns on the matrix units, so that one multiplies while the other
 * adds. */
INLINE void await_turn(void) {
    asm volatile("bar.sync %0, 256;" ::"r"(1 + thread_index() / 128) : "memory");
}

INLINE void pass_turn(void) {
    asm volatile("bar.arrive %0, 256;" ::"r"(2 - thread_index() / 128) : "memory");
}
