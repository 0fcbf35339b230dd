/* Three axes in two passes, where no two of them fit a tile: the middle one is split as in four_step.c, and
 * each of its factors shares a tile with one of the other axes. With two axes, that makes the second one's
 * tiles shorter, and so leaves room for more lanes.
 *
 * The first pass transposes the split axis, so only a transform out of place can begin this way. */
#include "fft/algorithms.h"

#include <string.h>

/* For the outer twiddles, and the further step of a split axis. */
static constexpr double SHARING_WORK = 1.06;

typedef struct sharing {
    cn_stage passes[2]; /* each has the split axis first */
    cn_factors factors;
    double gain;
} sharing;

static bool may_share(const cn_fft_planner *planner, const cn_stage *stages, size_t count) {
    for (const cn_stage *stage = stages; stage < stages + count; stage++)
        if (!cn_stage_is_plain(planner, stage) || stage->in.format.view != VIEW_COMPLEX ||
            stage->axis_count == CN_MAX_TILE_AXES)
            return false;
    return planner->tuning.planes > 1 && stages->in.format.array == ARRAY_INPUT &&
           !planner->problem.desc->in_place && stages[1].axis_count == 1;
}

/* `other` may be nullptr. */
static cn_stage beside(cn_stage split, const cn_stage *other, cn_side in, cn_side out) {
    if (other) {
        memcpy(split.axes + 1, other->axes, other->axis_count * sizeof *split.axes);
        split.axis_count += other->axis_count;
    }
    in.format.stride = in.strides[split.axes[0]];
    out.format.stride = out.strides[split.axes[0]];
    split.in = in;
    split.out = out;
    return split;
}

static sharing best_sharing(const cn_fft_planner *planner, const cn_stage *stages, size_t count) {
    const cn_side room = cn_interim_side(stages[1].out);
    sharing best = {
        .passes = {beside(stages[1], stages, stages->in, room),
                   beside(stages[1], count > 2 ? &stages[2] : nullptr, room, stages[count - 1].out)}};
    if (count > 2 && stages[2].out.format.array != room.format.array)
        return best;
    double apart = 0;
    for (size_t i = 0; i < count; i++)
        apart += cn_stage_cost(planner, &stages[i]);
    const size_t length = stages[1].lengths[stages[1].axes[0]];
    for (size_t first = 2; first <= cn_min(length / 2, planner->tuning.largest_tile); first++) {
        if (length % first)
            continue;
        const double gain =
            apart - SHARING_WORK * (cn_fft_factor_cost(planner, &best.passes[0], first) +
                                    cn_fft_factor_cost(planner, &best.passes[1], length / first));
        if (gain > best.gain) {
            best.factors = (cn_factors){2, {first, length / first}};
            best.gain = gain;
        }
    }
    return best;
}

clnum_status cn_shared_axis_add_passes(cn_fft_planner *planner, const cn_stage *stages, size_t count,
                                       size_t *taken) {
    sharing best = {};
    *taken = 0;
    for (size_t tried = 2; tried <= count && may_share(planner, stages, tried); tried++) {
        const sharing own = best_sharing(planner, stages, tried);
        if (own.gain > best.gain) {
            best = own;
            *taken = tried;
        }
    }
    return *taken ? cn_four_step_add_pair(planner, best.passes, best.factors) : CLNUM_OK;
}
