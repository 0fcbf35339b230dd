/* Lets a group wait for groups that drew earlier tickets. Only for devices on which started groups keep
 * running. */

/* Numbers the groups of a launch in the order in which they start, and sets the counter back. The tickets of
 * every other launch carry the bit `mark`. */
INLINE uint draw_marked_ticket(global uint *counter, local uint *shared, uint mark) {
    if (thread_index() == 0) {
        const uint ticket = atomic_inc(counter);
        if ((ticket & ~mark) == get_num_groups(0) - 1)
            atomic_xchg(counter, ~ticket & mark);
        *shared = ticket;
    }
    sync_local();
    return *shared;
}

/* Leaves the counter at zero again. */
INLINE uint draw_ticket(global uint *counter, local uint *shared) {
    return draw_marked_ticket(counter, shared, 0);
}

/* Adds to the counter, once all that this group wrote is visible. */
INLINE void announce_by(global uint *counter, int amount) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (thread_index() == 0) {
#if CLNUM_PTX
        asm volatile("red.release.gpu.global.add.u32 [%0], %1;" ::"l"(counter), "r"(amount) : "memory");
#else
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        atomic_add(counter, amount);
#endif
    }
}

/* Counts this group as done. */
INLINE void announce(global uint *counter) {
    announce_by(counter, 1);
}

INLINE uint read_counter(global uint *counter) {
#if CLNUM_PTX
    uint value;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(counter) : "memory");
    return value;
#else
    return atomic_or(counter, 0);
#endif
}

/* Between the polls of a work-item that is in no hurry, so that those that are find the cache free. */
INLINE void pause_polling(void) {
#if CLNUM_PTX
    asm volatile("nanosleep.u32 200;");
#endif
}

/* Returns once `counter` has reached `count`; what the counted groups wrote is then visible. */
INLINE void await_count(global uint *counter, uint count) {
    if (thread_index() == 0)
        while (read_counter(counter) != count) {
        }
    barrier(CLK_GLOBAL_MEM_FENCE);
}

/* Whether this group is the last of the launch to get here; it then sees what work-item 0 of each group
 * wrote. */
INLINE bool finishes_last(global uint *counter, local uint *shared) {
    if (thread_index() == 0) {
        uint earlier;
#if CLNUM_PTX
        asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], 1;"
                     : "=r"(earlier)
                     : "l"(counter)
                     : "memory");
#else
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        earlier = atomic_inc(counter);
#endif
        *shared = earlier == get_num_groups(0) - 1;
        if (*shared)
            *counter = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return *shared;
}

/* Sets a verdict that is still zero, and returns what it was. It orders memory as the counters do. */
INLINE uint propose(global uint *verdict, uint proposal) {
#if CLNUM_PTX
    uint found;
    asm volatile("atom.acq_rel.gpu.global.cas.b32 %0, [%1], 0, %2;"
                 : "=r"(found)
                 : "l"(verdict), "r"(proposal)
                 : "memory");
    return found;
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return atomic_cmpxchg(verdict, 0, proposal);
#endif
}
