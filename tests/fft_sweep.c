/* Thousands of transforms through quick plans, which compile once, and those default plans of the same
 * lengths that between them use every method. */
#include "fft/planner.h"
#include "fft_case.h"

START_TEST(every_length_to_2048) {
    const clnum_fft_kind kind = (clnum_fft_kind)_i;
    for (size_t n = kind == CLNUM_DCT1 ? 2 : 1; n <= 2048; n++)
        check_fft(context_of(NATIVE), (clnum_fft_desc){.precision = one_in(2) ? CLNUM_F32 : CLNUM_F64,
                                                       .shape = {n},
                                                       .batch = {1 + 64 / n},
                                                       .kind = kind,
                                                       .inverse = kind == CLNUM_C2C && one_in(2),
                                                       .options.effort = CLNUM_EFFORT_QUICK});
}
END_TEST

typedef enum feature {
    RADER,
    RADER_WITH_COFACTOR,
    BLUESTEIN,
    SPLIT_BLUESTEIN,
    OUTER_TWIDDLE,
    FOLDED_INPUT,
    FOLDED_OUTPUT,
    C2R_PRE,
    R2C_POST,
    PAIR_PASS,
    QUARTER,
    GUARDED_LANE,
    BACKWARDS,
    CHAIN,
    /* Only the cpu family has these. */
    VECTORS,
    TRANSPOSING_READ,
    TRANSPOSING_WRITE,
    FEATURES
} feature;

static unsigned features_of_pass(const cn_pass *pass) {
    const cn_fft_step *first = pass->steps, *last = first + pass->step_count - 1;
    const bool bluestein = pass->settings.filter == FILTER_BLUESTEIN;
    const bool has[FEATURES] = {[RADER] = pass->settings.prime && pass->axis_count == 1,
                                [RADER_WITH_COFACTOR] = pass->settings.prime && pass->axis_count > 1,
                                [BLUESTEIN] = bluestein && pass->chirp_in,
                                [SPLIT_BLUESTEIN] = bluestein && !pass->chirp_in,
                                [OUTER_TWIDDLE] = pass->outer_twiddle,
                                [FOLDED_INPUT] = pass->in.fold,
                                [FOLDED_OUTPUT] = pass->out.fold,
                                [C2R_PRE] = pass->work.c2r_pre && !pass->pairs_only,
                                [R2C_POST] = pass->work.r2c_post && !pass->pairs_only,
                                [PAIR_PASS] = pass->pairs_only,
                                [QUARTER] = pass->in.view == VIEW_QUARTER,
                                [GUARDED_LANE] = pass->settings.lanes_0,
                                [BACKWARDS] = pass->in.stride < 0,
                                [VECTORS] = pass->vector.length,
                                [TRANSPOSING_READ] = first->run && first->settings.from_array,
                                [TRANSPOSING_WRITE] = last->run && last->settings.to_array};
    unsigned features = 0;
    for (unsigned i = 0; i < FEATURES; i++)
        features |= (unsigned)has[i] << i;
    return features;
}

typedef struct candidate {
    clnum_fft_desc desc;
    unsigned features;
    size_t passes;
} candidate;

static candidate random_candidate(const cn_target *target, size_t n) {
    static const size_t batches[] = {1, 3, 16, 37};
    candidate own = {.desc = {.precision = one_in(2) ? CLNUM_F32 : CLNUM_F64, .shape = {n}}};
    own.desc.batch[0] = RANDOM_OF(batches);
    own.desc.kind = (clnum_fft_kind)random_below(one_in(2) ? CLNUM_DCT1 : CLNUM_DST4 + 1);
    if (one_in(3))
        own.desc.input = own.desc.output = (clnum_fft_layout){{-1}, .batch_strides = {(ptrdiff_t)n}};
    /* Lines this short are split only if the tile is small. */
    own.desc.options.parameters = one_in(4) ? "tile=128 chained_tile=128 largest_tile=256" : nullptr;
    cn_schedule schedule;
    cn_schedule_init(&schedule);
    cn_fft_planner planner = cn_fft_planner_for(target, &schedule);
    OK(cn_fft_plan_passes(&planner, &own.desc, nullptr));
    own.passes = planner.pass_count;
    own.features = (unsigned)(schedule.step_count < own.passes) << CHAIN;
    for (size_t i = 0; i < own.passes; i++)
        own.features |= features_of_pass(&planner.passes[i]);
    cn_fft_planner_free(&planner);
    cn_schedule_free(&schedule);
    return own;
}

