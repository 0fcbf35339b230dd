/* Widens a pass's tile by lanes: neighbouring lines, which make memory runs long and give a group enough
 * work. */
#include "fft/planner.h"

#include <math.h>

size_t cn_digits_product(const cn_digits *digits) {
    size_t product = 1;
    for (size_t i = 0; i < digits->count; i++)
        product *= digits->of[i].length;
    return product;
}

ptrdiff_t cn_pass_distance(const cn_fft_planner *planner, const cn_pass *pass, const cn_digit *digit,
                           bool output) {
    const cn_line_format *format = output ? &pass->out : &pass->in;
    const ptrdiff_t elements = format->view == VIEW_REAL_PAIRS || format->view == VIEW_QUARTER ? 2 : 1;
    const ptrdiff_t distance =
        digit->weights[output ? FORM_OUT_LINE : FORM_IN_LINE] +
        digit->weights[output ? FORM_OUT_POSITION : FORM_IN_POSITION] * elements * format->stride;
    return distance * (ptrdiff_t)planner->point_bytes / (format->storage == STORAGE_INTERLEAVED ? 1 : 2);
}

size_t cn_pass_pitch(const cn_fft_planner *planner, const cn_pass *pass, const cn_digit *digit, bool output) {
    const ptrdiff_t distance = cn_pass_distance(planner, pass, digit, output);
    return distance && digit->length > 1 ? cn_magnitude(distance) : SIZE_MAX;
}

static size_t closest_loop(const cn_fft_planner *planner, const cn_pass *pass, bool output) {
    size_t closest = 0;
    for (size_t i = 1; i < pass->loops.count; i++)
        if (cn_pass_pitch(planner, pass, &pass->loops.of[i], output) <
            cn_pass_pitch(planner, pass, &pass->loops.of[closest], output))
            closest = i;
    return closest;
}

/* Whether memory runs across the lines, not along them. */
static bool needs_lanes(const cn_fft_planner *planner, const cn_pass *pass, bool output) {
    size_t along = SIZE_MAX;
    for (size_t i = 0; i < pass->axis_count; i++)
        along = cn_min(along, cn_pass_pitch(planner, pass, &pass->axes[i], output));
    return pass->loops.count &&
           cn_pass_pitch(planner, pass, &pass->loops.of[closest_loop(planner, pass, output)], output) < along;
}

static size_t line_points(const cn_pass *pass) {
    const bool spare = (pass->work.c2r_pre || pass->work.r2c_post) && !pass->pairs_only;
    size_t points = pass->axes[0].length + spare;
    for (size_t i = 1; i < pass->axis_count; i++)
        points *= pass->axes[i].length;
    return points;
}

size_t cn_pass_least_points(const cn_fft_planner *planner, const cn_pass *pass) {
    const size_t points = line_points(pass);
    const cn_pass_shape shape = {points, points * cn_digits_product(&pass->loops),
                                 needs_lanes(planner, pass, false) || needs_lanes(planner, pass, true),
                                 cn_uses_rader(pass)};
    size_t lanes;
    cn_fft_pass_cost(planner, shape, &lanes);
    return points * lanes;
}

static cn_digit remove_loop(cn_digits *loops, size_t index) {
    const cn_digit removed = loops->of[index];
    loops->of[index] = loops->of[--loops->count];
    return removed;
}

static bool continues(const cn_digit *digit, const cn_digit *next) {
    for (size_t form = 0; form < FORM_COUNT; form++)
        if (next->weights[form] != digit->weights[form] * (ptrdiff_t)digit->length)
            return false;
    return true;
}

static cn_digit in_blocks(cn_digit digit, size_t block) {
    digit.length = cn_divide_up(digit.length, block);
    digit.block = block;
    for (size_t i = 0; i < FORM_COUNT; i++)
        digit.weights[i] *= (ptrdiff_t)block;
    return digit;
}

