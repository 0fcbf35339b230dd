/* Each work-item scans a piece of one line by itself, and neighbouring work-items take neighbouring lines.
 * That suits CPUs, and lines that lie side by side. The carry grows at several levels, which keeps sums
 * accurate.
 * Settings: those of scan/job.cl; UNIT_STRIDES, if a line's elements follow each other. */
#include "scan/job.cl"

#if UNIT_STRIDES
#define STRIDE_OF(side) 1
#else
#define STRIDE_OF(side) job->shape.side##_stride
#endif

/* `whole` counts the marks of the whole line, for a partition. */
INLINE state scan_few(const scan_job *job, long first, int left, uint marks, state before, state whole) {
    source x[FAN];
    product y[FAN];
    UNROLL for (int i = 0; i < FAN; i++) {
        if (READS_INPUT)
            x[i] = job->input[(first + min(i, left - 1)) * STRIDE_OF(input)];
        marks |= (i < left && KEEPS(x[i], first + i)) << i;
    }
    const state total = scan_chunk(job, x, y, FAN, left, first, marks, before, WRITES_EACH);
    UNROLL for (int i = 0; i < FAN; i++) {
#if TASK >= TASK_SELECT
        const bool marked = marks >> i & 1;
        if (i < left && (TASK == TASK_PARTITION || marked))
            job->output[marked || TASK == TASK_SELECT ? before : whole + first + i - before] = x[i];
        before += marked;
#elif TASK == TASK_SCAN
        if (i < left)
            job->output[(first + i) * STRIDE_OF(output)] = y[i];
#endif
    }
    return total;
}

INLINE state scan_block(const scan_job *job, long first, int left, state before, state whole) {
    const ulong marks = marks_of(job, first, SERIAL_BLOCK, left);
    state total = no_state();
    for (int at = 0; at < left; at += FAN)
#if CLNUM_CPU
        /* Most chunks are whole and have no mark. */
        if (left - at >= FAN && !(marks >> at & 0xff))
            total = join(total, scan_few(job, first + at, FAN, 0, join(before, total), whole));
        else
#endif
            total = join(
                total, scan_few(job, first + at, left - at, marks >> at & 0xff, join(before, total), whole));
    return total;
}

/* Where a piece's total starts to count: for a scan, what lies before its last mark does not. */
INLINE long first_needed(const scan_job *job, long start, long end) {
#if TASK == TASK_STATES && SEGMENTED && !FROM_STATES
    for (long at = start + (end - 1 - start) / SERIAL_BLOCK * SERIAL_BLOCK;
         sizeof(MARK_COUNT) == 4 && at > start; at -= SERIAL_BLOCK)
        if (marks_of(job, at, SERIAL_BLOCK, min(end - at, (long)SERIAL_BLOCK)))
            return at;
#endif
    return start;
}

/* The states of the pieces lie as a matrix with a column for each line. */
KERNEL void scan(SCAN_ARGUMENTS) {
    if (!output)
        return;
    scan_job job = SCAN_JOB;
    const long id = get_global_id(0), piece = id / shape.lines, line = id % shape.lines;
    const long pieces = max(1L, DIVIDE_UP(shape.length, shape.piece)),
               end = min(shape.length, (piece + 1) * shape.piece);
    if (piece >= pieces)
        return;
    job.input += line * shape.input_line_stride;
    job.output += line * shape.output_line_stride;
    const state carry = WRITES_EACH && piece > 0 ? job.carries[id - shape.lines] : no_state();
    const state whole = TASK == TASK_PARTITION ? job.carries[pieces - 1] : no_state();
    state outer = no_state();
    for (long at = first_needed(&job, piece * shape.piece, end); at < end;) {
        state inner = no_state();
        for (int i = 0; i < FAN && at < end; i++, at += SERIAL_BLOCK)
            inner = join(inner, scan_block(&job, at, min(end - at, (long)SERIAL_BLOCK),
                                           join(carry, join(outer, inner)), whole));
        outer = join(outer, inner);
    }
#if TASK == TASK_STATES
    job.output[piece * shape.output_stride] = outer;
#else
    if (piece == pieces - 1)
        end_line(&job, join(carry, outer));
#endif
}
