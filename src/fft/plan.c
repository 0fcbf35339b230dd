/* The order in which the FFT planner's parts run, and the launches that come of them. */
#include "fft/planner.h"
#include "runtime/types.h"

#include <stdlib.h>
#include <string.h>

/* Only hooks see where a piece starts; without them, pieces share their kernels. */
static void set_hook_shifts(cn_fft_planner *planner) {
    const clnum_fft_desc *desc = planner->problem.desc;
    for (cn_pass *pass = planner->passes; pass < planner->passes + planner->pass_count; pass++) {
        pass->in.shift = desc->load_hook && pass->in.outermost ? pass->origins[pass->in.array] : 0;
        pass->out.shift = desc->store_hook && pass->out.outermost ? pass->origins[pass->out.array] : 0;
    }
}

static void pass_if(cn_step *step, bool is_used, cn_place place) {
    if (is_used) {
        cn_pass_place(step, place);
        return;
    }
    cn_pass_null(step);
    cn_pass_long(step, 0);
}

static void pass_arrays(const cn_fft_planner *planner, const cn_chain *chain, const size_t *regions,
                        cn_step *step) {
    ptrdiff_t origins[ARRAY_COUNT] = {};
    size_t element_bytes[ARRAY_COUNT] = {};
    for (const cn_pass *pass = chain->passes; pass < chain->passes + chain->count; pass++) {
        const cn_line_format *const formats[] = {&pass->in, &pass->out};
        for (size_t i = 0; i < CN_COUNT(formats); i++) {
            origins[formats[i]->array] = pass->origins[formats[i]->array];
            element_bytes[formats[i]->array] =
                planner->point_bytes / (formats[i]->storage == STORAGE_REAL ? 2 : 1);
        }
    }
    /* Each buffer adds to the time of a launch, so those that it does not touch are left out. */
    const cn_place *places = planner->places;
    pass_if(step, element_bytes[ARRAY_INPUT], cn_shifted(places[CN_INPUT], origins[ARRAY_INPUT]));
    pass_if(step, element_bytes[ARRAY_OUTPUT], cn_shifted(places[CN_OUTPUT], origins[ARRAY_OUTPUT]));
    if (cn_fft_uses_scratch(planner)) {
        const size_t held = regions[ARRAY_HELD] / cn_max(1, element_bytes[ARRAY_HELD]);
        pass_if(step, element_bytes[ARRAY_HELD] || element_bytes[ARRAY_WORK],
                (cn_place){CN_IN_SCRATCH, (ptrdiff_t)held + origins[ARRAY_HELD]});
        cn_pass_size(step, regions[ARRAY_WORK] / cn_max(1, element_bytes[ARRAY_WORK]));
    }
    if (!cn_fft_uses_further_arrays(planner))
        return;
    cn_pass_place(step, cn_shifted(places[CN_INPUT_IMAGINARY], origins[ARRAY_INPUT]));
    cn_pass_place(step, cn_shifted(places[CN_OUTPUT_IMAGINARY], origins[ARRAY_OUTPUT]));
    cn_pass_place(step, cn_shifted(places[CN_FILTER], chain->passes->filter_origin));
    cn_pass_place(step, places[CN_HOOK_DATA]);
}

static clnum_status add_launch(cn_fft_planner *planner, cn_chain *chain, const size_t *regions,
                               size_t tables) {
    cn_schedule *schedule = planner->schedule;
    size_t counters = 0;
    if (chain->count > 1)
        CN_TRY(
            cn_schedule_state(schedule, (chain->units + 1) * COUNTER_SPACING * sizeof(cl_uint), &counters));
    ptrdiff_t settings = 0;
    if (planner->quick) {
        chain->tile_points = planner->tuning.largest_tile;
        chain->registers = 0;
    }
    const size_t slots = chain->units * chain->most_members + (chain->count - 1) * chain->lag;
    cn_step *step;
    CN_TRY(cn_schedule_step(
        schedule,
        planner->quick ? cn_fft_quick_source(planner, chain, &settings) : cn_fft_source(planner, chain),
        chain->count > 1 && planner->target->vector_cores ? chain->units : slots * chain->count,
        chain->threads, &step));
    pass_arrays(planner, chain, regions, step);
    if (chain->count > 1) {
        cn_pass_table(step, counters);
        cn_pass_size(step, chain->units);
    }
    if (planner->quick)
        cn_pass_long(step, settings);
    cn_pass_table(step, tables);
    cn_pass_number(step, clnum_real(planner->problem.scale), planner->problem.precision);
    cn_fft_describe_chain(planner, chain);
    return CLNUM_OK;
}

