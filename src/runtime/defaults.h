/* Reads the fields of descriptors, in which zero means the default. */
#ifndef CN_DEFAULTS_H
#define CN_DEFAULTS_H

#include "clnum.h"

/* Each undoes its public counterpart, such as clnum_count. */
size_t cn_count_or(size_t field, size_t fallback);
ptrdiff_t cn_stride_of(ptrdiff_t field);
double cn_amount_or(double field, double fallback);

static inline clnum_type cn_type_or(clnum_type field, clnum_type fallback) {
    return field == CLNUM_DEFAULT_TYPE ? fallback : field;
}

#endif
