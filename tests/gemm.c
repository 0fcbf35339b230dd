/* Matrix products against a loop in long double. */
#include "runtime/plan.h"
#include "support.h"

typedef struct product {
    clnum_gemm_desc desc;
    clnum_scalar alpha, beta;
} product;

static ptrdiff_t index_of(const clnum_layout *layout, size_t item, size_t row, size_t column) {
    return (ptrdiff_t)item * layout->batch_stride + (ptrdiff_t)row * layout->row_stride +
           (ptrdiff_t)column * layout->column_stride;
}

/* A matrix that must not be read stays NaN, as its gaps do. */
static guarded make_matrix(clnum_context *context, const clnum_gemm_desc *desc, const clnum_layout *layout,
                           size_t rows, size_t columns, bool is_read) {
    guarded matrix = guarded_create(context, desc->type, 0, index_of(layout, desc->batch - 1, rows, columns));
    for (size_t i = 0; is_read && i < desc->batch * rows * columns; i++)
        guarded_set(&matrix, index_of(layout, i / rows / columns, i % rows, i / rows % columns),
                    random_value(desc->type));
    guarded_upload(&matrix);
    return matrix;
}

static cn_complex entry(const guarded *matrix, const clnum_layout *layout, size_t item, size_t row,
                        size_t column) {
    const cn_complex value = guarded_get(matrix, index_of(layout, item, row, column));
    return layout->conjugate ? cn_conjugate(value) : value;
}

static void check_product(clnum_context *context, product job) {
    const clnum_gemm_desc *desc = &job.desc;
    const bool complex_valued = cn_types[desc->type].complex_valued;
    const cn_complex alpha = {job.alpha.real, complex_valued ? job.alpha.imaginary : 0},
                     beta = {job.beta.real, complex_valued ? job.beta.imaginary : 0};
    guarded a = make_matrix(context, desc, &desc->a, desc->m, desc->k, alpha.re != 0),
            b = make_matrix(context, desc, &desc->b, desc->k, desc->n, alpha.re != 0),
            c = make_matrix(context, desc, &desc->c, desc->m, desc->n, beta.re != 0);
    clnum_plan *plan;
    OK(clnum_gemm_plan(context, desc, &plan));
    OK(clnum_gemm_run(plan, job.alpha, a.array, b.array, job.beta, c.array, NULL));
    guarded_download(&c);
    for (size_t i = 0; i < desc->batch * desc->m * desc->n; i++) {
        const size_t item = i / desc->m / desc->n, row = i % desc->m, column = i / desc->m % desc->n;
        cn_complex sum = {0, 0};
        if (beta.re != 0)
            sum = cn_complex_product(beta, entry(&c, &desc->c, item, row, column));
        long double magnitude = hypotl(sum.re, sum.im);
        for (size_t l = 0; l < desc->k && alpha.re != 0; l++) {
            const cn_complex term =
                cn_complex_product(alpha, cn_complex_product(entry(&a, &desc->a, item, row, l),
                                                             entry(&b, &desc->b, item, l, column)));
            sum = (cn_complex){sum.re + term.re, sum.im + term.im};
            magnitude += sqrtl(term.re * term.re + term.im * term.im);
        }
        const long double miss =
            distance_between(sum, guarded_take(&c, index_of(&desc->c, item, row, column)));
        const clnum_type computed = cn_compute_type(desc->type);
        const long double summing = (double)(desc->k + 8) * (1 + complex_valued) *
                                    cn_unit_roundoff(computed) * magnitude,
                          storing = cn_unit_roundoff(desc->type) *
                                    (fabsl(sum.re) + summing + cn_least_normal(desc->type));
        if (!(miss <= summing + (computed == desc->type ? 0 : storing)))
            ck_abort_msg("%s %zux%zux%zu batch %zu: element (%zu, %zu) of %zu is off by %Lg\n%s",
                         cn_types[desc->type].name, desc->m, desc->n, desc->k, desc->batch, row, column, item,
                         miss, clnum_plan_description(plan));
    }
    clnum_plan_release(plan);
    guarded_download(&a);
    guarded_download(&b);
    guarded_finish(&a, "a");
    guarded_finish(&b, "b");
    guarded_finish(&c, "c");
}

