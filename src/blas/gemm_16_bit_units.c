/* GEMM of half precision or bfloat16 on the matrix units. */
#include "blas/gemm_method.h"

/* Two maps for the copy engine. */
static constexpr size_t GROUP_WORDS = 256 / sizeof(cl_ulong);

/* Below this many elements of C, most of a tile is wasted. */
static constexpr size_t LEAST_OUTPUTS = 4096;

/* The bound on an aligned copy of each factor. */
static constexpr size_t MOST_COPIED_BYTES = 896 * CN_MIB;

static size_t threads_of(const cn_target *target) {
    return CONSUMERS + (target->inline_ptx ? 128 : 0);
}

static bool suits(const cn_gemm *gemm) {
    const cn_product *product = gemm->product;
    return gemm->target->matrix_shapes & CN_16_BIT_64X256X16 &&
           (gemm->narrow_factors == CLNUM_F16 || gemm->narrow_factors == CLNUM_BF16) && !product->extra &&
           gemm->target->max_threads >= threads_of(gemm->target) && product->m * product->n >= LEAST_OUTPUTS;
}

static size_t tilings(const cn_gemm *gemm, cn_gemm_tiling list[CN_MOST_TILINGS]) {
    *list = (cn_gemm_tiling){256, 128, 64, 64, 2, .stages = 4, .threads = threads_of(gemm->target)};
    return 1;
}

static cn_gemm_cost cost(const cn_gemm *, const cn_gemm_tiling *) {
    return (cn_gemm_cost){14, 0, 384, 17};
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

/* The copy engine is several times as fast as the kernel's own loads. So a factor whose strides do not suit
 * it is replaced by a copy, if there is room. */
static clnum_status align(const cn_gemm *gemm, const cn_product *product, cn_factor *factor, size_t lines) {
    cn_schedule *schedule = gemm->schedule;
    const bool deep = cn_is_deep(factor->strides);
    const gemm_strides given = deep ? factor->strides : cn_swapped_strides(factor->strides);
    const size_t length = deep ? product->k : lines, rows = deep ? lines : product->k,
                 pitch = cn_divide_up(length, 8);
    const size_t matrices = given.batch ? product->batch : 1, chunks = pitch * rows * matrices;
    const long next = matrices > 1 ? given.batch : 0;
    const bool is_aligned =
        given.along == 1 && given.across > 0 && next >= 0 && (given.across | next) % 8 == 0;
    if (is_aligned || !chunks || gemm->target->splitting == CN_SPLIT_NEVER ||
        16 * chunks > cn_min(MOST_COPIED_BYTES, gemm->target->max_buffer_bytes / 4))
        return CLNUM_OK;
    const cn_place copy = cn_schedule_scratch(schedule, 8 * chunks, sizeof(cl_ushort));
    schedule->can_spare_scratch = true;
    cn_source source = cn_source_begin(gemm->target, CLNUM_U16, "gemm_align");
    cn_source_for_groups(&source, CONSUMERS, 0);
    cn_include(&source, "blas/gemm_align.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, cn_divide_up(chunks, CONSUMERS), CONSUMERS, &step));
    cn_pass_place(step, factor->at);
    cn_pass_place(step, copy);
    cn_pass_constant(step, (cl_long[4]){given.along, given.across, next}, sizeof(cl_long4));
    const size_t sizes[] = {length, pitch, rows, chunks};
    for (size_t i = 0; i < CN_COUNT(sizes); i++)
        cn_pass_constant(step, &(cl_uint){(cl_uint)sizes[i]}, sizeof(cl_uint));
    cn_text_printf(&schedule->description, "launch %zu: aligning a factor\n", schedule->step_count);
    const gemm_strides aligned = {8 * (long)pitch, 1, matrices > 1 ? 8 * (long)(pitch * rows) : 0};
    *factor = (cn_factor){copy, deep ? aligned : cn_swapped_strides(aligned), false};
    return CLNUM_OK;
}

static clnum_status add_launches(const cn_gemm *gemm, cn_product product, size_t slices) {
    const size_t tiles = cn_gemm_tiles(&product, &gemm->tiling) * slices;
    const size_t groups = gemm->target->inline_ptx ? cn_min(tiles, gemm->target->compute_units) : tiles;
    CN_TRY(align(gemm, &product, &product.a, product.m));
    CN_TRY(align(gemm, &product, &product.b, product.n));
    const cn_place maps = cn_schedule_scratch(gemm->schedule, groups * GROUP_WORDS, sizeof(cl_ulong));
    return cn_gemm_add_launch(gemm, &product, (cn_gemm_launch){gemm->tiling, slices, maps, .groups = groups});
}

const cn_gemm_method cn_gemm_16_bit_units = {"blas/gemm_16_bit_units.cl",
                                             "products on the 16-bit matrix units",
                                             suits,
                                             tilings,
                                             cn_gemm_fitted_group,
                                             cost,
                                             CN_TILES,
                                             is_valid,
                                             "slices=1\nslices=2\nslices=4\n",
                                             .define = define,
                                             .add_launches = add_launches};
