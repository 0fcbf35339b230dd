#include "runtime/target.h"

#include "runtime/chips.h"
#include "runtime/context.h"
#include "runtime/device.h"
#include "runtime/types.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *cn_target_family(const cn_target *target) {
    return target->vector_cores ? "cpu" : target->inline_ptx ? "nvidia" : "portable";
}

static bool emulates_fma(const clnum_device_info *device) {
    cl_device_fp_config config = CL_FP_FMA;
    clGetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof config, &config, nullptr);
    return !(config & CL_FP_FMA);
}

/* Within the OpenCL specification. A chip's units count only if all of them is within that. */
static cn_target reported_target(const clnum_device_info *device, const cn_target *chip) {
    return (cn_target){
        .fp64 = device->fp64,
        .emulates_fma = emulates_fma(device),
        .compute_units = cn_max(1, device->compute_units),
        .max_threads = cn_min(device->max_group_size, 1024),
        /* CPU runtimes report whole caches; GPU-shaped kernels gain nothing from that. */
        .local_bytes = cn_min(device->local_bytes, 64 * CN_KIB),
        .sub_group = chip->sub_group,
        .registers = chip->registers,
        .pins_sub_group = chip->pins_sub_group,
        .unit = chip->inline_ptx ? (cn_unit){} : chip->unit,
        .cache_bytes = device->cache_bytes,
        .max_buffer_bytes = device->max_buffer_bytes,
        .sub_groups = cn_detect_sub_groups(device),
        .costs = chip->costs,
        .vector_bytes = cn_min(64, cn_max(16, cn_power_below(device->vector_floats * sizeof(float)))),
    };
}

/* The chip, with no more than the device has. */
static cn_target common_target(const cn_target *device, cn_target chip) {
    if (chip.inline_ptx && !device->inline_ptx)
        chip.unit = (cn_unit){};
    chip.fp64 = chip.fp64 ? device->fp64 : CLNUM_FP64_NONE;
    chip.emulates_fma = device->emulates_fma;
    chip.compute_units = cn_min(chip.compute_units, device->compute_units);
    chip.max_threads = cn_min(chip.max_threads, device->max_threads);
    chip.local_bytes = cn_min(chip.local_bytes, device->local_bytes);
    chip.cache_bytes = cn_min(chip.cache_bytes, device->cache_bytes);
    chip.max_buffer_bytes = cn_min(chip.max_buffer_bytes, device->max_buffer_bytes);
    chip.vector_bytes = cn_min(chip.vector_bytes, device->vector_bytes);
    chip.sub_groups = chip.sub_groups.calls ? device->sub_groups : chip.sub_groups;
    chip.vector_cores &= device->vector_cores;
    chip.inline_ptx &= device->inline_ptx;
    chip.groups_progress &= device->groups_progress;
    chip.matrix_shapes &= device->matrix_shapes;
    return chip;
}

/* The cpu family relies on Clang's extensions and on one address space. Other runtimes, such as Mesa's, run a
 * CPU as they would a GPU. */
static bool compiles_natively(const clnum_context *context) {
    const cl_device_type kinds = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU;
    const char *runtime = context->platform->name;
    return (context->device->type & kinds) == CL_DEVICE_TYPE_CPU &&
           (strstr(runtime, "Portable Computing Language") || strstr(runtime, "Intel"));
}

/* An empty setting is no setting. */
static const char *setting(const char *given, const char *variable) {
    const char *value = given ? given : getenv(variable);
    return value && *value ? value : nullptr;
}

static clnum_status choose_splitting(cn_target *target) {
    static const char *const names[] = {
        [CN_SPLIT_AUTO] = "auto", [CN_SPLIT_ALWAYS] = "always", [CN_SPLIT_NEVER] = "never"};
    const char *wish = setting(nullptr, "CLNUM_SPLIT");
    while (wish && strcasecmp(wish, names[target->splitting]) != 0)
        if (++target->splitting == CN_COUNT(names))
            return CN_BAD_ARGUMENT("CLNUM_SPLIT: \"%s\" is not auto, always or never", wish);
    /* The portable forms stand in for the units. */
    if (target->splitting == CN_SPLIT_ALWAYS && !target->inline_ptx)
        target->matrix_shapes |= CN_BF16_16X8X16 | CN_INT8_16X8X32;
    return CLNUM_OK;
}

clnum_status cn_target_choose(clnum_context *context, const char *request) {
    const clnum_device_info *device = context->device;
    const char *family = setting(request, "CLNUM_KERNELS"), *chip_name = setting(nullptr, "CLNUM_TARGET");
    const bool cpu = family && strcasecmp(family, "cpu") == 0,
               nvidia = family && strcasecmp(family, "nvidia") == 0;
    if (family && !cpu && !nvidia && strcasecmp(family, "portable") != 0)
        return CN_BAD_ARGUMENT("unknown kernel family \"%s\" (CLNUM_KERNELS): use portable, nvidia or cpu",
                               family);
    cn_target own = cn_chip_of(device),
              wanted = {.vector_cores = true, .inline_ptx = true, .matrix_shapes = own.matrix_shapes},
              *target = &context->target;
    if (chip_name)
        CN_TRY(cn_chip_named(chip_name, &wanted));

    *target = reported_target(device, &own);
    target->tuning = &context->tuning;
    if ((!family || cpu) && wanted.vector_cores && compiles_natively(context)) {
        target->vector_cores = true;
        target->max_threads = 1;
        target->local_bytes = cn_min(device->local_bytes, CN_MIB);
    } else if ((!family || nvidia) && wanted.inline_ptx && own.inline_ptx) {
        own.matrix_shapes &= wanted.matrix_shapes;
        cn_target_self_test(context, &own);
    }
    /* The device's tuning results do not hold for another chip. */
    if (chip_name)
        *target = common_target(target, wanted);
    if (family && strcasecmp(family, cn_target_family(target)) != 0)
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "%s%s%s cannot run the %s kernel family, which needs %s",
                       device->name, chip_name ? " as " : "", chip_name ? chip_name : "", family,
                       cpu ? "a CPU under PoCL or Intel's runtime"
                           : "an NVIDIA GPU of compute capability 8.0 or later that passes a self-test");
    return choose_splitting(target);
}

clnum_status cn_target_check_type(const cn_target *target, clnum_type type) {
    if (type == CLNUM_DEFAULT_TYPE)
        return CN_BAD_ARGUMENT("type: it is not set; only a descriptor has a default");
    if ((unsigned)type >= cn_type_count)
        return CN_BAD_ARGUMENT("%d is not a clnum_type", (int)type);
    if (cn_is_double(type) && target->fp64 == CLNUM_FP64_NONE)
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED,
                       "type %s needs double precision (fp64), which this device lacks", cn_types[type].name);
    return CLNUM_OK;
}
