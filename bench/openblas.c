/* OpenBLAS, on every core. */
#include "peers.h"

#include <cblas.h>

static const char *version(void) {
    return openblas_get_config();
}

static clnum_status prepare(cn_entry *entry) {
    (void)entry;
    openblas_set_num_threads(host_cores());
    return CLNUM_OK;
}

static enum CBLAS_TRANSPOSE operation_of(char letter) {
    return letter == 'n' ? CblasNoTrans : letter == 't' ? CblasTrans : CblasConjTrans;
}

static clnum_status run(cn_entry *entry) {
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
    return CLNUM_OK;
}

static void release(cn_entry *entry) {
    (void)entry;
}

const cn_library openblas_library = {"openblas", &host_space, version, is_product,
                                     prepare,    run,         release, CN_COMPUTES};