static clnum_status add_launches(cn_fft_planner *planner) {
    cn_schedule *schedule = planner->schedule;
    size_t regions[ARRAY_COUNT] = {}, tables;
    for (size_t array = ARRAY_HELD; array < ARRAY_COUNT; array++)
        if (planner->scratch_bytes[array])
            regions[array] = (size_t)cn_schedule_scratch(schedule, planner->scratch_bytes[array], 1).shift;
    CN_TRY(cn_schedule_table(schedule, calloc(1, 16), 16, &tables));
    for (size_t done = 0; done < planner->pass_count;) {
        cn_chain chain = cn_fft_take_chain(planner, planner->passes + done, planner->pass_count - done);
        CN_TRY(add_launch(planner, &chain, regions, tables));
        done += chain.count;
    }
    if (planner->tables.failed)
        return CN_OUT_OF_MEMORY();
    if (planner->tables.count) {
        free(schedule->tables[tables].contents);
        schedule->tables[tables] =
            (cn_table){.contents = planner->tables.bytes, .bytes = cn_tables_bytes(&planner->tables)};
        planner->tables.bytes = nullptr;
    }
    return CLNUM_OK;
}

cn_fft_planner cn_fft_planner_for(const cn_target *target, cn_schedule *schedule) {
    cn_fft_planner planner = {
        .target = target, .schedule = schedule, .own = schedule, .next_id = CN_MAX_DIMENSIONS};
    for (size_t i = 0; i < CN_FFT_OPERANDS; i++)
        planner.places[i].operand = i;
    return planner;
}

clnum_status cn_fft_plan_passes(cn_fft_planner *planner, const clnum_fft_desc *desc,
                                const clnum_convolution_desc *convolution) {

    CN_TRY(cn_fft_read_problem(&planner->problem, desc, convolution));
    const clnum_type precision = planner->problem.precision;
    CN_TRY(cn_target_check_type(planner->target, precision));
    planner->own->type = planner->tables.precision = precision;
    planner->point_bytes = 2 * cn_types[precision].bytes;
    CN_TRY(cn_fft_declare_operands(planner));
    CN_TRY(cn_fft_choose_tuning(planner, &desc->options));
    if (planner->problem.is_empty)
        return CLNUM_OK;
    CN_TRY(cn_fft_add_stages(planner));
    set_hook_shifts(planner);
    const size_t mark = cn_scratch_mark(planner->schedule);
    const clnum_status status = add_launches(planner);
    cn_scratch_release(planner->schedule, mark);
    return status;
}

void cn_fft_planner_free(cn_fft_planner *planner) {
    free(planner->passes);
    free(planner->tables.bytes);
}

/* Without `places`, the transform is the whole schedule, and its operands are the schedule's. */
static clnum_status append(const cn_target *target, const clnum_fft_desc *desc,
                           const clnum_convolution_desc *convolution, const cn_fft_places *places,
                           cn_schedule *schedule) {
    cn_fft_planner planner = cn_fft_planner_for(target, schedule);
    cn_schedule own;
    cn_schedule_init(&own);
    if (places) {
        const cn_place given[CN_FFT_OPERANDS] = {places->input,           places->output,
                                                 places->input_imaginary, places->output_imaginary,
                                                 places->filter,          places->hook_data};
        memcpy(planner.places, given, sizeof given);
        planner.own = &own;
    }
    const clnum_status status = cn_fft_plan_passes(&planner, desc, convolution);
    cn_fft_planner_free(&planner);
    cn_schedule_free(&own);
    return status;
}

clnum_status cn_schedule_fft(const cn_target *target, const clnum_fft_desc *desc, const cn_fft_places *places,
                             cn_schedule *schedule) {
    return append(target, desc, nullptr, places, schedule);
}

clnum_status cn_schedule_convolution(const cn_target *target, const clnum_convolution_desc *desc,
                                     const cn_fft_places *places, cn_schedule *schedule) {
    return append(target, &desc->fft, desc, places, schedule);
}

clnum_status cn_plan_fft(const cn_target *target, const void *problem, cn_schedule *schedule) {
    return cn_schedule_fft(target, problem, nullptr, schedule);
}

clnum_status cn_plan_convolution(const cn_target *target, const void *problem, cn_schedule *schedule) {
    return cn_schedule_convolution(target, problem, nullptr, schedule);
}
