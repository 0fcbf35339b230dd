/* Eigenproblems by LAPACK's test ratios. Each run is one batch of all the hard kinds of matrix. */
#include "support.h"

#include <complex.h>
#include <float.h>

typedef long double complex number;

/* LAPACK's testers allow 50. */
static constexpr long double MOST_RATIO = 10;

typedef enum kind {
    RANDOM,
    /* With a given spectrum, turned by reflections. */
    CLUSTERED,
    REPEATED,
    GEOMETRIC,
    RANK_ONE,
    /* Element by element. */
    GRADED_DOWN,
    WITH_NAN,
    GRADED_UP,
    WITH_INF,
    GLUED_WILKINSON,
    SECOND_DIFFERENCES,
    WEAKLY_COUPLED,
    GRADED_TRIDIAGONAL,
    ONES,
    ZERO,
    IDENTITY,
    DIAGONAL,
    NEAR_OVERFLOW,
    NEAR_UNDERFLOW,
    KINDS
} kind;

static long double epsilon_of(clnum_type type) {
    return cn_is_double(type) ? DBL_EPSILON : FLT_EPSILON;
}

static number number_of(cn_complex value) {
    return value.re + value.im * (number)I;
}

static long double size_of(number value) {
    return fabsl(creall(value)) + fabsl(cimagl(value));
}

/* For i >= j. */
static number element_of(kind which, clnum_type type, size_t n, size_t i, size_t j) {
    const long double epsilon = epsilon_of(type), order = (long double)n, at = (long double)j / order,
                      middle = (long double)(i + j) / (2 * order),
                      least = cn_is_double(type) ? DBL_MIN : FLT_MIN;
    const number random = number_of(random_value(type));
    const bool on = i == j, beside = i == j + 1;
    switch (which) {
    case CLUSTERED: return on * (1 + 3 * epsilon * (long double)j);
    case REPEATED: return on * ((long double)(j % 3) - 1);
    case GEOMETRIC: return on * powl(epsilon, at) * (j % 2 ? -1 : 1);
    case RANK_ONE: return on * (j ? epsilon : 1);
    case GRADED_DOWN: return random * powl(least, middle);
    case GRADED_UP: return random * powl(epsilon, 3 * (1 - middle));
    case WITH_NAN: return i == n - 1 && j == n / 2 ? NAN : random;
    case WITH_INF: return i == 0 ? INFINITY : random;
    case GLUED_WILKINSON:
        return on ? fabsl((long double)(j % 21) - 10) : beside * (i % 21 ? 1 : sqrtl(epsilon));
    case SECOND_DIFFERENCES: return 2 * on - beside;
    case WEAKLY_COUPLED: return on + beside * 50 * epsilon * random;
    case GRADED_TRIDIAGONAL: return (on || beside) * random * powl(least, fabsl(1 - 2 * at));
    case ONES: return 1;
    case ZERO: return 0;
    case IDENTITY: return on;
    case DIAGONAL: return on * random;
    case NEAR_OVERFLOW: return random / least / order;
    case NEAR_UNDERFLOW: return random * least / epsilon;
    default: return random;
    }
}

/* A = H A H for a random reflection H. */
static void reflect(number *a, size_t n, clnum_type type) {
    number *v = calloc(n, sizeof *v);
    long double squares = 0;
    for (size_t i = 0; i < n; i++) {
        v[i] = number_of(random_value(type)) + (i ? 0 : 2);
        squares += creall(v[i] * conjl(v[i]));
    }
    for (size_t line = 0; line < 2 * n; line++) {
        const bool is_row = line >= n;
        number *x = is_row ? a + line - n : a + line * n, dot = 0;
        const size_t stride = is_row ? n : 1;
        for (size_t i = 0; i < n; i++)
            dot += (is_row ? v[i] : conjl(v[i])) * x[i * stride];
        for (size_t i = 0; i < n; i++)
            x[i * stride] -= 2 / squares * dot * (is_row ? conjl(v[i]) : v[i]);
    }
    free(v);
}

