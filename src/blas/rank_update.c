/* Updates of rank one and two. */
#include "blas/parts.h"

/* Adds alpha x y^T, or alpha x y^H if `conjugated`; with `two_terms`, also the mirror image of that. */
static clnum_status add_update(const cn_blas *blas, cn_coefficient alpha, cn_vector x, cn_vector y,
                               cn_matrix a, bool conjugated, bool two_terms) {
    const bool cpu = blas->target->vector_cores;
    const size_t threads = cn_usual_threads(blas->target), span = cpu ? 16384 : 128;
    /* A work-item holds three elements for each of its lines. */
    const size_t lines = !cpu && cn_types[blas->schedule->type].bytes == 16 ? 8 : 16;
    if (x.length == 0 || y.length == 0 || cn_is(alpha, 0))
        return CLNUM_OK;
    const cn_coefficient mirrored = conjugated ? cn_conjugated(alpha) : alpha;
    cn_source source = cn_blas_source(blas, "rank_update", threads);
    cn_define(&source, "SPAN", span);
    cn_define(&source, "LINES", lines);
    cn_define(&source, "TWO_TERMS", two_terms);
    cn_define_ratios(&source, alpha, mirrored);
    cn_include(&source, cpu ? "blas/rank_update_cpu.cl" : "blas/rank_update.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(blas->schedule, source,
                            cn_divide_up((size_t)a.lines.length, span) *
                                cn_divide_up((size_t)a.lines.count, lines),
                            threads, &step));
    cn_pass_place(step, a.at);
    cn_pass_vector(step, a.by_rows ? y : x);
    cn_pass_vector(step, a.by_rows ? x : y);
    cn_pass_number(step, alpha.value, blas->schedule->type);
    cn_pass_number(step, mirrored.value, blas->schedule->type);
    cn_pass_constant(step, &a.lines, sizeof a.lines);
    cn_pass_constant(step, (cl_int[]){conjugated && a.by_rows, conjugated && !a.by_rows}, sizeof(cl_int2));
    cn_pass_ratios(step, alpha, mirrored);
    return CLNUM_OK;
}

clnum_status cn_schedule_ger(const cn_blas *blas, cn_coefficient alpha, cn_vector x, cn_vector y,
                             bool conjugated, cn_matrix a) {
    return add_update(blas, alpha, x, y, a, conjugated, false);
}

clnum_status cn_schedule_syr(const cn_blas *blas, cn_coefficient alpha, cn_vector x, cn_matrix a) {
    const bool hermitian = a.structure == CLNUM_HERMITIAN;
    return add_update(blas, hermitian ? cn_real_part(alpha) : alpha, x, x, a, hermitian, false);
}

clnum_status cn_schedule_syr2(const cn_blas *blas, cn_coefficient alpha, cn_vector x, cn_vector y,
                              cn_matrix a) {
    return add_update(blas, alpha, x, y, a, a.structure == CLNUM_HERMITIAN, true);
}
