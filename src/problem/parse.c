/* The syntax that all problems share. */
#include "api/planning.h"
#include "problem/problem.h"
#include "solve/solve.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An option in that place may have been understood, and cleared, already. */
static const char *word_at(const cn_words *words, size_t at) {
    return at < words->count && words->of[at] ? words->of[at] : "";
}

clnum_status cn_parse_choice(cn_words *words, size_t at, const char *what, const char *const *names,
                             size_t count, size_t *choice) {
    const char *word = word_at(words, at);
    for (*choice = 0; *choice < count; ++*choice)
        if (strcmp(word, names[*choice]) == 0) {
            words->of[at] = NULL;
            return CLNUM_OK;
        }
    cn_text list = {0};
    for (size_t i = 0; i < count; i++)
        cn_text_printf(&list, " %s", names[i]);
    cn_set_message("the %s \"%s\" is not one of:%s", what, word, cn_text_string(&list));
    cn_text_free(&list);
    return CLNUM_ERROR_ARGUMENT;
}

/* Returns where the number ends, or NULL if there is none or it is too large. */
static const char *read_number(const char *text, size_t *number) {
    if (!isdigit((unsigned char)*text))
        return NULL;
    char *end;
    errno = 0;
    *number = strtoul(text, &end, 10);
    return errno ? NULL : end;
}

clnum_status cn_parse_shape(cn_words *words, size_t at, size_t least_length, cn_problem *problem) {
    const char *word = word_at(words, at);
    for (const char *rest = word; problem->rank < CLNUM_MAX_RANK; rest++) {
        size_t *length = &problem->shape[problem->rank++];
        rest = read_number(rest, length);
        if (!rest || *length < least_length || (*rest && *rest != 'x'))
            break;
        if (!*rest) {
            words->of[at] = NULL;
            return CLNUM_OK;
        }
    }
    return CN_BAD_ARGUMENT("the size \"%s\" is not up to %d whole numbers from %zu to 2^64 - 1, joined by x",
                           word, CLNUM_MAX_RANK, least_length);
}

const char *cn_parse_value(cn_words *words, const char *name) {
    const size_t length = strlen(name);
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->of[i];
        if (word && strncmp(word, name, length) == 0 && word[length] == '=') {
            words->of[i] = NULL;
            return word + length + 1;
        }
    }
    return NULL;
}

clnum_status cn_parse_count(cn_words *words, const char *name, size_t *count) {
    const char *value = cn_parse_value(words, name), *end = value ? read_number(value, count) : "";
    if (!end || *end || (value && *count == 0))
        return CN_BAD_ARGUMENT("%s=%s: the value is not a whole number from 1 to 2^64 - 1", name, value);
    return cn_parse_value(words, name) ? CN_BAD_ARGUMENT("%s is given twice", name) : CLNUM_OK;
}

bool cn_parse_flag(cn_words *words, const char *name) {
    bool found = false;
    for (size_t i = 0; i < words->count; i++)
        if (words->of[i] && strcmp(words->of[i], name) == 0) {
            words->of[i] = NULL;
            found = true;
        }
    return found;
}

clnum_status cn_problem_add_array(cn_problem *problem, clnum_type type, size_t count, size_t batch,
                                  bool is_read) {
    size_t elements;
    if (__builtin_mul_overflow(count, batch, &elements) || elements > SIZE_MAX / 1024)
        return CN_BAD_ARGUMENT("the number of elements overflows");
    problem->operands[problem->array_count] = problem->array_count;
    problem->arrays[problem->array_count] =
        (cn_data){type, elements, .pattern.seed = is_read ? problem->array_count + 1 : 0};
    problem->output = problem->array_count++;
    problem->bytes += elements * cn_types[type].bytes;
    return CLNUM_OK;
}

clnum_plan_options cn_problem_options(const cn_problem *problem) {
    return (clnum_plan_options){.effort = problem->quick ? CLNUM_EFFORT_QUICK : CLNUM_EFFORT_DEFAULT,
                                .parameters = problem->parameters};
}

clnum_status cn_problem_plan(const cn_problem *problem, clnum_context *context, clnum_plan **plan) {
    const cn_trial trial = problem->methods->trial(problem);
    return cn_plan_job(context, &trial, plan);
}

clnum_status cn_problem_expect(const cn_problem *problem, cn_expectation *expected) {
    const cn_trial trial = problem->methods->trial(problem);
    cn_data arrays[CN_TRIAL_ARRAYS] = {};
    for (size_t i = 0; i < problem->array_count; i++)
        arrays[problem->operands[i]] = problem->arrays[i];
    return trial.methods->expect(&trial, arrays, expected);
}

