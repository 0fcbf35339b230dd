/* x = inverse(T) x in one launch. A group takes ROWS rows, a multiple of a warp. It subtracts what each
 * earlier group has solved as soon as that is on the board; then one warp solves its own block, and posts it.
 * T may be BANDED. The time is the sum of these latencies over all blocks, so whatever can be done earlier
 * is. */
#include "arch/progress.cl"
#include "blas/triangle.cl"

typedef element state;
#define join(a, b) ((a) + (b))
#define no_state() NO_TERMS
#include "arch/warp.cl"

#define PARTS (THREADS / ROWS)
#define HELD (ROWS / PARTS)
#define STAGES (ROWS / WARP)

enum { TICKETS, CLEARED };

/* The board has the bits of each real number, so one load tells whether it is there, and what it is. */
#if CLNUM_DOUBLE
typedef ulong word;
#else
typedef uint word;
#endif
#define WORDS (1 + CLNUM_COMPLEX)
#define UNSOLVED (~(word)0)

typedef union posting {
    element value;
    word words[WORDS];
} posting;

/* UNSOLVED is a NaN, which is posted as another. */
INLINE void post(volatile global word *board, long row, element value) {
    const posting own = {value};
    UNROLL for (int i = 0; i < WORDS; i++) {
        board[row * WORDS + i] = own.words[i] - (own.words[i] == UNSOLVED);
    }
}

INLINE element await_posting(volatile global word *board, long row, bool urgent) {
    for (;;) {
        posting seen;
        UNROLL for (int i = 0; i < WORDS; i++) {
            seen.words[i] = board[row * WORDS + i];
        }
        if ((seen.words[0] != UNSOLVED) & (seen.words[WORDS - 1] != UNSOLVED))
            return seen.value;
        if (!urgent)
            pause_polling();
    }
}

/* The first group clears the board, which has room for all groups but the last. */
INLINE void prepare_board(volatile global word *board, global uint *counters, uint own) {
    const long words = (long)(get_num_groups(0) - 1) * ROWS * WORDS;
    for (long i = thread_index(); i < (own == 0 ? words : 0); i += THREADS)
        ((global word *)board)[i] = UNSOLVED;
    announce_by(counters + CLEARED, own == 0);
    await_count(counters + CLEARED, 1);
}

/* A work-item has every PARTS-th column of one row; neighbours read neighbouring elements. */
INLINE uint own_row(const triangle *t) {
    return t->by_rows ? thread_index() / PARTS : thread_index() % ROWS;
}

INLINE uint own_part(const triangle *t) {
    return t->by_rows ? thread_index() % PARTS : thread_index() / ROWS;
}

INLINE bool is_below_diagonal(const triangle *t, long row, long column) {
    return (row < t->lines.length) & ((ulong)(row - column - 1) < t->lines.highest - t->lines.lowest);
}

INLINE long place_of(const triangle *t, long row, long column) {
    return line_start(&t->lines, stored_index(t, t->by_rows ? row : column)) +
           stored_index(t, t->by_rows ? column : row);
}

/* As stored, so that nothing waits for these loads. */
INLINE void fetch_block(element *held, const triangle *t, long row, long first) {
    global const element *from = t->a + place_of(t, row, first);
    long step = place_of(t, row, first + PARTS) - place_of(t, row, first);
    const long growth = t->by_rows ? 0 : t->lines.curve * PARTS * PARTS;
    UNROLL for (int h = 0; h < HELD; h++, from += step, step += growth) {
        held[h] = is_below_diagonal(t, row, first + h * PARTS) ? *from : 0;
    }
}

typedef struct chain_block {
    element below[ROWS][ROWS + 1], diagonal[ROWS], inverse[ROWS]; /* of the block on the diagonal */
    element known[2][ROWS], sums[PARTS][ROWS];
    group_exchange exchange;
} chain_block;

/* A work-item's part of the product of its row with all earlier blocks of the solution. Even without a band,
 * each group waits for the one before, so that the last one ends last. */
INLINE element sum_earlier(const triangle *t, volatile global word *board, uint own,
                           local chain_block *block) {
    const long top = (long)own * ROWS, row = top + own_row(t),
               reach = max(1L, t->lines.highest - t->lines.lowest);
    const uint oldest = max(0L, top - reach) / ROWS, part = own_part(t);
    element next[HELD], sums[2] = {0, 0};
    fetch_block(next, t, row, (long)oldest * ROWS + part);
    for (uint other = oldest; other < own; other++) {
        const long first = (long)other * ROWS;
        element held[HELD];
        UNROLL for (int h = 0; h < HELD; h++) {
            held[h] = conjugate_if(t->lines.conjugate, next[h]);
        }
        if (other + 1 < own)
            fetch_block(next, t, row, first + ROWS + part);
        local element *known = block->known[other % 2];
        if (thread_index() < ROWS)
            known[thread_index()] = await_posting(board, first + thread_index(), own - other <= 2);
        sync_local();
        UNROLL for (int h = 0; h < HELD; h++) {
            if (!BANDED || is_below_diagonal(t, row, first + part + h * PARTS))
                sums[h % 2] = multiply_add(held[h], known[part + h * PARTS], sums[h % 2]);
        }
    }
    return sums[0] + sums[1];
}

