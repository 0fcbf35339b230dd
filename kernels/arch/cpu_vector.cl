/* A CPU's vectors of WIDTH reals, and the transposition of a square of them whose entries are UNIT reals. */
#include "arch/streaming.cl"

typedef real vector __attribute__((ext_vector_type(WIDTH), may_alias));
typedef vector loose_vector __attribute__((aligned(sizeof(real))));

#define SQUARE (WIDTH / UNIT)

#define LIST_2(f, first, ...) f(first, __VA_ARGS__), f(first + 1, __VA_ARGS__)
#define LIST_4(f, first, ...) LIST_2(f, first, __VA_ARGS__), LIST_2(f, first + 2, __VA_ARGS__)
#define LIST_8(f, first, ...) LIST_4(f, first, __VA_ARGS__), LIST_4(f, first + 4, __VA_ARGS__)
#define LIST_16(f, first, ...) LIST_8(f, first, __VA_ARGS__), LIST_8(f, first + 8, __VA_ARGS__)

/* Within each `span` of lanes, takes a `unit` from a and from b in turn, out of their lower or upper half. */
#define ZIPPED_LANE(lane, unit, span, upper)                                                                 \
    (((lane) / (unit) % 2 * WIDTH + (lane) / (span) * (span) + (upper) * (span) / 2 +                        \
      (lane) % (span) / (2 * (unit)) * (unit) + (lane) % (unit)) %                                           \
     (2 * WIDTH))
#define ZIP(a, b, ...) __builtin_shufflevector(a, b, JOIN(LIST_, WIDTH)(ZIPPED_LANE, 0, __VA_ARGS__))

/* Shuffles are cheapest within 16 bytes. */
#define SPAN_LANES (WIDTH * sizeof(real) < 16 ? WIDTH : 16 / (int)sizeof(real))
#define SPAN_UNITS (SPAN_LANES / UNIT)

#define EXCHANGE_BLOCKS(rows, lanes)                                                                         \
    UNROLL for (int i = 0; i < ((lanes) < WIDTH ? SQUARE : 0); i++) {                                        \
        if (i & (lanes) / UNIT)                                                                              \
            continue;                                                                                        \
        const vector a = rows[i], b = rows[i + (lanes) / UNIT];                                              \
        rows[i] = ZIP(a, b, lanes, 2 * (lanes), 0);                                                          \
        rows[i + (lanes) / UNIT] = ZIP(a, b, lanes, 2 * (lanes), 1);                                         \
    }

INLINE void transpose(vector rows[SQUARE]) {
    EXCHANGE_BLOCKS(rows, 2 * SPAN_LANES)
    EXCHANGE_BLOCKS(rows, SPAN_LANES)
    UNROLL for (int done = 1; done < SPAN_UNITS; done *= 2) {
        vector zipped[SQUARE];
        UNROLL for (int i = 0; i < SQUARE; i += 2) {
            const int from = i - i % SPAN_UNITS / 2;
            zipped[i] = ZIP(rows[from], rows[from + SPAN_UNITS / 2], UNIT, SPAN_LANES, 0);
            zipped[i + 1] = ZIP(rows[from], rows[from + SPAN_UNITS / 2], UNIT, SPAN_LANES, 1);
        }
        UNROLL for (int i = 0; i < SQUARE; i++) {
            rows[i] = zipped[i];
        }
    }
}

INLINE vector load_vector(global const void *address) {
    return *(global const loose_vector *)address;
}

INLINE void store_vector(global void *address, vector value) {
    *(global loose_vector *)address = value;
}
