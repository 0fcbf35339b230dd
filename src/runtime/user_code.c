#include "runtime/user_code.h"

#include "runtime/tokens.h"

#include <stdlib.h>
#include <string.h>

static const char opening[] = "\n// The caller's code, which shares: ",
                  closing[] = "\n// The caller's code ends.\n";

void cn_add_user_code(cn_text *text, const char *code, const char *shared) {
    cn_text_printf(text, "%s%s\n#line 1\n%s\n%s", opening, shared, code, closing);
}

/* What one side of a program does with a name. */
typedef enum usage : unsigned char { USED = 1, DECLARED = 2, DEFINED_AS_MACRO = 4 } usage;

typedef struct occurrence {
    cn_token *token;
    bool is_users, is_shared;
    usage usage;
} occurrence;

/* Where a token lies among the declarations at file scope. */
typedef struct scope {
    int depth; /* of any brackets */
    bool in_initialiser, in_enum;
} scope;

static usage usage_of(const cn_token *token, const scope *at) {
    if (token->in_directive)
        return cn_token_is(token - 1, "define") && cn_token_is(token - 2, "#") ? DEFINED_AS_MACRO : USED;
    if (at->in_enum && at->depth == 1)
        return cn_token_is(token - 1, "{ ,") ? DECLARED : USED;
    const bool is_declarator = at->depth == 0 && !at->in_initialiser &&
                               cn_token_is(token + 1, "( [ { = , ; __attribute__") &&
                               !cn_token_is(token, "struct union enum kernel __kernel static inline void "
                                                   "__attribute__ _Pragma _Static_assert");
    /* A type may stand before an attribute too, but only a typedef's name stands after a type. */
    return is_declarator && (!cn_token_is(token + 1, "__attribute__") || cn_token_is(token - 2, "typedef"))
               ? DECLARED
               : USED;
}

static void pass_over(const cn_token *token, scope *at) {
    if (token->in_directive)
        return;
    at->depth += cn_token_is(token, "( [ {") - cn_token_is(token, ") ] }");
    if (at->depth != 0)
        return;
    at->in_initialiser = cn_token_is(token, "=") || (at->in_initialiser && !cn_token_is(token, ", ;"));
    at->in_enum = cn_token_is(token, "enum") || (at->in_enum && cn_token_is(token - 1, "enum"));
}

static size_t list_names(const char *program, const cn_tokens *tokens, occurrence *names) {
    const char *begin = strstr(program, opening), *end = strstr(begin, closing);
    scope at = {};
    size_t count = 0;
    for (cn_token *token = tokens->begin; token < tokens->end; pass_over(token++, &at)) {
        while (end && token->text > end) {
            begin = strstr(end, opening);
            end = begin ? strstr(begin, closing) : nullptr;
            at = (scope){};
        }
        const bool is_users = begin && token->text > begin;
        if (token->is_name)
            names[count++] =
                (occurrence){token, is_users, is_users && cn_token_is(token, begin + strlen(opening)),
                             usage_of(token, &at)};
    }
    return count;
}

static int by_name(const void *a, const void *b) {
    return cn_token_compare(((const occurrence *)a)->token, ((const occurrence *)b)->token);
}

/* For all the occurrences of one name. */
static bool clashes(const occurrence *first, const occurrence *end) {
    unsigned users = 0, ours = 0;
    for (const occurrence *name = first; name < end; name++) {
        if (name->is_shared)
            return false;
        *(name->is_users ? &users : &ours) |= name->usage;
    }
    if (ours && users & DEFINED_AS_MACRO)
        return true;
    const bool is_provided =
        cn_token_is(first->token, "real real2 element") || strncmp(first->token->text, "CLNUM_", 6) == 0;
    return ours > USED && (!is_provided || users & DECLARED);
}

/* A vector's component, or a directive. */
static bool is_built_in(const cn_token *token) {
    return (cn_token_is(token - 1, ".") && cn_token_is(token, "x y z w s0 s1 s2 s3 lo hi even odd")) ||
           (cn_token_is(token - 1, "#") && cn_token_is(token, "line error"));
}

