/* Splits each float of A and B into three bf16 numbers whose sum it is exactly, and lays them out in planes.
 * A complex product becomes a real one: each element of A is a 2 x 2 block, and each of B a column of two. */
#include "arch/lanes.cl"
#include "blas/gemm_common.cl"
#include "blas/gemm_planes.cl"

/* Eight reals of one line. Lines and depths that do not exist are zero. */
INLINE void read_reals(float *reals, global const element *matrix, gemm_strides strides, long line,
                       long lines, long k, long depth, bool conjugated) {
    UNROLL for (int i = 0; i < 8 / PARTS; i++) {
        const element value = conjugate_if(
            conjugated,
            line < lines && k + i < depth ? matrix[line * strides.across + (k + i) * strides.along] : 0);
#if CLNUM_COMPLEX
        reals[2 * i] = value.x;
        reals[2 * i + 1] = value.y;
#else
        reals[i] = value;
#endif
    }
}

/* Bit i stands for the numbers from 2^(8 i - 127) up to 2^8 times that. */
INLINE uint size_class(float value) {
    return as_uint(value) << 1 ? 1U << (as_uint(value) >> 26 & 31) : 0;
}

/* A slab with numbers below 2^-55 is scaled up, so that even subnormal ones have parts that bf16 holds. A sum
 * of its products must stay finite, and the product of two scales a normal number. */
INLINE int scale_exponent(uint classes) {
    const int above_all = 8 * (32 - (int)clz(classes)) - 127;
    return classes % (1 << 9) ? clamp(60 - above_all, 0, 63) : 0;
}

/* What cannot be split, since a part would underflow or it is not finite, becomes NaN. The product notices
 * that. */
INLINE void split_reals(float *reals, float scale, global uint4 *to) {
    UNROLL for (int i = 0; i < 8; i++) {
        const float size = fabs(reals[i] * scale);
        reals[i] = (size >= 0x1p-100f && size < 0x1p127f) || as_uint(reals[i]) << 1 == 0
                       ? reals[i] * scale
                       : as_float(0x7fc00000);
    }
    UNROLL for (int part = 0; part < 3; part++) {
        uint words[8];
        UNROLL for (int i = 0; i < 8; i++) {
            const uint bits = as_uint(reals[i]);
            words[i] = (bits + 0x7fff + (bits >> 16 & 1)) & 0xffff0000;
            reals[i] -= as_float(words[i]);
        }
        to[part * PLANE_CHUNKS] = (uint4)(words[0] >> 16 | words[1], words[2] >> 16 | words[3],
                                          words[4] >> 16 | words[5], words[6] >> 16 | words[7]);
    }
}

#define ROUNDS (PLANE_CHUNKS / THREADS)

/* The line and the chunk that a work-item takes in a round. */
INLINE uint2 own_place(uint round, bool deep) {
    const uint at = round * THREADS + thread_index();
    return deep ? (uint2)(at / 32 * 8 + at % 8, at / 8 % 4) : (uint2)(at % SPLIT_LINES, at / SPLIT_LINES);
}

/* A group packs one slab of one block of lines. For each item, the blocks of B follow those of A. */
KERNEL void gemm(GEMM_ARGUMENTS) {
    local uint of_warps[THREADS / 32], room[CLNUM_PTX ? 1 : THREADS];
    TAKE_FACTORS;
    if (equals(alpha, 0))
        return;
    const uint slabs = DIVIDE_UP(shape.k, TILE_K), a_blocks = DIVIDE_UP(shape.m, TILE_M),
               blocks = a_blocks + DIVIDE_UP(shape.n, TILE_N);
    const uint group = get_group_id(0), block = group / slabs % blocks, item = group / slabs / blocks;
    const bool of_a = block < a_blocks, deep = of_a ? A_DEEP : B_DEEP;
    const gemm_strides strides = of_a ? shape.a : shape.b;
    float reals[ROUNDS][8];
    UNROLL for (uint round = 0; round < ROUNDS; round++) {
        const uint line = own_place(round, deep).x, chunk = own_place(round, deep).y;
        read_reals(reals[round], (of_a ? a + a_offset : b + b_offset) + item * strides.batch, strides,
                   of_a ? (long)block * TILE_M + line / PARTS : (long)(block - a_blocks) * TILE_N + line,
                   of_a ? shape.m : shape.n, (long)(group % slabs) * TILE_K + chunk * 8 / PARTS, shape.k,
                   of_a ? A_CONJUGATE : B_CONJUGATE);
        UNROLL for (int i = 0; i < 8 * CLNUM_COMPLEX; i += 2) {
            const float re = reals[round][i], im = reals[round][i + 1];
            reals[round][i] = of_a && line % 2 ? im : re;
            reals[round][i + 1] = !of_a ? im : line % 2 ? re : -im;
        }
    }
    uint classes = 0;
    UNROLL for (int i = 0; i < 8 * ROUNDS; i++) {
        classes |= size_class(reals[i / 8][i % 8]);
    }
    const int exponent = scale_exponent(union_in_group(classes, of_warps, room));
    global uint4 *slab = (global uint4 *)(c + c_offset) + (long)group * SLAB_CHUNKS;
    UNROLL for (uint round = 0; round < ROUNDS; round++) {
        split_reals(reals[round], as_float((127 + exponent) << 23),
                    slab + packed_chunk(own_place(round, deep).x, own_place(round, deep).y));
    }
    if (thread_index() < SLAB_CHUNKS - SCALE_CHUNK)
        slab[SCALE_CHUNK + thread_index()] = (127 - exponent) << 23;
    end_group();
}
