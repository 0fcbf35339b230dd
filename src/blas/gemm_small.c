/* A batch of small products, by a kernel for their exact shape that takes several in a group. */
#include "blas/gemm_method.h"

static constexpr size_t LARGEST = 64;

static cn_gemm_group group(const cn_gemm_tiling *tiling, size_t bytes) {
    const size_t factors = (tiling->tile_m + tiling->tile_n) * (tiling->tile_k + 1);
    return (cn_gemm_group){cn_round_up(tiling->together * cn_gemm_owners(tiling), 32),
                           tiling->together * (cn_max(factors, tiling->tile_m * tiling->tile_n) + 1) * bytes};
}

/* Shares each product among work-items of up to 16 sums, and takes as many as give a group up to 32 KiB. */
static size_t tilings(const cn_gemm *gemm, cn_gemm_tiling list[CN_MOST_TILINGS]) {
    const size_t m = gemm->product->m, n = gemm->product->n, bytes = gemm->type->bytes;
    const size_t most = cn_min(m, n) > (bytes == 4 ? 6 : 12) && bytes < 16 ? 4 : 2;
    *list = (cn_gemm_tiling){m,
                             n,
                             gemm->product->k,
                             cn_divide_up(m, cn_divide_up(m, most)),
                             cn_divide_up(n, cn_divide_up(n, most)),
                             .together = 1,
                             .method = &cn_gemm_small};
    const size_t fitting = cn_min(32 * CN_KIB, gemm->target->local_bytes) / group(list, bytes).local_bytes;
    list->together = cn_max(1, cn_min(256 / cn_gemm_owners(list), fitting));
    return 1;
}

static bool suits(const cn_gemm *gemm) {
    const cn_product *product = gemm->product;
    const bool may_specialise = product->options && product->options->effort != CLNUM_EFFORT_QUICK,
               fills_tiles = product->m % 32 == 0 && product->n % 32 == 0 && product->k >= 32;
    if (!may_specialise || fills_tiles || product->batch == 1 || product->k == 0 ||
        cn_max(product->k, cn_max(product->m, product->n)) > LARGEST)
        return false;
    cn_gemm_tiling list[CN_MOST_TILINGS];
    tilings(gemm, list);
    return cn_gemm_fits(gemm, list);
}

static bool is_valid(const cn_gemm *gemm) {
    return gemm->tiling.each_m * gemm->tiling.each_n <= 64;
}

static void define_strides(cn_source *source, const char *name, gemm_strides strides) {
    cn_text_printf(&source->text, "#define %s_STRIDES {%ld, %ld, %ld}\n", name, strides.across, strides.along,
                   strides.batch);
}

static void define(const cn_gemm *, const cn_product *product, const cn_gemm_tiling *tiling,
                   cn_source *source) {
    cn_define(source, "TOGETHER", tiling->together);
    define_strides(source, "A", product->a.strides);
    define_strides(source, "B", product->b.strides);
    define_strides(source, "C", product->c.strides);
}

const cn_gemm_method cn_gemm_small = {
    "blas/gemm_small.cl",
    "whole small products",
    suits,
    tilings,
    group,
    nullptr,
    CN_TOGETHER,
    is_valid,
    "each_m=4 each_n=4\neach_m=2 each_n=2\neach_m=4 each_n=2\neach_m=3 each_n=6\n"
    "together=1\ntogether=2\ntogether=4\ntogether=8\ntogether=32\n",
    .define = define};
