/* Plans the one launch of a scan that a CPU does in vectors. */
#include "scan/scan.h"

/* Shorter lines waste too much of a vector, and fewer tiles do not repay another core. */
static constexpr long LEAST_LENGTH = 48;
static constexpr size_t LEAST_SHARED_TILES = 8;

bool cn_suits_vectors(const cn_target *target, const cn_scan *scan) {
    const scan_shape *shape = &scan->shape;
    return target->vector_cores && scan->operation.vectorisable && scan->task == TASK_SCAN &&
           !scan->marking && shape->input_stride == 1 && shape->output_stride == 1 && shape->lines > 0 &&
           shape->length >= (shape->lines > 1 ? LEAST_LENGTH : 1);
}

clnum_status cn_schedule_vector_scan(const cn_target *target, const cn_scan *scan, cn_schedule *schedule) {
    scan_shape shape = scan->shape;
    const size_t length = (size_t)shape.length, lines = (size_t)shape.lines,
                 tiles = cn_divide_up(length, VECTOR_TILE);
    const bool sharing = tiles >= LEAST_SHARED_TILES && lines < 4 * target->compute_units;
    shape.piece = (long)cn_divide_up(VECTOR_TILE, length);
    const size_t groups = sharing ? cn_min(target->compute_units, tiles * lines / (LEAST_SHARED_TILES / 2))
                                  : cn_divide_up(lines, (size_t)shape.piece);
    size_t board = 0;
    if (sharing)
        CN_TRY(cn_schedule_state(schedule, TICKET_BYTES + tiles * lines * NOTICE_BYTES, &board));
    cn_source source = cn_operator_source(target, &scan->operation, "scan", 1);
    cn_define(&source, "EXCLUSIVE", scan->exclusive);
    cn_define(&source, "SHARING", sharing);
    cn_define(&source, "STREAMING", length * lines * scan->operation.item_bytes > target->cache_bytes);
    cn_include(&source, "scan/cpu.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, groups, 1, &step));
    cn_pass_place(step, scan->input);
    cn_pass_place(step, scan->output);
    if (sharing)
        cn_pass_table(step, board);
    else
        cn_pass_null(step);
    cn_pass_launch_number(step);
    cn_pass_constant(step, &shape, sizeof shape);
    cn_text_printf(&schedule->description,
                   "launch %zu: scan of %zu tiles a line, as vectors, in %zu groups%s\n",
                   schedule->step_count, tiles, groups, sharing ? " that share them" : "");
    return CLNUM_OK;
}
