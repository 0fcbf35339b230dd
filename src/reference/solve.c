#include "reference/solve.h"

#include "runtime/util.h"

#include <math.h>
#include <stdlib.h>

/* No check needs more at once. */
static constexpr size_t MOST_VECTORS = 16;

/* A longer probe has about this many elements that are not zero. */
static constexpr size_t PROBED = 512;

/* Up to this order, generalised eigenvalues without vectors are held against a trace. */
static constexpr size_t MOST_TRACED = 256;

typedef struct vector {
    cn_complex *of;
    long double size; /* the root of the sum of squares of the terms that made it */
} vector;

typedef struct judge {
    const cn_solve_record *record;
    size_t length, taken; /* of every vector, whose end is zero */
    cn_complex *pool;
    long double worst;
} judge;

typedef enum part { WHOLE, LOWER, UNIT_LOWER, UPPER, HERMITIAN } part;

/* `adjoint` is applied after `part`. */
typedef struct matrix {
    cn_moment moment;
    size_t array, rows, columns;
    part part;
    bool adjoint;
} matrix;

static cn_complex stored(const judge *own, cn_moment moment, size_t array, size_t row, size_t column) {
    return own->record->element(own->record->data, moment, array, row, column);
}

static cn_complex entry(const judge *own, const matrix *a, size_t row, size_t column) {
    const size_t i = a->adjoint ? column : row, j = a->adjoint ? row : column;
    if (a->part == UPPER ? i > j : (a->part == LOWER || a->part == UNIT_LOWER) && i < j)
        return (cn_complex){};
    if (a->part == UNIT_LOWER && i == j)
        return (cn_complex){1, 0};
    const bool mirrored = a->part == HERMITIAN && (i < j) != (own->record->desc->triangle == CLNUM_UPPER);
    cn_complex value = stored(own, a->moment, a->array, mirrored ? j : i, mirrored ? i : j);
    value.im = a->part == HERMITIAN && i == j ? 0 : value.im;
    return mirrored != a->adjoint ? cn_conjugate(value) : value;
}

static matrix adjoint(matrix a) {
    a.adjoint = !a.adjoint;
    return a;
}

static long double square(cn_complex a) {
    return a.re * a.re + a.im * a.im;
}

static void add_product(cn_complex *sum, cn_complex a, cn_complex b) {
    const cn_complex term = cn_complex_product(a, b);
    *sum = (cn_complex){sum->re + term.re, sum->im + term.im};
}

static vector new_vector(judge *own) {
    return (vector){own->pool + own->taken++ * own->length, 0};
}

static vector copied(judge *own, vector x, bool conjugating) {
    const vector y = {new_vector(own).of, x.size};
    for (size_t i = 0; i < own->length; i++)
        y.of[i] = conjugating ? cn_conjugate(x.of[i]) : x.of[i];
    return y;
}

static vector probe(judge *own, size_t length) {
    vector x = new_vector(own);
    for (size_t i = 0; i < length; i++) {
        const uint64_t bits = (i + 1) * (i + 2) * 0x9e3779b97f4a7c15U;
        if (i + 1 == length || (bits >> 32) % cn_divide_up(length, PROBED) == 0)
            x.of[i].re = (bits >> 63 ? -1 : 1) * (1 + (long double)(bits >> 50 & 255) / 256);
        x.size = hypotl(x.size, x.of[i].re);
    }
    return x;
}

static vector times(judge *own, matrix a, vector x) {
    vector y = new_vector(own);
    const size_t rows = a.adjoint ? a.columns : a.rows, columns = a.adjoint ? a.rows : a.columns;
    for (size_t j = 0; j < columns; j++) {
        long double squares = 0;
        for (size_t i = 0; i < rows && square(x.of[j]) != 0; i++) {
            const cn_complex value = entry(own, &a, i, j);
            add_product(&y.of[i], value, x.of[j]);
            squares += square(value);
        }
        y.size += squares * square(x.of[j]);
    }
    y.size = sqrtl(y.size);
    return y;
}

