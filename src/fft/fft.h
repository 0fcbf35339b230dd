/* The FFT planner. A problem becomes stages, one for each axis; a stage becomes passes through device memory;
 * a pass becomes steps on a tile in local memory; and runs of passes become launches. doc/architecture.md has
 * the ideas. */
#ifndef CN_FFT_H
#define CN_FFT_H

#include "fft/codes.h"
#include "fft/factor.h"
#include "fft/tables.h"
#include "runtime/plan.h"

/* Operands after CN_INPUT and CN_OUTPUT. */
enum { CN_INPUT_IMAGINARY = 2, CN_OUTPUT_IMAGINARY, CN_FILTER, CN_HOOK_DATA };

enum {
    CN_MAX_TILE_AXES = 4,
    CN_MAX_CHAIN = 5,
    CN_MAX_AXIS_PASSES = 8, /* factors of one axis */
    CN_MAX_LOOPS = CN_MAX_DIMENSIONS + CN_MAX_AXIS_PASSES + 2 * CN_MAX_CHAIN,
    CN_MAX_TILE_DIGITS = 20,
    CN_MAX_FFT_STEPS = 24
};

/* How a kernel reads or writes lines of an array; fft/read.cl explains the settings. */
typedef struct cn_line_format {
    ptrdiff_t array, storage, view, symmetry, flip;
    ptrdiff_t stride, length, stored, period, fold;
    ptrdiff_t roots, root_bits;
    ptrdiff_t outermost, weighted_ends, scaled, streaming, shift;
} cn_line_format;

/* An array with a stride for each of the problem's dimensions. */
typedef struct cn_side {
    cn_line_format format;
    ptrdiff_t strides[CN_MAX_DIMENSIONS];
    ptrdiff_t origin; /* of the piece being worked on */
} cn_side;

/* A checked descriptor. Its dimensions are the transformed axes, slowest first, then the batch. */
typedef struct cn_fft_problem {
    const clnum_fft_desc *desc;
    clnum_type precision;
    size_t rank, dimensions;
    size_t lengths[CN_MAX_DIMENSIONS]; /* of the transform */
    size_t input_lengths[CN_MAX_DIMENSIONS], output_lengths[CN_MAX_DIMENSIONS],
        filter_lengths[CN_MAX_DIMENSIONS];
    clnum_fft_kind kinds[CLNUM_MAX_RANK];
    cn_side input, output, filter;
    int filtering; /* FILTER_NONE, or how a convolution applies its filter */
    double scale;
    bool is_empty; /* the batch has no items */
} cn_fft_problem;

/* What happens to a line between its two formats, in this order. */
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

/* fft/step.cl and fft/pair_step.cl read these. A step has radix 0 if it is a pair step. */
typedef struct cn_step_settings {
    ptrdiff_t radix, items, from_array, to_array, inputs, outputs, write_limit;
    ptrdiff_t conjugate_in, chirp_in, outer_twiddle, outer_twiddles, twiddle, twiddles, span, convolve;
    ptrdiff_t chirp_out, conjugate_out, output_filter, permuted, c2r_pre, r2c_post;
} cn_step_settings;

typedef struct cn_pass_settings {
    ptrdiff_t lanes[2], half, roots, root_bits, columns, chirp;
    ptrdiff_t filter, filter_table, filter_stride, prime, rader_order, spare_slot;
} cn_pass_settings;

/* Indices of a tile's digits. CN_FLAT stands for the whole first axis, by position. */
enum { CN_FLAT = CN_MAX_TILE_DIGITS, CN_NO_DIGIT };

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
    int outer_twiddle;
    size_t chirp_in, chirp_out; /* the length that Bluestein's method transforms */
    bool pairs_only;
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
} cn_pass;

static inline size_t cn_vector_lanes(const cn_pass *pass) {
    return cn_max(1, pass->vector.length);
}

/* The planner's parameters; doc/fft.md lists them. */
typedef struct cn_fft_tuning {
    size_t tile, chained_tile, largest_tile, threads, registers, run, planes, rader, fold, chain, lag, piece,
        vector, prefetch, stream;
} cn_fft_tuning;

