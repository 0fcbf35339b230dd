/* libclnum: FFT, BLAS, dense solvers and scan/reduce on any OpenCL device.
 *
 * Rules that hold throughout:
 * - A call that can fail returns a clnum_status, and clnum_error_message() then names the cause.
 * - Zero-initialise a descriptor and set what you need: zero means the default (see clnum_count for a zero
 *   that is meant). Its `reserved` words are room for later fields and must stay zero.
 * - Offsets and strides count elements of the array's own type. Only clnum_buffer_* counts bytes.
 * - Contexts and plans may be used from many threads at once.
 */
#ifndef CLNUM_H
#define CLNUM_H

/* Unless the program chose a version, all of OpenCL is declared, so that any header may follow this one. */
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif
#endif
#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CLNUM_API __attribute__((visibility("default")))

/* ---- Errors and types ---- */

typedef enum clnum_status {
    CLNUM_OK,
    CLNUM_ERROR_ARGUMENT,    /**< A bad argument. Nothing was enqueued or written. */
    CLNUM_ERROR_NO_DEVICE,   /**< No driver, no device, or none that matches the request. */
    CLNUM_ERROR_UNSUPPORTED, /**< A valid request that this device cannot serve. */
    CLNUM_ERROR_MEMORY,      /**< Too little host or device memory. */
    CLNUM_ERROR_BUILD,       /**< A kernel did not compile. The message holds the build log. */
    CLNUM_ERROR_OPENCL,      /**< An OpenCL call failed. The message names it and its code. */
    CLNUM_ERROR_FILE,        /**< A file could not be read, written or removed. */
    CLNUM_ERROR_DATA         /**< A kernel found bad offsets in a buffer; see clnum_plan_finish. */
} clnum_status;

/** The cause of the calling thread's latest failure; valid until its next library call. */
CLNUM_API const char *clnum_error_message(void);

/** The library's version, as "major.minor.patch". */
CLNUM_API const char *clnum_version(void);

/** Element types. A complex element is a real part followed by an imaginary part. */
typedef enum clnum_type {
    CLNUM_DEFAULT_TYPE, /**< What a descriptor holds until it is set: CLNUM_F32, unless the field says
                           otherwise. */
    CLNUM_F32,
    CLNUM_F64,
    CLNUM_CF32,
    CLNUM_CF64,
    CLNUM_I32,
    CLNUM_U32,
    CLNUM_I64,
    CLNUM_U64,
    CLNUM_I8,
    CLNUM_U8,
    CLNUM_I16,
    CLNUM_U16,
    /** IEEE half precision and bfloat16, for general matrix products and as inputs of scans, reductions and
     * selections. Sums are in float. Your OpenCL C sees a ushort. */
    CLNUM_F16,
    CLNUM_BF16
} clnum_type;

/* Zero in a descriptor means the default. Pass a number through one of these where zero is to mean zero, as
 * in
 * `.batch = clnum_count(items_of_this_rank)`. Other numbers come back as they are. */

/** A length, or a number of items or bytes. */
CLNUM_API size_t clnum_count(size_t count);

/** A stride. */
CLNUM_API ptrdiff_t clnum_stride(ptrdiff_t stride);

/** A scale, or a number of seconds. */
CLNUM_API double clnum_amount(double amount);

/* ---- Devices ---- */

typedef enum clnum_fp64 {
    CLNUM_FP64_NONE,
    CLNUM_FP64_KHR, /**< Through cl_khr_fp64. */
    CLNUM_FP64_AMD, /**< Through cl_amd_fp64. */
    CLNUM_FP64_CORE /**< As an optional core feature, with no extension listed. */
} clnum_fp64;

/** Owned by the library; later versions may append fields. */
typedef struct clnum_platform_info {
    cl_platform_id id;
    const char *name, *vendor, *version, *extensions;
} clnum_platform_info;

/** Owned by the library; later versions may append fields. */
typedef struct clnum_device_info {
    cl_device_id id;
    cl_platform_id platform;
    cl_device_type type;
    const char *name, *vendor, *version, *driver_version, *language_version, *extensions;
    clnum_fp64 fp64;
    cl_uint compute_units, clock_mhz;
    cl_uint vector_floats; /**< Floats in a native vector. */
    size_t max_group_size;
    cl_ulong global_bytes, max_buffer_bytes, local_bytes, cache_bytes;
    bool shares_host_memory;
    const char *shortcoming; /**< Why the library cannot use the device; NULL if it can. */
} clnum_device_info;

/** Every platform, and every device in platform order. A platform may have no device. */
typedef struct clnum_inventory {
    size_t platform_count, device_count;
    const clnum_platform_info **platforms;
    const clnum_device_info **devices;
} clnum_inventory;

/** Lists the machine's platforms and devices. Fails with CLNUM_ERROR_NO_DEVICE if no driver is installed. */
CLNUM_API clnum_status clnum_inventory_create(clnum_inventory **inventory);

/** Finds the index of the device that `request` selects; see clnum_context_desc.device. */
CLNUM_API clnum_status clnum_inventory_choose(const clnum_inventory *inventory, const char *request,
                                              size_t *index);

/** Frees an inventory and all it points to. NULL is allowed. */
CLNUM_API void clnum_inventory_release(clnum_inventory *inventory);

/* ---- Contexts ---- */

typedef struct clnum_context clnum_context;

