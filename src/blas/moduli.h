/* The moduli of a product by residues, and the constants that its kernels need of them. */
#ifndef CN_MODULI_H
#define CN_MODULI_H

#include "runtime/source.h"

/* The planes of residues that a level takes: one for each modulus, or two if the type is complex. */
size_t cn_residue_planes(bool complex_valued, size_t level);

/* Defines FEWEST_MODULI, the `moduli`, and `reaches`: the largest norm of a scaled line at each level. */
void cn_define_moduli(cn_source *source, bool complex_valued);

/* Defines the tables of blas/residue_join.cl. */
void cn_define_join_weights(cn_source *source, bool complex_valued);

#endif
