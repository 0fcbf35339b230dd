/* Wait lists, returned events, and launches that the driver accepts and then drops. */
#include "layer.h"

#include <unistd.h>

enum { LENGTH = 100000 };

static clnum_context *on_own_queue(bool out_of_order) {
    const clnum_context *owner = context_of(NATIVE);
    cl_command_queue queue = clCreateCommandQueue(
        owner->opencl, owner->device->id, out_of_order ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, nullptr);
    clnum_context *context = new_context((clnum_context_desc){.queue = queue, .no_disk_cache = true});
    clReleaseCommandQueue(queue);
    return context;
}

static cl_int state_of(cl_event event) {
    cl_int state;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return state;
}

/* Each run's input is written only after it was enqueued. The second has the first's state to wait for too.
 */
START_TEST(a_run_waits_for_its_list) {
    clnum_context *context = on_own_queue(_i), *writer = context_of(NATIVE);
    static cl_int values[LENGTH];
    clnum_plan *plan;
    OK(clnum_scan_plan(context, &(clnum_scan_desc){CLNUM_I32, .length = LENGTH}, &plan));
    for (cl_int round = 1; round <= 2; round++) {
        cl_mem buffer;
        memset(values, 0, sizeof values);
        OK(clnum_buffer_create(context, sizeof values, values, &buffer));
        cl_event gate = clCreateUserEvent(context->opencl, nullptr), done;
        OK(clnum_run(plan, clnum_at(buffer, 0), clnum_at(buffer, 0), &(clnum_events){1, &gate, &done}));
        usleep(100000); /* lets a run that ignores the gate go ahead; a right one passes after any delay */
        const cl_int early = state_of(done);
        OK(clnum_buffer_write(writer, buffer, 0, sizeof round, &round));
        clSetUserEventStatus(gate, CL_COMPLETE);
        clWaitForEvents(1, &done);
        OK(clnum_buffer_read(writer, buffer, 0, sizeof values, values));
        clReleaseEvent(gate);
        clReleaseEvent(done);
        clnum_buffer_release(buffer);
        ck_assert_int_gt(early, CL_COMPLETE);
        ck_assert_int_eq(values[LENGTH - 1], round);
    }
    clnum_plan_release(plan);
    clnum_context_release(context);
}
END_TEST

/* Only then may another queue wait for it. */
START_TEST(a_returned_event_has_been_flushed) {
    clnum_context *context = on_own_queue(_i);
    cl_mem buffer;
    OK(clnum_buffer_create(context, 16, (float[4]){}, &buffer));
    for (size_t length = 0; length <= 4; length += 4) {
        cl_event done;
        const long before = layer_flushes();
        OK(clnum_scal(context, CLNUM_F32, clnum_real(2), clnum_vector_of(buffer, length),
                      &(clnum_events){.done = &done}));
        ck_assert_int_gt(layer_flushes(), before);
        clWaitForEvents(1, &done);
        clReleaseEvent(done);
    }
    clnum_buffer_release(buffer);
    clnum_context_release(context);
}
END_TEST

static void check_impulse(clnum_context *context, clnum_plan *plan, size_t length, size_t batch) {
    cl_float2 *x = calloc(2 * length * batch, sizeof *x), *y = x + length * batch;
    x[length * (batch - 1)].s[0] = 1;
    OK(clnum_run_host(plan, x, y));
    OK(clnum_context_finish(context));
    const float last = y[length * batch - 1].s[0];
    free(x);
    ck_assert_float_eq_tol(last, 1, 1e-5F);
}

START_TEST(a_dropped_launch_does_not_stall_the_next) {
    enum { POINTS = 4096 };
    clnum_context *context = context_of(NVIDIA);
    const size_t batch = context->target.inline_ptx ? 4096 : 24;
    const clnum_fft_desc desc = {
        .shape = {POINTS}, .batch = {batch}, .options.parameters = "largest_tile=512"};
    clnum_plan *plan;
    OK(clnum_fft_plan(context, &desc, &plan));
    ck_assert_ptr_nonnull(strstr(clnum_plan_description(plan), "launches: 1\n"));
    cl_mem data;
    OK(clnum_buffer_create(context, 2 * POINTS * batch * sizeof(cl_float2), nullptr, &data));
    alarm(120);
    for (int round = 0; round < 3; round++) {
        posing.drops_launches = true;
        OK(clnum_run(plan, clnum_at(data, 0), clnum_at(data, POINTS * batch), nullptr));
        posing.drops_launches = false;
        check_impulse(context, plan, POINTS, batch);
    }
    alarm(0);
    clnum_buffer_release(data);
    clnum_plan_release(plan);
}
END_TEST

