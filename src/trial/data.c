#include "trial/data.h"

#include "runtime/context.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

int cn_random_width(clnum_type type) {
    return (int)cn_types[type].digits + (cn_types[type].is_signed && !cn_types[type].floating);
}

double cn_random_unit(clnum_type type) {
    return cn_types[type].floating ? 2 * cn_unit_roundoff(type) : 1;
}

double cn_unit_roundoff(clnum_type type) {
    return ldexp(1, -(int)cn_types[type].digits);
}

double cn_least_normal(clnum_type type) {
    const cn_type *part = &cn_types[cn_types[type].part];
    return ldexp(1, 2 - (1 << (8 * part->bytes - part->digits - 1)));
}

static long double number_at(const cn_data *data, size_t index) {
    const int width = cn_random_width(data->type);
    const int64_t number = cn_random_number(data->pattern, index, width);
    if (!cn_types[data->type].is_signed)
        return (uint64_t)number & UINT64_MAX >> (64 - width);
    const long double value = (long double)number * cn_random_unit(data->type);
    const int exponent = cn_random_exponent(data->pattern, index);
    if (exponent == 0)
        return value;
    /* It may be subnormal, and lose digits. */
    double stored;
    cn_element_store(cn_types[data->type].part, (cn_complex){ldexpl(value, exponent), 0}, &stored);
    return cn_element_value(cn_types[data->type].part, &stored).re;
}

cn_complex cn_data_element(const cn_data *data, ptrdiff_t index) {
    const size_t at = data->origin + (size_t)index;
    if (cn_types[data->type].complex_valued)
        return (cn_complex){number_at(data, 2 * at), number_at(data, 2 * at + 1)};
    return (cn_complex){number_at(data, at), 0};
}

typedef union any_element {
    float f32[2];
    double f64[2];
    uint64_t bits; /* of an integer, on a little-endian host */
} any_element;

/* A narrow type has IEEE's form: a sign, a biased exponent, and the digits after the first. */
typedef struct narrow_format {
    int fraction_bits, bias;
    uint64_t sign, infinity;
} narrow_format;

static narrow_format format_of(const cn_type *type) {
    const int fraction_bits = (int)type->digits - 1, bits = 8 * (int)type->bytes;
    const uint64_t sign = 1UL << (bits - 1);
    return (narrow_format){fraction_bits, (1 << (bits - fraction_bits - 2)) - 1, sign,
                           sign - (1UL << fraction_bits)};
}

static long double decode(narrow_format format, uint64_t bits) {
    const uint64_t magnitude = bits & ~format.sign;
    const int steps =
        (int)cn_max(1, magnitude >> format.fraction_bits) - 1; /* above the subnormals' exponent */
    const long double value = magnitude > format.infinity ? NAN
                              : magnitude == format.infinity
                                  ? INFINITY
                                  : ldexpl(magnitude - ((uint64_t)steps << format.fraction_bits),
                                           steps + 1 - format.bias - format.fraction_bits);
    return bits & format.sign ? -value : value;
}

static uint64_t encode(narrow_format format, long double value) {
    const uint64_t sign = signbit(value) ? format.sign : 0;
    if (!isfinite(value))
        return sign | (format.infinity + (isnan(value) ? 1 : 0));
    const int steps = (int)fmaxl(0, logbl(value) + format.bias - 1);
    const long double digits = rintl(ldexpl(fabsl(value), format.bias + format.fraction_bits - 1 - steps));
    return sign | cn_min(format.infinity, ((uint64_t)steps << format.fraction_bits) + (uint64_t)digits);
}

cn_complex cn_element_value(clnum_type type, const void *element) {
    const cn_type *facts = &cn_types[type];
    any_element any = {.f64 = {0, 0}};
    memcpy(&any, element, facts->bytes);
    if (facts->widened)
        return (cn_complex){decode(format_of(facts), any.bits), 0};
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
    else if (cn_types[type].widened)
        any.bits = encode(format_of(&cn_types[type]), value.re);
    else if (cn_is_double(type))
        any = (any_element){.f64 = {(double)value.re, (double)value.im}};
    else
        any = (any_element){.f32 = {(float)value.re, (float)value.im}};
    memcpy(element, &any, cn_types[type].bytes);
}

static clnum_status launch_fill(const clnum_context *context, cl_command_queue queue, cl_kernel kernel,
                                const cn_data *data, cl_mem buffer) {
    const cl_ulong count = data->count * (1U + cn_types[data->type].complex_valued);
    CN_TRY(CN_CL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer));
    CN_TRY(CN_CL(clSetKernelArg, kernel, 1, sizeof count, &count));
    CN_TRY(CN_CL(clSetKernelArg, kernel, 2, sizeof data->pattern, &data->pattern));
    /* One group size, since drivers may compile again for each. */
    const clnum_device_info *device = context->device;
    size_t limit;
    CN_TRY(CN_CL(clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                 &limit, nullptr));
    const size_t threads = cn_min(cn_min(256, limit), device->max_group_size),
                 items = cn_round_up(count, threads);
    return CN_CL(clEnqueueNDRangeKernel, queue, kernel, 1, nullptr, &items, &threads, 0, nullptr, nullptr);
}

clnum_status cn_data_fill(clnum_context *context, cl_command_queue queue, const cn_data *data,
                          cl_mem buffer) {
    const cn_type *type = &cn_types[data->type];
    if (!data->pattern.seed) {
        /* With a wider pattern, NVIDIA's driver seems never to finish more than 2^31 of them. */
        return CN_CL(clEnqueueFillBuffer, queue, buffer, &(cl_int){-1}, cn_min(sizeof(cl_int), type->bytes),
                     0, data->count * type->bytes, 0, nullptr, nullptr);
    }
    char source[256], stored[64] = "(element)";
    const int width = cn_random_width(data->type);
    if (type->widened)
        snprintf(stored, sizeof stored, "clnum_to_%s", type->name);
    snprintf(source, sizeof source,
             "#define SIGNIFICANT_BITS %d\n#define COMPUTED %s\n#define FLOATING %d\n#define STORED %s\n"
             "#include \"trial/fill.cl\"",
             width, cn_types[cn_compute_type(type->part)].opencl, type->floating, stored);
    cl_kernel kernel;
    CN_TRY(clnum_kernel_build(context, type->part, source, "fill", &kernel));
    const clnum_status status = launch_fill(context, queue, kernel, data, buffer);
    clReleaseKernel(kernel);
    return status;
}
