/* Scans and reductions as problems. */
#include "problem/problem.h"
#include "scan/scan.h"

enum { MARKS = 2 };

static bool finds_index(const cn_problem *problem) {
    return problem->op == CLNUM_ARGMIN || problem->op == CLNUM_ARGMAX;
}

/* A scan's segments start at flags. A reduction's lie between offsets, one for each element: the start of the
 * segment that holds it. So all but one in `segment` are empty. */
static bool has_offsets(const cn_problem *problem) {
    return problem->segment && problem->operation == CN_REDUCE;
}

static clnum_status parse(cn_words *words, cn_problem *problem) {
    size_t op;
    CN_TRY(cn_parse_choice(words, 2, "operator", cn_operator_names, CN_COUNT(cn_operator_names), &op));
    problem->op = (clnum_operator)op;
    if (op == CLNUM_CUSTOM && cn_types[problem->type].widened)
        return CN_BAD_ARGUMENT("the custom sum is not for a 16-bit float");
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
    problem->in_place =
        scan && !finds_index(problem) && !cn_types[problem->type].widened && cn_parse_flag(words, "inplace");
    problem->flops = (double)n * (double)problem->batch;
    CN_TRY(cn_problem_add_array(problem, problem->type, n, problem->batch, true));
    CN_TRY(cn_problem_add_array(problem, finds_index(problem) ? CLNUM_U64 : cn_compute_type(problem->type),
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

static cn_trial trial_of(const cn_problem *problem) {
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
        desc.source = cn_custom_sum(problem->type);
        desc.accumulator_bytes = cn_types[problem->type].bytes;
    }
    return (cn_trial){scan ? &cn_scan_trials : &cn_reduction_trials, .scan = desc,
                      .mean_segment = problem->arrays[MARKS].pattern.mean_segment};
}

static clnum_status run(const cn_problem *problem, clnum_context *context, clnum_plan *made,
                        const clnum_array *arrays) {
    (void)problem, (void)context;
    return clnum_scan_run(made, &(clnum_scan_arrays){arrays[0], arrays[1], .marks = arrays[MARKS]}, NULL);
}

const cn_problem_class cn_scan_problems = {parse, trial_of, run};
