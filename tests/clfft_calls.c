/* The clFFT drop-in's queues, events, temporary buffers, baking and threads. All use a transform of 4 points.
 */
#include "clfft_case.h"

#include <pthread.h>
#include <unistd.h>

typedef struct line {
    float parts[8];
} line;

/* An impulse at 1, whose transform is 1, -i, -1, i; and the same as bytes, for `widen`. */
static const line impulse = {{0, 0, 1}};
static const char narrow_impulse[] = {0, 1, 0, 0};

/* Its input is an eighth of the nominal size. */
static const char widen[] = "typedef char sample;"
                            "float2 widen(global void *input, uint at, global void *gain) {"
                            "    return (float2)(((global sample *)input)[at] * *(global float *)gain, 0); }";

static void set_gain(clfftPlanHandle plan, float gain) {
    cl_mem buffer = new_buffer(CL_MEM_READ_ONLY, sizeof gain, &gain);
    GOOD(clfftSetPlanCallback(plan, "widen", widen, 0, PRECALLBACK, &buffer, 1));
    if (!is_real_clfft())
        clnum_buffer_release(buffer);
}

static clfftPlanHandle plan_out_of_place(void) {
    const clfftPlanHandle plan = new_plan(4, 0, 0);
    GOOD(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    return plan;
}

static clfftStatus transform(clfftPlanHandle plan, clfftDirection direction, cl_mem input, cl_mem output,
                             cl_mem temporary) {
    return clfftEnqueueTransform(plan, direction, 1, the_queue(), 0, nullptr, nullptr, &input, &output,
                                 temporary);
}

/* Whether the buffer holds the impulse's transform, times `factor`. */
static bool holds(cl_command_queue queue, cl_mem buffer, clfftDirection direction, float factor) {
    const float sign = (float)direction, wanted[] = {1, 0, 0, sign, -1, 0, 0, -sign};
    line found;
    bool is_right = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof found, &found, 0, nullptr,
                                        nullptr) == CL_SUCCESS;
    for (size_t i = 0; i < CN_COUNT(wanted); i++)
        is_right = is_right && fabsf(found.parts[i] - wanted[i] * factor) < 1e-6F;
    return is_right;
}

static cl_command_queue new_queue(cl_command_queue_properties properties) {
    cl_device_id device = clnum_context_device(context_of(NATIVE))->id;
    cl_command_queue queue = clCreateCommandQueue(the_context(), device, properties, nullptr);
    return queue ? queue : clCreateCommandQueue(the_context(), device, 0, nullptr);
}

static cl_mem input, narrow_input, output;

static void create_buffers(void) {
    input = new_buffer(0, sizeof impulse, &impulse);
    narrow_input = new_buffer(CL_MEM_READ_ONLY, sizeof narrow_impulse, narrow_impulse);
    output = new_buffer(0, sizeof(line), &(line){});
}

static void release_buffers(void) {
    clnum_buffer_release(input);
    clnum_buffer_release(narrow_input);
    clnum_buffer_release(output);
}

START_TEST(a_change_is_baked_anew) {
    clfftPlanHandle plan = plan_out_of_place();
    size_t bytes;
    GOOD(clfftBakePlan(plan, 1, the_queue(), nullptr, nullptr));
    GOOD(clfftGetTmpBufSize(plan, &bytes));
    GOOD(transform(plan, CLFFT_BACKWARD, input, output, nullptr));
    ck_assert(holds(*the_queue(), output, CLFFT_BACKWARD, 0.25F));
    GOOD(clfftSetPlanBatchSize(plan, 1));
    FAILS(clfftGetTmpBufSize(plan, &bytes), CLFFT_INVALID_OPERATION, "baked");
    GOOD(transform(plan, CLFFT_FORWARD, input, output, nullptr));
    ck_assert(holds(*the_queue(), output, CLFFT_FORWARD, 1));
    GOOD(clfftGetTmpBufSize(plan, &bytes));
    GOOD(clfftSetPlanScale(plan, CLFFT_BACKWARD, 0));
    GOOD(transform(plan, CLFFT_BACKWARD, input, output, nullptr));
    GOOD(clfftDestroyPlan(&plan));
    ck_assert(holds(*the_queue(), output, CLFFT_BACKWARD, 0));
}
END_TEST

