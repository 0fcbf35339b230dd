/* Plans reductions. */
#include "runtime/parameters.h"
#include "runtime/types.h"
#include "scan/scan.h"

/* The first is reduce.cl's. More partial results than the last would make one group's sums too deep. */
enum { LOADS = 4, MOST_PARTIALS_OF_A_THREAD = 64 };

typedef struct reduce_tuning {
    size_t threads, rounds;
} reduce_tuning;

/* One launch: from the inputs, or from `length` partial results at `from`, to the output or to more of them.
 */
typedef struct level {
    bool from_partials, finishing;
    size_t length, chunk, rounds, groups;
    cn_place from;
} level;

static level shape_level(const cn_target *target, const cn_reduction *reduction, reduce_tuning tuning,
                         level own) {
    const size_t bytes = own.from_partials ? reduction->operation.accumulator_bytes
                                           : cn_types[reduction->operation.type].bytes;
    own.chunk = cn_power_below((target->family == CN_CPU ? 2 * target->vector_bytes : 16) / bytes);
    const size_t all_rounds = cn_max(1, cn_divide_up(own.length, tuning.threads * LOADS * own.chunk));
    /* Few rounds take less time than a second level would. */
    const size_t spread = all_rounds <= 4 ? all_rounds : cn_divide_up(all_rounds, 8 * target->compute_units);
    own.rounds = target->family == CN_CPU ? tuning.rounds : cn_min(tuning.rounds, spread);
    own.groups = cn_divide_up(all_rounds, own.rounds);
    own.finishing =
        target->groups_progress && own.groups > 1 && own.groups <= MOST_PARTIALS_OF_A_THREAD * tuning.threads;
    return own;
}

static clnum_status add_level(const cn_target *target, const cn_reduction *reduction, size_t threads,
                              const level *own, cn_place partials, cn_schedule *schedule) {
    size_t counter = 0;
    if (own->finishing)
        CN_TRY(cn_schedule_state(schedule, sizeof(cl_uint), &counter));
    cn_source source = cn_operator_source(target, &reduction->operation, "reduce", threads);
    cn_define(&source, "CHUNK", own->chunk);
    cn_define(&source, "TWO_INPUTS", reduction->input_count == 2 && !own->from_partials);
    cn_define(&source, "FROM_PARTIALS", own->from_partials);
    cn_define(&source, "FINISHING", own->finishing);
    cn_include(&source, "reduce.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, own->groups, threads, &step));
    for (size_t i = 0; i < 2; i++) {
        const size_t input = cn_min(i, reduction->input_count - 1);
        cn_pass_place(step, own->from_partials ? own->from : reduction->inputs[input].at);
        cn_pass_long(step, own->from_partials ? 1 : reduction->inputs[input].stride);
    }
    cn_pass_operand(step, reduction->output, 0);
    cn_pass_place(step, partials);
    if (own->finishing)
        cn_pass_table(step, counter);
    else
        cn_pass_null(step);
    cn_pass_size(step, own->length);
    cn_pass_size(step, own->rounds);
    return CLNUM_OK;
}

clnum_status cn_schedule_reduction(const cn_target *target, const cn_reduction *reduction,
                                   const clnum_plan_options *options, cn_schedule *schedule) {
    reduce_tuning tuning = {cn_usual_threads(target), 16};
    const cn_parameter parameters[] = {
        {"threads", &tuning.threads, 1, cn_min(512, target->max_threads), true},
        {"rounds", &tuning.rounds, 1, 16, false}};
    CN_TRY(cn_parameters_apply(parameters, CN_COUNT(parameters), options, schedule));
    if (target->inline_ptx && tuning.threads < 32)
        return CN_BAD_ARGUMENT("parameter \"threads\": the nvidia kernels need at least 32");
    const size_t bytes = reduction->operation.accumulator_bytes;
    for (level own = {.length = reduction->length};;) {
        own = shape_level(target, reduction, tuning, own);
        const cn_place partials = cn_schedule_scratch(schedule, own.groups > 1 ? own.groups : 0, bytes);
        CN_TRY(add_level(target, reduction, tuning.threads, &own, partials, schedule));
        cn_text_printf(&schedule->description, "launch %zu: %zu elements in %zu groups%s\n",
                       schedule->step_count, own.length, own.groups,
                       own.finishing ? ", the last of which combines their results" : "");
        if (own.groups == 1 || own.finishing)
            return CLNUM_OK;
        own = (level){.from_partials = true, .length = own.groups, .from = partials};
    }
}

clnum_status cn_plan_reduce(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const clnum_scan_desc *desc = problem;
    cn_reduction reduction = {
        .length = desc->length, .input_count = 1, .inputs = {{{CN_INPUT, 0}, 1}}, .output = CN_OUTPUT};
    if (desc->exclusive)
        return CN_BAD_ARGUMENT("exclusive: only a scan can be exclusive");
    CN_TRY(cn_scan_read_problem(target, desc, 1, schedule, &reduction.operation));
    return cn_schedule_reduction(target, &reduction, &desc->options, schedule);
}

clnum_status clnum_reduce_plan(clnum_context *context, const clnum_scan_desc *desc, clnum_plan **plan) {
    return cn_plan_create(context, cn_plan_reduce, desc, plan);
}
