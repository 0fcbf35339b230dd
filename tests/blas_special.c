/* The BLAS at the ends of the range, and on zeros of either sign. */
#include "support.h"

#include <float.h>

static const cn_complex zero = {0, 0}, minus_zero = {-0.0L, -0.0L}, one = {1, 0};

/* Those for which blas.c has compiled the kernels already. */
static bool is_tested(int family, clnum_type type) {
    static const unsigned types[FAMILIES] = {1 << CLNUM_F32 | 1 << CLNUM_CF64, 1 << CLNUM_CF32,
                                             1 << CLNUM_F64};
    return is_long_run() || types[family] >> type & 1;
}

/* An array of one value. */
static guarded filled(int family, clnum_type type, size_t count, cn_complex value) {
    const guarded data = guarded_create(context_of(family), type, 0, (ptrdiff_t)count);
    for (size_t i = 0; i < count; i++)
        guarded_set(&data, (ptrdiff_t)i, value);
    guarded_upload(&data);
    return data;
}

static clnum_matrix matrix_of(const guarded *data, size_t rows, size_t columns) {
    return clnum_matrix_of(data->array.buffer, data->array.offset, rows, columns, rows);
}

static clnum_vector vector_of(const guarded *data, size_t length) {
    return (clnum_vector){data->array.buffer, data->array.offset, length, 1};
}

static bool is_near(long double got, long double right, long double tolerance) {
    if (isnan(right))
        return isnan(got);
    return right == 0 || isinf(right) ? got == right && (tolerance > 0 || !signbit(got) == !signbit(right))
                                      : fabsl(got - right) <= tolerance * fabsl(right);
}

/* Checks each part of each element, and frees the array. Without a tolerance, the signs of zeros count. */
static void expect_near(const char *what, guarded *data, size_t count, cn_complex right,
                        long double tolerance) {
    guarded_download(data);
    for (size_t i = 0; i < count; i++) {
        const cn_complex got = guarded_take(data, (ptrdiff_t)i);
        if (!is_near(got.re, right.re, tolerance) ||
            (cn_types[data->type].complex_valued && !is_near(got.im, right.im, tolerance)))
            ck_abort_msg("%s %s: element %zu is (%Lg, %Lg), not (%Lg, %Lg)", what, cn_types[data->type].name,
                         i, got.re, got.im, right.re, right.im);
    }
    guarded_finish(data, what);
}

static void expect(const char *what, guarded *data, size_t count, cn_complex right) {
    expect_near(what, data, count, right, 0);
}

static void release(guarded *input) {
    guarded_download(input);
    guarded_finish(input, "an input");
}

static void check_quotient(int family, clnum_type type, cn_complex dividend, cn_complex divisor,
                           cn_complex right, long double tolerance) {
    enum { COLUMNS = 70 };
    guarded a = filled(family, type, 1, divisor), x = filled(family, type, 1, dividend),
            b = filled(family, type, COLUMNS, dividend);
    const clnum_matrix t = clnum_structured(matrix_of(&a, 1, 1), CLNUM_TRIANGULAR, CLNUM_LOWER);
    OK(clnum_trsv(a.context, type, one_in(2) ? t : clnum_transposed(t), vector_of(&x, 1), nullptr));
    OK(clnum_trsm(a.context, type, CLNUM_LEFT, clnum_real(1), t, matrix_of(&b, 1, COLUMNS), nullptr));
    expect_near("trsv", &x, 1, right, tolerance);
    expect_near("trsm", &b, COLUMNS, right, tolerance);
    release(&a);
}

static cn_complex shifted(cn_complex value, int power) {
    return (cn_complex){ldexpl(value.re, power), ldexpl(value.im, power)};
}

