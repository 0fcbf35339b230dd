/* A callback runs in a pass of its own, between the program's buffers and the stage.
 *
 * It cannot be a hook of the transform: it does its own loading or storing, on buffers of any type and size,
 * and clFFT promises to call it exactly once for each element. */
#ifndef CN_CLFFT_CALLBACK_H
#define CN_CLFFT_CALLBACK_H

#include "dropin/clfft_problem.h"

/* A plan without this callback has no name here. */
typedef struct cn_clfft_callback {
    char *name, *source;
    size_t local_bytes;
    cl_mem user_data;
} cn_clfft_callback;

typedef struct cn_clfft_pass {
    cl_kernel kernel;
    size_t items, group;
} cn_clfft_pass;

/* Where the output has no callback, the pass stores each element plainly. */
clfftStatus cn_clfft_pass_build(clnum_context *library, const cn_clfft_settings *settings,
                                const cn_clfft_callback callbacks[2], size_t side, cn_clfft_pass *pass);

/* The second buffer is null unless the data is planar. Changes the kernel's arguments. */
clfftStatus cn_clfft_pass_run(const cn_clfft_pass *pass, cl_command_queue queue, const cl_mem buffers[2],
                              cl_mem user_data, clnum_array stage, clnum_events events);

#endif