static clnum_layout random_layout(size_t rows, size_t columns, bool by_rows) {
    const size_t line = cn_max(1, by_rows ? columns : rows);
    const ptrdiff_t leading = (ptrdiff_t)(one_in(2) ? cn_round_up(line, 4) : line + random_below(4));
    clnum_layout layout = by_rows ? clnum_row_major(leading) : clnum_column_major(leading);
    layout.batch_stride = leading * (ptrdiff_t)(by_rows ? rows : columns);
    return layout;
}

static size_t random_size(size_t bound) {
    return one_in(30) ? 0 : one_in(4) ? cn_round_up(1 + random_below(bound), 32) : 1 + random_below(bound);
}

/* Each combination of type, orientation and size class is a kernel to compile, so shapes vary within a few.
 */
START_TEST(random_shapes) {
    static const clnum_scalar factors[] = {{0, 0}, {1, 0}, {1, 0}, {-1.5, 0.25}};
    const char *given = getenv("TEST_COUNT");
    const size_t kinds = given ? strtoul(given, NULL, 10) : 4;
    for (size_t kind = !given && _i == NVIDIA; kind < kinds; kind += given || _i == NATIVE ? 1 : 2) {
        const size_t flags = random_below(16), bound = kind % 8 < 4 ? 70 : 200;
        for (int i = 0; i < 8; i++) {
            product job = {{(clnum_type)(CLNUM_F32 + kind % 4), 33 + random_below(bound), random_size(bound),
                            random_size(bound), .batch = 1 + random_below(2)},
                           RANDOM_OF(factors),
                           RANDOM_OF(factors)};
            clnum_gemm_desc *desc = &job.desc;
            desc->a = random_layout(desc->m, desc->k, flags & 1);
            desc->b = random_layout(desc->k, desc->n, flags & 2);
            desc->c = random_layout(desc->m, desc->n, one_in(4));
            desc->a.conjugate = flags & 4;
            desc->b.conjugate = flags & 8;
            desc->b.batch_stride *= !one_in(4);
            check_product(context_of(_i), job);
        }
    }
}
END_TEST

START_TEST(inputs_that_other_libraries_get_wrong) {
    const clnum_scalar one = {1, 0};
    for (size_t n = 7; n <= 15; n += 4)
        check_product(context_of(_i), (product){{CLNUM_F32, n, n, n, clnum_row_major(17),
                                                 clnum_column_major(19), clnum_column_major(21), .batch = 1},
                                                one,
                                                one});
    check_product(context_of(_i), (product){{CLNUM_F32,
                                             1,
                                             1,
                                             40,
                                             {2560, 1, 40, false},
                                             {1, 160, 160, false},
                                             {1, 261, 1, false},
                                             .batch = 261},
                                            one,
                                            one});
    check_product(context_of(_i),
                  (product){{CLNUM_F32, 9, 9, 0, .c = clnum_column_major(9), .batch = 1}, one, {2, 0}});
    check_problem(context_of(_i), "gemm:f64:256x256x96");
}
END_TEST

START_TEST(one_row_or_column_is_a_product_with_a_vector) {
    for (size_t flags = 0; flags < 12; flags++) {
        const size_t m = flags % 3 == 0 ? 70 : 1, n = flags % 3 == 1 ? 70 : 1, k = one_in(2) ? 3 : 5000;
        product job = {{is_long_run() && one_in(2) ? CLNUM_F64 : CLNUM_CF32, m, n, k,
                        random_layout(m, k, flags & 4), random_layout(k, n, flags & 2),
                        random_layout(m, n, one_in(2)), .batch = 1},
                       {one_in(6) ? 0 : -1.5, 0},
                       {(double)(flags % 2), 0}};
        (n > 1 || flags == 5 ? &job.desc.b : &job.desc.a)->conjugate = one_in(2);
        check_product(context_of(_i), job);
        clnum_plan *plan;
        OK(clnum_gemm_plan(context_of(_i), &job.desc, &plan));
        ck_assert_str_eq(plan->schedule.steps[0].source.kernel, "gemv");
        ck_assert_ptr_nonnull(strstr(cn_text_string(&plan->schedule.problem), "gemm:")); /* for the tuner */
        clnum_plan_release(plan);
    }
}
END_TEST

