#include "runtime/extent.h"

/* Far above any device, and low enough that sums of a few byte counts cannot overflow. */
#define MAX_BYTES (PTRDIFF_MAX / 64)

/* Nested layouts are decided in a few steps each; one too tangled for this many counts as overlapping. */
enum { SEARCH_STEPS = 1000000 };

void cn_extent_init(cn_extent *extent, size_t element_bytes) {
    extent->element_bytes = element_bytes;
    extent->lowest = extent->highest = 0;
    extent->empty = extent->overflows = false;
    extent->rank = 0;
}

void cn_extent_add(cn_extent *extent, size_t length, ptrdiff_t stride) {
    extent->empty |= length == 0;
    if (length <= 1)
        return;
    const size_t room =
        (size_t)(MAX_BYTES - (extent->highest - extent->lowest) * (ptrdiff_t)extent->element_bytes);
    size_t reach;
    if (length > MAX_BYTES || __builtin_mul_overflow(length - 1, cn_magnitude(stride), &reach) ||
        reach > room / extent->element_bytes) {
        extent->overflows = true;
        return;
    }
    if (stride < 0)
        extent->lowest -= (ptrdiff_t)reach;
    else
        extent->highest += (ptrdiff_t)reach;
    extent->lengths[extent->rank] = length;
    extent->strides[extent->rank++] = stride;
}

size_t cn_extent_bytes(const cn_extent *extent) {
    return extent->empty ? 0 : (size_t)(extent->highest - extent->lowest + 1) * extent->element_bytes;
}

/* Overlap is the question whether sum(x[i] * stride[i]), with each x[i] in a range, can fall in an interval.
 */
typedef struct term {
    ptrdiff_t stride, lowest, highest;
} term;

typedef struct equation {
    term terms[2 * CN_MAX_DIMENSIONS]; /* by falling, positive stride */
    size_t count;
    long steps_left;
} equation;

static void add_term(equation *sum, ptrdiff_t stride, ptrdiff_t lowest, ptrdiff_t highest) {
    const term added = stride < 0 ? (term){-stride, -highest, -lowest} : (term){stride, lowest, highest};
    if (stride == 0)
        return;
    for (term *same = sum->terms; same < sum->terms + sum->count; same++)
        if (same->stride == added.stride) {
            same->lowest += added.lowest;
            same->highest += added.highest;
            return;
        }
    size_t at = sum->count++;
    for (; at > 0 && sum->terms[at - 1].stride < added.stride; at--)
        sum->terms[at] = sum->terms[at - 1];
    sum->terms[at] = added;
}

static ptrdiff_t floor_divide(ptrdiff_t value, ptrdiff_t divisor) {
    return value / divisor - (value % divisor < 0);
}

static bool can_reach(equation *sum, size_t first, ptrdiff_t low, ptrdiff_t high) {
    if (first == sum->count)
        return low <= 0 && high >= 0;
    ptrdiff_t rest_low = 0, rest_high = 0;
    for (size_t i = first + 1; i < sum->count; i++) {
        rest_low += sum->terms[i].lowest * sum->terms[i].stride;
        rest_high += sum->terms[i].highest * sum->terms[i].stride;
    }
    const term own = sum->terms[first];
    const ptrdiff_t from = -floor_divide(rest_high - low, own.stride),
                    to = floor_divide(high - rest_low, own.stride);
    for (ptrdiff_t x = from > own.lowest ? from : own.lowest; x <= to && x <= own.highest; x++)
        if (--sum->steps_left < 0 || can_reach(sum, first + 1, low - x * own.stride, high - x * own.stride))
            return true;
    return false;
}

bool cn_extent_overlaps_itself(const cn_extent *extent) {
    /* Two indices differ first in some dimension, where their difference may be taken as positive. */
    for (size_t first = 0; first < extent->rank && !extent->empty; first++) {
        equation sum;
        sum.count = 0;
        sum.steps_left = SEARCH_STEPS;
        for (size_t i = first; i < extent->rank; i++) {
            const ptrdiff_t last = (ptrdiff_t)extent->lengths[i] - 1;
            add_term(&sum, extent->strides[i], i == first ? 1 : -last, last);
        }
        if (can_reach(&sum, 0, 0, 0))
            return true;
    }
    return false;
}

static void add_extent(equation *sum, const cn_extent *extent, ptrdiff_t sign) {
    for (size_t i = 0; i < extent->rank; i++)
        add_term(sum, sign * extent->strides[i] * (ptrdiff_t)extent->element_bytes, 0,
                 (ptrdiff_t)extent->lengths[i] - 1);
}

bool cn_extents_overlap(const cn_extent *first, const cn_extent *second, ptrdiff_t distance) {
    if (first->empty || second->empty)
        return false;
    equation sum;
    sum.count = 0;
    sum.steps_left = SEARCH_STEPS;
    add_extent(&sum, first, 1);
    add_extent(&sum, second, -1);
    return can_reach(&sum, 0, distance - (ptrdiff_t)first->element_bytes + 1,
                     distance + (ptrdiff_t)second->element_bytes - 1);
}
