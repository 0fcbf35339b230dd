/* Enqueues a plan's steps. */
#include "runtime/plan.h"
#include "runtime/types.h"

/* An operand that the plan never touches was not checked, so the driver must not see it. */
static cl_mem buffer_of(const cn_schedule *schedule, const cn_call *call, size_t index) {
    const cn_operand *operand = &schedule->operands[index];
    const bool touched = index < schedule->operand_count && cn_operand_is_touched(operand);
    return touched ? call->arrays[index].buffer : NULL;
}

static cl_int measure_room(const cn_schedule *schedule, const cn_call *call, size_t index, cl_long *room) {
    cl_mem buffer = buffer_of(schedule, call, index);
    *room = 0;
    if (!buffer)
        return CL_SUCCESS;
    size_t bytes = 0;
    const cl_int code = clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, nullptr);
    *room = (cl_long)(bytes / schedule->operands[index].extent.element_bytes - call->arrays[index].offset);
    return code;
}

static cl_int set_argument(const clnum_plan *plan, const cn_call *call, const cn_step *step,
                           cl_uint position) {
    const cn_argument *argument = &step->arguments[position];
    union {
        cl_mem buffer;
        cl_long offset;
        cn_rounded scalar;
    } computed;
    const void *value = &computed;
    switch (argument->kind) {
    case CN_CONSTANT: value = step->constants + argument->index; break;
    case CN_OPERAND_BUFFER: computed.buffer = buffer_of(&plan->schedule, call, argument->index); break;
    case CN_OPERAND_OFFSET:
        computed.offset = (cl_long)(call->arrays[argument->index].offset + (size_t)argument->shift);
        break;
    case CN_OPERAND_ROOM: {
        const cl_int code = measure_room(&plan->schedule, call, argument->index, &computed.offset);
        if (code != CL_SUCCESS)
            return code;
        break;
    }
    case CN_SCALAR:
        computed.scalar = cn_round_scalar(call->scalars[argument->index], plan->schedule.type);
        break;
    case CN_SCRATCH: computed.buffer = plan->scratch; break;
    case CN_TABLE: computed.buffer = plan->schedule.tables[argument->index].buffer; break;
    case CN_LAUNCH_NUMBER: value = &step->launches; break;
    }
    return clSetKernelArg(step->kernel, position, argument->bytes, value);
}

static cl_command_queue queue_of(const clnum_plan *plan, const cn_call *call) {
    return call->queue ? call->queue : plan->context->queue;
}

static clnum_status launch(const clnum_plan *plan, const cn_call *call, cn_step *step, clnum_events order) {
    for (cl_uint i = 0; i < step->argument_count; i++)
        CN_TRY(cn_opencl(set_argument(plan, call, step, i), "clSetKernelArg"));
    const size_t items = step->groups * step->threads;
    CN_TRY(CN_CL(clEnqueueNDRangeKernel, queue_of(plan, call), step->kernel, 1, NULL, &items, &step->threads,
                 order.wait_count, order.wait_count ? order.wait : NULL, order.done));
    step->launches++;
    return CLNUM_OK;
}

static clnum_status enqueue_marker(const clnum_plan *plan, clnum_events order) {
    return CN_CL(clEnqueueMarkerWithWaitList, plan->context->queue, order.wait_count,
                 order.wait_count ? order.wait : NULL, order.done);
}

static clnum_status enqueue_in_order(clnum_plan *plan, const cn_call *call, clnum_events order) {
    const size_t count = plan->schedule.step_count;
    for (size_t i = 0; i < count; i++) {
        const clnum_events own = {i == 0 ? order.wait_count : 0, order.wait,
                                  i + 1 == count ? order.done : NULL};
        CN_TRY(launch(plan, call, &plan->schedule.steps[i], own));
    }
    return CLNUM_OK;
}

static void replace_event(cl_event *slot, cl_event event) {
    if (*slot)
        clReleaseEvent(*slot);
    *slot = event;
}

