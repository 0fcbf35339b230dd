/* The sizes of a matrix product, as its planner passes them to its kernels; both C and OpenCL C. */
#ifndef CN_GEMM_SHAPE_H
#define CN_GEMM_SHAPE_H

/* A is seen as m x k and B as n x k: both have a stride across their lines, and one along k. */
typedef struct gemm_strides {
    long across, along, batch;
} gemm_strides;

/* If `sign` is not 0, only the elements of C with sign (row - column - diagonal) >= 0 are computed. */
typedef struct gemm_triangle {
    long sign, diagonal, hermitian;
} gemm_triangle;

typedef struct gemm_shape {
    long m, n, k, batch;
    /* k is cut into slices, whose products lie `c.batch` apart like a longer batch. */
    long slices, slice_depth;
    gemm_strides a, b, c; /* C has `across` between rows and `along` between columns */
    gemm_triangle triangle;
#if !defined __OPENCL_VERSION__ || CUTS_TILES
    long tile_m, tile_n; /* only for a kernel whose tiles are cut to suit the problem */
#endif
} gemm_shape;

/* What a kernel's `extra` argument is: the offsets of a batch, or where the split product gave up. */
enum { EXTRA_NONE, EXTRA_OFFSETS, EXTRA_SWAPPED_OFFSETS, EXTRA_REFUSALS };

/* The split product's tile, in reals, and how many columns one byte of its refusals stands for. */
enum { SPLIT_LINES = 128, SPLIT_DEPTH = 32, REFUSED_COLUMNS = 16 };

#endif
