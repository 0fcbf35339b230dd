/* The host's library behind a drop-in, and the report of what ran where. */
#ifndef CN_HOST_H
#define CN_HOST_H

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

/* Each drop-in defines this: the usual library that has `symbol`, and the one that the user has
 * named, if any. */
const char *cn_host_library(const char *symbol, const char **named);
cn_function *cn_find_host_function(cn_routine *routine);

/* For a call that must be forwarded: ends the program if there is no such function. */
cn_function *cn_host_function(cn_routine *routine);
_Noreturn void cn_give_up(const char *name, const char *cause);

/* Counts a call for $CLNUM_REPORT. */
void cn_count(cn_routine *routine, bool on_device);

#endif
