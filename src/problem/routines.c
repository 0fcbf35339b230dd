#include "problem/routines.h"

#include <string.h>

static_assert((int)CN_DO_COPY_MATRIX == CN_BLAS_COPY_MATRIX, "jobs and requests number the routines alike");

cn_blas_job cn_routine_job(const cn_named_routine *routine, clnum_type type, const size_t sizes[3],
                           size_t width, const char *transposes) {
    const cn_request own = cn_routine_request(routine, type, sizes, width, transposes);
    cn_blas_job job = {(cn_blas_operation)own.operation, type, own.alpha, own.beta, .count = own.count};
    memcpy(job.rotm, own.rotm, sizeof job.rotm);
    for (size_t i = 0; i < own.count; i++)
        job.views[i] =
            (cn_view){own.views[i].matrix, own.views[i].is_vector, .increment = own.views[i].increment};
    return job;
}

clnum_status cn_job_run(clnum_context *context, const cn_blas_job *job) {
    cn_request own = {(cn_request_kind)job->operation,
                      job->type,
                      job->alpha,
                      job->beta,
                      job->side,
                      .count = job->count,
                      .result = job->result};
    memcpy(own.rotm, job->rotm, sizeof own.rotm);
    for (size_t i = 0; i < job->count; i++)
        own.views[i] =
            (cn_blas_array){job->views[i].matrix, job->views[i].is_vector, job->views[i].increment};
    return cn_request_run(context, &own);
}
