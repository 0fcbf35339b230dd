/* The phases of a merge in Cuppen's divide and conquer, for all nodes of a level. A node's matrix is
 * Q (D + rho z z^T) Q^T, where Q has its children's vectors, and U is to have those of the middle factor.
 *
 * Nothing is sorted or compacted, so each index is a task of its own, and the products' sizes are known. The
 * poles D are rounded to the roundoff of the node's norm. Equal ones form a cluster, whose first index gets
 * all the weight, and the root above the pole. The others deflate, with the vectors that a chain of rotations
 * would give, and so does an index whose z is negligible. U follows Gu and Eisenstat: it belongs to the z for
 * which the computed roots are exact, and so is orthogonal however close they are.
 *
 * The arrays have, for each index:
 *   VALUE, FIRST, LAST  its eigenvalue, and the first and last element of its vector
 *   END                 of those two, the one that the children's joint does not consume
 *   UNIT, TOTAL         a power of two near the node's norm, and in that unit the most that all weights add
 * to POLE, Z             in that unit; FAR and 0 if z is negligible WEIGHT, SHARE       of the cluster, or 0
 * if it deflates; and z over the cluster's norm NEXT                the next pole above, or FAR ORIGIN,
 * OFFSET      the root, as their sum; or if it deflates, the pole and U's diagonal element ROW, COLUMN the
 * factors of U's row and column */
#include "solve/eigen_runs.cl"

/* A power of two near the node's norm. */
INLINE real unit_of(node own, real coupling) {
    run largest = fmax(fabs(coupling), LEAST_SQUARES);
    EACH_RUN(at, own.size) largest = max(largest, fabs(RUN(VALUE, at, 0)));
    return ldexp((real)1, ilogb(FOLD(max, largest)));
}

/* `coupling` is the element that joins the children. */
INLINE void scale(node own, int i, real coupling) {
    const bool left = i < own.size / 2;
    const real unit = unit_of(own, coupling), rho = fabs(coupling) / unit;
    const real z = left ? ARRAY(LAST)[i] : coupling < 0 ? -ARRAY(FIRST)[i] : ARRAY(FIRST)[i];
    const bool counts = rho * fabs(z) > EPSILON / 2;
    ARRAY(END)[i] = left ? ARRAY(FIRST)[i] : ARRAY(LAST)[i];
    ARRAY(POLE)[i] = counts ? rint(ARRAY(VALUE)[i] / unit / EPSILON) * EPSILON : FAR;
    ARRAY(Z)[i] = counts ? z * sqrt(rho) : 0;
    ARRAY(UNIT)[i] = unit;
    ARRAY(TOTAL)[i] = 2 * rho;
}

INLINE void deflate(node own, int i) {
    const real pole = ARRAY(POLE)[i], z = ARRAY(Z)[i];
    run all = 0, earlier = 0, above = FAR;
    EACH_RUN(at, own.size) {
        const run poles = RUN(POLE, at, FAR), others = poles == pole ? RUN(Z, at, 0) : 0;
        above = poles > pole && poles < above ? poles : above;
        all += others * others;
        earlier += STEPS_OF_RUN < (real)(i - at) ? others * others : 0;
    }
    const real weight = FOLD(PLUS, all), before = FOLD(PLUS, earlier);
    ARRAY(WEIGHT)[i] = before == 0 ? weight : 0;
    ARRAY(SHARE)[i] = z == 0 ? 0 : z / sqrt(weight);
    ARRAY(NEXT)[i] = FOLD(min, above);
    ARRAY(ORIGIN)[i] = pole;
    ARRAY(OFFSET)[i] = z == 0 ? 1 : -before / z;
}

/* Loewner's formula for z. */
INLINE void weigh_row(node own, int i) {
    const real pole = ARRAY(POLE)[i];
    run product = 1;
    EACH_RUN(at, pole < FAR ? own.size : 0) {
        const run gaps = RUN(POLE, at, FAR) - pole,
                  to_roots = (RUN(ORIGIN, at, 0) - pole) + RUN(OFFSET, at, 0);
        product *= RUN(WEIGHT, at, 0) > 0 ? to_roots / (gaps == 0 ? 1 : gaps) : 1;
    }
    ARRAY(ROW)[i] = sqrt(FOLD(TIMES, product)) * ARRAY(SHARE)[i];
}

