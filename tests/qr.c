/* QR and least squares: LAPACK's own reflectors on every path, at any rank and scale. */
#include "solve/solve.h"
#include "support.h"

static const clnum_type types[] = {CLNUM_CF32, CLNUM_CF64, CLNUM_F32, CLNUM_F64};

/* Each family has one type, or in a long run all. Complex ones come first, for the sake of conjugates. */
static size_t count_types(void) {
    return is_long_run() ? CN_COUNT(types) : 1;
}

static clnum_type type_of(int family, size_t turn) {
    return types[((size_t)family + turn) % CN_COUNT(types)];
}

static cn_complex sum_of(cn_complex a, cn_complex b) {
    return (cn_complex){a.re + b.re, a.im + b.im};
}

static cn_complex scaled(long double factor, cn_complex a) {
    return (cn_complex){factor * a.re, factor * a.im};
}

static long double norm_of(const cn_complex *x, size_t length) {
    long double norm = 0;
    for (size_t i = 0; i < length; i++)
        norm = hypotl(norm, hypotl(x[i].re, x[i].im));
    return norm;
}

/* LAPACK's larfg, in place. Returns tau. */
static cn_complex make_reflector(cn_complex *x, size_t length) {
    if (norm_of(x + 1, length - 1) == 0 && x->im == 0)
        return (cn_complex){};
    const long double beta = -copysignl(norm_of(x, length), x->re);
    const cn_complex gap = {x->re - beta, x->im};
    const long double size = norm_of(&gap, 1);
    for (size_t i = 1; i < length; i++)
        x[i] = cn_complex_product(scaled(1 / size, x[i]), scaled(1 / size, cn_conjugate(gap)));
    *x = (cn_complex){beta, 0};
    return scaled(-1 / beta, gap);
}

/* LAPACK's geqr2. */
static void factor_on_host(size_t m, size_t n, cn_complex *a, cn_complex *tau) {
    for (size_t j = 0; j < cn_min(m, n); j++) {
        cn_complex *v = a + j * m;
        tau[j] = make_reflector(v + j, m - j);
        for (cn_complex *x = v + m; x < a + m * n; x += m) {
            cn_complex dot = x[j];
            for (size_t i = j + 1; i < m; i++)
                dot = sum_of(dot, cn_complex_product(cn_conjugate(v[i]), x[i]));
            const cn_complex factor = scaled(-1, cn_complex_product(cn_conjugate(tau[j]), dot));
            x[j] = sum_of(x[j], factor);
            for (size_t i = j + 1; i < m; i++)
                x[i] = sum_of(x[i], cn_complex_product(factor, v[i]));
        }
    }
}

/* The items of a batch. Only those before OF_RANK_TWO determine their reflectors. */
enum {
    DENSE,
    WITH_ZERO_COLUMNS,
    TRIANGULAR,
    NEAR_THE_LIMITS,
    WITH_TINY_ROWS,
    OF_RANK_TWO,
    WITH_NAN,
    WITH_INF,
    KINDS
};
enum { SPOILED_COLUMN = 3 };

typedef struct batch {
    clnum_solve_desc desc;
    cn_complex *given;
    guarded a, tau, info;
    size_t kind;
} batch;

static cn_complex entry_of(const batch *own, size_t kind, size_t row, size_t column) {
    const clnum_type type = own->desc.type;
    const size_t m = own->desc.m;
    const long double huge = cn_types[type].part == CLNUM_F64 ? 1e300L : 1e33L;
    const cn_complex value = random_value(type);
    const bool is_spoiled = row == m - 1 && column == SPOILED_COLUMN;
    switch (kind) {
    case WITH_ZERO_COLUMNS: return column % 3 ? value : (cn_complex){};
    case TRIANGULAR: return row <= column ? value : (cn_complex){};
    case NEAR_THE_LIMITS: return scaled(column % 2 ? huge : 1 / huge, value);
    case WITH_TINY_ROWS: return row == 0 ? value : scaled(column ? 100 / huge : 0, value);
    case OF_RANK_TWO: return column < 2 ? value : own->given[(kind * own->desc.n + column - 2) * m + row];
    case WITH_NAN: return is_spoiled ? (cn_complex){NAN, 0} : value;
    case WITH_INF: return is_spoiled ? (cn_complex){INFINITY, 0} : value;
    default: return value;
    }
}

