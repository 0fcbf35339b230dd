/* Real-to-real transforms with a halfcomplex or Hartley axis, which the library lacks: one axis after
 * another, on a dense array. */
#ifndef CN_FFTW_HALFCOMPLEX_H
#define CN_FFTW_HALFCOMPLEX_H

#include "dropin/fftw_plan.h"

/* The axis has `n` elements that lie `inner` apart, in an array of `elements`. */
typedef struct cn_axis {
    int kind;
    size_t n, inner, elements;
    clnum_plan *plan;
} cn_axis;

clnum_fft_kind cn_cosine_or_sine(int kind);

/* Transforms `data` in place, and plans the axis at its first use. */
clnum_status cn_transform_axis(clnum_context *context, clnum_type precision, clnum_effort effort,
                               cn_axis *axis, cl_mem data);

#endif
