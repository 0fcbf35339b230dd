/* Householder's reduction of a Hermitian matrix to a real tridiagonal one, in a scaled copy. While the
 * trailing matrix is large, a column takes two launches, which read one triangle, and a panel's update is one
 * product. Once it is small, a column takes one launch, which rewrites both triangles; and the last ones
 * share a launch. */
#include "solve/eigen.h"

static constexpr size_t USUAL_BLOCK = 32;

/* The order below which there are no panels: on a CPU, and at most on a GPU. */
static constexpr size_t CPU_UNBLOCKED = 64;
static constexpr size_t MOST_UNBLOCKED = 1536;

/* What one group passes over in about the time of a launch. */
static constexpr size_t LONE_GROUP_BYTES = 64 * CN_KIB;

/* The least that neighbouring work-items read of a column. */
static constexpr size_t SECTOR_BYTES = 64;

typedef struct reduction {
    const cn_blas *blas;
    cn_tridiagonal out;
    cn_place work;
    reduction_shape shape; /* what all launches share */
    size_t n, items, bytes;
    size_t block, tile;   /* the tile is 0 if the product takes strips */
    size_t threads, room; /* without panels: a group's work-items, and the rows that it can hold */
} reduction;

static size_t groups_for_item(const reduction *r, size_t for_unit) {
    return cn_divide_up(for_unit * r->blas->target->compute_units, r->items);
}

static clnum_status add_launch(const reduction *r, cn_source source, size_t threads, reduction_shape shape,
                               bool forms_reflectors) {
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(r->blas->schedule, source, (size_t)shape.groups * r->items, threads, &step));
    cn_pass_place(step, r->out.reflectors.at);
    cn_pass_place(step, r->work);
    if (forms_reflectors) {
        cn_pass_place(step, r->out.tau);
        cn_pass_place(step, r->out.reals);
    }
    cn_pass_constant(step, &shape, sizeof shape);
    return CLNUM_OK;
}

typedef enum load_phase { MIRROR, LOAD, MEASURE } load_phase;

static size_t load_groups(const reduction *r) {
    return cn_min(r->n, groups_for_item(r, 4));
}

