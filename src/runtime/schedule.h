/* What a planner produces: kernel launches, the arrays they touch, and constant tables. No OpenCL objects. */
#ifndef CN_SCHEDULE_H
#define CN_SCHEDULE_H

#include "runtime/extent.h"
#include "runtime/source.h"

enum { CN_MAX_OPERANDS = 10, CN_MAX_SCALARS = 2, CN_MAX_ARGUMENTS = 28, CN_MAX_CONSTANT_BYTES = 512 };

/* The operands of plans that clnum_run takes. */
enum { CN_INPUT, CN_OUTPUT };

typedef enum cn_access { CN_UNUSED, CN_READ = 1, CN_WRITE = 2, CN_UPDATE = CN_READ | CN_WRITE } cn_access;

/* Whether a written operand is the same array as a read one. */
typedef enum cn_aliasing { CN_DISTINCT, CN_MAY_ALIAS, CN_MUST_ALIAS } cn_aliasing;

typedef struct cn_operand {
    const char *name;
    clnum_type type; /* unset if the caller's code defines it */
    cn_access access;
    bool optional; /* a run may leave its buffer NULL */
    bool indirect; /* the device adds offsets, so the extent says nothing about overlap */
    bool opaque;   /* only the caller's code knows its size and type, and whether it is written */
    cn_aliasing aliasing;
    size_t alias; /* the operand that `aliasing` speaks of */
    cn_extent extent;
} cn_operand;

typedef enum cn_argument_kind {
    CN_CONSTANT,
    CN_OPERAND_BUFFER,
    CN_OPERAND_OFFSET, /* a long: the run's offset plus `shift` */
    CN_OPERAND_ROOM,   /* a long: the elements from the run's offset to the end of its buffer */
    CN_SCALAR,         /* a scalar of the run, as the schedule's type */
    CN_SCRATCH,
    CN_TABLE,
    CN_LAUNCH_NUMBER /* a uint: how often the step was enqueued before, which may be more often than it ran
                      */
} cn_argument_kind;

typedef struct cn_argument {
    cn_argument_kind kind;
    unsigned short bytes, index; /* of a constant, its offset among the step's */
    ptrdiff_t shift;
} cn_argument;

/* An element of an operand or of scratch. */
enum { CN_IN_SCRATCH = CN_MAX_OPERANDS };
typedef struct cn_place {
    size_t operand;
    ptrdiff_t shift;
} cn_place;

static inline cn_place cn_shifted(cn_place place, ptrdiff_t elements) {
    return (cn_place){place.operand, place.shift + elements};
}

/* One launch. A kernel must do nothing when all its arguments are zero. */
typedef struct cn_step {
    cn_source source;
    size_t groups, threads;
    cl_uint argument_count;
    cn_argument arguments[CN_MAX_ARGUMENTS];
    size_t constant_bytes;
    unsigned char constants[CN_MAX_CONSTANT_BYTES];
    /* Filled by the executor. */
    cl_kernel kernel;
    cl_uint launches;
} cn_step;

/* A buffer that belongs to the plan: constants, or counters that start at zero. */
typedef struct cn_table {
    void *contents; /* freed once uploaded */
    size_t bytes;
    cl_mem buffer;
} cn_table;

typedef enum cn_signature { CN_INPUT_OUTPUT, CN_MATRIX_PRODUCT, CN_ROUTINE, CN_SOLVER } cn_signature;

typedef struct cn_schedule {
    cn_signature signature; /* which run function fits */
    clnum_type type;
    size_t operand_count;
    cn_operand operands[CN_MAX_OPERANDS];
    size_t step_count, table_count;
    cn_step *steps;
    cn_table *tables;
    size_t scratch_bytes;
    size_t scratch_held; /* of those, by the launches now being planned */
    size_t scratch_wish; /* a bound that packed copies should keep within, or 0 */
    bool caller_scratch;
    bool can_spare_scratch; /* it would take far less if the target never split products */
    bool has_state;         /* kernels write to a table */
    const char *fault;      /* what it means if a kernel sets the flag in `fault_table`; NULL if none can */
    size_t fault_table;
    cn_text description;
    /* For the tuner: the nearest plain problem, the parameters in force, and lines of changes to try on them.
     */
    cn_text problem, parameters, candidates;
    double tuning_seconds; /* if the caller asked for tuning that has not been done */
    size_t tuned_by;       /* the line of a tuning entry that was used, or 0 */
} cn_schedule;

