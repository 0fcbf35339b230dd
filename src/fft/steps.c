/* Lists the steps that transform a pass's tile. */
#include "fft/algorithms.h"

cn_fft_step cn_step_over(const cn_pass *pass, size_t across, size_t flat_length, size_t first, bool folded) {
    cn_fft_step step = {.across = across,
                        .flat_length = flat_length,
                        .free_order = true,
                        .folded = folded && pass->folded_length};
    step.settings.radix = (ptrdiff_t)cn_step_length(pass, &step, across);
    step.settings.items = (ptrdiff_t)cn_max(1, flat_length);
    step.settings.permuted = flat_length && cn_uses_rader(pass);
    if (flat_length)
        step.order[step.count++] = CN_FLAT;
    for (size_t i = first; i < pass->digit_count; i++)
        if (pass->digits[i].length > 1 && i != across) {
            step.order[step.count++] = (unsigned char)i;
            step.settings.items *= (ptrdiff_t)cn_step_length(pass, &step, i);
        }
    return step;
}

static cn_fft_step make_step(const cn_pass *pass, size_t across, size_t flat_length, bool folded) {
    return cn_step_over(pass, across, flat_length, flat_length ? pass->first_digits[1] : 0, folded);
}

cn_fft_step *cn_pass_add_step(cn_pass *pass, cn_fft_step step) {
    pass->steps[pass->step_count] = step;
    return &pass->steps[pass->step_count++];
}

static cn_fft_step *add_butterflies(cn_fft_planner *planner, cn_pass *pass, size_t digit, int twiddle) {
    const bool flat = pass->owners[digit] > 0 && (cn_has_spare_slot(pass));
    cn_fft_step *step = cn_pass_add_step(
        pass, make_step(pass, digit, flat ? pass->axes[0].length + 1 : 0, digit != pass->folded_digit));
    if (pass->folded_length && !step->folded)
        *(pass->work.fold == BEFORE ? &step->settings.outputs : &step->settings.inputs) =
            (ptrdiff_t)pass->folded_length;
    const size_t span = (size_t)pass->digits[digit].weights[FORM_TWIDDLE];
    if (span > 1) {
        step->settings.twiddle = twiddle;
        step->settings.span = (ptrdiff_t)span;
        step->settings.twiddles =
            cn_table_twiddles(&planner->tables, pass->digits[digit].length, span, pass->vector.length);
    }
    return step;
}

cn_fft_step *cn_steps_descend(cn_fft_planner *planner, cn_pass *pass, size_t axis) {
    const size_t *first = pass->first_digits;
    for (size_t digit = first[axis + 1] - 1; digit > first[axis]; digit--)
        add_butterflies(planner, pass, digit, AFTER);
    return add_butterflies(planner, pass, first[axis], AFTER);
}

void cn_steps_ascend(cn_fft_planner *planner, cn_pass *pass, size_t axis, size_t done) {
    const size_t *first = pass->first_digits;
    for (size_t digit = first[axis] + done; digit < first[axis + 1]; digit++)
        add_butterflies(planner, pass, digit, BEFORE);
}

typedef enum order_key { BY_INPUT, BY_OUTPUT, BY_FREQUENCY } order_key;

static size_t key_of(const cn_fft_planner *planner, const cn_pass *pass, const cn_fft_step *step, size_t slot,
                     order_key key) {
    const cn_digit digit = cn_step_digit(pass, step, step->order[slot]);
    if (key != BY_FREQUENCY)
        return cn_pass_pitch(planner, pass, &digit, key == BY_OUTPUT);
    return cn_magnitude(digit.weights[FORM_FILTER_LINE] +
                        digit.weights[FORM_FREQUENCY] * pass->settings.filter_stride) -
           1;
}

/* Orders a step's items as they lie in memory; returns the bytes that neighbouring work-items then cover. */
static size_t order_items(const cn_fft_planner *planner, const cn_pass *pass, cn_fft_step *step,
                          order_key key) {
    for (size_t i = 1; i < step->count; i++)
        for (size_t j = i;
             j > 0 && key_of(planner, pass, step, j, key) < key_of(planner, pass, step, j - 1, key); j--) {
            const unsigned char slower = step->order[j - 1];
            step->order[j - 1] = step->order[j];
            step->order[j] = slower;
        }
    step->free_order = false;
    size_t run = 0;
    for (size_t i = 0; i < step->count; i++) {
        const size_t pitch = key_of(planner, pass, step, i, key);
        if (run ? pitch != run : pitch > planner->point_bytes)
            break;
        run = pitch * cn_step_digit(pass, step, step->order[i]).length;
    }
    return run;
}

