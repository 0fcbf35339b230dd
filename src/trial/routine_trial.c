/* Trials of the one-call BLAS routines. */
#include "blas/blas.h"
#include "trial/ratio.h"

#include <math.h>
#include <stdlib.h>

enum { CHECKED_TERMS = 1 << 20, MOST_SAMPLES = 4096 };

static clnum_status plan(const cn_target *target, const void *trial, cn_schedule *schedule) {
    return cn_plan_routine(target, &((const cn_trial *)trial)->routine, schedule);
}

/* Planners look for 0 and 1. Other factors might overflow on the test data, or hide a term. */
static void moderate(double *factor) {
    *factor = *factor == 0 || *factor == 1 ? *factor : 0.75;
}

static void stand_in(cn_trial *trial) {
    cn_blas_job *job = &trial->routine;
    double *const factors[] = {&job->alpha.real, &job->alpha.imaginary, &job->beta.real, &job->beta.imaginary,
                               &job->rotm[1],    &job->rotm[2],         &job->rotm[3],   &job->rotm[4]};
    for (size_t i = 0; i < CN_COUNT(factors); i++)
        moderate(factors[i]);
    if (job->rotm[0] != -2)
        job->rotm[0] = job->rotm[0] == 0 ? 0 : job->rotm[0] < 0 ? -1 : 1;
}

static size_t list_sizes(cn_trial *trial, ptrdiff_t *sizes[CN_MOST_SIZES]) {
    size_t count = 0;
    for (cn_view *view = trial->routine.views; view < trial->routine.views + trial->routine.count; view++) {
        size_t *const lengths[] = {&view->matrix.rows, &view->matrix.columns, &view->matrix.leading,
                                   &view->matrix.below, &view->matrix.above};
        for (size_t i = 0; i < CN_COUNT(lengths); i++)
            sizes[count++] = (ptrdiff_t *)lengths[i];
        sizes[count++] = &view->increment;
    }
    return count;
}

void cn_condition_triangle(const clnum_matrix *matrix, cn_data *data) {
    const clnum_matrix own = matrix->by_rows ? clnum_transposed(*matrix) : *matrix;
    const bool parts = cn_types[data->type].complex_valued, upper = own.triangle == CLNUM_UPPER;
    cn_pattern *pattern = &data->pattern;
    pattern->diagonal_step = (own.storage == CLNUM_PACKED ? 1 : own.leading + (own.storage == CLNUM_FULL))
                             << parts;
    pattern->diagonal_start = own.storage == CLNUM_BANDED && upper ? own.above << parts : 0;
    /* From the short end of a packed triangle, the diagonal lies at the triangular numbers. */
    pattern->packed_direction = own.storage != CLNUM_PACKED ? 0 : upper ? 1 : -1;
    pattern->packed_end = upper ? -1 : (int64_t)data->count;
    const size_t terms =
        own.storage == CLNUM_BANDED ? 1 + (upper ? own.above : own.below) : cn_max(1, own.rows);
    pattern->shift = 3 + (uint64_t)log2((double)terms) / 2;
}

static void shape_data(const cn_trial *trial, cn_data *arrays) {
    const cn_blas_job *job = &trial->routine;
    if (cn_job_solves(job) && arrays[CN_A].count)
        cn_condition_triangle(&job->views[0].matrix, &arrays[CN_A]);
}

typedef struct job_data {
    const cn_blas_job *job;
    const cn_data *arrays;
} job_data;

static cn_complex read_data(const void *data, size_t view, size_t index) {
    const job_data *own = data;
    return cn_data_element(&own->arrays[cn_job_operand(own->job, view)], (ptrdiff_t)index);
}

static clnum_status expect_element(const cn_blas_job *job, size_t view, size_t i, size_t j,
                                   cn_outcome outcome, cn_expectation *expected) {
    size_t index = 0;
    if (!cn_view_locate(&job->views[view], i, j, &index))
        return CLNUM_OK;
    return cn_expect(
        expected, (cn_sample){cn_job_operand(job, view), (ptrdiff_t)index, outcome.value, outcome.tolerance});
}

static clnum_status expect_last_solution(const cn_blas_inputs *inputs, cn_expectation *expected) {
    const cn_blas_job *job = inputs->job;
    const clnum_matrix *solved = &job->views[1].matrix;
    const bool right = job->side == CLNUM_RIGHT;
    const size_t length = job->views[0].matrix.rows, line = (right ? solved->rows : solved->columns) - 1;
    cn_outcome *solution = calloc(length, sizeof *solution);
    if (!solution)
        return CN_OUT_OF_MEMORY();
    cn_blas_solution(inputs, line, solution);
    clnum_status status = CLNUM_OK;
    for (size_t i = 0; i < length && status == CLNUM_OK; i++)
        status = expect_element(job, 1, right ? line : i, right ? i : line, solution[i], expected);
    free(solution);
    return status;
}

static clnum_status expect_view(const cn_blas_inputs *inputs, size_t view, cn_expectation *expected) {
    const cn_blas_job *job = inputs->job;
    const size_t rows = job->views[view].matrix.rows, outputs = rows * job->views[view].matrix.columns;
    if (cn_job_solves(job) && outputs)
        return expect_last_solution(inputs, expected);
    const size_t count = cn_min(
        outputs, cn_max(16, cn_min(MOST_SAMPLES, CHECKED_TERMS / cn_max(1, job->views[0].matrix.columns))));
    for (size_t sample = 0; sample < count; sample++) {
        const size_t at = cn_sample_index(sample, count, outputs), i = at % rows, j = at / rows;
        CN_TRY(expect_element(job, view, i, j, cn_blas_outcome(inputs, view, i, j), expected));
    }
    return CLNUM_OK;
}

static clnum_status expect(const cn_trial *trial, const cn_data *arrays, cn_expectation *expected) {
    cn_blas_job whole = trial->routine;
    whole.alpha = cn_with_ratio(whole.alpha, arrays, CN_ALPHA);
    whole.beta = cn_with_ratio(whole.beta, arrays, CN_BETA);
    const cn_blas_job *job = &whole;
    const cn_blas_inputs inputs = {job, read_data, &(job_data){job, arrays}};
    expected->norm_bound = INFINITY;
    if (cn_job_has_result(job)) {
        const cn_outcome outcome = cn_blas_outcome(&inputs, 0, 0, 0);
        return cn_expect(expected, (cn_sample){CN_RESULT, 0, outcome.value, outcome.tolerance});
    }
    for (size_t view = 0; view < cn_min(job->count, CN_COUNT(job->views)); view++)
        if (cn_job_writes(job, view))
            CN_TRY(expect_view(&inputs, view, expected));
    return CLNUM_OK;
}

const cn_trial_class cn_routine_trials = {plan,       stand_in, list_sizes,
                                          shape_data, expect,   .options_offset = 0};
