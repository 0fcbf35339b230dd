/* `clnum explain`. */
#include "command.h"
#include "runtime/chips.h"
#include "runtime/plan.h"

#include <stdio.h>

/* Which takes longer at the target's peak rates, without matrix units: the problem's arithmetic or its bytes.
 */
static const char *bound_of(const cn_problem *problem, const cn_target *target) {
    const double multiply_adds = problem->flops / 2 / (double)target->compute_units;
    return multiply_adds > (double)problem->bytes * target->costs.byte ? "arithmetic" : "memory";
}

static clnum_status show(const command_line *line, const cn_problem *problem, const char *device,
                         const cn_target *target, const cn_schedule *schedule) {
    cn_text source = {};
    if (line->source)
        cn_schedule_source(schedule, &source);
    printf("%sproblem: %s\ndevice: %s\nbound by: %s\n%s%s", problem == line->list.problems ? "" : "\n",
           problem->text, device, bound_of(problem, target), cn_text_string(&schedule->description),
           cn_text_string(&source));
    const clnum_status status = cn_text_status(&source);
    cn_text_free(&source);
    return status;
}

static clnum_status explain_on_device(const command_line *line, const cn_problem *problem,
                                      clnum_context *context) {
    clnum_plan *plan;
    CN_TRY(cn_problem_plan(problem, context, &plan));
    const clnum_status status = show(line, problem, context->device->name, &context->target, &plan->schedule);
    clnum_plan_release(plan);
    return status;
}

static clnum_status explain_for_chip(const command_line *line, const cn_problem *problem,
                                     const cn_target *chip) {
    const cn_trial trial = problem->methods->trial(problem);
    cn_schedule schedule;
    cn_schedule_init(&schedule);
    clnum_status status = trial.methods->plan(chip, &trial, &schedule);
    if (status == CLNUM_OK)
        status = cn_schedule_summarise(&schedule, chip);
    if (status == CLNUM_OK)
        status = show(line, problem, line->target, chip, &schedule);
    cn_schedule_free(&schedule);
    return status;
}

int explain_all(const command_line *line) {
    clnum_context *context = nullptr;
    cn_target chip = {};
    clnum_status status =
        line->target ? cn_chip_named(line->target, &chip) : clnum_context_create(nullptr, &context);
    for (size_t i = 0; i < line->list.count && status == CLNUM_OK; i++) {
        const cn_problem *problem = &line->list.problems[i];
        if (!is_left_out(line, context ? &context->target : &chip, problem))
            status =
                context ? explain_on_device(line, problem, context) : explain_for_chip(line, problem, &chip);
    }
    const int outcome = status == CLNUM_OK ? EXIT_FINE : report_failure(status);
    clnum_context_release(context);
    return outcome;
}
