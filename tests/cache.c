/* The binary cache, and what else planning must not depend on. */
#include "support.h"

#include <glob.h>
#include <locale.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static cn_disk_cache cache;

static void make_folder(void) {
    char name[] = "cache-test-XXXXXX";
    cn_disk_cache_locate(&cache, mkdtemp(name), 0);
}

static void remove_folder(void) {
    clnum_cache_clear(cache.directory);
    rmdir(cache.directory);
}

static cn_text key_of(const char *words) {
    return (cn_text){(char *)words, strlen(words), 0, false};
}

static void store(const char *words, size_t length) {
    const cn_text key = key_of(words);
    unsigned char *value = calloc(1, length);
    cn_disk_cache_store(&cache, &key, value, length);
    free(value);
}

static size_t stored_length(const char *words) {
    const cn_text key = key_of(words);
    size_t length = 0;
    free(cn_disk_cache_load(&cache, &key, &length));
    return length;
}

static void damage_entries(int how) {
    char pattern[sizeof cache.directory + 8];
    snprintf(pattern, sizeof pattern, "%s/*", cache.directory);
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (char **path = found.gl_pathv; *path; path++) {
        FILE *file = fopen(*path, "r+");
        ck_assert_ptr_nonnull(file);
        fseek(file, -1, SEEK_END);
        if (how == 0)
            fputc(0x55, file);
        else
            ck_assert_int_eq(how == 1   ? truncate(*path, ftell(file))
                             : how == 2 ? truncate(*path, 0)
                                        : chmod(*path, 0666),
                             0);
        fclose(file);
    }
    globfree(&found);
}

START_TEST(a_damaged_or_untrusted_entry_is_a_miss) {
    store("key", 100);
    ck_assert_uint_eq(stored_length("key"), 100);
    ck_assert_uint_eq(stored_length("other key"), 0);
    damage_entries(_i);
    ck_assert_uint_eq(stored_length("key"), 0);
}
END_TEST

START_TEST(the_folder_stays_within_its_bound) {
    cache.limit_bytes = 10000;
    for (char key[] = "a"; *key <= 'z'; ++*key)
        store(key, 1000);
    store("too large", 20000);
    clnum_cache_info info;
    OK(clnum_cache_inspect(cache.directory, &info));
    ck_assert(info.entries >= 8 && info.bytes <= 10000);
    OK(clnum_cache_clear(cache.directory));
    OK(clnum_cache_inspect(cache.directory, &info));
    ck_assert_uint_eq(info.entries, 0);
}
END_TEST

enum { PROCESSES = 16 };

/* Ends with 0 if it always found a whole entry. */
static pid_t start_writer(size_t length, size_t turns) {
    const pid_t writer = fork();
    ck_assert_int_ge(writer, 0);
    for (size_t turn = 0; writer == 0; turn++) {
        store("key", length);
        if (turn == turns || stored_length("key") != length)
            _exit(turn != turns);
    }
    return writer;
}

START_TEST(processes_share_a_folder_while_some_are_killed) {
    const size_t length = 2 * CN_MIB;
    pid_t writers[PROCESSES];
    for (size_t i = 0; i < PROCESSES; i++)
        writers[i] = start_writer(length, i % 2 ? 20 : SIZE_MAX);
    for (size_t i = 0; i < PROCESSES; i += 2) {
        usleep((useconds_t)random_below(20000));
        kill(writers[i], SIGKILL);
    }
    for (size_t i = 0; i < PROCESSES; i++) {
        int status;
        waitpid(writers[i], &status, 0);
        ck_assert(i % 2 ? status == 0 : WIFSIGNALED(status));
    }
    ck_assert_uint_eq(stored_length("key"), length);
}
END_TEST

static void check_with_cache(const char *directory) {
    clnum_context *context = new_context((clnum_context_desc){.cache_directory = directory});
    check_problem(context, "fft:f64:c2c:40");
    clnum_context_release(context);
}

START_TEST(plans_work_from_a_cold_warm_damaged_or_unusable_cache) {
    check_with_cache(cache.directory);
    check_with_cache(cache.directory);
    damage_entries(1);
    check_with_cache(cache.directory);
    check_with_cache("/dev/null/cache");
}
END_TEST

START_TEST(a_decimal_comma_changes_nothing) {
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "de_DE.UTF-8"));
    check_with_cache(cache.directory);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    setlocale(LC_ALL, "C");
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, make_folder, remove_folder);
    tcase_add_loop_test(tests, a_damaged_or_untrusted_entry_is_a_miss, 0, 4);
    tcase_add_test(tests, the_folder_stays_within_its_bound);
    tcase_add_test(tests, processes_share_a_folder_while_some_are_killed);
    tcase_add_test(tests, plans_work_from_a_cold_warm_damaged_or_unusable_cache);
    if (getenv("LOCPATH"))
        tcase_add_test(tests, a_decimal_comma_changes_nothing);
}
