/* Cyclic convolution by the convolution theorem: transform, multiply by the filter's spectrum, and transform
 * back. Along the last axis to be transformed, one stage does all three, so that the whole spectrum is never
 * stored. The way back is a forward transform of conjugates. Padding is zeros that are not read, and cropping
 * is points that are not written. */
#include "fft/algorithms.h"

#include <math.h>
#include <string.h>

/* The stage that does the forward transform, the product and the inverse along one axis, if one can. */
static bool fuse_convolution(const cn_journey *data, size_t axis, cn_side to, cn_stage *stage) {
    const cn_fft_planner *planner = data->planner;
    const cn_fft_problem *problem = &planner->problem;
    const bool real = problem->kinds[axis] == CLNUM_R2C;
    const size_t n = problem->lengths[axis];
    *stage = cn_next_stage(data, axis, CLNUM_C2C, false, to, problem->output_lengths[axis]);
    stage->filter = problem->filter;
    stage->work = (cn_line_work){
        .convolve = true, .r2c_post = real, .conjugate_out = true, .filter = problem->filtering};
    if (real) {
        stage->in.format.view = stage->out.format.view = VIEW_REAL_PAIRS;
        stage->lengths[axis] = n / 2;
    }
    return cn_fft_is_smooth(planner, n) &&
           (!real || (n % 2 == 0 && isfinite(cn_fft_one_pass_cost(planner, stage, n / 2))));
}

clnum_status cn_convolution_add_stages(cn_journey *data) {
    cn_fft_planner *planner = data->planner;
    const cn_fft_problem *problem = &planner->problem;
    size_t axes[CLNUM_MAX_RANK] = {}, spectrum[CN_MAX_DIMENSIONS];
    const size_t count = cn_order_axes(problem, &problem->output, axes), middle = axes[count - 1];
    memcpy(spectrum, problem->lengths, sizeof spectrum);
    if (problem->desc->kind == CLNUM_R2C)
        spectrum[problem->rank - 1] = spectrum[problem->rank - 1] / 2 + 1;

    cn_stage stage;
    const bool safe = !problem->desc->in_place || cn_lines_stay_in_place(problem);
    if (count == 1 && safe && fuse_convolution(data, middle, problem->output, &stage))
        return cn_add_stage(data, stage, problem->output_lengths[middle]);
    const bool output_has_room = safe && problem->desc->kind == CLNUM_C2C &&
                                 memcmp(spectrum, problem->output_lengths, sizeof spectrum) == 0;
    const cn_side between = output_has_room
                                ? cn_interim_side(problem->output)
                                : cn_fft_scratch_side(planner, ARRAY_HELD, spectrum, &problem->output, false);
    for (size_t i = 0; i + 1 < count; i++)
        CN_TRY(cn_transform_axis(data, axes[i], problem->kinds[axes[i]], false, between, spectrum[axes[i]]));
    const bool fused = count > 1 && fuse_convolution(data, middle, between, &stage);
    if (!fused) {
        stage = cn_next_stage(data, middle, problem->kinds[middle], false, between, spectrum[middle]);
        stage.filter = problem->filter;
        stage.work.filter = problem->filtering;
    }
    CN_TRY(cn_add_stage(data, stage, fused ? problem->output_lengths[middle] : spectrum[middle]));
    for (size_t i = count - fused; i-- > 0;)
        CN_TRY(cn_transform_axis(data, axes[i], problem->kinds[axes[i]] == CLNUM_R2C ? CLNUM_C2R : CLNUM_C2C,
                                 true, i == 0 ? problem->output : between, problem->output_lengths[axes[i]]));
    return CLNUM_OK;
}
