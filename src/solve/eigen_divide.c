/* Cuppen's divide and conquer for real tridiagonal matrices. Each is padded with zeros to a power of two of
 * equal leaves, so a level's merges share their launches, and its vectors are one batch of products. A merge
 * needs only the first and last row of its children's vectors, which it keeps apart: the values take O(n^2).
 */
#include "solve/eigen.h"

/* A leaf is serial work, so a GPU with units to spare takes halves. */
static constexpr size_t USUAL_LEAF = 32;

/* Tasks are few and long, so small groups spread them over the device. */
static constexpr size_t MERGE_THREADS = 64;

/* With fewer roots for each compute unit, a sub-group shares one. */
static constexpr size_t FEW_ROOTS = 256;

/* A level's vectors are formed in panels of a quarter of the root's columns, or of this size if that is more.
 */
static constexpr size_t LEAST_PANEL_BYTES = 4 * CN_MIB;

typedef struct tree {
    const cn_blas *blas;
    cn_place reals, arrays;
    tree_shape shape; /* of the current level */
    size_t indices;   /* of all items */
    /* Vectors are stored by rows, each as long as its node. The root's children have theirs in the first. */
    cn_place vectors[2], merged;
    size_t panel;
} tree;

static clnum_status add_phase(const tree *t, tree_shape shape, long phase, size_t tasks, cn_place panel,
                              cn_matrix out) {
    const size_t threads = cn_min(MERGE_THREADS, cn_usual_threads(t->blas->target));
    shape.phase = phase;
    shape.tasks = (long)tasks;
    cn_source source = cn_blas_source(t->blas, "eigen_merge", threads);
    cn_include(&source, "solve/eigen_merge.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(t->blas->schedule, source, cn_divide_up(tasks, threads), threads, &step));
    cn_pass_place(step, t->reals);
    cn_pass_place(step, t->arrays);
    cn_pass_place(step, panel);
    cn_pass_matrix(step, out);
    cn_pass_constant(step, &shape, sizeof shape);
    return CLNUM_OK;
}

static clnum_status add_roots(const tree *t) {
    const cn_target *target = t->blas->target;
    const bool shared = !target->vector_cores && t->indices < FEW_ROOTS * target->compute_units;
    const size_t threads = cn_min(shared ? target->sub_group : MERGE_THREADS, cn_usual_threads(target));
    tree_shape shape = t->shape;
    shape.tasks = (long)t->indices;
    cn_source source = cn_blas_source(t->blas, "eigen_roots", threads);
    cn_define(&source, "SHARED", shared);
    cn_include(&source, "solve/eigen_roots.cl");
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_step(t->blas->schedule, source, cn_divide_up(t->indices, shared ? 1 : threads),
                            threads, &step));
    cn_pass_place(step, t->arrays);
    cn_pass_constant(step, &shape, sizeof shape);
    return CLNUM_OK;
}

static clnum_status add_leaves(const tree *t, cn_place vectors, cn_place info) {
    tree_shape shape = t->shape;
    shape.tasks = (long)t->indices / shape.size;
    shape.width = t->panel ? shape.size : 0;
    cn_step *step = nullptr;
    CN_TRY(cn_schedule_teams(t->blas, "eigen_leaves", "solve/eigen_leaves.cl", (size_t)shape.size,
                             (size_t)shape.tasks, &step));
    cn_pass_place(step, t->reals);
    cn_pass_place(step, t->arrays);
    cn_pass_place(step, vectors);
    cn_pass_place(step, info);
    cn_pass_constant(step, &shape, sizeof shape);
    return CLNUM_OK;
}

/* The transposes of each child's rows, in a matrix whose rows are `length` apart. */
static cn_matrix rows_of_children(const tree *t, cn_place at, size_t columns, size_t length) {
    const size_t half = (size_t)t->shape.size / 2;
    return cn_batched(cn_dense(at, columns, half, length), t->indices / half, half * length);
}

