/* Fits butterflies, tiles and groups to the registers and local memory of a compute unit. It overlaps one
 * tile's loads with another's arithmetic only if several are resident. */
#include "fft/planner.h"

static constexpr size_t MOST_REGISTERS = 255;

/* The tiles that a multiprocessor must hold to hide the latency of memory. */
static constexpr size_t BYTES_IN_FLIGHT = 78 * CN_KIB;

/* Registers of a unit that the target does not describe. */
static constexpr size_t USUAL_UNIT_REGISTERS = 64 * CN_KIB;

/* For twice the accesses to local memory, and three times the barriers. */
static constexpr double HALVING_WORK = 1.06;

static size_t register_file_bytes(const cn_target *target) {
    return sizeof(cl_uint) * (target->unit.registers ? target->unit.registers : USUAL_UNIT_REGISTERS);
}

/* The local memory that the driver takes for each group. */
static size_t group_overhead(const cn_target *target) {
    return target->inline_ptx ? CN_KIB : 0;
}

/* The points that fill a quarter of a work-item's registers. */
static size_t usual_points(const cn_fft_planner *planner) {
    return planner->target->registers / 4 * sizeof(cl_uint) / planner->point_bytes;
}

size_t cn_fft_most_held_points(const cn_fft_planner *planner) {
    return cn_max(12, usual_points(planner) / 4 * 5);
}

/* Two tiles should fit a unit. */
size_t cn_fft_usual_whole_tile(const cn_fft_planner *planner) {
    const size_t local = planner->target->unit.local_bytes;
    return cn_min(planner->capacity, local ? local / 2 / planner->point_bytes : SIZE_MAX);
}

size_t cn_fft_usual_largest_tile(const cn_fft_planner *planner) {
    const cn_target *target = planner->target;
    const size_t whole = cn_fft_usual_whole_tile(planner);
    const size_t held = cn_min(target->max_threads * usual_points(planner),
                               register_file_bytes(target) / 8 * 3 / planner->point_bytes);
    return cn_max(whole, cn_min(2 * whole, held));
}

/* What the registers of the largest group that is allowed can hold. */
static size_t largest_halved_tile(const cn_fft_planner *planner) {
    const size_t threads = planner->tuning.threads ? planner->tuning.threads : planner->target->max_threads;
    return threads * cn_fft_most_held_points(planner);
}

/* Rader's method leaves a point in its spare slot for several steps, which only a whole tile can. */
size_t cn_fft_tile_limit(const cn_fft_planner *planner, bool rader) {
    return cn_min(planner->tuning.largest_tile,
                  cn_max(planner->capacity, rader ? 0 : largest_halved_tile(planner)));
}

double cn_fft_occupancy_penalty(const cn_fft_planner *planner, size_t points, bool rader) {
    const cn_target *target = planner->target;
    const bool halved = points > planner->tuning.whole_tile && !rader;
    const size_t bytes = points * planner->point_bytes, local = target->unit.local_bytes;
    size_t resident = local ? local / (bytes / (halved ? 2 : 1) + group_overhead(target)) : SIZE_MAX;
    /* The butterflies need as many registers again as the points. */
    if (halved)
        resident = cn_min(resident, register_file_bytes(target) / (2 * bytes));
    return (resident > 3    ? 1
            : resident == 3 ? 1.02
            : resident == 2 ? 1.04
            : halved        ? 1.27
                            : 1.12) *
           (halved ? HALVING_WORK : 1);
}

static const cn_step_settings *widest_step(const cn_pass *pass) {
    const cn_step_settings *widest = &pass->steps[0].settings;
    for (size_t i = 1; i < pass->step_count; i++)
        if (pass->steps[i].settings.radix > widest->radix)
            widest = &pass->steps[i].settings;
    return widest;
}

/* As many work-items as the widest butterflies need, in equal rounds of at most `limit`. */
static size_t busy_threads(const cn_target *target, const cn_pass *passes, size_t count, size_t limit) {
    size_t items = 1;
    for (const cn_pass *pass = passes; pass < passes + count; pass++) {
        const cn_step_settings *widest = widest_step(pass);
        const ptrdiff_t folded = widest->inputs + widest->outputs, whole = widest->radix ? widest->radix : 2;
        const ptrdiff_t points = folded ? folded : whole;
        items =
            cn_max(items, cn_divide_up((size_t)(widest->items * points), cn_max(8, (size_t)widest->radix)));
    }
    limit = cn_min(limit, target->max_threads);
    return cn_min(limit, cn_round_up(cn_divide_up(items, cn_divide_up(items, limit)), target->sub_group));
}

/* Where work-items have few registers, a tile needs more of them. */
static size_t usual_thread_limit(const cn_target *target) {
    return USUAL_UNIT_REGISTERS / target->registers;
}

/* The local memory that a group may take, if each SIMD is to have two waves. That is a quarter of all that
 * fit. */
