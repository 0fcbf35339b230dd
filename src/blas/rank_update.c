/* Updates of rank one and two. */
#include "blas/blas.h"

/* Adds alpha x y^T, or alpha x y^H if `conjugated`; with `two_terms`, also the mirror image of that. */
static clnum_status add_update(const cn_blas *blas, clnum_scalar alpha, cn_vector y, bool conjugated,
                               bool two_terms) {
    const cn_matrix *a = &blas->a;
    const bool cpu = blas->target->vector_cores;
    const size_t threads = cn_usual_threads(blas->target), span = cpu ? 16384 : 128;
    /* A work-item holds three elements for each of its lines. */
    const size_t lines = !cpu && cn_types[blas->schedule->type].bytes == 16 ? 8 : 16;
    if (blas->x.length == 0 || y.length == 0 || cn_is(alpha, 0))
        return CLNUM_OK;
    cn_source source = cn_blas_source(blas, "rank_update", threads);
    cn_define(&source, "SPAN", span);
    cn_define(&source, "LINES", lines);
    cn_define(&source, "TWO_TERMS", two_terms);
    cn_include(&source, cpu ? "blas/rank_update_cpu.cl" : "blas/rank_update.cl");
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

clnum_status cn_plan_rank_update(const cn_blas *blas) {
    const cn_blas_operation operation = blas->job->operation;
    const clnum_matrix *a = blas->given.a;
    const bool hermitian = a->structure == CLNUM_HERMITIAN,
               general = operation == CN_DO_GER || operation == CN_DO_GERC;
    const cn_vector y = operation == CN_DO_SYR ? blas->x : blas->y;
    CN_TRY(cn_check_structure("a", a, general ? CLNUM_GENERAL : CLNUM_SYMMETRIC,
                              general ? CLNUM_GENERAL : CLNUM_HERMITIAN));
    CN_TRY(cn_check_size("x: the length", blas->x.length, "the number of rows of a", a->rows));
    CN_TRY(cn_check_size("y: the length", y.length, "the number of columns of a", a->columns));
    return add_update(blas, hermitian && operation == CN_DO_SYR ? clnum_real(blas->alpha.real) : blas->alpha,
                      y, hermitian || operation == CN_DO_GERC, operation == CN_DO_SYR2);
}