typedef struct cn_fft_planner {
    const cn_target *target;
    cn_schedule *schedule;
    cn_fft_problem problem;
    cn_fft_tuning tuning;
    cn_radix_rules radix_rules;
    bool quick;
    size_t point_bytes;
    cn_fft_tables tables;
    size_t scratch_bytes[ARRAY_COUNT];
    unsigned next_id;
    size_t pass_count;
    cn_pass *passes;
} cn_fft_planner;

/* Whether the plan has butterflies for all the factors of `length`. */
static inline bool cn_fft_is_smooth(const cn_fft_planner *planner, size_t length) {
    return cn_is_smooth(length, planner->radix_rules.largest_prime);
}

/* Which sets of arguments the plan's kernels take. */
static inline bool cn_fft_uses_scratch(const cn_fft_planner *planner) {
    return planner->quick || planner->schedule->scratch_bytes;
}

static inline bool cn_fft_uses_further_arrays(const cn_fft_planner *planner) {
    return planner->quick || planner->schedule->operand_count > CN_OUTPUT + 1;
}

/* The cn_planner of transforms, for a clnum_fft_desc, and of convolutions, for a clnum_convolution_desc. */
cn_planner cn_plan_fft, cn_plan_convolution;

/* Their work, on a planner that has only its target and schedule. It keeps the passes until it is freed. */
clnum_status cn_fft_plan_passes(cn_fft_planner *planner, const clnum_fft_desc *desc,
                                const clnum_convolution_desc *convolution);
void cn_fft_planner_free(cn_fft_planner *planner);

/* problem.c: checks the descriptor, and fills a zeroed problem. `convolution` may be NULL. */
clnum_status cn_fft_read_problem(cn_fft_problem *problem, const clnum_fft_desc *desc,
                                 const clnum_convolution_desc *convolution);

/* operands.c */
clnum_status cn_fft_declare_operands(cn_fft_planner *planner);

extern const char *const cn_fft_kind_names[CLNUM_DST4 + 1];

/* The period of the samples whose transform gives `kind` at this length. */
size_t cn_fft_period(clnum_fft_kind kind, size_t length);

/* parameters.c: sets the tuning and the radix rules, once the problem is read. */
clnum_status cn_fft_choose_tuning(cn_fft_planner *planner, const clnum_plan_options *options);

/* stages.c: appends the passes of the whole problem. */
clnum_status cn_fft_add_stages(cn_fft_planner *planner);

/* The same real transform, on a core of the whole length. */
cn_stage cn_stage_without_pairs(cn_stage stage);

/* A dense array in scratch, whose dimensions are in the order of those of `like`. */
cn_side cn_fft_scratch_side(cn_fft_planner *planner, int array, const size_t *lengths, const cn_side *like,
                            bool real);

/* passes.c */
clnum_status cn_fft_add_passes(cn_fft_planner *planner, const cn_stage *stage);

/* primes.c: the prime factor of `length` that Rader's method can take, leaving a smooth cofactor, or 0; and
 * the length to which Bluestein's method pads. */
size_t cn_rader_prime(const cn_fft_planner *planner, size_t length);
size_t cn_bluestein_length(const cn_fft_planner *planner, size_t length);

/* Makes the pass the middle of Bluestein's method for `length` points, padded to `padded`. */
void cn_pass_use_bluestein(cn_fft_planner *planner, cn_pass *pass, size_t length, size_t padded);

/* Makes the pass do all of Bluestein's method on its first axis, padded to `padded`. */
void cn_pass_pad_axis(cn_fft_planner *planner, cn_pass *pass, size_t padded);

/* Gives the pass a method for its first axis, if that is not smooth. */
void cn_pass_meet_primes(cn_fft_planner *planner, cn_pass *pass);

/* cost.c: times in a common, rough unit; infinite for what does not fit. */
double cn_fft_pass_cost(const cn_fft_planner *planner, size_t points, bool strided, size_t total_points,
                        size_t *lanes);
