/* Hooks: their names, their types, and their data. */
#include "runtime/tokens.h"
#include "support.h"

enum { N = 12 };

static clnum_status plan_with(clnum_context *context, clnum_fft_desc desc, clnum_plan **plan) {
    desc.shape[0] = N;
    return clnum_fft_plan(context, &desc, plan);
}

/* The hooks must triple the spectrum of an impulse. */
static void check_tripled(clnum_plan *plan) {
    cl_float2 impulse[N] = {{{1, 0}}}, spectrum[N] = {};
    OK(clnum_run_host(plan, impulse, spectrum));
    clnum_plan_release(plan);
    for (size_t k = 0; k < N; k++) {
        ck_assert_float_eq_tol(spectrum[k].s[0], 3, 1e-5F);
        ck_assert_float_eq_tol(spectrum[k].s[1], 0, 1e-5F);
    }
}

static const char triple[] = "real2 store_hook(real2 value, long index, global void *data) {"
                             "    (void)data; return 3 * value; }";

/* What OpenCL C itself has, among the names in the FFT's kernels. */
static bool is_opencls(const cn_token *name) {
    return name->text[0] == '_' || strncasecmp(name->text, "clnum_", 6) == 0 ||
           strncmp(name->text, "CLK_", 4) == 0 || strncmp(name->text, "get_", 4) == 0 ||
           strncmp(name->text, "atomic_", 7) == 0 || strncmp(name->text, "M_SQRT", 6) == 0 ||
           cn_token_is(
               name,
               "asm barrier bool break case char const continue define defined do double double2 elif "
               "else endif enum false float float2 fma for global if ifdef ifndef inline int kernel local "
               "long max mem_fence min pragma restrict return size_t sizeof static struct switch true "
               "typedef uint ulong undef union vec_step void volatile while store_hook real real2");
}

/* Every name in a plan's own source becomes one of the hook's: a function, then a macro. */
START_TEST(any_name_may_be_the_callers) {
    clnum_context *context = context_of(_i / 2);
    clnum_plan *plan;
    char *source;
    OK(plan_with(context, (clnum_fft_desc){.batch = {1}, .store_hook = triple}, &plan));
    OK(clnum_plan_source(plan, &source));
    clnum_plan_release(plan);
    cn_tokens tokens;
    OK(cn_tokenise(source, &tokens));
    cn_text hook = {}, names = {};
    for (const cn_token *name = tokens.begin; name < tokens.end; name++) {
        if (!name->is_name || is_opencls(name) || cn_token_is(name, cn_text_string(&names)) ||
            cn_token_is(name, "OPENCL EXTENSION cl_khr_fp64 cl_amd_fp64 enable"))
            continue;
        cn_text_printf(&names, "%.*s ", (int)name->length, name->text);
        cn_text_printf(&hook, _i % 2 ? "#define %.*s() 3\n" : "float %.*s(void) { return 3; }\n",
                       (int)name->length, name->text);
    }
    ck_assert_ptr_nonnull(strstr(cn_text_string(&names), " THREADS "));
    cn_text_add(&hook, "real2 store_hook(real2 own, long own_index, global void *own_data) {"
                       "    return (real2)(own.x, own.y) * conjugate() * element() / THREADS(); }");
    OK(plan_with(context, (clnum_fft_desc){.store_hook = hook.data}, &plan));
    check_tripled(plan);
    cn_text_free(&hook);
    cn_text_free(&names);
    cn_tokens_free(&tokens);
    free(source);
}
END_TEST

START_TEST(two_hooks_share_their_declarations) {
    clnum_plan *plan;
    OK(plan_with(
        context_of(NATIVE),
        (clnum_fft_desc){.load_hook = "typedef struct point { real x; } point; enum { PASS = 1, QUICK };\r\n"
                                      "#define DECLARE(name) real name(point p) { \\\r\n return p.x; }\r\n"
                                      "DECLARE(times_minus_i) /* conjugate( */\r\n"
                                      "#define load_hook(value, index, data) value // no new line",
                         .store_hook = "real2 store_hook(real2 v, long i, global void *data) {"
                                       "    return v * max(times_minus_i((point){PASS + QUICK}), 0.f); }"},
        &plan));
    check_tripled(plan);
}
END_TEST

