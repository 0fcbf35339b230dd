/* `clnum info`. */
#include "command.h"

#include <stdio.h>

static const char *type_name(cl_device_type type) {
    return type & CL_DEVICE_TYPE_GPU           ? "gpu"
           : type & CL_DEVICE_TYPE_CPU         ? "cpu"
           : type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator"
                                               : "custom";
}

void print_platform(FILE *file, const clnum_platform_info *platform) {
    fprintf(file, "platform: %s\n  vendor: %s\n  version: %s\n  extensions: %s\n", platform->name,
            platform->vendor, platform->version, platform->extensions);
}

void print_device(FILE *file, size_t index, const clnum_device_info *device) {
    static const char *const fp64[] = {"no", "yes (cl_khr_fp64)", "yes (cl_amd_fp64)", "yes (core feature)"};
    fprintf(file,
            "  device %zu: %s\n    type: %s\n    vendor: %s\n    version: %s\n    language: %s\n    driver: "
            "%s\n    fp64: %s\n",
            index, device->name, type_name(device->type), device->vendor, device->version,
            device->language_version, device->driver_version, fp64[device->fp64]);
    fprintf(file,
            "    compute units: %u at %u MHz\n    largest group: %zu\n    global memory: %zu MiB%s\n"
            "    largest buffer: %zu MiB\n    local memory: %zu KiB\n    extensions: %s\n",
            device->compute_units, device->clock_mhz, device->max_group_size,
            (size_t)device->global_bytes / CN_MIB, device->shares_host_memory ? ", shared with the host" : "",
            (size_t)device->max_buffer_bytes / CN_MIB, (size_t)device->local_bytes / CN_KIB,
            device->extensions);
    if (device->shortcoming)
        fprintf(file, "    cannot be used: %s\n", device->shortcoming);
}

static clnum_status show_choice(const clnum_inventory *inventory) {
    size_t index;
    clnum_context *context;
    CN_TRY(clnum_inventory_choose(inventory, NULL, &index));
    CN_TRY(clnum_context_create(NULL, &context));
    printf("default: device %zu, %s, with %s kernels\n", index, clnum_context_device(context)->name,
           clnum_context_kernels(context));
    clnum_context_release(context);
    return CLNUM_OK;
}

int show_info(void) {
    clnum_inventory *inventory;
    clnum_status status = clnum_inventory_create(&inventory);
    if (status != CLNUM_OK)
        return report_failure(status);
    for (size_t p = 0; p < inventory->platform_count; p++) {
        const clnum_platform_info *platform = inventory->platforms[p];
        print_platform(stdout, platform);
        size_t devices = 0;
        for (size_t d = 0; d < inventory->device_count; d++)
            if (inventory->devices[d]->platform == platform->id) {
                print_device(stdout, d, inventory->devices[d]);
                devices++;
            }
        if (devices == 0)
            printf("  no devices\n");
    }
    status = show_choice(inventory);
    clnum_inventory_release(inventory);
    return status == CLNUM_OK ? EXIT_FINE : report_failure(status);
}
