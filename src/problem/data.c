/* Test data and expected values on the host. */
#include "problem/problem.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

int cn_random_width(clnum_type type) {
    const cn_type *facts = &cn_types[type];
    return facts->floating ? (cn_is_double(type) ? DBL_MANT_DIG : FLT_MANT_DIG) : 8 * (int)facts->bytes;
}

double cn_random_unit(clnum_type type) {
    return cn_types[type].floating ? 2 * cn_unit_roundoff(type) : 1;
}

double cn_unit_roundoff(clnum_type type) {
    return cn_is_double(type) ? DBL_EPSILON / 2 : FLT_EPSILON / 2;
}

long double cn_data_number(const cn_data *data, size_t index) {
    const int width = cn_random_width(data->type);
    const int64_t number = cn_random_number(data->pattern, index, width);
    if (!cn_types[data->type].is_signed)
        return (uint64_t)number & UINT64_MAX >> (64 - width);
    return (long double)number * cn_random_unit(data->type);
}

cn_complex cn_data_element(const cn_data *data, size_t index) {
    if (cn_types[data->type].complex_valued)
        return (cn_complex){cn_data_number(data, 2 * index), cn_data_number(data, 2 * index + 1)};
    return (cn_complex){cn_data_number(data, index), 0};
}

typedef union any_element {
    float f32[2];
    double f64[2];
    uint64_t bits; /* of an integer, on a little-endian host */
} any_element;

cn_complex cn_element_value(clnum_type type, const void *element) {
    const cn_type *facts = &cn_types[type];
    any_element any = {.f64 = {0, 0}};
    memcpy(&any, element, facts->bytes);
    if (facts->floating)
        return cn_is_double(type) ? (cn_complex){any.f64[0], any.f64[1]}
                                  : (cn_complex){any.f32[0], any.f32[1]};
    const size_t unused = 64 - 8 * facts->bytes;
    return (cn_complex){
        facts->is_signed ? (long double)((int64_t)(any.bits << unused) >> unused) : (long double)any.bits, 0};
}

void cn_element_store(clnum_type type, cn_complex value, void *element) {
    any_element any;
    if (!cn_types[type].floating)
        any.bits = value.re < 0 ? (uint64_t)(int64_t)value.re : (uint64_t)value.re;
    else if (cn_is_double(type))
        any = (any_element){.f64 = {(double)value.re, (double)value.im}};
    else
        any = (any_element){.f32 = {(float)value.re, (float)value.im}};
    memcpy(element, &any, cn_types[type].bytes);
}

clnum_status cn_expect(cn_expectation *expected, size_t index, cn_complex value, long double tolerance) {
    const size_t count = expected->count;
    if ((count & (count - 1)) == 0) {
        cn_sample *samples = reallocarray(expected->samples, cn_max(1, 2 * count), sizeof *samples);
        if (!samples)
            return CN_OUT_OF_MEMORY();
        expected->samples = samples;
    }
    expected->samples[expected->count++] = (cn_sample){index, value, tolerance};
    return CLNUM_OK;
}