static void note(judge *own, long double miss, long double size) {
    own->worst = miss == 0 ? own->worst : isfinite(miss) ? fmaxl(own->worst, miss / size) : INFINITY;
}

static void compare(judge *own, vector x, vector y) {
    long double squares = 0;
    for (size_t i = 0; i < own->length; i++)
        squares += square((cn_complex){x.of[i].re - y.of[i].re, x.of[i].im - y.of[i].im});
    note(own, sqrtl(squares), fmaxl(x.size, y.size));
}

static matrix cholesky_factor(const judge *own, cn_moment moment, size_t array) {
    const bool upper = own->record->desc->triangle == CLNUM_UPPER;
    return (matrix){moment, array, own->record->n, own->record->n, upper ? UPPER : LOWER, upper};
}

static vector times_cholesky(judge *own, cn_moment moment, size_t array, vector x) {
    const matrix l = cholesky_factor(own, moment, array);
    return times(own, l, times(own, adjoint(l), x));
}

/* P x, or its transpose, in place. */
static vector exchanged(judge *own, cn_moment moment, bool transposed, vector x) {
    const size_t m = own->record->m, count = cn_min(m, own->record->n);
    for (size_t turn = 0; turn < count; turn++) {
        const size_t i = transposed ? turn : count - 1 - turn;
        const long double pivot = stored(own, moment, CN_PIVOTS, i, 0).re;
        const bool is_valid = pivot > (long double)i && pivot <= (long double)m;
        const size_t other = is_valid ? (size_t)pivot - 1 : i;
        const cn_complex held = x.of[i];
        x.of[i] = x.of[other];
        x.of[other] = held;
        note(own, is_valid ? 0 : INFINITY, 1);
    }
    return x;
}

static vector times_lu(judge *own, cn_moment moment, clnum_transposition op, vector x) {
    const size_t m = own->record->m, n = own->record->n;
    const matrix l = {moment, CN_SOLVE_A, m, cn_min(m, n), UNIT_LOWER, false},
                 u = {moment, CN_SOLVE_A, cn_min(m, n), n, UPPER, false};
    if (op == CLNUM_AS_IS)
        return exchanged(own, moment, false, times(own, l, times(own, u, x)));
    x = exchanged(own, moment, true, copied(own, x, op == CLNUM_TRANSPOSE));
    return copied(own, times(own, adjoint(u), times(own, adjoint(l), x)), op == CLNUM_TRANSPOSE);
}

/* Q is the product of I - tau v v^H over the columns v of `reflectors`. */
static vector times_q(judge *own, matrix reflectors, vector x) {
    const matrix v = {reflectors.moment, CN_SOLVE_A, reflectors.rows, reflectors.columns, UNIT_LOWER, false};
    x = copied(own, x, false);
    for (size_t turn = 0; turn < v.columns; turn++) {
        const size_t j = reflectors.adjoint ? turn : v.columns - 1 - turn;
        const cn_complex tau = stored(own, v.moment, CN_TAU, j, 0);
        cn_complex sum = {};
        for (size_t i = j; i < v.rows; i++)
            add_product(&sum, cn_conjugate(entry(own, &v, i, j)), x.of[i]);
        sum = cn_complex_product(sum, (cn_complex){-tau.re, reflectors.adjoint ? tau.im : -tau.im});
        for (size_t i = j; i < v.rows; i++)
            add_product(&x.of[i], entry(own, &v, i, j), sum);
    }
    return x;
}

static matrix whole(cn_moment moment, size_t array, size_t rows, size_t columns) {
    return (matrix){moment, array, rows, columns, WHOLE, false};
}

static matrix hermitian(const judge *own, cn_moment moment, size_t array) {
    return (matrix){moment, array, own->record->n, own->record->n, HERMITIAN, false};
}

