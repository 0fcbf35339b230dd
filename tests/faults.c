/* Fails each allocation, and each of the OpenCL calls below, in turn while an operation is planned and run.
 * The linker puts these wrappers between the library and the real functions. */
#include "support.h"

#include <malloc.h>

static _Thread_local long countdown;

static bool fails_now(void) {
    return countdown > 0 && --countdown == 0;
}

static void *no_object(cl_int *code) {
    if (code)
        *code = CL_OUT_OF_RESOURCES;
    return NULL;
}

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names
#define FAILING(type, name, parameters, arguments, failure)                                                  \
    type __real_##name parameters;                                                                           \
    type __wrap_##name parameters;                                                                           \
    type __wrap_##name parameters {                                                                          \
        return fails_now() ? failure : __real_##name arguments;                                              \
    }

// clang-format off
FAILING(cl_mem, clCreateBuffer, (cl_context a, cl_mem_flags b, size_t c, void *d, cl_int *code),
        (a, b, c, d, code), no_object(code))
FAILING(cl_kernel, clCreateKernel, (cl_program a, const char *b, cl_int *code), (a, b, code), no_object(code))
FAILING(cl_program, clCreateProgramWithSource, (cl_context a, cl_uint b, const char **c, const size_t *d, cl_int *code),
        (a, b, c, d, code), no_object(code))
FAILING(cl_int, clEnqueueNDRangeKernel, (cl_command_queue a, cl_kernel b, cl_uint c, const size_t *d,
        const size_t *e, const size_t *f, cl_uint g, const cl_event *h, cl_event *i),
        (a, b, c, d, e, f, g, h, i), CL_OUT_OF_RESOURCES)
FAILING(cl_int, clSetKernelArg, (cl_kernel a, cl_uint b, size_t c, const void *d), (a, b, c, d), CL_OUT_OF_RESOURCES)
FAILING(cl_int, clGetMemObjectInfo, (cl_mem a, cl_mem_info b, size_t c, void *d, size_t *e),
        (a, b, c, d, e), CL_OUT_OF_RESOURCES)
FAILING(cl_int, clRetainKernel, (cl_kernel a), (a), CL_OUT_OF_RESOURCES)
FAILING(void *, malloc, (size_t a), (a), NULL)
FAILING(void *, calloc, (size_t a, size_t b), (a, b), NULL)
FAILING(void *, realloc, (void *a, size_t b), (a, b), NULL)
FAILING(void *, reallocarray, (void *a, size_t b, size_t c), (a, b, c), NULL)
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)

/* Returns whether the fault was reached. */
static bool run_with_fault(clnum_context *context, const cn_problem *problem, const clnum_array *arrays,
                           long fault) {
    clnum_plan *plan = NULL;
    cn_set_message("%s", "");
    countdown = fault;
    clnum_status status = problem->methods->plan(problem, context, &plan);
    if (status == CLNUM_OK)
        status = problem->methods->run(problem, context, plan, arrays);
    const bool reached = countdown == 0;
    countdown = 0;
    clnum_plan_release(plan);
    OK(clnum_context_finish(context));
    ck_assert_msg(status == CLNUM_OK || (reached && *clnum_error_message()), "%s: fault %ld: %s",
                  problem->text, fault, clnum_error_message());
    return reached;
}

START_TEST(a_failure_is_reported_and_leaves_the_context_whole) {
    static const char *const texts[] = {"fft:f32:r2c:6x74:quick", "gemm:f32:20x30x600:slices=2",
                                        "trsm:f32:40x9",          "nrm2:f32:100000",
                                        "scan:i32:sum:100000",    "select:i32:10000"};
    clnum_context *context = context_of(NATIVE);
    cn_problem problem;
    clnum_array arrays[CN_MAX_ARRAYS] = {{0}};
    OK(cn_problem_parse(texts[_i], &problem));
    for (size_t i = 0; i < problem.array_count; i++)
        OK(clnum_buffer_create(context, problem.arrays[i].count * cn_types[problem.arrays[i].type].bytes,
                               NULL, &arrays[i].buffer));
    size_t settled = 0;
    for (int sweep = 0; sweep < 6; sweep++) {
        long faults = 1;
        while (run_with_fault(context, &problem, arrays, faults))
            faults++;
        ck_assert_int_gt(faults, 10);
        settled = sweep == 1 ? mallinfo2().uordblks : settled;
    }
    ck_assert_uint_le(mallinfo2().uordblks, settled + 64 * CN_KIB);
    for (size_t i = 0; i < problem.array_count; i++)
        clnum_buffer_release(arrays[i].buffer);
    check_problem(context, texts[_i]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_failure_is_reported_and_leaves_the_context_whole, 0, 6);
}
