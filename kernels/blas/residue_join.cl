/* Joins the residues of a product by the Chinese remainder theorem, undoes the scales, and stores it. The
 * integer is formed exactly in three pieces of PIECE_BITS, so one that a double can hold comes out as it is.
 * `join_weights` has each modulus's weight for each part, and `moduli_products` their product. */
#include "blas/residue_common.cl"

#define TILE_WORDS (TILE_BYTES / 4)

/* The sum of the weighted residues, less the nearest multiple of the moduli's product. */
INLINE double joined(double *pieces, int level) {
    const double multiple = rint(pieces[2] * product_reciprocals[level]);
    UNROLL for (int i = 0; i < 3; i++) {
        pieces[i] = fma(-multiple, moduli_products[level][i], pieces[i]);
    }
    const double carry = rint(pieces[0] * power_of_two(-PIECE_BITS)) * power_of_two(PIECE_BITS);
    return pieces[2] + (pieces[1] + carry) + (pieces[0] - carry);
}

/* Faster than a conversion: a double from 2^52 to 2^53 holds an integer in its low bits. */
INLINE double less_bias(uint value, uint bias) {
    return as_double((uint2)(value, 0x43300000)) - (0x1p52 + bias);
}

/* Four elements, from a word of each plane, whose bytes it takes with 128 added. */
INLINE void join_word(element *values, global const uint *from, int level) {
    uint words[MOST_PLANES];
    FOR_SUMS (int plane = 0; plane < MOST_PLANES; plane++) {
        words[plane] = plane < planes_of(level) ? from[plane * TILE_WORDS] ^ 0x80808080 : 0;
    }
    double pieces[4][PARTS][3] = {{{0}}};
    FOR_SUMS (int m = 0; m < MOST_MODULI; m++) {
        if (m >= FEWEST_MODULI + level)
            continue;
        UNROLL for (int i = 0; i < 4 * PARTS; i++) {
            const int byte = i / PARTS, part = i % PARTS;
            const uint plus = words[m * PARTS] >> 8 * byte & 255,
                       minus = CLNUM_COMPLEX ? words[m * PARTS + PARTS - 1] >> 8 * byte & 255 : 0;
            const double residue = less_bias(part ? plus - minus + 256 : plus + minus, 128 * PARTS);
            UNROLL for (int piece = 0; piece < 3; piece++) {
                pieces[byte][part][piece] =
                    fma(residue, join_weights[level][m][part][piece], pieces[byte][part][piece]);
            }
        }
    }
    UNROLL for (int i = 0; i < 4; i++) {
#if CLNUM_COMPLEX
        values[i] = (element)(joined(pieces[i][0], level), joined(pieces[i][1], level));
#else
        values[i] = joined(pieces[i][0], level);
#endif
    }
}

INLINE void join_share(const gemm_tile *tile, global const uint *words, uint share, int level,
                       global const double *row_norms, global const double *column_norms) {
    const bool in_runs = stores_runs(tile);
    ROLLED for (uint round = 0; round < TILE_WORDS / JOINING_GROUPS / THREADS; round++) {
        /* A word has two rows of two columns. */
        const uint word = share * (TILE_WORDS / JOINING_GROUPS) + round * THREADS + thread_index();
        const uint owner = word / 4 % CONSUMERS, first = word / (4 * CONSUMERS) * 16 + word % 4 * 4;
        if (place_of_sum(owner, first).x >= tile->a.lines || place_of_sum(owner, first).y >= tile->b.lines)
            continue;
        int2 places[4];
        double scales[4];
        UNROLL for (int i = 0; i < 4; i++) {
            places[i] = place_of_sum(owner, first) + place_of_sum(0, i);
            scales[i] = power_of_two(max(-1022, -scale_exponent(row_norms[places[i].x], level) -
                                                    scale_exponent(column_norms[places[i].y], level)));
        }
        element values[4];
        /* With a constant level, the weights need neither loads nor registers. */
        FOR_SUMS (int known = 0; known < LEVELS; known++) {
            if (level == known)
                join_word(values, words + word, known);
        }
        UNROLL for (int i = 0; i < 4; i += CHUNK) {
            chunk run;
            UNROLL for (int r = 0; r < CHUNK; r++) {
                run.of[r] = values[i + r] * scales[i + r];
                if (!in_runs)
                    store_product(tile, places[i + r].x, places[i + r].y, run.of[r]);
            }
            if (in_runs)
                STORE_RUN(chunk, tile, places[i].x, places[i].y, run);
        }
    }
}

KERNEL void gemm(RESIDUE_ARGUMENTS) {
    TAKE_FACTORS;
    global const int *list = IN_SCRATCH(int, job.list);
    const uint listed = get_group_id(0) / JOINING_GROUPS;
    if (!c || listed >= *list)
        return;
    const gemm_tile tile = LOCATE_TILE(list[1 + listed]);
    global const double *norms = IN_SCRATCH(double, job.norms);
    join_share(&tile, IN_SCRATCH(uint, job.products) + (long)listed * MOST_PLANES * TILE_WORDS,
               get_group_id(0) % JOINING_GROUPS, VERDICT->level, norms + tile.row,
               norms + padded_rows(&shape) + tile.column);
}
