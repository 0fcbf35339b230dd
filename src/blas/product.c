/* Turns a matrix product into launches: panels, packing, slices of k and their sum. */
#include "blas/gemm_method.h"

static constexpr size_t SLICE_UNIT = 32;

/* Panels are whole tiles of the packing methods. */
static constexpr size_t PANEL_UNIT = SPLIT_LINES;

/* The bound on the float sums that stand in for a narrow C. */
static constexpr size_t MOST_WIDENED_BYTES = 64 * CN_MIB;

clnum_type cn_narrow_type_at(const cn_schedule *schedule, cn_place place) {
    const clnum_type type =
        place.operand == CN_IN_SCRATCH ? CLNUM_DEFAULT_TYPE : schedule->operands[place.operand].type;
    return cn_types[type].widened ? type : CLNUM_DEFAULT_TYPE;
}

static void define_format(cn_source *source, const char *name, clnum_type narrow) {
    if (narrow)
        cn_source_name(source, name, cn_types[narrow].name);
}

static bool takes_bands(const cn_product *product, const cn_gemm_tiling *tiling) {
    return product->structured && tiling->method->takes_bands;
}

static cn_source product_source(const cn_gemm *gemm, const cn_gemm_tiling *tiling,
                                const cn_product *product) {
    const clnum_type type = gemm->schedule->type;
    const bool reads_factors = !tiling->method->ignores_layout;
    const bool conjugates = reads_factors && cn_types[type].complex_valued;
    cn_source source = cn_source_begin(gemm->target, type, "gemm");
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
    cn_define(&source, "REFUSED_ROWS", gemm->split ? gemm->front.tile_m : 1);
    define_format(&source, "FACTOR_FORMAT", gemm->narrow_factors);
    define_format(&source, "RESULT_FORMAT", cn_narrow_type_at(gemm->schedule, product->c.at));
    cn_define_ratios(&source, product->alpha, product->beta);
    if (takes_bands(product, tiling))
        cn_define(&source, "STRUCTURED", 1);
    if (tiling->stages) {
        cn_define(&source, "STAGES", tiling->stages);
        cn_define(&source, "MMA_K", tiling->mma_k);
    }
    if (tiling->method->define)
        tiling->method->define(gemm, product, tiling, &source);
    cn_include(&source, tiling->method->template_name);
    return source;
}

static size_t slice_depth(const cn_gemm *gemm, const cn_product *product, size_t slices) {
    const size_t unit = gemm->narrow_factors ? 2 * SLICE_UNIT : SLICE_UNIT;
    return slices > 1 ? cn_round_up(cn_divide_up(product->k, slices), unit) : product->k;
}

clnum_status cn_gemm_add_launch(const cn_gemm *gemm, const cn_product *product, cn_gemm_launch own) {
    cn_schedule *schedule = gemm->schedule;
    const cn_source source = product_source(gemm, &own.tiling, product);
    const cn_gemm_method *method = own.tiling.method;
    if (method->cut_tiles)
        method->cut_tiles(gemm->target, product, own.slices, &own.tiling);
    if (own.groups == 0)
        own.groups =
            cn_divide_up(cn_gemm_tiles(product, &own.tiling) * own.slices, cn_max(1, own.tiling.together));
    const gemm_shape shape = {
        (long)product->m,     (long)product->n,        (long)product->k,
        (long)product->batch, (long)own.slices,        (long)slice_depth(gemm, product, own.slices),
        product->a.strides,   product->b.strides,      product->c.strides,
        product->triangle,    (long)own.tiling.tile_m, (long)own.tiling.tile_n,
        product->bands};
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, own.groups, own.tiling.threads, &step));
    cn_pass_place(step, product->a.at);
    cn_pass_place(step, product->b.at);
    cn_pass_place(step, product->c.at);
    cn_pass_place(step, own.extra);
    cn_pass_coefficient(step, product->alpha, CN_ALPHA, schedule->type);
    cn_pass_coefficient(step, product->beta, CN_BETA, schedule->type);
    cn_pass_constant(step, &shape,
                     takes_bands(product, &own.tiling) ? sizeof shape
                     : method->cut_tiles               ? offsetof(gemm_shape, bands)
                                                       : offsetof(gemm_shape, tile_m));
    cn_pass_ratios(step, product->alpha, product->beta);
    if (own.last_argument)
        cn_pass_constant(step, own.last_argument, own.last_bytes);
    cn_text_printf(
        &schedule->description, "launch %zu: %s%s, tiles of %zux%zu, %zu slices, %zu groups of %zu\n",
        schedule->step_count, method->job, product->extra == EXTRA_REFUSALS ? " that could not be split" : "",
        own.tiling.tile_m, own.tiling.tile_n, own.slices, own.groups, own.tiling.threads);
    return CLNUM_OK;
}

