/* The stages, passes, steps and chains of an FFT plan. fft/codes.h defines the words. */
#ifndef CN_FFT_PASS_H
#define CN_FFT_PASS_H

#include "fft/problem.h"
#include "runtime/util.h"

constexpr size_t CN_MAX_TILE_AXES = 4;
constexpr size_t CN_MAX_TILE_DIGITS = 20;
constexpr size_t CN_MAX_FFT_STEPS = 24;
constexpr size_t CN_MAX_CHAIN = 5;
constexpr size_t CN_MAX_AXIS_PASSES = 8;
constexpr size_t CN_MAX_LOOPS = CN_MAX_DIMENSIONS + CN_MAX_AXIS_PASSES + 2 * CN_MAX_CHAIN;

/* What happens to a line between reading and writing, in this order. */
typedef struct cn_line_work {
    bool c2r_pre, conjugate_in;
    bool convolve; /* transform, multiply by the filter, and transform again; with `r2c_post`, through real
                      spectra */
    bool r2c_post, conjugate_out;
    int filter;         /* without `convolve`, it multiplies the output */
    size_t write_limit; /* positions; 0 for all */
    int fold;           /* whether real data that are not taken in pairs enter (BEFORE) or leave (AFTER) */
} cn_line_work;

/* The transform of one axis, and of further complex axes that share its tile. */
typedef struct cn_stage {
    size_t lengths[CN_MAX_DIMENSIONS]; /* of the first axis, the points of the core transform */
    size_t axis_count, axes[CN_MAX_TILE_AXES];
    cn_side in, out, filter;
    cn_line_work work;
    unsigned piece; /* not 0 if the stage covers only part of the batch */
} cn_stage;

/* A loop, and what one turn of it adds to each form. */
typedef struct cn_digit {
    size_t length;
    unsigned id;  /* equal in two passes for the same index of the data */
    size_t block; /* a loop over tiles advances that index by this much */
    ptrdiff_t weights[FORM_COUNT];
} cn_digit;

typedef struct cn_digits {
    size_t count;
    cn_digit of[CN_MAX_LOOPS];
} cn_digits;

/* Indices of a tile's digits. CN_FLAT stands for the whole first axis, by position. */
constexpr size_t CN_FLAT = CN_MAX_TILE_DIGITS;
constexpr size_t CN_NO_DIGIT = CN_FLAT + 1;

typedef struct cn_fft_step {
    cn_step_settings settings;
    size_t across;      /* the digit that the butterflies run along */
    size_t flat_length; /* 0 unless the step uses CN_FLAT */
    size_t run;         /* of a move that transposes vectors: the items that are neighbours in its array */
    bool free_order;    /* no array prescribes the order of its items */
    bool folded;        /* it works on a half spectrum, and sees part of the folded digit */
    size_t count;
    unsigned char order[CN_MAX_TILE_DIGITS]; /* the digits of an item, fastest first */
} cn_fft_step;

typedef struct cn_pass {
    /* What it does. */
    cn_line_format in, out;
    ptrdiff_t origins[ARRAY_COUNT], filter_origin;
    unsigned piece, work_owner;
    cn_line_work work;
    int outer_twiddle;          /* NEVER, BEFORE or AFTER */
    size_t chirp_in, chirp_out; /* the length that Bluestein's method transforms */
    bool pairs_only;            /* it is one pair step, for a line that takes several passes */
    size_t axis_count;
    cn_digit axes[CN_MAX_TILE_AXES];
    cn_digits loops; /* the other dimensions; once the tile is chosen, the loops over tiles */
    /* How. The digits of the first axis come first, least significant first. */
    cn_pass_settings settings;
    size_t lane_count;
    cn_digit lanes[2];
    cn_digit vector; /* on a CPU, the lines that share a point of the tile; its length is otherwise 0 */
    cn_digit line;   /* the first axis, before Rader's method splits it into a prime and its cofactor */
    size_t digit_count, first_digits[CN_MAX_TILE_AXES + 1]; /* of each axis, and of the lanes */
    size_t folded_digit, folded_length;
    cn_digit digits[CN_MAX_TILE_DIGITS];
    size_t owners[CN_MAX_TILE_DIGITS]; /* an axis, or axis_count plus a lane */
    size_t step_count;
    cn_fft_step steps[CN_MAX_FFT_STEPS];
    size_t tile_points; /* padding included */
    bool halved;
} cn_pass;

static inline size_t cn_vector_lanes(const cn_pass *pass) {
    return cn_max(1, pass->vector.length);
}

static inline bool cn_uses_rader(const cn_pass *pass) {
    return pass->settings.prime;
}

static inline bool cn_rader_has_cofactor(const cn_pass *pass) {
    return cn_uses_rader(pass) && pass->axis_count > 1;
}

/* What a work-item takes in all its rounds of a step. */
static inline size_t cn_points_of_thread(const cn_step_settings *step, size_t threads) {
    return cn_divide_up((size_t)step->items, threads) * (size_t)(step->radix ? step->radix : 2);
}

/* The axes of the problem in a tile. */
static inline size_t cn_pass_planes(const cn_pass *pass) {
    return pass->axis_count - cn_rader_has_cofactor(pass);
}

/* For the last term of a half spectrum, or the first point under Rader's method. */
static inline bool cn_has_spare_slot(const cn_pass *pass) {
    return pass->work.c2r_pre || pass->work.r2c_post || cn_uses_rader(pass);
}

/* Whether it convolves for the caller, and not for a large prime. */
static inline bool cn_has_callers_filter(const cn_pass *pass) {
    return pass->work.convolve && pass->settings.filter < FILTER_BLUESTEIN;
}

static inline bool cn_is_real_convolution(const cn_pass *pass) {
    return cn_has_callers_filter(pass) && pass->work.r2c_post;
}

/* Passes that run in one launch. Each has `members` tiles in each of the `units` that they all share. */
typedef struct cn_chain {
    cn_pass *passes;
    size_t count;
    size_t shared_loops; /* the first loops of each pass, which count the units */
    size_t units, members[CN_MAX_CHAIN], most_members, lag;
    size_t threads, tile_points, registers;
    bool prefetching;
} cn_chain;

/* Of all kernels, these need the most registers beside their points. */
static inline bool cn_is_bluestein_chain(const cn_chain *chain) {
    for (size_t i = 0; i < chain->count; i++)
        if (chain->passes[i].settings.filter == FILTER_BLUESTEIN)
            return chain->count > 1;
    return false;
}

#endif
