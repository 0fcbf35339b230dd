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

/* Whether the drop-in is ahead of libc in the global scope, and not just some plug-in's library. */
static bool is_global(void) {
    return !cn_foreign_symbol(RTLD_DEFAULT, "dlclose");
}

/* The name of a library that `map` needs, or null after the last. */
static const char *needed_by(const struct link_map *map, size_t index) {
    uintptr_t strings = 0;
    const ElfW(Dyn) *wanted = nullptr;
    for (const ElfW(Dyn) *item = map->l_ld; item && item->d_tag != DT_NULL; item++)
        if (item->d_tag == DT_STRTAB) /* relocated only where it can be written */
            strings = item->d_un.d_ptr + (item->d_un.d_ptr < map->l_addr ? map->l_addr : 0);
        else if (item->d_tag == DT_NEEDED && index-- == 0)
            wanted = item;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return wanted ? (const char *)(strings + wanted->d_un.d_val) : nullptr;
}

static bool is_named(const struct link_map *map, const char *path) {
    return strcmp(basename(map->l_name), basename(path)) == 0;
}

static bool needs(const struct link_map *map, const struct link_map *library) {
    const char *name = needed_by(map, 0);
    for (size_t i = 1; name && !is_named(library, name); i++)
        name = needed_by(map, i);
    return name != nullptr;
}

/* Whatever precedes an object and needs it came in the same dlopen(), unless a namesake met that need. */
static void find_root(object *found) {
    const struct link_map *root = found->map;
    size_t position = found->root_position = found->position;
    for (const struct link_map *map = root->l_prev; map && !is_named(map, root->l_name); map = map->l_prev) {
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

/* Looks in a loaded library and in those that it needs, past the drop-in if that is one of them. Libraries
 * may need each other, hence the `depth`. */
static void *look_up_in(const char *name, const char *symbol, int depth) {
    void *library = name ? dlopen(name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (!library)
        return nullptr;
    void *address = cn_foreign_symbol(library, symbol);
    const struct link_map *map;
    if (!address && depth > 0 && dlsym(library, symbol) &&
        dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0)
        for (size_t i = 0; !address && needed_by(map, i); i++)
            address = look_up_in(needed_by(map, i), symbol, depth - 1);
    cn_close_library(library);
    return address;
}

/* Returns false if there is no object at `position`. */
static bool look_up_at(size_t position, const char *symbol, void **address) {
    name_query query = {.skipped = position};
    const bool exists = dl_iterate_phdr(match_position, &query);
    *address = look_up_in(query.name, symbol, 4);
    free(query.name);
    return exists;
}

/* What precedes the drop-in is never a host: it has passed the call on. */
static void *look_up(const char *symbol, const object *caller, bool *is_universal) {
    void *next = cn_foreign_symbol(RTLD_NEXT, symbol), *local = nullptr;
    const size_t next_position = next ? object_at(next).root_position : SIZE_MAX;
    *is_universal = next_position == 0;
    if (*is_universal || (next_position <= caller->root_position && is_global()))
        return next;
    const object ours = object_at((void *)&unloadings);
    if (caller->root_position > ours.position)
        look_up_at(caller->root_position, symbol, &local);
    if (local || next || (caller->map && needs(caller->map, ours.map)))
        return local ? local : next;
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
    /* Where the drop-in is not told of unloadings, both ends of a binding must stay. */
    if (!is_global()) {
        cn_hold_library(address);
        cn_hold_library(is_universal ? nullptr : caller_address);
    }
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
