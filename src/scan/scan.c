/* Plans the launches of the scan core: one if tiles can look back, else the states of the tiles or
 * pieces, their scan, and a second pass. */
#include "scan/scan.h"

#include "runtime/parameters.h"

/* Of a work-item: the elements whose marks fill a ulong, and those that it selects from on a CPU. */
static constexpr size_t MOST_MARKED_RUN = 64;
static constexpr size_t SELECTED_PIECE = 32768;
static constexpr size_t COLUMN_BYTES = 2048; /* of a group's row in scan/columns.cl */
/* Far longer than a tile takes, so that only a group that has been stopped is late. */
static constexpr size_t PATIENCE_IN_POLLS = 256;

typedef enum kernel_shape : unsigned char { TILES, SERIAL, EMPTY, VECTORS } kernel_shape;

typedef struct scan_planner {
    const cn_target *target;
    cn_schedule *schedule;
    const cn_scan *scan;
    kernel_shape kernel;
    bool selecting, segmented;
    size_t count_bytes, state_bytes, state_alignment;
    size_t threads, chunks, look_back, patience, ahead, piece;
} scan_planner;

typedef struct launch {
    int task;
    bool from_states;
    cn_place input, output;
    scan_shape shape;
    cn_place carries;
    size_t levels;
} launch;

/* A tile's chunk is the fewest elements that fill whole 16 bytes. */
typedef struct tile_layout {
    size_t chunk, chunk_bytes, chunks;
} tile_layout;

static tile_layout layout_of(const scan_planner *planner, bool from_states) {
    const cn_operator *operation = &planner->scan->operation;
    const size_t in = from_states ? planner->state_bytes : operation->item_bytes;
    const size_t out = !from_states && planner->scan->task == TASK_SCAN ? operation->result_bytes : in,
                 both = in | out | 16;
    tile_layout layout = {16 / (both & -both), .chunks = planner->chunks};
    layout.chunk_bytes = layout.chunk * (in == out ? in : in + out);
    /* The parameter counts 16 bytes. */
    size_t chunks = cn_max(1, planner->chunks * 16 / layout.chunk_bytes);
    if ((planner->segmented || planner->selecting) && !from_states)
        chunks = cn_min(chunks, MOST_MARKED_RUN / layout.chunk);
    layout.chunks = (chunks - 1) | 1;
    return layout;
}

static size_t tile_elements(const scan_planner *planner, bool from_states) {
    const tile_layout layout = layout_of(planner, from_states);
    return planner->kernel == TILES ? planner->threads * layout.chunks * layout.chunk : planner->piece;
}

/* For each line if the kernel is serial; otherwise the lines are segments of one. */
static size_t tiles_of(const scan_planner *planner, const launch *own) {
    const size_t elements =
        (size_t)own->shape.length * (size_t)(planner->kernel == SERIAL ? 1 : own->shape.lines);
    return cn_max(1, cn_divide_up(elements, tile_elements(planner, own->from_states)));
}

static bool is_dense(const launch *own) {
    const scan_shape *shape = &own->shape;
    return shape->input_stride == 1 && (shape->lines == 1 || shape->input_line_stride == shape->length) &&
           (own->task != TASK_SCAN ||
            (shape->output_stride == 1 && (shape->lines == 1 || shape->output_line_stride == shape->length)));
}

static void pass_if_given(cn_step *step, const cn_place *place) {
    if (place) {
        cn_pass_place(step, *place);
        return;
    }
    cn_pass_null(step);
    cn_pass_long(step, 0);
}

/* How many lines a group of scan/columns.cl takes, or 0 if that does not apply. */
static size_t columns_of(const scan_planner *planner, const launch *own) {
    const bool applies = planner->target->vector_cores && cn_lines_lie_side_by_side(&own->shape);
    return applies
               ? cn_power_below(cn_min(COLUMN_BYTES, planner->target->local_bytes / 8) / planner->state_bytes)
               : 0;
}

static const char *template_of(const scan_planner *planner, const launch *own, kernel_shape kernel) {
    if (kernel != SERIAL)
        return kernel == TILES ? "scan/tile.cl" : "scan/empty.cl";
    if (columns_of(planner, own))
        return "scan/columns.cl";
    const bool selects_on_cpu = planner->target->vector_cores && planner->selecting && !own->from_states;
    return selects_on_cpu ? "scan/select_cpu.cl" : "scan/serial.cl";
}

