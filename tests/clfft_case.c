#include "clfft_case.h"

#include <complex.h>
#include <dlfcn.h>
#include <fftw3.h>
#include <float.h>

bool is_real_clfft(void) {
    Dl_info library;
    return dladdr(dlsym(RTLD_DEFAULT, "clfftSetup"), &library) && strstr(library.dli_fname, "libclFFT");
}

cl_context the_context(void) {
    return clnum_context_opencl(context_of(NATIVE));
}

cl_command_queue *the_queue(void) {
    static cl_command_queue queue;
    queue = clnum_context_queue(context_of(NATIVE));
    return &queue;
}

cl_mem new_buffer(cl_mem_flags flags, size_t bytes, const void *contents) {
    cl_mem buffer = clCreateBuffer(the_context(), flags | (contents ? CL_MEM_COPY_HOST_PTR : 0), bytes,
                                   (void *)contents, nullptr);
    ck_assert_ptr_nonnull(buffer);
    return buffer;
}

clfftPlanHandle new_plan(size_t x, size_t y, size_t z) {
    clfftPlanHandle plan;
    GOOD(clfftCreateDefaultPlan(&plan, the_context(),
                                z   ? CLFFT_3D
                                : y ? CLFFT_2D
                                    : CLFFT_1D,
                                (size_t[]){x, y, z}));
    return plan;
}

void measure_side(const clfft_case *given, size_t side, size_t lengths[4]) {
    for (size_t axis = 0; axis < 4; axis++)
        lengths[axis] = cn_max(1, axis < 3 ? given->lengths[axis] : given->batch);
    if (given->layouts[!side] == CLFFT_REAL)
        lengths[0] = lengths[0] / 2 + 1;
}

/* One side, as the test sees it. */
typedef struct view {
    size_t lengths[4], strides[4], count, span;
    bool is_real, is_planar, is_double;
    size_t bytes; /* of each buffer */
    cl_mem buffers[2];
    unsigned char *images[2];
    /* For each offset, the weight by which the callback multiplies and the number of its calls. */
    cl_mem user_data;
} view;

static view view_of(clfft_case *given, size_t side) {
    const clfftLayout layout = given->layouts[side];
    view made = {.is_real = layout == CLFFT_REAL,
                 .is_planar = layout == CLFFT_COMPLEX_PLANAR || layout == CLFFT_HERMITIAN_PLANAR,
                 .is_double = given->is_double,
                 .count = 1,
                 .span = 1};
    measure_side(given, side, made.lengths);
    size_t *strides = given->strides[side];
    if (strides[0] == 0) {
        strides[0] = 1;
        strides[1] = made.is_real && given->in_place ? made.lengths[0] / 2 * 2 + 2 : made.lengths[0];
        strides[2] = strides[1] * made.lengths[1];
        strides[3] = strides[2] * made.lengths[2];
    }
    memcpy(made.strides, strides, sizeof made.strides);
    if (side == 1 && given->transposed) {
        made.strides[0] = made.lengths[1];
        made.strides[1] = 1;
    }
    for (size_t axis = 0; axis < 4; axis++) {
        made.count *= made.lengths[axis];
        made.span += (made.lengths[axis] - 1) * made.strides[axis];
    }
    made.bytes = made.span * (given->is_double ? 8 : 4) * (made.is_real || made.is_planar ? 1 : 2);
    return made;
}

/* Of the element that comes `rank`th, under these strides. */
static size_t offset_of(const view *side, size_t rank, const size_t strides[4]) {
    size_t offset = 0;
    for (size_t axis = 0; axis < 4; rank /= side->lengths[axis++])
        offset += rank % side->lengths[axis] * strides[axis];
    return offset;
}

static size_t byte_of(const view *side, size_t offset, size_t part) {
    return (side->is_real || side->is_planar ? offset : 2 * offset + part) * (side->is_double ? 8 : 4);
}

