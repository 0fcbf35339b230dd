#include "fft_case.h"

#include "reference/primes.h"

#include <fftw3.h>

enum { DIMENSIONS = CLNUM_MAX_RANK + CLNUM_MAX_BATCH_RANK };

/* The lengths of an array, batch axes first. */
typedef struct grid {
    size_t batch_rank, rank, lengths[DIMENSIONS];
} grid;

static size_t points_of(const grid *shape, size_t first) {
    size_t points = 1;
    for (size_t i = first; i < shape->rank; i++)
        points *= shape->lengths[i];
    return points;
}

static grid whole_grid(const clnum_fft_desc *desc) {
    grid shape = {0};
    for (; desc->batch[shape.batch_rank]; shape.batch_rank++)
        shape.lengths[shape.rank++] = desc->batch[shape.batch_rank];
    for (size_t i = 0; desc->shape[i]; i++)
        shape.lengths[shape.rank++] = desc->shape[i];
    return shape;
}

static grid halved(grid shape) {
    shape.lengths[shape.rank - 1] = shape.lengths[shape.rank - 1] / 2 + 1;
    return shape;
}

static bool is_real(const fft_case *job, bool output) {
    const clnum_fft_kind kind = job->desc.fft.kind;
    return kind > CLNUM_C2R || kind == (output && !job->convolution ? CLNUM_C2R : CLNUM_R2C);
}

static grid side_grid(const fft_case *job, bool output) {
    grid shape = whole_grid(&job->desc.fft);
    const size_t *kept = output ? job->desc.output_shape : job->desc.input_shape;
    for (size_t i = shape.batch_rank; i < shape.rank; i++)
        if (kept[i - shape.batch_rank])
            shape.lengths[i] = kept[i - shape.batch_rank];
    return is_real(job, !output) && !is_real(job, output) ? halved(shape) : shape;
}

static ptrdiff_t *stride_of(clnum_fft_layout *layout, const grid *shape, size_t i) {
    return i < shape->batch_rank ? &layout->batch_strides[i] : &layout->strides[i - shape->batch_rank];
}

static ptrdiff_t offset_of(const grid *shape, const ptrdiff_t *strides, size_t index) {
    ptrdiff_t offset = 0;
    for (size_t i = shape->rank; i-- > 0; index /= shape->lengths[i])
        offset += (ptrdiff_t)(index % shape->lengths[i]) * strides[i];
    return offset;
}

static void dense_strides(const grid *shape, size_t row, ptrdiff_t *strides) {
    size_t stride = 1;
    for (size_t i = shape->rank; i-- > 0; stride *= i + 1 == shape->rank ? row : shape->lengths[i])
        strides[i] = (ptrdiff_t)stride;
}

/* The input or output, as one or two arrays of reals. */
typedef struct side {
    grid shape;
    ptrdiff_t strides[DIMENSIONS], packed[DIMENSIONS], width, lowest, highest;
    bool split;
    guarded parts[2];
} side;

static side describe_side(fft_case job, bool output) {
    const bool follows = job.desc.fft.in_place && !job.desc.fft.output.strides[0];
    clnum_fft_layout *layout = output && !follows ? &job.desc.fft.output : &job.desc.fft.input;
    side own = {side_grid(&job, output), .split = layout->split};
    own.width = is_real(&job, output) || own.split ? 1 : 2;
    const grid whole = job.convolution ? whole_grid(&job.desc.fft) : own.shape;
    dense_strides(&whole, whole.lengths[whole.rank - 1], own.packed);
    const size_t row = own.shape.lengths[own.shape.rank - 1];
    const bool padded = job.desc.fft.in_place && is_real(&job, output) && !is_real(&job, !output);
    dense_strides(&own.shape, padded ? row / 2 * 2 + 2 : row, own.strides);
    for (size_t i = 0; i < own.shape.rank; i++) {
        if (layout->strides[0])
            own.strides[i] = *stride_of(layout, &own.shape, i);
        const ptrdiff_t reach = own.strides[i] * own.width * (ptrdiff_t)(own.shape.lengths[i] - 1);
        *(reach < 0 ? &own.lowest : &own.highest) += reach;
    }
    return own;
}

