/* The FFTW drop-in's plans, in the hands of FFTW itself. fftw_plans.sh runs this in each setting. */
#include "support.h"

#include <dlfcn.h>
#include <fftw3.h>
#include <pthread.h>

fftw_plan fftw_copy_plan(fftw_plan plan); // NOLINT(readability-redundant-declaration): new in 3.3.11
void dfftw_copy_plan_(fftw_plan *copy, fftw_plan *plan);
void fftw_set_planner_hooks(void (*before)(void), void (*after)(void));

#define FUNCTION(library, name) (__extension__(typeof(&(name))) dlsym(library, #name))
#define HOST(name) FUNCTION(dlopen("libfftw3.so.3", RTLD_LAZY), name)

static bool has_host(void) {
    const char *named = getenv("CLNUM_HOST_FFTW");
    return !named || strcmp(named, "none") != 0;
}

/* FFTW in a namespace of its own, where its functions call each other and not the drop-in's. */
static void *untouched(bool is_double) {
    static void *libraries[2];
    if (!libraries[is_double])
        libraries[is_double] =
            dlmopen(LM_ID_NEWLM, is_double ? "libfftw3.so.3" : "libfftw3f.so.3", RTLD_LAZY);
    ck_assert_ptr_nonnull(libraries[is_double]);
    return libraries[is_double];
}

enum { PART = 1024, MOST_ARGUMENTS = 15 };

/* The real and imaginary parts of an input and of an output. */
typedef union numbers {
    alignas(32) double wide[4 * PART];
    float narrow[4 * PART];
} numbers;

/* Each letter is an argument of a Fortran function. */
static void call_fortran(void *library, const char *symbol, const char *letters, fftw_plan *plan,
                         numbers *data) {
    static const struct {
        char letter;
        int values[3];
    } integers[] = {{'r', {2}},    {'n', {4, 3}},         {'3', {3}},       {'5', {5}},  {'2', {2}},
                    {'1', {1}},    {'e', {6, 4}},         {'E', {5, 3}},    {'d', {60}}, {'D', {40}},
                    {'s', {1, 5}}, {'S', {6, 2}},         {'k', {5, 9, 0}}, {'K', {9}},  {'H', {2}},
                    {'+', {1}},    {'f', {FFTW_ESTIMATE}}};
    const void *at[MOST_ARGUMENTS] = {(const void *)plan};
    for (size_t i = 0; letters[i]; i++) {
        const size_t part = (size_t)(letters[i] - 'w') * PART;
        if (letters[i] >= 'w')
            at[i + 1] = *symbol == 'd' ? (void *)&data->wide[part] : &data->narrow[part];
        for (size_t j = 0; j < CN_COUNT(integers); j++)
            at[i + 1] = integers[j].letter == letters[i] ? integers[j].values : at[i + 1];
    }
    typedef const void *p;
    typedef void fortran_function(p, p, p, p, p, p, p, p, p, p, p, p, p, p, p);
    fortran_function *function = __extension__(fortran_function *) dlsym(library, symbol);
    ck_assert_msg(function != nullptr, "%s is missing", symbol);
    function(at[0], at[1], at[2], at[3], at[4], at[5], at[6], at[7], at[8], at[9], at[10], at[11], at[12],
             at[13], at[14]);
}

