/* The types that are stored in fewer bits than they are computed in. Each NAME of runtime/types.c has a
 * clnum_from_NAME, which is exact, and a clnum_to_NAME, which rounds to nearest. CLNUM_LOAD_NAME converts a
 * vector in global memory. Reads no setting. */
static inline float clnum_from_f16(ushort bits) {
    return vload_half(0, (private half *)&bits);
}

static inline ushort clnum_to_f16(float value) {
    ushort bits;
    vstore_half_rte(value, 0, (private half *)&bits);
    return bits;
}

#define CLNUM_LOAD_f16(width, from) JOIN(vload_half, width)(0, (global const half *)(from))

static inline float clnum_from_bf16(ushort bits) {
    return as_float((uint)bits << 16);
}

static inline ushort clnum_to_bf16(float value) {
    const uint bits = as_uint(value);
    return isnan(value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

#define CLNUM_LOAD_bf16(width, from)                                                                         \
    JOIN(as_float, width)(JOIN(convert_uint, width)(JOIN(vload, width)(0, from)) << 16)
