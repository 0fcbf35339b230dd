/* Specialised transforms in each family, and what planning refuses. */
#include "fft/planner.h"
#include "fft_case.h"

START_TEST(each_route) {
    static const clnum_fft_desc routes[] = {
        {CLNUM_F32, {1024}, .batch = {5}},
        {CLNUM_F64, {4096}, .inverse = true, .in_place = true},
        {CLNUM_F32, {65536}, .batch = {3}},
        {CLNUM_F32, {1009}, .batch = {11}, .options.parameters = "tile=2048"},
        {CLNUM_F64, {4099}, .batch = {3}},
        {CLNUM_F32, {3000}, .batch = {2}, .kind = CLNUM_R2C, .options.parameters = "largest_tile=512"},
        {CLNUM_F64, {3000}, .kind = CLNUM_C2R, .in_place = true, .options.parameters = "largest_tile=512"},
        {CLNUM_F32, {24, 20, 22}, .batch = {6}, .kind = CLNUM_R2C, .in_place = true},
    };
    for (size_t i = 0; i < CN_COUNT(routes); i++)
        check_fft(context_of(_i), routes[i]);
}
END_TEST

/* Rader's method beside a cofactor, large primes as factors of a long line, and folded spectra, on random
 * layouts. */
START_TEST(awkward_lengths) {
    static const size_t primes[] = {1, 1, 37, 41, 47, 83, 101, 37 * 41},
                        cofactors[] = {1, 2, 3, 4, 9, 15, 35, 36, 105};
    const char *given = getenv("TEST_COUNT");
    for (int skipped = 0; skipped < _i; skipped++)
        random_below(2);
    for (long left = given ? strtol(given, NULL, 10) : 3; left > 0; left--) {
        const size_t prime = RANDOM_OF(primes), cofactor = RANDOM_OF(cofactors);
        check_fft_case(
            context_of(_i),
            random_fft_case_of(prime * (prime > 101 ? 1 + cofactor % 3 : cofactor) * (prime == 1 ? 45 : 1),
                               left % 8 == 1));
    }
}
END_TEST

START_TEST(random_sample) {
    const char *given = getenv("TEST_COUNT");
    const long count = given ? strtol(given, NULL, 10) : 3;
    for (int skipped = 0; skipped < _i; skipped++)
        random_below(2);
    for (long i = 0; i < count; i++)
        check_fft_case(context_of(_i), random_fft_case(i % 2 ? 2000 : 40000, i % 3 == 2));
}
END_TEST

enum { HALVED, HALVED_PAIRS, SWIZZLED, SHARED_AXIS, TILE_KINDS };

static bool has_tile(const fft_case *job, int kind) {
    cn_schedule schedule;
    cn_schedule_init(&schedule);
    cn_fft_planner planner = cn_fft_planner_for(&context_of(PORTABLE)->target, &schedule);
    OK(cn_fft_plan_passes(&planner, &job->desc.fft, job->convolution ? &job->desc : nullptr));
    bool found = false;
    for (const cn_pass *pass = planner.passes; pass < planner.passes + planner.pass_count; pass++) {
        const bool pairs = pass->work.r2c_post || pass->work.c2r_pre;
        const bool is[TILE_KINDS] = {[HALVED] = pass->halved && !pairs,
                                     [HALVED_PAIRS] = pass->halved && pairs,
                                     [SWIZZLED] = pass->settings.swizzle,
                                     [SHARED_AXIS] = pass->outer_twiddle && cn_pass_planes(pass) > 1};
        found |= is[kind];
    }
    cn_fft_planner_free(&planner);
    cn_schedule_free(&schedule);
    return found;
}

