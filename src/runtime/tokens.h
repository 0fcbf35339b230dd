/* OpenCL C as a list of tokens, without its comments. */
#ifndef CN_TOKENS_H
#define CN_TOKENS_H

#include "runtime/error.h"

typedef struct cn_token {
    const char *text;
    size_t length;
    bool is_name;      /* an identifier or keyword */
    bool in_directive; /* on a line of the preprocessor */
} cn_token;

/* Two empty tokens lie beyond each end, so that a neighbour can always be read. */
typedef struct cn_tokens {
    cn_token *begin, *end;
} cn_tokens;

[[nodiscard]] clnum_status cn_tokenise(const char *text, cn_tokens *tokens);
void cn_tokens_free(cn_tokens *tokens);

/* Whether the token is one of `words`, which spaces separate and a NUL or a new line ends. */
bool cn_token_is(const cn_token *token, const char *words);

/* Orders tokens by their text. */
int cn_token_compare(const cn_token *a, const cn_token *b);

#endif
