/* Chooses a GEMM kernel, its tiles and the slices of k, by a model of their time. */
#include "blas/gemm.h"
#include "runtime/parameters.h"
#include "runtime/types.h"

#include <math.h>

enum { CANDIDATES = 7, LARGEST_SMALL = 64, LEAST_SPLIT_DEPTH = 64, MOST_SLICES = 4096 };

/* Largest first. For elements of 4, 8 and 16 bytes; the last suits groups of one work-item. */
static const cn_gemm_tiling plain_tilings[3][CANDIDATES] = {{{0, 128, 128, 16, 8, 8, .registers = 128},
                                                             {0, 128, 64, 16, 8, .each_n = 8},
                                                             {0, 128, 32, 16, 8, .each_n = 4},
                                                             {0, 64, 64, 16, 8, .each_n = 4},
                                                             {0, 32, 32, 32, 4, .each_n = 4},
                                                             {0, 16, 16, 8, 4, .each_n = 4},
                                                             {0, 4, 4, 4, 4, .each_n = 4}},
                                                            {{0, 128, 128, 8, 8, .each_n = 8},
                                                             {0, 128, 64, 8, 8, .each_n = 4},
                                                             {0, 128, 32, 8, 4, .each_n = 4},
                                                             {0, 64, 64, 8, 4, .each_n = 4},
                                                             {0, 32, 32, 16, 2, .each_n = 2},
                                                             {0, 16, 16, 8, 4, .each_n = 2},
                                                             {0, 4, 4, 4, 4, .each_n = 4}},
                                                            {{0, 64, 64, 8, 4, .each_n = 4},
                                                             {0, 64, 32, 8, 4, .each_n = 2},
                                                             {0, 64, 16, 8, 2, .each_n = 2},
                                                             {0, 32, 32, 8, 2, .each_n = 2},
                                                             {0, 16, 16, 8, 1, .each_n = 1},
                                                             {0, 8, 8, 8, 2, .each_n = 1},
                                                             {0, 2, 2, 2, 2, .each_n = 2}}};

static const cn_gemm_tiling unit_tilings[2][CANDIDATES] = {{{1, 128, 64, 16, 64, 32, 0, 4, .mma_k = 4},
                                                            {1, 128, 64, 16, 32, 32, 0, 4, .mma_k = 8},
                                                            {1, 64, 64, 16, 32, 32, 0, 3, .mma_k = 4},
                                                            {1, 64, 32, 16, 32, 16, 0, 4, .mma_k = 4},
                                                            {1, 32, 32, 32, 16, 16, 0, 4, .mma_k = 4},
                                                            {1, 32, 16, 32, 16, 16, 0, 4, .mma_k = 4},
                                                            {1, 16, 16, 16, 16, 16, 0, 3, .mma_k = 4}},
                                                           {{1, 128, 64, 16, 32, 32, 0, 4, .mma_k = 4},
                                                            {1, 64, 64, 16, 32, 16, 0, 3, .mma_k = 4},
                                                            {1, 64, 32, 16, 32, 16, 0, 3, .mma_k = 4},
                                                            {1, 32, 64, 16, 32, 16, 0, 3, .mma_k = 4},
                                                            {1, 32, 32, 16, 16, 16, 0, 3, .mma_k = 4},
                                                            {1, 32, 16, 16, 16, 16, 0, 3, .mma_k = 4},
                                                            {1, 16, 16, 16, 16, 16, 0, 3, .mma_k = 4}}};

cn_gemm_tiling cn_split_tiling(const cn_target *target, clnum_type type) {
    const size_t parts = 1U + cn_types[type].complex_valued;
    return (cn_gemm_tiling){CN_GEMM_SPLIT, SPLIT_LINES / parts,
                            SPLIT_LINES,   SPLIT_DEPTH / parts,
                            .stages = 4,   .threads = target->inline_ptx ? 288 : 256};
}

static size_t threads_of(const cn_gemm_tiling *tiling) {
    if (tiling->method == CN_GEMM_CPU || tiling->method == CN_GEMM_SPLIT)
        return cn_max(1, tiling->threads);
    const size_t owners =
        cn_divide_up(tiling->tile_m, tiling->each_m) * cn_divide_up(tiling->tile_n, tiling->each_n);
    return tiling->method == CN_GEMM_SMALL        ? cn_round_up(tiling->together * owners, 32)
           : tiling->method == CN_GEMM_FP64_UNITS ? 32 * owners
                                                  : owners;
}