START_TEST(random_cases_with_each_kind_of_tile) {
    static const char *const parameters[TILE_KINDS] = {[HALVED] = "whole_tile=1",
                                                       [HALVED_PAIRS] = "whole_tile=1",
                                                       [SWIZZLED] = "tile=128 largest_tile=128",
                                                       [SHARED_AXIS] = "tile=64 largest_tile=100"};
    const char *given = getenv("TEST_COUNT");
    for (long left = given ? strtol(given, nullptr, 10) : 1, tries = 0; left > 0; tries++) {
        ck_assert_msg(tries < 5000, "no plan has tiles of kind %d", _i);
        fft_case job = random_fft_case(3000, one_in(4));
        job.desc.fft.options.parameters = parameters[_i];
        if (has_tile(&job, _i)) {
            check_fft_case(context_of(PORTABLE), job);
            left--;
            tries = 0;
        }
    }
}
END_TEST

START_TEST(inputs_that_other_libraries_get_wrong) {
    static const clnum_fft_desc pitfalls[] = {
        {CLNUM_F32, .shape = {168, 134, 40}},     {CLNUM_F32, .shape = {22, 13, 8}},
        {CLNUM_F32, {606, 606}, .inverse = true}, {CLNUM_F32, {4096}, .kind = CLNUM_C2R},
        {CLNUM_F32, {2, 2}, .batch = {3, 1}},     {CLNUM_F32, .shape = {1}},
        {CLNUM_F32, {2, 2}, .kind = CLNUM_C2R},
    };
    for (size_t i = 0; i < CN_COUNT(pitfalls); i++)
        check_fft(context_of(_i), pitfalls[i]);
    check_problem(context_of(_i), "conv:f32:c2c:32");
    check_problem(context_of(_i), "conv:f32:c2c:449");
    check_problem(context_of(_i), "conv:f64:c2c:4096");
}
END_TEST

START_TEST(contiguous_lines_that_run_backwards) {
    static const clnum_fft_desc reversed[] = {
        {CLNUM_F32, {64}, .batch = {9}, .input = {.strides = {-1}, .batch_strides = {64}}},
        {CLNUM_F64, {32}, .batch = {9}, .output = {.strides = {-1}, .batch_strides = {35}}},
        {CLNUM_F32,
         {8, 16},
         .batch = {9},
         .input = {.strides = {-16, 1}, .batch_strides = {128}},
         .output = {.strides = {16, -1}, .batch_strides = {-128}}},
        {CLNUM_F32,
         {64},
         .batch = {9},
         .kind = CLNUM_R2C,
         .input = {.strides = {-1}, .batch_strides = {64}},
         .output = {.strides = {-1}, .batch_strides = {33}}},
    };
    for (size_t i = 0; i < CN_COUNT(reversed); i++)
        check_fft(context_of(NATIVE), reversed[i]);
}
END_TEST

START_TEST(large_arrays_in_buffers_of_the_exact_size) {
    check_problem(context_of(NATIVE), "fft:f32:r2c:16384:batch=488");
    check_problem(context_of(NATIVE), "fft:f32:c2r:4096x4096");
    check_problem(context_of(NATIVE), "fft:f32:c2c:16777216");
}
END_TEST

START_TEST(an_item_does_not_depend_on_its_neighbour) {
    enum { N = 111, TERMS = N / 2 + 1 };
    float lines[2][N] = {{NAN}, {1}}, spectra[2][TERMS][2];
    clnum_plan *plan;
    OK(clnum_fft_plan(context_of(NATIVE), &(clnum_fft_desc){.shape = {N}, .batch = {2}, .kind = CLNUM_R2C},
                      &plan));
    OK(clnum_run_host(plan, lines, spectra));
    clnum_plan_release(plan);
    for (size_t k = 0; k < TERMS; k++) {
        ck_assert_float_nan(spectra[0][k][0]);
        ck_assert_float_eq_tol(spectra[1][k][0], 1, 1e-6F);
    }
}
END_TEST

static clnum_status try_plan(clnum_fft_desc desc) {
    clnum_plan *plan;
    const clnum_status status = clnum_fft_plan(context_of(NATIVE), &desc, &plan);
    clnum_plan_release(plan);
    return status;
}

