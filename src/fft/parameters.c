/* The FFT planner's parameters: their defaults for a device, their limits, and the tuner's candidates. */
#include "runtime/parameters.h"
#include "fft/planner.h"
#include "runtime/types.h"

static constexpr size_t QUICK_TILE_BYTES = 32 * CN_KIB;
static constexpr size_t QUICK_THREADS = 256;

static void offer_to_tuner(const cn_fft_planner *planner) {
    static const char gpu[] =
        "tile=2048\ntile=512\ntile=1024\nthreads=0\nthreads=128\nthreads=256\nthreads=512\n"
        "threads=64\nradix=16 largest_radix=16\nradix=32 largest_radix=32\nradix=8 largest_radix=8\n"
        "chain=0\nlag=3072\nlag=12288\nchained_tile=2048\nchained_tile=8192\nplanes=0\nrader=0\n"
        "planes=1\nrun=64\nrun=16\nlargest_tile=4500\nlargest_tile=9000\ntile=4096\nprime=61\nfold=1\n";
    static const char cpu[] =
        "vector=16\nvector=8\nvector=4\nvector=2\nradix=8 largest_radix=10\n"
        "radix=4 largest_radix=5\nradix=16 largest_radix=16\nprefetch=1\nprefetch=0\nstream=1\n"
        "stream=0\nrun=256\nrun=1024\nrun=4096\nchain=0\nplanes=0\nlargest_tile=4096\n"
        "largest_tile=8192\ntile=8192\nrader=0\n";
    const cn_fft_problem *problem = &planner->problem;
    cn_text *text = &planner->own->problem;
    size_t batch = 1;
    cn_text_printf(text, "%s:%s:%s", problem->filtering ? "conv" : "fft",
                   cn_types[planner->problem.precision].name, cn_fft_kind_names[problem->desc->kind]);
    for (size_t i = 0; i < problem->dimensions; i++)
        if (i < problem->rank)
            cn_text_printf(text, "%c%zu", i ? 'x' : ':', problem->lengths[i]);
        else
            batch *= problem->lengths[i];
    cn_text_printf(text, ":batch=%zu%s%s", batch, problem->desc->in_place ? ":inplace" : "",
                   planner->quick ? ":quick" : "");
    if (problem->layout)
        cn_text_printf(text, CN_LAYOUT_MARK "%08x", (unsigned)problem->layout);
    cn_text_add(&planner->own->candidates, planner->target->vector_cores ? cpu : gpu);
}

/* A contiguous line of doubles that is one butterfly fills a CPU's registers as it is, and needs no
 * transposing. */
static bool is_one_butterfly(const cn_fft_planner *planner) {
    const cn_fft_problem *problem = &planner->problem;
    return problem->rank == 1 && problem->desc->kind == CLNUM_C2C && planner->point_bytes == 16 &&
           problem->lengths[0] <= 16 && problem->input.strides[0] == 1 && problem->output.strides[0] == 1;
}

static cn_radix_rules usual_radices(const cn_fft_planner *planner) {
    const size_t prime = planner->quick ? 13 : 31, held = cn_fft_most_held_points(planner);
    if (planner->tuning.vector > 1 && planner->target->vector_bytes < 64)
        return (cn_radix_rules){prime, 8, 10, planner->quick};
    return (cn_radix_rules){prime, cn_min(16, cn_power_below(held)), cn_min(32, held), planner->quick};
}

