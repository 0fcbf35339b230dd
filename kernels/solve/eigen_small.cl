/* The whole eigenproblem of small matrices, each in a team's local memory: Householder's reduction, the
 * product of its reflectors, and the QL method. Settings: those of eigen_ql.cl. */
#include "solve/eigen_ql.cl"

/* Returns the largest magnitude, and sets *bad to the first column, from 1, that is not finite. Such a matrix
 * is loaded as zero, and any other scaled. */
INLINE real load_matrix(local team_room *room, global const element *a, long4 strides, int n, bool upper,
                        bool exists, int *bad) {
    for (int j = 0; j < n; j++)
        EACH_INDEX(i, DIVIDE_UP(n, SQUARE) * SQUARE) {
            const bool stored = i < n && (upper ? i <= j : i >= j);
            const element value = exists && stored ? a[i * strides.x + j * strides.y] : 0;
            if (stored)
                room->columns[i][j] = conjugate_if(true, value);
            if (stored || i >= n)
                room->columns[j][i] = i == j ? real_part(value) : value;
        }
    sync_local();
    EACH_INDEX(j, n) {
        real largest = 0;
        for (int i = upper ? 0 : j; i < (upper ? j + 1 : n); i++)
            largest = max(largest, magnitude(room->columns[j][i]));
        room->sines[j] = largest;
    }
    sync_local();
    real largest = 0;
    for (int j = n - 1; j >= 0; j--) {
        largest = max(largest, room->sines[j]);
        *bad = isinf(room->sines[j]) ? j + 1 : *bad;
    }
    const real2 factors = scaling(largest, -1);
    for (int j = 0; j < n; j++)
        EACH_PACK(row, 0, n) {
            PACK(local, &room->columns[j][row]) =
                *bad ? 0 : PACK(local, &room->columns[j][row]) * factors.x * factors.y;
        }
    return largest;
}

/* A pack of rows times v, in the columns from `from`. */
INLINE vector rows_times_v(local team_room *room, int row, int from, int n) {
    vector sum = 0;
    for (int c = from; c < n; c++)
        sum = plus_product(sum, PACK(local, &room->columns[c][row]), room->v[c]);
    return sum;
}

/* Leaves each reflector's tau on the diagonal, and its v below. */
INLINE void reduce(local team_room *room, int n) {
    const int rows = DIVIDE_UP(n, SQUARE) * SQUARE;
    for (int j = 0; j < n; j++) {
        local element *const x = room->columns[j];
        sync_local();
        real squares = 0, form = 0;
        for (int i = j + 2; i < n; i++)
            squares += inner(x[i], x[i]);
        const reflector h = reflector_of(j + 1 < n ? x[j + 1] : 0, squares);
        EACH_INDEX(i, rows) room->v[i] = i <= j ? 0 : i == j + 1 ? ONE : multiply(h.scale, x[i]);
        sync_local();
        EACH_PACK(row, j + 1, n) PACK(local, room->w + row) = rows_times_v(room, row, j + 1, n);
        sync_local();
        for (int i = j + 1; i < n; i++)
            form += inner(room->v[i], room->w[i]);
        sync_local();
        EACH_INDEX(i, rows) {
            room->w[i] = i > j && i < n ? partner_of(h.tau, room->v[i], room->w[i], form) : 0;
            if (i == j) {
                room->d[j] = RE(x[j]);
                room->e[j] = h.beta;
            }
            x[i] = i == j ? h.tau : i < n ? room->v[i] : 0;
        }
        sync_local();
        EACH_PACK(row, j + 1, n) {
            const vector v = PACK(local, room->v + row), w = PACK(local, room->w + row);
            for (int c = j + 1; c < n; c++)
                PACK(local, &room->columns[c][row]) -= rank_two(v, w, room->v[c], room->w[c]);
        }
    }
}

/* Replaces the reflectors by their product Q. Its adjoint grows from the last corner, by rows that are
 * independent, into the room that the reflectors leave. */
INLINE void form_product(local team_room *room, int n) {
    for (int j = n - 2; j >= -1; j--) {
        sync_local();
        const element tau = j < 0 ? 0 : room->columns[j][j];
        EACH_INDEX(i, n) {
            room->v[i] = j < 0 ? 0 : room->columns[j][i];
            room->columns[j + 1][i] = i == j + 1 ? ONE : 0;
            if (i > j + 1)
                room->columns[i][j + 1] = 0;
        }
        sync_local();
        EACH_PACK(row, j + 1, j < 0 ? 0 : n) {
            const vector product =
                plus_product(0, rows_times_v(room, row, j + 1, n), -conjugate_if(true, tau));
            for (int c = j + 1; c < n; c++)
                PACK(local, &room->columns[c][row]) = plus_product(PACK(local, &room->columns[c][row]),
                                                                   product, conjugate_if(true, room->v[c]));
        }
    }
    sync_local();
    EACH_INDEX(i, n) {
        for (int j = 0; j <= i; j++) {
            const element lower = room->columns[j][i], upper = room->columns[i][j];
            room->columns[j][i] = conjugate_if(true, upper);
            room->columns[i][j] = conjugate_if(true, lower);
        }
    }
}

/* `job` has the order, whether the triangle is the upper one, and whether vectors are wanted. */
KERNEL void eigen_small(global element *a, long a_offset, long4 strides, global real *values,
                        long values_offset, global int *info, long info_offset, long items, int4 job) {
    local team_room rooms[TEAMS] ALIGNED;
    local team_room *const room = &rooms[thread_index() / LANES];
    const long item = get_group_id(0) * TEAMS + thread_index() / LANES;
    const int n = job.x, rows = job.z ? n : 0, written = item < items ? n : 0;
    a += a_offset + item * strides.z;
    int bad = 0;
    const real largest = load_matrix(room, a, strides, n, job.y, item < items, &bad);
    reduce(room, n);
    form_product(room, rows);
    const bool converged = diagonalise(rooms, n, rows);
    EACH_INDEX(j, written) {
        int rank = 0;
        for (int i = 0; i < n; i++)
            rank += room->d[i] < room->d[j] || (room->d[i] == room->d[j] && i < j);
        room->sines[j] = rank;
        values[values_offset + item * n + rank] = unscaled(room->d[j], largest);
        if (j == 0)
            info[info_offset + item] = bad ? bad : !converged;
    }
    sync_local();
    for (int j = 0; j < written; j++)
        EACH_INDEX(i, rows) a[i * strides.x + (int)room->sines[j] * strides.y] = room->columns[j][i];
    end_group();
}
