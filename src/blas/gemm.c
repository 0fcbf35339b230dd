/* Plans and runs matrix products. */
#include "blas/gemm.h"

#include "runtime/types.h"

typedef struct factor {
    size_t operand;
    bool conjugate;
} factor;

static gemm_strides declare(cn_schedule *schedule, size_t index, const clnum_layout *layout, size_t rows,
                            size_t columns, size_t batch) {
    static const char *const names[] = {"a", "b", "c"};
    gemm_strides strides = {layout->row_stride, layout->column_stride, layout->batch_stride};
    if (!layout->row_stride && !layout->column_stride)
        strides = (gemm_strides){1, (long)rows,
                                 layout->batch_stride ? layout->batch_stride : (long)(rows * columns)};
    cn_extent *extent =
        &cn_schedule_operand(schedule, index, names[index], index == CN_C ? CN_UPDATE : CN_READ,
                             cn_types[schedule->type].bytes)
             ->extent;
    cn_extent_add(extent, rows, strides.across);
    cn_extent_add(extent, columns, strides.along);
    cn_extent_add(extent, batch, strides.batch);
    return strides;
}

static gemm_strides transposed(gemm_strides strides) {
    return (gemm_strides){strides.along, strides.across, strides.batch};
}

static bool is_deep(gemm_strides strides) {
    return cn_magnitude(strides.along) - 1 < cn_magnitude(strides.across) - 1;
}

static cn_source product_source(const cn_target *target, clnum_type type, const cn_gemm_tiling *tiling,
                                const gemm_shape *shape, const factor *factors) {
    static const char *const templates[] = {"gemm.cl", "gemm_fp64_units.cl", "gemm_cpu.cl"};
    const bool complex_valued = cn_types[type].complex_valued;
    cn_source source = cn_source_begin(target, type, "gemm");
    cn_source_for_groups(&source, tiling->threads, tiling->registers);
    cn_define(&source, "TILE_M", tiling->tile_m);
    cn_define(&source, "TILE_N", tiling->tile_n);
    cn_define(&source, "TILE_K", tiling->tile_k);
    cn_define(&source, "EACH_M", tiling->each_m);
    cn_define(&source, "EACH_N", tiling->each_n);
    cn_define(&source, "STAGES", tiling->stages);
    cn_define(&source, "MMA_K", tiling->mma_k);
    cn_define(&source, "WIDTH", target->vector_bytes / cn_types[cn_types[type].part].bytes);
    cn_define(&source, "A_DEEP", is_deep(shape->a));
    cn_define(&source, "B_DEEP", is_deep(shape->b));
    cn_define(&source, "A_CONJUGATE", factors[0].conjugate && complex_valued);
    cn_define(&source, "B_CONJUGATE", factors[1].conjugate && complex_valued);
    cn_include(&source, templates[tiling->method]);
    return source;
}

clnum_status cn_plan_gemm(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const clnum_gemm_desc *desc = problem;
    CN_TRY(CN_CHECK_RESERVED(desc));
    CN_TRY(cn_target_check_type(target, desc->type));
    if (!cn_types[desc->type].floating)
        return CN_BAD_ARGUMENT("type: a matrix product takes f32, f64, cf32 or cf64, not %s",
                               cn_types[desc->type].name);
    if (desc->c.conjugate)
        return CN_BAD_ARGUMENT("c: only a and b can be conjugated");
    schedule->signature = CN_MATRIX_PRODUCT;
    schedule->type = desc->type;
    const size_t batch = cn_max(1, desc->batch), used = desc->m && desc->n ? batch : 0;
    gemm_shape shape = {.m = (long)desc->m,
                        .n = (long)desc->n,
                        .k = (long)desc->k,
                        .slices = 1,
                        .slice_depth = (long)desc->k};
    shape.a = declare(schedule, CN_A, &desc->a, desc->m, desc->k, used);
    shape.b = transposed(declare(schedule, CN_B, &desc->b, desc->k, desc->n, used));
    shape.c = declare(schedule, CN_C, &desc->c, desc->m, desc->n, used);
    CN_TRY(cn_schedule_check_operands(schedule, target));
    if (!used)
        return CLNUM_OK;
    /* Kernels write down the columns of C; a row-major product is the transposed one. */
    const bool swapped = desc->n > 1 && (desc->m == 1 || is_deep(shape.c));
    const factor factors[3] = {
        {CN_B, desc->b.conjugate}, {CN_A, desc->a.conjugate}, {CN_B, desc->b.conjugate}};
    const factor *order = factors + !swapped;
    if (swapped)
        shape = (gemm_shape){shape.n, shape.m, shape.k, 1, shape.k, shape.b, shape.a, transposed(shape.c)};

    cn_gemm_tiling tiling;
    CN_TRY(cn_gemm_choose_tiling(target, desc->type, &shape, batch, &desc->options, schedule, &tiling));
    const size_t tiles =
        cn_divide_up((size_t)shape.m, tiling.tile_m) * cn_divide_up((size_t)shape.n, tiling.tile_n);
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, product_source(target, desc->type, &tiling, &shape, order),
                            tiles * batch, tiling.threads, &step));
    cn_pass_operand(step, order[0].operand, 0);
    cn_pass_operand(step, order[1].operand, 0);
    cn_pass_operand(step, CN_C, 0);
    cn_pass_scalar(step, CN_ALPHA, desc->type);
    cn_pass_scalar(step, CN_BETA, desc->type);
    cn_pass_constant(step, &shape, sizeof shape);
    cn_text_printf(&schedule->description, "tiles: %zu of %zux%zu, in groups of %zu%s\n", tiles * batch,
                   tiling.tile_m, tiling.tile_n, tiling.threads,
                   tiling.method == CN_GEMM_FP64_UNITS ? ", on the fp64 matrix units" : "");
    return CLNUM_OK;
}

clnum_status clnum_gemm_plan(clnum_context *context, const clnum_gemm_desc *desc, clnum_plan **plan) {
    return cn_plan_create(context, cn_plan_gemm, desc, plan);
}

clnum_status clnum_gemm_run(clnum_plan *plan, clnum_scalar alpha, clnum_array a, clnum_array b,
                            clnum_scalar beta, clnum_array c, const clnum_events *events) {
    const cn_call call = {CN_MATRIX_PRODUCT, {a, b, c}, {alpha, beta}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_gemm_run_host(clnum_plan *plan, clnum_scalar alpha, const void *a, const void *b,
                                 clnum_scalar beta, void *c) {
    cn_call call = {CN_MATRIX_PRODUCT, .scalars = {alpha, beta}};
    const void *const host[CN_MAX_OPERANDS] = {a, b, c};
    return cn_plan_run_host(plan, &call, host);
}
