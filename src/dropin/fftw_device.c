/* Runs an FFTW problem on the device: in place if that shares the host's arrays, else on dense copies, a
 * piece of the batch at a time. */
#include "dropin/fftw_halfcomplex.h"
#include "dropin/share.h"

#include <stdlib.h>

enum { INPUT, OUTPUT };

struct cn_fftw_device_plan {
    /* Without batch axes of length 1, and with an axis of length 1 if the problem has none. */
    size_t rank, count;
    cn_dimension dimensions[CN_MAX_HOST_RANK];
    int kinds[CLNUM_MAX_RANK];
    bool by_axes;
    size_t cut, pieces; /* the dimension that is taken in pieces */
    clnum_plan *staged, *shared[2];
    cn_axis axes[CLNUM_MAX_RANK];
};

void cn_fftw_release(cn_fftw_device_plan *device) {
    if (!device)
        return;
    clnum_plan_release(device->staged);
    clnum_plan_release(device->shared[0]);
    clnum_plan_release(device->shared[1]);
    for (size_t i = 0; i < device->rank; i++)
        clnum_plan_release(device->axes[i].plan);
    free(device);
}

static bool is_complex(const cn_fftw_problem *problem, int side) {
    return problem->kind == CN_DFT || problem->kind == (side == INPUT ? CN_DFT_C2R : CN_DFT_R2C);
}

static int parts_of(const cn_fftw_problem *problem, int side) {
    return 1 + (problem->split && is_complex(problem, side));
}

static size_t element_bytes(const cn_fftw_problem *problem, int side) {
    return (problem->precision == CLNUM_F64 ? 8U : 4U) << (is_complex(problem, side) && !problem->split);
}

static size_t length_of(const cn_fftw_plan *plan, size_t dimension, int side) {
    const size_t n = (size_t)plan->device->dimensions[dimension].n;
    return dimension + 1 == plan->device->rank && plan->problem.kind != CN_DFT &&
                   is_complex(&plan->problem, side)
               ? n / 2 + 1
               : n;
}

/* The dense copy keeps the order of the strides of side `like`. */
static cn_host_array host_array(const cn_fftw_plan *plan, int side, int like, ptrdiff_t *dense_strides) {
    const cn_fftw_device_plan *device = plan->device;
    const size_t bytes = element_bytes(&plan->problem, side);
    cn_host_array array = {.run = bytes};
    for (size_t i = 0; i < device->count; i++)
        dense_strides[i] = 0;
    for (size_t placed = 0; placed < device->count; placed++) {
        size_t next = SIZE_MAX;
        for (size_t i = device->count; i-- > 0;)
            if (!dense_strides[i] &&
                (next == SIZE_MAX || (size_t)labs(device->dimensions[i].strides[like]) <
                                         (size_t)labs(device->dimensions[next].strides[like])))
                next = i;
        dense_strides[next] = (ptrdiff_t)(cn_dense_bytes(&array) / bytes);
        cn_add_dimension(&array, length_of(plan, next, side),
                         device->dimensions[next].strides[side] * (ptrdiff_t)bytes);
    }
    return array;
}

/* In place, pieces must not overwrite each other's input. */
static void choose_pieces(clnum_context *context, cn_fftw_plan *plan) {
    cn_fftw_device_plan *device = plan->device;
    const cn_fftw_problem *problem = &plan->problem;
    ptrdiff_t longest = 1;
    for (size_t i = device->rank; i < device->count; i++) {
        const cn_dimension own = device->dimensions[i];
        const bool apart = problem->arrays.of[INPUT][0] != problem->arrays.of[OUTPUT][0] ||
                           own.strides[INPUT] * (ptrdiff_t)element_bytes(problem, INPUT) ==
                               own.strides[OUTPUT] * (ptrdiff_t)element_bytes(problem, OUTPUT);
        device->cut = apart && own.n > longest ? i : device->cut;
        longest = device->cut == i ? own.n : longest;
    }
    const double needed = 0.6 * plan->work.bytes / (double)cn_largest_array(context);
    for (device->pieces = 1; device->pieces < (size_t)longest &&
                             ((double)device->pieces < needed || (size_t)longest % device->pieces);)
        device->pieces++;
    device->dimensions[device->cut].n /= (ptrdiff_t)device->pieces;
}

