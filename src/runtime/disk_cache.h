/* A bounded folder of key-value entries, shared by processes without locks. Every failure is only a miss. */
#ifndef CN_DISK_CACHE_H
#define CN_DISK_CACHE_H

#include "runtime/folder.h"
#include "runtime/text.h"

typedef struct cn_disk_cache {
    char directory[CN_PATH_BYTES]; /* empty when the cache is off */
    size_t limit_bytes;
} cn_disk_cache;

/* NULL and 0 select the defaults. */
void cn_disk_cache_locate(cn_disk_cache *cache, const char *directory, size_t limit_bytes);

/* The value stored for exactly this key, verified, to be freed; or NULL. */
unsigned char *cn_disk_cache_load(const cn_disk_cache *cache, const cn_text *key, size_t *length);

void cn_disk_cache_store(const cn_disk_cache *cache, const cn_text *key, const unsigned char *value,
                         size_t length);

/* The parts of cache_folder.c that entries need. */
#define CN_ENTRY_SUFFIX ".clnum"
void cn_disk_cache_trim(const cn_disk_cache *cache);

#endif