static cn_source launch_source(const scan_planner *planner, const launch *own, kernel_shape kernel) {
    const cn_scan *scan = planner->scan;
    const tile_layout layout = layout_of(planner, own->from_states);
    const int marks = scan->marking || !planner->segmented ? scan->marking : MARKS_ROWS;
    cn_source source = cn_operator_source(planner->target, &scan->operation, "scan", planner->threads);
    cn_define(&source, "TASK", (size_t)own->task);
    cn_define(&source, "MARKS", own->from_states ? MARKS_NONE : (size_t)marks);
    cn_define(&source, "FROM_STATES", own->from_states);
    cn_define(&source, "SELECTING", planner->selecting);
    cn_define(&source, "SEGMENTED", planner->segmented);
    cn_define(&source, "EXCLUSIVE", scan->exclusive && own->task == TASK_SCAN && !own->from_states);
    cn_define(&source, "STATE_ALIGNMENT", planner->state_alignment);
    cn_source_name(&source, "MARK_COUNT", cn_unsigned_type(planner->count_bytes));
    cn_source_name(&source, "MARK_TYPE", cn_unsigned_type(cn_mark_bytes(scan)));
    cn_define(&source, "USES_FURTHER_ARRAYS", scan->marks || scan->count);
    if (kernel == TILES) {
        cn_source_use_sub_groups(&source, planner->target, scan->operation.has_user_code);
        cn_define(&source, "CHUNK", layout.chunk);
        cn_define(&source, "CHUNKS", layout.chunks);
        const size_t tile_bytes = planner->threads * layout.chunks * layout.chunk_bytes;
        cn_define(&source, "AHEAD", own->levels ? planner->ahead * CN_KIB / tile_bytes : 0);
        cn_define(&source, "LEVELS", own->levels);
        const bool gives_up = own->levels && !planner->target->groups_progress;
        cn_define(&source, "PATIENCE", gives_up ? cn_max(1, planner->patience) : 0);
        cn_define(&source, "BACKWARDS", gives_up && planner->patience == 0);
        cn_define(&source, "DENSE", is_dense(own));
    }
    /* A CPU has too few registers for the addresses of a strided chunk. */
    if (planner->target->vector_cores)
        cn_define(&source, "UNIT_STRIDES", own->shape.input_stride == 1 && own->shape.output_stride == 1);
    const size_t columns = columns_of(planner, own);
    if (columns)
        cn_define(&source, "COLUMNS", columns);
    cn_include(&source, template_of(planner, own, kernel));
    return source;
}

static clnum_status add_launch(const scan_planner *planner, launch own, kernel_shape kernel) {
    static const char *const tasks[] = {
        "scan of", "totals of", "results of", "segments' results from", "selection from", "partition of"};
    cn_schedule *schedule = planner->schedule;
    const cn_scan *scan = planner->scan;
    const bool checks_offsets = kernel == EMPTY && scan->marking == MARKS_OFFSETS;
    const size_t tiles = tiles_of(planner, &own),
                 items = kernel == EMPTY ? (size_t)own.shape.segments + 1
                                         : tiles * cn_divide_up((size_t)own.shape.lines,
                                                                cn_max(1, columns_of(planner, &own)));
    if (checks_offsets && !schedule->fault)
        CN_TRY(cn_schedule_fault_flag(
            schedule, "marks: an offset is less than the one before it, or exceeds the length"));
    size_t board = schedule->fault_table;
    if (own.levels)
        CN_TRY(cn_schedule_state(schedule,
                                 TICKET_BYTES + (tiles + tiles / (CHILDREN - 1) + own.levels) * 2 *
                                                    cn_round_up(planner->state_bytes, 4),
                                 &board));
    cn_step *step;
    CN_TRY(
        cn_schedule_step(schedule, launch_source(planner, &own, kernel),
                         kernel == SERIAL || kernel == EMPTY ? cn_divide_up(items, planner->threads) : tiles,
                         planner->threads, &step));
    cn_pass_place(step, own.input);
    cn_pass_place(step, own.output);
    cn_pass_place(step, own.carries);
    if (own.levels || checks_offsets)
        cn_pass_table(step, board);
    else
        cn_pass_null(step);
    cn_pass_launch_number(step);
    own.shape.piece = (long)planner->piece;
    cn_pass_constant(step, &own.shape, sizeof own.shape);
    if (scan->marks || scan->count) {
        pass_if_given(step, scan->marks);
        pass_if_given(step, scan->count);
        pass_if_given(step, scan->keys);
    }
    if (scan->operation.initial)
        cn_pass_constant(step, scan->operation.initial, scan->operation.result_bytes);
    if (kernel == EMPTY)
        cn_text_printf(&schedule->description, "launch %zu: %s\n", schedule->step_count,
                       checks_offsets ? "check of the offsets" : "count of no elements");
    else
        cn_text_printf(&schedule->description, "launch %zu: %s %zu %s of %zu%s\n", schedule->step_count,
                       tasks[own.task], tiles, kernel == SERIAL ? "pieces a line," : "tiles",
                       tile_elements(planner, own.from_states), own.levels ? ", with look-back" : "");
    return CLNUM_OK;
}

