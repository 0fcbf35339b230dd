/* Turns a matrix product into launches: panels, packing, slices of k and their sum. */
#include "blas/gemm.h"
#include "runtime/types.h"

enum { SLAB_BYTES = 3 * 2 * SPLIT_LINES * SPLIT_DEPTH, SLICE_UNIT = 32 };

typedef struct product_planner {
    const cn_target *target;
    cn_schedule *schedule;
    cn_gemm_choice choice;
} product_planner;

static void define_strides(cn_source *source, const char *name, gemm_strides strides) {
    cn_text_printf(&source->text, "#define %s_STRIDES {%ld, %ld, %ld}\n", name, strides.across, strides.along,
                   strides.batch);
}

static bool takes_bands(const cn_product *product, const cn_gemm_tiling *tiling) {
    return product->structured && tiling->method <= CN_GEMM_CPU;
}

static cn_source product_source(const product_planner *planner, const cn_gemm_tiling *tiling,
                                const cn_product *product) {
    static const char *const templates[] = {
        "blas/gemm.cl",       "blas/gemm_fp64_units.cl", "blas/gemm_cpu.cl", "blas/gemm_small.cl",
        "blas/gemm_split.cl", "blas/gemm_pack.cl",       "blas/gemm_sum.cl"};
    const clnum_type type = planner->schedule->type;
    const bool reads_factors = tiling->method != CN_GEMM_SPLIT && tiling->method != CN_GEMM_SUM;
    const bool conjugates = reads_factors && cn_types[type].complex_valued;
    cn_source source = cn_source_begin(planner->target, type, "gemm");
    source.needs_sm_90a = tiling->method == CN_GEMM_SPLIT && planner->target->inline_ptx;
    cn_source_for_groups(&source, tiling->threads, tiling->registers);
    cn_define(&source, "TILE_M", tiling->tile_m);
    cn_define(&source, "TILE_N", tiling->tile_n);
    cn_define(&source, "TILE_K", tiling->tile_k);
    cn_define(&source, "EACH_M", tiling->each_m);
    cn_define(&source, "EACH_N", tiling->each_n);
    cn_define(&source, "A_DEEP", reads_factors && cn_is_deep(product->a.strides));
    cn_define(&source, "B_DEEP", reads_factors && cn_is_deep(product->b.strides));
    cn_define(&source, "A_CONJUGATE", conjugates && product->a.conjugate);
    cn_define(&source, "B_CONJUGATE", conjugates && product->b.conjugate);
    cn_define(&source, "TRIANGLE", product->triangle.sign != 0);
    cn_define(&source, "EXTRA", (size_t)product->extra);
    if (takes_bands(product, tiling))
        cn_define(&source, "STRUCTURED", 1);
    if (tiling->stages) {
        cn_define(&source, "STAGES", tiling->stages);
        cn_define(&source, "MMA_K", tiling->mma_k);
    } else if (tiling->method == CN_GEMM_CPU) {
        cn_define_vectors(&source, planner->target, type);
        cn_define(&source, "CUTS_TILES", 1);
    } else if (tiling->method == CN_GEMM_SMALL) {
        cn_define(&source, "TOGETHER", tiling->together);
        define_strides(&source, "A", product->a.strides);
        define_strides(&source, "B", product->b.strides);
        define_strides(&source, "C", product->c.strides);
    }
    cn_include(&source, templates[tiling->method]);
    return source;
}

static void pass_coefficient(cn_step *step, const cn_coefficient *coefficient, size_t index,
                             clnum_type type) {
    if (coefficient->of_run)
        cn_pass_scalar(step, index, type);
    else
        cn_pass_number(step, coefficient->value, type);
}

static size_t slice_depth(const cn_product *product, size_t slices) {
    return slices > 1 ? cn_round_up(cn_divide_up(product->k, slices), SLICE_UNIT) : product->k;
}

typedef struct launch {
    cn_gemm_tiling tiling;
    size_t groups, slices;
    cn_place extra;
} launch;

