/* What the `clnum` command and bench/compare share. */
#ifndef CN_COMMAND_H
#define CN_COMMAND_H

#include "problem/contest.h"
#include "runtime/context.h"

#include <stdio.h>

enum { EXIT_FINE, EXIT_WRONG, EXIT_USAGE };

typedef struct command_line {
    cn_problem_list list;
    bool csv, source, help;
    bool uses_defaults; /* of which those that the device cannot do are left out */
    const char *libraries, *target, *output;
    size_t seconds;
} command_line;

static inline bool is_left_out(const command_line *line, const cn_target *target, const cn_problem *problem) {
    return line->uses_defaults && cn_is_double(problem->type) && target->fp64 == CLNUM_FP64_NONE;
}

/* Prints the library's message; returns the exit status that `status` calls for. */
int report_failure(clnum_status status);

/* Reads problems, and those options whose letters are `allowed`: --csv, --source, --libraries, --time,
 * --output, and T for --target. */
clnum_status read_command_line(int argc, char **argv, const char *allowed, command_line *line);

/* Checks, and perhaps times, every problem on every library, and prints the results. */
int run_contests(const command_line *line, const cn_library *const *libraries, size_t count, bool timed);

/* A line of text; `named` adds the library. */
void print_result(FILE *file, const cn_problem *problem, const cn_result *result, bool named);

void print_platform(FILE *file, const clnum_platform_info *platform);
void print_device(FILE *file, size_t index, const clnum_device_info *device);

/* Prints a driver's `text`, and overwrites it. Words that may identify a person or a machine are withheld. */
void print_anonymously(FILE *file, char *text);

/* Prints the kind of a failure, and of its message only a phrase that the library itself is known to write.
 */
void print_cause(FILE *file, clnum_status status, const char *message);

/* Fails if standard output could not be written. */
int finish_output(int status);

int show_info(void);
int explain_all(const command_line *line);
int tune_all(const command_line *line);
int write_report(const command_line *line);

/* The problems that `check` and `bench` take when given none. */
clnum_status add_default_problems(command_line *line, bool timed);

#endif
