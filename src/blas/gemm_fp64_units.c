/* GEMM on the fp64 matrix units, where a warp owns each part of the tile. */
#include "blas/gemm_method.h"

#include <string.h>

static const cn_gemm_tiling of_reals[] = {
    {128, 64, 16, 64, 32, 0, 4, .mma_k = 4}, {128, 64, 16, 32, 32, 0, 4, .mma_k = 8},
    {64, 64, 16, 32, 32, 0, 3, .mma_k = 4},  {64, 32, 16, 32, 16, 0, 4, .mma_k = 4},
    {32, 32, 32, 16, 16, 0, 4, .mma_k = 4},  {32, 16, 32, 16, 16, 0, 4, .mma_k = 4},
    {16, 16, 16, 16, 16, 0, 3, .mma_k = 4}};
static const cn_gemm_tiling of_pairs[] = {
    {128, 64, 16, 32, 32, 0, 4, .mma_k = 4}, {64, 64, 16, 32, 16, 0, 3, .mma_k = 4},
    {64, 32, 16, 32, 16, 0, 3, .mma_k = 4},  {32, 64, 16, 32, 16, 0, 3, .mma_k = 4},
    {32, 32, 16, 16, 16, 0, 3, .mma_k = 4},  {32, 16, 16, 16, 16, 0, 3, .mma_k = 4},
    {16, 16, 16, 16, 16, 0, 3, .mma_k = 4}};

static bool suits(const cn_gemm *gemm) {
    return gemm->type->part == CLNUM_F64 && gemm->target->matrix_shapes & (CN_F64_8X8X4 | CN_F64_16X8X4) &&
           gemm->target->max_threads >= 32;
}

static size_t tilings(const cn_gemm *gemm, cn_gemm_tiling list[CN_MOST_TILINGS]) {
    memcpy(list, gemm->type->complex_valued ? of_pairs : of_reals, sizeof of_reals);
    if (!gemm->type->complex_valued && !cn_is_deep(gemm->product->a.strides) &&
        !cn_is_deep(gemm->product->b.strides))
        list->mma_k = 8;
    return CN_COUNT(of_reals);
}

static cn_gemm_group group(const cn_gemm_tiling *tiling, size_t bytes) {
    return (cn_gemm_group){32 * cn_gemm_owners(tiling),
                           tiling->stages * (tiling->tile_m + tiling->tile_n) * tiling->tile_k * bytes + 128};
}

/* Beside its sums, a work-item needs about 100 registers. */
static cn_gemm_cost cost(const cn_gemm *gemm, const cn_gemm_tiling *tiling) {
    const double sums = (double)(tiling->each_m * tiling->each_n * gemm->type->bytes) / 4 / 32;
    const double resident = (double)gemm->target->unit.registers / (100 + sums);
    /* Complex products do so much for each load that middling tiles are as fast as large ones. */
    const bool hides_loads = gemm->type->complex_valued && tiling->tile_m * tiling->tile_n >= 1024;
    return (cn_gemm_cost){hides_loads ? 0.765 : 1, 0, resident, hides_loads ? 3 : 17};
}

static bool is_valid(const cn_gemm *gemm) {
    const cn_gemm_tiling *tiling = &gemm->tiling;
    const size_t threads = group(tiling, gemm->type->bytes).threads;
    return tiling->tile_m % tiling->each_m == 0 && tiling->tile_n % tiling->each_n == 0 &&
           cn_min(cn_min(tiling->each_m, tiling->each_n), tiling->tile_k) >= 16 &&
           threads >= cn_max(cn_max(tiling->tile_m, tiling->tile_n), tiling->tile_k) &&
           cn_min(tiling->tile_m, tiling->tile_n) * tiling->tile_k * gemm->type->bytes / 16 >= threads;
}

static void define(const cn_gemm *gemm, const cn_product *, const cn_gemm_tiling *, cn_source *source) {
    cn_define(source, "EIGHT_ROWS", !(gemm->target->matrix_shapes & CN_F64_16X8X4));
}

const cn_gemm_method cn_gemm_fp64_units = {
    "blas/gemm_fp64_units.cl",
    "products on the fp64 matrix units",
    suits,
    tilings,
    group,
    cost,
    CN_TILES | CN_STAGES | CN_POWERS_OF_TWO,
    is_valid,
    "split=1\nsplit=0\nslices=1\nstages=3\nstages=4\nmma_k=8\ntile_k=32\nregisters=0\nslices=2\nslices=4\n",
    .takes_bands = true,
    .define = define};
