/* What butterflies work on: one complex number or, on a CPU, the same position of VECTOR_LANES lines, with
 * all the real parts before the imaginary ones. GATHER and SCATTER evaluate an expression for each `lane`, of
 * which `live` exist. Also reads LANE_WEIGHTS and LANES_0. */
#if VECTOR_LANES == 1
typedef real2 point;
#define point_fma fast_fma
#define point_product complex_product
#define point_conjugate conjugate
#define point_times_minus_i times_minus_i
#define spread(value) (value)
#define without_imaginary(a, lanes) ((real2)((a).x, 0))
#define BESIDE(form) 0L
#define GATHER(to, expression) to = (expression)
#define SCATTER(from, statement)                                                                             \
    do {                                                                                                     \
        const real2 value = from;                                                                            \
        statement;                                                                                           \
    } while (0)
#else
typedef real point __attribute__((ext_vector_type(2 * VECTOR_LANES)));

#define WIDTH VECTOR_LANES
#define UNIT 1
#include "arch/cpu_vector.cl"
#define SQUARE_POINTS (SQUARE / 2)
#define LINE_SQUARES (sizeof(vector) == 32 || sizeof(vector) == 16 ? 64 / (int)sizeof(vector) : 1)

INLINE point point_fma(point a, point b, point c) {
    return (point)(fma(a.lo, b.lo, c.lo), fma(a.hi, b.hi, c.hi));
}

INLINE point point_product(point a, point b) {
    return (point)(fma(a.lo, b.lo, -(a.hi * b.hi)), fma(a.lo, b.hi, a.hi * b.lo));
}

INLINE point point_conjugate(point a) {
    return (point)(a.lo, -a.hi);
}

INLINE point point_times_minus_i(point a) {
    return (point)(a.hi, -a.lo);
}

INLINE point spread(real2 value) {
    return (point)((vector)value.x, (vector)value.y);
}

/* In the first `lanes`. */
INLINE point without_imaginary(point a, int lanes) {
    UNROLL for (int lane = 0; lane < lanes; lane++) {
        a[VECTOR_LANES + lane] = 0;
    }
    return a;
}

typedef union interleaved {
    point all;
    real2 of[VECTOR_LANES];
} interleaved;

/* A lane that does not exist repeats the last one that does. */
#define GATHER(to, expression)                                                                               \
    do {                                                                                                     \
        interleaved lanes;                                                                                   \
        if (live == VECTOR_LANES) {                                                                          \
            UNROLL for (int lane = 0; lane < VECTOR_LANES; lane++) {                                         \
                lanes.of[lane] = (expression);                                                               \
            }                                                                                                \
            to = (point)(lanes.all.even, lanes.all.odd);                                                     \
        } else {                                                                                             \
            interleaved some;                                                                                \
            ROLLED for (int slot = 0; slot < VECTOR_LANES; slot++) {                                         \
                const int lane = min(slot, live - 1);                                                        \
                some.of[slot] = (expression);                                                                \
            }                                                                                                \
            to = (point)(some.all.even, some.all.odd);                                                       \
        }                                                                                                    \
    } while (0)

#define SCATTER(from, statement)                                                                             \
    do {                                                                                                     \
        point mixed;                                                                                         \
        mixed.even = (from).lo;                                                                              \
        mixed.odd = (from).hi;                                                                               \
        if (live == VECTOR_LANES) {                                                                          \
            const interleaved lanes = {mixed};                                                               \
            UNROLL for (int lane = 0; lane < VECTOR_LANES; lane++) {                                         \
                const real2 value = lanes.of[lane];                                                          \
                statement;                                                                                   \
            }                                                                                                \
        } else {                                                                                             \
            const interleaved some = {mixed};                                                                \
            ROLLED for (int lane = 0; lane < live; lane++) {                                                 \
                const real2 value = some.of[lane];                                                           \
                statement;                                                                                   \
            }                                                                                                \
        }                                                                                                    \
    } while (0)

/* The weight of a lane in a form. */
#define BESIDE(form) ((const fft_place)LANE_WEIGHTS).of[form]
#endif

#define LIVE_AT(place)                                                                                       \
    (VECTOR_LANES > 1 && LANES_0 ? min(LANES_0 - (place).of[FORM_LANE_0], (long)VECTOR_LANES) : VECTOR_LANES)
