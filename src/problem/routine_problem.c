/* The one-call BLAS routines as problems. */
#include "blas/blas.h"
#include "problem/problem.h"

#include <string.h>

enum { DEFAULT_WIDTH = 32 };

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
    const bool last = number + 1 == job->count;
    const size_t before = problem->bytes;
    CN_TRY(cn_problem_add_array(problem, job->type, cn_view_span(&job->views[number]), 1,
                                !last || is_updated(job) || !job->views[0].matrix.columns));
    size_t bytes = problem->bytes - before;
    bytes /= matrix->structure != CLNUM_GENERAL && matrix->storage == CLNUM_FULL ? 2 : 1;
    problem->bytes = before + (cn_job_writes(job, number) && is_updated(job) ? 2 * bytes : bytes);
    if (matrix->structure == CLNUM_TRIANGULAR)
        cn_condition_triangle(matrix, &problem->arrays[number]);
    problem->operands[number] = cn_job_operand(job, number);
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
    if (cn_job_has_result(job)) {
        CN_TRY(cn_problem_add_array(problem, cn_job_result_type(job), 1, 1, false));
        problem->operands[job->count] = CN_RESULT;
    }
    return CLNUM_OK;
}

static cn_trial trial_of(const cn_problem *problem) {
    return (cn_trial){&cn_routine_trials, .routine = problem->job};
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

const cn_problem_class cn_routine_problems = {parse, trial_of, run};
