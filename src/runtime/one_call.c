/* Routines that are planned, run and forgotten in one call. */
#include "runtime/plan.h"

void cn_workspace_free(cn_workspace *workspace) {
    clnum_buffer_release(workspace->scratch);
    clnum_buffer_release(workspace->counters);
    cn_turn_release(&workspace->turn);
    pthread_mutex_destroy(&workspace->lock);
}

static clnum_status provide(clnum_context *context, const cn_schedule *schedule) {
    cn_workspace *workspace = &context->workspace;
    if (schedule->has_state && !workspace->counters)
        CN_TRY(clnum_buffer_create(context, CN_ONE_CALL_COUNTERS * sizeof(cl_uint),
                                   (cl_uint[CN_ONE_CALL_COUNTERS]){}, &workspace->counters));
    if (schedule->scratch_bytes <= workspace->scratch_bytes)
        return CLNUM_OK;
    clnum_buffer_release(workspace->scratch);
    workspace->scratch_bytes = 0;
    /* With some room, so that a series of growing problems does not allocate each time. */
    const size_t bytes = cn_round_up(schedule->scratch_bytes, cn_power_above(schedule->scratch_bytes / 8));
    CN_TRY(clnum_buffer_create(context, bytes, nullptr, &workspace->scratch));
    workspace->scratch_bytes = bytes;
    return CLNUM_OK;
}

static clnum_status run_in_workspace(clnum_plan *plan, const cn_call *call, const clnum_events *events) {
    cn_workspace *workspace = &plan->context->workspace;
    cn_schedule *schedule = &plan->schedule;
    CN_TRY(provide(plan->context, schedule));
    for (size_t i = 0; i < schedule->table_count; i++)
        schedule->tables[i].buffer = workspace->counters;
    plan->scratch = workspace->scratch;
    plan->turn = workspace->turn;
    const clnum_status status = cn_plan_run(plan, call, events);
    workspace->turn = plan->turn;
    plan->turn = (cn_turn){};
    for (size_t i = 0; i < schedule->table_count; i++)
        schedule->tables[i].buffer = nullptr;
    return status;
}

clnum_status cn_run_once(clnum_context *context, cn_planner *planner, cn_examiner *examine,
                         const void *problem, const cn_call *call, const clnum_events *events) {
    if (!context)
        return CN_BAD_ARGUMENT("context is NULL");
    clnum_plan plan;
    plan.context = context;
    plan.scratch = nullptr;
    plan.given_scratch = (cn_buffer_facts){};
    plan.turn = (cn_turn){};
    cn_schedule_init(&plan.schedule);
    plan.schedule.description.failed = true; /* nobody will read it, and so nothing is formatted */
    clnum_status status = cn_plan_build(&plan, planner, problem);
    if (status == CLNUM_OK && context->verifies)
        status = examine(&plan, problem);
    if (status == CLNUM_OK && (plan.schedule.scratch_bytes || plan.schedule.has_state)) {
        pthread_mutex_lock(&context->workspace.lock);
        status = run_in_workspace(&plan, call, events);
        pthread_mutex_unlock(&context->workspace.lock);
    } else if (status == CLNUM_OK) {
        status = cn_plan_run(&plan, call, events);
    }
    cn_turn_release(&plan.turn);
    cn_plan_clear(&plan);
    return status;
}
