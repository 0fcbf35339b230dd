/* `clnum report`. Each entry of the file comes from a process of its own, so a driver that crashes or hangs
 * costs only that entry. The parent never touches OpenCL, which does not survive a fork. */
#include "command.h"
#include "runtime/chips.h"
#include "tune/search.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 300, LEAST_ENTRY_SECONDS = 10 };

/* A child's exit status. A driver that calls exit() will not give these. */
typedef enum verdict { PASSED = 100, FAILED } verdict;

typedef struct entry {
    const command_line *line;
    const cn_problem *problem;         /* or NULL */
    double seconds;                    /* its share of the time */
    char tuning_folder[CN_PATH_BYTES]; /* empty of results, and thrown away */
} entry;

typedef verdict entry_writer(const entry *own, clnum_context *context);

/* Not standard output, to which drivers print too. The tuner's callback takes no argument for it. */
static FILE *report;

static const char *name_of(const entry *own) {
    return own->problem ? own->problem->text : "opening the device";
}

/* The whole message may name paths or hold a build log, so only the terminal gets it. */
static verdict write_failure(const entry *own, clnum_status status, const char *message) {
    fprintf(stderr, "clnum: %s\n", message);
    fprintf(report, "FAIL  %-44s  ", name_of(own));
    print_cause(report, status, message);
    return FAILED;
}

static verdict write_device(const entry *own, clnum_context *) {
    clnum_inventory *inventory = nullptr;
    size_t index = 0, length = 0;
    char *text = nullptr;
    clnum_status status = clnum_inventory_create(&inventory);
    if (status == CLNUM_OK)
        status = clnum_inventory_choose(inventory, nullptr, &index);
    FILE *facts = status == CLNUM_OK ? open_memstream(&text, &length) : nullptr;
    if (facts) {
        for (size_t i = 0; i < inventory->platform_count; i++)
            if (inventory->platforms[i]->id == inventory->devices[index]->platform)
                print_platform(facts, inventory->platforms[i]);
        print_device(facts, index, inventory->devices[index]);
        fclose(facts);
    }
    clnum_inventory_release(inventory);
    if (!text)
        return write_failure(own, status == CLNUM_OK ? CLNUM_ERROR_MEMORY : status, clnum_error_message());
    print_anonymously(report, text);
    free(text);
    return PASSED;
}

/* What the planners know. A feature that the chip's row has is in use only if it has passed its self-test. */
static verdict write_target(const entry *, clnum_context *context) {
    const cn_target *used = &context->target, chip = cn_chip_of(context->device);
#define FIELD(name) {#name, chip.name, used->name}
#define SHAPE(name) {#name, (chip.matrix_shapes & (name)) != 0, (used->matrix_shapes & (name)) != 0}
    const struct {
        const char *name;
        size_t described, used;
    } rows[] = {FIELD(compute_units),     FIELD(max_threads),       FIELD(sub_group),
                FIELD(registers),         FIELD(local_bytes),       FIELD(cache_bytes),
                FIELD(vector_bytes),      FIELD(emulates_fma),      FIELD(inline_ptx),
                FIELD(groups_progress),   FIELD(sub_groups.calls),  SHAPE(CN_F64_8X8X4),
                SHAPE(CN_F64_16X8X4),     SHAPE(CN_BF16_16X8X16),   SHAPE(CN_INT8_16X8X32),
                SHAPE(CN_BF16_64X128X16), SHAPE(CN_INT8_64X256X32), SHAPE(CN_16_BIT_64X256X16)};
    fprintf(report, "kernels: %s%s\n%-20s %10s %10s\n", cn_target_family(used),
            used->tuning ? "" : ", as for another chip", "", "described", "in use");
    for (size_t i = 0; i < CN_COUNT(rows); i++)
        fprintf(report, "%-20s %10zu %10zu\n", rows[i].name, rows[i].described, rows[i].used);
    return PASSED;
}