START_TEST(slices_and_small_batches) {
    check_product(context_of(_i),
                  (product){{CLNUM_F32, 20, 9, 700, clnum_column_major(20), clnum_column_major(701),
                             clnum_column_major(21), .batch = 1, .options.parameters = "slices=19"},
                            {2, 0},
                            {-1, 0}});
    check_problem(context_of(_i), "gemm:cf64:23x5x13:batch=77:op=CN");
}
END_TEST

/* Each orientation is a kernel, for aligned and odd layouts alike. */
START_TEST(sixteen_bit_types_sum_in_float) {
    static const clnum_scalar factors[] = {{0, 0}, {1, 0}, {1, 0}, {-1.5, 0}};
    const bool all = is_long_run() || context_of(NATIVE)->target.inline_ptx;
    for (size_t flags = all ? 0 : 1; flags < (all ? 4U : 3U - (_i == PORTABLE)); flags++)
        for (int i = 0; i < (all ? 12 : 4); i++) {
            const size_t unit = i % 2 ? 8 : 1;
            product job = {{flags % 3 == 1 ? CLNUM_F16 : CLNUM_BF16,
                            cn_round_up(200 + random_below(100), unit),
                            cn_round_up(100 + random_below(50), unit),
                            cn_round_up(i == 2 ? 300 : random_size(150), unit), .batch = 1 + random_below(2),
                            .options.parameters = i == 2 && flags == 1 ? "slices=3" : "slices=1"},
                           i < 4 ? clnum_real(-1.5) : RANDOM_OF(factors),
                           factors[i / 2 % 4]};
            clnum_gemm_desc *desc = &job.desc;
            if (!all && _i == PORTABLE) /* larger tiles take long to compile */
                desc->options.parameters = "tile_m=32 tile_n=32 tile_k=16 each_m=4 each_n=4 slices=1";
            desc->a = random_layout(desc->m, desc->k, flags & 1);
            desc->b = random_layout(desc->k, desc->n, flags & 2);
            desc->c = random_layout(desc->m, desc->n, false);
            if (unit > 1) {
                desc->a = (clnum_layout){flags & 1 ? 304 : 1, flags & 1 ? 1 : 304, .batch_stride = 304 * 304};
                desc->b = (clnum_layout){flags & 2 ? 304 : 1, flags & 2 ? 1 : 304, .batch_stride = 304 * 304};
                desc->c = (clnum_layout){1, 304, .batch_stride = 304 * 304};
            }
            desc->b.batch_stride *= !one_in(4);
            check_product(context_of(_i), job);
        }
    if (all || _i == PORTABLE)
        check_problem(context_of(_i), "gemm:bf16:23x5x13:batch=77");
    if (all || _i == NVIDIA)
        check_problem(context_of(_i), "gemm:f16:256x128x60:op=TN:once");
}
END_TEST

START_TEST(sixteen_bit_types_are_only_for_general_products) {
    clnum_context *context = context_of(NATIVE);
    cl_mem buffer;
    OK(clnum_buffer_create(context, 64, nullptr, &buffer));
    const clnum_matrix a = clnum_matrix_of(buffer, 0, 2, 2, 2), c = clnum_matrix_of(buffer, 8, 2, 2, 2);
    REFUSED(clnum_gemm(context, CLNUM_F16, clnum_real(1), a,
                       clnum_structured(a, CLNUM_SYMMETRIC, CLNUM_LOWER), clnum_real(0), c, nullptr),
            CLNUM_ERROR_ARGUMENT, "b: a factor of type f16 must be general");
    REFUSED(clnum_copy_matrix(context, CLNUM_BF16, clnum_real(1), a, c, nullptr), CLNUM_ERROR_ARGUMENT,
            "not bf16");
    clnum_buffer_release(buffer);
    check_problem(context, "gemm:f16:90x1x70:once");
    /* Planning then holds an indexed batch against the reference. */
    const bool verifies = context->verifies;
    clnum_plan *plan;
    context->verifies = true;
    OK(clnum_gemm_plan(context, &(clnum_gemm_desc){CLNUM_F16, 70, 9, 300, .batch = 3, .indexed = true},
                       &plan));
    context->verifies = verifies;
    clnum_plan_release(plan);
    check_problem(context, "gemm:bf16:4200x4100x3");
}
END_TEST

