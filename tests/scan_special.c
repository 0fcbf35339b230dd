/* Callers' operators, selection, and what float results promise. */
#include "support.h"

/* Not commutative, of a size that is no power of two, and it notices anything but inputs and the identity. */
typedef struct range {
    cl_int first, end, broken;
} range;

static const char ranges[] = "typedef struct { int first, end, broken; } accumulator;\n"
                             "accumulator identity(void) { return (accumulator){-1, -1, 0}; }\n"
                             "accumulator combine(accumulator a, accumulator b) {\n"
                             "    return a.first == -1 ? b : b.first == -1 ? a : (accumulator){a.first, "
                             "b.end, a.broken | b.broken | (a.end != b.first)};\n"
                             "}";

static clnum_status run_on_host(clnum_context *context, const clnum_scan_desc *desc, bool reduction,
                                const void *input, void *output) {
    clnum_plan *plan;
    CN_TRY((reduction ? clnum_reduce_plan : clnum_scan_plan)(context, desc, &plan));
    const size_t bytes = clnum_plan_scratch_bytes(plan);
    void *dirt = memset(malloc(bytes + 1), 0x5a, bytes);
    cl_mem scratch;
    OK(clnum_buffer_create(context, bytes, dirt, &scratch));
    free(dirt);
    OK(clnum_plan_set_scratch(plan, scratch));
    const clnum_status status = clnum_run_host(plan, input, output);
    clnum_buffer_release(scratch);
    clnum_plan_release(plan);
    return status;
}

START_TEST(an_operator_that_is_not_commutative) {
    enum { N = 50021 };
    static range values[N];
    for (cl_int i = 0; i < N; i++)
        values[i] = (range){i, i + 1, 0};
    const clnum_scan_desc desc = {
        .op = CLNUM_CUSTOM, .length = N, .source = ranges, .accumulator_bytes = sizeof(range)};
    range total = {0};
    OK(run_on_host(context_of(_i), &desc, true, values, &total));
    ck_assert(total.first == 0 && total.end == N && !total.broken);
    OK(run_on_host(context_of(_i), &desc, false, values, values));
    for (cl_int i = 0; i < N; i++)
        if (values[i].first != 0 || values[i].end != i + 1 || values[i].broken)
            ck_abort_msg("prefix %d is wrong", i);
}
END_TEST

START_TEST(maps_and_their_errors) {
    clnum_context *context = context_of(NATIVE);
    clnum_scan_desc desc = {
        CLNUM_I16, .length = 2, .accumulator = CLNUM_F64, .item_bytes = 4,
        .map = "typedef short2 item; accumulator map(item x, long i) { return x.x * x.y + 0.5 * i; }"};
    double total = 0;
    OK(run_on_host(context, &desc, true, (cl_short[]){2, 3, -4, 5}, &total));
    ck_assert_double_eq(total, -13.5);
    desc.item_bytes = 2;
    REFUSED(run_on_host(context, &desc, true, NULL, NULL), CLNUM_ERROR_BUILD, "item_bytes_is_not_the_size");
    desc.map = "unheard_of;";
    REFUSED(run_on_host(context, &desc, true, NULL, NULL), CLNUM_ERROR_BUILD, "error");
    REFUSED(run_on_host(context, &(clnum_scan_desc){.op = CLNUM_XOR}, true, NULL, NULL), CLNUM_ERROR_ARGUMENT,
            "CLNUM_XOR does not apply to f32");
    REFUSED(run_on_host(context, &(clnum_scan_desc){.accumulator = CLNUM_I8}, true, NULL, NULL),
            CLNUM_ERROR_ARGUMENT, "cannot hold");
}
END_TEST

START_TEST(wrong_return_types) {
    static const struct {
        clnum_scan_desc desc;
        const char *words;
    } cases[] = {{{CLNUM_CF32, .map = "float map(item x, long i) { return x.x; }"}, "map_must_return"},
                 {{CLNUM_F32, .accumulator = CLNUM_I32, .map = "float map(item x, long i) { return x; }"},
                  "map_must_return"},
                 {{.op = CLNUM_CUSTOM,
                   .accumulator_bytes = 8,
                   .source = "typedef float2 accumulator; float identity(void) { return 1; }"
                             "float2 combine(float2 a, float2 b) { return a * b; }"},
                  "identity_must_return"},
                 {{.op = CLNUM_CUSTOM,
                   .accumulator_bytes = 4,
                   .source = "typedef float accumulator; float identity(void) { return 0; }"
                             "int combine(float a, float b) { return a + b; }"},
                  "combine_must_return"}};
    for (size_t i = 0; i < CN_COUNT(cases); i++)
        REFUSED(run_on_host(context_of(NATIVE), &cases[i].desc, true, nullptr, nullptr), CLNUM_ERROR_BUILD,
                cases[i].words);
}
END_TEST

