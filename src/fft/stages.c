/* Turns a problem into stages: the order of its axes, and the arrays between them. */
#include "fft/algorithms.h"

#include <string.h>

cn_side cn_fft_scratch_side(cn_fft_planner *planner, int array, const size_t *lengths, const cn_side *like,
                            bool real) {
    cn_side side = {.format = {.array = array, .storage = real ? STORAGE_REAL : STORAGE_INTERLEAVED}};
    const size_t dimensions = planner->problem.dimensions;
    size_t points = 1;
    for (size_t placed = 0; placed < dimensions; placed++) {
        size_t next = dimensions;
        for (size_t i = 0; i < dimensions; i++)
            if (!side.strides[i] && (next == dimensions || cn_magnitude(like->strides[i]) - 1 <
                                                               cn_magnitude(like->strides[next]) - 1))
                next = i;
        side.strides[next] = (ptrdiff_t)points;
        points *= lengths[next];
    }
    planner->scratch_bytes[array] =
        cn_max(planner->scratch_bytes[array], points * planner->point_bytes / (real ? 2 : 1));
    return side;
}

cn_side cn_interim_side(cn_side side) {
    side.format = (cn_line_format){.array = side.format.array, .storage = side.format.storage};
    return side;
}

cn_stage cn_next_stage(const cn_journey *data, size_t axis, clnum_fft_kind kind, bool inverse, cn_side to,
                       size_t kept) {
    const size_t n = data->planner->problem.lengths[axis];
    cn_stage stage = {.axis_count = 1, .axes = {axis}, .in = data->at, .out = to};
    memcpy(stage.lengths, data->lengths, sizeof stage.lengths);
    stage.lengths[axis] = n;
    stage.in.format.length = stage.out.format.length = (ptrdiff_t)n;
    stage.in.format.stride = stage.in.strides[axis];
    stage.out.format.stride = stage.out.strides[axis];
    if (kind != CLNUM_C2R && data->lengths[axis] < n)
        stage.in.format.stored = (ptrdiff_t)data->lengths[axis];
    if (kind != CLNUM_R2C && kept < n)
        stage.out.format.stored = (ptrdiff_t)kept;
    stage.work.conjugate_in = stage.work.conjugate_out = inverse && kind == CLNUM_C2C;
    stage.in.format.period = stage.out.format.period = (ptrdiff_t)cn_fft_period(kind, n);
    if (kind >= CLNUM_DCT1)
        cn_cosine_stage(data->planner, &stage, kind, n);
    else if (kind != CLNUM_C2C)
        cn_real_stage(&stage, n, kind == CLNUM_C2R);
    return stage;
}

bool cn_stage_is_plain(const cn_fft_planner *planner, const cn_stage *stage) {
    const cn_line_format *in = &stage->in.format, *out = &stage->out.format;
    const size_t n = stage->lengths[stage->axes[0]];
    return !stage->work.filter && !in->stored && !out->stored && !in->symmetry && n > 1 &&
           cn_fft_is_smooth(planner, n) &&
           (in->view == VIEW_COMPLEX || stage->work.c2r_pre || stage->work.r2c_post);
}

/* Makes `first` do the work of `second` too, in the same tile, if that is cheaper. */
static bool join(const cn_fft_planner *planner, cn_stage *first, const cn_stage *second) {
    if (!planner->tuning.planes || first->axis_count == CN_MAX_TILE_AXES ||
        !cn_stage_is_plain(planner, first) || !cn_stage_is_plain(planner, second) || first->work.c2r_pre ||
        second->work.r2c_post)
        return false;
    /* The real axis, if there is one, stays the first. */
    cn_stage both = second->work.c2r_pre ? *second : *first;
    const cn_stage *added = second->work.c2r_pre ? first : second;
    memcpy(both.axes + both.axis_count, added->axes, added->axis_count * sizeof *both.axes);
    both.axis_count += added->axis_count;
    cn_side *side = second->work.c2r_pre ? &both.in : &both.out;
    const cn_line_format line = side->format;
    *side = second->work.c2r_pre ? first->in : second->out;
    side->format.view = line.view;
    side->format.period = line.period;
    side->format.stride = side->strides[both.axes[0]];
    both.work.conjugate_in = first->work.conjugate_in;
    if (!(cn_fft_one_pass_cost(planner, &both, both.lengths[both.axes[0]]) <
          cn_stage_cost(planner, first) + cn_fft_following_cost(planner, cn_stage_cost(planner, second), 1)))
        return false;
    *first = both;
    return true;
}

