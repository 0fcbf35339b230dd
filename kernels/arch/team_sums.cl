/* Sums over a team of LANES neighbouring work-items, a power of two up to 32, for up to MOST_SUMS numbers at
 * once. The whole group must call it. */
#if CLNUM_PTX || LANES == 1
#define SHARED_SUMS 1
#else
#define SHARED_SUMS MOST_SUMS
#endif

typedef struct team_room {
    real terms[SHARED_SUMS][THREADS + 1];
    real sums[SHARED_SUMS][THREADS / LANES];
} team_room;

#if CLNUM_PTX
#include "arch/lanes.cl"

INLINE real real_of_partner(real value, uint mask) {
#if CLNUM_DOUBLE
    return as_double(
        (uint2)(from_partner(as_uint2(value).x, mask, 0), from_partner(as_uint2(value).y, mask, 0)));
#else
    return as_float(from_partner(as_uint(value), mask, 0));
#endif
}
#endif

/* Replaces the first `count` values by their sums, the same in each lane, in teams where that is `wanted`. */
INLINE void sum_in_team(real *values, int count, bool wanted, local team_room *room) {
#if CLNUM_PTX
    if (LANES == 32 && !wanted)
        return;
    UNROLL for (uint mask = 1; mask < LANES; mask *= 2) {
        UNROLL for (int i = 0; i < MOST_SUMS; i++) {
            if (i < count)
                values[i] += real_of_partner(values[i], mask);
        }
    }
#elif LANES > 1
    const uint team = thread_index() / LANES;
    UNROLL for (int i = 0; i < MOST_SUMS; i++) {
        if (i < count)
            room->terms[i][thread_index()] = values[i];
    }
    sync_local();
    for (int i = thread_index() % LANES; i < count; i += LANES) {
        real sum = 0;

#pragma unroll 8
        for (uint lane = 0; lane < LANES; lane++)
            sum += room->terms[i][team * LANES + lane];
        room->sums[i][team] = sum;
    }
    sync_local();
    UNROLL for (int i = 0; i < MOST_SUMS; i++) {
        if (i < count)
            values[i] = room->sums[i][team];
    }
#endif
}
