/* Transforms as parts of another planner's schedule. */
#include "fft/fft.h"
#include "support.h"

#include <complex.h>

/* Longer than the tile below, so that real transforms and those in place take scratch of their own. */
static constexpr size_t N = 96;
static constexpr size_t HALVES = 2;
static const clnum_fft_desc line = {
    .precision = CLNUM_F64,
    .shape = {N},
    .options = {.effort = CLNUM_EFFORT_QUICK, .parameters = "largest_tile=32"}};

static void declare(cn_schedule *schedule, size_t index, const char *name, cn_access access,
                    clnum_type type) {
    cn_extent_add(&cn_schedule_typed_operand(schedule, index, name, access, type)->extent, HALVES * N, 1);
}

static void declare_data(cn_schedule *schedule, clnum_type type) {
    declare(schedule, CN_INPUT, "input", CN_READ, type);
    declare(schedule, CN_OUTPUT, "output", CN_UPDATE, type);
}

/* Each half of a real input goes forward into scratch, and comes back in the other half of the output. */
static clnum_status plan_swap(const cn_target *target, const void *problem, cn_schedule *schedule) {
    clnum_fft_desc forward = *(const clnum_fft_desc *)problem, inverse = forward;
    forward.kind = CLNUM_R2C;
    inverse.kind = CLNUM_C2R;
    inverse.norm = CLNUM_NORMALISED;
    declare_data(schedule, CLNUM_F64);
    size_t bytes[HALVES];
    for (size_t half = 0; half < HALVES; half++) {
        const size_t mark = cn_scratch_mark(schedule);
        const cn_place spectrum = cn_schedule_scratch(schedule, N / 2 + 1, sizeof(double complex));
        const size_t held = cn_scratch_mark(schedule);
        const cn_place from = {CN_INPUT, (ptrdiff_t)(half * N)},
                       to = {CN_OUTPUT, (ptrdiff_t)((1 - half) * N)};
        CN_TRY(
            cn_schedule_fft(target, &forward, &(cn_fft_places){.input = from, .output = spectrum}, schedule));
        CN_TRY(
            cn_schedule_fft(target, &inverse, &(cn_fft_places){.input = spectrum, .output = to}, schedule));
        ck_assert_uint_eq(cn_scratch_mark(schedule), held);
        ck_assert_uint_gt(schedule->scratch_bytes, held);
        bytes[half] = schedule->scratch_bytes;
        cn_scratch_release(schedule, mark);
    }
    ck_assert_uint_eq(bytes[0], bytes[1]);
    ck_assert_uint_eq(schedule->operand_count, 2);
    ck_assert(schedule->type == CLNUM_F32 && !schedule->problem.length && !schedule->parameters.length &&
              !schedule->candidates.length);
    return CLNUM_OK;
}

static void run(cn_planner *planner, const clnum_fft_desc *desc, const void *input, void *output) {
    clnum_plan *plan;
    OK(cn_plan_create(context_of(NATIVE), planner, desc, &plan));
    OK(clnum_run_host(plan, input, output));
    clnum_plan_release(plan);
}

START_TEST(round_trips_share_their_scratch) {
    clnum_fft_desc desc = line;
    desc.options.effort = _i ? CLNUM_EFFORT_DEFAULT : CLNUM_EFFORT_QUICK;
    double x[HALVES * N], y[HALVES * N];
    for (size_t i = 0; i < HALVES * N; i++)
        x[i] = (double)random_value(CLNUM_F64).re;
    run(plan_swap, &desc, x, y);
    for (size_t i = 0; i < HALVES * N; i++)
        ck_assert_double_eq_tol(y[i], x[(i + N) % (HALVES * N)], 1e-13);
}
END_TEST

/* The input's second half is transformed into scratch, where it is the filter of both halves. */
static clnum_status plan_filter(const cn_target *target, const void *problem, cn_schedule *schedule) {
    clnum_convolution_desc convolution = {.fft = *(const clnum_fft_desc *)problem};
    convolution.fft.batch[0] = HALVES;
    declare_data(schedule, CLNUM_CF64);
    const cn_place filter = cn_shifted(cn_schedule_scratch(schedule, N + 3, sizeof(double complex)), 3);
    CN_TRY(cn_schedule_fft(target, problem, &(cn_fft_places){.input = {CN_INPUT, N}, .output = filter},
                           schedule));
    const cn_fft_places places = {.input = {CN_INPUT, 0}, .output = {CN_OUTPUT, 0}, .filter = filter};
    return cn_schedule_convolution(target, &convolution, &places, schedule);
}

START_TEST(a_filter_may_lie_in_scratch) {
    double complex x[HALVES][N], y[HALVES][N];
    for (size_t i = 0; i < HALVES * N; i++) {
        const cn_complex value = random_value(CLNUM_CF64);
        x[i / N][i % N] = (double)value.re + (double)value.im * I;
    }
    run(plan_filter, &line, x, y);
    for (size_t i = 0; i < HALVES * N; i++) {
        double complex sum = 0;
        for (size_t j = 0; j < N; j++)
            sum += x[i / N][j] * x[1][(i + N - j) % N];
        ck_assert_double_eq_tol(cabs(y[i / N][i % N] - sum), 0, 1e-12);
    }
}
END_TEST

START_TEST(places_that_do_not_fit_are_refused) {
    static const struct {
        cn_place output;
        const char *words;
    } cases[] = {{{CN_OUTPUT, N + 1}, "beyond its place"},       {{CN_IN_SCRATCH, N + 1}, "beyond its place"},
                 {{CN_IN_SCRATCH, N - 1}, "overlaps the input"}, {{CN_INPUT, 0}, "in no operand"},
                 {{CN_OUTPUT + 1, 0}, "have 16 bytes"},          {{CN_OUTPUT + 2, 0}, "in no operand"}};
    cn_schedule schedule;
    cn_schedule_init(&schedule);
    declare_data(&schedule, CLNUM_CF64);
    declare(&schedule, CN_OUTPUT + 1, "reals", CN_UPDATE, CLNUM_F64);
    const cn_place input = cn_schedule_scratch(&schedule, HALVES * N, sizeof(double complex));
    for (size_t i = 0; i < CN_COUNT(cases); i++) {
        const cn_fft_places places = {.input = input, .output = cases[i].output};
        REFUSED(cn_schedule_fft(&context_of(NATIVE)->target, &line, &places, &schedule), CLNUM_ERROR_ARGUMENT,
                cases[i].words);
    }
    ck_assert_uint_eq(schedule.step_count, 0);
    cn_schedule_free(&schedule);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, round_trips_share_their_scratch, 0, 2);
    tcase_add_test(tests, a_filter_may_lie_in_scratch);
    tcase_add_test(tests, places_that_do_not_fit_are_refused);
}