static verdict write_contest(const entry *own, clnum_context *context, bool timed) {
    cn_result result;
    cn_contest(context, own->problem, (const cn_library *[]){&cn_clnum_library}, 1, timed, 0, &result);
    if (result.status != CLNUM_OK)
        return write_failure(own, result.status, result.message);
    print_result(report, own->problem, &result, false);
    return result.right ? PASSED : FAILED;
}

static verdict write_check(const entry *own, clnum_context *context) {
    return write_contest(own, context, false);
}

static verdict write_timing(const entry *own, clnum_context *context) {
    return write_contest(own, context, true);
}

static void write_candidate(const char *change, double seconds, const char *remark) {
    if (seconds > 0)
        fprintf(report, "  %10.4f ms  %s  %s\n", 1e3 * seconds, change, remark);
    else
        fprintf(report, "     skipped     %s\n", change);
}

static verdict write_tuning(const entry *own, clnum_context *context) {
    const cn_trial trial = own->problem->methods->trial(own->problem);
    cn_search_result result;
    const clnum_status status = cn_search(context, &trial, own->seconds, write_candidate, &result);
    if (status == CLNUM_ERROR_ARGUMENT) {
        fprintf(report, "skip  %-44s  it cannot be tuned\n", name_of(own));
        return PASSED;
    }
    if (status != CLNUM_OK)
        return write_failure(own, status, clnum_error_message());
    fprintf(report, "ok    %-44s  from %.4f to %.4f ms with %s\n", name_of(own), 1e3 * result.before,
            1e3 * result.after,
            result.improved && context->tuning.count ? context->tuning.entries[0].parameters
                                                     : "the defaults");
    return PASSED;
}

static verdict write_in_child(const entry *own, entry_writer *write) {
    /* That entry must not depend on the self-tests, which a context runs. */
    if (write == write_device)
        return write(own, nullptr);
    clnum_context *context;
    const clnum_status status =
        clnum_context_create(&(clnum_context_desc){.tuning_directory = own->tuning_folder}, &context);
    if (status != CLNUM_OK)
        return write_failure(own, status, clnum_error_message());
    return own->problem && is_left_out(own->line, &context->target, own->problem) ? PASSED
                                                                                  : write(own, context);
}

/* Returns whether the child has ended in time. */
static bool wait_for(pid_t child, double seconds, int *status) {
    for (const double deadline = cn_seconds() + seconds; cn_seconds() < deadline;) {
        if (waitpid(child, status, WNOHANG) != 0)
            return true;
        nanosleep(&(struct timespec){.tv_nsec = 10000000}, nullptr);
    }
    return false;
}

static int remove_path(const char *path, const struct stat *, int, struct FTW *) {
    return remove(path);
}

/* Returns whether the entry has passed. */
static bool add_entry(entry own, entry_writer *write) {
    const double limit = fmax(LEAST_ENTRY_SECONDS, (double)own.line->seconds / 10);
    own.seconds = fmin(own.seconds, limit / 2);
    const char *temporary = getenv("TMPDIR");
    snprintf(own.tuning_folder, sizeof own.tuning_folder, "%s/clnum-XXXXXX",
             temporary && *temporary ? temporary : "/tmp");
    const bool has_folder = mkdtemp(own.tuning_folder);
    const pid_t child = has_folder ? fork() : -1;
    if (child == 0) {
        alarm((unsigned)fmin(2 * limit, INT_MAX)); /* in case the parent is killed */
        _exit((int)write_in_child(&own, write));
    }
    int status = 0;
    if (child < 0) {
        write_failure(&own, has_folder ? CLNUM_ERROR_MEMORY : CLNUM_ERROR_FILE, strerror(errno));
    } else if (!wait_for(child, limit, &status)) {
        kill(child, SIGKILL);
        wait_for(child, 1, &status);
        fprintf(report, "SLOW  %-44s  stopped after %.0f s\n", name_of(&own), limit);
    } else if (WIFSIGNALED(status)) {
        fprintf(report, "CRASH %-44s  signal %d\n", name_of(&own), WTERMSIG(status));
    } else if (WEXITSTATUS(status) != PASSED && WEXITSTATUS(status) != FAILED) {
        fprintf(report, "CRASH %-44s  exit status %d\n", name_of(&own), WEXITSTATUS(status));
    }
    if (has_folder)
        nftw(own.tuning_folder, remove_path, 1, FTW_DEPTH | FTW_PHYS);
    return WIFEXITED(status) && WEXITSTATUS(status) == PASSED;
}

