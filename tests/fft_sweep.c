/* Thousands of transforms through quick plans, which compile once. */
#include "fft_case.h"

START_TEST(every_length_to_2048) {
    const clnum_fft_kind kind = (clnum_fft_kind)_i;
    for (size_t n = kind == CLNUM_DCT1 ? 2 : 1; n <= 2048; n++)
        check_fft(context_of(NATIVE), (clnum_fft_desc){.precision = one_in(2) ? CLNUM_F32 : CLNUM_F64,
                                                       .shape = {n},
                                                       .batch = {1 + 64 / n},
                                                       .kind = kind,
                                                       .inverse = kind == CLNUM_C2C && one_in(2),
                                                       .options.effort = CLNUM_EFFORT_QUICK});
}
END_TEST

START_TEST(random_ranks_layouts_and_options) {
    for (int i = 0; i < 1500; i++) {
        fft_case job = random_fft_case(i % 50 ? 1000 : 50000, i % 4 == 0);
        job.desc.fft.options.effort = CLNUM_EFFORT_QUICK;
        job.desc.fft.precision = _i == NATIVE ? job.desc.fft.precision : CLNUM_F32;
        job.hooks = false; /* each hook is another kernel */
        /* CPU runtimes take minutes to compile this kernel for larger groups, which Oclgrind tests. */
        char parameters[128];
        snprintf(parameters, sizeof parameters, "threads=%d %s",
                 context_of(_i)->device->type == CL_DEVICE_TYPE_CPU,
                 job.desc.fft.options.parameters ? job.desc.fft.options.parameters : "");
        job.desc.fft.options.parameters = parameters;
        check_fft_case(context_of(_i), job);
    }
}
END_TEST

static void transform(size_t n, const double *input, double *output) {
    clnum_plan *plan;
    OK(clnum_fft_plan(context_of(NATIVE),
                      &(clnum_fft_desc){CLNUM_F64, {n}, .options.effort = CLNUM_EFFORT_QUICK}, &plan));
    OK(clnum_run_host(plan, input, output));
    clnum_plan_release(plan);
}

/* The spectrum of a x(j - 1) + impulse(j) is a w^k X(k) + 1. */
START_TEST(impulse_linearity_and_shift) {
    static const size_t lengths[] = {2, 64, 1000, 1009, 30030};
    const size_t n = lengths[_i];
    double *x = calloc(8 * n, sizeof *x), *y = x + 2 * n, *of_x = y + 2 * n, *of_y = of_x + 2 * n;
    for (size_t i = 0; i < 2 * n; i++) {
        x[i] = (double)random_value(CLNUM_F64).re;
        y[(i + 2) % (2 * n)] = 3 * x[i];
    }
    y[0] += 1;
    transform(n, x, of_x);
    transform(n, y, of_y);
    for (size_t k = 0; k < n; k++) {
        const cn_complex shifted =
            cn_complex_product(cn_exact_root(k, n), (cn_complex){3 * of_x[2 * k], 3 * of_x[2 * k + 1]});
        const double miss = (double)distance_between(shifted, (cn_complex){of_y[2 * k] - 1, of_y[2 * k + 1]});
        ck_assert_double_le(miss, 2e-14 * sqrt((double)n));
    }
    free(x);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_length_to_2048, CLNUM_C2C, CLNUM_DST4 + 1);
    tcase_add_loop_test(tests, random_ranks_layouts_and_options, NATIVE, PORTABLE + 1);
    tcase_add_loop_test(tests, impulse_linearity_and_shift, 0, 5);
}