static clnum_status prepare(clnum_context *context, cn_fftw_plan *plan) {
    const cn_fftw_problem *problem = &plan->problem;
    size_t batch_rank = 0;
    for (int i = 0; i < problem->batch_rank; i++)
        batch_rank += problem->dimensions[problem->rank + i].n > 1;
    if (problem->rank > CLNUM_MAX_RANK || batch_rank > CLNUM_MAX_BATCH_RANK)
        return CLNUM_ERROR_UNSUPPORTED;
    cn_fftw_device_plan *device = plan->device = calloc(1, sizeof *device);
    if (!device)
        return CLNUM_ERROR_MEMORY;
    device->dimensions[0] = (cn_dimension){1, {1, 1}};
    device->count = device->rank = MAX(1, (size_t)problem->rank);
    for (int i = 0; i < problem->rank + problem->batch_rank; i++)
        if (i < problem->rank || problem->dimensions[i].n > 1)
            device->dimensions[i < problem->rank ? (size_t)i : device->count++] = problem->dimensions[i];
    for (size_t i = 0; i < device->rank && problem->kind == CN_R2R; i++) {
        device->kinds[i] = problem->rank ? problem->kinds[i] : CN_R2HC;
        device->by_axes |= device->kinds[i] < CN_REDFT00;
    }
    choose_pieces(context, plan);
    return CLNUM_OK;
}

static clnum_effort effort_of(const cn_fftw_plan *plan) {
    return plan->work.is_quick ? CLNUM_EFFORT_QUICK : CLNUM_EFFORT_DEFAULT;
}

static clnum_status make_plan(clnum_context *context, const cn_fftw_plan *plan,
                              ptrdiff_t strides[2][CN_MAX_HOST_RANK], bool in_place, clnum_plan **made) {
    static const clnum_fft_kind kinds[] = {CLNUM_C2C, CLNUM_R2C, CLNUM_C2R, CLNUM_DCT2};
    const cn_fftw_device_plan *device = plan->device;
    const cn_fftw_problem *problem = &plan->problem;
    clnum_fft_desc desc = {problem->precision, .kind = kinds[problem->kind], .inverse = problem->inverse,
                           .in_place = in_place, .options.effort = effort_of(plan)};
    for (size_t i = 0; i < device->count; i++) {
        const bool transformed = i < device->rank;
        *(transformed ? &desc.shape[i] : &desc.batch[i - device->rank]) = (size_t)device->dimensions[i].n;
        for (int side = INPUT; side <= OUTPUT; side++) {
            clnum_fft_layout *layout = side == INPUT ? &desc.input : &desc.output;
            layout->split = parts_of(problem, side) == 2;
            *(transformed ? &layout->strides[i] : &layout->batch_strides[i - device->rank]) =
                strides[side][i];
        }
        if (transformed && problem->kind == CN_R2R)
            desc.axis_kinds[i] = cn_cosine_or_sine(device->kinds[i]);
    }
    return clnum_fft_plan(context, &desc, made);
}

/* Also gives the index of the array's first element within the span. */
static cn_span span_of(const cn_fftw_plan *plan, int side, char *array, size_t *origin) {
    const size_t bytes = element_bytes(&plan->problem, side);
    size_t elements = 1;
    *origin = 0;
    for (size_t i = 0; i < plan->device->count; i++) {
        const ptrdiff_t stride = plan->device->dimensions[i].strides[side];
        const size_t reach = (length_of(plan, i, side) - 1) * (size_t)labs(stride);
        elements += reach;
        *origin += stride < 0 ? reach : 0;
    }
    return (cn_span){array - *origin * bytes, elements * bytes, bytes, .is_written = side == OUTPUT};
}

static clnum_status run_plan(clnum_plan *made, clnum_array at[2][2]) {
    return clnum_fft_run(
        made,
        &(clnum_fft_arrays){at[INPUT][0], at[OUTPUT][0], at[INPUT][1], .output_imaginary = at[OUTPUT][1]},
        nullptr);
}

