/* The double product by residues must be as right as a plain loop of fma, on any data. */
#include "blas/residue_shape.h"
#include "runtime/plan.h"
#include "support.h"

#include <complex.h>
#include <float.h>

/* Two tiles each way, unless $TEST_SIDE gives a size for all three. */
static size_t m = 300, n = 140, k = 200;
static const size_t most_compared = 6000;

typedef double complex number;
static number *a, *b, *c;
static clnum_type type;
static residue_verdict verdict;

#define A(i, l) a[(i) + (l) * m]
#define B(l, j) b[(l) + (j) * k]

/* Sets each element to an expression in its indices. */
#define SET_A(value)                                                                                         \
    for (size_t l = 0; l < k; l++)                                                                           \
        for (size_t i = 0; i < m; i++)                                                                       \
    A(i, l) = (value)
#define SET_B(value)                                                                                         \
    for (size_t j = 0; j < n; j++)                                                                           \
        for (size_t l = 0; l < k; l++)                                                                       \
    B(l, j) = (value)

/* The real matrix units if there are any, else their portable form. */
static clnum_context *residue_context(void) {
    return context_of(
        context_of(NATIVE)->target.matrix_shapes & (CN_INT8_16X8X32 | CN_INT8_64X256X32) ? NATIVE : NVIDIA);
}

static long all_tiles(void) {
    return (long)(cn_divide_up(m, 256) * cn_divide_up(n, 128));
}

static number uniform(void) {
    const double re = (double)random_below(1UL << 53) * 0x1p-52 - 1;
    return __builtin_complex(re, type == CLNUM_F64 ? 0 : (double)random_below(1UL << 53) * 0x1p-52 - 1);
}

static double normal(void) {
    return sqrt(-2 * log(fabs(creal(uniform())) + 0x1p-53)) * cos(M_PI * creal(uniform()));
}

static void begin(int complex_valued) {
    const char *side = getenv("TEST_SIDE");
    if (side)
        m = n = k = strtoul(side, NULL, 10);
    ck_assert_msg(k >= 200 && k <= 16384, "TEST_SIDE is not from 200 to 16384");
    type = complex_valued ? CLNUM_CF64 : CLNUM_F64;
    if (!a) // NOLINTNEXTLINE(clang-analyzer-optin.taint.TaintedAlloc): bounded above
        a = calloc(m * k + k * n + m * n, sizeof *a);
    ck_assert_ptr_nonnull(a);
    b = a + m * k;
    c = b + k * n;
    for (number *at = a; at < c; at++)
        *at = uniform();
}

/* Real data is every other double. */
static clnum_layout layout_of(size_t rows) {
    const ptrdiff_t step = type == CLNUM_F64 ? 2 : 1;
    return (clnum_layout){step, .column_stride = step * (ptrdiff_t)rows};
}

static void multiply(void) {
    clnum_plan *plan;
    OK(clnum_gemm_plan(residue_context(),
                       &(clnum_gemm_desc){type, m, n, k, layout_of(m), layout_of(k), layout_of(m),
                                          .options.parameters = "split=1"},
                       &plan));
    memset(c, 0, m * n * sizeof *c);
    OK(clnum_gemm_run_host(plan, clnum_real(1), a, b, clnum_real(0), c));
    OK(clnum_buffer_read(plan->context, plan->scratch, 0, sizeof verdict, &verdict));
    clnum_plan_release(plan);
}

static number add_term(number x, number y, number sum) {
    if (type == CLNUM_F64)
        return fma(creal(x), creal(y), creal(sum));
    return __builtin_complex(fma(creal(x), creal(y), fma(-cimag(x), cimag(y), creal(sum))),
                             fma(creal(x), cimag(y), fma(cimag(x), creal(y), cimag(sum))));
}

/* A sum with the errors of its products and additions beside it. */
typedef struct exact_sum {
    long double high, low;
} exact_sum;

static void add_exactly(exact_sum *sum, double x, double y) {
    const double product = x * y;
    const long double total = sum->high + product, taken = total - sum->high;
    sum->low +=
        (sum->high - (total - taken)) + (product - taken) + (isfinite(product) ? fma(x, y, -product) : 0);
    sum->high = total;
}

static long double distance_to(number value, const exact_sum right[2]) {
    return hypotl(creal(value) - right[0].high - right[0].low, cimag(value) - right[1].high - right[1].low);
}

static bool is_finite(number value) {
    return isfinite(creal(value)) && isfinite(cimag(value));
}

