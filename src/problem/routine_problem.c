/* The one-call BLAS routines as problems. */
#include "problem/problem.h"
#include "runtime/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_WIDTH = 32, CHECKED_TERMS = 1 << 20, MOST_SAMPLES = 4096 };

static size_t letters_in(const char *text, const char *letters) {
    size_t count = 0;
    for (; (text = strpbrk(text, letters)); text++)
        count++;
    return count;
}

/* Whether the last array's old values count, with beta zero. */
static bool is_updated(const cn_blas_job *job) {
    const cn_blas_operation operation = job->operation;
    return operation != CN_DO_COPY && operation != CN_DO_GEMV && operation != CN_DO_GEMM &&
           operation != CN_DO_SYRK && operation != CN_DO_SYR2K && operation != CN_DO_COPY_MATRIX;
}

static clnum_status add_array(cn_problem *problem, size_t number) {
    const cn_blas_job *job = &problem->job;
    const clnum_matrix *matrix = &job->views[number].matrix;
    const bool last = number + 1 == job->count, parts = cn_types[job->type].complex_valued;
    const size_t before = problem->bytes;
    CN_TRY(cn_problem_add_array(problem, job->type, cn_view_span(&job->views[number]), 1,
                                !last || is_updated(job) || !job->views[0].matrix.columns));
    size_t bytes = problem->bytes - before;
    bytes /= matrix->structure != CLNUM_GENERAL && matrix->storage == CLNUM_FULL ? 2 : 1;
    problem->bytes = before + (cn_job_writes(job, number) && is_updated(job) ? 2 * bytes : bytes);
    if (matrix->structure == CLNUM_TRIANGULAR) {
        cn_pattern *pattern = &problem->arrays[number].pattern;
        const bool packed = matrix->storage == CLNUM_PACKED;
        pattern->diagonal_step = (packed ? 1 : matrix->leading + (matrix->storage == CLNUM_FULL)) << parts;
        pattern->packed_elements = packed ? problem->arrays[number].count : 0;
        pattern->shift = 3 + (uint64_t)log2((double)matrix->leading) / 2;
    }
    return CLNUM_OK;
}

/* Multiplications for one element of the output. */
static size_t terms_of(const cn_blas_job *job) {
    const clnum_matrix *first = &job->views[0].matrix;
    if (job->operation == CN_DO_COPY_MATRIX)
        return 1;
    return (first->storage == CLNUM_BANDED ? first->leading : first->columns) *
           (job->operation == CN_DO_SYR2 || job->operation == CN_DO_SYR2K ? 2 : 1);
}

static clnum_status parse(cn_words *words, cn_problem *problem) {
    const cn_named_routine *routine = problem->routine;
    const size_t rank = letters_in(routine->arguments, "MNK"), factors = letters_in(routine->arguments, "T");
    CN_TRY(cn_parse_shape(words, 2, 0, problem));
    const bool square = rank == 1 && routine->operation >= CN_DO_GEMV && problem->rank == 2 &&
                        problem->shape[0] == problem->shape[1];
    if (problem->rank != rank && !square)
        return CN_BAD_ARGUMENT("the size of %s is %s", routine->name,
                               rank == 1                         ? "N"
                               : rank == 3                       ? "MxNxK"
                               : strchr(routine->arguments, 'K') ? "NxK"
                                                                 : "MxN");
    size_t width = DEFAULT_WIDTH;
    if (strchr(routine->arguments, 'W'))
        CN_TRY(cn_parse_count(words, "band", &width));
    if (routine->operation >= CN_DO_GEMV &&
        (problem->shape[0] | problem->shape[1] | problem->shape[2] | width) > INT32_MAX)
        return CN_BAD_ARGUMENT("a matrix's side is longer than %d", INT32_MAX);
    const char *letters = factors ? cn_parse_value(words, "op") : NULL;
    if (letters && (strlen(letters) != factors || strspn(letters, "ntc") != factors))
        return CN_BAD_ARGUMENT("op=%s: the value is not %zu of the letters N, T and C", letters, factors);
    memcpy(problem->transposes, "nn", 2);
    if (letters)
        memcpy(problem->transposes, letters, factors);
    const cn_blas_job *job = &problem->job;
    problem->job = cn_routine_job(routine, problem->type, problem->shape, width, problem->transposes);
    for (size_t i = 0; i < job->count; i++)
        CN_TRY(add_array(problem, i));
    const clnum_matrix *output = &job->views[job->count - 1].matrix;
    const bool halved = output->structure != CLNUM_GENERAL ||
                        (routine->structure == CLNUM_TRIANGULAR && !strchr(routine->arguments, 'W'));
    problem->flops = (cn_types[job->type].complex_valued ? 8.0 : 2.0) / (1 + halved) * (double)output->rows *
                     (double)output->columns * (double)terms_of(job);
    return cn_job_has_result(job) ? cn_problem_add_array(problem, cn_job_result_type(job), 1, 1, false)
                                  : CLNUM_OK;
}

