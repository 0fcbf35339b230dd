/* What the planner of a product by residues tells its kernels; both C and OpenCL C. */
#ifndef CN_RESIDUE_SHAPE_H
#define CN_RESIDUE_SHAPE_H

#include "blas/fields.h"

/* A block is so many lines by as many depths of one byte. A tile of C takes two blocks of A, and one of B. */
enum { BLOCK_SIDE = 128, BLOCK_BYTES = BLOCK_SIDE * BLOCK_SIDE, TILE_BYTES = 2 * BLOCK_BYTES };

/* Level 0 has the fewest moduli, and each further level has one more. */
enum { LEVELS = 3 };

/* The lines that a group measures; what a work-item packs; the groups that join a tile; the sums that are
 * sampled. */
enum { MEASURED_LINES = 16, PACKED_BYTES = 128, JOINING_GROUPS = 8, SAMPLES = 64 };

/* Squared errors of one element of C, over the square of its sum of magnitudes. */
typedef struct residue_sample {
    double of_loop; /* negative if no level can hold the element */
    double of_level[LEVELS];
} residue_sample;

typedef struct residue_verdict {
    int64_t level, served;  /* the number of tiles that this level computes */
    int64_t least_level;    /* that the samples ask for */
    int64_t has_magnitudes; /* their product is needed */
} residue_verdict;

/* All places below count words of 8 bytes from a kernel's `extra`, where the refusals lie. */

/* The planes of some lines of a factor, a plane for each residue. Each has blocks, by lines and then by
 * depth.
 */
typedef struct residue_planes {
    int64_t first_line, lines; /* in whole tiles */
    int64_t at, stride;
    int64_t is_stale; /* the planes do not hold these lines yet */
    int64_t conjugate;
} residue_planes;

typedef struct residue_job {
    int64_t verdict;
    int64_t norms;    /* a double for each line of A, in whole tiles, and then of B */
    int64_t evenness; /* a double for each MEASURED_LINES of them */
    int64_t samples;
    int64_t overlaps; /* an int for each tile */
    int64_t list;     /* ints: how many tiles of this panel are served, and their numbers */
    int64_t products; /* for each listed tile, the bytes of each plane */
    residue_planes a, b;
    int64_t of_magnitudes; /* and not of residues */
    /* In products of one tile of one plane: the time of a refused tile, or 0 to refuse as few as can be; and
     * that of packing one plane. */
    int64_t refusal_cost, packing_cost;
} residue_job;

#endif
