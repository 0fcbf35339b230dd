#include "reference/blas.h"

#include "runtime/types.h"

#include <math.h>

static cn_complex conjugated_if(bool wanted, cn_complex value) {
    return wanted ? cn_conjugate(value) : value;
}

static bool is_mirrored(const cn_view *view) {
    return view->matrix.structure == CLNUM_SYMMETRIC || view->matrix.structure == CLNUM_HERMITIAN;
}

/* Whether the structure has this element, stored or not. */
static bool exists(const cn_view *view, size_t i, size_t j) {
    size_t index;
    return i == j || cn_view_locate(view, i, j, &index) ||
           (is_mirrored(view) && cn_view_locate(view, j, i, &index));
}

static cn_complex entry(const cn_blas_inputs *inputs, size_t number, size_t i, size_t j) {
    const cn_view *view = &inputs->job->views[number];
    const bool hermitian = view->matrix.structure == CLNUM_HERMITIAN;
    size_t index;
    const bool stored = cn_view_locate(view, i, j, &index);
    if (!stored && !(is_mirrored(view) && cn_view_locate(view, j, i, &index)))
        return (cn_complex){i == j, 0};
    cn_complex value = inputs->read(inputs->data, number, index);
    value.im = hermitian && i == j ? 0 : value.im;
    return conjugated_if(view->matrix.conjugate != (hermitian && !stored), value);
}

typedef struct sum {
    cn_complex value;
    long double magnitude;
    size_t terms;
} sum;

static long double size_of(cn_complex value) {
    return value.im == 0 ? fabsl(value.re) : sqrtl(value.re * value.re + value.im * value.im);
}

/* A real number has no imaginary part that an Inf could turn into NaN. */
static cn_complex product_of(cn_complex a, cn_complex b) {
    if (a.im == 0)
        return (cn_complex){a.re * b.re, b.im == 0 ? 0 : a.re * b.im};
    return b.im == 0 ? (cn_complex){a.re * b.re, a.im * b.re} : cn_complex_product(a, b);
}

/* What a zero multiplies does not count, even if it is NaN. */
static void add(sum *total, cn_complex factor, cn_complex a, cn_complex b) {
    if (factor.re == 0 && factor.im == 0)
        return;
    const cn_complex term = product_of(factor, product_of(a, b));
    total->value = (cn_complex){total->value.re + term.re, total->value.im + term.im};
    total->magnitude += size_of(term);
    total->terms++;
}

static const cn_complex one = {1, 0};

static cn_complex value_of(const cn_blas_job *job, clnum_scalar scalar) {
    return (cn_complex){scalar.real, cn_types[job->type].complex_valued ? scalar.imaginary : 0};
}

static long double roundoff(clnum_type type) {
    return ldexpl(1, cn_types[type].complex_valued - (int)cn_types[type].digits);
}

static void add_elementwise(const cn_blas_inputs *inputs, size_t view, size_t i, sum *total) {
    const cn_blas_job *job = inputs->job;
    const cn_complex alpha = value_of(job, job->alpha), c = {job->beta.real, 0}, zero = {0, 0};
    const double flag = job->rotm[0], *h = job->rotm + 1;
    const double modified[][2][2] = {
        {{1, 0}, {0, 1}}, {{h[0], h[2]}, {h[1], h[3]}}, {{1, h[2]}, {h[1], 1}}, {{h[0], 1}, {-1, h[3]}}};
    const double *row = modified[(int)flag + 2][view];
    const cn_complex factors[][2] = {
        [CN_DO_COPY] = {one, zero},
        [CN_DO_SWAP] = {view ? one : zero, view ? zero : one},
        [CN_DO_SCAL] = {alpha, zero},
        [CN_DO_AXPY] = {alpha, one},
        [CN_DO_ROT] = {view ? (cn_complex){-alpha.re, alpha.im} : c, view ? c : alpha},
        [CN_DO_ROTM] = {{row[0], 0}, {row[1], 0}}};
    for (size_t from = 0; from < job->count; from++)
        add(total, factors[job->operation][from], entry(inputs, from, i, 0), one);
}

static cn_outcome reduction(const cn_blas_inputs *inputs) {
    const cn_blas_job *job = inputs->job;
    const size_t n = job->views[0].matrix.rows;
    sum total = {{0, 0}, 0, 0};
    long double largest = -1, where = 0;
    for (size_t i = 0; i < n; i++) {
        const cn_complex x = entry(inputs, 0, i, 0);
        const long double size = fabsl(x.re) + fabsl(x.im),
                          rounded = cn_is_double(job->type) ? (double)size : (float)size;
        where = rounded > largest ? (long double)i : where;
        largest = rounded > largest ? rounded : largest;
        if (job->operation == CN_DO_ASUM)
            add(&total, one, (cn_complex){size, 0}, one);
        else if (job->operation != CN_DO_IAMAX)
            add(&total, one, conjugated_if(job->operation == CN_DO_DOTC || job->count == 1, x),
                job->count == 1 ? x : entry(inputs, 1, i, 0));
    }
    const long double unit = (18 + log2l((long double)n + 1)) * roundoff(cn_job_result_type(job));
    if (job->operation == CN_DO_NRM2)
        return (cn_outcome){{sqrtl(total.value.re), 0}, unit * sqrtl(total.magnitude)};
    return job->operation == CN_DO_IAMAX ? (cn_outcome){{where, 0}, 0}
                                         : (cn_outcome){total.value, unit * total.magnitude};
}

