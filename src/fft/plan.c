/* The FFT's public functions, and the order in which the planner's parts run. */
#include "fft/fft.h"
#include "runtime/parameters.h"
#include "runtime/types.h"
#include "tune/effort.h"

#include <stdlib.h>

enum { QUICK_TILE_BYTES = 32 * 1024, QUICK_THREADS = 256, COUNTER_BYTES = 32 };

static void offer_to_tuner(const cn_fft_planner *planner) {
    static const char gpu[] =
        "tile=2048\ntile=512\ntile=1024\nthreads=0\nthreads=128\nthreads=256\nthreads=512\n"
        "threads=64\nradix=16 largest_radix=16\nradix=32 largest_radix=32\nradix=8 largest_radix=8\n"
        "chain=0\nlag=3072\nlag=12288\nchained_tile=2048\nchained_tile=8192\nplanes=0\nrader=0\n"
        "run=64\nrun=16\nlargest_tile=4500\nlargest_tile=9000\ntile=4096\n";
    static const char cpu[] =
        "vector=16\nvector=8\nvector=4\nvector=2\nradix=8 largest_radix=10\n"
        "radix=4 largest_radix=5\nradix=16 largest_radix=16\nprefetch=1\nprefetch=0\nstream=1\n"
        "stream=0\nrun=256\nrun=1024\nrun=4096\nchain=0\nplanes=0\nlargest_tile=4096\n"
        "largest_tile=8192\ntile=8192\nrader=0\n";
    const cn_fft_problem *problem = &planner->problem;
    cn_text *text = &planner->schedule->problem;
    size_t batch = 1;
    cn_text_printf(text, "%s:%s:%s", problem->filtering ? "conv" : "fft",
                   cn_types[problem->desc->precision].name, cn_fft_kind_names[problem->desc->kind]);
    for (size_t i = 0; i < problem->dimensions; i++)
        if (i < problem->rank)
            cn_text_printf(text, "%c%zu", i ? 'x' : ':', problem->lengths[i]);
        else
            batch *= problem->lengths[i];
    cn_text_printf(text, ":batch=%zu%s%s", batch, problem->desc->in_place ? ":inplace" : "",
                   planner->quick ? ":quick" : "");
    cn_text_add(&planner->schedule->candidates, planner->target->family == CN_CPU ? cpu : gpu);
}

/* A contiguous line of doubles that is one butterfly fills a CPU's registers as it is, and needs no transposing. */
static bool is_one_butterfly(const cn_fft_planner *planner) {
    const cn_fft_problem *problem = &planner->problem;
    return problem->rank == 1 && problem->desc->kind == CLNUM_C2C && planner->point_bytes == 16 && problem->lengths[0] <= 16 && problem->input.strides[0] == 1 && problem->output.strides[0] == 1;
}

