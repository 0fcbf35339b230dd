/* Transforms and convolutions as problems. */
#include "fft/fft.h"
#include "fft/problem.h"
#include "problem/problem.h"

#include <math.h>
#include <string.h>

static bool is_real(const cn_problem *problem, bool output) {
    if (problem->operation == CN_CONVOLUTION)
        return problem->kind == CLNUM_R2C;
    return problem->kind > CLNUM_C2R || problem->kind == (output ? CLNUM_C2R : CLNUM_R2C);
}

/* The distance between rows. */
static size_t row_of(const cn_problem *problem, bool output) {
    const size_t n = problem->shape[problem->rank - 1];
    if (problem->operation == CN_CONVOLUTION || (problem->kind != CLNUM_R2C && problem->kind != CLNUM_C2R))
        return n;
    return !is_real(problem, output) ? n / 2 + 1 : problem->in_place ? 2 * (n / 2 + 1) : n;
}

static size_t rows_of(const cn_problem *problem) {
    size_t rows = 1;
    for (size_t i = 0; i + 1 < problem->rank; i++)
        rows *= problem->shape[i];
    return rows;
}

static clnum_status add_arrays(cn_problem *problem) {
    const size_t n = problem->shape[problem->rank - 1];
    double points = 1;
    for (size_t i = 0; i < problem->rank; i++)
        points *= (double)problem->shape[i];
    if (points > 0x1p50)
        return CN_BAD_ARGUMENT("the number of elements overflows");
    const bool convolution = problem->operation == CN_CONVOLUTION;
    problem->flops =
        (problem->kind ? 2.5 : 5) * (1 + convolution) * points * log2(points) * (double)problem->batch;
    for (int output = 0; output < 2; output++)
        CN_TRY(cn_problem_add_array(problem,
                                    is_real(problem, output) ? problem->type : cn_complex_of(problem->type),
                                    rows_of(problem) * row_of(problem, output), problem->batch, !output));
    if (convolution)
        CN_TRY(cn_problem_add_array(problem, cn_complex_of(problem->type), rows_of(problem),
                                    problem->kind ? n / 2 + 1 : n, true));
    if (problem->kind == CLNUM_C2R || (convolution && problem->kind))
        problem->arrays[convolution ? 2 : 0].pattern.real_row = n > 2 ? n : 0;
    problem->operands[2] = CN_FILTER;
    problem->output = 1;
    return CLNUM_OK;
}

static clnum_status parse(cn_words *words, cn_problem *problem) {
    const bool convolution = problem->operation == CN_CONVOLUTION;
    if (problem->type > CLNUM_F64)
        return CN_BAD_ARGUMENT("a transform's type is its precision, f32 or f64");
    size_t kind;
    CN_TRY(cn_parse_choice(words, 2, "kind", cn_fft_kind_names, convolution ? 2 : CN_COUNT(cn_fft_kind_names),
                           &kind));
    problem->kind = (clnum_fft_kind)kind;
    CN_TRY(cn_parse_shape(words, 3, kind == CLNUM_DCT1 ? 2 : 1, problem));
    CN_TRY(cn_parse_count(words, "batch", &problem->batch));
    problem->in_place = cn_parse_flag(words, "inplace");
    problem->inverse =
        !convolution && (kind == CLNUM_C2C || kind == CLNUM_C2R) && cn_parse_flag(words, "inverse");
    return add_arrays(problem);
}

static cn_trial trial_of(const cn_problem *problem) {
    clnum_convolution_desc desc = {.fft = {.precision = problem->type,
                                           .batch = {problem->batch},
                                           .kind = problem->kind,
                                           .inverse = problem->inverse,
                                           .in_place = problem->in_place,
                                           .options = cn_problem_options(problem)}};
    memcpy(desc.fft.shape, problem->shape, sizeof desc.fft.shape);
    return (cn_trial){problem->operation == CN_FFT ? &cn_fft_trials : &cn_convolution_trials,
                      .convolution = desc};
}

static clnum_status run(const cn_problem *problem, clnum_context *context, clnum_plan *made,
                        const clnum_array *arrays) {
    (void)problem, (void)context;
    return clnum_fft_run(
        made, &(clnum_fft_arrays){.input = arrays[0], .output = arrays[1], .filter = arrays[2]}, NULL);
}

const cn_problem_class cn_fft_problems = {parse, trial_of, run};
