/* What the defaults of an FFT descriptor do beside what the caller said, and the manual's recipes. */
#include "support.h"

#include <complex.h>

static void run(clnum_fft_desc desc, const void *input, void *output) {
    clnum_plan *plan;
    desc.precision = CLNUM_F64;
    desc.options.effort = CLNUM_EFFORT_QUICK;
    OK(clnum_fft_plan(context_of(NATIVE), &desc, &plan));
    OK(clnum_run_host(plan, input, output));
    clnum_plan_release(plan);
}

static clnum_status try_plan(clnum_convolution_desc desc, bool convolution) {
    clnum_plan *plan;
    const clnum_status status = convolution ? clnum_convolution_plan(context_of(NATIVE), &desc, &plan)
                                            : clnum_fft_plan(context_of(NATIVE), &desc.fft, &plan);
    clnum_plan_release(plan);
    return status;
}

#define ASSERT_NEAR(got, right) ck_assert_double_eq_tol(cabs((double complex)(got) - (right)), 0, 1e-12)

/* Each line is constant, so its spectrum is its sum and then zeros. */
START_TEST(the_middle_axis_keeps_its_place) {
    const bool in_place = _i;
    double complex x[2][3][4], y[2][3][4];
    for (size_t i = 0; i < 24; i++)
        x[i / 12][i / 4 % 3][i % 4] = (double)(i - i % 12 + i % 4);
    clnum_fft_desc desc = {
        .shape = {3}, .batch = {2, 4}, .input = {.strides = {4}, .batch_strides = {12, 1}}};
    if (in_place)
        desc.in_place = true;
    else
        desc.output = desc.input;
    run(desc, x, in_place ? x : y);
    for (size_t i = 0; i < 24; i++)
        ASSERT_NEAR((in_place ? x : y)[i / 12][i / 4 % 3][i % 4], i / 4 % 3 ? 0 : 3.0 * (double)i);
}
END_TEST

START_TEST(real_rows_in_place_keep_their_pitch) {
    double rows[2][10] = {{1, 1, 1, 1, [9] = 7}, {2, 2, 2, 2, [9] = 7}};
    clnum_fft_desc desc = {.shape = {4},
                           .batch = {2},
                           .kind = CLNUM_R2C,
                           .in_place = true,
                           .input = {{1}, .batch_strides = {10}}};
    run(desc, rows, rows);
    for (size_t i = 0; i < 20; i++)
        ASSERT_NEAR(rows[i / 10][i % 10], i == 0 ? 4 : i == 10 ? 8 : i % 10 == 9 ? 7 : 0);
    desc.kind = CLNUM_C2R;
    desc.input.batch_strides[0] = 5;
    run(desc, rows, rows);
    for (size_t i = 0; i < 8; i++)
        ASSERT_NEAR(rows[i / 4][i % 4], i < 4 ? 4 : 8);

    desc.kind = CLNUM_R2C;
    desc.input.batch_strides[0] = 7;
    REFUSED(try_plan((clnum_convolution_desc){.fft = desc}, false), CLNUM_ERROR_ARGUMENT, "output: give");
    desc.input = (clnum_fft_layout){{2}, .batch_strides = {1}};
    REFUSED(try_plan((clnum_convolution_desc){.fft = desc}, false), CLNUM_ERROR_ARGUMENT, "output: give");
}
END_TEST

START_TEST(split_data_in_place_stays_split) {
    double real[4] = {1, 1, 1, 1}, imaginary[4] = {2, 2, 2, 2};
    clnum_plan *plan;
    const clnum_fft_desc desc = {
        CLNUM_F64, {4}, .in_place = true, .input.split = true, .options.effort = CLNUM_EFFORT_QUICK};
    OK(clnum_fft_plan(context_of(NATIVE), &desc, &plan));
    REFUSED(clnum_run_host(plan, real, real), CLNUM_ERROR_ARGUMENT, "clnum_fft_run_host");
    OK(clnum_fft_run_host(plan,
                          &(clnum_fft_host_arrays){real, real, imaginary, .output_imaginary = imaginary}));
    clnum_plan_release(plan);
    for (size_t k = 0; k < 4; k++)
        ASSERT_NEAR(real[k] + imaginary[k] * I, k ? 0 : 4 + 8 * I);
}
END_TEST

