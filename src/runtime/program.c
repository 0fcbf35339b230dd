/* The in-memory cache of programs. */
#include "runtime/context.h"
#include "runtime/schedule.h"
#include "runtime/types.h"

#include <string.h>

void cn_program_cache_init(cn_program_cache *cache) {
    pthread_mutex_init(&cache->lock, nullptr);
    pthread_mutex_init(&cache->build_lock, nullptr);
}

static void free_entry(cn_cached_program *entry) {
    if (entry->kernel)
        clReleaseKernel(entry->kernel);
    if (entry->program)
        clReleaseProgram(entry->program);
    cn_text_free(&entry->text);
}

void cn_program_cache_free(cn_program_cache *cache) {
    for (size_t i = 0; i < cache->count; i++)
        free_entry(&cache->entries[i]);
    pthread_mutex_destroy(&cache->lock);
    pthread_mutex_destroy(&cache->build_lock);
}

static clnum_status take_kernel(const cn_cached_program *entry, const char *name, cl_kernel *kernel) {
    if (entry->kernel) {
        CN_TRY(CN_CL(clRetainKernel, entry->kernel));
        *kernel = entry->kernel;
        return CLNUM_OK;
    }
    cl_int code;
    *kernel = clCreateKernel(entry->program, name, &code);
    if (code == CL_INVALID_KERNEL_NAME)
        return CN_BAD_ARGUMENT("the source has no kernel named \"%s\" (CL_INVALID_KERNEL_NAME)", name);
    return cn_opencl(code, "clCreateKernel");
}

/* Leaves *kernel NULL on a miss. */
static clnum_status look_up(cn_program_cache *cache, const cn_source *source, uint64_t hash,
                            cl_kernel *kernel) {
    clnum_status status = CLNUM_OK;
    pthread_mutex_lock(&cache->lock);
    for (cn_cached_program *entry = cache->entries; entry < cache->entries + cache->count; entry++)
        if (entry->hash == hash && strcmp(entry->text.data, source->text.data) == 0) {
            entry->last_use = ++cache->clock;
            status = take_kernel(entry, source->kernel, kernel);
            break;
        }
    pthread_mutex_unlock(&cache->lock);
    return status;
}

/* Plans retain their kernels, so any entry may be evicted. */
static void insert(cn_program_cache *cache, const cn_cached_program *entry) {
    pthread_mutex_lock(&cache->lock);
    cn_cached_program *slot = cache->entries;
    if (cache->count < CN_CACHED_PROGRAMS) {
        slot += cache->count++;
    } else {
        for (size_t i = 1; i < cache->count; i++)
            if (cache->entries[i].last_use < slot->last_use)
                slot = &cache->entries[i];
        free_entry(slot);
    }
    *slot = *entry;
    slot->last_use = ++cache->clock;
    pthread_mutex_unlock(&cache->lock);
}

static clnum_status build_and_insert(clnum_context *context, const cn_source *source,
                                     const struct cn_step *step, uint64_t hash, cl_kernel *kernel) {
    cn_cached_program entry = {.hash = hash, .verdict = CN_UNTRIED};
    cn_text_add(&entry.text, source->text.data);
    clnum_status status = cn_text_status(&entry.text);
    if (status == CLNUM_OK)
        status = cn_program_build(context, source, step, &entry);
    if (status == CLNUM_OK)
        status = take_kernel(&entry, source->kernel, kernel);
    if (status == CLNUM_OK)
        insert(&context->programs, &entry);
    else
        free_entry(&entry);
    return status;
}

clnum_status cn_program_kernel(clnum_context *context, const cn_source *source, const struct cn_step *step,
                               cl_kernel *kernel) {
    *kernel = nullptr;
    CN_TRY(cn_text_status(&source->text));
    cn_program_cache *cache = &context->programs;
    const uint64_t name_hash =
        step ? cn_hash(source->kernel, strlen(source->kernel), source->max_registers) : 0;
    const uint64_t hash = cn_hash(source->text.data, source->text.length, name_hash);
    CN_TRY(look_up(cache, source, hash, kernel));
    if (*kernel)
        return CLNUM_OK;
    pthread_mutex_lock(&cache->build_lock);
    clnum_status status = look_up(cache, source, hash, kernel);
    if (status == CLNUM_OK && !*kernel)
        status = build_and_insert(context, source, step, hash, kernel);
    pthread_mutex_unlock(&cache->build_lock);
    return status;
}

/* Returns the verdict in memory, after setting it unless `verdict` is CN_UNTRIED. */
static cn_verdict exchange_verdict(cn_program_cache *cache, cl_kernel kernel, cn_verdict verdict) {
    pthread_mutex_lock(&cache->lock);
    for (cn_cached_program *entry = cache->entries; entry < cache->entries + cache->count; entry++)
        if (entry->kernel == kernel)
            verdict = entry->verdict = verdict == CN_UNTRIED ? entry->verdict : verdict;
    pthread_mutex_unlock(&cache->lock);
    return verdict;
}

cn_verdict cn_program_verdict(clnum_context *context, const cn_step *step) {
    const cn_verdict known = exchange_verdict(&context->programs, step->kernel, CN_UNTRIED);
    return known != CN_UNTRIED
               ? known
               : exchange_verdict(&context->programs, step->kernel, cn_verdict_load(context, &step->source));
}

void cn_program_record(clnum_context *context, const cn_step *step, cn_verdict verdict) {
    exchange_verdict(&context->programs, step->kernel, verdict);
    cn_verdict_store(context, &step->source, verdict);
}

clnum_status clnum_kernel_build(clnum_context *context, clnum_type type, const char *source, const char *name,
                                cl_kernel *kernel) {
    CN_REQUIRE(kernel);
    *kernel = nullptr;
    CN_REQUIRE(context);
    CN_REQUIRE(source);
    CN_REQUIRE(name);
    CN_TRY(cn_target_check_type(&context->target, type));
    cn_source whole = cn_source_begin(&context->target, type, name);
    cn_text_printf(&whole.text, "#line 1\n%s\n", source);
    const clnum_status status = cn_program_kernel(context, &whole, nullptr, kernel);
    cn_text_free(&whole.text);
    return status;
}
