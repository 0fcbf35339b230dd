/* Trials of planned matrix products. */
#include "blas/blas.h"
#include "runtime/defaults.h"
#include "trial/trial.h"

#include <math.h>

/* Multiplications that a check may spend. */
enum { CHECKED_PRODUCTS = 1 << 22 };

static clnum_status plan(const cn_target *target, const void *trial, cn_schedule *schedule) {
    return cn_plan_gemm(target, &((const cn_trial *)trial)->gemm, schedule);
}

static size_t list_sizes(cn_trial *trial, ptrdiff_t *sizes[CN_MOST_SIZES]) {
    clnum_gemm_desc *desc = &trial->gemm;
    size_t *const lengths[] = {&desc->m, &desc->n, &desc->k, &desc->batch}, count = 0;
    clnum_layout *const layouts[] = {&desc->a, &desc->b, &desc->c};
    for (size_t i = 0; i < CN_COUNT(lengths); i++)
        sizes[count++] = (ptrdiff_t *)lengths[i];
    for (size_t i = 0; i < CN_COUNT(layouts); i++) {
        sizes[count++] = &layouts[i]->row_stride;
        sizes[count++] = &layouts[i]->column_stride;
        sizes[count++] = &layouts[i]->batch_stride;
    }
    return count;
}

/* The matrices of an indexed batch all lie as far apart as the largest needs. */
static void shape_data(const cn_trial *trial, cn_data *arrays) {
    if (!trial->gemm.indexed)
        return;
    const cn_product product = cn_gemm_product(&trial->gemm);
    const cn_factor *const factors[] = {&product.a, &product.b, &product.c};
    size_t spacing = 0;
    for (size_t i = CN_A; i <= CN_C; i++) {
        const gemm_strides strides = factors[i]->strides;
        const size_t across = i == CN_B ? product.n : product.m, along = i == CN_C ? product.n : product.k;
        arrays[i].origin = (strides.across < 0 ? across * cn_magnitude(strides.across) : 0) +
                           (strides.along < 0 ? along * cn_magnitude(strides.along) : 0);
        spacing = cn_max(spacing, arrays[i].origin + arrays[i].count);
    }
    for (size_t i = CN_A; i <= CN_C; i++)
        arrays[i].count = arrays[i].count ? spacing * product.batch : 0;
    arrays[CN_OFFSETS].pattern.triple_step = spacing;
}

static ptrdiff_t offset_of(const cn_factor *factor, size_t item, size_t across, size_t along) {
    return (ptrdiff_t)item * factor->strides.batch + (ptrdiff_t)across * factor->strides.across +
           (ptrdiff_t)along * factor->strides.along;
}

static cn_complex entry(const cn_data *arrays, const cn_factor *factor, size_t item, size_t across,
                        size_t along) {
    const cn_complex value =
        cn_data_element(&arrays[factor->at.operand], offset_of(factor, item, across, along));
    return factor->conjugate ? cn_conjugate(value) : value;
}

static void add_term(cn_complex *sum, long double *magnitude, clnum_scalar factor, cn_complex value) {
    const cn_complex term = cn_complex_product((cn_complex){factor.real, factor.imaginary}, value);
    *sum = (cn_complex){sum->re + term.re, sum->im + term.im};
    *magnitude += sqrtl(term.re * term.re + term.im * term.im);
}

static clnum_status expect(const cn_trial *trial, const cn_data *arrays, cn_expectation *expected) {
    cn_product product = cn_gemm_product(&trial->gemm);
    if (trial->gemm.indexed)
        product.a.strides.batch = product.b.strides.batch = product.c.strides.batch =
            (long)arrays[CN_OFFSETS].pattern.triple_step;
    const clnum_type type = cn_type_or(trial->gemm.type, CLNUM_F32);
    const size_t outputs = product.m * product.n * product.batch;
    const size_t count = cn_min(outputs, cn_max(8, cn_min(4096, CHECKED_PRODUCTS / cn_max(1, product.k))));
    const clnum_type computed = cn_compute_type(type);
    const double roundoff = cn_unit_roundoff(computed) * (cn_types[type].complex_valued ? 2 : 1),
                 storing = type == computed ? 0 : cn_unit_roundoff(type);
    /* A plain loop's error on random data is near 0.3 sqrt(k) roundoffs; few outputs give no such average. */
    expected->norm_bound =
        count >= 1000 ? storing + roundoff * (1 + 0.5 * sqrt((double)product.k)) : INFINITY;
    for (size_t i = 0; i < count; i++) {
        const size_t index = cn_sample_index(i, count, outputs);
        const size_t row = index % product.m, column = index / product.m % product.n,
                     item = index / product.m / product.n;
        cn_complex sum = {};
        long double magnitude = 0;
        for (size_t l = 0; l < product.k; l++)
            add_term(&sum, &magnitude, trial->alpha,
                     cn_complex_product(entry(arrays, &product.a, item, row, l),
                                        entry(arrays, &product.b, item, column, l)));
        add_term(&sum, &magnitude, trial->beta, entry(arrays, &product.c, item, row, column));
        const long double summing =
            (long double)(product.k + 8) * (roundoff * magnitude + cn_least_normal(computed));
        CN_TRY(cn_expect(expected,
                         (cn_sample){CN_C, offset_of(&product.c, item, row, column), sum,
                                     summing + storing * (fabsl(sum.re) + summing + cn_least_normal(type))}));
    }
    return CLNUM_OK;
}

const cn_trial_class cn_gemm_trials = {
    plan, nullptr, list_sizes, shape_data, expect, .options_offset = offsetof(cn_trial, gemm.options)};