START_TEST(a_failed_run_is_not_waited_for) {
    enum { POINTS = 6000 };
    clnum_context *context = on_own_queue(true);
    clnum_plan *plan;
    OK(clnum_fft_plan(
        context, &(clnum_fft_desc){.shape = {POINTS}, .in_place = true, .options.effort = CLNUM_EFFORT_QUICK},
        &plan));
    ck_assert_uint_gt(clnum_plan_scratch_bytes(plan), 0);
    static cl_float2 x[POINTS] = {{{1, 0}}};
    cl_mem data;
    OK(clnum_buffer_create(context, sizeof x, x, &data));
    posing.drops_launches = true;
    OK(clnum_run(plan, clnum_at(data, 0), clnum_at(data, 0), nullptr));
    posing.drops_launches = false;
    alarm(120);
    OK(clnum_run_host(plan, x, x));
    alarm(0);
    ck_assert_float_eq_tol(x[POINTS - 1].s[0], 1, 1e-5F);
    clnum_buffer_release(data);
    clnum_plan_release(plan);
    clnum_context_release(context);
}
END_TEST

/* The first run is held back on its queue, and the second must not take the plan's scratch before it. */
START_TEST(a_run_may_have_a_queue_of_its_own) {
    enum { POINTS = 6000 };
    clnum_context *context = context_of(NATIVE);
    cl_command_queue queues[2];
    cl_mem data[2];
    cl_event gate = clCreateUserEvent(context->opencl, nullptr), done[2];
    static cl_float2 x[POINTS];
    clnum_plan *plan;
    const clnum_fft_desc desc = {.shape = {POINTS}, .in_place = true, .options.effort = CLNUM_EFFORT_QUICK};
    OK(clnum_fft_plan(context, &desc, &plan));
    memset(x, 0, sizeof x);
    for (int i = 0; i < 2; i++) {
        queues[i] = clCreateCommandQueue(context->opencl, context->device->id,
                                         _i == i ? CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0, nullptr);
        x[0].s[0] = (float)(i + 1);
        OK(clnum_buffer_create(context, sizeof x, x, &data[i]));
        clnum_run_options options = {{i == 0, &gate, &done[i]}, .queue = queues[i]};
        OK(clnum_run(plan, clnum_at(data[i], 0), clnum_at(data[i], 0), clnum_with(&options)));
        cl_command_queue used;
        clGetEventInfo(done[i], CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &used, nullptr);
        ck_assert_ptr_eq(used, queues[i]);
    }
    OK(clnum_context_finish(context));
    usleep(100000);
    const cl_int early = state_of(done[1]);
    clSetUserEventStatus(gate, CL_COMPLETE);
    OK(clnum_plan_finish(plan));
    ck_assert_int_gt(early, CL_COMPLETE);
    for (int i = 0; i < 2; i++) {
        OK(clnum_buffer_read(context, data[i], 0, sizeof x, x));
        ck_assert_float_eq_tol(x[POINTS - 1].s[0], (float)(i + 1), 1e-5F);
        clReleaseEvent(done[i]);
        clReleaseCommandQueue(queues[i]);
    }
    const clnum_array array = {data[0], 0};
    REFUSED(
        clnum_run(plan, array, array, clnum_with(&(clnum_run_options){.queue = context_of(PORTABLE)->queue})),
        CLNUM_ERROR_ARGUMENT, "queue: it belongs to another");
    REFUSED(clnum_run(plan, array, array, clnum_with(&(clnum_run_options){.alpha.over = array})),
            CLNUM_ERROR_ARGUMENT, "only BLAS");
    REFUSED(clnum_run(plan, array, array, clnum_with(&(clnum_run_options){.reserved = {1}})),
            CLNUM_ERROR_ARGUMENT, "reserved");
    clReleaseEvent(gate);
    clnum_buffer_release(data[0]);
    clnum_buffer_release(data[1]);
    clnum_plan_release(plan);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_run_may_have_a_queue_of_its_own, 0, 3);
    tcase_add_loop_test(tests, a_run_waits_for_its_list, 0, 2);
    tcase_add_loop_test(tests, a_returned_event_has_been_flushed, 0, 2);
    tcase_add_test(tests, a_failed_run_is_not_waited_for);
    tcase_add_test(tests, a_dropped_launch_does_not_stall_the_next);
}
