/* The part of blas/gemv.cl for one core, which takes up to CPU_OUTPUTS outputs. */
#include "blas/run_cpu.cl"

/* The sum over line i from `from` to `to`. */
INLINE element dot_line(const gemv_job *job, const blas_lines *lines, long i, long from, long to) {
    return dot_run(job->a + line_start(lines, i) + from, lines->conjugate, job->x + from * job->x_stride,
                   job->x_stride, to - from);
}

/* One line for each output. Four lines take the range that they share together. */
INLINE void add_along(const gemv_job *job, const blas_lines *lines, global element *sums, long first,
                      long end) {
    for (long i = first; i < end; i += 4) {
        const long from = range_of(job, lines, true, i + 3).x, to = range_of(job, lines, true, i).y;
        const bool together = i + 4 <= end && job->x_stride == 1 && to - from >= 4 * SQUARE;
        element dots[4] = {NO_TERMS, NO_TERMS, NO_TERMS, NO_TERMS};
        if (together) {
            global const element *a[4];
            UNROLL for (int j = 0; j < 4; j++) {
                a[j] = job->a + line_start(lines, i + j) + from;
            }
            dots_of_vectors(dots, a, 4, lines->conjugate, job->x + from, 1, to - from);
        }
        ROLLED for (int j = 0; j < min(4L, end - i); j++) {
            const long2 range = range_of(job, lines, true, i + j);
            ROLLED for (int after = 0; after <= together; after++) dots[j] +=
                dot_line(job, lines, i + j, after ? to : range.x, after || !together ? range.y : from);
            sums[i + j - first] += dots[j];
        }
    }
}

INLINE run_term term_of(const gemv_job *job, const blas_lines *lines, long j, long from) {
    return (run_term){job->x[j * job->x_stride], job->a + line_start(lines, j) + from};
}

/* An element of each line for each output. */
INLINE void add_across(const gemv_job *job, const blas_lines *lines, global element *sums, long first,
                       long end) {
    const long last_line = range_of(job, lines, false, end - 1).y;
    for (long j = range_of(job, lines, false, first).x; j < last_line; j++) {
        const long from = max(first, j + lines->lowest), to = min(end, j + lines->highest + 1);
        if (j + 4 <= last_line && j + 3 + lines->lowest <= first && to == end) {
            const run_term terms[] = {term_of(job, lines, j, first), term_of(job, lines, j + 1, first),
                                      term_of(job, lines, j + 2, first), term_of(job, lines, j + 3, first)};
            add_runs(sums, 1, terms, 4, lines->conjugate, 1, end - first);
            j += 3;
        } else {
            const run_term term = term_of(job, lines, j, from);
            add_runs(sums + (from - first), 1, &term, 1, lines->conjugate, 1, to - from);
        }
    }
}

INLINE void do_outputs(const gemv_job *job, long block, long outputs, uint together, local element *room) {
    global element *sums = (global element *)(size_t)room; /* a CPU has one address space */
    const long first = block * together, end = min(first + together, outputs);
    if (first >= end)
        return;
    for (long i = first; i < end; i++)
        sums[i - first] = NO_TERMS;
    blas_lines image = job->lines;
    image.lowest += image.lowest == 0;
    image.highest -= image.highest == 0;
    image.conjugate ^= image.diagonal == DIAGONAL_REAL;
    if (DEEP || MIRRORED)
        add_along(job, DEEP ? &job->lines : &image, sums, first, end);
    if (!DEEP || MIRRORED)
        add_across(job, DEEP ? &image : &job->lines, sums, first, end);
    for (long i = first; i < end; i++)
        finish_output(job, i, sums[i - first]);
}