/* Errors count relative to each element's sum of magnitudes, and may be `allowed` times a plain loop's. */
static void compare(double allowed) {
    multiply();
    long double ours = 0, theirs = 0;
    const size_t count = cn_min(m * n, most_compared * 200 / cn_min(k, 1200));
    for (size_t sample = 0; sample < count; sample++) {
        const size_t at = cn_sample_index(sample, count, m * n), i = at % m, j = at / m;
        number plain = 0;
        exact_sum right[2] = {};
        long double magnitude = 0;
        for (size_t l = 0; l < k; l++) {
            const number x = A(i, l), y = B(l, j);
            plain = add_term(x, y, plain);
            add_exactly(&right[0], creal(x), creal(y));
            add_exactly(&right[0], -cimag(x), cimag(y));
            add_exactly(&right[1], creal(x), cimag(y));
            add_exactly(&right[1], cimag(x), creal(y));
            magnitude += (long double)cabs(x) * cabs(y);
        }
        const long double bound = (long double)(k + 8) * (DBL_EPSILON / 2 * magnitude + DBL_TRUE_MIN);
        const bool is_right = is_finite(plain)      ? distance_to(c[at], right) <= (allowed ? bound : 0)
                              : type == CLNUM_CF64  ? !is_finite(c[at])
                              : isnan(creal(plain)) ? isnan(creal(c[at]))
                                                    : creal(c[at]) == creal(plain);
        if (!is_right)
            ck_abort_msg("element (%zu, %zu) is %a, but a plain loop gives %a", i, j, creal(c[at]),
                         creal(plain));
        if (is_finite(plain) && magnitude > 0) {
            ours += powl(distance_to(c[at], right) / magnitude, 2);
            theirs += powl(distance_to(plain, right) / magnitude, 2);
        }
    }
    if (is_long_run())
        printf("%s %s, k = %zu: level %ld on %ld tiles, error %.3Lg, of a plain loop %.3Lg\n",
               cn_types[type].name, tcase_name(), k, verdict.level, verdict.served, sqrtl(ours / count),
               sqrtl(theirs / count));
    ck_assert_ldouble_le(sqrtl(ours), allowed * sqrtl(theirs));
}

static void expect_served(bool has_magnitudes) {
    ck_assert_int_eq(verdict.served, all_tiles());
    ck_assert_int_eq(verdict.has_magnitudes, has_magnitudes);
}

START_TEST(uniform_data_takes_the_fewest_moduli_and_repeats_its_bits) {
    begin(_i);
    compare(1.5);
    expect_served(false);
    ck_assert_int_le(verdict.level, k < 1000);
    const uint64_t first = cn_hash(c, m * n * sizeof *c, 0);
    multiply();
    ck_assert_uint_eq(first, cn_hash(c, m * n * sizeof *c, 0));
}
END_TEST

START_TEST(positive_data) {
    begin(_i);
    for (number *at = a; at < c; at++)
        *at = __builtin_complex(1 - 0x1p-20 * fabs(creal(*at)), _i * (1 - 0x1p-20 * fabs(cimag(*at))));
    compare(1.5);
    expect_served(false);
    ck_assert_int_eq(verdict.level, 0);
}
END_TEST

START_TEST(graded_elements_take_more_moduli) {
    begin(_i);
    for (number *at = a; at < c; at++)
        *at *= exp(normal());
    compare(2);
    expect_served(true);
    ck_assert(verdict.level > 0 || type == CLNUM_CF64);
}
END_TEST

START_TEST(graded_rows_and_columns_and_some_of_zeros) {
    begin(_i);
    SET_A(A(i, l) * (i % 50 ? ldexp(1, (int)(i % 401) - 200) : 0));
    SET_B(B(l, j) * (j % 50 ? ldexp(1, 200 - (int)(3 * j % 401)) : 0));
    compare(1.5);
    expect_served(false);
}
END_TEST

START_TEST(graded_depths_are_refused) {
    begin(_i);
    SET_A(A(i, l) * (ldexp(1, (int)(l % 64))));
    SET_B(B(l, j) * (ldexp(1, -(int)(l % 64))));
    compare(2);
    ck_assert_int_eq(verdict.served, 0);
}
END_TEST

/* The second half of the terms undoes the first, or each term the one before it. A plain loop is then far
 * more accurate. */
START_TEST(cancellation) {
    begin(_i % 2);
    const size_t apart = _i < 2 ? cn_divide_up(k, 2) : 1;
    SET_A(l / apart % 2 ? A(i, l - apart) : A(i, l));
    SET_B(l / apart % 2 ? -B(l - apart, j) * (1 + 1e-9 * creal(B(l, j))) : B(l, j));
    compare(2);
    expect_served(false);
    ck_assert_int_ge(verdict.least_level, apart == 1);
}
END_TEST

START_TEST(sparse_and_triangular_data) {
    begin(_i % 2);
    SET_A(A(i, l) * (_i < 2 ? one_in(4) : l <= i));
    compare(2);
    ck_assert_int_gt(verdict.served, 0);
}
END_TEST

