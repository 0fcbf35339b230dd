#include "problem/routines.h"

#include <string.h>

const cn_named_routine cn_named_routines[] = {{"copy", CN_DO_COPY, "NVV", CLNUM_GENERAL},
                                              {"swap", CN_DO_SWAP, "NVV", CLNUM_GENERAL},
                                              {"scal", CN_DO_SCAL, "NaV", CLNUM_GENERAL},
                                              {"axpy", CN_DO_AXPY, "NaVV", CLNUM_GENERAL},
                                              {"rot", CN_DO_ROT, "NVVba", CLNUM_GENERAL},
                                              {"rotm", CN_DO_ROTM, "NVV", CLNUM_GENERAL},
                                              {"dot", CN_DO_DOT, "NVV", CLNUM_GENERAL},
                                              {"dotu", CN_DO_DOT, "NVV", CLNUM_GENERAL},
                                              {"dotc", CN_DO_DOTC, "NVV", CLNUM_GENERAL},
                                              {"dsdot", CN_DO_WIDE_DOT, "NVV", CLNUM_GENERAL},
                                              {"nrm2", CN_DO_NRM2, "NV", CLNUM_GENERAL},
                                              {"asum", CN_DO_ASUM, "NV", CLNUM_GENERAL},
                                              {"iamax", CN_DO_IAMAX, "NV", CLNUM_GENERAL},
                                              {"gemv", CN_DO_GEMV, "TMNaLVbV", CLNUM_GENERAL},
                                              {"gbmv", CN_DO_GEMV, "TMNWWaLVbV", CLNUM_GENERAL},
                                              {"ger", CN_DO_GER, "MNaVVL", CLNUM_GENERAL},
                                              {"geru", CN_DO_GER, "MNaVVL", CLNUM_GENERAL},
                                              {"gerc", CN_DO_GERC, "MNaVVL", CLNUM_GENERAL},
                                              {"gemm", CN_DO_GEMM, "TTMNKaLLbL", CLNUM_GENERAL},
                                              {"omatcopy", CN_DO_COPY_MATRIX, "TMNaLL", CLNUM_GENERAL},
                                              {"symv", CN_DO_GEMV, "UNaLVbV", CLNUM_SYMMETRIC},
                                              {"sbmv", CN_DO_GEMV, "UNWaLVbV", CLNUM_SYMMETRIC},
                                              {"spmv", CN_DO_GEMV, "UNaPVbV", CLNUM_SYMMETRIC},
                                              {"syr", CN_DO_SYR, "UNaVL", CLNUM_SYMMETRIC},
                                              {"spr", CN_DO_SYR, "UNaVP", CLNUM_SYMMETRIC},
                                              {"syr2", CN_DO_SYR2, "UNaVVL", CLNUM_SYMMETRIC},
                                              {"spr2", CN_DO_SYR2, "UNaVVP", CLNUM_SYMMETRIC},
                                              {"symm", CN_DO_GEMM, "SUMNaLLbL", CLNUM_SYMMETRIC},
                                              {"syrk", CN_DO_SYRK, "UTNKaLbL", CLNUM_SYMMETRIC},
                                              {"syr2k", CN_DO_SYR2K, "UTNKaLLbL", CLNUM_SYMMETRIC},
                                              {"hemv", CN_DO_GEMV, "UNaLVbV", CLNUM_HERMITIAN},
                                              {"hbmv", CN_DO_GEMV, "UNWaLVbV", CLNUM_HERMITIAN},
                                              {"hpmv", CN_DO_GEMV, "UNaPVbV", CLNUM_HERMITIAN},
                                              {"her", CN_DO_SYR, "UNaVL", CLNUM_HERMITIAN},
                                              {"hpr", CN_DO_SYR, "UNaVP", CLNUM_HERMITIAN},
                                              {"her2", CN_DO_SYR2, "UNaVVL", CLNUM_HERMITIAN},
                                              {"hpr2", CN_DO_SYR2, "UNaVVP", CLNUM_HERMITIAN},
                                              {"hemm", CN_DO_GEMM, "SUMNaLLbL", CLNUM_HERMITIAN},
                                              {"herk", CN_DO_SYRK, "UTNKaLbL", CLNUM_HERMITIAN},
                                              {"her2k", CN_DO_SYR2K, "UTNKaLLbL", CLNUM_HERMITIAN},
                                              {"trmv", CN_DO_TRMV, "UTDNLV", CLNUM_TRIANGULAR},
                                              {"tbmv", CN_DO_TRMV, "UTDNWLV", CLNUM_TRIANGULAR},
                                              {"tpmv", CN_DO_TRMV, "UTDNPV", CLNUM_TRIANGULAR},
                                              {"trsv", CN_DO_TRSV, "UTDNLV", CLNUM_TRIANGULAR},
                                              {"tbsv", CN_DO_TRSV, "UTDNWLV", CLNUM_TRIANGULAR},
                                              {"tpsv", CN_DO_TRSV, "UTDNPV", CLNUM_TRIANGULAR},
                                              {"trmm", CN_DO_TRMM, "SUTDMNaLL", CLNUM_TRIANGULAR},
                                              {"trsm", CN_DO_TRSM, "SUTDMNaLL", CLNUM_TRIANGULAR},
                                              {0}};

