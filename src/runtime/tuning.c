#include "runtime/tuning.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_BYTES = 1 << 20, MOST_COMPLAINTS = 8, CHECK_DIGITS = 8 };

static const char heading[] = "libclnum tuning 1", byte_order_mark[] = "\xef\xbb\xbf";

/* Returns an errno value. A missing file is an empty one. */
static int read_file(const char *path, cn_text *text) {
    cn_text_add(text, "");
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return errno == ENOENT ? 0 : errno;
    char block[4096];
    ssize_t length = 0;
    while (text->length <= MOST_BYTES && (length = read(descriptor, block, sizeof block)) > 0)
        cn_text_append(text, block, (size_t)length);
    const int error = length < 0 ? errno : text->failed ? ENOMEM : text->length > MOST_BYTES ? EFBIG : 0;
    close(descriptor);
    for (size_t i = 0; i < text->length; i++)
        if (!text->data[i])
            text->data[i] = '?';
    return error;
}

static char *trimmed(char *line) {
    line += strncmp(line, byte_order_mark, 3) == 0 ? 3 : 0;
    line += strspn(line, " \t");
    for (size_t length = strlen(line); length && isspace((unsigned char)line[length - 1]);)
        line[--length] = '\0';
    return line;
}

static uint32_t check_of(const char *family, const char *problem, const char *parameters) {
    const char *const parts[] = {family, problem, parameters};
    /* FNV-1a, which belongs to the format and so must not follow changes to cn_hash(). */
    uint32_t check = 2166136261U;
    for (size_t i = 0; i < CN_COUNT(parts); i++)
        for (const char *letter = parts[i]; *letter; letter++)
            check = (check ^ (unsigned char)*letter) * 16777619U;
    return check;
}

static bool parse_entry(char *line, cn_tuning_entry *entry) {
    char *fields[3] = {nullptr};
    for (size_t i = 0; i < CN_COUNT(fields) && line; i++) {
        line += strspn(line, " \t");
        fields[i] = strsep(&line, " \t");
    }
    if (!fields[2])
        return false;
    *entry = (cn_tuning_entry){fields[1], fields[2], line ? trimmed(line) : "", entry->line};
    return strlen(entry->parameters) < CN_TUNING_WORDS && strlen(fields[0]) == CHECK_DIGITS &&
           strtoul(fields[0], nullptr, 16) == check_of(entry->family, entry->problem, entry->parameters);
}

static bool is_other_format(const char *line) {
    return strncmp(line, heading, strlen(heading) - 1) == 0 && strcmp(line, heading) != 0;
}

static void parse_lines(cn_tuning *tuning) {
    size_t number = 0, skipped = 0, count = 0;
    for (char *rest = tuning->text, *line; (line = strsep(&rest, "\n"));) {
        cn_tuning_entry *entry = &tuning->entries[count];
        entry->line = ++number;
        line = trimmed(line);
        if (is_other_format(line)) {
            cn_text_printf(&tuning->complaints,
                           "tuning: skipped %s from line %zu: this version reads only \"%s\"\n", tuning->path,
                           number, heading);
            break;
        }
        if (!*line || *line == '#' || strcmp(line, heading) == 0)
            continue;
        if (parse_entry(line, entry))
            count++;
        else if (skipped++ < MOST_COMPLAINTS)
            cn_text_printf(
                &tuning->complaints,
                "tuning: skipped line %zu of %s: its checksum is wrong, so it was damaged or edited\n",
                number, tuning->path);
    }
    tuning->count = count;
}

static void forget(cn_tuning *tuning) {
    tuning->count = 0;
    free(tuning->text);
    free(tuning->entries);
    cn_text_free(&tuning->complaints);
}

static void load(cn_tuning *tuning) {
    cn_text text = {};
    forget(tuning);
    const int error = tuning->directory[0] ? read_file(tuning->path, &text) : 0;
    tuning->text = text.data;
    tuning->entries =
        error || !text.length ? nullptr : calloc(text.length / CHECK_DIGITS + 1, sizeof *tuning->entries);
    if (tuning->entries)
        parse_lines(tuning);
    else if (error)
        cn_text_printf(&tuning->complaints, "tuning: skipped %s: %s\n", tuning->path, strerror(error));
}

void cn_tuning_open(cn_tuning *tuning, const char *directory, const char *device_name) {
    cn_locate_folder(tuning->directory, directory, "CLNUM_TUNING_DIR", "XDG_DATA_HOME", "/.local/share");
    /* PoCL starts a device's name with that of its driver, which changes between versions. */
    device_name += strncmp(device_name, "pthread-", 8) == 0 ? 8
                   : strncmp(device_name, "cpu-", 4) == 0   ? 4
                                                            : 0;
    char name[100];
    snprintf(name, sizeof name, "%s", device_name);
    for (char *letter = name; *letter; letter++)
        if (!isascii(*letter) || !isalnum((unsigned char)*letter))
            *letter = '_';
    snprintf(tuning->path, sizeof tuning->path, "%s/%s.txt", tuning->directory, name);
    load(tuning);
}

