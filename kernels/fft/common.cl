/* What every FFT kernel needs before its butterflies and passes: the job, the loop of a step, and products
 * with roots of unity. Reads THREADS, PASSES, QUICK and VECTOR_LANES; src/fft/settings.h explains the
 * settings of passes and steps. */
#include "arch/cache_hints.cl"
#include "arch/fresh_index.cl"
#include "fft/codes.h"
#include "fft/point.cl"
#include "fft/tile.cl"

typedef struct fft_array {
    global real *buffer;
    long offset; /* in elements */
} fft_array;

typedef struct fft_place {
    long of[FORM_COUNT];
} fft_place;

typedef struct fft_job {
    fft_array arrays[ARRAY_COUNT], input_imaginary, output_imaginary;
    global const real2 *tables, *filter;
    global void *hook_data;
    real scale;
    local tile_slot *tile;
    uint unit, member; /* which tile of the pass this is */
    /* Of a quick plan: its settings, and the place of the tile. */
    global const long *pass, *step;
    fft_place origin;
} fft_job;

/* A kernel may hold several passes, each with its own copy of these functions. */
#define OF_PASS(name) JOIN(clnum_##name, PASS)
#define read_complex OF_PASS(read_complex_)
#define read_real OF_PASS(read_real_)
#define read_sample OF_PASS(read_sample_)
#define read_spectrum OF_PASS(read_spectrum_)
#define read_point OF_PASS(read_point_)
#define write_complex OF_PASS(write_complex_)
#define write_real OF_PASS(write_real_)
#define write_sample OF_PASS(write_sample_)
#define write_sample_pair OF_PASS(write_sample_pair_)
#define write_spectrum OF_PASS(write_spectrum_)
#define write_point OF_PASS(write_point_)
#define fetch_input OF_PASS(fetch_input_)
#define fetch_output OF_PASS(fetch_output_)

#if CLNUM_DOUBLE
#define SQRT_TWO M_SQRT2
#else
#define SQRT_TWO M_SQRT2_F
#endif

/* A launch without work passes all barriers: PoCL 3 miscompiles some that follow an early return. */
#define IDLES_IN_STEPS (!CLNUM_PTX && THREADS > 1 && PASSES == 1 && !QUICK)

/* CPU compilers take minutes over all of a quick kernel's steps in one function. */
#if CLNUM_CPU && QUICK
#define STEP_FUNCTION static __attribute__((noinline))
#else
#define STEP_FUNCTION INLINE
#endif

/* Whether a place lies in lanes that the last tile has taken past their end. */
#define IS_BEYOND(place)                                                                                     \
    ((LANES_0 && (place).of[FORM_LANE_0] >= LANES_0) || (LANES_1 && (place).of[FORM_LANE_1] >= LANES_1))

/* A step works through its ITEMS in rounds of THREADS. In the round that begins at `first`, this declares the
 * work-item's `item` and the `place` of that item's first point, or skips the round if there is no such item.
 *
 * The last tile may also have lanes beyond the end of the data. Skipping those takes a branch, behind which a
 * round's loads wait for the round before. A step that only fills the tile may do an item twice, so there
 * REPEATS is set, and such lanes do item 0 instead. */
#define TAKE_ITEM                                                                                            \
    uint item = first + thread;                                                                              \
    if ((ITEMS % THREADS && first + THREADS > ITEMS && item >= ITEMS) || (IDLES_IN_STEPS && !job->tables))   \
        continue;                                                                                            \
    if (REPEATS) {                                                                                           \
        const fft_place wanted = PLACE;                                                                      \
        item = IS_BEYOND(wanted) ? 0 : item;                                                                 \
    }                                                                                                        \
    const fft_place place = PLACE;                                                                           \
    if (!REPEATS && IS_BEYOND(place))                                                                        \
    continue

