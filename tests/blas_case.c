#include "blas_case.h"

static cn_complex read_guarded(const void *data, size_t view, size_t index) {
    return guarded_get((const guarded *)data + view, (ptrdiff_t)index);
}

static bool is_read(const cn_named_routine *routine, const cn_blas_job *job, size_t view) {
    const bool has_beta = strchr(routine->arguments, 'b') && job->operation != CN_DO_ROT;
    if (job->operation == CN_DO_ROT || job->operation == CN_DO_SCAL ||
        (job->operation == CN_DO_GEMV && !job->views[0].matrix.columns))
        return true;
    if (!cn_job_writes(job, view) || routine->structure == CLNUM_TRIANGULAR)
        return job->alpha.real != 0;
    return has_beta ? job->beta.real != 0
                    : job->operation != CN_DO_COPY && job->operation != CN_DO_COPY_MATRIX;
}

/* Not on the diagonal of a solve, which the reference takes to be well conditioned. */
static void plant_special_value(const cn_blas_job *job, size_t number, const guarded *data) {
    static const long double values[] = {INFINITY, -INFINITY, NAN};
    const cn_view *view = &job->views[number];
    for (int tries = 0; tries < 1000 && cn_view_span(view); tries++) {
        const size_t i = random_below(view->matrix.rows), j = random_below(view->matrix.columns);
        size_t index;
        if (cn_view_locate(view, i, j, &index) && (i != j || number > 0 || !cn_job_solves(job))) {
            guarded_set(data, (ptrdiff_t)index,
                        (cn_complex){RANDOM_OF(values), guarded_get(data, (ptrdiff_t)index).im});
            return;
        }
    }
}

static guarded fill_view(clnum_context *context, cn_blas_job *job, size_t number, bool read, bool special) {
    cn_view *view = &job->views[number];
    const size_t rows = view->matrix.rows;
    const guarded data = guarded_create(context, job->type, 0, (ptrdiff_t)cn_view_span(view));
    const bool changes = job->alpha.real != 0 && job->views[0].matrix.columns;
    for (size_t i = 0, index; read && i < rows * view->matrix.columns; i++) {
        const bool diagonal = i % rows == i / rows;
        cn_complex value = random_value(job->type);
        if (view->matrix.structure >= CLNUM_TRIANGULAR && cn_job_solves(job))
            value = diagonal ? (cn_complex){2 + value.re, value.im}
                             : (cn_complex){value.re / rows, value.im / rows};
        if (view->matrix.structure == CLNUM_HERMITIAN && diagonal)
            value.im = changes ? NAN : 0;
        if (cn_view_locate(view, i % rows, i / rows, &index))
            guarded_set(&data, (ptrdiff_t)index, value);
    }
    if (read && special)
        plant_special_value(job, number, &data);
    guarded_upload(&data);
    view->matrix.buffer = data.array.buffer;
    view->matrix.offset = data.array.offset;
    return data;
}

static cn_outcome *outcomes_of(const cn_blas_inputs *inputs, size_t number) {
    const cn_view *view = &inputs->job->views[number];
    const size_t rows = view->matrix.rows, columns = view->matrix.columns, right = inputs->job->side;
    cn_outcome *outcomes = calloc(rows * columns + rows + columns + 1, sizeof *outcomes),
               *line = outcomes + rows * columns;
    for (size_t l = 0; cn_job_solves(inputs->job) && l < (right ? rows : columns); l++) {
        cn_blas_solution(inputs, l, line);
        for (size_t i = 0; i < (right ? columns : rows); i++)
            outcomes[right ? i * rows + l : l * rows + i] = line[i];
    }
    for (size_t i = 0, index; !cn_job_solves(inputs->job) && i < rows * columns; i++)
        if (cn_view_locate(view, i % rows, i / rows, &index))
            outcomes[i] = cn_blas_outcome(inputs, number, i % rows, i / rows);
    return outcomes;
}

/* Whether a part of a complex sum is Inf or NaN depends on the order of its terms. */
static bool agrees(clnum_type type, cn_complex got, cn_outcome right) {
    const cn_complex value = right.value;
    if (isfinite(value.re) && isfinite(value.im))
        return distance_between(got, value) <= right.tolerance;
    if (cn_types[type].complex_valued)
        return !isfinite(got.re) == !isfinite(value.re) && !isfinite(got.im) == !isfinite(value.im);
    return isnan(value.re) ? isnan(got.re) : got.re == value.re;
}

static void check_value(const char *what, clnum_type type, size_t at, cn_complex got, cn_outcome right) {
    if (!agrees(type, got, right))
        ck_abort_msg("%s: element %zu is %Lg%+Lgi, not %Lg%+Lgi", what, at, got.re, got.im, right.value.re,
                     right.value.im);
}

void check_job(clnum_context *context, const cn_named_routine *routine, cn_blas_job job, bool special) {
    char what[200];
    const clnum_matrix *first = &job.views[0].matrix, *last = &job.views[job.count - 1].matrix;
    snprintf(what, sizeof what, "%s %s, %zux%zu by rows %d to %zux%zu by rows %d, triangle %d, side %d",
             routine->name, cn_types[job.type].name, first->rows, first->columns, first->by_rows, last->rows,
             last->columns, last->by_rows, first->triangle, job.side);
    guarded data[3] = {{0}}, result = guarded_create(context, cn_job_result_type(&job), 0, 1);
    for (size_t i = 0; i < job.count; i++)
        data[i] = fill_view(context, &job, i, is_read(routine, &job, i), special);
    guarded_upload(&result);
    job.result = result.array;
    OK(cn_job_run(context, &job));
    guarded_download(&result);
    const cn_blas_inputs inputs = {&job, read_guarded, data};
    if (cn_job_has_result(&job))
        check_value(what, job.type, 0, guarded_take(&result, 0), cn_blas_outcome(&inputs, 0, 0, 0));
    guarded_finish(&result, what);
    const size_t count = job.count;
    cn_outcome *outcomes[3] = {};
    for (size_t i = 0; i < count; i++)
        outcomes[i] = cn_job_writes(&job, i) ? outcomes_of(&inputs, i) : nullptr;
    for (size_t i = 0; i < count; i++) {
        const size_t rows = job.views[i].matrix.rows;
        guarded_download(&data[i]);
        for (size_t at = 0, index; outcomes[i] && at < rows * job.views[i].matrix.columns; at++)
            if (cn_view_locate(&job.views[i], at % rows, at / rows, &index))
                check_value(what, job.type, at, guarded_take(&data[i], (ptrdiff_t)index), outcomes[i][at]);
        free(outcomes[i]);
        guarded_finish(&data[i], what);
    }
}
