/* Brings host arrays to the device and back. All of it needs the device's lock. */
#ifndef CN_TRANSFER_H
#define CN_TRANSFER_H

#include "dropin/offload.h"

enum { CN_MAX_HOST_RANK = CLNUM_MAX_RANK + CLNUM_MAX_BATCH_RANK, CN_SLOTS = 6 };

/* Runs of bytes in host memory, which follow one another on the device. */
typedef struct cn_host_array {
    char *origin;
    size_t run, rank;
    size_t lengths[CN_MAX_HOST_RANK]; /* fastest first */
    ptrdiff_t pitches[CN_MAX_HOST_RANK];
    /* With one dimension: of run i, only bytes from i step on (if positive), or up to (i + 1) |step| (if
     * negative), are written. */
    ptrdiff_t triangle_step;
} cn_host_array;

void cn_add_dimension(cn_host_array *array, size_t length, ptrdiff_t pitch);
size_t cn_dense_bytes(const cn_host_array *array);

/* The most that one array may take on the device. */
size_t cn_largest_array(clnum_context *context);

/* A buffer that is kept between calls. */
clnum_status cn_slot(clnum_context *context, size_t slot, size_t bytes, cl_mem *buffer);

/* Both use a queue of their own, so they overlap with kernels, and return when they are done. A download that
 * fails after it has written part of its array ends the program. */
clnum_status cn_upload(clnum_context *context, const cn_host_array *array, cl_mem buffer);
void cn_download(clnum_context *context, const cn_host_array *array, cl_mem buffer);

#endif