typedef struct clnum_context_desc {
    /** "gpu", "cpu", "accelerator", an inventory index, or part of a name.
     *  Default: $CLNUM_DEVICE, else the best GPU, else an accelerator, else a CPU. MPI ranks on one node take
     * turns on equally good ones. */
    const char *device;
    /** A queue to adopt, in or out of order, in place of `device`. The context retains it. */
    cl_command_queue queue;
    /** "portable", "nvidia" or "cpu". Default: $CLNUM_KERNELS, else the fastest that the device can run. */
    const char *kernels;
    /** Folder of cached binaries. Default: $CLNUM_CACHE_DIR, else $XDG_CACHE_HOME/clnum. */
    const char *cache_directory;
    /** Bound on that folder's size. Default: 256 MiB. */
    size_t cache_bytes;
    /** Folder of tuning results. Default: $CLNUM_TUNING_DIR, else $XDG_DATA_HOME/clnum. */
    const char *tuning_directory;
    /** Neither read nor write cached binaries on disk. */
    bool no_disk_cache;
    uint64_t reserved[8];
} clnum_context_desc;

/** Creates a context. `desc` may be NULL. */
CLNUM_API clnum_status clnum_context_create(const clnum_context_desc *desc, clnum_context **context);

/** Drops the caller's reference; plans keep their context alive. NULL is allowed.
 *  When the last reference goes, a queue that the library created is finished first. */
CLNUM_API void clnum_context_release(clnum_context *context);

/** Waits for everything on the context's queue. */
CLNUM_API clnum_status clnum_context_finish(clnum_context *context);

/** The context's OpenCL context, not retained. */
CLNUM_API cl_context clnum_context_opencl(const clnum_context *context);

/** The queue on which plans run, not retained. */
CLNUM_API cl_command_queue clnum_context_queue(const clnum_context *context);

/** The context's device. */
CLNUM_API const clnum_device_info *clnum_context_device(const clnum_context *context);

/** The kernel family in use: "portable", "nvidia" or "cpu". */
CLNUM_API const char *clnum_context_kernels(const clnum_context *context);

/** Builds the caller's OpenCL C through the binary cache and returns its kernel `name`, to be released with
 *  clReleaseKernel. The source sees `element` as `type`, `real` and `real2` at its precision, and the
 *  device's fp64 pragma. On CLNUM_ERROR_BUILD the message holds the build log. */
CLNUM_API clnum_status clnum_kernel_build(clnum_context *context, clnum_type type, const char *source,
                                          const char *name, cl_kernel *kernel);

/* ---- The binary cache ---- */

typedef struct clnum_cache_info {
    char directory[4096];
    size_t entries, bytes;
    uint64_t reserved[4];
} clnum_cache_info;

/** Measures a cache folder; NULL means the default one. Needs no device. */
CLNUM_API clnum_status clnum_cache_inspect(const char *directory, clnum_cache_info *info);

/** Removes the cached binaries, and no other file, from a cache folder; NULL means the default one. */
CLNUM_API clnum_status clnum_cache_clear(const char *directory);

/* ---- Buffers ----
 * A buffer is a plain cl_mem, and any buffer of the context's cl_context will do. Read, write, map and unmap
 * block, and come after everything that was enqueued before them, on an out-of-order queue too. */

/** Creates a buffer, filled from `contents` unless that is NULL. */
CLNUM_API clnum_status clnum_buffer_create(clnum_context *context, size_t bytes, const void *contents,
                                           cl_mem *buffer);

/** Releases a buffer; enqueued work keeps it alive. NULL is allowed. */
CLNUM_API void clnum_buffer_release(cl_mem buffer);

/** Copies `bytes` from `host` to the buffer at byte `offset`. */
CLNUM_API clnum_status clnum_buffer_write(clnum_context *context, cl_mem buffer, size_t offset, size_t bytes,
                                          const void *host);

/** Copies `bytes` from the buffer at byte `offset` to `host`. */
CLNUM_API clnum_status clnum_buffer_read(clnum_context *context, cl_mem buffer, size_t offset, size_t bytes,
                                         void *host);

/** Maps part of a buffer for reading and writing. Unmap it before a plan uses the buffer. */
CLNUM_API clnum_status clnum_buffer_map(clnum_context *context, cl_mem buffer, size_t offset, size_t bytes,
                                        void **host);

/** Ends a mapping made by clnum_buffer_map. */
CLNUM_API clnum_status clnum_buffer_unmap(clnum_context *context, cl_mem buffer, void *host);

/* ---- Plans ---- */

typedef struct clnum_plan clnum_plan;

/** Device data: a buffer and the offset of the element whose indices are all zero. */
typedef struct clnum_array {
    cl_mem buffer;
    size_t offset;
} clnum_array;

static inline clnum_array clnum_at(cl_mem buffer, size_t offset) {
    const clnum_array array = {buffer, offset};
    return array;
}

/** Ordering of a run. A NULL pointer to this means no wait list and no event; see also clnum_with. */
typedef struct clnum_events {
    cl_uint wait_count;
    const cl_event *wait; /**< The run starts after these. */
    cl_event *done;       /**< If set, receives one event that covers the whole run; release it. */
} clnum_events;

/** A factor that lies on the device: the element of `times` over that of `over`, of the operation's type. A
 * NULL buffer stands for 1. The run reads them, so an earlier one may have computed them. */
typedef struct clnum_ratio {
    clnum_array times, over;
} clnum_ratio;

