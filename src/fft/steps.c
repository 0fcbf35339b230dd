/* Writes a pass's tile as digits, and lists the steps that transform it.
 *
 * Steps work in place, so a sweep along an axis reverses the significance of its digits. Decimation in
 * frequency descends from the top digit and takes its input in order; decimation in time ascends and leaves
 * its output in order. The reversal costs nothing, since the first and last steps address their arrays digit
 * by digit. */
#include "fft/fft.h"

typedef struct builder {
    cn_fft_planner *planner;
    cn_pass *pass;
    size_t first[CN_MAX_TILE_AXES + 1]; /* digit of each axis */
} builder;

static bool is_real_convolution(const cn_pass *pass) {
    return pass->work.convolve && pass->work.untangle && !pass->chirp_in;
}

static void add_axis_digits(builder *build, size_t index) {
    cn_pass *pass = build->pass;
    const cn_digit *axis = &pass->axes[index];
    const bool ascends_first = index == 0 && pass->work.untangle && !pass->chirp_in;
    const bool ascends_last =
        index == 0 && (pass->work.convolve ? !is_real_convolution(pass) : pass->work.untangle);
    cn_factors radices = cn_radices(axis->length, &build->planner->radix_rules);
    if (radices.count == 0)
        radices = (cn_factors){1, {1}};
    size_t in_order = 1;
    for (size_t i = 0; i < radices.count; i++) {
        cn_digit digit = {.length = radices.of[ascends_first ? i : radices.count - 1 - i]};
        const size_t reversed = axis->length / in_order / digit.length;
        const size_t entering = ascends_first ? reversed : in_order,
                     leaving = ascends_last ? in_order : reversed;
        const size_t weights[FORM_COUNT] = {
            [FORM_IN_LINE] = entering,   [FORM_IN_POSITION] = entering,
            [FORM_OUT_LINE] = leaving,   [FORM_OUT_POSITION] = leaving,
            [FORM_FREQUENCY] = reversed, [FORM_TWIST_ROW] = pass->twist == BEFORE ? entering : leaving};
        for (size_t form = 0; form < FORM_COUNT; form++)
            digit.weights[form] = axis->weights[form] * (ptrdiff_t)weights[form];
        digit.weights[FORM_TWIDDLE] = (ptrdiff_t)in_order;
        in_order *= digit.length;
        pass->owners[pass->digit_count] = index;
        pass->digits[pass->digit_count++] = digit;
    }
    build->first[index + 1] = pass->digit_count;
}

cn_digit cn_step_digit(const cn_pass *pass, const cn_fft_step *step, size_t index) {
    if (index == CN_NO_DIGIT)
        return (cn_digit){.length = 1};
    cn_digit digit = index == CN_FLAT ? pass->axes[0] : pass->digits[index];
    if (index == CN_FLAT)
        digit.length = step->flat_length;
    else if (!step->settings.twiddle || index >= step->across ||
             pass->owners[index] != pass->owners[step->across])
        digit.weights[FORM_TWIDDLE] = 0;
    return digit;
}

cn_digits cn_step_items(const cn_pass *pass, const cn_fft_step *step) {
    cn_digits items;
    items.count = step->count;
    for (size_t i = 0; i < step->count; i++)
        items.of[i] = cn_step_digit(pass, step, step->order[i]);
    return items;
}

cn_digits cn_step_flat_digits(const cn_pass *pass, const cn_fft_step *step) {
    cn_digits digits;
    digits.count = step->flat_length ? pass->first_axis_digits : 0;
    for (size_t i = 0; i < digits.count; i++) {
        digits.of[i] = (cn_digit){.length = pass->digits[i].length + (i + 1 == digits.count)};
        digits.of[i].weights[FORM_TILE] = pass->digits[i].weights[FORM_TILE];
    }
    return digits;
}

static cn_fft_step make_step(const cn_pass *pass, size_t across, size_t flat_length) {
    cn_fft_step step = {.across = across, .flat_length = flat_length, .free_order = true};
    step.settings.radix = (ptrdiff_t)cn_step_digit(pass, &step, across).length;
    step.settings.items = (ptrdiff_t)cn_max(1, flat_length);
    if (flat_length)
        step.order[step.count++] = CN_FLAT;
    for (size_t i = flat_length ? pass->first_axis_digits : 0; i < pass->digit_count; i++)
        if (i != across && pass->digits[i].length > 1) {
            step.order[step.count++] = (unsigned char)i;
            step.settings.items *= (ptrdiff_t)pass->digits[i].length;
        }
    return step;
}

