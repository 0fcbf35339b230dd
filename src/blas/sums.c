/* Dots, norms and the largest element, through the reduction core. */
#include "blas/blas.h"
#include "scan/scan.h"

#define OPERATOR(define) "#define " define "\n#include \"blas_sums.cl\"\n"

enum { DOT, CONJUGATE_DOT, WIDE_DOT, MAGNITUDES, SQUARES, LARGEST };

static clnum_status plan_sum(const cn_blas *blas) {
    static const char *const texts[] = {OPERATOR("CONJUGATED 0"),   OPERATOR("CONJUGATED CLNUM_COMPLEX"),
                                        OPERATOR("SUM_WIDE_DOT 1"), OPERATOR("SUM_MAGNITUDES 1"),
                                        OPERATOR("SUM_SQUARES 1"),  OPERATOR("SUM_LARGEST 1")};
    const clnum_type type = blas->schedule->type;
    const int kind = blas->routine->variant;
    const size_t bytes = cn_types[type].bytes, real = cn_types[cn_types[type].part].bytes;
    const size_t accumulators[] = {bytes, bytes, sizeof(double), real, 3 * real, 2 * sizeof(cl_long)};
    const size_t results[] = {bytes, bytes, sizeof(double), real, real, sizeof(cl_ulong)};
    if (blas->routine->y)
        CN_TRY(cn_check_size("y: the length", blas->y.length, "that of x", blas->x.length));
    if (kind == WIDE_DOT)
        CN_TRY(type == CLNUM_F32 ? cn_target_check_type(blas->target, CLNUM_F64)
                                 : CN_BAD_ARGUMENT("type: a wide dot takes f32"));
    cn_schedule_operand(blas->schedule, CN_RESULT, "result", CN_WRITE, results[kind]);
    const cn_reduction reduction = {{type, texts[kind], bytes, .partial_bytes = accumulators[kind]},
                                    blas->x.length,
                                    1,
                                    blas->routine->y ? 2 : 1,
                                    {blas->x.at, blas->y.at},
                                    {CN_RESULT, 0},
                                    .strides = {blas->x.stride, blas->y.stride}};
    return cn_schedule_reduction(blas->target, &reduction, NULL, blas->schedule);
}

clnum_status clnum_dot(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                       clnum_array result, const clnum_events *events) {
    return cn_blas_run(
        context, &(cn_routine){plan_sum, type, .variant = DOT, .x = &x, .y = &y, .result = result}, events);
}

clnum_status clnum_dotc(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                        clnum_array result, const clnum_events *events) {
    return cn_blas_run(
        context, &(cn_routine){plan_sum, type, .variant = CONJUGATE_DOT, .x = &x, .y = &y, .result = result},
        events);
}

clnum_status clnum_wide_dot(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                            clnum_array result, const clnum_events *events) {
    return cn_blas_run(context,
                       &(cn_routine){plan_sum, type, .variant = WIDE_DOT, .x = &x, .y = &y, .result = result},
                       events);
}

clnum_status clnum_asum(clnum_context *context, clnum_type type, clnum_vector x, clnum_array result,
                        const clnum_events *events) {
    return cn_blas_run(
        context, &(cn_routine){plan_sum, type, .variant = MAGNITUDES, .x = &x, .result = result}, events);
}

clnum_status clnum_nrm2(clnum_context *context, clnum_type type, clnum_vector x, clnum_array result,
                        const clnum_events *events) {
    return cn_blas_run(context, &(cn_routine){plan_sum, type, .variant = SQUARES, .x = &x, .result = result},
                       events);
}

clnum_status clnum_iamax(clnum_context *context, clnum_type type, clnum_vector x, clnum_array result,
                         const clnum_events *events) {
    return cn_blas_run(context, &(cn_routine){plan_sum, type, .variant = LARGEST, .x = &x, .result = result},
                       events);
}
