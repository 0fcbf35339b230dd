/* y = alpha A x + beta y, where an element of y takes one line of A if DEEP, and otherwise one element of
 * each line. Each output is shared by 2^`lane_bits` work-items, and by one group for each slice of x.
 * MIRRORED adds the mirror image of a triangle; CPU_OUTPUTS bounds the outputs of a group of one work-item.
 */
#include "blas/lines.cl"
#include "blas/ratio.cl"

#define LOADS (sizeof(element) > 8 ? 4 : 8)

typedef struct gemv_job {
    global const element *a, *x;
    global element *y;
    long x_stride, y_stride;
    blas_lines lines;
    element alpha, beta;
    long start, end; /* of the slice */
} gemv_job;

/* The part of the slice, from x to y, that output i needs. */
INLINE long2 range_of(const gemv_job *job, const blas_lines *lines, bool deep, long i) {
    return (long2)(max(job->start, i + (deep ? lines->lowest : -lines->highest)),
                   min(job->end, i + 1 + (deep ? lines->highest : -lines->lowest)));
}

/* The planner keeps a diagonal that is not plainly stored out of the band. A beta of zero is added in place
 * of y: as -0, it leaves the sign of a zero. */
INLINE void finish_output(const gemv_job *job, long i, element sum) {
    const long2 range = range_of(job, &job->lines, DEEP, i);
    const bool in_band = MIRRORED ? job->start < job->end : range.x < range.y,
               on_diagonal = job->lines.diagonal != DIAGONAL_STORED && i >= job->start && i < job->end;
    if (on_diagonal)
        sum =
            scaled_add(entry(job->a, &job->lines, i, i), job->x[i * job->x_stride], in_band ? sum : NO_TERMS);
    global element *to = job->y + i * job->y_stride;
    sum = in_band || on_diagonal ? scaled(job->alpha, sum) : NO_TERMS;
    *to = sum + (equals(job->beta, 0) ? job->beta : scaled(job->beta, *to));
}

#if CLNUM_CPU
#include "blas/gemv_cpu.cl"
#define GROUP paired_group()
#else
#define GROUP get_group_id(0)

INLINE element sum_of_lane(const gemv_job *job, const blas_lines *lines, bool deep, long i, uint lane,
                           uint lanes) {
    const long2 range = range_of(job, lines, deep, i);
    /* In a wide band, neighbours start together, so that they read neighbouring elements. */
    long at = (lines->highest - lines->lowest > 256 ? range.x & -32L : range.x) + lane;
    global const element *a = job->a + (deep ? line_start(lines, i) + at : line_start(lines, at) + i),
                         *x = job->x + at * job->x_stride;
    long step = deep ? lanes : line_start(lines, at + lanes) - line_start(lines, at);
    const long growth = deep ? 0 : lines->curve * lanes * lanes, x_step = lanes * job->x_stride;
    element sums[2] = {NO_TERMS, NO_TERMS};
    for (; at < range.y; at += LOADS * lanes) {
        const int skipped = max(range.x - at, 0L), left = min(range.y - at, (long)LOADS * THREADS);
        element of_a[LOADS], of_x[LOADS];
        UNROLL for (int j = 0; j < LOADS; j++, a += step, step += growth, x += x_step) {
            const bool wanted = j * (int)lanes >= skipped && j * (int)lanes < left;
            of_a[j] = wanted ? *a : 0;
            of_x[j] = wanted ? *x : NO_TERMS;
#if CLNUM_PTX
            /* Otherwise each load's offset is kept in registers, of which a group of 1024 has too few. */
            asm("" : "+l"(x));
#endif
        }
        UNROLL for (int j = 0; j < LOADS; j++) {
            sums[j % 2] = multiply_add(conjugate_if(lines->conjugate, of_a[j]), of_x[j], sums[j % 2]);
        }
    }
    return sums[0] + sums[1];
}

INLINE void do_outputs(const gemv_job *job, long block, long outputs, uint lane_bits, local element *sums) {
    const uint thread = thread_index(), lanes = 1 << lane_bits, together = THREADS >> lane_bits;
    const uint lane = DEEP ? thread & (lanes - 1) : thread / together;
    const long i = block * together + (DEEP ? thread >> lane_bits : thread & (together - 1));
    element sum = i < outputs ? sum_of_lane(job, &job->lines, DEEP, i, lane, lanes) : 0;
    if (MIRRORED && i < outputs) {
        blas_lines image = job->lines;
        image.lowest += image.lowest == 0;
        image.highest -= image.highest == 0;
        image.conjugate ^= image.diagonal == DIAGONAL_REAL;
        sum += sum_of_lane(job, &image, !DEEP, i, lane, lanes);
    }
    sums[thread] = sum;
    for (uint distance = lanes / 2; distance > 0; distance /= 2) {
        sync_local();
        if (lane < distance)
            sums[thread] += sums[thread + distance * (DEEP ? 1 : together)];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); /* a single group may overwrite x */
    if (lane == 0 && i < outputs)
        finish_output(job, i, sums[thread]);
}
#endif

/* The results of several slices follow each other in y. On a CPU, `lane_bits` is the outputs of a group. */
KERNEL void gemv(global const element *a, long a_offset, global const element *x, long x_offset,
                 long x_stride, global element *y, long y_offset, long y_stride, element alpha, element beta,
                 blas_lines lines, long blocks, long slice_depth, long lane_bits AND_RATIOS) {
    local element sums[THREADS > 1 ? THREADS : CPU_OUTPUTS];
    APPLY_RATIO(alpha, first);
    APPLY_RATIO(beta, second);
    const uint slice = (uint)GROUP / max((uint)blocks, 1U);
    const long outputs = DEEP ? lines.count : lines.length, start = slice * slice_depth;
    const gemv_job job = {a + a_offset,
                          x + x_offset,
                          y + y_offset + slice * outputs,
                          x_stride,
                          y_stride,
                          lines,
                          alpha,
                          beta,
                          start,
                          equals(alpha, 0) ? 0 : min(start + slice_depth, DEEP ? lines.length : lines.count)};
    do_outputs(&job, GROUP - slice * blocks, outputs, lane_bits, sums);
    end_group();
}
