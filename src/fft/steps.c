/* Lists the steps that transform a pass's tile. */
#include "fft/planner.h"

typedef struct builder {
    cn_fft_planner *planner;
    cn_pass *pass;
} builder;

/* Its items count through the digits from `first` on, and through `flat_length` positions in place of those
 * before. */
static cn_fft_step step_over(const cn_pass *pass, size_t across, size_t flat_length, size_t first,
                             bool folded) {
    cn_fft_step step = {.across = across,
                        .flat_length = flat_length,
                        .free_order = true,
                        .folded = folded && pass->folded_length};
    step.settings.radix = (ptrdiff_t)cn_step_length(pass, &step, across);
    step.settings.items = (ptrdiff_t)cn_max(1, flat_length);
    step.settings.permuted = flat_length && pass->settings.prime;
    if (flat_length)
        step.order[step.count++] = CN_FLAT;
    for (size_t i = first; i < pass->digit_count; i++)
        if (i != across && pass->digits[i].length > 1) {
            step.order[step.count++] = (unsigned char)i;
            step.settings.items *= (ptrdiff_t)cn_step_length(pass, &step, i);
        }
    return step;
}

static cn_fft_step make_step(const cn_pass *pass, size_t across, size_t flat_length, bool folded) {
    return step_over(pass, across, flat_length, flat_length ? pass->first_digits[1] : 0, folded);
}

static cn_fft_step *add_step(cn_pass *pass, cn_fft_step step) {
    pass->steps[pass->step_count] = step;
    return &pass->steps[pass->step_count++];
}

static cn_fft_step *add_butterflies(builder *build, size_t digit, int twiddle) {
    cn_pass *pass = build->pass;
    const bool flat =
        pass->owners[digit] > 0 && (pass->work.c2r_pre || pass->work.r2c_post || pass->settings.prime);
    cn_fft_step *step = add_step(
        pass, make_step(pass, digit, flat ? pass->axes[0].length + 1 : 0, digit != pass->folded_digit));
    if (pass->folded_length && !step->folded)
        *(pass->work.fold == BEFORE ? &step->settings.outputs : &step->settings.inputs) =
            (ptrdiff_t)pass->folded_length;
    const size_t span = (size_t)pass->digits[digit].weights[FORM_TWIDDLE];
    if (span > 1) {
        step->settings.twiddle = twiddle;
        step->settings.span = (ptrdiff_t)span;
        step->settings.twiddles =
            cn_table_twiddles(&build->planner->tables, pass->digits[digit].length, span, pass->vector.length);
    }
    return step;
}

static cn_fft_step *descend(builder *build, size_t axis) {
    const size_t *first = build->pass->first_digits;
    for (size_t digit = first[axis + 1] - 1; digit > first[axis]; digit--)
        add_butterflies(build, digit, AFTER);
    return add_butterflies(build, first[axis], AFTER);
}

static void ascend(builder *build, size_t axis, size_t done) {
    const size_t *first = build->pass->first_digits;
    for (size_t digit = first[axis] + done; digit < first[axis + 1]; digit++)
        add_butterflies(build, digit, BEFORE);
}

static cn_step_settings *add_pair_step(builder *build, bool r2c_post, bool c2r_pre) {
    cn_pass *pass = build->pass;
    cn_pass_settings *shared = &pass->settings;
    const size_t half = pass->pairs_only ? (size_t)shared->half
                        : pass->chirp_in ? pass->chirp_in
                                         : pass->line.length;
    shared->half = (ptrdiff_t)half;
    shared->roots = cn_table_roots(&build->planner->tables, 2 * half, 0, 1, half / 2 + 1, &shared->root_bits);
    const size_t line_digits = pass->first_digits[shared->prime ? pass->axis_count : 1];
    cn_step_settings *settings =
        &add_step(pass, step_over(pass, CN_NO_DIGIT, pass->pairs_only ? 0 : half / 2 + 1, line_digits, false))
             ->settings;
    settings->radix = 0;
    settings->r2c_post = r2c_post;
    settings->c2r_pre = c2r_pre;
    settings->output_filter = r2c_post ? pass->work.filter : FILTER_NONE;
    return settings;
}

typedef enum order_key { BY_INPUT, BY_OUTPUT, BY_FREQUENCY } order_key;

static size_t key_of(const builder *build, const cn_fft_step *step, size_t slot, order_key key) {
    const cn_digit digit = cn_step_digit(build->pass, step, step->order[slot]);
    if (key != BY_FREQUENCY)
        return cn_pass_pitch(build->planner, build->pass, &digit, key == BY_OUTPUT);
    return cn_magnitude(digit.weights[FORM_FILTER_LINE] +
                        digit.weights[FORM_FREQUENCY] * build->pass->settings.filter_stride) -
           1;
}

