/* Runs a LAPACK call on dense copies of its arrays, also where the device could share them: the host must
 * find them untouched if the data turn out to be its business. */
#include "dropin/lapack_call.h"
#include "dropin/transfer.h"

#include <math.h>

/* An array's slot is its index, but no routine has two vectors. */
enum { VECTOR_SLOT = CN_PIVOTS, FINDINGS_SLOT, SCRATCH_SLOT };

/* What is read back first. A sum of magnitudes, of floats or of doubles, shows any Inf or NaN. */
typedef struct findings {
    double sums[CN_LAPACK_ARRAYS];
    cl_int info;
} findings;

/* Each solver's latest plan. All share one scratch buffer. */
static struct {
    clnum_plan *plan;
    clnum_solve_desc desc;
} kept[CLNUM_SYGVD + 1];

static bool are_alike(const clnum_solve_desc *a, const clnum_solve_desc *b) {
    return a->type == b->type && a->m == b->m && a->n == b->n && a->k == b->k && a->triangle == b->triangle &&
           a->op == b->op && a->side == b->side && a->values_only == b->values_only;
}

static clnum_status plan(clnum_context *context, clnum_solver solver, clnum_solve_desc desc) {
    desc.routine = solver;
    desc.m = clnum_count(desc.m);
    desc.k = solver == CLNUM_POTRF || solver == CLNUM_GETRF ? 0 : desc.k;
    desc.options.caller_scratch = true;
    if (kept[solver].plan && are_alike(&kept[solver].desc, &desc))
        return CLNUM_OK;
    clnum_plan_release(kept[solver].plan);
    kept[solver].desc = desc;
    return clnum_solve_plan(context, &desc, &kept[solver].plan);
}

/* No plan is left holding a buffer that the slot has outgrown. */
static clnum_status provide_scratch(clnum_context *context) {
    size_t bytes = 0;
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        bytes = MAX(bytes, clnum_plan_scratch_bytes(kept[i].plan));
    cl_mem scratch;
    TRY(cn_slot(context, SCRATCH_SLOT, bytes, &scratch));
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (kept[i].plan)
            TRY(clnum_plan_set_scratch(kept[i].plan, scratch));
    return CLNUM_OK;
}

static void forget_plans(void) {
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        clnum_plan_release(kept[i].plan);
        kept[i].plan = nullptr;
    }
}

typedef struct staging {
    const cn_lapack_call *call;
    cn_host_array inputs[CN_LAPACK_ARRAYS], outputs[CN_LAPACK_ARRAYS];
    cl_mem buffers[CN_LAPACK_ARRAYS], findings;
    cl_int *pivots; /* the caller's may be wider */
} staging;

static clnum_type real_type(clnum_type type) {
    return cn_blas_is_double(type) ? CLNUM_F64 : CLNUM_F32;
}

static cn_host_array host_array(const staging *own, size_t index, bool is_triangle) {
    const clnum_solve_desc *desc = &own->call->desc;
    const cn_lapack_array *array = &own->call->arrays[index];
    const size_t bytes = index == CN_PIVOTS
                             ? sizeof(cl_int)
                             : cn_blas_bytes(index == CN_VALUES ? real_type(desc->type) : desc->type);
    cn_host_array copy = {index == CN_PIVOTS ? (void *)own->pivots : array->origin,
                          .run = array->rows * bytes};
    if (is_triangle)
        copy.triangle_step = (desc->triangle == CLNUM_LOWER ? 1 : -1) * (ptrdiff_t)bytes;
    cn_add_dimension(&copy, array->columns, (ptrdiff_t)(array->leading * bytes));
    return copy;
}

/* An array that is not read, or not written, is left without bytes there. */
static void describe_arrays(staging *own) {
    const cn_lapack_call *call = own->call;
    for (size_t i = 0; i < CN_LAPACK_ARRAYS; i++) {
        const bool is_triangle =
            call->has_triangle && (i == CN_A || (i == CN_B && call->desc.routine == CLNUM_SYGVD));
        const bool is_diagonalised = i == CN_A && call->desc.routine >= CLNUM_SYEVD;
        if (i <= CN_B || !call->arrays[i].is_written)
            own->inputs[i] = host_array(own, i, is_triangle);
        if (call->arrays[i].is_written && !(is_diagonalised && call->desc.values_only))
            own->outputs[i] = host_array(own, i, is_triangle && !is_diagonalised);
    }
}

