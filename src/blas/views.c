/* Other views of the same matrix. */
#include "blas/parts.h"

const char *cn_structure_name(clnum_structure structure) {
    static const char *const names[] = {"general", "symmetric", "Hermitian", "triangular", "unit triangular"};
    return names[structure];
}

size_t cn_rows(const cn_matrix *matrix) {
    return (size_t)(matrix->by_rows ? matrix->lines.count : matrix->lines.length);
}

size_t cn_columns(const cn_matrix *matrix) {
    return (size_t)(matrix->by_rows ? matrix->lines.length : matrix->lines.count);
}

cn_matrix cn_dense(cn_place at, size_t rows, size_t columns, size_t leading) {
    return (cn_matrix){
        at, false,
        .lines = {(long)rows, (long)columns, (long)leading, .lowest = -(long)columns, .highest = (long)rows}};
}

cn_matrix cn_batched(cn_matrix matrix, size_t batch, size_t stride) {
    matrix.batch = batch;
    matrix.batch_stride = batch > 1 ? (ptrdiff_t)stride : 0;
    return matrix;
}

size_t cn_items(const cn_matrix *matrix) {
    return cn_max(1, matrix->batch);
}

cn_matrix cn_scratch_matrix(const cn_blas *blas, size_t rows, size_t columns, size_t batch) {
    const size_t leading = cn_round_up(rows, 4), bytes = cn_types[blas->schedule->type].bytes;
    const cn_place at = cn_schedule_scratch(blas->schedule, leading * columns * batch, bytes);
    return cn_batched(cn_dense(at, rows, columns, leading), batch, leading * columns);
}

cn_matrix cn_transposed(cn_matrix matrix) {
    matrix.by_rows = !matrix.by_rows;
    matrix.upper = !matrix.upper;
    return matrix;
}

cn_matrix cn_adjoint(cn_matrix matrix) {
    matrix.lines.conjugate ^= 1;
    return cn_transposed(matrix);
}

cn_matrix cn_structured(cn_matrix matrix, clnum_structure structure, clnum_triangle triangle) {
    blas_lines *lines = &matrix.lines;
    matrix.structure = structure;
    matrix.upper = triangle == CLNUM_UPPER;
    *(matrix.upper == matrix.by_rows ? &lines->lowest : &lines->highest) = lines->diagonal_at = 0;
    lines->diagonal = structure == CLNUM_UNIT_TRIANGULAR ? DIAGONAL_ONE
                      : structure == CLNUM_HERMITIAN     ? DIAGONAL_REAL
                                                         : DIAGONAL_STORED;
    return matrix;
}

cn_matrix cn_block(cn_matrix matrix, size_t row, size_t column, size_t rows, size_t columns) {
    blas_lines *lines = &matrix.lines;
    const long i = (long)(matrix.by_rows ? column : row), j = (long)(matrix.by_rows ? row : column);
    matrix.at.shift += i + j * lines->leading + lines->curve * (j * (j + 1) / 2);
    lines->leading += lines->curve * j;
    lines->length = (long)(matrix.by_rows ? columns : rows);
    lines->count = (long)(matrix.by_rows ? rows : columns);
    lines->lowest -= i - j;
    lines->highest -= i - j;
    lines->diagonal_at -= i - j;
    if (lines->diagonal_at <= -lines->count || lines->diagonal_at >= lines->length)
        lines->diagonal = DIAGONAL_STORED;
    return matrix;
}

cn_matrix cn_without_diagonal(cn_matrix triangle) {
    blas_lines *lines = &triangle.lines;
    if (lines->lowest == lines->diagonal_at)
        lines->lowest++;
    else
        lines->highest--;
    return triangle;
}

cn_matrix cn_mirror_image(cn_matrix triangle) {
    triangle.lines.conjugate ^= triangle.lines.diagonal == DIAGONAL_REAL;
    triangle.lines.diagonal = DIAGONAL_STORED;
    return cn_transposed(cn_without_diagonal(triangle));
}

cn_factor cn_as_factor(cn_matrix matrix) {
    const gemm_strides strides = {1, matrix.lines.leading, matrix.batch_stride};
    return (cn_factor){matrix.at, matrix.by_rows ? cn_swapped_strides(strides) : strides,
                       matrix.lines.conjugate};
}

gemm_band cn_band_of(const cn_matrix *matrix) {
    const blas_lines *lines = &matrix->lines;
    const long width = lines->highest - lines->lowest;
    const bool real_diagonal = lines->diagonal != DIAGONAL_STORED;
    if (cn_is_mirrored(matrix))
        return (gemm_band){-width, width, 0, real_diagonal};
    return matrix->by_rows ? (gemm_band){lines->lowest, lines->highest, 0, real_diagonal}
                           : (gemm_band){-lines->highest, -lines->lowest, 0, real_diagonal};
}

cn_vector cn_column(cn_matrix matrix) {
    return (cn_vector){matrix.at, cn_rows(&matrix), cn_as_factor(matrix).strides.across};
}
