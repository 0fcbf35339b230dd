/* Takes a BLAS call to the device, if it should go there. */
#include "dropin/blas_call.h"

#include <stdlib.h>

const char *cn_host_library(const char *symbol, const char **named) {
    (void)symbol;
    *named = secure_getenv("CLNUM_HOST_BLAS");
    return "libblas.so.3";
}

/* From the sizes alone, before anything is checked. Only level 3 has three: the others cannot repay a
 * transfer. */
static double operations_of(const cn_blas_call *call) {
    const char *letters = call->entry->arguments;
    const int *number = call->numbers;
    const double each = call->entry->type >= CLNUM_CF32 ? 8 : 2;
    if (letters[0] == 'T' && letters[1] == 'T')
        return each * number[2] * number[3] * number[4];
    if (letters[0] == 'U' && letters[2] == 'N' && letters[3] == 'K')
        return each / (letters[6] == 'L' ? 1 : 2) * number[2] * number[2] * number[3];
    if (letters[0] != 'S')
        return 0;
    const bool triangular = letters[2] == 'T', right = (number[0] | ' ') == 'r' || number[0] == 142;
    const int *sizes = number + (triangular ? 4 : 2);
    return each / (1 + triangular) * sizes[0] * sizes[1] * sizes[right];
}

/* The reference does nothing for these. */
static bool is_idle(const cn_blas_job *job) {
    const cn_blas_operation operation = job->operation;
    const clnum_matrix *first = &job->views[0].matrix, *last = &job->views[job->count - 1].matrix;
    return !last->rows || !last->columns || (operation == CN_DO_GEMV && !first->columns) ||
           ((operation == CN_DO_SCAL || operation == CN_DO_ASUM || operation == CN_DO_IAMAX) &&
            job->views[0].increment <= 0);
}

/* An output with no increment takes each element in turn. */
static clnum_status run_one_by_one(clnum_context *context, cn_blas_job job, cn_blas_call *call) {
    const cn_blas_job whole = job;
    for (size_t i = 0; i < whole.views[0].matrix.rows; i++) {
        void *arrays[3] = {NULL};
        for (size_t view = 0, index; view < job.count && cn_view_locate(&whole.views[view], i, 0, &index);
             view++) {
            arrays[view] = (char *)call->arrays[view] + index * cn_blas_bytes(job.type);
            job.views[view].matrix.rows = 1;
        }
        const clnum_status status = cn_run_on_host_arrays(context, job, arrays, &call->result);
        if (status != CLNUM_OK && i > 0)
            cn_give_up(call->entry->routine.name, clnum_error_message());
        if (status != CLNUM_OK)
            return status;
    }
    return CLNUM_OK;
}

typedef struct device_call {
    cn_blas_job job;
    cn_blas_call *call;
} device_call;

static clnum_status run(clnum_context *context, void *argument) {
    const cn_blas_job job = ((device_call *)argument)->job;
    cn_blas_call *call = ((device_call *)argument)->call;
    for (size_t i = 0; i < job.count; i++)
        if (job.views[i].is_vector && job.views[i].increment == 0 && cn_job_writes(&job, i))
            return run_one_by_one(context, job, call);
    return cn_run_on_host_arrays(context, job, call->arrays, &call->result);
}

static bool try_device(cn_blas_call *call, double operations, bool has_host) {
    static cn_history histories[CN_DO_COPY_MATRIX][CLNUM_CF64 + 1];
    cn_blas_job job;
    if (!cn_read_call(call, &job))
        return true;
    if (!is_idle(&job)) {
        cn_workload work = {operations, 0, 1, .is_double = cn_blas_is_double(job.type)};
        for (size_t i = 0; i < job.count; i++)
            work.bytes += (double)(job.views[i].matrix.rows * job.views[i].matrix.columns *
                                   cn_blas_bytes(job.type) * (1U + cn_job_writes(&job, i)));
        if (!cn_choose_device(&work, &histories[job.operation][job.type], has_host, &call->decision) ||
            !cn_run_on_device(&call->decision, run, &(device_call){job, call}))
            return false;
        call->result.real += job.operation == CN_DO_IAMAX && call->entry->is_fortran;
    }
    if (job.operation == CN_DO_WIDE_DOT && call->alpha)
        call->result.real += job.alpha.real;
    return true;
}

bool cn_blas_offload(cn_blas_call *call) {
    cn_routine *routine = &call->entry->routine;
    const bool has_host = cn_find_host_function(routine);
    const cn_mode mode = cn_offload_mode();
    const double operations = operations_of(call);
    const bool considered =
        !has_host || mode == CN_ALWAYS || (mode == CN_AUTO && operations >= CN_LEAST_OPERATIONS);
    const bool done = considered && try_device(call, operations, has_host);
    cn_count(routine, done);
    return done;
}
