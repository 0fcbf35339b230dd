/* From source to kernel: through the memory cache, the disk cache, or the compiler. */
#ifndef CN_PROGRAM_H
#define CN_PROGRAM_H

#include "runtime/source.h"

#include <pthread.h>

enum { CN_CACHED_PROGRAMS = 256 };

/* What came of running a program on test data. */
typedef enum cn_verdict : unsigned char { CN_WRONG, CN_RIGHT, CN_UNTRIED } cn_verdict;

typedef struct cn_cached_program {
    uint64_t hash, last_use;
    cn_text text;
    cl_program program;
    cl_kernel kernel; /* shared by plans; NULL for a caller's program */
    cn_verdict verdict;
} cn_cached_program;

typedef struct cn_program_cache {
    pthread_mutex_t lock;       /* guards the entries */
    pthread_mutex_t build_lock; /* threads that want the same program build it once */
    uint64_t clock;
    size_t count;
    cn_cached_program entries[CN_CACHED_PROGRAMS];
} cn_program_cache;

void cn_program_cache_init(cn_program_cache *cache);
void cn_program_cache_free(cn_program_cache *cache);

struct cn_step;

/* Returns a retained kernel. With `step`, it is shared and ready to be launched as that step; without, it is
 * the caller's own. CLNUM_ERROR_UNSUPPORTED means that the kernel cannot have the step's group size. */
[[nodiscard]] clnum_status cn_program_kernel(clnum_context *context, const cn_source *source,
                                             const struct cn_step *step, cl_kernel *kernel);

/* The verdict on a step's program, from memory or else from the disk cache; and the keeping of it in both. */
cn_verdict cn_program_verdict(clnum_context *context, const struct cn_step *step);
void cn_program_record(clnum_context *context, const struct cn_step *step, cn_verdict verdict);

/* On disk, a verdict has the key of its binary. */
cn_verdict cn_verdict_load(const clnum_context *context, const cn_source *source);
void cn_verdict_store(const clnum_context *context, const cn_source *source, cn_verdict verdict);

/* Fills entry->program, and entry->kernel if there is a step, from the disk cache or the compiler. */
[[nodiscard]] clnum_status cn_program_build(clnum_context *context, const cn_source *source,
                                            const struct cn_step *step, cn_cached_program *entry);

#endif
