/* Random scans, reductions and selections, and what their kernels touch. */
#include "scan/scan.h"
#include "sweep.h"

void check_reduction(launch *own) {
    const size_t bytes = own->trial->partial_bytes;
    const cn_place x = take_place(own), y = take_place(own), output = take_place(own),
                   partials = take_place(own);
    const bool cpu = mentions(own, "reduce_cpu.cl"), finishing = defined_as(own, "FINISHING");
    const long given = cpu ? take_long(own) : (long)take_table(own);
    reduce_shape shape = {};
    take_constant(own, &shape, sizeof shape);
    const long lines = cpu ? given : (long)own->step->groups / shape.groups;
    EXPECT(own->trial, !finishing || given);
    const long round = cpu ? defined_as(own, "BLOCK")
                           : (long)own->step->threads * defined_as(own, "LOADS") * defined_as(own, "CHUNK");
    EXPECT(own->trial, shape.groups * shape.rounds * round >= shape.length);
    touch(own, CN_READ, x, repeated(line_of(shape.length, shape.x_stride), lines, shape.line_stride), bytes);
    if (defined_as(own, "TWO_INPUTS"))
        touch(own, CN_READ, y, line_of(shape.length, shape.y_stride), bytes);
    if (shape.groups > 1)
        touch(own, CN_WRITE, partials, line_of(shape.groups * lines, 1), bytes);
    if (shape.groups == 1 || finishing)
        touch(own, CN_WRITE, output, line_of(lines, shape.output_stride), bytes);
}

static reach inputs_of(const scan_shape *shape) {
    return repeated(line_of(shape->length, shape->input_stride), shape->lines, shape->input_line_stride);
}

static reach outputs_of(const scan_shape *shape, long length) {
    return repeated(line_of(length, shape->output_stride), shape->lines, shape->output_line_stride);
}

static scan_shape take_shape(launch *own) {
    scan_shape shape = {};
    skip_arguments(own, 1); /* the launch's number */
    take_constant(own, &shape, sizeof shape);
    return shape;
}

static void check_vector_scan(launch *own) {
    const cn_place input = take_place(own), output = take_place(own);
    const size_t board = take_table(own);
    const scan_shape shape = take_shape(own);
    EXPECT(own->trial, defined_as(own, "SHARING") ? board > TICKET_BYTES
                                                  : (long)own->step->groups * shape.piece >= shape.lines);
    touch(own, CN_READ, input, inputs_of(&shape), 1);
    touch(own, CN_WRITE, output, outputs_of(&shape, shape.length), 1);
}

/* The size of scan/job.cl's `state`. */
static size_t state_bytes(const launch *own) {
    const size_t partial = own->trial->partial_bytes, count = mentions(own, "MARK_COUNT uint") ? 4 : 8;
    if (defined_as(own, "SELECTING"))
        return count;
    return defined_as(own, "SEGMENTED")
               ? cn_round_up(cn_round_up(partial, count) + count, (size_t)defined_as(own, "STATE_ALIGNMENT"))
               : partial;
}

static void check_scan(launch *own) {
    const cn_place input = take_place(own), output = take_place(own), carries = take_place(own);
    const size_t board = take_table(own), bytes = state_bytes(own);
    const scan_shape shape = take_shape(own);
    const long task = defined_as(own, "TASK"), marks = defined_as(own, "MARKS");
    const long segments = marks == MARKS_OFFSETS ? shape.segments : shape.length;
    if (marks >= MARKS_FLAGS && marks <= MARKS_KEYS)
        touch(own, CN_READ, take_place(own), line_of(segments + (marks == MARKS_OFFSETS), 1), 1);
    if (mentions(own, "scan/empty.cl"))
        return;
    const bool tiled = mentions(own, "scan/tile.cl");
    const long groups = (long)own->step->groups;
    const long pieces = (long)cn_max(1, cn_divide_up((size_t)shape.length, (size_t)shape.piece));
    if (tiled) {
        const long tile = (long)own->step->threads * defined_as(own, "CHUNKS") * defined_as(own, "CHUNK");
        EXPECT(own->trial, groups * tile >= shape.length * shape.lines);
        EXPECT(own->trial, !defined_as(own, "LEVELS") || board >= TICKET_BYTES + 2 * (size_t)groups * bytes);
    }
    touch(own, CN_READ, input, inputs_of(&shape), bytes);
    if (carries.operand == CN_IN_SCRATCH)
        touch(own, CN_READ, carries, line_of(tiled ? groups : pieces * shape.lines, 1), bytes);
    reach written = outputs_of(&shape, task == TASK_RESULT            ? 1
                                       : task == TASK_SEGMENT_RESULTS ? segments
                                                                      : shape.length);
    if (task == TASK_STATES)
        written = tiled ? line_of(groups, 1) : outputs_of(&shape, pieces);
    touch(own, CN_WRITE, output, written, bytes);
}

