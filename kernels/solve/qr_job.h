/* What a launch on tiles of a QR factorisation does; both C and OpenCL C. */
#ifndef CN_QR_JOB_H
#define CN_QR_JOB_H

#include "blas/fields.h"

enum {
    /* solve/qr_factor.cl */
    QR_GIVES_R = 1,
    QR_GIVES_T = 2,
    QR_GIVES_INFO = 4,
    /* solve/qr_apply.cl */
    QR_ADJOINT = 8,
    QR_CONJUGATE_V = 16,
    QR_CONJUGATE_TAU = 32,
    QR_FROM_IDENTITY = 64,
    QR_FROM_STACK = 128
};

/* Each of `items` matrices is cut into `leaves` runs of `leaf_rows`, and each leaf into `tiles_across` tiles.
 * A leaf has `reflectors` factors in tau, and an item's first is `tau_stride` after the last item's. In a
 * stack of triangles, it has as many rows. */
typedef struct qr_job {
    int64_t items, tau_stride;
    int64_t rows, columns, reflectors;
    int64_t leaves, leaf_rows, tiles_across;
    int64_t top_rows; /* that come first, from another matrix; only with one leaf */
    int64_t flags;
} qr_job;

#endif
