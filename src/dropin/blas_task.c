/* Halves a routine of level 2 or 3 by the identities of block matrices. */
#include "dropin/blas_task.h"

void cn_cut(cn_task *task, size_t array, bool of_columns, cn_range range) {
    cn_view *view = &task->job.views[array];
    clnum_matrix *matrix = &view->matrix;
    size_t skipped = range.first * (of_columns != matrix->by_rows ? matrix->leading : 1);
    if (view->is_vector)
        skipped = (view->increment < 0 ? matrix->rows - range.first - range.count : range.first) *
                  cn_magnitude(view->increment);
    task->arrays[array] += skipped * cn_blas_bytes(task->job.type);
    *(of_columns ? &matrix->columns : &matrix->rows) = range.count;
}

static cn_range half_of(size_t length, size_t second) {
    return second ? (cn_range){length / 2, length - length / 2} : (cn_range){0, length / 2};
}

static void take_block(cn_task *task, size_t array, size_t row_half, size_t column_half) {
    clnum_matrix *matrix = &task->job.views[array].matrix;
    const size_t order = matrix->rows;
    cn_cut(task, array, false, half_of(order, row_half));
    cn_cut(task, array, true, half_of(order, column_half));
    matrix->structure = row_half == column_half ? matrix->structure : CLNUM_GENERAL;
}

static void take_rows(cn_task *task, size_t array, size_t half) {
    cn_cut(task, array, false, half_of(task->job.views[array].matrix.rows, half));
}

static void mirror(clnum_matrix *matrix, clnum_structure structure) {
    *matrix = structure == CLNUM_HERMITIAN ? clnum_adjoint(*matrix) : clnum_transposed(*matrix);
}

static void repeat_array(cn_task *task, size_t from, size_t to) {
    task->job.views[to] = task->job.views[from];
    task->arrays[to] = task->arrays[from];
    task->job.count = cn_max(task->job.count, to + 1);
}

static size_t divide_product(const cn_task *whole, cn_task *parts) {
    const clnum_matrix *a = &whole->job.views[0].matrix;
    const bool by_depth = a->columns > a->rows;
    for (size_t half = 0; half < 2; half++) {
        parts[half] = *whole;
        cn_cut(&parts[half], 0, by_depth, half_of(cn_max(a->rows, a->columns), half));
        take_rows(&parts[half], by_depth ? 1 : 2, half);
    }
    parts[1].job.beta = by_depth ? clnum_real(1) : whole->job.beta;
    return 2;
}

/* The product of one block of the first matrix, which may be a mirror image. */
static cn_task block_product(cn_task task, size_t row_half, size_t column_half) {
    const clnum_matrix a = task.job.views[0].matrix;
    if (row_half == column_half || row_half == (a.triangle == CLNUM_LOWER)) {
        take_block(&task, 0, row_half, column_half);
    } else {
        take_block(&task, 0, column_half, row_half);
        mirror(&task.job.views[0].matrix, a.structure);
    }
    take_rows(&task, 1, column_half);
    take_rows(&task, 2, row_half);
    return task;
}

static size_t divide_mirrored_product(const cn_task *whole, cn_task *parts) {
    for (size_t i = 0; i < 4; i++) {
        parts[i] = block_product(*whole, i / 2, i % 2);
        parts[i].job.beta = i % 2 ? clnum_real(1) : whole->job.beta;
    }
    return 4;
}

/* One half of the rows depends on no other, and the second half depends on it. */
static size_t divide_triangular(const cn_task *whole, cn_task *parts) {
    const cn_blas_job *job = &whole->job;
    const bool solving = cn_job_solves(job), only_clears = job->alpha.real == 0 && job->alpha.imaginary == 0;
    const size_t dependent = job->views[0].matrix.triangle == CLNUM_LOWER, last = only_clears ? 1 : 2;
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
    link.job.operation = job->views[1].is_vector ? CN_DO_GEMV : CN_DO_GEMM;
    link.job.alpha = solving ? clnum_real(-1) : job->alpha;
    link.job.beta = solving ? job->alpha : clnum_real(1);
    parts[1] = block_product(link, dependent, !dependent);
    parts[2].job.alpha = solving ? clnum_real(1) : job->alpha;
    return 3;
}

