/* Every field of the descriptors is obeyed or refused, and so are offsets on the device. */
#include "scan/scan.h"
#include "support.h"

typedef clnum_status planner(clnum_context *, const clnum_scan_desc *, clnum_plan **);

static clnum_status run_on_host(planner *make, clnum_scan_desc desc, const void *input, void *output) {
    clnum_plan *plan;
    CN_TRY(make(context_of(NATIVE), &desc, &plan));
    const clnum_status status = clnum_run_host(plan, input, output);
    clnum_plan_release(plan);
    return status;
}

static bool same_bytes(const void *a, const void *b, size_t bytes) {
    return memcmp(a, b, bytes) == 0;
}

#define SCAN(input, output, ...) run_on_host(clnum_scan_plan, (clnum_scan_desc){__VA_ARGS__}, input, output)
#define REDUCE(input, output, ...)                                                                           \
    run_on_host(clnum_reduce_plan, (clnum_scan_desc){__VA_ARGS__}, input, output)
#define REFUSES(words, ...) REFUSED(REDUCE(nullptr, nullptr, __VA_ARGS__), CLNUM_ERROR_ARGUMENT, words)
#define HOLDS(array, ...) ck_assert(same_bytes(array, (typeof(array)){__VA_ARGS__}, sizeof(array)))

START_TEST(float_accumulators) {
    cl_short shorts[1000];
    for (size_t i = 0; i < CN_COUNT(shorts); i++)
        shorts[i] = 1000;
    float sums[8] = {};
    OK(REDUCE(shorts, sums, CLNUM_I16, .length = 1000, .accumulator = CLNUM_F32));
    HOLDS(sums, 1e6F);
    const double wide[] = {1, 2, 3, 4};
    OK(SCAN(wide, sums, CLNUM_F64, .length = 4, .accumulator = CLNUM_F32));
    HOLDS(sums, 1, 3, 6, 10);
}
END_TEST

/* Values of `type` of which some come out wrong in any accumulator that is too small for the operator. */
static void store_extremes(clnum_type type, unsigned char *elements) {
    const cn_type *facts = &cn_types[type];
    const long double top = ldexpl(1, cn_random_width(type) - facts->is_signed) - 1;
    const long double values[] = {top - 1, top, facts->is_signed ? -top : 0, facts->floating ? 0.5L : 1};
    for (size_t i = 0; i < CN_COUNT(values); i++)
        cn_element_store(type, (cn_complex){values[i], facts->complex_valued}, elements + i * facts->bytes);
}

/* Whether converting keeps each of those values: exactly, or else as the result may be rounded or wrap. */
static bool conversion_is_harmless(clnum_type from, clnum_type to, clnum_operator op) {
    const cn_type *source = &cn_types[from], *target = &cn_types[to];
    if (source->complex_valued != target->complex_valued || source->floating > target->floating)
        return false;
    const bool finds_index = op == CLNUM_ARGMIN || op == CLNUM_ARGMAX;
    if (!finds_index && (target->floating || (op != CLNUM_MIN && op != CLNUM_MAX)))
        return target->floating || target->bytes >= source->bytes;
    unsigned char elements[4 * sizeof(cl_double2)], converted[sizeof(cl_double2)];
    store_extremes(from, elements);
    for (size_t i = 0; i < 4; i++) {
        const cn_complex value = cn_element_value(from, elements + i * source->bytes);
        cn_element_store(to, value, converted);
        if (cn_element_value(to, converted).re != value.re)
            return false;
    }
    return true;
}

START_TEST(every_accumulator_is_harmless_or_refused) {
    cn_target target = context_of(NATIVE)->target;
    target.fp64 = CLNUM_FP64_KHR;
    for (clnum_type from = CLNUM_F32; from <= CLNUM_U16; from++)
        for (clnum_type to = CLNUM_F32; to <= CLNUM_U16; to++)
            for (clnum_operator op = CLNUM_SUM; op < CLNUM_CUSTOM; op++) {
                const bool bitwise = op == CLNUM_AND || op == CLNUM_OR || op == CLNUM_XOR;
                const bool applies =
                    bitwise ? !cn_types[to].floating : op <= CLNUM_PRODUCT || !cn_types[to].complex_valued;
                cn_text text = {};
                cn_operator operation;
                const clnum_status status = cn_read_operator(
                    &target, &(clnum_scan_desc){from, op, .accumulator = to}, &text, &operation);
                cn_text_free(&text);
                ck_assert_msg((status == CLNUM_OK) == (applies && conversion_is_harmless(from, to, op)),
                              "%s of %s as %s: status %d", cn_operator_names[op], cn_types[from].name,
                              cn_types[to].name, status);
            }
    REFUSES("i32 cannot hold every u32", CLNUM_U32, CLNUM_MAX, .accumulator = CLNUM_I32);
}
END_TEST

