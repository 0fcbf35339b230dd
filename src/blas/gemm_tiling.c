/* Chooses a GEMM kernel and its tile sizes. */
#include "blas/gemm.h"
#include "runtime/parameters.h"
#include "runtime/types.h"

static size_t threads_of(const cn_gemm_tiling *tiling) {
    const size_t owners = tiling->tile_m / tiling->each_m * (tiling->tile_n / tiling->each_n);
    return tiling->method == CN_GEMM_CPU ? 1 : tiling->method == CN_GEMM_FP64_UNITS ? 32 * owners : owners;
}

static size_t local_bytes_of(const cn_gemm_tiling *tiling, size_t bytes) {
    const size_t slab = (tiling->tile_m + tiling->tile_n) * tiling->tile_k * bytes;
    if (tiling->method == CN_GEMM_CPU)
        return slab + tiling->tile_m * tiling->tile_n * bytes;
    return tiling->method == CN_GEMM_FP64_UNITS ? tiling->stages * slab + 128
                                                : 2 * (slab + 32 * tiling->tile_k);
}

static bool fits(const cn_target *target, const cn_gemm_tiling *tiling, size_t bytes) {
    return threads_of(tiling) <= target->max_threads && local_bytes_of(tiling, bytes) <= target->local_bytes;
}

/* Whole waves of tiles, each as long as its products and its loads take. */
static double cost_of(const cn_target *target, const cn_gemm_tiling *tiling, const gemm_shape *shape,
                      size_t batch) {
    const size_t tiles = cn_divide_up((size_t)shape->m, tiling->tile_m) *
                         cn_divide_up((size_t)shape->n, tiling->tile_n) * batch;
    const size_t each = tiling->tile_m * tiling->tile_n + 24 * (tiling->tile_m + tiling->tile_n);
    return (double)cn_divide_up(tiles, target->compute_units) * (double)each;
}

static cn_gemm_tiling cpu_tiling(const cn_target *target, clnum_type type) {
    const size_t bytes = cn_types[type].bytes, vectors = target->vector_bytes == 64 ? 4 : 2;
    cn_gemm_tiling tiling = {CN_GEMM_CPU, .tile_k = 128, .each_m = vectors * target->vector_bytes / bytes,
                             .each_n = cn_types[type].complex_valued ? 3 : 6};
    tiling.tile_m = 1024 / bytes;
    tiling.tile_n = 264;
    while (!fits(target, &tiling, bytes) && tiling.tile_k > 1) {
        tiling.tile_m = cn_max(tiling.each_m, tiling.tile_m / 2);
        tiling.tile_n = cn_round_up(tiling.tile_n / 2, tiling.each_n);
        tiling.tile_k /= 2;
    }
    return tiling;
}

