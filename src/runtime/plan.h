/* A schedule made real on a context, and the one executor. */
#ifndef CN_PLAN_H
#define CN_PLAN_H

#include "runtime/context.h"
#include "runtime/schedule.h"

struct clnum_plan {
    clnum_context *context;
    cn_schedule schedule;
    cl_mem scratch;
    cn_buffer_facts given_scratch; /* if it is the caller's */
    cn_turn turn;
};

/* Validates `problem` and fills an empty schedule, which the caller frees whatever the outcome. */
typedef clnum_status cn_planner(const cn_target *target, const void *problem, cn_schedule *schedule);

[[nodiscard]] clnum_status cn_plan_create(clnum_context *context, cn_planner *planner, const void *problem,
                                          clnum_plan **plan);

/* Fills the plan's empty schedule and finds its kernels; cn_plan_clear() follows whatever the outcome. */
[[nodiscard]] clnum_status cn_plan_build(clnum_plan *plan, cn_planner *planner, const void *problem);
void cn_plan_clear(clnum_plan *plan);

/* Builds it anew, after its scratch could not be had, without what the schedule can spare. */
[[nodiscard]] clnum_status cn_plan_build_frugally(clnum_plan *plan, cn_planner *planner, const void *problem);

/* Drivers allocate lazily; this makes them do it, or fail, now. */
[[nodiscard]] clnum_status cn_create_resident(clnum_context *context, size_t bytes, const void *contents,
                                              cl_mem *buffer);

/* What a run supplies. Arrays are indexed as the schedule's operands. */
typedef struct cn_call {
    cn_signature signature;
    clnum_array arrays[CN_MAX_OPERANDS];
    clnum_scalar scalars[CN_MAX_SCALARS];
    size_t opaque_bytes;      /* of an opaque operand on the host */
    const char *fuller_forms; /* if the caller could give only an input and an output: what takes more */
} cn_call;

/* Refuses, before anything is enqueued, arrays and options that do not fit the plan. */
[[nodiscard]] clnum_status cn_call_check(const clnum_plan *plan, const cn_call *call,
                                         const clnum_events *events, const clnum_run_options *options);

/* Refuses a run without operand `index`, which would be a `kind` of array. */
[[nodiscard]] clnum_status cn_refuse_missing(const cn_operand *operand, size_t index, const cn_call *call,
                                             const char *kind);

[[nodiscard]] clnum_status cn_plan_run(clnum_plan *plan, const cn_call *call, const clnum_events *events);

/* Plans, runs and forgets, with the context's scratch. The planner may make no table but one of these
 * counters, which its kernels leave at zero. `examine` may refuse the plan, whose kernels are then built. */
enum { CN_ONE_CALL_COUNTERS = 2 };
typedef clnum_status cn_examiner(const clnum_plan *plan, const void *problem);
[[nodiscard]] clnum_status cn_run_once(clnum_context *context, cn_planner *planner, cn_examiner *examine,
                                       const void *problem, const cn_call *call, const clnum_events *events);

/* Runs with the operands at `host` in place of call->arrays, and waits. */
[[nodiscard]] clnum_status cn_plan_run_host(clnum_plan *plan, cn_call *call,
                                            const void *const host[CN_MAX_OPERANDS]);

#endif
