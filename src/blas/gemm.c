/* Explicit plans of matrix products. */
#include "blas/blas.h"

#include "runtime/defaults.h"
#include "runtime/types.h"
#include "tune/effort.h"

static cn_factor declare(cn_schedule *schedule, const clnum_gemm_desc *desc, size_t index, size_t rows,
                         size_t columns) {
    static const char *const names[] = {"a", "b", "c"};
    const clnum_layout *layout = index == CN_A ? &desc->a : index == CN_B ? &desc->b : &desc->c;
    gemm_strides strides = {layout->row_stride, layout->column_stride, layout->batch_stride};
    if (!layout->row_stride && !layout->column_stride)
        strides = (gemm_strides){1, (long)rows,
                                 layout->batch_stride ? layout->batch_stride : (long)(rows * columns)};
    cn_operand *operand = cn_schedule_operand(
        schedule, index, names[index], index == CN_C ? CN_UPDATE : CN_READ, cn_types[schedule->type].bytes);
    operand->indirect = desc->indexed;
    cn_extent_add(&operand->extent, rows, strides.across);
    cn_extent_add(&operand->extent, columns, strides.along);
    cn_extent_add(&operand->extent,
                  !desc->m || !desc->n ? 0
                  : desc->indexed      ? 1
                                       : cn_max(1, desc->batch),
                  strides.batch);
    return (cn_factor){{index, 0}, index == CN_B ? cn_swapped_strides(strides) : strides, layout->conjugate};
}

static clnum_status plan_gemm(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const clnum_gemm_desc *desc = problem;
    CN_TRY(CN_CHECK_RESERVED(desc));
    schedule->type = cn_type_or(desc->type, CLNUM_F32);
    CN_TRY(cn_blas_check_type(target, schedule->type));
    if (desc->c.conjugate)
        return CN_BAD_ARGUMENT("c: only a and b can be conjugated");
    schedule->signature = CN_MATRIX_PRODUCT;
    cn_product product = {desc->m,
                          desc->n,
                          desc->k,
                          cn_max(1, desc->batch),
                          .alpha.of_run = true,
                          .beta.of_run = true,
                          .extra = desc->indexed ? EXTRA_OFFSETS : EXTRA_NONE,
                          .options = &desc->options};
    product.a = declare(schedule, desc, CN_A, desc->m, desc->k);
    product.b = declare(schedule, desc, CN_B, desc->k, desc->n);
    product.c = declare(schedule, desc, CN_C, desc->m, desc->n);
    if (desc->indexed) {
        cn_extent *triples =
            &cn_schedule_operand(schedule, CN_OFFSETS, "offsets", CN_READ, sizeof(cl_ulong))->extent;
        cn_extent_add(triples, 3, 1);
        cn_extent_add(triples, product.batch, 3);
    }
    CN_TRY(cn_schedule_check_operands(schedule, target));
    return cn_schedule_product(target, product, schedule);
}

clnum_status clnum_gemm_plan(clnum_context *context, const clnum_gemm_desc *desc, clnum_plan **plan) {
    return cn_plan_with_effort(context, plan_gemm, desc, plan);
}

clnum_status clnum_gemm_run(clnum_plan *plan, clnum_scalar alpha, clnum_array a, clnum_array b,
                            clnum_scalar beta, clnum_array c, const clnum_events *events) {
    const cn_call call = {CN_MATRIX_PRODUCT, .arrays = {a, b, c}, .scalars = {alpha, beta}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_gemm_run_indexed(clnum_plan *plan, clnum_scalar alpha, clnum_array a, clnum_array b,
                                    clnum_scalar beta, clnum_array c, clnum_array offsets,
                                    const clnum_events *events) {
    if (plan && plan->schedule.operand_count <= CN_OFFSETS)
        return CN_BAD_ARGUMENT("plan: its descriptor was not indexed");
    const cn_call call = {CN_MATRIX_PRODUCT, .arrays = {a, b, c, offsets}, .scalars = {alpha, beta}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_gemm_run_host(clnum_plan *plan, clnum_scalar alpha, const void *a, const void *b,
                                 clnum_scalar beta, void *c) {
    cn_call call = {CN_MATRIX_PRODUCT, .scalars = {alpha, beta}};
    const void *const host[CN_MAX_OPERANDS] = {a, b, c};
    return cn_plan_run_host(plan, &call, host);
}