/* Declares the `thread` of a step. In a chain, a whole tile may lie beyond the end. */
#if CLNUM_CPU
#define BEGIN_STEP const uint thread = 0
#else
#define BEGIN_STEP                                                                                           \
    if (REPEATS && PASSES > 1) {                                                                             \
        const uint item = 0;                                                                                 \
        const fft_place origin = PLACE;                                                                      \
        if (IS_BEYOND(origin))                                                                               \
            return;                                                                                          \
    }                                                                                                        \
    const uint thread = fresh_thread_index()
#endif

/* In place, a later step overwrites what an earlier one read from its array. */
INLINE void end_step(void) {
#if THREADS > 1
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

/* No dynamic index, which would keep the job out of registers. */
INLINE fft_array array_of(const fft_job *job, int array) {
    return array == ARRAY_INPUT    ? job->arrays[ARRAY_INPUT]
           : array == ARRAY_OUTPUT ? job->arrays[ARRAY_OUTPUT]
           : array == ARRAY_HELD   ? job->arrays[ARRAY_HELD]
                                   : job->arrays[ARRAY_WORK];
}

INLINE global real *real_at(fft_array array, long index) {
    return array.buffer + array.offset + index;
}

INLINE global real2 *complex_at(fft_array array, long index) {
    return (global real2 *)array.buffer + array.offset + index;
}

/* Entry k of a table of roots of unity. A long one is stored as 2^bits fine steps, less one, then coarse
 * steps. */
INLINE real2 root_of_unity(global const real2 *table, int bits, long k) {
    if (bits == 0)
        return table[k];
    const real2 coarse = table[(1 << bits) + (uint)(k >> bits)];
    return coarse + complex_product(coarse, table[(uint)k & ((1 << bits) - 1)]);
}

/* Whether term n of a spectrum that is folded by `radix` stands for its mirror image too. */
INLINE bool stands_for_two(long n, long period, uint radix) {
    const uint digit = period >> 32 ? n % max(1u, radix) : (uint)n % max(1u, radix);
    return digit != 0 && 2 * digit != radix;
}

/* Multiplies v[r] by w^r, and by `base` if `based`. The rows of `powers` hold w, w^2, w^3, w^4, w^8, w^12...:
 * a product costs less than a load, and a single one keeps the error low. Neighbouring lanes' powers lie
 * `beside` apart. */
INLINE void rotate_points(point *v, int radix, global const real2 *powers, long row, long beside, int live,
                          bool based, point base) {
    const int lane = 0;
    point low[4], high;
    low[0] = base;
    UNROLL for (int r = 1; r < 4; r++) {
        if (r >= radix)
            continue;
        GATHER(low[r], powers[(r - 1) * row + lane * beside]);
        if (based)
            low[r] = point_product(base, low[r]);
    }
    UNROLL for (int r = 0; r < radix; r++) {
        const bool has_low = based || r % 4;
        if (r >= 4 && r % 4 == 0)
            GATHER(high, powers[(2 + r / 4) * row + lane * beside]);
        if (r >= 4)
            v[r] = point_product(v[r], has_low ? point_product(high, low[r % 4]) : high);
        else if (has_low)
            v[r] = point_product(v[r], low[r]);
    }
}

/* The twiddles within a pass. Vectors have one for all lanes, and a row for every power. */
INLINE void twiddle_points(point *v, int radix, global const real2 *powers, long row) {
    if (VECTOR_LANES == 1)
        rotate_points(v, radix, powers, row, 0, 1, false, 0);
    UNROLL for (int r = 1; r < (VECTOR_LANES > 1 ? radix : 0); r++) {
        v[r] = point_product(v[r], spread(powers[(r - 1) * row]));
    }
}

/* Multiplies by an entry of a table, or by its conjugate. */
INLINE point times_entry(point value, global const real2 *entry, long beside, int live, bool conjugated) {
    const int lane = 0;
    point factor;
    if (beside)
        GATHER(factor, entry[lane * beside]);
    else
        factor = spread(*entry);
    return point_product(value, conjugated ? point_conjugate(factor) : factor);
}

#include "fft/bluestein.cl"
#include "fft/rader.cl"
