/* Plans prefix scans: in one pass where groups may wait for each other, else totals, their scan, and a second
 * pass. */
#include "scan/scan.h"

#include "runtime/parameters.h"

/* As in the templates. */
enum { CPU_TILE = 8192, CHUNK_BYTES = 16, CHILDREN = 32, TICKET_BYTES = 128 };

typedef struct scan_planner {
    const cn_target *target;
    cn_schedule *schedule;
    cn_operator operation;
    size_t threads, chunks, look_back;
} scan_planner;

typedef struct launch {
    cn_place input, output;
    size_t length, levels;
    cn_place carries;
    bool exclusive, only_totals;
} launch;

static size_t tile_elements(const scan_planner *planner) {
    return planner->target->family == CN_CPU
               ? CPU_TILE
               : planner->threads * planner->chunks * CHUNK_BYTES / planner->operation.accumulator_bytes;
}

static clnum_status add_launch(const scan_planner *planner, launch own) {
    cn_schedule *schedule = planner->schedule;
    const size_t tiles = cn_divide_up(own.length, tile_elements(planner));
    size_t state = 0;
    if (own.levels)
        CN_TRY(cn_schedule_state(schedule,
                                 TICKET_BYTES + (tiles + tiles / (CHILDREN - 1) + own.levels) * 2 *
                                                    planner->operation.accumulator_bytes,
                                 &state));
    cn_source source = cn_operator_source(planner->target, &planner->operation, "scan", planner->threads);
    cn_define(&source, "CHUNKS", planner->chunks);
    cn_define(&source, "LEVELS", own.levels);
    cn_define(&source, "EXCLUSIVE", own.exclusive);
    cn_define(&source, "ONLY_TOTALS", own.only_totals);
    cn_include(&source, planner->target->family == CN_CPU ? "scan_cpu.cl" : "scan.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, tiles, planner->threads, &step));
    cn_pass_place(step, own.input);
    cn_pass_place(step, own.output);
    cn_pass_place(step, own.carries);
    if (own.levels)
        cn_pass_table(step, state);
    else
        cn_pass_null(step);
    cn_pass_launch_number(step);
    cn_pass_size(step, own.length);
    cn_text_printf(&schedule->description, "launch %zu: %s %zu tiles of %zu%s\n", schedule->step_count,
                   own.only_totals ? "totals of" : "scan of", tiles, tile_elements(planner),
                   own.levels ? ", with look-back" : "");
    return CLNUM_OK;
}

static clnum_status add_scan(const scan_planner *planner, launch own) {
    const size_t tiles = cn_divide_up(own.length, tile_elements(planner)),
                 bytes = planner->operation.accumulator_bytes;
    size_t levels = 0;
    for (size_t reach = 1; reach < tiles; reach *= CHILDREN)
        levels++;
    if (planner->look_back && levels * CHILDREN <= planner->threads) {
        own.levels = levels;
    } else if (tiles > 1) {
        const cn_place totals = cn_schedule_scratch(planner->schedule, tiles, bytes);
        CN_TRY(add_launch(planner, (launch){own.input, totals, own.length, .only_totals = true}));
        CN_TRY(add_scan(planner, (launch){totals, totals, .length = tiles}));
        own.carries = totals;
    }
    return add_launch(planner, own);
}

static clnum_status choose_tuning(scan_planner *planner, const clnum_scan_desc *desc) {
    const cn_target *target = planner->target;
    planner->threads = cn_usual_threads(target);
    planner->look_back = target->groups_progress;
    const size_t most_threads = cn_min(target->max_threads, 512),
                 local = target->local_bytes - 9 * most_threads - 256;
    const size_t chunks =
        cn_divide_up(desc->length * planner->operation.accumulator_bytes, planner->threads * CHUNK_BYTES);
    /* Large tiles hide the wait for a carry; small problems need many tiles, or just one. */
    const size_t spread = chunks <= 15 ? chunks : chunks / (2 * target->compute_units);
    planner->chunks = cn_min(cn_min(spread, planner->look_back && chunks > 15 ? 11
                                            : planner->look_back              ? 15
                                                                              : 7),
                             cn_max(2, local / planner->threads / CHUNK_BYTES) - 1) |
                      1;
    const cn_parameter parameters[] = {
        {"threads", &planner->threads, target->inline_ptx ? 32 : 1, most_threads, true},
        {"chunks", &planner->chunks, 1, 15, false},
        {"look_back", &planner->look_back, 0, target->groups_progress, false}};
    CN_TRY(cn_parameters_apply(parameters, CN_COUNT(parameters), &desc->options, planner->schedule));
    if (planner->threads * planner->chunks * CHUNK_BYTES > local)
        return CN_BAD_ARGUMENT(
            "parameters \"threads\" and \"chunks\": the tile exceeds %zu bytes of local memory", local);
    return CLNUM_OK;
}

clnum_status cn_plan_scan(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const clnum_scan_desc *desc = problem;
    scan_planner planner = {.target = target, .schedule = schedule};
    CN_TRY(cn_scan_read_problem(target, desc, desc->length, schedule, &planner.operation));
    schedule->operands[CN_OUTPUT].aliasing = CN_MAY_ALIAS;
    CN_TRY(choose_tuning(&planner, desc));
    if (desc->length == 0)
        return CLNUM_OK;
    return add_scan(&planner,
                    (launch){{CN_INPUT, 0}, {CN_OUTPUT, 0}, desc->length, .exclusive = desc->exclusive});
}

clnum_status clnum_scan_plan(clnum_context *context, const clnum_scan_desc *desc, clnum_plan **plan) {
    return cn_plan_create(context, cn_plan_scan, desc, plan);
}
