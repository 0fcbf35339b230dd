/* Copies between two strided arrays, converting as NumPy's `astype` does.
 * For SIDE in FROM and TO, reads SIDE_PART (the type of a real part), SIDE_PARTS (2 if complex), SIDE_KIND,
 * SIDE_SWAPPED and SIDE_ALIGNED. Also reads DIVIDES. */
#define PLAIN 0
#define BOOL 1
#define FLOAT16 2
#define BFLOAT16 3

#if FROM_KIND == FLOAT16 || FROM_KIND == BFLOAT16
typedef float number;
#else
typedef FROM_PART number;
#endif

static number load(global const uchar *address) {
    FROM_PART part;
#if FROM_ALIGNED && !FROM_SWAPPED
    part = *(global const FROM_PART *)address;
#else
    for (size_t i = 0; i < sizeof part; i++)
        ((uchar *)&part)[i] = address[FROM_SWAPPED ? sizeof part - 1 - i : i];
#endif
#if FROM_KIND == FLOAT16
    return vload_half(0, (private half *)&part);
#elif FROM_KIND == BFLOAT16
    return as_float((uint)part << 16);
#else
    return part;
#endif
}

static void store(global uchar *address, number value) {
    TO_PART part;
#if TO_KIND == FLOAT16
    vstore_half_rte((real)value, 0, (private half *)&part);
#elif TO_KIND == BFLOAT16
    const uint bits = as_uint((float)value);
    part = isnan((float)value) ? 0x7fc0 : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#else
    part = (TO_PART)value;
#endif
#if TO_ALIGNED && !TO_SWAPPED
    *(global TO_PART *)address = part;
#else
    for (size_t i = 0; i < sizeof part; i++)
        address[TO_SWAPPED ? sizeof part - 1 - i : i] = ((uchar *)&part)[i];
#endif
}

/* `table` holds the numbers of elements and of loops, the divisor and the addend. Then come the loops,
 * fastest first: each has its length, its two strides in bytes, and its step in `height`, the distance above
 * the diagonal. What lies above that becomes zero. */
kernel void copy(global const uchar *source, long from, global uchar *target, long to, constant long *table) {
    ulong rest = get_global_id(0);
    if (rest >= (ulong)table[0])
        return;
    constant long *loop = table + 4;
    long height = 0;
    for (long i = 1; i < table[1]; i++, loop += 4) {
        const ulong outer = rest / loop[0];
        const long index = rest - outer * loop[0];
        from += index * loop[1];
        to += index * loop[2];
        height += index * loop[3];
        rest = outer;
    }
    source += from + (long)rest * loop[1];
    target += to + (long)rest * loop[2];

    number re = load(source), im = FROM_PARTS == 2 ? load(source + sizeof(FROM_PART)) : 0;
#if DIVIDES
    re /= table[2];
    im /= FROM_PARTS == 2 ? table[2] : 1;
#endif
    if (table[3])
        re += table[3];
    if (height + (long)rest * loop[3] > 0)
        re = im = 0;
    store(target, TO_KIND == BOOL ? re != 0 || im != 0 : re);
    if (TO_PARTS == 2)
        store(target + sizeof(TO_PART), im);
}