/* Returns false, with the input intact, if the arrays cannot be used where they are. */
static bool run_shared(clnum_context *context, cn_fftw_plan *plan, cn_fftw_arrays arrays) {
    cn_fftw_device_plan *device = plan->device;
    const bool in_place = arrays.of[INPUT][0] == arrays.of[OUTPUT][0];
    ptrdiff_t strides[2][CN_MAX_HOST_RANK];
    size_t origins[2] = {};
    cn_span spans[4] = {};
    for (int side = INPUT; side <= OUTPUT; side++) {
        for (int part = 0; part < parts_of(&plan->problem, side); part++)
            spans[2 * side + part] = span_of(plan, side, arrays.of[side][part], &origins[side]);
        /* To the library, strides that are all zero mean a dense array. */
        for (size_t i = 0; i < device->count; i++) {
            strides[side][i] = device->dimensions[i].strides[side];
            if (strides[side][i] == 0)
                return false;
        }
    }
    if (device->by_axes || !cn_share(context, spans, COUNT_OF(spans)))
        return false;
    clnum_array at[2][2];
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        at[i / 2][i % 2] = clnum_at(spans[i].at.buffer, spans[i].at.offset + origins[i / 2]);
    clnum_plan **made = &device->shared[in_place];
    const bool planned = *made || make_plan(context, plan, strides, in_place, made) == CLNUM_OK;
    const clnum_status status = planned ? run_plan(*made, at) : CLNUM_ERROR_ARGUMENT;
    /* Other failures come before anything is enqueued. */
    if (in_place && (status == CLNUM_ERROR_OPENCL || status == CLNUM_ERROR_MEMORY))
        cn_give_up("a transform", clnum_error_message());
    cn_unshare(context, spans, COUNT_OF(spans));
    return status == CLNUM_OK;
}

static clnum_status run_staged(clnum_context *context, cn_fftw_plan *plan, cn_fftw_arrays arrays) {
    cn_fftw_device_plan *device = plan->device;
    ptrdiff_t strides[2][CN_MAX_HOST_RANK];
    cn_host_array copies[2];
    clnum_array buffers[2][2] = {};
    for (int side = INPUT; side <= OUTPUT; side++) {
        copies[side] = host_array(plan, side, device->by_axes ? INPUT : side, strides[side]);
        for (int part = 0; part < parts_of(&plan->problem, side); part++)
            TRY(cn_slot(context, device->by_axes ? 0 : (size_t)(2 * side + part),
                        cn_dense_bytes(&copies[side]), &buffers[side][part].buffer));
    }
    if (!device->by_axes && !device->staged)
        TRY(make_plan(context, plan, strides, false, &device->staged));
    for (int part = 0; part < parts_of(&plan->problem, INPUT); part++) {
        copies[INPUT].origin = arrays.of[INPUT][part];
        TRY(cn_upload(context, &copies[INPUT], buffers[INPUT][part].buffer));
    }
    for (size_t i = 0; i < device->rank && device->by_axes; i++) {
        device->axes[i] =
            (cn_axis){device->kinds[i], (size_t)device->dimensions[i].n, (size_t)strides[INPUT][i],
                      cn_dense_bytes(copies) / element_bytes(&plan->problem, INPUT), device->axes[i].plan};
        TRY(cn_transform_axis(context, plan->problem.precision, effort_of(plan), &device->axes[i],
                              buffers[INPUT][0].buffer));
    }
    if (!device->by_axes)
        TRY(run_plan(device->staged, buffers));
    TRY(clnum_context_finish(context));
    for (int part = 0; part < parts_of(&plan->problem, OUTPUT); part++) {
        copies[OUTPUT].origin = arrays.of[OUTPUT][part];
        cn_download(context, &copies[OUTPUT], buffers[OUTPUT][part].buffer);
    }
    return CLNUM_OK;
}

clnum_status cn_fftw_run(clnum_context *context, cn_fftw_plan *plan, cn_fftw_arrays arrays) {
    if (!plan->device)
        TRY(prepare(context, plan));
    const cn_dimension cut = plan->device->dimensions[plan->device->cut];
    for (size_t piece = 0; piece < plan->device->pieces; piece++) {
        cn_fftw_arrays own = arrays;
        for (int side = INPUT; side <= OUTPUT; side++)
            for (int part = 0; part < parts_of(&plan->problem, side); part++)
                own.of[side][part] =
                    (char *)own.of[side][part] +
                    (ptrdiff_t)(piece * element_bytes(&plan->problem, side)) * cut.n * cut.strides[side];
        const clnum_status status =
            run_shared(context, plan, own) ? CLNUM_OK : run_staged(context, plan, own);
        if (status != CLNUM_OK && piece > 0)
            cn_give_up("a transform", clnum_error_message());
        TRY(status);
    }
    return CLNUM_OK;
}
