/* GEMM on a CPU, where each core packs its own slabs and multiplies them in vectors. */
#include "blas/gemm_method.h"

#include <math.h>

/* Packing a line of A, or of B, takes as long as multiplying it by this many of the other's. */
static constexpr double a_packing = 24;
static constexpr double b_packing = 8;

static bool suits(const cn_gemm *gemm) {
    /* An indexed C cannot be summed apart. */
    return gemm->target->vector_cores && !(gemm->narrow_factors && gemm->product->extra);
}

static cn_gemm_group group(const cn_gemm_tiling *tiling, size_t bytes) {
    return (cn_gemm_group){1, (tiling->tile_m + 8 * tiling->each_n) * (tiling->tile_k + 16) * bytes};
}

/* The slab of A takes part of the second-level cache, which CPU runtimes give as their local memory. */
static size_t tilings(const cn_gemm *gemm, cn_gemm_tiling list[CN_MOST_TILINGS]) {
    const cn_target *target = gemm->target;
    const size_t bytes = gemm->type->bytes, vectors = target->vector_bytes == 32 ? 2 : 4;
    cn_gemm_tiling tiling = {(target->local_bytes < CN_MIB ? 1 : 2) * CN_KIB / bytes, 4096, 256,
                             vectors * target->vector_bytes / bytes,
                             .each_n = gemm->type->complex_valued ? 3 : 6};
    while (group(&tiling, bytes).local_bytes > target->local_bytes / 4 * 3 && tiling.tile_k > 16) {
        if (tiling.tile_m > tiling.each_m && 2 * tiling.tile_m * bytes >= 4 * tiling.tile_k)
            tiling.tile_m /= 2;
        else
            tiling.tile_k /= 2;
    }
    *list = tiling;
    return 1;
}

/* Cores share k rather than take small tiles, which would pack the same lines many times over. */
static size_t count_slices(const cn_gemm *gemm) {
    const cn_product *product = gemm->product;
    const size_t worthwhile = cn_divide_up(product->m, 128) * cn_divide_up(product->n, 128) * product->batch;
    return cn_max(1, cn_min(gemm->target->compute_units / worthwhile, product->k / 1024));
}

static bool is_valid(const cn_gemm *gemm) {
    const cn_gemm_tiling *tiling = &gemm->tiling;
    const size_t width = gemm->target->vector_bytes / gemm->type->bytes;
    return tiling->tile_m % tiling->each_m == 0 && tiling->each_m % width == 0 &&
           tiling->tile_k % width == 0 && tiling->each_m * tiling->each_n <= 1024;
}

static void list_changes(const cn_gemm *gemm, cn_text *text) {
    for (size_t vectors = 2; vectors <= 4; vectors += 2)
        cn_text_printf(text, "each_m=%zu each_n=%zu\n",
                       vectors * gemm->target->vector_bytes / gemm->type->bytes, gemm->tiling.each_n);
}

static void define(const cn_gemm *gemm, const cn_product *, const cn_gemm_tiling *, cn_source *source) {
    cn_define_vectors(source, gemm->target, gemm->schedule->type);
    cn_define(source, "CUTS_TILES", 1);
}

/* Finds a tile within the chosen one that loads the cores evenly. */
static void cut_tiles(const cn_target *target, const cn_product *product, size_t slices,
                      cn_gemm_tiling *tiling) {
    /* A triangle's tiles come in opposite pairs. */
    const size_t shares = target->compute_units * (product->triangle.sign ? 2 : 1),
                 products = product->batch * slices;
    const size_t least_down = cn_divide_up(product->m, tiling->tile_m),
                 least_across = cn_divide_up(product->n, tiling->tile_n);
    double least = INFINITY;
    for (size_t across = least_across; across < least_across + shares; across++) {
        const size_t filling = cn_round_up(least_down * across * products, shares) / (across * products);
        cn_gemm_tiling own = *tiling;
        own.tile_m = cn_round_up(cn_divide_up(product->m, filling), tiling->each_m);
        own.tile_n = cn_round_up(cn_divide_up(product->n, across), tiling->each_n);
        const double rows = (double)own.tile_m, columns = (double)own.tile_n;
        const double time = (double)cn_divide_up(cn_gemm_tiles(product, &own) * slices, shares) *
                            (rows * columns + a_packing * rows + b_packing * columns);
        if (time < least)
            *tiling = own;
        least = fmin(least, time);
    }
}

const cn_gemm_method cn_gemm_cpu = {"blas/gemm_cpu.cl",
                                    "products",
                                    suits,
                                    tilings,
                                    group,
                                    nullptr,
                                    CN_TILES,
                                    is_valid,
                                    "tile_k=256\ntile_m=256\ntile_m=128\ntile_n=4096\ntile_n=528\ntile_k="
                                    "128\ntile_k=384\ntile_m=64\neach_n=4\n",
                                    .takes_bands = true,
                                    .sums_in_c = true,
                                    .slices = count_slices,
                                    list_changes,
                                    define,
                                    cut_tiles};
