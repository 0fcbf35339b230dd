/* Reads the descriptors of scans, reductions and selections, and declares their operands. */
#include "runtime/defaults.h"
#include "runtime/types.h"
#include "scan/scan.h"

/* Shorter lines are each reduced by one work-item. */
static constexpr long SHORT_LINE = 64;

/* Checks the declared operands, and makes them the scan's places. */
static clnum_status take_operands(const cn_target *target, const cn_schedule *schedule, cn_scan *scan) {
    static const cn_place marks = {CN_MARKS, 0}, count = {CN_MARK_COUNT, 0}, keys = {CN_KEYS, 0};
    scan->input = (cn_place){CN_INPUT, 0};
    scan->output = (cn_place){CN_OUTPUT, 0};
    if (scan->marking) {
        scan->marks = &marks;
        scan->count = &count;
        scan->keys = &keys;
    }
    return cn_schedule_check_operands(schedule, target);
}

static cn_operand *declare(cn_schedule *schedule, size_t index, const char *name, cn_access access,
                           size_t bytes, size_t length, ptrdiff_t stride) {
    cn_operand *operand = cn_schedule_operand(schedule, index, name, access, bytes);
    cn_extent_add(&operand->extent, length, stride);
    operand->optional = index >= CN_MARK_COUNT;
    /* Marks are only bits. */
    if (index >= CN_MARKS)
        operand->type = bytes == 1 ? CLNUM_U8 : bytes == 2 ? CLNUM_U16 : bytes == 4 ? CLNUM_U32 : CLNUM_U64;
    return operand;
}

static clnum_lines filled_in(clnum_lines lines, size_t length) {
    return lines.stride || lines.line_stride
               ? (clnum_lines){cn_stride_of(lines.stride), cn_stride_of(lines.line_stride)}
               : (clnum_lines){1, (ptrdiff_t)length};
}

clnum_scan_desc cn_scan_without_defaults(const clnum_scan_desc *given, bool is_scan) {
    clnum_scan_desc desc = *given;
    desc.length = cn_count_or(desc.length, 0);
    desc.batch = cn_count_or(desc.batch, 1);
    desc.segment_count = cn_count_or(desc.segment_count, 0);
    desc.input = filled_in(desc.input, desc.length);
    /* A reduction's results have one stride, which either field can give. */
    if (!is_scan && !desc.output.stride)
        desc.output.stride = desc.output.line_stride;
    desc.output = filled_in(desc.output, desc.length);
    return desc;
}

static clnum_status read_segments(const clnum_scan_desc *desc, cn_scan *scan, cn_schedule *schedule) {
    if ((unsigned)desc->segments > CLNUM_BY_KEYS)
        return CN_BAD_ARGUMENT("segments: %d is not a clnum_segments", (int)desc->segments);
    const bool by_offsets = desc->segments == CLNUM_BY_OFFSETS, by_keys = desc->segments == CLNUM_BY_KEYS;
    if (!desc->segments)
        return CLNUM_OK;
    if (desc->batch != 1 || desc->reproducible)
        return CN_BAD_ARGUMENT("segments: they go with neither a batch nor `reproducible`");
    const clnum_type key_type = cn_type_or(desc->key_type, CLNUM_F32);
    if (by_keys && ((unsigned)key_type >= cn_type_count || key_type == CLNUM_CF64))
        return CN_BAD_ARGUMENT("key_type: it must be a type of at most 8 bytes");
    if (desc->segment_count == SIZE_MAX)
        return CN_BAD_ARGUMENT("segment_count: the array's size overflows");
    scan->marking = by_offsets ? MARKS_OFFSETS : by_keys ? MARKS_KEYS : MARKS_FLAGS;
    scan->key_bytes = by_keys ? cn_types[key_type].bytes : 0;
    scan->shape.segments = by_offsets ? (long)desc->segment_count : 0;
    declare(schedule, CN_MARKS, "marks", CN_READ, cn_mark_bytes(scan),
            by_offsets ? desc->segment_count + 1 : desc->length, 1);
    if (scan->task == TASK_SEGMENT_RESULTS && !by_offsets)
        declare(schedule, CN_MARK_COUNT, "count", CN_WRITE, sizeof(cl_ulong), 1, 1);
    if (scan->task == TASK_SEGMENT_RESULTS && by_keys)
        declare(schedule, CN_KEYS, "keys", CN_WRITE, scan->key_bytes, desc->length, 1);
    return CLNUM_OK;
}

static void declare_data(const clnum_scan_desc *desc, cn_scan *scan, cn_schedule *schedule) {
    const size_t lines = desc->batch;
    const cn_operator *operation = &scan->operation;
    const clnum_lines in = desc->input, out = desc->output;
    const size_t outputs = scan->task == TASK_RESULT ? lines
                           : scan->task != TASK_SCAN && desc->segments == CLNUM_BY_OFFSETS
                               ? desc->segment_count
                               : desc->length;
    cn_extent_add(
        &declare(schedule, CN_INPUT, "input", CN_READ, operation->item_bytes, desc->length, in.stride)
             ->extent,
        lines, in.line_stride);
    cn_operand *output =
        declare(schedule, CN_OUTPUT, "output", CN_WRITE, operation->result_bytes, outputs, out.stride);
    const bool custom = desc->op == CLNUM_CUSTOM,
               finds_index = desc->op == CLNUM_ARGMIN || desc->op == CLNUM_ARGMAX;
    if (!desc->item_bytes && (!custom || desc->map))
        schedule->operands[CN_INPUT].type = cn_type_or(desc->type, CLNUM_F32);
    if (!custom)
        output->type = finds_index ? CLNUM_U64 : operation->type;
    scan->shape = (scan_shape){
        (long)desc->length, (long)lines,
        in.stride,          in.line_stride,
        out.stride,         .output_line_stride = scan->task == TASK_RESULT ? out.stride : out.line_stride};
    if (scan->task != TASK_SCAN)
        return;
    cn_extent_add(&output->extent, lines, out.line_stride);
    if (operation->item_bytes == operation->result_bytes && (desc->length <= 1 || in.stride == out.stride) &&
        (lines <= 1 || in.line_stride == out.line_stride))
        output->aliasing = CN_MAY_ALIAS;
}

