/* Where a run's arrays may lie: on the host at any alignment, and in buffers that share memory. */
#include "support.h"

enum { N = 256, LINES = 16, ROOM = 16 * N * LINES + 256 };

static alignas(128) char host[3][ROOM];

static void fill(clnum_type type, char *array, size_t count, cn_complex value) {
    for (size_t i = 0; i < count; i++)
        cn_element_store(type, value, array + i * cn_types[type].bytes);
}

static long double miss(clnum_type type, const char *array, size_t index, cn_complex right) {
    return distance_between(cn_element_value(type, array + index * cn_types[type].bytes), right);
}

/* C aligns a complex number as it does its parts. */
START_TEST(host_arrays_may_have_any_alignment_of_c) {
    const clnum_type type = _i % 2 ? CLNUM_CF64 : CLNUM_CF32, part = cn_types[type].part;
    clnum_context *context = context_of(_i / 2);
    clnum_plan *transform, *product, *sum;
    OK(clnum_fft_plan(context, &(clnum_fft_desc){part, {N}, .batch = {LINES}}, &transform));
    OK(clnum_gemm_plan(context, &(clnum_gemm_desc){type, N, LINES, .k = LINES}, &product));
    OK(clnum_scan_plan(context, &(clnum_scan_desc){type, .length = N * LINES}, &sum));
    for (size_t skew = 0; skew < 64; skew += cn_types[part].bytes) {
        memset(host, 0, sizeof host);
        char *x = host[0] + skew, *y = host[1] + 64 - skew, *z = host[2] + skew;
        fill(type, x, N * LINES, (cn_complex){1, 2});
        OK(clnum_run_host(transform, x, y));
        ck_assert(miss(type, y, N * (LINES - 1), (cn_complex){N, 2 * N}) < 1e-3);
        OK(clnum_gemm_run_host(product, clnum_real(1), x, x, clnum_real(0), z));
        ck_assert(miss(type, z, N * LINES - 1, (cn_complex){-3 * LINES, 4 * LINES}) == 0);
        OK(clnum_run_host(sum, x, x));
        ck_assert(miss(type, x, N * LINES - 1, (cn_complex){N * LINES, 2 * N * LINES}) == 0);
        ck_assert(miss(type, x, N * LINES, (cn_complex){0, 0}) == 0);
    }
    clnum_plan_release(transform);
    clnum_plan_release(product);
    clnum_plan_release(sum);
}
END_TEST

/* The range then starts half a complex element before the arrays do. */
START_TEST(reals_in_place_may_run_backwards) {
    alignas(16) double line[10] = {0, 1, 1, 1, 1};
    clnum_plan *plan;
    const clnum_fft_desc desc = {
        CLNUM_F64, {4}, .kind = CLNUM_R2C, .in_place = true, .input.strides = {-1}, .output.strides = {1}};
    OK(clnum_fft_plan(context_of(NATIVE), &desc, &plan));
    OK(clnum_run_host(plan, line + 4, line + 4));
    clnum_plan_release(plan);
    for (size_t i = 4; i < 10; i++)
        ck_assert_double_eq(line[i], i == 4 ? 4 : 0);
}
END_TEST

START_TEST(a_misaligned_buffer_is_refused) {
    clnum_context *context = context_of(NATIVE);
    if (!(context->device->type & CL_DEVICE_TYPE_CPU))
        return;
    cl_mem buffer =
        clCreateBuffer(context->opencl, CL_MEM_USE_HOST_PTR, 16 * N * LINES, host[0] + 8, nullptr);
    const clnum_vector x = clnum_vector_of(buffer, N);
    REFUSED(clnum_scal(context, CLNUM_CF64, clnum_real(2), x, nullptr), CLNUM_ERROR_ARGUMENT,
            "aligned to 16");
    clnum_buffer_release(buffer);
}
END_TEST

static cl_mem part_of(cl_mem whole, size_t origin, size_t bytes) {
    return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, bytes},
                             nullptr);
}

