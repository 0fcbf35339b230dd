/* Drivers that the project has not tested: new programs are checked once, and wrong ones are not used. */
#include "fft_case.h"
#include "layer.h"
#include "runtime/plan.h"

static const char cache[] = "test-cache/verdicts";

static clnum_context *untested_context(const char *header, bool keeps) {
    posing = (pose){.driver = "0.1", .header = header};
    clnum_context *context =
        new_context((clnum_context_desc){.cache_directory = cache, .no_disk_cache = !keeps});
    ck_assert(context->verifies);
    return context;
}

static clnum_status try_problem(clnum_context *context, const char *text) {
    cn_problem problem;
    clnum_plan *plan;
    OK(cn_problem_parse(text, &problem));
    const clnum_status status = cn_problem_plan(&problem, context, &plan);
    clnum_plan_release(plan);
    return status;
}

/* As if the driver's compiler were at fault. */
static const char loses_addends[] = "#undef fma\n#define fma(a, b, c) ((a) * (b))\n",
                  loses_groups[] = "#undef get_group_id\n#define get_group_id(dimension) 0\n";

START_TEST(a_miscompiled_plan_is_refused_with_the_cause) {
    static const struct {
        const char *header, *problem;
    } cases[] = {{loses_addends, "gemm:f32:40x30x20"},
                 {loses_addends, "fft:f32:dct2:15:batch=3"},
                 {loses_groups, "reduce:i32:max:50:batch=5000"}};
    clnum_context *context = untested_context(cases[_i].header, false);
    REFUSED(try_problem(context, cases[_i].problem), CLNUM_ERROR_UNSUPPORTED, "driver 0.1 of");
    clnum_context_release(context);
}
END_TEST

START_TEST(a_miscompiled_routine_writes_nothing) {
    clnum_context *context = untested_context(loses_addends, false);
    float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    cl_mem buffer;
    OK(clnum_buffer_create(context, sizeof values, values, &buffer));
    for (int call = 0; call < 2; call++)
        REFUSED(clnum_axpy(context, CLNUM_F32, clnum_real(2), clnum_vector_of(buffer, 4),
                           (clnum_vector){buffer, 4, 4, 1}, nullptr),
                CLNUM_ERROR_UNSUPPORTED, "miscompiles");
    OK(clnum_buffer_read(context, buffer, 0, sizeof values, values));
    ck_assert_float_eq(values[7], 8);
    clnum_buffer_release(buffer);
    clnum_context_release(context);
}
END_TEST

START_TEST(the_check_is_small_and_made_once) {
    const bool right = _i;
    OK(clnum_cache_clear(cache));
    for (int round = 0; round < 2; round++) {
        clnum_context *context = untested_context(right ? nullptr : loses_addends, true);
        layer_largest_buffer();
        ck_assert_int_eq(try_problem(context, "axpy:f32:100000000"),
                         right ? CLNUM_OK : CLNUM_ERROR_UNSUPPORTED);
        const size_t largest = layer_largest_buffer();
        ck_assert_uint_le(largest, round ? 0 : CN_MIB);
        ck_assert_uint_ge(largest, round ? 0 : 1);
        clnum_context_release(context);
    }
}
END_TEST

START_TEST(sound_kernels_pass_in_any_layout) {
    clnum_context *context = untested_context(nullptr, false);
    for (int i = 0; i < (is_long_run() ? 40 : 4); i++) {
        const fft_case job = random_fft_case(2000, i % 2);
        clnum_plan *plan;
        OK(job.convolution ? clnum_convolution_plan(context, &job.desc, &plan)
                           : clnum_fft_plan(context, &job.desc.fft, &plan));
        ck_assert_int_eq(cn_program_verdict(context, plan->schedule.steps), CN_RIGHT);
        clnum_plan_release(plan);
    }
    clnum_context_release(context);
}
END_TEST

START_TEST(the_setting_is_read_or_refused) {
    posing = (pose){};
    clnum_context *context;
    setenv("CLNUM_VERIFY", "Always", 1);
    context = new_context((clnum_context_desc){});
    ck_assert(context->verifies);
    clnum_context_release(context);
    posing.driver = "0.1";
    setenv("CLNUM_VERIFY", "never", 1);
    context = new_context((clnum_context_desc){});
    ck_assert(!context->verifies);
    clnum_context_release(context);
    setenv("CLNUM_VERIFY", "allways", 1);
    REFUSED(clnum_context_create(nullptr, &context), CLNUM_ERROR_ARGUMENT, "allways");
    unsetenv("CLNUM_VERIFY");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_setting_is_read_or_refused);
    tcase_add_loop_test(tests, a_miscompiled_plan_is_refused_with_the_cause, 0, 3);
    tcase_add_test(tests, a_miscompiled_routine_writes_nothing);
    tcase_add_loop_test(tests, the_check_is_small_and_made_once, 0, 2);
    tcase_add_test(tests, sound_kernels_pass_in_any_layout);
}
