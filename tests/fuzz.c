/* Seeded mutations of what the library parses: problems, tuning files and cache entries. `make check-long`
 * runs many more, under the sanitizers. */
#include "layer.h"

#include <glob.h>
#include <unistd.h>

typedef struct sample {
    char bytes[1024];
    size_t length;
} sample;

static size_t rounds(size_t quick) {
    return is_long_run() ? 50 * quick : quick;
}

static sample sample_of(const char *text) {
    sample own = {.length = strlen(text)};
    memcpy(own.bytes, text, own.length);
    return own;
}

static void replace(sample *own, size_t at, size_t removed, const char *added, size_t length) {
    if (own->length - removed + length >= sizeof own->bytes)
        return;
    memmove(own->bytes + at + length, own->bytes + at + removed, own->length - at - removed);
    memcpy(own->bytes + at, added, length);
    own->length += length - removed;
    own->bytes[own->length] = '\0';
}

static void mutate(sample *own) {
    static const char *const words[] = {"0",
                                        "1",
                                        "2",
                                        "3",
                                        "7",
                                        "9",
                                        "x",
                                        "x1",
                                        ":",
                                        "=",
                                        " ",
                                        "\n",
                                        "\r\n",
                                        "#",
                                        "%s%n",
                                        "\xef\xbb\xbf",
                                        "2147483648",
                                        "4294967296",
                                        "9223372036854775807",
                                        "18446744073709551615",
                                        "99999999999999999999"};
    const size_t at = random_below(own->length + 1), removed = random_below(cn_min(3, own->length - at + 1));
    const char *word = RANDOM_OF(words);
    const sample before = *own;
    const size_t from = random_below(own->length + 1);
    if (one_in(5))
        replace(own, at, removed, &(char){(char)random_below(256)}, random_below(2));
    else if (one_in(5))
        replace(own, at, 0, before.bytes + from, random_below(before.length - from + 1));
    else
        replace(own, at, removed, word, strlen(word));
}

/* Keeps the syntax, so that the planners are reached. */
static void change_a_number(sample *own) {
    const size_t start = random_below(own->length + 1), at = start + strcspn(own->bytes + start, ":=x") + 1;
    const size_t digits = at < own->length ? strspn(own->bytes + at, "0123456789") : 0;
    const size_t power = (size_t)1 << random_below(one_in(8) ? 64 : 11);
    char number[24];
    if (digits)
        replace(own, at, digits, number,
                (size_t)snprintf(number, sizeof number, "%zu", one_in(2) ? power : random_below(power)));
}

static const char *const problems[] = {
    "fft:f32:c2c:64x12:batch=3:inverse:inplace",
    "fft:f64:r2c:74:batch=2:quick",
    "fft:f32:dct4:9x4x2",
    "conv:f32:r2c:16x10:batch=2",
    "fft:f32:c2r:500:batch=9:tile=512:largest_tile=256:radix=8:largest_radix=8",
    "fft:f32:c2c:999:threads=1:run=8:piece=4:planes=1",
    "gemm:f32:8x9x10:op=TN:batch=2",
    "gemm:cf64:80x90x100:op=NC:slices=2",
    "gemm:f64:80x90x100:tile_m=32:tile_n=48:tile_k=16",
    "gemm:f32:80x90x100:each_m=8:each_n=4",
    "gemm:f32:3x4x5:once",
    "gbmv:f64:30x20:band=3:op=T",
    "trsm:cf32:20x9",
    "tpsv:f32:50",
    "her2k:cf32:8x5",
    "symm:f32:9x7",
    "nrm2:f32:100",
    "omatcopy:f32:4x5:op=T",
    "scan:i32:sum:1000:batch=3:exclusive",
    "scan:f64:max:90:segment=5",
    "scan:u8:xor:900:threads=64:chunks=3",
    "reduce:f32:argmin:100:batch=4:columns",
    "reduce:f32:sum:5000:reproducible:rounds=2",
    "select:i16:100:partition"};

