/* Scans and reductions as problems. */
#include "problem/problem.h"

#include <math.h>

enum { SAMPLED_OUTPUTS = 4096, WHOLE_LENGTH = 1 << 17 };

static clnum_status parse(cn_words *words, cn_problem *problem) {
    static const char *const operators[] = {"sum", "min", "max"};
    size_t op;
    CN_TRY(cn_parse_choice(words, 2, "operator", operators, CN_COUNT(operators), &op));
    problem->op = (clnum_operator)op;
    CN_TRY(cn_parse_shape(words, 3, 0, problem));
    if (problem->rank != 1)
        return CN_BAD_ARGUMENT("the size is one length");
    const bool scan = problem->operation == CN_SCAN;
    problem->exclusive = scan && cn_parse_flag(words, "exclusive");
    problem->in_place = scan && cn_parse_flag(words, "inplace");
    problem->flops = (double)problem->shape[0];
    CN_TRY(cn_problem_add_array(problem, problem->type, problem->shape[0], 1, true));
    return cn_problem_add_array(problem, problem->type, scan ? problem->shape[0] : 1, 1, false);
}

static clnum_status plan(const cn_problem *problem, clnum_context *context, clnum_plan **made) {
    const clnum_scan_desc desc = {.type = problem->type,
                                  .op = problem->op,
                                  .length = problem->shape[0],
                                  .exclusive = problem->exclusive,
                                  .options = cn_problem_options(problem)};
    return (problem->operation == CN_SCAN ? clnum_scan_plan : clnum_reduce_plan)(context, &desc, made);
}

static clnum_status run(const cn_problem *problem, clnum_context *context, clnum_plan *made,
                        const clnum_array *arrays) {
    (void)problem, (void)context;
    return clnum_run(made, arrays[0], arrays[1], NULL);
}

/* The inputs so far, as the exact integers that they are made from. */
typedef struct running {
    __extension__ __int128 value;
    double magnitude;
} running;

static running start(const cn_problem *problem) {
    const int width = cn_random_width(problem->type), sign = cn_types[problem->type].is_signed;
    running state = {1, 0};
    state.value <<= width - sign;
    state.value = problem->op == CLNUM_MIN           ? state.value - 1
                  : problem->op == CLNUM_MAX && sign ? -state.value
                                                     : 0;
    return state;
}

static void absorb(const cn_problem *problem, running *state, size_t from, size_t to) {
    const int width = cn_random_width(problem->type);
    const bool is_signed = cn_types[problem->type].is_signed;
    for (size_t i = from; i < to; i++) {
        const int64_t number = cn_random_number(problem->arrays[0].pattern, i, width);
        running term = {number, fabs((double)number)};
        if (!is_signed)
            term.value = (uint64_t)number & UINT64_MAX >> (64 - width);
        state->magnitude += term.magnitude;
        if (problem->op == CLNUM_SUM)
            state->value += term.value;
        else if (problem->op == CLNUM_MIN ? term.value < state->value : term.value > state->value)
            state->value = term.value;
    }
}

static clnum_status expect_state(const cn_problem *problem, const running *state, size_t absorbed,
                                 size_t index, cn_expectation *expected) {
    if (!cn_types[problem->type].floating)
        return cn_expect(expected, index,
                         cn_element_value(problem->type, &(uint64_t){(uint64_t)state->value}), 0);
    const double unit = cn_random_unit(problem->type);
    if (problem->op != CLNUM_SUM)
        return cn_expect(expected, index,
                         (cn_complex){absorbed                   ? (long double)state->value * unit
                                      : problem->op == CLNUM_MIN ? INFINITY
                                                                 : -INFINITY,
                                      0},
                         0);
    const double roundoffs = 16 + log2((double)cn_max(1, problem->shape[0]));
    return cn_expect(expected, index, (cn_complex){(long double)state->value * unit, 0},
                     roundoffs * cn_unit_roundoff(problem->type) * state->magnitude * unit);
}

static clnum_status expect(const cn_problem *problem, cn_expectation *expected) {
    const size_t outputs = problem->arrays[1].count,
                 count = outputs <= WHOLE_LENGTH ? outputs : SAMPLED_OUTPUTS;
    expected->norm_bound = INFINITY;
    running state = start(problem);
    for (size_t i = 0, absorbed = 0; i < count; i++) {
        const size_t index = cn_sample_index(i, count, outputs);
        const size_t end = problem->operation == CN_REDUCE ? problem->shape[0] : index + !problem->exclusive;
        absorb(problem, &state, absorbed, end);
        absorbed = end;
        CN_TRY(expect_state(problem, &state, absorbed, index, expected));
    }
    return CLNUM_OK;
}

const cn_problem_class cn_scan_problems = {parse, plan, run, expect};
