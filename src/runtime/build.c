/* Builds one program, from a cached binary or from source. */
#include "runtime/context.h"
#include "runtime/schedule.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct build_options {
    char text[64];
} build_options;

static build_options options_of(const cn_source *source) {
    /* Without -w, some drivers print warnings on the program's stderr. */
    build_options options = {"-w"};
    if (source->max_registers)
        snprintf(options.text, sizeof options.text, "-w -cl-nv-maxrregcount=%zu", source->max_registers);
    else if (source->sub_groups.c_version)
        snprintf(options.text, sizeof options.text, "-w -cl-std=CL%u.0 -cl-uniform-work-group-size",
                 source->sub_groups.c_version / 100);
    return options;
}

/* Everything that affects the binary built from `source`; it ends with the expanded source. */
static cn_text key_of(const clnum_context *context, const cn_source *source) {
    const clnum_device_info *device = context->device;
    const build_options options = options_of(source);
    cn_text key = {};
    cn_text_printf(&key, "%s\n%s\n%s\n%s\n%s\n%s\n%s\n%s\n", context->platform->name,
                   context->platform->version, device->vendor, device->name, device->version,
                   device->driver_version, device->extensions, options.text);
    key.failed |= source->text.failed;
    cn_source_expand(cn_text_string(&source->text), &key);
    return key;
}

static cn_text verdict_key(const clnum_context *context, const cn_source *source) {
    cn_text key = key_of(context, source);
    cn_text_printf(&key, "verdict on %s", source->kernel);
    return key;
}

cn_verdict cn_verdict_load(const clnum_context *context, const cn_source *source) {
    cn_text key = verdict_key(context, source);
    size_t length = 0;
    unsigned char *stored = cn_disk_cache_load(&context->disk, &key, &length);
    const cn_verdict verdict = stored && length == 1 && *stored < CN_UNTRIED ? *stored : CN_UNTRIED;
    free(stored);
    cn_text_free(&key);
    return verdict;
}

void cn_verdict_store(const clnum_context *context, const cn_source *source, cn_verdict verdict) {
    cn_text key = verdict_key(context, source);
    cn_disk_cache_store(&context->disk, &key, &(unsigned char){verdict}, 1);
    cn_text_free(&key);
}

static clnum_status compile(const clnum_context *context, const cn_source *source, cl_program program) {
    cl_device_id device = context->device->id;
    const build_options options = options_of(source);
    const cl_int code = clBuildProgram(program, 1, &device, options.text, nullptr, nullptr);
    if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BINARY)
        return cn_opencl(code, "clBuildProgram");
    size_t length = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &length);
    char *log = calloc(1, length + 1);
    if (log)
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, length, log, nullptr);
    cn_set_message("kernel %s did not build (CL_BUILD_PROGRAM_FAILURE):\n%s", source->kernel, log ? log : "");
    free(log);
    return CLNUM_ERROR_BUILD;
}

static clnum_status from_binary(const clnum_context *context, const cn_source *source,
                                const unsigned char *binary, size_t length, cl_program *program) {
    cl_int code;
    *program =
        clCreateProgramWithBinary(context->opencl, 1, &context->device->id, &length, &binary, nullptr, &code);
    CN_TRY(cn_opencl(code, "clCreateProgramWithBinary"));
    return compile(context, source, *program);
}

static clnum_status from_source(const clnum_context *context, const cn_source *source, cl_program *program) {
    cn_text expanded = {};
    cn_source_expand(source->text.data, &expanded);
    cl_int code = CL_OUT_OF_HOST_MEMORY;
    const char *text = expanded.data;
    if (!expanded.failed)
        *program = clCreateProgramWithSource(context->opencl, 1, &text, nullptr, &code);
    cn_text_free(&expanded);
    CN_TRY(cn_opencl(code, "clCreateProgramWithSource"));
    return compile(context, source, *program);
}

/* The program's binary for the context's device, with a NUL behind it, to be freed; or NULL. An adopted
 * OpenCL context may have other devices too. */
static unsigned char *fetch_binary(const clnum_context *context, cl_program program, size_t *length) {
    enum { MAX_DEVICES = 256 };
    cl_device_id devices[MAX_DEVICES];
    size_t lengths[MAX_DEVICES] = {}, list_bytes = 0, ours = 0;
    unsigned char *binaries[MAX_DEVICES] = {};
    if (clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, &list_bytes) != CL_SUCCESS)
        return nullptr;
    const size_t count = list_bytes / sizeof(cl_device_id);
    while (ours < count && devices[ours] != context->device->id)
        ours++;
    if (ours == count || clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *lengths, lengths,
                                          nullptr) != CL_SUCCESS)
        return nullptr;
    *length = lengths[ours];
    binaries[ours] = *length ? calloc(1, *length + 1) : nullptr;
    if (binaries[ours] && clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries,
                                           nullptr) == CL_SUCCESS)
        return binaries[ours];
    free(binaries[ours]);
    return nullptr;
}

