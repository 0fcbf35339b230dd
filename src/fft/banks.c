/* Lays a tile out in local memory, with the padding or swizzle found by simulating the bank conflicts of its
 * steps. */
#include "fft/algorithms.h"

static constexpr size_t SIMULATED_ITEMS = 64;

typedef struct layout {
    cn_pass *pass;
    const cn_fft_tables *tables;
    size_t banks; /* slots that local memory serves at once */
    size_t order[CN_MAX_TILE_DIGITS], pads[CN_MAX_TILE_DIGITS];
} layout;

/* Axes and lanes nest as they do in the input. */
static void order_digits(const cn_fft_planner *planner, layout *tile) {
    const cn_pass *pass = tile->pass;
    size_t keys[CN_MAX_TILE_DIGITS];
    for (size_t i = 0; i < pass->digit_count; i++) {
        const size_t owner = pass->owners[i];
        keys[i] = cn_pass_pitch(planner, pass,
                                owner < pass->axis_count ? &pass->axes[owner] : &pass->digits[i], false);
        size_t at = i;
        for (; at > 0 && keys[tile->order[at - 1]] > keys[i]; at--)
            tile->order[at] = tile->order[at - 1];
        tile->order[at] = i;
    }
}

static void place_digits(const layout *tile) {
    cn_pass *pass = tile->pass;
    const bool spare = cn_has_spare_slot(pass);
    size_t extent = 1, below_first_axis = 1;
    for (size_t i = 0; i < pass->digit_count; i++) {
        const size_t index = tile->order[i], stride = extent + tile->pads[i];
        cn_digit *digit = &pass->digits[index];
        digit->weights[FORM_TILE] = (ptrdiff_t)stride;
        if (index == 0)
            below_first_axis = extent;
        extent += (digit->length - 1) * stride;
        if (spare && index == pass->first_digits[1] - 1) {
            pass->settings.spare_slot = (ptrdiff_t)(digit->length * stride);
            extent = digit->length * stride + below_first_axis;
        }
    }
    pass->tile_points = pass->step_count > 1 ? extent : 1;
}

static size_t flat_address(const layout *tile, size_t position) {
    const cn_pass *pass = tile->pass;
    size_t address = 0;
    if (cn_uses_rader(pass))
        position = cn_rader_slot(tile->tables, pass, position);
    for (size_t i = 0; i < pass->first_digits[1]; i++) {
        const size_t length = pass->digits[i].length + (i + 1 == pass->first_digits[1]);
        address += position % length * (size_t)pass->digits[i].weights[FORM_TILE];
        position /= length;
    }
    return address;
}

static size_t bank_of(const layout *tile, size_t address) {
    const ptrdiff_t shift = tile->pass->settings.swizzle;
    return (shift ? address ^ address >> shift : address) & (tile->banks - 1);
}

/* How many extra turns the first items of a step need. */
static size_t conflicts(const layout *tile, const cn_fft_step *step) {
    const cn_pass *pass = tile->pass;
    size_t counters[CN_MAX_TILE_DIGITS] = {}, address = 0, flat = 0, extra = 0;
    /* No padding orders a pair step's permuted points. */
    const size_t items = step->settings.permuted && !step->settings.radix
                             ? 0
                             : cn_min(SIMULATED_ITEMS, (size_t)step->settings.items);
    if (step->flat_length)
        flat = flat_address(tile, 0);
    for (size_t first = 0; first < items; first += tile->banks) {
        unsigned char hits[BANK_BYTES / sizeof(float)] = {}, most = 0;
        for (size_t item = first; item < cn_min(items, first + tile->banks); item++) {
            const unsigned char count = ++hits[bank_of(tile, address + flat)];
            most = count > most ? count : most;
            for (size_t i = 0; i < step->count; i++) {
                const bool is_flat = step->order[i] == CN_FLAT;
                const cn_digit *digit = &pass->digits[is_flat ? 0 : step->order[i]];
                const size_t before = counters[i];
                counters[i] = before + 1 == cn_step_length(pass, step, step->order[i]) ? 0 : before + 1;
                if (is_flat)
                    flat = flat_address(tile, counters[i]);
                else
                    address += (counters[i] - before) * (size_t)digit->weights[FORM_TILE];
                if (counters[i])
                    break;
            }
        }
        extra += most - 1U;
    }
    return extra * (step->settings.from_array || step->settings.to_array ? 1 : 2);
}

