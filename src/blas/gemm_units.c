/* How packed factors reach the matrix units: as bf16 for a float product, and as int8 for a double one. */
#include "blas/gemm_method.h"

typedef struct route {
    cn_matrix_shapes bf16, int8;
    size_t threads;
    bool by_groups; /* GROUP_UNITS of arch/unit_sums.cl */
} route;

/* In order of preference. In the first, one more warp only starts copies. */
static const route routes[] = {{CN_BF16_64X128X16, CN_INT8_64X256X32, CONSUMERS + 32, true},
                               {CN_BF16_16X8X16, CN_INT8_16X8X32, CONSUMERS, false}};

static constexpr size_t MOST_STAGES = 4;

/* Of each line, in a stage of arch/strip_stream.cl. */
static constexpr size_t STEP_BYTES = 32;

/* Local memory beside the stages. */
static constexpr size_t SPARE_BYTES = 1536;

static const route *route_of(const cn_gemm *gemm) {
    for (const route *own = routes; own < routes + CN_COUNT(routes); own++)
        if (gemm->target->matrix_shapes & (gemm->type->part == CLNUM_F32 ? own->bf16 : own->int8) &&
            gemm->target->max_threads >= own->threads)
            return own;
    return nullptr;
}

/* One stage of either method takes up to 24 KiB. */
bool cn_gemm_has_units(const cn_gemm *gemm) {
    return route_of(gemm) && gemm->target->local_bytes >= 32 * CN_KIB;
}

bool cn_gemm_uses_group_units(const cn_gemm *gemm) {
    return route_of(gemm)->by_groups;
}

cn_gemm_tiling cn_gemm_fit_to_units(const cn_gemm *gemm, cn_gemm_tiling tile, size_t lines) {
    const route *own = route_of(gemm);
    tile.threads = own->threads;
    tile.stages = own->by_groups
                      ? MOST_STAGES
                      : cn_min(MOST_STAGES, (gemm->target->local_bytes - SPARE_BYTES) / (lines * STEP_BYTES));
    return tile;
}

void cn_gemm_define_units(const cn_gemm *gemm, const cn_gemm_tiling *tiling, cn_source *source) {
    cn_define(source, "GROUP_UNITS", cn_gemm_uses_group_units(gemm));
    source->needs_sm_90a = cn_gemm_uses_group_units(gemm) && tiling->method == gemm->front.method;
}
