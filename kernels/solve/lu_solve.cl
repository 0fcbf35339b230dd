/* Solves with the LU factors of small matrices, or replaces them by the inverse. A team keeps op(LU) in local
 * memory, and a work-item has one row of EACH columns of B at a time. */
#include "solve/pivot.cl"
#include "arch/team.cl"

typedef struct solve_job {
    int columns, transposed, conjugated, inverting;
} solve_job;

/* Padded, so that rows and columns both lie in different banks. */
typedef struct team_memory {
    element columns[LANES][LANES + 1], known[LANES][EACH];
} team_memory;

/* The row that the exchanges bring to this one. */
INLINE int source_of(int row, global const int *pivots, int n) {
    for (int i = n - 1; i >= 0; i--)
        row = after_exchange(row, i, partner_of(i, pivots[i], n));
    return row;
}

/* Row j becomes final, and is taken out of this work-item's if that `follows` it. */
INLINE void substitute(element *x, int j, bool follows, bool divides, element inverse,
                       local team_memory *own) {
    if (lane_index() == j) {
        UNROLL for (int e = 0; e < EACH; e++) {
            own->known[j][e] = x[e] = divides ? quotient(x[e], own->columns[j][j], inverse) : x[e];
        }
    }
    sync_team();
    if (follows) {
        UNROLL for (int e = 0; e < EACH; e++) {
            x[e] = multiply_add(-own->columns[j][lane_index()], own->known[j][e], x[e]);
        }
    }
}

KERNEL void lu_solve(EXCHANGE_ARGUMENTS, global element *b, long b_offset, long4 b_strides, global int *info,
                     long info_offset, solve_job job) {
    local team_memory memories[TEAMS];
    local team_memory *own = memories + team_index();
    const long item = get_group_id(0) * TEAMS + team_index();
    const int n = sizes.rows, row = lane_index();
    const bool exists = row < n && item < items;
    int source = 0;
    if (exists) {
        global const element *from = MATRIX_OF(item) + row * strides.x;
        local element *to = job.transposed ? own->columns[row] : own->columns[0] + row;
#pragma unroll 8
        for (int j = 0; j < n; j++)
            to[j * (job.transposed ? 1 : LANES + 1)] = conjugate_if(job.conjugated, from[j * strides.y]);
        source = source_of(row, PIVOTS_OF(item), n);
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (job.inverting && exists && row == 0) {
        int found = 0;
        for (int j = 0; j < n; j++)
            found = info_after(found, j, own->columns[j][j]);
        info[info_offset + item] = found;
    }
    const element inverse = reciprocal(exists ? own->columns[row][row] : ONE);
    b += b_offset + item * b_strides.z;
    for (int first = 0; first < job.columns; first += EACH) {
        element x[EACH];
        UNROLL for (int e = 0; e < EACH; e++) {
            x[e] = first + e == row ? ONE : 0;
            if (!job.inverting && exists && first + e < job.columns)
                x[e] = b[(job.transposed ? row : source) * b_strides.x + (first + e) * b_strides.y];
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
        /* Down through the lower triangle, and up through the upper. */
        for (int turn = job.inverting ? first : 0; turn < 2 * n; turn++) {
            const bool down = turn < n;
            const int j = down ? turn : 2 * n - 1 - turn;
            substitute(x, j, exists && (down ? row > j : row < j), exists && down == job.transposed, inverse,
                       own);
        }
        UNROLL for (int e = 0; e < EACH; e++) {
            if (exists && first + e < job.columns)
                b[(job.transposed ? source : row) * b_strides.x + (first + e) * b_strides.y] = x[e];
        }
    }
    end_group();
}
