/* scan/serial.cl for a CPU and lines that lie side by side: a group takes a piece of COLUMNS of them, row by
 * row, in loops that the compiler vectorises.
 * Settings: those of scan/job.cl. */
#include "scan/job.cl"

#define LEVELS 3 /* below the carry; each takes FAN sums of the one beneath */

INLINE void scan_row(const scan_job *job, long row, int columns, long input_step, long output_step,
                     local state *restrict within, local const state *restrict before) {
    global const source *from = job->input + row * job->shape.input_stride;
    global product *to = job->output + row * job->shape.output_stride;
    _Pragma("clang loop vectorize(assume_safety)") for (int i = 0; i < columns; i++) {
        const state earlier = within[i];
        within[i] = join(earlier, state_of(job, from[i * input_step], row, false));
#if TASK == TASK_SCAN && FROM_STATES
        to[i * output_step] = join(before[i], within[i]);
#elif TASK == TASK_SCAN
        to[i * output_step] =
            RESULT_OF(job->initial, join(before[i], EXCLUSIVE ? earlier : within[i]), EXCLUSIVE && row == 0);
#endif
    }
}

/* After `rows` rows, sums that are full move up. before[0] ends as the carry and all but the lowest level. */
INLINE void carry_up(long rows, bool at_end, int columns, local state sums[][COLUMNS],
                     local state before[][COLUMNS]) {
    int level = 0;
    for (; level < LEVELS && (at_end || rows % FAN == 0); level++, rows /= FAN)
        for (int i = 0; i < columns; i++) {
            sums[level + 1][i] = join(sums[level + 1][i], sums[level][i]);
            sums[level][i] = no_state();
        }
    while (WRITES_EACH && level-- > 0)
        for (int i = 0; i < columns; i++)
            before[level][i] = join(before[level + 1][i], sums[level + 1][i]);
}

KERNEL void scan(SCAN_ARGUMENTS) {
    local state sums[LEVELS + 1][COLUMNS], before[LEVELS + 1][COLUMNS];
    if (!output)
        return;
    scan_job job = SCAN_JOB;
    const long blocks = DIVIDE_UP(shape.lines, COLUMNS), piece = get_group_id(0) / blocks,
               line = get_group_id(0) % blocks * COLUMNS, first = piece * shape.piece;
    const int columns = min(shape.lines - line, (long)COLUMNS);
    job.input += line * shape.input_line_stride;
    job.output += line * shape.output_line_stride;
    for (int level = 0; level <= LEVELS; level++)
        for (int i = 0; i < columns; i++) {
            sums[level][i] = no_state();
            before[level][i] =
                WRITES_EACH && piece > 0 ? job.carries[(piece - 1) * shape.lines + line + i] : no_state();
        }
    for (long row = first; row < min(shape.length, first + shape.piece); row++) {
        if (shape.input_line_stride == 1 && (!WRITES_EACH || shape.output_line_stride == 1))
            scan_row(&job, row, columns, 1, 1, sums[0], before[0]);
        else
            scan_row(&job, row, columns, shape.input_line_stride, shape.output_line_stride, sums[0],
                     before[0]);
        carry_up(row + 1 - first, false, columns, sums, before);
    }
#if !WRITES_EACH
    carry_up(0, true, columns, sums, before);
    job.output += piece * shape.output_stride;
    for (int i = 0; i < columns; i++, job.output += shape.output_line_stride)
#if TASK == TASK_STATES
        *job.output = sums[LEVELS][i];
#else
        end_line(&job, sums[LEVELS][i]);
#endif
#endif
}
