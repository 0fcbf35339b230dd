/* Turns a problem into stages: the order of its axes, the arrays between them, and how each kind of transform
 * rests on the complex core. */
#include "fft/planner.h"

#include <math.h>
#include <string.h>

/* The data on its way from the input to the output. */
typedef struct journey {
    cn_fft_planner *planner;
    cn_side at;
    size_t lengths[CN_MAX_DIMENSIONS];
    cn_stage pending; /* held back, since the next stage may join its tile */
} journey;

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

/* The same array, for results that are not yet final. */
static cn_side interim(cn_side side) {
    side.format = (cn_line_format){.array = side.format.array, .storage = side.format.storage};
    return side;
}

/* An even number of samples may be `halved`: taken as pairs, which a pair step then tells apart. */
static void rest_on_real_input(cn_stage *stage, size_t period, bool halved) {
    stage->in.format.view = halved ? VIEW_REAL_PAIRS : VIEW_REALS;
    stage->out.format.view = VIEW_SPECTRUM;
    stage->work.r2c_post = halved;
    stage->work.fold = halved ? NEVER : BEFORE;
    stage->work.write_limit = halved ? 0 : period / 2 + 1;
    stage->lengths[stage->axes[0]] = halved ? period / 2 : period;
}

static void rest_on_real_output(cn_stage *stage, size_t period, bool halved) {
    stage->in.format.view = VIEW_SPECTRUM;
    stage->out.format.view = halved ? VIEW_REAL_PAIRS : VIEW_REALS;
    stage->work.c2r_pre = halved;
    stage->work.fold = halved ? NEVER : AFTER;
    stage->work.conjugate_in = !halved;
    stage->work.conjugate_out = true;
    stage->lengths[stage->axes[0]] = halved ? period / 2 : period;
}

cn_stage cn_stage_without_pairs(cn_stage stage) {
    (stage.work.c2r_pre ? rest_on_real_output : rest_on_real_input)(&stage, 2 * stage.lengths[stage.axes[0]],
                                                                    false);
    return stage;
}

static void rest_on_core(cn_fft_planner *planner, cn_stage *stage, clnum_fft_kind kind, size_t n) {
    cn_line_format *in = &stage->in.format, *out = &stage->out.format;
    const size_t period = cn_fft_period(kind, n);
    in->period = out->period = (ptrdiff_t)period;
    if (kind == CLNUM_R2C)
        rest_on_real_input(stage, n, n % 2 == 0);
    if (kind == CLNUM_C2R)
        rest_on_real_output(stage, n, n % 2 == 0);
    if (kind < CLNUM_DCT1)
        return;
    const bool sine = kind >= CLNUM_DST1, orthonormal = planner->problem.desc->norm == CLNUM_ORTHONORMAL;
    const unsigned type = 1 + kind - (sine ? CLNUM_DST1 : CLNUM_DCT1);
    if (sine && type > 1) {
        in->flip = type == 3 ? FLIP_ORDER : FLIP_SIGNS;
        out->flip = type == 3 ? FLIP_SIGNS : FLIP_ORDER;
    }
    in->weighted_ends = orthonormal && (type == 3 || kind == CLNUM_DCT1);
    out->weighted_ends = orthonormal && (type == 2 || kind == CLNUM_DCT1);
    if (type == 4 && n % 2 == 0) {
        in->view = out->view = VIEW_QUARTER;
        in->roots = out->roots = cn_table_roots(&planner->tables, 16 * n, 1, 8, n / 2, &in->root_bits);
        out->root_bits = in->root_bits;
        stage->lengths[stage->axes[0]] = n / 2;
        return;
    }
    (type == 3 ? rest_on_real_output : rest_on_real_input)(stage, period, period % 2 == 0);
    in->symmetry = out->symmetry = type == 1   ? (sine ? SYMMETRY_ODD : SYMMETRY_EVEN)
                                   : type == 4 ? SYMMETRY_SHIFTED_PADDED
                                               : SYMMETRY_SHIFTED;
    cn_line_format *spectrum = type == 3 ? in : out;
    if (type > 1)
        spectrum->roots =
            cn_table_roots(&planner->tables, 4 * period, 0, 1, period / 2 + 1, &spectrum->root_bits);
}

/* The stage that takes `axis` from where the data is to `to`, where `kept` of its elements are stored. */
static cn_stage next_stage(const journey *data, size_t axis, clnum_fft_kind kind, bool inverse, cn_side to,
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
    rest_on_core(data->planner, &stage, kind, n);
    return stage;
}

static bool is_plain(const cn_fft_planner *planner, const cn_stage *stage) {
    const cn_line_format *in = &stage->in.format, *out = &stage->out.format;
    const size_t n = stage->lengths[stage->axes[0]];
    return !stage->work.filter && !in->stored && !out->stored && !in->symmetry && n > 1 &&
           cn_fft_is_smooth(planner, n) &&
           (in->view == VIEW_COMPLEX || stage->work.c2r_pre || stage->work.r2c_post);
}

/* Makes `first` do the work of `second` too, in the same tile, if that is cheaper. */
static bool join(const cn_fft_planner *planner, cn_stage *first, const cn_stage *second) {
    if (!planner->tuning.planes || first->axis_count == CN_MAX_TILE_AXES || !is_plain(planner, first) ||
        !is_plain(planner, second) || first->work.c2r_pre || second->work.r2c_post)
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
    double apart[2];
    const cn_stage *const stages[] = {first, second};
    for (size_t i = 0; i < 2; i++)
        cn_fft_choose_passes(planner, stages[i], stages[i]->lengths[stages[i]->axes[0]], false, &apart[i]);
    if (!(cn_fft_one_pass_cost(planner, &both, both.lengths[both.axes[0]]) <
          apart[0] + cn_fft_following_cost(planner, apart[1], 1)))
        return false;
    *first = both;
    return true;
}

