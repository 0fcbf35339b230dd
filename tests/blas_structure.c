/* What a structure leaves out is never multiplied, and costs nothing. */
#include "blas_case.h"

/* Each type is more kernels to compile, so by default a family takes one. */
static bool is_tested(int family, clnum_type type) {
    static const clnum_type types[FAMILIES] = {CLNUM_F64, CLNUM_CF32, CLNUM_F64};
    return is_long_run() || type == types[family];
}

static cn_view view_of(size_t rows, size_t columns, clnum_structure structure, clnum_storage storage,
                       size_t width) {
    clnum_matrix matrix =
        clnum_structured(clnum_matrix_of(nullptr, 0, rows, columns, rows + columns + 2 * width), structure,
                         one_in(2) ? CLNUM_LOWER : CLNUM_UPPER);
    matrix.storage = storage;
    matrix.below = width;
    matrix.above = structure == CLNUM_GENERAL ? random_below(width + 1) : width;
    const bool expanded = structure != CLNUM_GENERAL || storage != CLNUM_FULL;
    if (expanded || is_long_run()) {
        matrix.by_rows = one_in(2);
        matrix.conjugate = one_in(2);
    }
    return (cn_view){.matrix = matrix};
}

/* Diagonal, narrow and wide bands; triangles and mirrored matrices in every storage. */
static cn_view random_structure(size_t rows, size_t columns) {
    static const size_t widths[] = {0, 1, 5, 17, 40};
    const clnum_structure structure = rows == columns ? (clnum_structure)random_below(5) : CLNUM_GENERAL;
    return view_of(rows, columns, structure,
                   structure == CLNUM_GENERAL ? CLNUM_BANDED : (clnum_storage)random_below(3),
                   RANDOM_OF(widths));
}

static cn_view plain(size_t rows, size_t columns) {
    return view_of(rows, columns, CLNUM_GENERAL, CLNUM_FULL, 0);
}

static void check_product(int family, clnum_type type, cn_view a, cn_view b) {
    static const clnum_scalar factors[] = {{1, 0}, {-0.75, 0}, {1.5, -0.5}, {0, 0}};
    const size_t m = a.matrix.rows, n = b.matrix.columns;
    const bool any_output = m == n && is_long_run();
    cn_view c = view_of(m, n, any_output ? (clnum_structure)random_below(4) : CLNUM_GENERAL, CLNUM_FULL, 0);
    c.matrix.conjugate = false;
    cn_blas_job job = {CN_DO_GEMM,         type,       factors[random_below(3)],
                       RANDOM_OF(factors), .count = 3, .views = {a, b, c}};
    if (c.matrix.structure == CLNUM_HERMITIAN)
        job.beta.imaginary = 0;
    check_job(context_of(family), cn_find_routine("gemm"), job, true);
}

START_TEST(products_with_either_factor_structured) {
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++)
        for (int i = 0; is_tested(_i, type) && i < (is_long_run() ? 36 : 18); i++) {
            const size_t k = 66 + random_below(6), m = k - one_in(4), n = k + one_in(4);
            const cn_view a = i % 3 == 2 ? plain(m, k) : random_structure(m, k);
            check_product(_i, type, a, i % 3 == 1 ? plain(k, n) : random_structure(k, n));
        }
}
END_TEST

/* Each is a program of its own, and PoCL's compiler has crashed on single ones. */
START_TEST(every_form_of_the_other_factor) {
    for (unsigned form = 0; form < 16; form++) {
        const bool right = form & 1;
        cn_blas_job job = {CN_DO_GEMM, (clnum_type)_i, {1, 0}, {2, 0}, .count = 3};
        for (size_t i = 0; i < job.count; i++)
            job.views[i].matrix = clnum_matrix_of(nullptr, 0, 40, 40, 40);
        job.views[right].matrix.structure = CLNUM_UNIT_TRIANGULAR;
        job.views[!right].matrix.by_rows = form & 2;
        job.views[!right].matrix.conjugate = form & 4;
        job.views[2].matrix.structure = form & 8 ? CLNUM_HERMITIAN : CLNUM_GENERAL;
        check_job(context_of(NATIVE), cn_find_routine("gemm"), job, true);
    }
}
END_TEST

