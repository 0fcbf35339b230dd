/* A tile in registers, and reflections of it. A team of LANES neighbouring work-items has every TEAMS-th
 * column, SLOTS of them, and each lane has every LANES-th row, DEPTH of them. A group has TOGETHER tiles. */
#include "solve/householder.cl"

#define SLOTS (COLUMNS / TEAMS)
#define HEIGHT (LANES * DEPTH)
#define MEMBERS (LANES * TEAMS)
#define PARTS (1 + CLNUM_COMPLEX)
#define MOST_SUMS (SLOTS * PARTS > 3 + PARTS ? SLOTS * PARTS : 3 + PARTS)
#include "arch/fresh_index.cl"
#include "arch/team_sums.cl"

typedef struct tile_room {
    /* One reflector is written while the last may still be read. Tiles start in different banks. */
    element v[TOGETHER][2 * HEIGHT + (TOGETHER > 1 ? LANES : 0)];
    team_room sums;
} tile_room;

typedef struct tile {
    element held[SLOTS][DEPTH];
    local tile_room *room;
} tile;

INLINE tile begin_tile(local tile_room *room, int height) {
    return (tile){.room = room};
}

INLINE int row_of(int i) {
    return i * LANES + thread_index() % LANES;
}

/* Whether row_of(i) is below, or on, the diagonal of column j. For most i the compiler knows. */
INLINE bool is_below(int i, int j) {
    return i * LANES >= COLUMNS || row_of(i) > j;
}

INLINE bool is_on(int i, int j) {
    return i * LANES < COLUMNS && row_of(i) == j;
}

INLINE int column_of(int slot) {
    return slot * TEAMS + thread_index() / LANES % TEAMS;
}

INLINE void turn_slots(tile *own) {
    UNROLL for (int i = 0; i < DEPTH; i++) {
        const element first = own->held[0][i];
        UNROLL for (int slot = 0; slot < SLOTS; slot++) {
            own->held[slot][i] = slot + 1 < SLOTS ? own->held[(slot + 1) % SLOTS][i] : first;
        }
    }
}

/* Unrolled, all of a tile's loads are under way at once, but PoCL's compiler takes several times as long. */
#if CLNUM_PTX
#define OVER_SLOTS UNROLL
#else
#define OVER_SLOTS ROLLED
#endif

/* Runs a statement for each element HELD, at `row` and `column`: at least those of the first `columns`. The
 * fresh index keeps the addresses of loads from waiting in registers for the stores. */
#define HELD(own) (own).held[0][i]
#define FOR_HELD(own, columns, ...)                                                                          \
    OVER_SLOTS for (int slot = 0; slot < SLOTS; slot++) {                                                    \
        const uint thread = fresh_thread_index();                                                            \
        UNROLL for (int i = 0; i < DEPTH; i++) {                                                             \
            const int row = i * LANES + thread % LANES, column = slot * TEAMS + thread / LANES % TEAMS;      \
            __VA_ARGS__;                                                                                     \
        }                                                                                                    \
        turn_slots(&(own));                                                                                  \
    }

INLINE local element *published(const tile *own, int step) {
    return own->room->v[thread_index() / MEMBERS] + step % 2 * HEIGHT;
}

/* Applies I - tau v v^H to the columns from `first`. Gives v^H times each, or with `all_dots` times all.
 */
INLINE void reflect(tile *own, local const element *shared_v, element tau, int first, bool all_dots,
                    element dots[SLOTS]) {
    const int first_slot = all_dots ? 0 : first / TEAMS;
    element v[DEPTH];
    UNROLL for (int i = 0; i < DEPTH; i++) {
        v[i] = shared_v[row_of(i)];
    }
    UNROLL for (int slot = 0; slot < SLOTS; slot++) {
        dots[slot] = 0;
        if (slot < first_slot)
            continue;
        UNROLL for (int i = 0; i < DEPTH; i++) {
            dots[slot] = multiply_add(conjugate_if(true, v[i]), own->held[slot][i], dots[slot]);
        }
    }
    sum_in_team((real *)dots, SLOTS * PARTS, true, &own->room->sums);
    UNROLL for (int slot = 0; slot < SLOTS; slot++) {
        if (column_of(slot) < first)
            continue;
        const element factor = -multiply(tau, dots[slot]);
        UNROLL for (int i = 0; i < DEPTH; i++) {
            own->held[slot][i] = multiply_add(factor, v[i], own->held[slot][i]);
        }
    }
}