static size_t local_bytes_of(const cn_gemm_tiling *tiling, size_t bytes) {
    const size_t lines = tiling->tile_m + tiling->tile_n, slab = lines * tiling->tile_k * bytes,
                 tile = tiling->tile_m * tiling->tile_n * bytes;
    switch (tiling->method) {
    case CN_GEMM_CPU: return cn_cpu_local_bytes(tiling, bytes);
    case CN_GEMM_SMALL: return tiling->together * (cn_max(slab + lines * bytes, tile) + bytes);
    case CN_GEMM_PLAIN: return 2 * (slab + 32 * tiling->tile_k);
    default: return tiling->stages * slab + 128;
    }
}

static bool fits(const cn_target *target, const cn_gemm_tiling *tiling, size_t bytes) {
    return threads_of(tiling) <= target->max_threads && local_bytes_of(tiling, bytes) <= target->local_bytes;
}

/* A compute unit's tiles take as long as their arithmetic, or as the chain of their loads. The unit of time
 * is that of cn_costs. */
static double time_of(const cn_target *target, clnum_type type, const cn_product *product,
                      const cn_gemm_tiling *tiling, size_t tiles, size_t slices) {
    const cn_costs *costs = &target->costs;
    const double bytes = (double)cn_types[type].bytes, depth = (double)product->k / (double)slices;
    const double area = (double)(tiling->tile_m * tiling->tile_n),
                 edge = (double)(tiling->tile_m + tiling->tile_n);
    const double queued = (double)cn_divide_up(tiles * slices, target->compute_units),
                 batch = (double)product->batch;
    double each = (area + 17 * edge) * (cn_types[type].complex_valued ? 4 : 1), fixed = 0;
    if (tiling->method == CN_GEMM_SPLIT) {
        each /= 3.1;
        fixed = 2 * costs->launch +
                2.5 * bytes * costs->byte * (double)(product->m + product->n) * (double)product->k * batch;
    }
    if (slices > 1)
        fixed += costs->launch + 2 * bytes * costs->byte * (double)(product->m * product->n * slices) * batch;
    const double threads = (double)threads_of(tiling);
    /* Beside its sums, a work-item of the matrix units needs about 100 registers. */
    const double room = tiling->method == CN_GEMM_FP64_UNITS
                            ? (double)target->unit.registers / (100 + area * bytes / 4 / threads)
                            : 512;
    const double resident = fmin(queued, fmax(1, floor(room / threads)));
    const double idle =
        1 + (tiling->stages ? 10 : 66) / (resident * threads); /* few work-items cannot fill the unit */
    const double waits = tiling->stages ? (double)tiling->stages - 1 : 1;
    return fixed + queued * (fmax(each * depth * idle,
                                  costs->latency * depth / (double)tiling->tile_k / waits / resident) +
                             (2.2 * costs->latency + 7 * bytes * area) / resident);
}

/* Sets *slices to the best number for this tiling: 1, or enough to occupy each compute unit once or more. */
static double least_time(const cn_target *target, clnum_type type, const cn_product *product,
                         const cn_gemm_tiling *tiling, size_t *slices) {
    size_t tiles = cn_gemm_tiles(product, tiling);
    if (product->triangle.sign)
        tiles = tiles / 2 + cn_divide_up(product->m, 2 * cn_min(tiling->tile_m, tiling->tile_n));
    double least = time_of(target, type, product, tiling, tiles, *slices = 1);
    for (size_t each = 1; each <= 4 && !product->extra; each *= 2) {
        const size_t count = cn_min(each * target->compute_units / tiles, product->k / 128);
        const double own = count > 1 ? time_of(target, type, product, tiling, tiles, count) : least;
        *slices = own < least ? count : *slices;
        least = fmin(least, own);
    }
    return least;
}

static const cn_gemm_tiling *candidates_for(const cn_target *target, clnum_type type) {
    const size_t bytes = cn_types[type].bytes;
    return cn_is_double(type) && target->matrix_shapes & CN_F64_16X8X4 && target->max_threads >= 32
               ? unit_tilings[bytes / 16]
               : plain_tilings[bytes / 8];
}

