/* Lets the groups of a launch, at most 256, agree on each pivot of a leaf of fewer than 2^24 rows. That needs all
 * of them to run at once, which nothing promises, so they first hold a roll call. Reads COLUMNS, and PATIENCE,
 * the polls for which a group waits there. */
#include "arch/progress.cl"

enum { UNDECIDED, TOGETHER, APART, ALONE };
enum { ARRIVED, VERDICT, LEFT };

/* Each group has two slots on a board, for even and odd columns, since it can be one column ahead of another. A
 * slot has the group's candidate and that row. Each word is posted together with the column's number, so it needs
 * no fence. */
#define ROW_WORDS (COLUMNS * (uint)sizeof(element) / 4)
#define SLOT_WORDS (4 + ROW_WORDS)

INLINE volatile global ulong *slot_of(volatile global ulong *board, uint group, uint column) {
    return board + (2 * group + column % 2) * SLOT_WORDS;
}

/* Sets the verdict unless there is one, and returns what it was. */
INLINE uint propose(global uint *verdict, uint proposal) {
#if CLNUM_PTX
    uint found;
    asm volatile("atom.acq_rel.gpu.global.cas.b32 %0, [%1], 0, %2;" : "=r"(found) : "l"(verdict), "r"(proposal) : "memory");
    return found;
#else
    mem_fence(CLK_GLOBAL_MEM_FENCE);
    return atomic_cmpxchg(verdict, UNDECIDED, proposal);
#endif
}

/* Returns TOGETHER to all groups, if all started before any lost its patience. Otherwise that one gets ALONE and
 * the others APART. */
INLINE uint call_roll(global uint *roll, volatile global ulong *board, local uint shared[2]) {
    for (uint i = thread_index(); i < 2 * SLOT_WORDS; i += THREADS)
        slot_of(board, get_group_id(0), 0)[i] = 0;
    barrier(CLK_GLOBAL_MEM_FENCE);
    const bool is_last = finishes_last(roll + ARRIVED, shared);
    if (thread_index() == 0) {
        uint verdict = UNDECIDED;
        for (uint polls = 0; !is_last && verdict == UNDECIDED && polls < PATIENCE; polls++)
            verdict = read_counter(roll + VERDICT);
        if (verdict == UNDECIDED)
            verdict = propose(roll + VERDICT, is_last ? TOGETHER : APART);
        shared[1] = verdict != UNDECIDED ? verdict : is_last ? TOGETHER : ALONE;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return shared[1];
}

/* Leaves the roll at zero again. */
INLINE void dismiss(global uint *roll, local uint shared[2]) {
    if (finishes_last(roll + LEFT, shared) && thread_index() == 0)
        roll[VERDICT] = UNDECIDED;
}

INLINE candidate posted_candidate(volatile global const ulong *slot, uint stamp) {
    ulong high, low, row;
    do {
        high = slot[0];
        low = slot[1];
        row = slot[2];
    } while ((high >> 32 != stamp) | (low >> 32 != stamp) | (row >> 32 != stamp));
    return (candidate){upsample((uint)high, (uint)low), row};
}

/* Takes this group's candidate and its row, and returns the row number of the best, whose row replaces that. */
INLINE uint best_of_groups(candidate own, local element *row, uint column, volatile global ulong *board, local ballot *votes) {
    typedef uint __attribute__((may_alias)) word;
    local word *words = (local word *)row;
    const uint group = get_group_id(0), stamp = column + 1;
    volatile global ulong *slot = slot_of(board, group, column);
    for (uint i = thread_index(); i < SLOT_WORDS; i += THREADS)
        slot[i] = upsample(stamp, i >= 4 ? words[i - 4] : i == 0 ? (uint)((ulong)own.size >> 32) : i == 1 ? (uint)own.size : own.row << 8 | group);
#if !CLNUM_PTX
    /* A CPU runs work-items one by one, so all must post before any polls. */
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    candidate best = NO_CANDIDATE;
    for (uint other = thread_index(); other < get_num_groups(0); other += THREADS)
        best = better_of(best, posted_candidate(slot_of(board, other, column), stamp));
    best = best_of_team(best, votes);
    slot = slot_of(board, best.row & 255, column) + 4;
    for (uint i = thread_index(); i < ROW_WORDS; i += THREADS) {
        ulong posted;
        do
            posted = slot[i];
        while (posted >> 32 != stamp);
        words[i] = posted;
    }
    sync_local();
    return best.row >> 8;
}