static clnum_status add_launch(const product_planner *planner, const cn_product *product, launch own) {
    cn_schedule *schedule = planner->schedule;
    const cn_source source = product_source(planner, &own.tiling, product);
    const bool cuts_tiles = own.tiling.method == CN_GEMM_CPU;
    if (cuts_tiles) {
        cn_cut_tiles(planner->target, product, own.slices, &own.tiling);
        own.groups = cn_gemm_tiles(product, &own.tiling) * own.slices;
    }
    const gemm_shape shape = {
        (long)product->m,     (long)product->n,        (long)product->k,
        (long)product->batch, (long)own.slices,        (long)slice_depth(product, own.slices),
        product->a.strides,   product->b.strides,      product->c.strides,
        product->triangle,    (long)own.tiling.tile_m, (long)own.tiling.tile_n,
        product->bands};
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, own.groups, own.tiling.threads, &step));
    cn_pass_place(step, product->a.at);
    cn_pass_place(step, product->b.at);
    cn_pass_place(step, product->c.at);
    cn_pass_place(step, own.extra);
    pass_coefficient(step, &product->alpha, CN_ALPHA, schedule->type);
    pass_coefficient(step, &product->beta, CN_BETA, schedule->type);
    cn_pass_constant(step, &shape,
                     takes_bands(product, &own.tiling) ? sizeof shape
                     : cuts_tiles                      ? offsetof(gemm_shape, bands)
                                                       : offsetof(gemm_shape, tile_m));
    static const char *const jobs[] = {"products",
                                       "products on the fp64 matrix units",
                                       "products",
                                       "whole small products",
                                       "products on the bf16 matrix units",
                                       "splitting into bf16",
                                       "sums of slices"};
    cn_text_printf(&schedule->description,
                   "launch %zu: %s%s, tiles of %zux%zu, %zu slices, %zu groups of %zu\n",
                   schedule->step_count, jobs[own.tiling.method],
                   product->extra == EXTRA_REFUSALS ? " that could not be split" : "", own.tiling.tile_m,
                   own.tiling.tile_n, own.slices, own.groups, own.tiling.threads);
    return CLNUM_OK;
}

clnum_status cn_schedule_slice_sum(const cn_target *target, cn_product product, cn_place parts, size_t slices,
                                   cn_schedule *schedule) {
    const product_planner planner = {.target = target, .schedule = schedule};
    const long elements = (long)(product.m * product.n);
    /* Many slices are shared among the work-items of a group. */
    const cn_gemm_tiling tiling = {CN_GEMM_SUM, slices >= 16 && target->max_threads >= 256 ? 16 : 1024, 1,
                                   .threads = cn_usual_threads(target)};
    product.k = slices;
    product.a = product.b = (cn_factor){parts, {1, elements, elements * (long)slices}, false};
    return add_launch(&planner, &product,
                      (launch){tiling, cn_gemm_tiles(&product, &tiling), 1, {CN_IN_SCRATCH, 0}});
}

static size_t packed_slabs(const cn_product *product, const cn_gemm_tiling *split) {
    return (cn_divide_up(product->m, split->tile_m) + cn_divide_up(product->n, split->tile_n)) *
           cn_divide_up(product->k, split->tile_k) * product->batch;
}

static clnum_status add_split_launches(const product_planner *planner, cn_product product, size_t slices) {
    const cn_target *target = planner->target;
    cn_schedule *schedule = planner->schedule;
    const cn_gemm_tiling split = cn_split_tiling(target, schedule->type), plain = planner->choice.tiling;
    const size_t slabs = packed_slabs(&product, &split), tiles = cn_gemm_tiles(&product, &split) * slices,
                 bytes = cn_types[schedule->type].bytes;
    const cn_place packed = cn_schedule_scratch(schedule, slabs * SLAB_BYTES / bytes, bytes),
                   refusals = cn_schedule_scratch(schedule, tiles, sizeof(cl_ulong));
    cn_product packing = product, multiplying = product;
    packing.c.at = multiplying.a.at = packed;
    packing.triangle.sign = 0;
    CN_TRY(add_launch(
        planner, &packing,
        (launch){
            {CN_GEMM_PACK, split.tile_m, split.tile_n, split.tile_k, .threads = 256}, slabs, 1, refusals}));
    /* A triangle's tiles differ in work, so the device deals them out. */
    const size_t groups =
        target->inline_ptx && !product.triangle.sign ? cn_min(tiles, target->compute_units) : tiles;
    CN_TRY(add_launch(planner, &multiplying, (launch){split, groups, slices, refusals}));
    product.extra = EXTRA_REFUSALS;
    return add_launch(planner, &product,
                      (launch){plain, cn_gemm_tiles(&product, &plain) * slices, slices, refusals});
}

