/* Arithmetic on the four bytes of a word. */

/* `sum` plus the products of the bytes, without signs. */
INLINE uint add_byte_products(uint a, uint b, uint sum) {
#if CLNUM_PTX
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
    return sum;
#else
    const uint4 products = convert_uint4(as_uchar4(a)) * convert_uint4(as_uchar4(b));
    return sum + products.x + products.y + products.z + products.w;
#endif
}

INLINE uint low_bytes(const uint *words) {
#if CLNUM_PTX
    uint all;
    asm("{.reg .b32 l, h; prmt.b32 l, %1, %2, 0x40; prmt.b32 h, %3, %4, 0x40; prmt.b32 %0, l, h, 0x5410;}"
        : "=r"(all)
        : "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3]));
    return all;
#else
    return as_uint((uchar4)((uchar)words[0], (uchar)words[1], (uchar)words[2], (uchar)words[3]));
#endif
}

/* The low bytes of 16 words. */
INLINE uint4 chunk_of_bytes(const uint *words) {
    return (uint4)(low_bytes(words), low_bytes(words + 4), low_bytes(words + 8), low_bytes(words + 12));
}
