/* A call of the BLAS drop-in, in either interface. */
#ifndef CN_BLAS_CALL_H
#define CN_BLAS_CALL_H

#include "dropin/offload.h"
#include "problem/routines.h"

enum { CN_ROW_MAJOR = 101, CN_COLUMN_MAJOR };

typedef struct cn_blas_entry {
    cn_routine routine;
    const char *generic_name, *arguments;
    clnum_type type;
    bool is_fortran;
} cn_blas_entry;

typedef struct cn_blas_call {
    cn_blas_entry *entry;
    int order;
    int numbers[10]; /* flags, sizes, leading dimensions and increments, in the order of the arguments */
    void *arrays[3];
    const void *alpha, *beta, *rotm;
    clnum_scalar result;
    cn_decision decision;
} cn_blas_call;

/* Returns false if the call is left to the host's library. */
bool cn_blas_offload(cn_blas_call *call);

/* blas_arguments.c: the job that a call asks for. Returns false after it has told xerbla of a bad argument.
 */
bool cn_read_call(const cn_blas_call *call, cn_blas_job *job);

/* blas_transfer.c: runs a job whose views start at `arrays`. If it fails, nothing was written. */
clnum_status cn_run_on_host_arrays(clnum_context *context, cn_blas_job job, void *const arrays[3],
                                   clnum_scalar *result);

static inline size_t cn_blas_bytes(clnum_type type) {
    return type == CLNUM_F32 ? 4 : type == CLNUM_CF64 ? 16 : 8;
}

static inline bool cn_blas_is_double(clnum_type type) {
    return type == CLNUM_F64 || type == CLNUM_CF64;
}

static inline double cn_real_at(const void *numbers, clnum_type type, size_t index) {
    return cn_blas_is_double(type) ? ((const double *)numbers)[index] : ((const float *)numbers)[index];
}

/* Programs may replace these. */
CLNUM_API void xerbla_(const char *name, const int *position, size_t name_length);
CLNUM_API void cblas_xerbla(int position, const char *name, const char *format, ...);
CLNUM_API extern int RowMajorStrg;

#endif
