/* Checks a solver's descriptor, declares its arrays, and hands it to its routine. */
#include "runtime/defaults.h"
#include "runtime/parameters.h"
#include "solve/solve.h"

#include <string.h>

/* Pivots and `info` are of 32 bits, and sygvd's reaches 2 n. */
static constexpr size_t MOST_SIDE = INT32_MAX / 2;

/* Products' packed copies may take this much, however small the matrix. */
static constexpr size_t LEAST_SCRATCH = 16 * CN_MIB;

const char *const cn_solver_names[] = {"potrf", "potrs", "potri", "getrf", "getrs", "getri",
                                       "geqrf", "orgqr", "ormqr", "gels",  "syevd", "sygvd"};

/* What each routine does with a, b, pivots, tau, values and info: read, write or update. */
static const char *const accesses[] = {
    [CLNUM_POTRF] = "u----w", [CLNUM_POTRS] = "ru----", [CLNUM_POTRI] = "u----w", [CLNUM_GETRF] = "u-w--w",
    [CLNUM_GETRS] = "rur---", [CLNUM_GETRI] = "u-r--w", [CLNUM_GEQRF] = "u--w-w", [CLNUM_ORGQR] = "u--r--",
    [CLNUM_ORMQR] = "ru-r--", [CLNUM_GELS] = "uu---w",  [CLNUM_SYEVD] = "u---ww", [CLNUM_SYGVD] = "uu--ww"};

static cn_solve_array array_of(clnum_type type, size_t rows, size_t columns, clnum_solve_layout layout) {
    const size_t leading = cn_count_or(layout.leading, rows);
    return (cn_solve_array){type,    CN_UNUSED, rows,
                            columns, leading,   cn_count_or(layout.batch_stride, leading * columns)};
}

cn_solve_problem cn_solve_problem_of(const clnum_solve_desc *desc) {
    const clnum_type type = cn_type_or(desc->type, CLNUM_F32);
    const clnum_solver routine = desc->routine;
    const size_t n = cn_count_or(desc->n, 0), m = cn_count_or(desc->m, n), k = cn_count_or(desc->k, 0);
    const bool applies_q = routine == CLNUM_ORMQR;
    const clnum_solve_layout dense = {};
    cn_solve_problem problem = {
        type,
        m,
        n,
        k,
        cn_count_or(desc->batch, 1),
        {applies_q ? array_of(type, desc->side == CLNUM_LEFT ? m : n, k, desc->a)
                   : array_of(type, m, n, desc->a),
         applies_q || routine == CLNUM_SYGVD ? array_of(type, m, n, desc->b)
                                             : array_of(type, cn_max(m, n), k, desc->b),
         array_of(CLNUM_I32, cn_min(m, n), 1, dense),
         array_of(type, routine == CLNUM_GEQRF ? cn_min(m, n) : k, 1, dense),
         array_of(cn_types[type].part, n, 1, dense), array_of(CLNUM_I32, 1, 1, dense)}};
    for (size_t i = 0; i < CN_SOLVE_OPERANDS; i++)
        problem.arrays[i].access = (cn_access)strcspn("-rwu", (char[]){accesses[routine][i], 0});
    return problem;
}

static clnum_status check_choices(const cn_target *target, const clnum_solve_desc *desc) {
    CN_TRY(CN_CHECK_RESERVED(desc));
    const clnum_type type = cn_type_or(desc->type, CLNUM_F32);
    CN_TRY(cn_target_check_type(target, type));
    if (!cn_types[type].floating || cn_types[type].widened)
        return CN_BAD_ARGUMENT("type: a solver takes f32, f64, cf32 or cf64; not %s", cn_types[type].name);
    if ((unsigned)desc->routine > CLNUM_SYGVD || (unsigned)desc->triangle > CLNUM_UPPER ||
        (unsigned)desc->op > CLNUM_ADJOINT || (unsigned)desc->side > CLNUM_RIGHT)
        return CN_BAD_ARGUMENT("the routine, triangle, op or side is not one of its enumeration");
    const char *name = cn_solver_names[desc->routine];
    const bool applies_q = desc->routine == CLNUM_ORMQR;
    if (desc->op != CLNUM_AS_IS && !applies_q && desc->routine != CLNUM_GETRS)
        return CN_BAD_ARGUMENT("op: only getrs and ormqr have one, not %s", name);
    if (desc->op == CLNUM_TRANSPOSE && applies_q && cn_types[type].complex_valued)
        return CN_BAD_ARGUMENT("op: a complex Q is applied as it is, or as its adjoint");
    if (desc->side != CLNUM_LEFT && !applies_q)
        return CN_BAD_ARGUMENT("side: only ormqr has one, not %s", name);
    if (desc->values_only && desc->routine < CLNUM_SYEVD)
        return CN_BAD_ARGUMENT("values_only: %s has no eigenvalues", name);
    return CLNUM_OK;
}

