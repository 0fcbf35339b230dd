/* Exchanges of rows on a CPU, one by one, in a few columns at a time, which stay in the cache. `job` has the
 * columns of a group, counted through all items, and whether the exchanges are undone. */
#include "solve/exchanges.cl"

KERNEL void swap_rows(EXCHANGE_ARGUMENTS, int2 job) {
    const long end = min(items * sizes.columns, (long)(get_group_id(0) + 1) * job.x);
    for (long line = get_group_id(0) * job.x, count; line < end; line += count) {
        const long item = line / sizes.columns, column = line % sizes.columns;
        global element *block = MATRIX_OF(item) + column * strides.y;
        count = min(min(end - line, sizes.columns - column), strides.y == 1 ? 64L : 4L);
        for (int turn = 0; turn < sizes.count; turn++) {
            const int row = sizes.first + (job.y ? sizes.count - 1 - turn : turn);
            swap_lines(block + row * strides.x,
                       block + partner_of(row, PIVOTS_OF(item)[row], sizes.rows) * strides.x, strides.y,
                       count);
        }
    }
}
