/* Plans the launches of the reduction core. */
#include "runtime/parameters.h"
#include "scan/scan.h"

/* More partial results than the last would make one group's sums too deep. */
static constexpr size_t LOADS = 4;
static constexpr size_t LEAST_ORDERED_TILE = 128;
static constexpr size_t MOST_PARTIALS_OF_A_THREAD = 64;

/* On a CPU, a lane adds few terms in turn, and `rounds` counts a group's share in units of CPU_ROUND_BYTES.
 */
static constexpr size_t CPU_LANES = 16;
static constexpr size_t CPU_TURNS = 8;
static constexpr size_t CPU_ORDERED_BLOCK = 32;
static constexpr size_t CPU_ROUND_BYTES = 16384;

typedef struct reduce_tuning {
    size_t threads, rounds;
} reduce_tuning;

/* One launch: from the inputs, or from an earlier launch's partial results, to the output or to more of them.
 */
typedef struct level {
    bool from_partials, finishing;
    size_t loads, chunk, rounds, groups;
    size_t block, together; /* on a CPU: the elements of a round, and the lines of a group */
} level;

static level shape_for_cpu(const cn_target *target, const cn_reduction *reduction, reduce_tuning tuning,
                           level own, size_t bytes) {
    const cn_operator *operation = &reduction->operation;
    own.chunk = cn_min(
        CPU_LANES, cn_power_below(2 * target->vector_bytes / cn_max(bytes, operation->partial_bytes / 4)));
    own.block = operation->ordered ? CPU_ORDERED_BLOCK : CPU_TURNS * own.loads * own.chunk;
    own.rounds = cn_power_below(tuning.rounds * CPU_ROUND_BYTES / (own.block * bytes));
    own.groups = cn_max(1, cn_divide_up(reduction->length, own.rounds * own.block));
    own.together = cn_max(1, own.rounds * own.block / cn_max(1, reduction->length) / SHORT_LINE_COST);
    return own;
}

static level shape_level(const cn_target *target, const cn_reduction *reduction, reduce_tuning tuning,
                         bool from_partials) {
    const cn_operator *operation = &reduction->operation;
    const size_t bytes = from_partials ? operation->partial_bytes : operation->item_bytes;
    level own = {from_partials, .loads = LOADS, .chunk = cn_power_below(16 / bytes)};
    if (target->vector_cores)
        return shape_for_cpu(target, reduction, tuning, own, bytes);
    if (operation->ordered)
        own.loads = cn_max(LOADS, LEAST_ORDERED_TILE / tuning.threads / own.chunk);
    const size_t all_rounds =
        cn_max(1, cn_divide_up(reduction->length, tuning.threads * own.loads * own.chunk));
    /* Few rounds take less time than a second level would. */
    const size_t spread =
        all_rounds <= 4 ? all_rounds : cn_divide_up(all_rounds * reduction->lines, 8 * target->compute_units);
    own.rounds = operation->ordered ? 1 : cn_min(tuning.rounds, spread);
    own.groups = cn_divide_up(all_rounds, own.rounds);
    own.finishing = target->groups_progress && !operation->ordered && reduction->lines == 1 &&
                    own.groups > 1 && own.groups <= MOST_PARTIALS_OF_A_THREAD * tuning.threads;
    return own;
}

