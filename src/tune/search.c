#include "tune/search.h"

#include "runtime/plan.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The incumbent is what plans get now. */
enum { INCUMBENT, SEATS = 3, MOST_TRIED = 256 };

/* A winner is this much faster in the median, and faster in all rounds but one. */
static const double least_gain = 1.02, hopeless = 1.15;
static const double most_slack = 8;

/* A plan that is being timed. */
typedef struct candidate {
    const cn_testbed *bed;
    clnum_plan *plan;
    cn_stopwatch watch;
} candidate;

typedef struct search {
    clnum_context *context;
    cn_progress *progress;
    cn_trial trial;
    cn_testbed bed;
    double slack; /* what a candidate's error may be, in bounds: 1, unless the incumbent needs more */
    candidate seats[SEATS];
    size_t best, tried_count;
    uint64_t tried[MOST_TRIED];
} search;

static clnum_status run(void *subject) {
    const candidate *own = subject;
    return cn_testbed_run(own->bed, own->plan);
}

static clnum_status finish(void *subject) {
    return CN_CL(clFinish, ((const candidate *)subject)->bed->context->planning_queue);
}

static clnum_status refill(void *subject) {
    CN_TRY(cn_testbed_fill(((const candidate *)subject)->bed));
    return finish(subject);
}

static const cn_schedule *schedule_of(const search *state, size_t seat) {
    return &state->seats[seat].plan->schedule;
}

static void vacate(search *state, size_t seat) {
    clnum_plan_release(state->seats[seat].plan);
    state->seats[seat].plan = nullptr;
}

static clnum_status take_seat(search *state, size_t seat, const char *parameters, const char *change,
                              size_t change_length) {
    char words[CN_TUNING_WORDS];
    snprintf(words, sizeof words, "%.400s%s%.*s", parameters, change_length ? " " : "", (int)change_length,
             change);
    cn_trial trial = state->trial;
    cn_trial_options(&trial)->parameters = words;
    candidate *own = &state->seats[seat];
    *own = (candidate){&state->bed, .watch = {refill, run, finish, .subject = own,
                                              .consumes = state->trial.methods->judge != nullptr}};
    CN_TRY(cn_plan_create(state->context, trial.methods->plan, &trial, &own->plan));
    if (seat == INCUMBENT)
        CN_TRY(cn_testbed_open(&state->bed, &state->trial, own->plan));
    cn_deviation deviation;
    CN_TRY(cn_testbed_judge(&state->bed, own->plan, &deviation));
    if (seat == INCUMBENT) /* a few outputs may stray from a bound on the average */
        state->slack =
            fmin(most_slack, fmax(1, 1.001 * cn_deviation_norm(&deviation) / state->bed.expected.norm_bound));
    return cn_is_within(&deviation, &state->bed.expected, state->slack)
               ? CLNUM_OK
               : CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "its result is wrong");
}

/* Many changes lead to launches that were already timed. */
static bool is_new(search *state, size_t seat) {
    const cn_schedule *schedule = schedule_of(state, seat);
    uint64_t hash = 0;
    for (const cn_step *step = schedule->steps; step < schedule->steps + schedule->step_count; step++)
        hash = cn_hash(step->source.text.data, step->source.text.length,
                       hash + step->groups * 256 + step->source.max_registers);
    for (size_t i = 0; i < state->tried_count; i++)
        if (state->tried[i] == hash)
            return false;
    state->tried[cn_min(state->tried_count, MOST_TRIED - 1)] = hash;
    state->tried_count += state->tried_count < MOST_TRIED;
    return true;
}

static clnum_status duel(cn_stopwatch *challenger, cn_stopwatch *holder, bool *wins) {
    size_t lost = 0;
    *wins = false;
    for (size_t round = 0; round < CN_ROUNDS; round++) {
        CN_TRY(cn_time_round(holder, round));
        CN_TRY(cn_time_round(challenger, round));
        lost += challenger->times[round] >= holder->times[round];
        if (round == 0 && challenger->times[0] > hopeless * holder->times[0]) {
            for (size_t rest = 1; rest < CN_ROUNDS; rest++)
                challenger->times[rest] = challenger->times[0];
            return CLNUM_OK;
        }
    }
    *wins = lost <= 1 && cn_median_time(challenger) * least_gain < cn_median_time(holder);
    return CLNUM_OK;
}

