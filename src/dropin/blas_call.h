/* A call of the BLAS drop-in, in either interface. */
#ifndef CN_BLAS_CALL_H
#define CN_BLAS_CALL_H

#include "dropin/blas_entry.h"
#include "dropin/blas_request.h"
#include "dropin/offload.h"

enum { CN_ROW_MAJOR = 101, CN_COLUMN_MAJOR, CN_RIGHT_SIDE = 142 };

/* A call that the device may take, in conventions that are understood. */
typedef struct cn_offer {
    const cn_blas_entry *entry;
    cn_frame *frame;
    cn_function *host;
    unsigned conventions;
    cn_decision decision;
    size_t words; /* to be set: its integer and pointer arguments, with the hidden ones */
} cn_offer;

/* blas_call.c: returns whether the call is done. */
bool cn_serve_blas(cn_offer *offer, double operations);

typedef struct cn_blas_call {
    const cn_blas_entry *entry;
    int order;
    int64_t numbers[10]; /* flags, sizes, leading dimensions and increments, in the order of the arguments */
    void *arrays[3], *result_place;
    const void *alpha, *beta, *rotm;
    size_t words;
    clnum_scalar result;
} cn_blas_call;

/* blas_gather.c: the work of a call of level 3, from the low halves of its sizes, which every library has in
 * the same place. */
double cn_operations_of(const cn_blas_entry *entry, const cn_frame *frame);
cn_blas_call cn_gather(const cn_blas_entry *entry, const cn_frame *frame, unsigned conventions);
void cn_put_result(const cn_blas_call *call, cn_frame *frame, unsigned conventions);

/* blas_arguments.c: the request that a call asks for. Returns a bit for the position of each argument that
 * the reference refuses or, in level 1, that libraries take in different ways. */
unsigned cn_read_call(const cn_blas_call *call, cn_request *request);
void cn_tell_xerbla(const cn_blas_call *call, unsigned bad);
void cn_tell_fortran_xerbla(const cn_blas_signature *signature, int position);

static inline size_t cn_blas_bytes(clnum_type type) {
    return type == CLNUM_F32 ? 4 : type == CLNUM_CF64 ? 16 : 8;
}

static inline bool cn_blas_is_double(clnum_type type) {
    return type == CLNUM_F64 || type == CLNUM_CF64;
}

/* The numbers may lie in a frame, among others of any type. */
static inline double cn_real_at(const void *numbers, clnum_type type, size_t index) {
    typedef float narrow [[gnu::may_alias]];
    typedef double wide [[gnu::may_alias]];
    return cn_blas_is_double(type) ? ((const wide *)numbers)[index] : ((const narrow *)numbers)[index];
}

static inline void cn_set_real(void *numbers, clnum_type type, size_t index, double value) {
    if (cn_blas_is_double(type))
        memcpy((double *)numbers + index, &value, sizeof value);
    else
        memcpy((float *)numbers + index, &(float){(float)value}, sizeof(float));
}

static inline int64_t cn_integer_at(const void *integers, bool is_wide, size_t index) {
    return is_wide ? ((const int64_t *)integers)[index] : ((const int32_t *)integers)[index];
}

/* Programs may replace these. */
CLNUM_API void xerbla_(const char *name, const int *position, size_t name_length);
CLNUM_API void cblas_xerbla(int position, const char *name, const char *format, ...);
CLNUM_API extern int RowMajorStrg;

#endif
