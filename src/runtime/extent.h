/* The set of elements that a strided array occupies. */
#ifndef CN_EXTENT_H
#define CN_EXTENT_H

#include "runtime/error.h"

/* One more than a descriptor can have, for planners to use. */
enum { CN_MAX_DIMENSIONS = CLNUM_MAX_RANK + CLNUM_MAX_BATCH_RANK + 1 };

typedef struct cn_extent {
    size_t element_bytes;
    ptrdiff_t lowest, highest; /* element offsets from the origin */
    bool empty, overflows;
    size_t rank; /* of the dimensions longer than 1 */
    size_t lengths[CN_MAX_DIMENSIONS];
    ptrdiff_t strides[CN_MAX_DIMENSIONS];
} cn_extent;

/* Starts as one element. */
void cn_extent_init(cn_extent *extent, size_t element_bytes);
void cn_extent_add(cn_extent *extent, size_t length, ptrdiff_t stride);

/* From the lowest to the highest element, gaps included. */
size_t cn_extent_bytes(const cn_extent *extent);

/* Whether two different indices name the same element. */
bool cn_extent_overlaps_itself(const cn_extent *extent);

/* Whether the arrays share a byte, when the second's origin lies `distance` bytes after the first's.
 * Interleaved but disjoint arrays do not. */
bool cn_extents_overlap(const cn_extent *first, const cn_extent *second, ptrdiff_t distance);

#endif