void cn_tuning_close(cn_tuning *tuning) {
    forget(tuning);
    pthread_mutex_destroy(&tuning->lock);
}

/* Further than any sizes that are near. */
static constexpr double OTHER_LAYOUT = 100;

/* The sum of the logarithms by which an entry's and a problem's numbers differ; infinite if they are not
 * near. */
static double distance_between(const char *first, const char *second) {
    double distance = 0;
    for (char before = '\0'; *first || *second;) {
        if (!*first && strncmp(second, CN_LAYOUT_MARK, strlen(CN_LAYOUT_MARK)) == 0)
            return distance + OTHER_LAYOUT;
        if (before && strchr(":x=", before) && isdigit((unsigned char)*first) &&
            isdigit((unsigned char)*second)) {
            char *ends[2];
            const double ratio = (double)cn_max(1, strtoul(first, &ends[0], 10)) /
                                 (double)cn_max(1, strtoul(second, &ends[1], 10));
            const double own = fabs(log2(ratio)) / (before == '=' ? 3 : 1);
            distance += own < 1 ? own : INFINITY;
            first = ends[0];
            second = ends[1];
            before = '\0';
        } else {
            before = *first++;
            if (before != *second++)
                return INFINITY;
        }
    }
    return distance;
}

void cn_tuning_find(cn_tuning *tuning, const char *family, const char *problem, cn_tuned *found) {
    double least = INFINITY;
    found->line = 0;
    pthread_mutex_lock(&tuning->lock);
    for (size_t i = tuning->count; i-- > 0;) {
        const cn_tuning_entry *entry = &tuning->entries[i];
        const double distance =
            strcmp(entry->family, family) == 0 ? distance_between(entry->problem, problem) : INFINITY;
        if (distance < least) {
            least = distance;
            found->line = entry->line;
            memcpy(found->parameters, entry->parameters, strlen(entry->parameters) + 1);
        }
    }
    pthread_mutex_unlock(&tuning->lock);
    found->exact = least == 0;
}

void cn_tuning_complain(cn_tuning *tuning, cn_text *text) {
    pthread_mutex_lock(&tuning->lock);
    cn_text_add(text, cn_text_string(&tuning->complaints));
    pthread_mutex_unlock(&tuning->lock);
}

/* Returns an errno value. */
static int rewrite(const cn_tuning *tuning, const cn_tuning_entry *added, cn_text *old,
                   const char *temporary) {
    const int error = read_file(tuning->path, old);
    FILE *file = error ? nullptr : fopen(temporary, "we");
    if (!file)
        return error ? error : errno;
    bool foreign = false;
    if (old->length == 0)
        fprintf(file, "%s\n# checksum, kernel family, problem, parameters\n", heading);
    for (char *rest = old->data, *line; (line = strsep(&rest, "\n"));) {
        char copy[2 * CN_TUNING_WORDS];
        cn_tuning_entry entry = {};
        snprintf(copy, sizeof copy, "%s", line);
        foreign |= is_other_format(trimmed(copy));
        const bool replaced = parse_entry(trimmed(copy), &entry) &&
                              strcmp(entry.family, added->family) == 0 &&
                              strcmp(entry.problem, added->problem) == 0;
        if (!replaced && (rest || *line))
            fprintf(file, "%s\n", line);
    }
    fprintf(file, "%08x %s %s %s\n", check_of(added->family, added->problem, added->parameters),
            added->family, added->problem, added->parameters);
    const bool written = fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
    if (fclose(file) == 0 && written && !foreign && rename(temporary, tuning->path) == 0)
        return 0;
    const int failure = foreign ? EPROTO : errno;
    unlink(temporary);
    return failure;
}

clnum_status cn_tuning_store(cn_tuning *tuning, const char *family, const char *problem,
                             const char *parameters) {
    if (!tuning->directory[0])
        return CN_FAIL(CLNUM_ERROR_FILE,
                       "there is no folder for tuning results: set CLNUM_TUNING_DIR or HOME");
    char other[sizeof tuning->path + 8];
    cn_create_folder(tuning->directory);
    snprintf(other, sizeof other, "%s.lock", tuning->path);
    const int lock = open(other, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    snprintf(other, sizeof other, "%s.new", tuning->path);
    cn_text old = {};
    const int error = lock < 0 || flock(lock, LOCK_EX) != 0
                          ? errno
                          : rewrite(tuning, &(cn_tuning_entry){family, problem, parameters, 0}, &old, other);
    cn_text_free(&old);
    if (lock >= 0)
        close(lock);
    if (error)
        return CN_FAIL(CLNUM_ERROR_FILE, "%s: %s", tuning->path,
                       error == EPROTO ? "it has the format of another version" : strerror(error));
    pthread_mutex_lock(&tuning->lock);
    load(tuning);
    pthread_mutex_unlock(&tuning->lock);
    return CLNUM_OK;
}