static cn_complex element(const void *data, cn_moment moment, size_t array, size_t row, size_t column) {
    const batch *own = data;
    const size_t m = own->desc.m, n = own->desc.n, at = (own->kind * n + column) * m + row;
    if (array == CN_TAU)
        return guarded_get(&own->tau, (ptrdiff_t)(own->kind * cn_min(m, n) + row));
    return moment == CN_BEFORE ? own->given[at] : guarded_get(&own->a, (ptrdiff_t)at);
}

static void compare_with_host(const batch *own) {
    const size_t m = own->desc.m, n = own->desc.n;
    const long double allowed = 100 * (long double)n * cn_unit_roundoff(own->desc.type);
    cn_complex *a = own->given + own->kind * m * n, *tau = calloc(n, sizeof *tau);
    factor_on_host(m, n, a, tau);
    for (size_t j = 0; j < n; j++) {
        const long double size = norm_of(a + j * m, cn_min(m, j + 1));
        long double worst = 0;
        for (size_t i = 0; i < m; i++) {
            const long double miss = distance_between(element(own, CN_AFTER, CN_SOLVE_A, i, j), a[j * m + i]);
            worst += miss == 0 ? 0 : miss / (i <= j ? size : 1) / sqrtl((long double)m);
        }
        ck_assert_msg(worst <= allowed, "%zux%zu of kind %zu: column %zu is off by %Lg", m, n, own->kind, j,
                      worst);
        if (j >= m)
            continue;
        ck_assert(element(own, CN_AFTER, CN_SOLVE_A, j, j).im == 0);
        ck_assert_msg(distance_between(element(own, CN_AFTER, CN_TAU, j, 0), tau[j]) <=
                          allowed * norm_of(&tau[j], 1),
                      "%zux%zu of kind %zu: tau %zu is off", m, n, own->kind, j);
    }
    free(tau);
}

static void run(clnum_context *context, const clnum_solve_desc *desc, clnum_solve_arrays arrays) {
    clnum_plan *plan = nullptr;
    OK(clnum_solve_plan(context, desc, &plan));
    OK(clnum_solve_run(plan, &arrays, nullptr));
    clnum_plan_release(plan);
}

static guarded zeros(clnum_context *context, clnum_type type, size_t count) {
    const guarded own = guarded_create(context, type, 0, (ptrdiff_t)count - 1);
    memset(guarded_at(&own, 0), 0, count * cn_types[type].bytes);
    guarded_upload(&own);
    return own;
}

static void receive(const guarded *written, size_t count) {
    guarded_download(written);
    for (size_t i = 0; i < count; i++)
        guarded_take(written, (ptrdiff_t)i);
}