static clnum_array array_of(const side *own, int part) {
    return clnum_at(own->parts[part].array.buffer, own->parts[part].array.offset / (size_t)own->width);
}

static void allocate_sides(clnum_context *context, const clnum_fft_desc *desc, side *in, side *out) {
    for (side *own = in; own; own = own == in && !desc->in_place ? out : NULL)
        for (int part = 0; part <= own->split; part++) {
            own->parts[part] = guarded_create(context, desc->precision, in->lowest + out->lowest,
                                              in->highest + out->highest + 1);
            if (in->width == 2 || out->width == 2)
                own->parts[part].array.offset &= ~(size_t)1;
        }
    if (desc->in_place)
        memcpy(out->parts, in->parts, sizeof in->parts);
}

static long double hook_factor(const fft_case *job, ptrdiff_t offset) {
    return job->hooks ? (long double)(1 << (offset & 1)) * (offset & 2 ? -1 : 1) : 1;
}

static clnum_fft_kind kind_of(const clnum_fft_desc *desc, size_t axis) {
    return desc->axis_kinds[axis] ? desc->axis_kinds[axis] : desc->kind;
}

/* The weight of an element in an orthonormal cosine or sine transform. */
static long double end_weight(const clnum_fft_desc *desc, const grid *shape, size_t index, bool output) {
    long double weight = 1;
    for (size_t i = shape->rank; i-- > shape->batch_rank && desc->norm == CLNUM_ORTHONORMAL;
         index /= shape->lengths[i]) {
        const clnum_fft_kind kind = kind_of(desc, i - shape->batch_rank);
        const bool first = index % shape->lengths[i] == 0, last = (index + 1) % shape->lengths[i] == 0;
        if ((kind == CLNUM_DCT1 && (first || last)) ||
            (kind == (output ? CLNUM_DCT2 : CLNUM_DCT3) && first) ||
            (kind == (output ? CLNUM_DST2 : CLNUM_DST3) && last))
            weight *= sqrtl(output ? 0.5L : 2);
    }
    return weight;
}

static long double scale_of(const fft_case *job) {
    const clnum_fft_desc *desc = &job->desc.fft;
    long double period = 1;
    for (size_t i = 0; desc->shape[i]; i++) {
        const clnum_fft_kind kind = kind_of(desc, i);
        const long double n = desc->shape[i];
        period *= kind < CLNUM_DCT1 ? n : 2 * (n + (kind == CLNUM_DST1) - (kind == CLNUM_DCT1));
    }
    const bool divided = job->convolution || desc->norm == CLNUM_NORMALISED;
    return (desc->scale != 0 ? desc->scale : 1) / (divided ? period : desc->norm ? sqrtl(period) : 1);
}

/* Every element is a cn_complex, real ones too. Frees the input. */
static cn_complex *run_fftw(const clnum_fft_desc *desc, clnum_fft_kind kind, bool inverse, cn_complex *in) {
    static const fftwl_r2r_kind names[] = {FFTW_REDFT00, FFTW_REDFT10, FFTW_REDFT01, FFTW_REDFT11,
                                           FFTW_RODFT00, FFTW_RODFT10, FFTW_RODFT01, FFTW_RODFT11};
    const grid shape = whole_grid(desc), half = halved(shape);
    const int rank = (int)(shape.rank - shape.batch_rank), points = (int)points_of(&shape, shape.batch_rank);
    const int items = (int)points_of(&shape, 0) / points, terms = (int)points_of(&half, shape.batch_rank);
    int n[CLNUM_MAX_RANK];
    fftwl_r2r_kind kinds[CLNUM_MAX_RANK];
    for (int i = 0; i < rank; i++) {
        n[i] = (int)desc->shape[i];
        kinds[i] = names[kind < CLNUM_DCT1 ? 0 : kind_of(desc, (size_t)i) - CLNUM_DCT1];
    }
    cn_complex *out = calloc(points_of(&shape, 0), sizeof *out);
    void *from = in, *to = out;
    fftwl_plan plan = kind == CLNUM_C2C
                          ? fftwl_plan_many_dft(rank, n, items, from, NULL, 1, points, to, NULL, 1, points,
                                                inverse ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE)
                      : kind == CLNUM_R2C ? fftwl_plan_many_dft_r2c(rank, n, items, from, NULL, 2, 2 * points,
                                                                    to, NULL, 1, terms, FFTW_ESTIMATE)
                      : kind == CLNUM_C2R ? fftwl_plan_many_dft_c2r(rank, n, items, from, NULL, 1, terms, to,
                                                                    NULL, 2, 2 * points, FFTW_ESTIMATE)
                                          : fftwl_plan_many_r2r(rank, n, items, from, NULL, 2, 2 * points, to,
                                                                NULL, 2, 2 * points, kinds, FFTW_ESTIMATE);
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
    free(in);
    return out;
}