START_TEST(quotients_over_the_whole_range) {
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++) {
        if (!is_tested(_i, type))
            continue;
        const bool wide = cn_is_double(type);
        const int top = wide ? 1023 : 127, least = wide ? -1074 : -149;
        const int powers[] = {least, least + 9, -top - 3, -top + 2, -top / 2, 0, top / 2 + 1, top - 4};
        const long double tolerance = 8 * cn_unit_roundoff(type);
        for (size_t i = 0; i < CN_COUNT(powers) * CN_COUNT(powers); i++) {
            const int above = powers[i / CN_COUNT(powers)], below = powers[i % CN_COUNT(powers)];
            if (abs(above - below) > top - 4)
                continue;
            check_quotient(_i, type, shifted((cn_complex){30, 15}, above),
                           shifted((cn_complex){-15, 0}, below), shifted((cn_complex){-2, -1}, above - below),
                           tolerance);
            if (cn_types[type].complex_valued)
                check_quotient(_i, type, shifted((cn_complex){5, 31}, above),
                               shifted((cn_complex){18, 13}, below),
                               shifted((cn_complex){1, 1}, above - below), tolerance);
        }
        check_quotient(_i, type, minus_zero, (cn_complex){3, 0}, minus_zero, 0);
        check_quotient(_i, type, zero, (cn_complex){-3, 0}, minus_zero, 0);
        check_quotient(_i, type, (cn_complex){INFINITY, 1}, (cn_complex){2, 0}, (cn_complex){INFINITY, 0.5},
                       0);
        check_quotient(_i, type, (cn_complex){-1, 1}, zero, (cn_complex){-INFINITY, INFINITY}, 0);
        check_quotient(_i, type, (cn_complex){3, 2}, (cn_complex){INFINITY, 1}, zero, tolerance);
        check_quotient(_i, type, (cn_complex){3, 2}, (cn_complex){NAN, INFINITY}, (cn_complex){NAN, NAN}, 0);
        /* Parts of very different size each keep their digits. */
        const int apart = top * 2 / 3;
        if (cn_types[type].complex_valued)
            check_quotient(_i, type, (cn_complex){ldexpl(1, top), ldexpl(1, -top)},
                           (cn_complex){ldexpl(1, apart), ldexpl(1, -apart)},
                           (cn_complex){ldexpl(1, top - apart), -ldexpl(1, top - 3 * apart)}, tolerance);
    }
}
END_TEST

/* Groups that wait for each other's solutions take a NaN with every bit set to mean "not yet". */
START_TEST(a_solve_ends_whatever_its_nan) {
    enum { N = 200 };
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++) {
        if (!is_tested(NVIDIA, type))
            continue;
        guarded a = filled(NVIDIA, type, (size_t)N * N, one), x = filled(NVIDIA, type, N, one);
        memset(guarded_at(&x, 0), 0xff, N * cn_types[type].bytes);
        guarded_upload(&x);
        OK(clnum_trsv(a.context, type, clnum_structured(matrix_of(&a, N, N), CLNUM_TRIANGULAR, CLNUM_LOWER),
                      vector_of(&x, N), nullptr));
        expect("trsv", &x, N, (cn_complex){NAN, NAN});
        release(&a);
    }
}
END_TEST

/* Each of these calls must leave its output as it was. */
static void check_identities(int family, clnum_type type, cn_complex value) {
    enum { N = 37 };
    clnum_context *context = context_of(family);
    const clnum_scalar alpha = clnum_real(1);
    guarded a = filled(family, type, N, one), x = filled(family, type, N, value);
    const clnum_matrix unit = clnum_structured(matrix_of(&a, 1, 1), CLNUM_UNIT_TRIANGULAR, CLNUM_LOWER);
    OK(clnum_scal(context, type, alpha, vector_of(&x, N), nullptr));
    OK(clnum_trmv(context, type, unit, vector_of(&x, 1), nullptr));
    OK(clnum_trsv(context, type, unit, vector_of(&x, 1), nullptr));
    OK(clnum_trmm(context, type, CLNUM_LEFT, alpha, unit, matrix_of(&x, 1, N), nullptr));
    OK(clnum_trsm(context, type, CLNUM_RIGHT, alpha, unit, matrix_of(&x, N, 1), nullptr));
    OK(clnum_gemv(context, type, clnum_real(0), matrix_of(&a, N, 1), vector_of(&a, 1), clnum_real(2),
                  vector_of(&x, N), nullptr));
    OK(clnum_gemm(context, type, clnum_real(0), matrix_of(&a, 6, 6), matrix_of(&a, 6, 6), clnum_real(2),
                  matrix_of(&x, 6, 6), nullptr));
    OK(clnum_gemm(context, type, alpha, matrix_of(&a, 6, 0), clnum_matrix_of(nullptr, 0, 0, 6, 1),
                  clnum_real(2), matrix_of(&x, 6, 6), nullptr));
    expect("identities", &x, N, value);
    release(&a);
}

START_TEST(real_factors_keep_parts_apart_and_zeros_signed) {
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++) {
        if (!is_tested(_i, type))
            continue;
        check_identities(_i, type, minus_zero);
        check_identities(_i, type, (cn_complex){INFINITY, -0.0L});
        check_identities(_i, type, (cn_complex){0, -INFINITY});
    }
}
END_TEST