static void check_factors(clnum_context *context, clnum_type type, size_t m, size_t n,
                          const char *parameters) {
    const size_t elements = KINDS * m * n, factors = KINDS * cn_min(m, n);
    batch own = {{type, CLNUM_GEQRF, n, m, .batch = KINDS, .options.parameters = parameters},
                 calloc(elements, sizeof(cn_complex)),
                 zeros(context, type, elements),
                 zeros(context, type, factors),
                 zeros(context, CLNUM_I32, KINDS),
                 0};
    for (size_t at = 0; at < elements; at++)
        own.given[at] = guarded_set(&own.a, (ptrdiff_t)at, entry_of(&own, at / m / n, at % m, at / m % n));
    guarded_upload(&own.a);
    run(context, &own.desc, (clnum_solve_arrays){own.a.array, .tau = own.tau.array, .info = own.info.array});
    receive(&own.a, elements);
    receive(&own.tau, factors);
    receive(&own.info, KINDS);
    for (; own.kind < KINDS; own.kind++) {
        const int info = (int)guarded_get(&own.info, (ptrdiff_t)own.kind).re;
        ck_assert_msg(info == (own.kind < WITH_NAN ? 0 : SPOILED_COLUMN + 1),
                      "%zux%zu of kind %zu: info is %d", m, n, own.kind, info);
        double residual = 0;
        if (own.kind < WITH_NAN)
            OK(cn_solve_residual(&(cn_solve_record){&own.desc, m, n, 0, element, &own}, &residual));
        ck_assert_msg(residual <= 30 * cn_unit_roundoff(type), "%zux%zu of kind %zu: a residual of %g", m, n,
                      own.kind, residual);
        if (own.kind < OF_RANK_TWO)
            compare_with_host(&own);
    }
    guarded_finish(&own.a, "a");
    guarded_finish(&own.tau, "tau");
    guarded_finish(&own.info, "info");
    free(own.given);
}

START_TEST(small_matrices_get_lapacks_reflectors) {
    for (size_t turn = 0; turn < count_types(); turn++) {
        check_factors(context_of(_i), type_of(_i, turn), 19, 11, nullptr);
        check_factors(context_of(_i), type_of(_i, turn), _i == NATIVE || is_long_run() ? 6 : 18, 14, nullptr);
    }
}
END_TEST

/* With a GPU's small tiles, the tree has three levels. */
START_TEST(trees_give_lapacks_reflectors) {
    for (size_t turn = 0; turn < count_types(); turn++) {
        check_factors(context_of(_i), type_of(_i, turn), 12001, 7,
                      context_of(_i)->target.vector_cores ? nullptr : "threads=32");
        if (is_long_run())
            check_factors(context_of(_i), type_of(_i, turn), 9001, 32, nullptr);
    }
}
END_TEST

START_TEST(panels_give_lapacks_reflectors) {
    for (size_t turn = 0; turn < count_types(); turn++)
        check_factors(context_of(_i), type_of(_i, turn), 21, 140, "leaf=8 block=8");
}
END_TEST

START_TEST(blocks_give_lapacks_reflectors) {
    for (size_t turn = 0; turn < count_types(); turn++) {
        check_factors(context_of(_i), type_of(_i, turn), 170, 150, "leaf=8 block=136");
        if (is_long_run())
            check_factors(context_of(_i), type_of(_i, turn), 600, 140, nullptr);
    }
}
END_TEST

/* The solution is A^H times a vector of ones, which no shorter one can replace. The second item has no rank.
 */
static void check_least_squares(clnum_context *context, clnum_type type, size_t m, size_t n) {
    const size_t rows = cn_max(m, n);
    guarded a = zeros(context, type, 2 * m * n), b = zeros(context, type, 2 * rows),
            info = zeros(context, CLNUM_I32, 2);
    cn_complex *x = calloc(n + m, sizeof *x), *ax = x + n;
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < m; i++) {
            const cn_complex value = guarded_set(&a, (ptrdiff_t)(j * m + i), random_value(type));
            x[j] = sum_of(x[j], cn_conjugate(value));
            if ((m < n ? i : j) != SPOILED_COLUMN)
                guarded_set(&a, (ptrdiff_t)((n + j) * m + i), value);
        }
        for (size_t i = 0; i < m; i++)
            ax[i] = sum_of(ax[i], cn_complex_product(
                                      cn_element_value(type, guarded_at(&a, (ptrdiff_t)(j * m + i))), x[j]));
    }
    for (size_t i = 0; i < rows; i++)
        guarded_set(&b, (ptrdiff_t)i, i < m ? ax[i] : (cn_complex){NAN, 0});
    guarded_upload(&a);
    guarded_upload(&b);
    run(context, &(clnum_solve_desc){type, CLNUM_GELS, n, m, 1, .batch = 2},
        (clnum_solve_arrays){a.array, b.array, .info = info.array});
    receive(&a, 2 * m * n);
    receive(&b, 2 * rows);
    receive(&info, 2);
    for (size_t j = 0; j < n; j++)
        ck_assert(distance_between(guarded_get(&b, (ptrdiff_t)j), x[j]) <=
                  100 * cn_unit_roundoff(type) * norm_of(x, n));
    ck_assert(guarded_get(&info, 0).re == 0 && guarded_get(&info, 1).re == SPOILED_COLUMN + 1);
    guarded_finish(&a, "a");
    guarded_finish(&b, "b");
    guarded_finish(&info, "info");
    free(x);
}