/* Stores `value`, and returns what was there. */
static long double complex exchange(const view *side, size_t offset, long double complex value) {
    long double parts[] = {creall(value), side->is_real ? 0 : cimagl(value)};
    for (size_t part = 0; part < (side->is_real ? 1 : 2); part++) {
        void *place = side->images[side->is_planar ? part : 0] + byte_of(side, offset, part);
        const long double before = side->is_double ? *(double *)place : *(float *)place;
        if (side->is_double)
            *(double *)place = (double)parts[part];
        else
            *(float *)place = (float)parts[part];
        parts[part] = before;
    }
    return parts[0] + I * parts[1];
}

/* What the buffers hold outside their elements. */
static const long double complex FILLER = 77 + 77 * I;

static void create_images(view *side) {
    for (size_t part = 0; part < 2; part++) {
        void *image = side->images[part] = malloc(side->bytes);
        for (size_t i = 0; i < side->bytes / (side->is_double ? 8 : 4); i++)
            if (side->is_double)
                ((double *)image)[i] = (double)creall(FILLER);
            else
                ((float *)image)[i] = (float)creall(FILLER);
    }
}

static int weight_at(const view *side, size_t offset) {
    return side->user_data ? 1 << offset % 3 : 1;
}

/* The real clFFT keeps the pointer to the text. */
static void set_callback(clfftPlanHandle plan, view *side, size_t which, callback_kind kind) {
    static char sources[2][1024];
    const char *part = side->is_double ? "double" : "float";
    char type[16], value[64], access[256];
    snprintf(type, sizeof type, "%s%s", part, side->is_real ? "" : "2");
    snprintf(value, sizeof value,
             which == 0        ? "%.0s%.0s"
             : side->is_planar ? ", %s x, %s y"
                               : ", %s x%.0s",
             side->is_planar ? part : type, part);
    if (side->is_planar && which == 0)
        snprintf(access, sizeof access, "return (%s)(((global %s *)a)[at], ((global %s *)b)[at]) * real",
                 type, part, part);
    else if (side->is_planar)
        snprintf(access, sizeof access, "((global %s *)a)[at] = x * real; ((global %s *)b)[at] = y * real",
                 part, part);
    else
        snprintf(access, sizeof access,
                 which == 0 ? "return ((global %s *)a)[at] * real" : "((global %s *)a)[at] = x * real", type);
    /* Each work-item hands its neighbour a number through local memory. */
    const char *handing =
        "local int *slots = shared; const int own = get_local_id(0), next = (own + 1) % get_local_size(0);"
        "slots[next] = next + 1; barrier(CLK_LOCAL_MEM_FENCE); real += slots[own] - (own + 1); "
        "barrier(CLK_LOCAL_MEM_FENCE);";
    snprintf(sources[which], sizeof sources[which],
             "%s %s(global void *a, %suint at, global void *data%s%s) {\n"
             "    atomic_inc((global int *)data + 2 * at + 1); %s real = ((global int *)data)[2 * at];\n    "
             "%s\n    %s;\n}\n",
             which == 0 ? type : "void", which == 0 ? "element" : "real2",
             side->is_planar ? "global void *b, " : "", value,
             kind == LOCAL_CALLBACK ? ", local void *shared" : "", part,
             kind == LOCAL_CALLBACK && !is_real_clfft() ? handing : "", access);
    cl_int2 *data = calloc(side->span, sizeof *data);
    for (size_t offset = 0; offset < side->span; offset++)
        data[offset].s[0] = 1 << offset % 3;
    side->user_data = new_buffer(0, side->span * sizeof *data, data);
    free(data);
    GOOD(clfftSetPlanCallback(plan, which == 0 ? "element" : "real2", sources[which],
                              kind == LOCAL_CALLBACK ? 64 * 4 : 0, which == 0 ? PRECALLBACK : POSTCALLBACK,
                              &side->user_data, 1));
}

