/* Takes a BLAS call to the device, if it should go there. */
#include "dropin/blas_task.h"

#include <assert.h>

/* The reference does nothing for these. */
static bool is_idle(const cn_request *request) {
    const cn_request_kind operation = request->operation;
    const clnum_matrix *first = &request->views[0].matrix, *last = &request->views[request->count - 1].matrix;
    return !last->rows || !last->columns || (operation == CN_BLAS_GEMV && !first->columns) ||
           ((operation == CN_BLAS_SCAL || operation == CN_BLAS_ASUM || operation == CN_BLAS_IAMAX) &&
            request->views[0].increment <= 0);
}

/* An output with no increment takes each element in turn. */
static clnum_status run_one_by_one(clnum_context *context, cn_task whole, cn_blas_call *call) {
    for (size_t i = 0; i < whole.request.views[0].matrix.rows; i++) {
        cn_task one = whole;
        for (size_t view = 0; view < one.request.count; view++)
            cn_cut(&one, view, false, (cn_range){i, 1});
        const clnum_status status = cn_run_on_host_arrays(context, one, &call->result);
        if (status != CLNUM_OK && i > 0)
            cn_give_up(call->entry->routine.name, clnum_error_message());
        if (status != CLNUM_OK)
            return status;
    }
    return CLNUM_OK;
}

typedef struct device_call {
    cn_request request;
    cn_blas_call *call;
} device_call;

static clnum_status run(clnum_context *context, void *argument) {
    const cn_request request = ((device_call *)argument)->request;
    cn_blas_call *call = ((device_call *)argument)->call;
    const cn_task task = {request, {call->arrays[0], call->arrays[1], call->arrays[2]}};
    assert(request.count <= COUNT_OF(request.views));
    for (size_t i = 0; i < request.count; i++)
        if (request.views[i].is_vector && request.views[i].increment == 0 && cn_request_writes(&request, i))
            return run_one_by_one(context, task, call);
    return cn_run_on_host_arrays(context, task, &call->result);
}

static bool try_device(cn_blas_call *call, double operations, bool has_host, cn_decision *decision) {
    static cn_history histories[CN_BLAS_COPY_MATRIX][CLNUM_CF64 + 1];
    cn_request request;
    /* What is legal is for the host to say. Level 1 refuses nothing. */
    const unsigned bad = cn_read_call(call, &request);
    if (bad && has_host)
        return false;
    if (bad && request.operation >= CN_BLAS_GEMV) {
        cn_tell_xerbla(call, bad);
        return true;
    }
    if (!is_idle(&request)) {
        cn_workload work = {operations, 0, 1, .is_double = cn_blas_is_double(request.type)};
        for (size_t i = 0; i < request.count; i++)
            work.bytes += (double)(request.views[i].matrix.rows * request.views[i].matrix.columns *
                                   cn_blas_bytes(request.type) * (1U + cn_request_writes(&request, i)));
        if (!cn_choose_device(&work, &histories[request.operation][request.type], has_host, decision) ||
            !cn_run_on_device(decision, run, &(device_call){request, call}))
            return false;
        call->result.real += request.operation == CN_BLAS_IAMAX && call->entry->naming->is_fortran;
    }
    if (request.operation == CN_BLAS_WIDE_DOT && call->alpha)
        call->result.real += request.alpha.real;
    return true;
}

bool cn_serve_blas(cn_offer *offer, double operations) {
    cn_blas_call call = cn_gather(offer->entry, offer->frame, offer->conventions);
    offer->words = call.words;
    if (!try_device(&call, operations, offer->host, &offer->decision))
        return false;
    cn_put_result(&call, offer->frame, offer->conventions);
    return true;
}
