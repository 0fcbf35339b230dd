#include "problem/contest.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct contestant {
    cn_entry entry;
    cn_result *result;
    bool owns_arrays, prepared;
    cn_stopwatch watch;
} contestant;

static bool shares_input(const cn_problem *problem, size_t array) {
    return problem->in_place && array == problem->output;
}

/* Libraries of one space work on the same arrays. */
static clnum_status find_arrays(contestant *all, contestant *own) {
    const cn_space *space = own->result->library->space;
    const cn_problem *problem = own->entry.problem;
    for (const contestant *other = all; other < own; other++)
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

static clnum_status fill_arrays(void *subject) {
    const contestant *own = subject;
    const cn_space *space = own->result->library->space;
    const cn_problem *problem = own->entry.problem;
    for (size_t i = 0; i < problem->array_count; i++)
        if (!shares_input(problem, i) && problem->arrays[i].count)
            CN_TRY(space->fill(own->entry.context, &problem->arrays[i], own->entry.arrays[i]));
    return space->finish(own->entry.context);
}

static clnum_status run(void *subject) {
    contestant *own = subject;
    return own->result->library->run(&own->entry);
}

static clnum_status finish(void *subject) {
    const contestant *own = subject;
    return own->result->library->space->finish(own->entry.context);
}

/* Peers promise other bounds, and only their main output; they only have to be computing the same thing. */
static clnum_status judge(const contestant *own, const cn_expectation *expected) {
    const cn_problem *problem = own->entry.problem;
    cn_result *result = own->result;
    const cn_library *library = result->library;
    const bool is_peer = library != &cn_clnum_library;
    const clnum_type type = problem->arrays[problem->output].type;
    cn_deviation deviation = {};
    for (size_t i = 0; i < problem->array_count; i++)
        if (!is_peer || i == problem->output)
            CN_TRY(cn_compare(own->entry.context, expected, problem->operands[i], &problem->arrays[i],
                              library->space->read, own->entry.arrays[i],
                              library->conduct == CN_COUNTS_FROM_ONE && type == CLNUM_U64, &deviation));
    cn_results results = {own->entry.context, .read = library->space->read};
    memcpy(results.arrays, own->entry.arrays, sizeof own->entry.arrays);
    CN_TRY(cn_problem_judge(problem, &results, &deviation));
    result->error = cn_deviation_norm(&deviation);
    result->bound = expected->norm_bound;
    const double plausible = cn_types[type].floating ? fmin(0.01, 2e4 * cn_unit_roundoff(type)) : 0;
    result->right = (is_peer && result->error <= plausible) || cn_is_within(&deviation, expected, 1);
    return CLNUM_OK;
}

/* Prepares `own` and judges its result. It borrows the arrays of one before it in `all`, and fills `expected`
 * if that is empty. */
static clnum_status enter(contestant *all, contestant *own, cn_expectation *expected) {
    const cn_library *library = own->result->library;
    CN_TRY(find_arrays(all, own));
    own->prepared = true;
    const double start = cn_seconds();
    CN_TRY(library->prepare(&own->entry));
    const double planning = cn_seconds() - start;
    CN_TRY(fill_arrays(own));
    CN_TRY(cn_time_calls(&own->watch, 1, &own->result->plan_seconds));
    own->result->plan_seconds += planning;
    if (library->conduct == CN_ONLY_COPIES) {
        own->result->right = true;
        return CLNUM_OK;
    }
    if (expected->count == 0) {
        const clnum_status status = cn_problem_expect(own->entry.problem, expected);
        expected->count = status == CLNUM_OK ? expected->count : 0;
        CN_TRY(status);
    }
    return judge(own, expected);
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

static void leave(contestant *own) {
    const cn_library *library = own->result->library;
    library->space->finish(own->entry.context);
    if (own->prepared)
        library->release(&own->entry);
    for (size_t i = 0; i < CN_MAX_ARRAYS && own->owns_arrays; i++)
        if (own->entry.arrays[i] && !shares_input(own->entry.problem, i))
            library->space->release(own->entry.arrays[i]);
    own->result->seconds = own->result->right ? cn_median_time(&own->watch) : 0;
}

size_t cn_contest(clnum_context *context, const cn_problem *problem, const cn_library *const *libraries,
                  size_t count, bool timed, double round_seconds, cn_result *results) {
    contestant all[CN_MAX_LIBRARIES];
    cn_expectation expected = {0};
    size_t entered = 0;
    for (size_t i = 0; i < count; i++) {
        if (!libraries[i]->serves(problem))
            continue;
        results[entered] = (cn_result){.library = libraries[i]};
        all[entered] =
            (contestant){.entry = {.problem = problem, .context = context},
                         .result = &results[entered],
                         .watch = {fill_arrays, run, finish, &all[entered], .least_seconds = round_seconds,
                                   .consumes = problem->operation == CN_SOLVE}};
        record(&results[entered], enter(all, &all[entered], &expected));
        entered++;
    }
    for (size_t round = 0; round < CN_ROUNDS && timed; round++)
        for (size_t i = 0; i < entered; i++)
            if (results[i].right) {
                if (entered > 1 && clnum_context_device(context)->type & CL_DEVICE_TYPE_CPU)
                    let_threads_settle();
                record(&results[i], cn_time_round(&all[i].watch, round));
            }
    for (size_t i = entered; i-- > 0;)
        leave(&all[i]);
    free(expected.samples);
    return entered;
}
