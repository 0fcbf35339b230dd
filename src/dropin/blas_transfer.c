/* Runs a BLAS job on host arrays: in place on a device that shares them, else through copies, in pieces where
 * that helps. */
#include "dropin/blas_task.h"
#include "dropin/share.h"
#include "dropin/transfer.h"

#include <assert.h>

enum { RESULT_SLOT = 5, PANEL_BYTES = 64 << 20 };

/* Also makes the view describe the dense copy. */
static cn_host_array compact(cn_view *view, char *origin, size_t bytes) {
    clnum_matrix *matrix = &view->matrix;
    cn_host_array array = {origin, .run = bytes};
    if (view->is_vector) {
        cn_add_dimension(&array, view->increment ? matrix->rows : 1,
                         (ptrdiff_t)(cn_magnitude(view->increment) * bytes));
        view->increment = (view->increment > 0) - (view->increment < 0);
    } else if (matrix->storage == CLNUM_PACKED) {
        array.run *= cn_view_span(view);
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
    cn_view view = own->job.views[number];
    const cn_host_array array = compact(&view, NULL, cn_blas_bytes(own->job.type));
    return cn_dense_bytes(&array);
}

static bool is_read(const cn_blas_job *job, size_t view) {
    if (!cn_job_writes(job, view))
        return job->operation == CN_DO_WIDE_DOT || job->alpha.real != 0 || job->alpha.imaginary != 0;
    return job->operation != CN_DO_COPY &&
           (job->operation == CN_DO_ROT || job->beta.real != 0 || job->beta.imaginary != 0);
}

static clnum_status stage(clnum_context *context, cn_task *own, size_t number, size_t slot,
                          cn_host_array *array) {
    cn_view *view = &own->job.views[number];
    *array = compact(view, own->arrays[number], cn_blas_bytes(own->job.type));
    CN_TRY(cn_slot(context, slot, cn_dense_bytes(array), &view->matrix.buffer));
    return is_read(&own->job, number) ? cn_upload(context, array, view->matrix.buffer) : CLNUM_OK;
}

/* Whether each column of the output needs only that column of the arrays after the first. */
static bool has_panels(const cn_blas_job *job) {
    return job->operation == CN_DO_GEMM || job->operation >= CN_DO_TRMM;
}

/* While the device computes one panel, the next goes up and the last comes down. */
static clnum_status run_staged(clnum_context *context, cn_task whole, bool *has_written) {
    cn_host_array arrays[2][3];
    cn_task panels[2];
    const size_t last = whole.job.count - 1, columns = whole.job.views[last].matrix.columns;
    const size_t widest = cn_max(copy_bytes(&whole, last), copy_bytes(&whole, cn_min(1, last)));
    const size_t width =
        has_panels(&whole.job)
            ? cn_max(1, columns / cn_divide_up(widest, cn_min(PANEL_BYTES, cn_largest_array(context))))
            : columns;
    CN_TRY(stage(context, &whole, 0, 0, &arrays[0][0]));
    for (size_t first = 0, turn = 0; first < columns + width; first += width, turn ^= 1) {
        cn_task *next = &panels[turn], *previous = &panels[!turn];
        *next = whole;
        for (size_t i = 1; i <= last && first < columns; i++) {
            if (width < columns)
                cn_cut(next, i, true, (cn_range){first, cn_min(width, columns - first)});
            CN_TRY(stage(context, next, i, i + 2 * turn, &arrays[turn][i]));
        }
        CN_TRY(clnum_context_finish(context));
        if (first < columns) {
            CN_TRY(cn_job_run(context, &next->job));
            clFlush(clnum_context_queue(context));
        }
        for (size_t i = 0; i <= last && first > 0; i++)
            if (cn_job_writes(&whole.job, i)) {
                *has_written = true;
                cn_download(context, &arrays[!turn][i], previous->job.views[i].matrix.buffer);
            }
    }
    return CLNUM_OK;
}

/* Returns false, with nothing written, if the arrays cannot be used where they are. */
static bool run_shared(clnum_context *context, cn_task task, clnum_status *status) {
    cn_blas_job *job = &task.job;
    const size_t bytes = cn_blas_bytes(job->type);
    cn_span spans[3];
    assert(job->count <= CN_COUNT(spans));
    for (size_t i = 0; i < job->count; i++)
        spans[i] = (cn_span){task.arrays[i], cn_view_span(&job->views[i]) * bytes, bytes,
                             .is_written = cn_job_writes(job, i)};
    if (!cn_share(context, spans, job->count))
        return false;
    for (size_t i = 0; i < job->count; i++) {
        job->views[i].matrix.buffer = spans[i].at.buffer;
        job->views[i].matrix.offset = spans[i].at.offset;
    }
    *status = cn_job_run(context, job);
    cn_unshare(context, spans, job->count);
    /* Programs get away with some overlaps that the library refuses. */
    return *status != CLNUM_ERROR_ARGUMENT;
}

static clnum_status run_task(clnum_context *context, const cn_task *task, bool *has_written) {
    cn_task parts[CN_MOST_PARTS];
    const size_t count = cn_divide_task(task, cn_largest_array(context), parts);
    for (size_t i = 0; i < count; i++)
        CN_TRY(run_task(context, &parts[i], has_written));
    clnum_status status = CLNUM_OK;
    if (count == 0 && !run_shared(context, *task, &status))
        return run_staged(context, *task, has_written);
    /* Other failures come before anything is enqueued. */
    *has_written |= status == CLNUM_OK || status == CLNUM_ERROR_OPENCL;
    return status;
}

static clnum_status fetch_result(clnum_context *context, const cn_blas_job *job, clnum_scalar *result) {
    const clnum_type type = cn_job_result_type(job);
    union {
        cl_ulong index;
        double wide[2];
        float narrow[2];
    } got = {.wide = {0, 0}};
    CN_TRY(clnum_buffer_read(context, job->result.buffer, 0, cn_blas_bytes(type), &got));
    *result = type == CLNUM_U64         ? clnum_real((double)got.index)
              : cn_blas_is_double(type) ? (clnum_scalar){got.wide[0], got.wide[1]}
                                        : (clnum_scalar){got.narrow[0], got.narrow[1]};
    return CLNUM_OK;
}

clnum_status cn_run_on_host_arrays(clnum_context *context, cn_blas_job job, void *const arrays[3],
                                   clnum_scalar *result) {
    bool has_written = false;
    CN_TRY(cn_slot(context, RESULT_SLOT, 16, &job.result.buffer));
    assert(job.count <= CN_COUNT(job.views));
    for (size_t i = 0; i < job.count && job.side == CLNUM_RIGHT; i++)
        job.views[i].matrix = clnum_transposed(job.views[i].matrix);
    job.side = CLNUM_LEFT;
    const clnum_status status =
        run_task(context, &(cn_task){job, {arrays[0], arrays[1], arrays[2]}}, &has_written);
    if (status != CLNUM_OK && has_written)
        cn_give_up("a BLAS routine", clnum_error_message());
    return status == CLNUM_OK && cn_job_has_result(&job) ? fetch_result(context, &job, result) : status;
}
