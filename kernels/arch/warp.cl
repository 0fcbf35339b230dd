/* Exchanges and scans over the work-items of a group, of a `state` under join(). Every work-item must call
 * them. A warp is WARP neighbouring work-items, which exchange values in registers where the device can do
 * that. Settings: THREADS and CLNUM_PTX; the includer defines state, join() and no_state(). */
#define WARP (THREADS < 32 ? THREADS : 32)
#define STATE_WORDS DIVIDE_UP(sizeof(state), 4)

#include "common/pairwise.cl"

typedef union state_words {
    state value;
    uint words[STATE_WORDS];
} state_words;

typedef struct group_exchange {
    state lanes[CLNUM_PTX ? 1 : THREADS], warps[THREADS / WARP];
} group_exchange;

/* Each word of `value` through one of PTX's shuffles. */
#define SHUFFLE(value, mode, lanes, bound)                                                                   \
    state_words moved = {value};                                                                             \
    UNROLL for (int i = 0; i < STATE_WORDS; i++) {                                                           \
        uint word = moved.words[i];                                                                          \
        asm volatile("shfl.sync." mode ".b32 %0, %0, %1, " bound ", -1;" : "+r"(word) : "r"(lanes));         \
        moved.words[i] = word;                                                                               \
    }                                                                                                        \
    value = moved.value

/* The value of the work-item `distance` lanes below, or of this one if there is none. */
INLINE state from_below(state value, uint distance, local group_exchange *exchange) {
#if CLNUM_PTX
    SHUFFLE(value, "up", distance, "0");
    return value;
#else
    sync_local();
    exchange->lanes[thread_index()] = value;
    sync_local();
    return exchange->lanes[thread_index() - (thread_index() % WARP >= distance ? distance : 0)];
#endif
}

/* Whether this work-item takes part in what only the first warp has to do. Without shuffles, all must come to
 * the barriers. */
INLINE bool acts_as_first_warp(void) {
    return !CLNUM_PTX || thread_index() < WARP;
}

/* The value of a lane of the first warp, for those that act as it. */
INLINE state from_lane(state value, uint lane, local group_exchange *exchange) {
#if CLNUM_PTX
    SHUFFLE(value, "idx", lane, "31");
    return value;
#else
    sync_local();
    exchange->lanes[thread_index()] = value;
    sync_local();
    return exchange->lanes[lane % WARP];
#endif
}

/* Whether it holds in all lanes of the first warp, likewise. */
INLINE bool in_all_lanes(bool holds, local group_exchange *exchange) {
    uint all = holds;
#if CLNUM_PTX
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.all.pred p, p, -1; selp.u32 %0, 1, 0, p; }"
                 : "+r"(all));
#else
    local uchar *votes = (local uchar *)exchange->lanes;
    sync_local();
    votes[thread_index()] = holds;
    sync_local();
    all = 1;
    for (uint lane = 0; lane < WARP; lane++)
        all &= votes[lane];
#endif
    return all;
}

/* Inclusive, over the first `lanes` lanes of each warp. */
INLINE state scan_warp(state value, uint lanes, local group_exchange *exchange) {
    UNROLL for (uint distance = 1; distance < lanes; distance *= 2) {
        const state below = from_below(value, distance, exchange);
        if (thread_index() % WARP >= distance)
            value = join(below, value);
    }
    return value;
}

/* Returns the combination of the values of all earlier work-items; *total gets that of all. */
INLINE state scan_group(state value, state *total, local group_exchange *exchange) {
    const uint lane = thread_index() % WARP, warp = thread_index() / WARP;
    const state inclusive = scan_warp(value, WARP, exchange), below = from_below(inclusive, 1, exchange);
    if (lane == WARP - 1)
        exchange->warps[warp] = inclusive;
    sync_local();
    state before = no_state();
    *total = no_state();
    UNROLL for (uint i = 0; i < THREADS / WARP; i++) {
        if (i == warp)
            before = *total;
        *total = join(*total, exchange->warps[i]);
    }
    return lane ? join(before, below) : before;
}

/* The combination of all values, as a binary tree over neighbours. */
INLINE state total_of_group(state value, local group_exchange *exchange) {
    value = scan_warp(value, WARP, exchange);
    if (thread_index() % WARP == WARP - 1)
        exchange->warps[thread_index() / WARP] = value;
    sync_local();
    state totals[THREADS / WARP];
    UNROLL for (uint i = 0; i < THREADS / WARP; i++) {
        totals[i] = exchange->warps[i];
    }
    join_pairwise(totals, THREADS / WARP);
    return totals[0];
}