START_TEST(bad_descriptors_are_refused_with_the_cause) {
    REFUSED(try_plan((clnum_fft_desc){0}), CLNUM_ERROR_ARGUMENT, "shape");
    REFUSED(try_plan((clnum_fft_desc){CLNUM_I32, .shape = {8}}), CLNUM_ERROR_ARGUMENT, "precision");
    REFUSED(try_plan((clnum_fft_desc){.shape = {1UL << 40, 1UL << 40}}), CLNUM_ERROR_ARGUMENT, "overflows");
    REFUSED(try_plan((clnum_fft_desc){.shape = {1UL << 44}}), CLNUM_ERROR_MEMORY, "largest buffer");
    REFUSED(try_plan((clnum_fft_desc){.shape = {8, 8}, .output.strides = {4, 1}}), CLNUM_ERROR_ARGUMENT,
            "overlap");
    REFUSED(try_plan((clnum_fft_desc){.shape = {1}, .kind = CLNUM_DCT1}), CLNUM_ERROR_ARGUMENT, "DCT-I");
    REFUSED(try_plan((clnum_fft_desc){.shape = {8}, .reserved = {1}}), CLNUM_ERROR_ARGUMENT, "reserved");
    REFUSED(try_plan((clnum_fft_desc){.shape = {8}, .options.parameters = "tyle=4"}), CLNUM_ERROR_ARGUMENT,
            "tyle");
    REFUSED(try_plan((clnum_fft_desc){.shape = {8}, .load_hook = "misspelt x;"}), CLNUM_ERROR_BUILD,
            "misspelt");
}
END_TEST

START_TEST(the_caller_may_supply_scratch) {
    enum { N = 6000, BYTES = N * sizeof(cl_float2) };
    clnum_context *context = context_of(NATIVE);
    static cl_float2 values[N] = {{{1, 0}}};
    clnum_plan *plan;
    cl_mem data, scratch;
    OK(clnum_fft_plan(
        context, &(clnum_fft_desc){.shape = {N}, .in_place = true, .options = {CLNUM_EFFORT_QUICK, true}},
        &plan));
    ck_assert_uint_eq(clnum_plan_scratch_bytes(plan), BYTES);
    OK(clnum_buffer_create(context, BYTES, values, &data));
    REFUSED(clnum_run(plan, clnum_at(data, 0), clnum_at(data, 0), NULL), CLNUM_ERROR_ARGUMENT, "scratch");
    OK(clnum_buffer_create(context, BYTES, NULL, &scratch));
    OK(clnum_plan_set_scratch(plan, scratch));
    clnum_buffer_release(scratch);
    OK(clnum_run(plan, clnum_at(data, 0), clnum_at(data, 0), NULL));
    OK(clnum_buffer_read(context, data, 0, BYTES, values));
    ck_assert_float_eq_tol(values[N - 1].s[0], 1, 1e-6F);
    clnum_buffer_release(data);
    clnum_plan_release(plan);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_FOR_FAMILIES(tests, each_route);
    ADD_FOR_FAMILIES(tests, awkward_lengths);
    ADD_FOR_FAMILIES(tests, random_sample);
    tcase_add_loop_test(tests, random_cases_with_each_kind_of_tile, 0, TILE_KINDS);
    tcase_add_loop_test(tests, inputs_that_other_libraries_get_wrong, NATIVE,
                        is_long_run() ? FAMILIES : NVIDIA);
    tcase_add_test(tests, contiguous_lines_that_run_backwards);
    tcase_add_test(tests, large_arrays_in_buffers_of_the_exact_size);
    tcase_add_test(tests, an_item_does_not_depend_on_its_neighbour);
    tcase_add_test(tests, bad_descriptors_are_refused_with_the_cause);
    tcase_add_test(tests, the_caller_may_supply_scratch);
}
