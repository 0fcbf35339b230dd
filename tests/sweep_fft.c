/* Random transforms and convolutions, and what their passes touch. */
#include "fft/planner.h"
#include "sweep.h"

/* The loops that together visit every point of a step. */
typedef struct nest {
    size_t count;
    cn_digit of[CN_MAX_LOOPS + CN_MAX_TILE_DIGITS + 2];
} nest;

static reach reach_of(const nest *loops, size_t form) {
    reach all = {};
    for (size_t i = 0; i < loops->count; i++)
        all = repeated(all, (long)loops->of[i].length, loops->of[i].weights[form]);
    return all;
}

/* A guard keeps `form` below `limit`, unless that is 0. The loops that add to the form become one. */
static void guard(nest *loops, size_t form, long limit) {
    if (!limit || reach_of(loops, form).highest < limit)
        return;
    cn_digit merged = {.length = (size_t)limit};
    size_t kept = 0;
    for (size_t i = 0; i < loops->count; i++) {
        const cn_digit loop = loops->of[i];
        if (!loop.weights[form])
            loops->of[kept++] = loop;
        for (size_t other = 0; other < FORM_COUNT && loop.weights[form]; other++)
            merged.weights[other] = loop.weights[other] / loop.weights[form];
    }
    loops->of[kept] = merged;
    loops->count = kept + 1;
}

/* Over the points that a step takes, or that it gives. */
static nest loops_of(const sweep *trial, const cn_pass *pass, const cn_fft_step *step, bool output) {
    const long points = output ? step->settings.outputs : step->settings.inputs;
    nest loops;
    loops.count = pass->loops.count;
    memcpy(loops.of, pass->loops.of, loops.count * sizeof *loops.of);
    for (size_t i = 0; i < step->count; i++)
        loops.of[loops.count++] = cn_step_digit(pass, step, step->order[i]);
    if (pass->vector.length)
        loops.of[loops.count++] = pass->vector;
    if (step->settings.radix > 1) {
        loops.of[loops.count] = cn_step_digit(pass, step, step->across);
        loops.of[loops.count++].length = (size_t)(points ? points : step->settings.radix);
    }
    if (!(output ? step->settings.to_array : step->settings.from_array))
        EXPECT(trial, (size_t)reach_of(&loops, FORM_TILE).highest < pass->tile_points);
    guard(&loops, FORM_LANE_0, pass->settings.lanes_0);
    guard(&loops, FORM_LANE_1, pass->settings.lanes_1);
    return loops;
}

/* The elements of a line that fft/read.cl or fft/write.cl use for the points up to `last`. */
static long elements_of(const sweep *trial, const cn_line_format *format, long last, bool output) {
    if (format->view == VIEW_REAL_PAIRS)
        last = 2 * last + 1;
    if (format->view == VIEW_QUARTER) {
        EXPECT(trial, 2 * last < format->length);
        return format->length;
    }
    if (format->view == VIEW_SPECTRUM && (format->fold || (!output && format->period % 2))) {
        EXPECT(trial, last < format->period);
        last = (long)cn_min((size_t)last, (size_t)format->period / 2);
    }
    if (format->symmetry) {
        EXPECT(trial, format->view == VIEW_SPECTRUM ? 2 * last <= format->period : last < format->period);
        return format->length;
    }
    return format->stored && format->stored <= last ? format->stored : last + 1;
}

typedef struct fft_launch {
    launch launch;
    const cn_fft_planner *planner;
    cn_place arrays[ARRAY_COUNT], imaginary[2], filter;
} fft_launch;

static void touch_format(const fft_launch *own, const cn_line_format *format, cn_access access, reach lines,
                         long last) {
    const sweep *trial = own->launch.trial;
    const size_t bytes = own->planner->point_bytes / (format->storage == STORAGE_INTERLEAVED ? 1 : 2);
    const reach elements =
        repeated(lines, elements_of(trial, format, last, access == CN_WRITE), format->stride);
    const cn_place place = own->arrays[format->array];
    touch(&own->launch, access, place, elements, bytes);
    if (format->storage == STORAGE_SPLIT)
        touch(&own->launch, access, own->imaginary[format->array != ARRAY_INPUT], elements, bytes);
    /* The parts of scratch must not run into each other. */
    if (format->array >= ARRAY_HELD)
        EXPECT(trial, (size_t)(elements.highest + 1) * bytes <= own->planner->scratch_bytes[format->array]);
    else
        EXPECT(trial, trial->schedule.operands[place.operand].extent.element_bytes == bytes);
}