static cn_gemm_choice tiled_choice(const cn_target *target, clnum_type type, const cn_product *product,
                                   bool may_split) {
    const size_t bytes = cn_types[type].bytes;
    const cn_gemm_tiling *candidates = candidates_for(target, type);
    cn_gemm_choice best = {candidates[CANDIDATES - 1], .slices = 1};
    double least = INFINITY;
    size_t slices;
    for (const cn_gemm_tiling *own = candidates; own < candidates + CANDIDATES; own++) {
        const bool spills =
            own->method == CN_GEMM_PLAIN && own->each_m * own->each_n * bytes > 2 * target->registers;
        const bool passed_over = spills || (threads_of(own) < 32 && isfinite(least));
        const double time = !passed_over && fits(target, own, bytes)
                                ? least_time(target, type, product, own, &slices)
                                : INFINITY;
        if (time < least) {
            least = time;
            best = (cn_gemm_choice){*own, .slices = slices};
        }
    }
    const cn_gemm_tiling split = cn_split_tiling(target, type);
    if (may_split && least_time(target, type, product, &split, &slices) < least)
        best = (cn_gemm_choice){plain_tilings[bytes / 8][bytes == 4 ? 0 : 3], slices, .split = true};
    return best;
}

/* Shares each product among work-items of up to 16 sums, and takes as many as give a group up to 32 KiB. */
static cn_gemm_tiling small_tiling(const cn_target *target, const cn_product *product, size_t bytes) {
    const size_t most = cn_min(product->m, product->n) > (bytes == 4 ? 6 : 12) && bytes < 16 ? 4 : 2;
    cn_gemm_tiling tiling = {CN_GEMM_SMALL,
                             product->m,
                             product->n,
                             product->k,
                             cn_divide_up(product->m, cn_divide_up(product->m, most)),
                             cn_divide_up(product->n, cn_divide_up(product->n, most)),
                             .together = 1};
    const size_t owners = cn_divide_up(product->m, tiling.each_m) * cn_divide_up(product->n, tiling.each_n);
    tiling.together = cn_max(
        1, cn_min(256 / owners, cn_min(32 * CN_KIB, target->local_bytes) / local_bytes_of(&tiling, bytes)));
    return tiling;
}

static bool is_consistent(const cn_target *target, const cn_gemm_tiling *tiling, size_t bytes) {
    const size_t chunk = 16 / bytes, shortest = cn_min(tiling->tile_m, tiling->tile_n),
                 longest = cn_max(tiling->tile_m, tiling->tile_n);
    if (tiling->method == CN_GEMM_SMALL)
        return tiling->each_m * tiling->each_n <= 64;
    if (tiling->method == CN_GEMM_CPU)
        return tiling->tile_m % tiling->each_m == 0 && tiling->each_m * bytes % target->vector_bytes == 0 &&
               tiling->tile_k * bytes % target->vector_bytes == 0 && tiling->each_m * tiling->each_n <= 1024;
    if (tiling->tile_m % tiling->each_m || tiling->tile_n % tiling->each_n)
        return false;
    if (tiling->method == CN_GEMM_PLAIN)
        return cn_min(cn_min(tiling->each_m, tiling->each_n), tiling->tile_k) >= chunk &&
               tiling->each_m * tiling->each_n <= 128;
    const size_t threads = threads_of(tiling);
    return cn_min(cn_min(tiling->each_m, tiling->each_n), tiling->tile_k) >= 16 &&
           threads >= cn_max(longest, tiling->tile_k) && shortest * tiling->tile_k / chunk >= threads;
}

static clnum_status apply_parameters(const cn_target *target, const cn_product *product, bool may_split,
                                     cn_schedule *schedule, cn_gemm_choice *choice) {
    cn_gemm_tiling *tiling = &choice->tiling;
    const size_t bytes = cn_types[schedule->type].bytes;
    const bool small = tiling->method == CN_GEMM_SMALL, gpu = tiling->method < CN_GEMM_CPU;
    const cn_parameter parameters[] = {
        {"together", &tiling->together, 1, 1024, false},
        {"each_m", &tiling->each_m, 1, 64, gpu},
        {"each_n", &tiling->each_n, 1, 64, gpu},
        {"registers", &tiling->registers, 0, 255, false},
        {"tile_m", &tiling->tile_m, 1, 1024, gpu},
        {"tile_n", &tiling->tile_n, 1, gpu ? 1024 : 4096, gpu},
        {"tile_k", &tiling->tile_k, 1, 512, gpu},
        {"slices", &choice->slices, 1, product->extra ? 1 : MOST_SLICES, false},
        {"split", &choice->split, 0, may_split, false},
        {"panel", &choice->panel, 1, target->max_buffer_bytes / CN_KIB / 2, false},
        {"stages", &tiling->stages, 2, 8, false},
        {"mma_k", &tiling->mma_k, 4, 8, true}};
    CN_TRY(cn_parameters_apply(target, parameters + !small,
                               small            ? 4
                               : tiling->stages ? 11
                                                : 9,
                               product->options, schedule));
    const bool straddles = choice->split && (tiling->tile_m * bytes > SPLIT_LINES * sizeof(float) ||
                                             tiling->tile_n > SPLIT_LINES);
    if (!is_consistent(target, tiling, bytes) || !fits(target, tiling, bytes) || straddles)
        return CN_BAD_ARGUMENT(
            "parameters: these tile sizes do not divide each other, or do not fit the device");
    return CLNUM_OK;
}