static const struct fortran_case {
    const char *planner, *arguments, *executor, *arrays;
} fortran_cases[] = {{"dft_1d", "5wy+f", "dft", "wy"},
                     {"dft_2d", "53wy+f", "dft", "wy"},
                     {"dft_3d", "532wy+f", "dft", "wy"},
                     {"dft", "rnwy+f", "dft", "wy"},
                     {"many_dft", "rn3we2dyE1D+f", "dft", "wy"},
                     {"guru_dft", "rnsS13dDwy+f", "dft", "wy"},
                     {"guru_split_dft", "rnsS13dDwxyzf", "split_dft", "wxyz"},
                     {"dft_r2c_1d", "5wyf", "dft_r2c", "wy"},
                     {"dft_r2c_2d", "53wyf", "dft_r2c", "wy"},
                     {"dft_r2c_3d", "532yyf", "dft_r2c", "yy"},
                     {"dft_r2c", "rnwyf", "dft_r2c", "wy"},
                     {"many_dft_r2c", "rn3we2dyE1Df", "dft_r2c", "wy"},
                     {"guru_dft_r2c", "rnsS13dDwyf", "dft_r2c", "wy"},
                     {"guru_split_dft_r2c", "rnsS13dDwyzf", "split_dft_r2c", "wyz"},
                     {"dft_c2r_1d", "5wyf", "dft_c2r", "wy"},
                     {"dft_c2r_2d", "53wyf", "dft_c2r", "wy"},
                     {"dft_c2r_3d", "532wyf", "dft_c2r", "wy"},
                     {"dft_c2r", "rnwyf", "dft_c2r", "wy"},
                     {"many_dft_c2r", "rn3we2dyE1Df", "dft_c2r", "wy"},
                     {"guru_dft_c2r", "rnsS13dDwyf", "dft_c2r", "wy"},
                     {"guru_split_dft_c2r", "rnsS13dDwxyf", "split_dft_c2r", "wxy"},
                     {"r2r_1d", "5wyKf", "r2r", "wy"},
                     {"r2r_2d", "53wykKf", "r2r", "wy"},
                     {"r2r_3d", "532wykKHf", "r2r", "wy"},
                     {"r2r", "rnwykf", "r2r", "wy"},
                     {"many_r2r", "rn3we2dyE1Dkf", "r2r", "wy"},
                     {"guru_r2r", "rnsS13dDwykf", "r2r", "wy"}};

/* On the planner's arrays, and then on new ones. */
static void run_fortran(void *library, bool is_double, const struct fortran_case *own, numbers data[2]) {
    const char *prefix = is_double ? "dfftw" : "sfftw";
    char symbol[64];
    fftw_plan plan = nullptr;
    snprintf(symbol, sizeof symbol, "%s_plan_%s_", prefix, own->planner);
    call_fortran(library, symbol, own->arguments, &plan, &data[0]);
    ck_assert_msg(plan != nullptr, "%s gave no plan", symbol);
    snprintf(symbol, sizeof symbol, "%s_execute_", prefix);
    call_fortran(library, symbol, "", &plan, nullptr);
    snprintf(symbol, sizeof symbol, "%s_execute_%s_", prefix, own->executor);
    call_fortran(library, symbol, own->arrays, &plan, &data[1]);
    snprintf(symbol, sizeof symbol, "%s_destroy_plan_", prefix);
    call_fortran(library, symbol, "", &plan, nullptr);
}

START_TEST(every_fortran_planner) {
    static numbers ours[2], theirs[2];
    const bool is_double = _i;
    for (const struct fortran_case *own = fortran_cases; own < fortran_cases + CN_COUNT(fortran_cases);
         own++) {
        for (size_t i = 0; i < 2 * 4 * PART; i++)
            if (is_double)
                ours[i % 2].wide[i / 2] = (double)random_below(16) / 8 - 1;
            else
                ours[i % 2].narrow[i / 2] = (float)random_below(16) / 8 - 1;
        memcpy(theirs, ours, sizeof ours);
        run_fortran(RTLD_DEFAULT, is_double, own, ours);
        run_fortran(untouched(is_double), is_double, own, theirs);
        for (size_t i = 2 * 2 * PART; i < 2 * 4 * PART; i++) {
            const double error = is_double ? ours[i % 2].wide[i / 2] - theirs[i % 2].wide[i / 2]
                                           : ours[i % 2].narrow[i / 2] - theirs[i % 2].narrow[i / 2];
            if (!(fabs(error) < (is_double ? 1e-12 : 1e-4)))
                ck_abort_msg("%s: number %zu is off by %g", own->planner, i / 2, error);
        }
    }
}
END_TEST

enum { POINTS = 16 };
static alignas(32) fftw_complex input[POINTS], output[POINTS];

