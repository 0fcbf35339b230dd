/* Exchanges of rows in two launches: compose_moves lists where rows end up, and move_rows takes them there.
 * `job` has the work-items that share a column, and whether the exchanges are undone. Each holds HELD
 * elements, so a longer list is made of several runs, which are applied in turn. */
#include "solve/exchanges.cl"

KERNEL void compose_moves(EXCHANGE_ARGUMENTS, global int2 *moves, long moves_offset, int2 job) {
    const long index = get_global_id(0);
    if (index >= 2 * items * sizes.count)
        return;
    const int number = index % (2 * sizes.count), run = HELD * job.x, done = number / run * run / 2;
    const int2 move = move_of(PIVOTS_OF(index / (2 * sizes.count)), sizes.first + done,
                              min(run / 2, sizes.count - done), sizes.rows, number % run);
    moves[moves_offset + index] = job.y ? move.yx : move;
}

KERNEL void move_rows(EXCHANGE_ARGUMENTS, global const int2 *moves, long moves_offset, int2 job) {
    const uint lanes = max(job.x, 1), lane = thread_index() % lanes, count = 2 * sizes.count,
               runs = DIVIDE_UP(count, HELD * lanes);
    const long line = get_global_id(0) / lanes, item = line / max(sizes.columns, 1);
    global element *column = MATRIX_OF(item) + (line - item * sizes.columns) * strides.y;
    moves += moves_offset + item * count;
    for (uint turn = 0; turn < runs; turn++) {
        const uint first = (job.y ? runs - 1 - turn : turn) * HELD * lanes + lane;
        int2 own[HELD];
        element held[HELD];
        UNROLL for (int i = 0; i < HELD; i++) {
            own[i] = item < items && first + i * lanes < count ? moves[first + i * lanes] : 0;
        }
        UNROLL for (int i = 0; i < HELD; i++) {
            held[i] = own[i].x != own[i].y ? column[own[i].x * strides.x] : 0;
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        UNROLL for (int i = 0; i < HELD; i++) {
            if (own[i].x != own[i].y)
                column[own[i].y * strides.x] = held[i];
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
    end_group();
}