static void insert_step(cn_pass *pass, size_t at, cn_fft_step step) {
    for (size_t i = pass->step_count++; i > at; i--)
        pass->steps[i] = pass->steps[i - 1];
    pass->steps[at] = step;
}

/* Whether the array holds the core's points as they are. */
static bool is_plain_format(const cn_fft_planner *planner, const cn_pass *pass, bool output) {
    const cn_line_format *format = output ? &pass->out : &pass->in;
    const clnum_fft_desc *desc = planner->problem.desc;
    const bool halved = format->view == VIEW_REAL_PAIRS ? format->stride == 1
                        : format->view == VIEW_SPECTRUM ? format->period % 2 == 0 && !format->fold
                                                        : format->view == VIEW_COMPLEX;
    return halved && format->storage != STORAGE_SPLIT && !format->symmetry && !format->stored &&
           !(format->outermost && (output ? desc->store_hook : desc->load_hook)) && !cn_uses_rader(pass) &&
           !pass->chirp_in && !pass->chirp_out &&
           !(output && (pass->work.write_limit || (pass->work.filter && !pass->work.convolve)));
}

/* The run of an ordered move, if it rises through memory and can transpose whole vectors; else 0. */
static size_t transposed_run(const cn_fft_planner *planner, const cn_pass *pass, const cn_fft_step *move,
                             bool output) {
    size_t run = 1;
    for (size_t i = 0; i < move->count; i++) {
        const cn_digit digit = cn_step_digit(pass, move, move->order[i]);
        if (cn_pass_distance(planner, pass, &digit, output) != (ptrdiff_t)(run * planner->point_bytes) ||
            digit.weights[FORM_LANE_0] || digit.weights[FORM_LANE_1])
            break;
        run *= digit.length;
    }
    const size_t lanes = pass->vector.length;
    return lanes && 2 * run >= lanes && run > 1 && is_plain_format(planner, pass, output) ? run : 0;
}

/* The first or last step, which touches the array: the one that is there, or a plain move next to it. */
static cn_step_settings *attach_array(cn_fft_planner *planner, cn_pass *pass, bool output) {
    const order_key key = output ? BY_OUTPUT : BY_INPUT;
    cn_fft_step *direct = &pass->steps[output ? pass->step_count - 1 : 0];
    cn_fft_step ordered = *direct,
                move = make_step(pass, CN_NO_DIGIT,
                                 cn_uses_rader(pass) || !direct->settings.radix ? pass->axes[0].length + 1
                                                                                : direct->flat_length,
                                 output == (pass->work.fold == BEFORE));
    const size_t run = order_items(planner, pass, &ordered, key),
                 better = order_items(planner, pass, &move, key);
    const bool scattered = !planner->target->vector_cores && run < planner->tuning.run && better > run;
    /* Where the lanes are neighbours in the array, butterflies load and store whole vectors. */
    const bool whole_vectors = pass->vector.length && is_plain_format(planner, pass, output) &&
                               cn_pass_pitch(planner, pass, &pass->vector, output) == planner->point_bytes;
    move.run =
        direct->settings.radix != 1 && !pass->pairs_only ? transposed_run(planner, pass, &move, output) : 0;
    const bool moved = (cn_uses_rader(pass) && !direct->settings.permuted) || move.run ||
                       (direct->settings.radix > 1 &&
                        (planner->quick || scattered || (pass->vector.length && !whole_vectors)));
    if (moved)
        insert_step(pass, output ? pass->step_count : 0, move);
    else if (!output || !direct->settings.from_array)
        *direct = ordered;
    cn_step_settings *settings = &pass->steps[output ? pass->step_count - 1 : 0].settings;
    *(output ? &settings->to_array : &settings->from_array) = true;
    return settings;
}

/* The first or last step applies them, and looks up one root for each of its items. A move has an item for
 * every point, and on a CPU would gather that root lane by lane, so there the butterflies next to it take
 * over. Those of Rader's convolution cannot, since they see the points permuted. */