void cn_schedule_init(cn_schedule *schedule);
void cn_schedule_free(cn_schedule *schedule);

static inline bool cn_operand_is_touched(const cn_operand *operand) {
    return operand->access != CN_UNUSED && !operand->extent.empty;
}

/* What OpenCL C may assume of an element's address. */
static inline size_t cn_operand_alignment(const cn_operand *operand) {
    return operand->extent.element_bytes & -operand->extent.element_bytes;
}

/* Declares operand `index` as a single element; the caller adds its dimensions. */
cn_operand *cn_schedule_operand(cn_schedule *schedule, size_t index, const char *name, cn_access access,
                                size_t element_bytes);

/* The same for elements of a type. */
cn_operand *cn_schedule_typed_operand(cn_schedule *schedule, size_t index, const char *name, cn_access access,
                                      clnum_type type);

/* Refuses operands whose size overflows or exceeds the device, and written ones that overlap themselves. */
[[nodiscard]] clnum_status cn_schedule_check_operands(const cn_schedule *schedule, const cn_target *target);

/* Appends a step, which takes over `source` even on failure. *step is valid until the next one is added. */
[[nodiscard]] clnum_status cn_schedule_step(cn_schedule *schedule, cn_source source, size_t groups,
                                            size_t threads, cn_step **step);

/* Appends a table, which takes over `contents` even on failure. NULL contents report a failed allocation. */
[[nodiscard]] clnum_status cn_schedule_table(cn_schedule *schedule, void *contents, size_t bytes,
                                             size_t *index);

/* Appends a zeroed table that kernels write to. */
[[nodiscard]] clnum_status cn_schedule_state(cn_schedule *schedule, size_t bytes, size_t *index);

/* Appends the table in which kernels report bad data: a uint that they set, and clnum_plan_finish reads. */
[[nodiscard]] clnum_status cn_schedule_fault_flag(cn_schedule *schedule, const char *meaning);

/* Reserves an aligned part of the scratch buffer. */
cn_place cn_schedule_scratch(cn_schedule *schedule, size_t count, size_t element_bytes);

/* Scratch that is reserved after a mark is free for later launches once that mark is released. */
static inline size_t cn_scratch_mark(const cn_schedule *schedule) {
    return schedule->scratch_held;
}

static inline void cn_scratch_release(cn_schedule *schedule, size_t mark) {
    schedule->scratch_held = mark;
}

/* Ends the description. */
[[nodiscard]] clnum_status cn_schedule_summarise(cn_schedule *schedule, const cn_target *target);

/* Whether no earlier step has this one's program. */
bool cn_step_is_first_of_its_program(const cn_schedule *schedule, size_t step);

/* Appends the OpenCL C of each program. */
void cn_schedule_source(const cn_schedule *schedule, cn_text *text);

/* Kernel arguments, in order. A place is two: the buffer, and a long offset. */
void cn_pass_constant(cn_step *step, const void *value, size_t bytes);
void cn_pass_long(cn_step *step, ptrdiff_t value);
void cn_pass_size(cn_step *step, size_t value);
void cn_pass_operand(cn_step *step, size_t operand, ptrdiff_t shift);
void cn_pass_room(cn_step *step, size_t operand);
void cn_pass_place(cn_step *step, cn_place place);
void cn_pass_number(cn_step *step, clnum_scalar value, clnum_type type);
void cn_pass_scalar(cn_step *step, size_t scalar, clnum_type type);
void cn_pass_table(cn_step *step, size_t table);
void cn_pass_null(cn_step *step);
void cn_pass_launch_number(cn_step *step);

#endif
