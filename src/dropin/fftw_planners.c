/* FFTW's planners and executors, in C and in its legacy Fortran interface, for both precisions. */
#include "dropin/fftw_table.h"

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

typedef struct request {
    cn_fftw_problem problem;
    cn_fftw_origin origin;
} request;

/* Returns false if the request is refused already, and its arguments are not to be read. */
static bool give_dimensions(request *own, int rank, int batch_rank) {
    if (rank < 0 || batch_rank < 0 || (own->origin.planner && !own->origin.host_plan))
        return false;
    own->problem.rank = rank;
    own->problem.batch_rank = batch_rank;
    own->problem.dimensions = cn_fftw_allocate((size_t)rank + (size_t)batch_rank, sizeof(cn_dimension));
    return true;
}

static void *plan_many(request own, int rank, const int *n, int count, embedding in, embedding out) {
    cn_fftw_problem *problem = &own.problem;
    if (!give_dimensions(&own, rank, 1))
        return own.origin.host_plan;
    const bool halved = problem->kind == CN_DFT_R2C || problem->kind == CN_DFT_C2R,
               in_place = problem->arrays.of[0][0] == problem->arrays.of[1][0];
    problem->dimensions[rank] = (cn_dimension){count, {in.distance, out.distance}};
    for (int side = 0; side < 2; side++) {
        const embedding layout = side ? out : in;
        const bool is_complex = problem->kind == (side ? CN_DFT_R2C : CN_DFT_C2R);
        ptrdiff_t stride = layout.stride;
        for (int i = rank - 1; i >= 0; i--) {
            problem->dimensions[i].n = n[i];
            problem->dimensions[i].strides[side] = stride;
            if (layout.lengths)
                stride *= layout.lengths[i];
            else if (halved && i == rank - 1 && (is_complex || in_place))
                stride *= (ptrdiff_t)(n[i] / 2 + 1) * (2 - is_complex);
            else
                stride *= n[i];
        }
    }
    return cn_fftw_create(own.problem, &own.origin);
}

static void *plan_basic(request own, int rank, const int *n) {
    return plan_many(own, rank, n, 1, (embedding){nullptr, 1, 1}, (embedding){nullptr, 1, 1});
}

static void *plan_guru(request own, int rank, const narrow_dimension *dimensions, int batch_rank,
                       const narrow_dimension *batch) {
    if (!give_dimensions(&own, rank, batch_rank))
        return own.origin.host_plan;
    for (int i = 0; i < rank + batch_rank; i++) {
        const narrow_dimension given = i < rank ? dimensions[i] : batch[i - rank];
        own.problem.dimensions[i] = (cn_dimension){given.n, {given.strides[0], given.strides[1]}};
    }
    return cn_fftw_create(own.problem, &own.origin);
}

static void *plan_guru64(request own, int rank, const cn_dimension *dimensions, int batch_rank,
                         const cn_dimension *batch) {
    if (!give_dimensions(&own, rank, batch_rank))
        return own.origin.host_plan;
    for (int i = 0; i < rank + batch_rank; i++)
        own.problem.dimensions[i] = i < rank ? dimensions[i] : batch[i - rank];
    return cn_fftw_create(own.problem, &own.origin);
}

/* The lists that a Fortran planner has rewritten for the C one. */
typedef struct lists {
    void *of[4];
    size_t count;
} lists;

static void *new_list(lists *own, int length, size_t bytes) {
    return own->of[own->count++] = cn_fftw_allocate(length > 0 ? (size_t)length : 0, bytes);
}

static void free_lists(lists *own) {
    while (own->count)
        free(own->of[--own->count]);
}

/* Fortran lists the fastest dimension first. FFTW reverses the kinds of its guru planner too, though not that
 * planner's dimensions. */
static const int *reversed(lists *own, int rank, const int *values) {
    int *list = values ? new_list(own, rank, sizeof *list) : nullptr;
    for (int i = 0; list && i < rank; i++)
        list[i] = values[rank - 1 - i];
    return list;
}

static const narrow_dimension *zipped(lists *own, int rank, const int *n, const int *in, const int *out) {
    narrow_dimension *list = new_list(own, rank, sizeof *list);
    for (int i = 0; i < rank; i++)
        list[i] = (narrow_dimension){n[i], {in[i], out[i]}};
    return list;
}

/* FFTW's executors take at most four arrays. */
static void execute(void *handle, cn_routine *routine, const cn_fftw_arrays *arrays, void *const given[4]) {
    cn_fftw_plan *plan = cn_table_find(handle);
    cn_decision decision = {};
    const bool is_done = plan && cn_fftw_offload(plan, arrays, &decision);
    cn_count(routine, is_done);
    if (is_done)
        return;
    if (plan && !plan->has_host)
        cn_give_up_without_host(routine->name);
    ((void (*)(void *, void *, void *, void *, void *))cn_host_function(routine))(handle, given[0], given[1],
                                                                                  given[2], given[3]);
    cn_host_finished(&decision);
}

/* The entry points differ only in how they name their arguments; scripts/fftw-entries writes them. */
#include "fftw_entries.inc"