static void check_qr(judge *own) {
    const size_t m = own->record->m, n = own->record->n;
    const matrix q = whole(CN_AFTER, CN_SOLVE_A, m, cn_min(m, n)),
                 r = {CN_AFTER, CN_SOLVE_A, cn_min(m, n), n, UPPER, false};
    const vector x = probe(own, n), ax = times(own, whole(CN_BEFORE, CN_SOLVE_A, m, n), x),
                 rx = times(own, r, x);
    compare(own, ax, times_q(own, q, rx));
    compare(own, times_q(own, adjoint(q), ax), rx);
}

static void check_applied_q(judge *own) {
    const cn_solve_record *record = own->record;
    const bool left = record->desc->side == CLNUM_LEFT;
    const matrix b = whole(CN_BEFORE, CN_SOLVE_B, record->m, record->n);
    matrix q = whole(CN_BEFORE, CN_SOLVE_A, left ? record->m : record->n, record->k);
    q.adjoint = record->desc->op != CLNUM_AS_IS;
    const vector x = probe(own, record->n);
    compare(own, times(own, whole(CN_AFTER, CN_SOLVE_B, record->m, record->n), x),
            left ? times_q(own, q, times(own, b, x)) : times(own, b, times_q(own, q, x)));
}

/* Both sides of A X = B. Where they cannot be equal, their difference is orthogonal to A. */
static void check_solution(judge *own) {
    const cn_solve_record *record = own->record;
    const matrix a = whole(CN_BEFORE, CN_SOLVE_A, record->m, record->n);
    const vector mixture = probe(own, record->k),
                 x = times(own, whole(CN_AFTER, CN_SOLVE_B, record->n, record->k), mixture),
                 b = times(own, whole(CN_BEFORE, CN_SOLVE_B, record->m, record->k), mixture);
    const vector ax = record->desc->routine == CLNUM_POTRS   ? times_cholesky(own, CN_BEFORE, CN_SOLVE_A, x)
                      : record->desc->routine == CLNUM_GETRS ? times_lu(own, CN_BEFORE, record->desc->op, x)
                                                             : times(own, a, x);
    if (record->m > record->n)
        compare(own, times(own, adjoint(a), ax), times(own, adjoint(a), b));
    else
        compare(own, ax, b);
}

/* The trace of inverse(B) A, from the factor of B. Column i of inverse(L)^H gives term i. */
static long double generalised_trace(judge *own) {
    const matrix u = adjoint(cholesky_factor(own, CN_AFTER, CN_SOLVE_B)),
                 a = hermitian(own, CN_BEFORE, CN_SOLVE_A);
    const vector x = new_vector(own);
    cn_complex trace = {};
    for (size_t column = 0; column < a.rows; column++) {
        for (size_t i = column + 1; i-- > 0;) {
            cn_complex sum = {-(long double)(i == column), 0};
            for (size_t j = i + 1; j <= column; j++)
                add_product(&sum, entry(own, &u, i, j), x.of[j]);
            x.of[i] = cn_complex_product(sum, (cn_complex){-1 / entry(own, &u, i, i).re, 0});
        }
        for (size_t i = 0; i <= column; i++)
            for (size_t j = 0; j <= column; j++)
                add_product(&trace, cn_complex_product(cn_conjugate(x.of[i]), entry(own, &a, i, j)), x.of[j]);
    }
    return trace.re;
}

