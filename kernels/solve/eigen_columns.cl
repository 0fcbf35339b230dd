/* Householder's reduction to tridiagonal form without panels, of a trailing matrix that has both triangles
 * and at most ORDER rows. One pass over the matrix applies the last reflector and multiplies by the next. All
 * groups form that reflector for themselves, and each passes over its own rows, so a column takes one launch.
 * An item's only group can take all columns in one. */
#include "solve/eigen_packs.cl"

typedef real state;
#define no_state() ((state)0)
#define join(a, b) ((a) + (b))
#include "arch/warp.cl"

/* What a work-item loads before it waits. */
#define TOGETHER 4

/* Indices count from the row `base`. The last reflector is v, with its partner w, and the next is `next`. */
typedef struct column_room {
    element v[ORDER], w[ORDER], next[ORDER];
    vector sums[THREADS];
    group_exchange forms, squares;
} column_room;

/* Updates a pack of rows in every `parts`-th column from `from`, and returns their product with the next v.
 */
INLINE vector pass_over_rows(global element *a, long leading, int row, int from, int parts, int n,
                             local column_room *room) {
    const vector v = PACK(local, room->v + row), w = PACK(local, room->w + row);
    vector sums[2] = {0, 0};
    for (int first = from; first < n; first += TOGETHER * parts) {
        vector held[TOGETHER];
        UNROLL for (int i = 0; i < TOGETHER; i++) {
            held[i] = first + i * parts < n ? PACK(global, a + row + (first + i * parts) * leading) : 0;
        }
        UNROLL for (int i = 0; i < TOGETHER; i++) {
            const int column = first + i * parts;
            if (column < n) {
                held[i] -= rank_two(v, w, room->v[column], room->w[column]);
                PACK(global, a + row + column * leading) = held[i];
                sums[i % 2] = plus_product(sums[i % 2], held[i], room->next[column]);
            }
        }
    }
    return sums[0] + sums[1];
}

/* `work` has v and A v, twice over: a column reads one pair and writes the other. */
KERNEL void eigen_columns(global element *a, long a_offset, global element *work, long work_offset,
                          global element *taus, long taus_offset, global real *reals, long reals_offset,
                          reduction_shape shape) {
    local column_room room ALIGNED;
    const int groups = max((int)shape.groups, 1), lanes = max((int)shape.lanes, 1), thread = thread_index();
    const int item = get_group_id(0) / groups, group = get_group_id(0) % groups, parts = THREADS / lanes;
    const int base = shape.corner, n = shape.n - base, rows = DIVIDE_UP(n, SQUARE) * SQUARE;
    a += a_offset + item * shape.leading * shape.n + base * (shape.leading + 1);
    work += work_offset + item * shape.work + base;
    taus += taus_offset + item * (shape.n - 1) + base;
    reals = TRIDIAGONAL_OF(reals + reals_offset, shape.n, item) + base;
    for (int j = shape.column - base; j < shape.end - base; j++) {
        global element *const last = work + (base + j) % 2 * 2 * shape.leading, *const coming =
                                                                                    work + (base + j + 1) %
                                                                                               2 * 2 *
                                                                                               shape.leading;
        const bool follows = j > shape.begin - base;
        const element tau = follows ? taus[j - 1] : 0, y_of_column = follows ? last[shape.leading + j] : 0;
        real form = 0, squares = 0;
        for (int i = thread; i < rows; i += THREADS) {
            const bool inside = i >= j && i < n;
            const element v = follows && inside ? last[i] : 0,
                          y = follows && inside ? last[shape.leading + i] : 0;
            room.next[i] = inside ? a[i + j * shape.leading] : 0;
            room.v[i] = v;
            room.w[i] = y;
            form += inner(v, y);
        }
        form = total_of_group(form, &room.forms);
        const element w_of_column = partner_of(tau, ONE, y_of_column, form);
        for (int i = thread; i < rows; i += THREADS) {
            const element v = room.v[i], w = partner_of(tau, v, room.w[i], form);
            const element x = room.next[i] - (multiply(v, conjugate_if(true, w_of_column)) + w);
            room.w[i] = w;
            room.next[i] = i > j ? x : 0;
            squares += i > j + 1 ? inner(x, x) : 0;
            /* Other groups were still reading that column when its reflector was formed. */
            if (group == 0 && follows && i > j && i < n)
                a[i + (j - 1) * shape.leading] = v;
            if (group == 0 && i == j)
                reals[j] = RE(x);
        }
        squares = total_of_group(squares, &room.squares);
        const reflector h = reflector_of(j + 1 < n ? room.next[j + 1] : 0, squares);
        sync_local();
        for (int i = thread; i < n; i += THREADS) {
            room.next[i] = i == j + 1 ? ONE : multiply(room.next[i], h.scale);
            if (group == 0)
                coming[i] = room.next[i];
            if (group == 0 && i == j + 1) {
                taus[j] = h.tau;
                reals[shape.n + j] = h.beta;
            }
        }
        const int strip = lanes * SQUARE;
        for (int first = ((j + 1) / strip + group) * strip; first < n; first += groups * strip) {
            const int row = first + thread % lanes * SQUARE;
            sync_local();
            room.sums[thread] =
                row < n ? pass_over_rows(a, shape.leading, row, j + 1 + thread / lanes, parts, n, &room) : 0;
            sync_local();
            if (thread < lanes && row < n) {
                vector sum = 0;
                for (int part = 0; part < parts; part++)
                    sum += room.sums[thread + part * lanes];
                PACK(global, coming + shape.leading + row) = sum;
            }
        }
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    end_group();
}
