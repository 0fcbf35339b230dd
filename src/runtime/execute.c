/* Enqueues a plan's steps. */
#include "runtime/plan.h"
#include "runtime/run_options.h"
#include "runtime/types.h"

/* An operand that the plan never touches was not checked, so the driver must not see it. */
static cl_mem buffer_of(const cn_schedule *schedule, const cn_call *call, size_t index) {
    const cn_operand *operand = &schedule->operands[index];
    const bool touched = index < schedule->operand_count && cn_operand_is_touched(operand);
    return touched ? call->arrays[index].buffer : nullptr;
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

/* A call on its way into a queue. */
typedef struct run {
    clnum_plan *plan;
    const cn_call *call;
    cl_command_queue queue;
    bool out_of_order;
} run;

static clnum_status launch(const run *own, cn_step *step, clnum_events order) {
    for (cl_uint i = 0; i < step->argument_count; i++)
        CN_TRY(cn_opencl(set_argument(own->plan, own->call, step, i), "clSetKernelArg"));
    const size_t items = step->groups * step->threads;
    CN_TRY(CN_CL(clEnqueueNDRangeKernel, own->queue, step->kernel, 1, nullptr, &items, &step->threads,
                 order.wait_count, order.wait_count ? order.wait : nullptr, order.done));
    step->launches++;
    return CLNUM_OK;
}

static clnum_status enqueue_marker(cl_command_queue queue, clnum_events order) {
    return CN_CL(clEnqueueMarkerWithWaitList, queue, order.wait_count,
                 order.wait_count ? order.wait : nullptr, order.done);
}

static clnum_status enqueue_in_order(const run *own, clnum_events order) {
    const cn_schedule *schedule = &own->plan->schedule;
    for (size_t i = 0; i < schedule->step_count; i++)
        CN_TRY(launch(own, &schedule->steps[i],
                      (clnum_events){i == 0 ? order.wait_count : 0, order.wait,
                                     i + 1 == schedule->step_count ? order.done : nullptr}));
    return CLNUM_OK;
}

static void replace_event(cl_event *slot, cl_event event) {
    if (*slot)
        clReleaseEvent(*slot);
    *slot = event;
}

/* Each step waits for the one before it, and the first for the turn's event. */
static clnum_status enqueue_by_events(const run *own, clnum_events order) {
    const cn_schedule *schedule = &own->plan->schedule;
    cl_event *previous = &own->plan->turn.event, wait[2] = {*previous, nullptr}, latest = nullptr;
    clnum_events next = {order.wait_count, order.wait, &latest};
    if (*previous) {
        if (order.wait_count)
            CN_TRY(enqueue_marker(own->queue, (clnum_events){order.wait_count, order.wait, &wait[1]}));
        next = (clnum_events){wait[1] ? 2 : 1, wait, &latest};
    }
    clnum_status status = CLNUM_OK;
    for (size_t i = 0; i < schedule->step_count && status == CLNUM_OK; i++) {
        status = launch(own, &schedule->steps[i], next);
        if (status == CLNUM_OK)
            replace_event(previous, latest);
        next = (clnum_events){1, previous, &latest};
    }
    replace_event(&wait[1], nullptr);
    if (status == CLNUM_OK && order.done) {
        CN_TRY(CN_CL(clRetainEvent, latest));
        *order.done = latest;
    }
    if (status == CLNUM_OK && !own->out_of_order)
        replace_event(previous, nullptr);
    return status;
}

void cn_turn_release(cn_turn *turn) {
    replace_event(&turn->event, nullptr);
    if (turn->queue)
        clReleaseCommandQueue(turn->queue);
}

static cl_command_queue latest_queue(const clnum_plan *plan) {
    return plan->turn.queue ? plan->turn.queue : plan->context->queue;
}

/* Whatever waits for a failed event fails too. What came before it may still be running. */
static clnum_status forget_failed_run(clnum_plan *plan) {
    cl_int state = CL_COMPLETE;
    if (plan->turn.event)
        CN_TRY(CN_CL(clGetEventInfo, plan->turn.event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                     &state, nullptr));
    if (state >= CL_COMPLETE)
        return CLNUM_OK;
    replace_event(&plan->turn.event, nullptr);
    return CN_CL(clEnqueueBarrierWithWaitList, latest_queue(plan), 0, nullptr, nullptr);
}

/* Leaves in the turn the event, if any, that the run must wait for before it reuses scratch or state. */
static clnum_status take_turn(const run *own) {
    clnum_plan *plan = own->plan;
    cn_turn *turn = &plan->turn;
    const bool reuses = plan->schedule.scratch_bytes || plan->schedule.has_state;
    if (!reuses)
        replace_event(&turn->event, nullptr);
    CN_TRY(forget_failed_run(plan));
    cl_command_queue before = latest_queue(plan),
                     given = own->queue == plan->context->queue ? nullptr : own->queue;
    if (before != own->queue && reuses && turn->is_taken) {
        if (!turn->event)
            CN_TRY(enqueue_marker(before, (clnum_events){.done = &turn->event}));
        CN_TRY(CN_CL(clFlush, before));
    }
    if (given != turn->queue) {
        if (given)
            CN_TRY(CN_CL(clRetainCommandQueue, given));
        if (turn->queue)
            clReleaseCommandQueue(turn->queue);
        turn->queue = given;
    }
    turn->is_taken = true;
    return CLNUM_OK;
}

static clnum_status enqueue(const run *own, clnum_events order) {
    clnum_plan *plan = own->plan;
    if (plan->schedule.step_count == 0)
        return order.done || order.wait_count ? enqueue_marker(own->queue, order) : CLNUM_OK;
    pthread_mutex_lock(&plan->context->launch_lock);
    clnum_status status = take_turn(own);
    if (status == CLNUM_OK)
        status = own->out_of_order || plan->turn.event ? enqueue_by_events(own, order)
                                                       : enqueue_in_order(own, order);
    pthread_mutex_unlock(&plan->context->launch_lock);
    return status;
}

clnum_status cn_plan_run(clnum_plan *plan, const cn_call *call, const clnum_events *events) {
    const clnum_run_options *options = cn_run_options(events);
    const clnum_events order = options ? options->events : events ? *events : (clnum_events){};
    if (!plan)
        return CN_BAD_ARGUMENT("cannot run: plan is NULL");
    if (plan->schedule.signature != call->signature)
        return CN_BAD_ARGUMENT("plan: this kind of plan is run with another function");
    CN_TRY(cn_call_check(plan, call, &order, options));
    run own = {plan, call, plan->context->queue, plan->context->out_of_order};
    if (options && options->queue) {
        cl_command_queue_properties properties;
        CN_TRY(CN_CL(clGetCommandQueueInfo, options->queue, CL_QUEUE_PROPERTIES, sizeof properties,
                     &properties, nullptr));
        own.queue = options->queue;
        own.out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    }
    CN_TRY(enqueue(&own, order));
    /* Another queue may wait for an event only once its own has been flushed. */
    const clnum_status status = order.done ? CN_CL(clFlush, own.queue) : CLNUM_OK;
    if (status != CLNUM_OK)
        replace_event(order.done, nullptr);
    return status;
}

clnum_status clnum_run(clnum_plan *plan, clnum_array input, clnum_array output, const clnum_events *events) {
    const cn_call call = {CN_INPUT_OUTPUT, .arrays = {[CN_INPUT] = input, [CN_OUTPUT] = output},
                          .fuller_forms = "clnum_fft_run or clnum_scan_run"};
    return cn_plan_run(plan, &call, events);
}

static clnum_status take_fault(const clnum_plan *plan, cl_command_queue queue) {
    const cn_schedule *schedule = &plan->schedule;
    CN_TRY(CN_CL(clFinish, queue));
    if (!schedule->fault)
        return CLNUM_OK;
    cl_mem flag = schedule->tables[schedule->fault_table].buffer;
    cl_uint raised = 0;
    CN_TRY(CN_CL(clEnqueueReadBuffer, queue, flag, CL_TRUE, 0, sizeof raised, &raised, 0, nullptr, nullptr));
    if (!raised)
        return CLNUM_OK;
    CN_TRY(CN_CL(clEnqueueWriteBuffer, queue, flag, CL_TRUE, 0, sizeof raised, &(cl_uint){0}, 0, nullptr,
                 nullptr));
    CN_TRY(CN_CL(clFinish, queue));
    return CN_FAIL(CLNUM_ERROR_DATA, "%s", schedule->fault);
}

clnum_status clnum_plan_finish(clnum_plan *plan) {
    CN_REQUIRE(plan);
    pthread_mutex_lock(&plan->context->launch_lock);
    cl_command_queue queue = latest_queue(plan);
    clnum_status status = CN_CL(clRetainCommandQueue, queue);
    pthread_mutex_unlock(&plan->context->launch_lock);
    CN_TRY(status);
    status = take_fault(plan, queue);
    clReleaseCommandQueue(queue);
    return status;
}