START_TEST(wide_bands_in_several_panels) {
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++)
        if (is_tested(_i, type)) {
            check_product(_i, type, view_of(600, 700, CLNUM_GENERAL, CLNUM_BANDED, 20), plain(700, 3));
            check_product(_i, type, view_of(20, 700, CLNUM_GENERAL, CLNUM_BANDED, 20), plain(700, 3));
            check_product(_i, type, view_of(530, 530, CLNUM_HERMITIAN, CLNUM_BANDED, 30), plain(530, 1));
            if (is_long_run())
                check_product(_i, type, view_of(300, 300, CLNUM_TRIANGULAR, CLNUM_BANDED, 20),
                              view_of(300, 300, CLNUM_SYMMETRIC, CLNUM_BANDED, 25));
        }
}
END_TEST

static void check_triangle(int family, clnum_type type, const char *name, size_t order, size_t columns,
                           size_t width) {
    const cn_named_routine *routine = cn_find_routine(name);
    for (int form = 0; form < 4; form++) {
        cn_blas_job job =
            cn_routine_job(routine, type, (size_t[]){order, columns, 0}, width, form % 2 ? "cn" : "nn");
        job.views[0].matrix.structure = form / 2 ? CLNUM_UNIT_TRIANGULAR : CLNUM_TRIANGULAR;
        check_job(context_of(family), routine, job, true);
    }
}

START_TEST(triangular_products_and_banded_solves) {
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++)
        if (is_tested(_i, type)) {
            check_triangle(_i, type, "trmm", 70, 69, 0);
            for (size_t width = 0; width < 100; width = 8 * width + 1)
                check_triangle(_i, type, "tbsv", 300, 1, width);
            check_triangle(_i, type, "tpsv", 270, 1, 0);
            if (is_long_run())
                check_triangle(_i, type, "trmm", 300, 40, 0);
        }
}
END_TEST

/* Too large for one launch. With fewer compute units, the tiles are larger. */
START_TEST(mirrored_matrices_in_tiles) {
    static const clnum_scalar factors[] = {{1, 0}, {-0.75, 0}, {1.5, -0.5}, {0, 0}};
    clnum_context *context = context_of(_i);
    const size_t units = context->target.compute_units;
    for (clnum_type type = CLNUM_F32; type <= CLNUM_CF64; type++)
        for (unsigned form = 0; is_tested(_i, type) && form < 16; form++) {
            const size_t n = form % 5 ? 513 + random_below(260) : 640;
            const cn_named_routine *routine = cn_find_routine(form & 1 ? "spmv" : "symv");
            cn_blas_job job = cn_routine_job(routine, type, (size_t[]){n, n, 0}, 0, "nn");
            clnum_matrix *a = &job.views[0].matrix;
            a->structure = form & 2 ? CLNUM_HERMITIAN : CLNUM_SYMMETRIC;
            a->triangle = form & 4 ? CLNUM_UPPER : CLNUM_LOWER;
            a->by_rows = form & 8;
            a->conjugate = one_in(2);
            job.views[1].increment = one_in(2) ? 1 : -2;
            job.views[2].increment = one_in(2) ? 1 : -3;
            job.alpha = factors[form == 3 ? 3 : random_below(3)];
            job.beta = RANDOM_OF(factors);
            context->target.compute_units = (size_t[]){1, 20, 200}[form % 3];
            check_job(context, routine, job, false);
            check_job(context, routine, job, true);
        }
    context->target.compute_units = units;
}
END_TEST

/* A lower triangle of ones, times ones with an Inf among them: large enough for the bf16 matrix units, and
 * with so little room for their packed copies that the product is halved. */
