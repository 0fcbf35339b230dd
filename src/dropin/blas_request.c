#include "dropin/blas_request.h"

#include "dropin/util.h"

#include <string.h>

const cn_named_routine cn_named_routines[] = {{"copy", CN_BLAS_COPY, "NVV", CLNUM_GENERAL},
                                              {"swap", CN_BLAS_SWAP, "NVV", CLNUM_GENERAL},
                                              {"scal", CN_BLAS_SCAL, "NaV", CLNUM_GENERAL},
                                              {"axpy", CN_BLAS_AXPY, "NaVV", CLNUM_GENERAL},
                                              {"rot", CN_BLAS_ROT, "NVVba", CLNUM_GENERAL},
                                              {"rotm", CN_BLAS_ROTM, "NVV", CLNUM_GENERAL},
                                              {"dot", CN_BLAS_DOT, "NVV", CLNUM_GENERAL},
                                              {"dotu", CN_BLAS_DOT, "NVV", CLNUM_GENERAL},
                                              {"dotc", CN_BLAS_DOTC, "NVV", CLNUM_GENERAL},
                                              {"dsdot", CN_BLAS_WIDE_DOT, "NVV", CLNUM_GENERAL},
                                              {"nrm2", CN_BLAS_NRM2, "NV", CLNUM_GENERAL},
                                              {"asum", CN_BLAS_ASUM, "NV", CLNUM_GENERAL},
                                              {"iamax", CN_BLAS_IAMAX, "NV", CLNUM_GENERAL},
                                              {"gemv", CN_BLAS_GEMV, "TMNaLVbV", CLNUM_GENERAL},
                                              {"gbmv", CN_BLAS_GEMV, "TMNWWaLVbV", CLNUM_GENERAL},
                                              {"ger", CN_BLAS_GER, "MNaVVL", CLNUM_GENERAL},
                                              {"geru", CN_BLAS_GER, "MNaVVL", CLNUM_GENERAL},
                                              {"gerc", CN_BLAS_GERC, "MNaVVL", CLNUM_GENERAL},
                                              {"gemm", CN_BLAS_GEMM, "TTMNKaLLbL", CLNUM_GENERAL},
                                              {"omatcopy", CN_BLAS_COPY_MATRIX, "TMNaLL", CLNUM_GENERAL},
                                              {"symv", CN_BLAS_GEMV, "UNaLVbV", CLNUM_SYMMETRIC},
                                              {"sbmv", CN_BLAS_GEMV, "UNWaLVbV", CLNUM_SYMMETRIC},
                                              {"spmv", CN_BLAS_GEMV, "UNaPVbV", CLNUM_SYMMETRIC},
                                              {"syr", CN_BLAS_SYR, "UNaVL", CLNUM_SYMMETRIC},
                                              {"spr", CN_BLAS_SYR, "UNaVP", CLNUM_SYMMETRIC},
                                              {"syr2", CN_BLAS_SYR2, "UNaVVL", CLNUM_SYMMETRIC},
                                              {"spr2", CN_BLAS_SYR2, "UNaVVP", CLNUM_SYMMETRIC},
                                              {"symm", CN_BLAS_GEMM, "SUMNaLLbL", CLNUM_SYMMETRIC},
                                              {"syrk", CN_BLAS_SYRK, "UTNKaLbL", CLNUM_SYMMETRIC},
                                              {"syr2k", CN_BLAS_SYR2K, "UTNKaLLbL", CLNUM_SYMMETRIC},
                                              {"hemv", CN_BLAS_GEMV, "UNaLVbV", CLNUM_HERMITIAN},
                                              {"hbmv", CN_BLAS_GEMV, "UNWaLVbV", CLNUM_HERMITIAN},
                                              {"hpmv", CN_BLAS_GEMV, "UNaPVbV", CLNUM_HERMITIAN},
                                              {"her", CN_BLAS_SYR, "UNaVL", CLNUM_HERMITIAN},
                                              {"hpr", CN_BLAS_SYR, "UNaVP", CLNUM_HERMITIAN},
                                              {"her2", CN_BLAS_SYR2, "UNaVVL", CLNUM_HERMITIAN},
                                              {"hpr2", CN_BLAS_SYR2, "UNaVVP", CLNUM_HERMITIAN},
                                              {"hemm", CN_BLAS_GEMM, "SUMNaLLbL", CLNUM_HERMITIAN},
                                              {"herk", CN_BLAS_SYRK, "UTNKaLbL", CLNUM_HERMITIAN},
                                              {"her2k", CN_BLAS_SYR2K, "UTNKaLLbL", CLNUM_HERMITIAN},
                                              {"trmv", CN_BLAS_TRMV, "UTDNLV", CLNUM_TRIANGULAR},
                                              {"tbmv", CN_BLAS_TRMV, "UTDNWLV", CLNUM_TRIANGULAR},
                                              {"tpmv", CN_BLAS_TRMV, "UTDNPV", CLNUM_TRIANGULAR},
                                              {"trsv", CN_BLAS_TRSV, "UTDNLV", CLNUM_TRIANGULAR},
                                              {"tbsv", CN_BLAS_TRSV, "UTDNWLV", CLNUM_TRIANGULAR},
                                              {"tpsv", CN_BLAS_TRSV, "UTDNPV", CLNUM_TRIANGULAR},
                                              {"trmm", CN_BLAS_TRMM, "SUTDMNaLL", CLNUM_TRIANGULAR},
                                              {"trsm", CN_BLAS_TRSM, "SUTDMNaLL", CLNUM_TRIANGULAR},
                                              {}};

