/* Runs a BLAS request on host arrays: in place on a device that shares them, else through copies, in pieces
 * where that helps. */
#include "dropin/blas_task.h"
#include "dropin/share.h"
#include "dropin/transfer.h"

#include <assert.h>

enum { RESULT_SLOT = 5, PANEL_BYTES = 64 << 20 };

/* Also makes the view describe the dense copy. */
static cn_host_array compact(cn_blas_array *view, char *origin, size_t bytes) {
    clnum_matrix *matrix = &view->matrix;
    cn_host_array array = {origin, .run = bytes};
    if (view->is_vector) {
        cn_add_dimension(&array, view->increment ? matrix->rows : 1,
                         (ptrdiff_t)((size_t)labs(view->increment) * bytes));
        view->increment = (view->increment > 0) - (view->increment < 0);
    } else if (matrix->storage == CLNUM_PACKED) {
        array.run *= cn_array_span(view);
    } else {
        const clnum_matrix own = matrix->by_rows ? clnum_transposed(*matrix) : *matrix;
        matrix->leading = own.storage == CLNUM_BANDED ? own.below + own.above + 1 : own.rows;
        array.run *= matrix->leading;
        if (own.structure != CLNUM_GENERAL && own.storage == CLNUM_FULL)
            array.triangle_step = (own.triangle == CLNUM_LOWER ? 1 : -1) * (ptrdiff_t)bytes;
        cn_add_dimension(&array, own.columns, (ptrdiff_t)(own.leading * bytes));
    }
    return array;
}

static size_t copy_bytes(const cn_task *own, size_t number) {
    cn_blas_array view = own->request.views[number];
    const cn_host_array array = compact(&view, NULL, cn_blas_bytes(own->request.type));
    return cn_dense_bytes(&array);
}

static bool is_read(const cn_request *request, size_t view) {
    if (!cn_request_writes(request, view))
        return request->operation == CN_BLAS_WIDE_DOT || request->alpha.real != 0 ||
               request->alpha.imaginary != 0;
    return request->operation != CN_BLAS_COPY &&
           (request->operation == CN_BLAS_ROT || request->beta.real != 0 || request->beta.imaginary != 0);
}

static clnum_status stage(clnum_context *context, cn_task *own, size_t number, size_t slot,
                          cn_host_array *array) {
    cn_blas_array *view = &own->request.views[number];
    *array = compact(view, own->arrays[number], cn_blas_bytes(own->request.type));
    TRY(cn_slot(context, slot, cn_dense_bytes(array), &view->matrix.buffer));
    return is_read(&own->request, number) ? cn_upload(context, array, view->matrix.buffer) : CLNUM_OK;
}

/* Whether each column of the output needs only that column of the arrays after the first. */
static bool has_panels(const cn_request *request) {
    return request->operation == CN_BLAS_GEMM || request->operation >= CN_BLAS_TRMM;
}

/* While the device computes one panel, the next goes up and the last comes down. A narrower panel goes
 * first, so the library has accepted both widths before anything is written. */
static clnum_status run_staged(clnum_context *context, cn_task whole, bool *has_written) {
    cn_host_array arrays[2][3];
    cn_task panels[2];
    const size_t last = whole.request.count - 1, columns = whole.request.views[last].matrix.columns;
    const size_t widest = MAX(copy_bytes(&whole, last), copy_bytes(&whole, MIN(1, last)));
    const size_t width = has_panels(&whole.request)
                             ? MAX(1, columns / howmany(widest, MIN(PANEL_BYTES, cn_largest_array(context))))
                             : columns;
    TRY(stage(context, &whole, 0, 0, &arrays[0][0]));
    for (size_t i = 1; i <= last && width < columns; i++)
        TRY(cn_slot(context, i, copy_bytes(&whole, i) / columns * width, &(cl_mem){}));
    for (size_t first = 0, count = 1 + (columns - 1) % width, turn = 0; first <= columns;
         first += count, count = width, turn ^= 1) {
        cn_task *next = &panels[turn], *previous = &panels[!turn];
        *next = whole;
        for (size_t i = 1; i <= last && first < columns; i++) {
            if (width < columns)
                cn_cut(next, i, true, (cn_range){first, count});
            TRY(stage(context, next, i, i + 2 * turn, &arrays[turn][i]));
        }
        TRY(clnum_context_finish(context));
        if (first < columns) {
            TRY(cn_request_run(context, &next->request));
            clFlush(clnum_context_queue(context));
        }
        for (size_t i = 0; i <= last && first > 0; i++)
            if (cn_request_writes(&whole.request, i)) {
                *has_written = true;
                cn_download(context, &arrays[!turn][i], previous->request.views[i].matrix.buffer);
            }
    }
    return CLNUM_OK;
}

