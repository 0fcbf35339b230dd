/* Scaled copies, transpositions and expansions of a matrix. */
#include "blas/parts.h"

static clnum_status add_copy(const cn_blas *blas, cn_coefficient alpha, cn_matrix from, cn_matrix to,
                             bool filling) {
    const bool cpu = blas->target->vector_cores;
    const size_t tile = cpu                                       ? 128
                        : blas->target->local_bytes > 16 * CN_KIB ? 32
                                                                  : 16,
                 threads = cn_usual_threads(blas->target);
    const size_t tiles = cn_divide_up(cn_rows(&to), tile) * cn_divide_up(cn_columns(&to), tile);
    if (tiles == 0)
        return CLNUM_OK;
    cn_source source = cn_blas_source(blas, "copy_matrix", threads);
    cn_define(&source, "TILE", tile);
    cn_define(&source, "BATCHED", cn_items(&to) > 1);
    cn_define_ratios(&source, alpha, cn_number(0));
    cn_include(&source, cpu ? "blas/copy_matrix_cpu.cl" : "blas/copy_matrix.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(blas->schedule, source, tiles * cn_items(&to), threads, &step));
    cn_pass_place(step, from.at);
    cn_pass_place(step, to.at);
    cn_pass_long(step, to.lines.leading);
    cn_pass_number(step, alpha.value, blas->schedule->type);
    cn_pass_constant(step, &from.lines, sizeof from.lines);
    cn_pass_long(step, from.by_rows != to.by_rows);
    cn_pass_long(step, filling);
    cn_pass_ratios(step, alpha, cn_number(0));
    cn_pass_batch(step, tiles, &from, &to);
    return CLNUM_OK;
}

clnum_status cn_schedule_copy_matrix(const cn_blas *blas, cn_coefficient alpha, cn_matrix from, size_t row,
                                     size_t column, cn_matrix to) {
    const size_t rows = cn_rows(&to), columns = cn_columns(&to);
    const bool mirrored = cn_is_mirrored(&from),
               narrow = from.lines.highest - from.lines.lowest < from.lines.length;
    CN_TRY(add_copy(blas, alpha, cn_block(from, row, column, rows, columns), to, !mirrored || narrow));
    return mirrored
               ? add_copy(blas, alpha, cn_block(cn_mirror_image(from), row, column, rows, columns), to, false)
               : CLNUM_OK;
}
