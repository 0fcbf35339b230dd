/* Takes a LAPACK call to the device, if it should go there. */
#include "dropin/lapack_call.h"

/* For each solver: the share of its peak that a host reaches at best, the latency of a column in launches,
 * and about how many programs it compiles. */
static const struct {
    double host_efficiency;
    size_t launches, programs;
} costs[] = {[CLNUM_POTRF] = {0.85, 1, 8},  [CLNUM_POTRS] = {1, 0, 3},     [CLNUM_POTRI] = {0.85, 1, 16},
             [CLNUM_GETRF] = {0.75, 2, 12}, [CLNUM_GETRS] = {1, 0, 3},     [CLNUM_GETRI] = {0.75, 1, 16},
             [CLNUM_GEQRF] = {0.7, 3, 20},  [CLNUM_ORGQR] = {0.7, 1, 16},  [CLNUM_ORMQR] = {0.8, 1, 12},
             [CLNUM_GELS] = {0.7, 4, 24},   [CLNUM_SYEVD] = {0.4, 10, 22}, [CLNUM_SYGVD] = {0.5, 12, 30}};

/* Real operations on a real matrix. In integers, which raise no floating-point flag. */
static size_t operations_of(clnum_solver solver, const clnum_solve_desc *desc) {
    const size_t m = desc->m, n = desc->n, k = desc->k, shorter = MIN(m, n),
                 cube = shorter * shorter * shorter;
    const size_t lu = m * n * shorter - cube / 3;
    switch (solver) {
    case CLNUM_POTRF: return howmany(cube, 3);
    case CLNUM_POTRI:
    case CLNUM_GETRF: return lu;
    case CLNUM_POTRS:
    case CLNUM_GETRS: return 2 * n * n * k;
    case CLNUM_GETRI:
    case CLNUM_GEQRF: return 2 * lu;
    case CLNUM_ORGQR: return 4 * m * n * k - 2 * (m + n) * k * k + 4 * k * k * k / 3;
    case CLNUM_ORMQR: return 4 * m * n * k - 2 * (desc->side == CLNUM_LEFT ? n : m) * k * k;
    case CLNUM_GELS: return k ? 2 * lu + (4 * m * n - shorter * shorter) * k : 0;
    case CLNUM_SYEVD: return (desc->values_only ? 4 : 14) * cube / 3;
    default: return (desc->values_only ? 8 : 21) * cube / 3;
    }
}

static cn_workload workload_of(const cn_lapack_call *call) {
    const clnum_solve_desc *desc = &call->desc;
    const clnum_solver first = call->routine->first, last = call->routine->last;
    cn_workload work = {.host_efficiency = costs[first].host_efficiency,
                        .is_double = cn_blas_is_double(desc->type)};
    size_t operations = 0, elements = 0;
    for (clnum_solver solver = first; solver <= last; solver++) {
        operations += operations_of(solver, desc);
        work.launches += costs[solver].launches * MIN(call->arrays[CN_A].rows, call->arrays[CN_A].columns);
        work.programs += costs[solver].programs;
    }
    for (const cn_lapack_array *array = call->arrays; array <= &call->arrays[CN_B]; array++)
        elements += array->rows * array->columns * (1U + array->is_written);
    work.operations = (double)(operations * (desc->type >= CLNUM_CF32 ? 4 : 1));
    work.bytes = (double)(elements * cn_blas_bytes(desc->type));
    return work;
}

/* A thin matrix, or an eigenproblem without vectors, runs at another rate than its operations suggest; so
 * each keeps its own times. A driver's rate is that of its factorisation. */
static cn_history *history_of(const cn_lapack_call *call) {
    enum { SHAPES = 4 };
    static cn_history histories[CLNUM_SYGVD + 1][2][CLNUM_CF64][SHAPES];
    const clnum_solve_desc *desc = &call->desc;
    const clnum_solver solver = desc->routine;
    const size_t longer = MAX(desc->m, desc->n);
    const bool is_solve = solver == CLNUM_POTRS || solver == CLNUM_GETRS || solver == CLNUM_ORMQR;
    size_t shape = desc->values_only;
    for (size_t side = MIN(MIN(desc->m, desc->n), is_solve ? desc->k : longer);
         4 * side <= longer && shape < SHAPES - 1; side *= 8)
        shape++;
    return &histories[solver][solver != call->routine->last][desc->type - CLNUM_F32][shape];
}

/* Those of getrf exchange a row with itself or a later one. */
static bool has_usual_pivots(const cn_lapack_call *call) {
    const cn_lapack_array *pivots = &call->arrays[CN_PIVOTS];
    for (size_t i = 0; i < pivots->rows && !pivots->is_written; i++)
        if ((size_t)cn_integer_at(pivots->origin, call->is_wide, i) - 1 - i >= pivots->rows - i)
            return false;
    return true;
}

/* On return, each workspace starts with its best length. That is for the host to say. */
static void answer_query(const cn_offer *offer, const cn_lapack_call *call) {
    static const int64_t query = -1;
    cn_arguments arguments = cn_arguments_of(offer->frame, offer->host ? call->words : 0);
    const clnum_type type = call->desc.type;
    for (size_t i = 0; i < COUNT_OF(call->workspaces); i++) {
        const cn_workspace *own = &call->workspaces[i];
        if (!own->least)
            continue;
        arguments.words[own->length_word] = (uintptr_t)&query;
        if (i == CN_INTEGER_WORK)
            cn_set_integer(own->origin, call->is_wide, 0, (int64_t)own->least);
        else /* a float must not round it down */
            cn_set_real(own->origin, type, 0, (double)(own->least + (own->least >> 23)));
        if (i == CN_WORK && type >= CLNUM_CF32)
            cn_set_real(own->origin, type, 1, 0);
    }
    if (offer->host && call->workspaces[CN_WORK].least)
        cn_call_with(offer->host, &arguments);
}

typedef struct device_call {
    const cn_lapack_call *call;
    bool has_host;
    int info;
} device_call;

static clnum_status run(clnum_context *context, void *argument) {
    device_call *own = argument;
    return cn_solve_host_arrays(context, own->call, own->has_host, &own->info);
}

static bool try_device(cn_offer *offer, const cn_lapack_call *call, int *info) {
    const cn_workload work = workload_of(call);
    const double least = cn_offload_mode() == CN_ALWAYS ? 1 : CN_LEAST_OPERATIONS;
    if (offer->host && (work.operations < least || !has_usual_pivots(call)))
        return false;
    device_call own = {call, offer->host, 0};
    const bool done = cn_choose_device(&work, history_of(call), offer->host, &offer->decision) &&
                      cn_run_on_device(&offer->decision, run, &own);
    *info = own.info;
    return done;
}

bool cn_serve_lapack(cn_offer *offer) {
    cn_lapack_call call;
    cn_read_lapack_call(offer, &call);
    offer->words = call.words;
    if (offer->host && (call.bad || call.is_query || call.is_lacking))
        return false;
    if (call.bad) {
        cn_set_integer(call.info, call.is_wide, 0, -call.bad);
        cn_tell_fortran_xerbla(offer->entry->signature, call.bad);
        return true;
    }
    if (call.is_lacking && !call.is_query)
        cn_give_up(offer->entry->routine.name, "there is no host library, and libclnum lacks this variant");
    int info = 0;
    if (!call.is_query && !try_device(offer, &call, &info))
        return false;
    answer_query(offer, &call);
    cn_set_integer(call.info, call.is_wide, 0, info);
    return true;
}
