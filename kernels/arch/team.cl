/* A team is LANES neighbouring work-items, a power of two, which share a matrix. All of a group come to each
 * call. */
#define TEAMS (THREADS / LANES)

INLINE uint lane_index(void) {
    return thread_index() % LANES;
}

INLINE uint team_index(void) {
    return thread_index() / LANES;
}

/* Orders a team's local memory. */
INLINE void sync_team(void) {
#if CLNUM_PTX && LANES <= 32
    asm volatile("bar.warp.sync -1;" ::: "memory");
#else
    sync_local();
#endif
}

#if CLNUM_PTX
INLINE uint most_in_warp(uint own) {
    asm volatile("redux.sync.max.u32 %0, %0, -1;" : "+r"(own));
    return own;
}
#endif
