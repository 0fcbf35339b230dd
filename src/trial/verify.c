#include "trial/verify.h"

#include <stdio.h>

/* A trial stops shrinking once its arrays are this small, and leaves smaller sizes than this alone. */
static constexpr size_t SMALL_BYTES = 256 * CN_KIB;
static constexpr ptrdiff_t SMALL_SIZE = 4;

/* A miscompiled kernel is far off, while a sound one may stray from a bound that holds on average. */
static constexpr double SLACK = 32;

/* What a trial's schedule is like. */
typedef struct outline {
    uint64_t programs; /* a hash of the set of them */
    size_t bytes;
} outline;

static bool sketch(const cn_target *target, const cn_trial *trial, outline *found) {
    cn_schedule schedule;
    cn_schedule_init(&schedule);
    const bool planned = trial->methods->plan(target, trial, &schedule) == CLNUM_OK;
    *found = (outline){};
    for (size_t i = 0; planned && i < schedule.step_count; i++) {
        const cn_source *source = &schedule.steps[i].source;
        if (cn_step_is_first_of_its_program(&schedule, i))
            found->programs += cn_hash(source->text.data, source->text.length, source->max_registers);
    }
    for (size_t i = 0; planned && i < schedule.operand_count; i++)
        if (cn_operand_is_touched(&schedule.operands[i]))
            found->bytes += cn_extent_bytes(&schedule.operands[i].extent);
    cn_schedule_free(&schedule);
    return planned;
}

/* The largest magnitude of a size that is below `bound`. */
static size_t largest_below(cn_trial *trial, size_t bound) {
    ptrdiff_t *sizes[CN_MOST_SIZES];
    size_t largest = 0;
    for (size_t i = trial->methods->list_sizes(trial, sizes); i-- > 0;)
        if (cn_magnitude(*sizes[i]) < bound)
            largest = cn_max(largest, cn_magnitude(*sizes[i]));
    return largest;
}

/* Equal sizes often must stay equal, so they are halved together. Large ones keep their alignment. */
static void halve(cn_trial *trial, size_t magnitude) {
    ptrdiff_t *sizes[CN_MOST_SIZES];
    for (size_t i = trial->methods->list_sizes(trial, sizes); i-- > 0;)
        if (cn_magnitude(*sizes[i]) == magnitude)
            *sizes[i] = magnitude < 64 ? *sizes[i] / 2 : *sizes[i] / 32 * 16 + *sizes[i] % 16;
}

/* Halves sizes, the largest first, for as long as the programs stay the same. */
static void shrink(const cn_target *target, cn_trial *trial) {
    const size_t any = (size_t)1 << 62; /* a meant zero is beyond this */
    outline whole, smaller;
    sketch(target, trial, &whole);
    for (size_t size = largest_below(trial, any); whole.bytes > SMALL_BYTES && size >= SMALL_SIZE;) {
        cn_trial halved = *trial;
        halve(&halved, size);
        const bool serves = sketch(target, &halved, &smaller) && smaller.programs == whole.programs;
        if (serves) {
            *trial = halved;
            whole = smaller;
        }
        size = largest_below(trial, serves ? any : size);
    }
}

static clnum_status run_trial(clnum_context *context, cn_trial trial, bool *right) {
    trial.alpha = clnum_real(0.75);
    trial.beta = clnum_real(-0.5);
    shrink(&context->target, &trial);
    clnum_plan *plan;
    CN_TRY(cn_plan_create(context, trial.methods->plan, &trial, &plan));
    cn_testbed bed;
    cn_deviation deviation;
    clnum_status status = cn_testbed_open(&bed, &trial, plan);
    if (status == CLNUM_OK)
        status = cn_testbed_judge(&bed, plan, &deviation);
    *right = status == CLNUM_OK && cn_is_within(&deviation, &bed.expected, SLACK);
    cn_testbed_close(&bed);
    clnum_plan_release(plan);
    return status;
}

static clnum_status refuse(const clnum_context *context, const cn_step *step) {
    return CN_FAIL(
        CLNUM_ERROR_UNSUPPORTED,
        "driver %s of %s miscompiles the kernel `%s` for this problem: on test data it gives a wrong "
        "result. Use a newer driver, or another device",
        context->device->driver_version, context->device->name, step->source.kernel);
}

static clnum_status explain_failure(clnum_status status) {
    char cause[1024];
    snprintf(cause, sizeof cause, "%s", clnum_error_message());
    return CN_FAIL(status, "while checking new kernels on this driver (CLNUM_VERIFY=never skips that): %s",
                   cause);
}

clnum_status cn_verify(const clnum_plan *plan, const cn_trial *trial) {
    clnum_context *context = plan->context;
    if (!context->verifies)
        return CLNUM_OK;
    const cn_step *const steps = plan->schedule.steps, *const end = steps + plan->schedule.step_count;
    const cn_step *suspect = nullptr;
    bool is_only_suspect = true;
    for (const cn_step *step = steps; step < end; step++) {
        const cn_verdict verdict = cn_program_verdict(context, step);
        if (verdict == CN_WRONG)
            return refuse(context, step);
        if (verdict == CN_UNTRIED) {
            is_only_suspect &= !suspect || suspect->kernel == step->kernel;
            suspect = step;
        }
    }
    if (!suspect)
        return CLNUM_OK;
    bool right = false;
    const clnum_status status = run_trial(context, cn_trial_stand_in(trial), &right);
    if (status != CLNUM_OK)
        return explain_failure(status);
    for (const cn_step *step = steps; step < end && (right || is_only_suspect); step++)
        if (cn_program_verdict(context, step) == CN_UNTRIED)
            cn_program_record(context, step, right ? CN_RIGHT : CN_WRONG);
    return right ? CLNUM_OK : refuse(context, suspect);
}
