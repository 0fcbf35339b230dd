/* The FFT planner. A problem becomes stages, one for each axis; a stage becomes passes through device memory;
 * a pass becomes steps on a tile in local memory; and runs of passes become launches. doc/architecture.md has
 * the ideas. */
#ifndef CN_FFT_H
#define CN_FFT_H

#include "runtime/plan.h"

/* Operands after CN_INPUT and CN_OUTPUT. */
enum { CN_INPUT_IMAGINARY = 2, CN_OUTPUT_IMAGINARY, CN_FILTER, CN_HOOK_DATA, CN_FFT_OPERANDS };

/* Where the arrays of a transform lie: in operands with the same size of element, or in scratch that the
 * caller holds. Those that the descriptor has no use for are ignored. */
typedef struct cn_fft_places {
    cn_place input, output, input_imaginary, output_imaginary, filter, hook_data;
} cn_fft_places;

/* These append launches, their tables and the lines that describe them to another planner's schedule, and
 * release the scratch that they take. Stored tuning for the transform applies. */
[[nodiscard]] clnum_status cn_schedule_fft(const cn_target *target, const clnum_fft_desc *desc,
                                           const cn_fft_places *places, cn_schedule *schedule);
[[nodiscard]] clnum_status cn_schedule_convolution(const cn_target *target,
                                                   const clnum_convolution_desc *desc,
                                                   const cn_fft_places *places, cn_schedule *schedule);

/* The cn_planner of transforms, for a clnum_fft_desc, and of convolutions, for a clnum_convolution_desc. */
cn_planner cn_plan_fft, cn_plan_convolution;

#endif