static cn_complex *fill_input(const fft_case *job, const side *in) {
    const clnum_fft_desc *desc = &job->desc.fft;
    const grid whole = whole_grid(desc);
    cn_complex *values = calloc(points_of(&whole, 0), sizeof *values);
    for (size_t i = 0; i < points_of(&in->shape, 0); i++) {
        const ptrdiff_t at = offset_of(&in->shape, in->strides, i);
        const long double factor = hook_factor(job, at) * end_weight(desc, &in->shape, i, false);
        cn_complex *value = &values[offset_of(&in->shape, in->packed, i)];
        value->re = factor * guarded_set(in->parts, at * in->width, random_value(desc->precision)).re;
        if (!is_real(job, false))
            value->im = factor * guarded_set(in->parts + in->split, at * in->width + !in->split,
                                             random_value(desc->precision))
                                     .re;
    }
    return values;
}

/* The filter is the spectrum of random data. */
static cn_complex *convolve(const fft_case *job, cn_complex *values, clnum_context *context,
                            guarded *filter) {
    const clnum_fft_desc *desc = &job->desc.fft;
    const grid whole = whole_grid(desc), spectrum = desc->kind ? halved(whole) : whole;
    const size_t terms = points_of(&spectrum, job->desc.filter_per_item ? 0 : whole.batch_rank);
    cn_complex *taps = calloc(points_of(&whole, 0), sizeof *taps);
    for (size_t i = 0; i < points_of(&whole, 0); i++)
        taps[i] = random_value(desc->kind ? CLNUM_F64 : CLNUM_CF64);
    taps = run_fftw(desc, desc->kind, false, taps);
    values = run_fftw(desc, desc->kind, false, values);
    *filter = guarded_create(context, cn_complex_of(desc->precision), 0, (ptrdiff_t)terms);
    for (size_t i = 0; i < points_of(&spectrum, 0); i++) {
        const cn_complex tap = guarded_set(filter, (ptrdiff_t)(i % terms), taps[i % terms]);
        values[i] = cn_complex_product(values[i], job->desc.correlate ? cn_conjugate(tap) : tap);
    }
    free(taps);
    guarded_upload(filter);
    return run_fftw(desc, desc->kind ? CLNUM_C2R : CLNUM_C2C, true, values);
}

static double output_error(const fft_case *job, const side *out, const cn_complex *expected) {
    const long double scale = scale_of(job);
    long double wrong = 0, whole = 0;
    for (size_t i = 0; i < points_of(&out->shape, 0); i++) {
        const ptrdiff_t at = offset_of(&out->shape, out->strides, i);
        const long double factor =
            scale * hook_factor(job, at) * end_weight(&job->desc.fft, &out->shape, i, true);
        const cn_complex right =
            cn_complex_product(expected[offset_of(&out->shape, out->packed, i)], (cn_complex){factor, 0});
        cn_complex miss = {guarded_take(out->parts, at * out->width).re - right.re, 0};
        if (!is_real(job, true))
            miss.im = guarded_take(out->parts + out->split, at * out->width + !out->split).re - right.im;
        wrong += miss.re * miss.re + miss.im * miss.im;
        whole += right.re * right.re + right.im * right.im;
    }
    return (double)sqrtl(wrong / whole);
}

