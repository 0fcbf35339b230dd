/* A growing string. A failed allocation is remembered, so that writers check once, at the end. */
#ifndef CN_TEXT_H
#define CN_TEXT_H

#include "runtime/error.h"

typedef struct cn_text {
    char *data;
    size_t length, capacity;
    bool failed;
} cn_text;

void cn_text_append(cn_text *text, const char *bytes, size_t length);
/* Makes the text `length` longer, and returns where to write that; NULL if there is no memory. */
char *cn_text_extend(cn_text *text, size_t length);
void cn_text_add(cn_text *text, const char *string);
void cn_text_printf(cn_text *text, const char *format, ...) CN_PRINTF(2, 3);
const char *cn_text_string(const cn_text *text);
void cn_text_free(cn_text *text);

static inline clnum_status cn_text_status(const cn_text *text) {
    return text->failed ? CN_OUT_OF_MEMORY() : CLNUM_OK;
}

/* Fast and not cryptographic: it names things and finds damage. Chain calls through `seed`. */
uint64_t cn_hash(const void *bytes, size_t length, uint64_t seed);

#endif
