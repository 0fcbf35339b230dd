/* Leaves in the first of `count` states, a power of two, the root of the binary tree over them. */
INLINE void join_pairwise(state *states, uint count) {
    UNROLL for (uint width = 1; width < count; width *= 2) {
        UNROLL for (uint at = 0; at < count; at += 2) {
            if (at % (2 * width) == 0)
                states[at] = join(states[at], states[at + width]);
        }
    }
}