START_TEST(sums_start_from_plus_zero) {
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++) {
        if (!is_tested(_i, type))
            continue;
        guarded a = filled(_i, type, 36, one), x = filled(_i, type, 36, (cn_complex){-0.0L, 0}),
                y = filled(_i, type, 6, one), c = filled(_i, type, 36, one), sum = filled(_i, type, 1, one);
        const clnum_scalar alpha = clnum_real(-1), beta = clnum_real(0);
        OK(clnum_gemv(a.context, type, alpha, matrix_of(&a, 6, 6), vector_of(&x, 6), beta, vector_of(&y, 6),
                      nullptr));
        OK(clnum_gemm(a.context, type, alpha, matrix_of(&a, 6, 6), matrix_of(&x, 6, 6), beta,
                      matrix_of(&c, 6, 6), nullptr));
        OK(clnum_dot(a.context, type, vector_of(&a, 36), vector_of(&x, 36), sum.array, nullptr));
        expect("gemv", &y, 6, zero);
        expect("gemm", &c, 36, zero);
        expect("dot", &sum, 1, zero);
        release(&a);
        release(&x);
    }
}
END_TEST

typedef clnum_status reduction(clnum_context *, clnum_type, clnum_vector, clnum_array, const clnum_events *);
enum { SIDE = 60, LENGTH = SIDE * SIDE };

/* Of a dense vector of one value, but for `other` at index `at`. */
static void check_reduction(int family, reduction *routine, clnum_type type, cn_complex value, ptrdiff_t at,
                            long double other, long double right) {
    const bool indexes = routine == clnum_iamax;
    guarded x = filled(family, type, LENGTH, value),
            result = filled(family, indexes ? CLNUM_U64 : cn_types[type].part, 1, (cn_complex){7, 0});
    guarded_set(&x, at, (cn_complex){other, value.im});
    guarded_upload(&x);
    OK(routine(x.context, type, vector_of(&x, LENGTH), result.array, nullptr));
    expect_near(indexes                 ? "iamax"
                : routine == clnum_asum ? "asum"
                                        : "nrm2",
                &result, 1, (cn_complex){right, 0}, indexes ? 0 : 32 * cn_unit_roundoff(type));
    release(&x);
}

START_TEST(norms_and_largest_elements_of_long_vectors) {
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++) {
        if (!is_tested(_i, type))
            continue;
        const bool complex_valued = cn_types[type].complex_valued;
        for (int power = cn_is_double(type) ? -1074 : -149; power < (cn_is_double(type) ? 1015 : 119);
             power += 19) {
            const cn_complex value = shifted((cn_complex){-3, 4}, power);
            check_reduction(_i, clnum_nrm2, type, value, 0, value.re,
                            ldexpl(complex_valued ? 5 * SIDE : 3 * SIDE, power));
        }
        const cn_complex usual = {-1, 2};
        check_reduction(_i, clnum_nrm2, type, usual, 2000, -INFINITY, INFINITY);
        check_reduction(_i, clnum_nrm2, type, (cn_complex){INFINITY, 0}, 2000, NAN, NAN);
        check_reduction(_i, clnum_asum, type, usual, 2000, -INFINITY, INFINITY);
        check_reduction(_i, clnum_asum, type, usual, 2000, NAN, NAN);
        check_reduction(_i, clnum_iamax, type, usual, 2000, -INFINITY, 2000);
        check_reduction(_i, clnum_iamax, type, usual, 2000, NAN, 0);
        check_reduction(_i, clnum_iamax, type, usual, 0, 0.5, 1);
        check_reduction(_i, clnum_iamax, type, (cn_complex){INFINITY, 0}, 0, NAN, 0);
    }
}
END_TEST

START_TEST(scal_and_rot_multiply_by_zero) {
    const cn_complex infinite = {INFINITY, 0};
    guarded scaled = filled(NATIVE, CLNUM_F32, 37, infinite);
    OK(clnum_scal(scaled.context, CLNUM_F32, clnum_real(0), vector_of(&scaled, 37), nullptr));
    expect("scal", &scaled, 37, (cn_complex){NAN, 0});
    for (int skips = 0; skips < 2; skips++) {
        guarded x = filled(NATIVE, CLNUM_F32, 3, one), y = filled(NATIVE, CLNUM_F32, 3, infinite);
        OK(skips ? clnum_rotm(x.context, CLNUM_F32, vector_of(&x, 3), vector_of(&y, 3), (double[5]){-2},
                              nullptr)
                 : clnum_rot(x.context, CLNUM_F32, vector_of(&x, 3), vector_of(&y, 3), 1, clnum_real(0),
                             nullptr));
        expect("x", &x, 3, (cn_complex){skips ? 1 : NAN, 0});
        expect("y", &y, 3, infinite);
    }
}
END_TEST

