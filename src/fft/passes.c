/* Turns a stage into passes: picks the algorithm for its length, and splits what does not fit a tile. */
#include "fft/planner.h"

#include <math.h>
#include <stdlib.h>

/* A line written as digits, one for each pass. Digit 0 is the least significant where the line is stored. */
typedef struct split_line {
    const cn_stage *stage;
    cn_factors factors;
    size_t length;
    size_t chirped; /* the length that Bluestein's method transforms, or 0 */
    int fold;       /* as in cn_line_work, if the top digit is folded */
    unsigned first_id;
} split_line;

static ptrdiff_t stored_weight(const cn_factors *factors, size_t digit) {
    size_t weight = 1;
    for (size_t i = 0; i < digit; i++)
        weight *= factors->of[i];
    return (ptrdiff_t)weight;
}

/* Appends a pass from `in` to `out` whose loops are the dimensions that the stage does not transform. */
static clnum_status add_pass(cn_fft_planner *planner, const cn_stage *stage, const cn_side *in,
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

static clnum_status add_whole_line(cn_fft_planner *planner, const split_line *line) {
    const cn_stage *stage = line->stage;
    cn_pass *pass;
    CN_TRY(add_pass(planner, stage, &stage->in, &stage->out, &pass));
    pass->work = stage->work;
    /* Folding scatters the spectrum's accesses, which a line that is bound by memory does not repay. */
    const bool is_light = cn_fft_is_smooth(planner, line->length) &&
                          line->length * planner->point_bytes < planner->tuning.fold * CN_KIB;
    pass->work.fold = is_light ? NEVER : line->fold;
    pass->settings.filter = stage->work.filter;
    if (line->chirped)
        cn_pass_pad_axis(planner, pass, line->length);
    else
        cn_pass_meet_primes(planner, pass);
    return CLNUM_OK;
}

/* The points of a line between its passes. */
static size_t kept_length(const split_line *line) {
    const size_t top = line->factors.of[line->factors.count - 1];
    return line->fold ? line->length / top * (top / 2 + 1) : line->length;
}

/* Which end of a pass sees the line's digits in reverse. */
typedef enum reversal { IN_ORDER, REVERSED_INPUT, REVERSED_OUTPUT } reversal;

static clnum_status add_digit_pass(cn_fft_planner *planner, const split_line *line, size_t own,
                                   const cn_side *in, const cn_side *out, reversal reversed,
                                   int outer_twiddle) {
    cn_pass *pass;
    CN_TRY(add_pass(planner, line->stage, in, out, &pass));
    const cn_factors *factors = &line->factors;
    for (size_t i = 0; i < factors->count; i++) {
        const ptrdiff_t stored = stored_weight(factors, i);
        const ptrdiff_t mirrored = (ptrdiff_t)line->length / stored_weight(factors, i + 1);
        cn_digit digit = {factors->of[i], line->first_id + (unsigned)i, 1, {}};
        digit.weights[FORM_IN_POSITION] = reversed == REVERSED_INPUT ? mirrored : stored;
        digit.weights[FORM_OUT_POSITION] = reversed == REVERSED_OUTPUT ? mirrored : stored;
        digit.weights[FORM_IN_INDEX] = digit.weights[FORM_OUT_INDEX] = line->chirped ? stored : i == own;
        if (i != own && i + 1 == factors->count)
            digit.length = kept_length(line) / (size_t)stored;
        digit.weights[FORM_COLUMN] = i < own ? stored : 0;
        digit.weights[FORM_ROW] = i == own;
        if (own == 0 && reversed == IN_ORDER)
            digit.weights[FORM_FREQUENCY] = !line->chirped ? mirrored
                                            : i == 0       ? 1
                                                           : mirrored * (ptrdiff_t)factors->of[0];
        *(i == own ? &pass->axes[0] : &pass->loops.of[pass->loops.count++]) = digit;
    }
    if (own > 0) {
        const size_t order = (size_t)stored_weight(factors, own + 1);
        pass->outer_twiddle = outer_twiddle;
        pass->settings.columns = stored_weight(factors, own);
        pass->settings.roots =
            cn_table_roots(&planner->tables, order, 0, 1, order, &pass->settings.root_bits);
    }
    cn_pass_meet_primes(planner, pass);
    return CLNUM_OK;
}

/* Decimation in frequency over digits above 0, in place in `room` after the first. */
static clnum_status descend(cn_fft_planner *planner, const split_line *line, const cn_side *in,
                            const cn_side *room) {
    for (size_t digit = line->factors.count - 1; digit > 0; digit--, in = room)
        CN_TRY(add_digit_pass(planner, line, digit, in, room, IN_ORDER, AFTER));
    return CLNUM_OK;
}

/* Decimation in time over digits above 0, in place in `room` until the last. */
static clnum_status ascend(cn_fft_planner *planner, const split_line *line, const cn_side *room,
                           const cn_side *out) {
    for (size_t digit = 1; digit < line->factors.count; digit++)
        CN_TRY(add_digit_pass(planner, line, digit, room, digit + 1 == line->factors.count ? out : room,
                              IN_ORDER, BEFORE));
    return CLNUM_OK;
}

static clnum_status add_pair_pass(cn_fft_planner *planner, const cn_stage *stage, const cn_side *in,
                                  const cn_side *out) {
    cn_pass *pass;
    CN_TRY(add_pass(planner, stage, in, out, &pass));
    pass->pairs_only = true;
    pass->work = (cn_line_work){
        .c2r_pre = stage->work.c2r_pre, .r2c_post = stage->work.r2c_post, .filter = stage->work.filter};
    pass->settings.half = (ptrdiff_t)pass->axes[0].length;
    cn_digit *pairs = &pass->loops.of[pass->loops.count++];
    *pairs = pass->axes[0];
    pairs->length = pairs->length / 2 + 1;
    pairs->id = planner->next_id++;
    pairs->block = pass->axes[0].length = 1;
    return CLNUM_OK;
}

/* Whether the passes before the last may keep their results in the stage's output. */
static bool output_is_room(const cn_fft_planner *planner, const split_line *line) {
    const cn_stage *stage = line->stage;
    const cn_line_format *in = &stage->in.format, *out = &stage->out.format;
    const bool shared =
        in->array == out->array || (planner->problem.desc->in_place && in->array == ARRAY_INPUT);
    return out->storage != STORAGE_REAL && !out->stored && !stage->work.write_limit && !line->chirped &&
           (!shared || stage->work.convolve);
}

static cn_side room_for(cn_fft_planner *planner, const split_line *line) {
    const cn_stage *stage = line->stage;
    cn_side room = stage->out;
    if (!output_is_room(planner, line)) {
        cn_stage padded = *stage;
        padded.lengths[stage->axes[0]] = kept_length(line);
        room = cn_fft_scratch_side(planner, ARRAY_WORK, padded.lengths, &stage->out, false);
    }
    room.format = (cn_line_format){
        .array = room.format.array, .storage = room.format.storage, .stride = room.strides[stage->axes[0]]};
    return room;
}

static clnum_status add_core_passes(cn_fft_planner *planner, const split_line *line, const cn_side *in,
                                    const cn_side *room, const cn_side *out) {
    const cn_line_work *work = &line->stage->work;
    if (line->chirped || work->convolve) {
        CN_TRY(descend(planner, line, in, room));
        CN_TRY(add_digit_pass(planner, line, 0, room, room, IN_ORDER, NEVER));
        cn_pass *middle = &planner->passes[planner->pass_count - 1];
        middle->work.convolve = true;
        middle->settings.filter = work->filter;
        if (line->chirped)
            cn_pass_use_bluestein(planner, middle, line->chirped, line->length);
        return ascend(planner, line, room, out);
    }
    /* Digit 0's pass transposes, so it cannot be in place: it comes first or last. */
    if (room->format.array == out->format.array || line->fold == AFTER) {
        CN_TRY(add_digit_pass(planner, line, 0, in, room, REVERSED_INPUT, NEVER));
        return ascend(planner, line, room, out);
    }
    CN_TRY(descend(planner, line, in, room));
    return add_digit_pass(planner, line, 0, room, out, REVERSED_OUTPUT, NEVER);
}

static clnum_status add_split_line(cn_fft_planner *planner, split_line line) {
    const cn_stage *stage = line.stage;
    const cn_line_work *work = &stage->work;
    line.first_id = planner->next_id;
    planner->next_id += (unsigned)line.factors.count;
    const cn_side room = room_for(planner, &line);
    const size_t begin = planner->pass_count;
    if (work->c2r_pre)
        CN_TRY(add_pair_pass(planner, stage, &stage->in, &room));
    CN_TRY(add_core_passes(planner, &line, work->c2r_pre ? &room : &stage->in, &room,
                           work->r2c_post ? &room : &stage->out));
    cn_pass *first = &planner->passes[begin + work->c2r_pre],
            *last = &planner->passes[planner->pass_count - 1];
    first->work.conjugate_in = work->conjugate_in;
    if (line.chirped)
        first->chirp_in = last->chirp_out = line.chirped;
    last->work.conjugate_out = work->conjugate_out;
    last->work.write_limit = line.fold ? 0 : work->write_limit;
    if (line.fold) {
        (line.fold == BEFORE ? &first->out : &last->in)->stored = (ptrdiff_t)kept_length(&line);
        (line.fold == BEFORE ? &last->out : &first->in)->fold =
            (ptrdiff_t)line.factors.of[line.factors.count - 1];
    }
    last->work.filter = work->r2c_post || work->convolve ? FILTER_NONE : work->filter;
    if (work->r2c_post)
        CN_TRY(add_pair_pass(planner, stage, &room, &stage->out));
    for (size_t i = begin; i < planner->pass_count && room.format.array == ARRAY_WORK; i++)
        planner->passes[i].work_owner = line.first_id;
    return CLNUM_OK;
}

/* Bounds the scratch of a split line by working through the slowest other dimension in pieces. */
static clnum_status add_in_pieces(cn_fft_planner *planner, split_line line) {
    const cn_stage *stage = line.stage;
    const size_t axis = stage->axes[0], bound = planner->tuning.piece * CN_KIB / planner->point_bytes;
    const size_t points = cn_stage_points(planner, stage) / stage->lengths[axis] * line.length;
    size_t slowest = axis;
    for (size_t i = 0; i < planner->problem.dimensions; i++)
        if (i != axis && stage->lengths[i] > 1 &&
            (slowest == axis ||
             cn_magnitude(stage->out.strides[i]) > cn_magnitude(stage->out.strides[slowest])))
            slowest = i;
    if (points <= bound || slowest == axis || output_is_room(planner, &line))
        return add_split_line(planner, line);
    const size_t whole = stage->lengths[slowest], most = cn_max(1, bound / (points / whole));
    const size_t block = cn_divide_up(whole, cn_divide_up(whole, most));
    for (size_t start = 0; start < whole; start += block) {
        cn_stage piece = *stage;
        piece.piece = planner->next_id++;
        piece.lengths[slowest] = cn_min(block, whole - start);
        cn_side *const sides[] = {&piece.in, &piece.out, &piece.filter};
        for (size_t i = 0; i < CN_COUNT(sides); i++)
            sides[i]->origin += (ptrdiff_t)start * sides[i]->strides[slowest];
        line.stage = &piece;
        CN_TRY(add_in_pieces(planner, line));
    }
    return CLNUM_OK;
}

static split_line choose_line(const cn_fft_planner *planner, const cn_stage *stage, double *cost) {
    const size_t n = stage->lengths[stage->axes[0]];
    /* A filter has no entries for a spectrum's upper half. */
    const split_line line = {stage, cn_fft_choose_passes(planner, stage, n, stage->work.convolve, cost), n,
                             .fold = planner->tuning.fold && !stage->work.filter ? stage->work.fold : NEVER};
    if (cn_fft_is_smooth(planner, n))
        return line;
    double chirped_cost;
    const size_t padded = cn_bluestein_length(planner, n);
    const split_line chirped = {stage, cn_fft_choose_passes(planner, stage, padded, true, &chirped_cost),
                                padded, .chirped = n};
    if (chirped_cost > *cost * (line.fold && cn_rader_prime(planner, n) != n ? 0.65 : 1))
        return line;
    *cost = chirped_cost;
    return chirped;
}

/* Folding spares a split line the pass over its pairs. A CPU would gather the single reals one by one. */
static bool may_fold_instead(const cn_fft_planner *planner, const split_line *line) {
    const cn_line_work *work = &line->stage->work;
    return (work->c2r_pre || work->r2c_post) && line->factors.count > 1 && !planner->target->vector_cores;
}

clnum_status cn_fft_add_passes(cn_fft_planner *planner, const cn_stage *stage) {
    const size_t n = stage->lengths[stage->axes[0]];
    double cost, folded_cost;
    const split_line line = choose_line(planner, stage, &cost);
    if (line.length > planner->target->max_buffer_bytes / planner->point_bytes * (line.chirped ? 1 : 2))
        return CN_FAIL(CLNUM_ERROR_MEMORY,
                       "length %zu needs a line of %zu points, more than the device's largest buffer holds",
                       n, line.length);
    if (!isfinite(cost))
        return CN_FAIL(CLNUM_ERROR_UNSUPPORTED, "length %zu cannot be split into tiles of %zu points", n,
                       planner->tuning.largest_tile);
    if (may_fold_instead(planner, &line)) {
        const cn_stage whole = cn_stage_without_pairs(*stage);
        const split_line folded = choose_line(planner, &whole, &folded_cost);
        if (folded.fold && folded.factors.count == line.factors.count)
            return add_in_pieces(planner, folded);
    }
    return line.factors.count == 1 ? add_whole_line(planner, &line) : add_in_pieces(planner, line);
}
