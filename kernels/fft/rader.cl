/* Rader's algorithm in a tile; src/fft/rader.c has the mathematics. Steps that are PERMUTED keep x[g^m] in
 * slot m, so that the other steps see a plain convolution. Reads PRIME, RADER_ORDER and HALF. */
INLINE uint rader_slot(global const real2 *order, uint index) {
    return ((global const uint *)order)[index];
}

#define RADER_SLOT(index) rader_slot(job->tables + RADER_ORDER, index)

/* The tile address of position k in a pair step. The prime is the lowest digit of a position before the
 * transform, and the highest after it. */
#define RADER_POINT_AT(k)                                                                                    \
    (FLAT_AT(RADER_SLOT(C2R_PRE ? k % max(1u, (uint)PRIME) : k / (uint)(HALF / max(1L, (long)PRIME)))) +     \
     COFACTOR_AT(k))

/* At frequency 0 of the convolution, whose term was `sum` before the product. Adding x[0] to the product adds
 * it to every output, and the `spare` slot turns from x[0] into X[0]. */
#define RADER_ADD_FIRST(product, sum, spare) (product += spare, spare += sum)
