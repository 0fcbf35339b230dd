/* Lists the machine's devices and picks one. */
#include "runtime/device.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_PLATFORMS = 64, MAX_PLATFORM_DEVICES = 256 };

static clnum_status add_devices(clnum_inventory *inventory, cl_platform_id platform) {
    cl_device_id ids[MAX_PLATFORM_DEVICES];
    cl_uint count = 0;
    /* A driver without its hardware answers with various errors, and must not hide the other platforms. */
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, CN_COUNT(ids), ids, &count) != CL_SUCCESS || count == 0)
        return CLNUM_OK;
    count = (cl_uint)cn_min(count, CN_COUNT(ids));
    const clnum_device_info **devices =
        realloc(inventory->devices, (inventory->device_count + count) * sizeof(clnum_device_info *));
    if (!devices)
        return CN_OUT_OF_MEMORY();
    inventory->devices = devices;
    for (cl_uint i = 0; i < count; i++) {
        clnum_device_info *device;
        CN_TRY(cn_device_query(ids[i], &device));
        devices[inventory->device_count++] = device;
    }
    return CLNUM_OK;
}

static clnum_status add_platforms(clnum_inventory *inventory) {
    cl_platform_id ids[MAX_PLATFORMS];
    cl_uint count = 0;
    const cl_int code = clGetPlatformIDs(CN_COUNT(ids), ids, &count);
    if (code == CL_PLATFORM_NOT_FOUND_KHR || (code == CL_SUCCESS && count == 0))
        return CN_FAIL(CLNUM_ERROR_NO_DEVICE, "no OpenCL driver is installed (CL_PLATFORM_NOT_FOUND_KHR): "
                                              "install your GPU's, or PoCL for the CPU");
    CN_TRY(cn_opencl(code, "clGetPlatformIDs"));
    inventory->platforms = calloc(count, sizeof(clnum_platform_info *));
    if (!inventory->platforms)
        return CN_OUT_OF_MEMORY();
    for (size_t i = 0; i < cn_min(count, CN_COUNT(ids)); i++) {
        clnum_platform_info *platform;
        CN_TRY(cn_platform_query(ids[i], &platform));
        inventory->platforms[inventory->platform_count++] = platform;
        CN_TRY(add_devices(inventory, ids[i]));
    }
    return CLNUM_OK;
}

clnum_status clnum_inventory_create(clnum_inventory **inventory) {
    CN_REQUIRE(inventory);
    *inventory = calloc(1, sizeof **inventory);
    if (!*inventory)
        return CN_OUT_OF_MEMORY();
    const clnum_status status = add_platforms(*inventory);
    if (status != CLNUM_OK) {
        clnum_inventory_release(*inventory);
        *inventory = nullptr;
    }
    return status;
}

void clnum_inventory_release(clnum_inventory *inventory) {
    if (!inventory)
        return;
    for (size_t i = 0; i < inventory->device_count; i++)
        free((void *)inventory->devices[i]);
    for (size_t i = 0; i < inventory->platform_count; i++)
        free((void *)inventory->platforms[i]);
    free(inventory->devices);
    free(inventory->platforms);
    free(inventory);
}

static bool matches(const clnum_inventory *inventory, size_t index, const char *request) {
    const clnum_device_info *device = inventory->devices[index];
    if (strcasecmp(request, "gpu") == 0)
        return device->type & CL_DEVICE_TYPE_GPU;
    if (strcasecmp(request, "cpu") == 0)
        return device->type & CL_DEVICE_TYPE_CPU;
    if (strcasecmp(request, "accelerator") == 0)
        return device->type & CL_DEVICE_TYPE_ACCELERATOR;
    /* Three digits or more are a model number, as in "4090". */
    if (*request && strlen(request) < 3 && !request[strspn(request, "0123456789")])
        return strtoul(request, nullptr, 10) == index;
    return strcasestr(device->name, request);
}

/* Usable devices first. Discrete GPUs, integrated GPUs, accelerators, CPUs; then fp64; then raw throughput.
 */
static uint64_t merit(const clnum_device_info *device) {
    uint64_t class = device->type & CL_DEVICE_TYPE_ACCELERATOR ? 1 : 0;
    if (device->type & CL_DEVICE_TYPE_GPU)
        class = device->shares_host_memory ? 2 : 3;
    const uint64_t has_fp64 = device->fp64 != CLNUM_FP64_NONE;
    return (uint64_t)!device->shortcoming << 63 | class << 60 | has_fp64 << 56 |
           (uint64_t)device->compute_units * device->clock_mhz;
}

/* An MPI launcher's number for this process among those of its node. Schedulers come last, since a launcher
 * may run inside one. */
static size_t local_rank(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                        "MV2_COMM_WORLD_LOCAL_RANK",
                                        "MPI_LOCALRANKID",
                                        "PALS_LOCAL_RANKID",
                                        "PMI_LOCAL_RANK",
                                        "FLUX_TASK_LOCAL_ID",
                                        "SLURM_LOCALID"};
    for (size_t i = 0; i < CN_COUNT(names); i++) {
        const char *value = getenv(names[i]);
        if (value)
            return strtoul(value, nullptr, 10);
    }
    return 0;
}

/* Ranks take turns on the devices that match and are as good as the best, throughput aside. */
static size_t spread_by_rank(const clnum_inventory *inventory, const char *request, size_t best) {
    const clnum_device_info *first = inventory->devices[best];
    size_t at = best;
    for (size_t turns = local_rank() % 4096; turns > 0;) {
        at = (at + 1) % inventory->device_count;
        const clnum_device_info *device = inventory->devices[at];
        turns -= device->platform == first->platform && merit(device) >> 56 == merit(first) >> 56 &&
                 (!request || matches(inventory, at, request));
    }
    return at;
}

clnum_status clnum_inventory_choose(const clnum_inventory *inventory, const char *request, size_t *index) {
    CN_REQUIRE(inventory);
    CN_REQUIRE(index);
    if (inventory->device_count == 0)
        return CN_FAIL(CLNUM_ERROR_NO_DEVICE, "no OpenCL device: none of the %zu installed platforms has one",
                       inventory->platform_count);
    const char *origin = request ? "the device request" : "CLNUM_DEVICE";
    if (!request)
        request = getenv("CLNUM_DEVICE");
    const clnum_device_info *best = nullptr;
    for (size_t i = 0; i < inventory->device_count; i++)
        if ((!request || matches(inventory, i, request)) &&
            (!best || merit(inventory->devices[i]) > merit(best))) {
            best = inventory->devices[i];
            *index = i;
        }
    if (!best)
        return CN_FAIL(CLNUM_ERROR_NO_DEVICE,
                       "no OpenCL device matches %s \"%s\"; `clnum info` lists the %zu found", origin,
                       request, inventory->device_count);
    *index = spread_by_rank(inventory, request, *index);
    return cn_device_check(best);
}
