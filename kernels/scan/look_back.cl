/* Finds a tile's carry within the launch, by the same combinations whatever the order in which tiles finish.
 * Tiles form a tree with CHILDREN children a node. The last tile of every node publishes its total, and a
 * tile combines the earlier siblings of each of its LEVELS ancestors: one warp for each level, one lane for
 * each sibling.
 *
 * With PATIENCE, no group depends on another's progress. It gives up on a total that is late, and stands in
 * for the tile that owes it, with the same code and so the same bits. That tile is an earlier one, and what
 * is published stays, so this ends. */
#include "scan/board.cl"

#define NO_TILE UINT_MAX

typedef struct findings {
    state levels[LEVELS];
#if PATIENCE
    state total;    /* of the tile itself, as published */
    uint late;      /* the first tile that owes a total, or NO_TILE */
    uint published; /* whether the tile had its total already */
#endif
} findings;

INLINE uint packet_of(uint level, uint node) {
    UNROLL for (uint below = 0; below < LEVELS - 1; below++) {
        node += below < level ? (get_num_groups(0) >> CHILD_BITS * below) + 1 : 0;
    }
    return node;
}

#if PATIENCE
/* Whether a tile that was just loaded still needs its total. If not, a scan in place may have overwritten it,
 * and no operator may see it. If so, it is intact: its owner stores nothing until it has read its own total
 * back from the board. */
INLINE bool needs_total(bulletin board, uint tile, bool standing_in, local findings *found) {
    if (thread_index() == 0) {
        state_words ignored;
        found->published = standing_in && poll(board, packet_of(0, tile), &ignored);
        found->late = NO_TILE;
    }
    sync_local();
    return !found->published;
}

/* Many tiles wait for a last child's parent, which must not wait for the upper levels in turn. */
INLINE uint first_height(uint tile) {
    return tile % CHILDREN == CHILDREN - 1 ? 1 : LEVELS;
}
#endif

/* Combines the siblings on the lowest `height` levels, and publishes the nodes that the tile completes,
 * itself only if its `total` is new. The carry counts only if no tile is found late. */
INLINE state look_back(bulletin board, uint tile, uint height, state total, bool is_new,
                       local findings *found, local group_exchange *exchange) {
    const uint level = thread_index() / CHILDREN, lane = thread_index() % CHILDREN,
               node = level < height ? tile >> CHILD_BITS * level : 0,
               sibling = node - node % CHILDREN + lane;
    if (is_new && thread_index() == (PATIENCE ? tile % CHILDREN : 0))
        publish(board, packet_of(0, tile), total);
    state siblings = no_state();
#if PATIENCE
    const bool reads_back = thread_index() == tile % CHILDREN;
    if ((sibling < node || reads_back) && !receive(board, packet_of(level, sibling), &siblings))
        atomic_min(&found->late, ((sibling + 1) << CHILD_BITS * level) - 1);
    if (reads_back) {
        found->total = siblings;
        siblings = no_state();
    }
#else
    if (sibling < node)
        receive(board, packet_of(level, sibling), &siblings);
#endif
    siblings = total_of_warp(siblings, exchange);
    if (lane == CHILDREN - 1 && level < LEVELS)
        found->levels[level] = siblings;
    /* With no total that could be late, a last child's parent need not wait for the barrier. */
    if (!PATIENCE && LEVELS > 1 && thread_index() == CHILDREN - 1 && tile % CHILDREN == CHILDREN - 1)
        publish(board, packet_of(1, tile / CHILDREN), join(siblings, total));
    bool publishes = thread_index() == 0;
#if PATIENCE
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    total = found->total;
    publishes &= found->late == NO_TILE;
#else
    sync_local();
#endif
    state carry = no_state();
    UNROLL for (uint i = 0; i < LEVELS; i++) {
        carry = join(found->levels[i], carry);
        if ((PATIENCE || i > 0) && i < height && i + 1 < LEVELS && publishes &&
            (tile + 1) % ((uint)CHILDREN << CHILD_BITS * i) == 0)
            publish(board, packet_of(i + 1, tile >> CHILD_BITS * (i + 1)), join(carry, total));
    }
    return carry;
}
