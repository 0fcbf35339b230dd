/* Real data in pairs: 2 h real samples are transformed as the h complex points z[j] = x[2 j] + i x[2 j + 1].
 * A pair step then takes Z[k] and Z[h - k] apart into the spectra of the even and the odd samples, and joins
 * those by a butterfly of radix 2. The inverse begins with the opposite step. These are the post-processing
 * of r2c and the pre-processing of c2r; kernels/fft/pair_step.cl does both.
 *
 * Two different lines never share a transform, so that the error of one does not depend on the other. */
#include "fft/algorithms.h"

void cn_pairs_stage(cn_stage *stage, size_t period, bool to_real) {
    stage->in.format.view = to_real ? VIEW_SPECTRUM : VIEW_REAL_PAIRS;
    stage->out.format.view = to_real ? VIEW_REAL_PAIRS : VIEW_SPECTRUM;
    stage->work.c2r_pre = stage->work.conjugate_out = to_real;
    stage->work.r2c_post = !to_real;
    stage->lengths[stage->axes[0]] = period / 2;
}

clnum_status cn_pairs_add_pass(cn_fft_planner *planner, const cn_stage *stage, const cn_side *in,
                               const cn_side *out) {
    cn_pass *pass;
    CN_TRY(cn_fft_add_pass(planner, stage, in, out, &pass));
    pass->pairs_only = true;
    pass->work = (cn_line_work){
        .c2r_pre = stage->work.c2r_pre, .r2c_post = stage->work.r2c_post, .filter = stage->work.filter};
    pass->settings.half = (ptrdiff_t)pass->axes[0].length;
    cn_digit *pairs = &pass->loops.of[pass->loops.count++];
    *pairs = pass->axes[0];
    pairs->length = pairs->length / 2 + 1;
    pairs->id = planner->next_id++;
    pairs->block = pass->axes[0].length = 1;
    return CLNUM_OK;
}

void cn_pairs_add_step(cn_fft_planner *planner, cn_pass *pass, bool r2c_post, bool c2r_pre) {
    cn_pass_settings *shared = &pass->settings;
    const size_t half = pass->pairs_only ? (size_t)shared->half
                        : pass->chirp_in ? pass->chirp_in
                                         : pass->line.length;
    shared->half = (ptrdiff_t)half;
    shared->roots = cn_table_roots(&planner->tables, 2 * half, 0, 1, half / 2 + 1, &shared->root_bits);
    const size_t line_digits = pass->first_digits[cn_uses_rader(pass) ? pass->axis_count : 1];
    cn_fft_step step =
        cn_step_over(pass, CN_NO_DIGIT, pass->pairs_only ? 0 : half / 2 + 1, line_digits, false);
    step.settings.radix = 0;
    step.settings.r2c_post = r2c_post;
    step.settings.c2r_pre = c2r_pre;
    step.settings.output_filter = r2c_post ? pass->work.filter : FILTER_NONE;
    cn_pass_add_step(pass, step);
}