static double bound_of(const fft_case *job, size_t outputs) {
    const clnum_fft_desc *desc = &job->desc.fft;
    const grid whole = whole_grid(desc);
    const size_t points = points_of(&whole, whole.batch_rank);
    /* The bound is on an average, from which a handful of outputs may stray. */
    return 1.5 * cn_unit_roundoff(desc->precision) * sqrt(1 + log2((double)points)) *
           (cn_is_smooth(points, 13) && desc->kind < CLNUM_DCT1 ? 1 : 2) * (job->convolution ? 3 : 1) *
           (outputs < 16 ? 8 : 1);
}

static clnum_plan *plan_case(clnum_context *context, fft_case job) {
    char hooks[2][160];
    for (int output = 0; output < 2 && job.hooks; output++) {
        const char *type = is_real(&job, output) ? "real" : "real2";
        snprintf(
            hooks[output], sizeof *hooks,
            "%s %s_hook(%s v, long i, global void *data) { return v * (real)((global char *)data)[i & 3]; }",
            type, output ? "store" : "load", type);
        *(output ? &job.desc.fft.store_hook : &job.desc.fft.load_hook) = hooks[output];
    }
    clnum_plan *plan = NULL;
    OK(job.convolution ? clnum_convolution_plan(context, &job.desc, &plan)
                       : clnum_fft_plan(context, &job.desc.fft, &plan));
    return plan;
}

static void release_side(side *own, bool overwritten, const char *what) {
    for (size_t i = 0; overwritten && i < points_of(&own->shape, 0); i++)
        for (int part = 0; part < own->width + own->split; part++)
            guarded_take(own->parts + (own->split && part),
                         offset_of(&own->shape, own->strides, i) * own->width + (!own->split && part));
    for (int part = 0; part <= own->split; part++)
        guarded_finish(&own->parts[part], what);
}

void check_fft_case(clnum_context *context, fft_case job) {
    const clnum_fft_desc *desc = &job.desc.fft;
    clnum_plan *plan = plan_case(context, job);
    side in = describe_side(job, false), out = describe_side(job, true);
    allocate_sides(context, desc, &in, &out);
    guarded filter = {0};
    cn_complex *values = fill_input(&job, &in);
    values = job.convolution ? convolve(&job, values, context, &filter)
                             : run_fftw(desc, desc->kind, desc->inverse, values);
    const guarded *all[] = {in.parts, out.parts, in.parts + in.split, out.parts + out.split};
    for (size_t i = 0; i < (in.split || out.split ? 4 : 2); i++)
        guarded_upload(all[i]);
    cl_mem factors = NULL;
    OK(clnum_buffer_create(context, 5, (signed char[]){0, 1, 2, -1, -2}, &factors));
    OK(clnum_fft_run(plan,
                     &(clnum_fft_arrays){array_of(&in, 0),
                                         array_of(&out, 0),
                                         array_of(&in, 1),
                                         array_of(&out, 1),
                                         filter.array,
                                         {factors, 1}},
                     NULL));
    for (size_t i = 0; i < (in.split || out.split ? 4 : 2); i++)
        guarded_download(all[i]);

    char what[2048];
    snprintf(what, sizeof what, "%s kind %d, %zu x %zu x %zu, batch %zu x %zu, in place %d\n%s",
             cn_types[desc->precision].name, desc->kind, desc->shape[0], desc->shape[1], desc->shape[2],
             desc->batch[0], desc->batch[1], desc->in_place, clnum_plan_description(plan));
    const double error = output_error(&job, &out, values), bound = bound_of(&job, points_of(&out.shape, 0));
    free(values);
    free(filter.before);
    clnum_buffer_release(filter.array.buffer);
    clnum_buffer_release(factors);
    clnum_plan_release(plan);
    ck_assert_msg(error <= bound, "error %g, bound %g: %s", error, bound, what);
    release_side(&in, desc->in_place, what);
    if (!desc->in_place)
        release_side(&out, false, what);
}

