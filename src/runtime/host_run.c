/* Runs a plan on host arrays. A device that shares host memory uses them without a copy, unless they are less
 * aligned than OpenCL C's types: C puts a `double complex` at any multiple of 8. */
#include "runtime/plan.h"
#include "runtime/types.h"

#include <string.h>

/* A range of host memory behind one buffer. OpenCL forbids overlapping ones, so operands may share it. */
typedef struct region {
    const char *begin, *end;
    bool written;
    bool staged; /* the buffer is a copy, in which the range starts after `lead` bytes */
    size_t lead;
    cl_mem buffer;
} region;

static size_t bytes_of(const region *range) {
    return (size_t)(range->end - range->begin);
}

static bool holds(const region *range, const void *address) {
    return (uintptr_t)address - (uintptr_t)range->begin < bytes_of(range);
}

static region region_of(const cn_operand *operand, const cn_call *call, const char *origin) {
    if (operand->opaque)
        return (region){origin, origin + call->opaque_bytes, .written = true, .staged = true};
    const char *begin = origin + operand->extent.lowest * (ptrdiff_t)operand->extent.element_bytes;
    return (region){begin, begin + cn_extent_bytes(&operand->extent), operand->access & CN_WRITE,
                    .staged = (uintptr_t)origin % cn_operand_alignment(operand) != 0};
}

static clnum_status find_regions(const cn_schedule *schedule, const cn_call *call, const void *const *host,
                                 region *regions) {
    for (size_t i = 0; i < schedule->operand_count; i++) {
        const cn_operand *operand = &schedule->operands[i];
        if (!cn_operand_is_touched(operand) || (operand->optional && !host[i]))
            continue;
        if (!host[i])
            return cn_refuse_missing(operand, i, call, "host array");
        if (operand->opaque && !call->opaque_bytes)
            return CN_BAD_ARGUMENT("%s_bytes: it is 0", operand->name);
        region *own = &regions[i];
        *own = region_of(operand, call, host[i]);
        for (region *other = regions; other < own; other++)
            if (holds(own, other->begin) || holds(other, own->begin)) {
                own->begin = other->begin < own->begin ? other->begin : own->begin;
                own->end = other->end > own->end ? other->end : own->end;
                own->written |= other->written;
                own->staged |= other->staged;
                *other = (region){};
            }
    }
    return CLNUM_OK;
}

/* Finds the offsets of the arrays in the range. The widest elements decide where it starts in its buffer. */
static clnum_status place_arrays(const cn_schedule *schedule, const void *const *host, region *range,
                                 cn_call *call) {
    size_t widest = 0;
    for (size_t i = 0; i < schedule->operand_count; i++) {
        if (!cn_operand_is_touched(&schedule->operands[i]) || !holds(range, host[i]))
            continue;
        const size_t bytes = schedule->operands[i].extent.element_bytes,
                     distance = (size_t)((const char *)host[i] - range->begin);
        range->lead = bytes > widest ? cn_round_up(distance, bytes) - distance : range->lead;
        widest = cn_max(widest, bytes);
    }
    range->staged |= range->lead != 0;
    for (size_t i = 0; i < schedule->operand_count; i++) {
        const cn_operand *operand = &schedule->operands[i];
        if (!cn_operand_is_touched(operand) || !holds(range, host[i]))
            continue;
        const size_t byte = range->lead + (size_t)((const char *)host[i] - range->begin);
        if (byte % operand->extent.element_bytes)
            return CN_BAD_ARGUMENT(
                "%s: the host array is not a whole number of elements from the one it interleaves with",
                operand->name);
        call->arrays[i].offset = byte / operand->extent.element_bytes;
    }
    return CLNUM_OK;
}

static clnum_status create_buffer(clnum_context *context, region *range) {
    if (range->staged) {
        CN_TRY(clnum_buffer_create(context, range->lead + bytes_of(range), nullptr, &range->buffer));
        return clnum_buffer_write(context, range->buffer, range->lead, bytes_of(range), range->begin);
    }
    cl_int code;
    range->buffer = clCreateBuffer(
        context->opencl, CL_MEM_USE_HOST_PTR | (range->written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY),
        bytes_of(range), (void *)range->begin, &code);
    return cn_opencl(code, "clCreateBuffer");
}

