/* Devices, contexts, buffers, events, threads and errors. */
#include "runtime/device.h"
#include "support.h"

#include <malloc.h>

/* A scan of this many takes several launches unless groups may wait for each other. */
enum { LENGTH = 100000, BYTES = LENGTH * sizeof(cl_int), THREADS = 16 };
static const clnum_scan_desc long_scan = {.type = CLNUM_I32, .length = LENGTH};

static cl_mem constant_buffer(clnum_context *context, cl_int value) {
    cl_int *values = malloc(BYTES);
    for (size_t i = 0; i < LENGTH; i++)
        values[i] = value;
    cl_mem buffer = NULL;
    clnum_buffer_create(context, BYTES, values, &buffer);
    free(values);
    return buffer;
}

/* Releases the buffer. */
static cl_int last_of(clnum_context *context, cl_mem buffer) {
    cl_int last = 0;
    clnum_buffer_read(context, buffer, BYTES - sizeof last, sizeof last, &last);
    clnum_buffer_release(buffer);
    return last;
}

static clnum_plan *scan_plan(clnum_context *context) {
    clnum_plan *plan = NULL;
    clnum_scan_plan(context, &long_scan, &plan);
    return plan;
}

static cl_int scan_constant(clnum_context *context, clnum_plan *plan, cl_int value) {
    cl_mem buffer = constant_buffer(context, value);
    clnum_run(plan, clnum_at(buffer, 0), clnum_at(buffer, 0), NULL);
    return last_of(context, buffer);
}

START_TEST(devices_are_chosen_by_index_type_and_name) {
    clnum_inventory *inventory;
    size_t index;
    OK(clnum_inventory_create(&inventory));
    OK(clnum_inventory_choose(inventory, inventory->devices[0]->name, &index));
    ck_assert_uint_eq(index, 0);
    OK(clnum_inventory_choose(inventory, "0", &index));
    ck_assert_uint_eq(index, 0);
    const cl_device_type type = inventory->devices[0]->type & CL_DEVICE_TYPE_GPU;
    OK(clnum_inventory_choose(inventory, type ? "GPU" : "cpu", &index));
    ck_assert_uint_eq(inventory->devices[index]->type & CL_DEVICE_TYPE_GPU, type);
    REFUSED(clnum_inventory_choose(inventory, "abacus", &index), CLNUM_ERROR_NO_DEVICE, "abacus");
    clnum_inventory_release(inventory);
    clnum_context *context;
    REFUSED(clnum_context_create(&(clnum_context_desc){.kernels = "fast"}, &context), CLNUM_ERROR_ARGUMENT,
            "fast");
}
END_TEST

static const char *const rank_variables[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                             "MV2_COMM_WORLD_LOCAL_RANK",
                                             "MPI_LOCALRANKID",
                                             "PALS_LOCAL_RANKID",
                                             "PMI_LOCAL_RANK",
                                             "FLUX_TASK_LOCAL_ID",
                                             "SLURM_LOCALID"};

START_TEST(ranks_take_turns_on_the_gpus) {
    const clnum_device_info cpu = {.type = CL_DEVICE_TYPE_CPU, .name = "host"},
                            gpu = {.type = CL_DEVICE_TYPE_GPU, .name = "card"};
    const clnum_inventory node = {1, 3, NULL, (const clnum_device_info *[]){&gpu, &cpu, &gpu}};
    const char *variable = rank_variables[_i];
    for (char rank[] = "0"; *rank < '4'; ++*rank) {
        size_t index;
        setenv(variable, rank, 1);
        OK(clnum_inventory_choose(&node, "gpu", &index));
        ck_assert_uint_eq(index, *rank % 2 ? 2 : 0);
        OK(clnum_inventory_choose(&node, "0", &index));
        ck_assert_uint_eq(index, 0);
    }
    unsetenv(variable);
}
END_TEST

