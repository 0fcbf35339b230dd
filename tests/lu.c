/* LU: its pivots, by each route that a leaf can take, and the exchanges of its solves. */
#include "support.h"

typedef struct lu_case {
    int family;
    clnum_type type;
    size_t m, n, batch;
    const char *parameters;
    size_t units; /* to pose with */
} lu_case;

typedef struct lu_run {
    lu_case is;
    size_t leading, steps;
    clnum_context *context;
    clnum_plan *plan;
    guarded a, pivots, info;
} lu_run;

static const clnum_type types[] = {CLNUM_F32, CLNUM_CF64, CLNUM_F64, CLNUM_CF32};

/* With few registers and work-items, small matrices take the routes of large ones, and compile quickly. */
static clnum_context *small_device(int family, clnum_type type) {
    clnum_context *context = context_of(family);
    if (!context->target.vector_cores) {
        context->target.registers = 4 * cn_types[type].bytes;
        context->target.max_threads = 64;
    }
    return context;
}

static ptrdiff_t index_of(const lu_run *run, size_t item, size_t row, size_t column) {
    return (ptrdiff_t)(item * (run->leading * run->is.n + 1) + column * run->leading + row);
}

static lu_run begin(lu_case is) {
    lu_run run = {is, is.m + 3, cn_min(is.m, is.n), .context = small_device(is.family, is.type)};
    if (is.units)
        run.context->target.compute_units = is.units;
    OK(clnum_solve_plan(run.context,
                        &(clnum_solve_desc){is.type, CLNUM_GETRF, is.n, is.m,
                                            .a = {run.leading, (size_t)index_of(&run, 1, 0, 0)},
                                            .batch = is.batch, .options.parameters = is.parameters},
                        &run.plan));
    run.a = guarded_create(run.context, is.type, 0, index_of(&run, is.batch, 0, 0));
    run.pivots = guarded_create(run.context, CLNUM_I32, 0, (ptrdiff_t)(run.steps * is.batch));
    run.info = guarded_create(run.context, CLNUM_I32, 0, (ptrdiff_t)is.batch);
    return run;
}

static void end(lu_run *run) {
    guarded_finish(&run->a, "a");
    guarded_finish(&run->pivots, "pivots");
    guarded_finish(&run->info, "info");
    clnum_plan_release(run->plan);
}

/* Replaces dense items by their factors. */
static void factor(const lu_run *run, cn_complex *all) {
    const size_t m = run->is.m, n = run->is.n, count = m * n * run->is.batch;
    for (size_t at = 0; at < count; at++)
        guarded_set(&run->a, index_of(run, at / m / n, at % m, at / m % n), all[at]);
    guarded_upload(&run->a);
    guarded_upload(&run->pivots);
    guarded_upload(&run->info);
    OK(clnum_solve_run(
        run->plan, &(clnum_solve_arrays){run->a.array, .pivots = run->pivots.array, .info = run->info.array},
        nullptr));
    guarded_download(&run->a);
    guarded_download(&run->pivots);
    guarded_download(&run->info);
    for (size_t at = 0; at < count; at++)
        all[at] = guarded_take(&run->a, index_of(run, at / m / n, at % m, at / m % n));
}

static size_t integer_at(const guarded *array, size_t index) {
    return (size_t)guarded_take(array, (ptrdiff_t)index).re;
}

static long double size_of(cn_complex value) {
    return fabsl(value.re) + fabsl(value.im);
}

static void swap(cn_complex *x, cn_complex *y) {
    const cn_complex kept = *x;
    *x = *y;
    *y = kept;
}

/* One column of the textbook's elimination. Returns the pivot's row. */
static size_t eliminate(cn_complex *a, size_t m, size_t n, size_t j) {
    cn_complex *column = a + j * m;
    size_t best = j;
    for (size_t i = j; i < m; i++)
        best = size_of(column[i]) > size_of(column[best]) ? i : best;
    for (size_t c = 0; c < n; c++)
        swap(&a[j + c * m], &a[best + c * m]);
    const long double square = column[j].re * column[j].re + column[j].im * column[j].im;
    for (size_t i = j + 1; i < m && square != 0; i++) {
        column[i] = cn_complex_product(column[i], cn_conjugate(column[j]));
        column[i] = (cn_complex){column[i].re / square, column[i].im / square};
        for (size_t c = j + 1; c < n && size_of(column[i]) != 0; c++) {
            const cn_complex term = cn_complex_product(column[i], a[j + c * m]);
            a[i + c * m] = (cn_complex){a[i + c * m].re - term.re, a[i + c * m].im - term.im};
        }
    }
    return best;
}

