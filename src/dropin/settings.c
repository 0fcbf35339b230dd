#include "dropin/settings.h"

#include "dropin/util.h"

#include <ctype.h>
#include <errno.h>
#include <fenv.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A bit for each topic. It is exported so that the dynamic linker gives all drop-ins the same one. */
CLNUM_API atomic_uint clnum_dropin_complaints; // NOLINT(misc-use-internal-linkage)

static cn_mode mode;
static bool is_reporting;
static size_t piece_bytes = SIZE_MAX;

cn_mode cn_offload_mode(void) {
    return mode;
}

bool cn_is_reporting(void) {
    return is_reporting;
}

size_t cn_piece_bytes(void) {
    return piece_bytes;
}

void cn_complain(cn_topic topic, const char *format, ...) {
    if (atomic_fetch_or(&clnum_dropin_complaints, 1U << topic) & 1U << topic)
        return;
    char line[512];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values); // NOLINT(clang-analyzer-security.VAList): C23's va_start
    va_end(values);
    fprintf(stderr, "clnum: %.*s\n", (int)strcspn(line, "\n"), line);
}

static const char *skip_blanks(const char *text) {
    while (*text == ' ' || *text == '\t' || *text == '\r' || *text == '\n')
        text++;
    return text;
}

/* Null if the variable is unset or blank. */
static const char *value_of(const char *name) {
    const char *value = getenv(name);
    return value && *skip_blanks(value) ? skip_blanks(value) : nullptr;
}

/* The index of `text` among `words`, whatever its case; `count` if it is none of them. */
static size_t find_word(const char *text, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strncasecmp(text, words[i], strlen(words[i])) == 0 && !*skip_blanks(text + strlen(words[i])))
            return i;
    return count;
}

static void read_mode(const char *value) {
    static const char *const words[] = {[CN_AUTO] = "auto", [CN_ALWAYS] = "always", [CN_NEVER] = "never"};
    const size_t found = find_word(value, words, COUNT_OF(words));
    if (found < COUNT_OF(words))
        mode = (cn_mode)found;
    else
        cn_complain(CN_ABOUT_MODE, "CLNUM_OFFLOAD=%s is not auto, always or never; taking auto", value);
}

static void read_report(const char *value) {
    static const char *const words[] = {"0", "1", "no", "yes", "off", "on", "false", "true", "n", "y"};
    const size_t found = find_word(value, words, COUNT_OF(words));
    if (found < COUNT_OF(words))
        is_reporting = found % 2;
    else
        cn_complain(CN_ABOUT_REPORT, "CLNUM_REPORT=%s is not 1, 0, yes, no, on or off; taking 0", value);
}

static void read_piece_bytes(const char *value) {
    static const char prefixes[] = "KMGT", *const units[] = {"", "B", "byte", "bytes", "iB", "i"};
    char *end;
    double bytes = strtod(value, &end);
    const char *unit = skip_blanks(end);
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : nullptr;
    if (prefix)
        bytes *= (double)(1ULL << 10 * (prefix - prefixes + 1));
    const size_t allowed = COUNT_OF(units) - (prefix ? 0 : 2);
    if (end == value || !(bytes >= 1 || bytes == 0) ||
        find_word(prefix ? unit + 1 : unit, units, allowed) == allowed)
        cn_complain(CN_ABOUT_PIECES, "CLNUM_PIECE_BYTES=%s is not a size such as 512M; ignoring it", value);
    else if (bytes > 0 && bytes < (double)SIZE_MAX)
        piece_bytes = (size_t)bytes;
}

/* Before the library's other constructors. */
[[gnu::constructor(101)]] static void read_settings(void) {
    static const struct {
        const char *name;
        void (*read)(const char *value);
    } settings[] = {
        {"CLNUM_OFFLOAD", read_mode}, {"CLNUM_REPORT", read_report}, {"CLNUM_PIECE_BYTES", read_piece_bytes}};
    const int error = errno;
    fenv_t environment;
    feholdexcept(&environment);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *value = value_of(settings[i].name);
        if (value)
            settings[i].read(value);
    }
    fesetenv(&environment);
    errno = error;
}