/* A pair step takes point k with point `half` - k, of which only a half spectrum has the last. */
static long last_position(const fft_launch *own, const cn_pass *pass, const cn_fft_step *step,
                          const nest *loops, bool output) {
    if (step->settings.radix)
        return reach_of(loops, output ? FORM_OUT_POSITION : FORM_IN_POSITION).highest;
    EXPECT(own->launch.trial, reach_of(loops, FORM_IN_POSITION).highest == pass->settings.half / 2);
    return pass->settings.half - (output ? step->settings.c2r_pre : step->settings.r2c_post);
}

static void touch_filter(const fft_launch *own, const cn_pass *pass, const nest *loops, long last) {
    touch(&own->launch, CN_READ, own->filter,
          repeated(reach_of(loops, FORM_FILTER_LINE), last + 1, pass->settings.filter_stride), 1);
}

static void check_step(const fft_launch *own, const cn_pass *pass, const cn_fft_step *step) {
    const cn_step_settings *settings = &step->settings;
    nest loops = loops_of(own->launch.trial, pass, step, false);
    if (settings->convolve && cn_has_callers_filter(pass))
        touch_filter(own, pass, &loops, reach_of(&loops, FORM_FREQUENCY).highest);
    guard(&loops, FORM_IN_INDEX, settings->chirp_in);
    if (settings->from_array)
        touch_format(own, &pass->in, CN_READ, reach_of(&loops, FORM_IN_LINE),
                     last_position(own, pass, step, &loops, false));
    loops = loops_of(own->launch.trial, pass, step, true);
    guard(&loops, FORM_OUT_INDEX, settings->chirp_out);
    guard(&loops, FORM_OUT_POSITION, settings->write_limit);
    if (settings->output_filter)
        touch_filter(own, pass, &loops,
                     settings->radix ? reach_of(&loops, FORM_OUT_POSITION).highest : pass->settings.half);
    if (settings->to_array)
        touch_format(own, &pass->out, CN_WRITE, reach_of(&loops, FORM_OUT_LINE),
                     last_position(own, pass, step, &loops, true));
}

static fft_launch read_launch(const sweep *trial, const cn_fft_planner *planner, size_t index) {
    fft_launch own = {begin_launch(trial, index), .planner = planner};
    own.arrays[ARRAY_INPUT] = take_place(&own.launch);
    own.arrays[ARRAY_OUTPUT] = take_place(&own.launch);
    own.arrays[ARRAY_HELD] = own.arrays[ARRAY_WORK] = own.imaginary[0] = own.imaginary[1] = own.filter =
        (cn_place){NOWHERE, 0};
    if (defined_as(&own.launch, "USES_SCRATCH")) {
        own.arrays[ARRAY_HELD] = own.arrays[ARRAY_WORK] = take_place(&own.launch);
        own.arrays[ARRAY_WORK].shift = take_long(&own.launch);
    }
    if (defined_as(&own.launch, "USES_FURTHER_ARRAYS")) {
        own.imaginary[0] = take_place(&own.launch);
        own.imaginary[1] = take_place(&own.launch);
        own.filter = take_place(&own.launch);
    }
    return own;
}

/* What fft/tile.cl and fft/quick.cl take for granted. */
static void check_tile(const sweep *trial, const cn_fft_planner *planner, const cn_pass *pass, bool halved) {
    EXPECT(trial, pass->halved == halved);
    EXPECT(trial, !halved || !(cn_uses_rader(pass) || planner->quick || trial->target->vector_cores));
    EXPECT(trial, !planner->quick || !(pass->settings.swizzle || pass->settings.prime ||
                                       pass->folded_length || pass->in.fold || pass->out.fold));
    if (!pass->settings.swizzle)
        return;
    size_t bits = 0;
    for (const cn_digit *digit = pass->digits; digit < pass->digits + pass->digit_count; digit++) {
        const size_t own = (digit->length - 1) * (size_t)digit->weights[FORM_TILE];
        EXPECT(trial, digit->length == cn_power_below(digit->length) && !(bits & own));
        bits |= own;
    }
    EXPECT(trial, bits + 1 == pass->tile_points && !cn_has_spare_slot(pass));
}

