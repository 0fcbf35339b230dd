/* Products of a matrix in any storage and a vector. */
#include "blas/blas.h"

/* The least number of terms for which a slice or a work-item is worth while. */
enum { SLICE_TERMS = 64, LANE_TERMS = 4 };

/* On a CPU: the outputs of one group, and the part of the matrix that repays a core. */
enum { MOST_OUTPUT_BYTES = 8192, LEAST_RUN_BYTES = 512, CORE_BYTES = 65536 };

/* Up to these many terms for an output, a second launch costs more than reading a mirror image across its
 * lines, or than using one group. */
enum { MIRRORED_TERMS = 512, ONE_GROUP_TERMS = 128 };

/* As beta: y is not read, and the sums do not start from +0 as the reference's gemv has them. */
static const clnum_scalar no_terms = {-0.0, -0.0};

typedef struct gemv_layout {
    size_t threads, together, lanes, blocks, slices;
    bool mirrored;
} gemv_layout;

static size_t terms_of(const cn_matrix *a) {
    return cn_min(cn_columns(a), cn_magnitude(a->lines.highest - a->lines.lowest) + 1);
}

static gemv_layout cpu_layout(const cn_blas *blas, const cn_matrix *a, bool mirrored) {
    const size_t outputs = cn_rows(a), terms = terms_of(a), bytes = cn_types[blas->schedule->type].bytes;
    const size_t cores =
        cn_min(blas->target->compute_units, cn_divide_up(outputs * terms * bytes + 1, CORE_BYTES));
    const bool uneven = cores > 1 && !mirrored && (a->lines.lowest == 0 || a->lines.highest == 0);
    const size_t blocks = cn_round_up(cn_divide_up(outputs, MOST_OUTPUT_BYTES / bytes), cores << uneven);
    gemv_layout layout = {1, .lanes = 1, .mirrored = mirrored};
    layout.together = cn_round_up(cn_divide_up(outputs, blocks),
                                  a->by_rows && !mirrored ? 1 : blas->target->vector_bytes / bytes);
    layout.together = cn_max(layout.together, a->by_rows && !mirrored ? 1 : LEAST_RUN_BYTES / bytes);
    layout.blocks = cn_divide_up(outputs, layout.together);
    layout.slices = cn_max(1, cn_min(cores / layout.blocks, terms / SLICE_TERMS / 4));
    return layout;
}

static gemv_layout choose_layout(const cn_blas *blas, const cn_matrix *a, bool mirrored) {
    const cn_target *target = blas->target;
    if (target->vector_cores)
        return cpu_layout(blas, a, mirrored);
    const size_t outputs = cn_rows(a), terms = terms_of(a), bytes = cn_types[blas->schedule->type].bytes;
    gemv_layout layout = {
        !a->by_rows && terms > 256 && target->max_threads >= 1024 ? 1024 : cn_usual_threads(target),
        .mirrored = mirrored && a->lines.highest - a->lines.lowest <= MIRRORED_TERMS};
    /* Enough lanes to fill the device, as long as each has work and memory is read in long runs. */
    const size_t wanted = cn_power_above(cn_divide_up(1024 * target->compute_units, outputs));
    const size_t run = cn_min(128 / bytes, cn_power_above(outputs));
    layout.lanes = a->by_rows ? cn_min(cn_max(32, wanted), layout.threads)
                              : cn_min(wanted, cn_max(1, layout.threads / run));
    layout.lanes = cn_min(layout.lanes, cn_power_above(terms / LANE_TERMS));
    layout.together = layout.threads / layout.lanes;
    layout.blocks = cn_divide_up(outputs, layout.together);
    const size_t spread = 1024 / layout.threads * target->compute_units / layout.blocks;
    layout.slices = cn_max(1, cn_min(spread, terms / layout.lanes / SLICE_TERMS));
    return layout;
}

