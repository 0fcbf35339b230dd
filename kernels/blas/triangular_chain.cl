/* x = inverse(T) x in one launch. A group takes ROWS rows. It subtracts what each earlier group has solved as
 * soon as that is announced, and then solves its own block. T may be BANDED. */
#include "arch/progress.cl"
#include "blas/triangle.cl"

#define PARTS (THREADS / ROWS)
#define HELD (ROWS / PARTS)
#define TOGETHER 8

enum { TICKETS, SOLVED };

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

/* As stored, so that nothing waits for these loads. */
INLINE void fetch_block(element *held, const triangle *t, long row, long first) {
    UNROLL for (int h = 0; h < HELD; h++) {
        const long column = first + h * PARTS;
        global const element *from = t->a +
                                     line_start(&t->lines, stored_index(t, t->by_rows ? row : column)) +
                                     stored_index(t, t->by_rows ? column : row);
        held[h] = is_below_diagonal(t, row, column) ? *from : 0;
    }
}

/* Returns how many blocks are solved, once that is more than `block`. */
INLINE uint await_block(global uint *counters, uint block, local uint *shared) {
    sync_local();
    if (thread_index() == 0) {
        uint solved;
        while ((solved = read_counter(counters + SOLVED)) <= block) {
        }
        *shared = solved;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    return *shared;
}

typedef struct diagonal_block {
    element below[ROWS][ROWS + 1], diagonal[ROWS], inverse[ROWS], sums[PARTS][ROWS];
} diagonal_block;

/* Each row's work-item solves TOGETHER rows for itself, which spares it all but one barrier. With `sound`, it
 * estimates the quotients, and tells there whether that was good enough: a branch after each would hold up
 * all later rows. */
INLINE element advance(const triangle *t, local const diagonal_block *block, uint first, element sum,
                       bool *sound) {
    const uint row = thread_index();
    element known[TOGETHER];
    UNROLL for (int j = 0; j < TOGETHER; j++) {
        known[j] = block->sums[0][first + j];
    }
    UNROLL for (int j = 0; j < TOGETHER; j++) {
        const element dividend = known[j], divisor = block->diagonal[first + j];
        known[j] = sound ? estimate(dividend, divisor, block->inverse[first + j]) : divide(dividend, divisor);
        if (sound)
            *sound &= is_sound(dividend, known[j]);
        UNROLL for (int i = 0; i < TOGETHER; i++) {
            if (i > j && reaches(t, i - j))
                known[i] = multiply_add(block->below[first + j][first + i], -known[j], known[i]);
        }
        sum = row > first + j && reaches(t, row - first - j)
                  ? multiply_add(block->below[first + j][row], -known[j], sum)
              : row == first + j ? known[j]
                                 : sum;
    }
    return sum;
}

KERNEL void triangular_chain(global const element *a, long a_offset, global element *x, long x_offset,
                             long stride, global uint *counters, blas_lines lines, int2 by_rows_and_upper) {
    local diagonal_block block ALIGNED;
    local uint shared;
    if (!counters)
        return;
    const triangle t = {a + a_offset, lines, by_rows_and_upper.x, by_rows_and_upper.y};
    const uint own = draw_ticket(counters + TICKETS, &shared), thread = thread_index(), part = own_part(&t);
    const long top = (long)own * ROWS, row = top + own_row(&t);
    const bool has_row = thread < ROWS && top + thread < lines.length;
    x += x_offset;
    element held[HELD], sum = has_row ? x[stored_index(&t, top + thread) * stride] : 0, earlier = 0;
    fetch_block(held, &t, row, top + part);
    UNROLL for (int h = 0; h < HELD; h++) {
        block.below[part + h * PARTS][own_row(&t)] = conjugate_if(lines.conjugate, held[h]);
    }
    if (thread < ROWS) {
        block.diagonal[thread] = lower_entry(&t, top + thread, top + thread);
        block.inverse[thread] = reciprocal(block.diagonal[thread]);
    }

    /* Even without a band, each group waits for the one before, so that the count is of the first blocks. */
    const long reach = max(1L, lines.highest - lines.lowest);
    for (uint other = max(0L, top - reach) / ROWS, solved = 0; other < own; other++) {
        const long first = (long)other * ROWS + part;
        fetch_block(held, &t, row, first);
        if (other >= solved)
            solved = await_block(counters, other, &shared);
        UNROLL for (int h = 0; h < HELD; h++) {
            const element known = x[stored_index(&t, first + h * PARTS) * stride];
            if (!BANDED || is_below_diagonal(&t, row, first + h * PARTS))
                earlier = multiply_add(conjugate_if(lines.conjugate, held[h]), known, earlier);
        }
    }
    block.sums[part][own_row(&t)] = earlier;
    sync_local();
    UNROLL for (int i = 0; i < PARTS; i++) {
        sum -= thread < ROWS ? block.sums[i][thread] : 0;
    }
    for (uint first = 0; first < ROWS; first += TOGETHER) {
        if (thread - first < TOGETHER)
            block.sums[0][thread] = sum;
        sync_local();
        if (thread < ROWS) {
            bool sound = true;
            const element estimated = advance(&t, &block, first, sum, &sound);
            sum = sound ? estimated : advance(&t, &block, first, sum, 0);
        }
    }
    if (has_row)
        x[stored_index(&t, top + thread) * stride] = sum;
    announce(counters + SOLVED);
    if (thread == 0 && own == get_num_groups(0) - 1)
        atomic_xchg(counters + SOLVED, 0);
    end_group();
}
