/* What a clFFT plan's settings mean: where its elements lie, and the descriptor of its transform. */
#ifndef CN_CLFFT_PROBLEM_H
#define CN_CLFFT_PROBLEM_H

#include "dropin/clfft_status.h"

/* Indices of what a plan has twice. */
enum { CN_IN, CN_OUT };
enum { CN_FORWARD, CN_BACKWARD };

/* clFFT keeps a count for each list, and lets them disagree. Values beyond the count are zero. */
typedef struct cn_clfft_list {
    size_t count, values[CLFFT_3D];
} cn_clfft_list;

typedef struct cn_clfft_settings {
    cn_clfft_list lengths, strides[2];
    size_t batch, distances[2];
    double scales[2];
    clfftLayout layouts[2];
    clfftPrecision precision;
    clfftResultLocation location;
    clfftResultTransposed transposed;
} cn_clfft_settings;

/* One side's elements: three axes, the fastest first, and then the batch. */
enum { CN_BATCH_AXIS = CLFFT_3D, CN_CLFFT_AXES };
typedef struct cn_clfft_array {
    size_t lengths[CN_CLFFT_AXES], strides[CN_CLFFT_AXES];
    size_t count, span;   /* span: elements up to and including the last; SIZE_MAX if that overflows */
    size_t element_bytes; /* in one buffer */
    bool is_real, is_planar;
} cn_clfft_array;

static inline bool cn_clfft_is_planar(clfftLayout layout) {
    return layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR;
}

static inline bool cn_clfft_is_complex(clfftLayout layout) {
    return layout == CLFFT_COMPLEX_INTERLEAVED || layout == CLFFT_COMPLEX_PLANAR;
}

static inline clfftStatus cn_clfft_read_direction(clfftDirection direction, size_t *index) {
    *index = direction == CLFFT_FORWARD ? CN_FORWARD : CN_BACKWARD;
    if (direction != CLFFT_FORWARD && direction != CLFFT_BACKWARD)
        return FAIL(CLFFT_INVALID_ARG_VALUE, "%d is not a clfftDirection", (int)direction);
    return CLFFT_SUCCESS;
}

/* Whether the plan can run in a direction: a real one has only that of its layouts. */
static inline bool cn_clfft_has_direction(const cn_clfft_settings *settings, size_t direction) {
    return settings->layouts[direction == CN_FORWARD ? CN_OUT : CN_IN] != CLFFT_REAL;
}

/* The functions below take only settings that have passed this. */
clfftStatus cn_clfft_check_settings(const cn_clfft_settings *settings);

/* A side as it lies in the program's buffers. */
cn_clfft_array cn_clfft_given_array(const cn_clfft_settings *settings, size_t side);

/* A side as it lies in the stage, between a callback and the transform: packed and interleaved, with real
 * rows padded so that both sides fit the same place. */
cn_clfft_array cn_clfft_staged_array(const cn_clfft_settings *settings, size_t side);

clnum_fft_desc cn_clfft_describe(const cn_clfft_settings *settings, size_t direction,
                                 const bool is_staged[2]);

#endif