START_TEST(a_copy_does_not_scale_what_is_left_out) {
    const clnum_type type = _i == NATIVE ? CLNUM_F32 : CLNUM_CF32;
    enum { N = 40 };
    guarded a = filled(_i, type, N * N, (cn_complex){1, 1}), b = filled(_i, type, N * N, one);
    OK(clnum_copy_matrix(a.context, type, clnum_real(-INFINITY),
                         clnum_structured(matrix_of(&a, N, N), CLNUM_TRIANGULAR, CLNUM_LOWER),
                         matrix_of(&b, N, N), nullptr));
    guarded_download(&b);
    for (ptrdiff_t i = 0; i < N * N; i++)
        ck_assert(is_near(guarded_take(&b, i).re, i % N >= i / N ? -INFINITY : 0, 0));
    guarded_finish(&b, "b");
    release(&a);
}
END_TEST

START_TEST(rotations_at_the_edges) {
    /* Real parts of a and b; then r, z, c and s. */
    static const double cases[][6] = {{INFINITY, 0, INFINITY, 0, 1, 0},
                                      {-3, 0, -3, 0, 1, 0},
                                      {-0.0, 0, -0.0, 0, 1, 0},
                                      {0, -INFINITY, -INFINITY, 1, 0, 1},
                                      {0, -3, -3, 1, 0, 1},
                                      {0x4p-1074, 0x3p-1074, 0x5p-1074, 0.6, 0.8, 0.6},
                                      {0x4p1021, -0x3p1021, 0x5p1021, -0.6, 0.8, -0.6}};
    for (size_t i = 0; i < CN_COUNT(cases); i++) {
        clnum_scalar a = clnum_real(cases[i][0]), b = clnum_real(cases[i][1]), s;
        double c;
        clnum_rotg(CLNUM_F64, &a, &b, &c, &s);
        const double got[] = {a.real, b.real, c, s.real};
        for (size_t j = 0; j < CN_COUNT(got); j++)
            ck_assert_msg(is_near(got[j], cases[i][2 + j], 0), "case %zu: result %zu is %g", i, j, got[j]);
    }
    clnum_scalar a = {1, INFINITY}, b = {0, 0}, s;
    double c;
    clnum_rotg(CLNUM_CF64, &a, &b, &c, &s);
    ck_assert(a.real == 1 && a.imaginary == INFINITY && c == 1 && s.real == 0 && s.imaginary == 0);
    a = clnum_real(FLT_TRUE_MIN), b = clnum_real(FLT_MAX);
    clnum_rotg(CLNUM_F32, &a, &b, &c, &s);
    ck_assert_double_eq(b.real, 1);
}
END_TEST

/* Every other term would overflow together, though no run of neighbours does. */
START_TEST(a_dot_cancels_its_neighbours) {
    enum { TERMS = 100000 };
    static float terms[TERMS + 2];
    for (size_t i = 0; i < TERMS; i++)
        terms[i] = i % 2 ? -3e38F : 3e38F;
    terms[TERMS] = terms[TERMS + 1] = 1;
    clnum_context *context = context_of(_i);
    cl_mem buffer;
    float sum;
    OK(clnum_buffer_create(context, sizeof terms, terms, &buffer));
    OK(clnum_dot(context, CLNUM_F32, clnum_vector_of(buffer, TERMS), (clnum_vector){buffer, TERMS, TERMS, 0},
                 clnum_at(buffer, TERMS + 1), nullptr));
    OK(clnum_buffer_read(context, buffer, sizeof terms - sizeof sum, sizeof sum, &sum));
    clnum_buffer_release(buffer);
    ck_assert_float_eq(sum, 0);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_dot_cancels_its_neighbours, NATIVE, NVIDIA);
    const int families = is_long_run() ? FAMILIES : PORTABLE + 1;
    ADD_FOR_FAMILIES(tests, quotients_over_the_whole_range);
    tcase_add_test(tests, a_solve_ends_whatever_its_nan);
    tcase_add_loop_test(tests, real_factors_keep_parts_apart_and_zeros_signed, 0, families);
    tcase_add_loop_test(tests, sums_start_from_plus_zero, 0, families);
    tcase_add_loop_test(tests, norms_and_largest_elements_of_long_vectors, 0, families);
    tcase_add_test(tests, scal_and_rot_multiply_by_zero);
    tcase_add_loop_test(tests, a_copy_does_not_scale_what_is_left_out, NATIVE, PORTABLE + 1);
    tcase_add_test(tests, rotations_at_the_edges);
}
