#include "runtime/error.h"

#include <CL/cl_ext.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Thread-local variables come out of every thread's stack, so longer messages go to the heap. */
static thread_local char message[512];
static thread_local bool is_long;

/* Enough for the useful start of a build log. */
static constexpr size_t LONG_BYTES = 8192;
static pthread_key_t long_message;
static bool has_key;

static void create_key(void) {
    has_key = pthread_key_create(&long_message, free) == 0;
}

/* This thread's; null if there is no memory. */
static char *long_buffer(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    if (!has_key)
        return nullptr;
    if (!pthread_getspecific(long_message)) {
        char *buffer = malloc(LONG_BYTES);
        if (pthread_setspecific(long_message, buffer) != 0)
            free(buffer);
    }
    return pthread_getspecific(long_message); // NOLINT(clang-analyzer-unix.Malloc): the key holds it
}

const char *clnum_error_message(void) {
    const char *buffer = is_long ? long_buffer() : nullptr;
    return buffer ? buffer : message;
}

void cn_set_message(const char *format, ...) {
    va_list values;
    va_start(values, format);
    is_long = (size_t)vsnprintf(message, sizeof message, format, values) >= sizeof message;
    va_end(values);
    char *buffer = is_long ? long_buffer() : nullptr;
    if (!buffer)
        return;
    va_start(values, format);
    vsnprintf(buffer, LONG_BYTES, format, values);
    va_end(values);
}

#define NAMED(code) {code, #code}

static const struct {
    cl_int code;
    const char *name;
} opencl_errors[] = {NAMED(CL_DEVICE_NOT_FOUND),
                     NAMED(CL_DEVICE_NOT_AVAILABLE),
                     NAMED(CL_COMPILER_NOT_AVAILABLE),
                     NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
                     NAMED(CL_OUT_OF_RESOURCES),
                     NAMED(CL_OUT_OF_HOST_MEMORY),
                     NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
                     NAMED(CL_MEM_COPY_OVERLAP),
                     NAMED(CL_IMAGE_FORMAT_MISMATCH),
                     NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
                     NAMED(CL_BUILD_PROGRAM_FAILURE),
                     NAMED(CL_MAP_FAILURE),
                     NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
                     NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
                     NAMED(CL_COMPILE_PROGRAM_FAILURE),
                     NAMED(CL_LINKER_NOT_AVAILABLE),
                     NAMED(CL_LINK_PROGRAM_FAILURE),
                     NAMED(CL_DEVICE_PARTITION_FAILED),
                     NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
                     NAMED(CL_INVALID_VALUE),
                     NAMED(CL_INVALID_DEVICE_TYPE),
                     NAMED(CL_INVALID_PLATFORM),
                     NAMED(CL_INVALID_DEVICE),
                     NAMED(CL_INVALID_CONTEXT),
                     NAMED(CL_INVALID_QUEUE_PROPERTIES),
                     NAMED(CL_INVALID_COMMAND_QUEUE),
                     NAMED(CL_INVALID_HOST_PTR),
                     NAMED(CL_INVALID_MEM_OBJECT),
                     NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
                     NAMED(CL_INVALID_IMAGE_SIZE),
                     NAMED(CL_INVALID_SAMPLER),
                     NAMED(CL_INVALID_BINARY),
                     NAMED(CL_INVALID_BUILD_OPTIONS),
                     NAMED(CL_INVALID_PROGRAM),
                     NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
                     NAMED(CL_INVALID_KERNEL_NAME),
                     NAMED(CL_INVALID_KERNEL_DEFINITION),
                     NAMED(CL_INVALID_KERNEL),
                     NAMED(CL_INVALID_ARG_INDEX),
                     NAMED(CL_INVALID_ARG_VALUE),
                     NAMED(CL_INVALID_ARG_SIZE),
                     NAMED(CL_INVALID_KERNEL_ARGS),
                     NAMED(CL_INVALID_WORK_DIMENSION),
                     NAMED(CL_INVALID_WORK_GROUP_SIZE),
                     NAMED(CL_INVALID_WORK_ITEM_SIZE),
                     NAMED(CL_INVALID_GLOBAL_OFFSET),
                     NAMED(CL_INVALID_EVENT_WAIT_LIST),
                     NAMED(CL_INVALID_EVENT),
                     NAMED(CL_INVALID_OPERATION),
                     NAMED(CL_INVALID_GL_OBJECT),
                     NAMED(CL_INVALID_BUFFER_SIZE),
                     NAMED(CL_INVALID_MIP_LEVEL),
                     NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
                     NAMED(CL_INVALID_PROPERTY),
                     NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
                     NAMED(CL_INVALID_COMPILER_OPTIONS),
                     NAMED(CL_INVALID_LINKER_OPTIONS),
                     NAMED(CL_INVALID_DEVICE_PARTITION_COUNT),
                     NAMED(CL_PLATFORM_NOT_FOUND_KHR)};

void cn_set_opencl_message(cl_int code, const char *call) {
    const char *name = "a vendor's error code";
    for (size_t i = 0; i < CN_COUNT(opencl_errors); i++)
        if (opencl_errors[i].code == code)
            name = opencl_errors[i].name;
    cn_set_message("%s failed with %s (%d)", call, name, code);
}

clnum_status cn_check_reserved(const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (words[i])
            return CN_BAD_ARGUMENT("a descriptor's reserved words are not zero: it was not zero-initialised, "
                                   "or it sets a field of a later libclnum");
    return CLNUM_OK;
}
