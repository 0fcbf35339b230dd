/* A call of LAPACK, as one or two of the library's solvers on host arrays. */
#ifndef CN_LAPACK_CALL_H
#define CN_LAPACK_CALL_H

#include "dropin/blas_call.h"

/* A driver is two solvers: it factors and solves. */
typedef struct cn_lapack_routine {
    const char *name;
    clnum_solver first, last;
} cn_lapack_routine;

/* In the order of clnum_solve_arrays. */
enum { CN_A, CN_B, CN_PIVOTS, CN_TAU, CN_VALUES, CN_LAPACK_ARRAYS };

/* A vector is one column. An array that the routine lacks has no element. */
typedef struct cn_lapack_array {
    void *origin;
    size_t rows, columns, leading;
    bool is_written;
} cn_lapack_array;

enum { CN_WORK, CN_REAL_WORK, CN_INTEGER_WORK, CN_WORKSPACES };

/* One that the routine lacks has a least length of 0. */
typedef struct cn_workspace {
    void *origin;
    size_t least, length_word;
} cn_workspace;

typedef struct cn_lapack_call {
    const cn_lapack_routine *routine;
    clnum_solve_desc desc; /* of the first solver, on dense arrays; a size of 0 means 0 */
    cn_lapack_array arrays[CN_LAPACK_ARRAYS];
    cn_workspace workspaces[CN_WORKSPACES];
    void *info;
    size_t words;
    int bad; /* the position of the first argument that the reference refuses, or 0 */
    bool is_wide, has_triangle, is_query;
    bool is_lacking; /* a valid variant that the library does not have */
} cn_lapack_call;

/* lapack_arguments.c: the routine whose name is part of `symbol`, or null. */
const cn_lapack_routine *cn_find_lapack_routine(const char *symbol);

/* A quick bound on a call's work, from the low halves of its sizes. */
double cn_most_lapack_operations(const cn_blas_entry *entry, const cn_frame *frame);
void cn_read_lapack_call(const cn_offer *offer, cn_lapack_call *call);

/* lapack_call.c: returns whether the call is done. */
bool cn_serve_lapack(cn_offer *offer);

/* lapack_transfer.c: also sets *info. If it fails it has written nothing; with a host, it does so for data on
 * which the host might answer otherwise. */
[[nodiscard]] clnum_status cn_solve_host_arrays(clnum_context *context, const cn_lapack_call *call,
                                                bool has_host, int *info);

static inline void cn_set_integer(void *integers, bool is_wide, size_t index, int64_t value) {
    if (is_wide)
        ((int64_t *)integers)[index] = value;
    else
        ((int32_t *)integers)[index] = (int32_t)value;
}

#endif