/* Moves up to `room` indices of the closest loop into the tile, and returns the loop over what remains. */
static cn_digit add_lane(cn_fft_planner *planner, cn_pass *pass, bool output, size_t room) {
    const bool in_runs = needs_lanes(planner, pass, output);
    const size_t run = cn_min(cn_power_below(room), 128 / planner->point_bytes);
    size_t block = in_runs ? room / run * run : room;
    cn_digit whole = remove_loop(&pass->loops, closest_loop(planner, pass, output));
    for (size_t i = 0; i < pass->loops.count && (in_runs ? whole.length % block : whole.length < block);) {
        if (!continues(&whole, &pass->loops.of[i++]))
            continue;
        whole.length *= remove_loop(&pass->loops, i - 1).length;
        whole.id = planner->next_id++;
        i = 0;
    }
    const size_t even = cn_divide_up(whole.length, cn_divide_up(whole.length, block));
    const bool aligned = in_runs && whole.length % run == 0;
    block = aligned ? cn_round_up(even, run) : in_runs && whole.length >= 8 * block ? block : even;

    const size_t width = planner->tuning.vector;
    const bool vectors = width > 1 && pass->lane_count == 0 && room >= width && whole.length > width / 4;
    if (vectors)
        block = cn_min(cn_round_up(block, width), room / width * width);
    const size_t form = FORM_LANE_0 + pass->lane_count;
    if (whole.length % block) {
        whole.weights[form] = 1;
        *(pass->lane_count ? &pass->settings.lanes_1 : &pass->settings.lanes_0) = (ptrdiff_t)whole.length;
    }
    cn_digit lane = whole;
    lane.length = block;
    if (vectors) {
        pass->vector = lane;
        pass->vector.length = width;
    }
    pass->lanes[pass->lane_count++] = in_blocks(lane, vectors ? width : 1);
    return in_blocks(whole, block);
}

static size_t loop_pitch(const cn_fft_planner *planner, const cn_pass *pass, const cn_digit *loop) {
    return cn_min(cn_pass_pitch(planner, pass, loop, false), cn_pass_pitch(planner, pass, loop, true));
}

void cn_pass_choose_tile(cn_fft_planner *planner, cn_pass *pass, size_t points) {
    const size_t line = line_points(pass), total = line * cn_digits_product(&pass->loops);
    /* A small problem gains more from busy compute units than from full tiles. */
    const size_t fair_share = cn_max(256, total / (2 * planner->target->compute_units));
    const size_t wanted = cn_max(cn_pass_least_points(planner, pass), cn_min(points, fair_share));
    /* Spare slots must not cost a lane. */
    size_t room =
        cn_max(1, cn_min(wanted + wanted / 16, cn_fft_tile_limit(planner, cn_uses_rader(pass))) / line);
    if (room > 16)
        room = cn_max(16, wanted / line);

    const bool for_input = needs_lanes(planner, pass, false), for_output = needs_lanes(planner, pass, true);
    const bool transposing =
        for_input && for_output && closest_loop(planner, pass, false) != closest_loop(planner, pass, true);
    cn_digit rest[2] = {{}};
    while (pass->lane_count < 2 && room > 1 && pass->loops.count) {
        const size_t lane = pass->lane_count;
        const size_t share =
            transposing && lane == 0
                ? cn_min(room, cn_max(planner->tuning.vector, cn_power_above((size_t)sqrt((double)room))))
                : room;
        rest[lane] = add_lane(planner, pass, transposing ? lane == 1 : for_output, share);
        room /= rest[lane].block;
    }
    cn_digits *loops = &pass->loops;
    for (size_t i = 0; i < pass->lane_count; i++)
        if (rest[i].length > 1)
            loops->of[loops->count++] = rest[i];
    /* Groups that run together should touch neighbouring memory. */
    for (size_t i = 1; i < loops->count; i++)
        for (size_t j = i;
             j > 0 && loop_pitch(planner, pass, &loops->of[j]) < loop_pitch(planner, pass, &loops->of[j - 1]);
             j--) {
            const cn_digit slower = loops->of[j - 1];
            loops->of[j - 1] = loops->of[j];
            loops->of[j] = slower;
        }
}
