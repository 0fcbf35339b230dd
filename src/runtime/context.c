#include "runtime/context.h"

#include "config.h"
#include "runtime/defaults.h"
#include "runtime/device.h"

#include <stdlib.h>
#include <string.h>

const char *clnum_version(void) {
    return PACKAGE_VERSION;
}

static clnum_status create_queue(clnum_context *context, cl_command_queue *queue) {
    cl_int code;
    *queue = clCreateCommandQueue(context->opencl, context->device->id, 0, &code);
    return cn_opencl(code, "clCreateCommandQueue");
}

static clnum_status create_handles(clnum_context *context) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)context->device->platform, 0};
    cl_int code;
    context->opencl = clCreateContext(properties, 1, &context->device->id, nullptr, nullptr, &code);
    CN_TRY(cn_opencl(code, "clCreateContext"));
    return create_queue(context, &context->queue);
}

static clnum_status adopt_handles(clnum_context *context, cl_command_queue queue) {
    cl_context opencl;
    cl_command_queue_properties properties;
    CN_TRY(CN_CL(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &opencl, nullptr));
    CN_TRY(CN_CL(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr));
    context->adopted = true;
    context->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    CN_TRY(CN_CL(clRetainContext, opencl));
    context->opencl = opencl;
    CN_TRY(CN_CL(clRetainCommandQueue, queue));
    context->queue = queue;
    return CLNUM_OK;
}

static clnum_status connect(clnum_context *context, cl_device_id device, cl_command_queue adopted) {
    CN_TRY(cn_device_query(device, &context->device));
    CN_TRY(cn_device_check(context->device));
    CN_TRY(cn_platform_query(context->device->platform, &context->platform));
    CN_TRY(adopted ? adopt_handles(context, adopted) : create_handles(context));
    return create_queue(context, &context->planning_queue);
}

/* Keeps *context if `status` is success; otherwise releases it. */
static clnum_status keep_if_ok(clnum_status status, clnum_context **context) {
    if (status != CLNUM_OK) {
        clnum_context_release(*context);
        *context = nullptr;
    }
    return status;
}

static clnum_status open_on(cl_device_id device, cl_command_queue adopted, clnum_context **context) {
    *context = calloc(1, sizeof **context);
    if (!*context)
        return CN_OUT_OF_MEMORY();
    atomic_init(&(*context)->references, 1);
    pthread_mutex_init(&(*context)->launch_lock, nullptr);
    pthread_mutex_init(&(*context)->workspace.lock, nullptr);
    pthread_mutex_init(&(*context)->tuning.lock, nullptr);
    cn_program_cache_init(&(*context)->programs);
    return keep_if_ok(connect(*context, device, adopted), context);
}

clnum_status cn_context_open(cl_device_id device, clnum_context **context) {
    return open_on(device, nullptr, context);
}

static clnum_status find_device(const clnum_context_desc *desc, cl_device_id *device) {
    if (desc->queue && desc->device)
        return CN_BAD_ARGUMENT("give a device or a queue, not both");
    if (desc->queue)
        return CN_CL(clGetCommandQueueInfo, desc->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), device,
                     nullptr);
    clnum_inventory *inventory;
    CN_TRY(clnum_inventory_create(&inventory));
    size_t index = 0;
    const clnum_status status = clnum_inventory_choose(inventory, desc->device, &index);
    if (status == CLNUM_OK)
        *device = inventory->devices[index]->id;
    clnum_inventory_release(inventory);
    return status;
}

static bool is_tested_driver(const clnum_context *context) {
    static const struct {
        const char *platform, *version, *device;
        cl_device_type type;
    } tested[] = {{"NVIDIA CUDA", "580.", "H100", CL_DEVICE_TYPE_GPU},
                  {"NVIDIA CUDA", "580.", "H200", CL_DEVICE_TYPE_GPU},
                  {"Portable Computing Language", "3.1", "", CL_DEVICE_TYPE_CPU},
                  {"Portable Computing Language", "5.0", "", CL_DEVICE_TYPE_CPU},
                  {"Portable Computing Language", "7.1", "", CL_DEVICE_TYPE_CPU},
                  {"Oclgrind", "", "", CL_DEVICE_TYPE_ALL}};
    const clnum_device_info *device = context->device;
    for (size_t i = 0; i < CN_COUNT(tested); i++)
        if (strcmp(context->platform->name, tested[i].platform) == 0 && device->type & tested[i].type &&
            strncmp(device->driver_version, tested[i].version, strlen(tested[i].version)) == 0 &&
            strstr(device->name, tested[i].device))
            return true;
    return false;
}

static clnum_status decide_on_verifying(clnum_context *context) {
    const char *setting = getenv("CLNUM_VERIFY");
    const bool is_auto = !setting || !*setting || strcasecmp(setting, "auto") == 0;
    context->verifies = is_auto ? !is_tested_driver(context) : strcasecmp(setting, "always") == 0;
    if (!is_auto && !context->verifies && strcasecmp(setting, "never") != 0)
        return CN_BAD_ARGUMENT("CLNUM_VERIFY: \"%s\" is not auto, always or never", setting);
    return CLNUM_OK;
}

clnum_status clnum_context_create(const clnum_context_desc *desc, clnum_context **context) {
    static const clnum_context_desc defaults;
    CN_REQUIRE(context);
    *context = nullptr;
    if (!desc)
        desc = &defaults;
    CN_TRY(CN_CHECK_RESERVED(desc));
    cl_device_id device;
    CN_TRY(find_device(desc, &device));
    CN_TRY(open_on(device, desc->queue, context));
    if (!desc->no_disk_cache && cn_count_or(desc->cache_bytes, 1) != 0)
        cn_disk_cache_locate(&(*context)->disk, desc->cache_directory, desc->cache_bytes);
    cn_tuning_open(&(*context)->tuning, desc->tuning_directory, (*context)->device->name);
    CN_TRY(keep_if_ok(decide_on_verifying(*context), context));
    return keep_if_ok(cn_target_choose(*context, desc->kernels), context);
}

clnum_context *cn_context_retain(clnum_context *context) {
    atomic_fetch_add(&context->references, 1);
    return context;
}

void clnum_context_release(clnum_context *context) {
    if (!context || atomic_fetch_sub(&context->references, 1) > 1)
        return;
    /* PoCL can crash if the process exits with work pending. */
    if (context->queue && !context->adopted)
        clFinish(context->queue);
    cn_workspace_free(&context->workspace);
    cn_tuning_close(&context->tuning);
    cn_program_cache_free(&context->programs);
    if (context->planning_queue)
        clReleaseCommandQueue(context->planning_queue);
    if (context->queue)
        clReleaseCommandQueue(context->queue);
    if (context->opencl)
        clReleaseContext(context->opencl);
    pthread_mutex_destroy(&context->launch_lock);
    free(context->platform);
    free(context->device);
    free(context);
}

clnum_status clnum_context_finish(clnum_context *context) {
    CN_REQUIRE(context);
    return CN_CL(clFinish, context->queue);
}

cl_context clnum_context_opencl(const clnum_context *context) {
    return context ? context->opencl : nullptr;
}

cl_command_queue clnum_context_queue(const clnum_context *context) {
    return context ? context->queue : nullptr;
}

const clnum_device_info *clnum_context_device(const clnum_context *context) {
    return context ? context->device : nullptr;
}

const char *clnum_context_kernels(const clnum_context *context) {
    return context ? cn_target_family(&context->target) : nullptr;
}
