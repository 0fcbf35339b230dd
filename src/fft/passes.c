/* Turns a stage into passes: picks the algorithm for its length. */
#include "fft/algorithms.h"

#include <math.h>
#include <stdlib.h>

clnum_status cn_fft_add_pass(cn_fft_planner *planner, const cn_stage *stage, const cn_side *in,
                             const cn_side *out, cn_pass **added) {
    const size_t count = planner->pass_count;
    cn_pass *passes = planner->passes;
    if ((count & (count - 1)) == 0)
        passes = reallocarray(passes, cn_max(1, 2 * count), sizeof *passes);
    if (!passes)
        return CN_OUT_OF_MEMORY();
    planner->passes = passes;
    cn_pass *pass = *added = &passes[planner->pass_count++];
    *pass = (cn_pass){
        .in = in->format, .out = out->format, .piece = stage->piece, .axis_count = stage->axis_count};
    pass->origins[in->format.array] = in->origin;
    pass->origins[out->format.array] = out->origin;
    pass->filter_origin = stage->filter.origin;
    pass->settings.filter_stride = stage->filter.strides[stage->axes[0]];
    pass->axes[0] = (cn_digit){1, .weights = {[FORM_IN_POSITION] = 1,
                                              [FORM_OUT_POSITION] = 1,
                                              [FORM_IN_INDEX] = 1,
                                              [FORM_OUT_INDEX] = 1,
                                              [FORM_FREQUENCY] = 1}};
    for (size_t i = 0; i < planner->problem.dimensions; i++) {
        const cn_digit dimension = {stage->lengths[i],
                                    (unsigned)i,
                                    1,
                                    {[FORM_IN_LINE] = in->strides[i],
                                     [FORM_OUT_LINE] = out->strides[i],
                                     [FORM_FILTER_LINE] = stage->filter.strides[i]}};
        size_t axis = 0;
        while (axis < stage->axis_count && stage->axes[axis] != i)
            axis++;
        if (axis == 0)
            pass->axes[0].length = dimension.length;
        else if (axis < stage->axis_count)
            pass->axes[axis] = dimension;
        else if (dimension.length > 1)
            pass->loops.of[pass->loops.count++] = dimension;
    }
    return CLNUM_OK;
}

void cn_pass_meet_primes(cn_fft_planner *planner, cn_pass *pass) {
    const size_t length = pass->axes[0].length, prime = cn_rader_prime(planner, length);
    if (cn_fft_is_smooth(planner, length))
        return;
    pass->axes[0].weights[FORM_FREQUENCY] = 1;
    if (prime)
        cn_rader_take_pass(planner, pass, prime);
    else
        cn_bluestein_take_pass(planner, pass, cn_bluestein_length(planner, length));
}

static clnum_status add_whole_line(cn_fft_planner *planner, const cn_split_line *line) {
    const cn_stage *stage = line->stage;
    cn_pass *pass;
    CN_TRY(cn_fft_add_pass(planner, stage, &stage->in, &stage->out, &pass));
    pass->work = stage->work;
    pass->work.fold = cn_fold_pays_in_tile(planner, line->length) ? line->fold : NEVER;
    pass->settings.filter = stage->work.filter;
    if (line->chirped)
        cn_bluestein_take_pass(planner, pass, line->length);
    else
        cn_pass_meet_primes(planner, pass);
    return CLNUM_OK;
}

static cn_split_line choose_line(const cn_fft_planner *planner, const cn_stage *stage, double *cost) {
    const size_t n = stage->lengths[stage->axes[0]];
    /* A filter has no entries for a spectrum's upper half. */
    const cn_split_line line = {stage, cn_fft_choose_passes(planner, stage, n, stage->work.convolve, cost), n,
                                .fold =
                                    planner->tuning.fold && !stage->work.filter ? stage->work.fold : NEVER};
    if (cn_fft_is_smooth(planner, n))
        return line;
    double chirped_cost;
    const size_t padded = cn_bluestein_length(planner, n);
    const cn_split_line chirped = {stage, cn_fft_choose_passes(planner, stage, padded, true, &chirped_cost),
                                   padded, .chirped = n};
    if (chirped_cost > *cost * (line.fold && cn_rader_prime(planner, n) != n ? 0.65 : 1))
        return line;
    *cost = chirped_cost;
    return chirped;
}

clnum_status cn_fft_add_passes(cn_fft_planner *planner, const cn_stage *stage) {
    const size_t n = stage->lengths[stage->axes[0]];
    double cost, folded_cost;
    const cn_split_line line = choose_line(planner, stage, &cost);
    if (line.length > planner->target->max_buffer_bytes / planner->point_bytes * (line.chirped ? 1 : 2))
        return CN_FAIL(CLNUM_ERROR_MEMORY,
                       "length %zu needs a line of %zu points, more than the device's largest buffer holds",
                       n, line.length);
    if (!isfinite(cost))
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "length %zu cannot be split into tiles of %zu points", n,
                       planner->tuning.largest_tile);
    if (cn_fold_may_replace_pairs(planner, &line)) {
        cn_stage whole = *stage;
        cn_fold_stage(&whole, 2 * n, stage->work.c2r_pre);
        const cn_split_line folded = choose_line(planner, &whole, &folded_cost);
        if (folded.fold && folded.factors.count == line.factors.count)
            return cn_four_step_add_passes(planner, folded);
    }
    return line.factors.count == 1 ? add_whole_line(planner, &line) : cn_four_step_add_passes(planner, line);
}