START_TEST(a_usable_cpu_beats_an_unusable_gpu) {
    const clnum_device_info cpu = {.type = CL_DEVICE_TYPE_CPU, .name = "host"},
                            gpu = {.type = CL_DEVICE_TYPE_GPU, .name = "card", .shortcoming = "it is old"};
    const clnum_inventory node = {1, 2, NULL, (const clnum_device_info *[]){&gpu, &cpu}};
    size_t index;
    OK(clnum_inventory_choose(&node, "", &index));
    ck_assert_uint_eq(index, 1);
    REFUSED(clnum_inventory_choose(&node, "gpu", &index), CLNUM_ERROR_UNSUPPORTED,
            "card cannot be used: it is old");
}
END_TEST

START_TEST(fp64_is_detected_in_each_form) {
    ck_assert_int_eq(cn_detect_fp64("cl_amd_fp64 cl_khr_fp64", 1), CLNUM_FP64_KHR);
    ck_assert_int_eq(cn_detect_fp64("cl_khr_icd cl_amd_fp64", 0), CLNUM_FP64_AMD);
    ck_assert_int_eq(cn_detect_fp64("", CL_FP_FMA), CLNUM_FP64_CORE);
    ck_assert_int_eq(cn_detect_fp64("cl_khr_fp64_atomics", 0), CLNUM_FP64_NONE);
}
END_TEST

START_TEST(sub_groups_are_detected_with_their_language) {
    static const struct {
        const char *version, *language, *extensions;
        cn_sub_groups expected;
    } devices[] = {
        {"OpenCL 1.2", "OpenCL C 1.2", "cl_intel_subgroups", {CN_INTEL_SHUFFLES, 0}},
        {"OpenCL 1.2", "OpenCL C 1.2", "cl_khr_subgroups", {}},
        {"OpenCL 2.0 ", "OpenCL C 2.0 ", "cl_khr_subgroups", {CN_SUB_GROUP_SCANS, 200}},
        {"OpenCL 3.0 r1", "OpenCL C 1.2", "cl_khr_subgroups cl_khr_subgroup_shuffle", {CN_KHR_SHUFFLES, 300}},
        {"OpenCL 3.0",
         "OpenCL C 3.0",
         "cl_khr_subgroup_shuffle_relative cl_khr_subgroups",
         {CN_KHR_RELATIVE_SHUFFLES, 300}},
        {"OpenCL 3.0 CUDA", "OpenCL C 1.2", "cl_khr_fp64", {}}};
    for (size_t i = 0; i < CN_COUNT(devices); i++) {
        const cn_sub_groups found =
            cn_detect_sub_groups(&(clnum_device_info){.version = devices[i].version,
                                                      .language_version = devices[i].language,
                                                      .extensions = devices[i].extensions});
        ck_assert_int_eq(found.calls, devices[i].expected.calls);
        ck_assert_uint_eq(found.c_version, devices[i].expected.c_version);
    }
}
END_TEST

START_TEST(buffers_map_and_refuse_bad_ranges) {
    clnum_context *context = context_of(NATIVE);
    cl_mem buffer = constant_buffer(context, 3), huge;
    void *mapped;
    OK(clnum_buffer_map(context, buffer, BYTES - 4, 4, &mapped));
    *(cl_int *)mapped += 4;
    OK(clnum_buffer_unmap(context, buffer, mapped));
    REFUSED(clnum_buffer_write(context, buffer, BYTES - 3, 4, "four"), CLNUM_ERROR_ARGUMENT, "do not fit");
    REFUSED(clnum_buffer_create(context, SIZE_MAX, NULL, &huge), CLNUM_ERROR_MEMORY, "limit");
    ck_assert_int_eq(last_of(context, buffer), 7);
}
END_TEST

START_TEST(callers_build_their_own_kernels) {
    clnum_context *context = context_of(NATIVE);
    cl_kernel kernel;
    REFUSED(clnum_kernel_build(context, CLNUM_F32, "kernel void f(void) { nonsense; }", "f", &kernel),
            CLNUM_ERROR_BUILD, "nonsense");
    char noisy[2000] = "";
    for (int line = 0; line < 15; line++)
        snprintf(noisy + strlen(noisy), 100, "void function_%d(void) { unknown_%d; }\n", line, line);
    REFUSED(clnum_kernel_build(context, CLNUM_F32, noisy, "f", &kernel), CLNUM_ERROR_BUILD, "unknown_14");
    const char *source = "kernel void size(global int *x) { x[get_global_id(0)] = sizeof(real2); }";
    REFUSED(clnum_kernel_build(context, CLNUM_F64, source, "other", &kernel), CLNUM_ERROR_ARGUMENT, "other");
    OK(clnum_kernel_build(context, CLNUM_F64, source, "size", &kernel));
    cl_mem buffer = constant_buffer(context, 0);
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(clnum_context_queue(context), kernel, 1, NULL, &(size_t){LENGTH}, NULL, 0, NULL,
                           NULL);
    ck_assert_int_eq(last_of(context, buffer), 16);
    clReleaseKernel(kernel);
}
END_TEST

