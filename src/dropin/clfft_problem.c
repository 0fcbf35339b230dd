#include "dropin/clfft_problem.h"

#include <string.h>

/* Far beyond any device, and low enough that no count of bytes overflows. */
static constexpr size_t MAX_ELEMENTS = (size_t)1 << 48;

/* Saturates at SIZE_MAX. */
static size_t multiply_add(size_t a, size_t b, size_t c) {
    size_t result;
    return __builtin_mul_overflow(a, b, &result) || __builtin_add_overflow(result, c, &result) ? SIZE_MAX
                                                                                               : result;
}

static cn_clfft_array shape_of(const cn_clfft_settings *settings, size_t side, bool is_planar) {
    cn_clfft_array array = {.lengths = {1, 1, 1, settings->batch},
                            .is_real = settings->layouts[side] == CLFFT_REAL,
                            .is_planar = is_planar};
    memcpy(array.lengths, settings->lengths.values, settings->lengths.count * sizeof(size_t));
    if (settings->layouts[!side] == CLFFT_REAL)
        array.lengths[0] = array.lengths[0] / 2 + 1;
    array.element_bytes = (settings->precision == CLFFT_DOUBLE ? sizeof(cl_double) : sizeof(cl_float)) *
                          (array.is_real || is_planar ? 1 : 2);
    return array;
}

static cn_clfft_array measured(cn_clfft_array array) {
    array.count = array.span = 1;
    for (size_t axis = 0; axis < CN_CLFFT_AXES; axis++) {
        /* Programs leave anything in a stride that is never taken. */
        if (array.lengths[axis] <= 1)
            array.strides[axis] = 0;
        array.count = multiply_add(array.count, array.lengths[axis], 0);
        array.span = multiply_add(array.lengths[axis] - 1, array.strides[axis], array.span);
    }
    return array;
}

/* Lists the axes that have more than one element, which alone count for clFFT's transposition. */
static size_t long_axes(const cn_clfft_settings *settings, size_t axes[CLFFT_3D]) {
    size_t count = 0;
    for (size_t axis = 0; axis < settings->lengths.count; axis++)
        if (settings->lengths.values[axis] > 1)
            axes[count++] = axis;
    return count;
}

cn_clfft_array cn_clfft_given_array(const cn_clfft_settings *settings, size_t side) {
    cn_clfft_array array = shape_of(settings, side, cn_clfft_is_planar(settings->layouts[side]));
    memcpy(array.strides, settings->strides[side].values, sizeof settings->strides[side].values);
    array.strides[CN_BATCH_AXIS] = settings->distances[side];
    size_t axes[CLFFT_3D];
    if (side == CN_OUT && settings->transposed == CLFFT_TRANSPOSED && long_axes(settings, axes) == 2) {
        array.strides[axes[0]] = array.lengths[axes[1]];
        array.strides[axes[1]] = 1;
    }
    return measured(array);
}

cn_clfft_array cn_clfft_staged_array(const cn_clfft_settings *settings, size_t side) {
    cn_clfft_array array = shape_of(settings, side, false);
    array.strides[0] = 1;
    array.strides[1] = array.is_real ? 2 * (array.lengths[0] / 2 + 1) : array.lengths[0];
    for (size_t axis = 2; axis < CN_CLFFT_AXES; axis++)
        array.strides[axis] = array.strides[axis - 1] * array.lengths[axis - 1];
    return measured(array);
}

static clfftStatus check_in_place(const cn_clfft_settings *settings) {
    const clfftLayout input = settings->layouts[CN_IN], output = settings->layouts[CN_OUT];
    if (input == CLFFT_HERMITIAN_PLANAR || output == CLFFT_HERMITIAN_PLANAR)
        return FAIL(CLFFT_INVALID_PLAN, "planar Hermitian data cannot share its place with real data");
    if (!cn_clfft_is_complex(input))
        return CLFFT_SUCCESS;
    if (memcmp(settings->strides[CN_IN].values, settings->strides[CN_OUT].values,
               settings->lengths.count * sizeof(size_t)) != 0 ||
        settings->distances[CN_IN] != settings->distances[CN_OUT])
        return FAIL(CLFFT_INVALID_PLAN,
                    "in place, a complex transform needs the same strides and distance on both sides");
    if (input != output)
        return FAIL(CLFFT_INVALID_ARG_VALUE, "planar data cannot share its place with interleaved data");
    return CLFFT_SUCCESS;
}

