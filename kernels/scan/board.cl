/* Where the groups of a launch post states for each other, in packets. Each word of a packet carries the
 * launch's tag, so a reader needs no fence and nothing is ever reset.
 * Settings: PATIENCE, how often a reader polls, or 0 for as long as it takes. */
#include "arch/progress.cl"

typedef struct bulletin {
    global uint *packets;
    uint tag;
} bulletin;

#if CLNUM_PTX
typedef ulong packet_word;
#define PACKET_WORDS STATE_WORDS
#else
/* OpenCL makes only atomics on 32 bits coherent between groups. The tag takes the top bit of each word, and
 * further words hold the bits that it displaced. */
typedef uint packet_word;
#define PACKET_WORDS (STATE_WORDS + DIVIDE_UP(STATE_WORDS, 31))
#define TAG_BIT 0x80000000U
#endif

INLINE volatile global packet_word *word_of(bulletin board, uint packet, uint word) {
    return (volatile global packet_word *)board.packets + (size_t)packet * PACKET_WORDS + word;
}

#if CLNUM_PTX
INLINE void publish(bulletin board, uint packet, state value) {
    const state_words parts = {value};
    UNROLL for (int i = 0; i < STATE_WORDS; i++) {
        *word_of(board, packet, i) = upsample(board.tag, parts.words[i]);
    }
}

INLINE bool poll(bulletin board, uint packet, state_words *parts) {
    bool complete = true;
    UNROLL for (int i = 0; i < STATE_WORDS; i++) {
        const ulong word = *word_of(board, packet, i);
        parts->words[i] = (uint)word;
        complete &= word >> 32 == board.tag;
    }
    return complete;
}
#else
INLINE void publish(bulletin board, uint packet, state value) {
    const state_words parts = {value};
    uint words[PACKET_WORDS] = {0};
    UNROLL for (int i = 0; i < STATE_WORDS; i++) {
        words[i] = parts.words[i] & ~TAG_BIT;
        words[STATE_WORDS + i / 31] |= parts.words[i] >> 31 << i % 31;
    }
    UNROLL for (int i = 0; i < PACKET_WORDS; i++) {
        atomic_xchg(word_of(board, packet, i), words[i] | board.tag);
    }
}

INLINE bool poll(bulletin board, uint packet, state_words *parts) {
    uint words[PACKET_WORDS], stale = 0;
    UNROLL for (int i = 0; i < PACKET_WORDS; i++) {
        words[i] = atomic_or(word_of(board, packet, i), 0) ^ board.tag;
        stale |= words[i] & TAG_BIT;
    }
    UNROLL for (int i = 0; i < STATE_WORDS; i++) {
        parts->words[i] = words[i] | words[STATE_WORDS + i / 31] >> i % 31 << 31;
    }
    return !stale;
}
#endif

/* Whether the packet came in time; otherwise *value stays. */
INLINE bool receive(bulletin board, uint packet, state *value) {
    state_words parts;
    for (uint polls = 1; !poll(board, packet, &parts); polls++)
        if (PATIENCE && polls == PATIENCE)
            return false;
    *value = parts.value;
    return true;
}

/* Draws the group's ticket, and learns the tag. One bit tells launches apart, if each writes every packet
 * that the next one reads. */
INLINE bulletin open_board(global uint *memory, uint launch, local uint *shared, uint *ticket) {
    global uint *packets = memory + TICKET_BYTES / sizeof(uint);
#if CLNUM_PTX
    *ticket = draw_ticket(memory, shared);
    return (bulletin){packets, launch + 1};
#else
    const uint marked = draw_marked_ticket(memory, shared, TAG_BIT);
    *ticket = marked & ~TAG_BIT;
    return (bulletin){packets, ~marked & TAG_BIT};
#endif
}