/** All that a run can be given besides its arrays. Zero-initialise it: later versions add fields. */
typedef struct clnum_run_options {
    clnum_events events;
    /** For this run only: another queue on the context's device, in its OpenCL context. The library orders
     * runs that share a plan's scratch; the caller orders those that share arrays. */
    cl_command_queue queue;
    clnum_ratio alpha, beta; /**< Multiply a BLAS call's alpha and beta. */
    uint64_t reserved[16];
    clnum_events handle; /**< For clnum_with. */
} clnum_run_options;

/** What to pass as any function's `events` to run it with `options`, which must last until it returns. */
CLNUM_API const clnum_events *clnum_with(clnum_run_options *options);

typedef enum clnum_effort {
    CLNUM_EFFORT_DEFAULT, /**< Compile kernels for this problem. */
    CLNUM_EFFORT_QUICK,   /**< Use kernels that take their sizes as arguments, and so are compiled once. */
    /** First search for faster parameters, on arrays of the library's own, and store them; unless that was
       done before. */
    CLNUM_EFFORT_TUNE
} clnum_effort;

/** How a plan is made; part of every descriptor. */
typedef struct clnum_plan_options {
    clnum_effort effort;
    /** Allocate no scratch: the caller gives it with clnum_plan_set_scratch. */
    bool caller_scratch;
    /** Planner parameters as "name=value" separated by spaces; a plan's description lists the names. */
    const char *parameters;
    double tuning_seconds; /**< The budget of CLNUM_EFFORT_TUNE. Default: 60. */
    uint64_t reserved[7];
} clnum_plan_options;

/** Enqueues an FFT, scan or reduction. Never compiles, allocates or waits. */
CLNUM_API clnum_status clnum_run(clnum_plan *plan, clnum_array input, clnum_array output,
                                 const clnum_events *events);

/** Runs an FFT, scan or reduction on host arrays of any alignment that C allows, and waits for it. */
CLNUM_API clnum_status clnum_run_host(clnum_plan *plan, const void *input, void *output);

/** Checks that `count` elements of `type` will do as the host array `name`, such as "input"; SIZE_MAX skips
 * the count. Real and complex types of one precision pass for each other. For bindings to typed languages. */
CLNUM_API clnum_status clnum_plan_check_array(const clnum_plan *plan, const char *name, clnum_type type,
                                              size_t count);

/** Waits for the queue of the plan's latest run. Fails with CLNUM_ERROR_DATA if a run since the last such
 * call found bad offsets in a buffer. Such a run touches nothing outside its arrays. */
CLNUM_API clnum_status clnum_plan_finish(clnum_plan *plan);

/** Passes, radices, tiles, scratch and parameters, as lines of text that live as long as the plan. */
CLNUM_API const char *clnum_plan_description(const clnum_plan *plan);

/** The OpenCL C of the plan's kernels, to be freed with free(). */
CLNUM_API clnum_status clnum_plan_source(const clnum_plan *plan, char **source);

/** Device memory that the plan needs for intermediate results. */
CLNUM_API size_t clnum_plan_scratch_bytes(const clnum_plan *plan);

/** Device memory that releasing the plan gives back: its tables, and scratch that it allocated. */
CLNUM_API size_t clnum_plan_held_bytes(const clnum_plan *plan);

/** Makes the plan use, and retain, `buffer` as its scratch. Plans may share one, but on an out-of-order queue
 *  the caller must then order their runs by events. */
CLNUM_API clnum_status clnum_plan_set_scratch(clnum_plan *plan, cl_mem buffer);

/** Frees a plan; runs already enqueued complete. NULL is allowed. */
CLNUM_API void clnum_plan_release(clnum_plan *plan);

/* ---- FFT ---- */

#define CLNUM_MAX_RANK 16
#define CLNUM_MAX_BATCH_RANK 8

/** The cosine and sine kinds are FFTW's REDFT00, 10, 01, 11 and RODFT00, 10, 01, 11. */
typedef enum clnum_fft_kind {
    CLNUM_C2C,
    CLNUM_R2C, /**< Forward. The last axis of the output holds n/2 + 1 elements. */
    CLNUM_C2R, /**< Inverse. The last axis of the input holds n/2 + 1 elements. */
    CLNUM_DCT1,
    CLNUM_DCT2,
    CLNUM_DCT3,
    CLNUM_DCT4,
    CLNUM_DST1,
    CLNUM_DST2,
    CLNUM_DST3,
    CLNUM_DST4
} clnum_fft_kind;

typedef enum clnum_fft_norm {
    CLNUM_UNNORMALISED,
    CLNUM_NORMALISED, /**< Divide by what an unnormalised transform and its inverse multiply by. */
    CLNUM_ORTHONORMAL /**< Preserve the L2 norm; cosine and sine kinds weight their end points for that. */
} clnum_fft_norm;

/** Where an array's elements lie. If every stride is zero the array is contiguous, with the batch axes
 * slowest and, for a real array that shares its place with a complex one, rows padded to 2 (n/2 + 1). In
 * place, an output without strides has the input's layout; out of place it is contiguous, whatever the
 * input's is. */
typedef struct clnum_fft_layout {
    ptrdiff_t strides[CLNUM_MAX_RANK];
    ptrdiff_t batch_strides[CLNUM_MAX_BATCH_RANK];
    bool split; /**< Complex data lies in two real arrays with these strides; see clnum_fft_run. */
} clnum_fft_layout;

