/* The chips that the library knows more about than OpenCL reports. */
#ifndef CN_CHIPS_H
#define CN_CHIPS_H

#include "runtime/target.h"

/* The chip called `name`, in any case, with all that it can do. */
[[nodiscard]] clnum_status cn_chip_named(const char *name, cn_target *target);

/* The chip that a device is, or else a plain GPU. */
cn_target cn_chip_of(const clnum_device_info *device);

#endif