/* Without vectors, only sums of the values can be checked: the trace, and the sum of all squares. */
static void check_values(judge *own) {
    const matrix a = hermitian(own, CN_BEFORE, CN_SOLVE_A);
    long double sum = 0, squares = 0, trace = 0, all_squares = 0;
    for (size_t j = 0; j < a.rows; j++) {
        const cn_complex value = stored(own, CN_AFTER, CN_VALUES, j, 0);
        sum += value.re;
        squares += square(value);
        trace += entry(own, &a, j, j).re;
        for (size_t i = j; i < a.rows; i++)
            all_squares += (i == j ? 1 : 2) * square(entry(own, &a, i, j));
    }
    if (own->record->desc->routine == CLNUM_SYEVD)
        note(own, fabsl(squares - all_squares), 2 * squares);
    else
        trace = a.rows <= MOST_TRACED ? generalised_trace(own) : sum;
    note(own, fabsl(sum - trace), sqrtl(squares * (long double)a.rows));
}

static void check_eigenpairs(judge *own) {
    const size_t n = own->record->n;
    const bool has_b = own->record->desc->routine == CLNUM_SYGVD;
    const matrix z = whole(CN_AFTER, CN_SOLVE_A, n, n), b = hermitian(own, CN_BEFORE, CN_SOLVE_B);
    const vector x = probe(own, n), scaled = new_vector(own);
    for (size_t i = 0; i < n; i++) {
        const cn_complex value = stored(own, CN_AFTER, CN_VALUES, i, 0);
        note(own, value.re >= stored(own, CN_AFTER, CN_VALUES, i - (i > 0), 0).re ? 0 : INFINITY, 1);
        add_product(&scaled.of[i], value, x.of[i]);
    }
    if (has_b)
        compare(own, times(own, b, x), times_cholesky(own, CN_AFTER, CN_SOLVE_B, x));
    if (own->record->desc->values_only) {
        check_values(own);
        return;
    }
    const vector zx = times(own, z, x), zwx = times(own, z, scaled);
    compare(own, times(own, hermitian(own, CN_BEFORE, CN_SOLVE_A), zx), has_b ? times(own, b, zwx) : zwx);
    compare(own, times(own, adjoint(z), has_b ? times(own, b, zx) : zx), x);
}

static void check(judge *own) {
    const size_t m = own->record->m, n = own->record->n;
    const matrix after = whole(CN_AFTER, CN_SOLVE_A, m, n);
    const vector x = probe(own, n);
    switch (own->record->desc->routine) {
    case CLNUM_POTRF:
        compare(own, times(own, hermitian(own, CN_BEFORE, CN_SOLVE_A), x),
                times_cholesky(own, CN_AFTER, CN_SOLVE_A, x));
        break;
    case CLNUM_POTRI:
        compare(
            own,
            times_cholesky(own, CN_BEFORE, CN_SOLVE_A, times(own, hermitian(own, CN_AFTER, CN_SOLVE_A), x)),
            x);
        break;
    case CLNUM_GETRF:
        compare(own, times(own, whole(CN_BEFORE, CN_SOLVE_A, m, n), x),
                (vector){times_lu(own, CN_AFTER, CLNUM_AS_IS, x).of, 0});
        break;
    case CLNUM_GETRI: compare(own, times_lu(own, CN_BEFORE, CLNUM_AS_IS, times(own, after, x)), x); break;
    case CLNUM_GEQRF: check_qr(own); break;
    case CLNUM_ORGQR:
        compare(own, times(own, after, x), times_q(own, whole(CN_BEFORE, CN_SOLVE_A, m, own->record->k), x));
        break;
    case CLNUM_ORMQR: check_applied_q(own); break;
    case CLNUM_POTRS:
    case CLNUM_GETRS:
    case CLNUM_GELS: check_solution(own); break;
    case CLNUM_SYEVD:
    case CLNUM_SYGVD: check_eigenpairs(own); break;
    }
}

clnum_status cn_solve_residual(const cn_solve_record *record, double *residual) {
    judge own = {record, .length = cn_max(record->k, cn_max(record->m, record->n))};
    own.pool = calloc(MOST_VECTORS * own.length, sizeof *own.pool);
    if (!own.pool)
        return CN_OUT_OF_MEMORY();
    check(&own);
    free(own.pool);
    *residual = (double)own.worst;
    return CLNUM_OK;
}