/* Mapping is what makes a result visible in the host array. Data that hooks only read may be constant. */
static clnum_status bring_back(clnum_context *context, const region *range) {
    void *mapped;
    CN_TRY(clnum_buffer_map(context, range->buffer, range->lead, bytes_of(range), &mapped));
    if (range->staged && memcmp(range->begin, mapped, bytes_of(range)) != 0)
        memcpy((void *)range->begin, mapped, bytes_of(range));
    return clnum_buffer_unmap(context, range->buffer, mapped);
}

static clnum_status run_on_regions(clnum_plan *plan, cn_call *call, const void *const *host,
                                   region *regions) {
    CN_TRY(find_regions(&plan->schedule, call, host, regions));
    for (region *range = regions; range < regions + CN_MAX_OPERANDS; range++) {
        if (!range->begin)
            continue;
        CN_TRY(place_arrays(&plan->schedule, host, range, call));
        CN_TRY(create_buffer(plan->context, range));
        for (size_t i = 0; i < CN_MAX_OPERANDS; i++)
            if (holds(range, host[i]))
                call->arrays[i].buffer = range->buffer;
    }
    CN_TRY(cn_plan_run(plan, call, nullptr));
    for (size_t i = 0; i < CN_MAX_OPERANDS; i++)
        if (regions[i].written)
            CN_TRY(bring_back(plan->context, &regions[i]));
    return plan->schedule.fault ? clnum_plan_finish(plan) : CLNUM_OK;
}

clnum_status cn_plan_run_host(clnum_plan *plan, cn_call *call, const void *const host[CN_MAX_OPERANDS]) {
    if (!plan || plan->schedule.signature != call->signature)
        return cn_plan_run(plan, call, nullptr); /* for its message */
    region regions[CN_MAX_OPERANDS] = {};
    const clnum_status status = run_on_regions(plan, call, host, regions);
    if (status != CLNUM_OK && status != CLNUM_ERROR_ARGUMENT)
        clFinish(plan->context->queue); /* the caller may free the arrays next */
    for (size_t i = 0; i < CN_MAX_OPERANDS; i++)
        clnum_buffer_release(regions[i].buffer);
    return status;
}

clnum_status clnum_run_host(clnum_plan *plan, const void *input, void *output) {
    cn_call call = {CN_INPUT_OUTPUT, .fuller_forms = "clnum_fft_run_host or clnum_scan_run_host"};
    const void *const host[CN_MAX_OPERANDS] = {[CN_INPUT] = input, [CN_OUTPUT] = output};
    return cn_plan_run_host(plan, &call, host);
}

static clnum_status check_typed_array(const cn_operand *operand, const cn_type *given, size_t count) {
    const cn_type *own = &cn_types[operand->type];
    /* Some languages have no unsigned integers. */
    const bool is_alike =
        own->floating ? given->part == own->part : !given->floating && given->bytes == own->bytes;
    if (operand->type && !is_alike)
        return CN_BAD_ARGUMENT("%s: the array is of %s, but the plan's is of %s", operand->name, given->name,
                               own->name);
    const size_t needed = cn_divide_up(cn_extent_bytes(&operand->extent), given->bytes);
    if (count != SIZE_MAX && operand->extent.lowest < 0)
        return CN_BAD_ARGUMENT(
            "%s: negative strides reach before the array; pass the element whose indices are zero",
            operand->name);
    if (count < needed)
        return CN_BAD_ARGUMENT("%s: the array has %zu elements of %s, but the plan needs %zu", operand->name,
                               count, given->name, needed);
    return CLNUM_OK;
}

clnum_status clnum_plan_check_array(const clnum_plan *plan, const char *name, clnum_type type, size_t count) {
    CN_REQUIRE(plan);
    CN_REQUIRE(name);
    if (type == CLNUM_DEFAULT_TYPE || (unsigned)type >= cn_type_count)
        return CN_BAD_ARGUMENT("%d is not the type of an element", (int)type);
    for (size_t i = 0; i < plan->schedule.operand_count; i++) {
        const cn_operand *operand = &plan->schedule.operands[i];
        if (operand->access != CN_UNUSED && strcmp(operand->name, name) == 0)
            return operand->extent.empty ? CLNUM_OK : check_typed_array(operand, &cn_types[type], count);
    }
    return CN_BAD_ARGUMENT("plan: it has no array `%s`, and is run with another function", name);
}
