/* clFFT's functions that get and set a plan's settings. */
#include "dropin/clfft_plan.h"
#include "dropin/host.h"

/* Some programs set the same values before every transform, which must not cost a new plan each time. */
static clfftStatus change(cn_clfft_plan *plan, void *setting, const void *value, size_t bytes) {
    if (memcmp(setting, value, bytes) != 0)
        cn_clfft_discard_bake(plan);
    memcpy(setting, value, bytes);
    plan->is_baked = false;
    return CLFFT_SUCCESS;
}

#define CHANGE(setting, value) change(plan, &plan->settings.setting, &(value), sizeof(value))

/* The enumerations count from 1. */
static clfftStatus check_member(int value, int end, const char *type) {
    return value >= 1 && value < end ? CLFFT_SUCCESS
                                     : FAIL(CLFFT_INVALID_ARG_VALUE, "%d is not a %s", value, type);
}

static clfftStatus check_dim(clfftDim dim) {
    return dim >= CLFFT_1D && dim <= CLFFT_3D
               ? CLFFT_SUCCESS
               : FAIL(CLFFT_NOTIMPLEMENTED, "a plan has 1 to 3 axes, not %d", (int)dim);
}

static clfftStatus read_list(clfftDim dim, const size_t *values, cn_clfft_list *list) {
    if (!values)
        return FAIL(CLFFT_INVALID_HOST_PTR, "the list of lengths or strides is NULL");
    CHECK(check_dim(dim));
    *list = (cn_clfft_list){.count = dim};
    memcpy(list->values, values, dim * sizeof *values);
    return CLFFT_SUCCESS;
}

clfftStatus cn_clfft_read_lengths(clfftDim dim, const size_t *lengths, cn_clfft_list *list) {
    CHECK(read_list(dim, lengths, list));
    for (size_t axis = 0; axis < list->count; axis++)
        if (lengths[axis] == 0)
            return FAIL(CLFFT_INVALID_ARG_VALUE, "the length of axis %zu is 0", axis);
    return CLFFT_SUCCESS;
}

