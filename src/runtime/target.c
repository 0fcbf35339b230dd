#include "runtime/target.h"

#include "runtime/context.h"
#include "runtime/types.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const cn_family_names[CN_FAMILY_COUNT] = {"portable", "nvidia", "cpu"};

/* From the vendors' architecture manuals, and untested: Intel's 4 KiB serve 16 work-items, and Arm halves its
 * occupancy above 32 registers and has no more than 64. */
static size_t registers_of(const clnum_device_info *device) {
    static const struct {
        const char *vendor;
        size_t registers;
    } known[] = {{"Intel", 64}, {"ARM", 64}, {"Qualcomm", 64}, {"Apple", 128}};
    for (size_t i = 0; i < CN_COUNT(known) && device->type & CL_DEVICE_TYPE_GPU; i++)
        if (strcasestr(device->vendor, known[i].vendor))
            return known[i].registers;
    return 256;
}

static cn_target reported_target(const clnum_device_info *device) {
    return (cn_target){
        .family = CN_PORTABLE,
        .fp64 = device->fp64,
        .compute_units = cn_max(1, device->compute_units),
        .max_threads = cn_min(device->max_group_size, 1024),
        /* CPU runtimes report whole caches; GPU-shaped kernels gain nothing from that. */
        .local_bytes = cn_min(device->local_bytes, 64 * CN_KIB),
        .cache_bytes = device->cache_bytes,
        .vector_bytes = cn_min(64, cn_max(16, cn_power_below(device->vector_floats * sizeof(float)))),
        .max_buffer_bytes = device->max_buffer_bytes,
        .registers = registers_of(device),
    };
}

static clnum_status parse_family(const char *request, cn_family *family) {
    for (*family = 0; *family < CN_FAMILY_COUNT; ++*family)
        if (strcasecmp(request, cn_family_names[*family]) == 0)
            return CLNUM_OK;
    return CN_BAD_ARGUMENT("unknown kernel family \"%s\" (CLNUM_KERNELS): use portable, nvidia or cpu",
                           request);
}

/* The cpu family relies on Clang's extensions and on one address space. Other runtimes, such as Mesa's, run a
 * CPU as they would a GPU. */
static bool compiles_natively(const clnum_context *context) {
    const cl_device_type kinds = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU;
    const char *runtime = context->platform->name;
    return (context->device->type & kinds) == CL_DEVICE_TYPE_CPU &&
           (strstr(runtime, "Portable Computing Language") || strstr(runtime, "Intel"));
}

clnum_status cn_target_choose(clnum_context *context, const char *request) {
    const clnum_device_info *device = context->device;
    if (!request)
        request = getenv("CLNUM_KERNELS");
    const bool forced = request && *request;
    cn_family family = compiles_natively(context) ? CN_CPU : CN_NVIDIA;
    if (forced)
        CN_TRY(parse_family(request, &family));

    context->target = reported_target(device);
    context->target.tuning = &context->tuning;
    if (family == CN_CPU && compiles_natively(context)) {
        context->target.family = CN_CPU;
        context->target.max_threads = 1;
        context->target.local_bytes = cn_min(device->local_bytes, CN_MIB);
    } else if (family == CN_NVIDIA) {
        cn_target_try_nvidia(context);
    }
    if (forced && context->target.family != family)
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "%s cannot run the %s kernel family, which needs %s",
                       device->name, cn_family_names[family],
                       family == CN_CPU
                           ? "a CPU under PoCL or Intel's runtime"
                           : "an NVIDIA GPU of compute capability 8.0 or later that passes a self-test");
    return CLNUM_OK;
}

clnum_status cn_target_check_type(const cn_target *target, clnum_type type) {
    if (type == CLNUM_DEFAULT_TYPE)
        return CN_BAD_ARGUMENT("type: it is not set; only a descriptor has a default");
    if ((unsigned)type >= CN_TYPE_COUNT)
        return CN_BAD_ARGUMENT("%d is not a clnum_type", (int)type);
    if (cn_is_double(type) && target->fp64 == CLNUM_FP64_NONE)
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED,
                       "type %s needs double precision (fp64), which this device lacks", cn_types[type].name);
    return CLNUM_OK;
}