static fftw_plan plan_line(int sign) {
    fftw_plan plan = fftw_plan_dft_1d(POINTS, input, output, sign, FFTW_ESTIMATE);
    ck_assert_ptr_nonnull(plan);
    return plan;
}

/* An impulse at 1 becomes the roots of unity. */
static void expect_roots(void (*execute)(fftw_plan), fftw_plan plan, int sign) {
    memset(input, 0, sizeof input);
    memset(output, 0, sizeof output);
    input[1][0] = 1;
    execute(plan);
    ck_assert_double_eq_tol(output[POINTS / 4][1], sign, 1e-14);
}

START_TEST(what_fftw_refuses) {
    static const unsigned flags[] = {0, FFTW_PRESERVE_INPUT, FFTW_WISDOM_ONLY};
    static const int shapes[][3] = {{1, 1, 6}, {1, 4, 6}, {3, 1, 4}, {4, 3, 1}, {2, 0, 2}, {2, -1, 2}};
    static alignas(32) fftw_complex spectrum[64];
    static alignas(32) double values[64];
    void *fftw = untouched(true);
    for (size_t i = 0; i < 2 * CN_COUNT(flags) * CN_COUNT(shapes); i++) {
        const int *n = shapes[i / 2 / CN_COUNT(flags)];
        const unsigned own = FFTW_ESTIMATE | flags[i / 2 % CN_COUNT(flags)];
        double *out = i % 2 ? values : *spectrum;
        fftw_forget_wisdom();
        FUNCTION(fftw, fftw_forget_wisdom)();
        fftw_plan ours = fftw_plan_dft_c2r(3, n, spectrum, out, own),
                  theirs = FUNCTION(fftw, fftw_plan_dft_c2r)(3, n, spectrum, out, own);
        ck_assert_msg(!ours == !theirs, "case %zu: FFTW gives %p, the drop-in %p", i, (void *)theirs,
                      (void *)ours);
        fftw_destroy_plan(ours);
        FUNCTION(fftw, fftw_destroy_plan)(theirs);
    }
}
END_TEST

