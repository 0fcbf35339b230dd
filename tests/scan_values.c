/* Special values: the identity enters no result, and only neighbours are combined. */
#include "support.h"

/* The routes through the planners. Lengths span several tiles or groups. */
typedef enum layout { LINE, REPRODUCIBLE_LINE, ROWS, COLUMNS, SEGMENTS } layout;
typedef enum task { INCLUSIVE, EXCLUSIVE, REDUCTION } task;

typedef struct route {
    task task;
    layout layout;
    size_t length, lines;
} route;

static const route usual_routes[] = {{INCLUSIVE, LINE, 70002, 1}, {REDUCTION, LINE, 270002, 1}};
static const route other_routes[] = {{EXCLUSIVE, LINE, 70002, 1},    {EXCLUSIVE, COLUMNS, 4202, 3},
                                     {EXCLUSIVE, SEGMENTS, 2502, 3}, {INCLUSIVE, ROWS, 50, 90},
                                     {EXCLUSIVE, ROWS, 50, 90},      {INCLUSIVE, COLUMNS, 4202, 3},
                                     {INCLUSIVE, SEGMENTS, 2502, 3}, {REDUCTION, REPRODUCIBLE_LINE, 5002, 1},
                                     {REDUCTION, ROWS, 1002, 5},     {REDUCTION, ROWS, 6, 70},
                                     {REDUCTION, COLUMNS, 4202, 3},  {REDUCTION, SEGMENTS, 2502, 3},
                                     {REDUCTION, LINE, 1, 1},        {REDUCTION, LINE, 1 << 21, 1}};

/* A line starts with `first`, and goes on with `then` in turn. */
typedef struct series {
    clnum_scan_desc desc;
    cn_complex first, then[2];
    cn_complex of_none, of_odd, of_even; /* the results, by the number of elements */
} series;

