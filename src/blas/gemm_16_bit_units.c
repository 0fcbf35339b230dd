/* GEMM of half precision or bfloat16 on the matrix units. */
#include "blas/gemm_method.h"

/* Two maps for the copy engine. */
static constexpr size_t GROUP_WORDS = 256 / sizeof(cl_ulong);

/* Below this many elements of C, most of a tile is wasted. */
static constexpr size_t LEAST_OUTPUTS = 4096;

static size_t threads_of(const cn_target *target) {
    return CONSUMERS + (target->inline_ptx ? 128 : 0);
}

static bool suits(const cn_gemm *gemm) {
    const cn_product *product = gemm->product;
    return gemm->target->matrix_shapes & CN_16_BIT_64X256X16 && gemm->narrow_factors && !product->extra &&
           gemm->target->max_threads >= threads_of(gemm->target) && product->m * product->n >= LEAST_OUTPUTS;
}

static size_t tilings(const cn_gemm *gemm, cn_gemm_tiling list[CN_MOST_TILINGS]) {
    *list = (cn_gemm_tiling){256, 128, 64, 64, 2, .stages = 4, .threads = threads_of(gemm->target)};
    return 1;
}

static cn_gemm_cost cost(const cn_gemm *, const cn_gemm_tiling *) {
    return (cn_gemm_cost){14, 0, 384};
}

static bool is_valid(const cn_gemm *gemm) {
    cn_gemm_tiling only[CN_MOST_TILINGS];
    tilings(gemm, only);
    const cn_gemm_tiling *own = &gemm->tiling;
    return own->tile_m == only->tile_m && own->tile_n == only->tile_n && own->tile_k == only->tile_k &&
           own->each_m == only->each_m && own->each_n == only->each_n && !own->registers;
}

static void define(const cn_gemm *gemm, const cn_product *, const cn_gemm_tiling *, cn_source *source) {
    source->needs_sm_90a = gemm->target->inline_ptx;
    cn_source_name(source, "UNIT_INPUT", gemm->narrow_factors == CLNUM_F16 ? "UNIT_F16" : "UNIT_BF16");
}

static clnum_status add_launches(const cn_gemm *gemm, cn_product product, size_t slices) {
    const size_t tiles = cn_gemm_tiles(&product, &gemm->tiling) * slices;
    const size_t groups = gemm->target->inline_ptx ? cn_min(tiles, gemm->target->compute_units) : tiles;
    const cn_place maps = cn_schedule_scratch(gemm->schedule, groups * GROUP_WORDS, sizeof(cl_ulong));
    return cn_gemm_add_launch(gemm, &product, (cn_gemm_launch){gemm->tiling, slices, maps, .groups = groups});
}

const cn_gemm_method cn_gemm_16_bit_units = {"blas/gemm_16_bit_units.cl",
                                             "products on the 16-bit matrix units",
                                             suits,
                                             tilings,
                                             cn_gemm_ring_group,
                                             cost,
                                             CN_TILES,
                                             is_valid,
                                             "slices=1\nslices=2\nslices=4\n",
                                             .define = define,
                                             .add_launches = add_launches};
