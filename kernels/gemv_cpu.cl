/* The part of gemv.cl for one core, which takes up to CPU_OUTPUTS outputs. */
#include "run_cpu.cl"

/* One line for each output. */
INLINE void add_along(const gemv_job *job, const blas_lines *lines, global element *sums, long first,
                      long end) {
    for (long i = first; i < end; i++) {
        const long2 range = range_of(job, lines, true, i);
        sums[i - first] += dot_run(job->a + line_start(lines, i) + range.x, lines->conjugate,
                                   job->x + range.x * job->x_stride, job->x_stride, range.y - range.x);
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
        sums[i - first] = 0;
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
