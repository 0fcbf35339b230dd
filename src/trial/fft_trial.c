/* Trials of transforms and convolutions, in any layout. */
#include "fft/factor.h"
#include "fft/fft.h"
#include "fft/problem.h"
#include "reference/line.h"
#include "runtime/defaults.h"
#include "trial/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* About this many outputs are checked, and a transform of up to this many points is checked whole. */
enum { SAMPLED_POINTS = 1 << 15, WHOLE_POINTS = 1 << 17, OUTPUTS_OF_A_LARGE_TRANSFORM = 1 << 12 };

static clnum_status plan_fft(const cn_target *target, const void *trial, cn_schedule *schedule) {
    return cn_plan_fft(target, &((const cn_trial *)trial)->fft, schedule);
}

static clnum_status plan_convolution(const cn_target *target, const void *trial, cn_schedule *schedule) {
    return cn_plan_convolution(target, &((const cn_trial *)trial)->convolution, schedule);
}

static void stand_in(cn_trial *trial) {
    clnum_fft_desc *desc = &trial->fft;
    desc->load_hook = desc->load_hook ? "#define load_hook(value, index, data) (value)" : nullptr;
    desc->store_hook = desc->store_hook ? "#define store_hook(value, index, data) (value)" : nullptr;
    desc->scale = cn_amount_or(desc->scale, 1) == 1 ? 1 : 0.75;
}

static size_t list_sizes(cn_trial *trial, ptrdiff_t *sizes[CN_MOST_SIZES]) {
    size_t count = 0;
    for (size_t i = 0; i < CLNUM_MAX_BATCH_RANK; i++)
        sizes[count++] = (ptrdiff_t *)&trial->fft.batch[i];
    for (size_t i = 0; i < CLNUM_MAX_RANK && trial->fft.options.effort == CLNUM_EFFORT_QUICK; i++)
        sizes[count++] = (ptrdiff_t *)&trial->fft.shape[i];
    return count;
}

/* One item of the batch on its way through the axes. Along a transformed axis it has the indices first + j
 * step. */