static void fill(number *a, kind which, clnum_type type, size_t n) {
    for (size_t j = 0; j < n; j++)
        for (size_t i = j; i < n; i++) {
            const number value = element_of(which, type, n, i, j);
            a[j + i * n] = conjl(value);
            a[i + j * n] = i == j ? creall(value) : value;
        }
    for (int turn = 0; turn < 4 && which >= CLUSTERED && which <= RANK_ONE; turn++)
        reflect(a, n, type);
}

/* A batch of Hermitian matrices, of which the device has one triangle. */
typedef struct matrices {
    const clnum_solve_desc *desc;
    guarded stored;
    number *whole;
} matrices;

static ptrdiff_t index_of(const clnum_solve_desc *desc, size_t item, size_t i, size_t j) {
    return (ptrdiff_t)(item * desc->a.batch_stride + j * desc->a.leading + i);
}

static bool is_stored(const clnum_solve_desc *desc, size_t i, size_t j) {
    return desc->triangle == CLNUM_UPPER ? i <= j : i >= j;
}

/* The second matrices are positive definite, but for the one beside ONES. With `like`, they are a copy. */
static matrices create_matrices(clnum_context *context, const clnum_solve_desc *desc, bool second,
                                const matrices *like) {
    const size_t n = desc->n;
    const matrices own = {desc,
                          guarded_create(context, desc->type, 0, index_of(desc, KINDS - 1, n - 1, n - 1)),
                          calloc(KINDS * n * n, sizeof(number))};
    for (kind item = 0; item < KINDS; item++) {
        number *a = own.whole + item * n * n;
        if (like)
            memcpy(a, like->whole + item * n * n, n * n * sizeof *a);
        else
            fill(a, second ? RANDOM : item, desc->type, n);
        for (size_t at = 0; at < n * n; at++) {
            const size_t i = at % n, j = at / n;
            if (!is_stored(desc, i, j))
                continue;
            if (second && !like)
                a[at] = a[at] / (long double)(2 * n) + (i != j ? 0 : item == ONES && i == n / 2 ? -2 : 2);
            /* The imaginary part of the diagonal does not count. */
            const cn_complex value = {creall(a[at]), i == j && item == RANDOM ? 7 : cimagl(a[at])};
            const number rounded = number_of(guarded_set(&own.stored, index_of(desc, item, i, j), value));
            a[j + i * n] = conjl(rounded);
            a[at] = i == j ? creall(rounded) : rounded;
        }
    }
    guarded_upload(&own.stored);
    return own;
}

/* Returns the matrices as they are now; only their triangles may have changed, unless `all`. */
static number *finish_matrices(matrices *own, bool all) {
    const size_t n = own->desc->n;
    number *after = calloc(KINDS * n * n, sizeof *after);
    guarded_download(&own->stored);
    for (size_t at = 0; at < KINDS * n * n; at++)
        if (all || is_stored(own->desc, at % n, at / n % n))
            after[at] =
                number_of(guarded_take(&own->stored, index_of(own->desc, at / n / n, at % n, at / n % n)));
    guarded_finish(&own->stored, "a matrix");
    return after;
}

static number dot(const number *x, const number *y, size_t n) {
    number sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += conjl(x[i]) * y[i];
    return sum;
}

/* The larger of |A Z - B Z W| / |A| and |Z^H B Z - I| in the 1-norm, over n; B may be null. Beyond a few
 * dozen columns, they are a sample. */
