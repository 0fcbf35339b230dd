/* clfftEnqueueTransform: checks a call, and enqueues its route. */
#include "dropin/clfft_plan.h"
#include "dropin/host.h"

typedef struct buffer_facts {
    size_t bytes;
    cl_mem_flags flags;
} buffer_facts;

typedef struct call {
    cn_clfft_plan *plan;
    const cn_clfft_route *route;
    cl_command_queue queue;
    cl_mem buffers[2][2]; /* by side; the second is null unless the data is planar */
    cl_mem temporary;
} call;

static clfftStatus inspect(const cn_clfft_plan *plan, cl_mem buffer, const char *name, buffer_facts *facts) {
    if (!buffer)
        return FAIL(CLFFT_INVALID_MEM_OBJECT, "%s: the buffer is NULL", name);
    cl_context owner;
    CHECK(OPENCL(clGetMemObjectInfo, buffer, CL_MEM_CONTEXT, sizeof(cl_context), &owner, nullptr));
    if (owner != plan->context)
        return FAIL(CLFFT_INVALID_MEM_OBJECT, "%s: the buffer belongs to another OpenCL context", name);
    CHECK(OPENCL(clGetMemObjectInfo, buffer, CL_MEM_SIZE, sizeof facts->bytes, &facts->bytes, nullptr));
    return OPENCL(clGetMemObjectInfo, buffer, CL_MEM_FLAGS, sizeof facts->flags, &facts->flags, nullptr);
}

/* Leaves in `output` the least size of the output's buffers, and all their flags. */
static clfftStatus take_buffers(call *own, const cl_mem *inputs, const cl_mem *outputs,
                                buffer_facts *output) {
    const cn_clfft_plan *plan = own->plan;
    *output = (buffer_facts){.bytes = SIZE_MAX};
    for (size_t side = CN_IN; side <= CN_OUT; side++) {
        const cl_mem *given = side == CN_IN || plan->settings.location == CLFFT_INPLACE ? inputs : outputs;
        const size_t parts = cn_clfft_is_planar(plan->settings.layouts[side]) ? 2 : 1;
        buffer_facts facts;
        for (size_t part = 0; part < parts; part++) {
            own->buffers[side][part] = given ? given[part] : nullptr;
            CHECK(inspect(plan, own->buffers[side][part], side == CN_IN ? "input" : "output", &facts));
            if (side == CN_OUT)
                *output = (buffer_facts){MIN(output->bytes, facts.bytes), output->flags | facts.flags};
        }
        if (plan->callbacks[side].user_data)
            CHECK(inspect(plan, plan->callbacks[side].user_data, "user data", &facts));
    }
    return CLFFT_SUCCESS;
}

static bool is_among(const call *own, size_t side, cl_mem buffer) {
    return buffer && (buffer == own->buffers[side][0] || buffer == own->buffers[side][1]);
}

/* Out of place, clFFT's manual wants an output that is readable and is not the input. Its short transforms
 * work without either, and programs rely on that; the stage makes it safe at any length. */
static bool needs_detour(const call *own, const buffer_facts *output) {
    if (own->plan->settings.location == CLFFT_INPLACE || own->plan->callbacks[CN_OUT].name)
        return false;
    const cl_mem *outputs = own->buffers[CN_OUT];
    return is_among(own, CN_IN, outputs[0]) || is_among(own, CN_IN, outputs[1]) ||
           output->flags & CL_MEM_WRITE_ONLY;
}

/* On a detour, the transform never sees the output, and so cannot check it. */
static clfftStatus check_detour(const call *own, const buffer_facts *output) {
    const cn_clfft_array array = cn_clfft_given_array(&own->plan->settings, CN_OUT);
    if (array.count && array.span > output->bytes / array.element_bytes)
        return FAIL(CLFFT_INVALID_MEM_OBJECT,
                    "output: the buffer is too short: it holds %zu bytes, but %zu are needed", output->bytes,
                    array.span * array.element_bytes);
    if (output->flags & CL_MEM_READ_ONLY)
        return FAIL(CLFFT_INVALID_MEM_OBJECT, "output: the buffer is CL_MEM_READ_ONLY");
    if (own->buffers[CN_OUT][0] == own->buffers[CN_OUT][1])
        return FAIL(CLFFT_INVALID_MEM_OBJECT, "output: its real and imaginary parts are one buffer");
    return CLFFT_SUCCESS;
}

