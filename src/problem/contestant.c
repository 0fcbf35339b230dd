/* This library, and its OpenCL buffers, as a contest sees them. */
#include "problem/contest.h"

static clnum_status allocate(clnum_context *context, size_t bytes, void **array) {
    cl_mem buffer = NULL;
    const clnum_status status = clnum_buffer_create(context, bytes, NULL, &buffer);
    *array = buffer;
    return status;
}

static void release_buffer(void *array) {
    clnum_buffer_release(array);
}

static clnum_status fill(clnum_context *context, const cn_data *data, void *array) {
    return cn_data_fill(context, clnum_context_queue(context), data, array);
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
    const clnum_status status = cn_problem_plan(entry->problem, entry->context, &plan);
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
