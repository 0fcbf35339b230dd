/* Makefile.am wraps every function that this file defines a wrapper for. */
#include "layer.h"

#include <CL/cl_ext.h>

pose posing;

static _Thread_local bool watching;
static _Thread_local long countdown, held, flushes;
static _Thread_local const char *failed;
static _Thread_local size_t largest_buffer;

void layer_start(long number) {
    watching = true;
    countdown = number;
    failed = NULL;
}

const char *layer_stop(void) {
    watching = false;
    return failed;
}

long layer_held(void) {
    return held;
}

long layer_flushes(void) {
    return flushes;
}

size_t layer_largest_buffer(void) {
    const size_t bytes = largest_buffer;
    largest_buffer = 0;
    return bytes;
}

static bool fails_now(const char *name) {
    if (!watching || --countdown != 0)
        return false;
    failed = name;
    return true;
}

static void *no_object(cl_int *code, cl_int cause) {
    if (code)
        *code = cause;
    return NULL;
}

static void *counted(void *taken) {
    held += watching && taken;
    return taken;
}

static cl_int counted_if_done(cl_int code, bool takes) {
    held += watching && takes && code == CL_SUCCESS;
    return code;
}

/* The names are the linker's. */
// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses, misc-use-internal-linkage)
#define WRAP(type, name, parameters)                                                                         \
    type __real_##name parameters;                                                                           \
    type __wrap_##name parameters;                                                                           \
    type __wrap_##name parameters

/* `takes` tells whether the caller gets a reference. */
#define CALL(name, parameters, arguments, takes)                                                             \
    WRAP(cl_int, name, parameters) {                                                                         \
        return fails_now(#name) ? CL_OUT_OF_RESOURCES : counted_if_done(__real_##name arguments, takes);     \
    }

#define CREATE(type, name, parameters, arguments)                                                            \
    WRAP(type, name, parameters) {                                                                           \
        return fails_now(#name) ? no_object(code, CL_OUT_OF_RESOURCES) : counted(__real_##name arguments);   \
    }

#define QUERY(name, type)                                                                                    \
    CALL(name, (type a, cl_uint b, size_t c, void *d, size_t *e), (a, b, c, d, e), false)

#define RETAIN(name, type) CALL(name, (type a), (a), true)

#define RELEASE(name, type)                                                                                  \
    WRAP(cl_int, name, (type a)) {                                                                           \
        held -= watching;                                                                                    \
        return __real_##name(a);                                                                             \
    }

#define ALLOCATE(name, parameters, arguments, old)                                                           \
    WRAP(void *, name, parameters) {                                                                         \
        const bool is_new = !(old);                                                                          \
        void *block = fails_now(#name) ? NULL : __real_##name arguments;                                     \
        return is_new ? counted(block) : block;                                                              \
    }

#define EVENTS cl_uint waits, const cl_event *wait, cl_event *done

// clang-format off
ALLOCATE(malloc, (size_t a), (a), NULL)
ALLOCATE(calloc, (size_t a, size_t b), (a, b), NULL)
ALLOCATE(realloc, (void *a, size_t b), (a, b), a)
ALLOCATE(reallocarray, (void *a, size_t b, size_t c), (a, b, c), a)
CREATE(cl_context, clCreateContext, (const cl_context_properties *a, cl_uint b, const cl_device_id *c,
       void (*d)(void), void *e, cl_int *code), (a, b, c, d, e, code))
CREATE(cl_command_queue, clCreateCommandQueue, (cl_context a, cl_device_id b, cl_bitfield c, cl_int *code),
       (a, b, c, code))
CREATE(cl_kernel, clCreateKernel, (cl_program a, const char *b, cl_int *code), (a, b, code))
CREATE(cl_program, clCreateProgramWithBinary, (cl_context a, cl_uint b, const cl_device_id *c, const size_t *d,
       const unsigned char **e, cl_int *f, cl_int *code), (a, b, c, d, e, f, code))
CALL(clGetPlatformIDs, (cl_uint a, cl_platform_id *b, cl_uint *c), (a, b, c), false)
CALL(clGetDeviceIDs, (cl_platform_id a, cl_device_type b, cl_uint c, cl_device_id *d, cl_uint *e),
     (a, b, c, d, e), false)
CALL(clGetProgramBuildInfo, (cl_program a, cl_device_id b, cl_uint c, size_t d, void *e, size_t *f),
     (a, b, c, d, e, f), false)
CALL(clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d), false)
CALL(clFinish, (cl_command_queue a), (a), false)
CALL(clEnqueueBarrierWithWaitList, (cl_command_queue a, EVENTS), (a, waits, wait, done), done)
CALL(clEnqueueMarkerWithWaitList, (cl_command_queue a, EVENTS), (a, waits, wait, done), done)
CALL(clEnqueueReadBuffer, (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, void *f, EVENTS),
     (a, b, c, d, e, f, waits, wait, done), done)
CALL(clEnqueueWriteBuffer, (cl_command_queue a, cl_mem b, cl_bool c, size_t d, size_t e, const void *f, EVENTS),
     (a, b, c, d, e, f, waits, wait, done), done)
CALL(clEnqueueFillBuffer, (cl_command_queue a, cl_mem b, const void *c, size_t d, size_t e, size_t f, EVENTS),
     (a, b, c, d, e, f, waits, wait, done), done)
CALL(clEnqueueUnmapMemObject, (cl_command_queue a, cl_mem b, void *c, EVENTS), (a, b, c, waits, wait, done), done)
CALL(clEnqueueMigrateMemObjects, (cl_command_queue a, cl_uint b, const cl_mem *c, cl_bitfield d, EVENTS),
     (a, b, c, d, waits, wait, done), done)
QUERY(clGetPlatformInfo, cl_platform_id)
QUERY(clGetCommandQueueInfo, cl_command_queue)
QUERY(clGetEventInfo, cl_event)
QUERY(clGetMemObjectInfo, cl_mem)
QUERY(clGetProgramInfo, cl_program)
RETAIN(clRetainContext, cl_context)
RETAIN(clRetainCommandQueue, cl_command_queue)
RETAIN(clRetainEvent, cl_event)
RETAIN(clRetainKernel, cl_kernel)
RETAIN(clRetainMemObject, cl_mem)
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseEvent, cl_event)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseProgram, cl_program)
// clang-format on

