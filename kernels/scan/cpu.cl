/* Scans dense lines on a CPU, for a built-in operator, in tiles of FAN^3 vectors. The carry grows as a tree,
 * which keeps sums accurate. A group takes whole lines or, if SHARING, tiles by ticket.
 * Settings: EXCLUSIVE; STREAMING, if the output should bypass the cache. */
#include "scan/codes.h"
#include "scan/vector.cl"
#include "arch/streaming.cl"

#define BLOCK (FAN * LANES)

INLINE vector shifted_by_one(vector v, vector entering) {
    return (vector)(entering.s0, v.s012, v.s3456, v.s789abcde);
}

INLINE vector scan_lanes(vector v) {
    const vector none = (LANE)nothing();
    v = combine_lanes(shifted_by_one(v, none), v);
    v = combine_lanes((vector)(none.s01, v.s01, v.s2345, v.s6789abcd), v);
    v = combine_lanes((vector)(none.s0123, v.s0123, v.s456789ab), v);
    return combine_lanes((vector)(none.lo, v.lo), v);
}

typedef struct tile {
    global const LANE *input, *ahead; /* what is read now, and next */
    global LANE *output;
    int length;
    bool streaming, starts_line;
} tile;

INLINE vector load_lanes(const tile *own, int at, bool whole) {
    if (whole)
        return *(global const loose_vector *)(own->input + at);
    LANE padded[LANES];
    for (int i = 0; i < LANES; i++)
        padded[i] = at + i < own->length ? own->input[at + i] : nothing();
    return vload16(0, padded);
}

/* Adds the vector at `at` to *total, in every lane. */
INLINE void scan_vector(const tile *own, int at, bool whole, vector carry, vector *total) {
    const vector scanned = scan_lanes(load_lanes(own, at, whole)), inclusive = combine_lanes(*total, scanned);
    const vector results = combine_lanes(carry, EXCLUSIVE ? shifted_by_one(inclusive, *total) : inclusive);
    *total = combine_lanes(*total, scanned.sf);
    UNROLL for (int i = 0; i < LANES; i += 64 / sizeof(LANE)) {
        prefetch_line(own->ahead + at + i);
    }
    if (whole && own->streaming) {
        STREAM(results, (global vector *)(own->output + at));
    } else if (whole) {
        *(global loose_vector *)(own->output + at) = results;
    } else {
        LANE padded[LANES];
        vstore16(results, 0, padded);
        for (int i = 0; at + i < own->length; i++)
            own->output[at + i] = padded[i];
    }
}

INLINE LANE scan_tile(const tile *own, LANE carry) {
    vector outer = (LANE)nothing();
    for (int at = 0; at < own->length;) {
        vector inner = (LANE)nothing();
        for (int j = 0; j < FAN && at < own->length; j++) {
            const vector before = combine_lanes(carry, combine_lanes(outer, inner));
            const int end = min(at + BLOCK, own->length);
            vector total = (LANE)nothing();
            for (; at + LANES <= end; at += LANES)
                scan_vector(own, at, true, before, &total);
            if (at < end)
                scan_vector(own, at, false, before, &total);
            at = end;
            inner = combine_lanes(inner, total);
        }
        outer = combine_lanes(outer, inner);
    }
#if EXCLUSIVE && defined RESULT_OF_NONE
    if (own->starts_line)
        *own->output = RESULT_OF_NONE;
#endif
    return outer.s0;
}

INLINE tile tile_at(global const LANE *input, global LANE *output, const scan_shape *shape, long line,
                    long number) {
    const long first = number * VECTOR_TILE;
    tile own = {input + line * shape->input_line_stride + first,
                .output = output + line * shape->output_line_stride + first,
                .length = min(shape->length - first, (long)VECTOR_TILE), .starts_line = number == 0};
    own.ahead = own.input + 2048 / sizeof(LANE);
    own.streaming = STREAMING && (size_t)own.output % sizeof(vector) == 0 && own.input != own.output;
    return own;
}

typedef LANE tree_node;
#include "scan/forest.cl"

#if SHARING
#include "scan/cpu_share.cl"
#endif

KERNEL void scan(global const LANE *input, long input_offset, global LANE *output, long output_offset,
                 global uint *board, uint launch, scan_shape shape) {
    if (!output)
        return;
    input += input_offset;
    output += output_offset;
#if SHARING
    scan_by_tickets(input, output, &shape, board, launch);
#else
    for (long line = get_group_id(0) * shape.piece;
         line < min(shape.lines, (long)(get_group_id(0) + 1) * shape.piece); line++) {
        forest totals;
        for (totals.count = 0; totals.count * VECTOR_TILE < shape.length;) {
            const tile own = tile_at(input, output, &shape, line, totals.count);
            plant(&totals, scan_tile(&own, total_of_forest(&totals)));
        }
    }
#endif
    end_streaming();
}
