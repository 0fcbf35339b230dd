/* Gives a trial its arrays, from the operands that its plan declares. */
#include "runtime/plan.h"
#include "trial/trial.h"

#include <stdlib.h>

static_assert(CN_TRIAL_ARRAYS == (int)CN_MAX_OPERANDS);

/* A whole number of elements of any type. */
static constexpr size_t GRAIN = 16;

clnum_plan_options *cn_trial_options(cn_trial *trial) {
    const size_t offset = trial->methods->options_offset;
    return offset ? (clnum_plan_options *)((char *)trial + offset) : nullptr;
}

cn_trial cn_trial_stand_in(const cn_trial *given) {
    cn_trial trial = *given;
    if (trial.methods->stand_in)
        trial.methods->stand_in(&trial);
    if (cn_trial_options(&trial))
        cn_trial_options(&trial)->caller_scratch = false;
    return trial;
}

/* The bytes that an array needs before its origin, and from there on. */
typedef struct reach {
    size_t before, after;
} reach;

static void widen(reach *own, const cn_extent *extent) {
    own->before = cn_max(own->before, cn_magnitude(extent->lowest) * extent->element_bytes);
    own->after = cn_max(own->after, ((size_t)extent->highest + 1) * extent->element_bytes);
}

static cn_data describe(const cn_schedule *schedule, size_t index) {
    const cn_operand *operand = &schedule->operands[index];
    reach own = {};
    widen(&own, &operand->extent);
    for (size_t i = 0; i < schedule->operand_count; i++) {
        const cn_operand *output = &schedule->operands[i];
        if (cn_operand_is_touched(output) && output->aliasing == CN_MUST_ALIAS &&
            (i == index || output->alias == index)) {
            widen(&own, &output->extent);
            widen(&own, &schedule->operands[output->alias].extent);
        }
    }
    /* Elements of no type are bytes. */
    const clnum_type type = operand->type ? operand->type : CLNUM_U8;
    const size_t bytes = cn_types[type].bytes, before = cn_round_up(own.before, GRAIN);
    return (cn_data){type,
                     (before + cn_round_up(own.after, own.before ? GRAIN : bytes)) / bytes,
                     {.seed = operand->access & CN_READ ? index + 1 : 0},
                     before / bytes};
}

clnum_status cn_testbed_open(cn_testbed *bed, const cn_trial *trial, const clnum_plan *plan) {
    const cn_schedule *schedule = &plan->schedule;
    *bed = (cn_testbed){.context = plan->context, .trial = trial};
    for (size_t i = 0; i < schedule->operand_count; i++)
        if (cn_operand_is_touched(&schedule->operands[i]) && !schedule->operands[i].opaque)
            bed->arrays[i] = describe(schedule, i);
    if (trial->methods->shape_data)
        trial->methods->shape_data(trial, bed->arrays);
    for (size_t i = 0; i < schedule->operand_count; i++) {
        const cn_data *data = &bed->arrays[i];
        bed->borrows[i] = data->count && schedule->operands[i].aliasing == CN_MUST_ALIAS;
        if (bed->borrows[i])
            bed->buffers[i] = bed->buffers[schedule->operands[i].alias];
        else if (data->count)
            CN_TRY(clnum_buffer_create(bed->context,
                                       cn_round_up(data->count * cn_types[data->type].bytes, GRAIN), nullptr,
                                       &bed->buffers[i]));
    }
    return trial->methods->expect(trial, bed->arrays, &bed->expected);
}

void cn_testbed_close(cn_testbed *bed) {
    for (size_t i = 0; i < CN_TRIAL_ARRAYS; i++)
        if (!bed->borrows[i])
            clnum_buffer_release(bed->buffers[i]);
    free(bed->expected.samples);
}

clnum_status cn_testbed_fill(const cn_testbed *bed) {
    for (size_t i = 0; i < CN_TRIAL_ARRAYS; i++)
        if (bed->buffers[i] && !bed->borrows[i])
            CN_TRY(
                cn_data_fill(bed->context, bed->context->planning_queue, &bed->arrays[i], bed->buffers[i]));
    return CLNUM_OK;
}

clnum_status cn_testbed_run(const cn_testbed *bed, clnum_plan *plan) {
    cn_call call = {plan->schedule.signature, .scalars = {bed->trial->alpha, bed->trial->beta}};
    for (size_t i = 0; i < CN_TRIAL_ARRAYS; i++)
        call.arrays[i] = clnum_at(bed->buffers[i], bed->arrays[i].origin);
    return cn_plan_run(plan, &call, clnum_with(&(clnum_run_options){.queue = bed->context->planning_queue}));
}

static clnum_status read_buffer(clnum_context *context, void *array, size_t offset, size_t bytes,
                                void *host) {
    return CN_CL(clEnqueueReadBuffer, context->planning_queue, array, CL_TRUE, offset, bytes, host, 0,
                 nullptr, nullptr);
}

clnum_status cn_testbed_judge(const cn_testbed *bed, clnum_plan *plan, cn_deviation *deviation) {
    *deviation = (cn_deviation){};
    CN_TRY(cn_testbed_fill(bed));
    CN_TRY(cn_testbed_run(bed, plan));
    for (size_t i = 0; i < CN_TRIAL_ARRAYS; i++)
        if (bed->buffers[i])
            CN_TRY(cn_compare(bed->context, &bed->expected, i, &bed->arrays[i], read_buffer, bed->buffers[i],
                              0, deviation));
    cn_results results = {bed->context, .read = read_buffer};
    for (size_t i = 0; i < CN_TRIAL_ARRAYS; i++)
        results.arrays[i] = bed->buffers[i];
    return bed->trial->methods->judge
               ? bed->trial->methods->judge(bed->trial, bed->arrays, &results, deviation)
               : CLNUM_OK;
}
