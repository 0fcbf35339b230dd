/* A ring of STAGES stages of STAGE_BYTES in local memory, which the work-items after the first CONSUMERS
 * fill, and those multiply. Each stage has a barrier that tells when it is full, and one that tells when it
 * is free. It follows arch/unit_sums.cl. */
#include "arch/group_units.cl"

typedef struct slab_ring {
    uint stages, barriers; /* local addresses */
    uint turn, own_half;
} slab_ring;

INLINE uint barrier_of(const slab_ring *ring, uint turn, bool full) {
    return ring->barriers + (turn % STAGES * 2 + full) * 8;
}

INLINE uint stage_of(const slab_ring *ring) {
    return ring->stages + ring->turn % STAGES * STAGE_BYTES;
}

/* A stage is full when `fillers` work-items have said so. */
INLINE slab_ring open_ring(local uint4 *stages, local ulong *barriers, uint fillers) {
    const slab_ring ring = {(uint)(ulong)stages & 0x3ffff, (uint)(ulong)barriers, 0, half_of_group()};
    const uint own = thread_index();
    if (own < 2 * STAGES)
        asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(ring.barriers + 8 * own),
                     "r"(own % 2 ? fillers : CONSUMERS / 32)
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
            : "r"(barrier_of(ring, ring->turn, full)), "r"((ring->turn / STAGES + !full) % 2)
            : "memory");
}

/* The stage will be full once copies have brought all its bytes. */
INLINE void begin_copies(const slab_ring *ring) {
    await_stage(ring, false);
    asm volatile(
        "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier_of(ring, ring->turn, true)),
        "n"(STAGE_BYTES)
        : "memory");
}

INLINE void copy_to_stage(const slab_ring *ring, uint offset, global const uint4 *from, uint bytes) {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
            stage_of(ring) + offset),
        "l"(from), "r"(bytes), "r"(barrier_of(ring, ring->turn, true))
        : "memory");
}

INLINE float read_stage(const slab_ring *ring, uint offset) {
    float value;
    asm volatile("ld.shared.f32 %0, [%1];" : "=f"(value) : "r"(stage_of(ring) + offset) : "memory");
    return value;
}

INLINE void arrive_if(bool wanted, uint barrier) {
    asm volatile(
        "{.reg .pred p; setp.ne.u32 p, %1, 0; @p mbarrier.arrive.shared::cta.b64 _, [%0];}" ::"r"(barrier),
        "r"((uint)wanted)
        : "memory");
}

/* For one of the fillers, after its ordinary stores. */
INLINE void end_stores(const slab_ring *ring) {
    publish_to_matrix_units();
    arrive_if(true, barrier_of(ring, ring->turn, true));
}

/* For a whole warp, whose products of that turn have ended. */
INLINE void free_stage(const slab_ring *ring, uint turn, bool wanted) {
    arrive_if(wanted & (thread_index() % 32 == 0), barrier_of(ring, turn, false));
}

/* The two halves of the consumers take turns on the matrix units, so that one multiplies while the other
 * adds. */
INLINE void await_turn(void) {
    asm volatile("bar.sync %0, 256;" ::"r"(1 + thread_index() / 128) : "memory");
}

INLINE void pass_turn(void) {
    asm volatile("bar.arrive %0, 256;" ::"r"(2 - thread_index() / 128) : "memory");
}
