/* The one-call routines against their references, with all that must not be read set to NaN. */
#include "blas_case.h"

#include <float.h>

static void scramble(cn_blas_job *job, bool any_order) {
    static const ptrdiff_t increments[] = {1, 1, 1, 2, -1, -3};
    for (size_t i = 0; i < job->count; i++) {
        clnum_matrix *matrix = &job->views[i].matrix;
        job->views[i].increment = job->views[i].is_vector ? RANDOM_OF(increments) : 0;
        matrix->leading += random_below(3);
        if (matrix->structure != CLNUM_GENERAL && one_in(2)) {
            matrix->triangle = !matrix->triangle;
            matrix->above = matrix->below = matrix->above + matrix->below;
        }
        if (matrix->structure == CLNUM_TRIANGULAR && one_in(2))
            matrix->structure = CLNUM_UNIT_TRIANGULAR;
        if (!job->views[i].is_vector && any_order && one_in(3)) {
            matrix->by_rows = !matrix->by_rows;
            matrix->leading += matrix->rows + matrix->columns;
        }
    }
    if ((job->operation == CN_DO_TRMM || job->operation == CN_DO_TRSM || job->operation == CN_DO_GEMM) &&
        any_order && one_in(2)) {
        const cn_view a = job->views[0];
        job->side = job->count == 2;
        job->views[0] = job->side ? a : job->views[1];
        job->views[1] = job->side ? job->views[1] : a;
        for (size_t i = 0; i < job->count; i++)
            job->views[i].matrix = clnum_transposed(job->views[i].matrix);
    }
}

static size_t random_size(size_t bound) {
    return one_in(25) ? 0 : 1 + random_below(one_in(3) ? 10 : bound);
}

static void check_routine(clnum_context *context, const cn_named_routine *routine, clnum_type type,
                          bool any_order) {
    static const clnum_scalar factors[] = {{0, 0}, {1, 0}, {0.75, 0}, {-1.5, 0.25}, {0.5, -2}};
    const size_t bound = routine->operation < CN_DO_GEMV   ? 40000
                         : routine->operation < CN_DO_GEMM ? 400
                                                           : 100;
    char transposes[] = "nn";
    if (strchr(routine->arguments, 'T') && (any_order || routine->operation < CN_DO_GEMM))
        transposes[0] = "ntc"[random_below(3)];
    if (any_order)
        transposes[1] = "ntc"[random_below(3)];
    const size_t sizes[] = {random_size(bound), random_size(bound), random_size(bound)};
    cn_blas_job job = cn_routine_job(routine, type, sizes, random_size(bound) / 2, transposes);
    job.alpha = strchr(routine->arguments, 'a') ? RANDOM_OF(factors) : job.alpha;
    job.beta = RANDOM_OF(factors);
    job.rotm[0] = (double)random_below(4) - 2;
    scramble(&job, any_order);
    check_job(context, routine, job, false);
    /* The reference never multiplies by a factor of zero, but scal and rot do. */
    if (job.operation >= CN_DO_GEMV ||
        (!cn_job_has_result(&job) && job.alpha.real != 0 && job.beta.real != 0))
        check_job(context, routine, job, true);
}

/* Each type and orientation is a kernel to compile, so by default a family takes only some. $TEST_COUNT asks
 * for all. */
START_TEST(every_routine_on_random_arguments) {
    static const unsigned types[FAMILIES] = {1 << CLNUM_F32 | 1 << CLNUM_CF64, 1 << CLNUM_CF32,
                                             1 << CLNUM_F64};
    const char *given = getenv("TEST_COUNT");
    const long count = given ? strtol(given, NULL, 10) : 8;
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++)
        for (const cn_named_routine *routine = cn_named_routines;
             routine->name && (given || types[_i] >> type & 1); routine++) {
            const bool level3 = routine->operation >= CN_DO_GEMM && routine->operation < CN_DO_COPY_MATRIX;
            if ((routine->operation == CN_DO_WIDE_DOT && type != CLNUM_F32) ||
                (!given && _i == NVIDIA && routine->operation < CN_DO_GEMM &&
                 routine->operation != CN_DO_NRM2 && routine->operation != CN_DO_TRSV))
                continue;
            for (long i = 0; i < (level3 && _i != NATIVE && !given ? 2 : count); i++)
                check_routine(context_of(_i), routine, type,
                              given || !level3 || (_i == NATIVE && type == CLNUM_F32));
        }
}
END_TEST

