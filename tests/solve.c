/* What all solvers share: their descriptors, layouts, `info` and references. */
#include "solve/solve.h"
#include "runtime/chips.h"
#include "support.h"

static constexpr clnum_solver SOLVERS = CLNUM_SYGVD + 1;
enum { ITEMS = 3, SPOILED = 1 };

typedef struct solve_case {
    clnum_solve_desc desc;
    cn_solve_problem problem;
    cn_data given[CN_TRIAL_ARRAYS];
    guarded arrays[CN_SOLVE_OPERANDS];
    size_t item;
} solve_case;

static ptrdiff_t index_of(const solve_case *own, size_t array, size_t item, size_t row, size_t column) {
    const cn_solve_array *layout = &own->problem.arrays[array];
    return (ptrdiff_t)(item * layout->batch_stride + column * layout->leading + row);
}

/* Whether it is in the triangle that the routine reads, or may write. */
static bool is_used(const solve_case *own, size_t array, size_t row, size_t column, cn_moment moment) {
    const clnum_solve_desc *desc = &own->desc;
    const bool is_symmetric =
        array == CN_SOLVE_A ? desc->routine <= CLNUM_POTRI ||
                                  (desc->routine >= CLNUM_SYEVD && (moment == CN_BEFORE || desc->values_only))
                            : array == CN_SOLVE_B && desc->routine == CLNUM_SYGVD;
    return !is_symmetric || (desc->triangle == CLNUM_UPPER ? row <= column : row >= column);
}

/* Sets the inputs, or takes the outputs. Everything else is NaN, and must stay as it is. */
static void visit(const solve_case *own, size_t array, cn_moment moment) {
    const cn_solve_array *layout = &own->problem.arrays[array];
    for (size_t at = 0; at < ITEMS * layout->rows * layout->columns; at++) {
        const size_t row = at % layout->rows, column = at / layout->rows % layout->columns;
        const ptrdiff_t index = index_of(own, array, at / layout->rows / layout->columns, row, column);
        if (!is_used(own, array, row, column, moment))
            continue;
        if (moment == CN_BEFORE && layout->access & CN_READ)
            guarded_set(&own->arrays[array], index, cn_data_element(&own->given[array], index));
        if (moment == CN_AFTER && layout->access & CN_WRITE)
            guarded_take(&own->arrays[array], index);
    }
}

static cn_complex element(const void *data, cn_moment moment, size_t array, size_t row, size_t column) {
    const solve_case *own = data;
    const ptrdiff_t index = index_of(own, array, own->item, row, column);
    return moment == CN_BEFORE ? cn_data_element(&own->given[array], index)
                               : guarded_get(&own->arrays[array], index);
}

static double residual_of(solve_case *own, size_t item) {
    double residual = 0;
    own->item = item;
    OK(cn_solve_residual(
        &(cn_solve_record){&own->desc, own->problem.m, own->problem.n, own->problem.k, element, own},
        &residual));
    return residual / cn_unit_roundoff(own->problem.type);
}

/* A padded batch, whose middle item has `spoiler` in place of one element of its diagonal. Returns its
 * `info`. */