static clnum_status plan_task(const cn_target *target, const clnum_scan_desc *given, int task,
                              cn_schedule *schedule) {
    const clnum_scan_desc meant = cn_scan_without_defaults(given, task == TASK_SCAN), *desc = &meant;
    [[gnu::cleanup(cn_text_free)]] cn_text text = {};
    cn_scan scan = {.task = task, .exclusive = desc->exclusive};
    CN_TRY(CN_CHECK_RESERVED(desc));
    if (task == TASK_SCAN ? desc->reproducible : desc->exclusive)
        return CN_BAD_ARGUMENT("%s", task == TASK_SCAN ? "reproducible: only a reduction can be"
                                                       : "exclusive: only a scan can be");
    CN_TRY(cn_read_operator(target, desc, &text, &scan.operation));
    declare_data(desc, &scan, schedule);
    CN_TRY(read_segments(desc, &scan, schedule));
    CN_TRY(take_operands(target, schedule, &scan));
    if (desc->batch == 0)
        return CLNUM_OK;
    const scan_shape *shape = &scan.shape;
    const clnum_type type = cn_type_or(desc->type, CLNUM_F32);
    if (desc->op != CLNUM_CUSTOM && !desc->map && task != TASK_SEGMENT_RESULTS && scan.operation.type == type)
        cn_text_printf(&schedule->problem, "%s:%s:%s:%zu:batch=%ld%s%s%s",
                       task == TASK_SCAN ? "scan" : "reduce", cn_types[type].name,
                       cn_operator_names[desc->op], desc->length, shape->lines,
                       cn_lines_lie_side_by_side(shape) ? ":columns" : "",
                       desc->segments ? ":segment=1000" : "", desc->reproducible ? ":reproducible" : "");
    const bool serial = cn_lines_lie_side_by_side(shape) ||
                        (shape->lines > 1 && shape->length <= SHORT_LINE && !target->vector_cores);
    if (task != TASK_RESULT || (serial && !desc->reproducible))
        return cn_schedule_scan(target, &scan, &desc->options, schedule);
    const cn_reduction reduction = {
        scan.operation,      desc->length, (size_t)shape->lines,  1,
        {scan.input},        scan.output,  {shape->input_stride}, shape->input_line_stride,
        shape->output_stride};
    return cn_schedule_reduction(target, &reduction, &desc->options, schedule);
}

clnum_status cn_plan_scan(const cn_target *target, const void *problem, cn_schedule *schedule) {
    return plan_task(target, problem, TASK_SCAN, schedule);
}

clnum_status cn_plan_reduction(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const clnum_scan_desc *desc = problem;
    return plan_task(target, desc, desc->segments ? TASK_SEGMENT_RESULTS : TASK_RESULT, schedule);
}

clnum_status cn_plan_selection(const cn_target *target, const void *problem, cn_schedule *schedule) {
    clnum_select_desc meant = *(const clnum_select_desc *)problem, *desc = &meant;
    desc->type = cn_type_or(desc->type, CLNUM_F32);
    desc->length = cn_count_or(desc->length, 0);
    [[gnu::cleanup(cn_text_free)]] cn_text text = {};
    cn_scan scan = {.task = desc->partition ? TASK_PARTITION : TASK_SELECT,
                    .marking = desc->predicate ? MARKS_PREDICATE : MARKS_FLAGS,
                    .shape = cn_dense_line(desc->length)};
    CN_TRY(CN_CHECK_RESERVED(desc));
    CN_TRY(cn_read_selection(target, desc, &text, &scan.operation));
    declare(schedule, CN_INPUT, "input", CN_READ, scan.operation.item_bytes, desc->length, 1);
    declare(schedule, CN_OUTPUT, "output", CN_WRITE, scan.operation.item_bytes, desc->length, 1);
    if (!desc->item_bytes)
        schedule->operands[CN_INPUT].type = schedule->operands[CN_OUTPUT].type = desc->type;
    if (!desc->predicate)
        declare(schedule, CN_MARKS, "marks", CN_READ, 1, desc->length, 1);
    declare(schedule, CN_MARK_COUNT, "count", CN_WRITE, sizeof(cl_ulong), 1, 1);
    CN_TRY(take_operands(target, schedule, &scan));
    if (!desc->item_bytes)
        cn_text_printf(&schedule->problem, "select:%s:%zu%s", cn_types[desc->type].name, desc->length,
                       desc->partition ? ":partition" : "");
    return cn_schedule_scan(target, &scan, &desc->options, schedule);
}
