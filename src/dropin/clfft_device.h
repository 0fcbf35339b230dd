/* One libclnum context for each device of each OpenCL context, so that plans share their compiled kernels. */
#ifndef CN_CLFFT_DEVICE_H
#define CN_CLFFT_DEVICE_H

#include "dropin/clfft_status.h"

typedef struct cn_clfft_device {
    clnum_context *library;
    size_t references;
    struct cn_clfft_device *next;
} cn_clfft_device;

clfftStatus cn_clfft_device_acquire(cl_context context, cl_device_id id, cn_clfft_device **device);

/* Null is allowed. */
void cn_clfft_device_release(cn_clfft_device *device);

/* Until this call, a device outlives its plans, as clFFT's kernels do. */
void cn_clfft_forget_devices(void);

/* The device of `queue`, which must belong to `context`. */
clfftStatus cn_clfft_device_of(cl_context context, cl_command_queue queue, cl_device_id *id);

clfftStatus cn_clfft_first_device(cl_context context, cl_device_id *id);

#endif
