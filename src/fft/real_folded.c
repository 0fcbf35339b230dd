/* Folded real transforms: the core takes one real sample a point, and computes only half of the spectrum,
 * which is Hermitian. Of a real-input butterfly of radix r, the outputs above r / 2 are conjugates of the
 * others. So the first butterflies, along the top digit, drop them, and all later steps and passes have half
 * the work. A term that lands in the upper half of the spectrum is stored as its mirror image. The inverse
 * runs backwards.
 *
 * This serves odd lengths, which have no pairs, and on a GPU the lines that take several passes. */
#include "fft/algorithms.h"

void cn_fold_stage(cn_stage *stage, size_t period, bool to_real) {
    stage->in.format.view = to_real ? VIEW_SPECTRUM : VIEW_REALS;
    stage->out.format.view = to_real ? VIEW_REALS : VIEW_SPECTRUM;
    stage->work.c2r_pre = stage->work.r2c_post = false;
    stage->work.conjugate_in = stage->work.conjugate_out = to_real;
    stage->work.fold = to_real ? AFTER : BEFORE;
    stage->work.write_limit = to_real ? 0 : period / 2 + 1;
    stage->lengths[stage->axes[0]] = period;
}

/* Folding scatters the spectrum's accesses, which a line that is bound by memory does not repay. */
bool cn_fold_pays_in_tile(const cn_fft_planner *planner, size_t length) {
    return !cn_fft_is_smooth(planner, length) ||
           length * planner->point_bytes >= planner->tuning.fold * CN_KIB;
}

/* Folding spares a split line the pass over its pairs. A CPU would gather the single reals one by one. */
bool cn_fold_may_replace_pairs(const cn_fft_planner *planner, const cn_split_line *line) {
    const cn_line_work *work = &line->stage->work;
    return (work->c2r_pre || work->r2c_post) && line->factors.count > 1 && !planner->target->vector_cores;
}

size_t cn_fold_kept_length(const cn_split_line *line) {
    const size_t top = line->factors.of[line->factors.count - 1];
    return line->fold ? line->length / top * (top / 2 + 1) : line->length;
}

void cn_fold_passes(const cn_split_line *line, cn_pass *first, cn_pass *last) {
    const bool from_real = line->fold == BEFORE;
    (from_real ? &first->out : &last->in)->stored = (ptrdiff_t)cn_fold_kept_length(line);
    (from_real ? &last->out : &first->in)->fold = (ptrdiff_t)line->factors.of[line->factors.count - 1];
}

void cn_fold_top_digit(cn_pass *pass) {
    const size_t top = pass->digit_count - 1, length = pass->digits[top].length;
    if (top == 0 || (pass->work.convolve && pass->axis_count == 1))
        return;
    pass->folded_digit = top;
    pass->folded_length = length / 2 + 1;
    (pass->work.fold == BEFORE ? &pass->out : &pass->in)->fold = (ptrdiff_t)length;
    pass->work.write_limit = 0;
}
