#include "problem/contest.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { WINDOW_BYTES = 16384 };

/* A round lasts about this long, but has at least 20 calls where a call is under a millisecond. */
static const double round_seconds = 0.004;

double cn_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool shares_input(const cn_problem *problem, size_t array) {
    return problem->in_place && array == problem->output;
}

/* Libraries of one space work on the same arrays. */
static clnum_status find_arrays(cn_contestant *all, cn_contestant *own) {
    const cn_space *space = own->result->library->space;
    const cn_problem *problem = own->entry.problem;
    for (const cn_contestant *other = all; other < own; other++)
        if (other->prepared && other->result->library->space == space) {
            memcpy(own->entry.arrays, other->entry.arrays, sizeof own->entry.arrays);
            return CLNUM_OK;
        }
    own->owns_arrays = true;
    for (size_t i = 0; i < problem->array_count; i++) {
        const cn_data *data = &problem->arrays[i];
        if (shares_input(problem, i))
            own->entry.arrays[i] = own->entry.arrays[0];
        else
            CN_TRY(space->allocate(own->entry.context, cn_max(1, data->count) * cn_types[data->type].bytes,
                                   &own->entry.arrays[i]));
    }
    return CLNUM_OK;
}

static clnum_status fill_arrays(const cn_contestant *own) {
    const cn_space *space = own->result->library->space;
    const cn_problem *problem = own->entry.problem;
    for (size_t i = 0; i < problem->array_count; i++)
        if (!shares_input(problem, i) && problem->arrays[i].count)
            CN_TRY(space->fill(own->entry.context, &problem->arrays[i], own->entry.arrays[i]));
    return space->finish(own->entry.context);
}

static clnum_status time_calls(cn_contestant *own, size_t calls, double *seconds) {
    const cn_library *library = own->result->library;
    const double start = cn_seconds();
    for (size_t i = 0; i < calls; i++)
        CN_TRY(library->run(&own->entry));
    CN_TRY(library->space->finish(own->entry.context));
    *seconds = (cn_seconds() - start) / (double)calls;
    return CLNUM_OK;
}

static clnum_status judge(const cn_contestant *own, const cn_expectation *expected) {
    const cn_problem *problem = own->entry.problem;
    const cn_data *output = &problem->arrays[problem->output];
    const size_t bytes = cn_types[output->type].bytes;
    unsigned char window[WINDOW_BYTES];
    size_t first = 0, held = 0;
    long double wrong = 0, whole = 0;
    bool within = true;
    for (const cn_sample *sample = expected->samples; sample < expected->samples + expected->count;
         sample++) {
        if (sample->index - first >= held) {
            first = sample->index;
            held = cn_min(WINDOW_BYTES / bytes, output->count - first);
            CN_TRY(own->result->library->space->read(own->entry.context, own->entry.arrays[problem->output],
                                                     first * bytes, held * bytes, window));
        }
        const cn_complex right = sample->value;
        cn_complex got = cn_element_value(output->type, window + (sample->index - first) * bytes);
        got.re -= own->result->library->conduct == CN_COUNTS_FROM_ONE && output->type == CLNUM_U64;
        const long double distance =
            got.re == right.re ? fabsl(got.im - right.im) : hypotl(got.re - right.re, got.im - right.im);
        within &= distance <= sample->tolerance;
        wrong += distance * distance;
        whole += isinf(right.re) ? 0 : right.re * right.re + right.im * right.im;
    }
    cn_result *result = own->result;
    result->error = wrong == 0 ? 0 : (double)sqrtl(wrong / whole);
    result->bound = expected->norm_bound;
    /* Peers promise other bounds; they only have to be computing the same thing. */
    const double plausible = cn_types[output->type].floating ? 2e4 * cn_unit_roundoff(output->type) : 0;
    result->right = result->library == &cn_clnum_library ? within && result->error <= result->bound
                                                         : result->error <= plausible;
    return CLNUM_OK;
}