/* A lane has one row of each stage. Takes the solution of row j, of this stage, from the later ones. */
INLINE void eliminate(const triangle *t, local const chain_block *block, int stage, int j, element known,
                      element sums[STAGES]) {
    UNROLL for (int s = stage; s < STAGES; s++) {
        const int row = s * WARP + thread_index() % WARP;
        const element less = multiply_add(block->below[j][row], -known, sums[s]);
        sums[s] = (s > stage || row > j) && reaches(t, row - j) ? less : sums[s];
    }
}

/* Substitution with estimated quotients, which leaves each row's dividend in `sums`. Every lane finds every
 * quotient. It fetches a row's sum one term early, and adds that term itself, so it never waits for a
 * shuffle. */
INLINE void estimate_stage(const triangle *t, local chain_block *block, int stage, element sums[STAGES]) {
    element dividend = from_lane(sums[stage], 0, &block->exchange);
#if CLNUM_PTX
#pragma unroll 16
#endif
    for (int lane = 0; lane < WARP; lane++) {
        const int j = stage * WARP + lane;
        const element ahead = from_lane(sums[stage], lane + 1, &block->exchange),
                      known = estimate(dividend, block->diagonal[j], block->inverse[j]);
        dividend = reaches(t, 1) ? multiply_add(block->below[j][j + 1], -known, ahead) : ahead;
        eliminate(t, block, stage, j, known, sums);
    }
}

/* Returns the solution of the lane's row in this stage, and takes all of these from the later stages. The
 * estimates are checked at the end, since a branch after each would hold up all later rows. */
INLINE element solve_stage(const triangle *t, local chain_block *block, int stage, element sums[STAGES]) {
    const int row = stage * WARP + thread_index() % WARP;
    const element divisor = block->diagonal[row], inverse = block->inverse[row];
    element given[STAGES];
    UNROLL for (int s = 0; s < STAGES; s++) {
        given[s] = sums[s];
    }
    estimate_stage(t, block, stage, sums);
    element solution = estimate(sums[stage], divisor, inverse);
    const bool sound = in_all_lanes(is_sound(sums[stage], solution), &block->exchange);
    UNROLL for (int s = 0; s < STAGES; s++) {
        sums[s] = sound ? sums[s] : given[s];
    }
    /* PoCL 3 mistakes branches around barriers, so the portable form always goes through this loop. */
#pragma unroll 1
    for (int j = stage * WARP; j < (stage + 1) * WARP && !(CLNUM_PTX && sound); j++) {
        const element dividend = from_lane(sums[stage], j % WARP, &block->exchange),
                      known = quotient(dividend, block->diagonal[j], block->inverse[j]);
        solution = !sound && j == row ? known : solution;
        if (!sound)
            eliminate(t, block, stage, j, known, sums);
    }
    return solution;
}

KERNEL void triangular_chain(global const element *a, long a_offset, global element *x, long x_offset,
                             long stride, global uint *counters, blas_lines lines, int2 by_rows_and_upper,
                             global element *scratch, long scratch_offset) {
    local chain_block block ALIGNED;
    local uint ticket;
    if (!counters)
        return;
    const triangle t = {a + a_offset, lines, by_rows_and_upper.x, by_rows_and_upper.y};
    volatile global word *board = (global word *)(scratch + scratch_offset);
    const uint own = draw_ticket(counters + TICKETS, &ticket), thread = thread_index();
    const long top = (long)own * ROWS, lane_row = top + thread % WARP;
    const bool last = own == get_num_groups(0) - 1;
    x += x_offset;
    element held[HELD], sums[STAGES];
    fetch_block(held, &t, top + own_row(&t), top + own_part(&t));
    UNROLL for (int s = 0; s < STAGES; s++) {
        const long row = lane_row + s * WARP;
        sums[s] = thread < WARP && row < lines.length ? x[stored_index(&t, row) * stride] : 0;
    }
    const element diagonal = thread < ROWS ? lower_entry(&t, top + thread, top + thread) : 0;
    prepare_board(board, counters, own);
    UNROLL for (int h = 0; h < HELD; h++) {
        block.below[own_part(&t) + h * PARTS][own_row(&t)] = conjugate_if(lines.conjugate, held[h]);
    }
    if (thread < ROWS) {
        block.diagonal[thread] = diagonal;
        block.inverse[thread] = reciprocal(diagonal);
    }
    block.sums[own_part(&t)][own_row(&t)] = sum_earlier(&t, board, own, &block);
    sync_local();
    if (acts_as_first_warp()) {
        UNROLL for (int i = 0; i < PARTS * STAGES; i++) {
            sums[i % STAGES] -= block.sums[i / STAGES][i % STAGES * WARP + thread % WARP];
        }
        UNROLL for (int s = 0; s < STAGES; s++) {
            const element solution = solve_stage(&t, &block, s, sums);
            const long row = lane_row + s * WARP;
            if (thread < WARP && !last)
                post(board, row, solution);
            if (thread < WARP && row < lines.length)
                x[stored_index(&t, row) * stride] = solution;
        }
    }
    if (thread == 0 && last)
        atomic_xchg(counters + CLEARED, 0);
    end_group();
}