/* One row is small where a column is large, and the other way round. */
START_TEST(one_element_out_of_reach_costs_one_tile) {
    begin(_i);
    for (size_t l = 0; l < k; l++)
        *(l % 2 ? &A(m - 1, l) : &B(l, n - 1)) *= 1e-12;
    compare(2);
    ck_assert_int_eq(verdict.served, all_tiles() - 1);
}
END_TEST

START_TEST(extremes) {
    static const double values[] = {0x1p-1060, DBL_MIN, 1e-200, 1e200, DBL_MAX, INFINITY, NAN};
    const double value = values[_i / 2];
    begin(_i % 2);
    for (size_t l = 0; l < (value < 1e300 ? k : 1); l++)
        A(m - 1, l) *= value;
    B(0, n - 1) *= isfinite(value);
    compare(2);
    ck_assert_int_eq(verdict.served, all_tiles() - (long)cn_divide_up(n, 128));
}
END_TEST

START_TEST(a_tiny_imaginary_part_survives) {
    begin(true);
    SET_A(__builtin_complex(fabs(creal(A(i, l))), 1e-200 * fabs(creal(A(i, l)))));
    SET_B(fabs(creal(B(l, j))));
    multiply();
    for (size_t at = 0; at < m * n; at += 97)
        ck_assert_double_eq_tol(1e200 * cimag(c[at]) / creal(c[at]), 1, 1e-12);
}
END_TEST

START_TEST(integers_are_exact) {
    begin(_i);
    const double most = floor(sqrt(0x1p52 / (double)k));
    for (number *at = a; at < c; at++)
        *at = __builtin_complex(rint(most * creal(*at)), rint(most * cimag(*at)));
    SET_A(i % 2 ? A(i, l) : (double)random_below(3) - 1);
    SET_B(j % 2 ? B(l, j) : (double)random_below(3) - 1);
    compare(0);
    ck_assert_int_eq(verdict.served, all_tiles());
}
END_TEST

START_TEST(the_identity_is_exact) {
    begin(_i);
    SET_A(l == i % k);
    SET_B(B(l, j) / (cabs(B(l, j))));
    compare(0);
}
END_TEST

/* Each shape in turn has panels of columns, of rows too, and of depths. */
START_TEST(batches_and_panels) {
    static const char *const problems[] = {
        "gemm:f64:300x400x100:batch=2:split=1:panel=2900", "gemm:f64:600x300x130:split=1:panel=2300",
        "gemm:f64:20x9x17000:split=1", "gemm:cf64:260x130x70:op=CT:split=1:panel=3000",
        "gemm:cf64:90x130x129:op=NC:split=1"};
    check_problem(residue_context(), problems[_i]);
}
END_TEST

START_TEST(other_routines_rest_on_it) {
    static const char *const problems[] = {"syrk:f64:520x90", "herk:cf64:300x50:op=C", "trsm:f64:300x130",
                                           "hemm:cf64:130x70"};
    clnum_context *context = residue_context();
    context->target.splitting = CN_SPLIT_ALWAYS;
    check_problem(context, problems[_i]);
    context->target.splitting = CN_SPLIT_AUTO;
    OK(clnum_buffer_read(context, context->workspace.scratch, 0, sizeof verdict, &verdict));
    if (_i == 0)
        ck_assert_int_eq(verdict.served, 11);
}
END_TEST

void add_tests(TCase *tests) {
    /* Each type and orientation is nine programs to compile. */
    const bool all = is_long_run() || context_of(NATIVE)->target.inline_ptx;
    tcase_add_loop_test(tests, uniform_data_takes_the_fewest_moduli_and_repeats_its_bits, 0, 2);
    tcase_add_loop_test(tests, graded_elements_take_more_moduli, 0, 2);
    tcase_add_loop_test(tests, cancellation, 0, 4);
    tcase_add_loop_test(tests, positive_data, 0, 2);
    tcase_add_loop_test(tests, graded_rows_and_columns_and_some_of_zeros, 0, 2);
    tcase_add_loop_test(tests, graded_depths_are_refused, 0, 2);
    tcase_add_loop_test(tests, sparse_and_triangular_data, 0, 4);
    tcase_add_loop_test(tests, one_element_out_of_reach_costs_one_tile, 0, 2);
    tcase_add_loop_test(tests, extremes, 0, 14);
    tcase_add_test(tests, a_tiny_imaginary_part_survives);
    tcase_add_loop_test(tests, integers_are_exact, 0, 2);
    tcase_add_loop_test(tests, the_identity_is_exact, 0, 2);
    tcase_add_loop_test(tests, batches_and_panels, 0, all ? 5 : 4);
    tcase_add_loop_test(tests, other_routines_rest_on_it, 0, all ? 4 : 1);
}
