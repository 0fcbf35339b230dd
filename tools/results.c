/* Runs contests and prints their results, as text or as CSV. */
#include "command.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* A problem starts with a letter, so a spreadsheet takes it for text. */
static void print_csv(const cn_problem *problem, const cn_result *result) {
    const bool quoted = strpbrk(problem->text, ",\"\r\n");
    printf("%s", quoted ? "\"" : "");
    for (const char *letter = problem->text; *letter; letter++)
        printf(*letter == '"' ? "\"%c" : "%c", *letter);
    printf("%s,%s,", quoted ? "\"" : "", result->library->name);
    if (result->seconds > 0)
        printf("%.6g", result->seconds);
    if (result->status != CLNUM_OK)
        printf(",,\n");
    else if (result->library->conduct == CN_ONLY_COPIES)
        printf(",,%.4g\n", result->plan_seconds);
    else
        printf(",%.3g,%.4g\n", result->error, result->plan_seconds);
}

void print_result(FILE *file, const cn_problem *problem, const cn_result *result, bool named) {
    fprintf(file, "%-5s %-44s",
            result->right                ? "ok"
            : result->status == CLNUM_OK ? "WRONG"
                                         : "FAIL",
            problem->text);
    if (named)
        fprintf(file, " %-8s", result->library->name);
    if (result->seconds > 0)
        fprintf(file, " %10.4f ms %9.1f GFLOP/s %7.1f GB/s", 1e3 * result->seconds,
                result->library->conduct == CN_ONLY_COPIES ? 0 : 1e-9 * problem->flops / result->seconds,
                1e-9 * (double)problem->bytes / result->seconds);
    if (result->status == CLNUM_OK && result->library->conduct != CN_ONLY_COPIES)
        fprintf(file, "  error %.2e", result->error);
    if (result->status == CLNUM_OK && result->seconds == 0 && isfinite(result->bound))
        fprintf(file, "  bound %.2e", result->bound);
    fprintf(file, "\n");
}

/* Only this library's results decide the exit status. */
static int report(const command_line *line, const cn_problem *problem, const cn_result *result, bool named) {
    if (line->csv)
        print_csv(problem, result);
    else
        print_result(stdout, problem, result, named);
    fflush(stdout);
    if (result->status != CLNUM_OK)
        fprintf(stderr, "%s: %s: %s\n", result->library->name, problem->text, result->message);
    else if (!result->right && line->csv)
        fprintf(stderr, "%s: %s: wrong result\n", result->library->name, problem->text);
    if (result->right || result->library != &cn_clnum_library)
        return EXIT_FINE;
    return result->status == CLNUM_ERROR_ARGUMENT ? EXIT_USAGE : EXIT_WRONG;
}

int run_contests(const command_line *line, const cn_library *const *libraries, size_t count, bool timed) {
    clnum_context *context;
    const clnum_status status = clnum_context_create(NULL, &context);
    if (status != CLNUM_OK)
        return report_failure(status);
    const clnum_device_info *device = clnum_context_device(context);
    FILE *remarks = line->csv ? stderr : stdout;
    fprintf(remarks, "# %s, driver %s, %s kernels\n", device->name, device->driver_version,
            clnum_context_kernels(context));
    for (size_t i = 0; i < count && count > 1; i++)
        fprintf(remarks, "# %s: %s\n", libraries[i]->name, libraries[i]->version());
    if (line->csv)
        printf("problem,library,seconds,error,plan_seconds\n");
    int worst = EXIT_FINE;
    size_t passed = 0, failed = 0;
    for (const cn_problem *problem = line->list.problems; problem < line->list.problems + line->list.count;
         problem++) {
        if (is_left_out(line, &context->target, problem))
            continue;
        cn_result results[CN_MAX_LIBRARIES];
        const size_t entered =
            cn_contest(context, problem, libraries, count, timed, (double)line->seconds, results);
        for (size_t i = 0; i < entered; i++) {
            const int own = report(line, problem, &results[i], count > 1);
            worst = own > worst ? own : worst;
            ++*(results[i].right ? &passed : &failed);
        }
    }
    if (!timed)
        fprintf(remarks, "%zu passed, %zu failed\n", passed, failed);
    clnum_context_release(context);
    return worst;
}
