/* Halves a routine of level 2 or 3 by the identities of block matrices. */
#include "dropin/blas_task.h"

void cn_cut(cn_task *task, size_t array, bool of_columns, cn_range range) {
    cn_blas_array *view = &task->request.views[array];
    clnum_matrix *matrix = &view->matrix;
    size_t skipped = range.first * (of_columns != matrix->by_rows ? matrix->leading : 1);
    if (view->is_vector)
        skipped = (view->increment < 0 ? matrix->rows - range.first - range.count : range.first) *
                  (size_t)labs(view->increment);
    task->arrays[array] += skipped * cn_blas_bytes(task->request.type);
    *(of_columns ? &matrix->columns : &matrix->rows) = range.count;
}

static cn_range half_of(size_t length, size_t second) {
    return second ? (cn_range){length / 2, length - length / 2} : (cn_range){0, length / 2};
}

static void take_block(cn_task *task, size_t array, size_t row_half, size_t column_half) {
    clnum_matrix *matrix = &task->request.views[array].matrix;
    const size_t order = matrix->rows;
    cn_cut(task, array, false, half_of(order, row_half));
    cn_cut(task, array, true, half_of(order, column_half));
    matrix->structure = row_half == column_half ? matrix->structure : CLNUM_GENERAL;
}

static void take_rows(cn_task *task, size_t array, size_t half) {
    cn_cut(task, array, false, half_of(task->request.views[array].matrix.rows, half));
}

static void mirror(clnum_matrix *matrix, clnum_structure structure) {
    *matrix = structure == CLNUM_HERMITIAN ? clnum_adjoint(*matrix) : clnum_transposed(*matrix);
}

static void repeat_array(cn_task *task, size_t from, size_t to) {
    task->request.views[to] = task->request.views[from];
    task->arrays[to] = task->arrays[from];
    task->request.count = MAX(task->request.count, to + 1);
}

static size_t divide_product(const cn_task *whole, cn_task *parts) {
    const clnum_matrix *a = &whole->request.views[0].matrix;
    const bool by_depth = a->columns > a->rows;
    for (size_t half = 0; half < 2; half++) {
        parts[half] = *whole;
        cn_cut(&parts[half], 0, by_depth, half_of(MAX(a->rows, a->columns), half));
        take_rows(&parts[half], by_depth ? 1 : 2, half);
    }
    parts[1].request.beta = by_depth ? clnum_real(1) : whole->request.beta;
    return 2;
}

/* The product of one block of the first matrix, which may be a mirror image. */
static cn_task block_product(cn_task task, size_t row_half, size_t column_half) {
    const clnum_matrix a = task.request.views[0].matrix;
    if (row_half == column_half || row_half == (a.triangle == CLNUM_LOWER)) {
        take_block(&task, 0, row_half, column_half);
    } else {
        take_block(&task, 0, column_half, row_half);
        mirror(&task.request.views[0].matrix, a.structure);
    }
    take_rows(&task, 1, column_half);
    take_rows(&task, 2, row_half);
    return task;
}

static size_t divide_mirrored_product(const cn_task *whole, cn_task *parts) {
    for (size_t i = 0; i < 4; i++) {
        parts[i] = block_product(*whole, i / 2, i % 2);
        parts[i].request.beta = i % 2 ? clnum_real(1) : whole->request.beta;
    }
    return 4;
}

/* One half of the rows depends on no other, and the second half depends on it. */
static size_t divide_triangular(const cn_task *whole, cn_task *parts) {
    const cn_request *request = &whole->request;
    const bool solving = request->operation == CN_BLAS_TRSV || request->operation == CN_BLAS_TRSM,
               only_clears = request->alpha.real == 0 && request->alpha.imaginary == 0;
    const size_t dependent = request->views[0].matrix.triangle == CLNUM_LOWER, last = only_clears ? 1 : 2;
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t half = solving == (turn == 0) ? !dependent : dependent;
        cn_task *own = &parts[turn * last];
        *own = *whole;
        take_block(own, 0, half, half);
        take_rows(own, 1, half);
    }
    if (only_clears)
        return 2;
    cn_task link = *whole;
    repeat_array(&link, 1, 2);
    link.request.operation = request->views[1].is_vector ? CN_BLAS_GEMV : CN_BLAS_GEMM;
    link.request.alpha = solving ? clnum_real(-1) : request->alpha;
    link.request.beta = solving ? request->alpha : clnum_real(1);
    parts[1] = block_product(link, dependent, !dependent);
    parts[2].request.alpha = solving ? clnum_real(1) : request->alpha;
    return 3;
}

