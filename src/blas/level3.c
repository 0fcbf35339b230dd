/* The one-call matrix products: general, with structured factors, and into a triangle. */
#include "blas/blas.h"

enum { EXPANSION_BYTES = 64 * 1024 * 1024, LEAST_PANEL = 256 };

static clnum_status add_product(const cn_blas *blas, clnum_scalar alpha, cn_matrix a, cn_matrix b,
                                clnum_scalar beta) {
    const clnum_matrix *c = blas->routine->c;
    if (c->structure == CLNUM_GENERAL && c->columns == 1 && !b.lines.conjugate)
        return cn_schedule_gemv(blas, alpha, a, cn_column(b), beta, cn_column(blas->c));
    cn_product product = cn_product_of(alpha, a, b, beta, blas->c);
    if (c->structure != CLNUM_GENERAL)
        product.triangle =
            (gemm_triangle){c->triangle == CLNUM_LOWER ? 1 : -1, 0, c->structure == CLNUM_HERMITIAN};
    return cn_schedule_product(blas->target, product, blas->schedule);
}

static bool is_plain(const clnum_matrix *matrix) {
    return matrix->structure == CLNUM_GENERAL && matrix->storage == CLNUM_FULL;
}

/* Some columns of a matrix, in full storage: where they lie, or expanded into scratch. */
static clnum_status take_columns(const cn_blas *blas, const clnum_matrix *given, size_t first, size_t count,
                                 cn_matrix *matrix) {
    const cn_matrix whole = *matrix;
    const size_t rows = cn_rows(&whole), leading = cn_round_up(rows, 4);
    if (is_plain(given)) {
        *matrix = cn_block(whole, 0, first, rows, count);
        return CLNUM_OK;
    }
    *matrix =
        cn_dense(cn_schedule_scratch(blas->schedule, leading * count, cn_types[blas->schedule->type].bytes),
                 rows, count, leading);
    return cn_schedule_expansion(blas, clnum_real(1), whole, cn_is_mirrored(given), 0, first, *matrix);
}

static clnum_status check_output(const cn_blas *blas, clnum_structure first, size_t columns,
                                 const char *their_name) {
    const clnum_matrix *c = blas->routine->c;
    CN_TRY(cn_check_structure("c", c, first, first ? CLNUM_HERMITIAN : CLNUM_TRIANGULAR));
    CN_TRY(cn_check_full("c", c));
    CN_TRY(cn_check_size("c: the number of rows", c->rows, "that of a", blas->routine->a->rows));
    return cn_check_size("c: the number of columns", c->columns, their_name, columns);
}

static bool changes_nothing(const cn_blas *blas, clnum_scalar alpha, clnum_scalar beta) {
    const cn_routine *routine = blas->routine;
    return !routine->c->rows || !routine->c->columns ||
           ((cn_is(alpha, 0) || !routine->a->columns) && cn_is(beta, 1));
}

static clnum_status plan_gemm(const cn_blas *blas) {
    const clnum_matrix *a = blas->routine->a, *b = blas->routine->b;
    CN_TRY(check_output(blas, CLNUM_GENERAL, b->columns, "that of b"));
    CN_TRY(cn_check_size("b: the number of rows", b->rows, "the number of columns of a", a->columns));
    if (changes_nothing(blas, blas->alpha, blas->beta))
        return CLNUM_OK;
    const size_t k = a->columns, lines = (is_plain(a) ? 0 : a->rows) + (is_plain(b) ? 0 : b->columns);
    const size_t panel =
        lines ? cn_max(LEAST_PANEL,
                       cn_power_below(EXPANSION_BYTES / cn_types[blas->schedule->type].bytes / lines))
              : cn_max(1, k);
    for (size_t first = 0; first == 0 || first < k; first += panel) {
        cn_matrix left = blas->a, right = cn_transposed(blas->b);
        blas->schedule->scratch_held = 0;
        CN_TRY(take_columns(blas, a, first, cn_min(panel, k - first), &left));
        CN_TRY(take_columns(blas, b, first, cn_min(panel, k - first), &right));
        CN_TRY(
            add_product(blas, blas->alpha, left, cn_transposed(right), first ? clnum_real(1) : blas->beta));
    }
    return CLNUM_OK;
}

static cn_matrix mirrored(cn_matrix matrix, bool hermitian) {
    matrix.lines.conjugate ^= hermitian;
    return cn_transposed(matrix);
}

static clnum_status plan_rank_update(const cn_blas *blas) {
    const clnum_matrix *a = blas->routine->a, *b = blas->routine->b;
    const bool hermitian = blas->routine->c->structure == CLNUM_HERMITIAN;
    CN_TRY(check_output(blas, CLNUM_SYMMETRIC, a->rows, "the number of rows of a"));
    if (!is_plain(a) || (b && !is_plain(b)))
        return CN_BAD_ARGUMENT("%s: the matrix must be general and in full storage", is_plain(a) ? "b" : "a");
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

clnum_status clnum_gemm(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                        clnum_matrix b, clnum_scalar beta, clnum_matrix c, const clnum_events *events) {
    return cn_blas_run(context,
                       &(cn_routine){plan_gemm, type, 1 << CN_C, .scalars = {alpha, beta}, &a, &b, .c = &c},
                       events);
}

clnum_status clnum_syrk(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                        clnum_scalar beta, clnum_matrix c, const clnum_events *events) {
    return cn_blas_run(
        context, &(cn_routine){plan_rank_update, type, 1 << CN_C, .scalars = {alpha, beta}, &a, .c = &c},
        events);
}

clnum_status clnum_syr2k(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                         clnum_matrix b, clnum_scalar beta, clnum_matrix c, const clnum_events *events) {
    return cn_blas_run(
        context, &(cn_routine){plan_rank_update, type, 1 << CN_C, .scalars = {alpha, beta}, &a, &b, .c = &c},
        events);
}
