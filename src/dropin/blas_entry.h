/* An exported name of the BLAS drop-in, and the host's functions behind it. */
#ifndef CN_BLAS_ENTRY_H
#define CN_BLAS_ENTRY_H

#include "dropin/blas_frame.h"

enum { CN_LAPACK_LEVEL = 4 };

/* A routine in one type, as in blas_routines.txt or lapack_routines.txt. */
typedef struct cn_blas_signature {
    const char *name, *generic_name, *arguments;
    clnum_type type;
    char result;
    int level;
} cn_blas_signature;

static inline bool cn_returns_complex(const cn_blas_signature *signature) {
    return signature->result == 't' && signature->type >= CLNUM_CF32;
}

/* One way to spell every routine. */
typedef struct cn_blas_naming {
    const char *dcopy;
    bool is_fortran, says_64;
} cn_blas_naming;

/* How a library takes integers, and how its Fortran functions return. */
enum {
    CN_PROBED = 1,
    CN_UNDERSTOOD = 2,
    CN_WIDE_INTEGERS = 4,
    CN_COMPLEX_THROUGH_POINTER = 8, /* a hidden first argument, as from Intel's compiler and f2c */
    CN_FLOAT_AS_DOUBLE = 16         /* as from f2c */
};

/* The host's function, or null, for callers whose code lies in a range. */
typedef struct cn_binding {
    uintptr_t begin, size;
    cn_function *host;
    atomic_uint conventions;
    atomic_uint unloadings, loadings; /* it holds while these counts do; 0 loadings stands for any */
    struct cn_binding *next;
} cn_binding;

typedef struct cn_blas_entry {
    cn_function *_Atomic target;
    cn_routine routine;
    const cn_blas_signature *signature;
    const cn_blas_naming *naming;
    cn_function *substitute; /* in place of a signature: what serves where there is no host */
    bool is_handler;         /* programs replace it */
    cn_binding *_Atomic bindings;
} cn_blas_entry;

// NOLINTBEGIN(misc-use-internal-linkage): link-time optimisation may part the stub from the entry
#define CN_BLAS_ENTRY(exported, name, ...)                                                                   \
    [[gnu::used]] cn_blas_entry cn_entry_##exported = {                                                      \
        cn_trampoline, {name, .symbol = #exported}, __VA_ARGS__};                                            \
    CN_ASSEMBLY(#exported, CN_JUMP_THROUGH("cn_entry_" #exported))
// NOLINTEND(misc-use-internal-linkage)

/* blas_dispatch.c: the function that takes the call, or null if it is done. */
cn_function *cn_blas_dispatch(cn_blas_entry *entry, cn_frame *frame);

/* blas_binding.c */
cn_binding *cn_bind(cn_blas_entry *entry, const void *caller);

/* Whether the binding holds for every caller, for good. */
static inline bool cn_is_universal(const cn_binding *binding) {
    return binding->size == UINTPTR_MAX;
}

/* blas_conventions.c */
unsigned cn_conventions_of(const cn_blas_entry *entry, cn_binding *binding);

/* A probed function may call others through the drop-in. */
bool cn_is_probing(void);

#endif
