/* Scans over the work-items of a group, of an `accumulator` under combine(). Every work-item must call them.
 * A warp is WARP neighbouring work-items, which exchange values in registers where the device can do that. */
#define WARP (THREADS < 32 ? THREADS : 32)
#define ACCUMULATOR_WORDS DIVIDE_UP(sizeof(accumulator), 4)

typedef union accumulator_words {
    accumulator value;
    uint words[ACCUMULATOR_WORDS];
} accumulator_words;

typedef struct group_exchange {
    accumulator lanes[CLNUM_PTX ? 1 : THREADS], warps[THREADS / WARP];
} group_exchange;

/* The value of the work-item `distance` lanes below, or of this one if there is none. */
INLINE accumulator from_below(accumulator value, uint distance, local group_exchange *exchange) {
#if CLNUM_PTX
    accumulator_words moved = {value};
    UNROLL for (int i = 0; i < ACCUMULATOR_WORDS; i++) {
        uint word = moved.words[i];
        asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, -1;" : "+r"(word) : "r"(distance));
        moved.words[i] = word;
    }
    return moved.value;
#else
    sync_local();
    exchange->lanes[thread_index()] = value;
    sync_local();
    return exchange->lanes[thread_index() - (thread_index() % WARP >= distance ? distance : 0)];
#endif
}

/* Inclusive, over the first `lanes` lanes of each warp. */
INLINE accumulator scan_warp(accumulator value, uint lanes, local group_exchange *exchange) {
    UNROLL for (uint distance = 1; distance < lanes; distance *= 2) {
        const accumulator below = from_below(value, distance, exchange);
        if (thread_index() % WARP >= distance)
            value = combine(below, value);
    }
    return value;
}

/* Returns the combination of the values of all earlier work-items; *total gets that of all. */
INLINE accumulator scan_group(accumulator value, accumulator *total, local group_exchange *exchange) {
    const uint lane = thread_index() % WARP, warp = thread_index() / WARP;
    const accumulator inclusive = scan_warp(value, WARP, exchange),
                      below = from_below(inclusive, 1, exchange);
    if (lane == WARP - 1)
        exchange->warps[warp] = inclusive;
    sync_local();
    accumulator before = identity();
    *total = identity();
    UNROLL for (uint i = 0; i < THREADS / WARP; i++) {
        if (i == warp)
            before = *total;
        *total = combine(*total, exchange->warps[i]);
    }
    return lane ? combine(before, below) : before;
}
