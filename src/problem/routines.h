/* The BLAS drop-in's named routines, as jobs that the references can check. */
#ifndef CN_ROUTINES_H
#define CN_ROUTINES_H

#include "dropin/blas_request.h"
#include "reference/blas.h"

/* As cn_routine_request(). */
cn_blas_job cn_routine_job(const cn_named_routine *routine, clnum_type type, const size_t sizes[3],
                           size_t width, const char *transposes);

/* Through the public function that does it. */
clnum_status cn_job_run(clnum_context *context, const cn_blas_job *job);

#endif
