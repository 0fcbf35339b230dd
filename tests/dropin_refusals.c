/* The library refuses some pieces of a product. The BLAS drop-in, with pieces of 4000 bytes, must still give
 * the right result. */
#include "clnum.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void cblas_dgemm(int order, int transpose_a, int transpose_b, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c, int ldc);

typedef bool refusal(clnum_matrix a, clnum_matrix b);
static refusal *refuses;
static int accepted, refused;

/* The drop-in finds this before the library's. */
clnum_status clnum_gemm(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                        clnum_matrix b, clnum_scalar beta, clnum_matrix c, const clnum_events *events) {
    if (refuses(a, b)) {
        refused++;
        return CLNUM_ERROR_ARGUMENT;
    }
    accepted++;
    typeof(clnum_gemm) *own;
    const void *address = dlsym(RTLD_NEXT, "clnum_gemm");
    memcpy((void *)&own, (const void *)&address, sizeof own);
    return own(context, type, alpha, a, b, beta, c, events);
}

/* A CPU might otherwise take the arrays where they lie. */
static bool the_whole(clnum_matrix a, clnum_matrix b) {
    (void)a;
    return b.columns > 50;
}

static bool all_but_full_panels(clnum_matrix a, clnum_matrix b) {
    (void)a;
    return b.columns != 50;
}

static bool later_full_blocks(clnum_matrix a, clnum_matrix b) {
    (void)b;
    return accepted && a.rows == 16 && a.columns == 16;
}

static bool all_later_blocks(clnum_matrix a, clnum_matrix b) {
    (void)a, (void)b;
    return accepted;
}

static bool survives(refusal *rule, int order, int columns, double beta) {
    static double a[1024], b[1024], c[1024];
    for (int i = 0; i < 1024; i++)
        a[i] = i % 7, b[i] = i % 5, c[i] = i % 3;
    refuses = rule;
    accepted = refused = 0;
    constexpr int column_major = 102;
    constexpr int untransposed = 111;
    cblas_dgemm(column_major, untransposed, untransposed, order, columns, order, 1, a, order, b, order, beta,
                c, order);
    for (int i = 0; i < order * columns; i++) {
        double sum = beta * (i % 3);
        for (int l = 0; l < order; l++)
            sum += a[i % order + l * order] * b[l + i / order * order];
        if (c[i] != sum) {
            fprintf(stderr, "order %d: element %d is %g, not %g\n", order, i, c[i], sum);
            return false;
        }
    }
    return true;
}

int main(void) {
    bool right = survives(the_whole, 8, 101, 1) && accepted == 3;
    right &= survives(all_but_full_panels, 8, 101, 1) && accepted == 0;
    right &= survives(later_full_blocks, 32, 4, 1) && refused > 0;
    right &= survives(all_later_blocks, 32, 4, 0) && accepted == 1;
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
