/* The clFFT drop-in's layouts, strides, scales and callbacks, against FFTW. */
#include "clfft_case.h"

#define COMPLEX CLFFT_COMPLEX_INTERLEAVED
#define PLANAR CLFFT_COMPLEX_PLANAR
#define HALF CLFFT_HERMITIAN_INTERLEAVED
#define HALF_PLANAR CLFFT_HERMITIAN_PLANAR
#define REAL CLFFT_REAL

/* Each costs a kernel or more. */
static const clfft_case few[] = {
    {{4, 3}, 2, {PLANAR, COMPLEX}, {{2, 9, 0, 30}, {3, 1, 0, 13}}, .backward = true},
    {{17}, 3, {REAL, HALF}, .scale = -0.3F, .in_place = true, .is_beyond_clfft = true},
    {{6},
     3,
     {HALF_PLANAR, REAL},
     {{3, 0, 0, 1}, {1, 0, 0, 7}},
     {LOCAL_CALLBACK, PLAIN_CALLBACK},
     .is_double = true,
     .gives_temporary = true},
    {{4, 2},
     1,
     {COMPLEX, PLANAR},
     .callbacks = {[1] = LOCAL_CALLBACK},
     .transposed = true,
     .is_beyond_clfft = true},
    {{12}, 3, {REAL, HALF_PLANAR}, .callbacks = {PLAIN_CALLBACK, PLAIN_CALLBACK}},
    {{16}, 2, {COMPLEX, PLANAR}, .output_flags = CL_MEM_WRITE_ONLY},
};

static const clfft_case more[] = {
    {{512, 256}, 1, {COMPLEX, COMPLEX}, .transposed = true},
    {{512, 256},
     2,
     {COMPLEX, COMPLEX},
     .in_place = true,
     .backward = true,
     .transposed = true,
     .gives_temporary = true},
    {{8, 6, 5}, 2, {REAL, HALF}, .is_double = true, .in_place = true},
    {{10, 6}, 3, {HALF, REAL}, .scale = 2},
    {{64}, 2, {PLANAR, PLANAR}, .callbacks = {LOCAL_CALLBACK, LOCAL_CALLBACK}, .in_place = true},
    {{64}, 2, {COMPLEX, COMPLEX}, .callbacks = {PLAIN_CALLBACK, LOCAL_CALLBACK}, .is_double = true},
    {{1, 1, 1}, 1, {COMPLEX, COMPLEX}, .scale = 3},
    {{1 << 20}, 1, {COMPLEX, COMPLEX}, .in_place = true, .gives_temporary = true},
    /* Scratch and a stage in one temporary buffer. */
    {{100003},
     2,
     {COMPLEX, COMPLEX},
     .callbacks = {PLAIN_CALLBACK, LOCAL_CALLBACK},
     .in_place = true,
     .gives_temporary = true,
     .is_beyond_clfft = true},
    {{2 * 10007}, 1, {HALF, REAL}, .callbacks = {PLAIN_CALLBACK}, .is_beyond_clfft = true},
    {{1009, 19}, 1, {REAL, HALF}, .output_flags = CL_MEM_WRITE_ONLY, .is_beyond_clfft = true},
};

START_TEST(few_cases) {
    check_case(few[_i]);
}
END_TEST

START_TEST(more_cases) {
    check_case(more[_i]);
}
END_TEST

/* Any order of the axes, with gaps. In place, real rows stay contiguous and under their complex ones. */
static void draw_strides(clfft_case *drawn, size_t side) {
    const bool keeps_rows = drawn->in_place && drawn->layouts[0] != drawn->layouts[1];
    size_t lengths[4], order[] = {0, 1, 2, 3}, stride = keeps_rows ? 1 : 1 + random_below(2);
    measure_side(drawn, side, lengths);
    for (size_t i = keeps_rows; i < 4; i++) {
        const size_t other = i + random_below(4 - i), axis = order[other];
        order[other] = order[i];
        order[i] = axis;
    }
    for (size_t i = 0; i < 4; i++) {
        drawn->strides[side][order[i]] = stride;
        stride = stride * lengths[order[i]] + random_below(3);
    }
}

static void draw_layouts(clfft_case *drawn) {
    const size_t kind = random_below(4), complex_side = kind == 2;
    for (size_t side = 0; side < 2; side++)
        drawn->layouts[side] = kind < 2                       ? one_in(2) ? COMPLEX : PLANAR
                               : side != complex_side         ? REAL
                               : drawn->in_place || one_in(2) ? HALF
                                                              : HALF_PLANAR;
    if (drawn->in_place && kind < 2)
        drawn->layouts[1] = drawn->layouts[0];
    drawn->backward = kind == 1;
    drawn->transposed =
        kind < 2 && drawn->lengths[0] > 1 && drawn->lengths[1] > 1 && !drawn->lengths[2] && one_in(2);
    if (drawn->transposed || one_in(3))
        return;
    draw_strides(drawn, complex_side);
    if (!drawn->in_place)
        draw_strides(drawn, !complex_side);
    for (size_t axis = 0; axis < 4 && drawn->in_place; axis++)
        drawn->strides[!complex_side][axis] =
            drawn->strides[complex_side][axis] * (kind < 2 || axis == 0 ? 1 : 2);
}

START_TEST(random_cases) {
    static const size_t lengths[] = {1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 17, 30, 37};
    const char *count = getenv("TEST_COUNT");
    for (long left = count ? strtol(count, nullptr, 10) : 0; left > 0; left--) {
        clfft_case drawn = {.batch = 1 + random_below(4), {COMPLEX, COMPLEX}};
        for (size_t axis = 1 + random_below(3); axis-- > 0;) {
            drawn.lengths[axis] = RANDOM_OF(lengths);
            drawn.is_beyond_clfft |= drawn.lengths[axis] == 17 || drawn.lengths[axis] == 37;
        }
        drawn.is_double = one_in(2);
        drawn.in_place = one_in(2);
        drawn.gives_temporary = one_in(4);
        drawn.scale = one_in(2) ? 0 : 0.7F;
        draw_layouts(&drawn);
        for (size_t side = 0; side < 2; side++)
            drawn.callbacks[side] = one_in(2) ? NO_CALLBACK : one_in(2) ? PLAIN_CALLBACK : LOCAL_CALLBACK;
        /* With local memory, many of the real clFFT's kernels do not compile. */
        drawn.is_beyond_clfft |=
            drawn.transposed || drawn.callbacks[0] == LOCAL_CALLBACK || drawn.callbacks[1] == LOCAL_CALLBACK;
        check_case(drawn);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, few_cases, 0, CN_COUNT(few));
    if (!is_long_run())
        return;
    tcase_add_loop_test(tests, more_cases, 0, CN_COUNT(more));
    tcase_add_test(tests, random_cases);
}
