/* What no element does. It checks the offsets, with `board` as the plan's fault flag, and gives every segment
 * the result of an empty one, so that no offsets can leave a result unwritten. Without offsets the input is
 * empty, and gets its count.
 * Settings: those of scan/job.cl. */
#include "scan/job.cl"

KERNEL void scan(SCAN_ARGUMENTS) {
    const scan_job job = SCAN_JOB;
    const long segment = get_global_id(0);
#if MARKS == MARKS_OFFSETS
    if (!board || segment > shape.segments)
        return;
    if (job.marks[segment] > (segment < shape.segments ? job.marks[segment + 1] : (ulong)shape.length))
        atomic_or(board, 1);
#if TASK == TASK_SEGMENT_RESULTS
    if (segment < shape.segments)
        job.output[segment * shape.output_stride] = RESULT_OF(job.initial, nothing(), true);
#endif
#else
    if (segment == 0 && job.count)
        *job.count = 0;
#endif
}
