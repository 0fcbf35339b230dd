/* Batches of products: the manual's recipes, zeros that are meant, and offsets that lie on the device. */
#include "support.h"

enum { M = 5, N = 3, K = 4, LDA = 7, ITEMS = 3 };

/* Runs on host arrays of small integers, and compares with a plain loop that takes these steps through A and
 * B.
 */
static void check_batch(clnum_gemm_desc desc, clnum_layout a_steps, clnum_layout b_steps, size_t items) {
    double a[LDA * K * ITEMS], b[K * N * ITEMS], c[M * N * ITEMS];
    for (size_t i = 0; i < CN_COUNT(a); i++)
        a[i] = (double)random_below(100);
    for (size_t i = 0; i < CN_COUNT(b); i++)
        b[i] = (double)random_below(100);
    for (size_t i = 0; i < CN_COUNT(c); i++)
        c[i] = -1;
    desc.options.effort = CLNUM_EFFORT_QUICK;
    clnum_plan *plan = nullptr;
    OK(clnum_gemm_plan(context_of(NATIVE), &desc, &plan));
    OK(clnum_gemm_run_host(plan, clnum_real(1), a, b, clnum_real(0), c));
    clnum_plan_release(plan);
    for (ptrdiff_t i = 0; i < M * N * ITEMS; i++) {
        const ptrdiff_t item = i / (M * N);
        double sum = 0;
        for (ptrdiff_t l = 0; l < K; l++)
            sum +=
                a[item * a_steps.batch_stride + i % M * a_steps.row_stride + l * a_steps.column_stride] *
                b[item * b_steps.batch_stride + l * b_steps.row_stride + i / M % N * b_steps.column_stride];
        ck_assert_double_eq(c[i], (size_t)item < items ? sum : -1);
    }
}

static const clnum_layout dense_a = {1, M, M *K, false}, dense_b = {1, K, K *N, false};

START_TEST(the_recipes_of_the_manual) {
    clnum_gemm_desc desc = {.type = CLNUM_F64, .m = M, .n = N, .k = K, .batch = clnum_count(ITEMS)};
    check_batch(desc, dense_a, dense_b, ITEMS);
    desc.a = clnum_column_major(LDA);
    desc.a.batch_stride = LDA * K;
    desc.b.batch_stride = clnum_stride(0);
    check_batch(desc, (clnum_layout){1, LDA, LDA * K, false}, (clnum_layout){1, K, 0, false}, ITEMS);
}
END_TEST

START_TEST(a_zero_that_is_meant_is_no_default) {
    const size_t none = clnum_count(0);
    const ptrdiff_t still = clnum_stride(0);
    check_batch((clnum_gemm_desc){CLNUM_F64, M, N, K, .batch = 0}, dense_a, dense_b, 1);
    check_batch((clnum_gemm_desc){CLNUM_F64, M, N, K, .batch = none}, dense_a, dense_b, 0);
    check_batch((clnum_gemm_desc){CLNUM_F64, none, N, .k = K}, dense_a, dense_b, 0);
    check_batch((clnum_gemm_desc){CLNUM_F64, M, none, .k = none}, dense_a, dense_b, 0);
    check_batch(
        (clnum_gemm_desc){
            CLNUM_F64, M, N, K, {still, still, 1, false}, {1, still, still, false}, .batch = ITEMS},
        (clnum_layout){0, 0, 1, false}, (clnum_layout){1, 0, 0, false}, ITEMS);
    clnum_plan *plan = nullptr;
    REFUSED(clnum_gemm_plan(context_of(NATIVE),
                            &(clnum_gemm_desc){CLNUM_F64, M, N, K, .c.batch_stride = still, .batch = 2},
                            &plan),
            CLNUM_ERROR_ARGUMENT, "overlap");
    OK(clnum_gemm_plan(context_of(NATIVE),
                       &(clnum_gemm_desc){CLNUM_F64, M, N, K, .batch = none, .indexed = true}, &plan));
    const clnum_array nothing = {};
    OK(clnum_gemm_run_indexed(plan, clnum_real(1), nothing, nothing, clnum_real(0), nothing, nothing,
                              nullptr));
    OK(clnum_plan_finish(plan));
    clnum_plan_release(plan);
}
END_TEST

/* A, B and C of an indexed batch. Each buffer ends with the last of its matrices, and the columns of A run
 * backwards. */
enum { SLOTS = 24, BEFORE = 2 };
static const size_t sizes[3] = {M * K, K *N, M *N};
static double values[3][BEFORE + SLOTS * M * K];

static cl_ulong good_offset(size_t which, size_t slot) {
    return slot * sizes[which] + (which == 0 ? M * (K - 1) - BEFORE : 0);
}

static double product_at(size_t slot, size_t at) {
    double sum = 0;
    for (size_t l = 0; l < K; l++)
        sum += values[0][BEFORE + good_offset(0, slot) + at % M - l * M] *
               values[1][BEFORE + good_offset(1, slot) + l + at / M * K];
    return sum;
}

/* Spoils one offset of most items between the first and the last. */
static void spoil(cl_ulong offsets[SLOTS][3], bool *skipped) {
    for (size_t slot = 1; slot < 22; slot++) {
        const size_t which = slot % 3;
        const cl_ulong bad[] = {good_offset(which, SLOTS - 1) + 1,
                                1000000000,
                                1UL << 32,
                                1UL << 61,
                                1UL << 63,
                                INT64_MAX,
                                UINT64_MAX};
        offsets[slot][which] = bad[(slot - 1) / 3];
        skipped[slot] = true;
    }
    offsets[22][0] = good_offset(0, 0) - 1;
    skipped[22] = true;
}

