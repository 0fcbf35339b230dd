/* All that a planner knows about a device. Plain data, so planners run without one. */
#ifndef CN_TARGET_H
#define CN_TARGET_H

#include "runtime/tuning.h"

typedef enum cn_family { CN_PORTABLE, CN_NVIDIA, CN_CPU, CN_FAMILY_COUNT } cn_family;
extern const char *const cn_family_names[CN_FAMILY_COUNT];

typedef struct cn_target {
    cn_family family;
    clnum_fp64 fp64;
    size_t compute_units;
    size_t max_threads; /* work-items in a group */
    size_t local_bytes;
    size_t cache_bytes; /* the last level */
    size_t vector_bytes;
    size_t max_buffer_bytes;
    /* Beyond the OpenCL specification; set only after a self-test. */
    bool inline_ptx;      /* otherwise the primitives that use PTX take their portable form */
    bool groups_progress; /* a group may wait for one that started before it */
    bool fp64_matrix_units, bf16_matrix_units;
    size_t registers;  /* of 32 bits, that a work-item can use without spilling */
    cn_tuning *tuning; /* may be NULL */
} cn_target;

/* A group size for kernels that have no wishes of their own. */
static inline size_t cn_usual_threads(const cn_target *target) {
    return target->max_threads >= 256 ? 256 : cn_power_below(target->max_threads);
}

/* Fills context->target for the family named `request`; NULL means $CLNUM_KERNELS, else the fastest. */
clnum_status cn_target_choose(clnum_context *context, const char *request);

/* Turns context->target into an nvidia one if the device is a recent NVIDIA GPU that passes the self-tests.
 */
void cn_target_try_nvidia(clnum_context *context);

/* Refuses an unknown type, and double precision on a device without it. */
clnum_status cn_target_check_type(const cn_target *target, clnum_type type);

#endif