const cn_named_routine *cn_find_routine(const char *name) {
    for (const cn_named_routine *routine = cn_named_routines; routine->name; routine++)
        if (strcmp(routine->name, name) == 0)
            return routine;
    return NULL;
}

static void add_vector(cn_request *request, size_t length) {
    request->views[request->count++] = (cn_blas_array){clnum_matrix_of(NULL, 0, length, 1, length), true, 1};
}

static void add_matrix(cn_request *request, clnum_matrix stored, char transpose) {
    request->views[request->count++] = (cn_blas_array){.matrix = transpose == 'n'   ? stored
                                                                 : transpose == 't' ? clnum_transposed(stored)
                                                                                    : clnum_adjoint(stored)};
}

/* A general matrix that has these sizes once it is transposed. */
static void add_factor(cn_request *request, size_t rows, size_t columns, char transpose) {
    const size_t length = transpose == 'n' ? rows : columns;
    add_matrix(request, clnum_matrix_of(NULL, 0, length, rows + columns - length, MAX(1, length)), transpose);
}

static clnum_matrix stored_matrix(const cn_named_routine *routine, size_t rows, size_t columns,
                                  size_t width) {
    clnum_matrix matrix = clnum_structured(clnum_matrix_of(NULL, 0, rows, columns, MAX(1, rows)),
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

cn_request cn_routine_request(const cn_named_routine *routine, clnum_type type, const size_t sizes[3],
                              size_t width, const char *transposes) {
    const cn_request_kind operation = routine->operation;
    const bool general = routine->structure == CLNUM_GENERAL, rotation = operation == CN_BLAS_ROT;
    const size_t m = sizes[0], n = sizes[1], k = general ? sizes[2] : m;
    const clnum_matrix special = stored_matrix(routine, m, general ? n : m, width);
    cn_request request = {operation,
                          type,
                          {rotation ? 0.5 : 1, 0},
                          {rotation ? 0.875 : 0, 0},
                          .rotm = {-1, 0.875, -0.5, 0.5, 0.875}};
    if (operation < CN_BLAS_GEMV) {
        for (const char *letter = routine->arguments; (letter = strchr(letter, 'V')); letter++)
            add_vector(&request, m);
    } else if (operation <= CN_BLAS_TRSV) {
        add_matrix(&request, special, transposes[0]);
        add_vector(&request, request.views[0].matrix.columns);
        if (operation == CN_BLAS_GEMV)
            add_vector(&request, request.views[0].matrix.rows);
    } else if (operation <= CN_BLAS_SYR2) {
        add_vector(&request, m);
        if (operation != CN_BLAS_SYR)
            add_vector(&request, special.columns);
        add_matrix(&request, special, 'n');
    } else if (operation == CN_BLAS_SYRK || operation == CN_BLAS_SYR2K) {
        for (int factor = 0; factor <= (operation == CN_BLAS_SYR2K); factor++)
            add_factor(&request, m, n, transposes[0]);
        add_matrix(&request, special, 'n');
    } else {
        if (general)
            add_factor(&request, m, operation == CN_BLAS_GEMM ? k : n, transposes[0]);
        else
            add_matrix(&request, special, transposes[0]);
        if (operation == CN_BLAS_GEMM)
            add_factor(&request, k, n, transposes[1]);
        add_factor(&request, m, n, 'n');
    }
    return request;
}

static clnum_vector vector_of(const cn_blas_array *view) {
    return (clnum_vector){view->matrix.buffer, view->matrix.offset, view->matrix.rows, view->increment};
}

size_t cn_array_span(const cn_blas_array *view) {
    return view->is_vector ? clnum_vector_span(vector_of(view)) : clnum_matrix_span(view->matrix);
}

clnum_status cn_request_run(clnum_context *context, const cn_request *request) {
    const clnum_type type = request->type;
    const clnum_scalar alpha = request->alpha, beta = request->beta;
    const clnum_matrix a = request->views[0].matrix, b = request->views[1].matrix,
                       c = request->views[2].matrix;
    const clnum_vector x = vector_of(&request->views[0]), y = vector_of(&request->views[1]),
                       z = vector_of(&request->views[2]);
    switch (request->operation) {
    case CN_BLAS_COPY: return clnum_copy(context, type, x, y, NULL);
    case CN_BLAS_SWAP: return clnum_swap(context, type, x, y, NULL);
    case CN_BLAS_SCAL: return clnum_scal(context, type, alpha, x, NULL);
    case CN_BLAS_AXPY: return clnum_axpy(context, type, alpha, x, y, NULL);
    case CN_BLAS_ROT: return clnum_rot(context, type, x, y, beta.real, alpha, NULL);
    case CN_BLAS_ROTM: return clnum_rotm(context, type, x, y, request->rotm, NULL);
    case CN_BLAS_DOT: return clnum_dot(context, type, x, y, request->result, NULL);
    case CN_BLAS_DOTC: return clnum_dotc(context, type, x, y, request->result, NULL);
    case CN_BLAS_WIDE_DOT: return clnum_wide_dot(context, type, x, y, request->result, NULL);
    case CN_BLAS_NRM2: return clnum_nrm2(context, type, x, request->result, NULL);
    case CN_BLAS_ASUM: return clnum_asum(context, type, x, request->result, NULL);
    case CN_BLAS_IAMAX: return clnum_iamax(context, type, x, request->result, NULL);
    case CN_BLAS_GEMV: return clnum_gemv(context, type, alpha, a, y, beta, z, NULL);
    case CN_BLAS_TRMV: return clnum_trmv(context, type, a, y, NULL);
    case CN_BLAS_TRSV: return clnum_trsv(context, type, a, y, NULL);
    case CN_BLAS_GER: return clnum_ger(context, type, alpha, x, y, c, NULL);
    case CN_BLAS_GERC: return clnum_gerc(context, type, alpha, x, y, c, NULL);
    case CN_BLAS_SYR: return clnum_syr(context, type, alpha, x, b, NULL);
    case CN_BLAS_SYR2: return clnum_syr2(context, type, alpha, x, y, c, NULL);
    case CN_BLAS_GEMM: return clnum_gemm(context, type, alpha, a, b, beta, c, NULL);
    case CN_BLAS_SYRK: return clnum_syrk(context, type, alpha, a, beta, b, NULL);
    case CN_BLAS_SYR2K: return clnum_syr2k(context, type, alpha, a, b, beta, c, NULL);
    case CN_BLAS_TRMM: return clnum_trmm(context, type, request->side, alpha, a, b, NULL);
    case CN_BLAS_TRSM: return clnum_trsm(context, type, request->side, alpha, a, b, NULL);
    default: return clnum_copy_matrix(context, type, alpha, a, b, NULL);
    }
}
