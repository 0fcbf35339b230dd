/* B = alpha A through a square of TILE a side, where the lines of B run across those of A if `transposing`.
 * Where A has no element, B becomes zero if `filling`, and is otherwise left. */
#include "blas/batch.cl"
#include "blas/lines.cl"
#include "blas/ratio.cl"

KERNEL void copy_matrix(global const element *a, long a_offset, global element *b, long b_offset,
                        long b_leading, element alpha, blas_lines lines, long transposing,
                        long filling AND_RATIOS AND_BATCH) {
    local element tile[TILE][TILE + 1];
    APPLY_RATIO(alpha, first);
    const uint group = GROUP_OF_ITEM(a_offset, b_offset);
    const uint blocks = max((uint)DIVIDE_UP(lines.length, TILE), 1U);
    const long first = (long)(group % blocks) * TILE, first_line = (long)(group / blocks) * TILE;
#pragma unroll 4
    for (uint round = 0; round < TILE * TILE / THREADS; round++) {
        const uint at = round * THREADS + thread_index();
        const long i = first + at % TILE, j = first_line + at / TILE;
        tile[at / TILE][at % TILE] =
            exists(&lines, i, j) && !equals(alpha, 0) ? scaled(alpha, entry(a + a_offset, &lines, i, j)) : 0;
    }
    sync_local();
    for (uint at = thread_index(); at < TILE * TILE; at += THREADS) {
        const uint along = transposing ? at / TILE : at % TILE, line = transposing ? at % TILE : at / TILE;
        const long i = first + along, j = first_line + line;
        if (i < lines.length && j < lines.count && (filling || exists(&lines, i, j)))
            b[b_offset + (transposing ? j + i * b_leading : i + j * b_leading)] = tile[line][along];
    }
    end_group();
}
