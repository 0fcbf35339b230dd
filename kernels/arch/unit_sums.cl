/* Where the inputs and the sums of a product on the matrix units lie. 256 work-items multiply a block of 128
 * lines, the `halved` one, by a `whole` one. The includer sets:
 * - UNIT_INPUT: UNIT_BF16 or UNIT_F16, with float sums; or UNIT_INT8, with int sums
 * - WHOLE_LINES: 128 or 256
 * - LINE_CHUNKS: the depth of a block, in chunks of 16 bytes
 * - GROUP_UNITS: 1 for arch/group_units.cl, 0 for arch/warp_units.cl */
#define UNIT_BF16 1
#define UNIT_F16 2
#define UNIT_INT8 3
#define SUMS (WHOLE_LINES / 2)

/* A warp takes this many strips of 16 halved lines, and as many warps share out the whole block. One that
 * loads its own inputs needs the fewest for a square. */
#define STRIPS (GROUP_UNITS ? 1 : WHOLE_LINES / 64)
#define STRIP_SUMS (SUMS / STRIPS)

#if UNIT_INPUT == UNIT_INT8
typedef int unit_sum;
#define SUM(i) "+r"(sums[i])
#else
typedef float unit_sum;
#define SUM(i) "+f"(sums[i])
#endif
#define SUMS_4(i) SUM(i), SUM(i + 1), SUM(i + 2), SUM(i + 3)

#if CLNUM_PTX
#define FOR_SUMS UNROLL for
#else
/* Unrolled over so many sums, the portable forms take CPU runtimes minutes to compile. */
#define FOR_SUMS ROLLED for
#endif

/* In a packed block, the chunks of 8 lines lie side by side. */
INLINE uint packed_chunk(uint line, uint chunk) {
    return (line / 8 * LINE_CHUNKS + chunk) * 8 + line % 8;
}

/* The lines that a work-item's sum belongs to: x of the whole block, and y of the halved one. */
INLINE int2 place_of_sum(uint thread, uint sum) {
    const uint warp = thread / 32, strip = warp / STRIPS * STRIPS + sum / STRIP_SUMS;
    return (int2)(warp % STRIPS * (WHOLE_LINES / STRIPS) + sum % STRIP_SUMS / 4 * 8 + thread % 4 * 2 +
                      sum % 2,
                  strip * 16 + thread % 32 / 4 + sum / 2 % 2 * 8);
}

INLINE int2 sum_place(int sum) {
    return place_of_sum(thread_index(), sum);
}
