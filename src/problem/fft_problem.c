/* Transforms and convolutions as problems. */
#include "fft/fft.h"
#include "problem/problem.h"
#include "reference/line.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About this many outputs are checked, and a transform of up to this many points is checked whole. */
enum { SAMPLED_POINTS = 1 << 15, WHOLE_POINTS = 1 << 17, OUTPUTS_OF_A_LARGE_TRANSFORM = 1 << 12 };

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

static clnum_status plan(const cn_problem *problem, clnum_context *context, clnum_plan **made) {
    clnum_convolution_desc desc = {.fft = {.precision = problem->type,
                                           .batch = {problem->batch},
                                           .kind = problem->kind,
                                           .inverse = problem->inverse,
                                           .in_place = problem->in_place,
                                           .options = cn_problem_options(problem)}};
    memcpy(desc.fft.shape, problem->shape, sizeof desc.fft.shape);
    return problem->operation == CN_FFT ? clnum_fft_plan(context, &desc.fft, made)
                                        : clnum_convolution_plan(context, &desc, made);
}

static clnum_status run(const cn_problem *problem, clnum_context *context, clnum_plan *made,
                        const clnum_array *arrays) {
    (void)problem, (void)context;
    return clnum_fft_run(
        made, &(clnum_fft_arrays){.input = arrays[0], .output = arrays[1], .filter = arrays[2]}, NULL);
}

/* One item of the batch on its way through the axes. Along a transformed axis it has the indices first + j
 * step. */
typedef struct grid {
    const cn_problem *problem;
    size_t item;
    cn_complex *values; /* NULL while it is still the input */
    size_t lengths[CLNUM_MAX_RANK], first[CLNUM_MAX_RANK], step[CLNUM_MAX_RANK];
} grid;

static size_t product(const size_t *lengths, size_t from, size_t to) {
    size_t points = 1;
    for (size_t i = from; i < to; i++)
        points *= lengths[i];
    return points;
}

static cn_complex value_at(const grid *data, size_t index) {
    if (data->values)
        return data->values[index];
    const cn_problem *problem = data->problem;
    const size_t length = data->lengths[problem->rank - 1];
    const size_t row = data->item * rows_of(problem) + index / length;
    return cn_data_element(&problem->arrays[0], row * row_of(problem, false) + index % length);
}

static clnum_status transform_axis(grid *data, size_t axis, clnum_fft_kind kind, bool inverse, bool whole) {
    const size_t outer = product(data->lengths, 0, axis),
                 inner = product(data->lengths, axis + 1, data->problem->rank);
    const size_t n = data->problem->shape[axis];
    whole |= outer * inner * n <= WHOLE_POINTS;
    cn_line_transform line = {0};
    clnum_status status = cn_line_init(&line, kind, inverse, n,
                                       whole ? n : cn_max(1, OUTPUTS_OF_A_LARGE_TRANSFORM / outer / inner),
                                       cn_random_bits(axis, data->item));
    cn_complex *next = status == CLNUM_OK ? calloc(outer * line.outputs * inner, sizeof *next) : NULL;
    if (!next)
        status = CN_OUT_OF_MEMORY();
    for (size_t i = 0; i < outer * inner && status == CLNUM_OK; i++) {
        for (size_t j = 0; j < line.inputs; j++)
            cn_line_give(&line, j, value_at(data, (i / inner * line.inputs + j) * inner + i % inner));
        status = cn_line_take(&line, next + i / inner * line.outputs * inner + i % inner, inner);
    }
    data->lengths[axis] = line.outputs;
    data->first[axis] = line.first;
    data->step[axis] = line.step;
    free(data->values);
    data->values = next;
    cn_line_free(&line);
    return status;
}

static clnum_status transform(grid *data, clnum_fft_kind kind, bool inverse, bool whole) {
    const size_t last = data->problem->rank - 1;
    for (size_t i = 0; i <= last; i++) {
        const size_t axis = kind == CLNUM_C2R ? i : last - i;
        CN_TRY(transform_axis(data, axis, axis == last || kind > CLNUM_C2R ? kind : CLNUM_C2C,
                              inverse || kind == CLNUM_C2R, whole));
    }
    return CLNUM_OK;
}

static clnum_status convolve(grid *data) {
    const cn_problem *problem = data->problem;
    CN_TRY(transform(data, problem->kind, false, true));
    const long double points = product(problem->shape, 0, problem->rank);
    for (size_t i = 0; i < problem->arrays[2].count; i++) {
        const cn_complex factor = cn_data_element(&problem->arrays[2], i);
        data->values[i] =
            cn_complex_product(data->values[i], (cn_complex){factor.re / points, factor.im / points});
    }
    return transform(data, problem->kind ? CLNUM_C2R : CLNUM_C2C, true, false);
}

static clnum_status expect_item(const cn_problem *problem, size_t item, cn_expectation *expected) {
    const size_t last = problem->rank - 1;
    grid data = {.problem = problem, .item = item};
    memcpy(data.lengths, problem->shape, sizeof data.lengths);
    if (problem->kind == CLNUM_C2R)
        data.lengths[last] = row_of(problem, false);
    clnum_status status = problem->operation == CN_FFT
                              ? transform(&data, problem->kind, problem->inverse, false)
                              : convolve(&data);
    for (size_t i = 0; status == CLNUM_OK && i < product(data.lengths, 0, problem->rank); i++) {
        size_t index = item;
        for (size_t axis = 0; axis <= last; axis++) {
            const size_t j = i / product(data.lengths, axis + 1, problem->rank) % data.lengths[axis];
            index = index * (axis == last ? row_of(problem, true) : problem->shape[axis]) + data.first[axis] +
                    j * data.step[axis];
        }
        status = cn_expect(expected, index, data.values[i], INFINITY);
    }
    free(data.values);
    return status;
}

static clnum_status expect(const cn_problem *problem, cn_expectation *expected) {
    const size_t points = product(problem->shape, 0, problem->rank);
    expected->norm_bound = 1.5 * cn_unit_roundoff(problem->type) * sqrt(1 + log2((double)points)) *
                           (cn_is_smooth(points, 13) && problem->kind < CLNUM_DCT1 ? 1 : 2) *
                           (problem->operation == CN_FFT ? 1 : 3);
    const size_t items =
        cn_min(problem->batch, cn_max(points > WHOLE_POINTS ? 1 : 2, cn_min(256, SAMPLED_POINTS / points)));
    for (size_t i = 0; i < items; i++)
        CN_TRY(expect_item(problem, cn_sample_index(i, items, problem->batch), expected));
    return CLNUM_OK;
}

const cn_problem_class cn_fft_problems = {parse, plan, run, expect};