static clfftStatus write_list(const cn_clfft_list *list, clfftDim dim, size_t *values) {
    if (!values)
        return FAIL(CLFFT_INVALID_HOST_PTR, "the list of lengths or strides is NULL");
    CHECK(check_dim(dim));
    if (dim > list->count)
        return FAIL(CLFFT_INVALID_ARG_INDEX, "the plan has %zu such values, not %d", list->count, (int)dim);
    memcpy(values, list->values, dim * sizeof *values);
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanContext(clfftPlanHandle handle, cl_context *context) {
    HOLD_PLAN(handle);
    REQUIRE(context);
    *context = plan->context;
    return CLFFT_SUCCESS;
}

/* clFFT exports this without declaring it, and never uses more than 32 KiB. */
// NOLINTNEXTLINE(misc-use-internal-linkage)
EXPORT(clfftStatus clfftLocalMemSize(clfftPlanHandle handle, cl_ulong *bytes)) {
    HOLD_PLAN(handle);
    REQUIRE(bytes);
    cl_device_id device;
    CHECK(cn_clfft_first_device(plan->context, &device));
    CHECK(OPENCL(clGetDeviceInfo, device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof *bytes, bytes, nullptr));
    *bytes = MIN(*bytes, 32768);
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanPrecision(clfftPlanHandle handle, clfftPrecision *precision) {
    HOLD_PLAN(handle);
    REQUIRE(precision);
    *precision = plan->settings.precision;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanPrecision(clfftPlanHandle handle, clfftPrecision precision) {
    HOLD_PLAN(handle);
    CHECK(check_member((int)precision, ENDPRECISION, "clfftPrecision"));
    if (precision > CLFFT_DOUBLE)
        return FAIL(CLFFT_NOTIMPLEMENTED, "there are no fast precisions: take CLFFT_SINGLE or CLFFT_DOUBLE");
    return CHANGE(precision, precision);
}

clfftStatus clfftGetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float *scale) {
    HOLD_PLAN(handle);
    size_t index;
    CHECK(cn_clfft_read_direction(direction, &index));
    REQUIRE(scale);
    *scale = (cl_float)plan->settings.scales[index];
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanScale(clfftPlanHandle handle, clfftDirection direction, cl_float scale) {
    HOLD_PLAN(handle);
    size_t index;
    CHECK(cn_clfft_read_direction(direction, &index));
    const double widened = scale;
    return CHANGE(scales[index], widened);
}

clfftStatus clfftGetPlanBatchSize(clfftPlanHandle handle, size_t *batch) {
    HOLD_PLAN(handle);
    REQUIRE(batch);
    *batch = plan->settings.batch;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanBatchSize(clfftPlanHandle handle, size_t batch) {
    HOLD_PLAN(handle);
    return CHANGE(batch, batch);
}

clfftStatus clfftGetPlanDim(clfftPlanHandle handle, clfftDim *dim, cl_uint *axes) {
    HOLD_PLAN(handle);
    REQUIRE(dim);
    REQUIRE(axes);
    *dim = (clfftDim)plan->settings.lengths.count;
    *axes = *dim;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanDim(clfftPlanHandle handle, clfftDim dim) {
    HOLD_PLAN(handle);
    CHECK(check_dim(dim));
    cn_clfft_list *const lists[] = {&plan->settings.lengths, &plan->settings.strides[CN_IN],
                                    &plan->settings.strides[CN_OUT]};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        cn_clfft_list resized;
        CHECK(read_list(dim, lists[i]->values, &resized));
        change(plan, lists[i], &resized, sizeof resized);
    }
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetPlanLength(clfftPlanHandle handle, clfftDim dim, size_t *lengths) {
    HOLD_PLAN(handle);
    return write_list(&plan->settings.lengths, dim, lengths);
}

clfftStatus clfftSetPlanLength(clfftPlanHandle handle, clfftDim dim, const size_t *lengths) {
    HOLD_PLAN(handle);
    cn_clfft_list list;
    CHECK(cn_clfft_read_lengths(dim, lengths, &list));
    return CHANGE(lengths, list);
}

static clfftStatus get_strides(clfftPlanHandle handle, size_t side, clfftDim dim, size_t *strides) {
    HOLD_PLAN(handle);
    return write_list(&plan->settings.strides[side], dim, strides);
}

static clfftStatus set_strides(clfftPlanHandle handle, size_t side, clfftDim dim, const size_t *strides) {
    HOLD_PLAN(handle);
    cn_clfft_list list;
    CHECK(read_list(dim, strides, &list));
    return CHANGE(strides[side], list);
}

clfftStatus clfftGetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides) {
    return get_strides(handle, CN_IN, dim, strides);
}

clfftStatus clfftSetPlanInStride(clfftPlanHandle handle, clfftDim dim, size_t *strides) {
    return set_strides(handle, CN_IN, dim, strides);
}

clfftStatus clfftGetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides) {
    return get_strides(handle, CN_OUT, dim, strides);
}

clfftStatus clfftSetPlanOutStride(clfftPlanHandle handle, clfftDim dim, size_t *strides) {
    return set_strides(handle, CN_OUT, dim, strides);
}

clfftStatus clfftGetPlanDistance(clfftPlanHandle handle, size_t *input, size_t *output) {
    HOLD_PLAN(handle);
    REQUIRE(input);
    REQUIRE(output);
    *input = plan->settings.distances[CN_IN];
    *output = plan->settings.distances[CN_OUT];
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanDistance(clfftPlanHandle handle, size_t input, size_t output) {
    HOLD_PLAN(handle);
    const size_t distances[] = {input, output};
    return CHANGE(distances, distances);
}

clfftStatus clfftGetLayout(clfftPlanHandle handle, clfftLayout *input, clfftLayout *output) {
    HOLD_PLAN(handle);
    REQUIRE(input);
    REQUIRE(output);
    *input = plan->settings.layouts[CN_IN];
    *output = plan->settings.layouts[CN_OUT];
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetLayout(clfftPlanHandle handle, clfftLayout input, clfftLayout output) {
    HOLD_PLAN(handle);
    if (input >= ENDLAYOUT || output >= ENDLAYOUT)
        return FAIL(CLFFT_INVALID_ARG_VALUE, "%d is not a clfftLayout", (int)MAX(input, output));
    const bool are_complex = cn_clfft_is_complex(input) && cn_clfft_is_complex(output);
    const clfftLayout other = input == CLFFT_REAL ? output : output == CLFFT_REAL ? input : CLFFT_REAL;
    if (!are_complex && other != CLFFT_HERMITIAN_INTERLEAVED && other != CLFFT_HERMITIAN_PLANAR)
        return FAIL(CLFFT_NOTIMPLEMENTED, "the layouts must both be complex, or one real and one Hermitian");
    const clfftLayout layouts[] = {input, output};
    return CHANGE(layouts, layouts);
}

clfftStatus clfftGetResultLocation(clfftPlanHandle handle, clfftResultLocation *location) {
    HOLD_PLAN(handle);
    REQUIRE(location);
    *location = plan->settings.location;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetResultLocation(clfftPlanHandle handle, clfftResultLocation location) {
    HOLD_PLAN(handle);
    CHECK(check_member((int)location, ENDPLACE, "clfftResultLocation"));
    return CHANGE(location, location);
}

clfftStatus clfftGetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed *transposed) {
    HOLD_PLAN(handle);
    REQUIRE(transposed);
    *transposed = plan->settings.transposed;
    return CLFFT_SUCCESS;
}

clfftStatus clfftSetPlanTransposeResult(clfftPlanHandle handle, clfftResultTransposed transposed) {
    HOLD_PLAN(handle);
    CHECK(check_member((int)transposed, ENDTRANSPOSED, "clfftResultTransposed"));
    return CHANGE(transposed, transposed);
}

static clfftStatus set_code(cn_clfft_plan *plan, cn_clfft_callback *callback, const char *name,
                            const char *source, size_t local_bytes) {
    if (callback->name && strcmp(callback->name, name) == 0 && strcmp(callback->source, source) == 0 &&
        callback->local_bytes == local_bytes)
        return CLFFT_SUCCESS;
    const cn_clfft_callback copy = {strdup(name), strdup(source), local_bytes, callback->user_data};
    const bool is_copied = copy.name && copy.source;
    free(is_copied ? callback->name : copy.name);
    free(is_copied ? callback->source : copy.source);
    if (!is_copied)
        return FAIL(CLFFT_OUT_OF_HOST_MEMORY, "out of memory");
    *callback = copy;
    cn_clfft_discard_bake(plan);
    return CLFFT_SUCCESS;
}

/* Other user data for the same code leaves the plan baked, as in clFFT. */
clfftStatus clfftSetPlanCallback(clfftPlanHandle handle, const char *name, const char *source,
                                 int local_bytes, clfftCallbackType type, cl_mem *user_data,
                                 int user_data_count) {
    HOLD_PLAN(handle);
    if (type != PRECALLBACK && type != POSTCALLBACK)
        return FAIL(CLFFT_INVALID_ARG_VALUE, "%d is not a clfftCallbackType", (int)type);
    if (!name || !source)
        return FAIL(CLFFT_INVALID_ARG_VALUE, "the callback's %s is NULL", name ? "source" : "name");
    if (user_data_count < 0 || user_data_count > 1)
        return FAIL(user_data_count < 0 ? CLFFT_INVALID_ARG_VALUE : CLFFT_NOTIMPLEMENTED,
                    "a callback takes at most one buffer of user data, not %d", user_data_count);
    cn_clfft_callback *callback = &plan->callbacks[type == PRECALLBACK ? CN_IN : CN_OUT];
    cl_mem buffer = user_data ? user_data[0] : nullptr;
    if (buffer)
        CHECK(OPENCL(clRetainMemObject, buffer));
    const clfftStatus status = set_code(plan, callback, name, source, (size_t)MAX(local_bytes, 0));
    clnum_buffer_release(status == CLFFT_SUCCESS ? callback->user_data : buffer);
    if (status == CLFFT_SUCCESS)
        callback->user_data = buffer;
    return status;
}