/* Rows of U's column j, before it is normalised. */
INLINE run entries(node own, int at, int j) {
    const run gaps = RUN(POLE, at, FAR) - ARRAY(ORIGIN)[j];
    const real offset = ARRAY(OFFSET)[j], diagonal = j - at;
    if (ARRAY(WEIGHT)[j] > 0)
        return RUN(ROW, at, 0) / (gaps - offset);
    return STEPS_OF_RUN == diagonal ? offset : STEPS_OF_RUN < diagonal && gaps == 0 ? RUN(Z, at, 0) : 0;
}

INLINE void normalise_column(node own, int j) {
    run squares = 0, first = 0, last = 0;
    EACH_RUN(at, own.size) {
        const run column = entries(own, at, j), terms = column * RUN(END, at, 0);
        const run of_left = STEPS_OF_RUN < (real)(own.size / 2 - at) ? terms : 0;
        squares += column * column;
        first += of_left;
        last += terms - of_left;
    }
    const real factor = 1 / sqrt(FOLD(PLUS, squares));
    ARRAY(COLUMN)[j] = factor;
    ARRAY(FIRST)[j] = FOLD(PLUS, first) * factor;
    ARRAY(LAST)[j] = FOLD(PLUS, last) * factor;
}

/* Writes a run of column j to a panel that is stored by rows. */
INLINE void write_entries(node own, int at, int j, global real *column, long width) {
    union {
        run all;
        real of[TREE_RUN];
    } rows = {entries(own, at, j) * ARRAY(COLUMN)[j]};
    UNROLL for (int i = 0; i < TREE_RUN; i++) {
        if (at + i < own.size)
            column[(at + i) * width] = rows.of[i];
    }
}

/* Among the root's first n values. */
INLINE int rank_of(node own, int i, int n) {
    const real value = ARRAY(VALUE)[i];
    run below = 0;
    EACH_RUN(at, n) {
        const run others = run_at(ARRAY(VALUE), at, n, INFINITY);
        below += others < value || (others == value && STEPS_OF_RUN < (real)(i - at)) ? (run)1 : 0;
    }
    return FOLD(PLUS, below);
}

/* Two phases follow the root's merge. MERGE_SORT writes the eigenvalues to `out`, and keeps their ranks in
 * END. MERGE_PLACE takes a panel of the eigenvectors to those columns of `out`. */
KERNEL void eigen_merge(global const real *reals, long reals_offset, global real *tree, long tree_offset,
                        global real *panel, long panel_offset, global real *out, long out_offset,
                        long4 strides, tree_shape shape) {
    const long task = get_group_id(0) * THREADS + thread_index();
    if (task >= shape.tasks)
        return;
    /* A task is an index of a node. In a panel it is a column and a run of rows, or a row and a run of
     * columns. */
    const int n = shape.n, size = shape.size, width = shape.width;
    const int across = shape.phase == MERGE_VECTORS ? width : size,
              runs = shape.phase == MERGE_VECTORS ? DIVIDE_UP(size, TREE_RUN)
                     : shape.phase == MERGE_PLACE ? DIVIDE_UP(width, TREE_RUN)
                                                  : 1;
    const long line = task / across, start = line / runs * size, item = start / shape.padded;
    const int i = task - line * across, at = line % runs * TREE_RUN,
              joint = start - item * shape.padded + size / 2;
    reals = TRIDIAGONAL_OF(reals + reals_offset, n, item);
    panel += panel_offset + start * width;
    const node own = {tree + tree_offset + start, shape.pitch, size};
    switch (shape.phase) {
    case MERGE_SCALE: scale(own, i, joint < n ? reals[n + joint - 1] : 0); break;
    case MERGE_DEFLATE: deflate(own, i); break;

    case MERGE_ROWS: weigh_row(own, i); break;
    case MERGE_COLUMNS: normalise_column(own, i); break;
    case MERGE_VECTORS: write_entries(own, at, shape.first + i, panel + i, width); break;
    case MERGE_SORT:
        if (i < n) {
            const int rank = rank_of(own, i, n);
            ARRAY(END)[i] = rank;
            out[out_offset + item * n + rank] = unscaled(ARRAY(VALUE)[i], reals[2 * n - 1]);
        }
        break;
    case MERGE_PLACE:
        for (int j = at; j < min(at + TREE_RUN, width) && i < n; j++) {
            global real *const to = out + shape.parts * (out_offset + item * strides.z + i * strides.x +
                                                         (long)ARRAY(END)[shape.first + j] * strides.y);
            to[shape.parts - 1] = 0;
            to[0] = panel[(long)i * width + j];
        }
    }
}
