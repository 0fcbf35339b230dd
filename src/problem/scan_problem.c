/* Scans and reductions as problems. */
#include "problem/problem.h"
#include "scan/scan.h"

#include <float.h>
#include <math.h>

enum { MARKS = 2, SAMPLED_OUTPUTS = 4096, WHOLE_LENGTH = 1 << 17 };

static bool finds_index(const cn_problem *problem) {
    return problem->op == CLNUM_ARGMIN || problem->op == CLNUM_ARGMAX;
}

/* The custom operator is a sum, written as a caller would. */
static clnum_operator built_in(const cn_problem *problem) {
    return problem->op == CLNUM_CUSTOM ? CLNUM_SUM : problem->op;
}

#define CUSTOM_SUM(operand)                                                                                  \
    "typedef element accumulator;\n"                                                                         \
    "accumulator identity(void) { return 0; }\n"                                                             \
    "accumulator combine(accumulator a, accumulator b) { return (" operand ")a + (" operand ")b; }"

/* A scan's segments start at flags. A reduction's lie between offsets, one for each element: the start of the
 * segment that holds it. So all but one in `segment` are empty. */
static bool has_offsets(const cn_problem *problem) {
    return problem->segment && problem->operation == CN_REDUCE;
}

static clnum_status parse(cn_words *words, cn_problem *problem) {
    size_t op;
    CN_TRY(cn_parse_choice(words, 2, "operator", cn_operator_names, CN_COUNT(cn_operator_names), &op));
    problem->op = (clnum_operator)op;
    CN_TRY(cn_parse_shape(words, 3, 0, problem));
    if (problem->rank != 1)
        return CN_BAD_ARGUMENT("the size is one length");
    const bool scan = problem->operation == CN_SCAN;
    const size_t n = problem->shape[0];
    CN_TRY(cn_parse_count(words, "batch", &problem->batch));
    CN_TRY(cn_parse_count(words, "segment", &problem->segment));
    problem->columns = cn_parse_flag(words, "columns");
    problem->reproducible = !scan && cn_parse_flag(words, "reproducible");
    problem->exclusive = scan && cn_parse_flag(words, "exclusive");
    problem->in_place = scan && !finds_index(problem) && cn_parse_flag(words, "inplace");
    problem->flops = (double)n * (double)problem->batch;
    CN_TRY(cn_problem_add_array(problem, problem->type, n, problem->batch, true));
    CN_TRY(cn_problem_add_array(problem, finds_index(problem) ? CLNUM_U64 : problem->type,
                                scan || problem->segment ? n : 1, problem->batch, false));
    if (problem->segment) {
        CN_TRY(cn_problem_add_array(problem, scan ? CLNUM_U8 : CLNUM_U64, scan ? n : n + 1, 1, true));
        problem->arrays[MARKS].pattern.numbered = !scan;
        problem->arrays[MARKS].pattern.mean_segment = cn_min(problem->segment, SIZE_MAX / 4);
    }
    problem->output = 1;
    return CLNUM_OK;
}

static clnum_lines lines_of(const cn_problem *problem) {
    return problem->columns ? (clnum_lines){(ptrdiff_t)problem->batch, 1}
                            : (clnum_lines){1, (ptrdiff_t)problem->shape[0]};
}

static clnum_status plan(const cn_problem *problem, clnum_context *context, clnum_plan **made) {
    const bool scan = problem->operation == CN_SCAN;
    clnum_scan_desc desc = {problem->type,
                            problem->op,
                            problem->shape[0],
                            problem->exclusive,
                            problem->reproducible,
                            .batch = problem->batch,
                            .input = lines_of(problem),
                            .output = scan ? lines_of(problem) : (clnum_lines){0},
                            .segments = problem->segment ? CLNUM_BY_FLAGS : CLNUM_UNSEGMENTED,
                            .options = cn_problem_options(problem)};
    if (has_offsets(problem)) {
        desc.segments = CLNUM_BY_OFFSETS;
        desc.segment_count = desc.length;
    }
    if (problem->op == CLNUM_CUSTOM) {
        desc.source = cn_types[problem->type].floating ? CUSTOM_SUM("element") : CUSTOM_SUM("ulong");
        desc.accumulator_bytes = cn_types[problem->type].bytes;
    }
    return (scan ? clnum_scan_plan : clnum_reduce_plan)(context, &desc, made);
}

static clnum_status run(const cn_problem *problem, clnum_context *context, clnum_plan *made,
                        const clnum_array *arrays) {
    (void)problem, (void)context;
    return clnum_scan_run(made, &(clnum_scan_arrays){arrays[0], arrays[1], .marks = arrays[MARKS]}, NULL);
}

__extension__ typedef __int128 wide;

/* Elements `first` up to `end` of a line, as the exact integers that they are made from. */
typedef struct running {
    size_t line, first, end, where;
    wide value, imaginary;
    cn_complex product;
    double magnitude;
} running;