typedef struct clnum_fft_desc {
    clnum_type precision; /**< CLNUM_F32 or CLNUM_F64. */
    /** Lengths of the transformed axes, slowest first; for real kinds, of the real array. A zero ends the
     * list. */
    size_t shape[CLNUM_MAX_RANK];
    /** Lengths of the axes that are not transformed. A zero ends the list; clnum_count(0) means no items. */
    size_t batch[CLNUM_MAX_BATCH_RANK];
    clnum_fft_kind kind;
    /** With a cosine or sine `kind`: another such kind for single axes. */
    clnum_fft_kind axis_kinds[CLNUM_MAX_RANK];
    bool inverse;  /**< CLNUM_C2C only: use exp(+2 pi i jk/n). */
    bool in_place; /**< The output starts where the input does. Otherwise the input is preserved. */
    clnum_fft_layout input, output;
    clnum_fft_norm norm;
    double scale; /**< A further factor. Default: 1; clnum_amount(0) means 0. */
    /** OpenCL C that defines `T load_hook(T value, long index, global void *data)`, which sees each element
     * as it is read, perhaps more than once. T is `real` or `real2`; `index` is the element's offset in its
     * array. */
    const char *load_hook;
    /** Likewise `T store_hook(T value, long index, global void *data)`, called once for each output element.
     */
    const char *store_hook;
    clnum_plan_options options;
    uint64_t reserved[8];
} clnum_fft_desc;

/** Plans a transform, to be run with clnum_run or clnum_fft_run. */
CLNUM_API clnum_status clnum_fft_plan(clnum_context *context, const clnum_fft_desc *desc, clnum_plan **plan);

/** A circular convolution over fft.shape. Padding with zeros makes it a linear one. */
typedef struct clnum_convolution_desc {
    /** Its kind is CLNUM_C2C for complex data or CLNUM_R2C for real data; the layouts describe the data,
     * whose rows are never padded. The result is the plain sum of products times `scale`. */
    clnum_fft_desc fft;
    /** The leading part of each axis that the input has, the rest being zero. Default: all of it. */
    size_t input_shape[CLNUM_MAX_RANK];
    /** The leading part of each axis that is stored. Default: all of it. */
    size_t output_shape[CLNUM_MAX_RANK];
    bool correlate;       /**< Use the conjugate of the filter's spectrum. */
    bool filter_per_item; /**< Each item of the batch has its own filter; they follow one another. */
    uint64_t reserved[8];
} clnum_convolution_desc;

/** Plans a convolution, to be run with clnum_fft_run. */
CLNUM_API clnum_status clnum_convolution_plan(clnum_context *context, const clnum_convolution_desc *desc,
                                              clnum_plan **plan);

/** Set the arrays that the plan uses. */
typedef struct clnum_fft_arrays {
    clnum_array input, output;                     /**< Of split data, the real parts. */
    clnum_array input_imaginary, output_imaginary; /**< Of split data. */
    /** A convolution's filter: the contiguous, unnormalised forward transform, of the same kind and shape. */
    clnum_array filter;
    /** The hooks' `data`; its offset counts bytes. Optional if they do not use it, or test it for NULL. */
    clnum_array hook_data;
} clnum_fft_arrays;

/** Enqueues a transform or convolution. */
CLNUM_API clnum_status clnum_fft_run(clnum_plan *plan, const clnum_fft_arrays *arrays,
                                     const clnum_events *events);

/** The same arrays in host memory. */
typedef struct clnum_fft_host_arrays {
    const void *input;
    void *output;
    const void *input_imaginary;
    void *output_imaginary;
    const void *filter;
    void *hook_data; /**< Written only if the hooks change it. */
    size_t hook_data_bytes;
} clnum_fft_host_arrays;

/** Runs a transform or convolution on host arrays, and waits for it. */
CLNUM_API clnum_status clnum_fft_run_host(clnum_plan *plan, const clnum_fft_host_arrays *arrays);

/* ---- BLAS: planned matrix products ---- */

/** Element (i, j) of matrix b of a batch lies at i * row_stride + j * column_stride + b * batch_stride.
 *  If the row and column strides are both unset the matrices are column-major and, unless `batch_stride` is
 *  set, follow one another. Otherwise an unset batch stride repeats one input matrix; clnum_stride(0) always
 * does. */
typedef struct clnum_layout {
    ptrdiff_t row_stride, column_stride, batch_stride;
    bool conjugate; /**< Read the conjugate of each element. */
} clnum_layout;

/** Beware in a batch: the batch stride is zero, so every item has the same matrix until you set it. */
static inline clnum_layout clnum_column_major(ptrdiff_t leading_dimension) {
    const clnum_layout layout = {1, leading_dimension, 0, false};
    return layout;
}

/** Also the transpose of a column-major matrix. Its batch stride is zero too. */
static inline clnum_layout clnum_row_major(ptrdiff_t leading_dimension) {
    const clnum_layout layout = {leading_dimension, 1, 0, false};
    return layout;
}

/** A factor such as alpha, rounded to the operation's precision. */
typedef struct clnum_scalar {
    double real, imaginary;
} clnum_scalar;

static inline clnum_scalar clnum_real(double value) {
    const clnum_scalar scalar = {value, 0};
    return scalar;
}