/* A panel of the level's vectors: each child's vectors times its rows of U. The root's go on to `z`. */
static clnum_status add_panel(const tree *t, size_t first, size_t width, cn_place from, cn_place to,
                              cn_matrix z) {
    const size_t size = (size_t)t->shape.size, nodes = t->indices / size;
    const bool is_root = t->shape.size == t->shape.padded;
    tree_shape shape = t->shape;
    shape.first = (long)first;
    shape.width = (long)width;
    CN_TRY(add_phase(t, shape, MERGE_VECTORS, nodes * width * cn_divide_up(size, TREE_RUN), t->merged, z));
    CN_TRY(cn_schedule_update(t->blas, cn_number(1), rows_of_children(t, t->merged, width, width),
                              rows_of_children(t, from, size / 2, size / 2), cn_number(0),
                              is_root ? rows_of_children(t, to, width, width)
                                      : rows_of_children(t, cn_shifted(to, (ptrdiff_t)first), width, size),
                              nullptr));
    return is_root ? add_phase(t, shape, MERGE_PLACE, t->indices * cn_divide_up(width, TREE_RUN), to, z)
                   : CLNUM_OK;
}

static clnum_status add_tree(const cn_solver *solver, tree *t, cn_matrix z, bool vectors, cn_place values,
                             cn_place info) {
    cn_schedule *schedule = t->blas->schedule;
    const cn_target *target = t->blas->target;
    const size_t n = cn_rows(&z);
    const bool idle = !target->vector_cores && n * cn_items(&z) < USUAL_LEAF / 2 * target->compute_units;
    const size_t most_leaf = cn_most_team_order(solver, idle ? USUAL_LEAF / 2 : USUAL_LEAF),
                 bytes = cn_types[schedule->type].bytes;
    size_t levels = 1;
    while (most_leaf << levels < n)
        levels++;
    const size_t leaf = cn_divide_up(n, (size_t)1 << levels), padded = leaf << levels;
    t->indices = padded * cn_items(&z);
    t->shape = (tree_shape){(long)n, (long)padded, (long)leaf, (long)(t->indices + TREE_RUN),
                            .parts = t->shape.parts};
    t->vectors[0] = t->vectors[1] = t->merged = t->arrays =
        cn_schedule_scratch(schedule, TREE_ARRAYS * (size_t)t->shape.pitch, bytes);
    if (vectors) {
        t->panel = cn_min(
            padded, cn_max(cn_divide_up(padded, 4), cn_power_below(LEAST_PANEL_BYTES / bytes / t->indices)));
        t->vectors[0] = cn_schedule_scratch(schedule, t->indices * padded / 2, bytes);
        t->vectors[1] = cn_schedule_scratch(schedule, t->indices * t->panel, bytes);
        t->merged = cn_schedule_scratch(schedule, t->indices * t->panel, bytes);
    }
    CN_TRY(add_leaves(t, t->vectors[(levels - 1) % 2], info));
    while (levels--) {
        t->shape.size *= 2;
        cn_text_printf(&schedule->description, "from launch %zu: merges to order %zu\n",
                       schedule->step_count + 1, (size_t)t->shape.size);
        for (long phase = MERGE_SCALE; phase <= (levels || vectors ? MERGE_COLUMNS : MERGE_ROOTS); phase++)
            CN_TRY(phase == MERGE_ROOTS ? add_roots(t)
                                        : add_phase(t, t->shape, phase, t->indices, t->arrays, z));
        if (levels == 0)
            CN_TRY(add_phase(t, t->shape, MERGE_SORT, t->indices, t->arrays, cn_dense(values, n, 1, n)));
        const size_t columns = !vectors ? 0 : levels ? (size_t)t->shape.size : n;
        for (size_t first = 0; first < columns; first += t->panel)
            CN_TRY(add_panel(t, first, cn_min(t->panel, columns - first), t->vectors[levels % 2],
                             t->vectors[(levels + 1) % 2], z));
    }
    return CLNUM_OK;
}

clnum_status cn_schedule_divide_and_conquer(const cn_solver *solver, cn_place reals, cn_matrix z,
                                            bool vectors, cn_place values, cn_place info) {
    cn_schedule *schedule = solver->blas.schedule;
    const clnum_type type = schedule->type;
    const size_t mark = cn_scratch_mark(schedule);
    tree t = {&solver->blas, reals, .shape.parts = cn_types[type].complex_valued ? 2 : 1};
    /* All of it is real, the products too. */
    schedule->type = cn_types[type].part;
    const clnum_status status = add_tree(solver, &t, z, vectors, values, info);
    schedule->type = type;
    cn_scratch_release(schedule, mark);
    return status;
}
