/* Checks an FFT descriptor and fills in its defaults. */
#include "fft/problem.h"
#include "runtime/defaults.h"
#include "runtime/text.h"

#include <math.h>
#include <string.h>

/* Keeps products of lengths, periods and element sizes far from overflow. */
static constexpr size_t MAX_POINTS = (size_t)1 << 48;

const char *const cn_fft_kind_names[] = {"c2c",  "r2c",  "c2r",  "dct1", "dct2", "dct3",
                                         "dct4", "dst1", "dst2", "dst3", "dst4"};

static bool is_cosine_or_sine(clnum_fft_kind kind) {
    return kind >= CLNUM_DCT1 && kind <= CLNUM_DST4;
}

static clnum_status read_lengths(cn_fft_problem *problem) {
    const clnum_fft_desc *desc = problem->desc;
    for (; problem->rank < CLNUM_MAX_RANK && desc->shape[problem->rank]; problem->rank++) {
        if (cn_count_or(desc->shape[problem->rank], 0) == 0)
            return CN_BAD_ARGUMENT("shape[%zu]: an axis needs at least one element", problem->rank);
        problem->lengths[problem->dimensions++] = desc->shape[problem->rank];
    }
    if (problem->rank == 0)
        return CN_BAD_ARGUMENT("shape: the first length is 0; a transform needs at least one axis");
    for (size_t i = problem->rank; i < CLNUM_MAX_RANK; i++)
        if (desc->shape[i])
            return CN_BAD_ARGUMENT("shape: length %zu is 0, but length %zu is not", problem->rank, i);
    for (size_t i = 0; i < CLNUM_MAX_BATCH_RANK; i++) {
        if (desc->batch[i] && problem->dimensions != problem->rank + i)
            return CN_BAD_ARGUMENT("batch: length %zu is 0, which ends the list, but length %zu is not; "
                                   "clnum_count(0) means no items",
                                   problem->dimensions - problem->rank, i);
        if (desc->batch[i])
            problem->lengths[problem->dimensions++] = cn_count_or(desc->batch[i], 0);
    }
    size_t points = 1;
    for (size_t i = 0; i < problem->dimensions; i++) {
        if (__builtin_mul_overflow(points, problem->lengths[i], &points) || points > MAX_POINTS)
            return CN_BAD_ARGUMENT("shape and batch: the number of elements overflows");
        problem->input_lengths[i] = problem->output_lengths[i] = problem->lengths[i];
    }
    problem->is_empty = points == 0;
    return CLNUM_OK;
}

static clnum_status read_kinds(cn_fft_problem *problem) {
    const clnum_fft_desc *desc = problem->desc;
    if ((unsigned)desc->kind > CLNUM_DST4)
        return CN_BAD_ARGUMENT("kind: %d is not a clnum_fft_kind", (int)desc->kind);
    if (desc->inverse && desc->kind != CLNUM_C2C && desc->kind != CLNUM_C2R)
        return CN_BAD_ARGUMENT(
            "inverse: only a complex transform has a direction; plan the inverse kind instead");
    for (size_t i = 0; i < problem->rank; i++) {
        const clnum_fft_kind own = desc->axis_kinds[i];
        if (own && !(is_cosine_or_sine(own) && is_cosine_or_sine(desc->kind)))
            return CN_BAD_ARGUMENT("axis_kinds[%zu]: only cosine and sine kinds can be mixed", i);
        problem->kinds[i] = own                                                       ? own
                            : is_cosine_or_sine(desc->kind) || i == problem->rank - 1 ? desc->kind
                                                                                      : CLNUM_C2C;
        if (problem->kinds[i] == CLNUM_DCT1 && problem->lengths[i] < 2)
            return CN_BAD_ARGUMENT("shape[%zu]: a DCT-I needs at least 2 elements", i);
    }
    return CLNUM_OK;
}

