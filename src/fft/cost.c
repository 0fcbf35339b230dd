/* The cost model. Its unit is the time in which one compute unit copies one byte through device memory. */
#include "fft/algorithms.h"

#include <math.h>

static double launch_cost(const cn_fft_planner *planner) {
    return planner->target->costs.launch_in_bytes;
}

/* What it costs to touch memory in runs of `bytes`, relative to long runs. */
static double run_penalty(size_t bytes) {
    return bytes >= 128 ? 1 : bytes >= 64 ? 1.06 : 1.25 * 32 / (double)bytes;
}

/* On a CPU, arithmetic counts too, and it takes several lines to fill a vector. */
static double vector_pass_cost(const cn_fft_planner *planner, size_t points, bool strided,
                               size_t total_points, size_t *lanes) {
    const size_t width = planner->tuning.vector, room = planner->tuning.largest_tile / points,
                 lines = cn_max(1, total_points / points); /* a pair step has one more point than its line */
    *lanes = room < width ? 1
             : strided
                 ? cn_max(width, cn_min(cn_power_below(room), planner->tuning.run / planner->point_bytes))
                 : width;
    const double filled = (double)cn_min(cn_min(*lanes, width), lines),
                 cores = (double)cn_min(planner->target->compute_units, cn_divide_up(lines, *lanes));
    const double each = 1 + (strided ? 192 / (double)(*lanes * planner->point_bytes) : 0) +
                        0.1 * log2((double)points) * fmin((double)width / filled, 4);
    return room ? launch_cost(planner) + each * (double)(total_points * planner->point_bytes) / cores
                : INFINITY;
}

double cn_fft_pass_cost(const cn_fft_planner *planner, cn_pass_shape shape, size_t *lanes) {
    if (planner->tuning.vector > 1)
        return vector_pass_cost(planner, shape.points, shape.strided, shape.total_points, lanes);
    const double share =
        (double)(shape.total_points * planner->point_bytes) / (double)planner->target->compute_units;
    double best = INFINITY;
    *lanes = 1;
    for (size_t count = shape.strided ? 128 / planner->point_bytes : 1; count > 0; count /= 2) {
        const size_t points = shape.points * count;
        const double cost =
            launch_cost(planner) + (shape.strided ? run_penalty(count * planner->point_bytes) : 1) *
                                       cn_fft_occupancy_penalty(planner, points, shape.rader) *
                                       fmax(share, (double)(points * planner->point_bytes));
        if (points <= cn_fft_tile_limit(planner, shape.rader) && cost < best) {
            best = cost;
            *lanes = count;
        }
    }
    return best;
}

static double with_work(const cn_fft_planner *planner, double cost, double work) {
    return launch_cost(planner) + work * (cost - launch_cost(planner));
}

double cn_fft_following_cost(const cn_fft_planner *planner, double cost, size_t passes) {
    /* The cache spares no launch, and a CPU none of its arithmetic. */
    const double share = !planner->tuning.chain ? 1 : planner->tuning.vector > 1 ? 0.8 : 0.55;
    return share * cost + (1 - share) * launch_cost(planner) * (double)passes;
}

size_t cn_stage_points(const cn_fft_planner *planner, const cn_stage *stage) {
    size_t points = 1;
    for (size_t i = 0; i < planner->problem.dimensions; i++)
        points *= stage->lengths[i];
    return points;
}

static bool runs_across(const cn_fft_planner *planner, const cn_stage *stage, const cn_side *side) {
    size_t along = SIZE_MAX;
    for (size_t i = 0; i < stage->axis_count; i++)
        along = cn_min(along, cn_magnitude(side->strides[stage->axes[i]]));
    for (size_t i = 0; i < planner->problem.dimensions; i++)
        if (stage->lengths[i] > 1 && side->strides[i] && cn_magnitude(side->strides[i]) < along)
            return true;
    return false;
}

bool cn_stage_is_strided(const cn_fft_planner *planner, const cn_stage *stage) {
    return runs_across(planner, stage, &stage->in) || runs_across(planner, stage, &stage->out);
}

/* Of the stage's further axes. */
static size_t plane_points(const cn_stage *stage) {
    size_t points = 1;
    for (size_t i = 1; i < stage->axis_count; i++)
        points *= stage->lengths[stage->axes[i]];
    return points;
}

double cn_fft_one_pass_cost(const cn_fft_planner *planner, const cn_stage *stage, size_t core_length) {
    const size_t points = (core_length + (stage->work.c2r_pre || stage->work.r2c_post)) * plane_points(stage);
    size_t lanes;
    const size_t total = cn_stage_points(planner, stage) / stage->lengths[stage->axes[0]] * core_length;
    const cn_pass_shape shape = {points, total, cn_stage_is_strided(planner, stage),
                                 .rader = !cn_fft_is_smooth(planner, core_length)};
    return cn_fft_pass_cost(planner, shape, &lanes);
}

