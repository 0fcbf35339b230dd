/* `clnum tune`. */
#include "command.h"
#include "runtime/context.h"
#include "tune/search.h"

#include <stdio.h>

static void show_progress(const char *change, double seconds, const char *verdict) {
    if (seconds > 0)
        fprintf(stderr, "  %10.4f ms  %s  %s\n", 1e3 * seconds, change, verdict);
    else
        fprintf(stderr, "     skipped     %s: %.200s\n", change, verdict);
}

static clnum_status tune(clnum_context *context, const cn_problem *problem, double seconds) {
    cn_search_result result;
    fprintf(stderr, "%s, for up to %.0f s\n", problem->text, seconds);
    const cn_trial trial = problem->methods->trial(problem);
    CN_TRY(cn_search(context, &trial, seconds, show_progress, &result));
    printf("%s: before %.4f ms, ", problem->text, 1e3 * result.before);
    if (*problem->parameters)
        printf("as given %.4f ms, ", 1e3 * result.start);
    printf("after %.4f ms; %zu tried, %s\n", 1e3 * result.after, result.tried,
           result.improved ? "the best is stored" : "none beats what plans had");
    fflush(stdout);
    return CLNUM_OK;
}

int tune_all(const command_line *line) {
    clnum_context *context = NULL;
    clnum_status status = clnum_context_create(NULL, &context);
    const double deadline = cn_seconds() + (line->seconds ? (double)line->seconds : CN_TUNING_SECONDS);
    for (size_t i = 0; i < line->list.count && status == CLNUM_OK; i++)
        if (!is_left_out(line, &context->target, &line->list.problems[i]))
            status = tune(context, &line->list.problems[i],
                          (deadline - cn_seconds()) / (double)(line->list.count - i));
    if (status == CLNUM_OK)
        printf("results: %s\n", context->tuning.path);
    const int outcome = status == CLNUM_OK ? EXIT_FINE : report_failure(status);
    clnum_context_release(context);
    return outcome;
}