/* Of a symmetric update, the term of factors `left` and `right` in the block beside the diagonal. */
static cn_task off_diagonal_term(const cn_task *whole, size_t left, size_t right) {
    const size_t last = whole->request.count - 1;
    const clnum_matrix *c = &whole->request.views[last].matrix;
    const size_t row_half = c->triangle == CLNUM_LOWER, sources[] = {left, right, last};
    const bool hermitian = c->structure == CLNUM_HERMITIAN, of_vectors = whole->request.views[0].is_vector;
    cn_task term = *whole;
    term.request.count = COUNT_OF(sources);
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        term.request.views[i] = whole->request.views[sources[i]];
        term.arrays[i] = whole->arrays[sources[i]];
    }
    take_rows(&term, 0, row_half);
    take_rows(&term, 1, !row_half);
    take_block(&term, 2, row_half, !row_half);
    if (!of_vectors)
        mirror(&term.request.views[1].matrix, c->structure);
    term.request.operation = !of_vectors ? CN_BLAS_GEMM : hermitian ? CN_BLAS_GERC : CN_BLAS_GER;
    if (left > right) {
        term.request.alpha.imaginary *= hermitian ? -1 : 1;
        term.request.beta = clnum_real(1);
    }
    return term;
}

static size_t divide_symmetric_update(const cn_task *whole, cn_task *parts) {
    const size_t factors = whole->request.count - 1;
    const clnum_matrix *a = &whole->request.views[0].matrix;
    const bool by_depth = a->columns > a->rows;
    for (size_t half = 0; half < 2; half++) {
        parts[half] = *whole;
        for (size_t i = 0; i < factors; i++)
            cn_cut(&parts[half], i, by_depth, half_of(MAX(a->rows, a->columns), half));
        if (!by_depth)
            take_block(&parts[half], factors, half, half);
    }
    parts[1].request.beta = by_depth ? clnum_real(1) : whole->request.beta;
    for (size_t i = 0; i < factors && !by_depth; i++)
        parts[2 + i] = off_diagonal_term(whole, i, factors - 1 - i);
    return by_depth ? 2 : 2 + factors;
}

static size_t divide_general_update(const cn_task *whole, cn_task *parts) {
    const clnum_matrix *a = &whole->request.views[2].matrix;
    const bool by_columns = a->columns > a->rows;
    for (size_t half = 0; half < 2; half++) {
        parts[half] = *whole;
        take_rows(&parts[half], by_columns, half);
        cn_cut(&parts[half], 2, by_columns, half_of(MAX(a->rows, a->columns), half));
    }
    return 2;
}

static bool exceeds(const cn_task *task, size_t array, size_t limit) {
    const clnum_matrix *matrix = &task->request.views[array].matrix;
    return matrix->rows * matrix->columns > MAX(1, limit / cn_blas_bytes(task->request.type));
}

size_t cn_divide_task(const cn_task *task, size_t limit, cn_task parts[CN_MOST_PARTS]) {
    const cn_request *request = &task->request;
    const size_t last = request->count - 1;
    if (request->views[0].matrix.storage != CLNUM_FULL || request->views[last].matrix.storage != CLNUM_FULL)
        return 0;
    switch (request->operation) {
    /* The other matrices of a product go in panels. */
    case CN_BLAS_GEMV:
    case CN_BLAS_GEMM:
        return !exceeds(task, 0, limit)                              ? 0
               : request->views[0].matrix.structure == CLNUM_GENERAL ? divide_product(task, parts)
                                                                     : divide_mirrored_product(task, parts);
    case CN_BLAS_TRMV:
    case CN_BLAS_TRSV:
    case CN_BLAS_TRMM:
    case CN_BLAS_TRSM: return exceeds(task, 0, limit) ? divide_triangular(task, parts) : 0;
    case CN_BLAS_GER:
    case CN_BLAS_GERC: return exceeds(task, last, limit) ? divide_general_update(task, parts) : 0;
    case CN_BLAS_SYR:
    case CN_BLAS_SYR2:
    case CN_BLAS_SYRK:
    case CN_BLAS_SYR2K:
        return exceeds(task, 0, limit) || exceeds(task, last, limit) ? divide_symmetric_update(task, parts)
                                                                     : 0;
    default: return 0;
    }
}