static bool is_same(long double a, long double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void expect(const series *data, route way, const guarded *out, size_t index, size_t count) {
    const cn_complex got = guarded_take(out, (ptrdiff_t)index), right = count == 0  ? data->of_none
                                                                        : count % 2 ? data->of_odd
                                                                                    : data->of_even;
    if (!is_same(got.re, right.re) || !is_same(got.im, right.im))
        ck_abort_msg("%s, operator %d, task %d, layout %d: %zu elements give (%Lg, %Lg), not (%Lg, %Lg)",
                     cn_types[out->type].name, data->desc.op, way.task, way.layout, count, got.re, got.im,
                     right.re, right.im);
}

static size_t index_of(route way, size_t line, size_t i) {
    return way.layout == COLUMNS ? i * way.lines + line : line * way.length + i;
}

static clnum_plan *plan_route(clnum_context *context, clnum_scan_desc desc, route way) {
    desc.exclusive = way.task == EXCLUSIVE;
    desc.reproducible = way.layout == REPRODUCIBLE_LINE;
    desc.length = way.layout == SEGMENTS ? way.length * way.lines : way.length;
    desc.batch = way.layout == SEGMENTS ? 1 : way.lines;
    if (way.layout == SEGMENTS) {
        desc.segments = CLNUM_BY_OFFSETS;
        desc.segment_count = way.lines;
    } else if (way.layout == COLUMNS) {
        desc.input = (clnum_lines){(ptrdiff_t)way.lines, 1};
        desc.output = way.task == REDUCTION ? (clnum_lines){} : desc.input;
    }
    clnum_plan *plan;
    OK((way.task == REDUCTION ? clnum_reduce_plan : clnum_scan_plan)(context, &desc, &plan));
    return plan;
}

static void check_route(clnum_context *context, const series *data, route way) {
    const ptrdiff_t count = (ptrdiff_t)((way.length + 1) * way.lines);
    guarded in = guarded_create(context, data->desc.type, 0, count),
            out = guarded_create(context, data->desc.type, 0, count),
            offsets = guarded_create(context, CLNUM_U64, 0, (ptrdiff_t)way.lines);
    for (size_t line = 0; line < way.lines; line++)
        for (size_t i = 0; i < way.length; i++)
            guarded_set(&in, (ptrdiff_t)index_of(way, line, i), i ? data->then[(i - 1) % 2] : data->first);
    for (size_t line = 0; line <= way.lines; line++)
        guarded_set(&offsets, (ptrdiff_t)line, (cn_complex){line * way.length, 0});
    guarded *const all[] = {&in, &out, &offsets};
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_upload(all[i]);
    clnum_plan *plan = plan_route(context, data->desc, way);
    OK(clnum_scan_run(plan, &(clnum_scan_arrays){in.array, out.array, .marks = offsets.array}, nullptr));
    OK(clnum_plan_finish(plan));
    clnum_plan_release(plan);
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_download(all[i]);
    for (size_t line = 0; line < way.lines; line++)
        if (way.task == REDUCTION)
            expect(data, way, &out, line, way.length);
        else
            for (size_t i = 0; i < way.length; i++)
                expect(data, way, &out, index_of(way, line, i), i + (way.task == INCLUSIVE));
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_finish(all[i], "an array of the scan");
}

/* Each kernel takes seconds to build, so a short run takes only the first few of the other routes. */
static void check(int family, const series *data, size_t others) {
    for (size_t i = 0; i < CN_COUNT(usual_routes); i++)
        check_route(context_of(family), data, usual_routes[i]);
    for (size_t i = 0; i < (is_long_run() ? CN_COUNT(other_routes) : others); i++)
        check_route(context_of(family), data, other_routes[i]);
    if (is_long_run() || others)
        for (layout kind = LINE; kind <= SEGMENTS; kind++)
            if (is_long_run() || kind == LINE || kind == SEGMENTS)
                check_route(context_of(family), data, (route){REDUCTION, kind, 0, kind < ROWS ? 1 : 3});
}

static series alternating(clnum_scan_desc desc, cn_complex a, cn_complex b, cn_complex none,
                          cn_complex both) {
    return (series){desc, a, {b, a}, none, a, both};
}

START_TEST(sums_keep_the_sign_of_zero) {
    const cn_complex zero = {-0.0L, 0}, zeros = {-0.0L, -0.0L};
    check(_i, &(series){{.type = CLNUM_F32}, zero, {zero, zero}, {0, 0}, zero, zero}, _i == NATIVE ? 2 : 1);
    if (!is_long_run())
        return;
    check(_i, &(series){{.type = CLNUM_CF64}, zeros, {zeros, zeros}, {0, 0}, zeros, zeros}, 0);
    check(_i, &(series){{CLNUM_F32, .initial = &(float){-0.0F}}, zero, {zero, zero}, zero, zero, zero}, 0);
}
END_TEST

START_TEST(sums_overflow_only_where_neighbours_do) {
    const series real = alternating((clnum_scan_desc){.type = CLNUM_F32}, (cn_complex){0x1p127L, 0},
                                    (cn_complex){-0x1p127L, 0}, (cn_complex){}, (cn_complex){}),
                 both = alternating((clnum_scan_desc){.type = CLNUM_CF64}, (cn_complex){1, 0x1p1023L},
                                    (cn_complex){-1, -0x1p1023L}, (cn_complex){}, (cn_complex){});
    check(_i, &real, 0);
    if (is_long_run())
        check(_i, &both, 0);
}
END_TEST

START_TEST(products_combine_only_neighbours) {
    static const clnum_type types[] = {CLNUM_F32, CLNUM_CF32, CLNUM_F64};
    const cn_complex one = {1, 0};
    for (size_t i = 0; i < (is_long_run() ? CN_COUNT(types) : 1); i++) {
        const series data = alternating((clnum_scan_desc){types[i], .op = CLNUM_PRODUCT},
                                        (cn_complex){0x1p40L, 0}, (cn_complex){0x1p-40L, 0}, one, one);
        check(_i, &data, 0);
    }
}
END_TEST

START_TEST(a_complex_product_of_one_element_is_that_element) {
    const cn_complex infinite = {INFINITY, 1};
    const series data = {{CLNUM_CF32, .op = CLNUM_PRODUCT}, infinite, .of_none = {1, 0}, infinite};
    check_route(context_of(_i), &data, (route){REDUCTION, LINE, 1, 1});
    check_route(context_of(_i), &data, (route){EXCLUSIVE, LINE, 2, 1});
}
END_TEST

/* This identity would spoil any result that it entered. */
START_TEST(a_callers_identity_is_only_the_result_of_nothing) {
    const clnum_scan_desc desc = {CLNUM_F32, CLNUM_CUSTOM, .accumulator_bytes = sizeof(float),
                                  .source = "typedef float accumulator;"
                                            "float identity(void) { return NAN; }"
                                            "float combine(float a, float b) { return a + b; }"};
    series data =
        alternating(desc, (cn_complex){3, 0}, (cn_complex){-3, 0}, (cn_complex){NAN, 0}, (cn_complex){});
    check(_i, &data, 0);
    data.desc.initial = &(float){10};
    data.of_none.re = data.of_even.re = 10;
    data.of_odd.re = 13;
    if (is_long_run())
        check(_i, &data, 0);
}
END_TEST

START_TEST(minus_zero_is_less_than_zero) {
    const cn_complex plus = {0, 0}, minus = {-0.0L, 0};
    for (int i = 0; i < (is_long_run() ? 2 : 1); i++) {
        const bool least = (i + _i) % 2;
        const cn_complex winner = least ? minus : plus, loser = least ? plus : minus;
        series data = {{CLNUM_F32, .op = least ? CLNUM_MIN : CLNUM_MAX},
                       winner,
                       {loser, loser},
                       {least ? INFINITY : -INFINITY, 0},
                       winner,
                       winner};
        check(_i, &data, 0);
        data.first = data.of_odd = loser;
        data.then[0] = winner;
        check_route(context_of(_i), &data, (route){REDUCTION, LINE, 2, 1});
    }
}
END_TEST

void add_tests(TCase *tests) {
    const int families = is_long_run() ? FAMILIES : PORTABLE + 1,
              fewer = is_long_run() ? FAMILIES : NATIVE + 1;
    tcase_add_loop_test(tests, sums_keep_the_sign_of_zero, 0, families);
    tcase_add_loop_test(tests, sums_overflow_only_where_neighbours_do, 0, families);
    tcase_add_loop_test(tests, products_combine_only_neighbours, 0, families);
    tcase_add_loop_test(tests, a_complex_product_of_one_element_is_that_element, 0, fewer);
    tcase_add_loop_test(tests, a_callers_identity_is_only_the_result_of_nothing, 0, fewer);
    tcase_add_loop_test(tests, minus_zero_is_less_than_zero, 0, fewer);
}
