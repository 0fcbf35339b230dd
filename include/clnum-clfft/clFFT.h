/* The interface of clFFT 2.12, as libclnum-clfft implements it. Build with `pkg-config clnum-clfft`.
 *
 * - Lists of lengths and strides start with the fastest axis. Strides and distances count elements of the
 *   array's own type.
 * - Any function may be called from any thread.
 */
#ifndef CLFFT_H
#define CLFFT_H

#include <CL/cl.h>

#ifdef __cplusplus
extern "C" {
#endif

#define clfftVersionMajor 2
#define clfftVersionMinor 12
#define clfftVersionPatch 2

#define CLFFTAPI __attribute__((visibility("default")))

/* ---- Types ---- */

/** OpenCL's codes, then those of this interface. */
typedef enum clfftStatus_ {
    CLFFT_SUCCESS = CL_SUCCESS,
    CLFFT_DEVICE_NOT_FOUND = CL_DEVICE_NOT_FOUND,
    CLFFT_DEVICE_NOT_AVAILABLE = CL_DEVICE_NOT_AVAILABLE,
    CLFFT_COMPILER_NOT_AVAILABLE = CL_COMPILER_NOT_AVAILABLE,
    CLFFT_MEM_OBJECT_ALLOCATION_FAILURE = CL_MEM_OBJECT_ALLOCATION_FAILURE,
    CLFFT_OUT_OF_RESOURCES = CL_OUT_OF_RESOURCES,
    CLFFT_OUT_OF_HOST_MEMORY = CL_OUT_OF_HOST_MEMORY,
    CLFFT_PROFILING_INFO_NOT_AVAILABLE = CL_PROFILING_INFO_NOT_AVAILABLE,
    CLFFT_MEM_COPY_OVERLAP = CL_MEM_COPY_OVERLAP,
    CLFFT_IMAGE_FORMAT_MISMATCH = CL_IMAGE_FORMAT_MISMATCH,
    CLFFT_IMAGE_FORMAT_NOT_SUPPORTED = CL_IMAGE_FORMAT_NOT_SUPPORTED,
    CLFFT_BUILD_PROGRAM_FAILURE = CL_BUILD_PROGRAM_FAILURE,
    CLFFT_MAP_FAILURE = CL_MAP_FAILURE,
    CLFFT_INVALID_VALUE = CL_INVALID_VALUE,
    CLFFT_INVALID_DEVICE_TYPE = CL_INVALID_DEVICE_TYPE,
    CLFFT_INVALID_PLATFORM = CL_INVALID_PLATFORM,
    CLFFT_INVALID_DEVICE = CL_INVALID_DEVICE,
    CLFFT_INVALID_CONTEXT = CL_INVALID_CONTEXT,
    CLFFT_INVALID_QUEUE_PROPERTIES = CL_INVALID_QUEUE_PROPERTIES,
    CLFFT_INVALID_COMMAND_QUEUE = CL_INVALID_COMMAND_QUEUE,
    CLFFT_INVALID_HOST_PTR = CL_INVALID_HOST_PTR,
    CLFFT_INVALID_MEM_OBJECT = CL_INVALID_MEM_OBJECT,
    CLFFT_INVALID_IMAGE_FORMAT_DESCRIPTOR = CL_INVALID_IMAGE_FORMAT_DESCRIPTOR,
    CLFFT_INVALID_IMAGE_SIZE = CL_INVALID_IMAGE_SIZE,
    CLFFT_INVALID_SAMPLER = CL_INVALID_SAMPLER,
    CLFFT_INVALID_BINARY = CL_INVALID_BINARY,
    CLFFT_INVALID_BUILD_OPTIONS = CL_INVALID_BUILD_OPTIONS,
    CLFFT_INVALID_PROGRAM = CL_INVALID_PROGRAM,
    CLFFT_INVALID_PROGRAM_EXECUTABLE = CL_INVALID_PROGRAM_EXECUTABLE,
    CLFFT_INVALID_KERNEL_NAME = CL_INVALID_KERNEL_NAME,
    CLFFT_INVALID_KERNEL_DEFINITION = CL_INVALID_KERNEL_DEFINITION,
    CLFFT_INVALID_KERNEL = CL_INVALID_KERNEL,
    CLFFT_INVALID_ARG_INDEX = CL_INVALID_ARG_INDEX,
    CLFFT_INVALID_ARG_VALUE = CL_INVALID_ARG_VALUE,
    CLFFT_INVALID_ARG_SIZE = CL_INVALID_ARG_SIZE,
    CLFFT_INVALID_KERNEL_ARGS = CL_INVALID_KERNEL_ARGS,
    CLFFT_INVALID_WORK_DIMENSION = CL_INVALID_WORK_DIMENSION,
    CLFFT_INVALID_WORK_GROUP_SIZE = CL_INVALID_WORK_GROUP_SIZE,
    CLFFT_INVALID_WORK_ITEM_SIZE = CL_INVALID_WORK_ITEM_SIZE,
    CLFFT_INVALID_GLOBAL_OFFSET = CL_INVALID_GLOBAL_OFFSET,
    CLFFT_INVALID_EVENT_WAIT_LIST = CL_INVALID_EVENT_WAIT_LIST,
    CLFFT_INVALID_EVENT = CL_INVALID_EVENT,
    CLFFT_INVALID_OPERATION = CL_INVALID_OPERATION,
    CLFFT_INVALID_GL_OBJECT = CL_INVALID_GL_OBJECT,
    CLFFT_INVALID_BUFFER_SIZE = CL_INVALID_BUFFER_SIZE,
    CLFFT_INVALID_MIP_LEVEL = CL_INVALID_MIP_LEVEL,
    CLFFT_INVALID_GLOBAL_WORK_SIZE = CL_INVALID_GLOBAL_WORK_SIZE,
    CLFFT_BUGCHECK = 4096,
    CLFFT_NOTIMPLEMENTED,
    CLFFT_TRANSPOSED_NOTIMPLEMENTED,
    CLFFT_FILE_NOT_FOUND,
    CLFFT_FILE_CREATE_FAILURE,
    CLFFT_VERSION_MISMATCH,
    CLFFT_INVALID_PLAN, /**< An unknown handle, or settings that contradict each other. */
    CLFFT_DEVICE_NO_DOUBLE,
    CLFFT_DEVICE_MISMATCH, /**< The queue is not on the device for which the plan was baked. */
    CLFFT_ENDSTATUS
} clfftStatus;

typedef enum clfftDim_ { CLFFT_1D = 1, CLFFT_2D, CLFFT_3D, ENDDIMENSION } clfftDim;

/** Planar data takes two buffers, the real parts first. Hermitian data has n/2 + 1 terms along the first
 * axis. */
typedef enum clfftLayout_ {
    CLFFT_COMPLEX_INTERLEAVED = 1,
    CLFFT_COMPLEX_PLANAR,
    CLFFT_HERMITIAN_INTERLEAVED,
    CLFFT_HERMITIAN_PLANAR,
    CLFFT_REAL,
    ENDLAYOUT
} clfftLayout;

/** The fast ones are refused, as clFFT refuses them. */
typedef enum clfftPrecision_ {
    CLFFT_SINGLE = 1,
    CLFFT_DOUBLE,
    CLFFT_SINGLE_FAST,
    CLFFT_DOUBLE_FAST,
    ENDPRECISION
} clfftPrecision;

/** The sign of the exponent. */
typedef enum clfftDirection_ {
    CLFFT_FORWARD = -1,
    CLFFT_MINUS = -1,
    CLFFT_BACKWARD = 1,
    CLFFT_PLUS = 1,
    ENDDIRECTION
} clfftDirection;

typedef enum clfftResultLocation_ { CLFFT_INPLACE = 1, CLFFT_OUTOFPLACE, ENDPLACE } clfftResultLocation;

typedef enum clfftResultTransposed_ {
    CLFFT_NOTRANSPOSE = 1,
    CLFFT_TRANSPOSED,
    ENDTRANSPOSED
} clfftResultTransposed;

typedef enum clfftCallbackType_ { PRECALLBACK, POSTCALLBACK } clfftCallbackType;

/** A debug flag: write each transform's OpenCL C to clfft.kernel.*.cl in the working folder. */
#define CLFFT_DUMP_PROGRAMS 0x1

typedef struct clfftSetupData_ {
    cl_uint major, minor, patch;
    cl_ulong debugFlags;
} clfftSetupData;

/** Never 0, and never used for a second plan. */
typedef size_t clfftPlanHandle;

/* ---- The library ---- */

/** Fills in the version, and no flags. */
CLFFTAPI clfftStatus clfftInitSetupData(clfftSetupData *setup);

/** Sets the debug flags. `setup` may be NULL, and the call may be left out. */
CLFFTAPI clfftStatus clfftSetup(const clfftSetupData *setup);

/** Destroys every plan, and lets go of every OpenCL object. */
CLFFTAPI clfftStatus clfftTeardown(void);

CLFFTAPI clfftStatus clfftGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch);

