/* A user of LAPACK. Its first run records in a file what each call leaves, and later runs must leave the
 * same, but for rounding. Usage: lapack_client FILE [all] */
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef WIDE
typedef int64_t integer;
#else
typedef int32_t integer;
#endif
#ifndef FORTRAN
#define FORTRAN(name) name##_
#endif

enum { ORDER = 70, LEADING = 74, ELEMENTS = LEADING * ORDER, ROOM = 4 * ELEMENTS };

static struct state {
    double a[ELEMENTS], b[ELEMENTS], vector[ORDER], work[ROOM], real_work[ROOM];
    integer pivots[ORDER + 1], integer_work[ROOM], info[2], refused;
} s, recorded;

static FILE *record;
static bool is_first_run;

/* Some of the reference's routines leave another length than they answer to a query. */
static double best_length = NAN;

/* In 32 bits, each is followed by a number that would spoil a reading of 64. */
static const integer one[] = {1, 77}, few[] = {3, 77}, half[] = {ORDER / 2, 77}, n[] = {ORDER, 77},
                     leading[] = {LEADING, 77}, complex_leading[] = {LEADING / 2, 77},
                     room[] = {ELEMENTS * 3, 77}, query[] = {-1, 77};

// NOLINTNEXTLINE(misc-use-internal-linkage): it replaces the library's
void FORTRAN(xerbla)(const char *name, const integer *position, size_t length);
void FORTRAN(xerbla)(const char *, const integer *position, size_t) {
    s.refused += *position;
}

static void start(double diagonal) {
    uint32_t seed = 1;
    s = (struct state){.info = {77, 77}};
    for (size_t i = 0; i < ELEMENTS; i++) {
        s.a[i] = (seed = seed * 1664525 + 1013904223) * 0x1p-31 - 1;
        s.b[i] = (seed = seed * 1664525 + 1013904223) * 0x1p-31 - 1;
    }
    for (size_t i = 0; i < ORDER; i++) {
        s.a[i * LEADING + i] += diagonal;
        s.a[i * LEADING + ORDER] = s.b[i * LEADING + ORDER] = NAN;
    }
}

static bool agree(const double *got, const double *wanted, size_t count, bool up_to_sign) {
    for (size_t i = 0; i < count; i++) {
        const double value = up_to_sign ? copysign(got[i], wanted[i]) : got[i];
        if (isnan(wanted[i]) ? !isnan(value) : value != wanted[i] && !(fabs(value - wanted[i]) < 1e-8))
            return printf("element %zu is %g, not %g\n", i, got[i], wanted[i]), false;
    }
    return true;
}

/* What A holds afterwards. */
typedef enum outcome { DEFINED, EIGENVECTORS, DESTROYED } outcome;

static void compare(const char *name, int line, outcome a) {
    const bool right =
        errno == EILSEQ &&
        (is_first_run
             ? fwrite(&s, sizeof s, 1, record) == 1
             : fread(&recorded, sizeof s, 1, record) == 1 &&
                   (a == DESTROYED || agree(s.a, recorded.a, ELEMENTS, a == EIGENVECTORS)) &&
                   agree(s.b, recorded.b, ELEMENTS, false) &&
                   agree(s.vector, recorded.vector, ORDER, false) &&
                   (s.work[0] == recorded.work[0] || s.work[0] == best_length) &&
                   s.real_work[0] == recorded.real_work[0] && s.integer_work[0] == recorded.integer_work[0] &&
                   s.refused == recorded.refused && memcmp(s.pivots, recorded.pivots, sizeof s.pivots) == 0 &&
                   memcmp(s.info, recorded.info, sizeof s.info) == 0);
    if (!right) {
        printf("wrong: %s at line %d, with info %ld and work(1) %g\n", name, line, (long)s.info[0],
               s.work[0]);
        exit(EXIT_FAILURE);
    }
}

/* All arguments are words, so one prototype does for every routine; the last are the lengths of flags. */
typedef const void *word;
typedef void routine(word, word, word, word, word, word, word, word, word, word, word, word, word, word, word,
                     word, word, word);
// NOLINTNEXTLINE(misc-use-internal-linkage): the library's functions
routine FORTRAN(dposv), FORTRAN(dpotri), FORTRAN(dgesv), FORTRAN(dgetrs), FORTRAN(dgetri), FORTRAN(dgeqrf),
    FORTRAN(dorgqr), FORTRAN(dormqr), FORTRAN(dgels), FORTRAN(dsyevd), FORTRAN(zhegvd);