/* No build option selects sm_90a, but NVIDIA's binaries are PTX text: name the target there, and uncomment
 * its instructions. */
static clnum_status retarget(const clnum_context *context, const cn_source *source, cl_program *program) {
    static const char directive[] = ".target sm_90", mark[] = "//@@";
    size_t length = 0;
    char *ptx = (char *)fetch_binary(context, *program, &length),
         *target = ptx ? strstr(ptx, directive) : nullptr;
    cn_text changed = {};
    if (target) {
        for (char *at = ptx; (at = strstr(at, mark));)
            memset(at, ' ', strlen(mark));
        const char *rest = target + strlen(directive);
        cn_text_printf(&changed, "%.*sa%s", (int)(rest - ptx), ptx, rest + (*rest == 'a'));
    }
    free(ptx);
    clnum_status status =
        target ? cn_text_status(&changed) : CN_FAIL(CLNUM_ERROR_BUILD, "the driver gave no PTX for sm_90");
    if (status == CLNUM_OK) {
        clReleaseProgram(*program);
        status = from_binary(context, source, (unsigned char *)changed.data, changed.length, program);
    }
    cn_text_free(&changed);
    return status;
}

static clnum_status check_group_size(const clnum_context *context, cl_kernel kernel, size_t threads) {
    /* The nvidia family budgets registers itself, and its driver understates this limit. */
    if (context->target.inline_ptx)
        return CLNUM_OK;
    size_t limit;
    CN_TRY(CN_CL(clGetKernelWorkGroupInfo, kernel, context->device->id, CL_KERNEL_WORK_GROUP_SIZE,
                 sizeof limit, &limit, nullptr));
    if (limit < threads)
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "a kernel needs groups of %zu but may have only %zu", threads,
                       limit);
    return CLNUM_OK;
}

/* Drivers finish compiling at the first launch. A launch with all arguments zero, which every kernel takes as
 * "no work", moves that into planning and into the saved binary. */
static clnum_status launch_idle(const clnum_context *context, cl_kernel kernel, const cn_step *step) {
    static const unsigned char zeros[CN_MAX_CONSTANT_BYTES];
    for (cl_uint i = 0; i < step->argument_count; i++)
        CN_TRY(CN_CL(clSetKernelArg, kernel, i, step->arguments[i].bytes, zeros));
    CN_TRY(CN_CL(clEnqueueNDRangeKernel, context->planning_queue, kernel, 1, nullptr, &step->threads,
                 &step->threads, 0, nullptr, nullptr));
    return CN_CL(clFinish, context->planning_queue);
}

static clnum_status prepare_kernel(const clnum_context *context, const cn_step *step,
                                   cn_cached_program *entry) {
    cl_int code;
    entry->kernel = clCreateKernel(entry->program, step->source.kernel, &code);
    CN_TRY(cn_opencl(code, "clCreateKernel"));
    CN_TRY(check_group_size(context, entry->kernel, step->threads));
    return launch_idle(context, entry->kernel, step);
}

/* NULL on a miss, and if the driver refuses the stored binary. */
static cl_program load_cached(const clnum_context *context, const cn_source *source, const cn_text *key) {
    size_t length = 0;
    unsigned char *binary = cn_disk_cache_load(&context->disk, key, &length);
    cl_program program = nullptr;
    if (binary && from_binary(context, source, binary, length, &program) != CLNUM_OK && program) {
        clReleaseProgram(program);
        program = nullptr;
    }
    free(binary);
    return program;
}

static void store_cached(const clnum_context *context, cl_program program, const cn_text *key) {
    size_t length = 0;
    unsigned char *binary = context->disk.directory[0] ? fetch_binary(context, program, &length) : nullptr;
    if (binary)
        cn_disk_cache_store(&context->disk, key, binary, length);
    free(binary);
}

clnum_status cn_program_build(clnum_context *context, const cn_source *source, const cn_step *step,
                              cn_cached_program *entry) {
    cn_text key = key_of(context, source);
    entry->program = load_cached(context, source, &key);
    const bool cached = entry->program;
    clnum_status status = cached ? CLNUM_OK : from_source(context, source, &entry->program);
    if (status == CLNUM_OK && !cached && source->needs_sm_90a)
        status = retarget(context, source, &entry->program);
    if (status == CLNUM_OK && step)
        status = prepare_kernel(context, step, entry);
    if (status == CLNUM_OK && !cached)
        store_cached(context, entry->program, &key);
    cn_text_free(&key);
    return status;
}
