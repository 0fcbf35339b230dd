/* The clFFT drop-in's defaults, accessors and status codes. Nothing here compiles a transform. */
#include "clfft_case.h"

static clfftStatus bake(clfftPlanHandle plan) {
    return clfftBakePlan(plan, 1, the_queue(), nullptr, nullptr);
}

/* Every setting of a plan with three axes, as numbers. */
static void expect_settings(clfftPlanHandle plan, const char *expected) {
    size_t lengths[3], in[4], out[4], batch;
    cl_float scales[2];
    cl_context context;
    cl_uint axes;
    clfftDim dim;
    clfftLayout layouts[2];
    clfftPrecision precision;
    clfftResultLocation location;
    clfftResultTransposed transposed;
    GOOD(clfftGetPlanContext(plan, &context));
    ck_assert_ptr_eq(context, the_context());
    GOOD(clfftGetPlanDim(plan, &dim, &axes));
    GOOD(clfftGetPlanLength(plan, dim, lengths));
    GOOD(clfftGetPlanBatchSize(plan, &batch));
    GOOD(clfftGetPlanInStride(plan, dim, in));
    GOOD(clfftGetPlanOutStride(plan, dim, out));
    GOOD(clfftGetPlanDistance(plan, &in[3], &out[3]));
    GOOD(clfftGetPlanScale(plan, CLFFT_FORWARD, &scales[0]));
    GOOD(clfftGetPlanScale(plan, CLFFT_BACKWARD, &scales[1]));
    GOOD(clfftGetLayout(plan, &layouts[0], &layouts[1]));
    GOOD(clfftGetPlanPrecision(plan, &precision));
    GOOD(clfftGetResultLocation(plan, &location));
    GOOD(clfftGetPlanTransposeResult(plan, &transposed));
    char text[256];
    snprintf(text, sizeof text,
             "%d %u: %zu %zu %zu %zu, in %zu %zu %zu %zu, out %zu %zu %zu %zu, scales %g %g, %d %d %d %d %d",
             dim, axes, lengths[0], lengths[1], lengths[2], batch, in[0], in[1], in[2], in[3], out[0], out[1],
             out[2], out[3], scales[0], scales[1], layouts[0], layouts[1], precision, location, transposed);
    ck_assert_str_eq(text, expected);
}