START_TEST(user_data_changes_and_copies_have_no_callbacks) {
    clfftPlanHandle plan = plan_out_of_place(), copy;
    size_t bytes;
    for (int gain = 2; gain <= 3; gain++) {
        set_gain(plan, (float)gain);
        ck_assert_int_eq(clfftGetTmpBufSize(plan, &bytes),
                         gain == 2 ? CLFFT_INVALID_OPERATION : CLFFT_SUCCESS);
        GOOD(transform(plan, CLFFT_FORWARD, narrow_input, output, nullptr));
        ck_assert(holds(*the_queue(), output, CLFFT_FORWARD, (float)gain));
    }
    GOOD(clfftCopyPlan(&copy, the_context(), plan));
    GOOD(transform(copy, CLFFT_FORWARD, input, output, nullptr));
    ck_assert(holds(*the_queue(), output, CLFFT_FORWARD, 1));
}
END_TEST

START_TEST(the_output_may_be_the_input_or_write_only) {
    const clfftPlanHandle plan = plan_out_of_place();
    cl_mem write_only = new_buffer(CL_MEM_WRITE_ONLY, sizeof(line), nullptr);
    GOOD(transform(plan, CLFFT_FORWARD, input, write_only, nullptr));
    ck_assert(holds(*the_queue(), write_only, CLFFT_FORWARD, 1));
    GOOD(transform(plan, CLFFT_FORWARD, input, input, nullptr));
    ck_assert(holds(*the_queue(), input, CLFFT_FORWARD, 1));
    clnum_buffer_release(write_only);
}
END_TEST

START_TEST(the_second_callback_sees_the_first_ones_text) {
    const clfftPlanHandle plan = plan_out_of_place();
    set_gain(plan, 1);
    GOOD(clfftSetPlanCallback(plan, "keep",
                              "void keep(global void *output, uint at, global void *none, float2 x) { "
                              "((global float2 *)output)[at] = x * (float)(sample)5; }",
                              0, POSTCALLBACK, nullptr, 0));
    GOOD(transform(plan, CLFFT_FORWARD, narrow_input, output, nullptr));
    ck_assert(holds(*the_queue(), output, CLFFT_FORWARD, 5));
}
END_TEST

START_TEST(real_transforms_ignore_the_direction) {
    const clfftPlanHandle plan = plan_out_of_place();
    GOOD(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
    GOOD(transform(plan, CLFFT_BACKWARD, input, output, nullptr));
    line found;
    OK(clnum_buffer_read(context_of(NATIVE), output, 0, sizeof found, &found));
    ck_assert(found.parts[0] == 1 && found.parts[2] == -1 && found.parts[4] == 1);
}
END_TEST

static bool stays_pending(cl_command_queue queue, cl_event event) {
    cl_int state;
    GOOD(clFlush(queue));
    usleep(100000);
    GOOD(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr));
    return state > CL_COMPLETE;
}

/* Without and with a callback, on a queue that is out of order and is not the one of the baking. */
START_TEST(a_transform_waits_and_gives_its_event) {
    const clfftPlanHandle plan = plan_out_of_place();
    if (_i)
        set_gain(plan, 1);
    GOOD(clfftBakePlan(plan, 1, the_queue(), nullptr, nullptr));
    cl_command_queue queue = new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_event gate = clCreateUserEvent(the_context(), nullptr), done;
    GOOD(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queue, 1, &gate, &done, _i ? &narrow_input : &input,
                               &output, nullptr));
    const bool has_waited = stays_pending(queue, done);
    GOOD(clSetUserEventStatus(gate, CL_COMPLETE));
    GOOD(clWaitForEvents(1, &done));
    ck_assert(has_waited && holds(*the_queue(), output, CLFFT_FORWARD, 1));
    clReleaseEvent(gate);
    clReleaseEvent(done);
    clReleaseCommandQueue(queue);
}
END_TEST

