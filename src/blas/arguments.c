/* Checks the arguments of a one-call routine, declares its operands, and hands it to its planner. */
#include "blas/parts.h"

/* Keeps sums and products of a few sizes from overflowing before the extents are checked. */
static constexpr size_t MAX_SIZE = (size_t)1 << 56;

clnum_status cn_blas_check_type(const cn_target *target, clnum_type type, bool is_gemm) {
    CN_TRY(cn_target_check_type(target, type));
    if (!cn_types[type].floating || (cn_types[type].widened && !is_gemm))
        return CN_BAD_ARGUMENT("type: BLAS takes f32, f64, cf32 or cf64, and gemm also f16 or bf16; not %s",
                               cn_types[type].name);
    return CLNUM_OK;
}

/* Each routine's planner, the names of its arrays in turn, and how many of alpha and beta it has. */
static const struct {
    cn_routine_planner *plan;
    char arrays[4];
    size_t factors;
} routines[] = {[CN_DO_COPY] = {cn_plan_elementwise, "xy", 0},
                [CN_DO_SWAP] = {cn_plan_elementwise, "xy", 0},
                [CN_DO_SCAL] = {cn_plan_elementwise, "x", 1},
                [CN_DO_AXPY] = {cn_plan_elementwise, "xy", 1},
                [CN_DO_ROT] = {cn_plan_elementwise, "xy", 0},
                [CN_DO_ROTM] = {cn_plan_elementwise, "xy", 0},
                [CN_DO_DOT] = {cn_plan_sum, "xy", 0},
                [CN_DO_DOTC] = {cn_plan_sum, "xy", 0},
                [CN_DO_WIDE_DOT] = {cn_plan_sum, "xy", 0},
                [CN_DO_NRM2] = {cn_plan_sum, "x", 0},
                [CN_DO_ASUM] = {cn_plan_sum, "x", 0},
                [CN_DO_IAMAX] = {cn_plan_sum, "x", 0},
                [CN_DO_GEMV] = {cn_plan_gemv, "axy", 2},
                [CN_DO_TRMV] = {cn_plan_triangular_vector, "ax", 0},
                [CN_DO_TRSV] = {cn_plan_triangular_vector, "ax", 0},
                [CN_DO_GER] = {cn_plan_rank_update, "xya", 1},
                [CN_DO_GERC] = {cn_plan_rank_update, "xya", 1},
                [CN_DO_SYR] = {cn_plan_rank_update, "xa", 1},
                [CN_DO_SYR2] = {cn_plan_rank_update, "xya", 1},
                [CN_DO_GEMM] = {cn_plan_product, "abc", 2},
                [CN_DO_SYRK] = {cn_plan_rank_k_update, "ac", 2},
                [CN_DO_SYR2K] = {cn_plan_rank_k_update, "abc", 2},
                [CN_DO_TRMM] = {cn_plan_triangular, "ab", 1},
                [CN_DO_TRSM] = {cn_plan_triangular, "ab", 1},
                [CN_DO_COPY_MATRIX] = {cn_plan_matrix_copy, "ab", 1}};

size_t cn_job_operand(const cn_blas_job *job, size_t view) {
    const char name = routines[job->operation].arrays[view];
    return (size_t)(name < 'x' ? CN_A + name - 'a' : CN_X + name - 'x');
}

static cn_vector read_vector(cn_operand *operand, size_t index, const cn_view *vector) {
    const size_t length = vector->matrix.rows, step = cn_min(cn_magnitude(vector->increment), MAX_SIZE);
    cn_extent_add(&operand->extent, length, (ptrdiff_t)step);
    const size_t first = vector->increment < 0 && length ? (length - 1) * step : 0;
    return (cn_vector){{index, (ptrdiff_t)first}, length, vector->increment};
}

static clnum_status check_matrix(const char *name, const clnum_matrix *matrix, bool written) {
    if ((unsigned)matrix->structure > CLNUM_UNIT_TRIANGULAR || (unsigned)matrix->triangle > CLNUM_UPPER ||
        (unsigned)matrix->storage > CLNUM_PACKED)
        return CN_BAD_ARGUMENT("%s: the structure, triangle or storage is not one of its enumeration", name);
    if (matrix->structure != CLNUM_GENERAL && matrix->rows != matrix->columns)
        return CN_BAD_ARGUMENT("%s: a %s matrix must be square, not %zu x %zu", name,
                               cn_structure_name(matrix->structure), matrix->rows, matrix->columns);
    if (matrix->structure == CLNUM_GENERAL && matrix->storage == CLNUM_PACKED)
        return CN_BAD_ARGUMENT("%s: a general matrix cannot be packed", name);
    if (written && matrix->conjugate)
        return CN_BAD_ARGUMENT("%s: an output cannot be conjugated", name);
    if ((matrix->rows | matrix->columns | matrix->leading | matrix->below | matrix->above) >= MAX_SIZE ||
        (matrix->storage == CLNUM_PACKED && matrix->rows > INT32_MAX))
        return CN_BAD_ARGUMENT("%s: the array's size overflows", name);
    return CLNUM_OK;
}

