/* Facts about the element types. */
#ifndef CN_TYPES_H
#define CN_TYPES_H

#include "clnum.h"

typedef struct cn_type {
    const char *name;   /* as in problem text */
    const char *opencl; /* as in OpenCL C */
    size_t bytes;
    clnum_type part; /* the type of a complex type's two parts; otherwise the type itself */
    size_t digits;   /* significant bits, without the sign; a float's other bits are its exponent */
    bool floating, complex_valued, is_signed;
    clnum_type
        widened; /* if set, the type is only stored, and common/narrow_types.cl converts it to this one */
} cn_type;

/* Indexed by clnum_type, with nothing for CLNUM_DEFAULT_TYPE. */
extern const cn_type cn_types[];
extern const size_t cn_type_count;

/* The type in which arithmetic on `type` is done. */
static inline clnum_type cn_compute_type(clnum_type type) {
    return cn_types[type].widened ? cn_types[type].widened : type;
}

static inline bool cn_is_double(clnum_type type) {
    return cn_types[type].part == CLNUM_F64;
}

/* A scalar as a kernel takes it. */
typedef union cn_rounded {
    float narrow[2];
    double wide[2];
} cn_rounded;

static inline cn_rounded cn_round_scalar(clnum_scalar value, clnum_type type) {
    const cn_rounded wide = {.wide = {value.real, value.imaginary}},
                     narrow = {.narrow = {(float)value.real, (float)value.imaginary}};
    return cn_is_double(type) ? wide : narrow;
}

static inline clnum_type cn_complex_of(clnum_type type) {
    return cn_is_double(type) ? CLNUM_CF64 : CLNUM_CF32;
}

#endif
