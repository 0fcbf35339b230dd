/* Reference transforms of one line, straight from their definitions, in extended precision. */
#ifndef CN_LINE_H
#define CN_LINE_H

#include "reference/roots.h"

/* Computes outputs first, first + step, ... Its cost falls with `step`, down to one operation an input. */
typedef struct cn_line_transform {
    clnum_fft_kind kind;
    bool inverse;
    size_t length, inputs, outputs; /* the real length; the elements read; those computed */
    size_t period, first, step;
    cn_roots roots;
    cn_complex *folded;
} cn_line_transform;

/* Aims for `wanted` outputs, or as few more as the length allows; `random` picks which. */
[[nodiscard]] clnum_status cn_line_init(cn_line_transform *line, clnum_fft_kind kind, bool inverse,
                                        size_t length, size_t wanted, uint64_t random);
void cn_line_free(cn_line_transform *line);

/* Give each input, in any order; then take the outputs, `stride` apart, which starts a new line. */
void cn_line_give(cn_line_transform *line, size_t index, cn_complex value);
[[nodiscard]] clnum_status cn_line_take(cn_line_transform *line, cn_complex *outputs, size_t stride);

#endif
