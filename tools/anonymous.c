/* Keeps a person and a machine out of `clnum report`. */
#include "command.h"

#include <ctype.h>
#include <pwd.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Finds the first match of `pattern`. A pattern that cannot be compiled gives `otherwise`. */
static bool matches(const char *text, const char *pattern, regmatch_t *match, bool otherwise) {
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0)
        return otherwise;
    const bool found = regexec(&compiled, text, 1, match, 0) == 0;
    regfree(&compiled);
    return found;
}

/* As a whole, not as a part of a longer name. */
static bool contains(const char *word, const char *name) {
    for (const char *at = word; name && *name && (at = strstr(at, name)); at++)
        if ((at == word || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)at[strlen(name)]))
            return true;
    return false;
}

static bool is_personal(const char *word) {
    static const char path_uuid_or_address[] =
        "(^|[^[:alnum:]])/|/.*/|[\\@]|"
        "[[:xdigit:]]{8}-?[[:xdigit:]]{4}|[[:xdigit:]]{2}:[[:xdigit:]]{2}[.:][[:xdigit:]]";
    struct utsname system = {};
    uname(&system);
    system.nodename[strcspn(system.nodename, ".")] = '\0';
    const struct passwd *account = getpwuid(getuid());
    /* Mesa puts the kernel's release into a device's name, and whoever builds a kernel names it freely. */
    const char *const names[] = {account ? account->pw_name : nullptr, getenv("USER"), getenv("SUDO_USER"),
                                 system.nodename, system.release};
    for (size_t i = 0; i < CN_COUNT(names); i++)
        if (contains(word, names[i]))
            return true;
    return matches(word, path_uuid_or_address, &(regmatch_t){}, true);
}

void print_anonymously(FILE *file, char *text) {
    while (*text) {
        char *end = text + strcspn(text, " \n");
        const char separator = *end;
        *end = '\0';
        fprintf(file, "%s%.1s", is_personal(text) ? "[withheld]" : text, &separator);
        text = end + (separator != '\0');
    }
}

void print_cause(FILE *file, clnum_status status, const char *message) {
    static const char *const kinds[] = {[CLNUM_ERROR_ARGUMENT] = "a bad argument or setting",
                                        [CLNUM_ERROR_NO_DEVICE] = "no such device",
                                        [CLNUM_ERROR_UNSUPPORTED] = "refused",
                                        [CLNUM_ERROR_MEMORY] = "out of memory",
                                        [CLNUM_ERROR_BUILD] = "a build failed",
                                        [CLNUM_ERROR_OPENCL] = "a call failed",
                                        [CLNUM_ERROR_FILE] = "a file could not be used",
                                        [CLNUM_ERROR_DATA] = "bad data"};
    static const char own_phrases[] =
        "cl[A-Z][A-Za-z]+ failed with (CL_[A-Z_]+|a vendor's error code) [(]-?[0-9]+[)]|"
        "kernel [a-z_0-9]+ did not build|miscompiles the kernel `[a-z_0-9]+`|"
        "needs double precision";
    fprintf(file, "%s", kinds[status]);
    regmatch_t phrase = {};
    if (matches(message, own_phrases, &phrase, false))
        fprintf(file, ": %.*s", (int)(phrase.rm_eo - phrase.rm_so), message + phrase.rm_so);
    fprintf(file, "\n");
}
