#include "dropin/clfft_device.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cn_clfft_device *devices;

/* Each run names its queue. Adopting one of the program's would keep it alive until the teardown. */
static clfftStatus connect(cl_context context, cl_device_id id, clnum_context **library) {
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, &code);
    CHECK(cn_clfft_from_opencl(code, "clCreateCommandQueue"));
    const clnum_status status = clnum_context_create(&(clnum_context_desc){.queue = queue}, library);
    clReleaseCommandQueue(queue);
    return cn_clfft_from_clnum(status, CLFFT_INVALID_VALUE);
}

static clfftStatus find_or_add(cl_context context, cl_device_id id, cn_clfft_device **found) {
    cn_clfft_device *device = devices;
    while (device && (clnum_context_opencl(device->library) != context ||
                      clnum_context_device(device->library)->id != id))
        device = device->next;
    if (!device) {
        clnum_context *library;
        CHECK(connect(context, id, &library));
        device = malloc(sizeof *device);
        if (!device) {
            clnum_context_release(library);
            return FAIL(CLFFT_OUT_OF_HOST_MEMORY, "out of memory");
        }
        *device = (cn_clfft_device){library, 1, devices};
        devices = device;
    }
    device->references++;
    *found = device;
    return CLFFT_SUCCESS;
}

clfftStatus cn_clfft_device_acquire(cl_context context, cl_device_id id, cn_clfft_device **device) {
    pthread_mutex_lock(&lock);
    const clfftStatus status = find_or_add(context, id, device);
    pthread_mutex_unlock(&lock);
    return status;
}

void cn_clfft_device_release(cn_clfft_device *device) {
    pthread_mutex_lock(&lock);
    const bool is_last = device && --device->references == 0;
    pthread_mutex_unlock(&lock);
    if (is_last) {
        clnum_context_release(device->library);
        free(device);
    }
}

void cn_clfft_forget_devices(void) {
    pthread_mutex_lock(&lock);
    cn_clfft_device *device = devices;
    devices = nullptr;
    pthread_mutex_unlock(&lock);
    while (device) {
        cn_clfft_device *next = device->next;
        cn_clfft_device_release(device);
        device = next;
    }
}

clfftStatus cn_clfft_device_of(cl_context context, cl_command_queue queue, cl_device_id *id) {
    if (!queue)
        return FAIL(CLFFT_INVALID_COMMAND_QUEUE, "the queue is NULL");
    cl_context owner;
    CHECK(OPENCL(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, nullptr));
    if (owner != context)
        return FAIL(CLFFT_INVALID_CONTEXT, "the queue belongs to another OpenCL context than the plan");
    return OPENCL(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), id, nullptr);
}

clfftStatus cn_clfft_first_device(cl_context context, cl_device_id *id) {
    size_t bytes;
    CHECK(OPENCL(clGetContextInfo, context, CL_CONTEXT_DEVICES, 0, nullptr, &bytes));
    cl_device_id *ids = (cl_device_id *)malloc(bytes);
    if (!ids)
        return FAIL(CLFFT_OUT_OF_HOST_MEMORY, "out of memory");
    const clfftStatus status = OPENCL(clGetContextInfo, context, CL_CONTEXT_DEVICES, bytes, ids, nullptr);
    if (status == CLFFT_SUCCESS)
        *id = ids[0];
    free((void *)ids);
    return status;
}
