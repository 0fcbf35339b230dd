/* The sizes of a matrix product, as its planner passes them to its kernels; both C and OpenCL C. */
#ifndef CN_GEMM_SHAPE_H
#define CN_GEMM_SHAPE_H

#include "blas/fields.h"

/* A is seen as m x k and B as n x k: both have a stride across their lines, and one along k. */
typedef struct gemm_strides {
    int64_t across, along, batch;
} gemm_strides;

/* If `sign` is not 0, only the elements of C with sign (row - column - diagonal) >= 0 are computed. */
typedef struct gemm_triangle {
    int64_t sign, diagonal, hermitian;
} gemm_triangle;

/* Line i of a factor has elements at the depths from i + lowest to i + highest. With `real_diagonal`, the one
 * at i + diagonal has no imaginary part. */
typedef struct gemm_band {
    int64_t lowest, highest, diagonal, real_diagonal;
} gemm_band;

typedef struct gemm_bands {
    gemm_band a, b;
} gemm_bands;

/* The band of the block that starts at this line and depth. */
static inline gemm_band gemm_band_from(gemm_band band, long line, long depth) {
    band.lowest += line - depth;
    band.highest += line - depth;
    band.diagonal += line - depth;
    return band;
}

typedef struct gemm_shape {
    int64_t m, n, k, batch;
    /* k is cut into slices, whose products lie `c.batch` apart like a longer batch. */
    int64_t slices, slice_depth;
    gemm_strides a, b, c; /* C has `across` between rows and `along` between columns */
    gemm_triangle triangle;
#if !defined __OPENCL_VERSION__ || CUTS_TILES || STRUCTURED
    int64_t tile_m, tile_n; /* only for a kernel whose tiles are cut to suit the problem */
#endif
#if !defined __OPENCL_VERSION__ || STRUCTURED
    gemm_bands bands; /* only for factors that were expanded with zeros */
#endif
} gemm_shape;

/* How far a matrix lies before and after its element (0, 0). */
typedef struct gemm_reach {
    int64_t lowest, highest;
} gemm_reach;

/* All three offsets of an item that is not to be computed. */
enum { SKIPPED_ITEM = -1 };

/* What a kernel's `extra` argument is: the offsets of a batch, or where the split product gave up. */
enum { EXTRA_NONE, EXTRA_OFFSETS, EXTRA_SWAPPED_OFFSETS, EXTRA_REFUSALS };

/* The split product's tile, in reals, and how many columns one byte of its refusals stands for. */
enum { SPLIT_LINES = 128, SPLIT_DEPTH = 32, REFUSED_COLUMNS = 16 };

/* The three bf16 planes of one factor's part of that tile, and a line of memory for their scale. */
enum { SPLIT_SLAB_BYTES = 3 * 2 * SPLIT_LINES * SPLIT_DEPTH + 128 };

/* The work-items of a group that multiply on the matrix units; see arch/unit_sums.cl. */
enum { CONSUMERS = 256 };

#endif