static cn_gemm_tiling default_tiling(const cn_target *target, clnum_type type, const gemm_shape *shape,
                                     size_t batch) {
    /* For elements of 4, 8 and 16 bytes, largest first; the last suits groups of one work-item. */
    static const cn_gemm_tiling plain[3][6] = {{{0, 128, 128, 16, 8, 8, 0, 0, 0, 128},
                                                {0, 128, 64, 16, 8, 8, 0, 0, 0, 0},
                                                {0, 64, 64, 16, 4, 4, 0, 0, 0, 0},
                                                {0, 32, 32, 16, 4, 4, 0, 0, 0, 0},
                                                {0, 16, 16, 8, 4, 4, 0, 0, 0, 0},
                                                {0, 4, 4, 4, 4, 4, 0, 0, 0, 0}},
                                               {{0, 128, 128, 8, 8, 8, 0, 0, 0, 0},
                                                {0, 128, 64, 8, 8, 4, 0, 0, 0, 0},
                                                {0, 64, 64, 8, 4, 4, 0, 0, 0, 0},
                                                {0, 32, 32, 16, 2, 2, 0, 0, 0, 0},
                                                {0, 16, 16, 8, 4, 2, 0, 0, 0, 0},
                                                {0, 4, 4, 4, 4, 4, 0, 0, 0, 0}},
                                               {{0, 64, 64, 8, 4, 4, 0, 0, 0, 0},
                                                {0, 64, 32, 8, 4, 2, 0, 0, 0, 0},
                                                {0, 32, 32, 8, 2, 2, 0, 0, 0, 0},
                                                {0, 16, 16, 8, 1, 1, 0, 0, 0, 0},
                                                {0, 8, 8, 8, 2, 1, 0, 0, 0, 0},
                                                {0, 2, 2, 2, 2, 2, 0, 0, 0, 0}}};
    static const cn_gemm_tiling units[2][6] = {{{1, 128, 128, 16, 64, 32, 4, 4, 0, 0},
                                                {1, 128, 64, 16, 32, 32, 4, 4, 0, 128},
                                                {1, 64, 64, 16, 32, 32, 3, 4, 0, 0},
                                                {1, 128, 32, 16, 32, 32, 3, 4, 0, 0},
                                                {1, 32, 32, 32, 16, 16, 3, 4, 0, 0},
                                                {1, 16, 16, 16, 16, 16, 3, 4, 0, 0}},
                                               {{1, 128, 64, 16, 32, 32, 4, 4, 0, 0},
                                                {1, 64, 64, 16, 32, 16, 3, 4, 0, 0},
                                                {1, 64, 32, 16, 32, 16, 3, 4, 0, 0},
                                                {1, 32, 64, 16, 32, 16, 3, 4, 0, 0},
                                                {1, 32, 32, 16, 16, 16, 3, 4, 0, 0},
                                                {1, 16, 16, 16, 16, 16, 3, 4, 0, 0}}};
    if (target->family == CN_CPU)
        return cpu_tiling(target, type);
    const size_t bytes = cn_types[type].bytes;
    const bool on_units = cn_is_double(type) && target->fp64_matrix_units;
    const cn_gemm_tiling *candidates = on_units ? units[bytes / 16] : plain[bytes / 8],
                         *best = &candidates[5];
    for (const cn_gemm_tiling *own = best; own-- > candidates;)
        if (fits(target, own, bytes) && (threads_of(best) == 1 || cost_of(target, own, shape, batch) <=
                                                                      cost_of(target, best, shape, batch)))
            best = own;
    return *best;
}

static bool is_consistent(const cn_target *target, const cn_gemm_tiling *tiling, size_t bytes) {
    const size_t chunk = 16 / bytes, shortest = cn_min(tiling->tile_m, tiling->tile_n),
                 longest = cn_max(tiling->tile_m, tiling->tile_n);
    if (tiling->tile_m % tiling->each_m || tiling->tile_n % tiling->each_n)
        return false;
    if (tiling->method == CN_GEMM_CPU)
        return tiling->each_m * bytes % target->vector_bytes == 0;
    if (tiling->method == CN_GEMM_PLAIN)
        return cn_min(cn_min(tiling->each_m, tiling->each_n), tiling->tile_k) >= chunk &&
               tiling->each_m * tiling->each_n <= 128;
    const size_t threads = threads_of(tiling);
    return cn_min(cn_min(tiling->each_m, tiling->each_n), tiling->tile_k) >= 16 &&
           threads >= cn_max(longest, tiling->tile_k) && shortest * tiling->tile_k / chunk >= threads;
}

clnum_status cn_gemm_choose_tiling(const cn_target *target, clnum_type type, const gemm_shape *shape,
                                   size_t batch, const clnum_plan_options *options, cn_schedule *schedule,
                                   cn_gemm_tiling *tiling) {
    *tiling = default_tiling(target, type, shape, batch);
    const bool gpu = tiling->method != CN_GEMM_CPU;
    const cn_parameter parameters[] = {
        {"tile_m", &tiling->tile_m, 1, 1024, gpu}, {"tile_n", &tiling->tile_n, 1, 1024, gpu},
        {"tile_k", &tiling->tile_k, 1, 512, gpu},  {"each_m", &tiling->each_m, 1, 64, gpu},
        {"each_n", &tiling->each_n, 1, 64, gpu},   {"registers", &tiling->registers, 0, 255, false},
        {"stages", &tiling->stages, 2, 8, false},  {"mma_k", &tiling->mma_k, 4, 8, true}};
    CN_TRY(cn_parameters_apply(parameters,
                               CN_COUNT(parameters) - (tiling->method == CN_GEMM_FP64_UNITS ? 0 : 2), options,
                               schedule));
    if (!is_consistent(target, tiling, cn_types[type].bytes) || !fits(target, tiling, cn_types[type].bytes))
        return CN_BAD_ARGUMENT(
            "parameters: these tile sizes do not divide each other, or do not fit the device");
    tiling->threads = threads_of(tiling);
    tiling->registers = target->inline_ptx ? tiling->registers : 0;
    return CLNUM_OK;
}
