/* The terms of alpha A x for a symmetric or Hermitian A, whose triangle is read once, in the tiles of
 * blas/symv_tile.cl. What block j of x adds to the result goes to slice j of `sums`, so each element there
 * has one writer. */
#include "blas/symv_tile.cl"

#include "blas/ratio.cl"

/* The lines are the columns of A. */
KERNEL void symv(global const element *a, long a_offset, global const element *x, long x_offset, long stride,
                 global element *sums, long sums_offset, element alpha, blas_lines lines AND_RATIOS) {
    local tile_sums shared ALIGNED;
    APPLY_RATIO(alpha, first);
    if (equals(alpha, 0))
        return;
    a += a_offset;
    x += x_offset;
    sums += sums_offset;
    const corner at = corner_of(&lines, get_group_id(0));
    const long n = lines.count;
    const uint thread = thread_index();
    multiply_either_tile(a, &lines, x, stride, at, &shared);
    sync_local();
    const long place = at.place + thread, line = at.line + thread;
    if (thread < TILE) {
        const element of_place = total(&shared.of_places[0][thread], PARTS, TILE);
        element of_line = total(shared.of_lines[thread], LANES, 1);
        if (place == line && line < n)
            of_line = scaled_add(entry(a, &lines, line, line), x[line * stride], of_line + of_place);
        else if (place < n)
            sums[at.line / TILE * n + place] = scaled(alpha, of_place);
        if (line < n)
            sums[at.place / TILE * n + line] = scaled(alpha, of_line);
    }
    end_group();
}
