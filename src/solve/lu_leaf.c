/* The leaves of LU: columns that one launch factors from the diagonal down. A GPU holds them in registers, so
 * the taller they are, the narrower; unless several groups can share them. */
#include "solve/lu.h"

/* The multiply-adds that make a group worth a CPU's while. */
static constexpr size_t CORE_WORK = 1 << 15;

/* Below this width, launches cost more than registers save, and a leaf of TALL_COLUMNS stays in memory. */
static constexpr size_t LEAST_COLUMNS = 4;
static constexpr size_t TALL_COLUMNS = 8;

/* What solve/pivot_groups.cl can number. */
static constexpr size_t MOST_GROUPS = 256;

/* The settings of solve/lu_leaf.cl; `groups` share one leaf. */
typedef struct leaf_shape {
    size_t threads, lanes, rows, columns, groups;
} leaf_shape;

static size_t bytes_of(const cn_lu *lu) {
    return cn_types[lu->solver->blas.schedule->type].bytes;
}

static size_t threads_of(const cn_lu *lu) {
    const cn_solver *solver = lu->solver;
    return solver->threads ? cn_power_below(solver->threads) : cn_usual_threads(solver->blas.target);
}

/* The elements that fill half of a work-item's registers. */
static size_t room_of(const cn_lu *lu) {
    const cn_target *target = lu->solver->blas.target;
    const size_t share = target->unit.registers ? target->unit.registers / threads_of(lu) : SIZE_MAX;
    return cn_power_below(2 * cn_min(target->registers, share) / bytes_of(lu));
}

/* Whether a team takes each item of a batch whole, in a kernel for about that size. */
static bool is_small(const cn_lu *lu) {
    const size_t m = cn_rows(&lu->a), n = cn_columns(&lu->a);
    return cn_items(&lu->a) > 1 && !lu->solver->leaf && n <= m && m <= threads_of(lu) &&
           n <= cn_min(64, room_of(lu));
}

size_t cn_widest_leaf(const cn_lu *lu) {
    const cn_solver *solver = lu->solver;
    /* One core factors a CPU's leaf, while the others wait. */
    if (solver->blas.target->vector_cores)
        return solver->leaf ? solver->leaf : cn_rows(&lu->a) > 1024 ? 32 : 64;
    if (is_small(lu))
        return cn_columns(&lu->a);
    size_t width = solver->leaf ? cn_min(cn_power_below(solver->leaf), cn_min(64, room_of(lu)))
                                : cn_min(32, room_of(lu) / 2);
    /* solve/lu_beside.cl keeps a triangle and some columns of that order. */
    while (width * (width + 40) * bytes_of(lu) > solver->blas.target->local_bytes)
        width /= 2;
    return cn_max(width, 2);
}

static leaf_shape choose_shape(const cn_lu *lu, size_t height) {
    const cn_target *target = lu->solver->blas.target;
    const size_t threads = threads_of(lu), room = room_of(lu), widest = cn_widest_leaf(lu);
    const bool batched = cn_items(&lu->a) > 1;
    if (batched && height <= threads) {
        const size_t lanes = cn_min(threads, cn_power_above(is_small(lu) ? height : cn_max(height, 32)));
        const size_t columns =
            widest <= 8 ? cn_max(2, cn_power_above(widest)) : cn_round_up(widest, widest <= 32 ? 8 : 16);
        return (leaf_shape){cn_max(lanes, cn_min(threads, 64)), lanes, 1, columns, 1};
    }
    const size_t rows = cn_power_above(cn_divide_up(height, threads));
    /* Agreement among groups costs a column about as much as the launches of leaves of half the width. */
    if (target->groups_progress && !batched && threads >= 64 && 2 * room < rows * widest)
        for (size_t own = cn_max(1, room / widest); own < rows && room / own >= LEAST_COLUMNS; own *= 2) {
            const size_t groups = cn_divide_up(height, own * threads);
            if (groups <= cn_min(target->compute_units, MOST_GROUPS))
                return (leaf_shape){threads, threads, own, cn_min(widest, room / own), groups};
        }
    /* Each row also has a place and an address, which count where registers are few. */
    const size_t columns = room / rows / (rows >= 8 && target->registers < 256 ? 2 : 1);
    if (columns >= LEAST_COLUMNS)
        return (leaf_shape){threads, threads, rows, cn_min(widest, columns), 1};
    return (leaf_shape){threads, threads, 0, cn_min(widest, TALL_COLUMNS), 1};
}

static clnum_status add_step(cn_lu *lu, cn_source source, size_t groups, size_t threads, size_t first,
                             size_t width, cn_step **step) {
    CN_TRY(cn_schedule_step(lu->solver->blas.schedule, source, groups, threads, step));
    cn_pass_exchanges(*step, cn_exchanges_of(&lu->a, lu->pivots, first, width), lu->a);
    cn_pass_place(*step, lu->info);
    lu->has_info = width == cn_columns(&lu->a);
    return CLNUM_OK;
}