static clfftStatus choose_route(call *own, size_t direction, const buffer_facts *output) {
    /* Before a detour too: only this route's planning refuses an output that overlaps itself. */
    CHECK(cn_clfft_bake_route(own->plan, direction, false));
    own->plan->is_baked = true;
    const bool is_detour = needs_detour(own, output);
    own->route = &own->plan->bake.routes[direction][is_detour];
    if (!is_detour)
        return CLFFT_SUCCESS;
    CHECK(check_detour(own, output));
    return cn_clfft_bake_route(own->plan, direction, true);
}

/* A buffer that the real clFFT needed less of, or not at all, may be too short or hold data. The plan's own
 * then takes its place. */
static clfftStatus choose_temporary(call *own, cl_mem given) {
    cn_clfft_bake *bake = &own->plan->bake;
    const size_t bytes = own->route->temporary_bytes;
    if (bytes == 0)
        return CLFFT_SUCCESS;
    buffer_facts facts = {};
    if (given)
        CHECK(inspect(own->plan, given, "temporary", &facts));
    const bool will_do = facts.bytes >= bytes && !(facts.flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY)) &&
                         !is_among(own, CN_IN, given) && !is_among(own, CN_OUT, given);
    if (!will_do && bake->own_bytes < bytes) {
        clnum_buffer_release(bake->own_temporary);
        bake->own_bytes = 0;
        CHECK(cn_clfft_from_clnum(
            clnum_buffer_create(bake->device->library, bytes, nullptr, &bake->own_temporary),
            CLFFT_INVALID_BUFFER_SIZE));
        bake->own_bytes = bytes;
    }
    own->temporary = will_do ? given : bake->own_temporary;
    if (clnum_plan_scratch_bytes(own->route->transform) == 0)
        return CLFFT_SUCCESS;
    return cn_clfft_from_clnum(clnum_plan_set_scratch(own->route->transform, own->temporary),
                               CLFFT_INVALID_MEM_OBJECT);
}

static clfftStatus check_wait_list(const cn_clfft_plan *plan, clnum_events events) {
    for (cl_uint i = 0; i < events.wait_count; i++) {
        if (!events.wait || !events.wait[i])
            return FAIL(CLFFT_INVALID_EVENT_WAIT_LIST, "event %u of the wait list is missing", i);
        cl_context owner;
        CHECK(OPENCL(clGetEventInfo, events.wait[i], CL_EVENT_CONTEXT, sizeof(cl_context), &owner, nullptr));
        if (owner != plan->context)
            return FAIL(CLFFT_INVALID_CONTEXT, "event %u of the wait list belongs to another OpenCL context",
                        i);
    }
    return CLFFT_SUCCESS;
}

static clnum_array stage_of(const call *own, size_t side) {
    return clnum_at(own->temporary, own->route->stage_offsets[side]);
}

static clnum_array array_of(const call *own, size_t side, size_t part) {
    if (own->route->passes[side].kernel)
        return part == 0 ? stage_of(own, side) : (clnum_array){};
    return clnum_at(own->buffers[side][part], 0);
}

static clfftStatus run_transform(const call *own, clnum_events events) {
    const clnum_fft_arrays arrays = {.input = array_of(own, CN_IN, 0),
                                     .input_imaginary = array_of(own, CN_IN, 1),
                                     .output = array_of(own, CN_OUT, 0),
                                     .output_imaginary = array_of(own, CN_OUT, 1)};
    clnum_run_options options = {.events = events, .queue = own->queue};
    return cn_clfft_from_clnum(clnum_fft_run(own->route->transform, &arrays, clnum_with(&options)),
                               CLFFT_INVALID_MEM_OBJECT);
}

