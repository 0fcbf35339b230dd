/* Dots, norms and the largest element, through the reduction core. */
#include "blas/parts.h"
#include "scan/scan.h"

#define OPERATOR(define) "#define " define "\n#include \"blas/sums.cl\"\n"

clnum_status cn_schedule_sum(const cn_blas *blas, cn_blas_operation sum, cn_vector x, cn_vector y,
                             cn_place result) {
    const clnum_type type = blas->schedule->type;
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
      *own = &sums[sum];
    const cn_reduction reduction = {{type, own->text, bytes, .partial_bytes = own->partial_bytes},
                                    x.length,
                                    1,
                                    sum < CN_DO_NRM2 ? 2 : 1,
                                    {x.at, y.at},
                                    result,
                                    .strides = {x.stride, y.stride}};
    const size_t mark = cn_scratch_mark(blas->schedule);
    CN_TRY(cn_schedule_reduction(blas->target, &reduction, nullptr, blas->schedule));
    cn_scratch_release(blas->schedule, mark);
    return CLNUM_OK;
}
