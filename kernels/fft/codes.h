/* The vocabulary that the FFT planner and its kernels share; both C and OpenCL C. */
#ifndef CN_FFT_CODES_H
#define CN_FFT_CODES_H

/* Quantities that are linear in an element's digits. A line is the set of elements along the transformed
 * axis. */
enum {
    FORM_TILE,    /* address in local memory */
    FORM_TWIDDLE, /* column of a step's twiddle table */
    FORM_IN_LINE, /* offset of the line in its array */
    FORM_IN_POSITION,
    FORM_OUT_LINE,
    FORM_OUT_POSITION,
    FORM_IN_INDEX, /* the position, or its factor that a method for large primes transforms */
    FORM_OUT_INDEX,
    FORM_FILTER_LINE,
    FORM_FREQUENCY, /* in the middle of a convolution */
    FORM_TWIST_ROW, /* the twiddle between passes has the exponent row * column */
    FORM_TWIST_COLUMN,
    FORM_LANE_0, /* indices that the last tile may take past their end */
    FORM_LANE_1,
    FORM_COUNT
};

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

enum { NEVER, BEFORE, AFTER };

enum { FILTER_NONE, FILTER_CALLER, FILTER_CALLER_CONJUGATE, FILTER_BLUESTEIN, FILTER_RADER };

#endif