START_TEST(directions_take_turns_on_the_temporary_buffer) {
    const clfftPlanHandle plan = plan_out_of_place();
    set_gain(plan, 4);
    cl_command_queue other = new_queue(0);
    cl_mem second = new_buffer(0, sizeof(line), nullptr);
    cl_event gate = clCreateUserEvent(the_context(), nullptr), done;
    GOOD(transform(plan, CLFFT_BACKWARD, narrow_input, second, nullptr));
    ck_assert(holds(*the_queue(), second, CLFFT_BACKWARD, 1));
    GOOD(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, the_queue(), 1, &gate, nullptr, &narrow_input, &output,
                               nullptr));
    GOOD(clfftEnqueueTransform(plan, CLFFT_BACKWARD, 1, &other, 0, nullptr, &done, &narrow_input, &second,
                               nullptr));
    const bool has_waited = stays_pending(other, done);
    GOOD(clSetUserEventStatus(gate, CL_COMPLETE));
    ck_assert(holds(other, second, CLFFT_BACKWARD, 1) && holds(*the_queue(), output, CLFFT_FORWARD, 4));
    ck_assert(has_waited);
    clReleaseEvent(gate);
    clReleaseEvent(done);
    clnum_buffer_release(second);
    clReleaseCommandQueue(other);
}
END_TEST

START_TEST(a_temporary_buffer_is_used_if_it_is_long_enough) {
    const clfftPlanHandle plan = plan_out_of_place();
    set_gain(plan, 1);
    size_t bytes;
    GOOD(clfftBakePlan(plan, 0, nullptr, nullptr, nullptr));
    GOOD(clfftGetTmpBufSize(plan, &bytes));
    ck_assert_uint_eq(bytes, sizeof(line));
    line found = {};
    cl_mem temporary = new_buffer(0, bytes - (size_t)_i, &found);
    GOOD(transform(plan, CLFFT_FORWARD, narrow_input, output, temporary));
    ck_assert(holds(*the_queue(), output, CLFFT_FORWARD, 1));
    OK(clnum_buffer_read(context_of(NATIVE), temporary, 0, bytes - (size_t)_i, &found));
    ck_assert_float_eq(found.parts[2], _i ? 0 : 1);
    clnum_buffer_release(temporary);
}
END_TEST

START_TEST(an_input_is_not_taken_as_the_temporary_buffer) {
    const clfftPlanHandle plan = plan_out_of_place();
    set_gain(plan, 1);
    line found = {};
    memcpy(&found, narrow_impulse, sizeof narrow_impulse);
    cl_mem roomy = new_buffer(0, sizeof found, &found);
    for (int round = 0; round < 2; round++) {
        GOOD(transform(plan, CLFFT_FORWARD, roomy, output, roomy));
        ck_assert(holds(*the_queue(), output, CLFFT_FORWARD, 1));
    }
    clnum_buffer_release(roomy);
}
END_TEST