/* Tries each digit as the fastest of a step that is free to choose. */
static size_t least_conflicts(const layout *tile, cn_fft_step *step) {
    size_t least = conflicts(tile, step);
    cn_fft_step turned = *step;
    for (size_t turn = 1; turn < step->count && step->free_order && least > 0; turn++) {
        const unsigned char fastest = turned.order[0];
        for (size_t i = 1; i < step->count; i++)
            turned.order[i - 1] = turned.order[i];
        turned.order[step->count - 1] = fastest;
        const size_t own = conflicts(tile, &turned);
        if (own < least) {
            least = own;
            *step = turned;
        }
    }
    return least;
}

static size_t total_conflicts(const layout *tile, bool keep_orders) {
    place_digits(tile);
    size_t total = 0;
    for (size_t i = 0; i < tile->pass->step_count; i++) {
        cn_fft_step trial = tile->pass->steps[i];
        total += least_conflicts(tile, keep_orders ? &tile->pass->steps[i] : &trial);
    }
    return total;
}

static void order_free_steps(const layout *tile) {
    cn_pass *pass = tile->pass;
    for (cn_fft_step *step = pass->steps; step < pass->steps + pass->step_count; step++) {
        const cn_fft_step given = *step;
        size_t count = 0;
        for (size_t i = 0; i < pass->digit_count && step->free_order; i++)
            for (size_t j = 0; j < given.count; j++)
                if ((given.order[j] == CN_FLAT ? 0 : given.order[j]) == tile->order[i])
                    step->order[count++] = given.order[j];
    }
}

/* The points of a butterfly must not all compete for one set of the first-level cache. */
static void spread_over_cache_sets(const cn_fft_planner *planner, layout *tile) {
    const size_t bytes = cn_vector_lanes(tile->pass) * planner->point_bytes;
    for (size_t i = 1; i < tile->pass->digit_count && tile->pass->vector.length; i++) {
        tile->pads[i] =
            (size_t)tile->pass->digits[tile->order[i]].weights[FORM_TILE] * bytes % (2 * CN_KIB) == 0;
        place_digits(tile);
    }
}

static void choose_padding(layout *tile, size_t room) {
    size_t least = total_conflicts(tile, false);
    for (size_t sweep = 0, before = SIZE_MAX; sweep < 2 && least < before; sweep++) {
        before = least;
        for (size_t i = tile->pass->digit_count; i-- > 1;) {
            size_t best = tile->pads[i];
            for (tile->pads[i] = 0; tile->pads[i] < tile->banks && least > 0; tile->pads[i]++) {
                const size_t own = total_conflicts(tile, false);
                if (own < least && tile->pass->tile_points <= room) {
                    least = own;
                    best = tile->pads[i];
                }
            }
            tile->pads[i] = best;
        }
    }
}

/* A swizzle takes no room, but an instruction for each access. */
static void choose_swizzle(const layout *tile) {
    ptrdiff_t *shift = &tile->pass->settings.swizzle, best = 0;
    for (size_t least = SIZE_MAX; tile->pass->tile_points >> *shift && least > 0; ++*shift) {
        const size_t own = total_conflicts(tile, false);
        if (own < least) {
            least = own;
            best = *shift;
        }
    }
    *shift = best;
}

void cn_pass_lay_out(const cn_fft_planner *planner, cn_pass *pass) {
    layout tile = {.pass = pass, .tables = &planner->tables};
    order_digits(planner, &tile);
    order_free_steps(&tile);
    place_digits(&tile);
    if (planner->target->vector_cores)
        spread_over_cache_sets(planner, &tile);
    if (planner->target->vector_cores || pass->step_count == 1)
        return;
    const size_t points = pass->tile_points;
    pass->halved = cn_pass_should_halve(planner, pass);
    tile.banks = BANK_BYTES / cn_slot_bytes(planner, pass);
    const size_t room = cn_pass_room_for_padding(planner, pass);
    if (room < points + points / tile.banks && points == cn_power_below(points) && !cn_has_spare_slot(pass) &&
        !planner->quick)
        choose_swizzle(&tile);
    else
        choose_padding(&tile, room);
    total_conflicts(&tile, true);
}
