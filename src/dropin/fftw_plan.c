/* The life of a plan. The host's FFTW makes it, and the device stands in for some of its executions. */
#include "dropin/driver_thread.h"
#include "dropin/fftw_table.h"

#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

void *cn_fftw_allocate(size_t count, size_t bytes) {
    void *memory = calloc(MAX(1, count), bytes);
    if (!memory)
        cn_give_up("a plan", "out of host memory");
    return memory;
}

static bool is_valid(const cn_fftw_problem *problem) {
    bool valid = problem->dimensions;
    for (int i = 0; valid && i < problem->rank + problem->batch_rank; i++) {
        const int kind = i < problem->rank && problem->kind == CN_R2R ? problem->kinds[i] : CN_R2HC;
        valid = problem->dimensions[i].n >= (i < problem->rank) + (kind == CN_REDFT00) && kind >= 0 &&
                kind < CN_R2R_KINDS;
    }
    return valid;
}

/* Without a host there is no wisdom, and FFTW's manual promises no c2r of several dimensions that keeps its
 * input. */
static bool would_fftw_refuse(const cn_fftw_problem *problem) {
    bool has_planes = false;
    for (int i = 0; i < problem->rank - 1; i++)
        has_planes |= problem->dimensions[i].n > 1;
    return problem->flags & CN_FFTW_WISDOM_ONLY ||
           (problem->kind == CN_DFT_C2R && problem->flags & CN_FFTW_PRESERVE_INPUT && has_planes &&
            problem->arrays.of[0][0] != problem->arrays.of[1][0]);
}

static cn_workload workload_of(const cn_fftw_problem *problem) {
    double points = 1, numbers = problem->kind == CN_DFT ? 2 : 1;
    for (int i = 0; i < problem->rank + problem->batch_rank; i++)
        *(i < problem->rank ? &points : &numbers) *= (double)problem->dimensions[i].n;
    numbers *= points;
    const bool is_double = problem->precision == CLNUM_F64;
    return (cn_workload){2.5 * numbers * log2(points), 2 * numbers * (is_double ? 8 : 4), 0.25, is_double,
                         .is_quick = problem->flags & CN_FFTW_ESTIMATE};
}

/* FFTW's planners call each other through the drop-in. Only a plan that the program asked us for will also
 * be destroyed through us. */
static bool is_inner_call(const cn_fftw_origin *origin) {
    Dl_info caller, host;
    return dladdr(origin->caller, &caller) && dladdr(__extension__(const void *) origin->planner, &host) &&
           caller.dli_fbase == host.dli_fbase;
}

static bool is_worth_keeping(const cn_fftw_problem *problem, const cn_fftw_origin *origin) {
    if (!origin->planner)
        return !would_fftw_refuse(problem);
    const cn_mode mode = cn_offload_mode();
    return (mode == CN_ALWAYS ||
            (mode == CN_AUTO && workload_of(problem).operations >= CN_LEAST_OPERATIONS)) &&
           !is_inner_call(origin);
}

static cn_fftw_plan *keep(cn_fftw_problem problem, bool has_host) {
    const size_t kind_bytes = problem.kind == CN_R2R ? (size_t)problem.rank * sizeof *problem.kinds : 0;
    cn_fftw_plan *plan = cn_fftw_allocate(1, sizeof *plan + kind_bytes);
    problem.kinds = kind_bytes ? memcpy(plan + 1, problem.kinds, kind_bytes) : nullptr;
    plan->problem = problem;
    plan->work = workload_of(&problem);
    plan->has_host = has_host;
    return plan;
}

static void release_device(void *device) {
    cn_fftw_release(device);
}

static void discard(cn_fftw_plan *plan) {
    if (!plan)
        return;
    if (plan->device && !cn_is_child())
        cn_on_driver_thread(release_device, plan->device);
    free(plan->problem.dimensions);
    free(plan);
}

void *cn_fftw_create(cn_fftw_problem problem, const cn_fftw_origin *origin) {
    cn_fftw_plan *plan = nullptr;
    if (is_valid(&problem) && is_worth_keeping(&problem, origin))
        plan = keep(problem, origin->planner);
    else
        free(problem.dimensions);
    void *handle = origin->planner ? origin->host_plan : plan;
    discard(cn_table_enter(handle, plan));
    return handle;
}

void *cn_fftw_copy(void *handle) {
    if (handle)
        cn_table_add_copy(handle);
    return handle;
}

void cn_fftw_destroy(void *handle, cn_routine *destroyer) {
    cn_fftw_plan *plan;
    if (!handle || !cn_table_drop_copy(handle, &plan))
        return;
    if (!plan || plan->has_host)
        ((void (*)(void *))cn_host_function(destroyer))(handle);
    discard(plan);
}

typedef struct execution {
    cn_fftw_plan *plan;
    cn_fftw_arrays arrays;
} execution;

static clnum_status run(clnum_context *context, void *argument) {
    const execution *own = argument;
    const clnum_status status = cn_fftw_run(context, own->plan, own->arrays);
    own->plan->is_refused = status != CLNUM_OK && status != CLNUM_ERROR_MEMORY;
    return status;
}

bool cn_fftw_offload(cn_fftw_plan *plan, const cn_fftw_arrays *arrays, cn_decision *decision) {
    if (plan->work.bytes == 0)
        return true;
    /* FFTW's executors for split and for interleaved arrays happen to take each other's plans. */
    const bool fits = !arrays || plan->problem.split == (arrays->of[0][1] || arrays->of[1][1]);
    return fits && !plan->is_refused &&
           cn_choose_device(&plan->work, &plan->history, plan->has_host, decision) &&
           cn_run_on_device(decision, run, &(execution){plan, arrays ? *arrays : plan->problem.arrays});
}