START_TEST(a_large_triangle_of_floats) {
    clnum_context *context = context_of(NVIDIA);
    const size_t n = context->device->type & CL_DEVICE_TYPE_CPU ? 400 : 2600, count = n * n,
                 at = n * 200 + n * 2 / 3, largest_buffer = context->target.max_buffer_bytes;
    guarded data[3];
    clnum_matrix matrices[3];
    for (size_t which = 0; which < 3; which++) {
        data[which] = guarded_create(context, CLNUM_F32, 0, (ptrdiff_t)count);
        for (size_t i = 0; i < count; i++)
            guarded_set(&data[which], (ptrdiff_t)i, (cn_complex){which == 1 && i == at ? INFINITY : 1, 0});
        guarded_upload(&data[which]);
        matrices[which] = clnum_matrix_of(data[which].array.buffer, data[which].array.offset, n, n, n);
    }
    context->target.max_buffer_bytes = 3 * count * sizeof(float);
    const clnum_status status = clnum_gemm(context, CLNUM_F32, clnum_real(1),
                                           clnum_structured(matrices[0], CLNUM_TRIANGULAR, CLNUM_LOWER),
                                           matrices[1], clnum_real(2), matrices[2], nullptr);
    context->target.max_buffer_bytes = largest_buffer;
    OK(status);
    for (size_t which = 0; which < 3; which++) {
        guarded_download(&data[which]);
        for (size_t i = 0; which == 2 && i < count; i++)
            if (guarded_take(&data[2], (ptrdiff_t)i).re !=
                (i / n == at / n && i >= at ? INFINITY : (long double)(i % n + 3)))
                ck_abort_msg("element %zu is %Lg", i, guarded_get(&data[2], (ptrdiff_t)i).re);
        guarded_finish(&data[which], "gemm");
    }
}
END_TEST

/* A band of ones, times two columns of ones with a NaN among them. */
START_TEST(a_long_band_takes_no_more_than_its_share) {
    enum { ORDER = 50000, AT = 31000, MOST_DIAGONALS = 21 };
    static double ones[ORDER * MOST_DIAGONALS], result[2 * ORDER];
    const size_t half = _i ? MOST_DIAGONALS / 2 : 1;
    for (size_t i = 0; i < CN_COUNT(ones); i++)
        ones[i] = 1;
    clnum_context *context = new_context((clnum_context_desc){.no_disk_cache = true});
    cl_mem a, b, c;
    OK(clnum_buffer_create(context, sizeof ones, ones, &a));
    ones[AT] = NAN;
    OK(clnum_buffer_create(context, sizeof result, ones, &b));
    OK(clnum_buffer_create(context, sizeof result, nullptr, &c));
    clnum_matrix band = clnum_matrix_of(a, 0, ORDER, ORDER, 2 * half + 1);
    band.storage = CLNUM_BANDED;
    band.below = band.above = half;
    OK(clnum_gemm(context, CLNUM_F64, clnum_real(1), band, clnum_matrix_of(b, 0, ORDER, 2, ORDER),
                  clnum_real(0), clnum_matrix_of(c, 0, ORDER, 2, ORDER), nullptr));
    OK(clnum_buffer_read(context, c, 0, sizeof result, result));
    for (size_t i = 0; i < CN_COUNT(result); i++) {
        const size_t terms = 1 + cn_min(half, i % ORDER) + cn_min(half, ORDER - 1 - i % ORDER);
        if (i + half >= AT && i <= AT + half ? !isnan(result[i]) : result[i] != (double)terms)
            ck_abort_msg("element %zu is %g", i, result[i]);
    }
    ck_assert_uint_le(context->workspace.scratch_bytes, _i ? CN_MIB : 0);
    clnum_buffer_release(a);
    clnum_buffer_release(b);
    clnum_buffer_release(c);
    clnum_context_release(context);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, products_with_either_factor_structured, 0,
                        is_long_run() ? FAMILIES : PORTABLE + 1);
    tcase_add_loop_test(tests, wide_bands_in_several_panels, 0, is_long_run() ? FAMILIES : 1);
    tcase_add_loop_test(tests, mirrored_matrices_in_tiles, PORTABLE, FAMILIES);
    ADD_FOR_FAMILIES(tests, triangular_products_and_banded_solves);
    tcase_add_loop_test(tests, a_long_band_takes_no_more_than_its_share, 0, 2);
    if (is_long_run()) {
        tcase_add_test(tests, a_large_triangle_of_floats);
        tcase_add_loop_test(tests, every_form_of_the_other_factor, CLNUM_F32, CLNUM_CF64 + 1);
    }
}