static clnum_status add_level(const cn_target *target, const cn_reduction *reduction, size_t threads,
                              const level *own, cn_place partials, cn_schedule *schedule) {
    size_t counter = 0;
    if (own->finishing)
        CN_TRY(cn_schedule_state(schedule, sizeof(cl_uint), &counter));
    cn_source source = cn_operator_source(target, &reduction->operation, "reduce", threads);
    cn_source_use_sub_groups(&source, target, reduction->operation.has_user_code);
    cn_define(&source, "LOADS", own->loads);
    cn_define(&source, "CHUNK", own->chunk);
    cn_define(&source, "TWO_INPUTS", reduction->input_count == 2);
    cn_define(&source, "FROM_PARTIALS", own->from_partials);
    cn_define(&source, "FINISHING", own->finishing);
    if (own->block)
        cn_define(&source, "BLOCK", own->block);
    if (own->block && reduction->operation.vectorisable && !reduction->operation.ordered)
        cn_include(&source, "scan/reduce_vectors.cl");
    cn_include(&source, own->block ? "scan/reduce_cpu.cl" : "scan/reduce.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source,
                            own->groups * cn_divide_up(reduction->lines, cn_max(1, own->together)), threads,
                            &step));
    cn_pass_place(step, reduction->inputs[0]);
    cn_pass_place(step, reduction->inputs[reduction->input_count - 1]);
    cn_pass_place(step, reduction->output);
    cn_pass_place(step, partials);
    if (own->finishing)
        cn_pass_table(step, counter);
    else if (own->block)
        cn_pass_size(step, reduction->lines);
    else
        cn_pass_null(step);
    const reduce_shape shape = {(long)reduction->length, reduction->strides[0],    reduction->strides[1],
                                reduction->line_stride,  reduction->output_stride, (long)own->groups,
                                (long)own->rounds};
    cn_pass_constant(step, &shape, sizeof shape);
    if (reduction->operation.initial)
        cn_pass_constant(step, reduction->operation.initial, reduction->operation.result_bytes);
    cn_text_printf(&schedule->description, "launch %zu: %zu lines of %zu elements, each in %zu groups%s\n",
                   schedule->step_count, reduction->lines, reduction->length, own->groups,
                   own->finishing ? ", the last of which combines their results" : "");
    return CLNUM_OK;
}

static clnum_status choose_tuning(const cn_target *target, const cn_reduction *reduction,
                                  const clnum_plan_options *options, cn_schedule *schedule,
                                  reduce_tuning *tuning) {
    const cn_operator *operation = &reduction->operation;
    const size_t most =
        cn_min(cn_min(512, target->max_threads), target->local_bytes / 2 / operation->partial_bytes);
    /* Many short lines keep more loads in flight in small groups. */
    const size_t wanted = reduction->lines > 1
                              ? cn_max(32, cn_power_above(reduction->length * operation->item_bytes / 64))
                              : SIZE_MAX;
    *tuning = (reduce_tuning){cn_min(cn_min(cn_usual_threads(target), cn_power_below(most)), wanted), 16};
    if (target->unit.threads >= 2 * most && reduction->lines == 1 && most == 512 &&
        reduction->length <= 16 * most * target->compute_units)
        tuning->threads = most;
    const cn_parameter parameters[] = {{"threads", &tuning->threads, target->inline_ptx ? 32 : 1, most, true},
                                       {"rounds", &tuning->rounds, 1, 16, false}};
    if (!options)
        return CLNUM_OK;
    cn_text_add(
        &schedule->candidates,
        "threads=256\nthreads=512\nthreads=128\nthreads=64\nrounds=16\nrounds=8\nrounds=4\nrounds=2\n");
    return cn_parameters_apply(target, parameters, CN_COUNT(parameters), options, schedule);
}

clnum_status cn_schedule_reduction(const cn_target *target, const cn_reduction *reduction,
                                   const clnum_plan_options *options, cn_schedule *schedule) {
    reduce_tuning tuning;
    CN_TRY(choose_tuning(target, reduction, options, schedule, &tuning));
    const size_t mark = cn_scratch_mark(schedule);
    cn_reduction rest = *reduction;
    for (bool from_partials = false;; from_partials = true) {
        const level own = shape_level(target, &rest, tuning, from_partials);
        const cn_place partials = cn_schedule_scratch(schedule, own.groups > 1 ? own.groups * rest.lines : 0,
                                                      rest.operation.partial_bytes);
        CN_TRY(add_level(target, &rest, tuning.threads, &own, partials, schedule));
        if (own.groups == 1 || own.finishing)
            break;
        rest = (cn_reduction){rest.operation,    own.groups,  rest.lines, 1,
                              {partials},        rest.output, {1},        (ptrdiff_t)own.groups,
                              rest.output_stride};
    }
    cn_scratch_release(schedule, mark);
    return CLNUM_OK;
}