static int run_case(clnum_context *context, clnum_solve_desc desc, size_t place, double spoiler) {
    desc.batch = ITEMS;
    cn_solve_problem dense = cn_solve_problem_of(&desc);
    desc.a.leading = dense.arrays[CN_SOLVE_A].rows + 3;
    desc.a.batch_stride = desc.a.leading * dense.arrays[CN_SOLVE_A].columns + 5;
    desc.b.leading = dense.arrays[CN_SOLVE_B].rows + 1;
    solve_case own = {desc, .problem = cn_solve_problem_of(&desc)};
    for (size_t i = 0; i < CN_SOLVE_OPERANDS; i++)
        own.given[i] = (cn_data){own.problem.arrays[i].type, .pattern.seed = i + 1};
    cn_solve_trials.shape_data(&(cn_trial){.solve = desc}, own.given);
    guarded *arrays = own.arrays;
    /* A reflector starts below the diagonal. */
    const size_t spoiled_row = place + (desc.routine == CLNUM_ORGQR || desc.routine == CLNUM_ORMQR);
    for (size_t i = 0; i < CN_SOLVE_OPERANDS; i++) {
        arrays[i] = guarded_create(context, own.given[i].type, 0, index_of(&own, i, ITEMS, 0, 0));
        visit(&own, i, CN_BEFORE);
        if (i == CN_SOLVE_A)
            guarded_set(&arrays[i], index_of(&own, i, SPOILED, spoiled_row, place), (cn_complex){spoiler, 0});
        guarded_upload(&arrays[i]);
    }
    clnum_plan *plan = nullptr;
    OK(clnum_solve_plan(context, &desc, &plan));
    OK(clnum_solve_run(plan,
                       &(clnum_solve_arrays){arrays[0].array, arrays[1].array, arrays[2].array,
                                             arrays[3].array, arrays[4].array, arrays[5].array},
                       nullptr));
    for (size_t i = 0; i < CN_SOLVE_OPERANDS; i++) {
        guarded_download(&arrays[i]);
        visit(&own, i, CN_AFTER);
    }
    const char *name = cn_solver_names[desc.routine];
    const double allowed = 24 + 2 * (double)own.problem.n;
    for (size_t item = 0; item < ITEMS; item += 2) {
        ck_assert_msg(residual_of(&own, item) <= allowed, "%s of order %zu: a residual of %g roundoffs", name,
                      desc.n, residual_of(&own, item));
        ck_assert(!own.problem.arrays[CN_INFO].access || element(&own, CN_AFTER, CN_INFO, 0, 0).re == 0);
    }
    ck_assert_msg(!(residual_of(&own, SPOILED) <= allowed), "%s: the reference passes a wrong result", name);
    const int info = (int)element(&own, CN_AFTER, CN_INFO, 0, 0).re;
    for (size_t i = 0; i < CN_SOLVE_OPERANDS; i++)
        guarded_finish(&arrays[i], name);
    clnum_plan_release(plan);
    return info;
}

static clnum_solve_desc random_desc(clnum_type type, clnum_solver routine, size_t n) {
    const bool is_tall = routine == CLNUM_GETRF || (routine >= CLNUM_GEQRF && routine <= CLNUM_GELS);
    return (clnum_solve_desc){
        type,
        routine,
        n,
        is_tall ? n + 9 : n,
        routine == CLNUM_ORGQR || routine == CLNUM_ORMQR ? n - 1 : 5,
        .triangle = one_in(2) ? CLNUM_UPPER : CLNUM_LOWER,
        .op = (routine == CLNUM_GETRS || routine == CLNUM_ORMQR) && one_in(2) ? CLNUM_ADJOINT : CLNUM_AS_IS};
}

START_TEST(a_nan_is_reported_and_stays_in_its_item) {
    static const clnum_type types[] = {CLNUM_F64, CLNUM_CF32, CLNUM_F32, CLNUM_CF64};
    const clnum_solver routine = (clnum_solver)_i;
    for (size_t turn = 0; turn < (is_long_run() ? 2 * CN_COUNT(types) * FAMILIES : 2); turn++) {
        const clnum_solve_desc desc = random_desc(types[turn / 2 % 4], routine, turn % 2 ? 90 : 7);
        const int info = run_case(context_of((int)turn / 8), desc, 2, NAN);
        ck_assert(!cn_solve_problem_of(&desc).arrays[CN_INFO].access || info > 0);
    }
}
END_TEST

START_TEST(cholesky_names_the_first_minor_that_is_not_positive) {
    const clnum_type type = _i == PORTABLE ? CLNUM_CF32 : CLNUM_F64;
    ck_assert_int_eq(run_case(context_of(_i), random_desc(type, CLNUM_POTRF, 7), 4, -1), 5);
    ck_assert_int_eq(run_case(context_of(_i), random_desc(type, CLNUM_POTRF, 150), 140, 0), 141);
    if (_i == NATIVE)
        ck_assert_int_eq(run_case(context_of(_i), random_desc(type, CLNUM_POTRI, 90), 80, 0), 81);
}
END_TEST

