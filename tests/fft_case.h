/* Runs any transform or convolution and compares it with FFTW in long double. */
#ifndef TESTS_FFT_CASE_H
#define TESTS_FFT_CASE_H

#include "support.h"

typedef struct fft_case {
    clnum_convolution_desc desc;
    bool convolution, hooks;
} fft_case;

void check_fft_case(clnum_context *context, fft_case job);

static inline void check_fft(clnum_context *context, clnum_fft_desc desc) {
    check_fft_case(context, (fft_case){.desc.fft = desc});
}

/* Any kind, rank, layout and option, with about `points` points at most. */
fft_case random_fft_case(size_t points, bool convolution);

/* One of its axes has this length. */
fft_case random_fft_case_of(size_t length, bool convolution);

#endif