/* Every name here but the agreed ones is also a function, type, macro or variable of the templates. */
#define CLASHING_HELPERS                                                                                     \
    "#define THREADS 3\n#define total 2\n#define OPERATOR_MIN 1\n"                                           \
    "typedef struct state { int join, present; } partial;\n"                                                 \
    "enum { LANE = OPERATOR_MIN, CHUNK };\n"                                                                 \
    "constant int result = THREADS;\n"                                                                       \
    "int merge(partial source) { return source.join + source.present; }\n"                                   \
    "int conjugate(int INLINE) { return merge((partial){INLINE, result - CHUNK - LANE}); }\n"                \
    "int scan(int term) { return conjugate(term) * total; }\n"                                               \
    "int reduce(int nothing) { return scan(nothing) / total; }\n"

START_TEST(callers_may_use_the_names_of_the_library) {
    const clnum_scan_desc desc = {
        CLNUM_I32,
        CLNUM_CUSTOM,
        3,
        .accumulator_bytes = sizeof(cl_int),
        .source = CLASHING_HELPERS "typedef int accumulator; int identity(void) { return 0; }"
                                   "int combine(int a, int b) { return reduce(a + b); }",
        .map = "int finish(int x) { return scan(x); } int map(item x, int index) { return finish(x); }"};
    const cl_int values[] = {1, 2, 3};
    cl_int sums[3] = {};
    OK(run_on_host(context_of(_i), &desc, false, values, sums));
    ck_assert(sums[0] == 2 && sums[1] == 6 && sums[2] == 12);
    const clnum_scan_desc built_in = {CLNUM_I32, CLNUM_MAX, 3,
                                      .map = CLASHING_HELPERS
                                      "accumulator map(item x, long index) { return scan(x); }"};
    OK(run_on_host(context_of(_i), &built_in, true, values, sums));
    ck_assert_int_eq(sums[0], 6);
}
END_TEST

START_TEST(infinities_and_nan) {
    float values[10], least = 0;
    for (size_t i = 0; i < CN_COUNT(values); i++)
        values[i] = INFINITY;
    for (cl_ulong right = 0, index = 1; right < 8; right += 4) {
        OK(run_on_host(context_of(_i), &(clnum_scan_desc){.op = CLNUM_MIN, .length = 10}, true, values,
                       &least));
        OK(run_on_host(context_of(_i), &(clnum_scan_desc){.op = CLNUM_ARGMIN, .length = 10}, true, values,
                       &index));
        ck_assert(index == right && (right ? isnan(least) : least == INFINITY));
        values[4] = values[8] = NAN;
        values[2] = values[6] = -INFINITY;
    }
}
END_TEST

START_TEST(float_sums_do_not_drift) {
    const size_t n = 1 << 25;
    float *values = malloc(n * sizeof *values), total = 0;
    for (int tenths = 0; tenths < 2; tenths++) {
        const float term = tenths ? 0.1F : 1;
        for (size_t i = 0; i < n; i++)
            values[i] = term;
        OK(run_on_host(context_of(_i), &(clnum_scan_desc){.length = n}, true, values, &total));
        ck_assert_double_le(fabs(total / (term * (double)n) - 1), tenths * 41 * 0x1p-24);
        OK(run_on_host(context_of(_i), &(clnum_scan_desc){.length = n}, false, values, values));
        for (size_t i = 0; i < n; i += 997)
            if (!(fabs(values[i] / (term * (double)(i + 1)) - 1) <= 41 * 0x1p-24))
                ck_abort_msg("prefix %zu is %g", i, values[i]);
    }
    free(values);
}
END_TEST

START_TEST(every_run_gives_the_same_bits) {
    clnum_context *context = context_of(_i);
    const size_t n = 250000, runs = context->device->type & CL_DEVICE_TYPE_GPU ? 1000 : 100;
    guarded in = guarded_create(context, CLNUM_F64, 0, (ptrdiff_t)n),
            out = guarded_create(context, CLNUM_F64, 0, (ptrdiff_t)n);
    for (size_t i = 0; i < n; i++)
        guarded_set(&in, (ptrdiff_t)i, (cn_complex){0.1, 0});
    guarded_upload(&in);
    cl_mem offsets;
    clnum_plan *plan;
    OK(clnum_buffer_create(context, 16, (cl_ulong[]){0, n}, &offsets));
    OK(clnum_scan_plan(
        context, &(clnum_scan_desc){CLNUM_F64, .length = n, .segments = CLNUM_BY_OFFSETS, .segment_count = 1},
        &plan));
    for (size_t run = 0; run < runs; run++) {
        OK(clnum_scan_run(plan, &(clnum_scan_arrays){in.array, out.array, .marks = {offsets, 0}}, NULL));
        guarded_download(&out);
        if (run == 0)
            memcpy(out.before, out.after, out.bytes);
        ck_assert(memcmp(out.before, out.after, out.bytes) == 0);
    }
    ck_assert_ldouble_eq_tol(guarded_get(&out, (ptrdiff_t)n - 1).re, 25000, 1e-10);
    clnum_plan_release(plan);
    clnum_buffer_release(offsets);
    guarded_download(&in);
    guarded_finish(&in, "input");
    guarded_finish(&out, "output");
}
END_TEST

