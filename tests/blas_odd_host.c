/* A library in front of a real BLAS, with f2c's ways of returning results, and a routine whose arguments are
 * like nobody's. With -DCALLER, a program that calls that routine. */
#include <complex.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>

#define EIGHT(item) item(0), item(1), item(2), item(3), item(4), item(5), item(6), item(7)
#define PARAMETERS(i) int64_t first##i, double real##i, int64_t second##i, double other##i
#define VALUES(i) INT64_MAX / (3 + (i)), 0.1 + (i), INT64_MIN / (5 + (i)), 0.3 - (i)
#define COUNT_INTACT(i)                                                                                      \
    (sum += first##i == INT64_MAX / (3 + (i)) && real##i == 0.1 + (i) &&                                     \
            second##i == INT64_MIN / (5 + (i)) && other##i == 0.3 - (i))

// NOLINTBEGIN(misc-use-internal-linkage): a library's functions
typedef struct witness {
    const void *return_address;
    int64_t intact;
} witness;
witness cblas_dsymm(EIGHT(PARAMETERS));

#ifdef CALLER
int main(void) {
    for (int turn = 0; turn < 2; turn++) {
        const witness seen = cblas_dsymm(EIGHT(VALUES));
        Dl_info caller, program;
        if (seen.intact != 8 || !dladdr(seen.return_address, &caller) || !dladdr("", &program) ||
            caller.dli_fbase != program.dli_fbase)
            return puts("the call was changed"), 1;
    }
    puts("right");
}
#else
witness cblas_dsymm(EIGHT(PARAMETERS)) {
    int64_t sum = 0;
    EIGHT(COUNT_INTACT);
    return (witness){__builtin_return_address(0), sum};
}

#define VECTORS(type) const int *n, const type *x, const int *x_step, const type *y, const int *y_step
#define DOT(type, conjugate)                                                                                 \
    type sum = 0;                                                                                            \
    for (int i = 0; i < *n; i++)                                                                             \
    sum +=                                                                                                   \
        conjugate(x[(*x_step < 0 ? i + 1 - *n : i) * *x_step]) * y[(*y_step < 0 ? i + 1 - *n : i) * *y_step]

double sdot_(VECTORS(float));
void cdotc_(float complex *result, VECTORS(float complex)),
    zdotc_(double complex *result, VECTORS(double complex));
void cblas_zdotc_sub(int n, const void *x, int x_step, const void *y, int y_step, void *result);

double sdot_(VECTORS(float)) {
    DOT(float, );
    return sum;
}

void cdotc_(float complex *result, VECTORS(float complex)) {
    DOT(float complex, conjf);
    *result = sum;
}

void zdotc_(double complex *result, VECTORS(double complex)) {
    DOT(double complex, conj);
    *result = sum;
}

void cblas_zdotc_sub(int n, const void *x, int x_step, const void *y, int y_step, void *result) {
    zdotc_(result, &n, x, &x_step, y, &y_step);
}
#endif
// NOLINTEND(misc-use-internal-linkage)
