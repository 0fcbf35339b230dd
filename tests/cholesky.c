/* Planners compose: a blocked Cholesky factorisation as one schedule of trsm and syrk. */
#include "blas/blas.h"
#include "runtime/chips.h"
#include "support.h"

/* Factors the lower triangle of a small block, in one work-item. */
static clnum_status schedule_diagonal(const cn_blas *blas, cn_matrix block) {
    cn_source source = cn_source_begin(blas->target, blas->schedule->type, "diagonal");
    cn_text_add(
        &source.text,
        "kernel void diagonal(global real *a, long at, long n, long leading) {\n"
        "    for (long j = 0; j < n; j++)\n"
        "        for (long i = j; i < n; i++) {\n"
        "            real rest = a[at + i + j * leading];\n"
        "            for (long k = 0; k < j; k++)\n"
        "                rest -= a[at + i + k * leading] * a[at + j + k * leading];\n"
        "            a[at + i + j * leading] = i == j ? sqrt(rest) : rest / a[at + j + j * leading];\n"
        "        }\n"
        "}\n");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source, 1, 1, &step));
    cn_pass_place(step, block.at);
    cn_pass_size(step, cn_rows(&block));
    cn_pass_long(step, block.lines.leading);
    return CLNUM_OK;
}

static clnum_status schedule_cholesky(const cn_blas *blas, cn_matrix a, size_t block) {
    for (size_t n = cn_rows(&a), j = 0; j < n; j += block) {
        const size_t width = cn_min(block, n - j), next = j + width, rest = n - next;
        const cn_matrix l11 = cn_structured(cn_block(a, j, j, width, width), CLNUM_TRIANGULAR, CLNUM_LOWER),
                        l21 = cn_block(a, next, j, rest, width),
                        a22 =
                            cn_structured(cn_block(a, next, next, rest, rest), CLNUM_SYMMETRIC, CLNUM_LOWER);
        CN_TRY(schedule_diagonal(blas, l11));
        CN_TRY(cn_schedule_trsm(blas, CLNUM_RIGHT, cn_number(1), cn_transposed(l11), l21));
        CN_TRY(cn_schedule_syrk(blas, cn_number(-1), l21, cn_number(1), a22));
    }
    return CLNUM_OK;
}

typedef struct factorisation {
    size_t order, block;
} factorisation;

static clnum_status plan_cholesky(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const factorisation *own = problem;
    cn_extent_add(&cn_schedule_typed_operand(schedule, CN_INPUT, "a", CN_UPDATE, CLNUM_F32)->extent,
                  own->order * own->order, 1);
    return schedule_cholesky(&(cn_blas){target, schedule},
                             cn_dense((cn_place){CN_INPUT, 0}, own->order, own->order, own->order),
                             own->block);
}

START_TEST(the_factor_is_found) {
    constexpr ptrdiff_t n = 150;
    static double factor[n][n];
    guarded a = guarded_create(context_of(NATIVE), CLNUM_F32, 0, n * n);
    for (ptrdiff_t i = 0; i < n; i++)
        for (ptrdiff_t j = 0; j <= i; j++) {
            factor[i][j] = i == j ? 32 : (double)random_below(5) - 2;
            double sum = 0;
            for (ptrdiff_t k = 0; k <= j; k++)
                sum += factor[i][k] * factor[j][k];
            guarded_set(&a, i + j * n, (cn_complex){sum, 0});
        }
    guarded_upload(&a);
    clnum_plan *plan = nullptr;
    OK(cn_plan_create(a.context, plan_cholesky, &(factorisation){n, 32}, &plan));
    OK(clnum_run(plan, a.array, (clnum_array){}, nullptr));
    guarded_download(&a);
    for (ptrdiff_t i = 0; i < n; i++)
        for (ptrdiff_t j = 0; j <= i; j++)
            ck_assert_double_eq_tol((double)guarded_take(&a, i + j * n).re, factor[i][j], 1e-4);
    guarded_finish(&a, "the factorisation");
    clnum_plan_release(plan);
}
END_TEST

/* On this chip, large updates work on packed copies. */
START_TEST(steps_reuse_their_scratch) {
    const size_t order = 8192, block = 1024, rest = order - block, kept = 4096;
    cn_target target;
    OK(cn_chip_named("sm_90", &target));
    cn_schedule whole, first;
    cn_schedule_init(&whole);
    cn_schedule_init(&first);
    const cn_place at = {CN_INPUT, 0};
    cn_schedule_scratch(&whole, kept, 1);
    OK(plan_cholesky(&target, &(factorisation){order, block}, &whole));
    OK(cn_schedule_syrk(&(cn_blas){&target, &first}, cn_number(-1), cn_dense(at, rest, block, order),
                        cn_number(1),
                        cn_structured(cn_dense(at, rest, rest, order), CLNUM_SYMMETRIC, CLNUM_LOWER)));
    ck_assert_uint_gt(first.scratch_bytes, 0);
    ck_assert_uint_eq(whole.scratch_bytes, kept + first.scratch_bytes);
    ck_assert_uint_eq(cn_scratch_mark(&whole), kept);
    cn_schedule_free(&whole);
    cn_schedule_free(&first);
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, the_factor_is_found);
    tcase_add_test(tests, steps_reuse_their_scratch);
}