/* Only the tokens that get another name remain names. */
static void keep_clashes(occurrence *names, size_t count) {
    qsort(names, count, sizeof *names, by_name);
    for (occurrence *first = names, *end = names; first < names + count;) {
        while (end < names + count && by_name(first, end) == 0)
            end++;
        for (const bool is_renamed = clashes(first, end); first < end; first++)
            first->token->is_name = is_renamed && first->is_users && !is_built_in(first->token);
    }
}

static void rename_clashes(const char *program, const cn_tokens *tokens, cn_text *renamed) {
    occurrence *names = calloc((size_t)(tokens->end - tokens->begin) + 1, sizeof *names);
    renamed->failed = !names;
    if (!names)
        return;
    keep_clashes(names, list_names(program, tokens, names));
    free(names);
    for (const cn_token *token = tokens->begin; token < tokens->end; token++)
        if (token->is_name) {
            cn_text_append(renamed, program, (size_t)(token->text - program));
            cn_text_add(renamed, "clnum_user_");
            program = token->text;
        }
    cn_text_add(renamed, program);
}

void cn_separate_user_names(cn_text *program) {
    if (program->failed || !strstr(cn_text_string(program), opening))
        return;
    cn_tokens tokens;
    cn_text renamed = {.failed = true};
    if (cn_tokenise(program->data, &tokens) == CLNUM_OK) {
        rename_clashes(program->data, &tokens, &renamed);
        cn_tokens_free(&tokens);
    }
    cn_text_free(program);
    *program = renamed;
}

/* The bracket that closes `token`, or the end. */
static const cn_token *closing_bracket(const cn_token *token, const cn_tokens *tokens) {
    for (int depth = 0; token < tokens->end; token++) {
        depth += cn_token_is(token, "( {") - cn_token_is(token, ") }");
        if (depth == 0)
            break;
    }
    return token;
}

static bool uses_last_argument(const cn_tokens *tokens, const char *function) {
    for (const cn_token *name = tokens->begin; name < tokens->end; name++) {
        if (!cn_token_is(name, function) || !cn_token_is(name + 1, "("))
            continue;
        const cn_token *last = closing_bracket(name + 1, tokens) - 1, *body = last + 2;
        if (!last->is_name || !cn_token_is(body, "{"))
            continue;
        for (const cn_token *token = closing_bracket(body, tokens) - 1; token > body; token--)
            if (cn_token_compare(token, last) == 0 && !cn_token_is(token - 2, "void"))
                return true;
    }
    return false;
}

static bool is_tested(const cn_token *name) {
    return !cn_token_is(name - 1, "*") && !cn_token_is(name + 1, "[ ->") &&
           (cn_token_is(name - 1, "! == != && ||") || cn_token_is(name + 1, "? == != && ||") ||
            (cn_token_is(name - 1, "(") && cn_token_is(name + 1, ")") &&
             (cn_token_is(name - 2, "if") || cn_token_is(name + 2, "?"))));
}

static bool tests_a_pointer(const cn_tokens *tokens) {
    for (const cn_token *pointer = tokens->begin; pointer < tokens->end; pointer++) {
        if (!cn_token_is(pointer, "global __global"))
            continue;
        while (pointer->is_name || cn_token_is(pointer, "*"))
            pointer++;
        for (const cn_token *token = pointer; token < tokens->end && pointer[-1].is_name; token++)
            if (cn_token_compare(token, pointer - 1) == 0 && is_tested(token))
                return true;
    }
    return false;
}

clnum_status cn_user_code_needs_pointer(const char *code, const char *function, bool *needs) {
    cn_tokens tokens;
    CN_TRY(cn_tokenise(code, &tokens));
    *needs = uses_last_argument(&tokens, function) && !tests_a_pointer(&tokens);
    cn_tokens_free(&tokens);
    return CLNUM_OK;
}
