/* Where the elements of a BLAS argument lie, by the reference's rules. */
#include "reference/blas.h"

clnum_type cn_job_result_type(const cn_blas_job *job) {
    switch (job->operation) {
    case CN_DO_WIDE_DOT: return CLNUM_F64;
    case CN_DO_IAMAX: return CLNUM_U64;
    default:
        return job->operation <= CN_DO_DOTC                        ? job->type
               : job->type == CLNUM_F32 || job->type == CLNUM_CF32 ? CLNUM_F32
                                                                   : CLNUM_F64;
    }
}

static clnum_matrix by_columns(const clnum_matrix *matrix) {
    clnum_matrix own = matrix->by_rows ? clnum_transposed(*matrix) : *matrix;
    if (own.structure != CLNUM_GENERAL)
        *(own.triangle == CLNUM_LOWER ? &own.above : &own.below) = 0;
    return own;
}

size_t clnum_matrix_span(clnum_matrix matrix) {
    const clnum_matrix own = by_columns(&matrix);
    if (own.rows == 0 || own.columns == 0)
        return 0;
    if (own.storage == CLNUM_PACKED)
        return own.rows * (own.rows + 1) / 2;
    return (own.columns - 1) * own.leading +
           (own.storage == CLNUM_BANDED ? own.below + own.above + 1 : own.rows);
}

size_t clnum_vector_span(clnum_vector vector) {
    return vector.length ? 1 + (vector.length - 1) * cn_magnitude(vector.increment) : 0;
}

size_t cn_view_span(const cn_view *view) {
    return view->is_vector
               ? clnum_vector_span((clnum_vector){.length = view->matrix.rows, .increment = view->increment})
               : clnum_matrix_span(view->matrix);
}

bool cn_view_locate(const cn_view *view, size_t i, size_t j, size_t *index) {
    if (view->is_vector) {
        *index = (view->increment < 0 ? view->matrix.rows - 1 - i : i) * cn_magnitude(view->increment);
        return true;
    }
    const clnum_matrix own = by_columns(&view->matrix);
    const size_t row = view->matrix.by_rows ? j : i, column = view->matrix.by_rows ? i : j;
    const bool lower = own.triangle == CLNUM_LOWER;
    if (own.storage == CLNUM_PACKED)
        *index = row + column * (lower ? 2 * own.rows - column - 1 : column + 1) / 2;
    else
        *index = column * own.leading + (own.storage == CLNUM_BANDED ? own.above + row - column : row);
    if (own.storage == CLNUM_BANDED && (row > column + own.below || column > row + own.above))
        return false;
    return own.structure == CLNUM_GENERAL ||
           (row == column ? own.structure != CLNUM_UNIT_TRIANGULAR : lower == (row > column));
}
