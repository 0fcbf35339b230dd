/* Lets the groups of a launch, at most 256, agree on each pivot of a leaf of fewer than 2^24 rows. That needs
 * all of them to run at once, which nothing promises, so they first hold a roll call. Reads COLUMNS, and
 * PATIENCE, the polls for which a group waits there. */
#include "arch/progress.cl"

enum { UNDECIDED, TOGETHER, APART, ALONE };
enum { ARRIVED, VERDICT, INFORMED };

/* A board has each group's candidate, in two words, and then the row of each. It has them twice, for even and
 * odd columns, since a group can be one column ahead of another. Every word is stamped with the column, and
 * so needs no fence. */
#define ROW_WORDS (COLUMNS * (uint)sizeof(element) / 4)

INLINE volatile global ulong2 *candidate_slot(global ulong *board, uint group, uint stamp) {
    return (global ulong2 *)board + stamp % 2 * (uint)get_num_groups(0) + group;
}

INLINE volatile global ulong *row_slot(global ulong *board, uint group, uint stamp) {
    return board + 4 * (uint)get_num_groups(0) + (2 * group + stamp % 2) * ROW_WORDS;
}

/* Returns TOGETHER to all groups, if all started before any lost its patience. Otherwise that one gets ALONE
 * and the others APART. */
INLINE uint call_roll(global uint *roll, global ulong *board, local uint shared[2]) {
    for (uint i = thread_index(); i < 2 * ROW_WORDS; i += THREADS)
        row_slot(board, get_group_id(0), 0)[i] = 0;
    if (thread_index() < 2)
        *candidate_slot(board, get_group_id(0), thread_index()) = 0;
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
    /* The last to learn the verdict leaves the roll at zero again. */
    if (thread_index() == 0 && atomic_inc(roll + INFORMED) == get_num_groups(0) - 1) {
        atomic_xchg(roll + INFORMED, 0);
        atomic_xchg(roll + VERDICT, UNDECIDED);
    }
    return shared[1];
}

/* The group's number goes below the row's. */
INLINE void post_candidate(candidate own, uint stamp, global ulong *board) {
    const ulong size = own.size, row = own.row << 8 | (uint)get_group_id(0);
    if (thread_index() == 0)
        *candidate_slot(board, get_group_id(0), stamp) =
            (ulong2)(size & ~0xffffUL, size << 48 | row << 16) | stamp;
}

INLINE candidate posted_candidate(volatile global const ulong2 *slot, uint stamp) {
    ulong2 words;
    do
        words = *slot;
    while (((ushort)words.x != stamp) | ((ushort)words.y != stamp));
    return (candidate){(words.x & ~0xffffUL) | words.y >> 48, words.y >> 16};
}

/* Where a warp can compare by itself, each that has words of the row to fetch does so. */
#define POLLERS (CLNUM_PTX ? 32 : THREADS)

INLINE candidate best_posted(uint stamp, global ulong *board, local ballot *votes) {
    candidate best = NO_CANDIDATE;
    for (uint group = thread_index() % POLLERS; group < get_num_groups(0); group += POLLERS)
        best = better_of(best, posted_candidate(candidate_slot(board, group, stamp), stamp));
#if CLNUM_PTX
    return best_in_warp(best);
#else
    return best_of_team(best, votes);
#endif
}

/* Posts the row of this group's candidate, and replaces it by that of the best. Returns that row's number. */
INLINE uint best_of_groups(local element *row, uint stamp, global ulong *board, local ballot *votes,
                           local uint *shared) {
    typedef uint __attribute__((may_alias)) word;
    local word *words = (local word *)row;
    for (uint i = thread_index(); i < ROW_WORDS; i += THREADS)
        row_slot(board, get_group_id(0), stamp)[i] = upsample(stamp, words[i]);
#if !CLNUM_PTX
    /* A CPU runs work-items one by one, so all post before any polls. */
    barrier(CLK_GLOBAL_MEM_FENCE);
#endif
    if (POLLERS == THREADS || thread_index() / POLLERS * POLLERS < ROW_WORDS) {
        const uint best = best_posted(stamp, board, votes).row;
        for (uint i = thread_index(); i < ROW_WORDS; i += THREADS) {
            ulong posted;
            do
                posted = row_slot(board, best & 255, stamp)[i];
            while (posted >> 32 != stamp);
            words[i] = posted;
        }
        if (thread_index() == 0)
            *shared = best >> 8;
    }
    sync_local();
    return *shared;
}
