/* Products of a matrix in any storage and a vector. */
#include "blas/blas.h"

/* Outputs of one group on a CPU, and the least number of terms for which a slice or a work-item is worth
 * while. */
enum { CPU_LINES = 32, CPU_COLUMN_BYTES = 8192, SLICE_TERMS = 64, LANE_TERMS = 4 };

/* Up to these many terms for an output, a second launch costs more than reading a mirror image across its
 * lines, or than using one group. */
enum { MIRRORED_TERMS = 512, ONE_GROUP_TERMS = 128 };

typedef struct gemv_layout {
    size_t threads, together, lanes, blocks, slices;
    bool mirrored;
} gemv_layout;

static gemv_layout choose_layout(const cn_blas *blas, const cn_matrix *a) {
    const cn_target *target = blas->target;
    const size_t outputs = cn_rows(a), bytes = cn_types[blas->schedule->type].bytes;
    const size_t terms = cn_min(cn_columns(a), cn_magnitude(a->lines.highest - a->lines.lowest) + 1);
    gemv_layout layout = {cn_usual_threads(target), a->by_rows ? CPU_LINES : CPU_COLUMN_BYTES / bytes,
                          .lanes = 1};
    if (layout.threads > 1) {
        layout.threads = !a->by_rows && terms > 256 && target->max_threads >= 1024 ? 1024 : layout.threads;
        /* Enough lanes to fill the device, as long as each has work and memory is read in long runs. */
        const size_t wanted = cn_power_above(cn_divide_up(1024 * target->compute_units, outputs));
        const size_t run = cn_min(128 / bytes, cn_power_above(outputs));
        layout.lanes = a->by_rows ? cn_min(cn_max(32, wanted), layout.threads)
                                  : cn_min(wanted, cn_max(1, layout.threads / run));
        layout.lanes = cn_min(layout.lanes, cn_power_above(terms / LANE_TERMS));
        layout.together = layout.threads / layout.lanes;
    }
    layout.blocks = cn_divide_up(outputs, layout.together);
    const size_t spread =
        (layout.threads > 1 ? 1024 / layout.threads : 1) * target->compute_units / layout.blocks;
    layout.slices = cn_max(
        1, cn_min(spread, terms / layout.lanes / (layout.threads > 1 ? SLICE_TERMS : 4 * SLICE_TERMS)));
    return layout;
}

static clnum_status add_launches(const cn_blas *blas, gemv_layout layout, clnum_scalar alpha, cn_matrix a,
                                 cn_vector x, clnum_scalar beta, cn_vector y) {
    cn_schedule *schedule = blas->schedule;
    const size_t held = schedule->scratch_held;
    const bool sliced = layout.slices > 1;
    const cn_vector sums = {
        cn_schedule_scratch(schedule, sliced ? layout.slices * y.length : 0, cn_types[schedule->type].bytes),
        y.length, 1};
    if (a.lines.diagonal != DIAGONAL_STORED)
        a = cn_without_diagonal(a);
    cn_source source = cn_blas_source(blas, "gemv", layout.threads);
    cn_define(&source, "DEEP", a.by_rows);
    cn_define(&source, "MIRRORED", layout.mirrored);
    cn_define(&source, "CPU_OUTPUTS", layout.threads > 1 ? 0 : layout.together);
    cn_include(&source, "gemv.cl");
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
    cn_pass_long(step, __builtin_ctzl(layout.lanes));
    cn_text_printf(&schedule->description, "launch %zu: %zu outputs, %zu in a group, in %zu slices\n",
                   schedule->step_count, y.length, layout.together, layout.slices);
    const cn_product total = {y.length, 1, .batch = 1, .c = {y.at, {y.stride, 0, 0}, false},
                              .beta.value = beta};
    schedule->scratch_held = held;
    return sliced ? cn_schedule_slice_sum(blas->target, total, sums.at, layout.slices, schedule) : CLNUM_OK;
}

clnum_status cn_schedule_gemv(const cn_blas *blas, clnum_scalar alpha, cn_matrix a, cn_vector x,
                              clnum_scalar beta, cn_vector y) {
    return add_launches(blas, choose_layout(blas, &a), alpha, a, x, beta, y);
}

static clnum_status plan_gemv(const cn_blas *blas) {
    const clnum_matrix *a = blas->routine->a;
    CN_TRY(cn_check_size("x: the length", blas->x.length, "the number of columns of a", a->columns));
    CN_TRY(cn_check_size("y: the length", blas->y.length, "the number of rows of a", a->rows));
    if (!a->rows || !a->columns || (cn_is(blas->alpha, 0) && cn_is(blas->beta, 1)))
        return CLNUM_OK;
    gemv_layout layout = choose_layout(blas, &blas->a);
    layout.mirrored = cn_is_mirrored(a) && layout.threads > 1 &&
                      blas->a.lines.highest - blas->a.lines.lowest <= MIRRORED_TERMS;
    CN_TRY(add_launches(blas, layout, blas->alpha, blas->a, blas->x, blas->beta, blas->y));
    if (!cn_is_mirrored(a) || layout.mirrored)
        return CLNUM_OK;
    return cn_schedule_gemv(blas, blas->alpha, cn_mirror_image(blas->a), blas->x, clnum_real(1), blas->y);
}

static clnum_status plan_trmv(const cn_blas *blas) {
    const size_t n = blas->x.length;
    CN_TRY(cn_check_structure("a", blas->routine->a, CLNUM_TRIANGULAR, CLNUM_UNIT_TRIANGULAR));
    CN_TRY(cn_check_size("x: the length", n, "the order of a", cn_rows(&blas->a)));
    const size_t threads = cn_usual_threads(blas->target), rows = cn_power_above(n);
    if (n > 0 && threads > 1 && rows <= cn_min(threads, ONE_GROUP_TERMS))
        return add_launches(blas, (gemv_layout){threads, rows, threads / rows, 1, 1, false}, clnum_real(1),
                            blas->a, blas->x, clnum_real(0), blas->x);
    const cn_vector copy = {cn_schedule_scratch(blas->schedule, n, cn_types[blas->schedule->type].bytes), n,
                            1};
    CN_TRY(cn_schedule_copy(blas, blas->x, copy));
    return n ? cn_schedule_gemv(blas, clnum_real(1), blas->a, copy, clnum_real(0), blas->x) : CLNUM_OK;
}

clnum_status clnum_gemv(clnum_context *context, clnum_type type, clnum_scalar alpha, clnum_matrix a,
                        clnum_vector x, clnum_scalar beta, clnum_vector y, const clnum_events *events) {
    return cn_blas_run(
        context, &(cn_routine){plan_gemv, type, 1 << CN_Y, .scalars = {alpha, beta}, &a, .x = &x, .y = &y},
        events);
}

clnum_status clnum_trmv(clnum_context *context, clnum_type type, clnum_matrix a, clnum_vector x,
                        const clnum_events *events) {
    return cn_blas_run(context, &(cn_routine){plan_trmv, type, 1 << CN_X, .a = &a, .x = &x}, events);
}