static clnum_status add_cpu_leaf(cn_lu *lu, size_t first, size_t width) {
    const size_t share = cn_divide_up(CORE_WORK, (cn_rows(&lu->a) - first) * width * width);
    cn_source source = cn_blas_source(&lu->solver->blas, "lu_leaf", 1);
    cn_include(&source, "solve/lu_leaf_cpu.cl");
    cn_step *step = nullptr;
    CN_TRY(add_step(lu, source, cn_divide_up(cn_items(&lu->a), share), 1, first, width, &step));
    cn_pass_size(step, share);
    return CLNUM_OK;
}

/* The columns to unroll: barriers in such code are slow to compile, and long code that runs once is slow to
 * fetch. */
static size_t step_of(const cn_blas *blas, leaf_shape shape) {
    const size_t bytes = cn_types[blas->schedule->type].bytes;
    /* PoCL 3 drops stores from this kernel unless its loop over the columns remains. */
    if (!blas->target->inline_ptx)
        return shape.columns > 32 ? 4 : cn_min(2, shape.columns / 2);
    if (shape.lanes <= 32 && shape.columns <= (cn_types[blas->schedule->type].complex_valued ? 16 : 32))
        return shape.columns;
    return cn_min(shape.columns, bytes < 16 ? 8 : shape.rows > 1 ? 2 : 4);
}

static cn_source source_of(const cn_blas *blas, leaf_shape shape) {
    cn_source source = cn_blas_source(blas, "lu_leaf", shape.threads);
    cn_define(&source, "LANES", shape.lanes);
    cn_define(&source, "ROWS", shape.rows);
    cn_define(&source, "COLUMNS", shape.columns);
    cn_define(&source, "STEP", step_of(blas, shape));
    cn_define(&source, "SPREAD", shape.groups > 1);
    /* Some milliseconds. */
    cn_define(&source, "PATIENCE", blas->target->inline_ptx ? 1 << 12 : 1 << 22);
    cn_include(&source, "solve/lu_leaf.cl");
    return source;
}

clnum_status cn_schedule_leaf(cn_lu *lu, size_t first, size_t *width) {
    const cn_blas *blas = &lu->solver->blas;
    cn_schedule *schedule = blas->schedule;
    if (blas->target->vector_cores)
        return add_cpu_leaf(lu, first, *width);
    const leaf_shape shape = choose_shape(lu, cn_rows(&lu->a) - first);
    const bool spread = shape.groups > 1;
    if (spread && !lu->has_roll)
        CN_TRY(cn_schedule_state(schedule, 3 * sizeof(cl_uint), &lu->roll));
    lu->has_roll |= spread;
    *width = cn_min(*width, shape.columns);
    const size_t groups = shape.groups * cn_divide_up(cn_items(&lu->a), shape.threads / shape.lanes);
    cn_step *step = nullptr;
    CN_TRY(add_step(lu, source_of(blas, shape), groups, shape.threads, first, *width, &step));
    if (spread) {
        const size_t mark = cn_scratch_mark(schedule), slot = 2 + shape.columns * bytes_of(lu) / 4;
        cn_pass_place(step, cn_schedule_scratch(schedule, 2 * groups * slot, sizeof(cl_ulong)));
        cn_pass_table(step, lu->roll);
        cn_scratch_release(schedule, mark);
    } else {
        cn_pass_null(step);
        cn_pass_long(step, 0);
        cn_pass_null(step);
    }
    return CLNUM_OK;
}

clnum_status cn_schedule_beside_leaf(const cn_lu *lu, size_t first, size_t width, size_t panel_first,
                                     size_t panel_end) {
    const cn_blas *blas = &lu->solver->blas;
    const size_t count = panel_end - panel_first - width, columns = cn_widest_leaf(lu);
    const size_t threads = cn_min(cn_usual_threads(blas->target), 8 * columns),
                 share = cn_max(1, threads / cn_min(8, 2 * columns));
    if (count == 0)
        return CLNUM_OK;
    cn_source source = cn_blas_source(blas, "lu_beside", threads);
    cn_define(&source, "COLUMNS", columns);
    cn_define(&source, "SHARE", share);
    cn_include(&source, "solve/lu_beside.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(blas->schedule, source, cn_divide_up(count, share) * cn_items(&lu->a), threads,
                            &step));
    cn_pass_exchanges(step, cn_exchanges_of(&lu->a, lu->pivots, first, width),
                      cn_block(lu->a, 0, 0, cn_rows(&lu->a), panel_end));
    cn_pass_size(step, panel_first);
    return CLNUM_OK;
}