static clnum_status check_sizes(clnum_solver routine, const cn_solve_problem *problem) {
    const size_t m = problem->m, n = problem->n, k = problem->k;
    const char *name = cn_solver_names[routine];
    if (cn_max(k, cn_max(m, n)) > MOST_SIDE)
        return CN_BAD_ARGUMENT("m, n and k: a matrix's side may be at most %zu", MOST_SIDE);
    if (m != n && routine != CLNUM_GETRF && (routine < CLNUM_GEQRF || routine > CLNUM_GELS))
        return CN_BAD_ARGUMENT("m: %s takes a square matrix, not %zu x %zu", name, m, n);
    if (routine == CLNUM_ORGQR && (m < n || n < k))
        return CN_BAD_ARGUMENT("orgqr needs m >= n >= k, not %zu, %zu and %zu", m, n, k);
    if (routine == CLNUM_ORMQR && k > problem->arrays[CN_SOLVE_A].rows)
        return CN_BAD_ARGUMENT("k: a Q of order %zu has no %zu reflectors", problem->arrays[CN_SOLVE_A].rows,
                               k);
    return CLNUM_OK;
}

static clnum_status declare(const cn_solve_problem *problem, size_t index, cn_schedule *schedule) {
    static const char *const names[] = {"a", "b", "pivots", "tau", "values", "info"};
    const cn_solve_array *array = &problem->arrays[index];
    if (array->access == CN_UNUSED)
        return CLNUM_OK;
    if (array->leading < array->rows)
        return CN_BAD_ARGUMENT("%s: the leading dimension %zu is below the %zu rows", names[index],
                               array->leading, array->rows);
    if ((array->leading | array->batch_stride) >= (size_t)1 << 60)
        return CN_BAD_ARGUMENT("%s: the array's size overflows", names[index]);
    cn_extent *extent =
        &cn_schedule_typed_operand(schedule, index, names[index], array->access, array->type)->extent;
    cn_extent_add(extent, array->rows, 1);
    cn_extent_add(extent, array->columns, (ptrdiff_t)array->leading);
    cn_extent_add(extent, problem->batch, (ptrdiff_t)array->batch_stride);
    return CLNUM_OK;
}

static cn_matrix matrix_of(const cn_solve_problem *problem, size_t index) {
    const cn_solve_array *array = &problem->arrays[index];
    return cn_batched(cn_dense((cn_place){index, 0}, array->rows, array->columns, array->leading),
                      problem->batch, array->batch_stride);
}

/* With no element in A, there is little left to do. */
static clnum_status add_empty(const cn_blas *blas, const cn_solve_problem *problem, clnum_solver routine) {
    if (routine == CLNUM_GELS)
        CN_TRY(cn_schedule_identity(blas, 0, matrix_of(problem, CN_SOLVE_B)));
    return problem->arrays[CN_INFO].access
               ? cn_schedule_info(blas, matrix_of(problem, CN_SOLVE_A), BAD_IF_NAN, (cn_place){CN_INFO, 0})
               : CLNUM_OK;
}

