/* Reduces term(x[i], y[i], i) with a commutative combine(). A work-item takes a few rounds of LOADS chunks of
 * CHUNK elements, so that sums form a shallow tree. Each group leaves a partial result, and these are reduced
 * in turn: by the last group to finish if FINISHING is set, otherwise by a further launch with FROM_PARTIALS.
 */
#include "warp.cl"

#define LOADS 4
#define ROUND_ELEMENTS (THREADS * LOADS * CHUNK)

#if FROM_PARTIALS
typedef accumulator source;
#undef term
#define term(x, y, index) (x)
#else
typedef element source;
#endif

typedef struct __attribute__((aligned(16), may_alias)) chunk {
    source of[CHUNK];
} chunk;

typedef struct inputs {
    global const source *x, *y;
    long x_stride, y_stride, length;
} inputs;

INLINE void add_whole_round(const inputs *in, long first, accumulator *sums) {
    chunk x[LOADS], y[LOADS];
    UNROLL for (int i = 0; i < LOADS; i++) {
        x[i] = *(global const chunk *)(in->x + first + i * THREADS * CHUNK);
        y[i] = TWO_INPUTS ? *(global const chunk *)(in->y + first + i * THREADS * CHUNK) : x[i];
    }
    UNROLL for (int lane = 0; lane < CHUNK; lane++) {
        accumulator terms[LOADS];
        UNROLL for (int i = 0; i < LOADS; i++) {
            terms[i] = term(x[i].of[lane], y[i].of[lane], first + i * THREADS * CHUNK + lane);
        }
        sums[lane] = combine(sums[lane], combine(combine(terms[0], terms[1]), combine(terms[2], terms[3])));
    }
}

/* The same combinations, so that alignment does not change the result. */
INLINE void add_any_round(const inputs *in, long first, accumulator *sums) {
    UNROLL for (int lane = 0; lane < CHUNK; lane++) {
        accumulator terms[LOADS];
        UNROLL for (int i = 0; i < LOADS; i++) {
            const long index = first + i * THREADS * CHUNK + lane;
            terms[i] = identity();
            if (index < in->length) {
                const source x = in->x[index * in->x_stride];
                terms[i] = term(x, TWO_INPUTS ? in->y[index * in->y_stride] : x, index);
            }
        }
        sums[lane] = combine(sums[lane], combine(combine(terms[0], terms[1]), combine(terms[2], terms[3])));
    }
}

INLINE accumulator reduce_rounds(const inputs *in, long rounds, local group_exchange *exchange) {
    const bool packed = sizeof(source) * CHUNK % 16 == 0 && in->x_stride == 1 && (size_t)in->x % 16 == 0 &&
                        (!TWO_INPUTS || (in->y_stride == 1 && (size_t)in->y % 16 == 0));
    accumulator sums[CHUNK], total;
    UNROLL for (int lane = 0; lane < CHUNK; lane++) {
        sums[lane] = identity();
    }
    long start = get_group_id(0) * rounds * ROUND_ELEMENTS;
    const long end = min(start + rounds * ROUND_ELEMENTS, in->length);
    for (; packed && start + ROUND_ELEMENTS <= end; start += ROUND_ELEMENTS)
        add_whole_round(in, start + thread_index() * CHUNK, sums);
    for (; start < end; start += ROUND_ELEMENTS)
        add_any_round(in, start + thread_index() * CHUNK, sums);
    UNROLL for (int width = CHUNK / 2; width > 0; width /= 2) {
        UNROLL for (int lane = 0; lane < CHUNK / 2; lane++) {
            if (lane < width)
                sums[lane] = combine(sums[lane], sums[lane + width]);
        }
    }
    scan_group(sums[0], &total, exchange);
    return total;
}

#if FINISHING
#include "progress.cl"

INLINE accumulator reduce_partials(global const accumulator *partials, local group_exchange *exchange) {
    accumulator sum = identity(), total;
    for (uint first = thread_index(); first < get_num_groups(0); first += 8 * THREADS) {
        accumulator terms[8];
        UNROLL for (int i = 0; i < 8; i++) {
            terms[i] = first + i * THREADS < get_num_groups(0) ? partials[first + i * THREADS] : identity();
        }
        sum = combine(sum, combine(combine(combine(terms[0], terms[1]), combine(terms[2], terms[3])),
                                   combine(combine(terms[4], terms[5]), combine(terms[6], terms[7]))));
    }
    scan_group(sum, &total, exchange);
    return total;
}
#endif

KERNEL void reduce(global const source *x, long x_offset, long x_stride, global const source *y,
                   long y_offset, long y_stride, global result *output, long output_offset,
                   global accumulator *partials, long partials_offset, global uint *counter, long length,
                   long rounds) {
    local group_exchange exchange;
    local uint shared;
    if (!output)
        return;
    const inputs in = {x + x_offset, y + y_offset, x_stride, y_stride, length};
    accumulator total = reduce_rounds(&in, rounds, &exchange);
    bool last = get_num_groups(0) == 1;
    if (!last && thread_index() == 0)
        partials[partials_offset + get_group_id(0)] = total;
#if FINISHING
    last = finishes_last(counter, &shared);
    if (last)
        total = reduce_partials(partials + partials_offset, &exchange);
#endif
    if (last && thread_index() == 0)
        output[output_offset] = finish(total, length == 0);
    end_group();
}
