/* scan/serial.cl for a selection on a CPU, without a branch on any element's mark.
 * Settings: those of scan/job.cl. */
#include "scan/job.cl"

INLINE bool is_kept(const scan_job *job, long i) {
#if MARKS == MARKS_FLAGS
    return job->marks[i] != 0;
#else
    return keep(job->input[i], i);
#endif
}

INLINE ulong count_kept(const scan_job *job, long first, long end) {
    uint count = 0;
    _Pragma("clang loop vectorize(enable)") for (long i = first; i < end; i++) count += is_kept(job, i);
    return count;
}

KERNEL void scan(SCAN_ARGUMENTS) {
    if (!output)
        return;
    const scan_job job = SCAN_JOB;
    const long piece = get_group_id(0), last = get_num_groups(0) - 1;
    const long first = piece * shape.piece, end = min(shape.length, first + shape.piece);
#if TASK == TASK_STATES
    job.output[piece] = count_kept(&job, first, end);
#else
    const ulong kept_by_end = last > 0 ? job.carries[piece] : count_kept(&job, first, end);
    ulong kept = piece > 0 ? job.carries[piece - 1] : 0;
    ulong others = (last > 0 ? job.carries[last] : kept_by_end) + first - kept;
    /* An element that is not kept is overwritten by the next one that is. */
    _Pragma("unroll 4") for (long i = first; i < end && (TASK == TASK_PARTITION || kept < kept_by_end); i++) {
        const ulong keeping = is_kept(&job, i);
        job.output[TASK == TASK_PARTITION ? others ^ ((kept ^ others) & -keeping) : kept] = job.input[i];
        kept += keeping;
        others += 1 - keeping;
    }
    if (piece == last)
        end_line(&job, kept);
#endif
}