/* Each row is one run of `scale` times a unit. All minors are then zero or units, so the elimination is
 * exact, and full of ties and zero pivots. */
static void fill_with_runs(const lu_case *is, cn_complex *all, long double scale) {
    const cn_complex units[] = {{scale, 0}, {-scale, 0}, {0, scale}, {0, -scale}};
    for (size_t row = 0; row < is->m * is->batch; row++) {
        const cn_complex unit = units[random_below(cn_types[is->type].complex_valued ? 4 : 2)];
        const size_t first = random_below(is->n), last = first + random_below(is->n - first);
        for (size_t c = 0; c < is->n; c++)
            all[(row / is->m * is->n + c) * is->m + row % is->m] =
                c >= first && c <= last ? unit : (cn_complex){};
    }
}

/* To the `tolerance`, the factors are the textbook's; the pivots and `info` are so exactly. */
static void compare(const lu_run *run, cn_complex *given, long double tolerance) {
    const size_t m = run->is.m, n = run->is.n, count = m * n * run->is.batch;
    cn_complex *got = memcpy(malloc(count * sizeof *got), given, count * sizeof *got);
    factor(run, got);
    for (size_t item = 0; item < run->is.batch; item++) {
        cn_complex *a = given + item * m * n;
        size_t info = 0;
        for (size_t j = 0; j < run->steps; j++) {
            const size_t row = eliminate(a, m, n, j);
            ck_assert_uint_eq(integer_at(&run->pivots, item * run->steps + j), row + 1);
            info = !info && size_of(a[j + j * m]) == 0 ? j + 1 : info;
        }
        ck_assert_uint_eq(integer_at(&run->info, item), info);
    }
    for (size_t at = 0; at < count; at++)
        if (!(distance_between(got[at], given[at]) <= tolerance))
            ck_abort_msg("%zu x %zu: element %zu is %Lg, not %Lg", m, n, at, got[at].re, given[at].re);
    free(got);
}

static void fill_at_random(const lu_case *is, cn_complex *all) {
    for (size_t at = 0; at < is->m * is->n * is->batch; at++)
        all[at] = random_value(is->type);
}

/* In the last column of the first item, where it is never a pivot's rival before. */
static void report_nan(const lu_run *run, cn_complex *all) {
    fill_at_random(&run->is, all);
    all[run->is.m * (run->is.n - 1) + random_below(run->is.m)].re = NAN;
    factor(run, all);
    for (size_t item = 0; item < run->is.batch; item++)
        ck_assert_uint_eq(integer_at(&run->info, item), item ? 0 : run->steps);
    for (size_t at = 0; at < run->steps * run->is.batch; at++)
        ck_assert_uint_lt(integer_at(&run->pivots, at) - 1, run->is.m);
}

static void check_case(lu_case is) {
    lu_run run = begin(is);
    cn_complex *all = calloc(is.m * is.n * is.batch, sizeof *all);
    const bool wide = cn_is_double(is.type);
    /* The reciprocal of the last overflows. */
    const int powers[] = {0, wide ? 1014 : 118, wide ? -1040 : -135};
    for (size_t i = 0; i < CN_COUNT(powers); i++) {
        fill_with_runs(&is, all, ldexpl(1, powers[i]));
        compare(&run, all, 0);
    }
    fill_at_random(&is, all);
    compare(&run, all, 50 * (long double)(run.steps * run.steps) * cn_unit_roundoff(is.type));
    report_nan(&run, all);
    free(all);
    end(&run);
}

static const lu_case cases[] = {
    {NATIVE, CLNUM_F64, 150, 139, .batch = 1},
    {NATIVE, CLNUM_F64, 70, 101, .batch = 3, "leaf=20"},
    {NATIVE, CLNUM_CF32, 41, 37, .batch = 50},
    /* Several teams in a group; a leaf in global memory. */
    {PORTABLE, CLNUM_CF32, 7, 7, .batch = 21},
    {PORTABLE, CLNUM_F32, 2, 2, .batch = 50},
    {PORTABLE, CLNUM_F32, 700, 4, .batch = 2},
    /* Two groups share a leaf. No CPU runs forty at once, so there one of them does it alone. */
    {NVIDIA, CLNUM_F64, 250, 3, .batch = 1, "leaf=8", 2},
    {NVIDIA, CLNUM_F64, 5100, 4, .batch = 1, "leaf=8", 40},
    /* The rest only in long runs: panels of several leaves, which widen; a wide batch. */
    {PORTABLE, CLNUM_F32, 300, 45, .batch = 1, "block=16 leaf=8"},
    {NVIDIA, CLNUM_F32, 260, 250, .batch = 1, "leaf=8", 2},
    {PORTABLE, CLNUM_F32, 9, 7, .batch = 1, "leaf=2"},
    {PORTABLE, CLNUM_F32, 37, 50, .batch = 3, "block=16"}};