/** C = alpha A B + beta C, where A is m x k, B is k x n and C is m x n. Sizes may be zero. */
typedef struct clnum_gemm_desc {
    clnum_type type;
    size_t m, n, k;
    clnum_layout a, b, c;
    size_t batch; /**< Default: 1; clnum_count(0) means none. */
    bool indexed; /**< The matrices of the batch lie at offsets that clnum_gemm_run_indexed is given. */
    clnum_plan_options options;
    uint64_t reserved[8];
} clnum_gemm_desc;

/** Plans a matrix product. */
CLNUM_API clnum_status clnum_gemm_plan(clnum_context *context, const clnum_gemm_desc *desc,
                                       clnum_plan **plan);

/** Enqueues a matrix product. With alpha zero, A and B are not read; with beta zero, C is not. */
CLNUM_API clnum_status clnum_gemm_run(clnum_plan *plan, clnum_scalar alpha, clnum_array a, clnum_array b,
                                      clnum_scalar beta, clnum_array c, const clnum_events *events);

/** Enqueues an indexed batch. `offsets` holds three cl_ulong for each product, which are added to the offsets
 *  of a, b and c. They must keep each C apart. A product whose matrices would leave their buffers is skipped,
 * and clnum_plan_finish reports it. */
CLNUM_API clnum_status clnum_gemm_run_indexed(clnum_plan *plan, clnum_scalar alpha, clnum_array a,
                                              clnum_array b, clnum_scalar beta, clnum_array c,
                                              clnum_array offsets, const clnum_events *events);

/** Runs a matrix product on host arrays, and waits for it. */
CLNUM_API clnum_status clnum_gemm_run_host(clnum_plan *plan, clnum_scalar alpha, const void *a, const void *b,
                                           clnum_scalar beta, void *c);

/* ---- BLAS: one-call routines ----
 * `type` is CLNUM_F32, CLNUM_F64, CLNUM_CF32 or CLNUM_CF64; for clnum_gemm of general matrices also CLNUM_F16
 * or CLNUM_BF16, whose ratios are floats. A routine compiles at its first use for a type and size class, and
 * then only enqueues. A matrix says how it is stored, so one routine does the work of several of the
 * reference's. With alpha zero the arrays that it multiplies are not read, and with beta zero the output is
 * not. */

typedef struct clnum_vector {
    cl_mem buffer;
    size_t offset; /**< Of the lowest address: with a negative increment, the last element lies there. */
    size_t length;
    ptrdiff_t increment; /**< Zero repeats one element of an input. */
} clnum_vector;

static inline clnum_vector clnum_vector_of(cl_mem buffer, size_t length) {
    const clnum_vector vector = {buffer, 0, length, 1};
    return vector;
}

typedef enum clnum_structure {
    CLNUM_GENERAL,
    CLNUM_SYMMETRIC,
    CLNUM_HERMITIAN, /**< The imaginary part of the diagonal is read, and written, as zero. */
    CLNUM_TRIANGULAR,
    CLNUM_UNIT_TRIANGULAR /**< The diagonal is 1 and is not read. */
} clnum_structure;

typedef enum clnum_triangle { CLNUM_LOWER, CLNUM_UPPER } clnum_triangle;
typedef enum clnum_side { CLNUM_LEFT, CLNUM_RIGHT } clnum_side;

/** The storage forms of the reference BLAS. Only a matrix that is not general can be packed. */
typedef enum clnum_storage { CLNUM_FULL, CLNUM_BANDED, CLNUM_PACKED } clnum_storage;

typedef struct clnum_matrix {
    cl_mem buffer;
    size_t offset, rows, columns;
    size_t leading; /**< Elements from one column to the next, or row if `by_rows`; unused if packed. */
    bool by_rows;   /**< Stored as its transpose would be by columns. */
    bool conjugate; /**< Read the conjugate of each element; for inputs only. */
    clnum_structure structure;
    clnum_triangle triangle; /**< Unless general: the part that is stored. The rest is never touched. */
    clnum_storage storage;
    size_t below, above; /**< If banded: the diagonals on each side of the main one. */
} clnum_matrix;

/** A general, column-major matrix. */
static inline clnum_matrix clnum_matrix_of(cl_mem buffer, size_t offset, size_t rows, size_t columns,
                                           size_t leading) {
    const clnum_matrix matrix = {buffer, offset,        rows,        columns,    leading, false,
                                 false,  CLNUM_GENERAL, CLNUM_LOWER, CLNUM_FULL, 0,       0};
    return matrix;
}

static inline clnum_matrix clnum_structured(clnum_matrix matrix, clnum_structure structure,
                                            clnum_triangle triangle) {
    matrix.structure = structure;
    matrix.triangle = triangle;
    return matrix;
}

/** The same memory, seen as the transpose. */
static inline clnum_matrix clnum_transposed(clnum_matrix matrix) {
    clnum_matrix view = matrix;
    view.rows = matrix.columns;
    view.columns = matrix.rows;
    view.by_rows = !matrix.by_rows;
    view.triangle = matrix.triangle == CLNUM_LOWER ? CLNUM_UPPER : CLNUM_LOWER;
    view.below = matrix.above;
    view.above = matrix.below;
    return view;
}

/** The same memory, seen as the conjugate transpose. */
static inline clnum_matrix clnum_adjoint(clnum_matrix matrix) {
    matrix.conjugate = !matrix.conjugate;
    return clnum_transposed(matrix);
}

/** The elements from the offset up to and including the last one stored: what a buffer must hold. */
CLNUM_API size_t clnum_matrix_span(clnum_matrix matrix);

/** The same for a vector. */
CLNUM_API size_t clnum_vector_span(clnum_vector vector);

