/* The library on devices that the layer poses as. */
#include "layer.h"

static const char *const problems[] = {"fft:f32:c2c:4096:batch=19",
                                       "gemm:f64:70x50x300:op=TN",
                                       "scan:i32:sum:100000",
                                       "fft:f64:r2c:35x96:batch=3",
                                       "reduce:f32:sum:100000",
                                       "trsm:cf32:150x20",
                                       "gemv:f32:300x200",
                                       "fft:f32:c2c:1009:batch=5",
                                       "gemm:cf32:200x90x70:op=NC",
                                       "fft:f64:dct2:30x64",
                                       "fft:f32:c2c:100000:inplace",
                                       "fft:f32:c2r:94:quick",
                                       "conv:f32:r2c:448:batch=3",
                                       "gemm:f64:23x17x9:batch=50",
                                       "hemv:cf64:130",
                                       "tpsv:f64:300",
                                       "her2:cf32:70",
                                       "syrk:f32:100x60",
                                       "trmm:f64:130x40",
                                       "omatcopy:cf64:70x45:op=T",
                                       "axpy:cf32:10001",
                                       "nrm2:f64:30001",
                                       "iamax:f32:30001",
                                       "scan:f64:max:700:batch=9:exclusive",
                                       "scan:f32:sum:20000:segment=30",
                                       "scan:f32:sum:300:batch=70:columns",
                                       "reduce:f64:argmin:30001",
                                       "reduce:f32:sum:30001:reproducible",
                                       "select:i16:20000:partition"};

/* `make check` takes `count` problems from `first`, which suit the pose. */
static const struct {
    pose facts;
    const char *kernels;
    size_t first, count;
} devices[] = {
    {{true, .group_size = 1, .local_bytes = 16 * CN_KIB}, "portable", 0, 3},
    {{true, .group_size = 32, .local_bytes = 16 * CN_KIB, .vendor = "ARM"}, "portable", 0, 3},
    {{true, .group_size = 256, .local_bytes = 32 * CN_KIB, .vendor = "Intel", .only_1_2 = true},
     "portable",
     0,
     1},
    {{true, .group_size = 256, .kernel_group_size = 64, .local_bytes = 32 * CN_KIB}, "portable", 2, 1},
    /* A compiler may define the types that OpenCL C reserves. */
    {{true, .header = "typedef float quad, quad2, quad4, complex, imaginary, ulonglong, bool2, float4x4;\n"},
     "portable",
     2,
     1},
    {{true, .buffer_bytes = CN_MIB, .extensions = "cl_amd_fp64"}, "portable", 1, 1},
    /* The self-tests fail, since this compiler knows no PTX. */
    {{true, .extensions = "cl_khr_fp64 cl_nv_device_attribute_query", .nvidia_major = 9}, "portable", 2, 1},
    {{.compute_units = 16, .vector_floats = 16, .local_bytes = 256 * CN_KIB}, "cpu", 0, 3},
    {{.compute_units = 6,
      .vector_floats = 4,
      .local_bytes = 32 * CN_KIB,
      .buffer_bytes = CN_MIB,
      .only_1_2 = true},
     "cpu",
     0,
     3}};

START_TEST(results_are_right) {
    posing = devices[_i].facts;
    clnum_context *context = new_context((clnum_context_desc){.no_disk_cache = true});
    ck_assert_str_eq(clnum_context_kernels(context), devices[_i].kernels);
    for (size_t i = 0; i < CN_COUNT(problems); i++)
        if (is_long_run() || i - devices[_i].first < devices[_i].count)
            check_problem(context, problems[i]);
    clnum_context_release(context);
}
END_TEST

START_TEST(a_failed_self_test_loses_only_its_feature) {
    static const struct {
        cl_ulong local_bytes;
        const char *refuses;
        cn_matrix_shapes lost;
    } drivers[] = {{.local_bytes = 48 * CN_KIB},
                   {.refuses = "#define WAITS 1"},
                   {0, "#define OF_INT8 1", CN_INT8_16X8X32}};
    posing = (pose){true,
                    .extensions = "cl_khr_fp64 cl_nv_device_attribute_query",
                    .nvidia_major = 8,
                    .takes_ptx = true,
                    .local_bytes = drivers[_i].local_bytes,
                    .refuses = drivers[_i].refuses};
    clnum_context *context = new_context((clnum_context_desc){.no_disk_cache = true});
    const cn_target *target = &context->target;
    ck_assert_str_eq(clnum_context_kernels(context), "nvidia");
    ck_assert_uint_eq(target->local_bytes, (_i == 0 ? 48 : 162) * CN_KIB);
    ck_assert(target->groups_progress == (_i != 1));
    ck_assert_uint_eq(target->matrix_shapes,
                      (CN_F64_8X8X4 | CN_BF16_16X8X16 | CN_INT8_16X8X32) ^ drivers[_i].lost);
    /* With room for one stage alone. */
    if (_i == 0)
        check_problem(context, "gemm:f32:140x90x70:split=1");
    clnum_context_release(context);
}
END_TEST