const cn_named_routine *cn_find_routine(const char *name) {
    for (const cn_named_routine *routine = cn_named_routines; routine->name; routine++)
        if (strcmp(routine->name, name) == 0)
            return routine;
    return NULL;
}

static void add_vector(cn_blas_job *job, size_t length) {
    job->views[job->count++] = (cn_view){clnum_matrix_of(NULL, 0, length, 1, length), true, 1};
}

static void add_matrix(cn_blas_job *job, clnum_matrix stored, char transpose) {
    job->views[job->count++] = (cn_view){.matrix = transpose == 'n'   ? stored
                                                   : transpose == 't' ? clnum_transposed(stored)
                                                                      : clnum_adjoint(stored)};
}

/* A general matrix that has these sizes once it is transposed. */
static void add_factor(cn_blas_job *job, size_t rows, size_t columns, char transpose) {
    const size_t length = transpose == 'n' ? rows : columns;
    add_matrix(job, clnum_matrix_of(NULL, 0, length, rows + columns - length, cn_max(1, length)), transpose);
}

static clnum_matrix stored_matrix(const cn_named_routine *routine, size_t rows, size_t columns,
                                  size_t width) {
    clnum_matrix matrix = clnum_structured(clnum_matrix_of(NULL, 0, rows, columns, cn_max(1, rows)),
                                           routine->structure, CLNUM_LOWER);
    matrix.storage = strchr(routine->arguments, 'W')   ? CLNUM_BANDED
                     : strchr(routine->arguments, 'P') ? CLNUM_PACKED
                                                       : CLNUM_FULL;
    if (matrix.storage == CLNUM_BANDED) {
        matrix.below = width;
        matrix.above = routine->structure == CLNUM_GENERAL ? width : 0;
        matrix.leading = matrix.below + matrix.above + 1;
    }
    return matrix;
}

cn_blas_job cn_routine_job(const cn_named_routine *routine, clnum_type type, const size_t sizes[3],
                           size_t width, const char *transposes) {
    const cn_blas_operation operation = routine->operation;
    const bool general = routine->structure == CLNUM_GENERAL, rotation = operation == CN_DO_ROT;
    const size_t m = sizes[0], n = sizes[1], k = general ? sizes[2] : m;
    const clnum_matrix special = stored_matrix(routine, m, general ? n : m, width);
    cn_blas_job job = {operation,
                       type,
                       {rotation ? 0.5 : 1, 0},
                       {rotation ? 0.875 : 0, 0},
                       .rotm = {-1, 0.875, -0.5, 0.5, 0.875}};
    if (operation < CN_DO_GEMV) {
        for (const char *letter = routine->arguments; (letter = strchr(letter, 'V')); letter++)
            add_vector(&job, m);
    } else if (operation <= CN_DO_TRSV) {
        add_matrix(&job, special, transposes[0]);
        add_vector(&job, job.views[0].matrix.columns);
        if (operation == CN_DO_GEMV)
            add_vector(&job, job.views[0].matrix.rows);
    } else if (operation <= CN_DO_SYR2) {
        add_vector(&job, m);
        if (operation != CN_DO_SYR)
            add_vector(&job, special.columns);
        add_matrix(&job, special, 'n');
    } else if (operation == CN_DO_SYRK || operation == CN_DO_SYR2K) {
        for (int factor = 0; factor <= (operation == CN_DO_SYR2K); factor++)
            add_factor(&job, m, n, transposes[0]);
        add_matrix(&job, special, 'n');
    } else {
        if (general)
            add_factor(&job, m, operation == CN_DO_GEMM ? k : n, transposes[0]);
        else
            add_matrix(&job, special, transposes[0]);
        if (operation == CN_DO_GEMM)
            add_factor(&job, k, n, transposes[1]);
        add_factor(&job, m, n, 'n');
    }
    return job;
}

