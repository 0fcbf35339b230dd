/* Cores share a line in one pass: each posts the total of its tile, and scans it from its cache. A core never
 * depends on another, since it computes a total that is late by itself, with the same bits.
 * Settings: ORDERED, if only neighbours may be combined. */
#define PATIENCE 4096

typedef struct notice {
    LANE total;
    uint launch; /* counted from 1 */
} notice;
typedef char notice_fits[sizeof(notice) <= NOTICE_BYTES ? 1 : -1];

/* Of a whole tile, combining only neighbours. */
INLINE LANE total_in_order(global const LANE *input) {
    forest totals;
    for (totals.count = 0; totals.count < VECTOR_TILE / LANES;)
        plant(&totals, scan_lanes(((global const loose_vector *)input)[totals.count]).sf);
    return total_of_forest(&totals);
}

INLINE LANE total_by_lanes(global const LANE *input) {
    vector outer = (LANE)nothing();
    for (int i = 0; i < FAN; i++) {
        vector inner = (LANE)nothing();
        for (int j = 0; j < FAN; j++, input += BLOCK) {
            vector values[FAN];
            UNROLL for (int k = 0; k < FAN; k++) {
                values[k] = ((global const loose_vector *)input)[k];
            }
            UNROLL for (int k = 0; k < FAN - 1; k++) {
                values[k] = combine_lanes(values[2 * k % FAN], values[(2 * k + 1) % FAN]);
            }
            inner = combine_lanes(inner, values[FAN - 2]);
        }
        outer = combine_lanes(outer, inner);
    }
    return scan_lanes(outer).sf;
}

static __attribute__((noinline)) LANE total_of(global const LANE *input) {
    if (ORDERED)
        return total_in_order(input);
    const LANE total = total_by_lanes(input);
#ifdef IS_FINITE
    if (!IS_FINITE(total))
        return total_in_order(input);
#endif
    return total;
}

INLINE LANE posted_total(volatile global notice *posted, uint launch, global const LANE *input) {
    for (int i = 0; i < PATIENCE && posted->launch != launch; i++)
        continue;
    /* In place, the owner overwrites the input only after it has posted. */
    const bool late = posted->launch != launch;
    const LANE own = late ? total_of(input) : 0;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    if (late && posted->launch != launch)
        return own;
    __atomic_thread_fence(__ATOMIC_ACQUIRE);
    return posted->total;
}

INLINE void scan_by_tickets(global const LANE *input, global LANE *output, const scan_shape *shape,
                            global uint *board, uint launch) {
    volatile global notice *notices = (global notice *)(board + TICKET_BYTES / sizeof(uint));
    const uint tiles = DIVIDE_UP(shape->length, VECTOR_TILE), all = tiles * shape->lines;
    /* The counter is never reset: each launch adds the same amount. */
    const uint drawn = launch++ * (all + get_num_groups(0));
    forest totals;
    for (uint ticket = atomic_inc(board) - drawn, line = UINT_MAX; ticket < all;) {
        const uint number = ticket % tiles;
        totals.count = line == ticket / tiles ? totals.count : 0;
        line = ticket / tiles;
        tile own = tile_at(input, output, shape, line, number);
        if (number + 1 < tiles) {
            notices[ticket].total = total_of(own.input);
            __atomic_thread_fence(__ATOMIC_RELEASE);
            notices[ticket].launch = launch;
            __atomic_thread_fence(__ATOMIC_SEQ_CST);
        }
        while (totals.count < number)
            plant(&totals, posted_total(&notices[line * tiles + totals.count], launch,
                                        tile_at(input, output, shape, line, totals.count).input));
        ticket = atomic_inc(board) - drawn;
        own.ahead = tile_at(input, output, shape, ticket / tiles, ticket % tiles).input;
        scan_tile(&own, total_of_forest(&totals));
    }
}