static float pairwise_sum(const float *values, size_t n) {
    const size_t half = cn_power_below(n - 1);
    return n == 1 ? *values : pairwise_sum(values, half) + pairwise_sum(values + half, n - half);
}

START_TEST(the_reproducible_sum_is_one_fixed_tree) {
    enum { N = 300007 };
    static float values[N];
    for (size_t i = 0; i < N; i++)
        values[i] = ldexpf((float)random_value(CLNUM_F32).re, (int)random_below(20));
    for (size_t n = N; n > 0; n /= 23) {
        float total = 0;
        const clnum_scan_desc desc = {
            .length = n, .reproducible = true, .options.parameters = _i == NVIDIA ? "threads=64" : NULL};
        OK(run_on_host(context_of(_i), &desc, true, values + N - n, &total));
        ck_assert_float_eq(total, pairwise_sum(values + N - n, n));
    }
}
END_TEST

static void check_selection(clnum_context *context, clnum_select_desc desc) {
    const size_t words = desc.item_bytes ? desc.item_bytes / 4 : 1, n = desc.length,
                 rarity = 1 + random_below(5);
    guarded in = guarded_create(context, CLNUM_I32, 0, (ptrdiff_t)(n * words)),
            out = guarded_create(context, CLNUM_I32, 0, (ptrdiff_t)(n * words));
    guarded flags = guarded_create(context, CLNUM_U8, 0, (ptrdiff_t)n),
            count = guarded_create(context, CLNUM_U64, 0, 1);
    in.array.offset -= in.array.offset % words;
    out.array.offset -= out.array.offset % words;
    for (size_t i = 0; i < n * words; i++) {
        const cn_complex value = guarded_set(&in, (ptrdiff_t)i, random_value(CLNUM_I32));
        guarded_set(&flags, (ptrdiff_t)(i / words),
                    (cn_complex){desc.predicate ? value.re > 0 && i % 3 : one_in(rarity) << i % 8, 0});
    }
    guarded *const all[] = {&in, &out, &flags, &count};
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_upload(all[i]);
    clnum_plan *plan;
    OK(clnum_select_plan(context, &desc, &plan));
    OK(clnum_scan_run(plan,
                      &(clnum_scan_arrays){{in.array.buffer, in.array.offset / words},
                                           {out.array.buffer, out.array.offset / words},
                                           flags.array,
                                           .count = count.array},
                      NULL));
    clnum_plan_release(plan);
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_download(all[i]);
    ptrdiff_t position = 0;
    for (int kept = 1; kept >= !desc.partition; kept--) {
        for (size_t i = 0; i < n * words; i++)
            if ((guarded_get(&flags, (ptrdiff_t)(i / words)).re != 0) == kept &&
                guarded_take(&out, position++).re != guarded_get(&in, (ptrdiff_t)i).re)
                ck_abort_msg("of %zu elements, word %td is wrong", n, position - 1);
        ck_assert(!kept || guarded_take(&count, 0).re * words == position);
    }
    for (size_t i = 0; i < CN_COUNT(all); i++)
        guarded_finish(all[i], "an array of the selection");
}

START_TEST(selection_and_partition) {
    static const size_t lengths[] = {0, 1, 40959, 40960, 40961};
    /* Whatever is not zero keeps an element. */
    static const char predicate[] =
        CLASHING_HELPERS "float keep(item x, long index) { return x > 0 && reduce(index % 3) ? 0.5f : 0; }";
    for (size_t i = 0; i < CN_COUNT(lengths); i++) {
        const clnum_plan_options options = {
            .parameters = context_of(_i)->target.vector_cores ? NULL : "threads=64 chunks=1"};
        check_selection(context_of(_i), (clnum_select_desc){CLNUM_I32, lengths[i],
                                                            .partition = _i == PORTABLE, .options = options});
        check_selection(context_of(_i), (clnum_select_desc){CLNUM_I32, lengths[i], _i != PORTABLE, predicate,
                                                            .options = options});
    }
    check_selection(context_of(_i), (clnum_select_desc){.length = 3001, .item_bytes = 12});
}
END_TEST

void add_tests(TCase *tests) {
    ADD_FOR_FAMILIES(tests, an_operator_that_is_not_commutative);
    tcase_add_test(tests, maps_and_their_errors);
    tcase_add_test(tests, wrong_return_types);
    tcase_add_loop_test(tests, callers_may_use_the_names_of_the_library, NATIVE, PORTABLE + 1);
    tcase_add_loop_test(tests, infinities_and_nan, NATIVE, PORTABLE + 1);
    ADD_FOR_FAMILIES(tests, float_sums_do_not_drift);
    ADD_FOR_FAMILIES(tests, every_run_gives_the_same_bits);
    ADD_FOR_FAMILIES(tests, the_reproducible_sum_is_one_fixed_tree);
    ADD_FOR_FAMILIES(tests, selection_and_partition);
}