static clnum_status flush(journey *data) {
    const clnum_status status =
        data->pending.axis_count ? cn_fft_add_passes(data->planner, &data->pending) : CLNUM_OK;
    data->pending.axis_count = 0;
    return status;
}

static clnum_status advance(journey *data, cn_stage stage, size_t kept) {
    data->at = interim(stage.out);
    data->lengths[stage.axes[0]] = kept;
    if (data->pending.axis_count && join(data->planner, &data->pending, &stage))
        return CLNUM_OK;
    CN_TRY(flush(data));
    data->pending = stage;
    return CLNUM_OK;
}

static clnum_status transform_axis(journey *data, size_t axis, clnum_fft_kind kind, bool inverse, cn_side to,
                                   size_t kept) {
    return advance(data, next_stage(data, axis, kind, inverse, to, kept), kept);
}

/* In place, a tile may overwrite only what it has read itself. */
static bool lines_stay_in_place(const cn_fft_problem *problem) {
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

static clnum_status copy_input_aside(journey *data) {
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

/* Lists the axes that need a stage, those that are closest in memory first, but a real one before all. */
static size_t order_axes(const cn_fft_problem *problem, const cn_side *side, size_t *axes) {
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

static clnum_status add_transform(journey *data) {
    cn_fft_planner *planner = data->planner;
    const cn_fft_problem *problem = &planner->problem;
    const bool to_real = problem->desc->kind == CLNUM_C2R, in_place = problem->desc->in_place;
    size_t axes[CLNUM_MAX_RANK] = {};
    const size_t count = order_axes(problem, &problem->output, axes);
    if (in_place && !lines_stay_in_place(problem))
        CN_TRY(copy_input_aside(data));
    cn_side between = interim(to_real ? data->at : problem->output);
    if (to_real && !in_place && count > 1)
        between = cn_fft_scratch_side(planner, ARRAY_HELD, data->lengths, &data->at, false);
    for (size_t i = 0; i < count; i++) {
        const size_t axis = axes[to_real ? count - 1 - i : i];
        CN_TRY(transform_axis(data, axis, problem->kinds[axis], to_real || problem->desc->inverse,
                              i + 1 == count ? problem->output : between, problem->output_lengths[axis]));
    }
    return CLNUM_OK;
}

/* The stage that does the forward transform, the product and the inverse along one axis, if one can. */
static bool fuse_convolution(const journey *data, size_t axis, cn_side to, cn_stage *stage) {
    const cn_fft_planner *planner = data->planner;
    const cn_fft_problem *problem = &planner->problem;
    const bool real = problem->kinds[axis] == CLNUM_R2C;
    const size_t n = problem->lengths[axis];
    *stage = next_stage(data, axis, CLNUM_C2C, false, to, problem->output_lengths[axis]);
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

static clnum_status add_convolution(journey *data) {
    cn_fft_planner *planner = data->planner;
    const cn_fft_problem *problem = &planner->problem;
    size_t axes[CLNUM_MAX_RANK] = {}, spectrum[CN_MAX_DIMENSIONS];
    const size_t count = order_axes(problem, &problem->output, axes), middle = axes[count - 1];
    memcpy(spectrum, problem->lengths, sizeof spectrum);
    if (problem->desc->kind == CLNUM_R2C)
        spectrum[problem->rank - 1] = spectrum[problem->rank - 1] / 2 + 1;

    cn_stage stage;
    const bool safe = !problem->desc->in_place || lines_stay_in_place(problem);
    if (count == 1 && safe && fuse_convolution(data, middle, problem->output, &stage))
        return advance(data, stage, problem->output_lengths[middle]);
    const bool output_has_room = safe && problem->desc->kind == CLNUM_C2C &&
                                 memcmp(spectrum, problem->output_lengths, sizeof spectrum) == 0;
    const cn_side between = output_has_room
                                ? interim(problem->output)
                                : cn_fft_scratch_side(planner, ARRAY_HELD, spectrum, &problem->output, false);
    for (size_t i = 0; i + 1 < count; i++)
        CN_TRY(transform_axis(data, axes[i], problem->kinds[axes[i]], false, between, spectrum[axes[i]]));
    const bool fused = count > 1 && fuse_convolution(data, middle, between, &stage);
    if (!fused) {
        stage = next_stage(data, middle, problem->kinds[middle], false, between, spectrum[middle]);
        stage.filter = problem->filter;
        stage.work.filter = problem->filtering;
    }
    CN_TRY(advance(data, stage, fused ? problem->output_lengths[middle] : spectrum[middle]));
    for (size_t i = count - fused; i-- > 0;)
        CN_TRY(transform_axis(data, axes[i], problem->kinds[axes[i]] == CLNUM_R2C ? CLNUM_C2R : CLNUM_C2C,
                              true, i == 0 ? problem->output : between, problem->output_lengths[axes[i]]));
    return CLNUM_OK;
}

clnum_status cn_fft_add_stages(cn_fft_planner *planner) {
    journey data = {.planner = planner, .at = planner->problem.input};
    memcpy(data.lengths, planner->problem.input_lengths, sizeof data.lengths);
    CN_TRY(planner->problem.filtering ? add_convolution(&data) : add_transform(&data));
    return flush(&data);
}