/* Orders a step's items as they lie in memory; returns the bytes that neighbouring work-items then cover. */
static size_t order_items(const builder *build, cn_fft_step *step, order_key key) {
    for (size_t i = 1; i < step->count; i++)
        for (size_t j = i; j > 0 && key_of(build, step, j, key) < key_of(build, step, j - 1, key); j--) {
            const unsigned char slower = step->order[j - 1];
            step->order[j - 1] = step->order[j];
            step->order[j] = slower;
        }
    step->free_order = false;
    size_t run = 0;
    for (size_t i = 0; i < step->count; i++) {
        const size_t pitch = key_of(build, step, i, key);
        if (run ? pitch != run : pitch > build->planner->point_bytes)
            break;
        run = pitch * cn_step_digit(build->pass, step, step->order[i]).length;
    }
    return run;
}

static void insert_step(cn_pass *pass, size_t at, cn_fft_step step) {
    for (size_t i = pass->step_count++; i > at; i--)
        pass->steps[i] = pass->steps[i - 1];
    pass->steps[at] = step;
}

/* Whether the array holds the core's points as they are. */
static bool is_plain_format(const builder *build, bool output) {
    const cn_pass *pass = build->pass;
    const cn_line_format *format = output ? &pass->out : &pass->in;
    const clnum_fft_desc *desc = build->planner->problem.desc;
    const bool halved = format->view == VIEW_REAL_PAIRS ? format->stride == 1
                        : format->view == VIEW_SPECTRUM ? format->period % 2 == 0 && !format->fold
                                                        : format->view == VIEW_COMPLEX;
    return halved && format->storage != STORAGE_SPLIT && !format->symmetry && !format->stored &&
           !(format->outermost && (output ? desc->store_hook : desc->load_hook)) && !pass->settings.prime &&
           !pass->chirp_in && !pass->chirp_out &&
           !(output && (pass->work.write_limit || (pass->work.filter && !pass->work.convolve)));
}

/* The run of an ordered move, if it rises through memory and can transpose whole vectors; else 0. */
static size_t transposed_run(const builder *build, const cn_fft_step *move, bool output) {
    size_t run = 1;
    for (size_t i = 0; i < move->count; i++) {
        const cn_digit digit = cn_step_digit(build->pass, move, move->order[i]);
        if (cn_pass_distance(build->planner, build->pass, &digit, output) !=
                (ptrdiff_t)(run * build->planner->point_bytes) ||
            digit.weights[FORM_LANE_0] || digit.weights[FORM_LANE_1])
            break;
        run *= digit.length;
    }
    const size_t lanes = build->pass->vector.length;
    return lanes && 2 * run >= lanes && run > 1 && is_plain_format(build, output) ? run : 0;
}

/* The first or last step, which touches the array: the one that is there, or a plain move next to it. */
static cn_step_settings *attach_array(builder *build, bool output) {
    cn_pass *pass = build->pass;
    const order_key key = output ? BY_OUTPUT : BY_INPUT;
    cn_fft_step *direct = &pass->steps[output ? pass->step_count - 1 : 0];
    cn_fft_step ordered = *direct,
                move = make_step(pass, CN_NO_DIGIT,
                                 pass->settings.prime || !direct->settings.radix ? pass->axes[0].length + 1
                                                                                 : direct->flat_length,
                                 output == (pass->work.fold == BEFORE));
    const size_t run = order_items(build, &ordered, key), better = order_items(build, &move, key);
    const bool scattered =
        !build->planner->target->vector_cores && run < build->planner->tuning.run && better > run;
    /* Where the lanes are neighbours in the array, butterflies load and store whole vectors. */
    const bool whole_vectors =
        pass->vector.length && is_plain_format(build, output) &&
        cn_pass_pitch(build->planner, pass, &pass->vector, output) == build->planner->point_bytes;
    move.run = direct->settings.radix != 1 && !pass->pairs_only ? transposed_run(build, &move, output) : 0;
    const bool moved = (pass->settings.prime && !direct->settings.permuted) || move.run ||
                       (direct->settings.radix > 1 &&
                        (build->planner->quick || scattered || (pass->vector.length && !whole_vectors)));
    if (moved)
        insert_step(pass, output ? pass->step_count : 0, move);
    else if (!output || !direct->settings.from_array)
        *direct = ordered;
    cn_step_settings *settings = &pass->steps[output ? pass->step_count - 1 : 0].settings;
    *(output ? &settings->to_array : &settings->from_array) = true;
    return settings;
}

static void set_outer_twiddle(builder *build, cn_step_settings *settings) {
    const cn_pass *pass = build->pass;
    settings->outer_twiddle = pass->outer_twiddle;
    settings->outer_twiddles = cn_table_twiddles(&build->planner->tables, (size_t)settings->radix,
                                                 (size_t)pass->settings.columns, false);
}

