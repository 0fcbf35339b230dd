/* Times a call in rounds, so that several subjects can take turns. */
#ifndef CN_STOPWATCH_H
#define CN_STOPWATCH_H

#include "runtime/error.h"

enum { CN_ROUNDS = 5 };

typedef struct cn_stopwatch {
    /* Restores the data and waits; starts a call; waits for all calls. */
    clnum_status (*refill)(void *subject), (*run)(void *subject), (*finish)(void *subject);
    void *subject;
    double least_seconds;    /* of a round, if it is to be longer than usual */
    bool consumes;           /* a call ruins its input, so each is timed alone, on restored data */
    size_t calls;            /* in a round */
    double times[CN_ROUNDS]; /* of a call */
} cn_stopwatch;

double cn_seconds(void);

/* The time of one of `calls` that end in one wait. */
[[nodiscard]] clnum_status cn_time_calls(const cn_stopwatch *watch, size_t calls, double *seconds);

[[nodiscard]] clnum_status cn_time_round(cn_stopwatch *watch, size_t round);
double cn_median_time(const cn_stopwatch *watch);

#endif