clnum_status cn_enter(cn_contestant *all, cn_contestant *own, cn_expectation *expected) {
    const cn_library *library = own->result->library;
    CN_TRY(find_arrays(all, own));
    own->prepared = true;
    const double start = cn_seconds();
    CN_TRY(library->prepare(&own->entry));
    const double planning = cn_seconds() - start;
    CN_TRY(fill_arrays(own));
    CN_TRY(time_calls(own, 1, &own->result->plan_seconds));
    own->result->plan_seconds += planning;
    if (library->conduct == CN_ONLY_COPIES) {
        own->result->right = true;
        return CLNUM_OK;
    }
    if (expected->count == 0) {
        const clnum_status status = own->entry.problem->methods->expect(own->entry.problem, expected);
        expected->count = status == CLNUM_OK ? expected->count : 0;
        CN_TRY(status);
    }
    return judge(own, expected);
}

clnum_status cn_time_round(cn_contestant *own, size_t round) {
    double once;
    /* Data that a call overwrites would drift towards infinity, or hold another library's leavings. */
    CN_TRY(fill_arrays(own));
    CN_TRY(time_calls(own, 1, &once));
    if (round == 0)
        own->calls = (size_t)fmax(once < 1.05e-3 ? 20
                                  : once < 0.02  ? 3
                                                 : 1,
                                  round_seconds / fmax(once, 1e-5));
    return time_calls(own, own->calls, &own->times[round]);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double cn_median_time(const cn_contestant *own) {
    double times[CN_ROUNDS];
    qsort(memcpy(times, own->times, sizeof times), CN_ROUNDS, sizeof *times, compare_times);
    return times[CN_ROUNDS / 2];
}

/* A library's threads may spin for a while after its last call, on cores that the next one needs. The kernel
 * counts their time only at its ticks, which are up to 10 ms apart. */
static void let_threads_settle(void) {
    for (int tries = 0; tries < 40; tries++) {
        const clock_t before = clock();
        nanosleep(&(struct timespec){.tv_nsec = 11000000}, NULL);
        if (clock() - before < CLOCKS_PER_SEC / 1000)
            return;
    }
}

static void record(cn_result *result, clnum_status status) {
    result->status = status;
    result->right &= status == CLNUM_OK;
    if (status != CLNUM_OK)
        snprintf(result->message, sizeof result->message, "%s", clnum_error_message());
}

void cn_leave(cn_contestant *own) {
    const cn_library *library = own->result->library;
    library->space->finish(own->entry.context);
    if (own->prepared)
        library->release(&own->entry);
    for (size_t i = 0; i < CN_MAX_ARRAYS && own->owns_arrays; i++)
        if (own->entry.arrays[i] && !shares_input(own->entry.problem, i))
            library->space->release(own->entry.arrays[i]);
    own->result->seconds = own->result->right ? cn_median_time(own) : 0;
}

size_t cn_contest(clnum_context *context, const cn_problem *problem, const cn_library *const *libraries,
                  size_t count, bool timed, cn_result *results) {
    cn_contestant all[CN_MAX_LIBRARIES];
    cn_expectation expected = {0};
    size_t entered = 0;
    for (size_t i = 0; i < count; i++) {
        if (!libraries[i]->serves(problem))
            continue;
        results[entered] = (cn_result){.library = libraries[i]};
        all[entered] =
            (cn_contestant){.entry = {.problem = problem, .context = context}, .result = &results[entered]};
        record(&results[entered], cn_enter(all, &all[entered], &expected));
        entered++;
    }
    for (size_t round = 0; round < CN_ROUNDS && timed; round++)
        for (size_t i = 0; i < entered; i++)
            if (results[i].right) {
                if (entered > 1 && clnum_context_device(context)->type & CL_DEVICE_TYPE_CPU)
                    let_threads_settle();
                record(&results[i], cn_time_round(&all[i], round));
            }
    for (size_t i = entered; i-- > 0;)
        cn_leave(&all[i]);
    free(expected.samples);
    return entered;
}
