/* What the dynamic linker has loaded, and in which scopes. */
#ifndef CN_BLAS_LINKER_H
#define CN_BLAS_LINKER_H

#include "dropin/host.h"

#include <dlfcn.h>
#include <link.h>

/* The loaded object that holds an address, and its segment there. Positions are in the order of loading, with
 * the program at 0. An object's root is the one whose dlopen() brought it in. */
typedef struct cn_object {
    uintptr_t address, begin, size;
    const struct link_map *map;
    size_t position, root_position;
} cn_object;

/* Code that was generated at run time has no object: it counts as the program's, page by page. */
cn_object cn_object_at(const void *address);
bool cn_needs(const struct link_map *map, const struct link_map *library);

/* Looks in the scope of the object at `position`. Returns false if there is no such object. */
bool cn_look_up_at(size_t position, const char *symbol, void **address);

/* Whether the drop-in is ahead of libc in the global scope, and not just some plug-in's library. */
bool cn_is_global(void);

/* Counts calls of dlclose(), if the drop-in is global. After one, other code may come to lie at the same
 * addresses. */
extern atomic_uint cn_unloadings;
unsigned cn_count_loadings(void);

/* dlclose() for a library that others hold too. */
int cn_close_library(void *library);

#endif