/* With portable primitives. The second time, the count of finished groups stays one short. */
START_TEST(the_self_test_notices_a_group_that_stalls) {
    enum { ITEMS = 128, GROUPS = 6 };
    clnum_context *context = context_of(PORTABLE);
    cl_uint data[ITEMS + 3] = {[ITEMS + 1] = _i ? CL_UINT_MAX : 0};
    for (cl_uint i = 0; i < ITEMS; i++)
        data[i] = i;
    cl_kernel kernel;
    cl_mem buffer;
    OK(clnum_kernel_build(context, CLNUM_U32,
                          "#define TESTS_PRIMITIVES 1\n#define WAITS 1\n"
                          "#define PASSED 0x600d\n#define THREADS 128\n#define LOCAL_BYTES 4096\n"
                          "#include \"common/common.cl\"\n#include \"arch/self_test.cl\"",
                          "test_primitives", &kernel));
    OK(clnum_buffer_create(context, sizeof data, data, &buffer));
    clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer);
    clEnqueueNDRangeKernel(context->queue, kernel, 1, nullptr, &(size_t){ITEMS * GROUPS}, &(size_t){ITEMS}, 0,
                           nullptr, nullptr);
    OK(clnum_buffer_read(context, buffer, 0, sizeof data, data));
    ck_assert_uint_eq(data[ITEMS - 1], _i ? 0 : 0x600d);
    clnum_buffer_release(buffer);
    clReleaseKernel(kernel);
}
END_TEST

START_TEST(foreign_and_short_arguments_write_nothing) {
    clnum_context *context = context_of(NATIVE), *other = context_of(PORTABLE);
    clnum_plan *plan = scan_plan(context);
    const clnum_array own = {constant_buffer(context, 1), 0}, foreign = {constant_buffer(other, 1), 0};
    cl_event event;
    clEnqueueMarkerWithWaitList(clnum_context_queue(other), 0, NULL, &event);
    REFUSED(clnum_run(plan, foreign, own, NULL), CLNUM_ERROR_ARGUMENT,
            "input: the buffer belongs to another");
    REFUSED(clnum_run(plan, own, own, &(clnum_events){1, &event, NULL}), CLNUM_ERROR_ARGUMENT,
            "wait[0] belongs");
    REFUSED(clnum_run(plan, own, clnum_at(own.buffer, 1), NULL), CLNUM_ERROR_ARGUMENT,
            "output: the buffer is too short");
    REFUSED(clnum_run(plan, own, clnum_at(NULL, 0), NULL), CLNUM_ERROR_ARGUMENT, "NULL");
    REFUSED(clnum_run(NULL, own, own, NULL), CLNUM_ERROR_ARGUMENT, "plan");
    ck_assert_int_eq(last_of(context, own.buffer), 1);
    ck_assert_int_eq(last_of(other, foreign.buffer), 1);
    clReleaseEvent(event);
    clnum_plan_release(plan);
}
END_TEST

START_TEST(contexts_come_and_go) {
    for (cl_int i = 1; i <= 2; i++) {
        clnum_context *context = new_context((clnum_context_desc){0});
        clnum_plan *plan = scan_plan(context);
        clnum_context_release(context); /* the plan keeps it alive */
        ck_assert_int_eq(scan_constant(context, plan, i), LENGTH * (intmax_t)i);
        clnum_plan_release(plan);
    }
}
END_TEST

