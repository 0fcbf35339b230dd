/* The memory limit: the faster of the driver's copy and a copying kernel, moving as many bytes as the
 * problem. */
#include "peers.h"

#include <stdlib.h>

typedef struct copy_state {
    void *from, *to;
    size_t chunks; /* of 16 bytes */
    cl_kernel kernel;
    bool by_kernel;
} copy_state;

static const char source[] = "kernel void copy(global const uint4 *from, global uint4 *to, ulong count) {\n"
                             "    if (get_global_id(0) < count)\n"
                             "        to[get_global_id(0)] = from[get_global_id(0)];\n"
                             "}";

static const char *version(void) {
    return "clEnqueueCopyBuffer or a kernel";
}

static bool serves(const cn_problem *problem) {
    return problem->bytes > 0;
}

static clnum_status run(cn_entry *entry) {
    const copy_state *state = entry->state;
    cl_command_queue queue = clnum_context_queue(entry->context);
    if (!state->by_kernel)
        return CN_CL(clEnqueueCopyBuffer, queue, state->from, state->to, 0, 0, 16 * state->chunks, 0, NULL,
                     NULL);
    const size_t threads = cn_min(256, clnum_context_device(entry->context)->max_group_size),
                 items = cn_round_up(state->chunks, threads);
    return CN_CL(clEnqueueNDRangeKernel, queue, state->kernel, 1, NULL, &items, &threads, 0, NULL, NULL);
}

static clnum_status choose_faster(cn_entry *entry, copy_state *state) {
    double least[2] = {1e9, 1e9};
    for (int trial = 0; trial < 6; trial++) {
        state->by_kernel = trial % 2;
        const double start = cn_seconds();
        for (int call = 0; call < 4; call++)
            CN_TRY(run(entry));
        CN_TRY(clnum_context_finish(entry->context));
        const double seconds = cn_seconds() - start;
        least[trial % 2] = seconds < least[trial % 2] ? seconds : least[trial % 2];
    }
    state->by_kernel = least[1] < least[0];
    return CLNUM_OK;
}

static clnum_status prepare(cn_entry *entry) {
    CN_TRY(create_state(entry, sizeof(copy_state)));
    copy_state *state = entry->state;
    state->chunks = cn_divide_up(entry->problem->bytes, 32);
    CN_TRY(cn_opencl_space.allocate(entry->context, 16 * state->chunks, &state->from));
    CN_TRY(cn_opencl_space.allocate(entry->context, 16 * state->chunks, &state->to));
    CN_TRY(cn_opencl_space.fill(entry->context, &(cn_data){CLNUM_F32, 4 * state->chunks, .pattern.seed = 1},
                                state->from));
    CN_TRY(clnum_kernel_build(entry->context, CLNUM_U32, source, "copy", &state->kernel));
    CN_TRY(CN_CL(clSetKernelArg, state->kernel, 0, sizeof(cl_mem), &state->from));
    CN_TRY(CN_CL(clSetKernelArg, state->kernel, 1, sizeof(cl_mem), &state->to));
    CN_TRY(CN_CL(clSetKernelArg, state->kernel, 2, sizeof(cl_ulong), &(cl_ulong){state->chunks}));
    return choose_faster(entry, state);
}

static void release(cn_entry *entry) {
    copy_state *state = entry->state;
    if (!state)
        return;
    if (state->kernel)
        clReleaseKernel(state->kernel);
    clnum_buffer_release(state->from);
    clnum_buffer_release(state->to);
    free(state);
}

const cn_library copy_library = {"copy", &cn_opencl_space, version,       serves, prepare,
                                 run,    release,          CN_ONLY_COPIES};