/* Of a symmetric update, the term of factors `left` and `right` in the block beside the diagonal. */
static cn_task off_diagonal_term(const cn_task *whole, size_t left, size_t right) {
    const size_t last = whole->job.count - 1;
    const clnum_matrix *c = &whole->job.views[last].matrix;
    const size_t row_half = c->triangle == CLNUM_LOWER, sources[] = {left, right, last};
    const bool hermitian = c->structure == CLNUM_HERMITIAN, of_vectors = whole->job.views[0].is_vector;
    cn_task term = *whole;
    term.job.count = CN_COUNT(sources);
    for (size_t i = 0; i < CN_COUNT(sources); i++) {
        term.job.views[i] = whole->job.views[sources[i]];
        term.arrays[i] = whole->arrays[sources[i]];
    }
    take_rows(&term, 0, row_half);
    take_rows(&term, 1, !row_half);
    take_block(&term, 2, row_half, !row_half);
    if (!of_vectors)
        mirror(&term.job.views[1].matrix, c->structure);
    term.job.operation = !of_vectors ? CN_DO_GEMM : hermitian ? CN_DO_GERC : CN_DO_GER;
    if (left > right) {
        term.job.alpha.imaginary *= hermitian ? -1 : 1;
        term.job.beta = clnum_real(1);
    }
    return term;
}

static size_t divide_symmetric_update(const cn_task *whole, cn_task *parts) {
    const size_t factors = whole->job.count - 1;
    const clnum_matrix *a = &whole->job.views[0].matrix;
    const bool by_depth = a->columns > a->rows;
    for (size_t half = 0; half < 2; half++) {
        parts[half] = *whole;
        for (size_t i = 0; i < factors; i++)
            cn_cut(&parts[half], i, by_depth, half_of(cn_max(a->rows, a->columns), half));
        if (!by_depth)
            take_block(&parts[half], factors, half, half);
    }
    parts[1].job.beta = by_depth ? clnum_real(1) : whole->job.beta;
    for (size_t i = 0; i < factors && !by_depth; i++)
        parts[2 + i] = off_diagonal_term(whole, i, factors - 1 - i);
    return by_depth ? 2 : 2 + factors;
}

static size_t divide_general_update(const cn_task *whole, cn_task *parts) {
    const clnum_matrix *a = &whole->job.views[2].matrix;
    const bool by_columns = a->columns > a->rows;
    for (size_t half = 0; half < 2; half++) {
        parts[half] = *whole;
        take_rows(&parts[half], by_columns, half);
        cn_cut(&parts[half], 2, by_columns, half_of(cn_max(a->rows, a->columns), half));
    }
    return 2;
}

static bool exceeds(const cn_task *task, size_t array, size_t limit) {
    const clnum_matrix *matrix = &task->job.views[array].matrix;
    return matrix->rows * matrix->columns > cn_max(1, limit / cn_blas_bytes(task->job.type));
}

size_t cn_divide_task(const cn_task *task, size_t limit, cn_task parts[CN_MOST_PARTS]) {
    const cn_blas_job *job = &task->job;
    const size_t last = job->count - 1;
    if (job->views[0].matrix.storage != CLNUM_FULL || job->views[last].matrix.storage != CLNUM_FULL)
        return 0;
    switch (job->operation) {
    /* The other matrices of a product go in panels. */
    case CN_DO_GEMV:
    case CN_DO_GEMM:
        return !exceeds(task, 0, limit)                          ? 0
               : job->views[0].matrix.structure == CLNUM_GENERAL ? divide_product(task, parts)
                                                                 : divide_mirrored_product(task, parts);
    case CN_DO_TRMV:
    case CN_DO_TRSV:
    case CN_DO_TRMM:
    case CN_DO_TRSM: return exceeds(task, 0, limit) ? divide_triangular(task, parts) : 0;
    case CN_DO_GER:
    case CN_DO_GERC: return exceeds(task, last, limit) ? divide_general_update(task, parts) : 0;
    case CN_DO_SYR:
    case CN_DO_SYR2:
    case CN_DO_SYRK:
    case CN_DO_SYR2K:
        return exceeds(task, 0, limit) || exceeds(task, last, limit) ? divide_symmetric_update(task, parts)
                                                                     : 0;
    default: return 0;
    }
}