START_TEST(decaying_and_graded_data) {
    cn_problem problem;
    OK(cn_problem_parse("gemm:f64:5000x3x4:data=decay", &problem));
    for (size_t i = 0; i < 5000; i += 7)
        ck_assert_double_eq_tol((double)cn_data_element(&problem.arrays[0], (ptrdiff_t)i + 2 * 5000).re,
                                exp(-pow(((double)i - 2) / 150, 2)),
                                1e-6 * exp(-pow(((double)i - 2) / 150, 2)) + 0x1p-1073);
    OK(cn_problem_parse("gemm:f64:5000x3x4:data=graded", &problem));
    double mean = 0, square = 0;
    for (ptrdiff_t i = 0; i < 20000; i++) {
        const double logarithm = (double)logl(fabsl(cn_data_element(&problem.arrays[0], i).re));
        mean += logarithm / 20000;
        square += logarithm * logarithm / 20000;
    }
    /* The logarithm of a uniform number has a mean of -1 and a variance of 1. */
    ck_assert_double_eq_tol(mean, -1, 0.05);
    ck_assert_double_eq_tol(square - mean * mean, 2, 0.1);
    check_problem(context_of(NATIVE), "gemm:f32:2000x40x30:data=decay");
    check_problem(context_of(NATIVE), "gemm:f64:50x40x30:data=graded");
}
END_TEST

START_TEST(bad_descriptors_are_refused_with_the_cause) {
    clnum_context *context = context_of(NATIVE);
    clnum_plan *plan;
    REFUSED(clnum_gemm_plan(context, &(clnum_gemm_desc){CLNUM_I32, .m = 1}, &plan), CLNUM_ERROR_ARGUMENT,
            "type");
    REFUSED(
        clnum_gemm_plan(context, &(clnum_gemm_desc){CLNUM_F32, 8, 8, 8, .c = clnum_column_major(7)}, &plan),
        CLNUM_ERROR_ARGUMENT, "c: ");
    REFUSED(clnum_gemm_plan(context,
                            &(clnum_gemm_desc){CLNUM_F32, 8, 8, 8, .c = clnum_column_major(8), .batch = 2},
                            &plan),
            CLNUM_ERROR_ARGUMENT, "overlap");
    REFUSED(clnum_gemm_plan(context, &(clnum_gemm_desc){CLNUM_F32, 1UL << 40, 1, .k = 1UL << 40}, &plan),
            CLNUM_ERROR_ARGUMENT, "overflows");
    ck_assert_ptr_null(plan);
}
END_TEST

START_TEST(host_arrays) {
    const double a[] = {1, 2, 3, 4}, b[] = {5, 6};
    double c[] = {1, 1};
    clnum_plan *plan;
    OK(clnum_gemm_plan(context_of(NATIVE), &(clnum_gemm_desc){CLNUM_F64, 2, 1, .k = 2}, &plan));
    OK(clnum_gemm_run_host(plan, clnum_real(2), a, b, clnum_real(-1), c));
    REFUSED(clnum_run_host(plan, a, c), CLNUM_ERROR_ARGUMENT, "another function");
    clnum_plan_release(plan);
    ck_assert(c[0] == 45 && c[1] == 67);
}
END_TEST

void add_tests(TCase *tests) {
    ADD_FOR_FAMILIES(tests, random_shapes);
    ADD_FOR_FAMILIES(tests, inputs_that_other_libraries_get_wrong);
    tcase_add_loop_test(tests, one_row_or_column_is_a_product_with_a_vector, NATIVE, PORTABLE + 1);
    ADD_FOR_FAMILIES(tests, slices_and_small_batches);
    ADD_FOR_FAMILIES(tests, sixteen_bit_types_sum_in_float);
    tcase_add_test(tests, sixteen_bit_types_are_only_for_general_products);
    tcase_add_test(tests, decaying_and_graded_data);
    tcase_add_test(tests, bad_descriptors_are_refused_with_the_cause);
    tcase_add_test(tests, host_arrays);
}
