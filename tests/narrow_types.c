/* The 16-bit floating-point types, which are stored as such and computed as floats. */
#include "support.h"

static const clnum_type narrow[] = {CLNUM_F16, CLNUM_BF16};

/* The maximum of a line of one element is that element, widened. */
START_TEST(every_pattern_is_widened_exactly) {
    enum { PATTERNS = 1 << 16 };
    static uint16_t bits[PATTERNS];
    static float widened[PATTERNS];
    const clnum_type type = narrow[_i];
    for (size_t i = 0; i < PATTERNS; i++)
        bits[i] = (uint16_t)i;
    clnum_plan *plan;
    OK(clnum_reduce_plan(context_of(NATIVE), &(clnum_scan_desc){type, CLNUM_MAX, 1, .batch = PATTERNS},
                         &plan));
    OK(clnum_run_host(plan, bits, widened));
    clnum_plan_release(plan);
    ck_assert_float_eq(widened[type == CLNUM_F16 ? 0xc100 : 0xc020], -2.5F);
    ck_assert_float_eq(widened[1], type == CLNUM_F16 ? 0x1p-24F : 0x1p-133F);
    for (size_t i = 0; i < PATTERNS; i++) {
        const cn_complex value = cn_element_value(type, &bits[i]);
        uint16_t stored;
        cn_element_store(type, value, &stored);
        if (isnan(value.re) ? !isnan(widened[i]) : value.re != widened[i] || stored != i)
            ck_abort_msg("%#zx is %g on the device and %Lg on the host, which stores %#x", i, widened[i],
                         value.re, stored);
    }
}
END_TEST

START_TEST(sums_are_formed_in_float) {
    check_problem(context_of(_i), _i == NATIVE ? "scan:f16:sum:100003" : "scan:bf16:sum:20003:exclusive");
    check_problem(context_of(_i), _i == NATIVE ? "reduce:bf16:argmin:3000:batch=7" : "select:f16:5000");
}
END_TEST

START_TEST(what_computes_in_its_own_type_refuses_them) {
    clnum_context *context = context_of(NATIVE);
    clnum_plan *plan;
    REFUSED(clnum_fft_plan(context, &(clnum_fft_desc){CLNUM_F16, .shape = {8}}, &plan), CLNUM_ERROR_ARGUMENT,
            "precision");
    REFUSED(clnum_scan_plan(context, &(clnum_scan_desc){.length = 8, .accumulator = CLNUM_BF16}, &plan),
            CLNUM_ERROR_ARGUMENT, "accumulator: bf16");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_pattern_is_widened_exactly, 0, CN_COUNT(narrow));
    tcase_add_loop_test(tests, sums_are_formed_in_float, NATIVE, NVIDIA);
    tcase_add_test(tests, what_computes_in_its_own_type_refuses_them);
}