START_TEST(events_order_an_out_of_order_queue) {
    clnum_context *owner = context_of(NATIVE);
    cl_command_queue queue =
        clCreateCommandQueue(owner->opencl, owner->device->id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    clnum_context *context = new_context((clnum_context_desc){.queue = queue});
    clnum_plan *plan = scan_plan(context);
    cl_event gate = clCreateUserEvent(owner->opencl, NULL), done[4];
    cl_mem buffers[4];
    for (cl_int i = 0; i < 4; i++) {
        buffers[i] = constant_buffer(owner, i + 1);
        const clnum_array array = {buffers[i], 0};
        OK(clnum_run(plan, array, array, &(clnum_events){i != 2, i ? &done[i - 1] : &gate, &done[i]}));
    }
    clSetUserEventStatus(gate, CL_COMPLETE);
    for (cl_int i = 3; i >= 0; i--) {
        clWaitForEvents(1, &done[i]);
        ck_assert_int_eq(last_of(owner, buffers[i]), LENGTH * (intmax_t)(i + 1));
        clReleaseEvent(done[i]);
    }
    clReleaseEvent(gate);
    clnum_plan_release(plan);
    clnum_context_release(context);
    clReleaseCommandQueue(queue);
}
END_TEST

typedef struct worker {
    clnum_context *context;
    clnum_plan *plan; /* NULL: make one */
    cl_int value, wrong;
} worker;

static void *work(void *argument) {
    worker *own = argument;
    clnum_plan *plan = own->plan ? own->plan : scan_plan(own->context);
    for (int i = 0; i < 20; i++)
        own->wrong += scan_constant(own->context, plan, own->value) != own->value * LENGTH;
    own->plan = plan;
    return NULL;
}

START_TEST(threads_plan_and_run_at_once) {
    clnum_context *context = new_context((clnum_context_desc){.no_disk_cache = true});
    worker workers[THREADS];
    pthread_t threads[THREADS];
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < THREADS; i++) {
            workers[i] = (worker){context, round ? workers[0].plan : NULL, i + 1, 0};
            pthread_create(&threads[i], NULL, work, &workers[i]);
        }
        for (int i = 0; i < THREADS; i++)
            pthread_join(threads[i], NULL);
        for (int i = 0; i < THREADS; i++) {
            ck_assert_int_eq(workers[i].wrong, 0);
            if ((i == 0) == round)
                clnum_plan_release(workers[i].plan);
        }
    }
    clnum_context_release(context);
}
END_TEST

START_TEST(memory_stays_flat) {
    clnum_context *context = context_of(NATIVE);
    clnum_plan *plan;
    OK(clnum_scan_plan(context, &(clnum_scan_desc){.type = CLNUM_I32, .length = 8}, &plan));
    const clnum_array array = {constant_buffer(context, 0), 0};
    size_t settled = 0;
    for (int i = 1; i <= 100000; i++) {
        cl_event done = NULL;
        OK(clnum_run(plan, array, array, &(clnum_events){.done = i % 2 ? &done : NULL}));
        if (done)
            clReleaseEvent(done);
        if (i % 100 == 0)
            OK(clnum_context_finish(context));
        settled = i == 10000 ? mallinfo2().uordblks : settled;
    }
    ck_assert_uint_le(mallinfo2().uordblks, settled + 512 * CN_KIB);
    clnum_buffer_release(array.buffer);
    clnum_plan_release(plan);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, devices_are_chosen_by_index_type_and_name);
    tcase_add_loop_test(tests, ranks_take_turns_on_the_gpus, 0, CN_COUNT(rank_variables));
    tcase_add_test(tests, a_usable_cpu_beats_an_unusable_gpu);
    tcase_add_test(tests, fp64_is_detected_in_each_form);
    tcase_add_test(tests, sub_groups_are_detected_with_their_language);
    tcase_add_test(tests, buffers_map_and_refuse_bad_ranges);
    tcase_add_test(tests, callers_build_their_own_kernels);
    tcase_add_loop_test(tests, the_self_test_notices_a_group_that_stalls, 0, 2);
    tcase_add_test(tests, foreign_and_short_arguments_write_nothing);
    tcase_add_test(tests, contexts_come_and_go);
    tcase_add_test(tests, events_order_an_out_of_order_queue);
    tcase_add_test(tests, threads_plan_and_run_at_once);
    tcase_add_test(tests, memory_stays_flat);
}