static void call(routine *function, const word w[20]) {
    errno = EILSEQ;
    function(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13], w[14],
             w[15], w[16], w[17]);
}
#define CALL(a, name, ...)                                                                                   \
    (call(FORTRAN(name), (word[20]){__VA_ARGS__, s.info, (word)1, (word)1}), compare(#name, __LINE__, a))

static void use_cholesky(void) {
    start(ORDER);
    s.a[1] = NAN;
    CALL(DEFINED, dposv, "u", n, few, s.a, leading, s.b, leading);
    CALL(DEFINED, dposv, "U", n, few, s.a, leading, s.b, half);
    CALL(DEFINED, dposv, "?", n, few, s.a, leading, s.b, leading);
    const double spoilers[] = {-1, NAN};
    for (size_t i = 0; i < 2; i++) {
        start(ORDER);
        s.a[50 * LEADING + 50] = spoilers[i];
        CALL(DEFINED, dposv, "U", n, few, s.a, leading, s.b, leading);
    }
}

static void use_lu(void) {
    start(0);
    CALL(DEFINED, dgesv, n, few, s.a, leading, s.pivots, s.b, leading);
    CALL(DEFINED, dgetrs, "N", n, few, s.a, leading, s.pivots, s.b, leading);
    s.pivots[40] = 2;
    CALL(DEFINED, dgetrs, "N", n, few, s.a, leading, s.pivots, s.b, leading);
    start(0);
    memset(&s.a[50 * LEADING], 0, ORDER * sizeof *s.a);
    CALL(DEFINED, dgesv, n, few, s.a, leading, s.pivots, s.b, leading);
    const double spoilers[] = {INFINITY, NAN};
    for (size_t i = 0; i < 2; i++) {
        start(0);
        s.a[50 * LEADING + 20] = spoilers[i];
        CALL(DEFINED, dgesv, n, few, s.a, leading, s.pivots, s.b, leading);
    }
}

static void use_workspace(void) {
    start(0);
    CALL(DEFINED, dgeqrf, n, few, s.a, leading, s.vector, s.work, query);
    CALL(DEFINED, dgeqrf, n, few, s.a, leading, s.vector, s.work, one);
}

static void use_inverses(void) {
    start(ORDER);
    CALL(DEFINED, dpotri, "L", n, s.a, leading);
    start(0);
    CALL(DEFINED, dgesv, n, few, s.a, leading, s.pivots, s.b, leading);
    CALL(DEFINED, dgetri, n, s.a, leading, s.pivots, s.work, room);
}

static void note_best_length(void) {
    best_length = s.work[0];
    s.work[0] = 0;
}

static void use_qr(void) {
    start(0);
    CALL(DEFINED, dgeqrf, n, half, s.a, leading, s.vector, s.work, query);
    note_best_length();
    CALL(DEFINED, dgeqrf, n, half, s.a, leading, s.vector, s.work, room);
    CALL(DEFINED, dormqr, "R", "T", few, n, half, s.a, leading, s.vector, s.b, leading, s.work, room);
    CALL(DEFINED, dorgqr, n, n, half, s.a, leading, s.vector, s.work, query);
    note_best_length();
    CALL(DEFINED, dorgqr, n, n, half, s.a, leading, s.vector, s.work, room);
    start(0);
    CALL(DEFINED, dgels, "N", n, half, few, s.a, leading, s.b, leading, s.work, room);
    start(0);
    CALL(DEFINED, dgels, "N", half, n, few, s.a, leading, s.b, leading, s.work, room);
    start(0);
    CALL(DEFINED, dgels, "T", half, n, few, s.a, leading, s.b, leading, s.work, room);
    start(0);
    s.a[0] = NAN;
    CALL(DEFINED, dgeqrf, n, half, s.a, leading, s.vector, s.work, room);
}

static void use_eigenproblems(void) {
    start(0);
    s.a[1] = NAN;
    CALL(EIGENVECTORS, dsyevd, "V", "U", n, s.a, leading, s.vector, s.work, room, s.integer_work, room);
    start(0);
    for (size_t i = 0; i < ORDER / 2; i++)
        s.b[i * LEADING + 2 * i] = ORDER;
    CALL(DEFINED, zhegvd, one, "N", "L", half, s.a, complex_leading, s.b, complex_leading, s.vector, s.work,
         query, s.real_work, room, s.integer_work, room);
    note_best_length();
    s.real_work[0] = 0;
    s.integer_work[0] = 0;
    CALL(DESTROYED, zhegvd, one, "N", "L", half, s.a, complex_leading, s.b, complex_leading, s.vector, s.work,
         n, s.real_work, room, s.integer_work, room);
}

int main(int argc, char **argv) {
    record = argc > 1 ? fopen(argv[1], "rb") : nullptr;
    is_first_run = !record;
    if (is_first_run && argc > 1)
        record = fopen(argv[1], "wb");
    if (!record)
        return fputs("usage: lapack_client FILE [all]\n", stderr), 2;
    use_cholesky();
    use_lu();
    use_workspace();
    if (argc > 2) {
        use_inverses();
        use_qr();
        use_eigenproblems();
    }
    puts(fclose(record) == 0 ? "right" : "the record is incomplete");
}
