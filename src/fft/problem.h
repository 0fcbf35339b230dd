/* A checked FFT descriptor. */
#ifndef CN_FFT_PROBLEM_H
#define CN_FFT_PROBLEM_H

#include "fft/codes.h"
#include "fft/settings.h"
#include "runtime/extent.h"

/* An array with a stride for each of the problem's dimensions. */
typedef struct cn_side {
    cn_line_format format;
    ptrdiff_t strides[CN_MAX_DIMENSIONS];
    ptrdiff_t origin; /* of the piece being worked on */
} cn_side;

/* A checked descriptor. Its dimensions are the transformed axes, slowest first, then the batch. */
typedef struct cn_fft_problem {
    const clnum_fft_desc *desc;
    clnum_type precision;
    size_t rank, dimensions;
    size_t lengths[CN_MAX_DIMENSIONS]; /* of the transform */
    size_t input_lengths[CN_MAX_DIMENSIONS], output_lengths[CN_MAX_DIMENSIONS],
        filter_lengths[CN_MAX_DIMENSIONS];
    clnum_fft_kind kinds[CLNUM_MAX_RANK];
    cn_side input, output, filter;
    int filtering; /* FILTER_NONE, or how a convolution applies its filter */
    double scale;
    uint64_t layout; /* a hash that tells tuning results apart; 0 for the default one */
    bool is_empty;   /* the batch has no items */
} cn_fft_problem;

/* Checks the descriptor, and fills a zeroed problem. `convolution` may be nullptr. */
[[nodiscard]] clnum_status cn_fft_read_problem(cn_fft_problem *problem, const clnum_fft_desc *desc,
                                               const clnum_convolution_desc *convolution);

extern const char *const cn_fft_kind_names[CLNUM_DST4 + 1];

/* The period of the samples whose transform gives `kind` at this length. */
size_t cn_fft_period(clnum_fft_kind kind, size_t length);

#endif