WRAP(cl_int, clFlush, (cl_command_queue a)) {
    flushes++;
    return fails_now("clFlush") ? CL_OUT_OF_RESOURCES : __real_clFlush(a);
}

WRAP(void, free, (void *block)) {
    held -= watching && block;
    __real_free(block);
}

WRAP(void *, clEnqueueMapBuffer,
     (cl_command_queue a, cl_mem b, cl_bool c, cl_bitfield d, size_t e, size_t f, EVENTS, cl_int *code)) {
    return fails_now("clEnqueueMapBuffer")
               ? no_object(code, CL_MAP_FAILURE)
               : __real_clEnqueueMapBuffer(a, b, c, d, e, f, waits, wait, done, code);
}

WRAP(cl_mem, clCreateBuffer, (cl_context a, cl_mem_flags b, size_t bytes, void *d, cl_int *code)) {
    largest_buffer = cn_max(largest_buffer, bytes);
    if (posing.buffer_bytes && bytes > posing.buffer_bytes)
        return no_object(code, CL_INVALID_BUFFER_SIZE);
    return fails_now("clCreateBuffer") || (posing.free_bytes && bytes > posing.free_bytes)
               ? no_object(code, CL_MEM_OBJECT_ALLOCATION_FAILURE)
               : counted(__real_clCreateBuffer(a, b, bytes, d, code));
}

WRAP(cl_program, clCreateProgramWithSource,
     (cl_context a, cl_uint b, const char **text, const size_t *d, cl_int *code)) {
    const bool lacks_khr_fp64 = posing.extensions && !strstr(posing.extensions, "cl_khr_fp64");
    if (posing.builds_nothing || (lacks_khr_fp64 && strstr(*text, "#define CLNUM_FP64 1")))
        return no_object(code, CL_COMPILER_NOT_AVAILABLE);
    if (posing.refuses && strstr(*text, posing.refuses))
        return no_object(code, CL_COMPILER_NOT_AVAILABLE);
    if (posing.takes_ptx && strstr(*text, "#define CLNUM_PTX 1")) {
        char *portable = strdup(*text);
        strstr(portable, "#define CLNUM_PTX 1")[strlen("#define CLNUM_PTX ")] = '0';
        cl_program program = __real_clCreateProgramWithSource(a, 1, (const char *[]){portable}, d, code);
        __real_free(portable);
        return counted(program);
    }
    if (posing.header)
        return counted(
            __real_clCreateProgramWithSource(a, 2, (const char *[]){posing.header, *text}, d, code));
    return fails_now("clCreateProgramWithSource")
               ? no_object(code, CL_OUT_OF_HOST_MEMORY)
               : counted(__real_clCreateProgramWithSource(a, b, text, d, code));
}

WRAP(cl_int, clBuildProgram,
     (cl_program a, cl_uint b, const cl_device_id *c, const char *options, void (*e)(void), void *f)) {
    char all[256];
    snprintf(all, sizeof all, "%s%s", posing.takes_ptx ? "-w" : options,
             posing.only_1_2 ? " -cl-std=CL1.2" : "");
    return fails_now("clBuildProgram") ? CL_BUILD_PROGRAM_FAILURE : __real_clBuildProgram(a, b, c, all, e, f);
}