/* The most new features for the passes that must be compiled; null if there are none. */
static const candidate *best_candidate(const candidate *all, size_t count, unsigned wanted) {
    const candidate *best = nullptr;
    double most = 0;
    for (const candidate *own = all; own < all + count; own++) {
        const double gain = __builtin_popcount(own->features & wanted) / (double)own->passes;
        best = gain > most ? own : best;
        most = fmax(most, gain);
    }
    return best;
}

START_TEST(default_plans_with_every_feature) {
    enum { COUNT = 2047 };
    clnum_context *context = new_context((clnum_context_desc){});
    cn_target *target = &context->target;
    /* On a small device, small batches fill tiles and chain their passes. */
    target->compute_units = 1;
    target->cache_bytes = 64 * CN_KIB;
    candidate *all = calloc(COUNT, sizeof *all);
    const feature end = target->vector_cores ? FEATURES : target->groups_progress ? VECTORS : CHAIN;
    for (int round = 0; round < (is_long_run() ? 12 : 1); round++) {
        for (size_t i = 0; i < COUNT; i++)
            all[i] = random_candidate(target, i + 2);
        for (unsigned wanted = (1U << end) - 1; wanted;) {
            const candidate *best = best_candidate(all, COUNT, wanted);
            ck_assert_msg(best != nullptr, "no plan has feature %d", __builtin_ctz(wanted));
            check_fft(context, best->desc);
            wanted &= ~best->features;
        }
    }
    free(all);
    clnum_context_release(context);
}
END_TEST

START_TEST(random_ranks_layouts_and_options) {
    for (int i = 0; i < 1500; i++) {
        fft_case job = random_fft_case(i % 50 ? 1000 : 50000, i % 4 == 0);
        job.desc.fft.options.effort = CLNUM_EFFORT_QUICK;
        job.desc.fft.precision = _i == NATIVE ? job.desc.fft.precision : CLNUM_F32;
        job.hooks = false; /* each hook is another kernel */
        /* CPU runtimes take minutes to compile this kernel for larger groups, which Oclgrind tests. */
        char parameters[128];
        snprintf(parameters, sizeof parameters, "threads=%d %s",
                 context_of(_i)->device->type == CL_DEVICE_TYPE_CPU,
                 job.desc.fft.options.parameters ? job.desc.fft.options.parameters : "");
        job.desc.fft.options.parameters = parameters;
        check_fft_case(context_of(_i), job);
    }
}
END_TEST

static void transform(size_t n, const double *input, double *output) {
    clnum_plan *plan;
    OK(clnum_fft_plan(context_of(NATIVE),
                      &(clnum_fft_desc){CLNUM_F64, {n}, .options.effort = CLNUM_EFFORT_QUICK}, &plan));
    OK(clnum_run_host(plan, input, output));
    clnum_plan_release(plan);
}

/* The spectrum of a x(j - 1) + impulse(j) is a w^k X(k) + 1. */
START_TEST(impulse_linearity_and_shift) {
    static const size_t lengths[] = {2, 64, 1000, 1009, 30030};
    const size_t n = lengths[_i];
    double *x = calloc(8 * n, sizeof *x), *y = x + 2 * n, *of_x = y + 2 * n, *of_y = of_x + 2 * n;
    for (size_t i = 0; i < 2 * n; i++) {
        x[i] = (double)random_value(CLNUM_F64).re;
        y[(i + 2) % (2 * n)] = 3 * x[i];
    }
    y[0] += 1;
    transform(n, x, of_x);
    transform(n, y, of_y);
    for (size_t k = 0; k < n; k++) {
        const cn_complex shifted =
            cn_complex_product(cn_exact_root(k, n), (cn_complex){3 * of_x[2 * k], 3 * of_x[2 * k + 1]});
        const double miss = (double)distance_between(shifted, (cn_complex){of_y[2 * k] - 1, of_y[2 * k + 1]});
        ck_assert_double_le(miss, 2e-14 * sqrt((double)n));
    }
    free(x);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, default_plans_with_every_feature);
    tcase_add_loop_test(tests, every_length_to_2048, CLNUM_C2C, CLNUM_DST4 + 1);
    tcase_add_loop_test(tests, random_ranks_layouts_and_options, NATIVE, PORTABLE + 1);
    tcase_add_loop_test(tests, impulse_linearity_and_shift, 0, 5);
}