static void check_one_call_each(const view *side) {
    cl_int2 *data = calloc(side->span, sizeof *data);
    OK(clnum_buffer_read(context_of(NATIVE), side->user_data, 0, side->span * sizeof *data, data));
    for (size_t rank = 0; rank < side->count; rank++)
        data[offset_of(side, rank, side->strides)].s[1]--;
    size_t wrong = 0;
    for (size_t offset = 0; offset < side->span; offset++)
        wrong += data[offset].s[1] != 0;
    free(data);
    ck_assert_uint_eq(wrong, 0);
}

static clfftPlanHandle plan_case(clfft_case *given, view sides[2]) {
    const clfftPlanHandle plan = new_plan(given->lengths[0], given->lengths[1], given->lengths[2]);
    const clfftDim dim = given->lengths[2] ? CLFFT_3D : given->lengths[1] ? CLFFT_2D : CLFFT_1D;
    GOOD(clfftSetPlanPrecision(plan, given->is_double ? CLFFT_DOUBLE : CLFFT_SINGLE));
    GOOD(clfftSetLayout(plan, given->layouts[0], given->layouts[1]));
    GOOD(clfftSetResultLocation(plan, given->in_place ? CLFFT_INPLACE : CLFFT_OUTOFPLACE));
    GOOD(clfftSetPlanTransposeResult(plan, given->transposed ? CLFFT_TRANSPOSED : CLFFT_NOTRANSPOSE));
    GOOD(clfftSetPlanBatchSize(plan, sides[0].lengths[3]));
    GOOD(clfftSetPlanInStride(plan, dim, given->strides[0]));
    GOOD(clfftSetPlanOutStride(plan, dim, given->strides[1]));
    GOOD(clfftSetPlanDistance(plan, given->strides[0][3], given->strides[1][3]));
    if (given->scale != 0)
        GOOD(clfftSetPlanScale(plan, given->backward ? CLFFT_BACKWARD : CLFFT_FORWARD, given->scale));
    for (size_t side = 0; side < 2; side++)
        if (given->callbacks[side])
            set_callback(plan, &sides[side], side, given->callbacks[side]);
    return plan;
}

/* Random data and its transform, with all their terms, at `strides`. Hermitian data is made from real data.
 */
static void make_reference(const clfft_case *given, const view sides[2], size_t strides[4],
                           fftwl_complex *data[2]) {
    const size_t made = sides[1].is_real, *lengths = sides[made].lengths, count = sides[made].count;
    strides[0] = 1;
    for (size_t axis = 1; axis < 4; axis++)
        strides[axis] = strides[axis - 1] * lengths[axis - 1];
    for (size_t side = 0; side < 2; side++)
        data[side] = calloc(count, sizeof *data[side]);
    const int shape[] = {(int)lengths[2], (int)lengths[1], (int)lengths[0]}, points = (int)strides[3];
    fftwl_plan plan = fftwl_plan_many_dft(
        3, shape, (int)lengths[3], data[made], nullptr, 1, points, data[!made], nullptr, 1, points,
        given->backward && !made ? FFTW_BACKWARD : FFTW_FORWARD, FFTW_ESTIMATE);
    for (size_t i = 0; i < count; i++) {
        const cn_complex value = random_value(sides[made].is_real ? CLNUM_F32 : CLNUM_CF32);
        data[made][i] = value.re + I * value.im;
    }
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
    const long double scale = given->scale != 0 ? given->scale : given->backward ? 1.0L / points : 1;
    for (size_t i = 0; i < count; i++)
        data[1][i] *= made ? scale * points : scale;
}