static clnum_status add_launches(const scan_planner *planner, launch own) {
    const size_t tiles = tiles_of(planner, &own);
    size_t levels = 0;
    for (size_t reach = 1; reach < tiles; reach *= CHILDREN)
        levels++;
    /* A partition needs the count of the whole first. */
    const bool looks_back =
        planner->kernel == TILES && planner->look_back && levels * CHILDREN <= planner->threads;
    if (own.task != TASK_PARTITION && (looks_back || tiles == 1)) {
        own.levels = levels;
        return add_launch(planner, own, planner->kernel);
    }
    const long lines = planner->kernel == SERIAL ? own.shape.lines : 1;
    const cn_place states =
        cn_schedule_scratch(planner->schedule, tiles * (size_t)lines, planner->state_bytes);
    launch totals = {TASK_STATES, own.from_states, own.input, states, .shape = own.shape};
    totals.shape.output_stride = lines;
    totals.shape.output_line_stride = 1;
    CN_TRY(add_launch(planner, totals, planner->kernel));
    const scan_shape shape = {
        (long)tiles, lines, lines,
        1,           lines, .output_line_stride = own.task == TASK_RESULT ? own.shape.output_line_stride : 1};
    if (own.task == TASK_RESULT)
        return add_launches(planner, (launch){TASK_RESULT, true, states, own.output, .shape = shape});
    CN_TRY(add_launches(planner, (launch){TASK_SCAN, true, states, states, .shape = shape}));
    own.carries = states;
    return add_launch(planner, own, planner->kernel);
}

static void choose_kernel(scan_planner *planner, kernel_shape kernel) {
    const cn_scan *scan = planner->scan;
    planner->kernel = kernel;
    planner->selecting = scan->task >= TASK_SELECT;
    const bool counts_few = scan->task == TASK_SCAN ||
                            (planner->selecting && kernel == TILES && scan->shape.length <= UINT32_MAX);
    const size_t bytes = scan->operation.partial_bytes,
                 count = counts_few ? sizeof(cl_uint) : sizeof(cl_ulong);
    planner->count_bytes = count;
    planner->segmented = !planner->selecting && (scan->marking || (kernel == TILES && scan->shape.lines > 1));
    planner->state_alignment = cn_max(count, bytes & -bytes);
    planner->state_bytes = planner->selecting ? count
                           : planner->segmented
                               ? cn_round_up(cn_round_up(bytes, count) + count, planner->state_alignment)
                               : bytes;
}

static bool tiles_fit(const scan_planner *planner, size_t local_bytes) {
    const cn_target *target = planner->target;
    const tile_layout first = layout_of(planner, false), later = layout_of(planner, true);
    const size_t threads = planner->threads,
                 each = cn_max(first.chunks * first.chunk_bytes, later.chunks * later.chunk_bytes);
    /* arch/warp.cl has room for each work-item and team, and for the integer sum of each sub-group. */
    const size_t sums = target->sub_groups.calls && planner->state_bytes <= 8 ? threads : 0,
                 states = 32 + (target->inline_ptx ? 0 : threads + threads / 8 + sums);
    return threads * each + states * planner->state_bytes + 512 <= local_bytes &&
           cn_max(first.chunk_bytes, later.chunk_bytes) <= 256;
}

/* Leaves room for a second group. If a compute unit's local memory is unknown, 64 KiB may be all of it. */
static size_t local_share(const cn_target *target) {
    return !target->unit.local_bytes && target->local_bytes >= 64 * CN_KIB ? target->local_bytes / 2
                                                                           : cn_local_share(target);
}

