#include "dropin/share.h"

#include "dropin/transfer.h"

static bool intersect(const cn_span *a, const cn_span *b) {
    return (uintptr_t)a->begin < (uintptr_t)b->begin + b->bytes &&
           (uintptr_t)b->begin < (uintptr_t)a->begin + a->bytes;
}

/* OpenCL forbids buffers that overlap, so spans that do, as the blocks of one matrix, share one. */
static cn_span region_of(const cn_span *spans, size_t count, size_t own) {
    cn_span region = spans[own];
    for (size_t round = 1; round < count; round++)
        for (const cn_span *other = spans; other < spans + count; other++) {
            if (!other->bytes || !intersect(&region, other))
                continue;
            const uintptr_t end =
                MAX((uintptr_t)region.begin + region.bytes, (uintptr_t)other->begin + other->bytes);
            region.begin = other->begin < region.begin ? other->begin : region.begin;
            region.bytes = end - (uintptr_t)region.begin;
            region.at.buffer = region.at.buffer ? region.at.buffer : other->at.buffer;
        }
    return region;
}

static bool place(clnum_context *context, cn_span *span, cn_span region) {
    const size_t distance = (size_t)(span->begin - region.begin);
    if (((uintptr_t)span->begin | distance) % span->element_bytes ||
        region.bytes > cn_largest_array(context) ||
        (region.at.buffer && clRetainMemObject(region.at.buffer) != CL_SUCCESS))
        return false;
    span->at.offset = distance / span->element_bytes;
    span->at.buffer = region.at.buffer ? region.at.buffer
                                       : clCreateBuffer(clnum_context_opencl(context), CL_MEM_USE_HOST_PTR,
                                                        region.bytes, region.begin, nullptr);
    return span->at.buffer;
}

static void release_spans(cn_span *spans, size_t count) {
    for (size_t i = 0; i < count; i++)
        clnum_buffer_release(spans[i].at.buffer);
}

bool cn_share(clnum_context *context, cn_span *spans, size_t count) {
    if (!(clnum_context_device(context)->type & CL_DEVICE_TYPE_CPU))
        return false;
    for (size_t i = 0; i < count; i++)
        if (spans[i].bytes && !place(context, &spans[i], region_of(spans, count, i))) {
            release_spans(spans, i);
            return false;
        }
    return true;
}

void cn_unshare(clnum_context *context, cn_span *spans, size_t count) {
    void *mapped;
    for (const cn_span *own = spans; own < spans + count; own++)
        if (own->is_written && own->at.buffer &&
            (clnum_buffer_map(context, own->at.buffer, own->at.offset * own->element_bytes, own->bytes,
                              &mapped) ||
             clnum_buffer_unmap(context, own->at.buffer, mapped)))
            cn_give_up("a result", clnum_error_message());
    if (clnum_context_finish(context))
        cn_give_up("a result", clnum_error_message());
    release_spans(spans, count);
}