double cn_fft_one_pass_cost(const cn_fft_planner *planner, const cn_stage *stage, size_t core_length);
double cn_fft_following_cost(const cn_fft_planner *planner, double cost, size_t passes);
bool cn_stage_is_strided(const cn_fft_planner *planner, const cn_stage *stage);
size_t cn_stage_points(const cn_fft_planner *planner, const cn_stage *stage);

/* The factors of `length`, one for each pass, that cost least. */
cn_factors cn_fft_choose_passes(const cn_fft_planner *planner, const cn_stage *stage, size_t length,
                                bool convolve, double *cost);

/* tile.c: chooses the lanes, for a tile of about `points`, and turns the other dimensions into loops over
 * tiles. */
size_t cn_pass_least_points(const cn_fft_planner *planner, const cn_pass *pass);
void cn_pass_choose_tile(cn_fft_planner *planner, cn_pass *pass, size_t points);

/* The bytes from one element to the next along `digit`, in the input or output. The pitch is their magnitude,
 * where 0 counts as far apart. */
ptrdiff_t cn_pass_distance(const cn_fft_planner *planner, const cn_pass *pass, const cn_digit *digit,
                           bool output);
size_t cn_pass_pitch(const cn_fft_planner *planner, const cn_pass *pass, const cn_digit *digit, bool output);
size_t cn_digits_product(const cn_digits *digits);

/* steps.c */
void cn_pass_build_steps(cn_fft_planner *planner, cn_pass *pass);

/* digits.c: writes the tile as digits, and says how a step sees them. */
void cn_pass_write_digits(const cn_fft_planner *planner, cn_pass *pass);
bool cn_pass_ascends(const cn_pass *pass);
bool cn_is_real_convolution(const cn_pass *pass);
size_t cn_step_length(const cn_pass *pass, const cn_fft_step *step, size_t index);
cn_digit cn_step_digit(const cn_pass *pass, const cn_fft_step *step, size_t index);
cn_digits cn_step_items(const cn_pass *pass, const cn_fft_step *step);

/* The digits that turn a position on the first axis into a tile address; none if the step has no use for
 * them. */
cn_digits cn_step_flat_digits(const cn_pass *pass, const cn_fft_step *step);

/* For a pair step next to Rader's method, the same for the part of a position that is in the cofactor. */
cn_digits cn_step_cofactor_digits(const cn_pass *pass, const cn_fft_step *step);

/* banks.c: places the digits in local memory, and orders the items of steps that are free to choose. */
void cn_pass_lay_out(const cn_fft_planner *planner, cn_pass *pass);

/* Passes that run in one launch. Each has `members` tiles in each of the `units` that they all share. */
typedef struct cn_chain {
    cn_pass *passes;
    size_t count;
    size_t shared_loops; /* the first loops of each pass, which count the units */
    size_t units, members[CN_MAX_CHAIN], most_members, lag;
    size_t threads, tile_points, registers;
    bool prefetching;
} cn_chain;

/* chain.c: takes the first of `count` passes, and as many more as gain from it, and shapes them. */
cn_chain cn_fft_take_chain(cn_fft_planner *planner, cn_pass *passes, size_t count);

/* source.c and quick.c. A quick kernel's settings go into the tables, at *settings. */
cn_source cn_fft_source_begin(const cn_fft_planner *planner, const cn_chain *chain);
cn_source cn_fft_source(const cn_fft_planner *planner, const cn_chain *chain);
cn_source cn_fft_quick_source(cn_fft_planner *planner, const cn_chain *chain, ptrdiff_t *settings);

/* butterflies.c: defines dft<radix>(point *), unless its bit in *defined is set. */
void cn_fft_add_butterfly(cn_text *text, clnum_type precision, size_t radix, uint64_t *defined);

/* settings.c: the names by which kernels know the fields of a struct. */
typedef struct cn_setting {
    const char *name;
    size_t offset;
} cn_setting;
extern const cn_setting cn_format_names[], cn_pass_names[], cn_step_names[];
ptrdiff_t cn_setting_value(const cn_setting *setting, const void *settings);

/* describe.c */
void cn_fft_describe_chain(const cn_fft_planner *planner, const cn_chain *chain);

#endif
