/* best_of_team() gives all of a team the best of its candidates. It orders local memory as sync_team() does,
 * and one of those must lie between two calls. */
#include "solve/pivot.cl"
#include "arch/team.cl"

#if CLNUM_PTX
#include "arch/lanes.cl"

typedef struct ballot {
    candidate of_warps[DIVIDE_UP(LANES, 32) * TEAMS];
} ballot;

INLINE candidate best_in_warp(candidate own) {
    SIZE_BITS size = 0;
#if CLNUM_DOUBLE
    const uint high = most_in_warp(own.size >> 32);
    size = upsample(high, most_in_warp(own.size >> 32 == high ? (uint)own.size : 0));
#else
    size = most_in_warp(own.size);
#endif
    return (candidate){size, ~most_in_warp(own.size == size ? ~own.row : 0)};
}

INLINE candidate best_of_team(candidate own, local ballot *votes) {
    UNROLL for (uint mask = 1; mask < (LANES < 32 ? LANES : 0); mask *= 2) {
        const uint high = CLNUM_DOUBLE ? from_partner((ulong)own.size >> 32, mask, 0) : 0;
        own = better_of(own, (candidate){upsample(high, from_partner(own.size, mask, 0)),
                                         from_partner(own.row, mask, 0)});
    }
    if (LANES >= 32)
        own = best_in_warp(own);
    if (LANES > 32 && thread_index() % 32 == 0)
        votes->of_warps[thread_index() / 32] = own;
    sync_team();
#if LANES > 32
    own = best_in_warp(votes->of_warps[team_index() * (LANES / 32) + thread_index() % (LANES / 32)]);
#endif
    return own;
}
#else
/* So many lanes each compare their part of the team's candidates. */
#define COUNTERS (LANES <= 8 ? LANES : LANES <= 64 ? 8 : 16)

typedef struct ballot {
    candidate of_lanes[THREADS];
} ballot;

INLINE candidate best_of_team(candidate own, local ballot *votes) {
    local candidate *all = votes->of_lanes + team_index() * LANES;
    all[lane_index()] = own;
    sync_local();
#if LANES > COUNTERS
    if (lane_index() < COUNTERS) {
        for (uint i = COUNTERS; i < LANES; i += COUNTERS)
            own = better_of(own, all[i + lane_index()]);
        all[lane_index()] = own;
    }
    sync_local();
#endif
    for (uint i = 0; i < COUNTERS; i++)
        own = better_of(own, all[i]);
    return own;
}
#endif
