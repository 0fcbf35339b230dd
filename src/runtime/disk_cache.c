/* Entries of the disk cache: a header, the whole key, then the value. */
#include "runtime/disk_cache.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

typedef struct entry_header {
    char magic[8];
    uint64_t key_length, value_length, checksum;
} entry_header;

typedef struct entry_path {
    char text[sizeof(cn_disk_cache) + 64];
} entry_path;

static entry_path path_of(const cn_disk_cache *cache, const cn_text *key, const char *ending) {
    entry_path path;
    /* The user is part of the name because nobody trusts, or can replace, another user's entry. */
    snprintf(path.text, sizeof path.text, "%s/%016" PRIx64 CN_ENTRY_SUFFIX "%s", cache->directory,
             cn_hash(key->data, key->length, geteuid()), ending);
    return path;
}

static entry_header header_of(const cn_text *key, const unsigned char *value, size_t length) {
    return (entry_header){"clnum 1", key->length, length, cn_hash(value, length, 0)};
}

/* Binaries hold native code, so only files that nobody else could have written count. */
static bool is_trusted(const struct stat *file) {
    return S_ISREG(file->st_mode) && file->st_uid == geteuid() && !(file->st_mode & (S_IWGRP | S_IWOTH));
}

static unsigned char *read_entry(int descriptor, const cn_disk_cache *cache, const cn_text *key,
                                 size_t *length) {
    struct stat file;
    const size_t prefix = sizeof(entry_header) + key->length;
    if (fstat(descriptor, &file) != 0 || !is_trusted(&file))
        return nullptr;
    const size_t size = (size_t)file.st_size;
    unsigned char *bytes = size > prefix && size <= cache->limit_bytes ? malloc(size) : nullptr;
    if (bytes && read(descriptor, bytes, size) == file.st_size) {
        const entry_header expected = header_of(key, bytes + prefix, size - prefix);
        if (memcmp(bytes, &expected, sizeof expected) == 0 &&
            memcmp(bytes + sizeof expected, key->data, key->length) == 0) {
            *length = size - prefix;
            return memmove(bytes, bytes + prefix, *length);
        }
    }
    free(bytes);
    return nullptr;
}

unsigned char *cn_disk_cache_load(const cn_disk_cache *cache, const cn_text *key, size_t *length) {
    if (!cache->directory[0] || key->failed)
        return nullptr;
    const entry_path path = path_of(cache, key, "");
    const int descriptor = open(path.text, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return nullptr;
    unsigned char *value = read_entry(descriptor, cache, key, length);
    if (value)
        futimens(descriptor, nullptr); /* eviction goes by last use */
    close(descriptor);
    return value;
}

void cn_disk_cache_store(const cn_disk_cache *cache, const cn_text *key, const unsigned char *value,
                         size_t length) {
    const size_t size = sizeof(entry_header) + key->length + length;
    if (!cache->directory[0] || key->failed || size > cache->limit_bytes)
        return;
    cn_create_folder(cache->directory);
    entry_path temporary = path_of(cache, key, ".XXXXXX");
    const int descriptor = mkostemp(temporary.text, O_CLOEXEC);
    if (descriptor < 0)
        return;
    entry_header header = header_of(key, value, length);
    const struct iovec parts[] = {
        {&header, sizeof header}, {key->data, key->length}, {(void *)value, length}};
    const bool written = writev(descriptor, parts, CN_COUNT(parts)) == (ssize_t)size;
    const entry_path path = path_of(cache, key, "");
    if (close(descriptor) != 0 || !written || rename(temporary.text, path.text) != 0)
        unlink(temporary.text);
    cn_disk_cache_trim(cache);
}