static clnum_status store(const search *state, size_t seat) {
    const cn_schedule *schedule = schedule_of(state, seat);
    CN_TRY(cn_text_status(&schedule->parameters));
    /* Defaults are stored as no parameters, so that later versions can improve on them. */
    const bool defaults = seat == INCUMBENT && !schedule->tuned_by;
    return cn_tuning_store(&state->context->tuning, clnum_context_kernels(state->context),
                           schedule->problem.data, defaults ? "" : schedule->parameters.data);
}

static clnum_status keep_if_improved(search *state, cn_search_result *result) {
    bool wins = false;
    if (state->best != INCUMBENT)
        CN_TRY(duel(&state->seats[state->best].watch, &state->seats[INCUMBENT].watch, &wins));
    result->improved |= wins;
    return wins ? store(state, state->best) : CLNUM_OK;
}

/* A candidate that fails is only skipped. */
static bool try_change(search *state, const char *change, size_t length) {
    const size_t seat = state->best == 1 ? 2 : 1;
    bool wins = false;
    clnum_status status =
        take_seat(state, seat, cn_text_string(&schedule_of(state, state->best)->parameters), change, length);
    const bool timed = status == CLNUM_OK && is_new(state, seat);
    if (timed)
        status = duel(&state->seats[seat].watch, &state->seats[state->best].watch, &wins);
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)length, change);
    if (state->progress && (timed || (status != CLNUM_OK && status != CLNUM_ERROR_ARGUMENT)))
        state->progress(name, status == CLNUM_OK ? cn_median_time(&state->seats[seat].watch) : 0,
                        status != CLNUM_OK ? clnum_error_message()
                        : wins             ? "faster"
                                           : "");
    const size_t loser = wins ? state->best : seat;
    state->best = wins ? seat : state->best;
    if (loser != INCUMBENT)
        vacate(state, loser);
    return wins;
}

static clnum_status measure(cn_stopwatch *own, double *seconds) {
    for (size_t round = 0; round < CN_ROUNDS; round++)
        CN_TRY(cn_time_round(own, round));
    *seconds = cn_median_time(own);
    return CLNUM_OK;
}

static clnum_status climb(search *state, const char *parameters, double deadline, cn_search_result *result) {
    CN_TRY(take_seat(state, INCUMBENT, "", "", 0));
    if (!schedule_of(state, INCUMBENT)->problem.length)
        return CN_BAD_ARGUMENT("it has nothing to tune");
    state->best = parameters && *parameters;
    if (state->best != INCUMBENT)
        CN_TRY(take_seat(state, state->best, parameters, "", 0));
    is_new(state, state->best);
    CN_TRY(measure(&state->seats[state->best].watch, &result->start));
    CN_TRY(keep_if_improved(state, result));
    for (bool moved = true; moved;) {
        moved = false;
        for (const char *change = cn_text_string(&schedule_of(state, INCUMBENT)->candidates);
             *change && cn_seconds() < deadline; change += strcspn(change, "\n") + 1)
            if (try_change(state, change, strcspn(change, "\n"))) {
                moved = true;
                CN_TRY(keep_if_improved(state, result));
            }
    }
    result->tried = state->tried_count;
    CN_TRY(measure(&state->seats[INCUMBENT].watch, &result->before));
    result->after = result->before;
    if (state->best != INCUMBENT)
        CN_TRY(measure(&state->seats[state->best].watch, &result->after));
    return result->improved ? CLNUM_OK : store(state, INCUMBENT);
}

clnum_status cn_search(clnum_context *context, const cn_trial *trial, double seconds, cn_progress *progress,
                       cn_search_result *result) {
    *result = (cn_search_result){};
    if (!context->target.tuning)
        return CN_BAD_ARGUMENT(
            "CLNUM_TARGET is set: results for another chip would not hold for this device");
    search *state = malloc(sizeof *state);
    if (!state)
        return CN_OUT_OF_MEMORY();
    *state = (search){context, progress, .trial = cn_trial_stand_in(trial)};
    state->trial.alpha = clnum_real(1);
    const clnum_plan_options *options = cn_trial_options(&state->trial);
    const clnum_status status =
        options ? climb(state, options->parameters, cn_seconds() + seconds, result)
                : CN_BAD_ARGUMENT("one-call routines use what is tuned for gemm; tune that");
    clFinish(context->planning_queue);
    for (size_t seat = 0; seat < SEATS; seat++)
        vacate(state, seat);
    cn_testbed_close(&state->bed);
    free(state);
    return status;
}