static clnum_status add_load(const reduction *r, load_phase phase, cn_matrix a, bool upper, size_t column,
                             cn_place found, cn_place info) {
    const size_t threads = cn_usual_threads(r->blas->target);
    reduction_shape shape = r->shape;
    shape.groups = (long)load_groups(r);
    shape.column = (long)column;
    cn_source source = cn_blas_source(r->blas, "eigen_load", threads);
    cn_include(&source, "solve/eigen_load.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(r->blas->schedule, source, load_groups(r) * r->items, threads, &step));
    cn_pass_matrix(step, a);
    cn_pass_place(step, r->out.reflectors.at);
    cn_pass_place(step, r->out.reals);
    cn_pass_place(step, found);
    cn_pass_place(step, info);
    cn_pass_constant(step, &shape, sizeof shape);
    cn_pass_constant(step, (cl_int[4]){upper, phase != MIRROR, phase == MEASURE}, sizeof(cl_int4));
    return CLNUM_OK;
}

/* For the column at which the trailing matrix begins. */
static reduction_shape shape_from(const reduction *r, size_t first) {
    reduction_shape shape = r->shape;
    const size_t corner = first / ROW_UNIT * ROW_UNIT;
    const size_t slices = r->tile ? cn_divide_up(r->n - corner, r->tile) : groups_for_item(r, 1);
    shape.corner = (long)corner;
    shape.slices = (long)slices;
    shape.forms = (long)(r->tile ? slices * (slices + 1) / 2 : slices);
    return shape;
}

static clnum_status add_product(const reduction *r, reduction_shape shape) {
    const size_t threads = r->tile ? cn_usual_threads(r->blas->target) : 1;
    shape.groups = shape.forms + (r->tile ? 2 * shape.done + 1 : 0);
    cn_source source = cn_blas_source(r->blas, "eigen_product", threads);
    if (r->tile)
        cn_define_symv_tile(r->blas, &source, r->tile);
    cn_include(&source, "solve/eigen_product.cl");
    return add_launch(r, source, threads, shape, false);
}

static clnum_status add_reflector(const reduction *r, reduction_shape shape) {
    const size_t threads = cn_usual_threads(r->blas->target),
                 rows = r->blas->target->vector_cores ? 256 : ROW_UNIT;
    shape.groups = (long)cn_divide_up(r->n - (size_t)shape.corner, rows);
    cn_source source = cn_blas_source(r->blas, "eigen_panel", threads);
    cn_define(&source, "ROWS", rows);
    cn_define(&source, "LANES", cn_min(threads, rows));
    cn_include(&source, "solve/eigen_panel.cl");
    return add_launch(r, source, threads, shape, true);
}

/* The rows from `first` of the panel that lies `at` among the vectors. */
static cn_matrix panel_of(const reduction *r, long at, size_t first, size_t columns) {
    const cn_matrix panel =
        cn_dense(cn_shifted(r->work, at + (long)first), r->n - first, columns, (size_t)r->shape.leading);
    return cn_batched(panel, r->items, (size_t)r->shape.work);
}

static clnum_status add_panel(const reduction *r, size_t first, size_t end) {
    for (size_t column = first; column < end; column++) {
        reduction_shape shape = shape_from(r, column + 1);
        shape.column = (long)column;
        shape.done = (long)(column - first);
        CN_TRY(add_product(r, shape));
        CN_TRY(add_reflector(r, shape));
    }
    const cn_matrix rest = cn_block(r->out.reflectors, end, end, r->n - end, r->n - end);
    return cn_schedule_update(r->blas, cn_number(-1), panel_of(r, r->shape.panel_at, end, 2 * (end - first)),
                              cn_adjoint(panel_of(r, r->shape.swapped_at, end, 2 * (end - first))),
                              cn_number(1), cn_structured(rest, CLNUM_HERMITIAN, CLNUM_LOWER), nullptr);
}

/* The columns from `begin`, without panels. */
static clnum_status add_columns(const reduction *r, size_t begin) {
    const size_t pack = cn_pack_rows(r->blas);
    for (size_t column = begin; column < r->n;) {
        const size_t rows = r->n - column / ROW_UNIT * ROW_UNIT;
        const size_t wish =
            rows * rows * r->bytes <= LONE_GROUP_BYTES || r->threads == 1 ? 1 : groups_for_item(r, 1);
        const size_t lanes =
            cn_min(r->threads, cn_power_above(cn_max(SECTOR_BYTES / r->bytes, cn_divide_up(rows, wish))));
        const size_t groups = cn_min(wish, cn_divide_up(rows, lanes * pack));
        reduction_shape shape = shape_from(r, column);
        shape.groups = (long)groups;
        shape.lanes = (long)lanes;
        shape.begin = (long)begin;
        shape.column = (long)column;
        column = groups == 1 ? r->n : column + 1;
        shape.end = (long)column;
        cn_source source = cn_blas_source(r->blas, "eigen_columns", r->threads);
        cn_define(&source, "ORDER", r->room);
        cn_include(&source, "solve/eigen_columns.cl");
        CN_TRY(add_launch(r, source, r->threads, shape, true));
    }
    return CLNUM_OK;
}

/* Sets the groups that work without panels, and returns the order from which they do. */
static size_t choose_unblocked(reduction *r, const cn_solver *solver) {
    const cn_target *target = r->blas->target;
    const size_t wish = solver->threads ? solver->threads : target->unit.threads ? 512 : 256;
    r->threads = cn_power_below(cn_min(wish, target->max_threads));
    /* Three vectors, beside a sum and two exchanged numbers for each work-item. */
    const size_t fixed = (3 * r->threads + 2 * ROW_UNIT) * r->bytes, spare = cn_local_share(target);
    const size_t fit = spare > fixed ? (spare - fixed) / (3 * r->bytes) / ROW_UNIT * ROW_UNIT : 0;
    r->room = cn_max(2 * ROW_UNIT, cn_min(fit, MOST_UNBLOCKED + ROW_UNIT));
    if (solver->block)
        return cn_min(r->room - ROW_UNIT, 4 * solver->block);
    if (target->vector_cores)
        return CPU_UNBLOCKED;
    /* Rewriting the matrices costs less than a second launch while they are well within the cache, or take
     * less time to copy. */
    const size_t cheap =
        cn_max(target->cache_bytes / 4, (size_t)target->costs.launch_in_bytes * target->compute_units / 2);
    size_t order = r->room - ROW_UNIT;
    while (order > CPU_UNBLOCKED && order * order * r->bytes * r->items > cheap)
        order -= ROW_UNIT;
    return order;
}

/* Lays out each item's vectors; see the kernels. */
static void lay_out_work(reduction *r, bool blocked) {
    reduction_shape *shape = &r->shape;
    shape->work = 4 * shape->leading;
    if (!blocked)
        return;
    const reduction_shape largest = shape_from(r, 0);
    const long panel = 2 * (long)r->block * shape->leading;
    shape->sums_at = 2 * shape->leading;
    shape->panel_at = shape->sums_at + largest.slices * shape->leading;
    shape->swapped_at = shape->panel_at + panel;
    shape->dots_at = shape->swapped_at + panel;
    shape->forms_at = shape->dots_at + 2 * (long)r->block;
    shape->work = (long)cn_round_up((size_t)(shape->forms_at + largest.forms), ROW_UNIT);
}

clnum_status cn_schedule_reduction_to_tridiagonal(const cn_solver *solver, cn_matrix a,
                                                  clnum_triangle triangle, cn_place info,
                                                  cn_tridiagonal *result) {
    const cn_blas *blas = &solver->blas;
    cn_schedule *schedule = blas->schedule;
    const size_t n = cn_rows(&a), items = cn_items(&a), bytes = cn_types[schedule->type].bytes,
                 real_bytes = cn_types[cn_types[schedule->type].part].bytes;
    /* An odd number of units keeps a row from crowding into a few sets of a cache. */
    const size_t leading = (cn_divide_up(n, ROW_UNIT) | (n > 8 * ROW_UNIT)) * ROW_UNIT;
    result->reflectors = cn_block(cn_scratch_matrix(blas, leading, n, items), 0, 0, n, n);
    result->tau = cn_schedule_scratch(schedule, n * items, bytes);
    result->reals = cn_schedule_scratch(schedule, 2 * n * items, real_bytes);
    const size_t mark = cn_scratch_mark(schedule);
    reduction r = {blas,
                   *result,
                   .shape = {(long)n, (long)leading},
                   n,
                   items,
                   bytes,
                   cn_min(n, solver->block ? solver->block : USUAL_BLOCK)};
    const cn_matrix lower = cn_structured(a, CLNUM_HERMITIAN, CLNUM_LOWER);
    r.tile = cn_suits_symv(blas, &lower) ? cn_symv_tile(blas, n / 2) : 0;
    const size_t blocked = n - cn_min(n, choose_unblocked(&r, solver));
    lay_out_work(&r, blocked);
    r.work = cn_schedule_scratch(schedule, (size_t)r.shape.work * items, bytes);
    const cn_place found = cn_schedule_scratch(schedule, load_groups(&r) * items, 2 * real_bytes);
    cn_text_printf(&schedule->description,
                   "from launch %zu: reduction of order %zu, %zu columns of it in panels of %zu\n",
                   schedule->step_count + 1, n, blocked, r.block);

    CN_TRY(add_load(&r, MEASURE, a, triangle == CLNUM_UPPER, 0, found, info));
    CN_TRY(add_load(&r, LOAD, a, triangle == CLNUM_UPPER, 0, found, info));
    if (blocked) {
        reduction_shape start = r.shape;
        start.column = -1;
        CN_TRY(add_reflector(&r, start));
        for (size_t first = 0; first < blocked; first += r.block)
            CN_TRY(add_panel(&r, first, cn_min(first + r.block, blocked)));
        CN_TRY(add_load(&r, MIRROR, result->reflectors, false, blocked, found, info));
    }
    CN_TRY(add_columns(&r, blocked));
    cn_scratch_release(schedule, mark);
    return CLNUM_OK;
}
