/* blas/copy_matrix.cl for a CPU, in squares of vectors. */
#include "blas/batch.cl"
#include "blas/lines.cl"
#include "blas/ratio.cl"
#include "blas/element_vector.cl"

typedef struct copy_job {
    global const element *a;
    global element *b;
    long along, across; /* the strides in B of a line of A, and from line to line */
    element alpha;
    blas_lines lines;
    bool filling;
} copy_job;

INLINE void copy_elements(const copy_job *job, long first, long first_line) {
    const blas_lines *lines = &job->lines;
    ROLLED for (long j = first_line; j < min(first_line + SQUARE, lines->count); j++) {
        ROLLED for (long i = first; i < min(first + SQUARE, lines->length); i++) {
            const bool is_read = exists(lines, i, j) && !equals(job->alpha, 0);
            if (job->filling || exists(lines, i, j))
                job->b[i * job->along + j * job->across] =
                    is_read ? scaled(job->alpha, entry(job->a, lines, i, j)) : 0;
        }
    }
}

INLINE void copy_square(const copy_job *job, long first, long first_line) {
    const blas_lines *lines = &job->lines;
    const long lowest = first - first_line - (SQUARE - 1), highest = first - first_line + (SQUARE - 1);
    const bool absent = highest < lines->lowest || lowest > lines->highest;
    const bool plain =
        lowest >= lines->lowest && highest <= lines->highest &&
        (lines->diagonal == DIAGONAL_STORED || lines->diagonal_at < lowest || lines->diagonal_at > highest);
    if (absent && !job->filling)
        return;
    if (first + SQUARE > lines->length || first_line + SQUARE > lines->count || !(absent || plain)) {
        copy_elements(job, first, first_line);
        return;
    }
    vector rows[SQUARE] = {0};
    if (plain && !equals(job->alpha, 0))
        UNROLL for (int j = 0; j < SQUARE; j++) {
            rows[j] =
                scale_all(job->alpha,
                          conjugate_all_if(lines->conjugate,
                                           load_vector(job->a + line_start(lines, first_line + j) + first)));
        }
    if (job->along != 1)
        transpose(rows);
    global element *to = job->b + first * job->along + first_line * job->across;
    UNROLL for (int j = 0; j < SQUARE; j++) {
        store_vector(to + j * job->along * job->across, rows[j]);
    }
}

KERNEL void copy_matrix(global const element *a, long a_offset, global element *b, long b_offset,
                        long b_leading, element alpha, blas_lines lines, long transposing,
                        long filling AND_RATIOS AND_BATCH) {
    APPLY_RATIO(alpha, first);
    const uint group = GROUP_OF_ITEM(a_offset, b_offset);
    const copy_job job = {
        a + a_offset, b + b_offset, transposing ? b_leading : 1, transposing ? 1 : b_leading, alpha,
        lines,        filling};
    const uint blocks = max((uint)DIVIDE_UP(lines.length, TILE), 1U);
    const long first = (long)(group % blocks) * TILE, first_line = (long)(group / blocks) * TILE;
    for (long j = first_line; j < min(first_line + TILE, lines.count); j += SQUARE)
        for (long i = first; i < min(first + TILE, lines.length); i += SQUARE)
            copy_square(&job, i, j);
}
