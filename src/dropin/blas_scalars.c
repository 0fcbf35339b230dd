/* The BLAS functions that touch no array: making rotations, and reporting errors. */
#include "dropin/blas_call.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int RowMajorStrg;

static void put(void *numbers, clnum_type type, size_t index, double value) {
    if (cn_blas_is_double(type))
        ((double *)numbers)[index] = value;
    else
        ((float *)numbers)[index] = (float)value;
}

static void make_rotation(clnum_type type, void *a, void *b, void *c, void *s) {
    const bool complex_valued = type >= CLNUM_CF32;
    clnum_scalar first = {cn_real_at(a, type, 0), complex_valued ? cn_real_at(a, type, 1) : 0}, sine;
    clnum_scalar second = {cn_real_at(b, type, 0), complex_valued ? cn_real_at(b, type, 1) : 0};
    double cosine;
    clnum_rotg(type, &first, &second, &cosine, &sine);
    put(a, type, 0, first.real);
    put(c, type, 0, cosine);
    put(s, type, 0, sine.real);
    put(complex_valued ? a : b, type, complex_valued, complex_valued ? first.imaginary : second.real);
    if (complex_valued)
        put(s, type, 1, sine.imaginary);
}

static void make_modified_rotation(clnum_type type, void *d1, void *d2, void *x1, double y1,
                                   void *parameters) {
    void *const given[] = {d1, d2, x1};
    double values[3], h[5];
    for (size_t i = 0; i < 3; i++)
        values[i] = cn_real_at(given[i], type, 0);
    for (size_t i = 0; i < 5; i++)
        h[i] = cn_real_at(parameters, type, i);
    clnum_rotmg(&values[0], &values[1], &values[2], y1, h);
    for (size_t i = 0; i < 3; i++)
        put(given[i], type, 0, values[i]);
    for (size_t i = 0; i < 5; i++)
        put(parameters, type, i, h[i]);
}

#define ROTG(name, type)                                                                                     \
    EXPORT(void name(void *a, void *b, void *c, void *s)) {                                                  \
        make_rotation(type, a, b, c, s);                                                                     \
    }
#define ROTMG(name, type, last, y1)                                                                          \
    EXPORT(void name(void *d1, void *d2, void *x1, last, void *h)) {                                         \
        make_modified_rotation(type, d1, d2, x1, y1, h);                                                     \
    }

// clang-format off
ROTG(srotg_, CLNUM_F32)  ROTG(cblas_srotg, CLNUM_F32)
ROTG(drotg_, CLNUM_F64)  ROTG(cblas_drotg, CLNUM_F64)
ROTG(crotg_, CLNUM_CF32) ROTG(cblas_crotg, CLNUM_CF32)
ROTG(zrotg_, CLNUM_CF64) ROTG(cblas_zrotg, CLNUM_CF64)
ROTMG(srotmg_, CLNUM_F32, const float *y, *y)  ROTMG(cblas_srotmg, CLNUM_F32, float y, y)
ROTMG(drotmg_, CLNUM_F64, const double *y, *y) ROTMG(cblas_drotmg, CLNUM_F64, double y, y)

EXPORT(float scabs1_(const float *z)) { return fabsf(z[0]) + fabsf(z[1]); }
EXPORT(double dcabs1_(const double *z)) { return fabs(z[0]) + fabs(z[1]); }
EXPORT(float cblas_scabs1(const float *z)) { return scabs1_(z); }
EXPORT(double cblas_dcabs1(const double *z)) { return dcabs1_(z); }
EXPORT(int lsame_(const char *a, const char *b)) { return toupper(*a & 0xff) == toupper(*b & 0xff); }
// clang-format on

/* The host's handlers decide whether the program goes on, as they would without this library. */
void xerbla_(const char *name, const int *position, size_t name_length) {
    static cn_routine routine = {"xerbla", .symbol = "xerbla_"};
    if (cn_find_host_function(&routine)) {
        ((void (*)(const char *, const int *, size_t))routine.host)(name, position, name_length);
        return;
    }
    fprintf(stderr, "clnum: argument %d of %.*s is illegal\n", *position, (int)name_length, name);
    exit(EXIT_FAILURE);
}

EXPORT(void xerbla_array_(const char *name, const int *name_length, const int *position)) {
    xerbla_(name, position, (size_t)*name_length);
}

void cblas_xerbla(int position, const char *name, const char *format, ...) {
    static cn_routine routine = {"cblas_xerbla", .symbol = "cblas_xerbla"};
    char details[256];
    va_list values;
    va_start(values, format);
    vsnprintf(details, sizeof details, format, values);
    va_end(values);
    if (cn_find_host_function(&routine)) {
        ((void (*)(int, const char *, const char *, ...))routine.host)(position, name, "%s", details);
        return;
    }
    fprintf(stderr, "clnum: argument %d of %s%s is illegal\n%s", position, name,
            RowMajorStrg ? ", as a column-major call," : "", details);
    exit(EXIT_FAILURE);
}