START_TEST(zeros_that_are_meant) {
    const cl_int in[] = {1, 2, 3};
    cl_int out[4] = {};
    OK(SCAN(in, out, CLNUM_I32, .length = 3, .batch = clnum_count(0)));
    OK(SCAN(in, out, CLNUM_I32, .length = clnum_count(0)));
    HOLDS(out, 0);
    out[0] = 9;
    OK(REDUCE(in, out, CLNUM_I32, .length = 3, .batch = clnum_count(0)));
    HOLDS(out, 9);
    OK(REDUCE(in, out, CLNUM_I32, .length = clnum_count(0)));
    HOLDS(out, 0);
    OK(SCAN(in + 1, out, CLNUM_I32, .length = 3, .input.stride = clnum_stride(0)));
    HOLDS(out, 2, 4, 6);
    OK(REDUCE(in, out, CLNUM_I32, .length = 3, .batch = 2, .input = {1, clnum_stride(0)}, .output = {0, 3}));
    HOLDS(out, 6, 4, 6, 6);
    REFUSES("overlap", .length = 3, .batch = 2, .output = {clnum_stride(0), 3});
    REFUSES("item_bytes: 0 is not", .map = "", .item_bytes = clnum_count(0));
    REFUSES("accumulator_bytes: 0 is not", .op = CLNUM_CUSTOM, .source = "",
            .accumulator_bytes = clnum_count(0));
    clnum_plan *plan;
    REFUSED(clnum_select_plan(context_of(NATIVE), &(clnum_select_desc){.item_bytes = clnum_count(0)}, &plan),
            CLNUM_ERROR_ARGUMENT, "item_bytes: 0 is not");
    OK(clnum_select_plan(context_of(NATIVE), &(clnum_select_desc){.length = clnum_count(0)}, &plan));
    clnum_plan_release(plan);
}
END_TEST

START_TEST(fields_that_would_have_no_effect) {
    REFUSES("batch", .segments = CLNUM_BY_FLAGS, .batch = clnum_count(0));
    REFUSES("accumulator: f32 has 4 bytes", .op = CLNUM_CUSTOM, .accumulator = CLNUM_F32, .source = "",
            .accumulator_bytes = 8);
}
END_TEST

/* The recipes of doc/scan.md, on a matrix of two rows of three with a gap after each. */
START_TEST(rows_and_columns_of_a_matrix) {
    constexpr ptrdiff_t ld = 4;
    cl_int x[] = {1, 2, 3, -1, 10, 20, 30, -1}, y[8] = {}, totals[3] = {};
    OK(SCAN(x, y, CLNUM_I32, .length = 3, .batch = 2, .input = {1, ld}, .output = {1, ld}));
    HOLDS(y, 1, 3, 6, 0, 10, 30, 60, 0);
    OK(SCAN(x, y, CLNUM_I32, .length = 2, .batch = 3, .input = {ld, 1}, .output = {ld, 1}));
    HOLDS(y, 1, 2, 3, 0, 11, 22, 33, 0);
    OK(REDUCE(x, totals, CLNUM_I32, .length = 2, .batch = 3, .input = {ld, 1}));
    HOLDS(totals, 11, 22, 33);
    REFUSED(SCAN(x, x, CLNUM_I32, .length = 2, .batch = 3, .input = {ld, 1}), CLNUM_ERROR_ARGUMENT,
            "output overlaps input");
    OK(SCAN(x, x, CLNUM_I32, .length = 2, .batch = 3, .input = {ld, 1}, .output = {ld, 1}));
    HOLDS(x, 1, 2, 3, -1, 11, 22, 33, -1);
}
END_TEST

