/* A symmetric or Hermitian matrix times a vector on a GPU: tiles of the triangle, each read once for two sets
 * of partial sums, and then the total of those in a fixed order. */
#include "blas/parts.h"

static constexpr size_t LANES = 32;

/* The side of a tile. The partial sums are as large as the matrix over this. */
static constexpr size_t MOST_TILE = 128;
static constexpr size_t MOST_TILE_BYTES = 1024;

/* What a work-item loads before it waits. */
static constexpr size_t BYTES_IN_FLIGHT = 128;

static size_t tiles_of(size_t order, size_t tile) {
    const size_t blocks = cn_divide_up(order, tile);
    return blocks * (blocks + 1) / 2;
}

/* The size of a tile_sums. */
static size_t local_bytes(size_t tile, size_t threads, size_t bytes) {
    return tile * (LANES + 1 + threads / LANES) * bytes;
}

bool cn_suits_symv(const cn_blas *blas, const cn_matrix *a) {
    const size_t threads = cn_usual_threads(blas->target), bytes = cn_types[blas->schedule->type].bytes;
    return cn_is_mirrored(a) && a->storage != CLNUM_BANDED && threads >= LANES &&
           local_bytes(LANES, threads, bytes) <= blas->target->local_bytes;
}

/* The largest that leaves a few for each compute unit. */
size_t cn_symv_tile(const cn_blas *blas, size_t order) {
    const cn_target *target = blas->target;
    const size_t threads = cn_usual_threads(target), bytes = cn_types[blas->schedule->type].bytes;
    size_t tile = cn_min(cn_min(MOST_TILE, MOST_TILE_BYTES / bytes), threads);
    while (tile > LANES && (local_bytes(tile, threads, bytes) > cn_local_share(target) ||
                            tiles_of(order, tile) < 2 * target->compute_units))
        tile /= 2;
    return tile;
}

void cn_define_symv_tile(const cn_blas *blas, cn_source *source, size_t tile) {
    const size_t threads = cn_usual_threads(blas->target), bytes = cn_types[blas->schedule->type].bytes;
    cn_define(source, "TILE", tile);
    cn_define(source, "LANES", LANES);
    cn_define(source, "TOGETHER", cn_min(tile * LANES / threads, BYTES_IN_FLIGHT * LANES / tile / bytes));
}

clnum_status cn_schedule_symv(const cn_blas *blas, cn_coefficient alpha, cn_matrix a, cn_vector x,
                              cn_coefficient beta, cn_vector y) {
    cn_schedule *schedule = blas->schedule;
    const size_t n = y.length, bytes = cn_types[schedule->type].bytes,
                 threads = cn_usual_threads(blas->target);
    const size_t tile = cn_symv_tile(blas, n), slices = cn_divide_up(n, tile);
    const size_t mark = cn_scratch_mark(schedule);
    const cn_place sums = cn_schedule_scratch(schedule, slices * n, bytes);
    /* The rows of a Hermitian matrix are the conjugates of its columns. */
    a.lines.conjugate ^= a.by_rows && a.structure == CLNUM_HERMITIAN;
    cn_source source = cn_blas_source(blas, "symv", threads);
    cn_define_symv_tile(blas, &source, tile);
    cn_define_ratios(&source, alpha, cn_number(0));
    cn_include(&source, "blas/symv.cl");
    cn_step *step;
    CN_TRY(cn_schedule_step(schedule, source, tiles_of(n, tile), threads, &step));
    cn_pass_place(step, a.at);
    cn_pass_vector(step, x);
    cn_pass_place(step, sums);
    cn_pass_number(step, alpha.value, schedule->type);
    cn_pass_constant(step, &a.lines, sizeof a.lines);
    cn_pass_ratios(step, alpha, cn_number(0));
    cn_text_printf(&schedule->description, "launch %zu: a triangle of order %zu, in tiles of %zu\n",
                   schedule->step_count, n, tile);
    const cn_product total = {
        n, 1, .batch = 1, .c = {y.at, {y.stride, 0, 0}, false}, .alpha = alpha, .beta = beta};
    cn_scratch_release(schedule, mark);
    return cn_schedule_slice_sum(blas->target, total, sums, slices, schedule);
}
