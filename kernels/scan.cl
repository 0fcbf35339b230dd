/* Scans a tile, staged in local memory so that each work-item gets a run of CHUNKS chunks of 16 bytes; an odd
 * number avoids bank conflicts. The carry comes from a look-back over LEVELS levels, from an earlier launch,
 * or is none. */
#include "async_copy.cl"
#include "warp.cl"
#if LEVELS
#include "scan_look_back.cl"
#endif

#define CHUNK (16 / (int)sizeof(element))
#define TILE_CHUNKS (THREADS * CHUNKS)

typedef union __attribute__((may_alias)) chunk {
    uint4 bits;
    element of[CHUNK];
} chunk;

INLINE void load_tile(local chunk *tile, global const element *input, long count) {
    if (count >= TILE_CHUNKS * CHUNK && (size_t)input % 16 == 0) {
        UNROLL for (uint i = 0; i < CHUNKS; i++) {
            const uint at = i * THREADS + thread_index();
            copy_async(tile + at, input + at * CHUNK, 16, 16);
        }
        commit_copies();
        await_copies(0);
    } else {
#pragma unroll 12
        for (uint i = 0; i < CHUNKS * CHUNK; i++) {
            const uint at = i * THREADS + thread_index();
            tile[at / CHUNK].of[at % CHUNK] = at < count ? input[at] : identity();
        }
    }
    sync_local();
}

INLINE void store_tile(local const chunk *tile, global element *output, long count) {
    sync_local();
    if (count >= TILE_CHUNKS * CHUNK && (size_t)output % 16 == 0) {
#pragma unroll 5
        for (uint i = 0; i < CHUNKS; i++) {
            const uint at = i * THREADS + thread_index();
            ((global chunk *)output)[at].bits = tile[at].bits;
        }
    } else {
        for (uint at = thread_index(); at < min(count, (long)TILE_CHUNKS * CHUNK); at += THREADS)
            output[at] = tile[at / CHUNK].of[at % CHUNK];
    }
}

/* Returns the total of a run and, if `storing`, replaces the run by its scan. Small terms meet before the
 * carry. */
INLINE accumulator scan_run(local chunk *run, accumulator carry, bool storing) {
    accumulator total = identity();
#pragma unroll 3
    for (int i = 0; i < CHUNKS; i++) {
        chunk values = {run[i].bits};
        accumulator within = identity();
        UNROLL for (int j = 0; j < CHUNK; j++) {
            const accumulator before = within;
            within = combine(within, values.of[j]);
            values.of[j] = combine(carry, combine(total, EXCLUSIVE ? before : within));
        }
        total = combine(total, within);
        if (storing)
            run[i].bits = values.bits;
    }
    return total;
}

KERNEL void scan(global const element *input, long input_offset, global element *output, long output_offset,
                 global const accumulator *carries, long carries_offset, global uint *state, uint launch,
                 long length) {
    local chunk tile[TILE_CHUNKS] ALIGNED;
    local group_exchange exchange;
    local accumulator levels[LEVELS + 1];
    local uint ticket;
    if (!output)
        return;
#if LEVELS
    const uint index = draw_ticket(state, &ticket);
#else
    const uint index = get_group_id(0);
#endif
    const long first = (long)index * TILE_CHUNKS * CHUNK;
    local chunk *run = tile + thread_index() * CHUNKS;
    load_tile(tile, input + input_offset + first, length - first);
    accumulator total, carry = scan_group(scan_run(run, identity(), false), &total, &exchange);
#if ONLY_TOTALS
    if (thread_index() == 0)
        output[output_offset + index] = total;
#else
#if LEVELS
    carry = combine(look_back(state, launch + 1, index, total, levels, &exchange), carry);
#else
    if (index > 0)
        carry = combine(carries[carries_offset + index - 1], carry);
#endif
    scan_run(run, carry, true);
    if (EXCLUSIVE && index == 0 && thread_index() == 0)
        run->of[0] = finish(identity(), true);
    store_tile(tile, output + output_offset + first, length - first);
#endif
    end_group();
}
