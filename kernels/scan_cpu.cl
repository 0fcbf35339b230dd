/* Scans a tile of FAN^3 vectors on one core, for a built-in operator on one dense line.
 * The carry grows at three levels, which keeps sums accurate. */
#include "scan_job.cl"

#define FAN 8
#define WIDTH 16

typedef JOIN(LANE, WIDTH) vector;

typedef vector loose_vector __attribute__((aligned(sizeof(LANE))));

/* An output that is too large for the caches need not be read before it is written. */
#define STREAMING_BYTES (16 << 20)
#ifdef __x86_64__
#define STREAM __builtin_nontemporal_store
#define end_streaming __builtin_ia32_sfence
#else
#define STREAM(value, address) *(address) = (value)
#define end_streaming()
#endif

INLINE vector combine_lanes(vector a, vector b) {
    return COMBINED(a, b);
}

INLINE vector shifted_by_one(vector v, vector entering) {
    return (vector)(entering.s0, v.s012, v.s3456, v.s789abcde);
}

INLINE vector scan_lanes(vector v) {
    const vector none = (LANE)nothing();
    v = combine_lanes(shifted_by_one(v, none), v);
    v = combine_lanes((vector)(none.s01, v.s01, v.s2345, v.s6789abcd), v);
    v = combine_lanes((vector)(none.s0123, v.s0123, v.s456789ab), v);
    return combine_lanes((vector)(none.lo, v.lo), v);
}

/* Scans FAN whole vectors and returns their total in every lane. */
INLINE vector scan_vectors(const vector *values, vector *scanned, vector carry) {
    vector total = (LANE)nothing();
    if (!WRITES_EACH) {
        UNROLL for (int i = 0; i < FAN; i += 2) {
            total = combine_lanes(total, combine_lanes(values[i], values[i + 1]));
        }
        return scan_lanes(total).sf;
    }
    UNROLL for (int i = 0; i < FAN; i++) {
        const vector own = scan_lanes(values[i]), inclusive = combine_lanes(total, own);
        scanned[i] = combine_lanes(carry, EXCLUSIVE ? shifted_by_one(inclusive, total) : inclusive);
        total = combine_lanes(total, own.sf);
    }
    return total;
}

INLINE vector scan_block(global const LANE *input, global LANE *output, long count, vector carry,
                         bool streaming) {
    vector values[FAN], scanned[FAN];
    if (count >= FAN * WIDTH) {
        UNROLL for (int i = 0; i < FAN; i++) {
            values[i] = ((global const loose_vector *)input)[i];
            prefetch_line(input + i * WIDTH + 2048 / sizeof(LANE));
        }
        const vector total = scan_vectors(values, scanned, carry);
        UNROLL for (int i = 0; i < FAN; i++) {
            if (WRITES_EACH && streaming)
                STREAM(scanned[i], (global vector *)output + i);
            else if (WRITES_EACH)
                ((global loose_vector *)output)[i] = scanned[i];
        }
        return total;
    }
    union {
        vector vectors[FAN];
        LANE elements[FAN * WIDTH];
    } padded;
    for (int i = 0; i < FAN * WIDTH; i++)
        padded.elements[i] = i < count ? input[i] : nothing();
    const vector total = scan_vectors(padded.vectors, padded.vectors, carry);
    for (int i = 0; i < count && WRITES_EACH; i++)
        output[i] = padded.elements[i];
    return total;
}

KERNEL void scan(SCAN_ARGUMENTS) {
    if (!output)
        return;
    const long index = get_group_id(0);
    const vector carry = (LANE)(index > 0 && WRITES_EACH ? carries[carries_offset + index - 1] : nothing());
    const bool streaming =
        shape.length * sizeof(LANE) >= STREAMING_BYTES &&
        (size_t)(output + output_offset) % sizeof(vector) == 0 &&
        (global const void *)(input + input_offset) != (global const void *)(output + output_offset);
    vector outer = (LANE)nothing();
    long at = index * FAN * FAN * FAN * WIDTH;
    for (int i = 0; i < FAN && at < shape.length; i++) {
        vector inner = (LANE)nothing();
        for (int j = 0; j < FAN && at < shape.length; j++, at += FAN * WIDTH)
            inner = combine_lanes(inner,
                                  scan_block((global const LANE *)input + input_offset + at,
                                             (global LANE *)output + output_offset + at, shape.length - at,
                                             combine_lanes(carry, combine_lanes(outer, inner)), streaming));
        outer = combine_lanes(outer, inner);
    }
    end_streaming();
    if (!WRITES_EACH)
        output[output_offset + index] = outer.s0;
}
