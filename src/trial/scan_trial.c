/* Trials of scans and reductions. */
#include "runtime/defaults.h"
#include "scan/scan.h"
#include "trial/trial.h"

#include <float.h>
#include <math.h>

enum { SAMPLED_OUTPUTS = 4096, WHOLE_LENGTH = 1 << 17 };

#define CUSTOM_SUM(operand)                                                                                  \
    "typedef element accumulator;\n"                                                                         \
    "accumulator identity(void) { return 0; }\n"                                                             \
    "accumulator combine(accumulator a, accumulator b) { return (" operand ")a + (" operand ")b; }"

const char *cn_custom_sum(clnum_type type) {
    return cn_types[type].floating ? CUSTOM_SUM("element") : CUSTOM_SUM("ulong");
}

static clnum_status plan_scan(const cn_target *target, const void *trial, cn_schedule *schedule) {
    return cn_plan_scan(target, &((const cn_trial *)trial)->scan, schedule);
}

static clnum_status plan_reduction(const cn_target *target, const void *trial, cn_schedule *schedule) {
    return cn_plan_reduction(target, &((const cn_trial *)trial)->scan, schedule);
}

/* A trial's only initial value. */
static const unsigned char zero[sizeof(cl_double2)];

static void stand_in(cn_trial *trial) {
    clnum_scan_desc *desc = &trial->scan;
    if (desc->op == CLNUM_CUSTOM) {
        const size_t bytes = desc->accumulator_bytes;
        desc->type = desc->accumulator = bytes > 4 ? CLNUM_U64 : CLNUM_U32;
        desc->accumulator_bytes = cn_types[desc->type].bytes;
        desc->source = cn_custom_sum(desc->type);
    }
    if (desc->map) {
        desc->type = cn_type_or(desc->accumulator, cn_compute_type(desc->type));
        desc->item_bytes = 0;
        desc->map = "accumulator map(item x, long index) { return x; }";
    }
    desc->initial = desc->initial ? zero : nullptr;
    if (desc->segments == CLNUM_BY_OFFSETS)
        desc->segment_count = desc->length;
}

static size_t list_sizes(cn_trial *trial, ptrdiff_t *sizes[CN_MOST_SIZES]) {
    clnum_scan_desc *desc = &trial->scan;
    ptrdiff_t *const all[] = {(ptrdiff_t *)&desc->length, (ptrdiff_t *)&desc->segment_count,
                              (ptrdiff_t *)&desc->batch,  &desc->input.stride,
                              &desc->input.line_stride,   &desc->output.stride,
                              &desc->output.line_stride};
    for (size_t i = 0; i < CN_COUNT(all); i++)
        sizes[i] = all[i];
    return CN_COUNT(all);
}

/* Offsets and keys are both the start of the segment that holds the element of that index; most segments
 * between such offsets are empty. Segments are short enough that neighbouring keys differ in their lowest
 * byte. */
static void shape_data(const cn_trial *trial, cn_data *arrays) {
    const clnum_scan_desc *desc = &trial->scan;
    if (desc->op == CLNUM_CUSTOM)
        for (cn_data *data = arrays + CN_INPUT; data <= arrays + CN_OUTPUT; data++)
            *data =
                (cn_data){desc->type, data->count * cn_types[data->type].bytes / desc->accumulator_bytes,
                          data->pattern, data->origin * cn_types[data->type].bytes / desc->accumulator_bytes};
    arrays[CN_MARKS].pattern.mean_segment =
        trial->mean_segment ? trial->mean_segment : cn_min(100, 1 + desc->length / 8);
    arrays[CN_MARKS].pattern.numbered = desc->segments != CLNUM_BY_FLAGS;
}

/* A descriptor without defaults, and its data. */
typedef struct scan_job {
    clnum_scan_desc desc;
    const cn_data *arrays;
    cn_expectation *expected;
} scan_job;

__extension__ typedef __int128 wide;

/* Elements `first` up to `end` of a line, as the exact integers that they are made from. */
typedef struct running {
    size_t line, first, end, where;
    wide value, imaginary;
    cn_complex product;
    double magnitude;
} running;