static cn_fft_step *add_step(cn_pass *pass, size_t across, size_t flat_length) {
    pass->steps[pass->step_count] = make_step(pass, across, flat_length);
    return &pass->steps[pass->step_count++];
}

static cn_fft_step *add_butterflies(builder *build, size_t digit, int twiddle) {
    cn_pass *pass = build->pass;
    const bool real_planes = pass->owners[digit] > 0 && (pass->work.tangle || pass->work.untangle);
    cn_fft_step *step = add_step(pass, digit, real_planes ? pass->axes[0].length + 1 : 0);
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
    for (size_t digit = build->first[axis + 1] - 1; digit > build->first[axis]; digit--)
        add_butterflies(build, digit, AFTER);
    return add_butterflies(build, build->first[axis], AFTER);
}

static void ascend(builder *build, size_t lowest) {
    for (size_t digit = lowest; digit < build->first[1]; digit++)
        add_butterflies(build, digit, BEFORE);
}

static cn_step_settings *add_pair_step(builder *build, bool untangle, bool tangle) {
    cn_pass *pass = build->pass;
    cn_pass_settings *shared = &pass->settings;
    const size_t half = pass->pairs_only ? (size_t)shared->half
                        : pass->chirp_in ? pass->chirp_in
                                         : pass->axes[0].length;
    shared->half = (ptrdiff_t)half;
    shared->roots = cn_table_roots(&build->planner->tables, 2 * half, 0, 1, half / 2 + 1, &shared->root_bits);
    cn_step_settings *settings = &add_step(pass, CN_NO_DIGIT, pass->pairs_only ? 0 : half / 2 + 1)->settings;
    settings->radix = 0;
    settings->untangle = untangle;
    settings->tangle = tangle;
    settings->output_filter = untangle ? pass->work.filter : FILTER_NONE;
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
static bool is_plain_port(const builder *build, bool output) {
    const cn_pass *pass = build->pass;
    const cn_port *port = output ? &pass->out : &pass->in;
    const clnum_fft_desc *desc = build->planner->problem.desc;
    const bool halved = port->view == VIEW_REAL_PAIRS ? port->stride == 1
                        : port->view == VIEW_SPECTRUM ? port->period % 2 == 0
                                                      : port->view == VIEW_COMPLEX;
    return halved && port->storage != STORAGE_SPLIT && !port->symmetry && !port->stored &&
           !(port->outermost && (output ? desc->store_hook : desc->load_hook)) && !pass->rader &&
           !pass->chirp_in && !pass->chirp_out &&
           !(output && (pass->work.write_limit || (pass->work.filter && !pass->work.convolve)));
}

/* The run of an ordered move, if it can transpose whole vectors; else 0. */
static size_t transposed_run(const builder *build, const cn_fft_step *move, bool output) {
    size_t run = 1;
    for (size_t i = 0; i < move->count; i++) {
        const cn_digit digit = cn_step_digit(build->pass, move, move->order[i]);
        if (key_of(build, move, i, output ? BY_OUTPUT : BY_INPUT) != run * build->planner->point_bytes ||
            digit.weights[FORM_LANE_0] || digit.weights[FORM_LANE_1])
            break;
        run *= digit.length;
    }
    const size_t lanes = build->pass->vector.length;
    return lanes && 2 * run >= lanes && run > 1 && is_plain_port(build, output) ? run : 0;
}

/* The first or last step, which touches the array: the one that is there, or a plain move next to it. */
static cn_step_settings *attach_array(builder *build, bool output) {
    cn_pass *pass = build->pass;
    const order_key key = output ? BY_OUTPUT : BY_INPUT;
    cn_fft_step *direct = &pass->steps[output ? pass->step_count - 1 : 0];
    cn_fft_step ordered = *direct,
                move = make_step(pass, CN_NO_DIGIT,
                                 pass->rader || !direct->settings.radix ? pass->axes[0].length + 1
                                                                        : direct->flat_length);
    const size_t run = order_items(build, &ordered, key), better = order_items(build, &move, key);
    const bool scattered =
        build->planner->target->family != CN_CPU && run < build->planner->tuning.run && better > run;
    /* Where the lanes are neighbours in the array, butterflies load and store whole vectors. */
    const bool whole_vectors =
        pass->vector.length && is_plain_port(build, output) &&
        cn_pass_pitch(build->planner, pass, &pass->vector, output) == build->planner->point_bytes;
    move.run = direct->settings.radix != 1 ? transposed_run(build, &move, output) : 0;
    const bool moved = pass->rader || move.run ||
                       (direct->settings.radix > 1 &&
                        (build->planner->quick || scattered || (pass->vector.length && !whole_vectors)));
    move.settings.rader_move = pass->rader;
    if (moved)
        insert_step(pass, output ? pass->step_count : 0, move);
    else if (!output || !direct->settings.from_array)
        *direct = ordered;
    cn_step_settings *settings = &pass->steps[output ? pass->step_count - 1 : 0].settings;
    *(output ? &settings->to_array : &settings->from_array) = true;
    return settings;
}

static void set_twist(builder *build, cn_step_settings *settings) {
    const cn_pass *pass = build->pass;
    settings->twist = pass->twist;
    settings->twists = cn_table_twiddles(&build->planner->tables, (size_t)settings->radix,
                                         (size_t)pass->settings.twist_columns, false);
}

static void add_core(builder *build) {
    cn_pass *pass = build->pass;
    if (pass->work.untangle && !pass->chirp_in) {
        ascend(build, 0);
        return;
    }
    cn_fft_step *lowest = descend(build, 0);
    if (!pass->work.convolve)
        return;
    lowest->settings.convolve = true;
    if (pass->settings.filter < FILTER_BLUESTEIN)
        order_items(build, lowest, BY_FREQUENCY);
    ascend(build, 1);
}

/* A quick kernel's butterfly steps do nothing else, so a chirp next to a pair step needs a step of its own.
 */
static void add_chirp_step(builder *build) {
    if (build->planner->quick && build->pass->chirp_in)
        add_step(build->pass, CN_NO_DIGIT, 0);
}

static void add_transform(builder *build, size_t *after_pairs, size_t *before_pairs) {
    cn_pass *pass = build->pass;
    const cn_line_work *work = &pass->work;
    for (size_t axis = 1; axis < pass->axis_count && work->tangle; axis++)
        descend(build, axis);
    if (work->tangle) {
        add_pair_step(build, false, true);
        *after_pairs = pass->step_count;
        add_chirp_step(build);
    }
    add_core(build);
    if (work->untangle) {
        add_chirp_step(build);
        *before_pairs = pass->step_count - 1;
        add_pair_step(build, true, is_real_convolution(pass));
    }
    if (is_real_convolution(pass))
        descend(build, 0);
    for (size_t axis = 1; axis < pass->axis_count && !work->tangle; axis++)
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
    if (work->tangle && pass->axis_count > 1)
        pass->steps[after_pairs - 2 + (first->radix == 1)].settings.conjugate_out = true;
    last->conjugate_out = work->conjugate_out;
    last->write_limit = (ptrdiff_t)work->write_limit;
    if (!work->untangle && (!work->convolve || pass->settings.filter >= FILTER_BLUESTEIN))
        last->output_filter = work->filter;
    /* Vectors leave the twist to the butterflies next to their moves, where a point needs no root of its own.
     */
    const cn_step_settings *twisted_end = pass->twist == BEFORE ? first : last;
    const size_t inward = pass->vector.length && twisted_end->radix == 1;
    if (pass->twist)
        set_twist(build,
                  &pass->steps[pass->twist == BEFORE ? inward : pass->step_count - 1 - inward].settings);
    if (pass->chirp_in) {
        cn_step_settings *chirping = work->tangle ? &pass->steps[after_pairs].settings : first;
        chirping->chirp_in = true;
        chirping->read_limit = (ptrdiff_t)pass->chirp_in;
    }
    if (pass->chirp_out) {
        cn_step_settings *chirping = work->untangle ? &pass->steps[before_pairs].settings : last;
        chirping->chirp_out = true;
        chirping->write_limit = (ptrdiff_t)(work->write_limit ? work->write_limit : pass->chirp_out);
    }
    if (pass->chirp_in || pass->chirp_out)
        pass->settings.chirp =
            cn_table_chirp(&build->planner->tables, cn_max(pass->chirp_in, pass->chirp_out));
}

void cn_pass_build_steps(cn_fft_planner *planner, cn_pass *pass) {
    builder build = {planner, pass, {0}};
    for (size_t axis = 0; axis < pass->axis_count; axis++)
        add_axis_digits(&build, axis);
    pass->first_axis_digits = build.first[1];
    for (size_t lane = 0; lane < pass->lane_count; lane++) {
        pass->owners[pass->digit_count] = pass->axis_count + lane;
        pass->digits[pass->digit_count++] = pass->lanes[lane];
    }
    if (!pass->pairs_only) {
        add_steps(&build);
        return;
    }
    add_pair_step(&build, pass->work.untangle, pass->work.tangle);
    attach_array(&build, false);
    attach_array(&build, true);
}