/* Appends the passes of the oldest pending stages, until at most `kept` are left. */
static clnum_status flush(cn_journey *data, size_t kept) {
    while (data->pending_count > kept) {
        size_t taken;
        CN_TRY(cn_shared_axis_add_passes(data->planner, data->pending, data->pending_count, &taken));
        if (!taken)
            CN_TRY(cn_fft_add_passes(data->planner, &data->pending[taken++]));
        data->pending_count -= taken;
        memmove(data->pending, data->pending + taken, data->pending_count * sizeof *data->pending);
    }
    return CLNUM_OK;
}

clnum_status cn_add_stage(cn_journey *data, cn_stage stage, size_t kept) {
    data->at = cn_interim_side(stage.out);
    data->lengths[stage.axes[0]] = kept;
    if (data->pending_count && join(data->planner, &data->pending[data->pending_count - 1], &stage))
        return CLNUM_OK;
    CN_TRY(flush(data, CN_COUNT(data->pending) - 1));
    data->pending[data->pending_count++] = stage;
    return CLNUM_OK;
}

clnum_status cn_transform_axis(cn_journey *data, size_t axis, clnum_fft_kind kind, bool inverse, cn_side to,
                               size_t kept) {
    return cn_add_stage(data, cn_next_stage(data, axis, kind, inverse, to, kept), kept);
}

bool cn_lines_stay_in_place(const cn_fft_problem *problem) {
    const cn_side *in = &problem->input, *out = &problem->output;
    const ptrdiff_t in_parts = in->format.storage == STORAGE_INTERLEAVED ? 2 : 1;
    const ptrdiff_t out_parts = out->format.storage == STORAGE_INTERLEAVED ? 2 : 1;
    for (size_t i = 0; i < problem->dimensions; i++) {
        const bool halved = in_parts != out_parts && i == problem->rank - 1;
        if (halved ? in->strides[i] != 1 || out->strides[i] != 1
                   : problem->lengths[i] > 1 && in->strides[i] * in_parts != out->strides[i] * out_parts)
            return false;
        if (!halved && problem->input_lengths[i] != problem->output_lengths[i])
            return false;
    }
    return true;
}

static clnum_status copy_input_aside(cn_journey *data) {
    const bool real = data->at.format.storage == STORAGE_REAL;
    /* Its axis is a spare dimension of length 1. */
    cn_stage copy = {.axis_count = 1, .axes = {data->planner->problem.dimensions}, .in = data->at};
    memcpy(copy.lengths, data->lengths, sizeof copy.lengths);
    copy.lengths[copy.axes[0]] = 1;
    copy.out = cn_fft_scratch_side(data->planner, ARRAY_HELD, data->lengths, &data->at, real);
    copy.in.format.view = copy.out.format.view = real ? VIEW_REALS : VIEW_COMPLEX;
    data->at = copy.out;
    return cn_fft_add_passes(data->planner, &copy);
}

size_t cn_order_axes(const cn_fft_problem *problem, const cn_side *side, size_t *axes) {
    const size_t last = problem->rank - 1;
    const bool real_last = problem->kinds[last] == CLNUM_R2C || problem->kinds[last] == CLNUM_C2R;
    size_t count = 0;
    for (size_t axis = problem->rank; axis-- > 0;) {
        if (problem->kinds[axis] == CLNUM_C2C && problem->lengths[axis] == 1 && (axis > 0 || count > 0))
            continue;
        size_t at = count++;
        for (;
             at > real_last && cn_magnitude(side->strides[axes[at - 1]]) > cn_magnitude(side->strides[axis]);
             at--)
            axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    return count;
}

static clnum_status add_transform(cn_journey *data) {
    cn_fft_planner *planner = data->planner;
    const cn_fft_problem *problem = &planner->problem;
    const bool to_real = problem->desc->kind == CLNUM_C2R, in_place = problem->desc->in_place;
    size_t axes[CLNUM_MAX_RANK] = {};
    const size_t count = cn_order_axes(problem, &problem->output, axes);
    if (in_place && !cn_lines_stay_in_place(problem))
        CN_TRY(copy_input_aside(data));
    cn_side between = cn_interim_side(to_real ? data->at : problem->output);
    if (to_real && !in_place && count > 1)
        between = cn_fft_scratch_side(planner, ARRAY_HELD, data->lengths, &data->at, false);
    for (size_t i = 0; i < count; i++) {
        const size_t axis = axes[to_real ? count - 1 - i : i];
        CN_TRY(cn_transform_axis(data, axis, problem->kinds[axis], to_real || problem->desc->inverse,
                                 i + 1 == count ? problem->output : between, problem->output_lengths[axis]));
    }
    return CLNUM_OK;
}

clnum_status cn_fft_add_stages(cn_fft_planner *planner) {
    cn_journey data = {.planner = planner, .at = planner->problem.input};
    memcpy(data.lengths, planner->problem.input_lengths, sizeof data.lengths);
    CN_TRY(planner->problem.filtering ? cn_convolution_add_stages(&data) : add_transform(&data));
    return flush(&data, 0);
}
