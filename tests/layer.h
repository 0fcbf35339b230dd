/* A layer that the linker puts between the library and both the OpenCL driver and the allocator. It fails a
 * chosen call, counts what is held, and poses as other devices. */
#ifndef TESTS_LAYER_H
#define TESTS_LAYER_H

#include "support.h"

/* Makes this thread's `number`th call from now fail, counted from 1. */
void layer_start(long number);

/* Returns the name of the call that failed, or NULL if none did. */
const char *layer_stop(void);

/* Allocations and references to OpenCL objects that were taken between start and stop, less those given back.
 */
long layer_held(void);

/* This thread's calls of clFlush. */
long layer_flushes(void);

/* The bytes of the largest buffer that this thread created since it last asked. */
size_t layer_largest_buffer(void);

/* Zero leaves a fact as the real device has it. Whatever exceeds a posed limit fails. */
typedef struct pose {
    bool gpu;
    cl_uint compute_units, vector_floats;
    size_t group_size, kernel_group_size;
    cl_ulong local_bytes, buffer_bytes;
    size_t free_bytes; /* a larger buffer cannot be had */
    const char *vendor, *extensions;
    cl_uint nvidia_major; /* of the compute capability */
    bool only_1_2, builds_nothing;
    bool drops_launches; /* as after a failed event: they are accepted and never run, and their events fail */
    const char *version, *profile, *driver;
    bool lacks_compiler;
    bool takes_ptx;      /* by running its portable forms */
    const char *refuses; /* programs with this text do not build */
    const char *header;  /* what the compiler declares before every program */
} pose;

extern pose posing;

#endif
