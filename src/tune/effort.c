#include "tune/effort.h"

#include "tune/search.h"

clnum_status cn_plan_with_effort(clnum_context *context, cn_planner *planner, const void *desc,
                                 clnum_plan **plan) {
    CN_TRY(cn_plan_create(context, planner, desc, plan));
    const double seconds = (*plan)->schedule.tuning_seconds;
    if (seconds == 0)
        return CLNUM_OK;
    cn_problem problem;
    cn_search_result result;
    const clnum_status status = cn_problem_parse((*plan)->schedule.problem.data, &problem);
    clnum_plan_release(*plan);
    *plan = NULL;
    CN_TRY(status);
    CN_TRY(cn_search(context, &problem, seconds, NULL, &result));
    return cn_plan_create(context, planner, desc, plan);
}
