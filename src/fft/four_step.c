/* Cooley and Tukey's algorithm across passes, for a line that does not fit a tile: the four-step algorithm.
 * See a line of n1 n2 points as a matrix; transform its columns, multiply by the outer twiddles exp(-2 pi i
 * row column / n), transform its rows, and transpose. More factors repeat this, one digit of the index in
 * each pass.
 *
 * The twiddles and the transposition ride on the passes' loads and stores. A convolution needs no
 * transposition: it multiplies in digit-reversed order, which the way back undoes. */
#include "fft/algorithms.h"

static ptrdiff_t stored_weight(const cn_factors *factors, size_t digit) {
    size_t weight = 1;
    for (size_t i = 0; i < digit; i++)
        weight *= factors->of[i];
    return (ptrdiff_t)weight;
}

/* Which end of a pass sees the line's digits in reverse. */
typedef enum reversal { IN_ORDER, REVERSED_INPUT, REVERSED_OUTPUT } reversal;

static clnum_status add_digit_pass(cn_fft_planner *planner, const cn_split_line *line, size_t own,
                                   const cn_side *in, const cn_side *out, reversal reversed,
                                   int outer_twiddle) {
    cn_pass *pass;
    CN_TRY(cn_fft_add_pass(planner, line->stage, in, out, &pass));
    const cn_factors *factors = &line->factors;
    for (size_t i = 0; i < factors->count; i++) {
        const ptrdiff_t stored = stored_weight(factors, i);
        const ptrdiff_t mirrored = (ptrdiff_t)line->length / stored_weight(factors, i + 1);
        cn_digit digit = {factors->of[i], line->first_id + (unsigned)i, 1, {}};
        digit.weights[FORM_IN_POSITION] = reversed == REVERSED_INPUT ? mirrored : stored;
        digit.weights[FORM_OUT_POSITION] = reversed == REVERSED_OUTPUT ? mirrored : stored;
        digit.weights[FORM_IN_INDEX] = digit.weights[FORM_OUT_INDEX] = line->chirped ? stored : i == own;
        if (i != own && i + 1 == factors->count)
            digit.length = cn_fold_kept_length(line) / (size_t)stored;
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
static clnum_status descend(cn_fft_planner *planner, const cn_split_line *line, const cn_side *in,
                            const cn_side *room) {
    for (size_t digit = line->factors.count - 1; digit > 0; digit--, in = room)
        CN_TRY(add_digit_pass(planner, line, digit, in, room, IN_ORDER, AFTER));
    return CLNUM_OK;
}

clnum_status cn_four_step_forward(cn_fft_planner *planner, const cn_split_line *line, const cn_side *in,
                                  const cn_side *room) {
    CN_TRY(descend(planner, line, in, room));
    return add_digit_pass(planner, line, 0, room, room, IN_ORDER, NEVER);
}

/* Decimation in time over digits above 0, in place in `room` until the last. */
clnum_status cn_four_step_back(cn_fft_planner *planner, const cn_split_line *line, const cn_side *room,
                               const cn_side *out) {
    for (size_t digit = 1; digit < line->factors.count; digit++)
        CN_TRY(add_digit_pass(planner, line, digit, room, digit + 1 == line->factors.count ? out : room,
                              IN_ORDER, BEFORE));
    return CLNUM_OK;
}

/* Whether the passes before the last may keep their results in the stage's output. */
static bool output_is_room(const cn_fft_planner *planner, const cn_split_line *line) {
    const cn_stage *stage = line->stage;
    const cn_line_format *in = &stage->in.format, *out = &stage->out.format;
    const bool shared =
        in->array == out->array || (planner->problem.desc->in_place && in->array == ARRAY_INPUT);
    return out->storage != STORAGE_REAL && !out->stored && !stage->work.write_limit && !line->chirped &&
           (!shared || stage->work.convolve);
}

static cn_side room_for(cn_fft_planner *planner, const cn_split_line *line) {
    const cn_stage *stage = line->stage;
    cn_side room = stage->out;
    if (!output_is_room(planner, line)) {
        cn_stage padded = *stage;
        padded.lengths[stage->axes[0]] = cn_fold_kept_length(line);
        room = cn_fft_scratch_side(planner, ARRAY_WORK, padded.lengths, &stage->out, false);
    }
    room.format = (cn_line_format){
        .array = room.format.array, .storage = room.format.storage, .stride = room.strides[stage->axes[0]]};
    return room;
}

static clnum_status add_core_passes(cn_fft_planner *planner, const cn_split_line *line, const cn_side *in,
                                    const cn_side *room, const cn_side *out) {
    const cn_line_work *work = &line->stage->work;
    if (line->chirped)
        return cn_bluestein_add_passes(planner, line, in, room, out);
    if (work->convolve) {
        CN_TRY(cn_four_step_forward(planner, line, in, room));
        cn_last_pass(planner)->work.convolve = true;
        cn_last_pass(planner)->settings.filter = work->filter;
        return cn_four_step_back(planner, line, room, out);
    }
    /* Digit 0's pass transposes, so it cannot be in place: it comes first or last. */
    if (room->format.array == out->format.array || line->fold == AFTER) {
        CN_TRY(add_digit_pass(planner, line, 0, in, room, REVERSED_INPUT, NEVER));
        return cn_four_step_back(planner, line, room, out);
    }
    CN_TRY(descend(planner, line, in, room));
    return add_digit_pass(planner, line, 0, room, out, REVERSED_OUTPUT, NEVER);
}

clnum_status cn_four_step_add_pair(cn_fft_planner *planner, const cn_stage *stages, cn_factors factors) {
    cn_split_line line = {stages, factors, factors.of[0] * factors.of[1], .first_id = planner->next_id};
    planner->next_id += (unsigned)factors.count;
    CN_TRY(add_digit_pass(planner, &line, 0, &stages[0].in, &stages[0].out, REVERSED_INPUT, NEVER));
    cn_last_pass(planner)->work.conjugate_in = stages[0].work.conjugate_in;
    line.stage++;
    CN_TRY(cn_four_step_back(planner, &line, &stages[1].in, &stages[1].out));
    cn_last_pass(planner)->work.conjugate_out = stages[1].work.conjugate_out;
    return CLNUM_OK;
}

static clnum_status add_split_line(cn_fft_planner *planner, cn_split_line line) {
    const cn_stage *stage = line.stage;
    const cn_line_work *work = &stage->work;
    line.first_id = planner->next_id;
    planner->next_id += (unsigned)line.factors.count;
    const cn_side room = room_for(planner, &line);
    const size_t begin = planner->pass_count;
    if (work->c2r_pre)
        CN_TRY(cn_pairs_add_pass(planner, stage, &stage->in, &room));
    CN_TRY(add_core_passes(planner, &line, work->c2r_pre ? &room : &stage->in, &room,
                           work->r2c_post ? &room : &stage->out));
    cn_pass *first = &planner->passes[begin + work->c2r_pre], *last = cn_last_pass(planner);
    first->work.conjugate_in = work->conjugate_in;

    last->work.conjugate_out = work->conjugate_out;
    if (line.fold)
        cn_fold_passes(&line, first, last);
    else
        last->work.write_limit = work->write_limit;
    last->work.filter = work->r2c_post || work->convolve ? FILTER_NONE : work->filter;
    if (work->r2c_post)
        CN_TRY(cn_pairs_add_pass(planner, stage, &room, &stage->out));
    for (size_t i = begin; i < planner->pass_count && room.format.array == ARRAY_WORK; i++)
        planner->passes[i].work_owner = line.first_id;
    return CLNUM_OK;
}

/* Bounds the scratch of a split line by working through the slowest other dimension in pieces. */
clnum_status cn_four_step_add_passes(cn_fft_planner *planner, cn_split_line line) {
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
        CN_TRY(cn_four_step_add_passes(planner, line));
    }
    return CLNUM_OK;
}