static clfftStatus run_pass(const call *own, size_t side, clnum_events events) {
    return cn_clfft_pass_run(&own->route->passes[side], own->queue, own->buffers[side],
                             own->plan->callbacks[side].user_data, stage_of(own, side), events);
}

/* Each step waits for the one before, and becomes the latest use of the temporary buffer. */
static clfftStatus run_steps(const call *own, clnum_events events) {
    enum { BEFORE, TRANSFORM, AFTER };
    cl_event *latest = &own->plan->bake.latest_use, done;
    events.done = &done;
    for (int step = BEFORE; step <= AFTER; step++) {
        const size_t side = step == BEFORE ? CN_IN : CN_OUT;
        if (step != TRANSFORM && !own->route->passes[side].kernel)
            continue;
        CHECK(step == TRANSFORM ? run_transform(own, events) : run_pass(own, side, events));
        if (*latest)
            clReleaseEvent(*latest);
        *latest = done;
        events = (clnum_events){1, latest, &done};
    }
    return CLFFT_SUCCESS;
}

/* Both directions share the temporary buffer, on any queues, so each call waits for the one before. It does
 * not wait for one that has failed, or it would fail too. */
static clfftStatus run_in_turn(const call *own, clnum_events events) {
    cn_clfft_bake *bake = &own->plan->bake;
    cl_int state = CL_COMPLETE;
    if (bake->latest_use)
        CHECK(OPENCL(clGetEventInfo, bake->latest_use, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                     &state, nullptr));
    cl_event *wait = (cl_event *)calloc((size_t)events.wait_count + 1, sizeof(cl_event));
    if (!wait)
        return FAIL(CLFFT_OUT_OF_HOST_MEMORY, "out of memory");
    for (cl_uint i = 0; i < events.wait_count; i++)
        wait[i] = events.wait[i];
    wait[events.wait_count] = bake->latest_use;
    const clfftStatus status =
        run_steps(own, (clnum_events){events.wait_count + (state > CL_COMPLETE), wait, nullptr});
    free((void *)wait);
    /* Another queue may wait for an event only once its own has been flushed. */
    const clfftStatus flushed = OPENCL(clFlush, own->queue);
    CHECK(status);
    CHECK(flushed);
    if (events.done) {
        CHECK(OPENCL(clRetainEvent, bake->latest_use));
        *events.done = bake->latest_use;
    }
    return CLFFT_SUCCESS;
}

clfftStatus clfftEnqueueTransform(clfftPlanHandle handle, clfftDirection direction, cl_uint queue_count,
                                  cl_command_queue *queues, cl_uint wait_count, const cl_event *wait,
                                  cl_event *done, cl_mem *inputs, cl_mem *outputs, cl_mem temporary) {
    static cn_routine routine = {.name = "clfftEnqueueTransform"};
    HOLD_PLAN(handle);
    if (queue_count > 1)
        return FAIL(CLFFT_NOTIMPLEMENTED, "a transform runs on one queue, not %u", queue_count);
    if (queue_count == 0 || !queues || !queues[0])
        return FAIL(CLFFT_INVALID_COMMAND_QUEUE, "the transform has no queue");
    size_t index = cn_clfft_has_direction(&plan->settings, CN_FORWARD) ? CN_FORWARD : CN_BACKWARD;
    if (cn_clfft_is_complex(plan->settings.layouts[CN_IN]))
        CHECK(cn_clfft_read_direction(direction, &index));
    call own = {.plan = plan, .queue = queues[0]};
    const clnum_events events = {wait_count, wait, done};
    buffer_facts output;
    CHECK(cn_clfft_begin_baking(plan, own.queue));
    CHECK(check_wait_list(plan, events));
    CHECK(take_buffers(&own, inputs, outputs, &output));
    CHECK(choose_route(&own, index, &output));
    CHECK(choose_temporary(&own, temporary));
    CHECK(own.temporary ? run_in_turn(&own, events) : run_transform(&own, events));
    cn_count(&routine, true);
    return CLFFT_SUCCESS;
}
