/* The tiles of a product on a CPU. */
#include "blas/gemm.h"
#include "runtime/types.h"

#include <math.h>

/* Packing a line of A, or of B, takes as long as multiplying it by this many of the other's. */
static const double a_packing = 24, b_packing = 8;

size_t cn_cpu_local_bytes(const cn_gemm_tiling *tiling, size_t element_bytes) {
    return (tiling->tile_m + 8 * tiling->each_n) * (tiling->tile_k + 16) * element_bytes;
}

/* The slab of A takes part of the second-level cache, which CPU runtimes give as their local memory. */
cn_gemm_choice cn_cpu_choice(const cn_target *target, clnum_type type, const cn_product *product) {
    const size_t bytes = cn_types[type].bytes, vectors = target->vector_bytes == 32 ? 2 : 4;
    cn_gemm_tiling tiling = {CN_GEMM_CPU,
                             (target->local_bytes < CN_MIB ? 1 : 2) * CN_KIB / bytes,
                             4096,
                             256,
                             vectors * target->vector_bytes / bytes,
                             .each_n = cn_types[type].complex_valued ? 3 : 6};
    while (cn_cpu_local_bytes(&tiling, bytes) > target->local_bytes / 4 * 3 && tiling.tile_k > 16) {
        if (tiling.tile_m > tiling.each_m && 2 * tiling.tile_m * bytes >= 4 * tiling.tile_k)
            tiling.tile_m /= 2;
        else
            tiling.tile_k /= 2;
    }
    /* Small tiles would pack the same lines many times over. */
    const size_t worthwhile = cn_divide_up(product->m, 128) * cn_divide_up(product->n, 128) * product->batch;
    const size_t slices = cn_min(target->compute_units / worthwhile, product->k / 1024);
    return (cn_gemm_choice){tiling, .slices = product->extra ? 1 : cn_max(1, slices)};
}

void cn_cut_tiles(const cn_target *target, const cn_product *product, size_t slices, cn_gemm_tiling *tiling) {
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