/* The team that has column j turns it into beta and a reflector, which it publishes. */
INLINE void make_reflector(tile *own, int j, local findings *found) {
    const bool owns = column_of(j / TEAMS) == j;
    element x[DEPTH];
    UNROLL for (int slot = 0; slot < SLOTS; slot++) {
        if (slot == 0 || slot == j / TEAMS) {
            UNROLL for (int i = 0; i < DEPTH; i++) {
                x[i] = own->held[slot][i];
            }
        }
    }
    element alpha = 0;
    squares sums = {0, 0, 0};
    if (owns) {
        UNROLL for (int i = 0; i < DEPTH; i++) {
            add_squares(&sums, is_below(i, j) ? x[i] : 0);
            alpha = is_on(i, j) ? x[i] : alpha;
        }
    }
    const real2 parts = (real2)(alpha);
    real all[] = {sums.plain, sums.scaled_up, sums.scaled_down, parts.x, parts.y};
    sum_in_team(all, 3 + PARTS, owns, &own->room->sums);
    if (owns) {

#if CLNUM_COMPLEX
        alpha = (element)(all[3], all[4]);
#else
        alpha = all[3];
#endif
        const reflector h = reflector_of(alpha, (squares){all[0], all[1], all[2]});
        UNROLL for (int i = 0; i < DEPTH; i++) {
            const element v = multiply(h.inverse, x[i] * h.scale);
            published(own, j)[row_of(i)] = is_below(i, j) ? v : is_on(i, j) ? ONE : 0;
            x[i] = is_below(i, j) ? v : is_on(i, j) ? h.beta : x[i];
        }
        if (row_of(0) == 0)
            found->tau[j] = h.tau;
        UNROLL for (int slot = 0; slot < SLOTS; slot++) {
            if (slot == j / TEAMS) {
                UNROLL for (int i = 0; i < DEPTH; i++) {
                    own->held[slot][i] = x[i];
                }
            }
        }
    }
    sync_local();
}

/* PoCL 3 mistakes branches around barriers, so loops that have them run at least once. */
INLINE void factor_tile(tile *own, int reflectors, int columns, bool for_t, local findings *found) {
    int j = 0;
    do {
        make_reflector(own, j, found);
        const element tau = found->tau[j];
        element dots[SLOTS];
        reflect(own, published(own, j), conjugate_if(true, tau), j + 1, for_t, dots);
        UNROLL for (int slot = 0; slot < SLOTS; slot++) {
            if (for_t && column_of(slot) < j && row_of(0) == 0)
                note_overlap(found, column_of(slot), j, tau, dots[slot]);
        }
        end_group();
    } while (++j < reflectors);
}

#define SHARE DIVIDE_UP(HEIGHT, MEMBERS)

typedef struct fetched {
    element v[SHARE], tau;
} fetched;

INLINE fetched fetch(const sequence *all, int step) {
    fetched own = {};
    if (step < all->count) {
        const int j = reflector_at(all, step);
        UNROLL for (int i = 0; i < SHARE; i++) {
            own.v[i] = v_of(all, i * MEMBERS + thread_index() % MEMBERS, j);
        }
        own.tau = tau_of(all, j);
    }
    return own;
}

/* Each reflector is on its way from memory while the last is applied. */
INLINE void apply_to_tile(tile *own, const sequence *all, int columns) {
    fetched next = fetch(all, 0);
    int step = 0;
    do {
        UNROLL for (int i = 0; i < SHARE; i++) {
            const int row = i * MEMBERS + thread_index() % MEMBERS;
            if (row < HEIGHT)
                published(own, step)[row] = next.v[i];
        }
        const element tau = next.tau;
        next = fetch(all, step + 1);
        sync_local();
        element dots[SLOTS];
        reflect(own, published(own, step), tau, first_changed(all, reflector_at(all, step)), false, dots);
        end_group();
    } while (++step < all->count);
}