static long double largest_error(const number *a, const number *b, const number *z, const long double *values,
                                 size_t n) {
    number *bz = calloc(n, sizeof *bz);
    long double norm = LDBL_MIN, residual = 0, loss = 0;
    for (size_t j = 0; j < n; j += 1 + random_below(1 + n / 24)) {
        long double of_residual = 0, of_loss = 0;
        for (size_t i = 0; i < n; i++) {
            bz[i] = b ? dot(b + i * n, z + j * n, n) : z[i + j * n];
            of_residual += size_of(dot(a + i * n, z + j * n, n) - values[j] * bz[i]);
        }
        for (size_t i = 0; i < n; i++)
            of_loss += size_of(dot(z + i * n, bz, n) - (i == j));
        ck_assert(isfinite(of_residual + of_loss));
        residual = fmaxl(residual, of_residual);
        loss = fmaxl(loss, of_loss);
    }
    for (size_t j = 0; j < n; j++) {
        long double sum = 0;
        for (size_t i = 0; i < n; i++)
            sum += size_of(a[i + j * n]);
        norm = fmaxl(norm, sum);
    }
    free(bz);
    return fmaxl(residual / norm, loss) / (long double)n;
}

static void check_info(const clnum_solve_desc *desc, kind item, long double info) {
    const size_t n = desc->n;
    if (item == ONES && desc->routine == CLNUM_SYGVD)
        ck_assert_uint_eq((size_t)info, n + n / 2 + 1);
    else if (item == WITH_NAN || item == WITH_INF)
        ck_assert(info >= 1 && info <= (long double)n);
    else
        ck_assert_msg(info == 0, "order %zu, kind %d: info is %Lg", n, item, info);
}

typedef struct outcome {
    matrices a, b;
    number *z;
    long double *values, *info;
} outcome;

static long double *finish_reals(guarded *array, size_t count) {
    long double *reals = calloc(count, sizeof *reals);
    guarded_download(array);
    for (size_t i = 0; i < count; i++)
        reals[i] = guarded_take(array, (ptrdiff_t)i).re;
    guarded_finish(array, "values or info");
    return reals;
}

/* On new matrices, or those of `like`. */
static outcome run(clnum_context *context, const clnum_solve_desc *desc, const outcome *like) {
    outcome own = {.a = create_matrices(context, desc, false, like ? &like->a : nullptr),
                   .b = create_matrices(context, desc, true, like ? &like->b : nullptr)};
    guarded values = guarded_create(context, cn_types[desc->type].part, 0, (ptrdiff_t)(KINDS * desc->n) - 1),
            info = guarded_create(context, CLNUM_I32, 0, KINDS - 1);
    guarded_upload(&values);
    guarded_upload(&info);
    const clnum_solve_arrays arrays = {own.a.stored.array,
                                       desc->routine == CLNUM_SYGVD ? own.b.stored.array : (clnum_array){},
                                       .values = values.array, .info = info.array};
    clnum_plan *plan = nullptr;
    OK(clnum_solve_plan(context, desc, &plan));
    OK(clnum_solve_run(plan, &arrays, nullptr));
    own.z = finish_matrices(&own.a, !desc->values_only);
    free(finish_matrices(&own.b, false));
    own.values = finish_reals(&values, KINDS * desc->n);
    own.info = finish_reals(&info, KINDS);
    clnum_plan_release(plan);
    return own;
}

static void free_outcome(const outcome *own) {
    free(own->a.whole);
    free(own->b.whole);
    free(own->z);
    free(own->values);
    free(own->info);
}

