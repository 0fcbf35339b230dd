/* Checks a run's arrays and events against its plan. */
#include "runtime/plan.h"

/* Where an operand lies in device memory. */
typedef struct location {
    cl_mem buffer;
    cn_buffer_facts facts;
    ptrdiff_t byte; /* of its origin, in facts.root */
} location;

clnum_status cn_refuse_missing(const cn_operand *operand, size_t index, const cn_call *call,
                               const char *kind) {
    if (call->fuller_forms && index > CN_OUTPUT)
        return CN_BAD_ARGUMENT("plan: it needs `%s` besides an input and an output; run it with %s",
                               operand->name, call->fuller_forms);
    return CN_BAD_ARGUMENT("%s: the %s is NULL", operand->name, kind);
}

/* A CPU works on the caller's memory as it lies, with instructions that fault if it is misaligned. */
static clnum_status check_alignment(const clnum_context *context, const cn_operand *operand,
                                    const location *at) {
    if (!(at->facts.flags & CL_MEM_USE_HOST_PTR) || !(context->device->type & CL_DEVICE_TYPE_CPU))
        return CLNUM_OK;
    void *memory;
    CN_TRY(CN_CL(clGetMemObjectInfo, at->buffer, CL_MEM_HOST_PTR, sizeof memory, &memory, nullptr));
    if ((uintptr_t)memory % cn_operand_alignment(operand))
        return CN_BAD_ARGUMENT("%s: the buffer's host memory is not aligned to %zu bytes, as OpenCL requires",
                               operand->name, cn_operand_alignment(operand));
    return CLNUM_OK;
}

static clnum_status locate(const clnum_context *context, const cn_operand *operand, clnum_array array,
                           location *found) {
    const cn_extent *extent = &operand->extent;
    cn_buffer_facts facts;
    CN_TRY(cn_buffer_inspect(context, array.buffer, operand->name, &facts));
    const size_t capacity = facts.bytes / extent->element_bytes, needed = (size_t)extent->highest + 1;
    if (array.offset > capacity || needed > capacity - array.offset)
        return CN_BAD_ARGUMENT(
            "%s: the buffer is too short: it holds %zu elements of %zu bytes, but %zu are needed "
            "after offset %zu",
            operand->name, capacity, extent->element_bytes, needed, array.offset);
    if (array.offset < cn_magnitude(extent->lowest))
        return CN_BAD_ARGUMENT("%s: negative strides reach %zu elements before offset %zu", operand->name,
                               cn_magnitude(extent->lowest), array.offset);
    if (operand->access & CN_WRITE && facts.flags & CL_MEM_READ_ONLY)
        return CN_BAD_ARGUMENT("%s: the buffer is CL_MEM_READ_ONLY, but it is to be written", operand->name);
    if (operand->access & CN_READ && facts.flags & CL_MEM_WRITE_ONLY)
        return CN_BAD_ARGUMENT("%s: the buffer is CL_MEM_WRITE_ONLY, but it is to be read", operand->name);
    *found =
        (location){array.buffer, facts, (ptrdiff_t)(facts.origin + array.offset * extent->element_bytes)};
    return check_alignment(context, operand, found);
}

/* OpenCL leaves it undefined what a kernel sees if it writes through one of two handles to the same memory.
 */
static clnum_status check_handles(const char *name, const location *at, const char *other_name,
                                  const location *other) {
    const cn_buffer_facts *a = &at->facts, *b = &other->facts;
    if (at->buffer != other->buffer && a->root == b->root && a->origin < b->origin + b->bytes &&
        b->origin < a->origin + a->bytes)
        return CN_BAD_ARGUMENT(
            "%s and %s are a buffer and its sub-buffer, or sub-buffers that overlap; give one "
            "buffer with two offsets",
            name, other_name);
    return CLNUM_OK;
}

static clnum_status check_pair(const cn_schedule *schedule, const location *at, size_t written,
                               size_t other) {
    const cn_operand *operands = schedule->operands, *output = &operands[written];
    const cn_aliasing aliasing = output->alias == other ? output->aliasing : CN_DISTINCT;
    CN_TRY(check_handles(output->name, &at[written], operands[other].name, &at[other]));
    if (operands[other].alias == written && operands[other].aliasing != CN_DISTINCT)
        return CLNUM_OK; /* judged from the other side */
    const bool same_buffer = at[written].buffer == at[other].buffer;
    if (aliasing != CN_DISTINCT && same_buffer && at[written].byte == at[other].byte)
        return CLNUM_OK;
    if (aliasing == CN_MUST_ALIAS)
        return CN_BAD_ARGUMENT("the plan is in place, so %s must be the same array as %s", output->name,
                               operands[other].name);
    if (!same_buffer || output->indirect ||
        !cn_extents_overlap(&output->extent, &operands[other].extent, at[other].byte - at[written].byte))
        return CLNUM_OK;
    const bool is_input_and_output =
        schedule->signature == CN_INPUT_OUTPUT && cn_max(written, other) == CN_OUTPUT;
    return CN_BAD_ARGUMENT(
        "%s overlaps %s%s", output->name, operands[other].name,
        aliasing != CN_DISTINCT ? " without being the same array"
        : is_input_and_output
            ? ": in place, a transform needs `in_place`, and a scan one size and layout on both sides"
            : "");
}

