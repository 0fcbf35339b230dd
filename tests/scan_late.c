/* Look-back without a guarantee of progress: groups that stand in for late tiles. */
#include "support.h"

/* Three levels of the smallest tiles that have room for them, of 128 x 4 floats. */
static constexpr size_t LENGTH = 1100 * 512 + 77;
#define SMALL_TILES "threads=128 chunks=1 "

static clnum_plan *plan_scan(clnum_scan_desc desc, const char *parameters) {
    desc.length = LENGTH;
    desc.options.parameters = parameters;
    clnum_plan *plan;
    OK(clnum_scan_plan(context_of(PORTABLE), &desc, &plan));
    ck_assert_ptr_nonnull(strstr(clnum_plan_description(plan), "launches: 1\n"));
    return plan;
}

static void scan_in_place(clnum_plan *plan, guarded *data) {
    guarded_upload(data);
    OK(clnum_run(plan, data->array, data->array, nullptr));
    OK(clnum_plan_finish(plan));
    guarded_download(data);
}

static void discard(guarded *data) {
    for (size_t i = 0; i < LENGTH; i++)
        guarded_take(data, (ptrdiff_t)i);
    guarded_finish(data, "the scanned array");
}

/* A compiler may fuse the map with the sum, and must do so alike for whoever computes a total. The runs have
 * different data, so that a total from an earlier one would show. */
START_TEST(floats_have_the_same_bits_whoever_computes_a_total) {
    const clnum_scan_desc desc = {CLNUM_F32, .map = "accumulator map(item x, long index) { return x * x; }"};
    clnum_plan *waiting = plan_scan(desc, SMALL_TILES "patience=1000000"),
               *standing_in = plan_scan(desc, SMALL_TILES "patience=0");
    guarded data = guarded_create(context_of(PORTABLE), CLNUM_F32, 0, LENGTH - 1);
    unsigned char *expected = malloc(data.bytes);
    for (int run = 0; run < 3; run++) {
        long double sum = 0;
        for (size_t i = 0; i < LENGTH; i++)
            sum += powl(guarded_set(&data, (ptrdiff_t)i, random_value(CLNUM_F32)).re, 2);
        scan_in_place(waiting, &data);
        memcpy(expected, data.after, data.bytes);
        scan_in_place(standing_in, &data);
        ck_assert(memcmp(expected, data.after, data.bytes) == 0);
        ck_assert(fabsl(guarded_take(&data, LENGTH - 1).re / sum - 1) < 1e-6);
    }
    free(expected);
    discard(&data);
    clnum_plan_release(waiting);
    clnum_plan_release(standing_in);
}
END_TEST

/* Groups race here, so it takes many runs to meet a tile that is overwritten as it is read. */
START_TEST(a_total_never_comes_from_overwritten_input) {
    clnum_plan *plan = plan_scan((clnum_scan_desc){.type = CLNUM_I32}, SMALL_TILES "patience=1");
    guarded data = guarded_create(context_of(PORTABLE), CLNUM_I32, 0, LENGTH - 1);
    for (size_t i = 0; i < LENGTH; i++)
        guarded_set(&data, (ptrdiff_t)i, (cn_complex){1, 0});
    for (int run = 0; run < 500; run++) {
        scan_in_place(plan, &data);
        const cl_int *sums = (cl_int *)(data.after + ((unsigned char *)guarded_at(&data, 0) - data.before));
        for (size_t i = 0; i < LENGTH; i++)
            if (sums[i] != (cl_int)i + 1)
                ck_abort_msg("run %d: output %zu is %d", run, i, sums[i]);
    }
    discard(&data);
    clnum_plan_release(plan);
}
END_TEST

START_TEST(every_kind_of_state_can_be_late) {
    static const char *const problems[] = {"select:i16:40000",
                                           "scan:f64:sum:40000:segment=700:exclusive:inplace",
                                           "reduce:f32:max:40000:segment=9",
                                           "scan:cf64:custom:40000",
                                           "scan:u8:argmax:70000",
                                           "scan:i32:sum:900:batch=50",
                                           "select:f32:200000:partition"};
    for (size_t i = 0; i < (is_long_run() ? CN_COUNT(problems) : 1); i++) {
        char text[128];
        snprintf(text, sizeof text, "%s:threads=64:chunks=1:patience=0", problems[i]);
        check_problem(context_of(PORTABLE), text);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, floats_have_the_same_bits_whoever_computes_a_total);
    tcase_add_test(tests, every_kind_of_state_can_be_late);
    if (is_long_run())
        tcase_add_test(tests, a_total_never_comes_from_overwritten_input);
}
