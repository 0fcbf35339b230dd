/* Finds the function that a caller would have been bound to without the drop-in. The dynamic linker looks in
 * the global scope, and then in that of the caller's root: the object whose dlopen() brought the caller in.
 */
#include "dropin/blas_entry.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>

/* The loaded object that holds an address. Positions are in the order of loading, with the program at 0. */
typedef struct object {
    uintptr_t address, begin, size;
    const struct link_map *map;
    size_t position, root_position;
} object;

/* After an unloading, other code may come to lie at the same addresses. */
static atomic_uint unloadings;

int cn_close_library(void *library) {
    static cn_function *_Atomic next;
    if (!next)
        next = cn_function_at(dlsym(RTLD_NEXT, "dlclose"));
    return ((int (*)(void *))next)(library);
}

CLNUM_API int dlclose(void *handle) {
    const int status = cn_close_library(handle);
    unloadings++;
    return status;
}

static bool needs(const struct link_map *map, const struct link_map *library) {
    uintptr_t strings = 0;
    for (const ElfW(Dyn) *item = map->l_ld; item && item->d_tag != DT_NULL; item++)
        if (item->d_tag == DT_STRTAB)
            strings = item->d_un.d_ptr + (item->d_un.d_ptr < map->l_addr ? map->l_addr : 0);
    for (const ElfW(Dyn) *item = map->l_ld; item && item->d_tag != DT_NULL; item++)
        if (item->d_tag == DT_NEEDED && // NOLINTNEXTLINE(performance-no-int-to-ptr)
            strcmp(basename((const char *)(strings + item->d_un.d_val)), basename(library->l_name)) == 0)
            return true;
    return false;
}

/* Whatever precedes an object and needs it came in the same dlopen(), unless a namesake met that need. */
static void find_root(object *found) {
    const struct link_map *root = found->map;
    size_t position = found->root_position = found->position;
    for (const struct link_map *map = root->l_prev;
         map && strcmp(basename(map->l_name), basename(root->l_name)) != 0; map = map->l_prev) {
        position--;
        if (needs(map, root)) {
            root = map;
            found->root_position = position;
        }
    }
}

/* While dl_iterate_phdr() calls these two, the list of objects stands still. */
static int match_address(struct dl_phdr_info *info, size_t, void *data) {
    object *found = data;
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
         segment++) {
        const uintptr_t begin = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && found->address - begin < segment->p_memsz) {
            found->begin = begin;
            found->size = segment->p_memsz;
            find_root(found);
            return 1;
        }
    }
    found->position++;
    return 0;
}

typedef struct name_query {
    size_t skipped;
    char *name;
} name_query;

static int match_position(struct dl_phdr_info *info, size_t, void *data) {
    name_query *query = data;
    if (query->skipped--)
        return 0;
    query->name = strdup(info->dlpi_name);
    return 1;
}

/* Code that was generated at run time has no object: it counts as the program's, page by page. */
static object object_at(const void *address) {
    constexpr uintptr_t page = 4096;
    object found = {(uintptr_t)address, (uintptr_t)address / page * page, .size = page};
    Dl_info info;
    if (dladdr1(address, &info, (void **)&found.map, RTLD_DL_LINKMAP))
        dl_iterate_phdr(match_address, &found);
    return found;
}

/* Looks in the object at `position` and in those that it needs. Returns false if there is no such object. */
static bool look_up_at(size_t position, const char *symbol, void **address) {
    name_query query = {.skipped = position};
    if (!dl_iterate_phdr(match_position, &query))
        return false;
    void *library = query.name ? dlopen(query.name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    free(query.name);
    if (library) {
        *address = cn_foreign_symbol(library, symbol);
        cn_close_library(library);
    }
    return true;
}

/* What precedes the drop-in is never a host: it has passed the call on. */
static void *look_up(const char *symbol, const object *caller, bool *is_universal) {
    void *global = cn_foreign_symbol(RTLD_NEXT, symbol), *local = nullptr;
    const size_t global_position = global ? object_at(global).root_position : SIZE_MAX;
    *is_universal = global_position == 0;
    if (global_position <= caller->root_position)
        return global;
    const object ours = object_at((void *)&unloadings);
    if (caller->root_position > ours.position)
        look_up_at(caller->root_position, symbol, &local);
    if (local || global || (caller->map && needs(caller->map, ours.map)))
        return local ? local : global;
    /* The true caller has left no trace: it ended with a jump, or handed the function's address on. */
    for (size_t position = ours.position + 1; !local && look_up_at(position, symbol, &local);)
        position++;
    return local;
}

static cn_binding find_binding(const cn_blas_entry *entry, const void *caller_address) {
    const char *symbol = entry->routine.symbol;
    const object caller = object_at(caller_address);
    bool is_universal = false;
    void *address = entry->is_handler ? look_up(symbol, &caller, &is_universal) : nullptr;
    if (!address && cn_find_named_symbol(symbol, &address)) {
        is_universal = !entry->is_handler;
    } else if (!address) {
        address = look_up(symbol, &caller, &is_universal);
        address = address ? address : cn_find_usual_symbol(symbol);
    }
    /* Where the drop-in is not told of unloadings, the host must stay. */
    if (cn_foreign_symbol(RTLD_DEFAULT, "dlclose"))
        cn_hold_library(address);
    return (cn_binding){is_universal ? 0 : caller.begin, is_universal ? UINTPTR_MAX : caller.size,
                        .host = cn_function_at(address)};
}

/* Other threads read the list, so bindings are never freed: one that is found again is renewed. */
[[gnu::noinline]] static cn_binding *add_binding(cn_blas_entry *entry, const void *caller, unsigned now) {
    const int error_number = errno;
    const cn_binding found = find_binding(entry, caller);
    cn_binding *binding = entry->bindings;
    while (binding &&
           (binding->begin != found.begin || binding->size != found.size || binding->host != found.host))
        binding = binding->next;
    if (!binding) {
        binding = malloc(sizeof *binding);
        if (!binding)
            cn_give_up(entry->routine.name, "there is no memory left");
        *binding = (cn_binding){found.begin, found.size, found.host, .unloadings = now, entry->bindings};
        while (!atomic_compare_exchange_weak(&entry->bindings, &binding->next, binding)) {
        }
    }
    binding->conventions = 0;
    binding->unloadings = now;
    dlerror(); /* our failures are not the program's */
    errno = error_number;
    return binding;
}

cn_binding *cn_bind(cn_blas_entry *entry, const void *caller) {
    const unsigned now = unloadings;
    for (cn_binding *binding = entry->bindings; binding; binding = binding->next)
        if (cn_is_universal(binding) ||
            ((uintptr_t)caller - binding->begin < binding->size && binding->unloadings == now))
            return binding;
    return add_binding(entry, caller, now);
}
