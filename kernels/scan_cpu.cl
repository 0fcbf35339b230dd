/* Scans a tile of FAN^3 vectors on one core. The carry grows at three levels, which keeps sums accurate. */
#define FAN 8
#define WIDTH 16

typedef JOIN(CLNUM_ELEMENT, WIDTH) vector;

INLINE vector combine_lanes(vector a, vector b) {
    return COMBINED(a, b);
}

INLINE vector shifted_by_one(vector v, vector entering) {
    return (vector)(entering.s0, v.s012, v.s3456, v.s789abcde);
}

INLINE vector scan_lanes(vector v) {
    const vector none = identity();
    v = combine_lanes(shifted_by_one(v, none), v);
    v = combine_lanes((vector)(none.s01, v.s01, v.s2345, v.s6789abcd), v);
    v = combine_lanes((vector)(none.s0123, v.s0123, v.s456789ab), v);
    return combine_lanes((vector)(none.lo, v.lo), v);
}

/* Scans FAN whole vectors and returns their total in every lane. */
INLINE vector scan_vectors(const vector *values, vector *scanned, vector carry) {
    vector total = identity();
    UNROLL for (int i = 0; i < FAN; i++) {
        const vector inclusive = combine_lanes(total, scan_lanes(values[i]));
        scanned[i] = combine_lanes(carry, EXCLUSIVE ? shifted_by_one(inclusive, total) : inclusive);
        total = inclusive.sf;
    }
    return total;
}

INLINE vector scan_block(global const element *input, global element *output, long count, vector carry) {
    vector values[FAN], scanned[FAN];
    if (count >= FAN * WIDTH) {
        UNROLL for (int i = 0; i < FAN; i++) {
            values[i] = vload16(i, input);
        }
        const vector total = scan_vectors(values, scanned, carry);
        UNROLL for (int i = 0; i < FAN; i++) {
            if (!ONLY_TOTALS)
                vstore16(scanned[i], i, output);
        }
        return total;
    }
    union {
        vector vectors[FAN];
        element elements[FAN * WIDTH];
    } padded;
    for (int i = 0; i < FAN * WIDTH; i++)
        padded.elements[i] = i < count ? input[i] : identity();
    const vector total = scan_vectors(padded.vectors, padded.vectors, carry);
    for (int i = 0; i < count && !ONLY_TOTALS; i++)
        output[i] = padded.elements[i];
    return total;
}

KERNEL void scan(global const element *input, long input_offset, global element *output, long output_offset,
                 global const accumulator *carries, long carries_offset, global uint *state, uint launch,
                 long length) {
    if (!output)
        return;
    const long index = get_group_id(0);
    const vector carry = index > 0 && !ONLY_TOTALS ? carries[carries_offset + index - 1] : identity();
    vector outer = identity();
    long at = index * FAN * FAN * FAN * WIDTH;
    for (int i = 0; i < FAN && at < length; i++) {
        vector inner = identity();
        for (int j = 0; j < FAN && at < length; j++, at += FAN * WIDTH)
            inner = combine_lanes(inner,
                                  scan_block(input + input_offset + at, output + output_offset + at,
                                             length - at, combine_lanes(carry, combine_lanes(outer, inner))));
        outer = combine_lanes(outer, inner);
    }
    if (ONLY_TOTALS)
        output[output_offset + index] = outer.s0;
    else if (EXCLUSIVE && index == 0)
        output[output_offset] = finish(identity(), true);
}
