/* The FFT planner. A problem becomes stages, one for each axis; a stage becomes passes through device memory;
 * a pass becomes steps on a tile in local memory; and runs of passes become launches. doc/architecture.md has
 * the ideas. */
#ifndef CN_FFT_H
#define CN_FFT_H

#include "runtime/plan.h"

/* Operands after CN_INPUT and CN_OUTPUT. */
enum { CN_INPUT_IMAGINARY = 2, CN_OUTPUT_IMAGINARY, CN_FILTER, CN_HOOK_DATA };

/* The cn_planner of transforms, for a clnum_fft_desc, and of convolutions, for a clnum_convolution_desc. */
cn_planner cn_plan_fft, cn_plan_convolution;

#endif