START_TEST(settings_are_kept_and_copied) {
    clfftPlanHandle plan = new_plan(2, 4, 5), copy;
    expect_settings(plan, "3 3: 2 4 5 1, in 1 2 8 40, out 1 2 8 40, scales 1 0.025, 1 1 1 1 1");
    GOOD(clfftSetPlanLength(plan, CLFFT_3D, (size_t[]){6, 7, 8}));
    GOOD(clfftSetLayout(plan, CLFFT_REAL, CLFFT_HERMITIAN_PLANAR));
    expect_settings(plan, "3 3: 6 7 8 1, in 1 2 8 40, out 1 2 8 40, scales 1 0.025, 5 4 1 1 1");
    GOOD(clfftSetPlanBatchSize(plan, 9));
    GOOD(clfftSetPlanInStride(plan, CLFFT_3D, (size_t[]){10, 11, 12}));
    GOOD(clfftSetPlanOutStride(plan, CLFFT_3D, (size_t[]){14, 15, 16}));
    GOOD(clfftSetPlanDistance(plan, 13, 17));
    GOOD(clfftSetPlanScale(plan, CLFFT_FORWARD, 18));
    GOOD(clfftSetPlanScale(plan, CLFFT_BACKWARD, 19));
    GOOD(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
    GOOD(clfftSetResultLocation(plan, CLFFT_OUTOFPLACE));
    GOOD(clfftSetPlanTransposeResult(plan, CLFFT_TRANSPOSED));
    GOOD(clfftCopyPlan(&copy, the_context(), plan));
    GOOD(clfftSetPlanDim(plan, CLFFT_1D));
    GOOD(clfftSetPlanDim(plan, CLFFT_3D));
    expect_settings(plan, "3 3: 6 0 0 9, in 10 0 0 13, out 14 0 0 17, scales 18 19, 5 4 2 2 2");
    GOOD(clfftDestroyPlan(&plan));
    expect_settings(copy, "3 3: 6 7 8 9, in 10 11 12 13, out 14 15 16 17, scales 18 19, 5 4 2 2 2");
}
END_TEST

/* No header declares it. */
clfftStatus clfftLocalMemSize(clfftPlanHandle handle, cl_ulong *bytes);

START_TEST(local_memory_is_capped) {
    cl_ulong bytes;
    GOOD(clfftLocalMemSize(new_plan(8, 0, 0), &bytes));
    ck_assert_uint_eq(bytes, cn_min(32768, clnum_context_device(context_of(NATIVE))->local_bytes));
}
END_TEST

START_TEST(version_is_clffts) {
    clfftSetupData setup = {.debugFlags = 1};
    cl_uint major, minor, patch;
    GOOD(clfftInitSetupData(&setup));
    GOOD(clfftSetup(&setup));
    GOOD(clfftGetVersion(&major, &minor, &patch));
    ck_assert(major == 2 && minor == 12 && patch == 2);
    ck_assert(setup.major == 2 && setup.minor == 12 && setup.patch == 2 && setup.debugFlags == 0);
}
END_TEST

static cl_uint references_to(cl_context context) {
    cl_uint count;
    GOOD(clGetContextInfo(context, CL_CONTEXT_REFERENCE_COUNT, sizeof count, &count, nullptr));
    return count;
}

START_TEST(plans_end_and_let_go_of_their_context) {
    const cl_uint before = references_to(the_context());
    clfftPlanHandle first = new_plan(8, 0, 0), stale = first;
    const clfftPlanHandle second = new_plan(8, 0, 0);
    ck_assert_uint_eq(references_to(the_context()), before + 2);
    GOOD(clfftDestroyPlan(&first));
    ck_assert_uint_eq(first, 0);
    ck_assert_uint_eq(references_to(the_context()), before + 1);
    FAILS(clfftDestroyPlan(&stale), CLFFT_INVALID_PLAN, "no plan");
    FAILS(bake(stale), CLFFT_INVALID_PLAN, "no plan");
    FAILS(clfftCopyPlan(&first, the_context(), stale), CLFFT_INVALID_PLAN, "no plan");
    /* The real clFFT's teardown leaves dangling handles. */
    if (is_real_clfft())
        return;
    GOOD(clfftSetPlanBatchSize(second, 0));
    GOOD(bake(second));
    GOOD(clfftTeardown());
    FAILS(clfftSetPlanBatchSize(second, 2), CLFFT_INVALID_PLAN, "no plan");
    ck_assert_uint_eq(references_to(the_context()), before);
}
END_TEST

START_TEST(bad_settings_get_clffts_codes) {
    clfftPlanHandle plan = new_plan(8, 4, 0), other;
    size_t values[] = {8, 0, 8, 8}, bytes;
    FAILS(clfftCreateDefaultPlan(&other, the_context(), CLFFT_1D, nullptr), CLFFT_INVALID_HOST_PTR, "NULL");
    FAILS(clfftCreateDefaultPlan(&other, the_context(), CLFFT_2D, values), CLFFT_INVALID_ARG_VALUE, "axis 1");
    FAILS(clfftCreateDefaultPlan(&other, the_context(), ENDDIMENSION, values), CLFFT_NOTIMPLEMENTED,
          "1 to 3");
    FAILS(clfftCreateDefaultPlan(&other, nullptr, CLFFT_1D, values), CLFFT_INVALID_CONTEXT, "NULL");
    FAILS(clfftGetTmpBufSize(plan, &bytes), CLFFT_INVALID_OPERATION, "baked");
    FAILS(clfftGetPlanLength(plan, CLFFT_3D, values), CLFFT_INVALID_ARG_INDEX, "has 2");
    FAILS(clfftGetPlanOutStride(plan, CLFFT_3D, values), CLFFT_INVALID_ARG_INDEX, "has 2");
    FAILS(clfftGetPlanInStride(plan, CLFFT_1D, nullptr), CLFFT_INVALID_HOST_PTR, "NULL");
    FAILS(clfftSetPlanInStride(plan, CLFFT_1D, nullptr), CLFFT_INVALID_HOST_PTR, "NULL");
    FAILS(clfftSetPlanDim(plan, ENDDIMENSION), CLFFT_NOTIMPLEMENTED, "1 to 3");
    FAILS(clfftSetPlanPrecision(plan, CLFFT_SINGLE_FAST), CLFFT_NOTIMPLEMENTED, "fast");
    FAILS(clfftSetPlanPrecision(plan, ENDPRECISION), CLFFT_INVALID_ARG_VALUE, "clfftPrecision");
    FAILS(clfftSetPlanScale(plan, ENDDIRECTION, 1), CLFFT_INVALID_ARG_VALUE, "clfftDirection");
    FAILS(clfftSetResultLocation(plan, ENDPLACE), CLFFT_INVALID_ARG_VALUE, "clfftResultLocation");
    FAILS(clfftSetPlanTransposeResult(plan, ENDTRANSPOSED), CLFFT_INVALID_ARG_VALUE, "clfftResultTransposed");
    FAILS(clfftSetPlanCallback(plan, "f", "", 0, PRECALLBACK, nullptr, 2), CLFFT_NOTIMPLEMENTED,
          "one buffer");
    FAILS(clfftBakePlan(plan, 2, the_queue(), nullptr, nullptr), CLFFT_NOTIMPLEMENTED, "one queue");
    FAILS(clfftBakePlan(plan, 1, the_queue(), nullptr, &bytes), CLFFT_NOTIMPLEMENTED, "notify");
    FAILS(clfftSetPlanLength(plan, CLFFT_2D, values), CLFFT_INVALID_ARG_VALUE, "axis 1");
}
END_TEST

START_TEST(layouts_pair_as_in_clfft) {
    /* A row for each input layout from 0: allowed, not implemented, or invalid. */
    static const char *const table[] = {"nnnnnni", "n++nnni", "n++nnni", "nnnnn+i",
                                        "nnnnn+i", "nnn++ni", "iiiiiii"};
    const clfftPlanHandle plan = new_plan(8, 0, 0);
    for (clfftLayout input = 0; input <= ENDLAYOUT; input++)
        for (clfftLayout output = 0; output <= ENDLAYOUT; output++)
            ck_assert_int_eq(clfftSetLayout(plan, input, output), table[input][output] == '+' ? CLFFT_SUCCESS
                                                                  : table[input][output] == 'n'
                                                                      ? CLFFT_NOTIMPLEMENTED
                                                                      : CLFFT_INVALID_ARG_VALUE);
}
END_TEST

START_TEST(contradictions_are_refused_at_baking) {
    clfftPlanHandle plan = new_plan(8, 0, 0);
    GOOD(clfftSetPlanOutStride(plan, CLFFT_1D, (size_t[]){2}));
    FAILS(bake(plan), CLFFT_INVALID_PLAN, "same strides");
    GOOD(clfftSetPlanDistance(plan = new_plan(8, 0, 0), 8, 9));
    FAILS(bake(plan), CLFFT_INVALID_PLAN, "distance");
    GOOD(clfftSetLayout(plan = new_plan(8, 0, 0), CLFFT_REAL, CLFFT_HERMITIAN_PLANAR));
    FAILS(bake(plan), CLFFT_INVALID_PLAN, "Hermitian");
    const clfftPlanHandle transposed[] = {new_plan(8, 0, 0), new_plan(8, 4, 2), new_plan(512, 1, 0),
                                          new_plan(512, 256, 0), new_plan(512, 256, 0)};
    GOOD(clfftSetPlanOutStride(transposed[3], CLFFT_2D, (size_t[]){1, 520}));
    GOOD(clfftSetLayout(transposed[4], CLFFT_REAL, CLFFT_HERMITIAN_INTERLEAVED));
    for (size_t i = 0; i < CN_COUNT(transposed); i++) {
        GOOD(clfftSetResultLocation(transposed[i], CLFFT_OUTOFPLACE));
        GOOD(clfftSetPlanTransposeResult(transposed[i], CLFFT_TRANSPOSED));
        FAILS(bake(transposed[i]), CLFFT_TRANSPOSED_NOTIMPLEMENTED, "two axes");
    }
}
END_TEST

/* On these, the real clFFT aborts, crashes or carries on. */
START_TEST(worse_settings_are_refused_too) {
    clfftPlanHandle plan = new_plan(8, 0, 0);
    FAILS(clfftGetPlanBatchSize(plan, nullptr), CLFFT_INVALID_HOST_PTR, "clfftGetPlanBatchSize: batch");
    FAILS(clfftSetPlanCallback(plan, nullptr, "", 0, PRECALLBACK, nullptr, 0), CLFFT_INVALID_ARG_VALUE,
          "name");
    FAILS(clfftSetPlanCallback(plan, "f", "", 0, POSTCALLBACK + 1, nullptr, 0), CLFFT_INVALID_ARG_VALUE,
          "Type");
    FAILS(clfftBakePlan(plan, 1, nullptr, nullptr, nullptr), CLFFT_INVALID_COMMAND_QUEUE, "NULL");
    GOOD(clfftSetLayout(plan, CLFFT_COMPLEX_INTERLEAVED, CLFFT_COMPLEX_PLANAR));
    FAILS(bake(plan), CLFFT_INVALID_ARG_VALUE, "interleaved");
    GOOD(clfftSetPlanDim(plan = new_plan(8, 0, 0), CLFFT_2D));
    FAILS(bake(plan), CLFFT_INVALID_PLAN, "never set");
    GOOD(clfftSetPlanLength(plan = new_plan(8, 0, 0), CLFFT_2D, (size_t[]){8, 8}));
    FAILS(bake(plan), CLFFT_INVALID_PLAN, "1 strides for 2 axes");
    GOOD(clfftSetPlanBatchSize(plan = new_plan(8, 0, 0), SIZE_MAX));
    FAILS(bake(plan), CLFFT_INVALID_BUFFER_SIZE, "larger");
    GOOD(clfftSetPlanBatchSize(plan, (size_t)1 << 40));
    FAILS(bake(plan), CLFFT_MEM_OBJECT_ALLOCATION_FAILURE, "largest buffer");
    GOOD(clfftSetPlanCallback(plan, "f", "", 0, PRECALLBACK, nullptr, 0));
    FAILS(bake(plan), CLFFT_NOTIMPLEMENTED, "32 bits");
    GOOD(clfftSetPlanBatchSize(plan = new_plan(8, 0, 0), 2));
    GOOD(clfftSetPlanDistance(plan, 4, 4));
    FAILS(bake(plan), CLFFT_INVALID_ARG_VALUE, "overlap");
    GOOD(clfftSetPlanCallback(plan, "f", "", 1 << 30, POSTCALLBACK, nullptr, 0));
    FAILS(bake(plan), CLFFT_INVALID_ARG_VALUE, "local memory");
    GOOD(clfftSetPlanCallback(plan, "f", "no_such_type f;", 0, POSTCALLBACK, nullptr, 0));
    FAILS(bake(plan), CLFFT_BUILD_PROGRAM_FAILURE, "no_such_type");
}
END_TEST

START_TEST(double_precision_needs_the_device) {
    const clfftPlanHandle plan = new_plan(8, 0, 0);
    GOOD(clfftSetPlanBatchSize(plan, 0));
    GOOD(clfftSetPlanPrecision(plan, CLFFT_DOUBLE));
    ck_assert_int_eq(bake(plan),
                     clnum_context_device(context_of(NATIVE))->fp64 ? CLFFT_SUCCESS : CLFFT_DEVICE_NO_DOUBLE);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, plans_end_and_let_go_of_their_context);
    tcase_add_test(tests, settings_are_kept_and_copied);
    tcase_add_test(tests, local_memory_is_capped);
    tcase_add_test(tests, version_is_clffts);
    tcase_add_test(tests, bad_settings_get_clffts_codes);
    tcase_add_test(tests, layouts_pair_as_in_clfft);
    tcase_add_test(tests, contradictions_are_refused_at_baking);
    if (is_real_clfft())
        return;
    tcase_add_test(tests, worse_settings_are_refused_too);
    tcase_add_test(tests, double_precision_needs_the_device);
}