/* With vectors, and then without in the context `other`, which must give the same values. */
static void check_kinds(clnum_context *context, clnum_context *other, clnum_solver routine, clnum_type type,
                        size_t n, const char *parameters) {
    const clnum_solve_layout layout = {n + random_below(3), (n + 2) * n + random_below(3)};
    clnum_solve_desc desc = {type,
                             routine,
                             n,
                             .triangle = one_in(2) ? CLNUM_UPPER : CLNUM_LOWER,
                             .a = layout,
                             .b = layout,
                             .batch = KINDS,
                             .options.parameters = parameters};
    const outcome full = run(context, &desc, nullptr);
    desc.values_only = true;
    const outcome bare = run(other, &desc, &full);
    for (kind item = 0; item < KINDS; item++) {
        check_info(&desc, item, full.info[item]);
        check_info(&desc, item, bare.info[item]);
        if (full.info[item] > 0)
            continue;
        const long double *values = full.values + item * n, unit = epsilon_of(type);
        const size_t at = item * n * n;
        long double error = largest_error(
            full.a.whole + at, routine == CLNUM_SYGVD ? full.b.whole + at : nullptr, full.z + at, values, n);
        const long double norm = fmaxl(LDBL_MIN, fmaxl(-values[0], values[n - 1]));
        for (size_t i = 0; i < n; i++) {
            ck_assert(values[i] >= values[i - (i > 0)] && isfinite(bare.values[item * n + i]));
            error = fmaxl(error, fabsl(bare.values[item * n + i] - values[i]) / norm / (long double)n);
        }
        ck_assert_msg(error <= MOST_RATIO * unit, "%s, order %zu, kind %d: the ratio is %Lg",
                      cn_types[type].name, n, item, error / unit);
    }
    free_outcome(&full);
    free_outcome(&bare);
}

static const clnum_type types[] = {CLNUM_CF32, CLNUM_F64, CLNUM_F32, CLNUM_CF64};

/* A long run loops over all types in each family; a short one has only the first, in the native family. */
static clnum_context *context_in(int loop) {
    return context_of(loop / (int)CN_COUNT(types));
}

static clnum_type type_in(int loop) {
    const clnum_type type = types[(size_t)loop % CN_COUNT(types)];
    return context_in(loop)->target.fp64 ? type : cn_types[type].complex_valued ? CLNUM_CF32 : CLNUM_F32;
}

START_TEST(small_matrices) {
    static const size_t orders[] = {1, 2, 3, 4, 7, 16, 23, 33, 64};
    for (size_t i = 0; i < CN_COUNT(orders); i++)
        check_kinds(context_in(_i), context_in(_i), CLNUM_SYEVD, type_in(_i), orders[i], nullptr);
}
END_TEST

/* Panels, a ragged last one, and a tree with padding. */
START_TEST(large_matrices) {
    clnum_context *context = context_in(_i);
    check_kinds(context, context, CLNUM_SYEVD, type_in(_i), 101, "block=8");
    if (!is_long_run())
        return;
    for (size_t n = 65; n < (context->target.vector_cores ? 400 : 100); n += n + random_below(n))
        check_kinds(context, context, CLNUM_SYEVD, type_in(_i), n, nullptr);
    for (size_t n = 2; n < 12; n += 1 + random_below(n))
        check_kinds(context, context, CLNUM_SYEVD, type_in(_i), n, "leaf=1 block=1");
}
END_TEST

START_TEST(generalised) {
    check_kinds(context_in(_i), context_in(_i), CLNUM_SYGVD, type_in(_i), 20, nullptr);
    if (is_long_run())
        check_kinds(context_in(_i), context_in(_i), CLNUM_SYGVD, type_in(_i), 101, nullptr);
}
END_TEST

/* With more compute units than matrices, groups share a column's pass, and work-items a root. */
START_TEST(on_a_large_gpu) {
    clnum_context *gpu = context_of(PORTABLE);
    const size_t units = gpu->target.compute_units;
    gpu->target.compute_units = 64;
    check_kinds(context_of(NATIVE), gpu, CLNUM_SYEVD, type_in(_i), 7, nullptr);
    check_kinds(context_of(NATIVE), gpu, CLNUM_SYEVD, type_in(_i), 133, "block=28");
    gpu->target.compute_units = units;
}
END_TEST

void add_tests(TCase *tests) {
    const int each = is_long_run() ? CN_COUNT(types) : 1, all = is_long_run() ? FAMILIES * each : 1;
    tcase_add_loop_test(tests, small_matrices, 0, all);
    tcase_add_loop_test(tests, large_matrices, 0, all);
    tcase_add_loop_test(tests, generalised, 0, all);
    tcase_add_loop_test(tests, on_a_large_gpu, 0, each);
}
