/* Tuning results: their file, their effect on plans, and the search. */
#include "support.h"

#include <sys/wait.h>
#include <unistd.h>

static char folder[32], path[CN_PATH_BYTES + 128];

static void make_folder(void) {
    memcpy(folder, "tuning-test-XXXXXX", sizeof "tuning-test-XXXXXX");
    ck_assert_ptr_nonnull(mkdtemp(folder));
}

static void remove_folder(void) {
    char lock[sizeof path + 8];
    snprintf(lock, sizeof lock, "%s.lock", path);
    unlink(lock);
    unlink(path);
    rmdir(folder);
}

static clnum_context *tuned_context(void) {
    clnum_context *context =
        new_context((clnum_context_desc){.tuning_directory = folder, .no_disk_cache = true});
    memcpy(path, context->tuning.path, sizeof path);
    return context;
}

static void open_store(cn_tuning *tuning) {
    *tuning = (cn_tuning){.lock = PTHREAD_MUTEX_INITIALIZER};
    cn_tuning_open(tuning, folder, "pthread-../a device");
    memcpy(path, tuning->path, sizeof path);
}

static void write_file(const char *mode, const char *text) {
    FILE *file = fopen(path, mode);
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

static void expect_in_description(clnum_context *context, const char *text, const char *words) {
    cn_problem problem;
    clnum_plan *plan;
    OK(cn_problem_parse(text, &problem));
    OK(cn_problem_plan(&problem, context, &plan));
    ck_assert_msg(strstr(clnum_plan_description(plan), words) != NULL, "%s lacks \"%s\"",
                  clnum_plan_description(plan), words);
    clnum_plan_release(plan);
    check_problem(context, text);
}

/* As a Windows editor would save it. Every later version must still read this text. */
START_TEST(format_1_is_read) {
    cn_tuning tuning;
    cn_tuned found;
    open_store(&tuning);
    cn_tuning_close(&tuning);
    ck_assert_str_eq(path + strlen(folder), "/___a_device.txt");
    write_file("w", "\xef\xbb\xbflibclnum tuning 1\r\n# a comment\r\n\r\ne264cdfc  "
                    "cpu\tfft:f32:c2c:1024:batch=64 tile=512 radix=4 \r\n");
    open_store(&tuning);
    cn_tuning_find(&tuning, "cpu", "fft:f32:c2c:1000:batch=400", &found);
    ck_assert(found.line == 4 && !found.exact && tuning.complaints.length == 0);
    ck_assert_str_eq(found.parameters, "tile=512 radix=4");
    static const char *const far[] = {"fft:f32:c2c:2048:batch=64", "fft:f64:c2c:1024:batch=64",
                                      "fft:f32:c2c:1024x1:batch=64", "fft:f32:c2c:1024:batch=1"};
    for (size_t i = 0; i < CN_COUNT(far); i++) {
        cn_tuning_find(&tuning, "cpu", far[i], &found);
        ck_assert_uint_eq(found.line, 0);
    }
    write_file("w", "libclnum tuning 2\n");
    REFUSED(cn_tuning_store(&tuning, "cpu", "scan:i32:sum:1", ""), CLNUM_ERROR_FILE, "another version");
    cn_tuning_close(&tuning);
}
END_TEST

START_TEST(concurrent_writers_lose_nothing) {
    enum { WRITERS = 8, EACH = 10 };
    cn_tuning tuning;
    open_store(&tuning);
    for (int writer = 0; writer < WRITERS; writer++)
        if (fork() == 0) {
            for (int i = 0; i < 2 * EACH; i++) {
                char problem[64];
                snprintf(problem, sizeof problem, "scan:i32:sum:%d", writer * EACH + i % EACH);
                if (cn_tuning_store(&tuning, "cpu", problem, "threads=1") != CLNUM_OK)
                    _exit(1);
            }
            _exit(0);
        }
    while (wait(NULL) > 0) {
    }
    cn_tuning_close(&tuning);
    open_store(&tuning);
    ck_assert_uint_eq(tuning.count, WRITERS * EACH);
    cn_tuning_close(&tuning);
}
END_TEST

START_TEST(entries_carry_over_or_are_skipped_with_the_cause) {
    clnum_context *context = tuned_context();
    const char *family = clnum_context_kernels(context);
    OK(cn_tuning_store(&context->tuning, family, "gemm:f32:100x100x200:batch=1:op=nn", "slices=3"));
    OK(cn_tuning_store(&context->tuning, family, "fft:f32:c2c:64:batch=1", "tile=999999999"));
    write_file("a", "00000000 cpu scan:i32:sum:100:batch=1 threads=3\n");
    clnum_context_release(context);
    context = tuned_context();
    expect_in_description(context, "gemm:f32:91x113x177", "3 slices");
    expect_in_description(context, "gemm:f32:91x113x177:once", "3 slices");
    expect_in_description(context, "fft:f32:c2c:64", "skipped line 4");
    expect_in_description(context, "scan:i32:sum:100", "damaged or edited");
    clnum_context_release(context);
}
END_TEST

START_TEST(an_entry_need_not_name_later_parameters) {
    clnum_context *context = tuned_context();
    OK(cn_tuning_store(&context->tuning, "portable", "scan:i32:sum:100:batch=1",
                       "threads=64 chunks=3 ahead=0 look_back=0"));
    clnum_context_release(context);
    context = new_context(
        (clnum_context_desc){.kernels = "portable", .tuning_directory = folder, .no_disk_cache = true});
    expect_in_description(context, "scan:i32:sum:100", "threads=64 chunks=3 ahead=0 look_back=0");
    clnum_context_release(context);
}
END_TEST

START_TEST(the_effort_level_tunes_once) {
    clnum_context *context = tuned_context();
    const clnum_scan_desc desc = {CLNUM_I32, .length = 100000,
                                  .options = {CLNUM_EFFORT_TUNE, .tuning_seconds = 2}};
    clnum_plan *plan;
    OK(clnum_scan_plan(context, &desc, &plan));
    ck_assert_ptr_nonnull(strstr(clnum_plan_description(plan), "parameters (tuned"));
    clnum_plan_release(plan);
    unlink(path);
    OK(clnum_scan_plan(context, &desc, &plan));
    ck_assert_int_ne(access(path, F_OK), 0);
    clnum_plan_release(plan);
    clnum_context_release(context);
}
END_TEST

START_TEST(a_layout_is_tuned_apart_from_the_plain_problem) {
    clnum_context *context = tuned_context();
    remove(path);
    OK(cn_tuning_store(&context->tuning, clnum_context_kernels(context), "fft:f32:c2c:8:batch=5", "radix=4"));
    clnum_fft_desc desc = {.shape = {8}, .batch = {5}, .input = {{5}, .batch_strides = {1}}};
    const char *const lines[] = {"tuned; line 3 ", "tuned; line 4 ", "tuned; line 3 "};
    for (size_t i = 0; i < CN_COUNT(lines); i++) {
        desc.options =
            (clnum_plan_options){i ? CLNUM_EFFORT_TUNE : CLNUM_EFFORT_DEFAULT, .tuning_seconds = 1e-3};
        if (i == 2)
            desc.input = (clnum_fft_layout){{1}, .batch_strides = {8}};
        clnum_plan *plan;
        OK(clnum_fft_plan(context, &desc, &plan));
        ck_assert_msg(strstr(clnum_plan_description(plan), lines[i]) != nullptr, "%s",
                      clnum_plan_description(plan));
        clnum_plan_release(plan);
    }
    clnum_context_release(context);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, a_layout_is_tuned_apart_from_the_plain_problem);
    tcase_add_checked_fixture(tests, make_folder, remove_folder);
    tcase_add_test(tests, format_1_is_read);
    tcase_add_test(tests, concurrent_writers_lose_nothing);
    tcase_add_test(tests, entries_carry_over_or_are_skipped_with_the_cause);
    tcase_add_test(tests, an_entry_need_not_name_later_parameters);
    tcase_add_test(tests, the_effort_level_tunes_once);
}
