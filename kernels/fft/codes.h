/* The vocabulary that the FFT planner and its kernels share; both C and OpenCL C.
 *
 * line     the elements along a transformed axis. Every kind rests on a forward complex transform, the core,
 *          whose elements are points.
 * format   how the core's points are read from the lines of an array, or written to them.
 * pass     one trip through device memory, in which each group transforms a tile of lines in local memory.
 * lanes    the neighbouring lines of a tile.
 * halved   a tile of which local memory holds one part, real or imaginary, and registers the other.
 * step     one round of butterflies over a tile, between barriers. An item is one butterfly.
 * digit    an index is written in mixed radix, with a digit for each pass and step; FFTW's iodim.
 * form     a quantity that is linear in the digits, such as an address. A digit has a weight in each form,
 *          as an iodim has an input and an output stride.
 * twiddle  the roots of unity between two steps; outer twiddles are those between two passes. */
#ifndef CN_FFT_CODES_H
#define CN_FFT_CODES_H

enum {
    FORM_TILE,        /* address in local memory */
    FORM_TWIDDLE,     /* column of a step's twiddle table */
    FORM_IN_LINE,     /* offset of the line in its array */
    FORM_IN_POSITION, /* of the point in its line */
    FORM_OUT_LINE,
    FORM_OUT_POSITION,
    FORM_IN_INDEX, /* the position, or its factor that a method for large primes transforms */
    FORM_OUT_INDEX,
    FORM_FILTER_LINE,
    FORM_FREQUENCY, /* in the middle of a convolution */
    FORM_ROW,       /* an outer twiddle has the exponent row * column */
    FORM_COLUMN,
    FORM_LANE_0, /* indices that the last tile may take past their end */
    FORM_LANE_1,
    FORM_COUNT
};

/* A digit in a quick plan's table: its length and its weights. */
enum { DIGIT_WORDS = 1 + FORM_COUNT };

/* Scratch is HELD between two axes, and WORK between the passes of one. */
enum { ARRAY_INPUT, ARRAY_OUTPUT, ARRAY_HELD, ARRAY_WORK, ARRAY_COUNT };

enum { STORAGE_INTERLEAVED, STORAGE_SPLIT, STORAGE_REAL };

/* How the complex points of the core transform relate to a line of data. */
enum {
    VIEW_COMPLEX,
    VIEW_REALS,      /* one sample a point */
    VIEW_REAL_PAIRS, /* two samples a point */
    VIEW_SPECTRUM,   /* the half spectrum of the samples */
    VIEW_QUARTER     /* cosine transform IV of even length */
};

/* How the samples of a real transform, or their spectrum, relate to a line of data. */
enum {
    SYMMETRY_NONE,
    SYMMETRY_EVEN,          /* cosine I */
    SYMMETRY_ODD,           /* sine I */
    SYMMETRY_SHIFTED,       /* II and III: even elements forwards, then odd ones backwards */
    SYMMETRY_SHIFTED_PADDED /* IV of odd length: the odd outputs of a II of twice the length */
};

/* What turns a cosine transform into a sine transform. */
enum { FLIP_NONE, FLIP_SIGNS, FLIP_ORDER };

/* Local memory serves this many bytes at once, if they lie in different banks. */
enum { BANK_BYTES = 128 };

/* A chain keeps the counters of each unit this many uints apart. */
enum { COUNTER_SPACING = 8 };

/* When something happens, relative to a transform. */
enum { NEVER, BEFORE, AFTER };

/* What a convolution multiplies by: the caller's array, or a table of the plan. */
enum { FILTER_NONE, FILTER_CALLER, FILTER_CALLER_CONJUGATE, FILTER_BLUESTEIN, FILTER_RADER };

#endif
