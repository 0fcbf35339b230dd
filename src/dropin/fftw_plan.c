/* The life of a plan, and its twin in the host's FFTW. */
#include "dropin/fftw_plan.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static const char mark;

const char *cn_host_library(const char *symbol, const char **named) {
    const bool single = strncmp(symbol, "fftwf_", 6) == 0 || symbol[0] == 's';
    *named = secure_getenv(single ? "CLNUM_HOST_FFTWF" : "CLNUM_HOST_FFTW");
    if (strstr(symbol, "thread"))
        return single ? "libfftw3f_threads.so.3" : "libfftw3_threads.so.3";
    return single ? "libfftw3f.so.3" : "libfftw3.so.3";
}

static cn_routine *host_planner(const cn_fftw_problem *problem) {
    static cn_routine planners[][2] = {
        CN_FFTW_ROUTINES(plan_guru64_dft),          CN_FFTW_ROUTINES(plan_guru64_dft_r2c),
        CN_FFTW_ROUTINES(plan_guru64_dft_c2r),      CN_FFTW_ROUTINES(plan_guru64_r2r),
        CN_FFTW_ROUTINES(plan_guru64_split_dft),    CN_FFTW_ROUTINES(plan_guru64_split_dft_r2c),
        CN_FFTW_ROUTINES(plan_guru64_split_dft_c2r)};
    return &planners[problem->kind + 4 * problem->split][problem->precision == CLNUM_F64];
}

#define PLANNER(...)                                                                                         \
    ((void *(*)(int, const cn_dimension *, int, const cn_dimension *, __VA_ARGS__, unsigned))function)
#define DIMENSIONS                                                                                           \
    problem->rank, problem->dimensions, problem->batch_rank, problem->dimensions + problem->rank

static void *make_host_plan(const cn_fftw_problem *problem, cn_fftw_arrays arrays, unsigned flags) {
    cn_function *function = cn_host_function(host_planner(problem));
    void *const *in = arrays.of[0], *const *out = arrays.of[1];
    if (problem->split && problem->kind == CN_DFT)
        return PLANNER(void *, void *, void *, void *)(DIMENSIONS, in[0], in[1], out[0], out[1], flags);
    if (problem->split)
        return PLANNER(void *, void *, void *)(DIMENSIONS, in[0],
                                               problem->kind == CN_DFT_R2C ? out[0] : in[1],
                                               out[problem->kind == CN_DFT_R2C], flags);
    if (problem->kind == CN_DFT)
        return PLANNER(void *, void *, int)(DIMENSIONS, in[0], out[0], problem->sign, flags);
    if (problem->kind == CN_R2R)
        return PLANNER(void *, void *, const int *)(DIMENSIONS, in[0], out[0], problem->kinds, flags);
    return PLANNER(void *, void *)(DIMENSIONS, in[0], out[0], flags);
}

static void run_on_host(cn_fftw_plan *plan, cn_fftw_arrays arrays) {
    static cn_routine executors[][2] = {
        CN_FFTW_ROUTINES(execute_dft),          CN_FFTW_ROUTINES(execute_dft_r2c),
        CN_FFTW_ROUTINES(execute_dft_c2r),      CN_FFTW_ROUTINES(execute_r2r),
        CN_FFTW_ROUTINES(execute_split_dft),    CN_FFTW_ROUTINES(execute_split_dft_r2c),
        CN_FFTW_ROUTINES(execute_split_dft_c2r)};
    static pthread_mutex_t planning = PTHREAD_MUTEX_INITIALIZER;
    const cn_fftw_problem *problem = &plan->problem;
    cn_routine *executor = &executors[problem->kind + 4 * problem->split][problem->precision == CLNUM_F64];
    cn_function *function = cn_host_function(executor);
    if (!plan->host) {
        pthread_mutex_lock(&planning);
        if (!plan->host)
            plan->host =
                make_host_plan(problem, arrays, problem->flags | CN_FFTW_ESTIMATE | CN_FFTW_UNALIGNED);
        pthread_mutex_unlock(&planning);
    }
    if (!plan->host)
        cn_give_up(executor->name, "neither the device nor the host's FFTW can do this transform");
    void *const *in = arrays.of[0], *const *out = arrays.of[1];
    if (!problem->split)
        ((void (*)(void *, void *, void *))function)(plan->host, in[0], out[0]);
    else if (problem->kind == CN_DFT)
        ((void (*)(void *, void *, void *, void *, void *))function)(plan->host, in[0], in[1], out[0],
                                                                     out[1]);
    else
        ((void (*)(void *, void *, void *, void *))function)(plan->host, in[0],
                                                             problem->kind == CN_DFT_R2C ? out[0] : in[1],
                                                             out[problem->kind == CN_DFT_R2C]);
}

