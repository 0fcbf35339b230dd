/* What the eigensolver's planners tell its kernels; both C and OpenCL C. */
#ifndef CN_EIGEN_SHAPES_H
#define CN_EIGEN_SHAPES_H

#include "blas/fields.h"

/* An item's tridiagonal form is 2 n reals: the diagonal, the n - 1 elements beside it, and the magnitude by
 * which the matrix was scaled. */
#define TRIDIAGONAL_OF(reals, n, item) ((reals) + 2 * (long)(n) * (item))

/* The reduction's columns are aligned to so many rows, and its launches start at such a row. */
enum { ROW_UNIT = 16 };

/* A launch of the reduction. Each item has `groups` groups, a copy of the matrix with `leading` rows that end
 * in zeros, and `work` elements of vectors. */
typedef struct reduction_shape {
    int64_t n, leading, work, groups;
    int64_t column; /* whose reflector is formed */
    /* Without panels: the column at which that began, the one before which this launch stops, and the
     * work-items that lie along a column. */
    int64_t begin, end, lanes;
    /* With panels: the reflectors that this one has so far, the first row that the product reads, its partial
     * sums of each row and of the quadratic form, and where those and the panel lie among the vectors. */
    int64_t done, corner, slices, forms;
    int64_t dots_at, forms_at, sums_at, panel_at, swapped_at;
} reduction_shape;

/* The arrays of divide and conquer; eigen_merge.cl explains them. */
enum {
    TREE_VALUE,
    TREE_FIRST,
    TREE_LAST,
    TREE_END,
    TREE_UNIT,
    TREE_TOTAL,
    TREE_POLE,
    TREE_Z,
    TREE_WEIGHT,
    TREE_SHARE,
    TREE_NEXT,
    TREE_ORIGIN,
    TREE_OFFSET,
    TREE_ROW,
    TREE_COLUMN,
    TREE_ARRAYS
};

enum {
    MERGE_SCALE,
    MERGE_DEFLATE,
    MERGE_ROOTS,
    MERGE_ROWS,
    MERGE_COLUMNS,
    MERGE_VECTORS,
    MERGE_SORT,
    MERGE_PLACE
};

/* A merge's work-item takes so many neighbours at once, and may read that far beyond an array. */
enum { TREE_RUN = 8 };

/* A launch on a level of the tree, whose nodes have `size` indices, `padded` in each item. */
typedef struct tree_shape {
    int64_t n, padded, size, pitch; /* from one array to the next */
    int64_t phase, tasks;
    int64_t first, width; /* of a panel of each node's vectors */
    int64_t parts;        /* the reals in an element of the caller's matrix */
} tree_shape;

#endif
