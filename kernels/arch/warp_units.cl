/* A warp's product of two strips of 16 lines by 32 bytes of depth, from registers. In local memory a strip is
 * a packed block of that size. These functions and place_of_sum() are all that depends on a vendor's matrix
 * instruction. It follows arch/unit_sums.cl. */
#if CLNUM_PTX
typedef uint4 whole_strip, halved_strip;

/* Four matrices of 8 chunks; each lane names one chunk. */
INLINE uint4 load_matrices(local const uint4 *chunk) {
    uint x, y, z, w;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x), "=r"(y), "=r"(z), "=r"(w)
                 : "r"((uint)(ulong)chunk)
                 : "memory");
    return (uint4)(x, y, z, w);
}

INLINE whole_strip load_whole_strip(local const uint4 *strip) {
    return load_matrices(strip + thread_index() % 32);
}

INLINE halved_strip load_halved_strip(local const uint4 *strip) {
    const uint lane = thread_index() % 32;
    return load_matrices(strip + lane / 8 % 2 * 16 + lane / 16 * 8 + lane % 8);
}

#if UNIT_INPUT == UNIT_INT8
#define UNIT_TYPES "k32.row.col.s32.s8.s8.s32"
#else
#define UNIT_TYPES "k16.row.col.f32.bf16.bf16.f32"
#endif

/* Adds to eight sums. */
INLINE void add_strip_products(unit_sum *sums, const whole_strip *whole, const halved_strip *halved) {
    UNROLL for (int first = 0; first < 8; first += 4) {
        const uint2 lines = first ? whole->hi : whole->lo;
        asm("mma.sync.aligned.m16n8" UNIT_TYPES
            " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
            : SUMS_4(first)
            : "r"(halved->x), "r"(halved->y), "r"(halved->z), "r"(halved->w), "r"(lines.x), "r"(lines.y));
    }
}
#else
/* The portable forms, which let any device test the rest. A work-item holds all the lines of its own sums. */
typedef struct whole_strip {
    uint8 lines[4];
} whole_strip;

typedef struct halved_strip {
    uint8 lines[2];
} halved_strip;

INLINE uint8 line_of_strip(local const uint4 *strip, uint line) {
    return (uint8)(strip[line / 8 * 16 + line % 8], strip[line / 8 * 16 + line % 8 + 8]);
}

INLINE whole_strip load_whole_strip(local const uint4 *strip) {
    whole_strip own;
    UNROLL for (int i = 0; i < 4; i++) {
        own.lines[i] = line_of_strip(strip, sum_place(i / 2 * 4 + i % 2).x % 16);
    }
    return own;
}

INLINE halved_strip load_halved_strip(local const uint4 *strip) {
    const halved_strip own = {
        {line_of_strip(strip, sum_place(0).y % 16), line_of_strip(strip, sum_place(2).y % 16)}};
    return own;
}

INLINE unit_sum sum_of_lines(uint8 a, uint8 b) {
#if UNIT_INPUT == UNIT_INT8
    const int16 products = convert_int16(as_char16(a.lo)) * convert_int16(as_char16(b.lo)) +
                           convert_int16(as_char16(a.hi)) * convert_int16(as_char16(b.hi));
    const int4 four = products.lo.lo + products.lo.hi + products.hi.lo + products.hi.hi;
#else
    const float8 products =
        as_float8(a << 16) * as_float8(b << 16) + as_float8(a & 0xffff0000) * as_float8(b & 0xffff0000);
    const float4 four = products.lo + products.hi;
#endif
    return (four.x + four.y) + (four.z + four.w);
}

INLINE void add_strip_products(unit_sum *sums, const whole_strip *whole, const halved_strip *halved) {
    UNROLL for (int i = 0; i < 8; i++) {
        sums[i] += sum_of_lines(whole->lines[i / 4 * 2 + i % 2], halved->lines[i / 2 % 2]);
    }
}
#endif
