/* The leaves of divide and conquer: blocks of a tridiagonal matrix, less the terms of rank one that joined
 * them to their neighbours. Writes each one's eigenvalues, the first and last row of its vectors, and if
 * shape.width is not 0 all their rows. Settings: those of eigen_ql.cl. */
#include "solve/eigen_ql.cl"

KERNEL void eigen_leaves(global const real *reals, long reals_offset, global real *tree, long tree_offset,
                         global real *vectors, long vectors_offset, global int *info, long info_offset,
                         tree_shape shape) {
    local team_room rooms[TEAMS] ALIGNED;
    local team_room *const room = &rooms[thread_index() / LANES];
    const long leaf = get_group_id(0) * TEAMS + thread_index() / LANES, start = leaf * shape.size;
    const long item = start / max(shape.padded, 1L);
    const int n = shape.n, size = shape.size, first = start - item * shape.padded;
    const bool exists = leaf < shape.tasks;
    global const real *const d = TRIDIAGONAL_OF(reals + reals_offset, n, item), *const e = d + n;
    EACH_INDEX(i, size) {
        const int at = exists ? first + i : n;
        const real before = i == 0 && at > 0 && at < n ? e[at - 1] : 0, after = at + 1 < n ? e[at] : 0;
        room->d[i] = (at < n ? d[at] : 0) - fabs(before) - (i == size - 1 ? fabs(after) : 0);
        room->e[i] = after;
    }
    for (int j = 0; j < size; j++)
        EACH_INDEX(i, ORDER) room->columns[j][i] = i == j;
    const bool converged = diagonalise(rooms, size, size);
    tree += tree_offset + start;
    EACH_INDEX(j, exists ? size : 0) {
        tree[TREE_VALUE * shape.pitch + j] = room->d[j];
        tree[TREE_FIRST * shape.pitch + j] = room->columns[j][0];
        tree[TREE_LAST * shape.pitch + j] = room->columns[j][size - 1];
        for (int i = 0; i < shape.width; i++)
            vectors[vectors_offset + (start + i) * size + j] = room->columns[j][i];
        if (j == 0 && !converged)
            atomic_max(&info[info_offset + item], first + 1);
    }
    end_group();
}
