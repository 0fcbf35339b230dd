/* The part of gemv.cl for one core, which takes CPU_OUTPUTS outputs in loops that the compiler vectorises. */
#if DEEP
#define SUMS (256 / (int)sizeof(element))

INLINE element sum_of_line(const gemv_job *job, long i, long x_stride) {
    const long2 range = range_of(job, &job->lines, DEEP, i);
    global const element *a = job->a + line_start(&job->lines, i);
    element sums[SUMS] = {0}, rest = 0;
    long at = range.x;
    for (; at + SUMS <= range.y; at += SUMS) {
        UNROLL for (int j = 0; j < SUMS; j++) {
            sums[j] = multiply_add(conjugate_if(job->lines.conjugate, a[at + j]), job->x[(at + j) * x_stride],
                                   sums[j]);
        }
    }
    for (; at < range.y; at++)
        rest = multiply_add(conjugate_if(job->lines.conjugate, a[at]), job->x[at * x_stride], rest);
    for (int j = 0; j < SUMS && range.x + SUMS <= range.y; j++)
        rest += sums[j];
    return rest;
}

INLINE void do_outputs(const gemv_job *job, long block, long outputs, uint lane_bits, local element *sums) {
    for (long i = block * CPU_OUTPUTS; i < min((block + 1) * CPU_OUTPUTS, outputs); i++)
        finish_output(job, i,
                      job->x_stride == 1 ? sum_of_line(job, i, 1) : sum_of_line(job, i, job->x_stride));
}
#else
INLINE void add_lines(const gemv_job *job, local element *restrict sums, long first, long count, long j,
                      int lines) {
    global const element *a[4];
    element x[4];
    UNROLL for (int l = 0; l < lines; l++) {
        a[l] = job->a + line_start(&job->lines, j + l) + first;
        x[l] = job->x[(j + l) * job->x_stride];
    }
    for (long i = 0; i < count; i++) {
        element sum = sums[i];
        UNROLL for (int l = 0; l < lines; l++) {
            sum = multiply_add(conjugate_if(job->lines.conjugate, a[l][i]), x[l], sum);
        }
        sums[i] = sum;
    }
}

INLINE void do_outputs(const gemv_job *job, long block, long outputs, uint lane_bits, local element *sums) {
    const long first = block * CPU_OUTPUTS, end = min(first + CPU_OUTPUTS, outputs),
               last_line = range_of(job, &job->lines, DEEP, end - 1).y;
    for (long i = first; i < end; i++)
        sums[i - first] = 0;
    for (long j = range_of(job, &job->lines, DEEP, first).x; j < last_line;) {
        const long from = max(first, j + job->lines.lowest), to = min(end, j + job->lines.highest + 1);
        const bool four = j + 4 <= last_line && j + 3 + job->lines.lowest <= first && to == end;
        if (four)
            add_lines(job, sums, first, end - first, j, 4);
        else
            add_lines(job, sums + (from - first), from, to - from, j, 1);
        j += four ? 4 : 1;
    }
    for (long i = first; i < end; i++)
        finish_output(job, i, sums[i - first]);
}
#endif
