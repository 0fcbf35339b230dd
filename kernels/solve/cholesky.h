/* What the planner tells Cholesky's kernels; both C and OpenCL C. */
#ifndef CN_CHOLESKY_H
#define CN_CHOLESKY_H

#include "blas/fields.h"

typedef struct cholesky_job {
    int64_t items, rows;
    int64_t parts; /* of an item, that are factored apart */
    int64_t below; /* the parts are rows below the first block, and not blocks on the diagonal */
} cholesky_job;

#endif
