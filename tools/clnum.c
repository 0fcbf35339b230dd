/* The `clnum` command. */
#include "command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "usage: clnum info                               platforms, devices and the default choice\n"
    "       clnum check [--csv] [PROBLEM...]         compare with a CPU reference; alone, a self-test\n"
    "       clnum bench [--csv] [PROBLEM...]         check, then time\n"
    "       clnum tune [--time SECONDS] [PROBLEM...] search for faster parameters, and store them\n"
    "       clnum explain [--source] [--target CHIP] [PROBLEM...]\n"
    "                                                show the plan, and its kernels\n"
    "       clnum report [--time SECONDS] [--output FILE] [PROBLEM...]\n"
    "                                                write a file about this device, to send to the project\n"
    "       clnum cache [show|clear]                 the cache of compiled kernels\n"
    "       clnum --help | --version\n"
    "\n"
    "--file LIST reads problems, one a line. Problems look like this:\n"
    "  fft:f32:c2c:1024:batch=64       kinds c2c r2c c2r dct1..4 dst1..4; inverse, inplace, quick\n"
    "  conv:f64:r2c:256x256:batch=8    circular convolution, c2c or r2c\n"
    "  gemm:f64:512x256x128:op=NT      MxNxK, column-major; batch=N\n"
    "  gemv:cf32:800x600:op=C          and every other BLAS routine, by its name without the type\n"
    "  scan:i32:sum:1000000:exclusive  sum prod min max and or xor argmin argmax custom; batch=N, segment=N\n"
    "  reduce:f32:max:4096:batch=1000\n"
    "  select:i32:1000000\n"
    "\n"
    "Environment: CLNUM_DEVICE (gpu, cpu, accelerator, an index, part of a name),\n"
    "CLNUM_KERNELS (portable, nvidia, cpu), CLNUM_TARGET, CLNUM_VERIFY, CLNUM_SPLIT,\n"
    "CLNUM_CACHE_DIR, CLNUM_TUNING_DIR.\n"
    "Exit status: 0 fine, 1 a wrong result or a failure, 2 bad usage or a bad problem.\n";

static int check_all(const command_line *line) {
    return run_contests(line, (const cn_library *[]){&cn_clnum_library}, 1, false);
}

static int time_all(const command_line *line) {
    return run_contests(line, (const cn_library *[]){&cn_clnum_library}, 1, true);
}

/* The commands that take problems. */
typedef struct problem_command {
    const char *name, *options;
    bool takes_timed_defaults;
    int (*run)(const command_line *line);
} problem_command;

static const problem_command problem_commands[] = {{"check", "c", false, check_all},
                                                   {"bench", "c", true, time_all},
                                                   {"explain", "sT", true, explain_all},
                                                   {"tune", "t", true, tune_all},
                                                   {"report", "to", false, write_report}};

static int work_on_problems(const problem_command *command, int argc, char **argv) {
    command_line line = {0};
    clnum_status status = read_command_line(argc, argv, command->options, &line);
    if (status == CLNUM_OK && line.list.count == 0)
        status = add_default_problems(&line, command->takes_timed_defaults);
    const int outcome = status != CLNUM_OK ? report_failure(status)
                        : line.help        ? fputs(usage, stdout) < 0
                                           : command->run(&line);
    free(line.list.problems);
    return outcome;
}

static clnum_status manage_cache(const char *action) {
    if (strcmp(action, "clear") == 0 || strcmp(action, "--clear") == 0)
        CN_TRY(clnum_cache_clear(NULL));
    else if (strcmp(action, "show") != 0)
        return CN_BAD_ARGUMENT("cache: the action \"%s\" is neither show nor clear", action);
    clnum_cache_info info;
    CN_TRY(clnum_cache_inspect(NULL, &info));
    printf("directory: %s\nentries: %zu\nbytes: %zu\n", info.directory, info.entries, info.bytes);
    return CLNUM_OK;
}

static int dispatch(int argc, char **argv) {
    const char *command = argc > 1 ? argv[1] : "";
    for (size_t i = 0; i < CN_COUNT(problem_commands); i++)
        if (strcmp(command, problem_commands[i].name) == 0)
            return work_on_problems(&problem_commands[i], argc - 1, argv + 1);
    if (strcmp(argv[argc - 1], "--help") == 0 || strcmp(command, "-h") == 0 || strcmp(command, "help") == 0)
        return fputs(usage, stdout) < 0;
    if (strcmp(command, "--version") == 0)
        return printf("clnum %s\n", clnum_version()) < 0;
    if (strcmp(command, "info") == 0 && argc == 2)
        return show_info();
    if (strcmp(command, "cache") == 0 && argc <= 3) {
        const clnum_status status = manage_cache(argc == 3 ? argv[2] : "show");
        return status == CLNUM_OK ? EXIT_FINE : report_failure(status);
    }
    if (argc > 1)
        fprintf(stderr, "clnum: \"%s\" is not a command, or has too many arguments\n", command);
    fputs(usage, stderr);
    return EXIT_USAGE;
}

int main(int argc, char **argv) {
    return finish_output(dispatch(argc, argv));
}