static clnum_status check_scratch(const clnum_plan *plan, const cn_operand *operand, const location *at) {
    const location scratch = {plan->scratch, plan->given_scratch, (ptrdiff_t)plan->given_scratch.origin};
    if (scratch.facts.root != at->facts.root)
        return CLNUM_OK;
    CN_TRY(check_handles("scratch", &scratch, operand->name, at));
    const ptrdiff_t lowest = at->byte + operand->extent.lowest * (ptrdiff_t)operand->extent.element_bytes;
    if (scratch.buffer == at->buffer && lowest < scratch.byte + (ptrdiff_t)plan->schedule.scratch_bytes)
        return CN_BAD_ARGUMENT("%s lies in the plan's scratch, which is the first %zu bytes of that buffer",
                               operand->name, plan->schedule.scratch_bytes);
    return CLNUM_OK;
}

static clnum_status check_events(const clnum_context *context, const clnum_events *events) {
    if (events->wait_count && !events->wait)
        return CN_BAD_ARGUMENT("events: wait_count is %u but wait is NULL", events->wait_count);
    for (cl_uint i = 0; i < events->wait_count; i++) {
        if (!events->wait[i])
            return CN_BAD_ARGUMENT("events: wait[%u] is NULL", i);
        cl_context owner;
        CN_TRY(CN_CL(clGetEventInfo, events->wait[i], CL_EVENT_CONTEXT, sizeof(cl_context), &owner, nullptr));
        if (owner != context->opencl)
            return CN_BAD_ARGUMENT("events: wait[%u] belongs to another OpenCL context", i);
    }
    return CLNUM_OK;
}

static clnum_status check_options(const clnum_plan *plan, const clnum_run_options *options) {
    CN_TRY(CN_CHECK_RESERVED(options));
    const bool has_factors = options->alpha.times.buffer || options->alpha.over.buffer ||
                             options->beta.times.buffer || options->beta.over.buffer;
    if (has_factors && plan->schedule.signature != CN_MATRIX_PRODUCT &&
        plan->schedule.signature != CN_ROUTINE)
        return CN_BAD_ARGUMENT("alpha and beta: only BLAS calls have them");
    if (!options->queue)
        return CLNUM_OK;
    cl_context owner;
    cl_device_id device;
    CN_TRY(
        CN_CL(clGetCommandQueueInfo, options->queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &owner, nullptr));
    CN_TRY(CN_CL(clGetCommandQueueInfo, options->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device,
                 nullptr));
    if (owner != plan->context->opencl || device != plan->context->device->id)
        return CN_BAD_ARGUMENT("queue: it belongs to another OpenCL context or device");
    return CLNUM_OK;
}

clnum_status cn_call_check(const clnum_plan *plan, const cn_call *call, const clnum_events *events,
                           const clnum_run_options *options) {
    if (options)
        CN_TRY(check_options(plan, options));
    const cn_schedule *schedule = &plan->schedule;
    const cn_operand *operands = schedule->operands;
    if (schedule->scratch_bytes && !plan->scratch)
        return CN_BAD_ARGUMENT("the plan has no scratch yet: call clnum_plan_set_scratch");
    location at[CN_MAX_OPERANDS] = {};
    for (size_t i = 0; i < schedule->operand_count; i++)
        if (cn_operand_is_touched(&operands[i]) && (!operands[i].optional || call->arrays[i].buffer))
            CN_TRY(call->arrays[i].buffer ? locate(plan->context, &operands[i], call->arrays[i], &at[i])
                                          : cn_refuse_missing(&operands[i], i, call, "buffer"));
    for (size_t i = 0; i < schedule->operand_count; i++) {
        if (!at[i].buffer)
            continue;
        if (schedule->scratch_bytes)
            CN_TRY(check_scratch(plan, &operands[i], &at[i]));
        for (size_t other = 0; other < schedule->operand_count; other++)
            if (other != i && operands[i].access & CN_WRITE && at[other].buffer)
                CN_TRY(check_pair(schedule, at, i, other));
    }
    return check_events(plan->context, events);
}