static clnum_status choose_tuning(cn_fft_planner *planner, const clnum_plan_options *options) {
    const cn_target *target = planner->target;
    const bool cpu = target->family == CN_CPU, quick = planner->quick = options->effort == CLNUM_EFFORT_QUICK;
    /* A CPU's tile leaves part of its second-level cache to padding and tables. The last bytes are the
     * ticket's. */
    const size_t local =
        cn_min(cpu ? target->local_bytes / 8 * 5 : target->local_bytes, quick ? QUICK_TILE_BYTES : SIZE_MAX);
    const size_t widest = cpu && !quick ? 2 * target->vector_bytes / planner->point_bytes : 1, vector = is_one_butterfly(planner) ? 1 : widest;
    const size_t capacity = (local - 256) / planner->point_bytes;
    const size_t output_bytes = cn_extent_bytes(&planner->schedule->operands[CN_OUTPUT].extent);
    const bool chains = (target->groups_progress || cpu) && !quick;
    cn_fft_tuning *tuning = &planner->tuning;
    *tuning = (cn_fft_tuning){.tile = cn_min(capacity, cpu ? 2048 : 1024),
                              .chained_tile = cn_min(capacity, 32 * CN_KIB / planner->point_bytes),
                              .largest_tile = capacity,
                              .run = vector > 1 ? 1024
                                     : cpu      ? 0
                                                : 32,
                              .vector = vector,
                              .prefetch = vector > 1 && output_bytes > target->cache_bytes / 2,
                              .stream = vector > 1 && output_bytes > target->cache_bytes,
                              .planes = !quick,
                              .rader = !quick,
                              .fold = !quick, .xa = 2,
                              .chain = !chains ? 0
                                       : cpu   ? 2 * target->local_bytes / CN_KIB
                                               : target->cache_bytes / CN_KIB / 3,
                              .lag = 6 * CN_KIB,
                              .piece = cn_min(512 * CN_MIB, target->max_buffer_bytes / 4) / CN_KIB};
    planner->radix_rules = (cn_radix_rules){quick ? 13 : 31, 16, planner->point_bytes == 8 ? 32 : 20, quick};
    if ((vector > 1 && target->vector_bytes < 64) || target->registers < 8 * planner->point_bytes)
        planner->radix_rules = (cn_radix_rules){planner->radix_rules.largest_prime, 8, 10, quick};
    const cn_parameter parameters[] = {
        {"tile", &tuning->tile, 1, capacity, false},
        {"chained_tile", &tuning->chained_tile, 1, capacity, false},
        {"largest_tile", &tuning->largest_tile, 32, capacity, false},
        {"threads", &tuning->threads, 0, target->max_threads, false},
        {"registers", &tuning->registers, 0, 255, false},
        {"radix", &planner->radix_rules.usual, 4, 32, false},
        {"largest_radix", &planner->radix_rules.largest, 4, 32, false},
        {"run", &tuning->run, 0, 4096, false},
        {"planes", &tuning->planes, 0, !quick, false},
        {"rader", &tuning->rader, 0, !quick, false},
{"xa", &tuning->xa, 0, 99, false},{"xb", &tuning->xb, 0, 99, false},
        {"fold", &tuning->fold, 0, !quick, false},
        {"prime", &planner->radix_rules.largest_prime, 13, quick ? 13 : 61, false},
        {"chain", &tuning->chain, 0, chains ? CN_MIB : 0, false},
        {"lag", &tuning->lag, 0, CN_MIB, false},
        {"vector", &tuning->vector, 1, widest, true},
        {"prefetch", &tuning->prefetch, 0, widest > 1, false},
        {"stream", &tuning->stream, 0, widest > 1, false},
        {"piece", &tuning->piece, 1, target->max_buffer_bytes / CN_KIB, false},
    };
    offer_to_tuner(planner);
    CN_TRY(cn_parameters_apply(target, parameters, CN_COUNT(parameters), options, planner->schedule));
    if (quick && !tuning->threads)
        tuning->threads = cn_min(QUICK_THREADS, target->max_threads);
    return CLNUM_OK;
}

/* Only hooks see where a piece starts; without them, pieces share their kernels. */
static void set_hook_shifts(cn_fft_planner *planner) {
    const clnum_fft_desc *desc = planner->problem.desc;
    for (cn_pass *pass = planner->passes; pass < planner->passes + planner->pass_count; pass++) {
        pass->in.shift = desc->load_hook && pass->in.outermost ? pass->origins[pass->in.array] : 0;
        pass->out.shift = desc->store_hook && pass->out.outermost ? pass->origins[pass->out.array] : 0;
    }
}

static void pass_arrays(const cn_fft_planner *planner, const cn_chain *chain, const size_t *regions,
                        cn_step *step) {
    ptrdiff_t origins[ARRAY_COUNT] = {0};
    size_t element_bytes[ARRAY_COUNT] = {1, 1, 1, 1};
    for (const cn_pass *pass = chain->passes; pass < chain->passes + chain->count; pass++) {
        const cn_port *const ports[] = {&pass->in, &pass->out};
        for (size_t i = 0; i < CN_COUNT(ports); i++) {
            origins[ports[i]->array] = pass->origins[ports[i]->array];
            element_bytes[ports[i]->array] =
                planner->point_bytes / (ports[i]->storage == STORAGE_REAL ? 2 : 1);
        }
    }
    cn_pass_operand(step, CN_INPUT, origins[ARRAY_INPUT]);
    cn_pass_operand(step, CN_OUTPUT, origins[ARRAY_OUTPUT]);
    if (cn_fft_uses_scratch(planner)) {
        cn_pass_place(step,
                      (cn_place){CN_IN_SCRATCH, (ptrdiff_t)(regions[ARRAY_HELD] / element_bytes[ARRAY_HELD]) +
                                                    origins[ARRAY_HELD]});
        cn_pass_size(step, regions[ARRAY_WORK] / element_bytes[ARRAY_WORK]);
    }
    if (!cn_fft_uses_further_arrays(planner))
        return;
    cn_pass_operand(step, CN_INPUT_IMAGINARY, origins[ARRAY_INPUT]);
    cn_pass_operand(step, CN_OUTPUT_IMAGINARY, origins[ARRAY_OUTPUT]);
    cn_pass_operand(step, CN_FILTER, chain->passes->filter_origin);
    cn_pass_operand(step, CN_HOOK_DATA, 0);
}

