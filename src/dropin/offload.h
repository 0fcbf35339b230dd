/* What the drop-in libraries share: the device, and the choice between it and the host's library. */
#ifndef CN_OFFLOAD_H
#define CN_OFFLOAD_H

#include "dropin/host.h"

#include <stdatomic.h>

/* What was measured for calls of one kind, by the logarithm of their work, in seconds for each operation; 0
 * if nothing was. */
enum { CN_SIZE_CLASSES = 32 };
typedef struct cn_history {
    _Atomic double host[CN_SIZE_CLASSES], device[CN_SIZE_CLASSES];
} cn_history;

typedef struct cn_workload {
    double operations, bytes;
    double host_efficiency; /* the share of its cores' peak that a host library can reach at best */
    bool is_double, is_quick;
} cn_workload;

typedef struct cn_decision {
    _Atomic double *record; /* where the call's time goes, or NULL */
    double operations, start;
} cn_decision;

/* offload.c */
typedef enum cn_mode { CN_AUTO, CN_ALWAYS, CN_NEVER } cn_mode;
cn_mode cn_offload_mode(void);

/* OpenCL does not survive fork(). */
bool cn_is_child(void);

/* Below this many operations, no device repays a round trip. */
#define CN_LEAST_OPERATIONS 4e6

/* Returns the device's context, locked, if the call should go there. Otherwise NULL, and cn_host_finished()
 * follows. */
clnum_context *cn_choose_device(const cn_workload *work, cn_history *history, bool has_host,
                                cn_decision *decision);
void cn_device_finished(const cn_decision *decision, bool succeeded);
void cn_host_finished(const cn_decision *decision);

#endif