static clnum_status upload(clnum_context *context, staging *own) {
    const cn_lapack_array *pivots = &own->call->arrays[CN_PIVOTS];
    for (size_t i = 0; i < pivots->rows && !pivots->is_written; i++)
        own->pivots[i] = (cl_int)cn_integer_at(pivots->origin, own->call->is_wide, i);
    for (size_t i = 0; i < CN_LAPACK_ARRAYS; i++) {
        if (i >= VECTOR_SLOT && own->call->arrays[i].columns == 0)
            continue;
        TRY(cn_slot(context, MIN(i, VECTOR_SLOT),
                    MAX(cn_dense_bytes(&own->inputs[i]), cn_dense_bytes(&own->outputs[i])),
                    &own->buffers[i]));
        TRY(cn_upload(context, &own->inputs[i], own->buffers[i]));
    }
    return CLNUM_OK;
}

/* A triangle's copy has stale numbers beside it, but `info` shows a NaN in it. */
static clnum_status sum_outputs(clnum_context *context, const staging *own) {
    const clnum_type type = real_type(own->call->desc.type);
    for (size_t i = 0; i < CN_LAPACK_ARRAYS; i++) {
        const size_t length = cn_dense_bytes(&own->outputs[i]) / cn_blas_bytes(type);
        if (length && i != CN_PIVOTS && !own->outputs[i].triangle_step)
            TRY(clnum_asum(context, type, clnum_vector_of(own->buffers[i], length),
                           clnum_at(own->findings, i * sizeof(double) / cn_blas_bytes(type)), nullptr));
    }
    return CLNUM_OK;
}

static clnum_status compute(clnum_context *context, staging *own, bool has_host, findings *found) {
    const cn_lapack_routine *routine = own->call->routine;
    for (clnum_solver solver = routine->first; solver <= routine->last; solver++)
        TRY(plan(context, solver, own->call->desc));
    TRY(provide_scratch(context));
    TRY(cn_slot(context, FINDINGS_SLOT, sizeof *found, &own->findings));
    TRY(clnum_buffer_write(context, own->findings, 0, sizeof *found, found));
    TRY(upload(context, own));
    const cl_mem *at = own->buffers;
    const clnum_solve_arrays arrays = {
        {at[CN_A], 0},   {at[CN_B], 0},      {at[CN_PIVOTS], 0},
        {at[CN_TAU], 0}, {at[CN_VALUES], 0}, {own->findings, offsetof(findings, info) / sizeof(cl_int)}};
    for (clnum_solver solver = routine->first; solver <= routine->last; solver++)
        TRY(clnum_solve_run(kept[solver].plan, &arrays, nullptr));
    if (has_host)
        TRY(sum_outputs(context, own));
    return clnum_buffer_read(context, own->findings, 0, sizeof *found, found);
}

/* Hosts differ on Inf and NaN and in what a failure leaves, but all finish the LU of a singular matrix. */
static bool is_beyond_doubt(const staging *own, const findings *found) {
    for (size_t i = 0; i < CN_LAPACK_ARRAYS; i++)
        if (own->outputs[i].run && !isfinite(cn_real_at(&found->sums[i], own->call->desc.type, 0)))
            return false;
    return found->info == 0 || own->call->desc.routine == CLNUM_GETRF;
}

static void download(clnum_context *context, const staging *own) {
    const cn_lapack_array *pivots = &own->call->arrays[CN_PIVOTS];
    for (size_t i = 0; i < CN_LAPACK_ARRAYS; i++)
        cn_download(context, &own->outputs[i], own->buffers[i]);
    for (size_t i = 0; i < pivots->rows && pivots->is_written; i++)
        cn_set_integer(pivots->origin, own->call->is_wide, i, own->pivots[i]);
}

static clnum_status run_staged(clnum_context *context, staging *own, bool has_host, int *info) {
    const cn_lapack_call *call = own->call;
    describe_arrays(own);
    if (has_host && MAX(cn_dense_bytes(&own->inputs[CN_A]), cn_dense_bytes(&own->inputs[CN_B])) >
                        cn_largest_array(context))
        return CLNUM_ERROR_MEMORY;
    findings found = {};
    const clnum_status status = compute(context, own, has_host, &found);
    if (status != CLNUM_OK) {
        /* The next call must neither upload beside a running kernel, nor ask for this much scratch. */
        clFinish(clnum_context_queue(context));
        forget_plans();
        return status;
    }
    if (found.info && call->routine->first != call->routine->last)
        own->outputs[CN_B] = (cn_host_array){};
    if (has_host && !is_beyond_doubt(own, &found))
        return CLNUM_ERROR_DATA;
    download(context, own);
    *info = call->desc.routine == CLNUM_GEQRF ? 0 : found.info;
    return CLNUM_OK;
}

clnum_status cn_solve_host_arrays(clnum_context *context, const cn_lapack_call *call, bool has_host,
                                  int *info) {
    staging own = {call, .pivots = calloc(call->arrays[CN_PIVOTS].rows + 1, sizeof(cl_int))};
    const clnum_status status = own.pivots ? run_staged(context, &own, has_host, info) : CLNUM_ERROR_MEMORY;
    free(own.pivots);
    return status;
}
