/* Collects expected results, and holds real ones against them. */
#include "trial/data.h"

#include <math.h>
#include <stdlib.h>

/* Results are read this much at a time, around the sample at hand. */
static constexpr size_t WINDOW_BYTES = 16384;

clnum_status cn_expect(cn_expectation *expected, cn_sample sample) {
    const size_t count = expected->count;
    if ((count & (count - 1)) == 0) {
        cn_sample *samples = reallocarray(expected->samples, cn_max(1, 2 * count), sizeof *samples);
        if (!samples)
            return CN_OUT_OF_MEMORY();
        expected->samples = samples;
    }
    expected->samples[expected->count++] = sample;
    return CLNUM_OK;
}

static void add_sample(cn_deviation *deviation, const cn_sample *sample, cn_complex got) {
    const cn_complex right = sample->value;
    const long double distance =
        got.re == right.re ? fabsl(got.im - right.im) : hypotl(got.re - right.re, got.im - right.im);
    if (distance != 0)
        deviation->worst =
            isfinite(distance) ? fmax(deviation->worst, (double)(distance / sample->tolerance)) : INFINITY;
    deviation->wrong += distance * distance;
    deviation->whole += isinf(right.re) ? 0 : right.re * right.re + right.im * right.im;
}

clnum_status cn_compare(clnum_context *context, const cn_expectation *expected, size_t operand,
                        const cn_data *data, cn_reader *read, void *array, int bias,
                        cn_deviation *deviation) {
    const size_t bytes = cn_types[data->type].bytes, room = WINDOW_BYTES / bytes;
    unsigned char window[WINDOW_BYTES];
    size_t first = 0, held = 0;
    for (size_t i = 0; i < expected->count; i++) {
        const cn_sample *sample = &expected->samples[i];
        if (sample->operand != operand)
            continue;
        const size_t index = data->origin + (size_t)sample->index;
        if (index - first >= held) {
            first = index - index % room;
            held = cn_min(room, data->count - first);
            CN_TRY(read(context, array, first * bytes, held * bytes, window));
        }
        cn_complex got = cn_element_value(data->type, window + (index - first) * bytes);
        got.re -= bias;
        add_sample(deviation, sample, got);
    }
    return CLNUM_OK;
}

double cn_deviation_norm(const cn_deviation *deviation) {
    return deviation->wrong == 0 ? 0 : (double)sqrtl(deviation->wrong / deviation->whole);
}

bool cn_is_within(const cn_deviation *deviation, const cn_expectation *expected, double slack) {
    return deviation->worst <= slack && cn_deviation_norm(deviation) <= slack * expected->norm_bound;
}
