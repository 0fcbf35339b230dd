/* Buffers for callers who would rather not write OpenCL. */
#include "runtime/context.h"

clnum_status cn_buffer_inspect(const clnum_context *context, cl_mem buffer, const char *name,
                               cn_buffer_facts *facts) {
    if (!buffer)
        return CN_BAD_ARGUMENT("%s: the buffer is NULL", name);
    cl_context owner;
    CN_TRY(CN_CL(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT, sizeof(cl_context), &owner, nullptr));
    if (owner != context->opencl)
        return CN_BAD_ARGUMENT("%s: the buffer belongs to another OpenCL context", name);
    CN_TRY(CN_CL(clGetMemObjectInfo, buffer, CL_MEM_SIZE, sizeof facts->bytes, &facts->bytes, nullptr));
    CN_TRY(CN_CL(clGetMemObjectInfo, buffer, CL_MEM_FLAGS, sizeof facts->flags, &facts->flags, nullptr));
    CN_TRY(CN_CL(clGetMemObjectInfo, buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &facts->root,
                 nullptr));
    if (facts->root)
        return CN_CL(clGetMemObjectInfo, buffer, CL_MEM_OFFSET, sizeof facts->origin, &facts->origin,
                     nullptr);
    facts->root = buffer;
    facts->origin = 0;
    return CLNUM_OK;
}

clnum_status clnum_buffer_create(clnum_context *context, size_t bytes, const void *contents, cl_mem *buffer) {
    CN_REQUIRE(buffer);
    *buffer = nullptr;
    CN_REQUIRE(context);
    if (bytes > context->device->max_buffer_bytes)
        return CN_FAIL(CLNUM_ERROR_MEMORY, "a buffer of %zu bytes exceeds the device's limit of %zu", bytes,
                       (size_t)context->device->max_buffer_bytes);
    /* OpenCL has no empty buffers, but empty problems need one to name. */
    const bool filled = contents && bytes;
    cl_int code;
    *buffer = clCreateBuffer(context->opencl, CL_MEM_READ_WRITE | (filled ? CL_MEM_COPY_HOST_PTR : 0),
                             cn_max(bytes, 1), filled ? (void *)contents : nullptr, &code);
    return cn_opencl(code, "clCreateBuffer");
}

void clnum_buffer_release(cl_mem buffer) {
    if (buffer)
        clReleaseMemObject(buffer);
}

/* Checks the range, and orders the next command after all earlier ones. */
static clnum_status prepare_access(clnum_context *context, cl_mem buffer, size_t offset, size_t bytes) {
    cn_buffer_facts facts;
    CN_TRY(cn_buffer_inspect(context, buffer, "buffer", &facts));
    if (offset > facts.bytes || bytes > facts.bytes - offset)
        return CN_BAD_ARGUMENT("buffer: %zu bytes at offset %zu do not fit its %zu bytes", bytes, offset,
                               facts.bytes);
    return context->out_of_order ? CN_CL(clEnqueueBarrierWithWaitList, context->queue, 0, nullptr, nullptr)
                                 : CLNUM_OK;
}

clnum_status clnum_buffer_write(clnum_context *context, cl_mem buffer, size_t offset, size_t bytes,
                                const void *host) {
    CN_REQUIRE(context);
    CN_TRY(prepare_access(context, buffer, offset, bytes));
    if (bytes == 0)
        return CLNUM_OK;
    CN_REQUIRE(host);
    CN_TRY(CN_CL(clEnqueueWriteBuffer, context->queue, buffer, CL_TRUE, offset, bytes, host, 0, nullptr,
                 nullptr));
    /* A blocking write only promises that `host` is free again. */
    return context->out_of_order ? clnum_context_finish(context) : CLNUM_OK;
}

clnum_status clnum_buffer_read(clnum_context *context, cl_mem buffer, size_t offset, size_t bytes,
                               void *host) {
    CN_REQUIRE(context);
    CN_TRY(prepare_access(context, buffer, offset, bytes));
    if (bytes == 0)
        return CLNUM_OK;
    CN_REQUIRE(host);
    return CN_CL(clEnqueueReadBuffer, context->queue, buffer, CL_TRUE, offset, bytes, host, 0, nullptr,
                 nullptr);
}

clnum_status clnum_buffer_map(clnum_context *context, cl_mem buffer, size_t offset, size_t bytes,
                              void **host) {
    CN_REQUIRE(context);
    CN_REQUIRE(host);
    if (bytes == 0)
        return CN_BAD_ARGUMENT("buffer: cannot map 0 bytes");
    CN_TRY(prepare_access(context, buffer, offset, bytes));
    cl_int code;
    *host = clEnqueueMapBuffer(context->queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, offset, bytes, 0,
                               nullptr, nullptr, &code);
    return cn_opencl(code, "clEnqueueMapBuffer");
}

clnum_status clnum_buffer_unmap(clnum_context *context, cl_mem buffer, void *host) {
    CN_REQUIRE(context);
    CN_REQUIRE(host);
    CN_TRY(prepare_access(context, buffer, 0, 0));
    CN_TRY(CN_CL(clEnqueueUnmapMemObject, context->queue, buffer, host, 0, nullptr, nullptr));
    return clnum_context_finish(context);
}
