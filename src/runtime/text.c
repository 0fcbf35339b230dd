#include "runtime/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(cn_text *text, size_t extra) {
    if (!text->failed && text->length + extra >= text->capacity) {
        const size_t capacity = cn_max(1000, 2 * (text->length + extra));
        char *data = realloc(text->data, capacity);
        text->failed = !data;
        if (data) {
            text->data = data;
            text->capacity = capacity;
        }
    }
    return !text->failed;
}

char *cn_text_extend(cn_text *text, size_t length) {
    if (!reserve(text, length))
        return nullptr;
    text->length += length;
    text->data[text->length] = '\0';
    return text->data + text->length - length;
}

void cn_text_append(cn_text *text, const char *bytes, size_t length) {
    char *to = cn_text_extend(text, length);
    if (to)
        memcpy(to, bytes, length);
}

void cn_text_add(cn_text *text, const char *string) {
    cn_text_append(text, string, strlen(string));
}

void cn_text_printf(cn_text *text, const char *format, ...) {
    for (size_t needed = 128; reserve(text, needed);) {
        const size_t room = text->capacity - text->length;
        va_list values;
        va_start(values, format);
        needed = (size_t)vsnprintf(text->data + text->length, room, format, values);
        va_end(values);
        if (needed < room) {
            text->length += needed;
            return;
        }
    }
}

const char *cn_text_string(const cn_text *text) {
    return text->data ? text->data : "";
}

void cn_text_free(cn_text *text) {
    free(text->data);
    *text = (cn_text){};
}

static uint64_t mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    return state ^ state >> 32;
}

uint64_t cn_hash(const void *bytes, size_t length, uint64_t seed) {
    const unsigned char *next = bytes;
    uint64_t state = mix(seed, length), word;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        state = mix(state, word);
    }
    for (word = 0; length > 0; length--)
        word = word << 8 | *next++;
    return mix(state, word);
}