static clnum_status add_routine(const cn_solver *solver, const clnum_solve_desc *desc,
                                const cn_solve_problem *problem) {
    const cn_matrix a = matrix_of(problem, CN_SOLVE_A), b = matrix_of(problem, CN_SOLVE_B);
    const cn_place pivots = {CN_PIVOTS, 0}, tau = {CN_TAU, 0}, values = {CN_VALUES, 0}, info = {CN_INFO, 0};
    const bool upper = desc->triangle == CLNUM_UPPER, has_info = problem->arrays[CN_INFO].access;
    if (problem->batch == 0 ||
        (!has_info && desc->routine != CLNUM_ORGQR && !(cn_rows(&b) && cn_columns(&b))))
        return CLNUM_OK;
    if (!cn_rows(&a) || !cn_columns(&a))
        return add_empty(&solver->blas, problem, desc->routine);
    switch (desc->routine) {
    /* U^T is the lower factor of A^T. */
    case CLNUM_POTRF: return cn_schedule_potrf(solver, upper ? cn_transposed(a) : a, info);
    case CLNUM_POTRS: return cn_schedule_potrs(solver, upper ? cn_adjoint(a) : a, b);
    case CLNUM_POTRI: return cn_schedule_potri(solver, upper ? cn_transposed(a) : a, info);
    case CLNUM_GETRF: return cn_schedule_getrf(solver, a, pivots, info);
    case CLNUM_GETRS: return cn_schedule_getrs(solver, desc->op, a, pivots, b);
    case CLNUM_GETRI: return cn_schedule_getri(solver, a, pivots, info);
    case CLNUM_GEQRF: return cn_schedule_geqrf(solver, a, tau, info);
    case CLNUM_ORGQR: return cn_schedule_orgqr(solver, a, problem->k, tau);
    case CLNUM_ORMQR: return cn_schedule_ormqr(solver, desc->side, desc->op != CLNUM_AS_IS, a, tau, b);
    case CLNUM_GELS: return cn_schedule_gels(solver, a, b, info);
    case CLNUM_SYEVD: return cn_schedule_syevd(solver, a, desc->triangle, !desc->values_only, values, info);
    case CLNUM_SYGVD:
        return cn_schedule_sygvd(solver, a, b, desc->triangle, !desc->values_only, values, info);
    }
    unreachable();
}

/* The products within name themselves, and apply their own tuning, in the same fields. */
static clnum_status add_under_own_name(const cn_solver *solver, const clnum_solve_desc *desc,
                                       const cn_solve_problem *problem) {
    cn_schedule *schedule = solver->blas.schedule;
    const cn_text name = schedule->problem, parameters = schedule->parameters;
    schedule->problem = schedule->parameters = (cn_text){};
    const clnum_status status = add_routine(solver, desc, problem);
    cn_text_free(&schedule->problem);
    cn_text_free(&schedule->parameters);
    schedule->problem = name;
    schedule->parameters = parameters;
    return status;
}

clnum_status cn_plan_solver(const cn_target *target, const void *given, cn_schedule *schedule) {
    const clnum_solve_desc *desc = given;
    CN_TRY(check_choices(target, desc));
    const cn_solve_problem problem = cn_solve_problem_of(desc);
    CN_TRY(check_sizes(desc->routine, &problem));
    schedule->signature = CN_SOLVER;
    schedule->type = problem.type;
    for (size_t i = 0; i < CN_SOLVE_OPERANDS; i++)
        CN_TRY(declare(&problem, i, schedule));
    CN_TRY(cn_schedule_check_operands(schedule, target));
    schedule->scratch_wish = cn_max(LEAST_SCRATCH, problem.m * cn_max(problem.n, problem.k) * problem.batch *
                                                       cn_types[problem.type].bytes);

    cn_solver solver = {.blas = {target, schedule}};
    const cn_parameter parameters[] = {{"block", &solver.block, 0, 4096, false},
                                       {"leaf", &solver.leaf, 0, 256, false},
                                       {"threads", &solver.threads, 0, target->max_threads, false}};
    cn_text_printf(&schedule->problem, "%s:%s:%zux%zux%zu:batch=%zu", cn_solver_names[desc->routine],
                   cn_types[problem.type].name, problem.m, problem.n, problem.k, problem.batch);
    cn_text_add(&schedule->candidates,
                "block=64\nblock=128\nblock=256\nblock=512\nblock=1024\nleaf=16\nleaf=32\nleaf=64\n");
    CN_TRY(cn_parameters_apply(target, parameters, CN_COUNT(parameters), &desc->options, schedule));
    return add_under_own_name(&solver, desc, &problem);
}
