/* The life of a plan: build its kernels, upload its tables, describe it, free it. */
#include "runtime/plan.h"

#include <stdlib.h>

void cn_plan_clear(clnum_plan *plan) {
    cn_schedule *schedule = &plan->schedule;
    for (size_t i = 0; i < schedule->step_count; i++)
        if (schedule->steps[i].kernel)
            clReleaseKernel(schedule->steps[i].kernel);
    for (size_t i = 0; i < schedule->table_count; i++)
        clnum_buffer_release(schedule->tables[i].buffer);
    cn_schedule_free(schedule);
}

/* A kernel's own limit on its group size is known only once it is built; then plan again for smaller groups.
 */
static clnum_status build_for(cn_target target, clnum_plan *plan, cn_planner *planner, const void *problem) {
    cn_schedule *schedule = &plan->schedule;
    for (;;) {
        CN_TRY(planner(&target, problem, schedule));
        clnum_status status = CLNUM_OK;
        size_t threads = 1;
        for (size_t i = 0; i < schedule->step_count && status == CLNUM_OK; i++) {
            cn_step *step = &schedule->steps[i];
            threads = step->threads;
            status = cn_program_kernel(plan->context, &step->source, step, &step->kernel);
        }
        if (status != CLNUM_ERROR_UNSUPPORTED || threads == 1 || threads > target.max_threads)
            return status;
        target.max_threads = cn_power_below(threads - 1);
        cn_plan_clear(plan);
    }
}

/* Parameters that were tuned for another shape, or under another driver, may not work here. */
clnum_status cn_plan_build(clnum_plan *plan, cn_planner *planner, const void *problem) {
    cn_target target = plan->context->target;
    const clnum_status status = build_for(target, plan, planner, problem);
    const size_t line = plan->schedule.tuned_by;
    if (status == CLNUM_OK || line == 0)
        return status;
    cn_plan_clear(plan);
    cn_text_printf(&plan->schedule.description, "tuning: skipped line %zu of %s: %.200s\n", line,
                   target.tuning->path, clnum_error_message());
    target.tuning = nullptr;
    return build_for(target, plan, planner, problem);
}

clnum_status cn_plan_build_frugally(clnum_plan *plan, cn_planner *planner, const void *problem) {
    cn_target target = plan->context->target;
    target.splitting = CN_SPLIT_NEVER;
    target.tuning = nullptr;
    cn_plan_clear(plan);
    return build_for(target, plan, planner, problem);
}

clnum_status cn_create_resident(clnum_context *context, size_t bytes, const void *contents, cl_mem *buffer) {
    CN_TRY(clnum_buffer_create(context, bytes, contents, buffer));
    if (context->device->shares_host_memory)
        return CLNUM_OK;
    clnum_status status = CN_CL(clEnqueueMigrateMemObjects, context->planning_queue, 1, buffer,
                                contents ? 0 : CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, nullptr, nullptr);
    if (status == CLNUM_OK)
        status = CN_CL(clFinish, context->planning_queue);
    if (status != CLNUM_OK) {
        clnum_buffer_release(*buffer);
        *buffer = nullptr;
    }
    return status;
}

static clnum_status allocate(clnum_plan *plan) {
    cn_schedule *schedule = &plan->schedule;
    for (size_t i = 0; i < schedule->table_count; i++) {
        cn_table *table = &schedule->tables[i];
        CN_TRY(cn_create_resident(plan->context, table->bytes, table->contents, &table->buffer));
        free(table->contents);
        table->contents = nullptr;
    }
    if (schedule->scratch_bytes && !schedule->caller_scratch)
        CN_TRY(cn_create_resident(plan->context, schedule->scratch_bytes, nullptr, &plan->scratch));
    return CLNUM_OK;
}

static clnum_status realise(clnum_plan *plan, cn_planner *planner, const void *problem) {
    CN_TRY(cn_plan_build(plan, planner, problem));
    clnum_status status = allocate(plan);
    if (status == CLNUM_ERROR_MEMORY && plan->schedule.can_spare_scratch) {
        CN_TRY(cn_plan_build_frugally(plan, planner, problem));
        status = allocate(plan);
    }
    CN_TRY(status);
    return cn_schedule_summarise(&plan->schedule, &plan->context->target);
}

clnum_status cn_plan_create(clnum_context *context, cn_planner *planner, const void *problem,
                            clnum_plan **plan) {
    if (plan)
        *plan = nullptr;
    if (!context || !plan)
        return CN_BAD_ARGUMENT("cannot plan: %s is NULL", !context ? "context" : "plan");
    clnum_plan *created = calloc(1, sizeof *created);
    if (!created)
        return CN_OUT_OF_MEMORY();
    created->context = cn_context_retain(context);
    cn_schedule_init(&created->schedule);
    const clnum_status status = realise(created, planner, problem);
    if (status == CLNUM_OK)
        *plan = created;
    else
        clnum_plan_release(created);
    return status;
}

void clnum_plan_release(clnum_plan *plan) {
    if (!plan)
        return;
    cn_plan_clear(plan);
    clnum_buffer_release(plan->scratch);
    cn_turn_release(&plan->turn);
    clnum_context_release(plan->context);
    free(plan);
}

const char *clnum_plan_description(const clnum_plan *plan) {
    return plan ? cn_text_string(&plan->schedule.description) : "";
}

size_t clnum_plan_scratch_bytes(const clnum_plan *plan) {
    return plan ? plan->schedule.scratch_bytes : 0;
}

size_t clnum_plan_held_bytes(const clnum_plan *plan) {
    if (!plan)
        return 0;
    size_t bytes =
        plan->schedule.caller_scratch || plan->given_scratch.root ? 0 : plan->schedule.scratch_bytes;
    for (size_t i = 0; i < plan->schedule.table_count; i++)
        bytes += plan->schedule.tables[i].bytes;
    return bytes;
}

clnum_status clnum_plan_set_scratch(clnum_plan *plan, cl_mem buffer) {
    CN_REQUIRE(plan);
    cn_buffer_facts facts;
    CN_TRY(cn_buffer_inspect(plan->context, buffer, "scratch", &facts));
    if (facts.bytes < plan->schedule.scratch_bytes)
        return CN_BAD_ARGUMENT("scratch: the buffer is too short: it holds %zu bytes, but %zu are needed",
                               facts.bytes, plan->schedule.scratch_bytes);
    if (facts.flags & (CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
        return CN_BAD_ARGUMENT("scratch: the buffer must be CL_MEM_READ_WRITE");
    CN_TRY(CN_CL(clRetainMemObject, buffer));
    pthread_mutex_lock(&plan->context->launch_lock);
    clnum_buffer_release(plan->scratch);
    plan->scratch = buffer;
    plan->given_scratch = facts;
    pthread_mutex_unlock(&plan->context->launch_lock);
    return CLNUM_OK;
}

clnum_status clnum_plan_source(const clnum_plan *plan, char **source) {
    CN_REQUIRE(plan);
    CN_REQUIRE(source);
    cn_text text = {};
    cn_text_add(&text, "");
    cn_schedule_source(&plan->schedule, &text);
    const clnum_status status = cn_text_status(&text);
    if (status != CLNUM_OK)
        cn_text_free(&text);
    *source = text.data;
    return status;
}
