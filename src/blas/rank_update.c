/* Updates of rank one and two. */
#include "blas/blas.h"

enum { MIRRORED, GENERAL, GENERAL_CONJUGATED };

/* Adds alpha x y^T, or alpha x y^H if `conjugated`; with `two_terms`, also the mirror image of that. */
static clnum_status add_update(const cn_blas *blas, clnum_scalar alpha, cn_vector y, bool conjugated,
                               bool two_terms) {
    const cn_matrix *a = &blas->a;
    const bool cpu = blas->target->family == CN_CPU;
    const size_t threads = cn_usual_threads(blas->target), span = cpu ? 16384 : 128;
    /* A work-item holds three elements for each of its lines. */
    const size_t lines = !cpu && cn_types[blas->schedule->type].bytes == 16 ? 8 : 16;
    if (blas->x.length == 0 || y.length == 0 || cn_is(alpha, 0))
        return CLNUM_OK;
    cn_source source = cn_blas_source(blas, "rank_update", threads);
    cn_define(&source, "SPAN", span);
    cn_define(&source, "LINES", lines);
    cn_define(&source, "TWO_TERMS", two_terms);
    cn_include(&source, cpu ? "rank_update_cpu.cl" : "rank_update.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(blas->schedule, source,
                            cn_divide_up((size_t)a->lines.length, span) *
                                cn_divide_up((size_t)a->lines.count, lines),
                            threads, &step));
    cn_pass_place(step, a->at);
    cn_pass_vector(step, a->by_rows ? y : blas->x);
    cn_pass_vector(step, a->by_rows ? blas->x : y);
    cn_pass_number(step, alpha, blas->schedule->type);
    cn_pass_number(step, (clnum_scalar){alpha.real, conjugated ? -alpha.imaginary : alpha.imaginary},
                   blas->schedule->type);
    cn_pass_constant(step, &a->lines, sizeof a->lines);
    cn_pass_constant(step, (cl_int[]){conjugated && a->by_rows, conjugated && !a->by_rows}, sizeof(cl_int2));
    return CLNUM_OK;
}

static clnum_status plan_update(const cn_blas *blas) {
    const cn_routine *routine = blas->routine;
    const bool hermitian = routine->a->structure == CLNUM_HERMITIAN, general = routine->variant != MIRRORED;
    const cn_vector y = routine->y ? blas->y : blas->x;
    CN_TRY(cn_check_structure("a", routine->a, general ? CLNUM_GENERAL : CLNUM_SYMMETRIC,
                              general ? CLNUM_GENERAL : CLNUM_HERMITIAN));
    CN_TRY(cn_check_size("x: the length", blas->x.length, "the number of rows of a", routine->a->rows));
    CN_TRY(cn_check_size("y: the length", y.length, "the number of columns of a", routine->a->columns));
    return add_update(blas, hermitian && !routine->y ? clnum_real(blas->alpha.real) : blas->alpha, y,
                      hermitian || routine->variant == GENERAL_CONJUGATED, !general && routine->y);
}

clnum_status clnum_ger(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                       clnum_vector y, clnum_matrix a, const clnum_events *events) {
    return cn_blas_run(
        context, &(cn_routine){plan_update, type, 1 << CN_A, GENERAL, {alpha}, &a, .x = &x, .y = &y}, events);
}

clnum_status clnum_gerc(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                        clnum_vector y, clnum_matrix a, const clnum_events *events) {
    return cn_blas_run(
        context,
        &(cn_routine){plan_update, type, 1 << CN_A, GENERAL_CONJUGATED, {alpha}, &a, .x = &x, .y = &y},
        events);
}

clnum_status clnum_syr2(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                        clnum_vector y, clnum_matrix a, const clnum_events *events) {
    return cn_blas_run(context,
                       &(cn_routine){plan_update, type, 1 << CN_A, MIRRORED, {alpha}, &a, .x = &x, .y = &y},
                       events);
}

clnum_status clnum_syr(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                       clnum_matrix a, const clnum_events *events) {
    return cn_blas_run(context, &(cn_routine){plan_update, type, 1 << CN_A, MIRRORED, {alpha}, &a, .x = &x},
                       events);
}
