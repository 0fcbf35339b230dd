/* Fails each OpenCL call and each allocation in turn. The call that meets the fault must report it, succeed
 * when it is repeated, give the same bits, and leak nothing. */
#include "layer.h"

#include <unistd.h>

/* What is made anew for each fault. */
typedef enum renewal { PLAN, CONTEXT, CONTEXT_AND_CACHE } renewal;

typedef struct trial {
    cn_problem problem;
    renewal renewed;
    clnum_context_desc desc;
    clnum_context *context;
    void *inputs[CN_MAX_ARRAYS];
    char *outputs[2]; /* without a fault, and with one */
    const char *complaint;
} trial;

static size_t bytes_of(const trial *own, size_t array) {
    return own->problem.arrays[array].count * cn_types[own->problem.arrays[array].type].bytes;
}

/* Check allocates in its assertions, so they wait until the layer has stopped. */
#define PERSIST(own, call)                                                                                   \
    do {                                                                                                     \
        cn_set_message("%s", "");                                                                            \
        if ((call) == CLNUM_OK)                                                                              \
            break;                                                                                           \
        if (!*clnum_error_message())                                                                         \
            (own)->complaint = #call " failed without a message";                                            \
        if ((call) != CLNUM_OK)                                                                              \
            ck_abort_msg("%s: %s failed again: %s", (own)->problem.text, #call, clnum_error_message());      \
    } while (0)

static clnum_status run_on_buffers(trial *own, clnum_plan *plan, const clnum_array *arrays, void *output) {
    const cn_problem *problem = &own->problem;
    for (size_t i = 0; i < problem->array_count; i++)
        CN_TRY(clnum_buffer_write(own->context, arrays[i].buffer, 0, bytes_of(own, i), own->inputs[i]));
    CN_TRY(problem->methods->run(problem, own->context, plan, arrays));
    return clnum_buffer_read(own->context, arrays[problem->output].buffer, 0, bytes_of(own, problem->output),
                             output);
}

static clnum_status run_with_events(trial *own, clnum_plan *plan, const clnum_array *arrays) {
    cl_event done[2] = {NULL};
    clnum_status status = clnum_run(plan, arrays[0], arrays[1], &(clnum_events){.done = &done[0]});
    if (status == CLNUM_OK)
        status = clnum_run(plan, arrays[0], arrays[1], &(clnum_events){1, &done[0], &done[1]});
    for (size_t i = 0; i < CN_COUNT(done) && done[i]; i++)
        clReleaseEvent(done[i]);
    return status == CLNUM_OK ? clnum_context_finish(own->context) : status;
}

static void use_further_calls(trial *own, clnum_plan *plan, const clnum_array *arrays, void *output) {
    char *source = NULL;
    PERSIST(own, clnum_plan_source(plan, &source));
    free(source);
    PERSIST(own, run_with_events(own, plan, arrays));
    PERSIST(own, clnum_run_host(plan, own->inputs[0], output));
}

static void live(trial *own, void *output) {
    const cn_problem *problem = &own->problem;
    clnum_array arrays[CN_MAX_ARRAYS] = {{0}};
    clnum_plan *plan = NULL;
    if (own->renewed != PLAN)
        PERSIST(own, clnum_context_create(&own->desc, &own->context));
    for (size_t i = 0; i < problem->array_count; i++)
        PERSIST(own, clnum_buffer_create(own->context, bytes_of(own, i), NULL, &arrays[i].buffer));
    PERSIST(own, cn_problem_plan(problem, own->context, &plan));
    if (problem->operation == CN_FFT || problem->operation == CN_REDUCE)
        use_further_calls(own, plan, arrays, output);
    PERSIST(own, run_on_buffers(own, plan, arrays, output));
    clnum_plan_release(plan);
    for (size_t i = 0; i < problem->array_count; i++)
        clnum_buffer_release(arrays[i].buffer);
    if (own->renewed != PLAN)
        clnum_context_release(own->context);
}

static void create_arrays(trial *own) {
    for (size_t i = 0; i < own->problem.array_count; i++) {
        const cn_data *data = &own->problem.arrays[i];
        char *input = own->inputs[i] = calloc(1, bytes_of(own, i));
        for (size_t at = 0; at < data->count && data->pattern.seed; at++)
            cn_element_store(data->type, cn_data_element(data, (ptrdiff_t)at),
                             input + at * cn_types[data->type].bytes);
    }
    for (size_t i = 0; i < CN_COUNT(own->outputs); i++)
        own->outputs[i] = malloc(bytes_of(own, own->problem.output));
}

static void sweep(const char *text, renewal renewed, clnum_context_desc desc) {
    trial own = {.renewed = renewed, .desc = desc};
    OK(cn_problem_parse(text, &own.problem));
    create_arrays(&own);
    const size_t bytes = bytes_of(&own, own.problem.output);
    own.context = renewed == PLAN ? new_context(desc) : NULL;
    live(&own, own.outputs[0]);
    long fault = 0;
    for (const char *call = ""; call;) {
        if (renewed == CONTEXT_AND_CACHE)
            OK(clnum_cache_clear(desc.cache_directory));
        memset(own.outputs[1], 0xff, bytes);
        const long held = layer_held();
        layer_start(++fault);
        live(&own, own.outputs[1]);
        call = layer_stop();
        if (layer_held() != held)
            own.complaint = "something leaked";
        if (memcmp(own.outputs[0], own.outputs[1], bytes) != 0)
            own.complaint = "the result is wrong";
        ck_assert_msg(!own.complaint, "%s: after fault %ld, in %s, %s", text, fault, call, own.complaint);
    }
    ck_assert_int_gt(fault, 20);
    if (renewed == PLAN)
        clnum_context_release(own.context);
    for (size_t i = 0; i < own.problem.array_count; i++)
        free(own.inputs[i]);
    free(own.outputs[0]);
    free(own.outputs[1]);
}

/* The first few are for `make check`. */
enum { QUICK_PROBLEMS = 7 };
static const char *const problems[] = {"reduce:i32:sum:300000",
                                       "fft:f32:r2c:6x74:quick",
                                       "gemm:f32:20x30x600:slices=2",
                                       "trsm:f32:140x9",
                                       "nrm2:f32:300000",
                                       "scan:i32:sum:100000",
                                       "select:i32:10000",
                                       "fft:f32:c2c:37",
                                       "fft:f64:dct2:4096:largest_tile=256",
                                       "conv:f32:r2c:64",
                                       "gemm:f32:5x7x3:batch=40",
                                       "symm:f32:30x20",
                                       "spmv:f32:40",
                                       "syr2:f32:20",
                                       "scan:f32:sum:9000:segment=9",
                                       "reduce:f32:max:300:batch=50:columns"};

START_TEST(faults_in_planning_and_running) {
    sweep(problems[_i], PLAN, (clnum_context_desc){.no_disk_cache = true});
}
END_TEST

START_TEST(faults_on_an_adopted_out_of_order_queue) {
    const clnum_context *owner = context_of(NATIVE);
    cl_command_queue queue =
        clCreateCommandQueue(owner->opencl, owner->device->id, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    sweep(problems[0], CONTEXT, (clnum_context_desc){.queue = queue});
    clReleaseCommandQueue(queue);
}
END_TEST

START_TEST(faults_with_memory_of_its_own) {
    posing = (pose){.gpu = true};
    sweep(problems[_i], PLAN, (clnum_context_desc){.no_disk_cache = true});
    posing = (pose){0};
}
END_TEST

START_TEST(faults_in_a_new_context_with_an_empty_cache) {
    char folder[] = "faults-test-XXXXXX";
    sweep("copy:f32:9", CONTEXT_AND_CACHE, (clnum_context_desc){.cache_directory = mkdtemp(folder)});
    OK(clnum_cache_clear(folder));
    rmdir(folder);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, faults_in_planning_and_running, 0,
                        is_long_run() ? CN_COUNT(problems) : QUICK_PROBLEMS);
    tcase_add_loop_test(tests, faults_with_memory_of_its_own, 0, is_long_run() ? CN_COUNT(problems) : 1);
    tcase_add_test(tests, faults_on_an_adopted_out_of_order_queue);
    tcase_add_test(tests, faults_in_a_new_context_with_an_empty_cache);
}
