/* The host's library behind a drop-in, and the report of what ran where. */
#ifndef CN_HOST_H
#define CN_HOST_H

#include "dropin/util.h"

#include <stdatomic.h>
#include <string.h>

/* Declares a function of another library's interface, and starts its definition. */
#define EXPORT(declaration)                                                                                  \
    CLNUM_API declaration;                                                                                   \
    declaration

typedef void cn_function(void);

static inline cn_function *cn_function_at(const void *address) {
    cn_function *function;
    memcpy((void *)&function, (const void *)&address, sizeof function);
    return function;
}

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

/* As dlsym(), but never finds the drop-in's own definition. */
void *cn_foreign_symbol(void *library, const char *symbol);

/* Opens the library that holds `address` once more, so that it stays. Null if there is none. */
void *cn_hold_library(const void *address);

/* Returns whether the user's setting decides: its library has `symbol`, or it is "none". */
bool cn_find_named_symbol(const char *symbol, void **address);

/* Loads the usual library, which the linker may have dropped. */
void *cn_find_usual_symbol(const char *symbol);

/* From the named library, else the next one in the global scope, else the usual one. */
cn_function *cn_find_host_function(cn_routine *routine);

/* For a call that must be forwarded: ends the program if there is no such function. */
cn_function *cn_host_function(cn_routine *routine);
[[noreturn]] void cn_give_up(const char *name, const char *cause);
[[noreturn]] void cn_give_up_without_host(const char *name);

/* Counts a call for $CLNUM_REPORT. */
void cn_count(cn_routine *routine, bool on_device);

#endif