START_TEST(least_squares_have_least_norm_and_report_a_lack_of_rank) {
    for (size_t turn = 0; turn < count_types(); turn++) {
        const clnum_type type = type_of(_i, turn);
        check_least_squares(context_of(_i), type, 19, 11);
        check_least_squares(context_of(_i), type, 11, 19);
        if (is_long_run())
            check_least_squares(context_of(_i), type, 140, 700);
    }
}
END_TEST

static void check_in_types(int family, const char *routine, const char *sizes) {
    for (size_t turn = 0; turn < count_types(); turn++) {
        char text[64];
        snprintf(text, sizeof text, "%s:%s:%s", routine, cn_types[type_of(family, turn)].name, sizes);
        check_problem(context_of(family), text);
    }
}

START_TEST(q_is_formed_and_applied_on_the_chip) {
    check_in_types(_i, "ormqr", "19x14:k=9:batch=3");
    if (_i == NATIVE || is_long_run())
        check_in_types(_i, "ormqr", "13x20:right:op=C");
    check_in_types(_i, "orgqr", "19x13:k=9:batch=3");
}
END_TEST

START_TEST(q_is_formed_and_applied_by_blocks) {
    check_in_types(_i, "ormqr", "19x200:op=C");
    check_in_types(_i, "ormqr", "150x9:k=70:batch=2");
    check_in_types(_i, "ormqr", "150x90:op=C");
    if (is_long_run()) {
        check_in_types(_i, "ormqr", "20x150:k=70:right");
        check_in_types(_i, "ormqr", "20x150:k=70:right:op=C");
    }
    check_in_types(_i, "orgqr", "170x150:k=70:batch=2");
}
END_TEST

START_TEST(no_reflectors_form_the_identity) {
    cl_float2 a[6];
    memset(a, 0xff, sizeof a);
    clnum_plan *plan = nullptr;
    OK(clnum_solve_plan(context_of(NATIVE), &(clnum_solve_desc){CLNUM_CF32, CLNUM_ORGQR, .n = 2, .m = 3},
                        &plan));
    OK(clnum_solve_run_host(plan, &(clnum_solve_host_arrays){.a = a}));
    for (size_t i = 0; i < CN_COUNT(a); i++)
        ck_assert(a[i].s[0] == (i % 3 == i / 3 ? 1 : 0) && a[i].s[1] == 0);
    clnum_plan_release(plan);
}
END_TEST

void add_tests(TCase *tests) {
    const int two_families = is_long_run() ? FAMILIES : 2, one_family = is_long_run() ? FAMILIES : 1;
    tcase_add_loop_test(tests, small_matrices_get_lapacks_reflectors, 0, two_families);
    tcase_add_loop_test(tests, trees_give_lapacks_reflectors, 0, two_families);
    tcase_add_loop_test(tests, panels_give_lapacks_reflectors, 0, one_family);
    tcase_add_loop_test(tests, blocks_give_lapacks_reflectors, 0, one_family);
    tcase_add_loop_test(tests, least_squares_have_least_norm_and_report_a_lack_of_rank, 0, one_family);
    tcase_add_loop_test(tests, q_is_formed_and_applied_on_the_chip, 0, two_families);
    tcase_add_loop_test(tests, q_is_formed_and_applied_by_blocks, 0, one_family);
    tcase_add_test(tests, no_reflectors_form_the_identity);
}
