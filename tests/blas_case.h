/* Runs a BLAS call on random data, and compares it with the reference. */
#ifndef TESTS_BLAS_CASE_H
#define TESTS_BLAS_CASE_H

#include "support.h"

/* All that must not be read is NaN. With `special`, so is one element of each array, or it is infinite. */
void check_job(clnum_context *context, const cn_named_routine *routine, cn_blas_job job, bool special);

#endif