START_TEST(zero_can_be_meant) {
    double complex x[4] = {1, 2, 3, 4}, y[4] = {7, 7, 7, 7};
    run((clnum_fft_desc){.shape = {4}, .batch = {clnum_count(0)}}, x, y);
    run((clnum_fft_desc){.shape = {4}, .batch = {3, clnum_count(0), 2}, .in_place = true}, nullptr, nullptr);
    ASSERT_NEAR(y[0], 7);
    run((clnum_fft_desc){.shape = {4}, .batch = {clnum_count(1)}, .scale = clnum_amount(2)}, x, y);
    ASSERT_NEAR(y[0], 20);
    run((clnum_fft_desc){.shape = {4}, .scale = clnum_amount(0)}, x, y);
    ASSERT_NEAR(y[0], 0);
    ck_assert(!signbit(creal(y[0])));
    run((clnum_fft_desc){.shape = {4}, .input.strides = {clnum_stride(0)}}, x, y);
    for (size_t k = 0; k < 4; k++)
        ASSERT_NEAR(y[k], k ? 0 : 4);

    clnum_plan *plan;
    const clnum_fft_desc tuned = {
        .shape = {4}, .batch = {clnum_count(0)}, .options.effort = CLNUM_EFFORT_TUNE};
    OK(clnum_fft_plan(context_of(NATIVE), &tuned, &plan));
    clnum_plan_release(plan);
    clnum_context *context = new_context((clnum_context_desc){.cache_bytes = clnum_count(0)});
    ck_assert_str_eq(context->disk.directory, "");
    clnum_context_release(context);
}
END_TEST

START_TEST(an_axis_of_no_elements_is_refused) {
    const size_t none = clnum_count(0);
    REFUSED(try_plan((clnum_convolution_desc){.fft.shape = {4, none}}, false), CLNUM_ERROR_ARGUMENT,
            "shape[1]: an axis needs");
    REFUSED(try_plan((clnum_convolution_desc){.fft.shape = {4}, .input_shape = {none}}, true),
            CLNUM_ERROR_ARGUMENT, "input_shape[0]: 0 is not");
    REFUSED(try_plan((clnum_convolution_desc){.fft.shape = {4}, .output_shape = {none}}, true),
            CLNUM_ERROR_ARGUMENT, "output_shape[0]: 0 is not");
    REFUSED(try_plan((clnum_convolution_desc){.fft = {.shape = {4}, .batch = {0, 2}}}, false),
            CLNUM_ERROR_ARGUMENT, "clnum_count");
}
END_TEST

START_TEST(a_host_run_passes_a_filter) {
    const double complex x[4] = {1, 2, 3, 4}, shift_by_two[4] = {1, -1, 1, -1};
    double complex y[4];
    clnum_plan *plan;
    const clnum_convolution_desc desc = {.fft = {CLNUM_F64, {4}, .options.effort = CLNUM_EFFORT_QUICK}};
    OK(clnum_convolution_plan(context_of(NATIVE), &desc, &plan));
    REFUSED(clnum_run_host(plan, x, y), CLNUM_ERROR_ARGUMENT, "clnum_fft_run_host");
    OK(clnum_fft_run_host(plan, &(clnum_fft_host_arrays){x, y, .filter = shift_by_two}));
    clnum_plan_release(plan);
    for (size_t i = 0; i < 4; i++)
        ASSERT_NEAR(y[i], x[(i + 2) % 4]);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, the_middle_axis_keeps_its_place, 0, 2);
    tcase_add_test(tests, real_rows_in_place_keep_their_pitch);
    tcase_add_test(tests, split_data_in_place_stays_split);
    tcase_add_test(tests, zero_can_be_meant);
    tcase_add_test(tests, an_axis_of_no_elements_is_refused);
    tcase_add_test(tests, a_host_run_passes_a_filter);
}
