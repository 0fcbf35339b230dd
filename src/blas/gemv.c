/* Products of a matrix in any storage and a vector. */
#include "blas/parts.h"

/* The least number of terms for which a slice or a work-item is worth while. */
static constexpr size_t SLICE_TERMS = 64;
static constexpr size_t LANE_TERMS = 4;

/* On a CPU: the outputs of one group, and the part of the matrix that repays a core. */
static constexpr size_t MOST_OUTPUT_BYTES = 8192;
static constexpr size_t LEAST_RUN_BYTES = 512;
static constexpr size_t CORE_BYTES = 65536;

/* Up to these many terms for an output, a second launch costs more than reading a mirror image across its
 * lines, or than using one group. */
static constexpr size_t MIRRORED_TERMS = 512;
static constexpr size_t ONE_GROUP_TERMS = 128;

/* As beta: y is not read, and the sums do not start from +0 as the reference's gemv has them. */
static const cn_coefficient no_terms = {.value = {-0.0, -0.0}};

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
        .mirrored = mirrored && a->lines.highest - a->lines.lowest <= (long)MIRRORED_TERMS};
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

static clnum_status add_launches(const cn_blas *blas, gemv_layout layout, cn_coefficient alpha, cn_matrix a,
                                 cn_vector x, cn_coefficient beta, cn_vector y) {
    cn_schedule *schedule = blas->schedule;
    const size_t mark = cn_scratch_mark(schedule);
    const bool sliced = layout.slices > 1, cpu = blas->target->vector_cores;
    const cn_vector sums = {
        cn_schedule_scratch(schedule, sliced ? layout.slices * y.length : 0, cn_types[schedule->type].bytes),
        y.length, 1};
    if (a.lines.diagonal != DIAGONAL_STORED)
        a = cn_without_diagonal(a);
    const cn_coefficient own_beta = sliced ? cn_number(0) : beta;
    cn_source source = cn_blas_source(blas, "gemv", layout.threads);
    cn_define(&source, "DEEP", a.by_rows);
    cn_define(&source, "MIRRORED", layout.mirrored);
    cn_define(&source, "CPU_OUTPUTS",
              cpu ? MOST_OUTPUT_BYTES / cn_types[schedule->type].bytes : layout.threads == 1);
    cn_define_ratios(&source, alpha, own_beta);
    cn_include(&source, "blas/gemv.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, layout.blocks * layout.slices, layout.threads, &step));
    cn_pass_place(step, a.at);
    cn_pass_vector(step, x);
    cn_pass_vector(step, sliced ? sums : y);
    cn_pass_coefficient(step, alpha, CN_ALPHA, schedule->type);
    cn_pass_coefficient(step, own_beta, CN_BETA, schedule->type);
    cn_pass_constant(step, &a.lines, sizeof a.lines);
    cn_pass_size(step, layout.blocks);
    cn_pass_size(step, cn_round_up(cn_divide_up(x.length, layout.slices), 32));
    cn_pass_size(step, cpu ? layout.together : (size_t)__builtin_ctzl(layout.lanes));
    cn_pass_ratios(step, alpha, own_beta);
    cn_text_printf(&schedule->description, "launch %zu: %zu outputs, %zu in a group, in %zu slices\n",
                   schedule->step_count, y.length, layout.together, layout.slices);
    const cn_product total = {y.length,       1,           .batch = 1, .c = {y.at, {y.stride, 0, 0}, false},
                              .alpha = alpha, .beta = beta};
    cn_scratch_release(schedule, mark);
    return sliced ? cn_schedule_slice_sum(blas->target, total, sums.at, layout.slices, schedule) : CLNUM_OK;
}

clnum_status cn_schedule_stored_gemv(const cn_blas *blas, cn_coefficient alpha, cn_matrix a, cn_vector x,
                                     cn_coefficient beta, cn_vector y) {
    return add_launches(blas, choose_layout(blas, &a, false), alpha, a, x, beta, y);
}

clnum_status cn_schedule_gemv(const cn_blas *blas, cn_coefficient alpha, cn_matrix a, cn_vector x,
                              cn_coefficient beta, cn_vector y) {
    if (!x.length || !y.length || (cn_is(alpha, 0) && cn_is(beta, 1)))
        return CLNUM_OK;
    const gemv_layout layout = choose_layout(blas, &a, cn_is_mirrored(&a));
    if (!layout.mirrored && cn_suits_symv(blas, &a))
        return cn_schedule_symv(blas, alpha, a, x, beta, y);
    CN_TRY(add_launches(blas, layout, alpha, a, x, beta, y));
    if (!cn_is_mirrored(&a) || layout.mirrored)
        return CLNUM_OK;
    return cn_schedule_stored_gemv(blas, alpha, cn_mirror_image(a), x, cn_number(1), y);
}

clnum_status cn_schedule_trmv(const cn_blas *blas, cn_matrix a, cn_vector x) {
    const size_t n = x.length, mark = cn_scratch_mark(blas->schedule);
    if (n == 0)
        return CLNUM_OK;
    const size_t threads = cn_usual_threads(blas->target), rows = cn_power_above(n);
    /* One group has read all of x before it writes any. */
    if (blas->target->vector_cores) {
        const gemv_layout layout = cpu_layout(blas, &a, false);
        if (layout.blocks * layout.slices == 1)
            return add_launches(blas, layout, cn_number(1), a, x, no_terms, x);
    }
    if (threads > 1 && rows <= cn_min(threads, ONE_GROUP_TERMS))
        return add_launches(blas, (gemv_layout){threads, rows, threads / rows, 1, 1, false}, cn_number(1), a,
                            x, no_terms, x);
    const cn_vector copy = {cn_schedule_scratch(blas->schedule, n, cn_types[blas->schedule->type].bytes), n,
                            1};
    CN_TRY(cn_schedule_copy(blas, x, copy));
    CN_TRY(cn_schedule_stored_gemv(blas, cn_number(1), a, copy, no_terms, x));
    cn_scratch_release(blas->schedule, mark);
    return CLNUM_OK;
}