/* Local memory leaves room for a quarter of a unit's work-items, wherever the tile could have been halved. */
static void check_occupancy(const fft_launch *own, const cn_pass *pass) {
    const cn_unit unit = own->launch.trial->target->unit;
    const size_t bytes = pass->tile_points * cn_slot_bytes(own->planner, pass);
    if (own->planner->may_halve && !cn_uses_rader(pass))
        EXPECT(own->launch.trial,
               unit.local_bytes / bytes * (size_t)defined_as(&own->launch, "THREADS") >= unit.threads / 4);
}

static void check_launches(const sweep *trial, const cn_fft_planner *planner) {
    const cn_pass *pass = planner->passes;
    for (size_t i = 0; i < trial->schedule.step_count; i++) {
        const fft_launch own = read_launch(trial, planner, i);
        const size_t points = (size_t)defined_as(&own.launch, "TILE_POINTS"),
                     lanes = (size_t)defined_as(&own.launch, "VECTOR_LANES"),
                     passes = (size_t)defined_as(&own.launch, "PASSES");
        const bool halved = defined_as(&own.launch, "HALVED");
        EXPECT(trial, points * lanes * planner->point_bytes / (halved ? 2 : 1) + sizeof(cl_uint) <=
                          trial->target->local_bytes);
        EXPECT(trial, passes > 1 || own.launch.step->groups == cn_digits_product(&pass->loops));
        for (const cn_pass *end = pass + passes; pass < end; pass++) {
            EXPECT(trial, pass->tile_points <= points && cn_vector_lanes(pass) == lanes);
            EXPECT(trial, pass->loops.count <= CN_MAX_LOOPS && pass->digit_count <= CN_MAX_TILE_DIGITS);
            EXPECT(trial, pass->step_count >= 1 && pass->step_count <= CN_MAX_FFT_STEPS);
            check_tile(trial, planner, pass, halved);
            check_occupancy(&own, pass);
            for (size_t step = 0; step < pass->step_count; step++)
                check_step(&own, pass, &pass->steps[step]);
        }
    }
    EXPECT(trial, pass == planner->passes + planner->pass_count);
}

/* The manual's bound for smooth lengths, in complex arrays of the problem's shape. Alignment adds a little.
 */
static void check_scratch(const sweep *trial, const cn_fft_planner *planner) {
    const cn_fft_problem *problem = &planner->problem;
    size_t copy = planner->point_bytes;
    for (size_t i = 0; i < problem->dimensions; i++) {
        copy *= problem->lengths[i];
        if (i < problem->rank &&
            !cn_fft_is_smooth(planner, cn_fft_period(problem->kinds[i], problem->lengths[i])))
            return;
    }
    const bool plain = problem->desc->kind == CLNUM_C2C && !problem->desc->in_place && !problem->filtering;
    EXPECT(trial, trial->schedule.scratch_bytes <= (plain ? copy : 2 * copy + 256));
}

/* The tables for a large prime take long to compute, so the longest lengths are smooth. */
static size_t random_length(size_t bits) {
    static const size_t factors[] = {2, 2, 2, 2, 3, 3, 4, 5, 7, 11, 13};
    const size_t size = random_size(bits);
    if (size < 3000 || (size < 40000 && one_in(8)))
        return size;
    size_t length = one_in(4) ? 37 + 2 * random_below(40) : 1;
    while (2 * length <= size)
        length *= RANDOM_OF(factors);
    return length;
}

static void choose_layout(const clnum_convolution_desc *whole, bool convolution, bool output,
                          clnum_fft_layout *layout) {
    const clnum_fft_desc *desc = &whole->fft;
    size_t lengths[CN_MAX_DIMENSIONS] = {}, rank = 0, count = 0;
    for (const size_t *part = output ? whole->output_shape : whole->input_shape;
         rank < CLNUM_MAX_RANK && desc->shape[rank]; rank++)
        lengths[count++] = part[rank] ? part[rank] : desc->shape[rank];
    if (!convolution && desc->kind == (output ? CLNUM_R2C : CLNUM_C2R))
        lengths[rank - 1] = lengths[rank - 1] / 2 + 1;
    for (size_t i = 0; i < CLNUM_MAX_BATCH_RANK && desc->batch[i]; i++)
        lengths[count++] = desc->batch[i];
    ptrdiff_t strides[CN_MAX_DIMENSIONS];
    random_strides(count, lengths, strides);
    memcpy(layout->strides, strides, rank * sizeof *strides);
    memcpy(layout->batch_strides, strides + rank, (count - rank) * sizeof *strides);
}

