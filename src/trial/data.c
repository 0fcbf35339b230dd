#include "trial/data.h"

#include "runtime/context.h"

#include <float.h>
#include <stdio.h>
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

static long double number_at(const cn_data *data, size_t index) {
    const int width = cn_random_width(data->type);
    const int64_t number = cn_random_number(data->pattern, index, width);
    if (!cn_types[data->type].is_signed)
        return (uint64_t)number & UINT64_MAX >> (64 - width);
    return (long double)number * cn_random_unit(data->type);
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
                 &limit, NULL));
    const size_t threads = cn_min(cn_min(256, limit), device->max_group_size),
                 items = cn_round_up(count, threads);
    return CN_CL(clEnqueueNDRangeKernel, queue, kernel, 1, NULL, &items, &threads, 0, NULL, NULL);
}

clnum_status cn_data_fill(clnum_context *context, cl_command_queue queue, const cn_data *data,
                          cl_mem buffer) {
    const cn_type *type = &cn_types[data->type];
    if (!data->pattern.seed) {
        /* With a wider pattern, NVIDIA's driver seems never to finish more than 2^31 of them. */
        return CN_CL(clEnqueueFillBuffer, queue, buffer, &(cl_int){-1}, cn_min(sizeof(cl_int), type->bytes),
                     0, data->count * type->bytes, 0, NULL, NULL);
    }
    char source[128];
    const int width = cn_random_width(data->type);
    snprintf(source, sizeof source,
             "#define SIGNIFICANT_BITS %d\n#define UNIT (element)0x1p-%df\n#include \"trial/fill.cl\"", width,
             type->floating ? width - 1 : 0);
    cl_kernel kernel;
    CN_TRY(clnum_kernel_build(context, type->part, source, "fill", &kernel));
    const clnum_status status = launch_fill(context, queue, kernel, data, buffer);
    clReleaseKernel(kernel);
    return status;
}
