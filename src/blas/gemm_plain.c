/* GEMM by ordinary multiply-adds, which any device can run. */
#include "blas/gemm_method.h"
#include "blas/parts.h"

#include <math.h>
#include <string.h>

/* By the size of a sum. The last of each suits groups of one work-item. */
static const cn_gemm_tiling of_4_bytes[] = {
    {128, 128, 16, 8, 8, .registers = 128}, {128, 64, 16, 8, .each_n = 8}, {128, 32, 16, 8, .each_n = 4},
    {128, 16, 32, 4, .each_n = 4},          {64, 64, 16, 8, .each_n = 4},  {64, 64, 16, 4, .each_n = 4},
    {32, 32, 32, 4, .each_n = 4},           {16, 16, 8, 4, .each_n = 4},   {4, 4, 4, 4, .each_n = 4}};
static const cn_gemm_tiling of_8_bytes[] = {{128, 128, 8, 8, .each_n = 8}, {128, 64, 8, 8, .each_n = 4},
                                            {128, 32, 8, 4, .each_n = 4},  {64, 64, 8, 4, .each_n = 4},
                                            {32, 32, 16, 2, .each_n = 2},  {16, 16, 8, 4, .each_n = 2},
                                            {4, 4, 4, 4, .each_n = 4}};
static const cn_gemm_tiling of_16_bytes[] = {{64, 64, 8, 4, .each_n = 4}, {64, 32, 8, 4, .each_n = 2},
                                             {64, 16, 8, 2, .each_n = 2}, {32, 32, 8, 2, .each_n = 2},
                                             {16, 16, 8, 1, .each_n = 1}, {8, 8, 8, 2, .each_n = 1},
                                             {2, 2, 2, 2, .each_n = 2}};

static bool suits(const cn_gemm *) {
    return true;
}

static cn_gemm_group group(const cn_gemm_tiling *tiling, size_t bytes) {
    return (cn_gemm_group){cn_gemm_owners(tiling),
                           2 * ((tiling->tile_m + tiling->tile_n) * bytes + 32) * tiling->tile_k};
}

/* What leaves room for a second group, and for two sub-groups on each of a unit's four schedulers. */
static size_t local_budget(const cn_target *target, size_t threads) {
    const size_t by_threads = target->unit.local_bytes * threads / (8 * target->sub_group);
    return cn_min(cn_local_share(target), by_threads ? by_threads : SIZE_MAX);
}

static size_t tilings(const cn_gemm *gemm, cn_gemm_tiling list[CN_MOST_TILINGS]) {
    const size_t bytes = gemm->type->bytes;
    const size_t count = bytes <= 4 ? CN_COUNT(of_4_bytes) : CN_COUNT(of_8_bytes);
    static_assert(sizeof of_8_bytes == sizeof of_16_bytes);
    memcpy(list, bytes <= 4 ? of_4_bytes : bytes <= 8 ? of_8_bytes : of_16_bytes, count * sizeof *list);
    for (cn_gemm_tiling *own = list; own < list + count; own++) {
        while (own->tile_k > 4 &&
               group(own, bytes).local_bytes > local_budget(gemm->target, cn_gemm_owners(own)))
            own->tile_k /= 2;
        /* These would spill under a limit. */
        own->registers = gemm->product->structured || gemm->narrow_factors ? 0 : own->registers;
    }
    return count;
}

static bool has_chunks(const cn_gemm *gemm, gemm_strides strides) {
    return cn_magnitude(cn_is_deep(strides) ? strides.across : strides.along) * gemm->type->bytes % 16 == 0;
}

/* A large group of few sums each waits for local memory. */
static cn_gemm_cost cost(const cn_gemm *gemm, const cn_gemm_tiling *tiling) {
    const size_t sum_bytes = tiling->each_m * tiling->each_n * gemm->type->bytes;
    const bool waits = gemm->type->bytes == 4 && sum_bytes <= 64 && cn_gemm_owners(tiling) >= 256;
    const bool is_odd = gemm->type->bytes == 4 && !has_chunks(gemm, gemm->product->a.strides) &&
                        !has_chunks(gemm, gemm->product->b.strides);
    /* Beside the sums, compilers keep about three quarters as much of the factors, and 32 words of addresses.
     */
    const bool spills = sum_bytes / 4 * 7 / 4 + 32 > gemm->target->registers;
    const double speed = gemm->type->part == CLNUM_F64 ? gemm->target->costs.speeds.plain_double : 1;
    return (cn_gemm_cost){waits ? 0.9 : speed, spills ? INFINITY : 0, 512, is_odd ? 34 : 17};
}

static bool is_valid(const cn_gemm *gemm) {
    const cn_gemm_tiling *tiling = &gemm->tiling;
    return tiling->tile_m % tiling->each_m == 0 && tiling->tile_n % tiling->each_n == 0 &&
           cn_min(cn_min(tiling->each_m, tiling->each_n), tiling->tile_k) >= 16 / gemm->type->bytes &&
           tiling->each_m * tiling->each_n <= 128;
}

const cn_gemm_method cn_gemm_plain = {
    "blas/gemm.cl",
    "products",
    suits,
    tilings,
    group,
    cost,
    CN_TILES | CN_POWERS_OF_TWO,
    is_valid,
    "split=1\nsplit=0\nslices=1\ntile_k=8\ntile_k=16\ntile_k=32\neach_m=8 each_n=8\neach_m=8 each_n=4\n"
    "each_m=4 each_n=4\nregisters=0\nslices=2\nslices=4\n",
    .takes_bands = true};