static void check_indexed(clnum_context *context, clnum_plan *plan, bool by_rows, bool spoilt, double alpha) {
    static double result[BEFORE + SLOTS * M * N];
    cl_ulong offsets[SLOTS][3];
    bool skipped[SLOTS] = {};
    cl_mem buffers[4];
    for (size_t which = 0; which < 3; which++) {
        for (size_t i = 0; i < CN_COUNT(values[which]); i++)
            values[which][i] = (double)random_below(100);
        for (size_t slot = 0; slot < SLOTS; slot++)
            offsets[slot][which] = good_offset(which, slot);
        OK(clnum_buffer_create(context, ((which ? BEFORE : 0) + SLOTS * sizes[which]) * sizeof(double),
                               values[which], &buffers[which]));
    }
    if (spoilt)
        spoil(offsets, skipped);
    OK(clnum_buffer_create(context, sizeof offsets, offsets, &buffers[3]));
    OK(clnum_gemm_run_indexed(plan, clnum_real(alpha), clnum_at(buffers[0], BEFORE),
                              clnum_at(buffers[1], BEFORE), clnum_real(2), clnum_at(buffers[2], BEFORE),
                              clnum_at(buffers[3], 0), nullptr));
    if (spoilt)
        REFUSED(clnum_plan_finish(plan), CLNUM_ERROR_DATA, "outside its buffer");
    OK(clnum_plan_finish(plan));
    OK(clnum_buffer_read(context, buffers[2], 0, sizeof result, result));
    ck_assert(result[0] == values[2][0] && result[1] == values[2][1]);
    for (size_t i = 0; i < SLOTS * sizes[2]; i++) {
        const size_t slot = i / sizes[2], at = i % sizes[2];
        const double old = values[2][BEFORE + i];
        /* Without A and B, their offsets do not count. */
        const bool left = skipped[slot] && (alpha != 0 || slot % 3 == 2);
        ck_assert_double_eq(result[BEFORE + i],
                            left ? old
                                 : 2 * old + alpha * product_at(slot, by_rows ? at / N + at % N * M : at));
    }
    for (size_t i = 0; i < CN_COUNT(buffers); i++)
        clnum_buffer_release(buffers[i]);
}

/* Each family's tiles, and then a GPU's kernel of small products. A C by rows exchanges the factors. */
START_TEST(an_item_outside_its_buffers_is_skipped_and_reported) {
    const bool small = _i >= FAMILIES, by_rows = _i % 2;
    clnum_context *context = context_of(small ? PORTABLE + _i - FAMILIES : _i);
    const clnum_gemm_desc desc = {CLNUM_F64,
                                  M,
                                  N,
                                  K,
                                  .a = clnum_column_major(-M),
                                  .c = by_rows ? clnum_row_major(N) : clnum_column_major(M),
                                  .batch = SLOTS,
                                  .indexed = true,
                                  .options.effort = small ? CLNUM_EFFORT_DEFAULT : CLNUM_EFFORT_QUICK};
    clnum_plan *plan = nullptr;
    OK(clnum_gemm_plan(context, &desc, &plan));
    ck_assert_int_eq(strstr(clnum_plan_description(plan), "small products") != nullptr, small);
    check_indexed(context, plan, by_rows, true, 1);
    check_indexed(context, plan, by_rows, false, -3);
    check_indexed(context, plan, by_rows, true, 0);
    clnum_plan_release(plan);
}
END_TEST

START_TEST(an_indexed_plan_names_its_run_function) {
    clnum_gemm_desc desc = {
        CLNUM_F64, M, N, K, .batch = 2, .indexed = true, .options.effort = CLNUM_EFFORT_QUICK};
    const clnum_scalar one = clnum_real(1);
    const clnum_array none = {};
    clnum_plan *plan = nullptr;
    OK(clnum_gemm_plan(context_of(NATIVE), &desc, &plan));
    REFUSED(clnum_gemm_run(plan, one, none, none, one, none, nullptr), CLNUM_ERROR_ARGUMENT,
            "clnum_gemm_run_indexed");
    REFUSED(clnum_gemm_run_host(plan, one, values[0], values[1], one, values[2]), CLNUM_ERROR_ARGUMENT,
            "clnum_gemm_run_indexed");
    clnum_plan_release(plan);
    desc.indexed = false;
    OK(clnum_gemm_plan(context_of(NATIVE), &desc, &plan));
    REFUSED(clnum_gemm_run_indexed(plan, one, none, none, one, none, none, nullptr), CLNUM_ERROR_ARGUMENT,
            "not indexed");
    clnum_plan_release(plan);
    /* Neither slices nor packed copies know of offsets. */
    desc = (clnum_gemm_desc){CLNUM_F32, 128, 128, 4096, .indexed = true, .options.parameters = "slices=2"};
    REFUSED(clnum_gemm_plan(context_of(NVIDIA), &desc, &plan), CLNUM_ERROR_ARGUMENT, "slices");
    desc.options.parameters = "split=1";
    REFUSED(clnum_gemm_plan(context_of(NVIDIA), &desc, &plan), CLNUM_ERROR_ARGUMENT, "split");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_recipes_of_the_manual);
    tcase_add_test(tests, a_zero_that_is_meant_is_no_default);
    tcase_add_loop_test(tests, an_item_outside_its_buffers_is_skipped_and_reported, 0,
                        FAMILIES + (is_long_run() ? 2 : 1));
    tcase_add_test(tests, an_indexed_plan_names_its_run_function);
}