static void place_outer_twiddles(cn_fft_planner *planner, cn_pass *pass) {
    const bool before = pass->outer_twiddle == BEFORE;
    cn_fft_step *step = &pass->steps[before ? 0 : pass->step_count - 1];
    if (pass->vector.length && step->settings.radix == 1 &&
        (!cn_uses_rader(pass) || cn_rader_has_cofactor(pass)))
        step += before ? 1 : -1;
    step->settings.outer_twiddle = pass->outer_twiddle;
    step->settings.outer_twiddles = cn_table_twiddles(&planner->tables, (size_t)step->settings.radix,
                                                      (size_t)pass->settings.columns, false);
}

void cn_steps_convolve(cn_fft_planner *planner, cn_pass *pass) {
    cn_fft_step *lowest = cn_steps_descend(planner, pass, 0);
    lowest->settings.convolve = true;
    if (cn_has_callers_filter(pass))
        order_items(planner, pass, lowest, BY_FREQUENCY);
    cn_steps_ascend(planner, pass, 0, 1);
}

static void add_core(cn_fft_planner *planner, cn_pass *pass) {
    if (cn_uses_rader(pass))
        cn_rader_add_steps(planner, pass);
    else if (pass->work.convolve && !cn_is_real_convolution(pass))
        cn_steps_convolve(planner, pass);
    else if (cn_pass_ascends(pass))
        cn_steps_ascend(planner, pass, 0, 0);
    else
        cn_steps_descend(planner, pass, 0);
}

/* A quick kernel's butterfly steps do nothing else, so a chirp beside a pair step needs its own. */
static void add_chirp_step(const cn_fft_planner *planner, cn_pass *pass) {
    if (planner->quick && pass->chirp_in)
        cn_pass_add_step(pass, make_step(pass, CN_NO_DIGIT, 0, false));
}

/* Sets the indices of the steps that follow the first pair step and precede the last. */
static void add_transform(cn_fft_planner *planner, cn_pass *pass, size_t *after_pairs, size_t *before_pairs) {
    const cn_line_work *work = &pass->work;
    for (size_t axis = 1; axis < cn_pass_planes(pass) && work->c2r_pre; axis++)
        cn_steps_descend(planner, pass, axis);
    if (work->c2r_pre) {
        cn_pairs_add_step(planner, pass, false, true);
        *after_pairs = pass->step_count;
        add_chirp_step(planner, pass);
    }
    add_core(planner, pass);
    if (work->r2c_post) {
        add_chirp_step(planner, pass);
        *before_pairs = pass->step_count - 1;
        cn_pairs_add_step(planner, pass, true, cn_is_real_convolution(pass));
    }
    if (cn_is_real_convolution(pass))
        cn_steps_descend(planner, pass, 0);
    for (size_t axis = 1; axis < cn_pass_planes(pass) && !work->c2r_pre; axis++)
        cn_steps_descend(planner, pass, axis);
}

static void add_steps(cn_fft_planner *planner, cn_pass *pass) {
    const cn_line_work *work = &pass->work;
    size_t after_pairs = 0, before_pairs = 0;
    add_transform(planner, pass, &after_pairs, &before_pairs);
    const size_t inner_steps = pass->step_count;
    cn_step_settings *first = attach_array(planner, pass, false);
    before_pairs += pass->step_count - inner_steps;
    cn_step_settings *last = attach_array(planner, pass, true);

    first->conjugate_in = work->conjugate_in;
    /* The other axes of a real inverse are inverted first, on conjugates, which the pair step must undo. */
    if (work->c2r_pre && cn_pass_planes(pass) > 1)
        pass->steps[after_pairs - 2 + (first->radix == 1)].settings.conjugate_out = true;
    last->conjugate_out = work->conjugate_out;
    last->write_limit = (ptrdiff_t)work->write_limit;
    if (!work->r2c_post && !cn_has_callers_filter(pass))
        last->output_filter = work->filter;
    if (pass->outer_twiddle)
        place_outer_twiddles(planner, pass);
    cn_bluestein_place_chirps(planner, pass, work->c2r_pre ? &pass->steps[after_pairs].settings : first,
                              work->r2c_post ? &pass->steps[before_pairs].settings : last);
    /* Unless a move needs it, the tile has no room for what is folded away. */
    if (first->outputs || last->inputs)
        pass->digits[pass->folded_digit].length = pass->folded_length;
}

void cn_pass_build_steps(cn_fft_planner *planner, cn_pass *pass) {
    cn_pass_write_digits(planner, pass);
    if (!pass->pairs_only) {
        add_steps(planner, pass);
        return;
    }
    cn_pairs_add_step(planner, pass, pass->work.r2c_post, pass->work.c2r_pre);
    attach_array(planner, pass, false);
    attach_array(planner, pass, true);
}