static running start(const scan_job *job, size_t line, size_t first) {
    const cn_type *type = &cn_types[job->desc.accumulator];
    const int bits = type->floating ? 65 : 8 * (int)type->bytes - type->is_signed;
    const wide top = ((wide)1 << bits) - 1, bottom = type->is_signed ? -top - 1 : 0;
    const wide identities[] = {0, 1, top, bottom, -1, 0, 0, top + 1, bottom - 1};
    if (job->desc.initial)
        return (running){line, first, first, .where = SIZE_MAX};
    return (running){line, first, first, SIZE_MAX, identities[job->desc.op], .product = {1, 0}};
}

static wide combined(clnum_operator op, wide a, wide b) {
    switch (op) {
    case CLNUM_SUM: return a + b;
    case CLNUM_PRODUCT:
        return (uint64_t)a * (uint64_t)b; // NOLINT(bugprone-misplaced-widening-cast): it wraps
    case CLNUM_AND: return a & b;
    case CLNUM_OR: return a | b;
    case CLNUM_XOR: return a ^ b;
    case CLNUM_MIN:
    case CLNUM_ARGMIN: return b < a ? b : a;
    default: return b > a ? b : a;
    }
}

static void absorb(const scan_job *job, running *state, size_t end) {
    const cn_data *input = &job->arrays[CN_INPUT];
    const cn_type type = cn_types[job->desc.type];
    const cn_pattern pattern = {.seed = input->pattern.seed};
    const clnum_lines lines = job->desc.input;
    const clnum_operator op = job->desc.op;
    const int width = cn_random_width(job->desc.type);
    running own = *state;
    for (; own.end < end; own.end++) {
        const ptrdiff_t offset = (ptrdiff_t)own.line * lines.line_stride + (ptrdiff_t)own.end * lines.stride;
        const size_t index = input->origin + (size_t)offset;
        const int64_t number = cn_random_number(pattern, index << type.complex_valued, width);
        const wide value =
            type.is_signed ? (wide)number : (wide)((uint64_t)number & UINT64_MAX >> (64 - width));
        const wide next = combined(op, own.value, value);
        own.where = next != own.value ? own.end : own.where;
        own.value = next;
        own.magnitude += type.is_signed ? fabs((double)number) : (double)(uint64_t)value;
        if (type.complex_valued) {
            const int64_t other = cn_random_number(pattern, 2 * index + 1, width);
            own.imaginary += other;
            own.magnitude += fabs((double)other);
        }
        if (op == CLNUM_PRODUCT && cn_types[job->desc.accumulator].floating &&
            fabsl(own.product.re) + fabsl(own.product.im) > 0x1p-2000L)
            own.product = cn_complex_product(own.product, cn_data_element(input, offset));
    }
    *state = own;
}

static clnum_status expect_state(const scan_job *job, const running *state, ptrdiff_t index) {
    const clnum_type type = job->desc.accumulator;
    const clnum_operator op = job->desc.op;
    const long double unit = cn_random_unit(job->desc.type), roundoff = cn_unit_roundoff(type);
    const size_t count = state->end - state->first;
    cn_sample sample = {CN_OUTPUT, index,
                        .value = {(long double)state->value * unit, (long double)state->imaginary * unit}};
    if (op == CLNUM_ARGMIN || op == CLNUM_ARGMAX) {
        sample.value = (cn_complex){state->where, 0};
    } else if (!cn_types[type].floating) {
        sample.value = cn_element_value(type, &(uint64_t){(uint64_t)state->value});
    } else if (op == CLNUM_PRODUCT) {
        const long double size = hypotl(state->product.re, state->product.im);
        if (!(size < FLT_MAX / 2))
            return CLNUM_OK; /* integers soon overflow */
        sample.value = state->product;
        sample.tolerance = 4 * count * roundoff * size + 1e3L * (cn_is_double(type) ? DBL_MIN : FLT_MIN);
    } else if (op == CLNUM_SUM) {
        sample.tolerance =
            (16 + log2((double)cn_max(1, job->desc.length))) * roundoff * state->magnitude * unit;
    } else if (count || job->desc.initial) {
        sample.value.re = cn_is_double(type) ? (double)sample.value.re : (float)sample.value.re;
    } else {
        sample.value.re = op == CLNUM_MIN ? INFINITY : -INFINITY;
    }
    return cn_expect(job->expected, sample);
}

static clnum_status expect_segment(const scan_job *job, size_t segment, size_t first, size_t end) {
    running state = start(job, 0, first);
    absorb(job, &state, end);
    return expect_state(job, &state, (ptrdiff_t)segment * job->desc.output.stride);
}