clnum_status cn_fft_choose_tuning(cn_fft_planner *planner, const clnum_plan_options *options) {
    const cn_target *target = planner->target;
    const bool cpu = target->vector_cores, quick = planner->quick = options->effort == CLNUM_EFFORT_QUICK;
    /* A CPU's tile leaves part of its second-level cache to padding and tables. The last bytes are the
     * ticket's. */
    const size_t local =
        cn_min(cpu ? target->local_bytes / 8 * 5 : target->local_bytes, quick ? QUICK_TILE_BYTES : SIZE_MAX);
    const size_t widest = cpu && !quick ? 2 * target->vector_bytes / planner->point_bytes : 1,
                 vector = is_one_butterfly(planner) ? 1 : widest;
    const size_t capacity = planner->capacity = (local - 256) / planner->point_bytes;
    const size_t output_bytes = cn_extent_bytes(&planner->own->operands[CN_OUTPUT].extent);
    const bool chains = (target->groups_progress || cpu) && !quick;
    /* The passes of a chain share one kind of tile, a quick kernel cannot know what it will hold, and a limit
     * on registers allows only for butterflies. */
    const bool may_halve = planner->may_halve = !chains && !quick && !target->inline_ptx;
    /* Few work-items share a tile of short lines, so more tiles should be in flight. */
    const bool has_short_lines = planner->problem.rank == 1 && planner->problem.lengths[0] <= 32;
    const size_t gpu_tile = has_short_lines ? 512 : 1024, least_folded = cpu ? 1 : 64;
    cn_fft_tuning *tuning = &planner->tuning;
    *tuning = (cn_fft_tuning){.tile = cn_min(capacity, cpu ? 2048 : gpu_tile),
                              .chained_tile = cn_min(capacity, 32 * CN_KIB / planner->point_bytes),
                              .largest_tile = may_halve ? cn_fft_usual_largest_tile(planner) : capacity,
                              .whole_tile = may_halve ? cn_fft_usual_whole_tile(planner) : capacity,
                              .run = vector > 1 ? 1024
                                     : cpu      ? 0
                                                : 32,
                              .vector = vector,
                              .prefetch = vector > 1 && output_bytes > target->cache_bytes / 2,
                              .stream = vector > 1 && output_bytes > target->cache_bytes,
                              .planes = quick    ? 0
                                        : chains ? 1
                                                 : 2,
                              .rader = !quick,
                              .fold = quick ? 0 : least_folded,
                              .chain = !chains ? 0
                                       : cpu   ? 2 * target->local_bytes / CN_KIB
                                               : target->cache_bytes / CN_KIB / 3,
                              .lag = 6 * CN_KIB,
                              .piece = cn_min(512 * CN_MIB, target->max_buffer_bytes / 4) / CN_KIB};
    planner->radix_rules = usual_radices(planner);
    const cn_parameter parameters[] = {
        {"tile", &tuning->tile, 1, capacity, false},
        {"chained_tile", &tuning->chained_tile, 1, capacity, false},
        {"largest_tile", &tuning->largest_tile, 32, may_halve ? 2 * capacity : capacity, false},
        {"whole_tile", &tuning->whole_tile, may_halve ? 1 : capacity, capacity, false},
        {"threads", &tuning->threads, 0, target->max_threads, false},
        {"registers", &tuning->registers, 0, 255, false},
        {"radix", &planner->radix_rules.usual, 4, 32, false},
        {"largest_radix", &planner->radix_rules.largest, 4, 32, false},
        {"run", &tuning->run, 0, 4096, false},
        {"planes", &tuning->planes, 0, quick ? 0 : 2, false},
        {"rader", &tuning->rader, 0, !quick, false},
        {"fold", &tuning->fold, 0, quick ? 0 : CN_KIB, false},
        {"prime", &planner->radix_rules.largest_prime, 13, quick ? 13 : 61, false},
        {"chain", &tuning->chain, 0, chains ? CN_MIB : 0, false},
        {"lag", &tuning->lag, 0, CN_MIB, false},
        {"vector", &tuning->vector, 1, widest, true},
        {"prefetch", &tuning->prefetch, 0, widest > 1, false},
        {"stream", &tuning->stream, 0, widest > 1, false},
        {"piece", &tuning->piece, 1, target->max_buffer_bytes / CN_KIB, false},
    };
    if (!planner->problem.is_empty)
        offer_to_tuner(planner);
    CN_TRY(cn_parameters_apply(target, parameters, CN_COUNT(parameters), options, planner->own));
    if (quick && !tuning->threads)
        tuning->threads = cn_min(QUICK_THREADS, target->max_threads);
    return CLNUM_OK;
}