typedef struct grid {
    const cn_fft_problem *problem;
    const cn_data *arrays;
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

/* An element of the input, the output or the filter. */
typedef struct element {
    bool exists;
    ptrdiff_t offset;
    long double weight;
} element;

/* An orthonormal cosine or sine transform weights the ends that have no mirror image. */
static bool is_weighted(clnum_fft_kind kind, size_t j, size_t length, bool output) {
    const bool first = j == 0, last = j == length - 1;
    return (kind == CLNUM_DCT1 && (first || last)) || (kind == (output ? CLNUM_DCT2 : CLNUM_DCT3) && first) ||
           (kind == (output ? CLNUM_DST2 : CLNUM_DST3) && last);
}

static element locate(const grid *data, size_t index, const cn_side *side, const size_t *stored) {
    const cn_fft_problem *problem = data->problem;
    const bool output = side == &problem->output;
    element found = {true, 0, 1};
    for (size_t i = problem->dimensions, item = data->item; i-- > problem->rank; item /= problem->lengths[i])
        found.offset += (ptrdiff_t)(item % problem->lengths[i]) * side->strides[i];
    for (size_t axis = problem->rank; axis-- > 0; index /= data->lengths[axis]) {
        const size_t j = data->first[axis] + index % data->lengths[axis] * data->step[axis];
        found.exists &= j < stored[axis];
        found.offset += (ptrdiff_t)j * side->strides[axis];
        if (problem->desc->norm == CLNUM_ORTHONORMAL &&
            is_weighted(problem->kinds[axis], j, problem->lengths[axis], output))
            found.weight *= sqrtl(output ? 0.5L : 2);
    }
    return found;
}

static cn_complex value_at(const grid *data, size_t index) {
    if (data->values)
        return data->values[index];
    const cn_side *input = &data->problem->input;
    const element at = locate(data, index, input, data->problem->input_lengths);
    if (!at.exists)
        return (cn_complex){};
    cn_complex value = cn_data_element(&data->arrays[CN_INPUT], at.offset);
    if (input->format.storage == STORAGE_SPLIT)
        value.im = cn_data_element(&data->arrays[CN_INPUT_IMAGINARY], at.offset).re;
    return (cn_complex){at.weight * value.re, at.weight * value.im};
}

static clnum_status transform_axis(grid *data, size_t axis, clnum_fft_kind kind, bool inverse, bool whole) {
    const size_t outer = product(data->lengths, 0, axis),
                 inner = product(data->lengths, axis + 1, data->problem->rank);
    const size_t n = data->problem->lengths[axis];
    whole |= outer * inner * n <= WHOLE_POINTS;
    cn_line_transform line = {};
    clnum_status status = cn_line_init(&line, kind, inverse, n,
                                       whole ? n : cn_max(1, OUTPUTS_OF_A_LARGE_TRANSFORM / outer / inner),
                                       cn_random_bits(axis, data->item));
    cn_complex *next = status == CLNUM_OK ? calloc(outer * line.outputs * inner, sizeof *next) : nullptr;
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

/* `back` undoes a convolution's forward transform. A real axis is the first on the way from reals, and the
 * last on the way to them. */
static clnum_status transform(grid *data, bool back, bool whole) {
    const cn_fft_problem *problem = data->problem;
    const size_t last = problem->rank - 1;
    const bool to_real = problem->kinds[last] == (back ? CLNUM_R2C : CLNUM_C2R);
    for (size_t i = 0; i <= last; i++) {
        const size_t axis = to_real ? i : last - i;
        CN_TRY(transform_axis(data, axis, to_real && axis == last ? CLNUM_C2R : problem->kinds[axis],
                              back || to_real || problem->desc->inverse, whole));
    }
    return CLNUM_OK;
}

static clnum_status convolve(grid *data) {
    const cn_fft_problem *problem = data->problem;
    CN_TRY(transform(data, false, true));
    for (size_t i = 0; i < product(data->lengths, 0, problem->rank); i++) {
        const cn_complex factor = cn_data_element(&data->arrays[CN_FILTER],
                                                  locate(data, i, &problem->filter, data->lengths).offset);
        data->values[i] = cn_complex_product(
            data->values[i], problem->filtering == FILTER_CALLER_CONJUGATE ? cn_conjugate(factor) : factor);
    }
    return transform(data, true, false);
}

static clnum_status expect_element(const grid *data, size_t index, cn_expectation *expected) {
    const cn_fft_problem *problem = data->problem;
    const element at = locate(data, index, &problem->output, problem->output_lengths);
    const cn_complex value =
        cn_complex_product(data->values[index], (cn_complex){at.weight * problem->scale, 0});
    if (!at.exists)
        return CLNUM_OK;
    if (problem->output.format.storage != STORAGE_SPLIT)
        return cn_expect(expected, (cn_sample){CN_OUTPUT, at.offset, value, INFINITY});
    CN_TRY(cn_expect(expected, (cn_sample){CN_OUTPUT, at.offset, {value.re, 0}, INFINITY}));
    return cn_expect(expected, (cn_sample){CN_OUTPUT_IMAGINARY, at.offset, {value.im, 0}, INFINITY});
}

static clnum_status expect_item(grid data, cn_expectation *expected) {
    const cn_fft_problem *problem = data.problem;
    for (size_t axis = 0; axis < problem->rank; axis++) {
        data.lengths[axis] = (problem->filtering ? problem->lengths : problem->input_lengths)[axis];
        data.step[axis] = 1;
    }
    clnum_status status = problem->filtering ? convolve(&data) : transform(&data, false, false);
    for (size_t i = 0; status == CLNUM_OK && i < product(data.lengths, 0, problem->rank); i++)
        status = expect_element(&data, i, expected);
    free(data.values);
    return status;
}

static clnum_status expect(const cn_trial *trial, const cn_data *arrays, cn_expectation *expected) {
    cn_fft_problem problem = {};
    CN_TRY(cn_fft_read_problem(&problem, &trial->fft,
                               trial->methods == &cn_convolution_trials ? &trial->convolution : nullptr));
    const size_t points = product(problem.lengths, 0, problem.rank),
                 batch = product(problem.lengths, problem.rank, problem.dimensions);
    expected->norm_bound = 1.5 * cn_unit_roundoff(problem.precision) * sqrt(1 + log2((double)points)) *
                           (cn_is_smooth(points, 13) && trial->fft.kind < CLNUM_DCT1 ? 1 : 2) *
                           (problem.filtering ? 3 : 1);
    const size_t items =
        cn_min(batch, cn_max(points > WHOLE_POINTS ? 1 : 2, cn_min(256, SAMPLED_POINTS / points)));
    for (size_t i = 0; i < items; i++)
        CN_TRY(expect_item((grid){&problem, arrays, .item = cn_sample_index(i, items, batch)}, expected));
    return CLNUM_OK;
}

const cn_trial_class cn_fft_trials = {plan_fft, stand_in, list_sizes,
                                      nullptr,  expect,   .options_offset = offsetof(cn_trial, fft.options)},
                     cn_convolution_trials = {
                         plan_convolution, stand_in, list_sizes,
                         nullptr,          expect,   .options_offset = offsetof(cn_trial, fft.options)};
