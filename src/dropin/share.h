/* Lets a CPU device work on host arrays where they are. */
#ifndef CN_SHARE_H
#define CN_SHARE_H

#include "dropin/offload.h"

typedef struct cn_span {
    char *begin;
    size_t bytes, element_bytes;
    bool is_written;
    clnum_array at; /* of `begin` on the device */
} cn_span;

/* Gives each span its place, unless the device has memory of its own, or a span is misaligned or too long. */
bool cn_share(clnum_context *context, cn_span *spans, size_t count);

/* Waits for the device, makes what it wrote visible, and releases the buffers. */
void cn_unshare(clnum_context *context, cn_span *spans, size_t count);

#endif
