/* The reference BLAS's routines by name, as calls of clnum.h that can be kept, divided and run. */
#ifndef CN_BLAS_REQUEST_H
#define CN_BLAS_REQUEST_H

#include "clnum.h"

/* Which function is called, by levels. */
typedef enum cn_request_kind {
    CN_BLAS_COPY,
    CN_BLAS_SWAP,
    CN_BLAS_SCAL,
    CN_BLAS_AXPY,
    CN_BLAS_ROT,
    CN_BLAS_ROTM,
    CN_BLAS_DOT,
    CN_BLAS_DOTC,
    CN_BLAS_WIDE_DOT,
    CN_BLAS_NRM2,
    CN_BLAS_ASUM,
    CN_BLAS_IAMAX,
    CN_BLAS_GEMV,
    CN_BLAS_TRMV,
    CN_BLAS_TRSV,
    CN_BLAS_GER,
    CN_BLAS_GERC,
    CN_BLAS_SYR,
    CN_BLAS_SYR2,
    CN_BLAS_GEMM,
    CN_BLAS_SYRK,
    CN_BLAS_SYR2K,
    CN_BLAS_TRMM,
    CN_BLAS_TRSM,
    CN_BLAS_COPY_MATRIX
} cn_request_kind;

/* A matrix, or a vector as its one column. */
typedef struct cn_blas_array {
    clnum_matrix matrix;
    bool is_vector;
    ptrdiff_t increment;
} cn_blas_array;

/* The arrays are in the order of the arguments. A rotation has c in beta and s in alpha. */
typedef struct cn_request {
    cn_request_kind operation;
    clnum_type type;
    clnum_scalar alpha, beta;
    clnum_side side;
    double rotm[5];
    size_t count;
    cn_blas_array views[3];
    clnum_array result;
} cn_request;

static inline bool cn_request_has_result(const cn_request *request) {
    return request->operation >= CN_BLAS_DOT && request->operation <= CN_BLAS_IAMAX;
}

static inline bool cn_request_writes(const cn_request *request, size_t view) {
    return request->operation == CN_BLAS_SWAP || request->operation == CN_BLAS_ROT ||
           request->operation == CN_BLAS_ROTM ||
           (view + 1 == request->count && !cn_request_has_result(request));
}

typedef struct cn_named_routine {
    const char *name;
    unsigned operation; /* a cn_request_kind */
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
cn_request cn_routine_request(const cn_named_routine *routine, clnum_type type, const size_t sizes[3],
                              size_t width, const char *transposes);

size_t cn_array_span(const cn_blas_array *view);
[[nodiscard]] clnum_status cn_request_run(clnum_context *context, const cn_request *request);

#endif
