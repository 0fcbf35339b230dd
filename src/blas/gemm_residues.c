/* Double GEMM on the int8 matrix units. Each line of A and B is scaled by a power of two and rounded to
 * integers. Their residues by some small moduli are multiplied exactly, and joined by the Chinese remainder
 * theorem.
 *
 * Only the rounding loses anything, and the device first finds out how much: it measures the lines, screens
 * them, if need be multiplies their magnitudes, and chooses the number of moduli. Then it packs, multiplies
 * and joins one panel of C at a time. The next method computes the tiles that were refused. */
#include "blas/gemm_method.h"
#include "blas/moduli.h"
#include "blas/residue_shape.h"

#include <math.h>

static constexpr size_t THREADS = 256;
static constexpr size_t TILE_M = 2 * BLOCK_SIDE;
static constexpr size_t TILE_N = BLOCK_SIDE;
static constexpr size_t WORD = sizeof(cl_ulong);

/* Sums of residues then stay within 2^28. */
static constexpr size_t MOST_DEPTH = 16384;

/* Each item of a batch has launches of its own. */
static constexpr size_t MOST_ITEMS = 1024;

/* Measured on an H200: the depth that storing a tile's residues is worth, and the time of a byte. */
static constexpr double STORING_DEPTH = 200;
static constexpr double BYTE = 1.7;

/* Operations in double precision that join one residue. */
static constexpr double JOINING = 5;

static bool suits(const cn_gemm *gemm) {
    const cn_product *product = gemm->product;
    return cn_gemm_has_units(gemm) && gemm->type->part == CLNUM_F64 && !product->extra && product->k &&
           product->batch <= MOST_ITEMS;
}

static size_t tilings(const cn_gemm *gemm, cn_gemm_tiling list[CN_MOST_TILINGS]) {
    *list =
        cn_gemm_fit_to_units(gemm, (cn_gemm_tiling){TILE_M, TILE_N, .tile_k = BLOCK_SIDE}, TILE_M + TILE_N);
    return 1;
}

static double planes_of(const cn_gemm *gemm, size_t level) {
    return (double)cn_residue_planes(gemm->type->complex_valued, level);
}

/* Of one tile of one plane. */
static double task_time(const cn_gemm *gemm, const cn_product *product) {
    return TILE_M * TILE_N * ((double)cn_round_up(product->k, BLOCK_SIDE) + STORING_DEPTH) /
           gemm->target->costs.speeds.int8;
}

/* Of moving these elements and their residues. */
static double traffic_time(const cn_gemm *gemm, double elements) {
    return elements * ((double)gemm->type->bytes + planes_of(gemm, 0)) * BYTE * gemm->target->costs.byte;
}

static cn_gemm_cost cost(const cn_gemm *gemm, const cn_gemm_tiling *tiling) {
    const cn_product *product = gemm->product;
    const double items = (double)product->batch, share = product->triangle.sign ? 0.55 : 1;
    const double tasks = (double)cn_gemm_tiles(product, tiling) / items * share * planes_of(gemm, 0);
    const double elements = (double)(product->m + product->n) * (double)product->k,
                 outputs = share * (double)(product->m * product->n),
                 depths = (double)cn_power_above(cn_divide_up(product->k, MOST_DEPTH));
    const cn_costs *costs = &gemm->target->costs;
    /* A few long lines take as long to measure as their loads' latencies. */
    const double measuring = fmax(elements * BYTE * costs->byte, (double)product->k * costs->latency / 1000) *
                             (double)gemm->type->bytes;
    const double multiplying = ceil(tasks / (double)gemm->target->compute_units) * task_time(gemm, product);
    const double joining = fmax(traffic_time(gemm, outputs), outputs * planes_of(gemm, 0) * JOINING /
                                                                 costs->speeds.plain_double /
                                                                 (double)gemm->target->compute_units);
    return (cn_gemm_cost){INFINITY,
                          items * (measuring + multiplying + traffic_time(gemm, elements) +
                                   depths * (joining + 11 * costs->launch)),
                          512, 0};
}

static cn_gemm_tiling fallback(const cn_gemm *, const cn_gemm_tiling *next) {
    return *next;
}

/* The lines of A and of B whose residues are held at once. */
typedef struct panel_size {
    size_t rows, columns;
    bool shares; /* B is A again, all of which is held */
} panel_size;

static size_t padded_depth(const cn_product *product) {
    return cn_round_up(product->k, BLOCK_SIDE);
}

static panel_size whole_size(const cn_product *product) {
    return (panel_size){cn_round_up(product->m, TILE_M), .columns = cn_round_up(product->n, TILE_N)};
}

static size_t panel_bytes(const cn_gemm *gemm, const cn_product *product, panel_size size) {
    return (size_t)planes_of(gemm, LEVELS - 1) *
           ((size.rows + (size.shares ? 0 : size.columns)) * padded_depth(product) +
            size.rows * size.columns);
}

static size_t magnitude_bytes(const cn_product *product) {
    return (whole_size(product).rows + whole_size(product).columns) * padded_depth(product);
}

