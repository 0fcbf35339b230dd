/* Only sm_90 and the CPUs were measured. The other rows are from their vendors' architecture manuals. */
#include "runtime/chips.h"

#include "runtime/device.h"

#include <CL/cl_ext.h>
#include <string.h>

/* What scales the costs. */
typedef struct rates {
    double multiply_adds; /* in float, of one compute unit in a cycle */
    double megahertz, gigabytes_a_second;
} rates;

/* How a GPU is recognised: by parts of its vendor's and its own name, or by NVIDIA's compute capability. */
typedef struct likeness {
    const char *vendor, *device;
    unsigned least_capability;
} likeness;

typedef struct chip {
    const char *name;
    likeness is;
    rates rates;
    cn_target target; /* of its largest product, but with the cache of its smallest */
} chip;

#define GPU(units, threads, local_kib, width, own_registers, cache_mib)                                      \
    .compute_units = (units), .max_threads = (threads), .local_bytes = (local_kib) * CN_KIB,                 \
    .sub_group = (width), .registers = (own_registers), .cache_bytes = (cache_mib) * CN_MIB,                 \
    .vector_bytes = 16
#define FP64 .fp64 = CLNUM_FP64_KHR
#define KHR_SCANS .sub_groups = {CN_SUB_GROUP_SCANS, 200}
#define SHUFFLES .sub_groups = {CN_INTEL_SHUFFLES, 0}

/* A group may have the multiprocessor's shared memory, less what the driver keeps. */
#define NVIDIA(units, local_kib, unit_threads, cache_mib, shapes)                                            \
    GPU(units, 1024, local_kib, 32, 256, cache_mib), FP64,                                                   \
        .unit = {65536, (local_kib) * CN_KIB, unit_threads}, .inline_ptx = true, .groups_progress = true,    \
        .matrix_shapes = CN_BF16_16X8X16 | CN_INT8_16X8X32 | (shapes)
#define DESKTOP .costs.speeds = {0.025, 1.25, 5}
#define FP64_UNITS (CN_F64_8X8X4 | CN_F64_16X8X4)
#define GROUP_UNITS (CN_BF16_64X128X16 | CN_INT8_64X256X32 | CN_16_BIT_64X256X16)

#define CPU(bytes_of_a_vector, local_kib)                                                                    \
    FP64, .compute_units = 16, .max_threads = 1, .local_bytes = (local_kib) * CN_KIB, .sub_group = 32,       \
        .registers = 256, .cache_bytes = 32 * CN_MIB, .vector_cores = true,                                  \
        .vector_bytes = (bytes_of_a_vector)

/* A device is the first chip that it is like. Intel's compute units share their local memory. A sub-group has
 * 8 KiB of registers on PVC, whose compiler would spill at a width of 32 sooner than take 16; and 4 KiB on
 * DG2, whose compiler falls back to 8 by itself. Arm halves its occupancy above 32 registers, and has no more
 * than 64. */
// clang-format off
static const chip chips[] = {
    {"sm_120",  {.least_capability = 110}, {128, 2400, 1790}, {NVIDIA(170, 98, 1536, 24, 0), DESKTOP}},
    {"sm_100",  {.least_capability = 100}, {128, 1950, 8000}, {NVIDIA(148, 226, 2048, 50, FP64_UNITS), .costs.speeds = {1, 1.5, 8}}},
    {"sm_90",   {.least_capability = 90},  {},                {NVIDIA(132, 226, 2048, 50, FP64_UNITS | GROUP_UNITS)}},
    {"sm_89",   {.least_capability = 89},  {128, 2500, 1000}, {NVIDIA(128, 98, 1536, 24, 0), DESKTOP}},
    {"sm_86",   {.least_capability = 86},  {128, 1700, 940},  {NVIDIA(84, 98, 1536, 4, 0), DESKTOP}},
    {"sm_80",   {.least_capability = 80},  {64, 1410, 1560},  {NVIDIA(108, 162, 2048, 40, CN_F64_8X8X4), .costs.speeds = {1, 2.7, 15}}},
    {"gfx90a",  {.device = "gfx90a"},      {64, 1700, 1640},  {GPU(110, 256, 64, 64, 256, 8), FP64, KHR_SCANS, .unit = {131072, 64 * CN_KIB, 2048}}},
    {"gfx942",  {.device = "gfx942"},      {128, 2100, 5300}, {GPU(304, 256, 64, 64, 256, 32), FP64, KHR_SCANS, .unit = {131072, 64 * CN_KIB, 2048}}},
    {"gfx1100", {.device = "gfx110"},      {256, 2500, 960},  {GPU(48, 256, 64, 32, 256, 6), FP64, KHR_SCANS, .unit = {196608, 128 * CN_KIB, 2048}}},
    {"pvc",     {"Intel", .device = "Max"}, {16, 1600, 1640}, {GPU(512, 1024, 64, 16, 128, 108), SHUFFLES, FP64, .pins_sub_group = true}},
    {"dg2",     {.vendor = "Intel"},       {8, 2100, 560},    {GPU(512, 1024, 64, 16, 64, 4), SHUFFLES}},
    {"apple",   {.vendor = "Apple"},       {128, 1300, 200},  {GPU(16, 256, 32, 32, 128, 1)}},
    {"mali",    {.vendor = "ARM"},         {32, 850, 50},     {GPU(20, 512, 32, 16, 64, 1)}},
    {"adreno",  {.vendor = "Qualcomm"},    {256, 700, 60},    {GPU(6, 1024, 32, 64, 64, 1)}},
    /* Any other device, with the least that OpenCL 1.2 promises; and CPUs, to plan for without a device. */
    {"generic", {},                        {},                {GPU(16, 256, 32, 32, 256, 1), FP64}},
    {"avx2",    {},                        {},                {CPU(32, 512)}},
    {"avx512",  {},                        {},                {CPU(64, 1024)}},
};
// clang-format on