static clnum_status read_scale(cn_fft_problem *problem) {
    const clnum_fft_desc *desc = problem->desc;
    if ((unsigned)desc->norm > CLNUM_ORTHONORMAL)
        return CN_BAD_ARGUMENT("norm: %d is not a clnum_fft_norm", (int)desc->norm);
    double round_trip = 1;
    for (size_t i = 0; i < problem->rank; i++) {
        const clnum_fft_kind kind = problem->kinds[i];
        const size_t n = problem->lengths[i];
        round_trip *= (double)(kind == CLNUM_DCT1 || kind == CLNUM_DST1 ? cn_fft_period(kind, n)
                               : is_cosine_or_sine(kind)                ? 2 * n
                                                                        : n);
    }
    const bool normalised = desc->norm == CLNUM_NORMALISED || problem->filtering;
    problem->scale = cn_amount_or(desc->scale, 1) / (normalised                        ? round_trip
                                                     : desc->norm == CLNUM_ORTHONORMAL ? sqrt(round_trip)
                                                                                       : 1);
    return CLNUM_OK;
}

static void contiguous_strides(const cn_fft_problem *problem, const size_t *lengths, size_t row,
                               ptrdiff_t *strides) {
    size_t stride = 1;
    for (size_t i = problem->rank; i-- > 0; stride *= i == problem->rank - 1 ? row : lengths[i])
        strides[i] = (ptrdiff_t)stride;
    for (size_t i = problem->dimensions; i-- > problem->rank; stride *= lengths[i])
        strides[i] = (ptrdiff_t)stride;
}

/* Returns whether the caller gave any stride. */
static bool read_strides(const cn_fft_problem *problem, const clnum_fft_layout *layout, cn_side *side) {
    bool given = false;
    for (size_t i = 0; i < problem->dimensions; i++) {
        const ptrdiff_t field =
            i < problem->rank ? layout->strides[i] : layout->batch_strides[i - problem->rank];
        side->strides[i] = cn_stride_of(field);
        given |= field != 0;
    }
    return given;
}

static void default_strides(const cn_fft_problem *problem, const size_t *lengths, cn_side *side) {
    const clnum_fft_desc *desc = problem->desc;
    const size_t row = lengths[problem->rank - 1];
    const bool padded = side->format.storage == STORAGE_REAL && desc->in_place &&
                        !is_cosine_or_sine(desc->kind) && !problem->filtering;
    contiguous_strides(problem, lengths, padded ? 2 * (row / 2 + 1) : row, side->strides);
}

/* In place, each line stays where it is. Between real and complex data, that takes contiguous rows. */
static clnum_status follow_input(cn_fft_problem *problem) {
    const cn_side *in = &problem->input;
    cn_side *out = &problem->output;
    const bool from_real = in->format.storage == STORAGE_REAL;
    memcpy(out->strides, in->strides, sizeof out->strides);
    if (from_real == (out->format.storage == STORAGE_REAL))
        return CLNUM_OK;
    for (size_t i = 0; i < problem->dimensions; i++) {
        const bool is_row = i == problem->rank - 1;
        if (problem->lengths[i] > 1 && (is_row ? in->strides[i] != 1 : from_real && in->strides[i] % 2))
            return CN_BAD_ARGUMENT(
                "output: give its strides; in place it can follow the input's only if rows are "
                "contiguous and an even number of reals apart");
        out->strides[i] = is_row      ? 1
                          : from_real ? in->strides[i] / 2
                                      : (ptrdiff_t)(2 * (size_t)in->strides[i]);
    }
    return CLNUM_OK;
}

