/* The one-call matrix products: general, with structured factors, and into a triangle. */
#include "blas/blas.h"

clnum_status cn_schedule_update(const cn_blas *blas, clnum_scalar alpha, cn_matrix a, cn_matrix b,
                                clnum_scalar beta, cn_matrix c, const gemm_bands *bands) {
    const clnum_matrix *output = blas->given.c;
    const bool general = !output || output->structure == CLNUM_GENERAL;
    if (general && cn_columns(&c) == 1 && cn_rows(&c) > 0 && !b.lines.conjugate && !bands)
        return cn_schedule_gemv(blas, alpha, a, cn_column(b), beta, cn_column(c));
    cn_product product = {cn_rows(&c),
                          cn_columns(&c),
                          cn_columns(&a),
                          1,
                          cn_as_factor(a),
                          cn_as_factor(cn_transposed(b)),
                          cn_as_factor(c),
                          .alpha.value = alpha,
                          .beta.value = beta,
                          .structured = bands != nullptr,
                          .bands = bands ? *bands : (gemm_bands){}};
    if (!general)
        product.triangle = (gemm_triangle){output->triangle == CLNUM_LOWER ? 1 : -1,
                                           c.by_rows ? -c.lines.diagonal_at : c.lines.diagonal_at,
                                           output->structure == CLNUM_HERMITIAN};
    return cn_schedule_product(blas->target, product, blas->schedule);
}

static clnum_status add_product(const cn_blas *blas, clnum_scalar alpha, cn_matrix a, cn_matrix b,
                                clnum_scalar beta) {
    return cn_schedule_update(blas, alpha, a, b, beta, blas->c, nullptr);
}

clnum_status cn_schedule_scaling(const cn_blas *blas, clnum_scalar beta) {
    const cn_matrix *c = &blas->c;
    return add_product(blas, clnum_real(0), cn_dense(c->at, cn_rows(c), 0, cn_rows(c)),
                       cn_dense(c->at, 0, cn_columns(c), 1), beta);
}

static clnum_status check_output(const cn_blas *blas, clnum_structure first, size_t columns,
                                 const char *their_name) {
    const clnum_matrix *c = blas->given.c;
    CN_TRY(cn_check_structure("c", c, first, first ? CLNUM_HERMITIAN : CLNUM_TRIANGULAR));
    CN_TRY(cn_check_full("c", c));
    CN_TRY(cn_check_size("c: the number of rows", c->rows, "that of a", blas->given.a->rows));
    return cn_check_size("c: the number of columns", c->columns, their_name, columns);
}

static bool changes_nothing(const cn_blas *blas, clnum_scalar alpha, clnum_scalar beta) {
    return !blas->given.c->rows || !blas->given.c->columns ||
           ((cn_is(alpha, 0) || !blas->given.a->columns) && cn_is(beta, 1));
}

clnum_status cn_plan_product(const cn_blas *blas) {
    const clnum_matrix *a = blas->given.a, *b = blas->given.b;
    CN_TRY(check_output(blas, CLNUM_GENERAL, b->columns, "that of b"));
    CN_TRY(cn_check_size("b: the number of rows", b->rows, "the number of columns of a", a->columns));
    if (changes_nothing(blas, blas->alpha, blas->beta))
        return CLNUM_OK;
    if (cn_is(blas->alpha, 0) || !a->columns)
        return cn_schedule_scaling(blas, blas->beta);
    return cn_is_plain(a) && cn_is_plain(b) ? add_product(blas, blas->alpha, blas->a, blas->b, blas->beta)
                                            : cn_schedule_structured_product(blas);
}

static cn_matrix mirrored(cn_matrix matrix, bool hermitian) {
    matrix.lines.conjugate ^= hermitian;
    return cn_transposed(matrix);
}

clnum_status cn_plan_rank_k_update(const cn_blas *blas) {
    const clnum_matrix *a = blas->given.a, *b = blas->given.b;
    const bool hermitian = blas->given.c->structure == CLNUM_HERMITIAN;
    CN_TRY(check_output(blas, CLNUM_SYMMETRIC, a->rows, "the number of rows of a"));
    if (!cn_is_plain(a) || (b && !cn_is_plain(b)))
        return CN_BAD_ARGUMENT("%s: the matrix must be general and in full storage",
                               cn_is_plain(a) ? "b" : "a");
    if (b) {
        CN_TRY(cn_check_size("b: the number of rows", b->rows, "that of a", a->rows));
        CN_TRY(cn_check_size("b: the number of columns", b->columns, "that of a", a->columns));
    }
    clnum_scalar alpha = hermitian && !b ? clnum_real(blas->alpha.real) : blas->alpha;
    const clnum_scalar beta = hermitian ? clnum_real(blas->beta.real) : blas->beta;
    if (changes_nothing(blas, alpha, beta))
        return CLNUM_OK;
    CN_TRY(add_product(blas, alpha, blas->a, mirrored(b ? blas->b : blas->a, hermitian), beta));
    alpha.imaginary *= hermitian ? -1 : 1;
    return b ? add_product(blas, alpha, blas->b, mirrored(blas->a, hermitian), clnum_real(1)) : CLNUM_OK;
}
