/* This library, and its OpenCL buffers, as a contest sees them. */
#include "problem/contest.h"

#include <stdio.h>

static clnum_status allocate(clnum_context *context, size_t bytes, void **array) {
    cl_mem buffer = NULL;
    const clnum_status status = clnum_buffer_create(context, bytes, NULL, &buffer);
    *array = buffer;
    return status;
}

static void release_buffer(void *array) {
    clnum_buffer_release(array);
}

static clnum_status launch_fill(clnum_context *context, cl_kernel kernel, const cn_data *data,
                                cl_mem buffer) {
    const cl_ulong count = data->count * (1U + cn_types[data->type].complex_valued);
    CN_TRY(CN_CL(clSetKernelArg, kernel, 0, sizeof(cl_mem), &buffer));
    CN_TRY(CN_CL(clSetKernelArg, kernel, 1, sizeof count, &count));
    CN_TRY(CN_CL(clSetKernelArg, kernel, 2, sizeof data->pattern, &data->pattern));
    /* One group size, since drivers may compile again for each. */
    const clnum_device_info *device = clnum_context_device(context);
    size_t limit;
    CN_TRY(CN_CL(clGetKernelWorkGroupInfo, kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                 &limit, NULL));
    const size_t threads = cn_min(cn_min(256, limit), device->max_group_size),
                 items = cn_round_up(count, threads);
    return CN_CL(clEnqueueNDRangeKernel, clnum_context_queue(context), kernel, 1, NULL, &items, &threads, 0,
                 NULL, NULL);
}

static clnum_status fill(clnum_context *context, const cn_data *data, void *array) {
    const cn_type *type = &cn_types[data->type];
    if (!data->pattern.seed) {
        /* With a wider pattern, NVIDIA's driver seems never to finish more than 2^31 of them. */
        return CN_CL(clEnqueueFillBuffer, clnum_context_queue(context), array, &(cl_int){-1},
                     cn_min(sizeof(cl_int), type->bytes), 0, data->count * type->bytes, 0, NULL, NULL);
    }
    char source[128];
    const int width = cn_random_width(data->type);
    snprintf(source, sizeof source,
             "#define SIGNIFICANT_BITS %d\n#define UNIT (element)0x1p-%df\n#include \"fill.cl\"", width,
             type->floating ? width - 1 : 0);
    cl_kernel kernel;
    CN_TRY(clnum_kernel_build(context, type->part, source, "fill", &kernel));
    const clnum_status status = launch_fill(context, kernel, data, array);
    clReleaseKernel(kernel);
    return status;
}

static clnum_status read_buffer(clnum_context *context, void *array, size_t offset, size_t bytes,
                                void *host) {
    return clnum_buffer_read(context, array, offset, bytes, host);
}

const cn_space cn_opencl_space = {allocate, release_buffer, fill, read_buffer, clnum_context_finish};

static bool serves(const cn_problem *problem) {
    (void)problem;
    return true;
}

static clnum_status prepare(cn_entry *entry) {
    clnum_plan *plan = NULL;
    const clnum_status status = entry->problem->methods->plan(entry->problem, entry->context, &plan);
    entry->state = plan;
    return status;
}

static clnum_status run(cn_entry *entry) {
    clnum_array arrays[CN_MAX_ARRAYS];
    for (size_t i = 0; i < CN_MAX_ARRAYS; i++)
        arrays[i] = clnum_at(entry->arrays[i], 0);
    return entry->problem->methods->run(entry->problem, entry->context, entry->state, arrays);
}

static void release(cn_entry *entry) {
    clnum_plan_release(entry->state);
}

const cn_library cn_clnum_library = {"clnum", &cn_opencl_space, clnum_version, serves, prepare,
                                     run,     release,          CN_COMPUTES};