static running start(const cn_problem *problem, size_t line, size_t first) {
    const int sign = cn_types[problem->type].is_signed;
    const wide top = ((wide)1 << (cn_random_width(problem->type) - sign)) - 1, bottom = sign ? -top - 1 : 0;
    const wide identities[] = {0, 1, top, bottom, -1, 0, 0, top + 1, bottom - 1};
    return (running){line, first, first, SIZE_MAX, identities[built_in(problem)], .product = {1, 0}};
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

static void absorb(const cn_problem *problem, running *state, size_t end) {
    const cn_type type = cn_types[problem->type];
    const cn_pattern pattern = {.seed = problem->arrays[0].pattern.seed};
    const clnum_lines lines = lines_of(problem);
    const int width = cn_random_width(problem->type);
    running own = *state;
    for (; own.end < end; own.end++) {
        const size_t index = own.line * (size_t)lines.line_stride + own.end * (size_t)lines.stride;
        const int64_t number = cn_random_number(pattern, index << type.complex_valued, width);
        const wide next =
            combined(built_in(problem), own.value,
                     type.is_signed ? (wide)number : (wide)((uint64_t)number & UINT64_MAX >> (64 - width)));
        own.where = next != own.value ? own.end : own.where;
        own.value = next;
        own.magnitude += fabs((double)number);
        if (type.complex_valued) {
            const int64_t other = cn_random_number(pattern, 2 * index + 1, width);
            own.imaginary += other;
            own.magnitude += fabs((double)other);
        }
        if (problem->op == CLNUM_PRODUCT && type.floating &&
            fabsl(own.product.re) + fabsl(own.product.im) > 0x1p-2000L)
            own.product = cn_complex_product(own.product, cn_data_element(&problem->arrays[0], index));
    }
    *state = own;
}

static clnum_status expect_state(const cn_problem *problem, const running *state, size_t index,
                                 cn_expectation *expected) {
    const long double unit = cn_random_unit(problem->type), roundoff = cn_unit_roundoff(problem->type);
    const cn_complex value = {(long double)state->value * unit, (long double)state->imaginary * unit};
    const size_t count = state->end - state->first;
    if (finds_index(problem))
        return cn_expect(expected, index, (cn_complex){state->where, 0}, 0);
    if (!cn_types[problem->type].floating)
        return cn_expect(expected, index,
                         cn_element_value(problem->type, &(uint64_t){(uint64_t)state->value}), 0);
    if (problem->op == CLNUM_PRODUCT)
        return cn_expect(expected, index, state->product,
                         3 * count * roundoff * hypotl(state->product.re, state->product.im) +
                             1e3L * (cn_is_double(problem->type) ? DBL_MIN : FLT_MIN));
    if (built_in(problem) != CLNUM_SUM)
        return cn_expect(expected, index,
                         count ? value : (cn_complex){problem->op == CLNUM_MIN ? INFINITY : -INFINITY, 0}, 0);
    return cn_expect(expected, index, value,
                     (16 + log2((double)cn_max(1, problem->shape[0]))) * roundoff * state->magnitude * unit);
}

/* Checks the sampled segments, and the next that is not empty. */
static clnum_status expect_segments(const cn_problem *problem, cn_expectation *expected) {
    const size_t n = problem->shape[0], count = cn_min(n, SAMPLED_OUTPUTS);
    const cn_pattern offsets = problem->arrays[MARKS].pattern;
    for (size_t i = 0, segment = 0; i < count; i++) {
        segment = cn_max(segment, cn_sample_index(i, count, n));
        for (bool sampled = true, empty = true; empty && segment < n; segment++, sampled = false) {
            running state = start(problem, 0, cn_segment_start(offsets, segment));
            absorb(problem, &state, cn_segment_start(offsets, segment + 1));
            empty = state.end == state.first;
            if (sampled || !empty)
                CN_TRY(expect_state(problem, &state, segment, expected));
        }
    }
    return CLNUM_OK;
}

static clnum_status expect(const cn_problem *problem, cn_expectation *expected) {
    const size_t n = problem->shape[0], outputs = problem->arrays[1].count;
    const bool scan = problem->operation == CN_SCAN;
    const size_t lines = cn_min(problem->batch, cn_max(2, cn_min(256, WHOLE_LENGTH / cn_max(1, n))));
    const size_t count = !scan ? 1 : outputs <= WHOLE_LENGTH ? n : cn_min(n, SAMPLED_OUTPUTS / lines);
    const clnum_lines layout = scan ? lines_of(problem) : (clnum_lines){0, 1};
    expected->norm_bound = INFINITY;
    if (has_offsets(problem))
        return expect_segments(problem, expected);
    for (size_t l = 0; l < lines; l++) {
        running state = start(problem, cn_sample_index(l, lines, problem->batch), 0);
        for (size_t i = 0; i < count; i++) {
            const size_t at = scan ? cn_sample_index(i, count, n) : 0;
            const size_t first = problem->segment ? cn_segment_start(problem->arrays[MARKS].pattern, at) : 0;
            if (first != state.first)
                state = start(problem, state.line, first);
            absorb(problem, &state, scan ? at + !problem->exclusive : n);
            CN_TRY(expect_state(problem, &state,
                                state.line * (size_t)layout.line_stride + at * (size_t)layout.stride,
                                expected));
        }
    }
    return CLNUM_OK;
}

const cn_problem_class cn_scan_problems = {parse, plan, run, expect};