enum { QUICK_CASES = 8 };

START_TEST(factors_and_pivots_are_the_textbooks) {
    lu_case is = cases[_i];
    for (size_t turn = 0; turn < (is_long_run() ? CN_COUNT(types) : 1); turn++) {
        is.type = is_long_run() ? types[turn] : is.type;
        check_case(is);
    }
}
END_TEST

/* With the identity for factors, a solve only exchanges rows. */
static void check_exchanges(clnum_context *context, size_t n, size_t batch, clnum_transposition op) {
    constexpr size_t K = 3;
    const cl_int bad[] = {0, -1, (cl_int)n + 1, INT32_MIN, INT32_MAX};
    float *a = calloc(n * (n + 2 * K) * batch, sizeof *a), *b = a + n * n * batch,
          *expected = b + n * K * batch;
    cl_int *pivots = calloc(n * batch, sizeof *pivots);
    for (size_t i = 0; i < n * batch; i++) {
        a[i * n + i % n] = 1;
        pivots[i] = one_in(5) ? RANDOM_OF(bad) : 1 + (cl_int)random_below(n);
    }
    for (size_t i = 0; i < n * K * batch; i++)
        b[i] = expected[i] = (float)i;
    for (size_t turn = 0; turn < n * K * batch; turn++) {
        const size_t row = op == CLNUM_AS_IS ? turn % n : n - 1 - turn % n,
                     partner = (size_t)pivots[turn / n / K * n + row] - 1;
        float *column = expected + turn / n * n;
        const float kept = column[row];
        column[row] = column[partner < n ? partner : row];
        column[partner < n ? partner : row] = kept;
    }
    clnum_plan *plan = nullptr;
    OK(clnum_solve_plan(
        context, &(clnum_solve_desc){CLNUM_F32, CLNUM_GETRS, n, .k = K, .op = op, .batch = batch}, &plan));
    OK(clnum_solve_run_host(plan, &(clnum_solve_host_arrays){a, b, .pivots = pivots}));
    ck_assert_mem_eq(b, expected, n * K * batch * sizeof *b);
    clnum_plan_release(plan);
    free(pivots);
    free(a);
}

START_TEST(solves_follow_any_pivots_and_skip_those_out_of_range) {
    clnum_context *context = small_device(_i, CLNUM_F32);
    for (clnum_transposition op = CLNUM_AS_IS; op <= CLNUM_TRANSPOSE; op++) {
        check_exchanges(context, 7, 21, op);
        if (_i == NATIVE || is_long_run())
            check_exchanges(context, 150, 2, op);
    }
}
END_TEST

START_TEST(residuals_are_small) {
    static const char *const problems[][2] = {
        {"getri", "7:batch=21"},          {"getrs", "6:k=5:batch=21:op=C"},
        {"getrs", "33:k=1:batch=3:op=T"}, {"getrf", "23:batch=5"},
        {"getrf", "64:batch=2"},          {"getrf", "300"},
        {"getrs", "300:k=9:op=C"},        {"getri", "530"}};
    const size_t count = is_long_run() ? CN_COUNT(problems) : 2;
    for (size_t turn = 0; turn < count * (is_long_run() ? CN_COUNT(types) : 1); turn++) {
        char text[80];
        snprintf(text, sizeof text, "%s:%s:%s", problems[turn % count][0],
                 cn_types[types[3 - turn / count]].name, problems[turn % count][1]);
        check_problem(context_of(_i), text);
    }
}
END_TEST

void add_tests(TCase *tests) {
    /* Before any context poses as a small device. */
    tcase_add_loop_test(tests, residuals_are_small, is_long_run() ? NATIVE : PORTABLE,
                        is_long_run() ? FAMILIES : NVIDIA);
    tcase_add_loop_test(tests, factors_and_pivots_are_the_textbooks, 0,
                        is_long_run() ? CN_COUNT(cases) : QUICK_CASES);
    tcase_add_loop_test(tests, solves_follow_any_pivots_and_skip_those_out_of_range, NATIVE, NVIDIA);
}