static clnum_status run(const cn_problem *problem, clnum_context *context, clnum_plan *made,
                        const clnum_array *arrays) {
    (void)made;
    cn_blas_job job = problem->job;
    for (size_t i = 0; i < job.count; i++)
        job.views[i].matrix.buffer = arrays[i].buffer;
    job.result = arrays[job.count];
    return cn_job_run(context, &job);
}

/* The plan is only for its description. */
static clnum_status plan(const cn_problem *problem, clnum_context *context, clnum_plan **made) {
    context->workspace.captured = made;
    const clnum_status status = cn_job_run(context, &problem->job);
    context->workspace.captured = NULL;
    return status;
}

static cn_complex read_data(const void *data, size_t view, size_t index) {
    return cn_data_element((const cn_data *)data + view, index);
}

static clnum_status expect_last_solution(const cn_blas_inputs *inputs, cn_expectation *expected) {
    const cn_view *view = &inputs->job->views[1];
    const size_t rows = view->matrix.rows, column = view->matrix.columns - 1;
    cn_outcome *solution = calloc(rows, sizeof *solution);
    if (!solution)
        return CN_OUT_OF_MEMORY();
    cn_blas_solution(inputs, column, solution);
    clnum_status status = CLNUM_OK;
    for (size_t i = 0; i < rows && status == CLNUM_OK; i++)
        status = cn_expect(expected, column * rows + i, solution[i].value, solution[i].tolerance);
    free(solution);
    return status;
}

static clnum_status expect(const cn_problem *problem, cn_expectation *expected) {
    const cn_blas_job *job = &problem->job;
    const cn_blas_inputs inputs = {job, read_data, problem->arrays};
    const cn_view *view = &job->views[job->count - 1];
    const size_t rows = view->matrix.rows, outputs = cn_job_has_result(job) ? 1 : rows * view->matrix.columns;
    expected->norm_bound = INFINITY;
    if (cn_job_solves(job) && outputs)
        return expect_last_solution(&inputs, expected);
    const size_t count = cn_min(
        outputs, cn_max(16, cn_min(MOST_SAMPLES, CHECKED_TERMS / cn_max(1, job->views[0].matrix.columns))));
    for (size_t i = 0; i < count; i++) {
        const size_t at = cn_sample_index(i, count, outputs);
        size_t index = 0;
        if (!cn_job_has_result(job) && !cn_view_locate(view, at % rows, at / rows, &index))
            continue;
        const cn_outcome outcome =
            cn_blas_outcome(&inputs, job->count - 1, at % cn_max(1, rows), at / cn_max(1, rows));
        CN_TRY(cn_expect(expected, index, outcome.value, outcome.tolerance));
    }
    return CLNUM_OK;
}

const cn_problem_class cn_routine_problems = {parse, plan, run, expect};
