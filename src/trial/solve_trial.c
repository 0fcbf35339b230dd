/* Trials of the solvers. */
#include "solve/solve.h"
#include "trial/trial.h"

#include <math.h>
#include <stdlib.h>

/* Of a batch, as many items are judged as have this many elements; but always the last. */
static constexpr size_t JUDGED_ELEMENTS = 1 << 15;

static clnum_status plan(const cn_target *target, const void *trial, cn_schedule *schedule) {
    return cn_plan_solver(target, &((const cn_trial *)trial)->solve, schedule);
}

/* Items that interleave could not each have their diagonal. */
static void stand_in(cn_trial *trial) {
    trial->solve.a.batch_stride = trial->solve.b.batch_stride = 0;
}

static size_t list_sizes(cn_trial *trial, ptrdiff_t *sizes[CN_MOST_SIZES]) {
    clnum_solve_desc *desc = &trial->solve;
    size_t *const lengths[] = {&desc->m,     &desc->n,         &desc->k,
                               &desc->batch, &desc->a.leading, &desc->b.leading};
    for (size_t i = 0; i < CN_COUNT(lengths); i++)
        sizes[i] = (ptrdiff_t *)lengths[i];
    return CN_COUNT(lengths);
}

/* Near the identity, a matrix is definite, and so are the factors in its triangles well conditioned. */
static void condition(const cn_solve_array *array, cn_data *data) {
    cn_condition_triangle(
        &(clnum_matrix){.rows = cn_max(array->rows, array->columns), .leading = array->leading}, data);
    data->pattern.item_numbers = array->batch_stride << cn_types[data->type].complex_valued;
}

static void shape_data(const cn_trial *trial, cn_data *arrays) {
    const cn_solve_problem problem = cn_solve_problem_of(&trial->solve);
    const clnum_solver routine = trial->solve.routine;
    const size_t conditioned = routine == CLNUM_SYGVD ? CN_SOLVE_B : CN_SOLVE_A;
    if (routine != CLNUM_GETRF && routine != CLNUM_GEQRF && routine != CLNUM_SYEVD)
        condition(&problem.arrays[conditioned], &arrays[conditioned]);
    arrays[CN_PIVOTS].pattern.pivot_rows = problem.n;
    arrays[CN_TAU].pattern.shift = 2;
}

/* LAPACK's testers allow 30 times the order. */
static clnum_status expect(const cn_trial *trial, const cn_data *, cn_expectation *expected) {
    const cn_solve_problem problem = cn_solve_problem_of(&trial->solve);
    const double order = (double)cn_min(problem.m, problem.n) + sqrt((double)cn_max(problem.m, problem.n));
    expected->norm_bound = (24 + 2 * order) * cn_unit_roundoff(problem.type);
    return CLNUM_OK;
}

typedef struct item {
    const cn_solve_problem *problem;
    const cn_data *arrays;
    size_t number;
    char *after[CN_SOLVE_OPERANDS];
} item;

static cn_complex element(const void *data, cn_moment moment, size_t index, size_t row, size_t column) {
    const item *own = data;
    const cn_solve_array *array = &own->problem->arrays[index];
    const size_t at = row + column * array->leading;
    if (moment == CN_BEFORE)
        return cn_data_element(&own->arrays[index], (ptrdiff_t)(at + own->number * array->batch_stride));
    return cn_element_value(array->type, own->after[index] + at * cn_types[array->type].bytes);
}

static clnum_status read_item(item *own, const cn_results *results) {
    for (size_t i = 0; i < CN_SOLVE_OPERANDS; i++) {
        const cn_solve_array *array = &own->problem->arrays[i];
        if (!(array->access & CN_WRITE) || !array->rows || !array->columns)
            continue;
        const size_t bytes = cn_types[array->type].bytes,
                     span = (array->rows + (array->columns - 1) * array->leading) * bytes;
        own->after[i] = own->after[i] ? own->after[i] : malloc(span);
        if (!own->after[i])
            return CN_OUT_OF_MEMORY();
        CN_TRY(results->read(results->context, results->arrays[i], own->number * array->batch_stride * bytes,
                             span, own->after[i]));
    }
    return CLNUM_OK;
}

static clnum_status judge_items(const cn_trial *trial, item *own, const cn_results *results, double *worst) {
    const cn_solve_problem *problem = own->problem;
    const cn_solve_record record = {&trial->solve, problem->m, problem->n, problem->k, element, own};
    const size_t count = cn_min(problem->batch, cn_divide_up(JUDGED_ELEMENTS, 512 + problem->m * problem->n));
    for (size_t i = 0; i < count; i++) {
        double residual = 0;
        own->number = cn_sample_index(i, count, problem->batch);
        CN_TRY(read_item(own, results));
        if (problem->m && problem->n)
            CN_TRY(cn_solve_residual(&record, &residual));
        const bool is_reported = own->after[CN_INFO] && element(own, CN_AFTER, CN_INFO, 0, 0).re != 0;
        *worst = is_reported ? INFINITY : fmax(*worst, residual);
    }
    return CLNUM_OK;
}

static clnum_status judge(const cn_trial *trial, const cn_data *arrays, const cn_results *results,
                          cn_deviation *deviation) {
    const cn_solve_problem problem = cn_solve_problem_of(&trial->solve);
    item own = {&problem, .arrays = arrays};
    double worst = 0;
    const clnum_status status = judge_items(trial, &own, results, &worst);
    for (size_t i = 0; i < CN_SOLVE_OPERANDS; i++)
        free(own.after[i]);
    *deviation = (cn_deviation){(long double)worst * worst, 1, 0};
    return status;
}

const cn_trial_class cn_solve_trials = {
    plan, stand_in, list_sizes, shape_data, expect, offsetof(cn_trial, solve.options), judge};
