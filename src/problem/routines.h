/* The reference BLAS's routines by name, as calls of this library. */
#ifndef CN_ROUTINES_H
#define CN_ROUTINES_H

#include "reference/blas.h"

typedef struct cn_named_routine {
    const char *name;
    cn_blas_operation operation;
    /* The reference's arguments: Side, Uplo, Trans, Diag, sizes M N K, Width of the band, alpha and beta (a
     * b), and the arrays in turn, each a Vector, a matrix with a Leading dimension, or Packed. */
    const char *arguments;
    clnum_structure structure; /* of the one matrix that has any */
} cn_named_routine;

/* Ends with an entry without a name. */
extern const cn_named_routine cn_named_routines[];
const cn_named_routine *cn_find_routine(const char *name);

/* A call on dense data with unit increments and lower triangles. `transposes` has a letter for each factor.
 */
cn_blas_job cn_routine_job(const cn_named_routine *routine, clnum_type type, const size_t sizes[3],
                           size_t width, const char *transposes);

clnum_status cn_job_run(clnum_context *context, const cn_blas_job *job);

#endif
