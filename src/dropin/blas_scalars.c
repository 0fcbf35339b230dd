/* The BLAS functions that touch no array: making rotations, and reporting errors. They serve only where no
 * other library has them. */
#include "dropin/blas_call.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int RowMajorStrg;

static void make_rotation(clnum_type type, void *a, void *b, void *c, void *s) {
    const bool complex_valued = type >= CLNUM_CF32;
    clnum_scalar first = {cn_real_at(a, type, 0), complex_valued ? cn_real_at(a, type, 1) : 0}, sine;
    clnum_scalar second = {cn_real_at(b, type, 0), complex_valued ? cn_real_at(b, type, 1) : 0};
    double cosine;
    clnum_rotg(type, &first, &second, &cosine, &sine);
    cn_set_real(a, type, 0, first.real);
    cn_set_real(c, type, 0, cosine);
    cn_set_real(s, type, 0, sine.real);
    cn_set_real(complex_valued ? a : b, type, complex_valued, complex_valued ? first.imaginary : second.real);
    if (complex_valued)
        cn_set_real(s, type, 1, sine.imaginary);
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
        cn_set_real(given[i], type, 0, values[i]);
    for (size_t i = 0; i < 5; i++)
        cn_set_real(parameters, type, i, h[i]);
}

#define SUBSTITUTE(symbol, function, ...)                                                                    \
    CN_BLAS_ENTRY(symbol, #symbol, .substitute = (cn_function *)(function)__VA_OPT__(, ) __VA_ARGS__)
#define ROTG(name, type)                                                                                     \
    static void name(void *a, void *b, void *c, void *s) {                                                   \
        make_rotation(type, a, b, c, s);                                                                     \
    }                                                                                                        \
    SUBSTITUTE(name##_, name);                                                                               \
    SUBSTITUTE(cblas_##name, name)
#define ROTMG(symbol, type, last, y1)                                                                        \
    static void own_##symbol(void *d1, void *d2, void *x1, last, void *h) {                                  \
        make_modified_rotation(type, d1, d2, x1, y1, h);                                                     \
    }                                                                                                        \
    SUBSTITUTE(symbol, own_##symbol)

ROTG(srotg, CLNUM_F32);
ROTG(drotg, CLNUM_F64);
ROTG(crotg, CLNUM_CF32);
ROTG(zrotg, CLNUM_CF64);
ROTMG(srotmg_, CLNUM_F32, const float *y, *y);
ROTMG(drotmg_, CLNUM_F64, const double *y, *y);
ROTMG(cblas_srotmg, CLNUM_F32, float y, y);
ROTMG(cblas_drotmg, CLNUM_F64, double y, y);

static float scabs1(const float *z) {
    return fabsf(z[0]) + fabsf(z[1]);
}
SUBSTITUTE(scabs1_, scabs1);
SUBSTITUTE(cblas_scabs1, scabs1);

static double dcabs1(const double *z) {
    return fabs(z[0]) + fabs(z[1]);
}
SUBSTITUTE(dcabs1_, dcabs1);
SUBSTITUTE(cblas_dcabs1, dcabs1);

static int64_t lsame(const unsigned char *a, const unsigned char *b) {
    return toupper(*a) == toupper(*b);
}
SUBSTITUTE(lsame_, lsame);

static void stop_fortran(const char *name, const int *position, size_t name_length) {
    fprintf(stderr, "clnum: argument %d of %.*s is illegal\n", *position, (int)name_length, name);
    exit(EXIT_FAILURE);
}
SUBSTITUTE(xerbla_, stop_fortran, .is_handler = true);

static void xerbla_array(const char *name, const int *name_length, const int *position) {
    xerbla_(name, position, (size_t)*name_length);
}
SUBSTITUTE(xerbla_array_, xerbla_array, .is_handler = true);

[[gnu::format(printf, 3, 4)]] static void stop_c(int position, const char *name, const char *format, ...) {
    fprintf(stderr, "clnum: argument %d of %s%s is illegal\n", position, name,
            RowMajorStrg ? ", as a column-major call," : "");
    va_list values;
    va_start(values, format);
    vfprintf(stderr, format, values);
    va_end(values);
    exit(EXIT_FAILURE);
}
SUBSTITUTE(cblas_xerbla, stop_c, .is_handler = true);