START_TEST(bad_calls_write_nothing) {
    const clfftPlanHandle plan = plan_out_of_place();
    clnum_context *foreign = new_context((clnum_context_desc){});
    cl_command_queue queues[] = {clnum_context_queue(foreign), *the_queue()};
    cl_event events[] = {clCreateUserEvent(clnum_context_opencl(foreign), nullptr), nullptr};
    cl_mem short_output = new_buffer(CL_MEM_WRITE_ONLY, sizeof(line) - 1, nullptr),
           read_only = new_buffer(CL_MEM_READ_ONLY, sizeof impulse, &impulse), far;
    OK(clnum_buffer_create(foreign, sizeof impulse, &impulse, &far));
#define ENQUEUE(...) clfftEnqueueTransform(plan, CLFFT_FORWARD, __VA_ARGS__, nullptr)
    FAILS(ENQUEUE(2, queues, 0, nullptr, nullptr, &input, &output), CLFFT_NOTIMPLEMENTED, "one queue");
    FAILS(ENQUEUE(0, nullptr, 0, nullptr, nullptr, &input, &output), CLFFT_INVALID_COMMAND_QUEUE, "no queue");
    FAILS(ENQUEUE(1, queues, 0, nullptr, nullptr, &input, &output), CLFFT_INVALID_CONTEXT, "queue");
    FAILS(ENQUEUE(1, the_queue(), 1, events, nullptr, &input, &output), CLFFT_INVALID_CONTEXT, "event 0");
    FAILS(ENQUEUE(1, the_queue(), 1, events + 1, nullptr, &input, &output), CLFFT_INVALID_EVENT_WAIT_LIST,
          "event 0");
    FAILS(ENQUEUE(1, the_queue(), 1, nullptr, nullptr, &input, &output), CLFFT_INVALID_EVENT_WAIT_LIST,
          "event 0");
    FAILS(ENQUEUE(1, the_queue(), 0, nullptr, nullptr, &input, nullptr), CLFFT_INVALID_MEM_OBJECT, "output");
    FAILS(transform(plan, 0, input, output, nullptr), CLFFT_INVALID_ARG_VALUE, "clfftDirection");
    FAILS(transform(plan, CLFFT_FORWARD, far, output, nullptr), CLFFT_INVALID_MEM_OBJECT, "another");
    FAILS(transform(plan, CLFFT_FORWARD, narrow_input, output, nullptr), CLFFT_INVALID_MEM_OBJECT,
          "too short");
    FAILS(transform(plan, CLFFT_FORWARD, input, short_output, nullptr), CLFFT_INVALID_MEM_OBJECT,
          "too short");
    FAILS(transform(plan, CLFFT_FORWARD, read_only, read_only, nullptr), CLFFT_INVALID_MEM_OBJECT,
          "READ_ONLY");
    GOOD(clfftSetPlanBatchSize(plan, 0));
    set_gain(plan, 1);
    GOOD(transform(plan, CLFFT_FORWARD, input, output, nullptr));
    ck_assert(holds(*the_queue(), output, CLFFT_FORWARD, 0));
    clSetUserEventStatus(events[0], CL_COMPLETE);
    clReleaseEvent(events[0]);
    clnum_buffer_release(short_output);
    clnum_buffer_release(read_only);
    clnum_buffer_release(far);
    clnum_context_release(foreign);
}
END_TEST

START_TEST(a_plan_stays_on_its_device) {
    const cl_device_partition_property singly[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
    cl_device_id devices[1024];
    cl_uint count = 0;
    cl_device_id whole = clnum_context_device(context_of(NATIVE))->id;
    clGetDeviceInfo(whole, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof count, &count, nullptr);
    if (count < 2 || clCreateSubDevices(whole, singly, CN_COUNT(devices), devices, &count) != CL_SUCCESS)
        return;
    cl_context context = clCreateContext(nullptr, 2, devices, nullptr, nullptr, nullptr);
    cl_command_queue queues[] = {clCreateCommandQueue(context, devices[0], 0, nullptr),
                                 clCreateCommandQueue(context, devices[1], 0, nullptr)};
    clfftPlanHandle plan;
    GOOD(clfftCopyPlan(&plan, context, new_plan(4, 0, 0)));
    GOOD(clfftSetPlanBatchSize(plan, 0));
    GOOD(clfftBakePlan(plan, 1, &queues[0], nullptr, nullptr));
    cl_mem data = clCreateBuffer(context, 0, sizeof(line), nullptr, nullptr);
    FAILS(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queues[1], 0, nullptr, nullptr, &data, nullptr,
                                nullptr),
          CLFFT_DEVICE_MISMATCH, "another device");
    GOOD(clfftSetPlanBatchSize(plan, 0));
    GOOD(clfftEnqueueTransform(plan, CLFFT_FORWARD, 1, &queues[1], 0, nullptr, nullptr, &data, nullptr,
                               nullptr));
    GOOD(clfftTeardown());
    clReleaseMemObject(data);
    clReleaseCommandQueue(queues[0]);
    clReleaseCommandQueue(queues[1]);
    clReleaseContext(context);
    while (count > 0)
        clReleaseDevice(devices[--count]);
}
END_TEST