/* The costs were fitted to an H100's times on random problems. A row without rates or speeds has them as they
 * are. */
static cn_costs costs_of(const chip *own) {
    static const cn_costs fitted = {
        .launch = 1.25e6, .latency = 1.5e5, .byte = 0.06, .launch_in_bytes = 56e3, .speeds = {1, 3.1, 17}};
    static const rates h100 = {128, 1980, 3350};
    static const double h100_units = 132;
    if (own->rates.megahertz == 0)
        return fitted;
    const double arithmetic =
                     own->rates.multiply_adds * own->rates.megahertz / (h100.multiply_adds * h100.megahertz),
                 memory = own->rates.gigabytes_a_second / h100.gigabytes_a_second;
    return (cn_costs){fitted.launch * arithmetic, fitted.latency * arithmetic,
                      fitted.byte * arithmetic / memory,
                      fitted.launch_in_bytes * memory * h100_units / (double)own->target.compute_units,
                      own->target.costs.speeds.int8 ? own->target.costs.speeds : fitted.speeds};
}

static cn_target target_of(const chip *own) {
    cn_target target = own->target;
    target.costs = costs_of(own);
    target.max_buffer_bytes = 16384 * CN_MIB;
    return target;
}

clnum_status cn_chip_named(const char *name, cn_target *target) {
    for (const chip *own = chips; own < chips + CN_COUNT(chips); own++)
        if (strcasecmp(name, own->name) == 0) {
            *target = target_of(own);
            return CLNUM_OK;
        }
    cn_text names = {};
    for (const chip *own = chips; own < chips + CN_COUNT(chips); own++)
        cn_text_printf(&names, " %s", own->name);
    cn_set_message("the target \"%s\" is not one of:%s", name, cn_text_string(&names));
    cn_text_free(&names);
    return CLNUM_ERROR_ARGUMENT;
}

/* Major * 10 + minor; 0 for another vendor's device. */
static unsigned compute_capability(const clnum_device_info *device) {
    cl_uint major = 0, minor = 0;
    if (cn_has_extension(device->extensions, "cl_nv_device_attribute_query")) {
        clGetDeviceInfo(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, nullptr);
        clGetDeviceInfo(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, sizeof minor, &minor, nullptr);
    }
    return major * 10 + minor;
}

static bool is_like(const clnum_device_info *device, unsigned capability, likeness is) {
    if (!is.vendor && !is.device && !is.least_capability)
        return true;
    return device->type & CL_DEVICE_TYPE_GPU && capability >= is.least_capability &&
           (!is.vendor || strcasestr(device->vendor, is.vendor)) &&
           (!is.device || strstr(device->name, is.device));
}

cn_target cn_chip_of(const clnum_device_info *device) {
    const unsigned capability = compute_capability(device);
    const chip *own = chips;
    while (!is_like(device, capability, own->is))
        own++;
    cn_target target = target_of(own);
    /* These sum in float at half the rate, which leaves the plain kernel ahead. */
    if (strstr(device->name, "GeForce"))
        target.costs.speeds.split_float /= 2;
    return target;
}