/** Not in clFFT: the cause of the calling thread's latest failure. */
CLFFTAPI const char *clnum_clfft_error_message(void);

/* ---- Plans ---- */

/** One packed, interleaved, single-precision transform in place, whose inverse divides by the number of
 * points. The plan retains `context`. */
CLFFTAPI clfftStatus clfftCreateDefaultPlan(clfftPlanHandle *handle, cl_context context, clfftDim dim,
                                            const size_t *lengths);

/** The copy is not baked, and has no callbacks. */
CLFFTAPI clfftStatus clfftCopyPlan(clfftPlanHandle *copy, cl_context context, clfftPlanHandle handle);

/** Compiles for the device of one queue or, with none, for the context's first. `notify` and `user_data` must
 * be NULL. */
CLFFTAPI clfftStatus clfftBakePlan(clfftPlanHandle handle, cl_uint queue_count, cl_command_queue *queues,
                                   void(CL_CALLBACK *notify)(clfftPlanHandle handle, void *user_data),
                                   void *user_data);

/** Sets *handle to 0. Transforms already enqueued complete. */
CLFFTAPI clfftStatus clfftDestroyPlan(clfftPlanHandle *handle);

/** Of a baked plan: the bytes that spare it an allocation of its own, if given as `temporary`. */
CLFFTAPI clfftStatus clfftGetTmpBufSize(clfftPlanHandle handle, size_t *bytes);

