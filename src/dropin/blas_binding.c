/* Finds the function that a caller would have been bound to without the drop-in. The dynamic linker looks in
 * the global scope, and then in that of the caller's root. */
#include "dropin/blas_entry.h"

#include "dropin/blas_linker.h"

#include <errno.h>
#include <stdlib.h>

/* The true caller has left no trace: it ended with a jump, or handed the function's address on. Wide integers
 * mostly read well as narrow ones, but not the reverse, so a wide library serves only until another is
 * loaded. */
static void *guess(const cn_blas_entry *entry, size_t position, cn_binding *found) {
    const unsigned loadings = cn_count_loadings();
    void *first = nullptr;
    for (void *address; cn_look_up_at(position, entry->routine.symbol, &address); position++) {
        if (!address || address == first)
            continue;
        if (!entry->signature || entry->naming->says_64 ||
            !(cn_conventions_of(entry, &(cn_binding){.host = cn_function_at(address)}) & CN_WIDE_INTEGERS))
            return address;
        first = first ? first : address;
    }
    found->loadings = first ? loadings : 0;
    return first;
}

static void make_universal(cn_binding *found) {
    found->begin = 0;
    found->size = UINTPTR_MAX;
}

/* What precedes the drop-in is never a host: it has passed the call on. */
static void *look_up(const cn_blas_entry *entry, const cn_object *caller, cn_binding *found) {
    void *next = cn_foreign_symbol(RTLD_NEXT, entry->routine.symbol), *local = nullptr;
    const size_t next_position = next ? cn_object_at(next).root_position : SIZE_MAX;
    if (next_position == 0)
        make_universal(found);
    if (next_position == 0 || (next_position <= caller->root_position && cn_is_global()))
        return next;
    const cn_object ours = cn_object_at((void *)&cn_unloadings);
    if (caller->root_position > ours.position)
        cn_look_up_at(caller->root_position, entry->routine.symbol, &local);
    /* Unless the drop-in is global, `next` is from a plug-in's scope, which the program does not see. */
    if (local || (next && (caller->root_position || cn_is_global())) ||
        (caller->map && cn_needs(caller->map, ours.map)))
        return local ? local : next;
    return guess(entry, ours.position + 1, found);
}

static cn_binding find_binding(const cn_blas_entry *entry, const void *caller_address) {
    const cn_object caller = cn_object_at(caller_address);
    cn_binding found = {caller.begin, .size = caller.size};
    void *address = entry->is_handler ? look_up(entry, &caller, &found) : nullptr;
    if (!address && !cn_find_named_symbol(entry->routine.symbol, &address)) {
        address = look_up(entry, &caller, &found);
        address = address ? address : cn_find_usual_symbol(entry->routine.symbol);
    } else if (!entry->is_handler) {
        make_universal(&found);
    }
    /* Where the drop-in is not told of unloadings, both ends of a binding must stay. */
    if (!cn_is_global()) {
        cn_hold_library(address);
        cn_hold_library(cn_is_universal(&found) ? nullptr : caller_address);
    }
    found.host = cn_function_at(address);
    return found;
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
        *binding = (cn_binding){found.begin,       found.size,     found.host,
                                .unloadings = now, found.loadings, entry->bindings};
        while (!atomic_compare_exchange_weak(&entry->bindings, &binding->next, binding)) {
        }
    }
    binding->conventions = 0;
    binding->loadings = found.loadings;
    binding->unloadings = now;
    dlerror(); /* our failures are not the program's */
    errno = error_number;
    return binding;
}

cn_binding *cn_bind(cn_blas_entry *entry, const void *caller) {
    const unsigned now = cn_unloadings;
    for (cn_binding *binding = entry->bindings; binding; binding = binding->next)
        if (cn_is_universal(binding) ||
            ((uintptr_t)caller - binding->begin < binding->size && binding->unloadings == now &&
             (!binding->loadings || binding->loadings == cn_count_loadings())))
            return binding;
    return add_binding(entry, caller, now);
}