/** y = x. */
CLNUM_API clnum_status clnum_copy(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                                  const clnum_events *events);

/** Exchanges x and y. */
CLNUM_API clnum_status clnum_swap(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                                  const clnum_events *events);

/** x = alpha x. Here a zero alpha does read x, and keeps NaN. */
CLNUM_API clnum_status clnum_scal(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                                  const clnum_events *events);

/** y = alpha x + y. */
CLNUM_API clnum_status clnum_axpy(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                                  clnum_vector y, const clnum_events *events);

/** (x, y) = (c x + s y, c y - conj(s) x). */
CLNUM_API clnum_status clnum_rot(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                                 double c, clnum_scalar s, const clnum_events *events);

/** The modified rotation of the reference's ROTM. */
CLNUM_API clnum_status clnum_rotm(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                                  const double parameters[5], const clnum_events *events);

/** On the host: the rotation that takes (a, b) to (r, 0). r replaces a and, for a real type, the reference's
 * z replaces b. */
CLNUM_API void clnum_rotg(clnum_type type, clnum_scalar *a, clnum_scalar *b, double *c, clnum_scalar *s);

/** On the host: the reference's ROTMG. */
CLNUM_API void clnum_rotmg(double *d1, double *d2, double *x1, double y1, double parameters[5]);

/** The sum of x[i] y[i]. Results stay on the device, as one element. */
CLNUM_API clnum_status clnum_dot(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                                 clnum_array result, const clnum_events *events);

/** The sum of conj(x[i]) y[i]. */
CLNUM_API clnum_status clnum_dotc(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                                  clnum_array result, const clnum_events *events);

/** The sum of x[i] y[i] for CLNUM_F32, formed and stored as a double. */
CLNUM_API clnum_status clnum_wide_dot(clnum_context *context, clnum_type type, clnum_vector x, clnum_vector y,
                                      clnum_array result, const clnum_events *events);

/** The Euclidean norm, a real number, without overflow or underflow on the way. */
CLNUM_API clnum_status clnum_nrm2(clnum_context *context, clnum_type type, clnum_vector x, clnum_array result,
                                  const clnum_events *events);

/** The sum of |Re| + |Im|, a real number. */
CLNUM_API clnum_status clnum_asum(clnum_context *context, clnum_type type, clnum_vector x, clnum_array result,
                                  const clnum_events *events);

/** The first index, from 0, of the largest |Re| + |Im|, as a cl_ulong; 0 for no elements. As in the
 * reference, a NaN wins only at index 0. */
CLNUM_API clnum_status clnum_iamax(clnum_context *context, clnum_type type, clnum_vector x,
                                   clnum_array result, const clnum_events *events);

/** y = alpha A x + beta y, for any structure and storage. If A is empty nothing is done. */
CLNUM_API clnum_status clnum_gemv(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                                  clnum_vector x, clnum_scalar beta, clnum_vector y,
                                  const clnum_events *events);

/** x = A x, for a triangular A in any storage. */
CLNUM_API clnum_status clnum_trmv(clnum_context *context, clnum_type type, clnum_matrix a, clnum_vector x,
                                  const clnum_events *events);

/** x = inverse(A) x, for a triangular A in any storage. */
CLNUM_API clnum_status clnum_trsv(clnum_context *context, clnum_type type, clnum_matrix a, clnum_vector x,
                                  const clnum_events *events);

/** A += alpha x y^T. */
CLNUM_API clnum_status clnum_ger(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                                 clnum_vector y, clnum_matrix a, const clnum_events *events);

/** A += alpha x y^H. */
CLNUM_API clnum_status clnum_gerc(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                                  clnum_vector y, clnum_matrix a, const clnum_events *events);

/** A += alpha x x^T for a symmetric A; for a Hermitian one, Re(alpha) x x^H. */
CLNUM_API clnum_status clnum_syr(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                                 clnum_matrix a, const clnum_events *events);

/** A += alpha x y^T + alpha y x^T for a symmetric A; for a Hermitian one, alpha x y^H + conj(alpha) y x^H. */
CLNUM_API clnum_status clnum_syr2(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_vector x,
                                  clnum_vector y, clnum_matrix a, const clnum_events *events);

/** C = alpha A B + beta C. A and B may have any structure and storage. Of a C that is not general, only the
 * stored triangle is computed. */
CLNUM_API clnum_status clnum_gemm(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                                  clnum_matrix b, clnum_scalar beta, clnum_matrix c,
                                  const clnum_events *events);

/** C = alpha A A^T + beta C for a symmetric C; for a Hermitian one, Re(alpha) A A^H + Re(beta) C. */
CLNUM_API clnum_status clnum_syrk(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                                  clnum_scalar beta, clnum_matrix c, const clnum_events *events);

/** C = alpha A B^T + alpha B A^T + beta C for a symmetric C; for a Hermitian one, alpha A B^H + conj(alpha) B
 * A^H + Re(beta) C. */
CLNUM_API clnum_status clnum_syr2k(clnum_context *context, clnum_type type, clnum_scalar alpha,
                                   clnum_matrix a, clnum_matrix b, clnum_scalar beta, clnum_matrix c,
                                   const clnum_events *events);

/** B = alpha A B, or alpha B A on the right, for a triangular A. */
CLNUM_API clnum_status clnum_trmm(clnum_context *context, clnum_type type, clnum_side side,
                                  clnum_scalar alpha, clnum_matrix a, clnum_matrix b,
                                  const clnum_events *events);