START_TEST(a_sum_of_squares_and_a_recurrence) {
    float x[] = {2, 1, 3, 4, 0.5F, -1}, squares[1];
    OK(REDUCE(x, squares, .length = 3, .map = "accumulator map(item x, long index) { return x * x; }"));
    HOLDS(squares, 14);
    OK(SCAN(x, x, .op = CLNUM_CUSTOM, .length = 3, .accumulator_bytes = sizeof(cl_float2),
            .source = "typedef float2 accumulator;"
                      "accumulator identity(void) { return (float2)(1, 0); }"
                      "accumulator combine(accumulator f, accumulator g) {"
                      "    return (float2)(f.x * g.x, f.y * g.x + g.y);"
                      "}"));
    HOLDS(x, 2, 1, 6, 7, 3, 2.5F);
}
END_TEST

enum { LENGTH = 9000, SEGMENTS = 5 };

/* With ones for input, no right result is negative, as the guarded arrays are at first. */
static clnum_status run_with_offsets(clnum_context *context, clnum_plan *plan, const cl_ulong *offsets,
                                     ptrdiff_t results) {
    guarded in = guarded_create(context, CLNUM_I32, 0, LENGTH),
            out = guarded_create(context, CLNUM_I32, 0, LENGTH),
            marks = guarded_create(context, CLNUM_U64, 0, SEGMENTS);
    for (ptrdiff_t i = 0; i < LENGTH; i++)
        guarded_set(&in, i, (cn_complex){1, 0});
    memcpy(guarded_at(&marks, 0), offsets, (SEGMENTS + 1) * sizeof *offsets);
    guarded *const all[] = {&in, &out, &marks};
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_upload(all[i]);
    OK(clnum_scan_run(plan, &(clnum_scan_arrays){in.array, out.array, .marks = marks.array}, nullptr));
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_download(all[i]);
    for (ptrdiff_t i = 0; i < results; i++)
        if (guarded_take(&out, i).re < 0)
            ck_abort_msg("result %td was not written", i);
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_finish(all[i], "an array of the scan");
    return clnum_plan_finish(plan);
}

START_TEST(bad_offsets_are_reported) {
    static const cl_ulong good[] = {5, 5, 100, 8000, 8000, LENGTH},
                          bad[][SEGMENTS + 1] = {
                              {0, 6000, 100, 7000, 50, LENGTH},
                              {LENGTH, 8000, 6000, 4000, 2000, 0},
                              {0, 1, 2, 3, 4, LENGTH + 1},
                              {0, 1000000000, 1000000001, 1000000002, 1000000003, 1000000004},
                              {UINT64_MAX, 0, 1, 2, 3, LENGTH},
                              {0, 1UL << 63, 3, 1UL << 32, 70, UINT64_MAX},
                              {0, 1, 2, 3, LENGTH, LENGTH - 1}};
    for (int reducing = 0; reducing < 2; reducing++) {
        clnum_scan_desc desc = {CLNUM_I32, .length = LENGTH, .segments = CLNUM_BY_OFFSETS,
                                .segment_count = SEGMENTS};
        planner *const make = reducing ? clnum_reduce_plan : clnum_scan_plan;
        const ptrdiff_t results = reducing ? SEGMENTS : LENGTH;
        clnum_plan *plan;
        OK(make(context_of(_i), &desc, &plan));
        for (size_t i = 0; i < CN_COUNT(bad); i++) {
            REFUSED(run_with_offsets(context_of(_i), plan, bad[i], results), CLNUM_ERROR_DATA, "marks: ");
            OK(run_with_offsets(context_of(_i), plan, good, results));
        }
        clnum_plan_release(plan);
        desc.length = 0;
        desc.segment_count = clnum_count(0);
        OK(make(context_of(_i), &desc, &plan));
        REFUSED(run_with_offsets(context_of(_i), plan, good, 0), CLNUM_ERROR_DATA, "marks: ");
        OK(run_with_offsets(context_of(_i), plan, bad[0], 0));
        clnum_plan_release(plan);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, float_accumulators);
    tcase_add_test(tests, every_accumulator_is_harmless_or_refused);
    tcase_add_test(tests, zeros_that_are_meant);
    tcase_add_test(tests, fields_that_would_have_no_effect);
    tcase_add_test(tests, rows_and_columns_of_a_matrix);
    tcase_add_test(tests, a_sum_of_squares_and_a_recurrence);
    tcase_add_loop_test(tests, bad_offsets_are_reported, 0, is_long_run() ? FAMILIES : PORTABLE + 1);
}