static clnum_status read_layouts(cn_fft_problem *problem) {
    const clnum_fft_desc *desc = problem->desc;
    const bool real_input = desc->kind != CLNUM_C2C && desc->kind != CLNUM_C2R;
    const bool real_output = problem->filtering ? real_input : desc->kind >= CLNUM_C2R;
    if ((desc->input.split && real_input) || (desc->output.split && real_output))
        return CN_BAD_ARGUMENT("%s: real data cannot be split",
                               desc->input.split && real_input ? "input" : "output");
    cn_side *in = &problem->input, *out = &problem->output;
    const bool input_given = read_strides(problem, &desc->input, in),
               output_given = read_strides(problem, &desc->output, out);
    const bool follows = desc->in_place && !output_given;
    in->format = (cn_line_format){.storage = real_input          ? STORAGE_REAL
                                             : desc->input.split ? STORAGE_SPLIT
                                                                 : STORAGE_INTERLEAVED,
                                  .outermost = true};
    out->format =
        (cn_line_format){ARRAY_OUTPUT,
                         real_output                                            ? STORAGE_REAL
                         : desc->output.split || (follows && desc->input.split) ? STORAGE_SPLIT
                                                                                : STORAGE_INTERLEAVED,
                         .outermost = true, .scaled = problem->scale != 1};
    if (desc->in_place && (in->format.storage == STORAGE_SPLIT) != (out->format.storage == STORAGE_SPLIT))
        return CN_BAD_ARGUMENT("in_place: split data can share its place only with split data");
    cn_side plain[] = {*in, *out};
    default_strides(problem, problem->input_lengths, &plain[0]);
    default_strides(problem, problem->output_lengths, &plain[1]);
    *in = input_given ? *in : plain[0];
    *out = output_given ? *out : plain[1];
    if (follows && input_given)
        CN_TRY(follow_input(problem));
    if (memcmp(in->strides, plain[0].strides, sizeof in->strides) != 0 ||
        memcmp(out->strides, plain[1].strides, sizeof out->strides) != 0 || desc->input.split ||
        desc->output.split)
        problem->layout =
            cn_hash(out->strides, sizeof out->strides,
                    cn_hash(in->strides, sizeof in->strides, desc->input.split + 2U * desc->output.split));
    return CLNUM_OK;
}

static clnum_status read_convolution(cn_fft_problem *problem, const clnum_convolution_desc *convolution) {
    const clnum_fft_desc *desc = problem->desc;
    CN_TRY(CN_CHECK_RESERVED(convolution));
    if (desc->kind > CLNUM_R2C || desc->inverse || desc->norm)
        return CN_BAD_ARGUMENT(
            "a convolution's kind must be CLNUM_C2C or CLNUM_R2C, without inverse or norm");
    size_t *filter_lengths = problem->filter_lengths;
    for (size_t i = 0; i < problem->dimensions; i++)
        filter_lengths[i] = i < problem->rank || convolution->filter_per_item ? problem->lengths[i] : 1;
    for (size_t i = 0; i < problem->rank; i++) {
        const size_t n = problem->lengths[i], input = cn_count_or(convolution->input_shape[i], n),
                     output = cn_count_or(convolution->output_shape[i], n);
        const bool bad_input = input < 1 || input > n;
        if (bad_input || output < 1 || output > n)
            return CN_BAD_ARGUMENT("%s_shape[%zu]: %zu is not from 1 to the transform's %zu",
                                   bad_input ? "input" : "output", i, bad_input ? input : output, n);
        problem->input_lengths[i] = input;
        problem->output_lengths[i] = output;
    }
    size_t *row = &filter_lengths[problem->rank - 1];
    *row = desc->kind == CLNUM_R2C ? *row / 2 + 1 : *row;
    contiguous_strides(problem, filter_lengths, *row, problem->filter.strides);
    for (size_t i = problem->rank; i < problem->dimensions && !convolution->filter_per_item; i++)
        problem->filter.strides[i] = 0;
    problem->filtering = convolution->correlate ? FILTER_CALLER_CONJUGATE : FILTER_CALLER;
    return CLNUM_OK;
}

clnum_status cn_fft_read_problem(cn_fft_problem *problem, const clnum_fft_desc *desc,
                                 const clnum_convolution_desc *convolution) {
    problem->desc = desc;
    problem->precision = cn_type_or(desc->precision, CLNUM_F32);
    if (problem->precision != CLNUM_F32 && problem->precision != CLNUM_F64)
        return CN_BAD_ARGUMENT("precision: must be CLNUM_F32 or CLNUM_F64");
    CN_TRY(CN_CHECK_RESERVED(desc));
    CN_TRY(read_lengths(problem));
    CN_TRY(read_kinds(problem));
    const size_t last = problem->rank - 1;
    if (convolution)
        CN_TRY(read_convolution(problem, convolution));
    else if (desc->kind == CLNUM_R2C || desc->kind == CLNUM_C2R)
        (desc->kind == CLNUM_R2C ? problem->output_lengths : problem->input_lengths)[last] =
            problem->lengths[last] / 2 + 1;
    CN_TRY(read_scale(problem));
    return read_layouts(problem);
}
