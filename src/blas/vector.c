/* The element-wise routines of level 1. */
#include "blas/blas.h"

/* `factors` are alpha, or the four of a rotation by rows. */
static clnum_status add_step(const cn_blas *blas, int operation, const clnum_scalar factors[4], cn_vector x,
                             cn_vector y) {
    const size_t threads = cn_usual_threads(blas->target), bytes = cn_types[blas->schedule->type].bytes;
    const size_t each = threads == 1 ? 128 / bytes : bytes == 4 ? 4 : 2, rounds = threads == 1 ? 512 : 1;
    if (x.length == 0)
        return CLNUM_OK;
    const bool cpu = blas->target->vector_cores;
    cn_source source = cn_blas_source(blas, cpu ? "elementwise" : "vector", threads);
    cn_define(&source, "OPERATION", (size_t)operation);
    cn_define(&source, "EACH", each);
    cn_define(&source, "ROUNDS", rounds);
    cn_include(&source, cpu ? "blas/vector_cpu.cl" : "blas/vector.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(x.length, rounds * each * threads), threads,
                            &step));
    cn_pass_vector(step, x);
    cn_pass_vector(step, y);
    cn_pass_size(step, x.length);
    for (size_t i = 0; i < 4; i++)
        cn_pass_number(step, factors[i], blas->schedule->type);
    return CLNUM_OK;
}

clnum_status cn_schedule_copy(const cn_blas *blas, cn_vector from, cn_vector to) {
    return add_step(blas, VECTOR_COPY, (clnum_scalar[4]){}, from, to);
}

static clnum_status add_rotation(const cn_blas *blas) {
    const cn_blas_job *job = blas->job;
    if (job->operation == CN_DO_ROT) {
        const clnum_scalar c = job->beta, s = job->alpha;
        return add_step(blas, VECTOR_ROTATE, (clnum_scalar[]){c, s, {-s.real, s.imaginary}, c}, blas->x,
                        blas->y);
    }
    /* The flag says which entries are implied. Only it can name the identity: any other is multiplied out, as
     * by the reference. */
    const double flag = job->rotm[0], *h = job->rotm + 1;
    if (flag == -2)
        return CLNUM_OK;
    const bool has_diagonal = flag != 0, has_others = flag <= 0;
    const clnum_scalar factors[] = {{has_diagonal ? h[0] : 1, 0},
                                    {has_others ? h[2] : 1, 0},
                                    {has_others ? h[1] : -1, 0},
                                    {has_diagonal ? h[3] : 1, 0}};
    return add_step(blas, VECTOR_ROTATE, factors, blas->x, blas->y);
}

clnum_status cn_plan_elementwise(const cn_blas *blas) {
    const clnum_scalar factors[4] = {blas->job->alpha};
    if (blas->job->operation == CN_DO_SCAL)
        return add_step(blas, VECTOR_SCALE, factors, blas->x, blas->x);
    CN_TRY(cn_check_size("y: the length", blas->y.length, "that of x", blas->x.length));
    if (blas->x.stride == blas->y.stride) {
        blas->schedule->operands[CN_Y].aliasing = CN_MAY_ALIAS;
        blas->schedule->operands[CN_Y].alias = CN_X;
    }
    switch (blas->job->operation) {
    case CN_DO_COPY: return cn_schedule_copy(blas, blas->x, blas->y);
    case CN_DO_SWAP: return add_step(blas, VECTOR_SWAP, factors, blas->x, blas->y);
    case CN_DO_AXPY:
        return cn_is(blas->alpha, 0) ? CLNUM_OK : add_step(blas, VECTOR_ADD, factors, blas->x, blas->y);
    default: return add_rotation(blas);
    }
}
