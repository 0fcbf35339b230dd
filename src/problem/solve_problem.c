/* Solvers as problems. */
#include "problem/problem.h"
#include "solve/solve.h"

#include <string.h>

static cn_trial trial_of(const cn_problem *problem) {
    cn_trial trial = {&cn_solve_trials, .solve = problem->solve};
    trial.solve.options = cn_problem_options(problem);
    return trial;
}

/* The usual counts of multiply-adds, to leading order. */
static double multiply_adds(const clnum_solve_desc *desc, const cn_solve_problem *sizes) {
    const double m = (double)sizes->m, n = (double)sizes->n, k = (double)sizes->k, least = m < n ? m : n;
    const double of_lu = least * least * (m + n - least - least / 3) / 2, cube = n * n * n;
    const double of_values = desc->values_only ? cube * 2 / 3 : cube * 7 / 3;
    const double counts[] = {[CLNUM_POTRF] = cube / 6,
                             [CLNUM_POTRS] = n * n * k,
                             [CLNUM_POTRI] = cube / 3,
                             [CLNUM_GETRF] = of_lu,
                             [CLNUM_GETRS] = n * n * k,
                             [CLNUM_GETRI] = cube * 2 / 3,
                             [CLNUM_GEQRF] = 2 * of_lu,
                             [CLNUM_ORGQR] = k * (2 * m * n - (m + n) * k + k * k * 2 / 3),
                             [CLNUM_ORMQR] = k * (2 * m * n - k * (desc->side == CLNUM_LEFT ? n : m)),
                             [CLNUM_GELS] = 2 * of_lu + 2 * m * n * k,
                             [CLNUM_SYEVD] = of_values,
                             [CLNUM_SYGVD] = of_values + cube};
    return counts[desc->routine];
}

static clnum_status parse_options(cn_words *words, cn_problem *problem) {
    clnum_solve_desc *desc = &problem->solve;
    CN_TRY(cn_parse_shape(words, 2, 0, problem));
    if (problem->rank > 2)
        return CN_BAD_ARGUMENT("a solver's size is N or MxN");
    const size_t m = problem->shape[0], n = problem->shape[problem->rank - 1];
    size_t k = desc->routine == CLNUM_ORGQR || desc->routine == CLNUM_ORMQR ? cn_min(m, n) : 1;
    CN_TRY(cn_parse_count(words, "k", &k));
    CN_TRY(cn_parse_count(words, "batch", &problem->batch));
    if ((m | n | k) > INT32_MAX)
        return CN_BAD_ARGUMENT("a matrix's side is longer than %d", INT32_MAX);
    const char *letter = cn_parse_value(words, "op");
    if (letter && (strlen(letter) != 1 || !strchr("ntc", *letter)))
        return CN_BAD_ARGUMENT("op=%s: the value is not one of the letters N, T and C", letter);
    *desc = (clnum_solve_desc){problem->type,
                               desc->routine,
                               n,
                               clnum_count(m),
                               k,
                               .triangle = cn_parse_flag(words, "upper") ? CLNUM_UPPER : CLNUM_LOWER,
                               .op = (clnum_transposition)strcspn("ntc", letter ? letter : "n"),
                               .side = cn_parse_flag(words, "right") ? CLNUM_RIGHT : CLNUM_LEFT,
                               .values_only = cn_parse_flag(words, "values"),
                               .batch = problem->batch};
    return CLNUM_OK;
}

static clnum_status parse(cn_words *words, cn_problem *problem) {
    CN_TRY(parse_options(words, problem));
    const cn_solve_problem sizes = cn_solve_problem_of(&problem->solve);
    cn_data shaped[CN_TRIAL_ARRAYS] = {};
    for (size_t i = 0; i < CN_SOLVE_OPERANDS; i++) {
        const cn_solve_array *array = &sizes.arrays[i];
        if (array->access == CN_UNUSED)
            continue;
        CN_TRY(cn_problem_add_array(problem, array->type, array->batch_stride, problem->batch,
                                    array->access & CN_READ));
        shaped[i] = problem->arrays[problem->output];
        problem->operands[problem->output] = i;
        problem->bytes += array->access == CN_UPDATE ? shaped[i].count * cn_types[array->type].bytes : 0;
    }
    const cn_trial trial = trial_of(problem);
    trial.methods->shape_data(&trial, shaped);
    for (size_t i = 0; i < problem->array_count; i++)
        problem->arrays[i] = shaped[problem->operands[i]];
    problem->output = 0;
    problem->flops = (cn_types[problem->type].complex_valued ? 8 : 2) *
                     multiply_adds(&problem->solve, &sizes) * (double)problem->batch;
    return CLNUM_OK;
}

static clnum_status run(const cn_problem *problem, clnum_context *, clnum_plan *made,
                        const clnum_array *arrays) {
    clnum_array all[CN_SOLVE_OPERANDS] = {};
    for (size_t i = 0; i < problem->array_count; i++)
        all[problem->operands[i]] = arrays[i];
    return clnum_solve_run(made,
                           &(clnum_solve_arrays){all[CN_SOLVE_A], all[CN_SOLVE_B], all[CN_PIVOTS],
                                                 all[CN_TAU], all[CN_VALUES], all[CN_INFO]},
                           nullptr);
}

const cn_problem_class cn_solve_problems = {parse, trial_of, run};
