/* What the planners of QR share. */
#ifndef CN_QR_H
#define CN_QR_H

#include "solve/qr_job.h"
#include "solve/solve.h"

/* Q = H1 H2 ..., as geqrf leaves it. */
typedef struct cn_reflectors {
    cn_matrix v; /* a column for each, of which only the part below the diagonal counts */
    cn_place tau;
    size_t tau_stride; /* from one item to the next */
    bool conjugates_tau;
} cn_reflectors;

/* `count` of them from `first`, without the rows that they leave alone. */
static inline cn_reflectors cn_some_reflectors(cn_reflectors q, size_t first, size_t count) {
    q.v = cn_block(q.v, first, first, cn_rows(&q.v) - first, count);
    q.tau = cn_shifted(q.tau, (ptrdiff_t)first);
    return q;
}

/* Those of conj(Q). */
static inline cn_reflectors cn_conjugated_reflectors(cn_reflectors q) {
    q.v.lines.conjugate ^= 1;
    q.conjugates_tau = !q.conjugates_tau;
    return q;
}

/* qr_tile.c: launches that hold tiles on the chip. The last four fields are those of solve/qr_tile.cl. */
typedef struct cn_qr_tile {
    size_t rows, columns; /* the most that it holds */
    bool forms_t;
    size_t lanes, depth, teams, together;
} cn_qr_tile;

/* Holds so many columns, and as many of the rows as the chip allows; no rows if the columns are too many. */
cn_qr_tile cn_qr_tile_for(const cn_solver *solver, size_t rows, size_t columns, bool forms_t);

/* For the panels of a matrix: it holds all of the rows, or several times its columns. */
cn_qr_tile cn_qr_panel_tile(const cn_solver *solver, size_t rows, size_t columns);

/* Factors a matrix that fits the tile. */
[[nodiscard]] clnum_status cn_schedule_held_qr(const cn_solver *solver, cn_qr_tile tile, cn_reflectors a,
                                               cn_place info);

/* Factors a panel of any height, and gives its T unless that is null. */
[[nodiscard]] clnum_status cn_schedule_panel_qr(const cn_solver *solver, cn_qr_tile tile, cn_reflectors panel,
                                                const cn_matrix *t);

/* C = Q C, for a C whose rows fit the tile; `flags` may have QR_ADJOINT or QR_FROM_IDENTITY. */
[[nodiscard]] clnum_status cn_schedule_held_reflections(const cn_solver *solver, cn_qr_tile tile, int flags,
                                                        cn_reflectors q, cn_matrix c);

/* qr_apply.c. C = Q C or Q^H C, as I - V T V^H. T is formed if it is null. */
[[nodiscard]] clnum_status cn_schedule_block_reflection(const cn_blas *blas, bool adjoint, cn_reflectors q,
                                                        const cn_matrix *t, cn_matrix c);

/* The same for any number of reflectors. */
[[nodiscard]] clnum_status cn_schedule_reflections(const cn_solver *solver, bool adjoint, cn_reflectors q,
                                                   cn_matrix c);

/* The reflectors of a block, where `lines` is about the lesser side of the matrix that it updates. */
size_t cn_qr_block(const cn_solver *solver, size_t lines);

#endif
