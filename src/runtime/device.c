#include "runtime/device.h"

#include <stdlib.h>
#include <string.h>

/* A string property and where its pointer goes in the record. */
typedef struct string_field {
    cl_uint property;
    size_t offset;
} string_field;

static clnum_status get_string(cl_platform_id platform, cl_device_id device, cl_uint property, size_t room,
                               char *value, size_t *length) {
    return device ? CN_CL(clGetDeviceInfo, device, property, room, value, length)
                  : CN_CL(clGetPlatformInfo, platform, property, room, value, length);
}

/* Allocates a zeroed record of `record_bytes` with its strings behind it. */
static clnum_status query_strings(cl_platform_id platform, cl_device_id device, const string_field *fields,
                                  size_t count, size_t record_bytes, void **record) {
    size_t total = record_bytes, length = 0;
    for (size_t i = 0; i < count; i++) {
        CN_TRY(get_string(platform, device, fields[i].property, 0, nullptr, &length));
        total += length + 1;
    }
    char *block = calloc(1, total);
    if (!block)
        return CN_OUT_OF_MEMORY();
    for (size_t i = 0, used = record_bytes; i < count; i++, used += length + 1) {
        char *value = block + used;
        const clnum_status status =
            get_string(platform, device, fields[i].property, total - used, value, &length);
        if (status != CLNUM_OK) {
            free(block);
            return status;
        }
        memcpy(block + fields[i].offset, &value, sizeof value);
    }
    *record = block;
    return CLNUM_OK;
}

clnum_status cn_platform_query(cl_platform_id id, clnum_platform_info **info) {
    static const string_field fields[] = {
        {CL_PLATFORM_NAME, offsetof(clnum_platform_info, name)},
        {CL_PLATFORM_VENDOR, offsetof(clnum_platform_info, vendor)},
        {CL_PLATFORM_VERSION, offsetof(clnum_platform_info, version)},
        {CL_PLATFORM_EXTENSIONS, offsetof(clnum_platform_info, extensions)},
    };
    void *record;
    CN_TRY(query_strings(id, nullptr, fields, CN_COUNT(fields), sizeof **info, &record));
    *info = record;
    (*info)->id = id;
    return CLNUM_OK;
}