static void choose_defaults(scan_planner *planner) {
    const cn_target *target = planner->target;
    const scan_shape *shape = &planner->scan->shape;
    const size_t elements = (size_t)shape->length * (size_t)shape->lines;
    /* Large groups shorten a single tile, and halve the number of wide states that are looked back on. */
    const size_t bytes = elements * planner->scan->operation.item_bytes,
                 partial = planner->scan->operation.partial_bytes;
    const bool wide = partial == 8 && bytes > 32 * CN_MIB;
    if (target->local_bytes > 200 * CN_KIB && target->max_threads >= 512 && partial <= 8 &&
        (wide || bytes <= 64 * CN_KIB))
        planner->threads = 512;
    const size_t chunks = cn_divide_up(bytes, planner->threads * 16);
    /* Large tiles hide the wait for a carry; small problems need many tiles, or just one. */
    const bool single = chunks * planner->threads <= 4096 && chunks <= 15;
    planner->chunks =
        (single ? chunks : cn_min(chunks / (2 * target->compute_units), planner->threads == 512 ? 13 : 11)) |
        1;
    choose_kernel(planner, TILES);
    while (planner->chunks > 1 && !tiles_fit(planner, single ? target->local_bytes : local_share(target)))
        planner->chunks -= 2;
    if (cn_suits_vectors(target, planner->scan))
        choose_kernel(planner, VECTORS);
    else if (planner->threads < 32 || planner->scan->task == TASK_RESULT ||
             cn_lines_lie_side_by_side(shape) || !tiles_fit(planner, target->local_bytes))
        choose_kernel(planner, SERIAL);
    const size_t blocks = elements / SERIAL_BLOCK / (8 * planner->threads * target->compute_units);
    planner->piece = SERIAL_BLOCK * cn_min(SERIAL_BLOCK, cn_max(4, blocks));
    /* Large pieces repay a CPU's launches, and a selection's counts need no hierarchy. */
    if (target->vector_cores)
        planner->piece = planner->selecting ? SELECTED_PIECE : SERIAL_BLOCK * SERIAL_BLOCK;
    /* Standing in for a late tile, with its marks, would spill from so few registers. */
    planner->look_back = !planner->segmented || !planner->scan->marking || target->registers > 64;
    planner->patience = PATIENCE_IN_POLLS;
    planner->ahead =
        target->inline_ptx && bytes > target->cache_bytes / 2 ? target->cache_bytes / 12 / CN_KIB : 0;
}

static clnum_status apply_options(scan_planner *planner, const clnum_plan_options *options) {
    const cn_target *target = planner->target;
    const cn_parameter parameters[] = {
        {"threads", &planner->threads, target->inline_ptx ? 32 : 1, cn_min(target->max_threads, 512), true},
        {"chunks", &planner->chunks, 1, 15, false},
        {"ahead", &planner->ahead, 0, target->inline_ptx ? CN_MIB : 0, false},
        {"look_back", &planner->look_back, 0, 1, false},
        {"patience", &planner->patience, 0, CN_MIB, false}};
    size_t vectors = planner->kernel == VECTORS;
    const cn_parameter of_a_cpu = {"vectors", &vectors, 0, vectors, false};
    cn_text_add(&planner->schedule->candidates,
                "look_back=1\nahead=0\nahead=2048\nahead=6144\nthreads=256\nchunks=11\nchunks=7\nchunks=15\n"
                "chunks=3\nthreads=128\nthreads=512\nlook_back=0\nthreads=64\nvectors=1\nvectors=0\n");
    CN_TRY(cn_parameters_apply(target, target->vector_cores ? &of_a_cpu : parameters,
                               planner->kernel == TILES ? CN_COUNT(parameters) - target->groups_progress : 1,
                               options, planner->schedule));
    if (planner->kernel == VECTORS && !vectors)
        choose_kernel(planner, SERIAL);
    if (planner->kernel == TILES &&
        (!tiles_fit(planner, target->local_bytes) || tile_elements(planner, true) < 2))
        return CN_BAD_ARGUMENT(
            "parameters \"threads\" and \"chunks\": the tile is too small, or exceeds the local memory");
    return CLNUM_OK;
}

clnum_status cn_schedule_scan(const cn_target *target, const cn_scan *scan, const clnum_plan_options *options,
                              cn_schedule *schedule) {
    scan_planner planner = {target, schedule, scan, .threads = cn_usual_threads(target)};
    const launch own = {scan->task, false, scan->input, scan->output, .shape = scan->shape};
    choose_defaults(&planner);
    if (options)
        CN_TRY(apply_options(&planner, options));
    if (planner.kernel == VECTORS)
        return cn_schedule_vector_scan(target, scan, schedule);
    const bool empty = scan->shape.length == 0 && scan->task != TASK_RESULT,
               by_offsets = scan->marking == MARKS_OFFSETS;
    if (by_offsets || (empty && scan->task >= TASK_SEGMENT_RESULTS))
        CN_TRY(add_launch(&planner, own, EMPTY));
    if (empty || scan->shape.lines == 0 ||
        (by_offsets && scan->task != TASK_SCAN && scan->shape.segments == 0))
        return CLNUM_OK;
    const size_t mark = cn_scratch_mark(schedule);
    CN_TRY(add_launches(&planner, own));
    cn_scratch_release(schedule, mark);
    return CLNUM_OK;
}