clnum_status cn_schedule_slice_sum(const cn_target *target, cn_product product, cn_place parts, size_t slices,
                                   cn_schedule *schedule) {
    static const cn_gemm_method sum = {"blas/gemm_sum.cl", "sums of slices", .ignores_layout = true};
    const cn_gemm gemm = {target, .schedule = schedule};
    const long elements = (long)(product.m * product.n);
    /* Many slices are shared among the work-items of a group. */
    const cn_gemm_tiling tiling = {slices >= 16 && target->max_threads >= 256 ? 16 : 1024, 1,
                                   .threads = cn_usual_threads(target), .method = &sum};
    product.k = slices;
    product.a = product.b = (cn_factor){parts, {1, elements, elements * (long)slices}, false};
    return cn_gemm_add_launch(&gemm, &product, (cn_gemm_launch){tiling, 1, .extra = {CN_IN_SCRATCH, 0}});
}

static bool widens_c(const cn_gemm *gemm) {
    return gemm->narrow_factors && gemm->tiling.method->sums_in_c && gemm->product->k;
}

static clnum_status add_slices(const cn_gemm *gemm, const cn_product *product) {
    cn_schedule *schedule = gemm->schedule;
    const size_t slices = product->k ? cn_divide_up(product->k, slice_depth(gemm, product, gemm->slices)) : 1;
    const size_t mark = cn_scratch_mark(schedule), elements = product->m * product->n;
    cn_product sliced = *product;
    const bool sums_apart = slices > 1 || widens_c(gemm);
    if (sums_apart) {
        sliced.c = (cn_factor){
            cn_schedule_scratch(schedule, elements * slices * product->batch, cn_types[schedule->type].bytes),
            {1, (long)product->m, (long)elements},
            false};
        sliced.beta = cn_number(0);
    }
    const cn_place extra = product->extra ? product->offsets : (cn_place){CN_IN_SCRATCH, 0};
    const cn_gemm_method *method = gemm->split ? gemm->front.method : gemm->tiling.method;
    CN_TRY(method->add_launches
               ? method->add_launches(gemm, sliced, slices)
               : cn_gemm_add_launch(gemm, &sliced, (cn_gemm_launch){gemm->tiling, slices, .extra = extra}));
    if (sums_apart)
        CN_TRY(cn_schedule_slice_sum(gemm->target, *product, sliced.c.at, slices, schedule));
    cn_scratch_release(schedule, mark);
    return CLNUM_OK;
}

static bool fits_scratch(const cn_gemm *gemm, const cn_product *product) {
    if (gemm->split)
        return gemm->front.method->packed_bytes(gemm, product) <= gemm->panel * CN_KIB;
    return !widens_c(gemm) ||
           product->m * product->n * product->batch * gemm->type->bytes <= MOST_WIDENED_BYTES;
}

/* Halves a product until its scratch fits the bound. */
static clnum_status add_panels(const cn_gemm *gemm, cn_product first) {
    const size_t depth = gemm->narrow_factors ? 0 : first.k; /* a narrow C is rounded only once */
    const size_t longest = cn_max(depth, cn_max(first.m, first.n));
    if (fits_scratch(gemm, &first) || (first.batch == 1 && longest <= PANEL_UNIT))
        return add_slices(gemm, &first);
    const cn_product whole = first;
    cn_product second = whole;
    const size_t half = first.batch > 1 ? first.batch / 2 : cn_round_up(longest / 2, PANEL_UNIT);
    struct moves {
        long a, b, c;
    } moves; /* for each index that the first half takes */
    if (first.batch > 1) {
        second.batch -= first.batch = half;
        moves = (struct moves){first.a.strides.batch, first.b.strides.batch, first.c.strides.batch};
    } else if (depth == longest) {
        second.k -= first.k = half;
        second.beta = cn_number(1);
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
    CN_TRY(add_panels(gemm, first));
    return add_panels(gemm, second);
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
    cn_gemm gemm = {target, schedule, &product, &cn_types[schedule->type],
                    .narrow_factors = cn_narrow_type_at(schedule, product.a.at)};
    CN_TRY(cn_gemm_choose(&gemm));
    return add_panels(&gemm, product);
}