static clnum_status plan_and_check(sweep *trial, cn_planner *planner, const void *desc) {
    CN_TRY(planner(trial->target, desc, &trial->schedule));
    for (size_t i = 0; i < trial->schedule.step_count; i++) {
        launch own = begin_launch(trial, i);
        if (is_kernel(&own, "reduce"))
            check_reduction(&own);
        else if (mentions(&own, "scan/cpu.cl"))
            check_vector_scan(&own);
        else
            check_scan(&own);
    }
    EXPECT(trial, trial->schedule.scratch_bytes <= trial->target->max_buffer_bytes);
    return CLNUM_OK;
}

static clnum_type random_type(void) {
    return (clnum_type)(CLNUM_F32 + random_below(cn_type_count - CLNUM_F32));
}

static void choose_operator(clnum_scan_desc *desc, bool is_scan) {
    static const char initial[128];
    const cn_type *type = &cn_types[desc->type];
    desc->op = (clnum_operator)random_below(type->complex_valued ? CLNUM_MIN
                                            : type->floating     ? CLNUM_AND
                                                                 : CLNUM_ARGMIN);
    if (one_in(4)) {
        desc->op = CLNUM_CUSTOM;
        desc->source = "/* never compiled */";
        desc->accumulator_bytes = cn_min(sizeof initial, random_size(7));
        desc->map = one_in(2) ? desc->source : nullptr;
        desc->item_bytes = desc->map && one_in(2) ? cn_min(128, random_size(7)) : 0;
    }
    if (!type->complex_valued && desc->op != CLNUM_CUSTOM && one_in(6))
        desc->op = one_in(2) ? CLNUM_ARGMIN : CLNUM_ARGMAX;
    else if (one_in(4))
        desc->initial = initial;
    desc->exclusive = is_scan && one_in(2);
    desc->reproducible = !is_scan && !desc->segments && one_in(5);
}

static clnum_lines random_lines(size_t length, size_t lines) {
    ptrdiff_t strides[2] = {};
    if (one_in(2))
        random_strides(2, (size_t[]){length, lines}, strides);
    return (clnum_lines){strides[0], strides[1]};
}

clnum_status sweep_scan(sweep *trial) {
    static const clnum_type keys[] = {CLNUM_U8, CLNUM_U16, CLNUM_F32, CLNUM_U64};
    const bool is_scan = one_in(2), single = one_in(2);
    clnum_scan_desc desc = {.type = random_type(),
                            .length = random_size_or_zero(single ? 34 : 22),
                            .batch = single ? 1 : random_size(24),
                            .segments = single ? (clnum_segments)random_below(4) : CLNUM_UNSEGMENTED,
                            .segment_count = random_size_or_zero(28),
                            .key_type = RANDOM_OF(keys)};
    choose_operator(&desc, is_scan);
    desc.input = random_lines(desc.length, desc.batch);
    desc.output = random_lines(is_scan ? desc.length : 1, desc.batch);
    cn_text text = {};
    cn_operator operation = {};
    const clnum_status status = cn_read_operator(trial->target, &desc, &text, &operation);
    cn_text_free(&text);
    CN_TRY(status);
    trial->partial_bytes = operation.partial_bytes;
    return plan_and_check(trial, is_scan ? cn_plan_scan : cn_plan_reduction, &desc);
}

clnum_status sweep_selection(sweep *trial) {
    const clnum_select_desc desc = {.type = random_type(),
                                    .length = random_size_or_zero(34),
                                    .partition = one_in(2),
                                    .predicate = one_in(2) ? "/* never compiled */" : nullptr,
                                    .item_bytes = one_in(3) ? cn_min(128, random_size(7)) : 0};
    return plan_and_check(trial, cn_plan_selection, &desc);
}
