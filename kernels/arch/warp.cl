/* Exchanges and scans over the work-items of a group, of a `state` under join(). Every work-item must call
 * them, with a barrier between two scans or totals of the group. A warp is WARP neighbouring work-items, in
 * teams of TEAM. A warp or a team exchanges values in registers where the device can do that; otherwise each
 * of team, warp and group takes one barrier.
 *
 * Settings: THREADS, CLNUM_PTX and those of arch/sub_group.cl. The includer defines state, join() and
 * no_state(); and ADDS_INTEGERS, if join() does that. */
#define WARP (THREADS < 32 ? THREADS : 32)
#define TEAM (THREADS < 8 ? THREADS : 8)
#define STATE_WORDS DIVIDE_UP(sizeof(state), 4)

#include "arch/sub_group.cl"

typedef union state_words {
    state value;
    uint words[STATE_WORDS];
} state_words;

typedef struct group_exchange {
#if !CLNUM_PTX
    state lanes[THREADS] __attribute__((aligned(16))), teams[THREADS / TEAM];
#endif
#if SUB_GROUPS && ADDS_INTEGERS
    state sub_groups[THREADS];
#endif
    state warps[THREADS / WARP];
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

INLINE bool shuffles_within(uint lanes) {
#ifdef word_from_below
    return in_one_sub_group(lanes);
#else
    return CLNUM_PTX;
#endif
}

/* By a shuffle: the value of the work-item `distance` lanes below, if there is one. */
INLINE state from_below(state value, uint distance) {
#if CLNUM_PTX
    SHUFFLE(value, "up", distance, "0");
#elif defined word_from_below
    /* Intel's compiler would leave doubles in memory if they were read as words. */
    union {
        state value;
        uint words[STATE_WORDS];
        ulong pairs[DIVIDE_UP(STATE_WORDS, 2)];
    } moved = {value};
    UNROLL for (int i = 0; i < STATE_WORDS / 2; i++) {
        const uint high = word_from_below((uint)(moved.pairs[i] >> 32), distance);
        moved.pairs[i] = upsample(high, word_from_below((uint)moved.pairs[i], distance));
    }
    if (STATE_WORDS % 2)
        moved.words[STATE_WORDS - 1] = word_from_below(moved.words[STATE_WORDS - 1], distance);
    value = moved.value;
#endif
    return value;
}

/* By shuffles: the inclusive scan of each `lanes` work-items. The last gets their binary tree. */
INLINE state scan_lanes(state value, uint lanes) {
    UNROLL for (uint distance = 1; distance < lanes; distance *= 2) {
        const state below = from_below(value, distance);
        if (thread_index() % lanes >= distance)
            value = join(below, value);
    }
    return value;
}

/* Through local memory. Each `whole` work-items are parts of `lanes`, whose last has the part's value.
 * Returns the combination of the earlier parts; *total gets the binary tree over all. */
INLINE state scan_parts(state value, uint lanes, uint whole, local state *room, state *total) {
    const uint parts = whole / lanes, own = thread_index() % whole / lanes;
    if (thread_index() % lanes == lanes - 1)
        room[thread_index() / lanes] = value;
    sync_lanes(whole);
    state nodes[TEAM > THREADS / WARP ? TEAM : THREADS / WARP], before = no_state();
    UNROLL for (uint i = 0; i < parts; i++) {
        nodes[i] = room[thread_index() / whole * parts + i];
    }
    UNROLL for (uint width = 1; width < parts; width *= 2) {
        state left = no_state();
        UNROLL for (uint at = 0; at < parts; at += 2) {
            if (at % (2 * width) == 0) {
                left = own >= at ? nodes[at] : left;
                nodes[at] = join(nodes[at], nodes[at + width]);
            }
        }
        if (own & width)
            before = join(left, before);
    }
    *total = nodes[0];
    return before;
}

/* Returns the combination of the earlier lanes' values, to all but the first. The last lane's *total gets
 * that of all. */
INLINE state scan_warp(state value, state *total, local group_exchange *exchange) {
#if !CLNUM_PTX
    if (!shuffles_within(WARP)) {
        state in_team;
        if (shuffles_within(TEAM)) {
            *total = scan_lanes(value, TEAM);
            in_team = from_below(*total, 1);
        } else {
            in_team = scan_parts(value, 1, TEAM, exchange->lanes, total);
        }
        const state before = scan_parts(*total, TEAM, WARP, exchange->teams, total);
        return thread_index() % TEAM ? join(before, in_team) : before;
    }
#endif
    *total = scan_lanes(value, WARP);
    return from_below(*total, 1);
}

/* For the last lane: the binary tree over a warp's values. */
INLINE state total_of_warp(state value, local group_exchange *exchange) {
    scan_warp(value, &value, exchange);
    return value;
}

/* Returns the combination of the values of all earlier work-items; *total gets that of all. */
INLINE state scan_group(state value, state *total, local group_exchange *exchange) {
#if SUB_GROUPS && ADDS_INTEGERS
    /* The built-in scans add in no fixed order, which only integers allow. */
#define ADDED(how, term)                                                                                     \
    (sizeof(state) > 4 ? sub_group_##how##_add((ulong)(term)) : sub_group_##how##_add((uint)(term)))
    const ulong inclusive = ADDED(scan_inclusive, value);
    if (get_sub_group_local_id() == get_sub_group_size() - 1)
        exchange->sub_groups[get_sub_group_id()] = inclusive;
    sync_local();
    ulong before = 0, all = 0;
    for (uint i = get_sub_group_local_id(); i < get_num_sub_groups(); i += get_sub_group_size()) {
        before += i < get_sub_group_id() ? exchange->sub_groups[i] : 0;
        all += exchange->sub_groups[i];
    }
    *total = ADDED(reduce, all);
    return ADDED(reduce, before) + inclusive - value;
#else
    const state in_warp = scan_warp(value, total, exchange),
                before = scan_parts(*total, WARP, THREADS, exchange->warps, total);
    return thread_index() % WARP ? join(before, in_warp) : before;
#endif
}

/* The combination of all values, as a binary tree over neighbours. */
INLINE state total_of_group(state value, local group_exchange *exchange) {
    scan_group(value, &value, exchange);
    return value;
}