/* Returns false, with nothing written, if the arrays cannot be used where they are. */
static bool run_shared(clnum_context *context, cn_task task, clnum_status *status) {
    cn_request *request = &task.request;
    const size_t bytes = cn_blas_bytes(request->type);
    cn_span spans[3];
    assert(request->count <= COUNT_OF(spans));
    for (size_t i = 0; i < request->count; i++)
        spans[i] = (cn_span){task.arrays[i], cn_array_span(&request->views[i]) * bytes, bytes,
                             .is_written = cn_request_writes(request, i)};
    if (!cn_share(context, spans, request->count))
        return false;
    for (size_t i = 0; i < request->count; i++) {
        request->views[i].matrix.buffer = spans[i].at.buffer;
        request->views[i].matrix.offset = spans[i].at.offset;
    }
    *status = cn_request_run(context, request);
    cn_unshare(context, spans, request->count);
    /* Programs get away with some overlaps that the library refuses. */
    return *status != CLNUM_ERROR_ARGUMENT;
}

static clnum_status run_whole(clnum_context *context, const cn_task *task, bool *has_written) {
    clnum_status status;
    if (!run_shared(context, *task, &status))
        return run_staged(context, *task, has_written);
    /* Other failures come before anything is enqueued. */
    *has_written = status == CLNUM_OK || status == CLNUM_ERROR_OPENCL;
    return status;
}

static clnum_status run_task(clnum_context *context, const cn_task *task, bool *has_written) {
    cn_task parts[CN_MOST_PARTS];
    size_t count = cn_divide_task(task, cn_largest_array(context), parts);
    clnum_status status = CLNUM_OK;
    if (count == 0) {
        bool wrote = false;
        status = run_whole(context, task, &wrote);
        /* It is too late for the host to take over, but halves need less memory, and other kernels. */
        if (status != CLNUM_OK && !wrote && *has_written)
            count = cn_divide_task(task, 0, parts);
        *has_written |= wrote;
    }
    for (size_t i = 0; i < count; i++)
        TRY(run_task(context, &parts[i], has_written));
    return count ? CLNUM_OK : status;
}

static clnum_status fetch_result(clnum_context *context, const cn_request *request, clnum_scalar *result) {
    const cn_request_kind operation = request->operation;
    const bool is_wide = cn_blas_is_double(request->type) || operation == CN_BLAS_WIDE_DOT;
    const size_t bytes = operation <= CN_BLAS_DOTC               ? cn_blas_bytes(request->type)
                         : is_wide || operation == CN_BLAS_IAMAX ? 8
                                                                 : 4;
    union {
        cl_ulong index;
        double wide[2];
        float narrow[2];
    } got = {.wide = {0, 0}};
    TRY(clnum_buffer_read(context, request->result.buffer, 0, bytes, &got));
    *result = operation == CN_BLAS_IAMAX ? clnum_real((double)got.index)
              : is_wide                  ? (clnum_scalar){got.wide[0], got.wide[1]}
                                         : (clnum_scalar){got.narrow[0], got.narrow[1]};
    return CLNUM_OK;
}

clnum_status cn_run_on_host_arrays(clnum_context *context, cn_task task, clnum_scalar *result) {
    cn_request *request = &task.request;
    bool has_written = false;
    TRY(cn_slot(context, RESULT_SLOT, 16, &request->result.buffer));
    assert(request->count <= COUNT_OF(request->views));
    for (size_t i = 0; i < request->count && request->side == CLNUM_RIGHT; i++)
        request->views[i].matrix = clnum_transposed(request->views[i].matrix);
    request->side = CLNUM_LEFT;
    const clnum_status status = run_task(context, &task, &has_written);
    if (status != CLNUM_OK && has_written && is_read(request, request->count - 1))
        cn_give_up("a BLAS routine", clnum_error_message());
    return status == CLNUM_OK && cn_request_has_result(request) ? fetch_result(context, request, result)
                                                                : status;
}