/** Bakes the plan if need be, and enqueues it on one queue. Real transforms ignore `direction`, and those in
 * place `outputs`. `done` and `temporary` may be NULL. */
CLFFTAPI clfftStatus clfftEnqueueTransform(clfftPlanHandle handle, clfftDirection direction,
                                           cl_uint queue_count, cl_command_queue *queues, cl_uint wait_count,
                                           const cl_event *wait, cl_event *done, cl_mem *inputs,
                                           cl_mem *outputs, cl_mem temporary);

/* ---- Settings ----
 * Setting one leaves the plan unbaked, and changes no other: strides, distances and the backward scale do not
 * follow new lengths or layouts. */

CLFFTAPI clfftStatus clfftGetPlanContext(clfftPlanHandle handle, cl_context *context);

CLFFTAPI clfftStatus clfftGetPlanPrecision(clfftPlanHandle handle, clfftPrecision *precision);
CLFFTAPI clfftStatus clfftSetPlanPrecision(clfftPlanHandle handle, clfftPrecision precision);

/** The factor by which results in that direction are multiplied. */
CLFFTAPI clfftStatus clfftGetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float *scale);
CLFFTAPI clfftStatus clfftSetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float scale);

CLFFTAPI clfftStatus clfftGetPlanBatchSize(clfftPlanHandle handle, size_t *batch);
CLFFTAPI clfftStatus clfftSetPlanBatchSize(clfftPlanHandle handle, size_t batch);

/** An axis that is added has length and strides 0 until they are set. */
CLFFTAPI clfftStatus clfftGetPlanDim(clfftPlanHandle handle, clfftDim *dim, cl_uint *axes);
CLFFTAPI clfftStatus clfftSetPlanDim(clfftPlanHandle handle, clfftDim dim);

/** Of a real transform, those of the real array. Setting them sets the dimension too. */
CLFFTAPI clfftStatus clfftGetPlanLength(clfftPlanHandle handle, clfftDim dim, size_t *lengths);
CLFFTAPI clfftStatus clfftSetPlanLength(clfftPlanHandle handle, clfftDim dim, const size_t *lengths);

CLFFTAPI clfftStatus clfftGetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
CLFFTAPI clfftStatus clfftSetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
CLFFTAPI clfftStatus clfftGetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);
CLFFTAPI clfftStatus clfftSetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides);

/** From one item of the batch to the next. */
CLFFTAPI clfftStatus clfftGetPlanDistance(clfftPlanHandle handle, size_t *input, size_t *output);
CLFFTAPI clfftStatus clfftSetPlanDistance(clfftPlanHandle handle, size_t input, size_t output);

/** Complex to complex, real to Hermitian, or Hermitian to real. */
CLFFTAPI clfftStatus clfftGetLayout(clfftPlanHandle handle, clfftLayout *input, clfftLayout *output);
CLFFTAPI clfftStatus clfftSetLayout(clfftPlanHandle handle, clfftLayout input, clfftLayout output);

CLFFTAPI clfftStatus clfftGetResultLocation(clfftPlanHandle handle, clfftResultLocation *location);
CLFFTAPI clfftStatus clfftSetResultLocation(clfftPlanHandle handle, clfftResultLocation location);

/** For a complex transform of two axes with packed output strides: term (x, y) goes to x * lengths[1] + y. */
CLFFTAPI clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed *transposed);
CLFFTAPI clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed transposed);

/** `source` is OpenCL C that defines the function `name`, which loads or stores each element, once:
 *
 *      T    before(global void *input, uint offset, global void *user_data)
 *      void after(global void *output, uint offset, global void *user_data, T value)
 *
 * T is the real or complex type of that side. Planar data has two pointers, and `after` then takes two real
 * values. With `local_bytes`, a `local void *` comes last. The texts are copied, and the one buffer of
 * `user_data`, if any, is retained. */
CLFFTAPI clfftStatus clfftSetPlanCallback(clfftPlanHandle handle, const char *name, const char *source,
                                          int local_bytes, clfftCallbackType type, cl_mem *user_data,
                                          int user_data_count);

#ifdef __cplusplus
}
#endif
#endif
