#include "runtime/tokens.h"

#include <stdlib.h>
#include <string.h>

static constexpr size_t MARGIN = 2;
static const char name_letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

bool cn_token_is(const cn_token *token, const char *words) {
    while (*words && *words != '\n') {
        const size_t length = strcspn(words, " \n");
        if (length == token->length && memcmp(words, token->text, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

int cn_token_compare(const cn_token *a, const cn_token *b) {
    return a->length == b->length ? memcmp(a->text, b->text, a->length) : a->length < b->length ? -1 : 1;
}

/* Of the space, comment or continuation at `at`; 0 if a token or a new line is there. */
static size_t blank_length(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end - at) + 2 : strlen(at);
    }
    if (at[0] == '\\')
        return 1 + strspn(at + 1, "\r") + (at[1 + strspn(at + 1, "\r")] == '\n');
    return strspn(at, " \t\r\f\v");
}

static size_t token_length(const char *at) {
    size_t length = strspn(at, name_letters);
    if (length) {
        /* A number keeps its fraction and suffix. */
        if (*at <= '9' && at[length] == '.')
            length += 1 + strspn(at + length + 1, name_letters);
        return length;
    }
    if (*at == '"' || *at == '\'') {
        for (length = 1; at[length] && at[length] != *at && at[length] != '\n'; length++)
            length += at[length] == '\\' && at[length + 1];
        return length + (at[length] == *at);
    }
    return at[1] && cn_token_is(&(cn_token){.text = at, .length = 2}, "== != <= >= && || ->") ? 2 : 1;
}

/* Returns their number, and stores them unless `tokens` is null. */
static size_t read_tokens(const char *at, cn_token *tokens) {
    size_t count = 0;
    for (bool in_directive = false; *at;) {
        size_t length = *at == '\n' ? 1 : blank_length(at);
        in_directive = *at == '#' || (in_directive && *at != '\n');
        if (length == 0) {
            length = token_length(at);
            if (tokens)
                tokens[count] = (cn_token){at, length, *at > '9' && strchr(name_letters, *at), in_directive};
            count++;
        }
        at += length;
    }
    return count;
}

clnum_status cn_tokenise(const char *text, cn_tokens *tokens) {
    const size_t count = read_tokens(text, nullptr);
    cn_token *all = calloc(count + 2 * MARGIN, sizeof *all);
    if (!all)
        return CN_OUT_OF_MEMORY();
    *tokens = (cn_tokens){all + MARGIN, all + MARGIN + count};
    read_tokens(text, tokens->begin);
    return CLNUM_OK;
}

void cn_tokens_free(cn_tokens *tokens) {
    free(tokens->begin - MARGIN);
}
