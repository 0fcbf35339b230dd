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

/* At most once in a kernel. `of_warps` has a word for each warp. */
INLINE uint union_in_group(uint own, local uint *of_warps, local uint *room) {
    own = union_in_warp(own, room);
    if (thread_index() % 32 == 0)
        of_warps[thread_index() / 32] = own;
    sync_local();
    UNROLL for (int warp = 0; warp < THREADS / 32; warp++) {
        own |= of_warps[warp];
    }
    return own;
}

/* The word of the work-item whose index differs by the bits of `mask`. */
INLINE uint from_partner(uint word, uint mask, local uint *room) {
#if CLNUM_PTX
    asm volatile("shfl.sync.bfly.b32 %0, %0, %1, 31, -1;" : "+r"(word) : "r"(mask));
    return word;
#else
    sync_local();
    room[thread_index()] = word;
    sync_local();
    return room[thread_index() ^ mask];
#endif
}

/* Among four neighbouring work-items, word i of number j changes places with word j of number i. */
INLINE uint4 transposed_in_four(uint4 words, local uint *room) {
    const bool odd = thread_index() & 1, upper = thread_index() & 2;
    uint2 got = (uint2)(from_partner(odd ? words.x : words.y, 1, room), 0);
    got.y = from_partner(odd ? words.z : words.w, 1, room);
    words = odd ? (uint4)(got.x, words.y, got.y, words.w) : (uint4)(words.x, got.x, words.z, got.y);
    got.x = from_partner(upper ? words.x : words.z, 2, room);
    got.y = from_partner(upper ? words.y : words.w, 2, room);
    return upper ? (uint4)(got, words.hi) : (uint4)(words.lo, got);
}
