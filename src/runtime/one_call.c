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
    CN_TRY((schedule->can_spare_scratch ? cn_create_resident : clnum_buffer_create)(context, bytes, nullptr,
                                                                                    &workspace->scratch));
    workspace->scratch_bytes = bytes;
    return CLNUM_OK;
}

static clnum_status run_in_workspace(clnum_plan *plan, const cn_call *call, const clnum_events *events) {
    cn_workspace *workspace = &plan->context->workspace;
    cn_schedule *schedule = &plan->schedule;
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

/* *lacks_room tells whether it failed for want of scratch, with nothing enqueued. */
static clnum_status examine_and_run(clnum_plan *plan, cn_examiner *examine, const void *problem,
                                    const cn_call *call, const clnum_events *events, bool *lacks_room) {
    clnum_context *context = plan->context;
    if (context->verifies)
        CN_TRY(examine(plan, problem));
    if (!plan->schedule.scratch_bytes && !plan->schedule.has_state)
        return cn_plan_run(plan, call, events);
    pthread_mutex_lock(&context->workspace.lock);
    clnum_status status = provide(context, &plan->schedule);
    *lacks_room = status == CLNUM_ERROR_MEMORY;
    if (status == CLNUM_OK)
        status = run_in_workspace(plan, call, events);
    pthread_mutex_unlock(&context->workspace.lock);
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
    bool lacks_room = false;
    if (status == CLNUM_OK)
        status = examine_and_run(&plan, examine, problem, call, events, &lacks_room);
    if (lacks_room && plan.schedule.can_spare_scratch) {
        status = cn_plan_build_frugally(&plan, planner, problem);
        if (status == CLNUM_OK)
            status = examine_and_run(&plan, examine, problem, call, events, &lacks_room);
    }
    cn_turn_release(&plan.turn);
    cn_plan_clear(&plan);
    return status;
}
