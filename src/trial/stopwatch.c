#include "trial/stopwatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* A round lasts about this long, but has at least 20 calls where a call is under a millisecond. */
static const double round_seconds = 0.004;

double cn_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

clnum_status cn_time_calls(const cn_stopwatch *watch, size_t calls, double *seconds) {
    const double start = cn_seconds();
    for (size_t i = 0; i < calls; i++)
        CN_TRY(watch->run(watch->subject));
    CN_TRY(watch->finish(watch->subject));
    *seconds = (cn_seconds() - start) / (double)calls;
    return CLNUM_OK;
}

static clnum_status time_single_calls(const cn_stopwatch *watch, double *seconds) {
    size_t calls = 0;
    double total = 0;
    for (double once = 0; calls == 0 || total < fmax(round_seconds, watch->least_seconds); calls++) {
        CN_TRY(watch->refill(watch->subject));
        CN_TRY(cn_time_calls(watch, 1, &once));
        total += fmax(once, 1e-6);
    }
    *seconds = total / (double)calls;
    return CLNUM_OK;
}

clnum_status cn_time_round(cn_stopwatch *watch, size_t round) {
    if (watch->consumes)
        return time_single_calls(watch, &watch->times[round]);
    double once;
    /* Data that a call overwrites would drift towards infinity, or hold another library's leavings. */
    CN_TRY(watch->refill(watch->subject));
    CN_TRY(cn_time_calls(watch, 1, &once));
    if (round == 0)
        watch->calls = (size_t)fmax(once < 1.05e-3 ? 20
                                    : once < 0.02  ? 3
                                                   : 1,
                                    fmax(round_seconds, watch->least_seconds) / fmax(once, 1e-5));
    return cn_time_calls(watch, watch->calls, &watch->times[round]);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double cn_median_time(const cn_stopwatch *watch) {
    double times[CN_ROUNDS];
    qsort(memcpy(times, watch->times, sizeof times), CN_ROUNDS, sizeof *times, compare_times);
    return times[CN_ROUNDS / 2];
}