bool cn_has_extension(const char *extensions, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = extensions; (at = strstr(at, name)); at += length)
        if ((at == extensions || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

clnum_fp64 cn_detect_fp64(const char *extensions, cl_device_fp_config double_config) {
    if (cn_has_extension(extensions, "cl_khr_fp64"))
        return CLNUM_FP64_KHR;
    if (cn_has_extension(extensions, "cl_amd_fp64"))
        return CLNUM_FP64_AMD;
    return double_config ? CLNUM_FP64_CORE : CLNUM_FP64_NONE;
}

/* Major * 10 + minor, of "OpenCL 1.2" or "OpenCL C 1.2" and more. */
static unsigned long version_in(const char *text) {
    char *rest;
    const unsigned long major = strtoul(text + strcspn(text, "0123456789"), &rest, 10);
    return 10 * major + (*rest == '.' ? strtoul(rest + 1, nullptr, 10) : 0);
}

cn_sub_groups cn_detect_sub_groups(const clnum_device_info *device) {
    const char *extensions = device->extensions;
    if (cn_has_extension(extensions, "cl_intel_subgroups"))
        return (cn_sub_groups){CN_INTEL_SHUFFLES, 0};
    /* A device of OpenCL 3 may give 1.2 as its language, and lack 2.0. */
    const unsigned c_version = version_in(device->version) >= 30            ? 300
                               : version_in(device->language_version) >= 20 ? 200
                                                                            : 0;
    if (!c_version || !cn_has_extension(extensions, "cl_khr_subgroups"))
        return (cn_sub_groups){};
    return (cn_sub_groups){cn_has_extension(extensions, "cl_khr_subgroup_shuffle_relative")
                               ? CN_KHR_RELATIVE_SHUFFLES
                           : cn_has_extension(extensions, "cl_khr_subgroup_shuffle") ? CN_KHR_SHUFFLES
                                                                                     : CN_SUB_GROUP_SCANS,
                           c_version};
}

static clnum_status query_shortcoming(clnum_device_info *info) {
    char profile[64] = "";
    cl_bool available, compiles, little_endian;
    CN_TRY(CN_CL(clGetDeviceInfo, info->id, CL_DEVICE_PROFILE, sizeof profile - 1, profile, nullptr));
    CN_TRY(CN_CL(clGetDeviceInfo, info->id, CL_DEVICE_AVAILABLE, sizeof available, &available, nullptr));
    CN_TRY(
        CN_CL(clGetDeviceInfo, info->id, CL_DEVICE_COMPILER_AVAILABLE, sizeof compiles, &compiles, nullptr));
    CN_TRY(CN_CL(clGetDeviceInfo, info->id, CL_DEVICE_ENDIAN_LITTLE, sizeof little_endian, &little_endian,
                 nullptr));
    const bool has_int64 =
        strcmp(profile, "FULL_PROFILE") == 0 || cn_has_extension(info->extensions, "cles_khr_int64");
    info->shortcoming = version_in(info->version) < 12 ? "its OpenCL is older than 1.2"
                        : !compiles                    ? "its driver has no compiler"
                        : !has_int64                   ? "it lacks 64-bit integers"
                        : !little_endian               ? "it is big-endian"
                        : !available                   ? "it is not available"
                                                       : nullptr;
    return CLNUM_OK;
}

static clnum_status query_limits(clnum_device_info *info) {
    cl_bool unified = CL_FALSE;
    const struct {
        cl_device_info property;
        size_t bytes;
        void *value;
    } limits[] = {
        {CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &info->platform},
        {CL_DEVICE_TYPE, sizeof info->type, &info->type},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof info->compute_units, &info->compute_units},
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof info->clock_mhz, &info->clock_mhz},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof info->vector_floats, &info->vector_floats},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof info->max_group_size, &info->max_group_size},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof info->global_bytes, &info->global_bytes},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof info->max_buffer_bytes, &info->max_buffer_bytes},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof info->local_bytes, &info->local_bytes},
        {CL_DEVICE_GLOBAL_MEM_CACHE_SIZE, sizeof info->cache_bytes, &info->cache_bytes},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified},
    };
    for (size_t i = 0; i < CN_COUNT(limits); i++)
        CN_TRY(
            CN_CL(clGetDeviceInfo, info->id, limits[i].property, limits[i].bytes, limits[i].value, nullptr));
    info->shares_host_memory = unified;

    /* Groups are one-dimensional, so the first dimension's limit applies too. */
    size_t item_sizes[16] = {};
    CN_TRY(CN_CL(clGetDeviceInfo, info->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof item_sizes, item_sizes,
                 nullptr));
    info->max_group_size = cn_min(info->max_group_size, item_sizes[0]);

    /* Before OpenCL 1.2 this query fails on a device without fp64. */
    cl_device_fp_config double_config = 0;
    clGetDeviceInfo(info->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof double_config, &double_config, nullptr);
    info->fp64 = cn_detect_fp64(info->extensions, double_config);
    return query_shortcoming(info);
}

clnum_status cn_device_query(cl_device_id id, clnum_device_info **info) {
    static const string_field fields[] = {
        {CL_DEVICE_NAME, offsetof(clnum_device_info, name)},
        {CL_DEVICE_VENDOR, offsetof(clnum_device_info, vendor)},
        {CL_DEVICE_VERSION, offsetof(clnum_device_info, version)},
        {CL_DRIVER_VERSION, offsetof(clnum_device_info, driver_version)},
        {CL_DEVICE_OPENCL_C_VERSION, offsetof(clnum_device_info, language_version)},
        {CL_DEVICE_EXTENSIONS, offsetof(clnum_device_info, extensions)},
    };
    void *record;
    CN_TRY(query_strings(nullptr, id, fields, CN_COUNT(fields), sizeof **info, &record));
    clnum_device_info *device = record;
    device->id = id;
    const clnum_status status = query_limits(device);
    if (status == CLNUM_OK)
        *info = device;
    else
        free(device);
    return status;
}

clnum_status cn_device_check(const clnum_device_info *device) {
    if (device->shortcoming)
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "%s cannot be used: %s", device->name, device->shortcoming);
    return CLNUM_OK;
}
