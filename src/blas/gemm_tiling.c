/* Chooses a GEMM's method, its tiles and the slices of k, by a model of their time. */
#include "blas/gemm_method.h"
#include "runtime/parameters.h"

#include <math.h>

static constexpr size_t MOST_SLICES = 4096;

#define ADDRESS(name) &cn_gemm_##name,
static const cn_gemm_method *const methods[] = {CN_GEMM_METHODS(ADDRESS)};

static size_t threads_of(const cn_gemm *gemm, const cn_gemm_tiling *tiling) {
    return tiling->method->group(tiling, gemm->type->bytes).threads;
}

bool cn_gemm_fits(const cn_gemm *gemm, const cn_gemm_tiling *tiling) {
    const cn_gemm_group group = tiling->method->group(tiling, gemm->type->bytes);
    return group.threads <= gemm->target->max_threads && group.local_bytes <= gemm->target->local_bytes;
}

/* A compute unit's tiles take as long as their arithmetic, or as the chain of their loads. The unit of time
 * is that of cn_costs. */
static double time_of(const cn_gemm *gemm, const cn_gemm_tiling *tiling, size_t tiles, size_t slices) {
    const cn_product *product = gemm->product;
    const cn_costs *costs = &gemm->target->costs;
    cn_gemm_cost cost = tiling->method->cost(gemm, tiling);
    const double bytes = (double)gemm->type->bytes, depth = (double)product->k / (double)slices;
    const double area = (double)(tiling->tile_m * tiling->tile_n),
                 edge = (double)(tiling->tile_m + tiling->tile_n);
    const double queued = (double)cn_divide_up(tiles * slices, gemm->target->compute_units);
    const double each = (area + cost.edge * edge) * (gemm->type->complex_valued ? 4 : 1) / cost.speed;
    if (slices > 1)
        cost.fixed += costs->launch + 2 * bytes * costs->byte * (double)(product->m * product->n * slices) *
                                          (double)product->batch;
    const double threads = (double)threads_of(gemm, tiling);
    const double resident = fmin(queued, fmax(1, floor(cost.resident / threads)));
    const double idle =
        1 + (tiling->stages ? 10 : 66) / (resident * threads); /* few work-items cannot fill the unit */
    const double waits = tiling->stages ? (double)tiling->stages - 1 : 1;
    return cost.fixed + queued * (fmax(each * depth * idle,
                                       costs->latency * depth / (double)tiling->tile_k / waits / resident) +
                                  (2.2 * costs->latency + 7 * bytes * area) / resident);
}

/* Sets *slices to the best number for this tiling: 1, or enough to occupy each compute unit once or more. */
static double least_time(const cn_gemm *gemm, const cn_gemm_tiling *tiling, size_t *slices) {
    const cn_product *product = gemm->product;
    size_t tiles = cn_gemm_tiles(product, tiling);
    if (product->triangle.sign)
        tiles = tiles / 2 + cn_divide_up(product->m, 2 * cn_min(tiling->tile_m, tiling->tile_n));
    double least = time_of(gemm, tiling, tiles, *slices = 1);
    for (size_t each = 1; each <= 4 && !product->extra && !tiling->method->is_unsliced; each *= 2) {
        const size_t count = cn_min(each * gemm->target->compute_units / tiles, product->k / 128);
        const double own = count > 1 ? time_of(gemm, tiling, tiles, count) : least;
        *slices = own < least ? count : *slices;
        least = fmin(least, own);
    }
    return least;
}

typedef struct offer {
    cn_gemm_tiling tiling;
    size_t slices;
    double time;
} offer;

static offer best_of(const cn_gemm *gemm, const cn_gemm_method *method) {
    cn_gemm_tiling list[CN_MOST_TILINGS];
    const size_t count = method->tilings(gemm, list);
    for (size_t i = 0; i < count; i++)
        list[i].method = method;
    offer best = {list[count - 1], method->slices && !gemm->product->extra ? method->slices(gemm) : 1,
                  method->cost ? INFINITY : 0};
    for (size_t i = 0; i < count && method->cost; i++) {
        const bool is_last_resort = threads_of(gemm, &list[i]) < 32;
        if (!cn_gemm_fits(gemm, &list[i]) || (is_last_resort && isfinite(best.time)))
            continue;
        size_t slices;
        const double time = least_time(gemm, &list[i], &slices);
        if (time < best.time)
            best = (offer){list[i], slices, time};
    }
    return best;
}

static void choose_method(cn_gemm *gemm) {
    offer front = {.time = INFINITY}, best = {};
    for (size_t i = 0; i < CN_COUNT(methods) && !best.tiling.method; i++)
        if (methods[i]->suits(gemm) && !(methods[i]->fallback && front.tiling.method))
            *(methods[i]->fallback ? &front : &best) = best_of(gemm, methods[i]);
    gemm->front = front.tiling;
    gemm->front_pays = front.time < best.time;
    const cn_splitting wish = gemm->target->splitting;
    gemm->split = front.tiling.method && (wish == CN_SPLIT_AUTO ? gemm->front_pays : wish == CN_SPLIT_ALWAYS);
    gemm->tiling = gemm->split ? front.tiling.method->fallback(gemm, &best.tiling) : best.tiling;
    gemm->slices = gemm->split ? front.slices : best.slices;
}

