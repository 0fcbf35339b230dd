/* Householder's reduction to tridiagonal form without panels, of a trailing matrix that has both triangles
 * and at most ORDER rows. One pass over the matrix applies the last reflector and multiplies by the next. All
 * groups form that reflector for themselves, and each passes over its own rows, so a column takes one launch.
 * An item's only group can take all columns in one. */
#include "solve/eigen_packs.cl"

typedef real state;
#define no_state() ((state)0)
#define join(a, b) ((a) + (b))
#include "solve/eigen_total.cl"

/* What a work-item loads before it waits. */
#define TOGETHER (CLNUM_PTX ? 8 : 4)

/* Indices count from the launch's corner. The last reflector is v, with its partner w, and the next is
 * `next`. */
typedef struct column_room {
    element v[ORDER], w[ORDER], next[ORDER];
    vector sums[THREADS];
    group_exchange forms, squares;
} column_room;

/* Updates a pack of rows in TOGETHER columns that are `parts` apart, and returns their product with the next
 * v. */
INLINE vector update_packs(global element *a, long leading, int row, int from, int parts, int n,
                           local column_room *room) {
    const vector v = PACK(local, room->v + row), w = PACK(local, room->w + row);
    vector held[TOGETHER], sum = 0;
    int columns[TOGETHER];
    /* Past the end it does the first column again, which spares a branch. */
    UNROLL for (int i = 0; i < TOGETHER; i++) {
        columns[i] = from + i * parts < n ? from + i * parts : from;
        held[i] = PACK(global, a + row + columns[i] * leading);
    }
    UNROLL for (int i = 0; i < TOGETHER; i++) {
        const element factor = room->next[columns[i]];
        held[i] -= rank_two(v, w, room->v[columns[i]], room->w[columns[i]]);
        PACK(global, a + row + columns[i] * leading) = held[i];
        sum = plus_product(sum, held[i], from + i * parts < n ? factor : 0);
    }
    return sum;
}

/* A work-item's view of one column's step. `last` and `coming` have a v, and `leading` elements on its A v.
 */
typedef struct column_step {
    global element *a, *last, *coming;
    long leading;
    int n, j, thread;
    bool follows, records; /* whether there is a last reflector, and whether this group writes the results */
} column_step;

#define EACH_ROW(i) for (int i = own.thread; i < DIVIDE_UP(own.n, SQUARE) * SQUARE; i += THREADS)

/* Takes v, y = A v and the column into the room, and returns terms of v^H y. */
INLINE real load_vectors(column_step own, local column_room *room) {
    real form = 0;
    EACH_ROW(i) {
        const bool inside = i >= own.j && i < own.n;
        const element v = own.follows && inside ? own.last[i] : 0,
                      y = own.follows && inside ? own.last[own.leading + i] : 0;
        room->next[i] = inside ? own.a[i + own.j * own.leading] : 0;
        room->v[i] = v;
        room->w[i] = y;
        form += inner(v, y);
    }
    return form;
}

/* Turns y into w and updates the column. Returns terms of the squares of its tail. */
INLINE real update_column(column_step own, local column_room *room, element tau, element first_w, real form,
                          global real *diagonal) {
    real squares = 0;
    EACH_ROW(i) {
        const element v = room->v[i], w = partner_of(tau, v, room->w[i], form);
        const element x = room->next[i] - (multiply(v, conjugate_if(true, first_w)) + w);
        room->w[i] = w;
        room->next[i] = i > own.j ? x : 0;
        squares += i > own.j + 1 ? inner(x, x) : 0;
        /* Other groups were still reading that column when its reflector was formed. */
        if (own.records && own.follows && i > own.j && i < own.n)
            own.a[i + (own.j - 1) * own.leading] = v;
        if (own.records && i == own.j)
            *diagonal = RE(x);
    }
    return squares;
}

INLINE void form_reflector(column_step own, local column_room *room, element head, real squares,
                           global element *tau, global real *beta) {
    const reflector h = reflector_of(head, squares);
    EACH_ROW(i) {
        room->next[i] = i == own.j + 1 ? ONE : multiply(room->next[i], h.scale);
        if (own.records)
            own.coming[i] = room->next[i];
    }
    if (own.records && own.thread == 0 && own.j + 1 < own.n) {
        *tau = h.tau;
        *beta = h.beta;
    }
}

/* Over the packs that are `apart` from the row `first`. Work-items that share their rows have only one each.
 */
INLINE void pass_over_rows(column_step own, local column_room *room, int first, int apart, int lanes) {
    const int parts = THREADS / lanes;
    for (int row = first; row < own.n; row += apart) {
        vector sum = 0;
        ROLLED for (int column = own.j + 1 + own.thread / lanes; column < own.n; column += TOGETHER * parts)
            sum += update_packs(own.a, own.leading, row, column, parts, own.n, room);
        room->sums[own.thread] = sum;
        if (parts == 1)
            PACK(global, own.coming + own.leading + row) = sum;
    }
}

INLINE void add_parts(column_step own, local column_room *room, int row, int lanes) {
    if (lanes == THREADS || own.thread >= lanes || row >= own.n)
        return;
    vector sum = 0;
    for (int at = own.thread; at < THREADS; at += lanes)
        sum += room->sums[at];
    PACK(global, own.coming + own.leading + row) = sum;
}

/* `work` has v and A v, twice over: a column reads one pair and writes the other. */
KERNEL void eigen_columns(global element *a, long a_offset, global element *work, long work_offset,
                          global element *taus, long taus_offset, global real *reals, long reals_offset,
                          reduction_shape shape) {
    local column_room room ALIGNED;
    const int groups = max((int)shape.groups, 1), lanes = max((int)shape.lanes, 1), thread = thread_index();
    const int item = (uint)get_group_id(0) / groups, group = (uint)get_group_id(0) % groups,
              base = shape.corner;
    const long leading = shape.leading;
    a += a_offset + item * leading * shape.n + base * (leading + 1);
    work += work_offset + item * shape.work + base;
    taus += taus_offset + item * (shape.n - 1);
    reals = TRIDIAGONAL_OF(reals + reals_offset, shape.n, item);
    for (int column = shape.column; column < shape.end; column++) {
        const column_step own = {a,
                                 work + column % 2 * 2 * leading,
                                 work + (column + 1) % 2 * 2 * leading,
                                 leading,
                                 shape.n - base,
                                 column - base,
                                 thread,
                                 column > shape.begin,
                                 group == 0};
        const element tau = own.follows ? taus[column - 1] : 0,
                      first_y = own.follows ? own.last[leading + own.j] : 0;
        const real form = total_of_group(load_vectors(own, &room), &room.forms);
        const element first_w = partner_of(tau, ONE, first_y, form);
        const real squares =
            total_of_group(update_column(own, &room, tau, first_w, form, reals + column), &room.squares);
        const element head = room.next[min(own.j + 1, own.n - 1)];
        sync_local();
        form_reflector(own, &room, head, squares, taus + column, reals + shape.n + column);
        const int first = (own.j + 1) / ROW_UNIT * ROW_UNIT + (group * lanes + thread % lanes) * SQUARE;
        sync_local();
        pass_over_rows(own, &room, first, groups * lanes * SQUARE, lanes);
        sync_local();
        add_parts(own, &room, first, lanes);
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
    end_group();
}
