/* Selections of a random half, flagged by bytes, as problems. */
#include "problem/problem.h"

enum { FLAGS = 2 };

static clnum_status parse(cn_words *words, cn_problem *problem) {
    CN_TRY(cn_parse_shape(words, 2, 0, problem));
    if (problem->rank != 1)
        return CN_BAD_ARGUMENT("the size is one length");
    const size_t n = problem->shape[0];
    problem->partition = cn_parse_flag(words, "partition");
    CN_TRY(cn_problem_add_array(problem, problem->type, n, 1, true));
    CN_TRY(cn_problem_add_array(problem, problem->type, n, 1, false));
    CN_TRY(cn_problem_add_array(problem, CLNUM_U8, n, 1, true));
    CN_TRY(cn_problem_add_array(problem, CLNUM_U64, 1, 1, false));
    problem->arrays[FLAGS].pattern.coin = 1;
    problem->bytes -= problem->partition ? 0 : n / 2 * cn_types[problem->type].bytes;
    problem->output = 1;
    return CLNUM_OK;
}

static cn_trial trial_of(const cn_problem *problem) {
    return (cn_trial){&cn_selection_trials, .select = {problem->type, problem->shape[0], problem->partition,
                                                       .options = cn_problem_options(problem)}};
}

static clnum_status run(const cn_problem *problem, clnum_context *context, clnum_plan *made,
                        const clnum_array *arrays) {
    (void)problem, (void)context;
    return clnum_scan_run(made, &(clnum_scan_arrays){arrays[0], arrays[1], arrays[FLAGS], .count = arrays[3]},
                          NULL);
}

const cn_problem_class cn_select_problems = {parse, trial_of, run};
