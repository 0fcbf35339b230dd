/* FFTW's planners and executors, in C and in its legacy Fortran interface, for both precisions. */
#include "dropin/fftw_plan.h"

#include <stdlib.h>

/* As fftw_iodim. */
typedef struct narrow_dimension {
    int n, strides[2];
} narrow_dimension;

/* One side of the advanced interface. */
typedef struct embedding {
    const int *lengths;
    int stride, distance;
} embedding;

/* Fortran lists the fastest dimension first. */
typedef struct request {
    cn_fftw_problem problem;
    bool reversed;
} request;

static bool allocate(cn_fftw_problem *problem, int rank, int batch_rank) {
    problem->rank = rank;
    problem->batch_rank = batch_rank;
    problem->dimensions = rank < 0 || batch_rank < 0
                              ? NULL
                              : calloc((size_t)rank + (size_t)batch_rank + 1, sizeof(cn_dimension));
    return problem->dimensions;
}

static cn_fftw_plan *create(request own) {
    int *kinds = own.reversed && own.problem.kind == CN_R2R
                     ? calloc((size_t)own.problem.rank + 1, sizeof *kinds)
                     : NULL;
    for (int i = 0; kinds && i < own.problem.rank; i++)
        kinds[i] = own.problem.kinds[own.problem.rank - 1 - i];
    if (own.reversed && own.problem.kind == CN_R2R && !kinds)
        own.problem.rank = -1;
    own.problem.kinds = kinds ? kinds : own.problem.kinds;
    cn_fftw_plan *plan = cn_fftw_create(own.problem);
    free(kinds);
    return plan;
}

static cn_fftw_plan *plan_many(request own, int rank, const int *n, int count, embedding in, embedding out) {
    cn_fftw_problem *problem = &own.problem;
    if (!allocate(problem, rank, 1))
        return NULL;
    const bool halved = problem->kind == CN_DFT_R2C || problem->kind == CN_DFT_C2R,
               in_place = problem->arrays.of[0][0] == problem->arrays.of[1][0];
    problem->dimensions[rank] = (cn_dimension){count, {in.distance, out.distance}};
    for (int side = 0; side < 2; side++) {
        const embedding layout = side ? out : in;
        const bool is_complex = problem->kind == (side ? CN_DFT_R2C : CN_DFT_C2R);
        ptrdiff_t stride = layout.stride;
        for (int i = rank - 1; i >= 0; i--) {
            const int at = own.reversed ? rank - 1 - i : i;
            problem->dimensions[i].n = n[at];
            problem->dimensions[i].strides[side] = stride;
            stride *= layout.lengths ? layout.lengths[at]
                      : halved && i == rank - 1 && (is_complex || in_place)
                          ? (n[at] / 2 + 1) * (2 - is_complex)
                          : n[at];
        }
    }
    return create(own);
}

static cn_fftw_plan *plan_basic(request own, int rank, const int *n) {
    return plan_many(own, rank, n, 1, (embedding){NULL, 1, 1}, (embedding){NULL, 1, 1});
}

static cn_fftw_plan *plan_guru64(request own, int rank, const cn_dimension *dimensions, int batch_rank,
                                 const cn_dimension *batch) {
    if (!allocate(&own.problem, rank, batch_rank))
        return NULL;
    for (int i = 0; i < rank + batch_rank; i++)
        own.problem.dimensions[i] = i < rank ? dimensions[i] : batch[i - rank];
    return create(own);
}

/* Three arrays of ints, `step` apart. */
typedef struct columns {
    const int *n, *in, *out;
    ptrdiff_t step;
} columns;

static cn_fftw_plan *plan_columns(request own, int rank, columns dimensions, int batch_rank, columns batch) {
    if (!allocate(&own.problem, rank, batch_rank))
        return NULL;
    for (int i = 0; i < rank + batch_rank; i++) {
        const columns *from = i < rank ? &dimensions : &batch;
        const ptrdiff_t at = (i < rank ? i : i - rank) * from->step;
        own.problem.dimensions[i] = (cn_dimension){from->n[at], {from->in[at], from->out[at]}};
    }
    own.reversed = false;
    return create(own);
}

static columns columns_of(const narrow_dimension *dimensions) {
    return dimensions ? (columns){&dimensions->n, &dimensions->strides[0], &dimensions->strides[1], 3}
                      : (columns){0};
}

/* Plans that FFTW made itself, as its MPI library does, go back to it. Its executors take at most four
 * arrays. */
static void execute(void *plan, cn_routine *routine, const cn_fftw_arrays *arrays, void *const given[4]) {
    if (cn_fftw_is_ours(plan)) {
        cn_fftw_execute(plan, arrays ? *arrays : ((cn_fftw_plan *)plan)->problem.arrays, routine);
        return;
    }
    cn_count(routine, false);
    ((void (*)(void *, void *, void *, void *, void *))cn_host_function(routine))(plan, given[0], given[1],
                                                                                  given[2], given[3]);
}

/* The entry points differ only in how they name their arguments; scripts/fftw-entries writes them. */
#include "fftw_entries.inc"
