/* How blas/gemm_pack.cl leaves a slab for blas/gemm_split.cl: three planes of bf16 numbers, which are packed
 * blocks of SPLIT_LINES x SPLIT_DEPTH, and then the power of two by which they are to be multiplied. */
#define UNIT_INPUT UNIT_BF16
#define WHOLE_LINES 128
#define LINE_CHUNKS 4
#include "arch/unit_sums.cl"

#define PLANE_CHUNKS (WHOLE_LINES * LINE_CHUNKS)
#define SLAB_CHUNKS (SPLIT_SLAB_BYTES / 16)
#define SCALE_CHUNK (3 * PLANE_CHUNKS)
