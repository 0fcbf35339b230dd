/* Joins passes into one launch where the later ones can then read from the cache. */
#include "fft/planner.h"

#include <stdlib.h>
#include <string.h>

static size_t find_loop(const cn_pass *pass, unsigned id) {
    size_t i = 0;
    while (i < pass->loops.count && pass->loops.of[i].id != id)
        i++;
    return i;
}

/* Whether whole turns of `fine` make up each turn of `coarse`; a guarded lane may overshoot. */
static bool refines(const cn_digit *fine, const cn_digit *coarse) {
    return coarse->block % fine->block == 0 &&
           (fine->length * fine->block == coarse->length * coarse->block || fine->weights[FORM_LANE_0] ||
            fine->weights[FORM_LANE_1]);
}

/* The loops over tiles that all the passes have: no data crosses from one of their turns to another. */
static cn_digits shared_loops(const cn_pass *passes, size_t count) {
    cn_digits shared;
    shared.count = 0;
    for (const cn_digit *loop = passes->loops.of; loop < passes->loops.of + passes->loops.count; loop++) {
        const cn_digit *own[CN_MAX_CHAIN], *coarsest = loop;
        size_t having = 0, fitting = 0;
        for (size_t at;
             having < count && (at = find_loop(&passes[having], loop->id)) < passes[having].loops.count;
             having++) {
            own[having] = &passes[having].loops.of[at];
            coarsest = own[having]->block > coarsest->block ? own[having] : coarsest;
        }
        while (fitting < having && refines(own[fitting], coarsest))
            fitting++;
        if (fitting == count)
            shared.of[shared.count++] = *coarsest;
    }
    return shared;
}

static size_t tile_bytes(const cn_fft_planner *planner, const cn_pass *pass) {
    size_t points = pass->pairs_only ? 2 : cn_vector_lanes(pass);
    for (size_t i = 0; i < pass->axis_count + pass->lane_count; i++)
        points *= (i < pass->axis_count ? pass->axes[i] : pass->lanes[i - pass->axis_count]).length;
    return points * planner->point_bytes;
}

static size_t unit_bytes(const cn_fft_planner *planner, const cn_pass *passes, size_t count) {
    const cn_digits shared = shared_loops(passes, count);
    size_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = cn_max(most, cn_digits_product(&passes[i].loops) / cn_digits_product(&shared) *
                                tile_bytes(planner, &passes[i]));
    return most;
}

/* Passes of one launch share its local memory and group size, so they aim for one tile size. */
static void choose_tiles(cn_fft_planner *planner, cn_pass *passes, size_t count) {
    size_t points = count > 1 ? planner->tuning.chained_tile : planner->tuning.tile;
    for (size_t i = 0; i < count; i++)
        points = cn_max(points, cn_pass_least_points(planner, &passes[i]));
    for (size_t i = 0; i < count; i++)
        cn_pass_choose_tile(planner, &passes[i], points);
}

static bool can_chain(cn_fft_planner *planner, const cn_pass *passes, size_t count) {
    const cn_pass *last = &passes[count - 1];
    for (const cn_pass *pass = passes; pass < last; pass++)
        if (pass->piece != last->piece ||
            (pass->work_owner && last->work_owner && pass->work_owner != last->work_owner))
            return false;
    cn_pass *trial = planner->tuning.chain ? malloc(count * sizeof *trial) : nullptr;
    if (!trial)
        return false;
    choose_tiles(planner, memcpy(trial, passes, count * sizeof *trial), count);
    /* Data that stays in the cache anyway gains less than the waiting costs. */
    bool fits =
        unit_bytes(planner, trial, count) * (count - 1) <= planner->tuning.chain * CN_KIB &&
        cn_digits_product(&trial->loops) * tile_bytes(planner, trial) >= planner->target->cache_bytes / 3;
    if (planner->target->vector_cores) {
        const cn_digits units = shared_loops(trial, count);
        fits &= cn_digits_product(&units) >= 4 * planner->target->compute_units &&
                trial->vector.length == trial[count - 1].vector.length;
    }
    free(trial);
    return fits;
}

static void put_shared_loops_first(cn_pass *pass, const cn_digits *shared) {
    cn_digits *loops = &pass->loops;
    for (size_t i = 0; i < shared->count; i++) {
        size_t at = find_loop(pass, shared->of[i].id);
        cn_digit loop = loops->of[at];
        const size_t within = shared->of[i].block / loop.block;
        if (within > 1) {
            loops->of[at].length = within;
            at = loops->count++;
        }
        loop.length = shared->of[i].length;
        for (size_t form = 0; form < FORM_COUNT; form++)
            loop.weights[form] *= (ptrdiff_t)within;
        memmove(&loops->of[i + 1], &loops->of[i], (at - i) * sizeof loop);
        loops->of[i] = loop;
    }
}

cn_chain cn_fft_take_chain(cn_fft_planner *planner, cn_pass *passes, size_t count) {
    cn_chain chain = {.passes = passes, .count = 1, .units = 1};
    while (chain.count < cn_min(count, CN_MAX_CHAIN) && can_chain(planner, passes, chain.count + 1))
        chain.count++;
    choose_tiles(planner, passes, chain.count);
    if (chain.count > 1) {
        const cn_digits shared = shared_loops(passes, chain.count);
        chain.shared_loops = shared.count;
        chain.units = cn_digits_product(&shared);
        for (size_t i = 0; i < chain.count; i++)
            put_shared_loops_first(&passes[i], &shared);
    }
    const cn_radix_rules rules = planner->radix_rules;
    /* With its data in the cache, a chain is bound by local memory, which fewer steps spare. */
    const bool spares_steps = chain.count > 1 && rules.usual == 16 && rules.largest == 32 &&
                              planner->target->unit.local_bytes && !cn_chain_is_cramped(planner, &chain);
    for (size_t i = 0; i < chain.count; i++) {
        planner->radix_rules.usual =
            spares_steps && passes[i].axes[0].length % 256 == 0 ? rules.largest : rules.usual;
        cn_pass_build_steps(planner, &passes[i]);
        cn_pass_lay_out(planner, &passes[i]);
        chain.members[i] = cn_digits_product(&passes[i].loops) / chain.units;
        chain.most_members = cn_max(chain.most_members, chain.members[i]);
        chain.tile_points = cn_max(chain.tile_points, passes[i].tile_points);
    }
    planner->radix_rules = rules;
    cn_chain_choose_threads(planner, &chain);
    chain.prefetching = planner->tuning.prefetch && passes->vector.length;
    if (planner->target->vector_cores) {
        cn_line_format *out = &passes[chain.count - 1].out;
        out->streaming = planner->tuning.stream && chain.count == 1 && out->array != passes->in.array &&
                         !planner->problem.desc->in_place;
        return chain;
    }
    if (chain.count == 1)
        return chain;
    /* A tile waits for a whole unit, whose last tiles should have finished by the time that it starts. */
    const size_t slack = planner->tuning.lag * CN_KIB / tile_bytes(planner, passes) / (chain.count - 1);
    chain.lag = cn_min(chain.most_members + slack, chain.units * chain.most_members);
    passes[0].in.streaming = passes[0].in.array != passes[0].out.array;
    passes[chain.count - 1].out.streaming = true;
    return chain;
}
