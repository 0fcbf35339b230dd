/* Finds a tile's carry within the launch, by the same combinations whatever the order in which tiles finish.
 * Tiles form a tree with CHILDREN children a node. Every node publishes its total, and a tile combines the
 * earlier siblings of each of its LEVELS ancestors: one warp for each level, one lane for each sibling. */
#include "arch/progress.cl"

/* Each word carries the launch's tag, so a reader needs no fence and nothing is ever reset. */
typedef struct packet {
    ulong words[STATE_WORDS];
} packet;

INLINE global volatile packet *packet_of(global uint *board, uint level, uint node) {
    uint start = 0;
    UNROLL for (uint below = 0; below < LEVELS - 1; below++) {
        start += below < level ? (get_num_groups(0) >> CHILD_BITS * below) + 1 : 0;
    }
    return (global volatile packet *)(board + TICKET_BYTES / sizeof(uint)) + start + node;
}

INLINE void publish(global volatile packet *to, state value, uint tag) {
    const state_words parts = {value};
    UNROLL for (int i = 0; i < STATE_WORDS; i++) {
        to->words[i] = upsample(tag, parts.words[i]);
    }
}

INLINE state receive(global volatile packet *from, uint tag) {
    state_words parts;
    for (bool complete = false; !complete;) {
        complete = true;
        UNROLL for (int i = 0; i < STATE_WORDS; i++) {
            const ulong word = from->words[i];
            parts.words[i] = (uint)word;
            complete &= word >> 32 == tag;
        }
    }
    return parts.value;
}

INLINE state look_back(global uint *board, uint tag, uint tile, state total, local state *levels,
                       local group_exchange *exchange) {
    const uint level = thread_index() / CHILDREN, lane = thread_index() % CHILDREN;
    if (thread_index() == 0)
        publish(packet_of(board, 0, tile), total, tag);
    const uint node = level < LEVELS ? tile >> CHILD_BITS * level : 0;
    state siblings = no_state();
    if (lane < node % CHILDREN)
        siblings = receive(packet_of(board, level, node - node % CHILDREN + lane), tag);
    siblings = scan_warp(siblings, CHILDREN, exchange);
    if (lane == CHILDREN - 1 && level < LEVELS)
        levels[level] = siblings;
    /* A last child publishes its parent's total: the lowest at once, since many tiles wait for it. */
    if (LEVELS > 1 && thread_index() == CHILDREN - 1 && tile % CHILDREN == CHILDREN - 1)
        publish(packet_of(board, 1, tile / CHILDREN), join(siblings, total), tag);
    sync_local();
    state carry = no_state();
    UNROLL for (uint i = 0; i < LEVELS; i++) {
        carry = join(levels[i], carry);
        if (i > 0 && i + 1 < LEVELS && thread_index() == 0 &&
            (tile + 1) % ((uint)CHILDREN << CHILD_BITS * i) == 0)
            publish(packet_of(board, i + 1, tile >> CHILD_BITS * (i + 1)), join(carry, total), tag);
    }
    return carry;
}