static void add_product(const cn_blas_inputs *inputs, size_t left, size_t right, size_t i, size_t j,
                        sum *total) {
    const cn_view *views = inputs->job->views;
    for (size_t l = 0; l < views[left].matrix.columns; l++)
        if (exists(&views[left], i, l) && exists(&views[right], l, j))
            add(total, value_of(inputs->job, inputs->job->alpha), entry(inputs, left, i, l),
                entry(inputs, right, l, j));
}

static void add_update(const cn_blas_inputs *inputs, size_t i, size_t j, sum *total) {
    const cn_blas_job *job = inputs->job;
    const size_t last = job->count - 1, right = last - 1;
    const bool hermitian = job->views[last].matrix.structure == CLNUM_HERMITIAN,
               conjugated = hermitian || job->operation == CN_DO_GERC;
    const bool both_ways = job->operation == CN_DO_SYR2 || job->operation == CN_DO_SYR2K;
    cn_complex alpha = value_of(job, job->alpha),
               beta = job->operation < CN_DO_GEMM ? one : value_of(job, job->beta);
    alpha.im = hermitian && !both_ways ? 0 : alpha.im;
    beta.im = hermitian ? 0 : beta.im;
    for (size_t l = 0; l < job->views[0].matrix.columns; l++) {
        add(total, alpha, entry(inputs, 0, i, l), conjugated_if(conjugated, entry(inputs, right, j, l)));
        if (both_ways)
            add(total, conjugated_if(conjugated, alpha), entry(inputs, right, i, l),
                conjugated_if(conjugated, entry(inputs, 0, j, l)));
    }
    add(total, beta, entry(inputs, last, i, j), one);
}

cn_outcome cn_blas_outcome(const cn_blas_inputs *inputs, size_t view, size_t i, size_t j) {
    const cn_blas_job *job = inputs->job;
    if (cn_job_has_result(job))
        return reduction(inputs);
    sum total = {{0, 0}, 0, 0};
    if (job->operation < CN_DO_DOT) {
        add_elementwise(inputs, view, i, &total);
    } else if (job->operation == CN_DO_GEMV || job->operation == CN_DO_GEMM) {
        const bool left_alone = job->operation == CN_DO_GEMV && job->views[0].matrix.columns == 0;
        add_product(inputs, 0, 1, i, j, &total);
        add(&total, left_alone ? one : value_of(job, job->beta), entry(inputs, 2, i, j), one);
    } else if (job->operation == CN_DO_TRMV || job->operation == CN_DO_TRMM) {
        add_product(inputs, job->side, !job->side, i, j, &total);
    } else if (job->operation == CN_DO_COPY_MATRIX) {
        add(&total, value_of(job, job->alpha), entry(inputs, 0, i, j), one);
    } else {
        add_update(inputs, i, j, &total);
    }
    total.value.im = job->views[view].matrix.structure == CLNUM_HERMITIAN && i == j ? 0 : total.value.im;
    return (cn_outcome){total.value, (long double)(total.terms + 8) * roundoff(job->type) * total.magnitude};
}

void cn_blas_solution(const cn_blas_inputs *inputs, size_t line, cn_outcome *solution) {
    const cn_blas_job *job = inputs->job;
    const clnum_matrix *t = &job->views[0].matrix;
    const bool right = job->side == CLNUM_RIGHT, backwards = (t->triangle == CLNUM_UPPER) != right;
    const size_t n = t->rows, width = t->storage == CLNUM_BANDED ? cn_max(t->below, t->above) : n;
    for (size_t turn = 0; turn < n; turn++) {
        const size_t i = backwards ? n - 1 - turn : turn;
        sum total = {{0, 0}, 0, 0};
        add(&total, value_of(job, job->alpha), entry(inputs, 1, right ? line : i, right ? i : line), one);
        if (total.terms == 0) {
            solution[i] = (cn_outcome){{0, 0}, 0};
            continue;
        }
        for (size_t earlier = turn - cn_min(turn, width); earlier < turn; earlier++) {
            const size_t l = backwards ? n - 1 - earlier : earlier;
            add(&total, (cn_complex){-1, 0}, entry(inputs, 0, right ? l : i, right ? i : l),
                solution[l].value);
        }
        const cn_complex diagonal = entry(inputs, 0, i, i);
        const long double square = diagonal.re * diagonal.re + diagonal.im * diagonal.im;
        solution[i] =
            (cn_outcome){product_of(total.value, (cn_complex){diagonal.re / square, -diagonal.im / square}),
                         (long double)(total.terms + 8) * roundoff(job->type) * (1 + total.magnitude)};
    }
}
