/* Trials of selections, which keep a random half. */
#include "runtime/defaults.h"
#include "scan/scan.h"
#include "trial/trial.h"

#include <math.h>

enum { SAMPLED_OUTPUTS = 4096 };

static clnum_status plan(const cn_target *target, const void *trial, cn_schedule *schedule) {
    return cn_plan_selection(target, &((const cn_trial *)trial)->select, schedule);
}

static void stand_in(cn_trial *trial) {
    trial->select.predicate = nullptr;
}

static size_t list_sizes(cn_trial *trial, ptrdiff_t *sizes[CN_MOST_SIZES]) {
    sizes[0] = (ptrdiff_t *)&trial->select.length;
    return 1;
}

static void shape_data(const cn_trial *, cn_data *arrays) {
    arrays[CN_MARKS].pattern.coin = 1;
}

static clnum_status expect(const cn_trial *trial, const cn_data *arrays, cn_expectation *expected) {
    const size_t n = cn_count_or(trial->select.length, 0), sampled = cn_power_below(n / SAMPLED_OUTPUTS) - 1;
    /* An item of the caller's size is that many bytes. */
    const ptrdiff_t parts = (ptrdiff_t)cn_max(1, trial->select.item_bytes);
    const cn_pattern flags = arrays[CN_MARKS].pattern;
    expected->norm_bound = INFINITY;
    ptrdiff_t position = 0;
    for (int kept = 1; kept >= !trial->select.partition; kept--) {
        for (size_t i = 0; i < n; i++) {
            const bool taken = (cn_random_number(flags, i, 8) != 0) == kept;
            const ptrdiff_t part = (ptrdiff_t)i % parts;
            if (((i & sampled) == 0 || n - i < SAMPLED_OUTPUTS) && taken)
                CN_TRY(cn_expect(expected, (cn_sample){CN_OUTPUT, position * parts + part,
                                                       .value = cn_data_element(
                                                           &arrays[CN_INPUT], (ptrdiff_t)i * parts + part)}));
            position += taken;
        }
        if (kept)
            CN_TRY(cn_expect(expected, (cn_sample){CN_MARK_COUNT, .value = {position, 0}}));
    }
    return CLNUM_OK;
}

const cn_trial_class cn_selection_trials = {
    plan, stand_in, list_sizes, shape_data, expect, .options_offset = offsetof(cn_trial, select.options)};
