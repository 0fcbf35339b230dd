/* Reports what ran where. */
#include "dropin/host.h"
#include "dropin/settings.h"

#include <stdio.h>

static cn_routine *_Atomic counted;

void cn_count(cn_routine *routine, bool on_device) {
    if (!cn_is_reporting())
        return;
    ++*(on_device ? &routine->on_device : &routine->on_host);
    if (!atomic_exchange(&routine->is_listed, true))
        routine->next = atomic_exchange(&counted, routine);
}

__attribute__((destructor)) static void report(void) {
    for (const cn_routine *routine = counted; routine; routine = routine->next)
        fprintf(stderr, "clnum: %s device=%zu host=%zu\n", routine->name, routine->on_device,
                routine->on_host);
}