/* A bound on all but the planes. */
static size_t ledger_bytes(const cn_product *product) {
    const panel_size whole = whole_size(product);
    return 2 * WORD * (whole.rows + whole.columns) +
           8 * WORD * (whole.rows / TILE_M) * (whole.columns / TILE_N) + 32 * CN_KIB;
}

static size_t packed_bytes(const cn_gemm *gemm, const cn_product *product) {
    if (product->batch > 1 || product->k > MOST_DEPTH)
        return SIZE_MAX;
    return ledger_bytes(product) +
           cn_max(magnitude_bytes(product), panel_bytes(gemm, product, (panel_size){TILE_M, TILE_N, false}));
}

static bool is_same_factor(const cn_product *product) {
    const cn_factor *a = &product->a, *b = &product->b;
    return product->m == product->n && a->at.operand == b->at.operand && a->at.shift == b->at.shift &&
           a->strides.across == b->strides.across && a->strides.along == b->strides.along;
}

/* A is packed once. With fewer rows at a time, B is packed more often, but in fewer panels. */
static panel_size choose_panels(const cn_gemm *gemm, const cn_product *product) {
    const panel_size whole = whole_size(product);
    const size_t room = gemm->panel * CN_KIB - cn_min(gemm->panel * CN_KIB, ledger_bytes(product));
    panel_size best = {TILE_M, TILE_N, false};
    double least = INFINITY;
    for (size_t down = 1, across = 2; down <= whole.rows / TILE_M && across > 1; down++) {
        panel_size size = {cn_round_up(cn_divide_up(whole.rows, down), TILE_M), TILE_N,
                           down == 1 && is_same_factor(product)};
        const size_t fixed = panel_bytes(gemm, product, (panel_size){size.rows, 0, size.shares}),
                     each = panel_bytes(gemm, product, size) - fixed;
        if (fixed + each > room)
            continue;
        across = cn_divide_up(whole.columns / TILE_N, (room - fixed) / each);
        size.columns = cn_divide_up(whole.columns / TILE_N, across) * TILE_N;
        const double time =
            traffic_time(gemm, (double)((across > 1 ? down : 1) * product->n * product->k)) +
            (double)(down * across) * (3 * gemm->target->costs.launch + task_time(gemm, product) / 2);
        best = time < least ? size : best;
        least = fmin(least, time);
    }
    return best;
}

static void define(const cn_gemm *gemm, const cn_product *, const cn_gemm_tiling *tiling, cn_source *source) {
    cn_define_moduli(source, gemm->type->complex_valued);
    cn_gemm_define_units(gemm, tiling, source);
}

static void define_joining(const cn_gemm *gemm, const cn_product *product, const cn_gemm_tiling *tiling,
                           cn_source *source) {
    define(gemm, product, tiling, source);
    cn_define_join_weights(source, gemm->type->complex_valued);
}

static const cn_gemm_method measuring = {"blas/residue_measure.cl", "measuring lines", .define = define},
                            screening = {"blas/residue_screen.cl", "screening", .ignores_layout = true,
                                         .define = define},
                            choosing = {"blas/residue_choose.cl", "choosing the moduli",
                                        .ignores_layout = true, .define = define},
                            packing = {"blas/residue_pack.cl", "packing", .ignores_layout = true,
                                       .define = define},
                            joining = {"blas/residue_join.cl", "joining residues", .ignores_layout = true,
                                       .define = define_joining};

typedef struct residue_planner {
    const cn_gemm *gemm;
    const cn_product *product;
    cn_place refusals;
    residue_job job;
} residue_planner;

static clnum_status launch(const residue_planner *planner, const cn_gemm_method *method, size_t groups) {
    cn_gemm_tiling tiling = planner->gemm->front;
    tiling.threads = method == &cn_gemm_residues ? tiling.threads : THREADS;
    tiling.method = method;
    return cn_gemm_add_launch(
        planner->gemm, planner->product,
        (cn_gemm_launch){tiling, 1, planner->refusals, groups, &planner->job, sizeof planner->job});
}

static int64_t reserve(const residue_planner *planner, size_t bytes) {
    return cn_schedule_scratch(planner->gemm->schedule, cn_divide_up(bytes, WORD), WORD).shift -
           planner->refusals.shift;
}

static residue_planes reserve_planes(const residue_planner *planner, size_t lines, size_t planes) {
    const size_t bytes = lines * padded_depth(planner->product);
    return (residue_planes){0, (int64_t)lines, reserve(planner, planes * bytes), (int64_t)(bytes / WORD),
                            .is_stale = true};
}

static clnum_status pack_and_multiply(const residue_planner *planner) {
    const residue_job *job = &planner->job;
    const size_t units = planner->gemm->target->compute_units;
    const size_t lines = (size_t)(job->a.is_stale * job->a.lines + job->b.is_stale * job->b.lines),
                 shares = lines * padded_depth(planner->product) * planner->gemm->type->bytes / PACKED_BYTES /
                          THREADS;
    /* Magnitudes are seldom needed, and few groups are sooner done with nothing. */
    if (shares)
        CN_TRY(launch(planner, &packing, job->of_magnitudes ? cn_min(shares, 16 * units) : shares));
    return launch(planner, &cn_gemm_residues, units);
}

