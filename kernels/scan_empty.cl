/* What no element does: gives segments that are empty their result, and an empty input its count. */
#include "scan_job.cl"

KERNEL void scan(SCAN_ARGUMENTS) {
    const scan_job job = SCAN_JOB;
    const long segment = get_global_id(0);
#if MARKS == MARKS_OFFSETS
    if (segment < shape.segments && job.marks[segment] >= min(job.marks[segment + 1], (ulong)shape.length))
        job.output[segment * shape.output_stride] = RESULT_OF(&job, nothing());
#else
    if (segment == 0 && job.count)
        *job.count = 0;
#endif
}
