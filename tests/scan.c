/* Scans and reductions against a loop. */
#include "support.h"

static cn_complex combined(const clnum_scan_desc *desc, cn_complex a, cn_complex b) {
    if (desc->op != CLNUM_SUM)
        return (desc->op == CLNUM_MIN) == (b.re < a.re) ? b : a;
    if (cn_types[desc->type].floating)
        return (cn_complex){a.re + b.re, 0};
    uint64_t bits[2] = {0};
    cn_element_store(desc->type, a, &bits[0]);
    cn_element_store(desc->type, b, &bits[1]);
    return cn_element_value(desc->type, &(uint64_t){bits[0] + bits[1]});
}

static void check_scan(clnum_context *context, clnum_scan_desc desc, bool reduction) {
    guarded in = guarded_create(context, desc.type, 0, (ptrdiff_t)desc.length),
            out = guarded_create(context, desc.type, 0, (ptrdiff_t)desc.length + 1);
    for (size_t i = 0; i < desc.length; i++)
        guarded_set(&in, (ptrdiff_t)i, random_value(desc.type));
    guarded_upload(&in);
    guarded_upload(&out);
    clnum_plan *plan;
    OK((reduction ? clnum_reduce_plan : clnum_scan_plan)(context, &desc, &plan));
    for (int run = 0; run < 2; run++)
        OK(clnum_run(plan, in.array, out.array, NULL));
    clnum_plan_release(plan);
    guarded_download(&in);
    guarded_download(&out);
    const bool exact = desc.op != CLNUM_SUM || !cn_types[desc.type].floating;
    const double unit = exact ? 0 : (16 + log2((double)desc.length + 1)) * cn_unit_roundoff(desc.type);
    cn_complex state = {0, 0};
    long double magnitude = 0;
    for (size_t done = 0; done <= desc.length; done++) {
        const bool shown = reduction ? done == desc.length : done != (desc.exclusive ? desc.length : 0);
        if (shown && !(distance_between(guarded_take(&out, reduction ? 0 : (ptrdiff_t)done - !desc.exclusive),
                                        state) <= unit * magnitude))
            ck_abort_msg("%s, operator %d, length %zu: wrong after %zu", cn_types[desc.type].name, desc.op,
                         desc.length, done);
        const cn_complex value = guarded_get(&in, (ptrdiff_t)done);
        state = done ? combined(&desc, state, value) : value;
        magnitude += fabsl(value.re);
    }
    guarded_finish(&in, "input");
    guarded_finish(&out, "output");
}

START_TEST(lengths_around_tile_boundaries) {
    static const clnum_scan_desc kinds[] = {
        {.type = CLNUM_I32}, {.type = CLNUM_F64, .exclusive = true}, {.type = CLNUM_U64, .op = CLNUM_MAX}};
    static const size_t edges[] = {1, 32, 256, 8192, 8192 * 9};
    for (size_t i = 0; i < CN_COUNT(kinds) * CN_COUNT(edges) * 3; i++) {
        clnum_scan_desc desc = kinds[i % 3];
        desc.length = edges[i / 9] + i / 3 % 3 - (desc.op == CLNUM_SUM);
        desc.options.parameters = _i == NATIVE ? NULL : "threads=128 chunks=1";
        check_scan(context_of(_i), desc, false);
        desc.exclusive = false;
        desc.options.parameters = NULL;
        check_scan(context_of(_i), desc, true);
    }
}
END_TEST

START_TEST(float_sums_do_not_drift) {
    const size_t n = 1 << 25;
    float *values = malloc(n * sizeof *values), total = 0;
    for (size_t i = 0; i < n; i++)
        values[i] = 1;
    clnum_plan *plans[2];
    OK(clnum_reduce_plan(context_of(_i), &(clnum_scan_desc){.length = n}, &plans[0]));
    OK(clnum_scan_plan(context_of(_i), &(clnum_scan_desc){.length = n}, &plans[1]));
    OK(clnum_run_host(plans[0], values, &total));
    OK(clnum_run_host(plans[1], values, values));
    ck_assert_float_eq(total, 33554432);
    ck_assert_float_eq_tol(values[n - 1], 33554432, 41 * 2);
    free(values);
    clnum_plan_release(plans[0]);
    clnum_plan_release(plans[1]);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_FOR_FAMILIES(tests, lengths_around_tile_boundaries);
    ADD_FOR_FAMILIES(tests, float_sums_do_not_drift);
}
