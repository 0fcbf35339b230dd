/* What the drop-in libraries share: the device, and the choice between it and the host's library. */
#ifndef CN_OFFLOAD_H
#define CN_OFFLOAD_H

#include "dropin/host.h"
#include "dropin/settings.h"

#include <stdatomic.h>

/* What was measured for calls of one kind, by the logarithm of their work, in seconds for each operation; 0
 * if nothing was. */
enum { CN_SIZE_CLASSES = 32 };
typedef struct cn_history {
    _Atomic double host[CN_SIZE_CLASSES], device[CN_SIZE_CLASSES];
    double missed_savings; /* since kernels were last compiled for such calls */
} cn_history;

typedef struct cn_workload {
    double operations, bytes;
    double host_efficiency; /* the share of its cores' peak that a host library can reach at best */
    bool is_double, is_quick;
    size_t launches, programs; /* of a long schedule: its latency in launches, and what it must compile */
} cn_workload;

typedef struct cn_decision {
    _Atomic double *record; /* where the call's time goes, or null */
    double operations, start;
    unsigned warm_ups; /* their count at the start */
} cn_decision;

/* OpenCL does not survive fork(). */
bool cn_is_child(void);

/* Why the device last failed. */
const char *cn_device_trouble(void);

/* Below this many operations, no device repays a round trip. */
#define CN_LEAST_OPERATIONS 4e6

/* Returns the device's context, locked, if the call should go there, and cn_run_on_device() follows.
 * Otherwise null, and cn_host_finished() follows. Neither changes errno or the floating-point environment. */
clnum_context *cn_choose_device(const cn_workload *work, cn_history *history, bool has_host,
                                cn_decision *decision);
void cn_host_finished(const cn_decision *decision);

/* Runs `task` on the driver thread, where all use of OpenCL belongs, and unlocks the device. Returns false if
 * the call is left to the host; so a task that fails must have written nothing. */
typedef clnum_status cn_device_task(clnum_context *context, void *argument);
bool cn_run_on_device(cn_decision *decision, cn_device_task *task, void *argument);

#endif