static void add_core(builder *build) {
    cn_pass *pass = build->pass;
    const bool ascends = cn_pass_ascends(pass), has_cofactor = pass->settings.prime && pass->axis_count > 1;
    if (!pass->work.convolve || cn_is_real_convolution(pass)) {
        if (ascends)
            ascend(build, 0, 0);
        else
            descend(build, 0);
        return;
    }
    if (has_cofactor && !ascends)
        descend(build, 1);
    cn_fft_step *lowest = descend(build, 0);
    lowest->settings.convolve = true;
    if (pass->settings.filter < FILTER_BLUESTEIN)
        order_items(build, lowest, BY_FREQUENCY);
    ascend(build, 0, 1);
    if (has_cofactor && ascends)
        ascend(build, 1, 0);
}

/* A quick kernel's butterfly steps do nothing else, so a chirp next to a pair step needs a step of its own.
 */
static void add_chirp_step(builder *build) {
    if (build->planner->quick && build->pass->chirp_in)
        add_step(build->pass, make_step(build->pass, CN_NO_DIGIT, 0, false));
}

/* The axes of the problem in a tile. */
static size_t planes_of(const cn_pass *pass) {
    return pass->settings.prime ? 1 : pass->axis_count;
}

static void add_transform(builder *build, size_t *after_pairs, size_t *before_pairs) {
    cn_pass *pass = build->pass;
    const cn_line_work *work = &pass->work;
    for (size_t axis = 1; axis < planes_of(pass) && work->c2r_pre; axis++)
        descend(build, axis);
    if (work->c2r_pre) {
        add_pair_step(build, false, true);
        *after_pairs = pass->step_count;
        add_chirp_step(build);
    }
    add_core(build);
    if (work->r2c_post) {
        add_chirp_step(build);
        *before_pairs = pass->step_count - 1;
        add_pair_step(build, true, cn_is_real_convolution(pass));
    }
    if (cn_is_real_convolution(pass))
        descend(build, 0);
    for (size_t axis = 1; axis < planes_of(pass) && !work->c2r_pre; axis++)
        descend(build, axis);
}

static void add_steps(builder *build) {
    cn_pass *pass = build->pass;
    const cn_line_work *work = &pass->work;
    size_t after_pairs = 0, before_pairs = 0;
    add_transform(build, &after_pairs, &before_pairs);
    const size_t inner_steps = pass->step_count;
    cn_step_settings *first = attach_array(build, false);
    before_pairs += pass->step_count - inner_steps;
    cn_step_settings *last = attach_array(build, true);

    first->conjugate_in = work->conjugate_in;
    /* The other axes of a real inverse are inverted first, on conjugates, which the pair step must undo. */
    if (work->c2r_pre && planes_of(pass) > 1)
        pass->steps[after_pairs - 2 + (first->radix == 1)].settings.conjugate_out = true;
    last->conjugate_out = work->conjugate_out;
    last->write_limit = (ptrdiff_t)work->write_limit;
    if (!work->r2c_post && (!work->convolve || pass->settings.filter >= FILTER_BLUESTEIN))
        last->output_filter = work->filter;
    /* Vectors leave the outer twiddle to the butterflies next to their moves, where a point needs no root of
     * its own.
     */
    const cn_step_settings *end = pass->outer_twiddle == BEFORE ? first : last;
    const size_t inward =
        pass->vector.length && end->radix == 1 && (!pass->settings.prime || pass->axis_count > 1);
    if (pass->outer_twiddle)
        set_outer_twiddle(
            build,
            &pass->steps[pass->outer_twiddle == BEFORE ? inward : pass->step_count - 1 - inward].settings);
    (work->c2r_pre ? &pass->steps[after_pairs].settings : first)->chirp_in = (ptrdiff_t)pass->chirp_in;
    (work->r2c_post ? &pass->steps[before_pairs].settings : last)->chirp_out = (ptrdiff_t)pass->chirp_out;
    /* Unless a move needs it, the tile has no room for what is folded away. */
    if (first->outputs || last->inputs)
        pass->digits[pass->folded_digit].length = pass->folded_length;
    if (pass->chirp_in || pass->chirp_out)
        pass->settings.chirp =
            cn_table_chirp(&build->planner->tables, cn_max(pass->chirp_in, pass->chirp_out));
}

void cn_pass_build_steps(cn_fft_planner *planner, cn_pass *pass) {
    builder build = {planner, pass};
    cn_pass_write_digits(planner, pass);
    if (!pass->pairs_only) {
        add_steps(&build);
        return;
    }
    add_pair_step(&build, pass->work.r2c_post, pass->work.c2r_pre);
    attach_array(&build, false);
    attach_array(&build, true);
}
