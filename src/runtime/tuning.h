/* The tuning results of one device: a text file, and its entries in memory. doc/devices.md has the format. */
#ifndef CN_TUNING_H
#define CN_TUNING_H

#include "runtime/folder.h"
#include "runtime/text.h"

#include <pthread.h>
#include <stdatomic.h>

enum { CN_TUNING_WORDS = 512, CN_TUNING_SECONDS = 60 };

/* Ends a problem whose layout its text cannot say, before a hash of that layout. */
#define CN_LAYOUT_MARK ":layout-"

typedef struct cn_tuning_entry {
    const char *family, *problem, *parameters; /* in the file's text */
    size_t line;
} cn_tuning_entry;

typedef struct cn_tuning {
    pthread_mutex_t lock;
    char directory[CN_PATH_BYTES], path[CN_PATH_BYTES + 128];
    char *text;
    cn_tuning_entry *entries;
    atomic_size_t count;
    cn_text complaints; /* lines that say what was skipped, and why */
} cn_tuning;

/* Reads the device's file, if there is one. NULL selects the default folder. */
void cn_tuning_open(cn_tuning *tuning, const char *directory, const char *device_name);
void cn_tuning_close(cn_tuning *tuning);

typedef struct cn_tuned {
    char parameters[CN_TUNING_WORDS];
    size_t line; /* 0 if nothing was found */
    bool exact;
} cn_tuned;

/* The entry for the nearest problem that differs only by less than a factor of 2 in each size, and of 8 in
 * the batch. One for the default layout serves any other that has none. */
void cn_tuning_find(cn_tuning *tuning, const char *family, const char *problem, cn_tuned *found);
void cn_tuning_complain(cn_tuning *tuning, cn_text *text);

/* Adds or replaces an entry, keeps every other line of the file as it is now, and reads the file again. */
[[nodiscard]] clnum_status cn_tuning_store(cn_tuning *tuning, const char *family, const char *problem,
                                           const char *parameters);

#endif