/* Every planner runs to its end, and then finds no compiler. */
START_TEST(problems_are_planned_or_refused) {
    posing = (pose){.gpu = _i, .buffer_bytes = CN_MIB, .builds_nothing = true};
    clnum_context *context = new_context((clnum_context_desc){.no_disk_cache = true});
    size_t planned = 0;
    for (size_t round = 0; round < rounds(6000); round++) {
        sample text = sample_of(RANDOM_OF(problems));
        for (size_t changes = 1 + random_below(4); changes > 0; changes--)
            (round % 2 ? mutate : change_a_number)(&text);
        cn_problem problem;
        clnum_plan *plan = NULL;
        cn_set_message("%s", "");
        const long held = layer_held();
        layer_start(0);
        clnum_status status = cn_problem_parse(text.bytes, &problem);
        if (status == CLNUM_OK)
            status = cn_problem_plan(&problem, context, &plan);
        clnum_plan_release(plan);
        layer_stop();
        planned += strstr(clnum_error_message(), "CL_COMPILER_NOT_AVAILABLE") != NULL;
        if ((status != CLNUM_OK && !*clnum_error_message()) || layer_held() != held)
            ck_abort_msg("%s leaked, or failed without a message", text.bytes);
    }
    ck_assert_uint_gt(planned, 1000);
    clnum_context_release(context);
    posing = (pose){0};
}
END_TEST

static sample read_sample(const char *path) {
    sample own = {0};
    FILE *file = fopen(path, "rb");
    ck_assert_ptr_nonnull(file);
    own.length = fread(own.bytes, 1, sizeof own.bytes - 1, file);
    fclose(file);
    return own;
}

static void write_mutant(const char *path, sample own) {
    for (size_t changes = 1 + random_below(3); changes > 0; changes--)
        mutate(&own);
    FILE *file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    fwrite(own.bytes, 1, own.length, file);
    fclose(file);
}

static void remove_folder(const char *folder) {
    char pattern[64];
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++)
        unlink(*path);
    globfree(&found);
    ck_assert_int_eq(rmdir(folder), 0);
}

START_TEST(a_tuning_file_gives_what_was_stored_or_nothing) {
    static const char *const stored[][2] = {{"fft:f32:c2c:64:batch=8", "tile=512 radix=4"},
                                            {"gemm:f32:99x99x99", "slices=2"}};
    char folder[] = "fuzz-test-XXXXXX";
    cn_tuning original = {.lock = PTHREAD_MUTEX_INITIALIZER};
    cn_tuning_open(&original, mkdtemp(folder), "device");
    for (size_t i = 0; i < CN_COUNT(stored); i++)
        OK(cn_tuning_store(&original, "cpu", stored[i][0], stored[i][1]));
    const sample file = read_sample(original.path);
    size_t found = 0;
    for (size_t round = 0; round < rounds(2000); round++) {
        write_mutant(original.path, file);
        cn_tuning tuning = {.lock = PTHREAD_MUTEX_INITIALIZER};
        cn_tuning_open(&tuning, folder, "device");
        if (round % 64 == 0)
            (void)cn_tuning_store(&tuning, "cpu", "scan:i32:sum:9", "vectors=0");
        cn_tuned tuned;
        cn_tuning_find(&tuning, "cpu", stored[round % 2][0], &tuned);
        if (tuned.line)
            ck_assert_str_eq(tuned.parameters, stored[round % 2][1]);
        found += tuned.line > 0;
        cn_tuning_close(&tuning);
    }
    ck_assert_uint_gt(found, 100);
    cn_tuning_close(&original);
    remove_folder(folder);
}
END_TEST

START_TEST(a_cache_entry_gives_what_was_stored_or_nothing) {
    static const char value[] = "bytes that stand for a binary";
    const cn_text key = {"a key", 5, 0, false};
    char folder[] = "fuzz-test-XXXXXX", pattern[32];
    cn_disk_cache cache = {0};
    cn_disk_cache_locate(&cache, mkdtemp(folder), 0);
    cn_disk_cache_store(&cache, &key, (const unsigned char *)value, sizeof value);
    glob_t found;
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    const sample entry = read_sample(*found.gl_pathv);
    for (size_t round = 0; round < rounds(2000); round++) {
        write_mutant(*found.gl_pathv, entry);
        size_t length = 0;
        unsigned char *loaded = cn_disk_cache_load(&cache, &key, &length);
        ck_assert(!loaded || (length == sizeof value && memcmp(loaded, value, length) == 0));
        free(loaded);
    }
    globfree(&found);
    remove_folder(folder);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, problems_are_planned_or_refused, 0, 2);
    tcase_add_test(tests, a_tuning_file_gives_what_was_stored_or_nothing);
    tcase_add_test(tests, a_cache_entry_gives_what_was_stored_or_nothing);
}
