/* Test data, which a device can generate and the host can recompute, and the results expected of it. */
#ifndef CN_DATA_H
#define CN_DATA_H

#include "reference/roots.h"
#include "runtime/types.h"

#define RANDOM_FUNCTION static inline
#include "trial/random.h"

/* An array. One without a seed is only written, and starts out poisoned. */
typedef struct cn_data {
    clnum_type type;
    size_t count;
    cn_pattern pattern;
    size_t origin; /* the element whose indices are all zero */
} cn_data;

/* `index` counts from the origin. */
cn_complex cn_data_element(const cn_data *data, ptrdiff_t index);

/* The bits of a number that are random, and what they are multiplied by. */
int cn_random_width(clnum_type type);
double cn_random_unit(clnum_type type);

cn_complex cn_element_value(clnum_type type, const void *element);
void cn_element_store(clnum_type type, cn_complex value, void *element);
double cn_unit_roundoff(clnum_type type);
double cn_least_normal(clnum_type type);

/* Enqueues the writing of the data to a buffer. */
[[nodiscard]] clnum_status cn_data_fill(clnum_context *context, cl_command_queue queue, const cn_data *data,
                                        cl_mem buffer);

/* Some elements of the right output. */
typedef struct cn_sample {
    size_t operand;
    ptrdiff_t index;
    cn_complex value;
    long double tolerance;
} cn_sample;

typedef struct cn_expectation {
    cn_sample *samples;
    size_t count;
    double norm_bound; /* on the relative L2 error */
} cn_expectation;

/* Sample i of `count` rising indices below `total`, of which the last is the last. */
static inline size_t cn_sample_index(size_t i, size_t count, size_t total) {
    return i + 1 == count ? total - 1 : i * (total / count) + cn_random_bits(0, i) % (total / count);
}

[[nodiscard]] clnum_status cn_expect(cn_expectation *expected, cn_sample sample);

/* Copies part of an array to the host. */
typedef clnum_status cn_reader(clnum_context *context, void *array, size_t offset, size_t bytes, void *host);

/* How far results are from what was expected. It starts as zero. */
typedef struct cn_deviation {
    long double wrong, whole; /* sums of squares */
    double worst;             /* the largest distance, in tolerances */
} cn_deviation;

/* Adds the samples of `operand`, whose results `read` takes from `array`, less `bias`. */
[[nodiscard]] clnum_status cn_compare(clnum_context *context, const cn_expectation *expected, size_t operand,
                                      const cn_data *data, cn_reader *read, void *array, int bias,
                                      cn_deviation *deviation);

/* The relative L2 error. */
double cn_deviation_norm(const cn_deviation *deviation);

/* Whether the results are within `slack` times what was allowed. */
bool cn_is_within(const cn_deviation *deviation, const cn_expectation *expected, double slack);

#endif
