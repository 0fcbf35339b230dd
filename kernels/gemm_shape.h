/* The sizes of a matrix product, as its planner passes them to its kernels; both C and OpenCL C. */
#ifndef CN_GEMM_SHAPE_H
#define CN_GEMM_SHAPE_H

/* A is seen as m x k and B as n x k: both have a stride across their lines, and one along k. */
typedef struct gemm_strides {
    long across, along, batch;
} gemm_strides;

typedef struct gemm_shape {
    long m, n, k;
    long slices,
        slice_depth;      /* k is cut into slices, whose products lie `c.batch` apart like a longer batch */
    gemm_strides a, b, c; /* C has `across` between rows and `along` between columns */
} gemm_shape;

#endif
