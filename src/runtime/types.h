/* Facts about the element types. */
#ifndef CN_TYPES_H
#define CN_TYPES_H

#include "clnum.h"

/* The table is indexed by clnum_type, and has nothing for CLNUM_DEFAULT_TYPE. */
enum { CN_TYPE_COUNT = CLNUM_U16 + 1 };

typedef struct cn_type {
    const char *name;   /* as in problem text */
    const char *opencl; /* as in OpenCL C */
    size_t bytes;
    clnum_type part; /* the type of a complex type's two parts; otherwise the type itself */
    bool floating, complex_valued, is_signed;
} cn_type;

extern const cn_type cn_types[CN_TYPE_COUNT];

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