static clnum_status add_launch(cn_fft_planner *planner, cn_chain *chain, const size_t *regions,
                               size_t tables) {
    cn_schedule *schedule = planner->schedule;
    size_t counters = 0;
    if (chain->count > 1)
        CN_TRY(cn_schedule_state(schedule, (chain->units + 1) * COUNTER_BYTES, &counters));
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
        chain->count > 1 && planner->target->family == CN_CPU ? chain->units : slots * chain->count,
        chain->threads, &step));
    pass_arrays(planner, chain, regions, step);
    if (chain->count > 1) {
        cn_pass_table(step, counters);
        cn_pass_launch_number(step);
        cn_pass_size(step, chain->units);
    }
    if (planner->quick)
        cn_pass_long(step, settings);
    cn_pass_table(step, tables);
    cn_pass_number(step, clnum_real(planner->problem.scale), schedule->type);
    cn_fft_describe_chain(planner, chain);
    return CLNUM_OK;
}

static clnum_status add_launches(cn_fft_planner *planner) {
    cn_schedule *schedule = planner->schedule;
    size_t regions[ARRAY_COUNT] = {0}, tables;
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
        planner->tables.bytes = NULL;
    }
    return CLNUM_OK;
}

static clnum_status plan_passes(cn_fft_planner *planner, const clnum_fft_desc *desc,
                                const clnum_convolution_desc *convolution) {
    if (desc->precision != CLNUM_F32 && desc->precision != CLNUM_F64)
        return CN_BAD_ARGUMENT("precision: must be CLNUM_F32 or CLNUM_F64");
    CN_TRY(cn_target_check_type(planner->target, desc->precision));
    planner->schedule->type = planner->tables.precision = desc->precision;
    planner->point_bytes = 2 * cn_types[desc->precision].bytes;
    CN_TRY(cn_fft_read_problem(planner, desc, convolution));
    CN_TRY(choose_tuning(planner, &desc->options));
    CN_TRY(cn_fft_add_stages(planner));
    set_hook_shifts(planner);
    return add_launches(planner);
}

static clnum_status run_planner(const cn_target *target, const clnum_fft_desc *desc,
                                const clnum_convolution_desc *convolution, cn_schedule *schedule) {
    cn_fft_planner planner = {.target = target, .schedule = schedule, .next_id = CN_MAX_DIMENSIONS};
    const clnum_status status = plan_passes(&planner, desc, convolution);
    free(planner.passes);
    free(planner.tables.bytes);
    return status;
}

clnum_status cn_plan_fft(const cn_target *target, const void *problem, cn_schedule *schedule) {
    return run_planner(target, problem, NULL, schedule);
}

clnum_status cn_plan_convolution(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const clnum_convolution_desc *convolution = problem;
    return run_planner(target, &convolution->fft, convolution, schedule);
}

clnum_status clnum_fft_plan(clnum_context *context, const clnum_fft_desc *desc, clnum_plan **plan) {
    return cn_plan_with_effort(context, cn_plan_fft, desc, plan);
}

clnum_status clnum_convolution_plan(clnum_context *context, const clnum_convolution_desc *desc,
                                    clnum_plan **plan) {
    return cn_plan_with_effort(context, cn_plan_convolution, desc, plan);
}

clnum_status clnum_fft_run(clnum_plan *plan, const clnum_fft_arrays *arrays, const clnum_events *events) {
    CN_REQUIRE(arrays);
    const cn_call call = {CN_INPUT_OUTPUT, .arrays = {[CN_INPUT] = arrays->input,
                                                      [CN_OUTPUT] = arrays->output,
                                                      [CN_INPUT_IMAGINARY] = arrays->input_imaginary,
                                                      [CN_OUTPUT_IMAGINARY] = arrays->output_imaginary,
                                                      [CN_FILTER] = arrays->filter,
                                                      [CN_HOOK_DATA] = arrays->hook_data}};
    return cn_plan_run(plan, &call, events);
}