START_TEST(a_wrong_result_type_does_not_build) {
    clnum_context *context = context_of(NATIVE);
    clnum_plan *plan;
    const char *magnitude = "real store_hook(real2 v, long i, global void *data) { return length(v); }";
    REFUSED(plan_with(context, (clnum_fft_desc){.store_hook = magnitude}, &plan), CLNUM_ERROR_BUILD,
            "store_hook_must_return_real2");
    const char *as_wide = "double load_hook(real2 v, long i, global void *data) { return v.x; }";
    REFUSED(plan_with(context, (clnum_fft_desc){.load_hook = as_wide}, &plan), CLNUM_ERROR_BUILD,
            "load_hook_must_return_real2");
    const char *narrow = "float load_hook(real v, long i, global void *data) { return v; }";
    REFUSED(plan_with(context, (clnum_fft_desc){CLNUM_F64, .kind = CLNUM_R2C, .load_hook = narrow}, &plan),
            CLNUM_ERROR_BUILD, "load_hook_must_return_real");
}
END_TEST

START_TEST(a_hook_that_uses_data_is_not_run_without) {
    clnum_context *context = context_of(NATIVE);
    const char *weigh = "real2 store_hook(real2 value, long index, global void *weights) {"
                        "    return value * ((global real *)weights)[index]; }";
    clnum_plan *plan;
    OK(plan_with(context, (clnum_fft_desc){.store_hook = weigh}, &plan));
    cl_float2 impulse[N] = {{{1, 0}}}, spectrum[N] = {};
    REFUSED(clnum_run_host(plan, impulse, spectrum), CLNUM_ERROR_ARGUMENT, "clnum_fft_run_host");
    cl_mem buffer;
    OK(clnum_buffer_create(context, 2 * sizeof impulse, nullptr, &buffer));
    REFUSED(clnum_run(plan, clnum_at(buffer, 0), clnum_at(buffer, N), nullptr), CLNUM_ERROR_ARGUMENT,
            "clnum_fft_run");
    REFUSED(clnum_fft_run(plan, &(clnum_fft_arrays){.input = {buffer, 0}, .output = {buffer, N}}, nullptr),
            CLNUM_ERROR_ARGUMENT, "hook_data");
    clnum_buffer_release(buffer);

    static const float weights[N] = {5, 6, 7, [N - 1] = 8}; /* in pages that cannot be written */
    clnum_fft_host_arrays arrays = {impulse, spectrum, .hook_data = (void *)weights};
    REFUSED(clnum_fft_run_host(plan, &arrays), CLNUM_ERROR_ARGUMENT, "hook_data");
    arrays.hook_data_bytes = sizeof weights;
    OK(clnum_fft_run_host(plan, &arrays));
    for (size_t k = 0; k < N; k++)
        ck_assert_float_eq_tol(spectrum[k].s[0], weights[k], 1e-5F);
    clnum_plan_release(plan);
}
END_TEST

START_TEST(a_hook_may_test_its_data_and_write_to_it) {
    clnum_plan *plan;
    const char *record = "real2 store_hook(real2 value, long index, global void *data) {"
                         "    global real *power = data;"
                         "    if (power) power[index] = dot(value, value);"
                         "    return 3 * value; }";
    OK(plan_with(context_of(NATIVE), (clnum_fft_desc){.store_hook = record}, &plan));
    cl_float2 impulse[N] = {{{0, 2}}}, spectrum[N];
    float power[N] = {};
    OK(clnum_fft_run_host(plan, &(clnum_fft_host_arrays){impulse, spectrum, .hook_data = power,
                                                         .hook_data_bytes = sizeof power}));
    for (size_t k = 0; k < N; k++)
        ck_assert_float_eq_tol(power[k], 4, 1e-5F);
    check_tripled(plan);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, any_name_may_be_the_callers, 0, 2 * NVIDIA);
    tcase_add_test(tests, two_hooks_share_their_declarations);
    tcase_add_test(tests, a_wrong_result_type_does_not_build);
    tcase_add_test(tests, a_hook_that_uses_data_is_not_run_without);
    tcase_add_test(tests, a_hook_may_test_its_data_and_write_to_it);
}
