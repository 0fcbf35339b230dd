/* Explicit plans of matrix products. */
#include "blas/parts.h"

#include "runtime/defaults.h"
#include "runtime/parameters.h"
#include "runtime/types.h"

static cn_factor factor_of(size_t operand, const clnum_layout *layout, size_t rows, size_t columns) {
    gemm_strides strides = {cn_stride_of(layout->row_stride), cn_stride_of(layout->column_stride),
                            cn_stride_of(layout->batch_stride)};
    if (!layout->row_stride && !layout->column_stride)
        strides =
            (gemm_strides){1, (long)rows, layout->batch_stride ? strides.batch : (long)(rows * columns)};
    return (cn_factor){
        {operand, 0}, operand == CN_B ? cn_swapped_strides(strides) : strides, layout->conjugate};
}

cn_product cn_gemm_product(const clnum_gemm_desc *desc) {
    const size_t m = cn_count_or(desc->m, 0), n = cn_count_or(desc->n, 0), k = cn_count_or(desc->k, 0);
    return (cn_product){m,
                        n,
                        k,
                        cn_count_or(desc->batch, 1),
                        factor_of(CN_A, &desc->a, m, k),
                        factor_of(CN_B, &desc->b, k, n),
                        factor_of(CN_C, &desc->c, m, n),
                        .alpha.of_run = true,
                        .beta.of_run = true,
                        .extra = desc->indexed ? EXTRA_OFFSETS : EXTRA_NONE,
                        .options = &desc->options};
}

static void declare(cn_schedule *schedule, clnum_type type, const cn_product *product,
                    const cn_factor *factor, size_t across, size_t along) {
    static const char *const names[] = {"a", "b", "c"};
    const size_t index = factor->at.operand, items = product->m && product->n ? product->batch : 0;
    cn_operand *operand =
        cn_schedule_typed_operand(schedule, index, names[index], index == CN_C ? CN_UPDATE : CN_READ, type);
    operand->indirect = product->extra == EXTRA_OFFSETS;
    cn_extent_add(&operand->extent, across, factor->strides.across);
    cn_extent_add(&operand->extent, along, factor->strides.along);
    cn_extent_add(&operand->extent, operand->indirect ? cn_min(1, items) : items, factor->strides.batch);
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
    cn_include(&source, "blas/gemm_offsets.cl");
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

/* Whether the product is a factor with `lines` lines times the one line of `other`, in a form that gemv
 * takes. */
static bool suits_gemv(const cn_factor *factor, size_t lines, const cn_factor *other, size_t other_lines) {
    const gemm_strides strides = factor->strides;
    return other_lines == 1 && !other->conjugate && strides.along > 0 &&
           (lines == 1 || strides.across == 1 || (strides.across > 0 && strides.along == 1));
}

static clnum_status add_gemv(const cn_blas *blas, const cn_product *product, bool of_a) {
    const cn_factor *factor = of_a ? &product->a : &product->b, *other = of_a ? &product->b : &product->a;
    const size_t lines = of_a ? product->m : product->n, k = product->k;
    const gemm_strides strides = factor->strides;
    cn_matrix matrix = strides.along == 1
                           ? cn_transposed(cn_dense(factor->at, k, lines, cn_magnitude(strides.across)))
                           : cn_dense(factor->at, lines, k, (size_t)strides.along);
    matrix.lines.conjugate = factor->conjugate;
    cn_name_product(product, blas->schedule);
    CN_TRY(cn_parameters_apply(blas->target, nullptr, 0, product->options, blas->schedule));
    return cn_schedule_stored_gemv(
        blas, product->alpha, matrix, (cn_vector){other->at, k, other->strides.along}, product->beta,
        (cn_vector){product->c.at, lines, of_a ? product->c.strides.across : product->c.strides.along});
}

clnum_status cn_plan_gemm(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const clnum_gemm_desc *desc = problem;
    CN_TRY(CN_CHECK_RESERVED(desc));
    const clnum_type type = cn_type_or(desc->type, CLNUM_F32);
    CN_TRY(cn_blas_check_type(target, type, true));
    schedule->type = cn_compute_type(type);
    if (desc->c.conjugate)
        return CN_BAD_ARGUMENT("c: only a and b can be conjugated");
    schedule->signature = CN_MATRIX_PRODUCT;
    cn_product product = cn_gemm_product(desc);
    declare(schedule, type, &product, &product.a, product.m, product.k);
    declare(schedule, type, &product, &product.b, product.n, product.k);
    declare(schedule, type, &product, &product.c, product.m, product.n);
    if (desc->indexed) {
        cn_extent *triples =
            &cn_schedule_typed_operand(schedule, CN_OFFSETS, "offsets", CN_READ, CLNUM_U64)->extent;
        cn_extent_add(triples, 3, 1);
        cn_extent_add(triples, product.batch, 3);
    }
    CN_TRY(cn_schedule_check_operands(schedule, target));
    const bool may_be_gemv = product.batch == 1 && product.m && product.n && product.k && !desc->indexed &&
                             type == schedule->type && !cn_gives_parameters(&desc->options);
    const bool of_a = suits_gemv(&product.a, product.m, &product.b, product.n);
    if (may_be_gemv && (of_a || suits_gemv(&product.b, product.n, &product.a, product.m)))
        return add_gemv(&(cn_blas){target, schedule}, &product, of_a);
    if (desc->indexed && cn_operand_is_touched(&schedule->operands[CN_C]))
        CN_TRY(add_offset_check(target, &product, schedule));
    return cn_schedule_product(target, product, schedule);
}