START_TEST(buffers_that_share_memory_are_not_written_side_by_side) {
    enum { PAGE = 4096 };
    clnum_context *context = context_of(NATIVE);
    static float values[PAGE] = {5};
    cl_mem whole;
    OK(clnum_buffer_create(context, sizeof values, values, &whole));
    cl_mem low = part_of(whole, 0, 2 * PAGE), high = part_of(whole, 2 * PAGE, PAGE),
           across = part_of(whole, PAGE, 2 * PAGE);
    const clnum_vector source = clnum_vector_of(low, 4), end = {whole, 3 * PAGE / 4, 4, 1};
    REFUSED(clnum_copy(context, CLNUM_F32, source, end, nullptr), CLNUM_ERROR_ARGUMENT, "sub-buffer");
    REFUSED(clnum_copy(context, CLNUM_F32, end, source, nullptr), CLNUM_ERROR_ARGUMENT, "sub-buffer");
    REFUSED(clnum_copy(context, CLNUM_F32, source, clnum_vector_of(across, 4), nullptr), CLNUM_ERROR_ARGUMENT,
            "sub-buffer");
    REFUSED(clnum_copy(context, CLNUM_F32, source, (clnum_vector){low, 1, 4, 1}, nullptr),
            CLNUM_ERROR_ARGUMENT, "overlaps");
    ck_assert_ptr_null(strstr(clnum_error_message(), "plan"));
    OK(clnum_copy(context, CLNUM_F32, source, clnum_vector_of(high, 4), nullptr));
    OK(clnum_buffer_read(context, high, 0, sizeof(float), values + 1));
    ck_assert_float_eq(values[1], 5);
    const cl_mem all[] = {low, high, across, whole};
    for (size_t i = 0; i < CN_COUNT(all); i++)
        clnum_buffer_release(all[i]);
}
END_TEST

START_TEST(scratch_must_not_hold_an_array) {
    enum { LENGTH = 6000 };
    clnum_context *context = context_of(NATIVE);
    const clnum_fft_desc desc = {
        CLNUM_F64, {LENGTH}, .in_place = true, .options = {CLNUM_EFFORT_QUICK, .caller_scratch = true}};
    clnum_plan *plan;
    cl_mem buffer;
    OK(clnum_fft_plan(context, &desc, &plan));
    const size_t behind = clnum_plan_scratch_bytes(plan) / sizeof(cl_double2);
    OK(clnum_buffer_create(context, (behind + LENGTH) * sizeof(cl_double2), nullptr, &buffer));
    OK(clnum_plan_set_scratch(plan, buffer));
    REFUSED(clnum_run(plan, clnum_at(buffer, behind - 1), clnum_at(buffer, behind - 1), nullptr),
            CLNUM_ERROR_ARGUMENT, "scratch");
    OK(clnum_run(plan, clnum_at(buffer, behind), clnum_at(buffer, behind), nullptr));
    OK(clnum_plan_finish(plan));
    clnum_buffer_release(buffer);
    clnum_plan_release(plan);
}
END_TEST

START_TEST(a_plan_holds_only_its_own_scratch) {
    clnum_fft_desc desc = {CLNUM_F64, {6000}, .in_place = true, .options = {CLNUM_EFFORT_QUICK}};
    clnum_plan *owner, *borrower;
    OK(clnum_fft_plan(context_of(NATIVE), &desc, &owner));
    desc.options.caller_scratch = true;
    OK(clnum_fft_plan(context_of(NATIVE), &desc, &borrower));
    const size_t tables = clnum_plan_held_bytes(borrower), scratch = clnum_plan_scratch_bytes(owner);
    ck_assert(tables > 0 && scratch > 0);
    ck_assert_uint_eq(clnum_plan_held_bytes(owner), tables + scratch);
    cl_mem buffer;
    OK(clnum_buffer_create(context_of(NATIVE), scratch, nullptr, &buffer));
    OK(clnum_plan_set_scratch(owner, buffer));
    ck_assert_uint_eq(clnum_plan_held_bytes(owner), tables);
    clnum_buffer_release(buffer);
    clnum_plan_release(owner);
    clnum_plan_release(borrower);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, host_arrays_may_have_any_alignment_of_c, 0, is_long_run() ? 2 * FAMILIES : 2);
    tcase_add_test(tests, reals_in_place_may_run_backwards);
    tcase_add_test(tests, a_misaligned_buffer_is_refused);
    tcase_add_test(tests, buffers_that_share_memory_are_not_written_side_by_side);
    tcase_add_test(tests, scratch_must_not_hold_an_array);
    tcase_add_test(tests, a_plan_holds_only_its_own_scratch);
}
