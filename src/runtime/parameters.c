#include "runtime/parameters.h"

#include "runtime/defaults.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static clnum_status refuse_name(const cn_parameter *parameters, size_t count, const char *word,
                                size_t length) {
    cn_text names = {};
    for (size_t i = 0; i < count; i++)
        cn_text_printf(&names, " %s", parameters[i].name);
    cn_set_message("unknown option \"%.*s\"; this plan's parameters are:%s", (int)length, word,
                   cn_text_string(&names));
    cn_text_free(&names);
    return CLNUM_ERROR_ARGUMENT;
}

static clnum_status apply_word(const cn_parameter *parameters, size_t count, const char *word,
                               size_t length) {
    const size_t name_length = strcspn(word, "= ");
    for (const cn_parameter *known = parameters; known < parameters + count; known++) {
        if (strlen(known->name) != name_length || strncasecmp(known->name, word, name_length) != 0)
            continue;
        const char *digits = word + name_length + 1;
        char *end = nullptr;
        const size_t value =
            name_length < length && isdigit((unsigned char)*digits) ? strtoul(digits, &end, 10) : 0;
        if (end != word + length || value < known->lowest || value > known->highest ||
            (known->power_of_two && value != cn_power_below(value)))
            return CN_BAD_ARGUMENT("parameter \"%.*s\": the value must be a %s from %zu to %zu", (int)length,
                                   word, known->power_of_two ? "power of two" : "number", known->lowest,
                                   known->highest);
        *known->value = value;
        return CLNUM_OK;
    }
    return refuse_name(parameters, count, word, length);
}

static void describe(const cn_target *target, const cn_parameter *parameters, size_t count, bool given,
                     cn_schedule *schedule) {
    cn_text *description = &schedule->description;
    for (size_t i = 0; i < count; i++)
        cn_text_printf(&schedule->parameters, "%s%s=%zu", i ? " " : "", parameters[i].name,
                       *parameters[i].value);
    if (schedule->tuned_by)
        cn_text_printf(description, "parameters (tuned; line %zu of %s): ", schedule->tuned_by,
                       target->tuning->path);
    else
        cn_text_printf(description,
                       "parameters (%s): ", given ? "given by the caller" : "defaults for this device");
    cn_text_printf(description, "%s\n", cn_text_string(&schedule->parameters));
    if (target->tuning)
        cn_tuning_complain(target->tuning, description);
}

clnum_status cn_parameters_apply(const cn_target *target, const cn_parameter *parameters, size_t count,
                                 const clnum_plan_options *options, cn_schedule *schedule) {
    static const clnum_plan_options none;
    const clnum_plan_options *own = options ? options : &none;
    CN_TRY(CN_CHECK_RESERVED(own));
    if ((unsigned)own->effort > CLNUM_EFFORT_TUNE)
        return CN_BAD_ARGUMENT("effort: %d is not a clnum_effort", (int)own->effort);
    if (!(own->tuning_seconds >= 0))
        return CN_BAD_ARGUMENT("tuning_seconds: it is negative, or not a number");
    schedule->caller_scratch = own->caller_scratch;
    const bool given = cn_gives_parameters(options), named = schedule->problem.length && target->tuning;
    cn_tuned tuned;
    tuned.line = tuned.exact = 0;
    if (named && !given)
        cn_tuning_find(target->tuning, cn_target_family(target), schedule->problem.data, &tuned);
    schedule->tuned_by = tuned.line ? tuned.line : schedule->tuned_by;
    if (own->effort == CLNUM_EFFORT_TUNE && named && !given && !tuned.exact)
        schedule->tuning_seconds = cn_amount_or(own->tuning_seconds, CN_TUNING_SECONDS);
    for (const char *word = given        ? own->parameters
                            : tuned.line ? tuned.parameters
                                         : "";
         *(word += strspn(word, " ")); word += strcspn(word, " "))
        CN_TRY(apply_word(parameters, count, word, strcspn(word, " ")));
    if (options)
        describe(target, parameters, count, given, schedule);
    return CLNUM_OK;
}
