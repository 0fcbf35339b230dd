/* Float GEMM on the bf16 matrix units, in three launches: split each number into three parts, multiply those,
 * and let the plain kernel compute whatever came out as Inf or NaN. */
#include "blas/gemm_method.h"

static constexpr size_t LEAST_DEPTH = 64;

static bool suits(const cn_gemm *gemm) {
    return cn_gemm_has_units(gemm) && gemm->type->part == CLNUM_F32 && !gemm->narrow_factors &&
           !gemm->product->extra && gemm->product->k >= LEAST_DEPTH;
}

static size_t tilings(const cn_gemm *gemm, cn_gemm_tiling list[CN_MOST_TILINGS]) {
    const size_t parts = 1U + gemm->type->complex_valued;
    *list = cn_gemm_fit_to_units(
        gemm, (cn_gemm_tiling){SPLIT_LINES / parts, SPLIT_LINES, .tile_k = SPLIT_DEPTH / parts},
        2 * 3 * SPLIT_LINES);
    return 1;
}

/* Packing reads each factor, and writes half as much again. */
static cn_gemm_cost cost(const cn_gemm *gemm, const cn_gemm_tiling *) {
    const cn_costs *costs = &gemm->target->costs;
    const cn_product *product = gemm->product;
    const double packing = 2.5 * (double)gemm->type->bytes * costs->byte * (double)(product->m + product->n) *
                           (double)product->k * (double)product->batch;
    return (cn_gemm_cost){costs->speeds.split_float, 2 * costs->launch + packing, 512, 17};
}

static void define(const cn_gemm *gemm, const cn_product *, const cn_gemm_tiling *tiling, cn_source *source) {
    cn_gemm_define_units(gemm, tiling, source);
}

static cn_gemm_tiling fallback(const cn_gemm *gemm, const cn_gemm_tiling *) {
    return gemm->type->complex_valued ? (cn_gemm_tiling){64, 64, 8, 4, 4, .method = &cn_gemm_plain}
                                      : (cn_gemm_tiling){128, 128, 16, 8, 8, .method = &cn_gemm_plain};
}

static size_t packed_bytes(const cn_gemm *gemm, const cn_product *panel) {
    const cn_gemm_tiling *own = &gemm->front;
    return (cn_divide_up(panel->m, own->tile_m) + cn_divide_up(panel->n, own->tile_n)) *
           cn_divide_up(panel->k, own->tile_k) * panel->batch * SPLIT_SLAB_BYTES;
}

static clnum_status add_launches(const cn_gemm *gemm, cn_product panel, size_t slices) {
    static const cn_gemm_method pack = {"blas/gemm_pack.cl", .job = "splitting into bf16", .define = define};
    const cn_gemm_tiling *own = &gemm->front,
                         packer = {own->tile_m, own->tile_n, own->tile_k, .threads = 256, .method = &pack};
    const size_t bytes = packed_bytes(gemm, &panel), tiles = cn_gemm_tiles(&panel, own) * slices;
    const cn_place packed = cn_schedule_scratch(gemm->schedule, bytes / gemm->type->bytes, gemm->type->bytes),
                   refusals = cn_schedule_scratch(gemm->schedule, tiles, sizeof(cl_ulong));
    cn_product packing = panel, multiplying = panel;
    packing.c.at = multiplying.a.at = packed;
    packing.triangle.sign = 0;
    CN_TRY(cn_gemm_add_launch(gemm, &packing,
                              (cn_gemm_launch){packer, 1, refusals, .groups = bytes / SPLIT_SLAB_BYTES}));
    /* A triangle's tiles differ in work, so the device deals them out. */
    const size_t groups = cn_gemm_uses_group_units(gemm) && !panel.triangle.sign
                              ? cn_min(tiles, gemm->target->compute_units)
                              : tiles;
    CN_TRY(
        cn_gemm_add_launch(gemm, &multiplying, (cn_gemm_launch){*own, slices, refusals, .groups = groups}));
    panel.extra = EXTRA_REFUSALS;
    return cn_gemm_add_launch(gemm, &panel, (cn_gemm_launch){gemm->tiling, slices, .extra = refusals});
}

const cn_gemm_method cn_gemm_split = {"blas/gemm_split.cl",
                                      "products on the bf16 matrix units",
                                      suits,
                                      tilings,
                                      cn_gemm_fitted_group,
                                      cost,
                                      .ignores_layout = true,
                                      .define = define,
                                      .fallback = fallback,
                                      .most_scratch = 896 * CN_MIB,
                                      packed_bytes,
                                      add_launches};
