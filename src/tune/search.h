/* The search for a descriptor's fastest parameters. */
#ifndef CN_SEARCH_H
#define CN_SEARCH_H

#include "trial/stopwatch.h"
#include "trial/trial.h"

typedef struct cn_search_result {
    /* Seconds of a call: as plans were made before, with the descriptor's own parameters, and with the best
     * that were found. */
    double before, start, after;
    size_t tried;
    bool improved; /* on what plans had before */
} cn_search_result;

/* Hears of each candidate. `seconds` is 0 if it was not timed. */
typedef void cn_progress(const char *change, double seconds, const char *verdict);

/* Starts from the descriptor's parameters, and starts no candidate after `seconds`. Each improvement on what
 * plans had before is stored at once, so an interruption loses nothing. `progress` may be NULL. */
[[nodiscard]] clnum_status cn_search(clnum_context *context, const cn_trial *trial, double seconds,
                                     cn_progress *progress, cn_search_result *result);

#endif
