/* solve/qr_tile.cl for a CPU, where a tile is whole vectors down each column, in the core's cache. Reads
 * ROOM, the vectors that it may take with one more column. */
#include "solve/householder.cl"

#include "blas/element_vector.cl"

#define MEMBERS 1

typedef struct tile_room {
    vector all[ROOM];
} tile_room;

/* The reflector at work comes first. */
typedef struct tile {
    local vector *v;
    int height, vectors; /* of a column */
} tile;

INLINE tile begin_tile(local tile_room *room, int height) {
    return (tile){room->all, height, DIVIDE_UP(height, SQUARE)};
}

INLINE local vector *column_at(const tile *own, int column) {
    return own->v + (column + 1) * own->vectors;
}

#define HELD(own) ((local element *)column_at(&(own), column))[row]
#define FOR_HELD(own, columns, ...)                                                                          \
    for (int column = 0; column < (columns); column++)                                                       \
        for (int row = 0; row < (own).vectors * SQUARE; row++) {                                             \
            __VA_ARGS__;                                                                                     \
        }

/* The sum of conj(v) x, from those of v x and of v times x with its parts exchanged. */
INLINE element dot_of(vector straight, vector crossed) {
#if CLNUM_COMPLEX
    const element a = sum_of_elements(straight), b = sum_of_elements(crossed);
    return (element)(a.x + a.y, b.y - b.x);
#else
    return sum_of_elements(straight);
#endif
}

/* Columns that share each load of v. */
#define ABREAST 4

/* Gives v^H times ABREAST columns from `first`, of which any from `end` are ignored. */
INLINE void take_dots(const tile *own, int j, int first, int end, element dots[ABREAST]) {
    vector straight[ABREAST] = {}, crossed[ABREAST] = {};
    ROLLED for (int i = j / SQUARE; i < own->vectors; i++) {
        const vector v = own->v[i];
        UNROLL for (int k = 0; k < ABREAST; k++) {
            const vector x = column_at(own, min(first + k, end - 1))[i];
            straight[k] = fma(v, x, straight[k]);
            crossed[k] = fma(SWAPPED(v), x, crossed[k]);
        }
    }
    UNROLL for (int k = 0; k < ABREAST; k++) {
        dots[k] = dot_of(straight[k], crossed[k]);
    }
}

/* Applies I - tau v v^H, where v starts in row j, to the columns from `first` up to `end`. */
INLINE void reflect(const tile *own, int j, element tau, int first, int end) {
    for (; first < end; first += ABREAST) {
        element dots[ABREAST];
        take_dots(own, j, first, end, dots);
        for (int k = 0; k < min(ABREAST, end - first); k++) {
            const multiplier factor = multiplier_of(-multiply(tau, dots[k]), false);
            local vector *x = column_at(own, first + k);
#pragma clang loop unroll_count(4) vectorize(disable)
            for (int i = j / SQUARE; i < own->vectors; i++)
                x[i] = multiply_add_all(factor, own->v[i], x[i]);
        }
    }
}

INLINE real sum_of_parts(vector v) {
    const element sum = sum_of_elements(v);
#if CLNUM_COMPLEX
    return sum.x + sum.y;
#else
    return sum;
#endif
}

/* Turns column j into beta and a reflector, which it also leaves in `v`. Returns tau. */
INLINE element make_reflector(const tile *own, int j) {
    local vector *column = column_at(own, j);
    local element *x = (local element *)column, *v = (local element *)own->v;
    const int whole = j / SQUARE + 1; /* the first vector that is all below the diagonal */
    vector plain = 0;
    ROLLED for (int i = whole; i < own->vectors; i++) plain = fma(column[i], column[i], plain);
    squares sums = {sum_of_parts(plain)};
    /* The scaled sums would take a core through subnormal numbers, slowly. Here one need only be above zero.
     */
    sums.scaled_up = sums.plain;
    for (int row = j + 1; row < whole * SQUARE; row++)
        sums.scaled_up = sums.plain = add_square(x[row], sums.plain);
    if (!(sums.plain >= SMALL_SUM && add_square(x[j], sums.plain) <= 1 / SMALL_SUM)) {
        sums = (squares){0, 0, 0};
        ROLLED for (int row = j + 1; row < own->height; row++) add_squares(&sums, x[row]);
    }
    const reflector h = reflector_of(x[j], sums);
    own->v[whole - 1] = 0;
    v[j] = ONE;
    x[j] = h.beta;
    for (int row = j + 1; row < whole * SQUARE; row++)
        v[row] = x[row] = multiply(h.inverse, x[row] * h.scale);
    ROLLED for (int i = whole; i < own->vectors; i++) own->v[i] = column[i] =
        scale_all(h.inverse, column[i] * h.scale);
    return h.tau;
}

INLINE void factor_tile(tile *own, int reflectors, int columns, bool for_t, local findings *found) {
    for (int j = 0; j < reflectors; j++) {
        const element tau = found->tau[j] = make_reflector(own, j);
        reflect(own, j, conjugate_if(true, tau), j + 1, columns);
        for (int first = 0; for_t && first < j; first += ABREAST) {
            element dots[ABREAST];
            take_dots(own, j, first, j, dots);
            for (int k = 0; k < min(ABREAST, j - first); k++)
                note_overlap(found, first + k, j, tau, dots[k]);
        }
    }
}

INLINE void apply_to_tile(tile *own, const sequence *all, int columns) {
    for (int step = 0; step < all->count; step++) {
        const int j = reflector_at(all, step);
        for (int row = j / SQUARE * SQUARE; row < own->vectors * SQUARE; row++)
            ((local element *)own->v)[row] = v_of(all, row, j);
        reflect(own, j, tau_of(all, j), first_changed(all, j), columns);
    }
}
