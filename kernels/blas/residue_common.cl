/* What the kernels of a product by residues share; src/blas/gemm_residues.c has the method. Beside the
 * settings of blas/gemm_common.cl they get those of src/blas/moduli.h. */
#define UNIT_INPUT UNIT_INT8
#define WHOLE_LINES 256
#define LINE_CHUNKS 8
#include "arch/unit_sums.cl"
#include "blas/gemm_common.cl"
#include "blas/residue_shape.h"

#define RESIDUE_ARGUMENTS GEMM_ARGUMENTS, residue_job job
#define IN_SCRATCH(type, place) ((global type *)(extra + extra_offset + (place)))
#define VERDICT IN_SCRATCH(residue_verdict, job.verdict)

#define MOST_MODULI (FEWEST_MODULI + LEVELS - 1)
#define MOST_PLANES (MOST_MODULI * PARTS)
#define BLOCK_CHUNKS (BLOCK_BYTES / 16)

/* The norm that stands for a line which fixed point must not be used on. */
#define UNFIT ((double)INFINITY)

/* Magnitudes are packed so that their root mean square is this. */
#define USUAL_MAGNITUDE 16

INLINE int planes_of(int level) {
    return (FEWEST_MODULI + level) * PARTS;
}

INLINE long padded_rows(const gemm_shape *shape) {
    return DIVIDE_UP(shape->m, TILE_M) * TILE_M;
}

INLINE uint tiles_of(const gemm_shape *shape) {
    return DIVIDE_UP(shape->m, TILE_M) * DIVIDE_UP(shape->n, TILE_N);
}

INLINE double power_of_two(int exponent) {
    return as_double((uint2)(0, (1023 + exponent) << 20));
}

/* The power of two that brings a line's norm as near to the level's reach as it may. */
INLINE int scale_exponent(double norm, int level) {
    return min((int)((as_long(reaches[level]) - as_long(norm)) >> 52), 512);
}

/* Lines are rounded to within 1 / reach of their norms. So a level is as good as floating point for an
 * element whose overlap, its sum of magnitudes over the product of the two norms, is at least this. */
INLINE double least_overlap(int level) {
    return 0x1p53 / reaches[level];
}

/* The sum of packed magnitudes that stands for an overlap of 1. */
INLINE double whole_overlap(const gemm_shape *shape) {
    return USUAL_MAGNITUDE * USUAL_MAGNITUDE * (double)shape->k;
}

INLINE double2 parts_of(element value) {
#if CLNUM_COMPLEX
    return value;
#else
    return (double2)(value, 0);
#endif
}

INLINE double square_of(element value) {
    const double2 parts = parts_of(value);
    return CLNUM_COMPLEX ? parts.x * parts.x + parts.y * parts.y : parts.x * parts.x;
}