static void name_problem(const cn_product *product, cn_schedule *schedule) {
    schedule->problem.length = 0;
    cn_text_printf(&schedule->problem, "gemm:%s:%zux%zux%zu:batch=%zu:op=%c%c", cn_types[schedule->type].name,
                   product->m, product->n, product->k, product->batch,
                   cn_is_deep(product->a.strides) ? 't' : 'n', cn_is_deep(product->b.strides) ? 'n' : 't');
}

static void list_candidates(const cn_target *target, clnum_type type, const cn_gemm_choice *choice,
                            cn_text *text) {
    static const char *const changes[] = {
        [CN_GEMM_PLAIN] = "split=1\nsplit=0\nslices=1\ntile_k=8\ntile_k=16\ntile_k=32\neach_m=8 "
                          "each_n=8\neach_m=8 each_n=4\neach_m=4 each_n=4\nregisters=0\nslices=2\nslices=4\n",
        [CN_GEMM_FP64_UNITS] =
            "slices=1\nstages=3\nstages=4\nmma_k=8\ntile_k=32\nregisters=0\nslices=2\nslices=4\n",
        [CN_GEMM_CPU] = "tile_k=256\ntile_m=256\ntile_m=128\ntile_n=4096\ntile_n=528\ntile_k=128\ntile_k="
                        "384\ntile_m=64\neach_n=4\n",
        [CN_GEMM_SMALL] = "each_m=4 each_n=4\neach_m=2 each_n=2\neach_m=4 each_n=2\neach_m=3 "
                          "each_n=6\ntogether=1\ntogether=2\ntogether=4\ntogether=8\ntogether=32\n"};
    const cn_gemm_method method = choice->tiling.method;
    const cn_gemm_tiling *own =
        method == CN_GEMM_CPU || method == CN_GEMM_SMALL ? NULL : candidates_for(target, type);
    for (size_t i = 0; own && i < CANDIDATES - 2; i++, own++)
        cn_text_printf(text, "tile_m=%zu tile_n=%zu tile_k=%zu each_m=%zu each_n=%zu registers=%zu\n",
                       own->tile_m, own->tile_n, own->tile_k, own->each_m, own->each_n, own->registers);
    for (size_t vectors = 2; method == CN_GEMM_CPU && vectors <= 4; vectors += 2)
        cn_text_printf(text, "each_m=%zu each_n=%zu\n", vectors * target->vector_bytes / cn_types[type].bytes,
                       choice->tiling.each_n);
    cn_text_add(text, changes[method]);
}

clnum_status cn_gemm_choose(const cn_target *target, const cn_product *product, cn_schedule *schedule,
                            cn_gemm_choice *choice) {
    const clnum_type type = schedule->type;
    const size_t bytes = cn_types[type].bytes, longest = cn_max(product->k, cn_max(product->m, product->n));
    const bool may_split = target->matrix_shapes & CN_BF16_64X128X16 && !cn_is_double(type) &&
                           !product->extra && product->k >= LEAST_SPLIT_DEPTH && target->max_threads >= 288;
    *choice = target->vector_cores ? cn_cpu_choice(target, type, product)
                                   : tiled_choice(target, type, product, may_split);
    choice->panel = cn_min(896 * CN_MIB, target->max_buffer_bytes / 4) / CN_KIB;
    const bool fills_tiles = product->m % 32 == 0 && product->n % 32 == 0 && product->k >= 32;
    if (product->options && product->options->effort != CLNUM_EFFORT_QUICK && product->batch > 1 &&
        product->k > 0 && longest <= LARGEST_SMALL && !fills_tiles) {
        const cn_gemm_tiling small = small_tiling(target, product, bytes);
        if (fits(target, &small, bytes))
            *choice = (cn_gemm_choice){small, .slices = 1};
    }
    if (product->options)
        list_candidates(target, schedule->type, choice, &schedule->candidates);
    if (cn_parameters_can_change(target, product->options)) {
        name_problem(product, schedule);
        CN_TRY(apply_parameters(target, product, may_split, schedule, choice));
    }
    choice->tiling.threads = threads_of(&choice->tiling);
    choice->tiling.registers = target->inline_ptx ? choice->tiling.registers : 0;
    return CLNUM_OK;
}
