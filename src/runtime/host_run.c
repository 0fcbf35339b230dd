/* Runs a plan on host arrays, which a device that shares host memory uses without a copy. */
#include "runtime/plan.h"

/* A range of host memory behind one buffer. OpenCL forbids overlapping ones, so operands may share it. */
typedef struct region {
    const char *begin, *end;
    bool written;
    cl_mem buffer;
} region;

static bool intersect(const region *a, const region *b) {
    return (uintptr_t)a->begin < (uintptr_t)b->end && (uintptr_t)b->begin < (uintptr_t)a->end;
}

static clnum_status find_regions(const cn_schedule *schedule, const void *const *host, region *regions) {
    for (size_t i = 0; i < schedule->operand_count; i++) {
        const cn_operand *operand = &schedule->operands[i];
        if (!cn_operand_is_touched(operand) || (operand->optional && !host[i]))
            continue;
        if (!host[i])
            return CN_BAD_ARGUMENT("%s: the host array is NULL", operand->name);
        const char *begin =
            (const char *)host[i] + operand->extent.lowest * (ptrdiff_t)operand->extent.element_bytes;
        region *own = &regions[i];
        *own = (region){begin, begin + cn_extent_bytes(&operand->extent), operand->access & CN_WRITE, NULL};
        for (region *other = regions; other < own; other++)
            if (intersect(own, other)) {
                own->begin = other->begin < own->begin ? other->begin : own->begin;
                own->end = other->end > own->end ? other->end : own->end;
                own->written |= other->written;
                *other = (region){0};
            }
    }
    return CLNUM_OK;
}

static clnum_status wrap(const clnum_plan *plan, region *range, const void *const *host, cn_call *call) {
    cl_int code;
    range->buffer = clCreateBuffer(
        plan->context->opencl, CL_MEM_USE_HOST_PTR | (range->written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY),
        (size_t)(range->end - range->begin), (void *)range->begin, &code);
    CN_TRY(cn_opencl(code, "clCreateBuffer"));
    for (size_t i = 0; i < plan->schedule.operand_count; i++) {
        const cn_operand *operand = &plan->schedule.operands[i];
        const size_t distance = (uintptr_t)host[i] - (uintptr_t)range->begin;
        if (operand->access == CN_UNUSED || distance >= (size_t)(range->end - range->begin))
            continue;
        if (distance % operand->extent.element_bytes)
            return CN_BAD_ARGUMENT(
                "%s: the host array is not a whole number of elements from the one it interleaves with",
                operand->name);
        call->arrays[i] = clnum_at(range->buffer, distance / operand->extent.element_bytes);
    }
    return CLNUM_OK;
}

/* Mapping is what makes a result visible in the host array. */
static clnum_status bring_back(clnum_context *context, const region *range) {
    void *mapped;
    CN_TRY(clnum_buffer_map(context, range->buffer, 0, (size_t)(range->end - range->begin), &mapped));
    return clnum_buffer_unmap(context, range->buffer, mapped);
}

static clnum_status run_on_regions(clnum_plan *plan, cn_call *call, const void *const *host,
                                   region *regions) {
    CN_TRY(find_regions(&plan->schedule, host, regions));
    for (size_t i = 0; i < CN_MAX_OPERANDS; i++)
        if (regions[i].begin)
            CN_TRY(wrap(plan, &regions[i], host, call));
    CN_TRY(cn_plan_run(plan, call, NULL));
    for (size_t i = 0; i < CN_MAX_OPERANDS; i++)
        if (regions[i].written)
            CN_TRY(bring_back(plan->context, &regions[i]));
    return CLNUM_OK;
}

clnum_status cn_plan_run_host(clnum_plan *plan, cn_call *call, const void *const host[CN_MAX_OPERANDS]) {
    if (!plan || plan->schedule.signature != call->signature)
        return cn_plan_run(plan, call, NULL); /* for its message */
    region regions[CN_MAX_OPERANDS] = {0};
    const clnum_status status = run_on_regions(plan, call, host, regions);
    if (status != CLNUM_OK && status != CLNUM_ERROR_ARGUMENT)
        clFinish(plan->context->queue); /* the caller may free the arrays next */
    for (size_t i = 0; i < CN_MAX_OPERANDS; i++)
        clnum_buffer_release(regions[i].buffer);
    return status;
}

clnum_status clnum_run_host(clnum_plan *plan, const void *input, void *output) {
    cn_call call = {.signature = CN_INPUT_OUTPUT};
    const void *const host[CN_MAX_OPERANDS] = {[CN_INPUT] = input, [CN_OUTPUT] = output};
    return cn_plan_run_host(plan, &call, host);
}
