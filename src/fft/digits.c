/* Writes a pass's tile as digits.
 *
 * Steps work in place, so a sweep along an axis reverses the significance of its digits. Decimation in
 * frequency descends from the top digit and takes its input in order; decimation in time ascends and leaves
 * its output in order. The reversal costs nothing, since the first and last steps address their arrays digit
 * by digit. */
#include "fft/algorithms.h"

/* Whether the line's first sweep ascends. An outer twiddle is cheapest in a butterfly along the top digit. */
bool cn_pass_ascends(const cn_pass *pass) {
    return pass->work.fold == AFTER ||
           (cn_uses_rader(pass) ? pass->outer_twiddle == AFTER : pass->work.r2c_post && !pass->chirp_in);
}

cn_digit cn_digit_part(const cn_pass *pass, const cn_digit *axis, size_t length, size_t entering,
                       size_t leaving) {
    const size_t weights[FORM_COUNT] = {[FORM_IN_LINE] = entering,
                                        [FORM_IN_POSITION] = entering,
                                        [FORM_IN_INDEX] = entering,
                                        [FORM_OUT_LINE] = leaving,
                                        [FORM_OUT_POSITION] = leaving,
                                        [FORM_OUT_INDEX] = leaving,
                                        [FORM_ROW] = pass->outer_twiddle == BEFORE ? entering : leaving};
    cn_digit digit = {.length = length};
    for (size_t form = 0; form < FORM_COUNT; form++)
        digit.weights[form] = axis->weights[form] * (ptrdiff_t)weights[form];
    return digit;
}

static void add_axis_digits(const cn_fft_planner *planner, cn_pass *pass, size_t index) {
    const cn_digit *axis = &pass->axes[index];
    const bool is_prime = cn_uses_rader(pass) && index == 0, is_cofactor = cn_uses_rader(pass) && index > 0;
    const bool ascends_first = !is_prime && (index == 0 || is_cofactor) && cn_pass_ascends(pass);
    const bool ascends_last = index == 0 && pass->work.convolve ? !ascends_first : ascends_first;
    const cn_radix_rules rules = is_prime ? cn_rader_radix_rules(planner) : planner->radix_rules;
    cn_factors radices = cn_radices(axis->length, &rules);
    if (radices.count == 0)
        radices = (cn_factors){1, {1}};
    size_t in_order = 1;
    for (size_t i = 0; i < radices.count; i++) {
        /* The largest radix comes first, unless it is to be folded last. */
        const size_t length = radices.of[ascends_first && !pass->work.fold ? i : radices.count - 1 - i];
        const size_t reversed = axis->length / in_order / length;
        cn_digit digit = cn_digit_part(pass, axis, length, ascends_first ? reversed : in_order,
                                       ascends_last ? in_order : reversed);
        digit.weights[FORM_FREQUENCY] = axis->weights[FORM_FREQUENCY] * (ptrdiff_t)reversed;
        digit.weights[FORM_TWIDDLE] = (ptrdiff_t)in_order * (is_cofactor ? pass->settings.prime : 1);
        in_order *= length;
        pass->owners[pass->digit_count] = index;
        pass->digits[pass->digit_count++] = digit;
    }
    pass->first_digits[index + 1] = pass->digit_count;
}

void cn_pass_write_digits(const cn_fft_planner *planner, cn_pass *pass) {
    pass->line = pass->axes[0];
    if (cn_uses_rader(pass))
        cn_rader_split_line(pass);
    for (size_t axis = 0; axis < pass->axis_count; axis++)
        add_axis_digits(planner, pass, axis);
    if (pass->work.fold)
        cn_fold_top_digit(pass);
    for (size_t lane = 0; lane < pass->lane_count; lane++) {
        pass->owners[pass->digit_count] = pass->axis_count + lane;
        pass->digits[pass->digit_count++] = pass->lanes[lane];
    }
}

size_t cn_step_length(const cn_pass *pass, const cn_fft_step *step, size_t index) {
    return index == CN_NO_DIGIT                          ? 1
           : index == CN_FLAT                            ? step->flat_length
           : step->folded && index == pass->folded_digit ? pass->folded_length
                                                         : pass->digits[index].length;
}

cn_digit cn_step_digit(const cn_pass *pass, const cn_fft_step *step, size_t index) {
    if (index == CN_NO_DIGIT)
        return (cn_digit){.length = 1};
    cn_digit digit = index != CN_FLAT       ? pass->digits[index]
                     : step->settings.radix ? pass->axes[0]
                                            : pass->line;
    digit.length = cn_step_length(pass, step, index);
    if (index == CN_FLAT)
        digit.weights[FORM_TWIDDLE] = step->settings.twiddle && step->settings.permuted;
    else if (!step->settings.twiddle || index >= step->across ||
             pass->owners[index] != pass->owners[step->across])
        digit.weights[FORM_TWIDDLE] = 0;
    return digit;
}

cn_digits cn_step_items(const cn_pass *pass, const cn_fft_step *step) {
    cn_digits items;
    items.count = step->count;
    for (size_t i = 0; i < step->count; i++)
        items.of[i] = cn_step_digit(pass, step, step->order[i]);
    return items;
}

cn_digit cn_digit_in_tile(const cn_digit *digit, size_t spare) {
    return (cn_digit){digit->length + spare, .weights = {[FORM_TILE] = digit->weights[FORM_TILE]}};
}

cn_digits cn_step_flat_digits(const cn_pass *pass, const cn_fft_step *step) {
    cn_digits digits;
    digits.count = step->flat_length ? pass->first_digits[1] : 0;
    for (size_t i = 0; i < digits.count; i++)
        digits.of[i] = cn_digit_in_tile(&pass->digits[i], i + 1 == digits.count);
    return digits;
}
