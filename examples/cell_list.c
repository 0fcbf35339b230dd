/* Sorts particles into the cells of a square: count each cell's particles, scan the counts into offsets, and
 * place each particle. A segmented reduction then finds the mass in each cell, empty cells included. */
#include <clnum.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARTICLES = 20000, CELLS = 64 * 64 };

static const char source[] =
    "int cell_of(float4 p) { return (int)(p.x * 64) * 64 + (int)(p.y * 64); }\n"
    "kernel void count(global const float4 *particles, global uint *ranks, global uint *counts) {\n"
    "    ranks[get_global_id(0)] = atomic_inc(counts + cell_of(particles[get_global_id(0)]));\n"
    "}\n"
    "kernel void place(global const float4 *particles, global const uint *ranks, global const ulong "
    "*offsets, global float4 *sorted) {\n"
    "    const float4 p = particles[get_global_id(0)];\n"
    "    sorted[offsets[cell_of(p)] + ranks[get_global_id(0)]] = p;\n"
    "}";

static void require(clnum_status status) {
    if (status != CLNUM_OK) {
        fprintf(stderr, "cell_list: %s\n", clnum_error_message());
        exit(EXIT_FAILURE);
    }
}

static void for_each_particle(clnum_context *context, const char *name, const cl_mem *buffers,
                              cl_uint count) {
    cl_kernel kernel;
    require(clnum_kernel_build(context, CLNUM_F32, source, name, &kernel));
    cl_int failure = CL_SUCCESS;
    for (cl_uint i = 0; i < count; i++)
        failure |= clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]);
    if (failure || clEnqueueNDRangeKernel(clnum_context_queue(context), kernel, 1, NULL, &(size_t){PARTICLES},
                                          NULL, 0, NULL, NULL)) {
        fprintf(stderr, "cell_list: cannot launch %s\n", name);
        exit(EXIT_FAILURE);
    }
    clReleaseKernel(kernel);
}

int main(void) {
    static cl_float4 particles[PARTICLES]; /* x, y, unused, mass */
    static cl_uint zeros[CELLS + 1];
    static float expected[CELLS], masses[CELLS];
    for (unsigned i = 0; i < PARTICLES; i++) {
        const float x = (float)(i * 40503 % 65536) / 65536, y = (float)(i * i % 65521) / 65536;
        particles[i] = (cl_float4){{x * x, y, 0, (float)(1 + i % 3)}};
        expected[(int)(x * x * 64) * 64 + (int)(y * 64)] += particles[i].s[3];
    }

    enum { INPUT, RANKS, COUNTS, OFFSETS, SORTED, MASSES, BUFFERS };
    const size_t bytes[BUFFERS] = {sizeof particles, PARTICLES * sizeof(cl_uint),
                                   sizeof zeros,     (CELLS + 1) * sizeof(cl_ulong),
                                   sizeof particles, sizeof masses};
    const void *const contents[BUFFERS] = {[INPUT] = particles, [COUNTS] = zeros};
    clnum_context *context;
    clnum_plan *to_offsets, *weighing;
    cl_mem buffers[BUFFERS];
    require(clnum_context_create(NULL, &context));
    for (int i = 0; i < BUFFERS; i++)
        require(clnum_buffer_create(context, bytes[i], contents[i], &buffers[i]));
    require(clnum_scan_plan(
        context,
        &(clnum_scan_desc){CLNUM_U32, .length = CELLS + 1, .exclusive = true, .accumulator = CLNUM_U64},
        &to_offsets));
    require(clnum_reduce_plan(context,
                              &(clnum_scan_desc){CLNUM_F32, .length = PARTICLES, .input.stride = 4,
                                                 .segments = CLNUM_BY_OFFSETS, .segment_count = CELLS},
                              &weighing));

    for_each_particle(context, "count", buffers, 3);
    require(clnum_run(to_offsets, clnum_at(buffers[COUNTS], 0), clnum_at(buffers[OFFSETS], 0), NULL));
    for_each_particle(context, "place",
                      (cl_mem[]){buffers[INPUT], buffers[RANKS], buffers[OFFSETS], buffers[SORTED]}, 4);
    require(clnum_scan_run(
        weighing,
        &(clnum_scan_arrays){{buffers[SORTED], 3}, {buffers[MASSES], 0}, .marks = {buffers[OFFSETS], 0}},
        NULL));
    require(clnum_buffer_read(context, buffers[MASSES], 0, sizeof masses, masses));

    for (int i = 0; i < BUFFERS; i++)
        clnum_buffer_release(buffers[i]);
    clnum_plan_release(to_offsets);
    clnum_plan_release(weighing);
    clnum_context_release(context);
    int wrong = 0;
    for (int i = 0; i < CELLS; i++)
        wrong += masses[i] != expected[i];
    printf("%d of %d cells have the wrong mass\n", wrong, CELLS);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