clnum_status cn_problem_judge(const cn_problem *problem, const cn_results *results, cn_deviation *deviation) {
    const cn_trial trial = problem->methods->trial(problem);
    cn_data arrays[CN_TRIAL_ARRAYS] = {};
    cn_results reordered = *results;
    for (size_t i = 0; i < problem->array_count; i++) {
        arrays[problem->operands[i]] = problem->arrays[i];
        reordered.arrays[problem->operands[i]] = results->arrays[i];
    }
    return trial.methods->judge ? trial.methods->judge(&trial, arrays, &reordered, deviation) : CLNUM_OK;
}

static clnum_status split_words(char *text, cn_words *words) {
    for (char *letter = text; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    for (char *word; (word = strsep(&text, ":"));) {
        if (words->count == CN_MAX_WORDS)
            return CN_BAD_ARGUMENT("it has more than %d parts", CN_MAX_WORDS);
        word += strspn(word, " \t");
        for (size_t length = strlen(word); length && isblank((unsigned char)word[length - 1]);)
            word[--length] = '\0';
        words->of[words->count++] = word;
    }
    return CLNUM_OK;
}

/* Options that the parser does not know are the planner's parameters. */
static clnum_status keep_parameters(const cn_words *words, cn_problem *problem) {
    size_t used = 0;
    for (size_t i = 0; i < words->count; i++) {
        if (!words->of[i])
            continue;
        if (!strchr(words->of[i], '='))
            return CN_BAD_ARGUMENT("\"%s\" is not an option of this operation", words->of[i]);
        used += (size_t)snprintf(problem->parameters + used, sizeof problem->parameters - used, "%s ",
                                 words->of[i]);
    }
    return CLNUM_OK;
}

static clnum_status parse_words(char *text, cn_problem *problem) {
    static const char *const operations[] = {
        "fft", "conv", "gemm", "scan", "reduce", "select", "or a BLAS or LAPACK routine"};
    static const cn_problem_class *const classes[] = {
        &cn_fft_problems,  &cn_fft_problems,    &cn_gemm_problems,    &cn_scan_problems,
        &cn_scan_problems, &cn_select_problems, &cn_routine_problems, &cn_solve_problems};
    const char *types[CN_MAX_WORDS] = {};
    size_t type_count = 0;
    for (size_t i = CLNUM_F32; i < cn_type_count; i++)
        types[type_count++] = cn_types[i].name;
    cn_words words = {0};
    size_t operation, type;
    CN_TRY(split_words(text, &words));
    problem->routine = cn_find_routine(words.of[0]);
    clnum_solver *solver = &problem->solve.routine;
    while (*solver < CN_COUNT(cn_solver_names) && strcmp(words.of[0], cn_solver_names[*solver]) != 0)
        ++*solver;
    /* A product is planned, unless it asks for the one-call form. */
    if (problem->routine && (strcmp(words.of[0], "gemm") != 0 || cn_parse_flag(&words, "once"))) {
        operation = CN_BLAS_ROUTINE;
        words.of[0] = NULL;
    } else if (*solver < CN_COUNT(cn_solver_names)) {
        operation = CN_SOLVE;
        words.of[0] = NULL;
    } else {
        CN_TRY(cn_parse_choice(&words, 0, "operation", operations, CN_COUNT(operations), &operation));
    }
    CN_TRY(cn_parse_choice(&words, 1, "type", types, type_count, &type));
    problem->operation = (cn_operation)operation;
    problem->methods = classes[operation];
    problem->type = (clnum_type)(CLNUM_F32 + type);
    CN_TRY(problem->methods->parse(&words, problem));
    problem->quick = cn_parse_flag(&words, "quick");
    CN_TRY(keep_parameters(&words, problem));
    if (operation == CN_BLAS_ROUTINE && *problem->parameters)
        return CN_BAD_ARGUMENT("%sis not an option of this routine", problem->parameters);
    return CLNUM_OK;
}

clnum_status cn_problem_parse(const char *text, cn_problem *problem) {
    *problem = (cn_problem){.batch = 1};
    if (strlen(text) >= CN_MAX_PROBLEM_TEXT)
        return CN_BAD_ARGUMENT("problem \"%.40s...\": it is longer than %d characters", text,
                               CN_MAX_PROBLEM_TEXT - 1);
    char copy[CN_MAX_PROBLEM_TEXT], cause[2 * CN_MAX_PROBLEM_TEXT];
    snprintf(problem->text, sizeof problem->text, "%s", text);
    if (parse_words(memcpy(copy, problem->text, sizeof copy), problem) == CLNUM_OK)
        return CLNUM_OK;
    snprintf(cause, sizeof cause, "%s", clnum_error_message());
    return CN_BAD_ARGUMENT("problem \"%s\": %s", text, cause);
}
