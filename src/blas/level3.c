/* Matrix products: general, with structured factors, and into a triangle. */
#include "blas/parts.h"

clnum_status cn_schedule_update(const cn_blas *blas, cn_coefficient alpha, cn_matrix a, cn_matrix b,
                                cn_coefficient beta, cn_matrix c, const gemm_bands *bands) {
    const bool general = c.structure == CLNUM_GENERAL;
    if (general && cn_columns(&c) == 1 && cn_rows(&c) > 0 && cn_items(&c) == 1 && !b.lines.conjugate &&
        !bands && !cn_narrow_type_at(blas->schedule, c.at))
        return cn_schedule_stored_gemv(blas, alpha, a, cn_column(b), beta, cn_column(c));
    cn_product product = {cn_rows(&c),
                          cn_columns(&c),
                          cn_columns(&a),
                          cn_items(&c),
                          cn_as_factor(a),
                          cn_as_factor(cn_transposed(b)),
                          cn_as_factor(c),
                          .alpha = alpha,
                          .beta = beta,
                          .structured = bands != nullptr,
                          .bands = bands ? *bands : (gemm_bands){}};
    if (!general)
        product.triangle =
            (gemm_triangle){c.upper ? -1 : 1, c.by_rows ? -c.lines.diagonal_at : c.lines.diagonal_at,
                            c.structure == CLNUM_HERMITIAN};
    return cn_schedule_product(blas->target, product, blas->schedule);
}

clnum_status cn_schedule_scaling(const cn_blas *blas, cn_coefficient beta, cn_matrix c) {
    return cn_schedule_update(blas, cn_number(0), cn_dense(c.at, cn_rows(&c), 0, cn_rows(&c)),
                              cn_dense(c.at, 0, cn_columns(&c), 1), beta, c, nullptr);
}

static bool changes_nothing(cn_coefficient alpha, const cn_matrix *a, cn_coefficient beta,
                            const cn_matrix *c) {
    return !cn_rows(c) || !cn_columns(c) || ((cn_is(alpha, 0) || !cn_columns(a)) && cn_is(beta, 1));
}

clnum_status cn_schedule_gemm(const cn_blas *blas, cn_coefficient alpha, cn_matrix a, cn_matrix b,
                              cn_coefficient beta, cn_matrix c) {
    if (changes_nothing(alpha, &a, beta, &c))
        return CLNUM_OK;
    if (cn_is(alpha, 0) || !cn_columns(&a))
        return cn_schedule_scaling(blas, beta, c);
    return cn_is_plain(&a) && cn_is_plain(&b) ? cn_schedule_update(blas, alpha, a, b, beta, c, nullptr)
                                              : cn_schedule_structured_product(blas, alpha, a, b, beta, c);
}

/* C = alpha A B^T + beta C, or with B^H and a real beta if C is Hermitian. */
static clnum_status add_rank_k(const cn_blas *blas, cn_coefficient alpha, cn_matrix a, cn_matrix b,
                               cn_coefficient beta, cn_matrix c) {
    const bool hermitian = c.structure == CLNUM_HERMITIAN;
    beta = hermitian ? cn_real_part(beta) : beta;
    if (changes_nothing(alpha, &a, beta, &c))
        return CLNUM_OK;
    return cn_schedule_update(blas, alpha, a, hermitian ? cn_adjoint(b) : cn_transposed(b), beta, c, nullptr);
}

clnum_status cn_schedule_syrk(const cn_blas *blas, cn_coefficient alpha, cn_matrix a, cn_coefficient beta,
                              cn_matrix c) {
    return add_rank_k(blas, c.structure == CLNUM_HERMITIAN ? cn_real_part(alpha) : alpha, a, a, beta, c);
}

clnum_status cn_schedule_syr2k(const cn_blas *blas, cn_coefficient alpha, cn_matrix a, cn_matrix b,
                               cn_coefficient beta, cn_matrix c) {
    CN_TRY(add_rank_k(blas, alpha, a, b, beta, c));
    return add_rank_k(blas, c.structure == CLNUM_HERMITIAN ? cn_conjugated(alpha) : alpha, b, a, cn_number(1),
                      c);
}
