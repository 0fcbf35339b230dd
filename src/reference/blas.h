/* What each BLAS routine must give, element by element, in extended precision. */
#ifndef CN_REFERENCE_BLAS_H
#define CN_REFERENCE_BLAS_H

#include "reference/roots.h"

/* The public one-call routines. */
typedef enum cn_blas_operation {
    CN_DO_COPY,
    CN_DO_SWAP,
    CN_DO_SCAL,
    CN_DO_AXPY,
    CN_DO_ROT,
    CN_DO_ROTM,
    CN_DO_DOT,
    CN_DO_DOTC,
    CN_DO_WIDE_DOT,
    CN_DO_NRM2,
    CN_DO_ASUM,
    CN_DO_IAMAX,
    CN_DO_GEMV,
    CN_DO_TRMV,
    CN_DO_TRSV,
    CN_DO_GER,
    CN_DO_GERC,
    CN_DO_SYR,
    CN_DO_SYR2,
    CN_DO_GEMM,
    CN_DO_SYRK,
    CN_DO_SYR2K,
    CN_DO_TRMM,
    CN_DO_TRSM,
    CN_DO_COPY_MATRIX
} cn_blas_operation;

/* A matrix, or a vector as its one column. */
typedef struct cn_view {
    clnum_matrix matrix;
    bool is_vector;
    ptrdiff_t increment;
} cn_view;

/* A call, with its arrays in the order of the arguments. A rotation has c in beta and s in alpha. */
typedef struct cn_blas_job {
    cn_blas_operation operation;
    clnum_type type;
    clnum_scalar alpha, beta;
    clnum_side side;
    double rotm[5];
    size_t count;
    cn_view views[3];
    clnum_array result;
    bool has_ratio[2]; /* the run multiplies alpha, and beta, by a clnum_ratio */
} cn_blas_job;

static inline bool cn_job_has_result(const cn_blas_job *job) {
    return job->operation >= CN_DO_DOT && job->operation <= CN_DO_IAMAX;
}

static inline bool cn_job_solves(const cn_blas_job *job) {
    return job->operation == CN_DO_TRSV || job->operation == CN_DO_TRSM;
}

static inline bool cn_job_writes(const cn_blas_job *job, size_t view) {
    const bool both =
        job->operation == CN_DO_SWAP || job->operation == CN_DO_ROT || job->operation == CN_DO_ROTM;
    return both || (view + 1 == job->count && !cn_job_has_result(job));
}

clnum_type cn_job_result_type(const cn_blas_job *job);

/* The elements from a view's offset to its last one. */
size_t cn_view_span(const cn_view *view);

/* Whether element (i, j) is in memory, and where. */
bool cn_view_locate(const cn_view *view, size_t i, size_t j, size_t *index);

/* The arrays before the call. */
typedef struct cn_blas_inputs {
    const cn_blas_job *job;
    cn_complex (*read)(const void *data, size_t view, size_t index);
    const void *data;
} cn_blas_inputs;

typedef struct cn_outcome {
    cn_complex value;
    long double tolerance;
} cn_outcome;

/* A stored element of a view that the call writes, or its result; not for solves. */
cn_outcome cn_blas_outcome(const cn_blas_inputs *inputs, size_t view, size_t i, size_t j);

/* One column of a solve with a well-conditioned triangle, or one row if that is on the right. */
void cn_blas_solution(const cn_blas_inputs *inputs, size_t line, cn_outcome *solution);

#endif