static clnum_status add_launches(const cn_blas *blas, gemv_layout layout, clnum_scalar alpha, cn_matrix a,
                                 cn_vector x, clnum_scalar beta, cn_vector y) {
    cn_schedule *schedule = blas->schedule;
    const size_t held = schedule->scratch_held;
    const bool sliced = layout.slices > 1, cpu = blas->target->vector_cores;
    const cn_vector sums = {
        cn_schedule_scratch(schedule, sliced ? layout.slices * y.length : 0, cn_types[schedule->type].bytes),
        y.length, 1};
    if (a.lines.diagonal != DIAGONAL_STORED)
        a = cn_without_diagonal(a);
    cn_source source = cn_blas_source(blas, "gemv", layout.threads);
    cn_define(&source, "DEEP", a.by_rows);
    cn_define(&source, "MIRRORED", layout.mirrored);
    cn_define(&source, "CPU_OUTPUTS",
              cpu ? MOST_OUTPUT_BYTES / cn_types[schedule->type].bytes : layout.threads == 1);
    cn_include(&source, "blas/gemv.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, layout.blocks * layout.slices, layout.threads, &step));
    cn_pass_place(step, a.at);
    cn_pass_vector(step, x);
    cn_pass_vector(step, sliced ? sums : y);
    cn_pass_number(step, alpha, schedule->type);
    cn_pass_number(step, sliced ? clnum_real(0) : beta, schedule->type);
    cn_pass_constant(step, &a.lines, sizeof a.lines);
    cn_pass_size(step, layout.blocks);
    cn_pass_size(step, cn_round_up(cn_divide_up(x.length, layout.slices), 32));
    cn_pass_size(step, cpu ? layout.together : (size_t)__builtin_ctzl(layout.lanes));
    cn_text_printf(&schedule->description, "launch %zu: %zu outputs, %zu in a group, in %zu slices\n",
                   schedule->step_count, y.length, layout.together, layout.slices);
    const cn_product total = {
        y.length,          1, .batch = 1, .c = {y.at, {y.stride, 0, 0}, false}, .alpha.value = alpha,
        .beta.value = beta};
    schedule->scratch_held = held;
    return sliced ? cn_schedule_slice_sum(blas->target, total, sums.at, layout.slices, schedule) : CLNUM_OK;
}

clnum_status cn_schedule_gemv(const cn_blas *blas, clnum_scalar alpha, cn_matrix a, cn_vector x,
                              clnum_scalar beta, cn_vector y) {
    return add_launches(blas, choose_layout(blas, &a, false), alpha, a, x, beta, y);
}

clnum_status cn_plan_gemv(const cn_blas *blas) {
    const clnum_matrix *a = blas->given.a;
    CN_TRY(cn_check_size("x: the length", blas->x.length, "the number of columns of a", a->columns));
    CN_TRY(cn_check_size("y: the length", blas->y.length, "the number of rows of a", a->rows));
    if (!a->rows || !a->columns || (cn_is(blas->alpha, 0) && cn_is(blas->beta, 1)))
        return CLNUM_OK;
    const gemv_layout layout = choose_layout(blas, &blas->a, cn_is_mirrored(a));
    CN_TRY(add_launches(blas, layout, blas->alpha, blas->a, blas->x, blas->beta, blas->y));
    if (!cn_is_mirrored(a) || layout.mirrored)
        return CLNUM_OK;
    return cn_schedule_gemv(blas, blas->alpha, cn_mirror_image(blas->a), blas->x, clnum_real(1), blas->y);
}

clnum_status cn_plan_trmv(const cn_blas *blas) {
    const size_t n = blas->x.length;
    CN_TRY(cn_check_structure("a", blas->given.a, CLNUM_TRIANGULAR, CLNUM_UNIT_TRIANGULAR));
    CN_TRY(cn_check_size("x: the length", n, "the order of a", cn_rows(&blas->a)));
    const size_t threads = cn_usual_threads(blas->target), rows = cn_power_above(n);
    /* One group has read all of x before it writes any. */
    if (n > 0 && blas->target->vector_cores) {
        const gemv_layout layout = cpu_layout(blas, &blas->a, false);
        if (layout.blocks * layout.slices == 1)
            return add_launches(blas, layout, clnum_real(1), blas->a, blas->x, no_terms, blas->x);
    }
    if (n > 0 && threads > 1 && rows <= cn_min(threads, ONE_GROUP_TERMS))
        return add_launches(blas, (gemv_layout){threads, rows, threads / rows, 1, 1, false}, clnum_real(1),
                            blas->a, blas->x, no_terms, blas->x);
    const cn_vector copy = {cn_schedule_scratch(blas->schedule, n, cn_types[blas->schedule->type].bytes), n,
                            1};
    CN_TRY(cn_schedule_copy(blas, blas->x, copy));
    return n ? cn_schedule_gemv(blas, clnum_real(1), blas->a, copy, no_terms, blas->x) : CLNUM_OK;
}