/* The words of one panel's list. */
static size_t list_words(panel_size size) {
    return 1 + size.rows / TILE_M * (size.columns / TILE_N) / 2;
}

/* All that comes before the residues. It leaves the job at its first panel. */
static clnum_status add_guard(residue_planner *planner, panel_size size) {
    const cn_gemm *gemm = planner->gemm;
    const cn_product *product = planner->product;
    const panel_size whole = whole_size(product);
    const size_t lines = whole.rows + whole.columns, tiles = cn_gemm_tiles(product, &gemm->front),
                 panels = cn_divide_up(whole.rows, size.rows) * cn_divide_up(whole.columns, size.columns);
    residue_job *job = &planner->job;
    job->norms = reserve(planner, lines * sizeof(double));
    job->evenness = reserve(planner, lines / MEASURED_LINES * sizeof(double));
    job->samples = reserve(planner, SAMPLES * sizeof(residue_sample));
    job->overlaps = reserve(planner, tiles * sizeof(cl_int));
    job->list = reserve(planner, panels * list_words(size) * WORD);
    if (gemm->front_pays) {
        const double on_unit = task_time(gemm, product) / (double)gemm->target->compute_units;
        const cn_speeds *speeds = &gemm->target->costs.speeds;
        job->refusal_cost =
            lround(1.4 * speeds->int8 / speeds->plain_double * (gemm->type->complex_valued ? 4 : 1));
        job->packing_cost =
            lround(traffic_time(gemm, (double)(lines * product->k)) / planes_of(gemm, 0) / on_unit);
    }
    CN_TRY(launch(planner, &measuring, SAMPLES + lines / MEASURED_LINES));
    CN_TRY(launch(planner, &screening, 1));

    const size_t mark = cn_scratch_mark(gemm->schedule);
    job->a = reserve_planes(planner, whole.rows, 1);
    job->b = reserve_planes(planner, whole.columns, 1);
    job->of_magnitudes = true;
    CN_TRY(pack_and_multiply(planner));
    job->of_magnitudes = false;
    cn_scratch_release(gemm->schedule, mark);

    const size_t planes = (size_t)planes_of(gemm, LEVELS - 1);
    job->a = reserve_planes(planner, size.rows, planes);
    job->b = size.shares ? job->a : reserve_planes(planner, size.columns, planes);
    job->b.lines = (int64_t)size.columns;
    job->a.conjugate = gemm->type->complex_valued && product->a.conjugate;
    job->b.conjugate = gemm->type->complex_valued && product->b.conjugate;
    job->products = reserve(planner, planes * size.rows * size.columns);
    return launch(planner, &choosing, panels);
}

static clnum_status add_launches(const cn_gemm *gemm, cn_product product, size_t) {
    const panel_size whole = whole_size(&product), size = choose_panels(gemm, &product);
    const cn_place verdict = cn_schedule_scratch(gemm->schedule, sizeof(residue_verdict) / WORD, WORD);
    residue_planner planner = {
        gemm, &product,
        .refusals = cn_schedule_scratch(gemm->schedule, cn_gemm_tiles(&product, &gemm->front), WORD)};
    residue_job *job = &planner.job;
    job->verdict = verdict.shift - planner.refusals.shift;
    CN_TRY(add_guard(&planner, size));
    for (size_t row = 0; row < whole.rows; row += size.rows)
        for (size_t column = 0; column < whole.columns; column += size.columns) {
            job->a.first_line = (int64_t)row;
            job->a.lines = (int64_t)cn_min(size.rows, whole.rows - row);
            job->a.is_stale = column == 0;
            job->b.first_line = size.shares ? 0 : (int64_t)column;
            job->b.lines = (int64_t)cn_min(size.columns, whole.columns - column);
            job->b.is_stale = !size.shares && (row == 0 || size.columns < whole.columns);
            CN_TRY(pack_and_multiply(&planner));
            CN_TRY(launch(&planner, &joining,
                          (size_t)(job->a.lines * job->b.lines) / TILE_BYTES * JOINING_GROUPS));
            job->list += (int64_t)list_words(size);
        }
    product.extra = EXTRA_REFUSALS;
    return cn_gemm_add_launch(gemm, &product, (cn_gemm_launch){gemm->tiling, 1, .extra = planner.refusals});
}

const cn_gemm_method cn_gemm_residues = {"blas/residue_product.cl",
                                         "products on the int8 matrix units",
                                         suits,
                                         tilings,
                                         cn_gemm_fitted_group,
                                         cost,
                                         .ignores_layout = true,
                                         .is_unsliced = true,
                                         .define = define,
                                         .fallback = fallback,
                                         .most_scratch = 2048 * CN_MIB,
                                         packed_bytes,
                                         add_launches};
