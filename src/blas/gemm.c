/* Explicit plans of matrix products. */
#include "blas/blas.h"

#include "runtime/defaults.h"
#include "runtime/types.h"
#include "tune/effort.h"

static gemm_strides strides_of(const clnum_layout *layout, size_t rows, size_t columns) {
    const long batch = cn_stride_of(layout->batch_stride);
    if (layout->row_stride || layout->column_stride)
        return (gemm_strides){cn_stride_of(layout->row_stride), cn_stride_of(layout->column_stride), batch};
    return (gemm_strides){1, (long)rows, layout->batch_stride ? batch : (long)(rows * columns)};
}

static cn_factor declare(cn_schedule *schedule, const cn_product *product, size_t index,
                         const clnum_layout *layout) {
    static const char *const names[] = {"a", "b", "c"};
    const size_t rows = index == CN_B ? product->k : product->m,
                 columns = index == CN_A ? product->k : product->n;
    const size_t items = product->m && product->n ? product->batch : 0;
    const gemm_strides strides = strides_of(layout, rows, columns);
    cn_operand *operand = cn_schedule_operand(
        schedule, index, names[index], index == CN_C ? CN_UPDATE : CN_READ, cn_types[schedule->type].bytes);
    operand->indirect = product->extra == EXTRA_OFFSETS;
    cn_extent_add(&operand->extent, rows, strides.across);
    cn_extent_add(&operand->extent, columns, strides.along);
    cn_extent_add(&operand->extent, operand->indirect ? cn_min(1, items) : items, strides.batch);
    return (cn_factor){{index, 0}, index == CN_B ? cn_swapped_strides(strides) : strides, layout->conjugate};
}

/* The products read a checked copy of the offsets, which not even a C that lies on the original can change.
 */
static clnum_status add_offset_check(const cn_target *target, cn_product *product, cn_schedule *schedule) {
    CN_TRY(cn_schedule_fault_flag(
        schedule, "offsets: a matrix of the batch lies outside its buffer, so that product was skipped"));
    product->offsets = cn_schedule_scratch(schedule, 3 * product->batch, sizeof(cl_ulong));
    const size_t threads = cn_usual_threads(target), span = threads > 1 ? threads : 4096;
    cn_source source = cn_source_begin(target, schedule->type, "gemm_offsets");
    cn_source_for_groups(&source, threads, 0);
    cn_define(&source, "SPAN", span);
    cn_include(&source, "gemm_offsets.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(schedule, source, cn_divide_up(product->batch, span), threads, &step));
    for (size_t index = CN_A; index <= CN_C; index++) {
        cn_extent *extent = &schedule->operands[index].extent;
        cn_pass_operand(step, index, 0);
        cn_pass_room(step, index);
        cn_pass_constant(step, &(gemm_reach){extent->lowest, extent->highest}, sizeof(gemm_reach));
        extent->lowest = 0; /* the host cannot tell whether the offsets make room for negative strides */
    }
    cn_pass_operand(step, CN_OFFSETS, 0);
    cn_pass_place(step, product->offsets);
    cn_pass_size(step, product->batch);
    cn_pass_size(step, product->k);
    cn_pass_scalar(step, CN_ALPHA, schedule->type);
    cn_pass_table(step, schedule->fault_table);
    cn_text_printf(&schedule->description, "launch %zu: checking the offsets\n", schedule->step_count);
    return CLNUM_OK;
}

static clnum_status plan_gemm(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const clnum_gemm_desc *desc = problem;
    CN_TRY(CN_CHECK_RESERVED(desc));
    schedule->type = cn_type_or(desc->type, CLNUM_F32);
    CN_TRY(cn_blas_check_type(target, schedule->type));
    if (desc->c.conjugate)
        return CN_BAD_ARGUMENT("c: only a and b can be conjugated");
    schedule->signature = CN_MATRIX_PRODUCT;
    cn_product product = {cn_count_or(desc->m, 0),
                          cn_count_or(desc->n, 0),
                          cn_count_or(desc->k, 0),
                          cn_count_or(desc->batch, 1),
                          .alpha.of_run = true,
                          .beta.of_run = true,
                          .extra = desc->indexed ? EXTRA_OFFSETS : EXTRA_NONE,
                          .options = &desc->options};
    product.a = declare(schedule, &product, CN_A, &desc->a);
    product.b = declare(schedule, &product, CN_B, &desc->b);
    product.c = declare(schedule, &product, CN_C, &desc->c);
    if (desc->indexed) {
        cn_extent *triples =
            &cn_schedule_operand(schedule, CN_OFFSETS, "offsets", CN_READ, sizeof(cl_ulong))->extent;
        cn_extent_add(triples, 3, 1);
        cn_extent_add(triples, product.batch, 3);
    }
    CN_TRY(cn_schedule_check_operands(schedule, target));
    if (desc->indexed && cn_operand_is_touched(&schedule->operands[CN_C]))
        CN_TRY(add_offset_check(target, &product, schedule));
    return cn_schedule_product(target, product, schedule);
}

static clnum_status check_indexing(const clnum_plan *plan, bool indexed) {
    /* The executor names what else is wrong with a plan. */
    if (!plan || plan->schedule.signature != CN_MATRIX_PRODUCT ||
        indexed == (plan->schedule.operand_count > CN_OFFSETS))
        return CLNUM_OK;
    return indexed ? CN_BAD_ARGUMENT("plan: its descriptor was not indexed")
                   : CN_BAD_ARGUMENT(
                         "plan: its descriptor was indexed, so it is run with clnum_gemm_run_indexed");
}

clnum_status clnum_gemm_plan(clnum_context *context, const clnum_gemm_desc *desc, clnum_plan **plan) {
    return cn_plan_with_effort(context, plan_gemm, desc, plan);
}

clnum_status clnum_gemm_run(clnum_plan *plan, clnum_scalar alpha, clnum_array a, clnum_array b,
                            clnum_scalar beta, clnum_array c, const clnum_events *events) {
    CN_TRY(check_indexing(plan, false));
    const cn_call call = {CN_MATRIX_PRODUCT, .arrays = {a, b, c}, .scalars = {alpha, beta}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_gemm_run_indexed(clnum_plan *plan, clnum_scalar alpha, clnum_array a, clnum_array b,
                                    clnum_scalar beta, clnum_array c, clnum_array offsets,
                                    const clnum_events *events) {
    CN_TRY(check_indexing(plan, true));
    const cn_call call = {CN_MATRIX_PRODUCT, .arrays = {a, b, c, offsets}, .scalars = {alpha, beta}};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_gemm_run_host(clnum_plan *plan, clnum_scalar alpha, const void *a, const void *b,
                                 clnum_scalar beta, void *c) {
    CN_TRY(check_indexing(plan, false));
    cn_call call = {CN_MATRIX_PRODUCT, .scalars = {alpha, beta}};
    const void *const host[CN_MAX_OPERANDS] = {a, b, c};
    return cn_plan_run_host(plan, &call, host);
}