/* FFTW takes any sign but -1 as backward. */
START_TEST(a_sign_of_zero) {
    fftw_plan plan = plan_line(0);
    expect_roots(fftw_execute, plan, 1);
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(copies_outlive_their_original) {
    fftw_plan plan = plan_line(-1), copy = fftw_copy_plan(plan), last;
    dfftw_copy_plan_(&last, &copy);
    fftw_destroy_plan(plan);
    fftw_destroy_plan(copy);
    fftw_plan other = plan_line(1);
    expect_roots(fftw_execute, last, -1);
    expect_roots(fftw_execute, other, 1);
    fftw_destroy_plan(last);
    fftw_destroy_plan(other);
    ck_assert_ptr_null(fftw_copy_plan(nullptr));
}
END_TEST

static void *churn(void *unused) {
    static fftw_plan plans[5000]; /* more than the table has buckets */
    for (size_t i = 0; i < CN_COUNT(plans); i++)
        plans[i] = fftw_plan_dft_1d(2, input, output, 1, FFTW_ESTIMATE);
    for (size_t i = 0; i < CN_COUNT(plans); i++)
        fftw_destroy_plan(plans[i]);
    return unused;
}

START_TEST(execution_beside_planning) {
    fftw_plan plan = plan_line(-1);
    expect_roots(fftw_execute, plan, -1);
    pthread_t planner;
    ck_assert_int_eq(pthread_create(&planner, nullptr, churn, nullptr), 0);
    for (int i = 0; i < 100; i++)
        expect_roots(fftw_execute, plan, -1);
    pthread_join(planner, nullptr);
    fftw_destroy_plan(plan);
}
END_TEST

/* As a function would that the drop-in has never heard of. */
START_TEST(the_host_takes_our_plans) {
    fftw_plan plan = plan_line(-1);
    expect_roots(HOST(fftw_execute), plan, -1);
    char *ours = fftw_sprint_plan(plan), *theirs = HOST(fftw_sprint_plan)(plan);
    ck_assert_str_eq(ours, theirs);
    ck_assert_double_eq(fftw_estimate_cost(plan), HOST(fftw_estimate_cost)(plan));
    free(ours);
    free(theirs);
    fftw_plan copy = HOST(fftw_copy_plan) ? HOST(fftw_copy_plan)(plan) : fftw_copy_plan(plan);
    fftw_destroy_plan(plan);
    expect_roots(fftw_execute, copy, -1);
    fftw_destroy_plan(copy);
}
END_TEST

/* Plans that FFTW made for itself, as its MPI library does, take the addresses of those that it destroyed. */
START_TEST(we_take_the_hosts_plans) {
    fftw_plan plans[200];
    for (size_t i = 0; i < CN_COUNT(plans); i++)
        plans[i] = HOST(fftw_plan_dft_1d)(POINTS, input, output, -1, FFTW_ESTIMATE);
    for (size_t i = 0; i < CN_COUNT(plans); i++)
        HOST(fftw_destroy_plan)(plans[i]);
    for (size_t i = 0; i < CN_COUNT(plans); i++)
        plans[i] = HOST(fftw_plan_guru_dft)(1, &(fftw_iodim){POINTS, 1, 1}, 0, nullptr, input, output, 1,
                                            FFTW_ESTIMATE);
    for (size_t i = 0; i < CN_COUNT(plans); i++) {
        expect_roots(fftw_execute, plans[i], 1);
        fftw_destroy_plan(plans[i]);
    }
}
END_TEST

START_TEST(wisdom_is_the_hosts) {
    fftw_destroy_plan(fftw_plan_dft_1d(POINTS, input, output, -1, FFTW_MEASURE));
    char *wisdom = fftw_export_wisdom_to_string();
    fftw_forget_wisdom();
    ck_assert_ptr_null(fftw_plan_dft_1d(POINTS, input, output, -1, FFTW_WISDOM_ONLY));
    ck_assert(fftw_import_wisdom_from_string(wisdom));
    fftw_plan plan = fftw_plan_dft_1d(POINTS, input, output, -1, FFTW_WISDOM_ONLY);
    ck_assert_ptr_nonnull(plan);
    fftw_destroy_plan(plan);
    free(wisdom);
}
END_TEST

static int plannings;

static void count_planning(void) {
    plannings++;
}

START_TEST(execution_never_plans) {
    HOST(fftw_set_planner_hooks)(count_planning, nullptr);
    fftw_plan plan = plan_line(-1);
    const int so_far = plannings;
    ck_assert_int_gt(so_far, 0);
    expect_roots(fftw_execute, plan, -1);
    ck_assert_int_eq(plannings, so_far);
    fftw_destroy_plan(plan);
    HOST(fftw_set_planner_hooks)(nullptr, nullptr);
}
END_TEST

START_TEST(threads_are_the_hosts) {
    ck_assert(fftw_init_threads());
    fftw_plan_with_nthreads(3);
    ck_assert_int_eq(fftw_planner_nthreads(), 3);
    fftw_plan plan = fftw_plan_dft_2d(256, 256, nullptr, nullptr, -1, FFTW_ESTIMATE);
    char *description = fftw_sprint_plan(plan);
    ck_assert_msg(strstr(description, "-thr-") != nullptr, "%s has no threads", description);
    free(description);
    fftw_destroy_plan(plan);
    fftw_cleanup_threads();
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, every_fortran_planner, 0, 2);
    tcase_add_test(tests, what_fftw_refuses);
    tcase_add_test(tests, a_sign_of_zero);
    tcase_add_test(tests, copies_outlive_their_original);
    tcase_add_test(tests, execution_beside_planning);
    if (!has_host())
        return;
    tcase_add_test(tests, the_host_takes_our_plans);
    tcase_add_test(tests, we_take_the_hosts_plans);
    tcase_add_test(tests, wisdom_is_the_hosts);
    tcase_add_test(tests, execution_never_plans);
    tcase_add_test(tests, threads_are_the_hosts);
}