/* Nothing says where a transposed result would lie under other strides, and clFFT refuses them. */
static clfftStatus check_transposed(const cn_clfft_settings *settings) {
    const size_t *strides = settings->strides[CN_OUT].values;
    size_t axes[CLFFT_3D];
    if (!cn_clfft_is_complex(settings->layouts[CN_IN]) || long_axes(settings, axes) != 2 ||
        strides[axes[0]] != 1 || strides[axes[1]] != settings->lengths.values[axes[0]])
        return FAIL(CLFFT_TRANSPOSED_NOTIMPLEMENTED,
                    "a transposed result needs a complex transform of two axes, with packed output strides");
    return CLFFT_SUCCESS;
}

clfftStatus cn_clfft_check_settings(const cn_clfft_settings *settings) {
    const size_t rank = settings->lengths.count;
    for (size_t axis = 0; axis < rank; axis++)
        if (settings->lengths.values[axis] == 0)
            return FAIL(CLFFT_INVALID_PLAN, "the length of axis %zu was never set", axis);
    for (size_t side = CN_IN; side <= CN_OUT; side++) {
        const char *name = side == CN_IN ? "input" : "output";
        if (settings->strides[side].count < rank)
            return FAIL(CLFFT_INVALID_PLAN, "the %s has %zu strides for %zu axes", name,
                        settings->strides[side].count, rank);
        const cn_clfft_array array = cn_clfft_given_array(settings, side);
        if (array.count > MAX_ELEMENTS || array.span > MAX_ELEMENTS)
            return FAIL(CLFFT_INVALID_BUFFER_SIZE, "the %s is larger than any buffer", name);
    }
    if (settings->location == CLFFT_INPLACE)
        CHECK(check_in_place(settings));
    return settings->transposed == CLFFT_TRANSPOSED ? check_transposed(settings) : CLFFT_SUCCESS;
}

static clnum_fft_layout layout_of(const cn_clfft_settings *settings, size_t side, bool is_staged) {
    const cn_clfft_array array = (is_staged ? cn_clfft_staged_array : cn_clfft_given_array)(settings, side);
    const size_t rank = settings->lengths.count;
    clnum_fft_layout layout = {.split = array.is_planar};
    /* An axis of one element gets the stride of a contiguous array, which the planner knows best. */
    size_t contiguous = 1;
    for (size_t axis = 0; axis < CN_CLFFT_AXES; axis++) {
        const size_t stride = array.lengths[axis] > 1 ? array.strides[axis] : contiguous;
        contiguous = stride * array.lengths[axis];
        if (axis < rank)
            layout.strides[rank - 1 - axis] = clnum_stride((ptrdiff_t)stride);
        else if (axis == CN_BATCH_AXIS)
            layout.batch_strides[0] = clnum_stride((ptrdiff_t)stride);
    }
    return layout;
}

clnum_fft_desc cn_clfft_describe(const cn_clfft_settings *settings, size_t direction,
                                 const bool is_staged[2]) {
    clnum_fft_desc desc = {
        .precision = settings->precision == CLFFT_DOUBLE ? CLNUM_F64 : CLNUM_F32,
        .batch = {clnum_count(settings->batch)},
        .kind = settings->layouts[CN_IN] == CLFFT_REAL    ? CLNUM_R2C
                : settings->layouts[CN_OUT] == CLFFT_REAL ? CLNUM_C2R
                                                          : CLNUM_C2C,
        .inverse = direction == CN_BACKWARD,
        .in_place = is_staged[CN_IN] == is_staged[CN_OUT] &&
                    (is_staged[CN_IN] || settings->location == CLFFT_INPLACE),
        .input = layout_of(settings, CN_IN, is_staged[CN_IN]),
        .output = layout_of(settings, CN_OUT, is_staged[CN_OUT]),
        .scale = clnum_amount(settings->scales[direction]),
        .options = {.caller_scratch = true},
    };
    for (size_t axis = 0; axis < settings->lengths.count; axis++)
        desc.shape[settings->lengths.count - 1 - axis] = settings->lengths.values[axis];
    return desc;
}
