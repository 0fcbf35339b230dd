/* Sets matrices to `diagonal` times the identity. `sizes` has the rows, the columns and the elements of all
 * items, of which a group takes SPAN. */
KERNEL void identity(global element *a, long a_offset, long4 strides, long4 sizes, element diagonal) {
    const long first = get_group_id(0) * SPAN + thread_index(),
               end = min(sizes.z, (long)(get_group_id(0) + 1) * SPAN);
    if (first >= end)
        return;
    const uint rows = sizes.x, columns = sizes.y;
    uint row = first % rows, column = first / rows % columns;
    a += a_offset + first / rows / columns * strides.z;
    for (long at = first; at < end; at += THREADS, row += THREADS) {
        if (row >= rows) {
            column += row / rows;
            row %= rows;
            a += column / columns * strides.z;
            column %= columns;
        }
        a[row * strides.x + column * strides.y] = row == column ? diagonal : 0;
    }
}
