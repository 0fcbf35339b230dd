/* The FFT planner's state, and the parts that serve every algorithm. */
#ifndef CN_FFT_PLANNER_H
#define CN_FFT_PLANNER_H

#include "fft/factor.h"
#include "fft/fft.h"
#include "fft/pass.h"
#include "fft/tables.h"

/* The planner's parameters; doc/fft.md lists them. */
typedef struct cn_fft_tuning {
    size_t tile, chained_tile, largest_tile, whole_tile, threads, registers, run, planes, rader, fold, chain,
        lag, piece, vector, prefetch, stream;
} cn_fft_tuning;

typedef struct cn_fft_planner {
    const cn_target *target;
    cn_schedule *schedule; /* gets the launches */
    cn_schedule *own; /* gets the operands, name and parameters; the same, unless the transform is part of a
                         larger plan */
    cn_place places[CN_FFT_OPERANDS]; /* of those operands, in `schedule` */
    cn_fft_problem problem;
    cn_fft_tuning tuning;
    cn_radix_rules radix_rules;
    bool quick, may_halve;
    size_t point_bytes;
    size_t capacity; /* the whole points that a group's local memory holds */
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

static inline size_t cn_slot_bytes(const cn_fft_planner *planner, const cn_pass *pass) {
    return planner->point_bytes / (pass->halved ? 2 : 1);
}

/* Which sets of arguments the plan's kernels take. */
static inline bool cn_fft_uses_scratch(const cn_fft_planner *planner) {
    return planner->quick || planner->scratch_bytes[ARRAY_HELD] || planner->scratch_bytes[ARRAY_WORK];
}

static inline bool cn_fft_uses_further_arrays(const cn_fft_planner *planner) {
    return planner->quick || planner->own->operand_count > CN_OUTPUT + 1;
}

/* plan.c. A planner starts as that of a whole schedule, and keeps its passes until it is freed. */
cn_fft_planner cn_fft_planner_for(const cn_target *target, cn_schedule *schedule);
[[nodiscard]] clnum_status cn_fft_plan_passes(cn_fft_planner *planner, const clnum_fft_desc *desc,
                                              const clnum_convolution_desc *convolution);
void cn_fft_planner_free(cn_fft_planner *planner);

/* operands.c: declares them in planner->own, and checks their places if that is not the schedule. */
[[nodiscard]] clnum_status cn_fft_declare_operands(cn_fft_planner *planner);

/* parameters.c: sets the tuning and the radix rules, once the problem is read. */
[[nodiscard]] clnum_status cn_fft_choose_tuning(cn_fft_planner *planner, const clnum_plan_options *options);

/* stages.c: appends the passes of the whole problem. */
[[nodiscard]] clnum_status cn_fft_add_stages(cn_fft_planner *planner);

/* The data on its way from the input to the output. */
typedef struct cn_journey {
    cn_fft_planner *planner;
    cn_side at;
    size_t lengths[CN_MAX_DIMENSIONS];
    size_t pending_count;
    cn_stage pending[3]; /* held back, since later stages may join their tiles */
} cn_journey;

/* The stage that takes `axis` from where the data is to `to`, where `kept` of its elements are stored. */
cn_stage cn_next_stage(const cn_journey *data, size_t axis, clnum_fft_kind kind, bool inverse, cn_side to,
                       size_t kept);
[[nodiscard]] clnum_status cn_add_stage(cn_journey *data, cn_stage stage, size_t kept);
[[nodiscard]] clnum_status cn_transform_axis(cn_journey *data, size_t axis, clnum_fft_kind kind, bool inverse,
                                             cn_side to, size_t kept);

/* Whether the stage is a whole smooth transform, which may share a tile with another. */
bool cn_stage_is_plain(const cn_fft_planner *planner, const cn_stage *stage);

/* Lists the axes that need a stage, those that are closest in memory first, but a real one before all. */
size_t cn_order_axes(const cn_fft_problem *problem, const cn_side *side, size_t *axes);

/* In place, a tile may overwrite only what it has read itself. */
bool cn_lines_stay_in_place(const cn_fft_problem *problem);

/* The same array, for results that are not yet final. */
cn_side cn_interim_side(cn_side side);

/* A dense array in scratch, whose dimensions are in the order of those of `like`. */
cn_side cn_fft_scratch_side(cn_fft_planner *planner, int array, const size_t *lengths, const cn_side *like,
                            bool real);

/* passes.c */
[[nodiscard]] clnum_status cn_fft_add_passes(cn_fft_planner *planner, const cn_stage *stage);

/* Appends a pass from `in` to `out` whose loops are the dimensions that the stage does not transform. */
[[nodiscard]] clnum_status cn_fft_add_pass(cn_fft_planner *planner, const cn_stage *stage, const cn_side *in,
                                           const cn_side *out, cn_pass **added);

static inline cn_pass *cn_last_pass(cn_fft_planner *planner) {
    return &planner->passes[planner->pass_count - 1];
}

/* Gives the pass a method for its first axis, if that is not smooth. */
void cn_pass_meet_primes(cn_fft_planner *planner, cn_pass *pass);

/* occupancy.c: fits tiles and groups to a compute unit's registers and local memory. Sizes are in points. */
size_t cn_fft_most_held_points(const cn_fft_planner *planner); /* by one work-item */
size_t cn_fft_usual_whole_tile(const cn_fft_planner *planner);
size_t cn_fft_usual_largest_tile(const cn_fft_planner *planner);
size_t cn_fft_tile_limit(const cn_fft_planner *planner, bool rader);
double cn_fft_occupancy_penalty(const cn_fft_planner *planner, size_t points, bool rader);
bool cn_pass_should_halve(const cn_fft_planner *planner, const cn_pass *pass);
size_t cn_pass_room_for_padding(const cn_fft_planner *planner, const cn_pass *pass);
bool cn_chain_is_cramped(const cn_fft_planner *planner, const cn_chain *chain);
void cn_chain_choose_threads(const cn_fft_planner *planner, cn_chain *chain);

/* cost.c: times in a common, rough unit; infinite for what does not fit. */
typedef struct cn_pass_shape {
    size_t points, total_points; /* of one lane of a tile, and of the pass */
    bool strided, rader;
} cn_pass_shape;
double cn_fft_pass_cost(const cn_fft_planner *planner, cn_pass_shape shape, size_t *lanes);
double cn_fft_one_pass_cost(const cn_fft_planner *planner, const cn_stage *stage, size_t core_length);
double cn_fft_factor_cost(const cn_fft_planner *planner, const cn_stage *stage, size_t factor);
double cn_stage_cost(const cn_fft_planner *planner, const cn_stage *stage);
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

/* A step's items count through the digits from `first` on, and through `flat_length` positions in place of
 * those before. */
cn_fft_step cn_step_over(const cn_pass *pass, size_t across, size_t flat_length, size_t first, bool folded);
cn_fft_step *cn_pass_add_step(cn_pass *pass, cn_fft_step step);

/* The butterflies of an axis: by decimation in frequency, which returns its last step; in time, above `done`
 * digits; and on the first axis both, with the filter between. */
cn_fft_step *cn_steps_descend(cn_fft_planner *planner, cn_pass *pass, size_t axis);
void cn_steps_ascend(cn_fft_planner *planner, cn_pass *pass, size_t axis, size_t done);
void cn_steps_convolve(cn_fft_planner *planner, cn_pass *pass);

/* digits.c: writes the tile as digits, and says how a step sees them. */
void cn_pass_write_digits(const cn_fft_planner *planner, cn_pass *pass);
bool cn_pass_ascends(const cn_pass *pass);

size_t cn_step_length(const cn_pass *pass, const cn_fft_step *step, size_t index);
cn_digit cn_step_digit(const cn_pass *pass, const cn_fft_step *step, size_t index);
cn_digits cn_step_items(const cn_pass *pass, const cn_fft_step *step);

/* The digits that turn a position on the first axis into a tile address; none if the step has no use for
 * them. */
cn_digits cn_step_flat_digits(const cn_pass *pass, const cn_fft_step *step);

/* A digit of `axis` with the given weights in its input and output; and one with only its weight in the tile.
 */
cn_digit cn_digit_part(const cn_pass *pass, const cn_digit *axis, size_t length, size_t entering,
                       size_t leaving);
cn_digit cn_digit_in_tile(const cn_digit *digit, size_t spare);

/* banks.c: places the digits in local memory, and orders the items of steps that are free to choose. */
void cn_pass_lay_out(const cn_fft_planner *planner, cn_pass *pass);

/* chain.c: takes the first of `count` passes, and as many more as gain from it, and shapes them. */
cn_chain cn_fft_take_chain(cn_fft_planner *planner, cn_pass *passes, size_t count);

/* source.c and quick.c. A quick kernel's settings go into the tables, at *settings. */
cn_source cn_fft_source_begin(const cn_fft_planner *planner, const cn_chain *chain);
cn_source cn_fft_source(const cn_fft_planner *planner, const cn_chain *chain);
cn_source cn_fft_quick_source(cn_fft_planner *planner, const cn_chain *chain, ptrdiff_t *settings);

/* butterflies.c: defines dft<radix>(point *), unless its bit in *defined is set. */
void cn_fft_add_butterfly(cn_text *text, clnum_type precision, size_t radix, uint64_t *defined);

/* describe.c */
void cn_fft_describe_chain(const cn_fft_planner *planner, const cn_chain *chain);

#endif