/* The axes in any order and direction, with gaps. */
static void random_layout(const fft_case *job, bool output, clnum_fft_layout *layout) {
    const grid shape = side_grid(job, output);
    size_t stride = 1 + one_in(4);
    for (size_t placed = 0; placed < shape.rank;) {
        const size_t i = random_below(shape.rank);
        if (*stride_of(layout, &shape, i))
            continue;
        *stride_of(layout, &shape, i) = (ptrdiff_t)stride * (one_in(5) ? -1 : 1);
        stride = stride * shape.lengths[i] + (one_in(2) ? random_below(4) : 0);
        placed++;
    }
}

static void random_shape(fft_case *job, size_t points, size_t length) {
    clnum_fft_desc *desc = &job->desc.fft;
    for (size_t i = 0, count = random_below(3); i < count; i++)
        points /= desc->batch[i] = 1 + random_below(7);
    const size_t rank = 1 + random_below(length      ? 2
                                         : one_in(8) ? 5
                                                     : 3),
                 given = length ? random_below(rank) : rank;
    for (size_t i = 0; i < rank; i++) {
        size_t n = 1 + random_below(1 + (size_t)(2 * pow((double)points, 1.0 / (double)(rank - i))));
        for (const bool smooth = one_in(2); smooth && !cn_is_smooth(n, 7);)
            n--;
        n = i == given ? length : n;
        if (desc->kind >= CLNUM_DCT1 && one_in(2))
            desc->axis_kinds[i] = (clnum_fft_kind)(CLNUM_DCT1 + random_below(8));
        n += n == 1 && kind_of(desc, i) == CLNUM_DCT1;
        points /= desc->shape[i] = n;
        if (job->convolution && one_in(3))
            job->desc.input_shape[i] = 1 + n / 2;
        if (job->convolution && one_in(3))
            job->desc.output_shape[i] = n - random_below(n) / 2;
    }
}

static fft_case random_case(size_t points, size_t length, bool convolution) {
    static const char *const parameters[] = {NULL, NULL, "tile=32 chained_tile=32 largest_tile=64",
                                             "tile=64 chained_tile=64 largest_tile=128 piece=8"};
    fft_case job = {.convolution = convolution};
    clnum_fft_desc *desc = &job.desc.fft;
    desc->precision = one_in(2) ? CLNUM_F32 : CLNUM_F64;
    desc->kind = (clnum_fft_kind)random_below(convolution ? 2 : one_in(2) ? 3 : 11);
    desc->inverse = !convolution && desc->kind == CLNUM_C2C && one_in(2);
    desc->in_place = one_in(3);
    desc->norm = convolution ? CLNUM_UNNORMALISED : (clnum_fft_norm)random_below(3);
    desc->scale = one_in(4) ? -0.5 : 0;
    desc->options.parameters = RANDOM_OF(parameters);
    job.desc.correlate = one_in(2);
    job.desc.filter_per_item = one_in(2);
    job.hooks = one_in(4);
    random_shape(&job, points, length);
    for (int output = 0; output < 2; output++) {
        clnum_fft_layout *layout = output ? &desc->output : &desc->input;
        /* Any input can be followed by an output of its own type and shape. */
        const bool cannot_follow = output && desc->in_place && desc->input.strides[0] &&
                                   (convolution || is_real(&job, false) != is_real(&job, true));
        if (one_in(2) || cannot_follow)
            random_layout(&job, output, layout);
        layout->split = !is_real(&job, output) && one_in(4);
    }
    if (desc->in_place)
        desc->input.split = desc->output.split = desc->input.split && desc->kind == CLNUM_C2C;
    return job;
}

fft_case random_fft_case(size_t points, bool convolution) {
    return random_case(points, 0, convolution);
}

fft_case random_fft_case_of(size_t length, bool convolution) {
    return random_case(40, length, convolution);
}