static void run_case(const clfft_case *given, clfftPlanHandle plan, view sides[2]) {
    cl_mem temporary = nullptr;
    if (given->gives_temporary) {
        size_t bytes;
        GOOD(clfftBakePlan(plan, 1, the_queue(), nullptr, nullptr));
        GOOD(clfftGetTmpBufSize(plan, &bytes));
        temporary = bytes ? new_buffer(0, bytes, nullptr) : nullptr;
    }
    for (size_t part = 0; part < 2; part++) {
        sides[0].buffers[part] =
            new_buffer(given->in_place ? 0 : CL_MEM_READ_ONLY, sides[0].bytes, sides[0].images[part]);
        sides[1].buffers[part] = given->in_place
                                     ? nullptr
                                     : new_buffer(given->output_flags, sides[1].bytes, sides[1].images[part]);
    }
    GOOD(clfftEnqueueTransform(plan, given->backward ? CLFFT_BACKWARD : CLFFT_FORWARD, 1, the_queue(), 0,
                               nullptr, nullptr, sides[0].buffers,
                               given->in_place ? nullptr : sides[1].buffers, temporary));
    for (size_t part = 0; part < 2; part++)
        for (size_t side = 0; side < 2; side++)
            OK(clnum_buffer_read(context_of(NATIVE), sides[given->in_place ? 0 : side].buffers[part], 0,
                                 sides[side].bytes, sides[side].images[part]));
    clnum_buffer_release(temporary);
}

/* Compares the elements and leaves the filler in their place, so that nothing else should remain. */
static void check_side(const view *side, const fftwl_complex *expected, const size_t strides[4],
                       bool is_output, bool has_gaps, const char *name) {
    long double error = 0, norm = 0;
    for (size_t rank = 0; rank < side->count; rank++) {
        const size_t offset = offset_of(side, rank, side->strides);
        const long double weight = weight_at(side, offset);
        const fftwl_complex wanted =
            expected[offset_of(side, rank, strides)] * (is_output ? weight : 1 / weight);
        error += powl(cabsl(exchange(side, offset, FILLER) - wanted), 2);
        norm += powl(cabsl(wanted), 2);
    }
    ck_assert_msg(sqrtl(error / norm) < 16 * (side->is_double ? DBL_EPSILON : FLT_EPSILON),
                  "%s: the %s is off by %Lg", name, is_output ? "output" : "input", sqrtl(error / norm));
    size_t strays = 0;
    for (size_t offset = 0; offset < side->span && has_gaps; offset++)
        strays += exchange(side, offset, FILLER) != (side->is_real ? creall(FILLER) : FILLER);
    ck_assert_msg(strays == 0, "%s: %zu gaps were written", name, strays);
}

void check_case(clfft_case given) {
    if (given.is_beyond_clfft && is_real_clfft())
        return;
    given.backward |= given.layouts[1] == CLFFT_REAL;
    char name[160];
    snprintf(name, sizeof name, "%zu x %zu x %zu, batch %zu, layouts %d and %d, callbacks %d and %d%s",
             given.lengths[0], given.lengths[1], given.lengths[2], given.batch, given.layouts[0],
             given.layouts[1], given.callbacks[0], given.callbacks[1], given.in_place ? ", in place" : "");
    view sides[] = {view_of(&given, 0), view_of(&given, 1)};
    if (given.in_place)
        sides[0].bytes = sides[1].bytes = cn_max(sides[0].bytes, sides[1].bytes);
    clfftPlanHandle plan = plan_case(&given, sides);
    size_t strides[4];
    fftwl_complex *reference[2];
    make_reference(&given, sides, strides, reference);
    create_images(&sides[0]);
    create_images(&sides[1]);
    for (size_t rank = 0; rank < sides[0].count; rank++) {
        const size_t offset = offset_of(&sides[0], rank, sides[0].strides);
        exchange(&sides[0], offset,
                 reference[0][offset_of(&sides[0], rank, strides)] / weight_at(&sides[0], offset));
    }
    run_case(&given, plan, sides);
    for (size_t side = 0; side < 2; side++) {
        if (side == 1 || !given.in_place)
            check_side(&sides[side], reference[side], strides, side == 1,
                       !given.in_place || given.layouts[0] == given.layouts[1], name);
        if (sides[side].user_data && !is_real_clfft())
            check_one_call_each(&sides[side]);
        for (size_t part = 0; part < 2; part++) {
            clnum_buffer_release(sides[side].buffers[part]);
            free(sides[side].images[part]);
        }
        clnum_buffer_release(sides[side].user_data);
        free(reference[side]);
    }
    GOOD(clfftDestroyPlan(&plan));
}