/* Returns the number of entries that failed. The first always runs. */
static size_t add_section(const char *title, const command_line *line, entry_writer *write, double deadline) {
    /* Lists are sorted by job, so in strides a slow device gets to every job. */
    constexpr size_t STRIDE = 8;
    const size_t count = line->list.count;
    size_t done = 0, failed = 0;
    fprintf(report, "\n## %s\n", title);
    for (size_t first = 0; first < STRIDE; first++)
        for (size_t i = first; i < count && (done == 0 || cn_seconds() < deadline); i += STRIDE, done++) {
            const double share = (deadline - cn_seconds()) / (double)(count - done);
            fprintf(stderr, "%s, %zu of %zu: %s\n", title, done + 1, count, line->list.problems[i].text);
            failed += !add_entry((entry){line, &line->list.problems[i], .seconds = share}, write);
        }
    if (done < count)
        fprintf(report, "There was no time for %zu of %zu problems.\n", count - done, count);
    return failed;
}

static size_t add_sections(const command_line *checked, const command_line *timed) {
    const double start = cn_seconds(), seconds = (double)checked->seconds;
    fprintf(report, "# Report of libclnum %s\n\n## Device\n", clnum_version());
    if (!add_entry((entry){.line = checked}, write_device))
        return 1;
    fprintf(report, "\n## Self-tests\n");
    size_t failed = !add_entry((entry){.line = checked}, write_target);
    failed += add_section("Checks", checked, write_check, start + 0.6 * seconds);
    failed += add_section("Benchmark", timed, write_timing, start + 0.8 * seconds);
    return failed +
           add_section("Tuning", timed, write_tuning, fmin(start + seconds, cn_seconds() + 0.4 * seconds));
}

static int write_file(const char *path, const command_line *checked, const command_line *timed) {
    report = fopen(path, "wxe");
    if (!report) {
        const bool exists = errno == EEXIST;
        fprintf(stderr, "clnum: %s: %s\n", path,
                exists ? "it exists; remove it, or give --output" : strerror(errno));
        return exists ? EXIT_USAGE : EXIT_WRONG;
    }
    /* Nothing is then pending at a fork or a crash. */
    setvbuf(report, nullptr, _IOLBF, 0);
    /* Where it is ignored, children leave no exit status. */
    signal(SIGCHLD, SIG_DFL);
    const size_t failed = add_sections(checked, timed);
    fprintf(report, "\nThe report is complete; %zu failed.\n", failed);
    if (ferror(report) | fclose(report)) {
        fprintf(stderr, "clnum: %s could not be written\n", path);
        return EXIT_WRONG;
    }
    printf("%s is written; %zu failed\n", path, failed);
    return failed ? EXIT_WRONG : EXIT_FINE;
}

int write_report(const command_line *line) {
    command_line checked = *line;
    checked.seconds = line->seconds ? line->seconds : DEFAULT_SECONDS;
    command_line timed = checked;
    clnum_status status = CLNUM_OK;
    if (line->uses_defaults) {
        timed.list = (cn_problem_list){};
        status = add_default_problems(&timed, true);
    }
    const int outcome = status == CLNUM_OK
                            ? write_file(line->output ? line->output : "clnum-report.txt", &checked, &timed)
                            : report_failure(status);
    if (line->uses_defaults)
        free(timed.list.problems);
    return outcome;
}
