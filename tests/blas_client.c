/* A user of BLAS that checks what it gets, as a program or a plug-in. blas_clients.sh builds it for each
 * library's names and conventions. */
#include <complex.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef WIDE
typedef int64_t integer;
#else
typedef int32_t integer;
#endif
#ifdef FLOAT_AS_DOUBLE
typedef double float_result;
#else
typedef float float_result;
#endif
#ifndef FORTRAN
#define FORTRAN(name) name##_
#define CBLAS(name) cblas_##name
#endif

#define VECTORS const integer *, const void *, const integer *, const void *, const integer *
#ifdef COMPLEX_THROUGH_POINTER
void FORTRAN(cdotc)(float complex *, VECTORS), FORTRAN(zdotc)(double complex *, VECTORS);
#define DOTC(name, result, ...) FORTRAN(name)(&(result), __VA_ARGS__)
#else
float complex FORTRAN(cdotc)(VECTORS);
double complex FORTRAN(zdotc)(VECTORS);
#define DOTC(name, result, ...) (result) = FORTRAN(name)(__VA_ARGS__)
#endif
float_result FORTRAN(sdot)(VECTORS);
integer FORTRAN(idamax)(const integer *, const double *, const integer *);
double CBLAS(ddot)(integer, const double *, integer, const double *, integer);
void CBLAS(zdotc_sub)(integer, const void *, integer, const void *, integer, void *);
void CBLAS(sscal)(integer, float, float *, integer);
void CBLAS(dgemm)(int, int, int, integer, integer, integer, double, const double *, integer, const double *,
                  integer, double, double *, integer);
void FORTRAN(dgemm)(const char *, const char *, const integer *, const integer *, const integer *,
                    const double *, const double *, const integer *, const double *, const integer *,
                    const double *, double *, const integer *, size_t, size_t);

double end_in_blas(void); // NOLINT(misc-use-internal-linkage): for blas_loader.c
void use_blas(void);      // NOLINT(misc-use-internal-linkage): for blas_loader.c
void xerbla_(const char *name, const integer *position, size_t length);

#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "wrong: %s\n", #condition), exit(1)))

enum { ROW_MAJOR = 101, COLUMN_MAJOR, PLAIN = 111, CONJUGATED = 114 };

/* In 32 bits, each is followed by a number that would spoil a reading of 64. */
static const integer one[] = {1, 77}, two[] = {2, 77}, back[] = {-1, 77};
static const double a[] = {1, 2, 3, 4}, b[] = {5, -8, 7, 6};

static void use_vectors(void) {
    CHECK(CBLAS(ddot)(3, a, 1, b, -1) == 6);
    CHECK(FORTRAN(idamax)((integer[]){4, 77}, b, one) == 2);
    float x[] = {1, 2, 3, 4};
    const float y[] = {5, -8, 7, 6};
    CHECK(FORTRAN(sdot)(two, x, two, y, back) == 7);
    float complex narrow = 0;
    double complex wide = 0, through_cblas = 0;
    DOTC(cdotc, narrow, two, x, one, y, one);
    DOTC(zdotc, wide, two, a, one, b, one);
    CBLAS(zdotc_sub)(2, a, 1, b, 1, &through_cblas);
    CHECK(narrow == 34 - 28 * I && wide == narrow && through_cblas == narrow);
    CBLAS(sscal)(2, 0.5F, x, 2);
    CHECK(x[0] == 0.5F && x[1] == 2 && x[2] == 1.5F);
}

/* The larger product is one on which `auto` times the host. */
static void use_matrices(void) {
    double c[] = {1, 1, 1, 1};
    FORTRAN(dgemm)("t", "N", two, two, two, &(double){2}, a, two, b, two, &(double){3}, c, two, 1, 1);
    CHECK(c[0] == -19 && c[1] == -31 && c[2] == 41 && c[3] == 93);
    enum { N = 130 };
    static double ones[N * N], product[N * N];
    for (size_t i = 0; i < N * N; i++)
        ones[i] = product[i] = 1;
    CBLAS(dgemm)(ROW_MAJOR, PLAIN, PLAIN, N, N - 1, N, 2, ones, N, ones, N, 3, product, N);
    for (size_t i = 0; i < N * N; i++)
        CHECK(product[i] == (i % N < N - 1 ? 2 * N + 3 : 1));
#ifdef OPENBLAS
    CBLAS(dgemm)(COLUMN_MAJOR, CONJUGATED, PLAIN, 2, 2, 2, 1, a, 2, b, 2, 0, c, 2);
    CHECK(c[0] == -19 && c[3] == 38);
#endif
}

#ifdef OWN_XERBLA
static integer refused;

void xerbla_(const char *, const integer *position, size_t) {
    refused = *position;
}

static void misuse_matrices(void) {
    double c[4];
    refused = 0;
    FORTRAN(dgemm)("N", "N", two, two, two, a, a, &(integer){0}, b, two, a, c, two, 1, 1);
    CHECK(refused == 8);
}
#endif

void use_blas(void) {
    errno = EDOM;
    use_vectors();
    CHECK(errno == EDOM && !dlerror());
    use_matrices();
#ifdef OWN_XERBLA
    misuse_matrices();
#endif
}

/* The compiler makes this a jump. */
double end_in_blas(void) {
    return CBLAS(ddot)(3, a, 1, b, -1);
}

int main(void) {
    use_blas();
    puts("right");
}
