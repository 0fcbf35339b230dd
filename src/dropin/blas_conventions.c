/* Learns how a host library takes integers and returns results, by calls that are legal in every convention.
 */
#include "dropin/blas_call.h"
#include "dropin/blas_linker.h"

static thread_local bool is_probing;

/* Reads as 1 in either width. */
static const int64_t one = 1;

bool cn_is_probing(void) {
    return is_probing;
}

/* The count is 1 in 32 bits, and negative in 64. */
static unsigned probe_integers(const cn_blas_naming *naming, cn_function *host) {
    static const int64_t count = INT64_MIN + 1;
    void *address;
    memcpy((void *)&address, (const void *)&host, sizeof address);
    void *library = cn_hold_library(address);
    cn_function *dcopy = cn_function_at(library ? cn_foreign_symbol(library, naming->dcopy) : nullptr);
    const double from = 1;
    double to = 0;
    if (dcopy && naming->is_fortran)
        ((void (*)(const int64_t *, const double *, const int64_t *, double *, const int64_t *))dcopy)(
            &count, &from, &one, &to, &one);
    else if (dcopy)
        ((void (*)(int64_t, const double *, int64_t, double *, int64_t))dcopy)(count, &from, 1, &to, 1);
    if (library)
        cn_close_library(library);
    dlerror();
    return !dcopy ? 0 : CN_UNDERSTOOD | (to == from ? 0 : CN_WIDE_INTEGERS);
}

typedef double probed_function(const void *, const void *, const void *, const void *, const void *,
                               const void *);

/* The first argument is either a negative count, or the place for a dot product of 1. */
static unsigned probe_complex_result(probed_function *dot, clnum_type type) {
    static const float narrow_unit[2] = {1};
    static const double wide_unit[2] = {1};
    const void *unit = type == CLNUM_CF64 ? (const void *)wide_unit : narrow_unit;
    int64_t first[2] = {-1, -1};
    dot(first, &one, unit, &one, unit, &one);
    return first[0] == -1                    ? CN_UNDERSTOOD
           : cn_real_at(first, type, 0) == 1 ? CN_UNDERSTOOD | CN_COMPLEX_THROUGH_POINTER
                                             : 0;
}

/* Each function of unit vectors gives 1. */
static unsigned probe_float_result(probed_function *function, const char *arguments) {
    static const float unit[2] = {1}, zero = 0;
    const union {
        double wide;
        float narrow;
    } result = {strchr(arguments, 'a') ? function(&one, &zero, unit, &one, unit, &one)
                                       : function(&one, unit, &one, unit, &one, nullptr)};
    return result.narrow == 1 ? CN_UNDERSTOOD : result.wide == 1 ? CN_UNDERSTOOD | CN_FLOAT_AS_DOUBLE : 0;
}

static unsigned probe_result(const cn_blas_entry *entry, cn_function *host) {
    const cn_blas_signature *signature = entry->signature;
    if (!entry->naming->is_fortran || (signature->result != 't' && signature->result != 'r'))
        return CN_UNDERSTOOD;
    if (cn_returns_complex(signature))
        return probe_complex_result((probed_function *)host, signature->type);
    return cn_blas_is_double(signature->type)
               ? CN_UNDERSTOOD
               : probe_float_result((probed_function *)host, signature->arguments);
}

unsigned cn_conventions_of(const cn_blas_entry *entry, cn_binding *binding) {
    if (!binding->host)
        return CN_UNDERSTOOD | (entry->naming->says_64 ? CN_WIDE_INTEGERS : 0);
    unsigned conventions = binding->conventions;
    if (!conventions) {
        const bool was_probing = is_probing;
        is_probing = true;
        const unsigned integers = probe_integers(entry->naming, binding->host);
        const unsigned result = integers ? probe_result(entry, binding->host) : 0;
        is_probing = was_probing;
        binding->conventions = conventions = CN_PROBED | (result ? integers | result : 0);
    }
    return conventions;
}
