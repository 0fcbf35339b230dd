/* Exchanges within a warp of 32 work-items. The portable forms must be reached by the whole group, and go
 * through `room`, which has a word for each work-item. */
INLINE uint union_in_warp(uint own, local uint *room) {
#if CLNUM_PTX
    asm volatile("redux.sync.or.b32 %0, %0, -1;" : "+r"(own));
#else
    room[thread_index()] = own;
    sync_local();
    for (int lane = 0; lane < 32; lane++)
        own |= room[thread_index() / 32 * 32 + lane];
#endif
    return own;
}
