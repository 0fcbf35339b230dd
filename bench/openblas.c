/* OpenBLAS, on every core. */
#include "peers.h"

#include <cblas.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 13 };

/* A routine is found by its Fortran name, and its arguments are all pointers. */
typedef struct fortran_call {
    void *routine;
    const void *arguments[MOST_ARGUMENTS];
    blasint numbers[MOST_ARGUMENTS];
    cn_rounded alpha, beta;
} fortran_call;

static const char *version(void) {
    return openblas_get_config();
}

static void *find_routine(const cn_problem *problem) {
    const cn_blas_operation operation = problem->job.operation;
    const bool complex_valued = cn_types[problem->type].complex_valued;
    const char *before = operation == CN_DO_IAMAX ? "i" : "", *name = problem->routine->name;
    if (complex_valued && (operation == CN_DO_NRM2 || operation == CN_DO_ASUM))
        before = cn_is_double(problem->type) ? "d" : "s";
    char symbol[32];
    snprintf(symbol, sizeof symbol, "%s%c%s%s_", before, "sdcz"[problem->type - CLNUM_F32],
             name + (*before == 'i'),
             complex_valued && (!strcmp(name, "dot") || !strcmp(name, "ger")) ? "u" : "");
    return operation == CN_DO_ROTM ? NULL : dlsym(RTLD_DEFAULT, symbol);
}

static bool serves(const cn_problem *problem) {
    return !cn_types[problem->type].widened &&
           (is_product(problem) || lapack_serves(problem) ||
            (problem->operation == CN_BLAS_ROUTINE && find_routine(problem)));
}

static void list_arguments(const cn_entry *entry, fortran_call *call) {
    const cn_problem *problem = entry->problem;
    const cn_blas_job *job = &problem->job;
    const clnum_matrix *first = &job->views[0].matrix;
    size_t count = 0, size = 0, view = 0, factor = 0;
    if (job->operation == CN_DO_COPY_MATRIX)
        call->arguments[count++] = "C";
    for (const char *letter = problem->routine->arguments; *letter; letter++, count++) {
        if (*letter == 'V' || *letter == 'L')
            call->arguments[count++] = entry->arrays[view];
        const void **argument = &call->arguments[count];
        blasint *number = &call->numbers[count];
        *argument = number;
        switch (*letter) {
        case 'S':
        case 'U': *argument = "L"; break;
        case 'D': *argument = "N"; break;
        case 'T': *argument = &problem->transposes[factor++]; break;
        case 'a': *argument = &call->alpha; break;
        case 'b': *argument = &call->beta; break;
        case 'P': *argument = entry->arrays[view++]; break;
        case 'W': *number = (blasint)cn_max(first->below, first->above); break;
        case 'V': *number = (blasint)job->views[view++].increment; break;
        case 'L': *number = (blasint)job->views[view++].matrix.leading; break;
        default: /* a copy has the sizes of its input */
            *number =
                (blasint)problem->shape[size++ ^ (job->operation == CN_DO_COPY_MATRIX && first->by_rows)];
        }
    }
}

static clnum_status prepare(cn_entry *entry) {
    if (entry->problem->operation == CN_SOLVE)
        return lapack_prepare(entry);
    const cn_problem *problem = entry->problem;
    openblas_set_num_threads(host_cores());
    if (is_product(problem))
        return CLNUM_OK;
    CN_TRY(create_state(entry, sizeof(fortran_call)));
    fortran_call *call = entry->state;
    call->routine = find_routine(problem);
    call->alpha = cn_round_scalar(problem->job.alpha, problem->type);
    call->beta = cn_round_scalar(problem->job.beta, problem->type);
    list_arguments(entry, call);
    return CLNUM_OK;
}

#define CALL(type, call, at)                                                                                 \
    (__extension__(type (*)(const void *, const void *, const void *, const void *, const void *,            \
                            const void *, const void *, const void *, const void *, const void *,            \
                            const void *, const void *, const void *))(call)                                 \
         ->routine)((at)[0], (at)[1], (at)[2], (at)[3], (at)[4], (at)[5], (at)[6], (at)[7], (at)[8],         \
                    (at)[9], (at)[10], (at)[11], (at)[12])

static void run_routine(const cn_entry *entry) {
    const fortran_call *call = entry->state;
    const cn_blas_job *job = &entry->problem->job;
    if (!cn_job_has_result(job)) {
        CALL(void, call, call->arguments);
        return;
    }
    void *result = entry->arrays[job->count];
    switch (cn_job_result_type(job)) {
    case CLNUM_F32: *(float *)result = CALL(float, call, call->arguments); break;
    case CLNUM_F64: *(double *)result = CALL(double, call, call->arguments); break;
    case CLNUM_CF32: *(float _Complex *)result = CALL(float _Complex, call, call->arguments); break;
    case CLNUM_CF64: *(double _Complex *)result = CALL(double _Complex, call, call->arguments); break;
    default: *(cl_long *)result = CALL(blasint, call, call->arguments);
    }
}

static enum CBLAS_TRANSPOSE operation_of(char letter) {
    return letter == 'n' ? CblasNoTrans : letter == 't' ? CblasTrans : CblasConjTrans;
}

static void run_product(const cn_entry *entry) {
    const cn_problem *problem = entry->problem;
    const enum CBLAS_TRANSPOSE op_a = operation_of(problem->transposes[0]),
                               op_b = operation_of(problem->transposes[1]);
    const int m = (int)problem->shape[0], n = (int)problem->shape[1], k = (int)problem->shape[2];
    const int lda = (int)leading_dimension(problem, 0), ldb = (int)leading_dimension(problem, 1),
              ldc = (int)leading_dimension(problem, 2);
    for (size_t item = 0; item < problem->batch; item++) {
        void *at[3];
        for (size_t i = 0; i < 3; i++)
            at[i] =
                (char *)entry->arrays[i] + item * item_elements(problem, i) * cn_types[problem->type].bytes;
        if (problem->type == CLNUM_F32)
            cblas_sgemm(CblasColMajor, op_a, op_b, m, n, k, 1, at[0], lda, at[1], ldb, 0, at[2], ldc);
        else if (problem->type == CLNUM_F64)
            cblas_dgemm(CblasColMajor, op_a, op_b, m, n, k, 1, at[0], lda, at[1], ldb, 0, at[2], ldc);
        else if (problem->type == CLNUM_CF32)
            cblas_cgemm(CblasColMajor, op_a, op_b, m, n, k, (float[2]){1}, at[0], lda, at[1], ldb,
                        (float[2]){0}, at[2], ldc);
        else
            cblas_zgemm(CblasColMajor, op_a, op_b, m, n, k, (double[2]){1}, at[0], lda, at[1], ldb,
                        (double[2]){0}, at[2], ldc);
    }
}

static clnum_status run(cn_entry *entry) {
    (entry->problem->operation == CN_SOLVE ? lapack_run
     : is_product(entry->problem)          ? run_product
                                           : run_routine)(entry);
    return CLNUM_OK;
}

static void release(cn_entry *entry) {
    free(entry->state);
}

const cn_library openblas_library = {"openblas", &host_space, version, serves,
                                     prepare,    run,         release, CN_COUNTS_FROM_ONE};