static clnum_status apply_parameters(cn_gemm *gemm) {
    cn_gemm_tiling *tiling = &gemm->tiling;
    const cn_gemm_parameters offered = tiling->method->parameters;
    const bool powers = offered & CN_POWERS_OF_TWO;
    const struct {
        cn_gemm_parameters needs;
        cn_parameter parameter;
    } all[] = {{CN_TOGETHER, {"together", &tiling->together, 1, 1024, false}},
               {CN_ALWAYS, {"each_m", &tiling->each_m, 1, 64, powers}},
               {CN_ALWAYS, {"each_n", &tiling->each_n, 1, 64, powers}},
               {CN_ALWAYS, {"registers", &tiling->registers, 0, 255, false}},
               {CN_TILES, {"tile_m", &tiling->tile_m, 1, 1024, powers}},
               {CN_TILES, {"tile_n", &tiling->tile_n, 1, powers ? 1024 : 4096, powers}},
               {CN_TILES, {"tile_k", &tiling->tile_k, 1, 512, powers}},
               {CN_TILES, {"slices", &gemm->slices, 1, gemm->product->extra ? 1 : MOST_SLICES, false}},
               {CN_TILES, {"split", &gemm->split, 0, gemm->front.method != nullptr, false}},
               {CN_TILES, {"panel", &gemm->panel, 1, gemm->target->max_buffer_bytes / CN_KIB / 2, false}},
               {CN_STAGES, {"stages", &tiling->stages, 2, 8, false}},
               {CN_STAGES, {"mma_k", &tiling->mma_k, 4, 8, true}}};
    cn_parameter own[CN_COUNT(all)];
    size_t count = 0;
    for (size_t i = 0; i < CN_COUNT(all); i++)
        if (!(all[i].needs & ~offered))
            own[count++] = all[i].parameter;
    CN_TRY(cn_parameters_apply(gemm->target, own, count, gemm->product->options, gemm->schedule));
    /* Refusals are recorded for each tile of the method in front, so a fallback's tile must lie within one.
     */
    const bool straddles =
        gemm->split && (tiling->tile_m > gemm->front.tile_m || tiling->tile_n > gemm->front.tile_n);
    if (!tiling->method->is_valid(gemm) || !cn_gemm_fits(gemm, tiling) || straddles)
        return CN_BAD_ARGUMENT(
            "parameters: these tile sizes do not divide each other, or do not fit the device");
    return CLNUM_OK;
}

void cn_name_product(const cn_product *product, cn_schedule *schedule) {
    const clnum_type narrow = cn_narrow_type_at(schedule, product->a.at);
    schedule->problem.length = 0;
    cn_text_printf(&schedule->problem, "gemm:%s:%zux%zux%zu:batch=%zu:op=%c%c",
                   cn_types[narrow ? narrow : schedule->type].name, product->m, product->n, product->k,
                   product->batch, cn_is_deep(product->a.strides) ? 't' : 'n',
                   cn_is_deep(product->b.strides) ? 'n' : 't');
}

static void list_candidates(const cn_gemm *gemm, cn_text *text) {
    const cn_gemm_method *method = gemm->tiling.method;
    cn_gemm_tiling list[CN_MOST_TILINGS];
    const size_t count = method->tilings(gemm, list);
    /* The two smallest are for devices that can hold no other. */
    for (const cn_gemm_tiling *own = list; own + 2 < list + count; own++)
        cn_text_printf(text, "tile_m=%zu tile_n=%zu tile_k=%zu each_m=%zu each_n=%zu registers=%zu\n",
                       own->tile_m, own->tile_n, own->tile_k, own->each_m, own->each_n, own->registers);
    if (method->list_changes)
        method->list_changes(gemm, text);
    cn_text_add(text, method->changes);
}

clnum_status cn_gemm_choose(cn_gemm *gemm) {
    const cn_product *product = gemm->product;
    choose_method(gemm);
    const size_t wish = gemm->schedule->scratch_wish ? gemm->schedule->scratch_wish : SIZE_MAX;
    const size_t most = gemm->front.method ? cn_min(wish, gemm->front.method->most_scratch) : 0,
                 left = most - cn_min(most / 2, cn_scratch_mark(gemm->schedule));
    gemm->panel = cn_max(1, cn_min(left, gemm->target->max_buffer_bytes / 4) / CN_KIB);
    if (product->options)
        list_candidates(gemm, &gemm->schedule->candidates);
    if (cn_parameters_can_change(gemm->target, product->options)) {
        cn_name_product(product, gemm->schedule);
        CN_TRY(apply_parameters(gemm));
    }
    if (gemm->target->splitting == CN_SPLIT_NEVER && !cn_gives_parameters(product->options))
        gemm->split = 0; /* whatever was tuned */
    if (gemm->front.method && gemm->front.method->is_unsliced && gemm->split)
        gemm->slices = 1;
    gemm->schedule->can_spare_scratch |= gemm->split;
    gemm->tiling.threads = threads_of(gemm, &gemm->tiling);
    gemm->tiling.registers = gemm->target->inline_ptx ? gemm->tiling.registers : 0;
    return CLNUM_OK;
}
