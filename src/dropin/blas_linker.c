#include "dropin/blas_linker.h"

#include <stdlib.h>

atomic_uint cn_unloadings;

int cn_close_library(void *library) {
    static cn_function *_Atomic next;
    if (!next) {
        void *after = dlsym(RTLD_NEXT, "dlclose"); /* libc may also come before the drop-in */
        next = cn_function_at(after ? after : dlsym(RTLD_DEFAULT, "dlclose"));
    }
    return ((int (*)(void *))next)(library);
}

CLNUM_API int dlclose(void *handle) {
    const int status = cn_close_library(handle);
    cn_unloadings++;
    return status;
}

bool cn_is_global(void) {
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

bool cn_needs(const struct link_map *map, const struct link_map *library) {
    const char *name = needed_by(map, 0);
    for (size_t i = 1; name && !is_named(library, name); i++)
        name = needed_by(map, i);
    return name != nullptr;
}

/* Whatever precedes an object and needs it came in the same dlopen(), unless a namesake met that need. */
static void find_root(cn_object *found) {
    const struct link_map *root = found->map;
    size_t position = found->root_position = found->position;
    for (const struct link_map *map = root->l_prev; map && !is_named(map, root->l_name); map = map->l_prev) {
        position--;
        if (cn_needs(map, root)) {
            root = map;
            found->root_position = position;
        }
    }
}

/* While dl_iterate_phdr() calls these, the list of objects stands still. */
static int match_address(struct dl_phdr_info *info, size_t, void *data) {
    cn_object *found = data;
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

static int read_loadings(struct dl_phdr_info *info, size_t, void *count) {
    *(unsigned *)count = (unsigned)info->dlpi_adds;
    return 1;
}

unsigned cn_count_loadings(void) {
    unsigned count = 0;
    dl_iterate_phdr(read_loadings, &count);
    return count;
}

cn_object cn_object_at(const void *address) {
    constexpr uintptr_t page = 4096;
    cn_object found = {(uintptr_t)address, (uintptr_t)address / page * page, .size = page};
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

bool cn_look_up_at(size_t position, const char *symbol, void **address) {
    name_query query = {.skipped = position};
    const bool exists = dl_iterate_phdr(match_position, &query);
    *address = look_up_in(query.name, symbol, 4);
    free(query.name);
    return exists;
}
