/* Exchanges within a warp of 32 work-items. The portable forms must be reached by the whole group, and go
 * through `room`, which has a word for each work-item. */
INLINE bool any_in_warp(bool own, local uint *room) {
#if CLNUM_PTX
    uint any;
    asm volatile("{.reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.any.pred p, p, -1; selp.u32 %0, 1, 0, p;}"
                 : "=r"(any)
                 : "r"((uint)own));
    return any;
#else
    room[thread_index()] = own;
    sync_local();
    for (int lane = 0; lane < 32; lane++)
        own |= room[thread_index() / 32 * 32 + lane];
    return own;
#endif
}
