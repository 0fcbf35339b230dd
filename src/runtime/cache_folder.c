/* The disk cache's folder: where it is, what it holds, and keeping it within its bound. */
#include "runtime/disk_cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_DIGITS = 16 };

typedef struct cached_file {
    char name[32];
    size_t bytes;
    struct timespec used;
} cached_file;

typedef struct listing {
    DIR *folder;
    int descriptor;
    cached_file *files;
    size_t count, bytes;
} listing;

void cn_disk_cache_locate(cn_disk_cache *cache, const char *directory, size_t limit_bytes) {
    cn_locate_folder(cache->directory, directory, "CLNUM_CACHE_DIR", "XDG_CACHE_HOME", "/.cache");
    cache->limit_bytes = limit_bytes ? limit_bytes : 256 * CN_MIB;
}

/* An entry, or the temporary file of a writer, which may have been killed. */
static bool is_ours(const char *name) {
    return strspn(name, "0123456789abcdef") == NAME_DIGITS &&
           (strcmp(name + NAME_DIGITS, CN_ENTRY_SUFFIX) == 0 ||
            fnmatch(CN_ENTRY_SUFFIX ".??????", name + NAME_DIGITS, 0) == 0);
}

/* Returns an errno value. A missing folder is an empty one. */
static int list_files(const cn_disk_cache *cache, listing *list) {
    *list = (listing){.folder = opendir(cache->directory)};
    if (!list->folder)
        return errno == ENOENT ? 0 : errno;
    list->descriptor = dirfd(list->folder);
    if (list->descriptor < 0)
        return errno;
    size_t capacity = 0;
    for (const struct dirent *entry; (entry = readdir(list->folder));) {
        struct stat facts;
        if (!is_ours(entry->d_name) ||
            fstatat(list->descriptor, entry->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (list->count == capacity) {
            capacity = 2 * capacity + 64;
            cached_file *files = realloc(list->files, capacity * sizeof *files);
            if (!files)
                return ENOMEM;
            list->files = files;
        }
        cached_file *file = &list->files[list->count++];
        *file = (cached_file){.bytes = (size_t)facts.st_size, .used = facts.st_mtim};
        memcpy(file->name, entry->d_name, strlen(entry->d_name));
        list->bytes += file->bytes;
    }
    return 0;
}

static void close_listing(listing *list) {
    if (list->folder)
        closedir(list->folder);
    free(list->files);
}

static int oldest_first(const void *left, const void *right) {
    const struct timespec a = ((const cached_file *)left)->used, b = ((const cached_file *)right)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

/* Removes the least recently used files until fewer than `bound` bytes remain. Returns an errno value. */
static int shrink(const cn_disk_cache *cache, size_t bound) {
    listing list;
    int error = list_files(cache, &list);
    if (list.count && list.bytes >= bound)
        qsort(list.files, list.count, sizeof *list.files, oldest_first);
    for (size_t i = 0; i < list.count && list.bytes >= bound; i++) {
        if (unlinkat(list.descriptor, list.files[i].name, 0) != 0 && errno != ENOENT)
            error = errno;
        list.bytes -= list.files[i].bytes;
    }
    close_listing(&list);
    return error;
}

void cn_disk_cache_trim(const cn_disk_cache *cache) {
    shrink(cache, cache->limit_bytes);
}

static clnum_status folder_status(const cn_disk_cache *cache, int error) {
    return error ? CN_FAIL(CLNUM_ERROR_FILE, "cache folder %s: %s", cache->directory, strerror(error))
                 : CLNUM_OK;
}

clnum_status clnum_cache_inspect(const char *directory, clnum_cache_info *info) {
    CN_REQUIRE(info);
    cn_disk_cache cache = {};
    cn_disk_cache_locate(&cache, directory, 0);
    listing list;
    const int error = list_files(&cache, &list);
    *info = (clnum_cache_info){.entries = list.count, .bytes = list.bytes};
    memcpy(info->directory, cache.directory, sizeof info->directory);
    close_listing(&list);
    return folder_status(&cache, error);
}

clnum_status clnum_cache_clear(const char *directory) {
    cn_disk_cache cache = {};
    cn_disk_cache_locate(&cache, directory, 0);
    return folder_status(&cache, shrink(&cache, 0));
}