static clnum_vector vector_of(const cn_view *view) {
    return (clnum_vector){view->matrix.buffer, view->matrix.offset, view->matrix.rows, view->increment};
}

clnum_status cn_job_run(clnum_context *context, const cn_blas_job *job) {
    const clnum_type type = job->type;
    const clnum_scalar alpha = job->alpha, beta = job->beta;
    const clnum_matrix a = job->views[0].matrix, b = job->views[1].matrix, c = job->views[2].matrix;
    const clnum_vector x = vector_of(&job->views[0]), y = vector_of(&job->views[1]),
                       z = vector_of(&job->views[2]);
    switch (job->operation) {
    case CN_DO_COPY: return clnum_copy(context, type, x, y, NULL);
    case CN_DO_SWAP: return clnum_swap(context, type, x, y, NULL);
    case CN_DO_SCAL: return clnum_scal(context, type, alpha, x, NULL);
    case CN_DO_AXPY: return clnum_axpy(context, type, alpha, x, y, NULL);
    case CN_DO_ROT: return clnum_rot(context, type, x, y, beta.real, alpha, NULL);
    case CN_DO_ROTM: return clnum_rotm(context, type, x, y, job->rotm, NULL);
    case CN_DO_DOT: return clnum_dot(context, type, x, y, job->result, NULL);
    case CN_DO_DOTC: return clnum_dotc(context, type, x, y, job->result, NULL);
    case CN_DO_WIDE_DOT: return clnum_wide_dot(context, type, x, y, job->result, NULL);
    case CN_DO_NRM2: return clnum_nrm2(context, type, x, job->result, NULL);
    case CN_DO_ASUM: return clnum_asum(context, type, x, job->result, NULL);
    case CN_DO_IAMAX: return clnum_iamax(context, type, x, job->result, NULL);
    case CN_DO_GEMV: return clnum_gemv(context, type, alpha, a, y, beta, z, NULL);
    case CN_DO_TRMV: return clnum_trmv(context, type, a, y, NULL);
    case CN_DO_TRSV: return clnum_trsv(context, type, a, y, NULL);
    case CN_DO_GER: return clnum_ger(context, type, alpha, x, y, c, NULL);
    case CN_DO_GERC: return clnum_gerc(context, type, alpha, x, y, c, NULL);
    case CN_DO_SYR: return clnum_syr(context, type, alpha, x, b, NULL);
    case CN_DO_SYR2: return clnum_syr2(context, type, alpha, x, y, c, NULL);
    case CN_DO_GEMM: return clnum_gemm(context, type, alpha, a, b, beta, c, NULL);
    case CN_DO_SYRK: return clnum_syrk(context, type, alpha, a, beta, b, NULL);
    case CN_DO_SYR2K: return clnum_syr2k(context, type, alpha, a, b, beta, c, NULL);
    case CN_DO_TRMM: return clnum_trmm(context, type, job->side, alpha, a, b, NULL);
    case CN_DO_TRSM: return clnum_trsm(context, type, job->side, alpha, a, b, NULL);
    default: return clnum_copy_matrix(context, type, alpha, a, b, NULL);
    }
}