START_TEST(empty_problems_only_set_info) {
    clnum_plan *plan = nullptr;
    cl_int info[2] = {7, 7};
    OK(clnum_solve_plan(context_of(NATIVE),
                        &(clnum_solve_desc){CLNUM_F64, CLNUM_GETRF, 4, clnum_count(0), .batch = 2}, &plan));
    OK(clnum_solve_run_host(plan, &(clnum_solve_host_arrays){.info = info}));
    ck_assert(info[0] == 0 && info[1] == 0);
    clnum_plan_release(plan);
    double b[2] = {1, 1};
    OK(clnum_solve_plan(context_of(NATIVE),
                        &(clnum_solve_desc){CLNUM_F64, CLNUM_GELS, 2, clnum_count(0), .k = 1}, &plan));
    OK(clnum_solve_run_host(plan, &(clnum_solve_host_arrays){.b = b, .info = info}));
    ck_assert(b[0] == 0 && b[1] == 0);
    clnum_plan_release(plan);
    OK(clnum_solve_plan(context_of(NATIVE), &(clnum_solve_desc){.n = 5, .batch = clnum_count(0)}, &plan));
    OK(clnum_solve_run_host(plan, &(clnum_solve_host_arrays){}));
    clnum_plan_release(plan);
}
END_TEST

START_TEST(bad_descriptors_and_arrays_are_named) {
    static const struct {
        clnum_solve_desc desc;
        const char *cause;
    } bad[] = {{{CLNUM_I32, .n = 3}, "type"},
               {{.routine = SOLVERS}, "routine"},
               {{.n = 3, .m = 4}, "square"},
               {{.n = 3, .a.leading = 2}, "leading"},
               {{.n = 3, .batch = 2, .a.batch_stride = 4}, "overlap"},
               {{.n = (size_t)1 << 31}, "at most"},
               {{.n = 3, .op = CLNUM_ADJOINT}, "op"},
               {{.n = 3, .side = CLNUM_RIGHT}, "side"},
               {{.n = 3, .values_only = true}, "values_only"},
               {{.routine = CLNUM_ORGQR, .n = 3, .k = 4}, "m >= n >= k"},
               {{.routine = CLNUM_ORMQR, .n = 3, .k = 4}, "reflectors"},
               {{CLNUM_CF32, CLNUM_ORMQR, .op = CLNUM_TRANSPOSE}, "adjoint"}};
    clnum_plan *plan = nullptr;
    for (size_t i = 0; i < CN_COUNT(bad); i++)
        REFUSED(clnum_solve_plan(context_of(NATIVE), &bad[i].desc, &plan), CLNUM_ERROR_ARGUMENT,
                bad[i].cause);
    OK(clnum_solve_plan(context_of(NATIVE), &(clnum_solve_desc){CLNUM_F64, .n = 1}, &plan));
    REFUSED(clnum_solve_run_host(plan, &(clnum_solve_host_arrays){.a = &(double){1}}), CLNUM_ERROR_ARGUMENT,
            "info");
    clnum_plan_release(plan);
}
END_TEST

START_TEST(scratch_is_about_the_size_of_the_matrix) {
    static const char *const chips[] = {"sm_90", "sm_89", "gfx90a", "pvc", "avx2"};
    cn_target target;
    OK(cn_chip_named(chips[_i], &target));
    for (clnum_solver routine = 0; routine < SOLVERS; routine++) {
        const clnum_solve_desc desc =
            random_desc(one_in(2) ? CLNUM_F64 : CLNUM_CF32, routine, 4000 + random_below(3000));
        cn_schedule schedule;
        cn_schedule_init(&schedule);
        OK(cn_plan_solver(&target, &desc, &schedule));
        const double matrices = (double)schedule.scratch_bytes / (double)(8 * desc.m * desc.n);
        ck_assert_msg(matrices <= (routine >= CLNUM_SYEVD ? 3.1 : 1.6), "%s takes %.2f matrices",
                      cn_solver_names[routine], matrices);
        cn_schedule_free(&schedule);
    }
}
END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_nan_is_reported_and_stays_in_its_item, 0, SOLVERS);
    ADD_FOR_FAMILIES(tests, cholesky_names_the_first_minor_that_is_not_positive);
    tcase_add_test(tests, empty_problems_only_set_info);
    tcase_add_test(tests, bad_descriptors_and_arrays_are_named);
    tcase_add_loop_test(tests, scratch_is_about_the_size_of_the_matrix, 0, 5);
}