typedef struct worker {
    pthread_t thread;
    clfftPlanHandle shared;
    cl_context context;
    cl_command_queue queue;
    cl_mem output;
    int right;
} worker;

enum { ROUNDS = 100 };

/* The shared plan, with its stage, between plans of the thread's own. */
static void *work(void *argument) {
    worker *own = argument;
    for (int round = 0; round < ROUNDS; round++) {
        const clfftDirection direction = round % 2 ? CLFFT_BACKWARD : CLFFT_FORWARD;
        clfftPlanHandle copy = 0;
        own->right += clfftCopyPlan(&copy, own->context, own->shared) == 0 &&
                      clfftSetPlanBatchSize(own->shared, 1) == 0 &&
                      clfftEnqueueTransform(own->shared, direction, 1, &own->queue, 0, nullptr, nullptr,
                                            &narrow_input, &own->output, nullptr) == 0 &&
                      holds(own->queue, own->output, direction, round % 2 ? 1 : 4) &&
                      clfftEnqueueTransform(copy, CLFFT_FORWARD, 1, &own->queue, 0, nullptr, nullptr, &input,
                                            &own->output, nullptr) == 0 &&
                      clfftDestroyPlan(&copy) == 0 && holds(own->queue, own->output, CLFFT_FORWARD, 1);
    }
    return nullptr;
}

START_TEST(threads_share_a_plan_and_make_their_own) {
    const clfftPlanHandle shared = plan_out_of_place();
    set_gain(shared, 4);
    worker workers[4];
    for (worker *own = workers; own < workers + CN_COUNT(workers); own++) {
        *own = (worker){.shared = shared, the_context(), new_queue(0), new_buffer(0, sizeof(line), nullptr)};
        GOOD(pthread_create(&own->thread, nullptr, work, own));
    }
    int right = 0;
    for (worker *own = workers; own < workers + CN_COUNT(workers); own++) {
        pthread_join(own->thread, nullptr);
        right += own->right;
        clnum_buffer_release(own->output);
        clReleaseCommandQueue(own->queue);
    }
    ck_assert_int_eq(right, CN_COUNT(workers) * ROUNDS);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, create_buffers, release_buffers);
    tcase_add_test(tests, user_data_changes_and_copies_have_no_callbacks);
    tcase_add_test(tests, the_output_may_be_the_input_or_write_only);
    tcase_add_loop_test(tests, a_transform_waits_and_gives_its_event, 0, 2);
    tcase_add_test(tests, the_second_callback_sees_the_first_ones_text);
    tcase_add_test(tests, real_transforms_ignore_the_direction);
    if (is_real_clfft())
        return;
    tcase_add_test(tests, a_change_is_baked_anew);
    tcase_add_test(tests, directions_take_turns_on_the_temporary_buffer);
    tcase_add_loop_test(tests, a_temporary_buffer_is_used_if_it_is_long_enough, 0, 2);
    tcase_add_test(tests, an_input_is_not_taken_as_the_temporary_buffer);
    tcase_add_test(tests, bad_calls_write_nothing);
    tcase_add_test(tests, threads_share_a_plan_and_make_their_own);
    tcase_add_test(tests, a_plan_stays_on_its_device);
}
