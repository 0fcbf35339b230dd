/* What OpenCL reports about platforms and devices. */
#ifndef CN_DEVICE_H
#define CN_DEVICE_H

#include "runtime/target.h"

/* Both return records that free() releases whole, strings included. */
[[nodiscard]] clnum_status cn_platform_query(cl_platform_id id, clnum_platform_info **info);
[[nodiscard]] clnum_status cn_device_query(cl_device_id id, clnum_device_info **info);

/* Refuses a device that has a shortcoming. */
[[nodiscard]] clnum_status cn_device_check(const clnum_device_info *device);

bool cn_has_extension(const char *extensions, const char *name);
clnum_fp64 cn_detect_fp64(const char *extensions, cl_device_fp_config double_config);
cn_sub_groups cn_detect_sub_groups(const clnum_device_info *device);

#endif
