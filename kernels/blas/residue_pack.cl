/* Rounds the scaled lines of A and B to integers, and packs their residues; or packs their magnitudes,
 * rounded down. A work-item takes PACKED_BYTES of one line. Any order of the
 * depths gives the same product, so it takes those that make neighbours read together in either
 * orientation. */
#include "arch/bytes.cl"
#include "blas/residue_common.cl"

#define VALUES (PACKED_BYTES / (int)sizeof(element))
#if CLNUM_COMPLEX
typedef uint2 packed;
#define packed_bytes(words) (uint2)(low_bytes(words), low_bytes(words + 4))
#else
typedef uint4 packed;
#define packed_bytes chunk_of_bytes
#endif

/* A float from 2^23 to 2^24 holds an integer in its low bits. */
#define BIAS 0x1.8p23f

/* The residue of least magnitude, in the low byte. The integer is below 2^21, and has the bits of BIAS added.
 */
INLINE uint residue_of(uint biased, constant const modulus *own) {
    return biased - own->value * as_uint(fma(as_float(biased) - BIAS, own->reciprocal, BIAS));
}

/* Plus 2^63, so that no byte has a sign. */
INLINE uint2 integer_of(double scaled) {
    return as_uint2(convert_long_rte(scaled)) ^ (uint2)(0, 0x80000000);
}

INLINE uint weighted_bytes(uint2 integer, constant const uint *weights, uint sum) {
    return add_byte_products(integer.x, weights[0], add_byte_products(integer.y, weights[1], sum));
}

INLINE void pack_residues(const element *values, double scale, int count, global packed *to, long stride) {
    uint2 integers[PARTS][VALUES];
    UNROLL for (int i = 0; i < VALUES; i++) {
        integers[PARTS - 1][i] = integer_of(parts_of(values[i]).y * scale);
        integers[0][i] = integer_of(parts_of(values[i]).x * scale);
    }
    ROLLED for (constant const modulus *own = moduli; own < moduli + count; own++) {
        uint residues[PARTS][VALUES];
        UNROLL for (int i = 0; i < VALUES; i++) {
            const uint re = weighted_bytes(integers[0][i], own->weights[0], as_uint(BIAS) + own->offsets[0]);
            const uint im =
                CLNUM_COMPLEX ? weighted_bytes(integers[PARTS - 1][i], own->weights[1], own->offsets[1]) : 0;
            UNROLL for (int part = 0; part < PARTS; part++) {
                residues[part][i] = residue_of(part ? re - im : re + im, own);
            }
        }
        UNROLL for (int part = 0; part < PARTS; part++, to += stride) {
            *to = packed_bytes(residues[part]);
        }
    }
}

/* A line of zeros is exact, so it poses as overlapping all others. */
INLINE packed magnitudes_of(const element *values, double norm, long depth) {
    const double gain = USUAL_MAGNITUDE * sqrt((double)depth) / norm;
    uint magnitudes[VALUES];
    UNROLL for (int i = 0; i < VALUES; i++) {
        const float2 parts =
            (float2)((float)(parts_of(values[i]).x * gain), (float)(parts_of(values[i]).y * gain));
        const float size = CLNUM_COMPLEX ? sqrt(parts.x * parts.x + parts.y * parts.y) : fabs(parts.x);
        magnitudes[i] = norm == 0 ? 127 : norm == UNFIT ? 0 : (uint)fmin(size, 127.0f);
    }
    return packed_bytes(magnitudes);
}

KERNEL void gemm(RESIDUE_ARGUMENTS) {
    TAKE_FACTORS;
    if (!c || !(job.of_magnitudes ? VERDICT->has_magnitudes : VERDICT->served))
        return;
    const uint slabs = DIVIDE_UP(shape.k, BLOCK_SIDE), shares = BLOCK_BYTES / VALUES / THREADS;
    const uint a_blocks = job.a.is_stale ? job.a.lines / BLOCK_SIDE * slabs : 0,
               blocks = a_blocks + (job.b.is_stale ? job.b.lines / BLOCK_SIDE * slabs : 0);
    for (uint share = get_group_id(0); share < blocks * shares; share += get_num_groups(0)) {
        const bool of_a = share / shares < a_blocks;
        const uint block = share / shares - (of_a ? 0 : a_blocks),
                   at = share % shares * THREADS + thread_index();
        const uint piece = at / (8 * PARTS) % LINE_CHUNKS * PARTS + at % PARTS;
        const long line = (of_a ? job.a.first_line : job.b.first_line) + block / slabs * BLOCK_SIDE +
                          at / (8 * PARTS * LINE_CHUNKS) * 8 + at / PARTS % 8;
        const int start = block % slabs * BLOCK_SIDE + piece / 4 * 4 * VALUES + piece % 4;
        const int left = line < (of_a ? shape.m : shape.n) ? (int)shape.k - start : 0;
        const gemm_strides strides = of_a ? shape.a : shape.b;
        global const element *from =
            (of_a ? a + a_offset : b + b_offset) + line * strides.across + start * strides.along;
        element values[VALUES];
        UNROLL for (int i = 0; i < VALUES; i++, from += 4 * strides.along) {
            values[i] = 4 * i < left ? *from : 0;
        }
        const double norm = IN_SCRATCH(double, job.norms)[line + (of_a ? 0 : padded_rows(&shape))];
        global packed *to =
            IN_SCRATCH(packed, of_a ? job.a.at : job.b.at) + (long)block * (BLOCK_BYTES / VALUES) + at;
        if (job.of_magnitudes)
            *to = magnitudes_of(values, norm, shape.k);
        else
            pack_residues(values, power_of_two(scale_exponent(norm, VERDICT->level)),
                          FEWEST_MODULI + VERDICT->level, to,
                          (of_a ? job.a.stride : job.b.stride) / (VALUES / 8));
    }
}