/* Checks the sampled segments, and the next that is not empty. */
static clnum_status expect_between_offsets(const scan_job *job) {
    const size_t n = job->desc.segment_count, count = cn_min(n, SAMPLED_OUTPUTS);
    const cn_pattern offsets = job->arrays[CN_MARKS].pattern;
    for (size_t i = 0, segment = 0; i < count; i++) {
        segment = cn_max(segment, cn_sample_index(i, count, n));
        for (bool sampled = true, empty = true; empty && segment < n; segment++, sampled = false) {
            const size_t first = cn_segment_start(offsets, segment),
                         end = cn_segment_start(offsets, segment + 1);
            empty = first == end;
            if (sampled || !empty)
                CN_TRY(expect_segment(job, segment, first, end));
        }
    }
    return CLNUM_OK;
}

/* One result for each run that flags or keys mark, and their number. */
static clnum_status expect_runs(const scan_job *job) {
    const cn_data *marks = &job->arrays[CN_MARKS];
    const size_t n = job->desc.length;
    size_t runs = 0;
    for (size_t first = 0, end = 1; end <= n; end++) {
        if (end < n && cn_segment_start(marks->pattern, end) == first)
            continue;
        if (runs < SAMPLED_OUTPUTS || end == n) {
            CN_TRY(expect_segment(job, runs, first, end));
            if (job->desc.segments == CLNUM_BY_KEYS)
                CN_TRY(
                    cn_expect(job->expected, (cn_sample){CN_KEYS, (ptrdiff_t)runs,
                                                         .value = cn_data_element(marks, (ptrdiff_t)first)}));
        }
        first = end;
        runs++;
    }
    return cn_expect(job->expected, (cn_sample){CN_MARK_COUNT, .value = {runs, 0}});
}

static clnum_status expect_lines(const scan_job *job, bool scan) {
    const clnum_scan_desc *desc = &job->desc;
    const size_t n = desc->length;
    const size_t lines = cn_min(desc->batch, cn_max(2, cn_min(256, WHOLE_LENGTH / cn_max(1, n))));
    const size_t count = !scan ? 1 : n * desc->batch <= WHOLE_LENGTH ? n : cn_min(n, SAMPLED_OUTPUTS / lines);
    const clnum_lines layout = scan ? desc->output : (clnum_lines){0, desc->output.stride};
    for (size_t l = 0; l < lines; l++) {
        running state = start(job, cn_sample_index(l, lines, desc->batch), 0);
        for (size_t i = 0; i < count; i++) {
            const size_t at = scan ? cn_sample_index(i, count, n) : 0;
            const size_t first = desc->segments ? cn_segment_start(job->arrays[CN_MARKS].pattern, at) : 0;
            if (first != state.first)
                state = start(job, state.line, first);
            absorb(job, &state, scan ? at + !desc->exclusive : n);
            CN_TRY(expect_state(job, &state,
                                (ptrdiff_t)state.line * layout.line_stride + (ptrdiff_t)at * layout.stride));
        }
    }
    return CLNUM_OK;
}

static clnum_status expect(const cn_trial *trial, const cn_data *arrays, cn_expectation *expected) {
    const bool scan = trial->methods == &cn_scan_trials;
    scan_job job = {cn_scan_without_defaults(&trial->scan, scan), arrays, expected};
    clnum_scan_desc *desc = &job.desc;
    desc->type = cn_type_or(desc->type, CLNUM_F32);
    desc->accumulator = cn_type_or(desc->accumulator, cn_compute_type(desc->type));
    desc->op = desc->op == CLNUM_CUSTOM ? CLNUM_SUM : desc->op;
    expected->norm_bound = INFINITY;
    if (scan || !desc->segments)
        return expect_lines(&job, scan);
    return desc->segments == CLNUM_BY_OFFSETS ? expect_between_offsets(&job) : expect_runs(&job);
}

const cn_trial_class cn_scan_trials = {plan_scan,  stand_in,
                                       list_sizes, shape_data,
                                       expect,     .options_offset = offsetof(cn_trial, scan.options)},
                     cn_reduction_trials = {
                         plan_reduction, stand_in, list_sizes,
                         shape_data,     expect,   .options_offset = offsetof(cn_trial, scan.options)};
