#include "blas/moduli.h"

#include "blas/residue_shape.h"

#include <math.h>

__extension__ typedef __int128 wide;

/* Weights times residues, summed over all moduli, stay below 2^53 in pieces of this size. */
static constexpr int PIECE_BITS = 42;

/* Coprime, and as large as a byte holds. Those for complex numbers each have a square root j of -1. Then
 * x + i y has the two residues x + j y and x - j y, which multiply apart: two real products make a complex
 * one.
 */
static const int of_reals[] = {256, 255, 253, 251, 247, 241, 239, 233,
                               229, 227, 223, 217, 211, 199, 197, 193};
static const int of_pairs[] = {241, 233, 229, 221, 205, 197, 193, 181, 173,
                               157, 149, 137, 113, 109, 101, 97,  89};

typedef struct moduli {
    const int *of;
    size_t count;
    wide product;
} moduli;

static moduli moduli_of(bool complex_valued, size_t level) {
    moduli own = {complex_valued ? of_pairs : of_reals,
                  (complex_valued ? CN_COUNT(of_pairs) : CN_COUNT(of_reals)) - (LEVELS - 1 - level), 1};
    for (size_t i = 0; i < own.count; i++)
        own.product *= own.of[i];
    return own;
}

size_t cn_residue_planes(bool complex_valued, size_t level) {
    return moduli_of(complex_valued, level).count << complex_valued;
}

static int root_of_minus_one(int modulus) {
    int root = 1;
    while ((root * root + 1) % modulus)
        root++;
    return root;
}

/* The one of least magnitude. */
static int inverse_of(int value, int modulus) {
    int inverse = -modulus / 2;
    while ((inverse * value - 1) % modulus)
        inverse++;
    return inverse;
}

static void add_double(cn_text *text, long double value) {
    cn_text_add_real(text, CLNUM_F64, value);
    cn_text_add(text, ", ");
}

/* The residues of `factor` times each byte's worth, as two words. */
static void add_byte_weights(cn_text *text, int factor, int modulus) {
    uint64_t weights = 0;
    for (int byte = 0; byte < 8; byte++, factor = factor * 256 % modulus)
        weights |= (uint64_t)factor << 8 * byte;
    cn_text_printf(text, "{%uU, %uU}, ", (unsigned)weights, (unsigned)(weights >> 32));
}

void cn_define_moduli(cn_source *source, bool complex_valued) {
    cn_text *text = &source->text;
    const moduli all = moduli_of(complex_valued, LEVELS - 1);
    cn_define(source, "FEWEST_MODULI", moduli_of(complex_valued, 0).count);
    cn_text_add(text,
                "typedef struct modulus {\n"
                "    uint value, inverse; /* 2^37 over the value */\n"
                "    float reciprocal;\n"
                "    uint weights[2][2], offsets[2]; /* of each part's bytes, and what undoes its 2^63 */\n"
                "} modulus;\n"
                "constant modulus moduli[] = {\n");
    for (const int *modulus = all.of; modulus < all.of + all.count; modulus++) {
        const int root = complex_valued ? root_of_minus_one(*modulus) : 0,
                  offset = *modulus - (int)((1UL << 63) % (unsigned)*modulus);
        cn_text_printf(text, "{%d, %ld, ", *modulus, lround(0x1p37 / *modulus));
        cn_text_add_real(text, CLNUM_F32, 1.0L / *modulus);
        cn_text_add(text, ", {");
        add_byte_weights(text, 1, *modulus);
        add_byte_weights(text, root, *modulus);
        cn_text_printf(text, "}, {%d, %d}},\n", offset, offset * root % *modulus);
    }
    /* By Cauchy and Schwarz no sum then reaches half the moduli's product. The margin is for roundings. */
    cn_text_add(text, "};\nconstant double reaches[] = {");
    for (size_t level = 0; level < LEVELS; level++)
        add_double(text, sqrtl((long double)moduli_of(complex_valued, level).product / 2) * (1 - 0x1p-10L));
    cn_text_add(text, "};\n");
}

/* Three doubles whose sum is `value`, lowest first, each of the least magnitude. */
static void add_pieces(cn_text *text, wide value) {
    const wide unit = (wide)1 << PIECE_BITS;
    cn_text_add(text, "{");
    for (int piece = 0; piece < 3; piece++) {
        const wide above = piece < 2 ? (value + unit / 2) >> PIECE_BITS : 0;
        add_double(text, ldexpl((long double)(value - above * unit), piece * PIECE_BITS));
        value = above;
    }
    cn_text_add(text, "}, ");
}

/* A weight is 0 by all moduli but one. By that one it undoes the factor of the residue that it meets: the sum
 * of two complex planes is 2 x, and their difference 2 j y. */
static void add_weights(cn_text *text, const moduli *own, int modulus, bool complex_valued) {
    const wide others = own->product / modulus;
    cn_text_add(text, "{");
    for (int part = 0; part <= complex_valued; part++) {
        const int factor = !complex_valued ? 1 : part ? 2 * root_of_minus_one(modulus) : 2;
        add_pieces(text, others * inverse_of((int)(others % modulus) * factor, modulus));
    }
    cn_text_add(text, "},\n");
}

void cn_define_join_weights(cn_source *source, bool complex_valued) {
    cn_text *text = &source->text;
    cn_define(source, "PIECE_BITS", PIECE_BITS);
    cn_text_printf(text, "constant double join_weights[][%zu][%d][3] = {",
                   moduli_of(complex_valued, LEVELS - 1).count, 1 + complex_valued);
    for (size_t level = 0; level < LEVELS; level++) {
        const moduli own = moduli_of(complex_valued, level);
        cn_text_add(text, "{\n");
        for (size_t i = 0; i < own.count; i++)
            add_weights(text, &own, own.of[i], complex_valued);
        cn_text_add(text, "}, ");
    }
    cn_text_add(text, "};\nconstant double moduli_products[][3] = {");
    for (size_t level = 0; level < LEVELS; level++)
        add_pieces(text, moduli_of(complex_valued, level).product);
    cn_text_add(text, "};\nconstant double product_reciprocals[] = {");
    for (size_t level = 0; level < LEVELS; level++)
        add_double(text, 1 / (long double)moduli_of(complex_valued, level).product);
    cn_text_add(text, "};\n");
}
