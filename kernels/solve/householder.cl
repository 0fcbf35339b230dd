/* Householder reflectors H = I - tau v v^H as LAPACK's larfg makes them, and where a tile of a qr_job lies.
 * Reads COLUMNS, the most that a tile has, and FORMS_T. */
#include "blas/arithmetic.cl"
#include "solve/qr_job.h"

/* A sum of squares between SMALL_SUM and its inverse is safe. Others are taken of numbers scaled UP or DOWN.
 */
#if CLNUM_DOUBLE
#define SMALL_SUM 0x1p-800
#define UP 0x1p600
#define DOWN 0x1p-600
#else
#define SMALL_SUM 0x1p-80f
#define UP 0x1p100f
#define DOWN 0x1p-80f
#endif

INLINE real add_square(element a, real sum) {
#if CLNUM_COMPLEX
    return fast_fma(a.x, a.x, fast_fma(a.y, a.y, sum));
#else
    return fast_fma(a, a, sum);
#endif
}

/* Of a column below its diagonal element alpha. */
typedef struct squares {
    real plain, scaled_up, scaled_down;
} squares;

INLINE void add_squares(squares *sums, element x) {
    sums->plain = add_square(x, sums->plain);
    sums->scaled_up = add_square(x * UP, sums->scaled_up);
    sums->scaled_down = add_square(x * DOWN, sums->scaled_down);
}

/* H^H takes (alpha, x) to (beta, 0), and v is (1, x * scale * inverse). */
typedef struct reflector {
    element tau, beta, inverse;
    real scale;
} reflector;

/* Tau and beta are NaN if the column's norm is not finite. */
INLINE reflector reflector_of(element alpha, squares sums) {
    const real total = add_square(alpha, sums.plain);
    const bool small = total < SMALL_SUM, large = total > 1 / SMALL_SUM;
    const real scale = small ? UP : large ? DOWN : 1, unscale = small ? 1 / UP : large ? 1 / DOWN : 1;
    const element first = alpha * scale;
    const real norm = sqrt(add_square(first, small ? sums.scaled_up : large ? sums.scaled_down : sums.plain));
#if CLNUM_COMPLEX
    const real beta = -copysign(norm, first.x);
    const element gap = (element)(first.x - beta, first.y), inverse = conjugate(gap) / add_square(gap, 0);
    const bool is_reduced = sums.scaled_up == 0 && alpha.y == 0;
#else
    const real beta = -copysign(norm, first), gap = first - beta, inverse = 1 / gap;
    const bool is_reduced = sums.scaled_up == 0;
#endif
    reflector own = {-gap / beta, ONE * (beta * unscale), inverse, scale};
    if (is_reduced)
        own = (reflector){0, alpha, 0, 1};
    if (!isfinite(beta * unscale))
        own.tau = own.beta = NAN;
    return own;
}

typedef struct view {
    global element *at;
    long down, across;
} view;

#define AT(matrix, row, column) (matrix).at[(row) * (matrix).down + (column) * (matrix).across]

/* A tile beyond the last has no rows or columns. */
typedef struct tile_place {
    long item, leaf, row, column;
    int rows, columns;
} tile_place;

INLINE tile_place place_of(uint tile, const qr_job *job) {
    const uint across = max((uint)job->tiles_across, 1U), leaves = max((uint)job->leaves, 1U);
    tile_place own = {tile / across / leaves, tile / across % leaves, 0, tile % across * COLUMNS};
    own.row = own.leaf * job->leaf_rows;
    if (own.item < job->items) {
        own.rows = min(job->leaf_rows, job->rows - own.row);
        own.columns = min((long)COLUMNS, job->columns - own.column);
    }
    return own;
}

INLINE view view_of(global element *matrix, long4 strides, long item, long row, long column) {
    return (view){matrix + item * strides.z + row * strides.x + column * strides.y, strides.x, strides.y};
}

/* Reflectors as they are stored, in the order in which they are applied. */
typedef struct sequence {
    view v;
    global const element *tau;
    int rows, count, flags;
} sequence;

INLINE int reflector_at(const sequence *all, int step) {
    return all->flags & QR_ADJOINT ? step : all->count - 1 - step;
}

INLINE element v_of(const sequence *all, int row, int j) {
    if (row > j && row < all->rows)
        return conjugate_if(all->flags & QR_CONJUGATE_V, AT(all->v, row, j));
    return row == j ? ONE : 0;
}

INLINE element tau_of(const sequence *all, int j) {
    return all->rows ? conjugate_if(all->flags & QR_CONJUGATE_TAU, all->tau[j]) : 0;
}

/* Of a matrix that starts as a triangle, reflector j changes no column before its own. */
INLINE int first_changed(const sequence *all, int j) {
    return all->flags & (QR_FROM_IDENTITY | QR_FROM_STACK) ? j : 0;
}

/* What factoring leaves beside the tile. Where T is wanted, row j of `t` has -tau_j v_i^H v_j for each i < j.
 */
typedef struct findings {
    element tau[COLUMNS];
    element t[FORMS_T ? COLUMNS : 1][FORMS_T ? COLUMNS + 1 : 1];
} findings;

/* `dot` is v_j^H v_i. */
INLINE void note_overlap(local findings *found, int i, int j, element tau, element dot) {
    found->t[j][i] = -multiply(tau, conjugate_if(true, dot));
}