static bool is_valid(const cn_fftw_problem *problem) {
    bool valid = problem->dimensions && problem->rank >= 0 && problem->batch_rank >= 0;
    for (int i = 0; valid && i < problem->rank + problem->batch_rank; i++) {
        const int kind = i < problem->rank && problem->kind == CN_R2R ? problem->kinds[i] : CN_R2HC;
        valid = problem->dimensions[i].n >= (i < problem->rank) + (kind == CN_REDFT00) && kind >= 0 &&
                kind < CN_R2R_KINDS;
    }
    return valid;
}

static cn_workload workload_of(const cn_fftw_problem *problem) {
    double points = 1, numbers = problem->kind == CN_DFT ? 2 : 1;
    for (int i = 0; i < problem->rank + problem->batch_rank; i++)
        *(i < problem->rank ? &points : &numbers) *= (double)problem->dimensions[i].n;
    numbers *= points;
    const bool is_double = problem->precision == CLNUM_F64;
    return (cn_workload){2.5 * numbers * log2(points), 2 * numbers * (is_double ? 8 : 4), 0.25, is_double,
                         problem->flags & CN_FFTW_ESTIMATE};
}

cn_fftw_plan *cn_fftw_create(cn_fftw_problem problem) {
    const size_t kind_bytes =
        problem.kind == CN_R2R && problem.rank > 0 ? (size_t)problem.rank * sizeof *problem.kinds : 0;
    cn_fftw_plan *plan = is_valid(&problem) ? calloc(1, sizeof *plan + kind_bytes) : NULL;
    if (!plan) {
        free(problem.dimensions);
        return NULL;
    }
    problem.kinds = kind_bytes ? memcpy(plan + 1, problem.kinds, kind_bytes) : NULL;
    plan->mark = &mark;
    plan->problem = problem;
    plan->work = workload_of(&problem);
    if (cn_offload_mode() == CN_ALWAYS || !cn_find_host_function(host_planner(&problem)))
        return plan;
    plan->host = make_host_plan(&problem, problem.arrays, problem.flags);
    if (plan->host)
        return plan;
    cn_fftw_destroy(plan);
    return NULL;
}

bool cn_fftw_is_ours(const void *plan) {
    return plan && *(const void *const *)plan == &mark;
}

void cn_fftw_destroy(cn_fftw_plan *plan) {
    static cn_routine destroyers[] = CN_FFTW_ROUTINES(destroy_plan);
    if (plan->host)
        ((void (*)(void *))cn_host_function(&destroyers[plan->problem.precision == CLNUM_F64]))(plan->host);
    if (!cn_is_child())
        cn_fftw_release(plan->device);
    free(plan->problem.dimensions);
    free(plan);
}

typedef struct execution {
    cn_fftw_plan *plan;
    cn_fftw_arrays arrays;
} execution;

static clnum_status run(clnum_context *context, void *argument) {
    const execution *own = argument;
    return cn_fftw_run(context, own->plan, own->arrays);
}

void cn_fftw_execute(cn_fftw_plan *plan, cn_fftw_arrays arrays, cn_routine *routine) {
    if (plan->work.bytes == 0)
        return;
    cn_decision decision = {0};
    const bool considered = !plan->host || plan->work.operations >= CN_LEAST_OPERATIONS;
    clnum_context *context =
        considered ? cn_choose_device(&plan->work, &plan->history,
                                      cn_find_host_function(host_planner(&plan->problem)), &decision)
                   : NULL;
    const bool done = context && cn_run_on_device(&decision, run, &(execution){plan, arrays});
    cn_count(routine, done);
    if (done)
        return;
    run_on_host(plan, arrays);
    if (!context)
        cn_host_finished(&decision);
}
