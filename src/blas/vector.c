/* The element-wise routines of level 1. */
#include "blas/blas.h"

enum { BOTH = 1 << CN_X | 1 << CN_Y };

/* Only rotm can say this. Any other identity is multiplied out, as by the reference. */
enum { NO_ROTATION = VECTOR_ROTATE + 1 };

/* `factors` are alpha, or the four of a rotation by rows. */
static clnum_status add_step(const cn_blas *blas, int operation, const clnum_scalar factors[4], cn_vector x,
                             cn_vector y) {
    const size_t threads = cn_usual_threads(blas->target), bytes = cn_types[blas->schedule->type].bytes;
    const size_t each = threads == 1 ? 128 / bytes : bytes == 4 ? 4 : 2, rounds = threads == 1 ? 512 : 1;
    if (x.length == 0)
        return CLNUM_OK;
    const bool cpu = blas->target->family == CN_CPU;
    cn_source source = cn_blas_source(blas, cpu ? "elementwise" : "vector", threads);
    cn_define(&source, "OPERATION", (size_t)operation);
    cn_define(&source, "EACH", each);
    cn_define(&source, "ROUNDS", rounds);
    cn_include(&source, cpu ? "vector_cpu.cl" : "vector.cl");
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
    return add_step(blas, VECTOR_COPY, blas->routine->scalars, from, to);
}

static clnum_status plan_pair(const cn_blas *blas) {
    const cn_routine *routine = blas->routine;
    CN_TRY(cn_check_size("y: the length", blas->y.length, "that of x", blas->x.length));
    if (blas->x.stride == blas->y.stride) {
        blas->schedule->operands[CN_Y].aliasing = CN_MAY_ALIAS;
        blas->schedule->operands[CN_Y].alias = CN_X;
    }
    if (routine->variant == NO_ROTATION || (routine->variant == VECTOR_ADD && cn_is(blas->alpha, 0)))
        return CLNUM_OK;
    return add_step(blas, routine->variant, routine->scalars, blas->x, blas->y);
}

static clnum_status plan_scaling(const cn_blas *blas) {
    return add_step(blas, VECTOR_SCALE, blas->routine->scalars, blas->x, blas->x);
}

clnum_status clnum_copy(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                        const clnum_events *events) {
    return cn_blas_run(context, &(cn_routine){plan_pair, type, 1 << CN_Y, VECTOR_COPY, .x = &x, .y = &y},
                       events);
}

clnum_status clnum_swap(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                        const clnum_events *events) {
    return cn_blas_run(context, &(cn_routine){plan_pair, type, BOTH, VECTOR_SWAP, .x = &x, .y = &y}, events);
}

clnum_status clnum_scal(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                        const clnum_events *events) {
    return cn_blas_run(context, &(cn_routine){plan_scaling, type, 1 << CN_X, .scalars = {alpha}, .x = &x},
                       events);
}

clnum_status clnum_axpy(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                        clnum_vector y, const clnum_events *events) {
    return cn_blas_run(
        context, &(cn_routine){plan_pair, type, 1 << CN_Y, VECTOR_ADD, {alpha}, .x = &x, .y = &y}, events);
}

clnum_status clnum_rot(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y, double c,
                       clnum_scalar s, const clnum_events *events) {
    return cn_blas_run(context,
                       &(cn_routine){plan_pair,
                                     type,
                                     BOTH,
                                     VECTOR_ROTATE,
                                     {{c, 0}, s, {-s.real, s.imaginary}, {c, 0}},
                                     .x = &x,
                                     .y = &y},
                       events);
}

clnum_status clnum_rotm(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                        const double parameters[5], const clnum_events *events) {
    CN_REQUIRE(parameters);
    /* The flag says which entries are implied. */
    const double flag = parameters[0];
    const bool has_diagonal = flag != -2 && flag != 0, has_others = flag != -2 && flag <= 0;
    const cn_routine routine = {plan_pair,
                                type,
                                BOTH,
                                flag == -2 ? NO_ROTATION : VECTOR_ROTATE,
                                {{has_diagonal ? parameters[1] : 1, 0},
                                 {has_others ? parameters[3] : 1, 0},
                                 {has_others ? parameters[2] : -1, 0},
                                 {has_diagonal ? parameters[4] : 1, 0}},
                                .x = &x,
                                .y = &y};
    return cn_blas_run(context, &routine, events);
}