/** B = alpha inverse(A) B, or alpha B inverse(A) on the right, for a triangular A. */
CLNUM_API clnum_status clnum_trsm(clnum_context *context, clnum_type type, clnum_side side,
                                  clnum_scalar alpha, clnum_matrix a, clnum_matrix b,
                                  const clnum_events *events);

/** B = alpha A, for any A and a general B: a scaled copy, transposition or expansion. */
CLNUM_API clnum_status clnum_copy_matrix(clnum_context *context, clnum_type type, clnum_scalar alpha,
                                         clnum_matrix a, clnum_matrix b, const clnum_events *events);

/* ---- Solvers ----
 * LAPACK's routines, on column-major matrices in LAPACK's formats, for CLNUM_F32, CLNUM_F64, CLNUM_CF32 and
 * CLNUM_CF64. Read "Hermitian" and "unitary" for complex types. Each comment lists the arrays that it uses.
 */

typedef enum clnum_solver {
    CLNUM_POTRF, /**< a, info: Cholesky's A = L L^H or U^H U, in the triangle of a. */
    CLNUM_POTRS, /**< a, b: B = inverse(A) B, from that factor. */
    CLNUM_POTRI, /**< a, info: the triangle of inverse(A), from that factor. */
    CLNUM_GETRF, /**< a, pivots, info: A = P L U, for an m x n A. */
    CLNUM_GETRS, /**< a, pivots, b: B = inverse(op(A)) B, from those factors. */
    CLNUM_GETRI, /**< a, pivots, info: inverse(A), from those factors. */
    CLNUM_GEQRF, /**< a, tau, info: A = Q R, for an m x n A; Q is left as Householder reflectors. */
    CLNUM_ORGQR, /**< a, tau: the first n of Q's m columns, from k reflectors; m >= n >= k. */
    CLNUM_ORMQR, /**< a, tau, b: B = op(Q) B or B op(Q), for an m x n B and k reflectors. */
    /** a, b, info: for an m x n A of full rank, the X of least residual if m >= n, or else of least norm. B
     * has max(m, n) rows, and X replaces the first n. A is left factored. */
    CLNUM_GELS,
    CLNUM_SYEVD, /**< a, values, info: rising eigenvalues of a symmetric A, which its eigenvectors replace. */
    /** a, b, values, info: the same for A x = lambda B x. B is positive definite, and is left factored. */
    CLNUM_SYGVD
} clnum_solver;

typedef enum clnum_transposition { CLNUM_AS_IS, CLNUM_TRANSPOSE, CLNUM_ADJOINT } clnum_transposition;

typedef struct clnum_solve_layout {
    size_t leading;      /**< Elements from one column to the next. Default: the rows. */
    size_t batch_stride; /**< Default: `leading` times the columns. */
} clnum_solve_layout;

typedef struct clnum_solve_desc {
    clnum_type type;
    clnum_solver routine;
    size_t n;
    size_t m; /**< Default: n; clnum_count(0) means no rows. A square routine refuses any other. */
    size_t k; /**< The columns of B in a solve; the reflectors of Q. */
    clnum_triangle triangle; /**< The one that is read, of a symmetric matrix or of Cholesky's factor. */
    clnum_transposition op;  /**< For CLNUM_GETRS and CLNUM_ORMQR; a complex Q has no CLNUM_TRANSPOSE. */
    clnum_side side;         /**< For CLNUM_ORMQR. */
    bool values_only;        /**< No eigenvectors; the triangle of A is still overwritten. */
    clnum_solve_layout a, b;
    size_t batch; /**< Default: 1; clnum_count(0) means none. */
    clnum_plan_options options;
    uint64_t reserved[8];
} clnum_solve_desc;

/** Plans a factorisation, a solve or an eigenproblem. */
CLNUM_API clnum_status clnum_solve_plan(clnum_context *context, const clnum_solve_desc *desc,
                                        clnum_plan **plan);

/** Set the arrays that the routine uses. In the last four, the items of a batch follow one another. */
typedef struct clnum_solve_arrays {
    clnum_array a, b;
    clnum_array
        pivots;      /**< min(m, n) cl_int, from 1. On input, one that is out of range exchanges nothing. */
    clnum_array tau; /**< A factor for each reflector. */
    clnum_array values; /**< n real numbers. */
    /** A cl_int: 0, or the column, from 1, at which the matrix was found singular, indefinite or NaN. For
     * CLNUM_SYGVD, n is added if that is B. Such an item's results mean nothing, but for LU's factors. */
    clnum_array info;
} clnum_solve_arrays;

/** Enqueues a solver. It never waits, so its status says nothing about the matrices: `info` does. */
CLNUM_API clnum_status clnum_solve_run(clnum_plan *plan, const clnum_solve_arrays *arrays,
                                       const clnum_events *events);

/** The same arrays in host memory. */
typedef struct clnum_solve_host_arrays {
    void *a, *b;
    cl_int *pivots;
    void *tau, *values;
    cl_int *info;
} clnum_solve_host_arrays;

/** Runs a solver on host arrays, and waits for it. */
CLNUM_API clnum_status clnum_solve_run_host(clnum_plan *plan, const clnum_solve_host_arrays *arrays);

/* ---- Scans and reductions ---- */

