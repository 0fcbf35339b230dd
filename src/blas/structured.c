/* Products with a symmetric, triangular, banded or packed factor. A narrow band is multiplied where it lies;
 * anything else is expanded, a panel of k at a time. */
#include "blas/parts.h"

static constexpr size_t EXPANSION_BYTES = 64 * 1024 * 1024;
static constexpr size_t LEAST_PANEL = 256;
static constexpr size_t MOST_NARROW_TERMS = 16;

/* A is seen as m x k, and B as n x k. */
typedef struct factor {
    cn_matrix matrix;
    gemm_band band;
    size_t width; /* of a banded one; else SIZE_MAX */
} factor;

static factor factor_of(cn_matrix matrix) {
    const gemm_band band = cn_band_of(&matrix);
    return (factor){matrix, band,
                    matrix.storage == CLNUM_BANDED ? (size_t)(band.highest - band.lowest + 1) : SIZE_MAX};
}

static clnum_status add_narrow_product(const cn_blas *blas, cn_coefficient alpha, const factor *a,
                                       const factor *b, cn_coefficient beta, const cn_matrix *c) {
    cn_schedule *schedule = blas->schedule;
    const factor *left = c->by_rows ? b : a, *right = c->by_rows ? a : b;
    const size_t threads = cn_usual_threads(blas->target), span = threads > 1 ? threads : 4096;
    cn_source source = cn_blas_source(blas, "gemm_narrow", threads);
    cn_define(&source, "SPAN", span);
    cn_define_ratios(&source, alpha, beta);
    cn_include(&source, "blas/gemm_narrow.cl");
    cn_step *step = nullptr;
    CN_TRY(
        cn_schedule_step(schedule, source, cn_divide_up(cn_rows(c) * cn_columns(c), span), threads, &step));
    cn_pass_place(step, left->matrix.at);
    cn_pass_place(step, right->matrix.at);
    cn_pass_place(step, c->at);
    cn_pass_number(step, alpha.value, schedule->type);
    cn_pass_number(step, beta.value, schedule->type);
    cn_pass_constant(step, &left->matrix.lines, sizeof(blas_lines));
    cn_pass_constant(step, &right->matrix.lines, sizeof(blas_lines));
    cn_pass_constant(step, &c->lines, sizeof(blas_lines));
    cn_pass_constant(step, &(gemm_bands){left->band, right->band}, sizeof(gemm_bands));
    cn_pass_constant(step, (cl_int[]){left->matrix.by_rows, right->matrix.by_rows}, sizeof(cl_int2));
    cn_pass_ratios(step, alpha, beta);
    return CLNUM_OK;
}

/* Some columns of a factor, without the rows that have no element in them. */
typedef struct panel {
    size_t first_row;
    cn_matrix matrix; /* in full storage: where it lies, or expanded into scratch */
    gemm_band band;
} panel;

static clnum_status take_panel(const cn_blas *blas, const factor *whole, size_t first, size_t count,
                               panel *taken) {
    const size_t height = cn_rows(&whole->matrix), above = (size_t)whole->band.highest;
    const size_t top = cn_min(height, first - cn_min(first, above)),
                 rows = cn_min(height, first + count + cn_magnitude(whole->band.lowest)) - top,
                 leading = cn_round_up(rows, 4);
    *taken = (panel){top, cn_block(whole->matrix, top, first, rows, count),
                     gemm_band_from(whole->band, (long)top, (long)first)};
    if (cn_is_plain(&whole->matrix))
        return CLNUM_OK;
    taken->matrix =
        cn_dense(cn_schedule_scratch(blas->schedule, leading * count, cn_types[blas->schedule->type].bytes),
                 rows, count, leading);
    return cn_schedule_copy_matrix(blas, cn_number(1), whole->matrix, top, first, taken->matrix);
}

static size_t expanded_rows(const factor *whole) {
    const size_t rows = cn_rows(&whole->matrix);
    return cn_is_plain(&whole->matrix) ? 0 : cn_min(rows, 2 * cn_min(rows, whole->width));
}

/* Whether its expansion has zeros that stand for nothing, in whole elements or in imaginary parts. */
static bool has_gaps(const factor *whole) {
    return whole->matrix.storage == CLNUM_BANDED || whole->matrix.structure > CLNUM_SYMMETRIC;
}

static clnum_status add_panels(const cn_blas *blas, cn_coefficient alpha, const factor *a, const factor *b,
                               cn_coefficient beta, const cn_matrix *c) {
    const size_t k = cn_columns(&a->matrix), bytes = cn_types[blas->schedule->type].bytes;
    const size_t fitting = EXPANSION_BYTES / bytes / cn_max(1, expanded_rows(a) + expanded_rows(b));
    const size_t depth = cn_max(LEAST_PANEL, cn_power_below(cn_min(fitting, cn_min(a->width, b->width))));
    const size_t mark = cn_scratch_mark(blas->schedule);
    for (size_t first = 0; first < k; first += depth, beta = cn_number(1)) {
        panel left, right;
        CN_TRY(take_panel(blas, a, first, cn_min(depth, k - first), &left));
        CN_TRY(take_panel(blas, b, first, cn_min(depth, k - first), &right));
        const size_t m = cn_rows(&left.matrix), n = cn_rows(&right.matrix);
        if (first == 0 && (m < cn_rows(c) || n < cn_columns(c))) {
            CN_TRY(cn_schedule_scaling(blas, beta, *c));
            beta = cn_number(1);
        }
        const gemm_bands bands = {left.band, right.band};
        CN_TRY(cn_schedule_update(blas, alpha, left.matrix, cn_transposed(right.matrix), beta,
                                  cn_block(*c, left.first_row, right.first_row, m, n),
                                  has_gaps(a) || has_gaps(b) ? &bands : nullptr));
        cn_scratch_release(blas->schedule, mark);
    }
    return CLNUM_OK;
}

clnum_status cn_schedule_structured_product(const cn_blas *blas, cn_coefficient alpha, cn_matrix a,
                                            cn_matrix b, cn_coefficient beta, cn_matrix c) {
    const factor left = factor_of(a), right = factor_of(cn_transposed(b));
    const bool narrow = cn_min(left.width, right.width) <= MOST_NARROW_TERMS;
    return (narrow ? add_narrow_product : add_panels)(blas, alpha, &left, &right, beta, &c);
}
