/* Dots, norms and the largest element, through the reduction core. */
#include "blas/blas.h"
#include "scan/scan.h"

#define OPERATOR(define) "#define " define "\n#include \"blas/sums.cl\"\n"

clnum_status cn_plan_sum(const cn_blas *blas) {
    const cn_blas_job *job = blas->job;
    const clnum_type type = job->type;
    const size_t bytes = cn_types[type].bytes, real = cn_types[cn_types[type].part].bytes;
    const struct {
        const char *text;
        size_t partial_bytes;
    } sums[] = {[CN_DO_DOT] = {OPERATOR("CONJUGATED 0"), bytes},
                [CN_DO_DOTC] = {OPERATOR("CONJUGATED CLNUM_COMPLEX"), bytes},
                [CN_DO_WIDE_DOT] = {OPERATOR("SUM_WIDE_DOT 1"), sizeof(double)},
                [CN_DO_NRM2] = {OPERATOR("SUM_SQUARES 1"), 3 * real},
                [CN_DO_ASUM] = {OPERATOR("SUM_MAGNITUDES 1"), real},
                [CN_DO_IAMAX] = {OPERATOR("SUM_LARGEST 1"), 2 * sizeof(cl_long)}},
      *sum = &sums[job->operation];
    if (job->count == 2)
        CN_TRY(cn_check_size("y: the length", blas->y.length, "that of x", blas->x.length));
    if (job->operation == CN_DO_WIDE_DOT)
        CN_TRY(type == CLNUM_F32 ? cn_target_check_type(blas->target, CLNUM_F64)
                                 : CN_BAD_ARGUMENT("type: a wide dot takes f32"));
    cn_schedule_typed_operand(blas->schedule, CN_RESULT, "result", CN_WRITE, cn_job_result_type(job));
    const cn_reduction reduction = {{type, sum->text, bytes, .partial_bytes = sum->partial_bytes},
                                    blas->x.length,
                                    1,
                                    job->count,
                                    {blas->x.at, blas->y.at},
                                    {CN_RESULT, 0},
                                    .strides = {blas->x.stride, blas->y.stride}};
    return cn_schedule_reduction(blas->target, &reduction, NULL, blas->schedule);
}