static clnum_status add_slices(const product_planner *planner, const cn_product *product) {
    const cn_gemm_tiling *tiling = &planner->choice.tiling;
    cn_schedule *schedule = planner->schedule;
    const size_t slices =
        product->k ? cn_divide_up(product->k, slice_depth(product, planner->choice.slices)) : 1;
    const size_t held = schedule->scratch_held, elements = product->m * product->n;
    cn_product sliced = *product;
    if (slices > 1) {
        sliced.c = (cn_factor){
            cn_schedule_scratch(schedule, elements * slices * product->batch, cn_types[schedule->type].bytes),
            {1, (long)product->m, (long)elements},
            false};
        sliced.beta = (cn_coefficient){0};
    }
    const size_t groups = tiling->method == CN_GEMM_SMALL ? cn_divide_up(product->batch, tiling->together)
                                                          : cn_gemm_tiles(product, tiling) * slices;
    CN_TRY(planner->choice.split
               ? add_split_launches(planner, sliced, slices)
               : add_launch(planner, &sliced,
                            (launch){*tiling, groups, slices,
                                     product->extra ? product->offsets : (cn_place){CN_IN_SCRATCH, 0}}));
    if (slices > 1)
        CN_TRY(cn_schedule_slice_sum(planner->target, *product, sliced.c.at, slices, schedule));
    schedule->scratch_held = held;
    return CLNUM_OK;
}

/* Halves a product until its packed copies fit their bound. */
static clnum_status add_panels(const product_planner *planner, cn_product first) {
    const cn_gemm_tiling split = cn_split_tiling(planner->target, planner->schedule->type);
    const size_t longest = cn_max(first.k, cn_max(first.m, first.n));
    if (!planner->choice.split ||
        packed_slabs(&first, &split) * SLAB_BYTES <= planner->choice.panel * CN_KIB ||
        (first.batch == 1 && longest <= SPLIT_LINES))
        return add_slices(planner, &first);
    const cn_product whole = first;
    cn_product second = whole;
    const size_t half = first.batch > 1 ? first.batch / 2 : cn_round_up(longest / 2, SPLIT_LINES);
    struct moves {
        long a, b, c;
    } moves; /* for each index that the first half takes */
    if (first.batch > 1) {
        second.batch -= first.batch = half;
        moves = (struct moves){first.a.strides.batch, first.b.strides.batch, first.c.strides.batch};
    } else if (first.k == longest) {
        second.k -= first.k = half;
        second.beta = (cn_coefficient){.value = {1, 0}};
        moves = (struct moves){first.a.strides.along, first.b.strides.along, 0};
    } else if (first.m == longest) {
        second.m -= first.m = half;
        second.triangle.diagonal -= (long)half;
        moves = (struct moves){first.a.strides.across, 0, first.c.strides.across};
    } else {
        second.n -= first.n = half;
        second.triangle.diagonal += (long)half;
        moves = (struct moves){0, first.b.strides.across, first.c.strides.along};
    }
    second.bands.a = gemm_band_from(first.bands.a, (long)(whole.m - second.m), (long)(whole.k - second.k));
    second.bands.b = gemm_band_from(first.bands.b, (long)(whole.n - second.n), (long)(whole.k - second.k));
    second.a.at.shift += (long)half * moves.a;
    second.b.at.shift += (long)half * moves.b;
    second.c.at.shift += (long)half * moves.c;
    CN_TRY(add_panels(planner, first));
    return add_panels(planner, second);
}

static cn_product transposed(cn_product product) {
    cn_product other = product;
    other.m = product.n;
    other.n = product.m;
    other.a = product.b;
    other.b = product.a;
    other.bands = (gemm_bands){product.bands.b, product.bands.a};
    other.c.strides = cn_swapped_strides(product.c.strides);
    other.triangle =
        (gemm_triangle){-product.triangle.sign, -product.triangle.diagonal, product.triangle.hermitian};
    other.extra = product.extra ? EXTRA_SWAPPED_OFFSETS : EXTRA_NONE;
    return other;
}

clnum_status cn_schedule_product(const cn_target *target, cn_product product, cn_schedule *schedule) {
    if (product.m == 0 || product.n == 0 || product.batch == 0)
        return CLNUM_OK;
    /* Kernels write down the columns of C. */
    if (product.n > 1 && (product.m == 1 || cn_is_deep(product.c.strides)))
        product = transposed(product);
    product_planner planner = {.target = target, .schedule = schedule};
    CN_TRY(cn_gemm_choose(target, &product, schedule, &planner.choice));
    return add_panels(&planner, product);
}