static clnum_status read_matrix(cn_operand *operand, size_t index, const clnum_matrix *given,
                                cn_matrix *matrix) {
    const char *name = operand->name;
    CN_TRY(check_matrix(name, given, operand->access & CN_WRITE));
    const clnum_matrix own = given->by_rows ? clnum_transposed(*given) : *given;
    *matrix = cn_dense((cn_place){index, 0}, own.rows, own.columns, own.leading);
    matrix->by_rows = given->by_rows;
    matrix->storage = own.storage;
    blas_lines *lines = &matrix->lines;
    lines->conjugate = own.conjugate;
    if (own.storage == CLNUM_BANDED) {
        lines->lowest = -(long)own.above;
        lines->highest = (long)own.below;
    }
    if (own.structure != CLNUM_GENERAL)
        *matrix = cn_structured(*matrix, given->structure, given->triangle);
    cn_extent *extent = &operand->extent;
    if (own.storage == CLNUM_PACKED) {
        lines->curve = own.triangle == CLNUM_LOWER ? -1 : 1;
        lines->leading = own.triangle == CLNUM_LOWER ? lines->length : 0;
        cn_extent_add(extent, own.rows * (own.rows + 1) / 2, 1);
        return CLNUM_OK;
    }
    size_t stored = own.rows;
    if (own.storage == CLNUM_BANDED) {
        stored = own.rows ? (size_t)(lines->highest - lines->lowest + 1) : 0;
        matrix->at.shift = -lines->lowest;
        lines->leading--;
    }
    if (own.leading < stored)
        return CN_BAD_ARGUMENT("%s: the leading dimension %zu is less than the %zu elements of a %s", name,
                               own.leading, stored, given->by_rows ? "row" : "column");
    cn_extent_add(extent, stored, 1);
    cn_extent_add(extent, own.columns, (ptrdiff_t)own.leading);
    return CLNUM_OK;
}

/* A zero only says what is not read, so its sign must not reach the output. */
static cn_coefficient rounded(clnum_scalar value, clnum_type type) {
    if (!cn_types[type].complex_valued)
        value.imaginary = 0;
    if (!cn_is_double(type))
        value = (clnum_scalar){(float)value.real, (float)value.imaginary};
    const cn_coefficient factor = {.value = value};
    return cn_is(factor, 0) ? cn_number(0) : factor;
}

static clnum_status read_array(cn_blas_call *call, size_t view) {
    static const char *const names[] = {[CN_A] = "a", [CN_B] = "b", [CN_C] = "c", [CN_X] = "x", [CN_Y] = "y"};
    const cn_view *given = &call->job->views[view];
    const size_t index = cn_job_operand(call->job, view);
    cn_operand *operand =
        cn_schedule_typed_operand(call->blas.schedule, index, names[index],
                                  cn_job_writes(call->job, view) ? CN_UPDATE : CN_READ, call->job->type);
    if (given->is_vector) {
        *(index == CN_X ? &call->x : &call->y) = read_vector(operand, index, given);
        return CLNUM_OK;
    }
    return read_matrix(operand, index, &given->matrix,
                       index == CN_A   ? &call->a
                       : index == CN_B ? &call->b
                                       : &call->c);
}

clnum_status cn_plan_routine(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const cn_blas_job *job = problem;
    CN_TRY(cn_blas_check_type(target, job->type, job->operation == CN_DO_GEMM));
    if ((unsigned)job->side > CLNUM_RIGHT)
        return CN_BAD_ARGUMENT("side: %d is not a clnum_side", (int)job->side);
    schedule->signature = CN_ROUTINE;
    schedule->type = cn_compute_type(job->type);
    cn_blas_call call = {
        {target, schedule}, job, rounded(job->alpha, job->type), .beta = rounded(job->beta, job->type)};
    for (size_t view = 0; view < cn_min(job->count, CN_COUNT(job->views)); view++)
        CN_TRY(read_array(&call, view));
    for (size_t which = CN_ALPHA; which <= CN_BETA; which++) {
        if (job->has_ratio[which] && which >= routines[job->operation].factors)
            return CN_BAD_ARGUMENT("%s: the run's options give one, but this routine has none",
                                   which == CN_ALPHA ? "alpha" : "beta");
        if (job->has_ratio[which])
            cn_take_ratio(schedule, which, which == CN_ALPHA ? &call.alpha : &call.beta);
    }
    CN_TRY(cn_schedule_check_operands(schedule, target));
    return routines[job->operation].plan(&call);
}
