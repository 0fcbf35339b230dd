#include "dropin/fftw_table.h"

#include <pthread.h>

enum { BUCKET_BITS = 12 };

/* Entries are reused but never freed or unlinked, so a search may run beside a change. */
typedef struct entry {
    const void *_Atomic handle; /* null if the entry is free */
    cn_fftw_plan *plan;
    size_t copies; /* besides the first */
    struct entry *next;
} entry;

static entry *_Atomic buckets[1 << BUCKET_BITS];
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;

static void lock(void) {
    pthread_mutex_lock(&changing);
}

static void unlock(void) {
    pthread_mutex_unlock(&changing);
}

[[gnu::constructor]] static void survive_forks(void) {
    pthread_atfork(lock, unlock, unlock);
}

/* Fibonacci hashing. */
static entry *_Atomic *bucket_of(const void *handle) {
    return &buckets[(uintptr_t)handle * UINT64_C(0x9E3779B97F4A7C15) >> (64 - BUCKET_BITS)];
}

static entry *search(entry *first, const void *handle) {
    while (first && first->handle != handle)
        first = first->next;
    return first;
}

static entry *entry_of(const void *handle) {
    return handle ? search(*bucket_of(handle), handle) : nullptr;
}

static entry *add(const void *handle, cn_fftw_plan *plan) {
    entry *_Atomic *bucket = bucket_of(handle);
    entry *own = search(*bucket, nullptr);
    if (!own) {
        own = cn_fftw_allocate(1, sizeof *own);
        own->next = *bucket;
        *bucket = own;
    }
    own->plan = plan;
    own->copies = 0;
    own->handle = handle;
    return own;
}

static cn_fftw_plan *vacate(entry *own) {
    if (!own)
        return nullptr;
    own->handle = nullptr;
    return own->plan;
}

cn_fftw_plan *cn_table_find(const void *handle) {
    const entry *own = entry_of(handle);
    return own ? own->plan : nullptr;
}

cn_fftw_plan *cn_table_enter(const void *handle, cn_fftw_plan *plan) {
    lock();
    cn_fftw_plan *stale = vacate(entry_of(handle));
    if (plan)
        add(handle, plan);
    unlock();
    return stale;
}

void cn_table_add_copy(const void *handle) {
    lock();
    entry *own = entry_of(handle);
    (own ? own : add(handle, nullptr))->copies++;
    unlock();
}

bool cn_table_drop_copy(const void *handle, cn_fftw_plan **plan) {
    lock();
    entry *own = entry_of(handle);
    const bool is_last = !own || own->copies == 0;
    *plan = is_last ? vacate(own) : nullptr;
    if (!is_last)
        own->copies--;
    unlock();
    return is_last;
}
