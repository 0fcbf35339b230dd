/* The element-wise routines of level 1. */
#include "blas/parts.h"

clnum_status cn_schedule_elementwise(const cn_blas *blas, int operation, cn_coefficient alpha,
                                     const clnum_scalar rest[3], cn_vector x, cn_vector y) {
    const size_t threads = cn_usual_threads(blas->target), bytes = cn_types[blas->schedule->type].bytes;
    const size_t each = threads == 1 ? 128 / bytes : bytes == 4 ? 4 : 2, rounds = threads == 1 ? 512 : 1;
    if (x.length == 0)
        return CLNUM_OK;
    const bool cpu = blas->target->vector_cores;
    cn_source source = cn_blas_source(blas, cpu ? "elementwise" : "vector", threads);
    cn_define(&source, "OPERATION", (size_t)operation);
    cn_define(&source, "EACH", each);
    cn_define(&source, "ROUNDS", rounds);
    cn_define_ratios(&source, alpha, cn_number(0));
    cn_include(&source, cpu ? "blas/vector_cpu.cl" : "blas/vector.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(x.length, rounds * each * threads), threads,
                            &step));
    cn_pass_vector(step, x);
    cn_pass_vector(step, y);
    cn_pass_size(step, x.length);
    cn_pass_number(step, alpha.value, blas->schedule->type);
    for (size_t i = 0; i < 3; i++)
        cn_pass_number(step, rest ? rest[i] : clnum_real(0), blas->schedule->type);
    cn_pass_ratios(step, alpha, cn_number(0));
    return CLNUM_OK;
}

clnum_status cn_schedule_copy(const cn_blas *blas, cn_vector from, cn_vector to) {
    return cn_schedule_elementwise(blas, VECTOR_COPY, cn_number(0), nullptr, from, to);
}

clnum_status cn_schedule_scal(const cn_blas *blas, cn_coefficient alpha, cn_vector x) {
    return cn_schedule_elementwise(blas, VECTOR_SCALE, alpha, nullptr, x, x);
}

clnum_status cn_schedule_axpy(const cn_blas *blas, cn_coefficient alpha, cn_vector x, cn_vector y) {
    return cn_is(alpha, 0) ? CLNUM_OK : cn_schedule_elementwise(blas, VECTOR_ADD, alpha, nullptr, x, y);
}

clnum_status cn_schedule_rot(const cn_blas *blas, const clnum_scalar matrix[4], cn_vector x, cn_vector y) {
    return cn_schedule_elementwise(blas, VECTOR_ROTATE, (cn_coefficient){.value = matrix[0]}, matrix + 1, x,
                                   y);
}
