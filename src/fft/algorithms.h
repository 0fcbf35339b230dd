/* What each algorithm offers the planner. Its file opens with the mathematics. */
#ifndef CN_FFT_ALGORITHMS_H
#define CN_FFT_ALGORITHMS_H

#include "fft/planner.h"

/* A line written as digits, one for each pass. Digit 0 is the least significant where the line is stored. */
typedef struct cn_split_line {
    const cn_stage *stage;
    cn_factors factors;
    size_t length;
    size_t chirped; /* the length that Bluestein's method transforms, or 0 */
    int fold;       /* as in cn_line_work, if the top digit is folded */
    unsigned first_id;
} cn_split_line;

/* four_step.c. Forward and back are the halves of a convolution: the pass over digit 0 belongs to both. */
[[nodiscard]] clnum_status cn_four_step_add_passes(cn_fft_planner *planner, cn_split_line line);
[[nodiscard]] clnum_status cn_four_step_forward(cn_fft_planner *planner, const cn_split_line *line,
                                                const cn_side *in, const cn_side *room);
[[nodiscard]] clnum_status cn_four_step_back(cn_fft_planner *planner, const cn_split_line *line,
                                             const cn_side *room, const cn_side *out);

/* Two passes over an axis, whose two stages may each have further axes. The second is in place. */
[[nodiscard]] clnum_status cn_four_step_add_pair(cn_fft_planner *planner, const cn_stage *stages,
                                                 cn_factors factors);

/* shared_axis.c: takes the first two or three stages if that pays, else none. */
[[nodiscard]] clnum_status cn_shared_axis_add_passes(cn_fft_planner *planner, const cn_stage *stages,
                                                     size_t count, size_t *taken);

/* rader.c: the prime factor of `length` that the method can take, leaving a smooth cofactor, or 0. */
size_t cn_rader_prime(const cn_fft_planner *planner, size_t length);
double cn_rader_work(size_t prime); /* the cost of its pass, relative to a plain one */
cn_radix_rules cn_rader_radix_rules(const cn_fft_planner *planner);
void cn_rader_take_pass(cn_fft_planner *planner, cn_pass *pass, size_t prime);
void cn_rader_split_line(cn_pass *pass);
void cn_rader_add_steps(cn_fft_planner *planner, cn_pass *pass);
size_t cn_rader_slot(const cn_fft_tables *tables, const cn_pass *pass, size_t position);

/* For a pair step, the digits that turn the cofactor's part of a position into a tile address. */
cn_digits cn_rader_cofactor_digits(const cn_pass *pass, const cn_fft_step *step);

/* bluestein.c: the padded length, and the method within one pass or over several. */
constexpr double CN_BLUESTEIN_WORK = 1.15; /* relative to a plain pass over as many points */
size_t cn_bluestein_length(const cn_fft_planner *planner, size_t length);
void cn_bluestein_take_pass(cn_fft_planner *planner, cn_pass *pass, size_t padded);
[[nodiscard]] clnum_status cn_bluestein_add_passes(cn_fft_planner *planner, const cn_split_line *line,
                                                   const cn_side *in, const cn_side *room,
                                                   const cn_side *out);
void cn_bluestein_place_chirps(cn_fft_planner *planner, cn_pass *pass, cn_step_settings *first,
                               cn_step_settings *last);

/* real_pairs.c. A line of several passes has a pass for its pair step. */
void cn_pairs_stage(cn_stage *stage, size_t period, bool to_real);
[[nodiscard]] clnum_status cn_pairs_add_pass(cn_fft_planner *planner, const cn_stage *stage,
                                             const cn_side *in, const cn_side *out);
void cn_pairs_add_step(cn_fft_planner *planner, cn_pass *pass, bool r2c_post, bool c2r_pre);

/* real_folded.c */
void cn_fold_stage(cn_stage *stage, size_t period, bool to_real);
bool cn_fold_pays_in_tile(const cn_fft_planner *planner, size_t length);
bool cn_fold_may_replace_pairs(const cn_fft_planner *planner, const cn_split_line *line);
size_t cn_fold_kept_length(const cn_split_line *line); /* the points of a line between its passes */
void cn_fold_passes(const cn_split_line *line, cn_pass *first, cn_pass *last);
void cn_fold_top_digit(cn_pass *pass);

/* Makes a complex stage the transform from or to `period` real samples. */
static inline void cn_real_stage(cn_stage *stage, size_t period, bool to_real) {
    (period % 2 ? cn_fold_stage : cn_pairs_stage)(stage, period, to_real);
}

/* cosine.c */
void cn_cosine_stage(cn_fft_planner *planner, cn_stage *stage, clnum_fft_kind kind, size_t n);

/* convolution.c */
[[nodiscard]] clnum_status cn_convolution_add_stages(cn_journey *data);

#endif
