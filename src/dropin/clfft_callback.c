#include "dropin/clfft_callback.h"

#include <stdio.h>

static constexpr size_t GROUP = 256;

/* Callbacks index their local memory by work-item, and size it for clFFT's smallest usual group. */
static constexpr size_t GROUP_WITH_LOCAL_MEMORY = 64;

/* Frees the names that clnum_kernel_build declares. */
static const char renaming[] =
    "#define real clnum_user_real\n#define real2 clnum_user_real2\n#define element clnum_user_element\n";

typedef struct request {
    const cn_clfft_callback *callback;
    size_t side;
    const char *part; /* the real type */
    cn_clfft_array given, staged;
} request;

static void write_offset(FILE *text, const char *name, const cn_clfft_array *array) {
    fprintf(text, "    const uint %s = 0", name);
    size_t below = 1;
    for (size_t axis = 0; axis < CN_CLFFT_AXES; below *= array->lengths[axis++])
        if (array->lengths[axis] > 1)
            fprintf(text, " + clnum_item / %zuU %% %zuU * %zuU", below, array->lengths[axis],
                    array->strides[axis]);
    fputs(";\n", text);
}

static void write_call(FILE *text, const request *wanted) {
    const bool is_planar = wanted->given.is_planar;
    fprintf(text, "    %s%s((global void *)clnum_first, %sclnum_offset, (global void *)clnum_data%s%s);\n",
            wanted->side == CN_IN ? "*clnum_value = " : "", wanted->callback->name,
            is_planar ? "(global void *)clnum_second, " : "",
            wanted->side == CN_IN ? ""
            : is_planar           ? ", (*clnum_value).s0, (*clnum_value).s1"
                                  : ", *clnum_value",
            wanted->callback->local_bytes ? ", (local void *)clnum_local" : "");
}

static void write_plain_store(FILE *text, const request *wanted) {
    if (wanted->given.is_planar)
        fprintf(text,
                "    ((global %s *)clnum_first)[clnum_offset] = (*clnum_value).s0;\n"
                "    ((global %s *)clnum_second)[clnum_offset] = (*clnum_value).s1;\n",
                wanted->part, wanted->part);
    else
        fputs("    ((global clnum_type *)clnum_first)[clnum_offset] = *clnum_value;\n", text);
}

static void write_kernel(FILE *text, const request *wanted) {
    fprintf(text,
            "typedef %s%s clnum_type;\n"
            "kernel void clnum_pass(global char *clnum_first, global char *clnum_second, global char "
            "*clnum_data,\n"
            "                       global clnum_type *clnum_stage, ulong clnum_origin) {\n",
            wanted->part, wanted->given.is_real ? "" : "2");
    /* With local memory come barriers, so whole groups then cover the elements exactly. */
    if (wanted->callback->local_bytes)
        fprintf(text, "    local ulong2 clnum_local[%zu];\n",
                howmany(wanted->callback->local_bytes, sizeof(cl_ulong2)));
    else
        fprintf(text, "    if (get_global_id(0) >= %zuU)\n        return;\n", wanted->given.count);
    fputs("    const uint clnum_item = get_global_id(0);\n", text);
    write_offset(text, "clnum_offset", &wanted->given);
    write_offset(text, "clnum_place", &wanted->staged);
    fputs("    global clnum_type *clnum_value = clnum_stage + clnum_origin + clnum_place;\n", text);
    (wanted->callback->name ? write_call : write_plain_store)(text, wanted);
    fputs("}\n", text);
}

/* Null if there is no memory. */
static char *source_of(const request *wanted, const char *declarations) {
    char *source = nullptr;
    size_t bytes;
    FILE *text = open_memstream(&source, &bytes);
    if (!text)
        return nullptr;
    fprintf(text, "%s%s\n#line 1\n%s\n\n", renaming, declarations,
            wanted->callback->name ? wanted->callback->source : "");
    write_kernel(text, wanted);
    const bool is_cut = ferror(text);
    if (fclose(text) == 0 && !is_cut)
        return source;
    free(source);
    return nullptr;
}

/* clFFT puts both callbacks of a short transform into one program, so the second may rely on the first's
 * text. Those of a long one lie apart, and may repeat each other. */
static clfftStatus compile(clnum_context *library, clnum_type precision, const request *wanted,
                           const char *earlier, cl_kernel *kernel) {
    const char *const declarations[] = {"", earlier};
    clnum_status status = CLNUM_ERROR_BUILD;
    for (size_t i = 0; i < COUNT_OF(declarations) && declarations[i] && status == CLNUM_ERROR_BUILD; i++) {
        char *source = source_of(wanted, declarations[i]);
        if (!source)
            return FAIL(CLFFT_OUT_OF_HOST_MEMORY, "out of memory");
        status = clnum_kernel_build(library, precision, source, "clnum_pass", kernel);
        free(source);
    }
    return cn_clfft_from_clnum(status, CLFFT_INVALID_ARG_VALUE);
}

clfftStatus cn_clfft_pass_build(clnum_context *library, const cn_clfft_settings *settings,
                                const cn_clfft_callback callbacks[2], size_t side, cn_clfft_pass *pass) {
    const clnum_device_info *device = clnum_context_device(library);
    const bool is_double = settings->precision == CLFFT_DOUBLE;
    const request wanted = {&callbacks[side], side, is_double ? "double" : "float",
                            cn_clfft_given_array(settings, side), cn_clfft_staged_array(settings, side)};
    const size_t local_bytes = wanted.callback->local_bytes;
    if (MAX(wanted.given.span, wanted.staged.span) > UINT32_MAX)
        return FAIL(CLFFT_NOTIMPLEMENTED, "the array has offsets beyond a callback's 32 bits");
    if (local_bytes > device->local_bytes)
        return FAIL(CLFFT_INVALID_ARG_VALUE,
                    "the callback asks for %zu bytes of local memory, but the device has %zu", local_bytes,
                    (size_t)device->local_bytes);
    CHECK(compile(library, is_double ? CLNUM_F64 : CLNUM_F32, &wanted,
                  side == CN_OUT ? callbacks[CN_IN].source : nullptr, &pass->kernel));
    size_t limit;
    CHECK(OPENCL(clGetKernelWorkGroupInfo, pass->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit,
                 &limit, nullptr));
    pass->group = MIN(limit, local_bytes ? GROUP_WITH_LOCAL_MEMORY : GROUP);
    while (local_bytes && wanted.given.count % pass->group)
        pass->group--;
    pass->items = roundup(wanted.given.count, pass->group);
    return CLFFT_SUCCESS;
}

clfftStatus cn_clfft_pass_run(const cn_clfft_pass *pass, cl_command_queue queue, const cl_mem buffers[2],
                              cl_mem user_data, clnum_array stage, clnum_events events) {
    const cl_mem arguments[] = {buffers[0], buffers[1], user_data, stage.buffer};
    for (cl_uint i = 0; i < COUNT_OF(arguments); i++)
        CHECK(OPENCL(clSetKernelArg, pass->kernel, i, sizeof(cl_mem), &arguments[i]));
    CHECK(OPENCL(clSetKernelArg, pass->kernel, COUNT_OF(arguments), sizeof(cl_ulong),
                 &(cl_ulong){stage.offset}));
    return OPENCL(clEnqueueNDRangeKernel, queue, pass->kernel, 1, nullptr, &pass->items, &pass->group,
                  events.wait_count, events.wait_count ? events.wait : nullptr, events.done);
}
