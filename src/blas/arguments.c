/* Checks the arguments of a one-call routine, declares its operands, and runs it. */
#include "blas/blas.h"

/* Keeps sums and products of a few sizes from overflowing before the extents are checked. */
#define MAX_SIZE ((size_t)1 << 56)

static const char *const structures[] = {"general", "symmetric", "Hermitian", "triangular",
                                         "unit triangular"};

clnum_status cn_blas_check_type(const cn_target *target, clnum_type type) {
    CN_TRY(cn_target_check_type(target, type));
    if (!cn_types[type].floating)
        return CN_BAD_ARGUMENT("type: BLAS takes f32, f64, cf32 or cf64, not %s", cn_types[type].name);
    return CLNUM_OK;
}

clnum_status cn_check_size(const char *what, size_t size, const char *other, size_t expected) {
    return size == expected ? CLNUM_OK
                            : CN_BAD_ARGUMENT("%s is %zu, but %s is %zu", what, size, other, expected);
}

clnum_status cn_check_structure(const char *name, const clnum_matrix *matrix, clnum_structure first,
                                clnum_structure last) {
    if (matrix->structure >= first && matrix->structure <= last)
        return CLNUM_OK;
    return CN_BAD_ARGUMENT("%s: the matrix is %s, but must be %s%s%s", name, structures[matrix->structure],
                           structures[first], first < last ? " or " : "",
                           first < last ? structures[last] : "");
}

clnum_status cn_check_full(const char *name, const clnum_matrix *matrix) {
    return matrix->storage == CLNUM_FULL
               ? CLNUM_OK
               : CN_BAD_ARGUMENT("%s: this matrix cannot be banded or packed", name);
}

static cn_operand *declare(const cn_blas *blas, size_t index, const char *name) {
    return cn_schedule_operand(blas->schedule, index, name,
                               blas->routine->written >> index & 1 ? CN_UPDATE : CN_READ,
                               cn_types[blas->routine->type].bytes);
}

static cn_vector read_vector(const cn_blas *blas, size_t index, const char *name,
                             const clnum_vector *vector) {
    const size_t step = cn_min(cn_magnitude(vector->increment), MAX_SIZE);
    cn_extent_add(&declare(blas, index, name)->extent, vector->length, (ptrdiff_t)step);
    const size_t first = vector->increment < 0 && vector->length ? (vector->length - 1) * step : 0;
    return (cn_vector){{index, (ptrdiff_t)first}, vector->length, vector->increment};
}

static clnum_status check_matrix(const char *name, const clnum_matrix *matrix, bool written) {
    if ((unsigned)matrix->structure > CLNUM_UNIT_TRIANGULAR || (unsigned)matrix->triangle > CLNUM_UPPER ||
        (unsigned)matrix->storage > CLNUM_PACKED)
        return CN_BAD_ARGUMENT("%s: the structure, triangle or storage is not one of its enumeration", name);
    if (matrix->structure != CLNUM_GENERAL && matrix->rows != matrix->columns)
        return CN_BAD_ARGUMENT("%s: a %s matrix must be square, not %zu x %zu", name,
                               structures[matrix->structure], matrix->rows, matrix->columns);
    if (matrix->structure == CLNUM_GENERAL && matrix->storage == CLNUM_PACKED)
        return CN_BAD_ARGUMENT("%s: a general matrix cannot be packed", name);
    if (written && matrix->conjugate)
        return CN_BAD_ARGUMENT("%s: an output cannot be conjugated", name);
    if ((matrix->rows | matrix->columns | matrix->leading | matrix->below | matrix->above) >= MAX_SIZE ||
        (matrix->storage == CLNUM_PACKED && matrix->rows > INT32_MAX))
        return CN_BAD_ARGUMENT("%s: the array's size overflows", name);
    return CLNUM_OK;
}

static clnum_status read_matrix(const cn_blas *blas, size_t index, const char *name,
                                const clnum_matrix *given, cn_matrix *matrix) {
    CN_TRY(check_matrix(name, given, blas->routine->written >> index & 1));
    const clnum_matrix own = given->by_rows ? clnum_transposed(*given) : *given;
    *matrix = cn_dense((cn_place){index, 0}, own.rows, own.columns, own.leading);
    matrix->by_rows = given->by_rows;
    blas_lines *lines = &matrix->lines;
    lines->conjugate = own.conjugate;
    lines->diagonal = own.structure == CLNUM_UNIT_TRIANGULAR ? DIAGONAL_ONE
                      : own.structure == CLNUM_HERMITIAN     ? DIAGONAL_REAL
                                                             : DIAGONAL_STORED;
    if (own.storage == CLNUM_BANDED) {
        lines->lowest = -(long)own.above;
        lines->highest = (long)own.below;
    }
    if (own.structure != CLNUM_GENERAL)
        *(own.triangle == CLNUM_LOWER ? &lines->lowest : &lines->highest) = 0;
    cn_extent *extent = &declare(blas, index, name)->extent;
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
static clnum_scalar rounded(clnum_scalar value, clnum_type type) {
    if (!cn_types[type].complex_valued)
        value.imaginary = 0;
    if (!cn_is_double(type))
        value = (clnum_scalar){(float)value.real, (float)value.imaginary};
    return cn_is(value, 0) ? clnum_real(0) : value;
}

static clnum_status plan_routine(const cn_target *target, const void *problem, cn_schedule *schedule) {
    const cn_routine *routine = problem;
    CN_TRY(cn_blas_check_type(target, routine->type));
    schedule->signature = CN_ROUTINE;
    schedule->type = routine->type;
    cn_blas blas = {target, schedule, routine, rounded(routine->scalars[0], routine->type),
                    .beta = rounded(routine->scalars[1], routine->type)};
    if (routine->a)
        CN_TRY(read_matrix(&blas, CN_A, "a", routine->a, &blas.a));
    if (routine->b)
        CN_TRY(read_matrix(&blas, CN_B, "b", routine->b, &blas.b));
    if (routine->c)
        CN_TRY(read_matrix(&blas, CN_C, "c", routine->c, &blas.c));
    if (routine->x)
        blas.x = read_vector(&blas, CN_X, "x", routine->x);
    if (routine->y)
        blas.y = read_vector(&blas, CN_Y, "y", routine->y);
    CN_TRY(cn_schedule_check_operands(schedule, target));
    return routine->plan(&blas);
}

clnum_status cn_blas_run(clnum_context *context, const cn_routine *routine, const clnum_events *events) {
    cn_call call = {CN_ROUTINE, .arrays[CN_RESULT] = routine->result};
    const clnum_matrix *const matrices[] = {routine->a, routine->b, routine->c};
    const clnum_vector *const vectors[] = {routine->x, routine->y};
    for (size_t i = 0; i < CN_COUNT(matrices); i++)
        if (matrices[i])
            call.arrays[CN_A + i] = clnum_at(matrices[i]->buffer, matrices[i]->offset);
    for (size_t i = 0; i < CN_COUNT(vectors); i++)
        if (vectors[i])
            call.arrays[CN_X + i] = clnum_at(vectors[i]->buffer, vectors[i]->offset);
    return cn_run_once(context, plan_routine, routine, &call, events);
}