/* Whatever waits for a failed event fails too. What came before it may still be running. */
static clnum_status forget_failed_run(clnum_plan *plan) {
    cl_int state = CL_COMPLETE;
    if (plan->last_run)
        CN_TRY(CN_CL(clGetEventInfo, plan->last_run, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                     nullptr));
    if (state >= CL_COMPLETE)
        return CLNUM_OK;
    replace_event(&plan->last_run, nullptr);
    return CN_CL(clEnqueueBarrierWithWaitList, plan->context->queue, 0, nullptr, nullptr);
}

/* Each step waits for the one before it, and a run that reuses scratch or state for the previous run. */
static clnum_status enqueue_out_of_order(clnum_plan *plan, const cn_call *call, clnum_events order) {
    cn_schedule *schedule = &plan->schedule;
    if (!schedule->scratch_bytes && !schedule->has_state)
        replace_event(&plan->last_run, NULL);
    CN_TRY(forget_failed_run(plan));
    cl_event wait[2] = {plan->last_run, NULL}, latest = NULL;
    clnum_events own = {order.wait_count, order.wait, &latest};
    if (plan->last_run) {
        if (order.wait_count)
            CN_TRY(enqueue_marker(plan, (clnum_events){order.wait_count, order.wait, &wait[1]}));
        own = (clnum_events){wait[1] ? 2 : 1, wait, &latest};
    }
    clnum_status status = CLNUM_OK;
    for (size_t i = 0; i < schedule->step_count && status == CLNUM_OK; i++) {
        status = launch(plan, call, &schedule->steps[i], own);
        if (status == CLNUM_OK)
            replace_event(&plan->last_run, latest);
        own = (clnum_events){1, &plan->last_run, &latest};
    }
    replace_event(&wait[1], NULL);
    if (status != CLNUM_OK || !order.done)
        return status;
    CN_TRY(CN_CL(clRetainEvent, latest));
    *order.done = latest;
    return CLNUM_OK;
}

static clnum_status enqueue(clnum_plan *plan, const cn_call *call, clnum_events order) {
    if (plan->schedule.step_count == 0)
        return order.done || order.wait_count ? enqueue_marker(plan, order) : CLNUM_OK;
    clnum_context *context = plan->context;
    pthread_mutex_lock(&context->launch_lock);
    const clnum_status status = context->out_of_order && !call->queue
                                    ? enqueue_out_of_order(plan, call, order)
                                    : enqueue_in_order(plan, call, order);
    pthread_mutex_unlock(&context->launch_lock);
    return status;
}

clnum_status cn_plan_run(clnum_plan *plan, const cn_call *call, const clnum_events *events) {
    const clnum_events order = events ? *events : (clnum_events){};
    if (!plan)
        return CN_BAD_ARGUMENT("cannot run: plan is NULL");
    if (plan->schedule.signature != call->signature)
        return CN_BAD_ARGUMENT("plan: this kind of plan is run with another function");
    CN_TRY(cn_call_check(plan, call, &order));
    CN_TRY(enqueue(plan, call, order));
    /* Another queue may wait for an event only once its own has been flushed. */
    const clnum_status status = order.done ? CN_CL(clFlush, plan->context->queue) : CLNUM_OK;
    if (status != CLNUM_OK)
        replace_event(order.done, nullptr);
    return status;
}

clnum_status clnum_run(clnum_plan *plan, clnum_array input, clnum_array output, const clnum_events *events) {
    const cn_call call = {CN_INPUT_OUTPUT, .arrays = {[CN_INPUT] = input, [CN_OUTPUT] = output},
                          .fuller_forms = "clnum_fft_run or clnum_scan_run"};
    return cn_plan_run(plan, &call, events);
}

clnum_status clnum_plan_finish(clnum_plan *plan) {
    CN_REQUIRE(plan);
    const cn_schedule *schedule = &plan->schedule;
    if (!schedule->fault)
        return clnum_context_finish(plan->context);
    cl_mem flag = schedule->tables[schedule->fault_table].buffer;
    cl_uint raised = 0;
    CN_TRY(clnum_buffer_read(plan->context, flag, 0, sizeof raised, &raised));
    if (!raised)
        return CLNUM_OK;
    CN_TRY(clnum_buffer_write(plan->context, flag, 0, sizeof raised, &(cl_uint){0}));
    return CN_FAIL(CLNUM_ERROR_DATA, "%s", schedule->fault);
}
