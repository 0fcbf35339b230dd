#include "dropin/transfer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Smaller chunks do not fill the link: each transfer costs the driver tens of microseconds. */
enum { WORKERS = 12, STAGES = 2, CHUNK_BYTES = 4 << 20, STAGING_BYTES = STAGES * CHUNK_BYTES };

typedef struct transfer {
    const cn_host_array *array;
    cl_mem buffer;
    bool downwards;
    size_t bytes;
    atomic_size_t next;
    atomic_bool failed;
} transfer;

/* Each has pinned memory of its own, and copies one chunk while the device transfers the other. */
typedef struct worker {
    cl_mem pinned;
    char *staging;
    transfer *job;
} worker;

static worker workers[WORKERS];

/* All workers share it, since OpenCL leaves a buffer undefined that two queues write at once. */
static cl_command_queue queue;

void cn_add_dimension(cn_host_array *array, size_t length, ptrdiff_t pitch) {
    if (length == 1 || (array->rank == 0 && pitch == (ptrdiff_t)array->run && !array->triangle_step)) {
        array->run *= length;
        return;
    }
    array->lengths[array->rank] = length;
    array->pitches[array->rank++] = pitch;
}

size_t cn_dense_bytes(const cn_host_array *array) {
    size_t bytes = array->run;
    for (size_t i = 0; i < array->rank; i++)
        bytes *= array->lengths[i];
    return bytes;
}

size_t cn_largest_array(clnum_context *context) {
    const clnum_device_info *device = clnum_context_device(context);
    return MIN(cn_piece_bytes(), MIN(device->max_buffer_bytes, device->global_bytes / (CN_SLOTS + 2)));
}

clnum_status cn_slot(clnum_context *context, size_t slot, size_t bytes, cl_mem *buffer) {
    static cl_mem buffers[CN_SLOTS];
    static size_t sizes[CN_SLOTS];
    clnum_status status = CLNUM_OK;
    if (!buffers[slot] || sizes[slot] < bytes) {
        clnum_buffer_release(buffers[slot]);
        sizes[slot] = MAX(bytes, 1 << 20);
        status = clnum_buffer_create(context, sizes[slot], nullptr, &buffers[slot]);
    }
    *buffer = buffers[slot];
    return status;
}

static void copy_chunk(const transfer *job, char *staging, size_t from, size_t to) {
    const cn_host_array *array = job->array;
    for (size_t at = from, length; at < to; at += length) {
        const size_t line = at / array->run, step = (size_t)labs(array->triangle_step);
        size_t first = at % array->run;
        length = MIN(array->run - first, to - at);
        char *host = array->origin, *dense = staging + (at - from);
        for (size_t i = 0, rest = line; i < array->rank; rest /= array->lengths[i++])
            host += (ptrdiff_t)(rest % array->lengths[i]) * array->pitches[i];
        const size_t begin = array->triangle_step > 0 ? MAX(first, line * step) : first;
        const size_t end = array->triangle_step < 0 ? MIN(first + length, (line + 1) * step) : first + length;
        if (begin < end && job->downwards)
            memcpy(host + begin, dense + (begin - first), end - begin);
        else if (begin < end)
            memcpy(dense + (begin - first), host + begin, end - begin);
    }
}

/* A chunk that the device is transferring, if `moved` is set. */
typedef struct stage {
    char *memory;
    size_t from, to;
    cl_event moved;
} stage;

static void finish_stage(transfer *job, stage *own) {
    if (!own->moved)
        return;
    if (clWaitForEvents(1, &own->moved) != CL_SUCCESS)
        job->failed = true;
    else if (job->downwards)
        copy_chunk(job, own->memory, own->from, own->to);
    clReleaseEvent(own->moved);
    own->moved = nullptr;
}

static void start_stage(transfer *job, stage *own) {
    own->from = atomic_fetch_add(&job->next, CHUNK_BYTES);
    own->to = MIN(own->from + CHUNK_BYTES, job->bytes);
    if (job->failed || own->from >= job->bytes)
        return;
    if (!job->downwards)
        copy_chunk(job, own->memory, own->from, own->to);
    const size_t bytes = own->to - own->from;
    const cl_int code = job->downwards ? clEnqueueReadBuffer(queue, job->buffer, CL_FALSE, own->from, bytes,
                                                             own->memory, 0, nullptr, &own->moved)
                                       : clEnqueueWriteBuffer(queue, job->buffer, CL_FALSE, own->from, bytes,
                                                              own->memory, 0, nullptr, &own->moved);
    if (code != CL_SUCCESS || clFlush(queue) != CL_SUCCESS)
        job->failed = true;
}

static void *work(void *argument) {
    const worker *own = argument;
    stage stages[STAGES] = {{.memory = own->staging}, {.memory = own->staging + CHUNK_BYTES}};
    do {
        for (size_t i = 0; i < STAGES; i++) {
            finish_stage(own->job, &stages[i]);
            start_stage(own->job, &stages[i]);
        }
    } while (stages[0].moved || stages[1].moved);
    return nullptr;
}

static bool equip(clnum_context *context, worker *own) {
    if (!queue)
        queue = clCreateCommandQueue(clnum_context_opencl(context), clnum_context_device(context)->id, 0,
                                     nullptr);
    if (queue && !own->pinned)
        own->pinned = clCreateBuffer(clnum_context_opencl(context), CL_MEM_ALLOC_HOST_PTR, STAGING_BYTES,
                                     nullptr, nullptr);
    if (own->pinned && !own->staging)
        own->staging = clEnqueueMapBuffer(queue, own->pinned, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                          STAGING_BYTES, 0, nullptr, nullptr, nullptr);
    return own->staging;
}

static bool run_transfer(clnum_context *context, const cn_host_array *array, cl_mem buffer, bool downwards) {
    transfer job = {array, buffer, downwards, cn_dense_bytes(array), 0, false};
    pthread_t threads[WORKERS];
    size_t started = 1;
    if (!equip(context, workers))
        return false;
    for (; started < MIN(WORKERS, job.bytes / STAGING_BYTES) && equip(context, &workers[started]);
         started++) {
        workers[started].job = &job;
        if (pthread_create(&threads[started], nullptr, work, &workers[started]) != 0)
            break;
    }
    workers->job = &job;
    work(workers);
    while (--started)
        pthread_join(threads[started], nullptr);
    for (size_t i = 0; i < WORKERS; i++)
        workers[i].job = nullptr;
    return !job.failed;
}

clnum_status cn_upload(clnum_context *context, const cn_host_array *array, cl_mem buffer) {
    return run_transfer(context, array, buffer, false) ? CLNUM_OK : CLNUM_ERROR_OPENCL;
}

void cn_download(clnum_context *context, const cn_host_array *array, cl_mem buffer) {
    if (!run_transfer(context, array, buffer, true))
        cn_give_up("a result", "the device failed while it was read back");
}
