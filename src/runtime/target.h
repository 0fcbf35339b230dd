/* All that a planner knows about a device: what it can do, never who made it. Plain data, so planners run
 * without one. */
#ifndef CN_TARGET_H
#define CN_TARGET_H

#include "runtime/tuning.h"

/* Instructions of matrix units, as bits. */
typedef enum cn_matrix_shapes : unsigned {
    CN_NO_SHAPES = 0,
    /* By one sub-group, from registers. */
    CN_F64_8X8X4 = 1,
    CN_F64_16X8X4 = 2,
    CN_BF16_16X8X16 = 4,
    CN_INT8_16X8X32 = 8,
    /* By four, from a large local memory. */
    CN_BF16_64X128X16 = 16,
    CN_INT8_64X256X32 = 32,
    CN_16_BIT_64X256X16 = 64 /* with a copy engine that takes maps made on the device */
} cn_matrix_shapes;

/* Whether products are split into narrower numbers, for the matrix units. */
typedef enum cn_splitting { CN_SPLIT_AUTO, CN_SPLIT_ALWAYS, CN_SPLIT_NEVER } cn_splitting;

/* What one compute unit holds at once, for all its groups. Zero where that is unknown. */
typedef struct cn_unit {
    size_t registers; /* of 32 bits */
    size_t local_bytes, threads;
} cn_unit;

/* Of kinds of products, beside the plain one in float. */
typedef struct cn_speeds {
    double plain_double; /* 1 unless double precision is much slower */
    double split_float;  /* six products on the bf16 matrix units */
    double int8;         /* on the matrix units */
} cn_speeds;

/* For the planners' models of time. */
typedef struct cn_costs {
    /* In multiply-adds of one compute unit: a launch, a load's latency, and a byte of the whole device's
     * traffic. */
    double launch, latency, byte;
    double launch_in_bytes; /* that one compute unit copies meanwhile */
    cn_speeds speeds;
} cn_costs;

/* What kernels may call on sub-groups; kernels/arch/sub_group.cl knows the numbers. */
typedef enum cn_sub_group_calls {
    CN_NO_SUB_GROUPS,
    CN_SUB_GROUP_SCANS, /* and barriers; the rest have these too */
    CN_KHR_SHUFFLES,
    CN_KHR_RELATIVE_SHUFFLES,
    CN_INTEL_SHUFFLES
} cn_sub_group_calls;

typedef struct cn_sub_groups {
    cn_sub_group_calls calls;
    unsigned c_version; /* the OpenCL C that they need, as 200 or 300; 0 if 1.2 has them */
} cn_sub_groups;

typedef struct cn_target {
    clnum_fp64 fp64;
    bool emulates_fma; /* it reports no such instruction for float */
    size_t compute_units;
    size_t max_threads, local_bytes; /* of a group */
    size_t sub_group;                /* work-items that run in step */
    size_t registers;                /* of 32 bits, that a work-item can use without spilling */
    bool pins_sub_group; /* kernels ask for that width, since a wider one would leave them fewer registers */
    cn_unit unit;
    size_t cache_bytes; /* the last level */
    size_t max_buffer_bytes;
    cn_costs costs;
    /* A group is one work-item on a core, with explicit vectors, and its local memory is the core's cache. */
    bool vector_cores;
    size_t vector_bytes;
    cn_sub_groups sub_groups;
    /* Beyond the OpenCL specification; on a real device, set only after a self-test. */
    bool inline_ptx;      /* otherwise the primitives that use PTX take their portable form */
    bool groups_progress; /* a group may wait for one that started before it */
    cn_matrix_shapes matrix_shapes;
    cn_splitting splitting;
    cn_tuning *tuning; /* may be NULL */
} cn_target;

/* A group size for kernels that have no wishes of their own. */
static inline size_t cn_usual_threads(const cn_target *target) {
    return target->max_threads >= 256 ? 256 : cn_power_below(target->max_threads);
}

/* The local memory that a group may take, so that a second one runs while it waits for its loads. */
static inline size_t cn_local_share(const cn_target *target) {
    return cn_min(target->local_bytes, target->unit.local_bytes ? target->unit.local_bytes / 2 : SIZE_MAX);
}

/* The name by which users and tuning files know the target's kind of kernels. */
const char *cn_target_family(const cn_target *target);

/* Fills context->target for the family named `request`; NULL means $CLNUM_KERNELS, else the fastest. With
 * $CLNUM_TARGET, it has only what that chip has too. */
[[nodiscard]] clnum_status cn_target_choose(clnum_context *context, const char *request);

/* Gives context->target those of the chip's features beyond the specification that pass their self-tests. */
void cn_target_self_test(clnum_context *context, const cn_target *chip);

/* Refuses an unknown type, and double precision on a device without it. */
[[nodiscard]] clnum_status cn_target_check_type(const cn_target *target, clnum_type type);

#endif