/* What favours few steps, and factors of equal size. */
static double factor_work(const cn_fft_planner *planner, size_t factor) {
    return 0.94 + 0.03 * (double)cn_radices(factor, &planner->radix_rules).count + 1e-6 * (double)factor;
}

/* Of a pass over a smooth factor of the first axis, and all of the further axes. */
double cn_fft_factor_cost(const cn_fft_planner *planner, const cn_stage *stage, size_t factor) {
    cn_stage further = *stage;
    further.axes[0] = stage->axes[stage->axis_count - 1];
    const cn_pass_shape shape = {factor * plane_points(stage), cn_stage_points(planner, stage),
                                 .strided = stage->axis_count == 1 || cn_stage_is_strided(planner, &further)};
    size_t lanes;
    const double cost = cn_fft_pass_cost(planner, shape, &lanes);
    return isfinite(cost) ? cost * factor_work(planner, factor) : cost;
}

/* An outer twiddle needs the points of a line evenly spaced, so only factor 0 may be padded. */
static double cost_of_factor(const cn_fft_planner *planner, size_t factor, bool may_pad, bool strided,
                             size_t total) {
    size_t lanes;
    const cn_pass_shape shape = {factor, total, strided, .rader = !cn_fft_is_smooth(planner, factor)};
    if (!shape.rader)
        return cn_fft_pass_cost(planner, shape, &lanes) * factor_work(planner, factor);
    const size_t prime = cn_rader_prime(planner, factor);
    if (prime)
        return with_work(planner, cn_fft_pass_cost(planner, shape, &lanes),
                         cn_rader_work(prime) + 1e-5 * (double)factor);
    if (!may_pad)
        return INFINITY;
    const size_t padded = cn_bluestein_length(planner, factor);
    return with_work(planner, cost_of_factor(planner, padded, false, strided, total / factor * padded),
                     CN_BLUESTEIN_WORK);
}

/* Factor 0 is the one that is contiguous in a line; a convolution passes over each of the others twice. */
static double cost_of_factors(const cn_fft_planner *planner, const cn_stage *stage, const cn_factors *factors,
                              size_t total, bool convolve) {
    double sum = 0, dearest = 0;
    for (size_t i = 0; i < factors->count && isfinite(sum); i++) {
        const bool strided = i > 0 || !convolve || cn_stage_is_strided(planner, stage);
        const double cost = cost_of_factor(planner, factors->of[i], i == 0, strided, total);
        sum += convolve && i > 0 ? 2 * cost : cost;
        dearest = fmax(dearest, cost);
    }
    const size_t passes = convolve ? 2 * factors->count - 1 : factors->count;
    const bool has_pairs = stage->work.c2r_pre || stage->work.r2c_post;
    const double pairs = has_pairs ? sum / (double)passes : 0;
    return isfinite(sum)
               ? dearest + cn_fft_following_cost(planner, sum - dearest + pairs, passes - 1 + has_pairs)
               : sum;
}

cn_factors cn_fft_choose_passes(const cn_fft_planner *planner, const cn_stage *stage, size_t length,
                                bool convolve, double *cost) {
    cn_factors best = {1, {length}};
    *cost = cn_fft_one_pass_cost(planner, stage, length);
    const size_t prime = cn_rader_prime(planner, length);
    if (!cn_fft_is_smooth(planner, length))
        *cost = prime ? with_work(planner, *cost, cn_rader_work(prime)) : INFINITY;
    const size_t total = cn_stage_points(planner, stage) / stage->lengths[stage->axes[0]] * length;
    const size_t limit = planner->tuning.largest_tile;
    const bool one_tile_only = stage->axis_count > 1 || (stage->work.convolve && stage->work.r2c_post) ||
                               !cn_is_smooth(length, limit);
    for (size_t count = 2; count <= CN_MAX_AXIS_PASSES && !one_tile_only; count++) {
        const double fewer = *cost;
        for (size_t first = 2; first <= cn_min(limit, length / 2); first++) {
            cn_factors factors = {count, {first}};
            if (length % first || !cn_balanced_factors(length / first, count - 1, limit, factors.of + 1) ||
                factors.of[count - 1] == 1)
                continue;
            const double own = cost_of_factors(planner, stage, &factors, total, convolve);
            if (own < *cost) {
                best = factors;
                *cost = own;
            }
        }
        if (isfinite(fewer) && *cost == fewer)
            break;
    }
    return best;
}

double cn_stage_cost(const cn_fft_planner *planner, const cn_stage *stage) {
    double cost;
    cn_fft_choose_passes(planner, stage, stage->lengths[stage->axes[0]], false, &cost);
    return cost;
}
