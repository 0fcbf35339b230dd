#include "blas/coefficient.h"

cn_coefficient cn_real_part(cn_coefficient factor) {
    if (cn_is_on_device(factor))
        factor.use = FACTOR_REAL_PART;
    else
        factor.value.imaginary = 0;
    return factor;
}

cn_coefficient cn_conjugated(cn_coefficient factor) {
    if (!cn_is_on_device(factor))
        factor.value.imaginary = -factor.value.imaginary;
    else if (factor.use == FACTOR_WHOLE || factor.use == FACTOR_CONJUGATE)
        factor.use = factor.use == FACTOR_WHOLE ? FACTOR_CONJUGATE : FACTOR_WHOLE;
    return factor;
}

void cn_take_ratio(cn_schedule *schedule, size_t which, cn_coefficient *factor) {
    static const char *const names[] = {"alpha.times", "alpha.over", "beta.times", "beta.over"};
    static const cn_place places[] = {
        {CN_RATIOS, 0}, {CN_RATIOS + 1, 0}, {CN_RATIOS + 2, 0}, {CN_RATIOS + 3, 0}};
    for (size_t i = 2 * which; i < 2 * which + 2; i++)
        cn_schedule_typed_operand(schedule, CN_RATIOS + i, names[i], CN_READ, schedule->type)->optional =
            true;
    factor->times = &places[2 * which];
    factor->over = &places[2 * which + 1];
}

bool cn_give_ratio(const clnum_run_options *options, size_t which, cn_call *call) {
    if (!options)
        return false;
    const clnum_ratio *ratio = which == CN_ALPHA ? &options->alpha : &options->beta;
    call->arrays[CN_RATIOS + 2 * which] = ratio->times;
    call->arrays[CN_RATIOS + 2 * which + 1] = ratio->over;
    return ratio->times.buffer || ratio->over.buffer;
}

void cn_define_ratios(cn_source *source, cn_coefficient first, cn_coefficient second) {
    if (cn_is_on_device(first) || cn_is_on_device(second))
        cn_define(source, "RATIOS", 1);
}

void cn_pass_coefficient(cn_step *step, cn_coefficient factor, size_t which, clnum_type type) {
    if (factor.of_run)
        cn_pass_scalar(step, which, type);
    else
        cn_pass_number(step, factor.value, type);
}

static void pass_element(cn_step *step, const cn_place *place) {
    if (place) {
        cn_pass_place(step, *place);
    } else {
        cn_pass_null(step);
        cn_pass_long(step, 0);
    }
}

void cn_pass_ratios(cn_step *step, cn_coefficient first, cn_coefficient second) {
    if (!cn_is_on_device(first) && !cn_is_on_device(second))
        return;
    const cn_coefficient both[] = {first, second};
    for (size_t i = 0; i < CN_COUNT(both); i++) {
        pass_element(step, both[i].times);
        pass_element(step, both[i].over);
        cn_pass_long(step, both[i].use);
    }
}