static size_t local_share(const cn_target *target, size_t threads) {
    if (target->inline_ptx || !target->unit.threads)
        return SIZE_MAX;
    return target->unit.local_bytes / CN_KIB / cn_divide_up(target->unit.threads / 4, threads) * CN_KIB;
}

static size_t usual_share(const cn_target *target, const cn_pass *pass) {
    return local_share(target, busy_threads(target, pass, 1, usual_thread_limit(target)));
}

bool cn_pass_should_halve(const cn_fft_planner *planner, const cn_pass *pass) {
    return planner->may_halve && !cn_uses_rader(pass) && pass->tile_points <= largest_halved_tile(planner) &&
           pass->tile_points >
               cn_min(planner->tuning.whole_tile, usual_share(planner->target, pass) / planner->point_bytes);
}

/* Padding may not cost a resident group. */
size_t cn_pass_room_for_padding(const cn_fft_planner *planner, const cn_pass *pass) {
    const cn_target *target = planner->target;
    const size_t points = pass->tile_points, bytes = cn_slot_bytes(planner, pass);
    const size_t overhead = group_overhead(target), local = target->unit.local_bytes + overhead;
    const size_t resident = cn_min(4, local / (points * bytes + overhead)),
                 usual = usual_share(target, pass) / bytes;
    const size_t share = cn_min(resident > 1 ? (local / resident - overhead) / bytes : SIZE_MAX,
                                points <= usual ? usual : SIZE_MAX);
    return cn_min(cn_min(points + points / 6 + 16, share),
                  pass->halved ? 2 * planner->capacity : cn_fft_tile_limit(planner, true));
}

static size_t local_bytes_of(const cn_fft_planner *planner, const cn_chain *chain) {
    return chain->tile_points * cn_slot_bytes(planner, chain->passes);
}

/* Whether the group would spill a halved tile, or leave a SIMD with one wave. */
static bool is_too_small(const cn_fft_planner *planner, const cn_chain *chain) {
    const cn_pass *pass = chain->passes;
    const size_t most = cn_max(cn_fft_most_held_points(planner), (size_t)widest_step(pass)->radix);
    for (size_t i = 0; i < pass->step_count && pass->halved; i++)
        if (cn_points_of_thread(&pass->steps[i].settings, chain->threads) > most)
            return true;
    return local_bytes_of(planner, chain) > local_share(planner->target, chain->threads);
}

/* Where a unit holds few tiles, such a chain spills unless its butterflies and its groups are small. */
bool cn_chain_is_cramped(const cn_fft_planner *planner, const cn_chain *chain) {
    return cn_is_bluestein_chain(chain) &&
           planner->target->unit.local_bytes < 4 * planner->tuning.chained_tile * planner->point_bytes;
}

/* A limit on registers keeps them from costing a resident tile; for that, groups may have to be smaller. */
static void limit_registers(const cn_fft_planner *planner, cn_chain *chain) {
    const cn_target *target = planner->target;
    size_t radix = 1;
    for (size_t i = 0; i < chain->count; i++)
        radix = cn_max(radix, (size_t)widest_step(&chain->passes[i])->radix);
    const size_t beside = cn_chain_is_cramped(planner, chain) ? 48 : 32;
    const size_t needed =
        cn_min(MOST_REGISTERS, cn_max(64, cn_round_up(beside + radix * planner->point_bytes * 3 / 8, 8)));
    const size_t bytes = local_bytes_of(planner, chain), overhead = group_overhead(target);
    const size_t resident = cn_max(1, (target->unit.local_bytes + overhead) / (bytes + overhead));
    const size_t enough = cn_min(resident, cn_divide_up(BYTES_IN_FLIGHT, bytes));
    const size_t limit =
        cn_max(128, target->unit.registers / needed / enough / target->sub_group * target->sub_group);
    if (!chain->threads)
        chain->threads = busy_threads(target, chain->passes, chain->count, limit);
    const size_t groups = cn_min(cn_min(resident, target->unit.threads / chain->threads),
                                 cn_max(1, target->unit.registers / needed / chain->threads));
    /* Each quarter of a multiprocessor has its own registers. */
    const size_t held = cn_round_up(groups * chain->threads, 4 * target->sub_group);
    chain->registers = planner->tuning.registers
                           ? planner->tuning.registers
                           : cn_min(MOST_REGISTERS, target->unit.registers / held / 8 * 8);
}

void cn_chain_choose_threads(const cn_fft_planner *planner, cn_chain *chain) {
    const cn_target *target = planner->target;
    chain->threads = planner->tuning.threads;
    if (target->inline_ptx)
        limit_registers(planner, chain);
    if (chain->threads)
        return;
    chain->threads = busy_threads(target, chain->passes, chain->count, usual_thread_limit(target));
    while (chain->threads + target->sub_group <= target->max_threads && is_too_small(planner, chain))
        chain->threads += target->sub_group;
}