START_TEST(slices_and_panels) {
    check_problem(context_of(_i), "gemv:f32:5x300000");
    check_problem(context_of(_i), "gemv:f32:300000x3:op=T");
    check_problem(context_of(_i), "tbsv:f32:20000:band=2");
    if (_i == NATIVE)
        check_problem(context_of(_i), "symm:f32:4200x5");
}
END_TEST

typedef clnum_status reduction(clnum_context *, clnum_type, clnum_vector, clnum_array, const clnum_events *);

/* The buffer has exactly the needed length. */
static long double reduced(int family, reduction *routine, clnum_type type, const double *values, size_t n) {
    clnum_context *context = context_of(family);
    unsigned char bytes[64] = {0};
    for (size_t i = 0; i < n; i++)
        cn_element_store(type, (cn_complex){values[i], 0}, bytes + (n - 1 - i) * 2 * cn_types[type].bytes);
    cl_mem x, result;
    OK(clnum_buffer_create(context, n ? (2 * n - 1) * cn_types[type].bytes : 0, bytes, &x));
    OK(clnum_buffer_create(context, 8, &(cl_long){-1}, &result));
    OK(routine(context, type, (clnum_vector){x, 0, n, -2}, clnum_at(result, 0), NULL));
    OK(clnum_buffer_read(context, result, 0, 8, bytes));
    clnum_buffer_release(x);
    clnum_buffer_release(result);
    return cn_element_value(routine == clnum_iamax ? CLNUM_U64 : type, bytes).re;
}

START_TEST(ties_and_extremes) {
    ck_assert(reduced(_i, clnum_iamax, CLNUM_F32, (double[]){5, 1, -5}, 3) == 0);
    ck_assert(reduced(_i, clnum_iamax, CLNUM_F32, (double[]){0, 0, 0}, 3) == 0);
    ck_assert(reduced(_i, clnum_iamax, CLNUM_F32, (double[]){1, NAN, 2}, 3) == 2);
    ck_assert(reduced(_i, clnum_iamax, CLNUM_F32, NULL, 0) == 0);
    static const double scales[] = {FLT_MAX / 8, FLT_MIN,     0x1p-149, 0x1p39,
                                    0x1p-65,     DBL_MAX / 8, DBL_MIN,  0x1p-1074};
    for (size_t i = 0; i < CN_COUNT(scales); i++) {
        const long double norm = reduced(_i, clnum_nrm2, i < 5 ? CLNUM_F32 : CLNUM_F64,
                                         (double[]){4 * scales[i], 0, -3 * scales[i]}, 3);
        ck_assert_ldouble_eq_tol(norm / scales[i], 5, 1e-6);
    }
    ck_assert(isnan(reduced(_i, clnum_nrm2, CLNUM_F32, (double[]){1e30, NAN}, 2)));
    ck_assert(isinf(reduced(_i, clnum_nrm2, CLNUM_F32, (double[]){INFINITY, 1}, 2)));
}
END_TEST

