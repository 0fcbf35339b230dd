/* Finds a tile's carry within the launch, by the same combinations whatever the order in which tiles finish.
 * Tiles form a tree with 32 children a node. Every node publishes its total, and a tile combines the earlier
 * siblings of each of its LEVELS ancestors: one warp for each level, one lane for each sibling. */
#include "progress.cl"

/* Each word carries the launch's tag, so a reader needs no fence and nothing is ever reset. */
typedef struct packet {
    ulong words[ACCUMULATOR_WORDS];
} packet;

INLINE global volatile packet *packet_of(global uint *state, uint level, uint node) {
    uint start = 0;
    UNROLL for (uint below = 0; below < LEVELS - 1; below++) {
        start += below < level ? (get_num_groups(0) >> 5 * below) + 1 : 0;
    }
    return (global volatile packet *)(state + 32) + start + node;
}

INLINE void publish(global volatile packet *to, accumulator value, uint tag) {
    const accumulator_words parts = {value};
    UNROLL for (int i = 0; i < ACCUMULATOR_WORDS; i++) {
        to->words[i] = upsample(tag, parts.words[i]);
    }
}

INLINE accumulator receive(global volatile packet *from, uint tag) {
    accumulator_words parts;
    for (bool complete = false; !complete;) {
        complete = true;
        UNROLL for (int i = 0; i < ACCUMULATOR_WORDS; i++) {
            const ulong word = from->words[i];
            parts.words[i] = (uint)word;
            complete &= word >> 32 == tag;
        }
    }
    return parts.value;
}

INLINE accumulator look_back(global uint *state, uint tag, uint tile, accumulator total,
                             local accumulator *levels, local group_exchange *exchange) {
    const uint level = thread_index() / 32, lane = thread_index() % 32;
    if (thread_index() == 0)
        publish(packet_of(state, 0, tile), total, tag);
    const uint node = level < LEVELS ? tile >> 5 * level : 0;
    accumulator siblings = identity();
    if (lane < node % 32)
        siblings = receive(packet_of(state, level, node - node % 32 + lane), tag);
    siblings = scan_warp(siblings, 32, exchange);
    if (lane == 31 && level < LEVELS)
        levels[level] = siblings;
    /* A last child publishes its parent's total: the lowest at once, since many tiles wait for it. */
    if (LEVELS > 1 && thread_index() == 31 && tile % 32 == 31)
        publish(packet_of(state, 1, tile / 32), combine(siblings, total), tag);
    sync_local();
    accumulator carry = identity();
    UNROLL for (uint i = 0; i < LEVELS; i++) {
        carry = combine(levels[i], carry);
        if (i > 0 && i + 1 < LEVELS && thread_index() == 0 && (tile + 1) % (32U << 5 * i) == 0)
            publish(packet_of(state, i + 1, tile >> 5 * (i + 1)), combine(carry, total), tag);
    }
    return carry;
}
