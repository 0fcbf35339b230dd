#include "runtime/folder.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *variable(const char *name) {
    const char *value = secure_getenv(name);
    return value && *value ? value : nullptr;
}

void cn_locate_folder(char path[CN_PATH_BYTES], const char *given, const char *own, const char *xdg,
                      const char *under_home) {
    const char *named = given ? given : variable(own), *parent = variable(xdg);
    const bool usable = parent && parent[0] == '/';
    const char *base = named ? named : usable ? parent : variable("HOME");
    if (!base || snprintf(path, CN_PATH_BYTES, "%s%s%s", base, named || usable ? "" : under_home,
                          named ? "" : "/clnum") >= CN_PATH_BYTES)
        path[0] = '\0';
}

void cn_create_folder(const char *path) {
    char parent[CN_PATH_BYTES];
    snprintf(parent, sizeof parent, "%s", path);
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(parent, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}