START_TEST(bad_arguments_are_named_and_submatrices_are_legal) {
    clnum_context *context = context_of(NATIVE);
    float values[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    cl_mem buffer;
    OK(clnum_buffer_create(context, sizeof values, values, &buffer));
    const clnum_matrix top = clnum_matrix_of(buffer, 0, 2, 2, 4),
                       bottom = clnum_matrix_of(buffer, 2, 2, 2, 4);
    const clnum_scalar one = {1, 0}, zero = {0, 0};
    REFUSED(clnum_gemm(context, CLNUM_F32, one, top, clnum_matrix_of(buffer, 0, 2, 2, 1), zero, bottom, NULL),
            CLNUM_ERROR_ARGUMENT, "b: the leading dimension");
    REFUSED(clnum_gemm(context, CLNUM_F32, one, top, top, zero, clnum_matrix_of(buffer, 3, 2, 2, 4), NULL),
            CLNUM_ERROR_ARGUMENT, "c: the buffer is too short");
    REFUSED(clnum_gemm(context, CLNUM_F32, one, top, top, zero, clnum_matrix_of(buffer, 1, 2, 2, 4), NULL),
            CLNUM_ERROR_ARGUMENT, "c overlaps a");
    REFUSED(clnum_trsm(context, CLNUM_F32, CLNUM_LEFT, one, top, bottom, NULL), CLNUM_ERROR_ARGUMENT,
            "must be triangular");
    REFUSED(clnum_gemv(context, CLNUM_F32, one, top, clnum_vector_of(buffer, 3), zero,
                       clnum_vector_of(buffer, 2), NULL),
            CLNUM_ERROR_ARGUMENT, "x: the length");
    REFUSED(clnum_scal(context, CLNUM_F32, zero, (clnum_vector){buffer, 0, 2, 0}, NULL), CLNUM_ERROR_ARGUMENT,
            "x: its strides");
    OK(clnum_gemm(context, CLNUM_F32, one, top, top, zero, bottom, NULL));
    OK(clnum_buffer_read(context, buffer, 0, sizeof values, values));
    clnum_buffer_release(buffer);
    static const float expected[] = {1, 2, 11, 14, 5, 6, 35, 46};
    for (size_t i = 0; i < CN_COUNT(values); i++)
        ck_assert_float_eq(values[i], expected[i]);
}
END_TEST

START_TEST(rotations_annihilate) {
    for (int i = 0; i < 200; i++) {
        const clnum_type type = i % 2 ? CLNUM_CF64 : CLNUM_F64;
        const cn_complex x = random_value(type), y = random_value(type);
        clnum_scalar a = {(double)x.re, (double)x.im}, b = {(double)y.re, (double)y.im}, s;
        double c;
        clnum_rotg(type, &a, &b, &c, &s);
        const cn_complex rest = cn_complex_product((cn_complex){s.real, -s.imaginary}, x);
        ck_assert_ldouble_le(distance_between(rest, (cn_complex){c * y.re, c * y.im}), 1e-15);
        ck_assert_double_eq_tol(hypot(a.real, a.imaginary),
                                (double)hypotl(hypotl(x.re, x.im), hypotl(y.re, y.im)), 1e-15);

        const double weights[2] = {ldexp(1.5, (int)random_below(80) - 40),
                                   ldexp(1.25, (int)random_below(80) - 40)};
        double d1 = weights[0], d2 = weights[1], x1 = (double)x.re, h[5] = {0, 1, -1, 1, 1};
        clnum_rotmg(&d1, &d2, &x1, (double)y.re, h);
        ck_assert_ldouble_le(fabsl(h[2] * x.re + h[4] * y.re), 1e-15 * fabsl(h[4] * y.re));
        ck_assert_ldouble_eq_tol(d1 * x1 * x1 / (weights[0] * x.re * x.re + weights[1] * y.re * y.re), 1,
                                 1e-14);
    }
}
END_TEST

void add_tests(TCase *tests) {
    ADD_FOR_FAMILIES(tests, every_routine_on_random_arguments);
    tcase_add_loop_test(tests, slices_and_panels, NATIVE, PORTABLE + 1);
    tcase_add_loop_test(tests, ties_and_extremes, NATIVE, PORTABLE + 1);
    tcase_add_test(tests, bad_arguments_are_named_and_submatrices_are_legal);
    tcase_add_test(tests, rotations_annihilate);
}
