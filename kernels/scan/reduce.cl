/* Reduces term(x[i], y[i], i) over each line. A work-item takes a few rounds of LOADS chunks of CHUNK
 * elements, so that sums form a shallow tree. Each group leaves a partial result, and these are reduced in
 * turn: by the last group to finish if FINISHING is set, otherwise by a further launch with FROM_PARTIALS. If
 * ORDERED, there is one round and the chunks are neighbours. The whole is then the binary tree over
 * neighbouring elements, whatever the sizes of chunks and groups. Otherwise merge() must be commutative.
 * Settings: also TWO_INPUTS, if y is not x. */
typedef partial state;
#define join merge
#define no_state nothing
#define ADDS_INTEGERS SUMS_INTEGERS
#include "scan/codes.h"
#include "arch/warp.cl"
#include "common/pairwise.cl"

#define NEIGHBOURS (LOADS * CHUNK)
#define ROUND_ELEMENTS (THREADS * NEIGHBOURS)
#define CHUNK_AT(load)                                                                                       \
    ((ORDERED ? thread_index() * LOADS + (load) : (load) * THREADS + thread_index()) * CHUNK)

#include "scan/reduce_source.cl"

typedef union __attribute__((may_alias)) chunk {
    uint4 bits[DIVIDE_UP(CHUNK * sizeof(source), 16)];
    source of[CHUNK];
} chunk;

INLINE void load_chunk(chunk *to, global const source *from, long stride, int left, bool packed) {
    if (packed && left >= CHUNK) {
        UNROLL for (int i = 0; i < sizeof(chunk) / 16; i++) {
            to->bits[i] = ((global const chunk *)from)->bits[i];
        }
        return;
    }
    UNROLL for (int i = 0; i < CHUNK; i++) {
        if (i < left)
            to->of[i] = from[i * stride];
    }
}

/* Alignment changes only how the elements are loaded, and so not the result. */
INLINE void add_round(const inputs *in, long start, int left, bool packed, partial *sums) {
    chunk x[LOADS], y[LOADS];
    UNROLL for (int i = 0; i < LOADS; i++) {
        const int own = left == ROUND_ELEMENTS ? CHUNK : left - (int)CHUNK_AT(i);
        load_chunk(&x[i], in->x + (start + CHUNK_AT(i)) * (packed ? 1 : in->x_stride), in->x_stride, own,
                   packed);
        if (TWO_INPUTS)
            load_chunk(&y[i], in->y + (start + CHUNK_AT(i)) * (packed ? 1 : in->y_stride), in->y_stride, own,
                       packed);
    }
    partial terms[LOADS * CHUNK];
    UNROLL for (int e = 0; e < LOADS * CHUNK; e++) {
        const int i = e / CHUNK, lane = e % CHUNK, at = CHUNK_AT(i) + lane;
        terms[ORDERED ? e : lane * LOADS + i] =
            left == ROUND_ELEMENTS || at < left
                ? term(x[i].of[lane], (TWO_INPUTS ? y : x)[i].of[lane], start + at)
                : nothing();
    }
    UNROLL for (int lane = 0; lane < (ORDERED ? 1 : CHUNK); lane++) {
        join_pairwise(terms + lane * LOADS, ORDERED ? LOADS * CHUNK : LOADS);
        sums[lane] = merge(sums[lane], terms[lane * LOADS]);
    }
}

INLINE partial reduce_rounds(const inputs *in, long start, long end, local group_exchange *exchange) {
    const bool packed = sizeof(source) * CHUNK % 16 == 0 && in->x_stride == 1 && (size_t)in->x % 16 == 0 &&
                        (!TWO_INPUTS || (in->y_stride == 1 && (size_t)in->y % 16 == 0));
    partial sums[CHUNK];
    UNROLL for (int lane = 0; lane < CHUNK; lane++) {
        sums[lane] = nothing();
    }
    for (; packed && start + ROUND_ELEMENTS <= end; start += ROUND_ELEMENTS)
        add_round(in, start, ROUND_ELEMENTS, true, sums);
    for (; start < end; start += ROUND_ELEMENTS)
        add_round(in, start, min(end - start, ROUND_ELEMENTS + 1L), packed, sums);
    join_pairwise(sums, ORDERED ? 1 : CHUNK);
    return total_of_group(sums[0], exchange);
}

INLINE partial reduce_in_order(const inputs *in, long start, long end, local group_exchange *exchange) {
    partial total = nothing();
    for (; start < end; start += ROUND_ELEMENTS) {
        const long first = start + thread_index() * NEIGHBOURS;
        sync_local();
        total = merge(total, total_of_group(reduce_neighbours(*in, first, end - first), exchange));
    }
    return total;
}

#if FINISHING
#include "arch/progress.cl"

INLINE partial reduce_partials(global const partial *partials, local group_exchange *exchange) {
    partial sum = nothing();
    const uint each = DIVIDE_UP(get_num_groups(0), THREADS),
               end = min((thread_index() + 1) * each, (uint)get_num_groups(0));
    for (uint first = thread_index() * each; first < end; first += 8) {
        partial terms[8];
        UNROLL for (int i = 0; i < 8; i++) {
            terms[i] = first + i < end ? partials[first + i] : nothing();
        }
        join_pairwise(terms, 8);
        sum = merge(sum, terms[0]);
    }
    return total_of_group(sum, exchange);
}
#endif

KERNEL void reduce(global const source *x, long x_offset, global const source *y, long y_offset,
                   global result *output, long output_offset, global partial *partials, long partials_offset,
                   global uint *counter, reduce_shape shape INITIAL_ARGUMENT) {
    local group_exchange exchange;
    local uint shared;
    if (!output)
        return;
    const uint line = (uint)get_group_id(0) / (uint)shape.groups;
    const inputs in = {x + x_offset + line * shape.line_stride, y + y_offset, shape.x_stride, shape.y_stride};
    const uint group = get_group_id(0) - line * (uint)shape.groups;
    const long start = group * shape.rounds * ROUND_ELEMENTS,
               end = min(start + shape.rounds * ROUND_ELEMENTS, shape.length);
    partial total = reduce_rounds(&in, start, end, &exchange);
#if defined IS_FINITE && !ORDERED
    if (!IS_FINITE(total))
        total = reduce_in_order(&in, start, end, &exchange);
#endif
    bool last = shape.groups == 1;
    if (!last && thread_index() == 0)
        partials[partials_offset + get_group_id(0)] = total;
#if FINISHING
    last = finishes_last(counter, &shared);
    if (last)
        total = reduce_partials(partials + partials_offset, &exchange);
#endif
    if (last && thread_index() == 0)
        output[output_offset + line * shape.output_stride] = RESULT_OF(initial, total, shape.length == 0);
    end_group();
}
