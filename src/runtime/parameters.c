#include "runtime/parameters.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static clnum_status refuse_name(const cn_parameter *parameters, size_t count, const char *word,
                                size_t length) {
    cn_text names = {0};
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
        char *end = NULL;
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

clnum_status cn_parameters_apply(const cn_parameter *parameters, size_t count,
                                 const clnum_plan_options *options, cn_schedule *schedule) {
    CN_TRY(CN_CHECK_RESERVED(options));
    if ((unsigned)options->effort > CLNUM_EFFORT_QUICK)
        return CN_BAD_ARGUMENT("effort: %d is not a clnum_effort", (int)options->effort);
    schedule->caller_scratch = options->caller_scratch;
    cn_text *description = &schedule->description;
    const char *given = options->parameters ? options->parameters : "";
    for (const char *word = given; *(word += strspn(word, " ")); word += strcspn(word, " "))
        CN_TRY(apply_word(parameters, count, word, strcspn(word, " ")));
    cn_text_printf(description,
                   "parameters (%s):", *given ? "given by the caller" : "defaults for this device");
    for (size_t i = 0; i < count; i++)
        cn_text_printf(description, " %s=%zu", parameters[i].name, *parameters[i].value);
    cn_text_add(description, "\n");
    return CLNUM_OK;
}
