/* What the drop-in libraries share: the host's library, the device, and the choice between them. */
#ifndef CN_OFFLOAD_H
#define CN_OFFLOAD_H

#include "runtime/error.h"

#include <stdatomic.h>

/* Declares a function of another library's interface, and starts its definition. */
#define EXPORT(declaration)                                                                                  \
    CLNUM_API declaration;                                                                                   \
    declaration

typedef void cn_function(void);

/* One exported function. */
typedef struct cn_routine {
    const char *name, *symbol;
    cn_function *_Atomic host;
    atomic_bool is_sought, is_listed;
    atomic_size_t on_device, on_host;
    struct cn_routine *next;
} cn_routine;

/* host.c. Each drop-in defines this: the usual library that has `symbol`, and the one that the user has
 * named, if any. */
const char *cn_host_library(const char *symbol, const char **named);
cn_function *cn_find_host_function(cn_routine *routine);

/* For a call that must be forwarded: ends the program if there is no such function. */
cn_function *cn_host_function(cn_routine *routine);
_Noreturn void cn_give_up(const char *name, const char *cause);

/* Counts a call for $CLNUM_REPORT. */
void cn_count(cn_routine *routine, bool on_device);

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