static cl_int answer(const void *fact, size_t bytes, size_t room, void *value, size_t *length) {
    if (value && room < bytes)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, fact, bytes);
    if (length)
        *length = bytes;
    return CL_SUCCESS;
}

WRAP(cl_int, clGetKernelWorkGroupInfo,
     (cl_kernel a, cl_device_id b, cl_uint property, size_t room, void *value, size_t *length)) {
    if (fails_now("clGetKernelWorkGroupInfo"))
        return CL_OUT_OF_RESOURCES;
    return property == CL_KERNEL_WORK_GROUP_SIZE && posing.kernel_group_size
               ? answer(&posing.kernel_group_size, sizeof(size_t), room, value, length)
               : __real_clGetKernelWorkGroupInfo(a, b, property, room, value, length);
}

static cl_int drop_launch(cl_command_queue queue, cl_event *done) {
    cl_context context;
    __real_clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
    if (done)
        clSetUserEventStatus(*done = clCreateUserEvent(context, nullptr), CL_OUT_OF_RESOURCES);
    return CL_SUCCESS;
}

WRAP(cl_int, clEnqueueNDRangeKernel,
     (cl_command_queue a, cl_kernel kernel, cl_uint c, const size_t *d, const size_t *e, const size_t *group,
      EVENTS)) {
    const size_t limit = posing.kernel_group_size ? posing.kernel_group_size : posing.group_size;
    if (posing.drops_launches)
        return drop_launch(a, done);
    cl_ulong local_bytes = 0;
    if (posing.local_bytes)
        __real_clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes,
                                        &local_bytes, NULL);
    if (limit && group && *group > limit)
        return CL_INVALID_WORK_GROUP_SIZE;
    if (local_bytes > posing.local_bytes || fails_now("clEnqueueNDRangeKernel"))
        return CL_OUT_OF_RESOURCES;
    return counted_if_done(__real_clEnqueueNDRangeKernel(a, kernel, c, d, e, group, waits, wait, done), done);
}

WRAP(cl_int, clGetDeviceInfo,
     (cl_device_id device, cl_uint property, size_t room, void *value, size_t *length)) {
#define NUMBER(property, is_posed, type, number) {property, is_posed, &(type){number}, sizeof(type)}
#define TEXT(property, is_posed, text) {property, is_posed, text, (is_posed) ? strlen(text) + 1 : 0}
    const struct {
        cl_uint property;
        bool is_posed;
        const void *value;
        size_t bytes;
    } facts[] = {
        NUMBER(CL_DEVICE_TYPE, posing.gpu, cl_device_type, CL_DEVICE_TYPE_GPU),
        NUMBER(CL_DEVICE_HOST_UNIFIED_MEMORY, posing.gpu, cl_bool, CL_FALSE),
        NUMBER(CL_DEVICE_MAX_COMPUTE_UNITS, posing.compute_units, cl_uint, posing.compute_units),
        NUMBER(CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, posing.vector_floats, cl_uint, posing.vector_floats),
        NUMBER(CL_DEVICE_MAX_WORK_GROUP_SIZE, posing.group_size, size_t, posing.group_size),
        NUMBER(CL_DEVICE_LOCAL_MEM_SIZE, posing.local_bytes, cl_ulong, posing.local_bytes),
        NUMBER(CL_DEVICE_MAX_MEM_ALLOC_SIZE, posing.buffer_bytes, cl_ulong, posing.buffer_bytes),
        NUMBER(CL_DEVICE_DOUBLE_FP_CONFIG, posing.extensions, cl_device_fp_config, 0),
        NUMBER(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, posing.nvidia_major, cl_uint, posing.nvidia_major),
        NUMBER(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, posing.nvidia_major, cl_uint, 0),
        NUMBER(CL_DEVICE_COMPILER_AVAILABLE, posing.lacks_compiler, cl_bool, CL_FALSE),
        TEXT(CL_DEVICE_VERSION, posing.version, posing.version),
        TEXT(CL_DRIVER_VERSION, posing.driver, posing.driver),
        TEXT(CL_DEVICE_PROFILE, posing.profile, posing.profile),
        TEXT(CL_DEVICE_VENDOR, posing.vendor, posing.vendor),
        TEXT(CL_DEVICE_EXTENSIONS, posing.extensions, posing.extensions),
        TEXT(CL_DEVICE_VERSION, posing.only_1_2, "OpenCL 1.2 "),
        TEXT(CL_DEVICE_OPENCL_C_VERSION, posing.only_1_2, "OpenCL C 1.2 ")};
    if (fails_now("clGetDeviceInfo"))
        return CL_OUT_OF_RESOURCES;
    for (size_t i = 0; i < CN_COUNT(facts); i++)
        if (facts[i].property == property && facts[i].is_posed)
            return answer(facts[i].value, facts[i].bytes, room, value, length);
    return __real_clGetDeviceInfo(device, property, room, value, length);
}
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses, misc-use-internal-linkage)
