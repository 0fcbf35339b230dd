/* The float product by splitting into bf16 must be as right as a plain loop of fma. */
#include "runtime/plan.h"
#include "support.h"

#include <float.h>

enum { M = 136, N = 130, DEEPEST = 1024 };
static float a[M * DEEPEST], b[DEEPEST * N], c[M * N];

/* The real matrix units if there are any, else their portable form. */
static clnum_context *splitting_context(void) {
    return context_of(
        context_of(NATIVE)->target.matrix_shapes & (CN_BF16_16X8X16 | CN_BF16_64X128X16) ? NATIVE : NVIDIA);
}

static bool was_refused;

/* The refusals of its four tiles are the last of the plan's scratch. */
static void read_refusals(const clnum_plan *plan) {
    cl_ulong refusals[4];
    OK(clnum_buffer_read(plan->context, plan->scratch, clnum_plan_scratch_bytes(plan) - sizeof refusals,
                         sizeof refusals, refusals));
    was_refused = refusals[0] || refusals[1] || refusals[2] || refusals[3];
}

static void multiply(size_t k) {
    clnum_plan *plan;
    OK(clnum_gemm_plan(splitting_context(),
                       &(clnum_gemm_desc){CLNUM_F32, M, N, k, .options.parameters = "split=1 slices=1"},
                       &plan));
    ck_assert_ptr_nonnull(strstr(clnum_plan_description(plan), "bf16 matrix units"));
    OK(clnum_gemm_run_host(plan, clnum_real(1), a, b, clnum_real(0), c));
    read_refusals(plan);
    clnum_plan_release(plan);
}

static void fill(size_t k, bool positive) {
    for (size_t i = 0; i < (M + N) * k; i++) {
        const float value = (float)random_value(CLNUM_F64).re;
        *(i < M * k ? &a[i] : &b[i - M * k]) = positive ? fabsf(value) : value;
    }
}

/* Errors count relative to each element's own magnitude. With `exact`, there must be none. */
static void compare(size_t k, bool exact) {
    multiply(k);
    long double ours = 0, theirs = 0;
    for (size_t i = 0; i < M * N; i++) {
        float plain = 0;
        long double right = 0, magnitude = 0;
        for (size_t l = 0; l < k; l++) {
            const float x = a[i % M + l * M], y = b[l + i / M * k];
            plain = fmaf(x, y, plain);
            right += (long double)x * y;
            magnitude += fabsl((long double)x * y);
        }
        const long double allowed =
            exact ? 0 : (long double)(k + 8) * (FLT_EPSILON / 2 * magnitude + 0x1p-149L);
        if (isnan(plain) ? !isnan(c[i]) : isinf(plain) ? c[i] != plain : !(fabsl(c[i] - right) <= allowed))
            ck_abort_msg("element %zu is %a, but a plain loop gives %a", i, c[i], plain);
        if (isfinite(plain) && magnitude > 0) {
            ours += powl((c[i] - right) / magnitude, 2);
            theirs += powl((plain - right) / magnitude, 2);
        }
    }
    if (is_long_run())
        printf("k = %zu: error %.3Lg, of a plain loop %.3Lg\n", k, sqrtl(ours / M / N),
               sqrtl(theirs / M / N));
    ck_assert_ldouble_le(sqrtl(ours), 1.5L * sqrtl(theirs));
}

START_TEST(signed_and_positive_data) {
    const size_t k = _i < 2 ? 64 : DEEPEST;
    fill(k, _i % 2);
    compare(k, false);
}
END_TEST

START_TEST(rows_columns_and_depths_of_very_different_scale) {
    fill(96, false);
    for (size_t l = 0; l < 96; l++) {
        const int shift = (int)random_below(40);
        for (size_t i = 0; i < M; i++)
            a[i + l * M] = ldexpf(a[i + l * M], (int)(i % 61) - 40 + shift);
        for (size_t j = 0; j < N; j++)
            b[l + j * 96] = ldexpf(b[l + j * 96], (int)(j % 53) - 20 - (_i ? shift : 0));
    }
    compare(96, false);
}
END_TEST

START_TEST(extremes) {
    static const float values[] = {FLT_MAX,          0x1.fep126F,      -FLT_MIN,
                                   0x1.fffffep-101F, 0x1.fffffep-100F, 0x1p-140F,
                                   INFINITY,         -INFINITY,        NAN};
    const float value = values[_i];
    fill(64, false);
    if (fabsf(value) < 1) {
        /* One row holds nothing larger, and the other factor is so large that it matters. */
        for (size_t l = 0; l < 64; l++)
            a[129 + l * M] = copysignf(value, a[l * M]);
        for (size_t i = 0; i < 64 * N; i++)
            b[i] *= 0x1p60F;
    } else {
        a[129 + 7 * M] = b[9 + 20 * 64] = value;
        b[7] = 0;
    }
    compare(64, false);
    ck_assert(isfinite(value) || was_refused);
}
END_TEST

START_TEST(data_that_decays_to_zero_stays_on_the_matrix_units) {
    for (int l = 0; l < M; l++)
        for (int i = 0; i < M; i++)
            a[i + l * M] = b[l + i * M] = expf(-(float)((i - l) * (i - l)) / 40);
    compare(M, false);
    ck_assert(!was_refused);
}
END_TEST

START_TEST(a_slab_of_too_wide_a_range_is_refused) {
    fill(64, false);
    a[0] = 0x1p70F;
    for (size_t l = 0; l < 64; l++)
        a[1 + l * M] *= 0x1p-115F;
    compare(64, false);
    ck_assert(was_refused);
}
END_TEST

START_TEST(the_identity_and_small_integers_are_exact) {
    fill(M, false);
    for (size_t i = 0; i < M * M; i++)
        a[i] = _i == 2 ? (float)random_below(601) - 300 : _i == 1 ? a[i] : (float)(i % (M + 1) == 0);
    for (size_t i = 0; i < M * N; i++)
        b[i] = _i == 2 ? (float)random_below(601) - 300 : _i == 0 ? b[i] : (float)(i % (M + 1) == 0);
    compare(M, true);
}
END_TEST

START_TEST(complex_data_batches_slices_and_panels) {
    check_problem(splitting_context(), "gemm:cf32:130x140x70:op=CT:batch=2:split=1:slices=2");
    check_problem(splitting_context(), "gemm:f32:300x270x290:batch=2:split=1:slices=1:panel=200");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, signed_and_positive_data, 0, 4);
    tcase_add_loop_test(tests, rows_columns_and_depths_of_very_different_scale, 0, 2);
    tcase_add_loop_test(tests, extremes, 0, 9);
    tcase_add_test(tests, data_that_decays_to_zero_stays_on_the_matrix_units);
    tcase_add_test(tests, a_slab_of_too_wide_a_range_is_refused);
    tcase_add_loop_test(tests, the_identity_and_small_integers_are_exact, 0, 3);
    tcase_add_test(tests, complex_data_batches_slices_and_panels);
}