/** Integers wrap. A NaN wins in the minimum and maximum, and -0 is below +0. CLNUM_ARGMIN and CLNUM_ARGMAX
 * give a cl_ulong: the index of the first NaN or else of the first extreme, within its line, and all bits set
 * for no elements. */
typedef enum clnum_operator {
    CLNUM_SUM,
    CLNUM_PRODUCT,
    CLNUM_MIN,
    CLNUM_MAX,
    CLNUM_AND,
    CLNUM_OR,
    CLNUM_XOR,
    CLNUM_ARGMIN,
    CLNUM_ARGMAX,
    CLNUM_CUSTOM /**< Defined by `source`; it must be associative, but need not be commutative. */
} clnum_operator;

/** What clnum_scan_arrays.marks holds. */
typedef enum clnum_segments {
    CLNUM_UNSEGMENTED,
    CLNUM_BY_FLAGS,   /**< A byte for each element, not zero where a segment starts. Element 0 always starts
                         one. */
    CLNUM_BY_OFFSETS, /**< segment_count + 1 rising cl_ulong: segment i is from offset i up to offset i + 1.
                       */
    CLNUM_BY_KEYS     /**< A key for each element; a segment is a run of keys with the same bits. */
} clnum_segments;

/** Element i of line b lies at i * stride + b * line_stride. If both are zero, lines are dense and follow one
 * another, whatever the other side's layout is. */
typedef struct clnum_lines {
    ptrdiff_t stride, line_stride;
} clnum_lines;

typedef struct clnum_scan_desc {
    clnum_type type; /**< Of the input. */
    clnum_operator op;
    size_t length;  /**< Of a line; may be zero. */
    bool exclusive; /**< Scans only: output i leaves out input i. */
    /** Reductions without segments: the bits of the result depend on neither the device nor the kernels. */
    bool reproducible;
    /** The type in which to combine, and of the output. Default: `type`, or CLNUM_F32 for a 16-bit float. */
    clnum_type accumulator;
    const void *initial; /**< One accumulator, copied at planning, that comes before each line or segment. */
    size_t batch;        /**< Lines. Default: 1; clnum_count(0) means none. */
    clnum_lines input,
        output; /**< A reduction's results lie `output.stride` apart, else `output.line_stride`. */
    clnum_segments segments; /**< Of a single line. */
    size_t segment_count;    /**< By offsets. */
    clnum_type key_type;     /**< By keys. */
    /** With CLNUM_CUSTOM: OpenCL C that defines the type `accumulator`, of `accumulator_bytes` (at most 128),
     * and `accumulator identity(void)` and `accumulator combine(accumulator a, accumulator b)`. */
    const char *source;
    size_t accumulator_bytes;
    /** OpenCL C that defines `accumulator map(item x, long index)`, applied on load. `item` is `type`, unless
     * `item_bytes` is set and this text defines it. Without a map, a custom operator's input is accumulators.
     */
    const char *map;
    size_t item_bytes;
    clnum_plan_options options;
    uint64_t reserved[8];
} clnum_scan_desc;

/** Plans a prefix scan of each line or segment. The output may be the input, if they have one size and
 * layout. */
CLNUM_API clnum_status clnum_scan_plan(clnum_context *context, const clnum_scan_desc *desc,
                                       clnum_plan **plan);

/** Plans a reduction of each line or segment to one element; an empty one gives `initial`, or the identity.
 * By flags or keys, the output and `keys` must have room for `length` results. */
CLNUM_API clnum_status clnum_reduce_plan(clnum_context *context, const clnum_scan_desc *desc,
                                         clnum_plan **plan);

typedef struct clnum_select_desc {
    clnum_type type;
    size_t length;
    bool partition; /**< The other elements follow those that are kept, also in order. */
    /** OpenCL C that defines `bool keep(item x, long index)`. Without it, `marks` has a byte for each
     * element, which is not zero to keep it. */
    const char *predicate;
    /** If set, elements have this size in place of `type`, and a predicate defines `item`. At most 128. */
    size_t item_bytes;
    clnum_plan_options options;
    uint64_t reserved[8];
} clnum_select_desc;

/** Plans a stable compaction or partition. The output must have room for `length` elements. */
CLNUM_API clnum_status clnum_select_plan(clnum_context *context, const clnum_select_desc *desc,
                                         clnum_plan **plan);

/** Set the arrays that the plan uses. */
typedef struct clnum_scan_arrays {
    clnum_array input, output;
    clnum_array marks; /**< Flags, offsets or keys. */
    clnum_array count; /**< Optional; a cl_ulong that receives the number of kept elements, or of a
                          reduction's segments by flags or keys. */
    clnum_array keys;  /**< Optional; receives each segment's key, in a reduction by keys. */
} clnum_scan_arrays;

/** Enqueues a scan, reduction or selection. clnum_run will do for those that have only an input and an
 * output. */
CLNUM_API clnum_status clnum_scan_run(clnum_plan *plan, const clnum_scan_arrays *arrays,
                                      const clnum_events *events);

/** The same arrays in host memory. */
typedef struct clnum_scan_host_arrays {
    const void *input;
    void *output;
    const void *marks;
    cl_ulong *count;
    void *keys;
} clnum_scan_host_arrays;

/** Runs a scan, reduction or selection on host arrays, and waits for it. Bad offsets give CLNUM_ERROR_DATA.
 */
CLNUM_API clnum_status clnum_scan_run_host(clnum_plan *plan, const clnum_scan_host_arrays *arrays);

#ifdef __cplusplus
}
#endif
#endif
