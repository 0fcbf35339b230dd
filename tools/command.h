/* What the `clnum` command and bench/compare share. */
#ifndef CN_COMMAND_H
#define CN_COMMAND_H

#include "problem/contest.h"
#include "runtime/context.h"

enum { EXIT_FINE, EXIT_WRONG, EXIT_USAGE };

typedef struct command_line {
    cn_problem_list list;
    bool csv, source, help;
    bool uses_defaults; /* of which those that the device cannot do are left out */
    const char *libraries, *target;
    size_t seconds;
} command_line;

static inline bool is_left_out(const command_line *line, const cn_target *target, const cn_problem *problem) {
    return line->uses_defaults && cn_is_double(problem->type) && target->fp64 == CLNUM_FP64_NONE;
}

/* Prints the library's message; returns the exit status that `status` calls for. */
int report_failure(clnum_status status);

/* Reads problems, and those options whose letters are `allowed`: --csv, --source, --libraries, --time, and T
 * for
 * --target. */
clnum_status read_command_line(int argc, char **argv, const char *allowed, command_line *line);

/* Checks, and perhaps times, every problem on every library, and prints the results. */
int run_contests(const command_line *line, const cn_library *const *libraries, size_t count, bool timed);

/* Fails if standard output could not be written. */
int finish_output(int status);

int show_info(void);
int explain_all(const command_line *line);
int tune_all(const command_line *line);

/* The problems that `check` and `bench` take when given none. */
clnum_status add_default_problems(command_line *line, bool timed);

#endif