START_TEST(what_the_device_lacks_is_named) {
    posing =
        (pose){true, .buffer_bytes = CN_MIB, .extensions = "cl_nv_device_attribute_query", .nvidia_major = 9};
    clnum_context *context;
    clnum_plan *plan;
    REFUSED(clnum_context_create(&(clnum_context_desc){.kernels = "nvidia", .no_disk_cache = true}, &context),
            CLNUM_ERROR_UNSUPPORTED, "self-test");
    context = new_context((clnum_context_desc){.kernels = "portable"});
    REFUSED(clnum_fft_plan(context, &(clnum_fft_desc){CLNUM_F64, .shape = {8}}, &plan),
            CLNUM_ERROR_UNSUPPORTED, "fp64");
    REFUSED(clnum_fft_plan(context, &(clnum_fft_desc){.shape = {512, 512}}, &plan), CLNUM_ERROR_MEMORY,
            "largest buffer");
    clnum_context_release(context);
}
END_TEST

START_TEST(a_product_without_room_for_its_copies_runs_plainly) {
    posing = (pose){.free_bytes = 256 * CN_KIB};
    setenv("CLNUM_SPLIT", "Always", true);
    clnum_context *context = new_context((clnum_context_desc){.kernels = "portable", .no_disk_cache = true}),
                  *other;
    setenv("CLNUM_SPLIT", "yes", true);
    REFUSED(clnum_context_create(nullptr, &other), CLNUM_ERROR_ARGUMENT, "CLNUM_SPLIT");
    unsetenv("CLNUM_SPLIT");
    clnum_plan *plan;
    clnum_gemm_desc desc = {CLNUM_F32, 150, 150, .k = 150};
    OK(clnum_gemm_plan(context, &desc, &plan));
    ck_assert_ptr_null(strstr(clnum_plan_description(plan), "matrix units"));
    clnum_plan_release(plan);
    desc.options.parameters = "split=1";
    REFUSED(clnum_gemm_plan(context, &desc, &plan), CLNUM_ERROR_MEMORY, "clCreateBuffer");

    float ones[150 * 150];
    for (size_t i = 0; i < CN_COUNT(ones); i++)
        ones[i] = 1;
    cl_mem a, c;
    OK(clnum_buffer_create(context, sizeof ones, ones, &a));
    OK(clnum_buffer_create(context, sizeof ones, ones, &c));
    const clnum_matrix square = clnum_matrix_of(a, 0, 150, 150, 150);
    OK(clnum_gemm(context, CLNUM_F32, clnum_real(1), square, square, clnum_real(2),
                  clnum_matrix_of(c, 0, 150, 150, 150), nullptr));
    OK(clnum_buffer_read(context, c, 0, sizeof ones, ones));
    ck_assert(ones[0] == 152 && ones[CN_COUNT(ones) - 1] == 152);
    clnum_buffer_release(a);
    clnum_buffer_release(c);
    clnum_context_release(context);
}
END_TEST

START_TEST(a_device_that_cannot_serve_is_refused_with_the_cause) {
    static const struct {
        pose facts;
        const char *cause;
    } unfit[] = {{{.version = "OpenCL 1.1 Mesa 22.3.6"}, "1.2"},
                 {{.profile = "EMBEDDED_PROFILE", .extensions = "cl_khr_fp16"}, "64-bit integers"},
                 {{.lacks_compiler = true}, "compiler"}};
    posing = (pose){};
    clnum_context *owner = new_context((clnum_context_desc){}), *context;
    posing = unfit[_i].facts;
    REFUSED(clnum_context_create(nullptr, &context), CLNUM_ERROR_UNSUPPORTED, unfit[_i].cause);
    REFUSED(clnum_context_create(&(clnum_context_desc){.queue = owner->queue}, &context),
            CLNUM_ERROR_UNSUPPORTED, unfit[_i].cause);
    clnum_context_release(owner);
    posing = (pose){.profile = "EMBEDDED_PROFILE", .extensions = "cles_khr_int64"};
    clnum_context_release(new_context((clnum_context_desc){}));
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, results_are_right, 0, CN_COUNT(devices));
    tcase_add_test(tests, a_product_without_room_for_its_copies_runs_plainly);
    tcase_add_loop_test(tests, a_failed_self_test_loses_only_its_feature, 0, 3);
    tcase_add_test(tests, what_the_device_lacks_is_named);
    tcase_add_loop_test(tests, a_device_that_cannot_serve_is_refused_with_the_cause, 0, 3);
}