static void choose_shape(clnum_convolution_desc *whole, bool convolution) {
    clnum_fft_desc *desc = &whole->fft;
    const size_t rank = 1 + random_below(one_in(30)  ? CLNUM_MAX_RANK
                                         : one_in(2) ? 4
                                                     : 1),
                 batch_rank = random_below(one_in(20) ? CLNUM_MAX_BATCH_RANK + 1 : 3);
    size_t room = (size_t)1 << 34; /* points; some problems exceed every target */
    for (size_t i = 0; i < rank; i++) {
        if (desc->kind >= CLNUM_DCT1 && one_in(3))
            desc->axis_kinds[i] = (clnum_fft_kind)(CLNUM_DCT1 + random_below(8));
        const clnum_fft_kind kind = desc->axis_kinds[i] ? desc->axis_kinds[i] : desc->kind;
        const size_t n = room ? random_length(2 + 26 / rank) : 1;
        room /= n;
        desc->shape[i] = kind == CLNUM_DCT1 ? n + 1 : kind == CLNUM_DST1 && n > 1 ? n - 1 : n;
        whole->input_shape[i] = convolution && one_in(3) ? 1 + random_below(n) : 0;
        whole->output_shape[i] = convolution && one_in(3) ? 1 + random_below(n) : 0;
    }
    for (size_t i = 0; i < batch_rank; i++)
        room /= desc->batch[i] = cn_min(room + 1, random_size(rank * batch_rank == 1 ? 22 : 12 / batch_rank));
}

static clnum_convolution_desc random_transform(bool convolution) {
    clnum_convolution_desc whole = {.correlate = one_in(2)};
    clnum_fft_desc *desc = &whole.fft;
    whole.filter_per_item = one_in(2);
    desc->precision = one_in(2) ? CLNUM_F32 : CLNUM_F64;
    desc->kind = (clnum_fft_kind)random_below(convolution ? 2 : one_in(2) ? 3 : CLNUM_DST4 + 1);
    desc->inverse = !convolution && desc->kind == CLNUM_C2C && one_in(2);
    desc->in_place = one_in(3);
    desc->options.effort = one_in(5) ? CLNUM_EFFORT_QUICK : CLNUM_EFFORT_DEFAULT;
    choose_shape(&whole, convolution);
    if (one_in(2))
        choose_layout(&whole, convolution, false, &desc->input);
    if (one_in(2) || (desc->in_place && desc->input.strides[0]))
        choose_layout(&whole, convolution, true, &desc->output);
    desc->input.split = desc->kind == CLNUM_C2C && one_in(5);
    desc->output.split = desc->in_place ? desc->input.split : desc->kind == CLNUM_C2C && one_in(5);
    return whole;
}

static clnum_status plan_and_check(sweep *trial, const clnum_convolution_desc *desc, bool convolution) {
    cn_fft_planner planner = cn_fft_planner_for(trial->target, &trial->schedule);
    const clnum_status status = cn_fft_plan_passes(&planner, &desc->fft, convolution ? desc : nullptr);
    if (status == CLNUM_OK) {
        check_launches(trial, &planner);
        check_scratch(trial, &planner);
    }
    cn_fft_planner_free(&planner);
    return status;
}

clnum_status sweep_transform(sweep *trial) {
    const bool convolution = one_in(4);
    const clnum_convolution_desc desc = random_transform(convolution);
    return plan_and_check(trial, &desc, convolution);
}

clnum_status sweep_short_line(sweep *trial) {
    const size_t turn = trial->number / TARGETS;
    const clnum_fft_kind kind = (clnum_fft_kind)(turn / 2 % (CLNUM_DST4 + 1));
    const clnum_convolution_desc desc = {
        .fft = {.precision = turn % 2 ? CLNUM_F32 : CLNUM_F64,
                .shape = {turn / SHORT_LINE_KINDS + (kind == CLNUM_DCT1 ? 2 : 1)},
                .batch = {random_size(16)},
                .kind = kind}};
    return plan_and_check(trial, &desc, false);
}
