/* The second of a column's two launches in a panel of the reduction. From the sums of eigen_product.cl it
 * forms the reflector v and its partner w, appends them to the panel, and finds the next column's tail x. The
 * matrix lacks the panel's update P S^H, where P has the columns v, w, v, w, ... and S has w, v, w, v, ....
 * A group takes ROWS rows, with LANES work-items along them. Column -1 only starts the first x. */
#include "solve/eigen_packs.cl"

/* Of the updated matrix: the first element of A x, the first of the diagonal, and x^H A x. */
typedef real4 state;
#define no_state() ((state)0)
#define join(a, b) ((a) + (b))
#include "solve/eigen_total.cl"

#define PARTS (THREADS / LANES)

/* Terms of the updated matrix's product with x, and of its first column. */
typedef struct row_terms {
    element product[PARTS][ROWS], column[PARTS][ROWS];
} row_terms;

/* x is followed by two elements, of which a column reads one as its head and writes the other. */
KERNEL void eigen_panel(global element *a, long a_offset, global element *work, long work_offset,
                        global element *taus, long taus_offset, global real *reals, long reals_offset,
                        reduction_shape shape) {
    local row_terms terms ALIGNED;
    local group_exchange exchange;
    if (shape.groups == 0)
        return;
    const int item = (uint)get_group_id(0) / (uint)shape.groups,
              group = (uint)get_group_id(0) % (uint)shape.groups;
    const int n = shape.n, j = shape.column, top = j + 1, columns = 2 * shape.done, thread = thread_index();
    const int first = shape.corner + group * ROWS, part = thread / LANES;
    const long leading = shape.leading;
    a += a_offset + item * leading * n;
    work += work_offset + item * shape.work;
    reals = TRIDIAGONAL_OF(reals + reals_offset, n, item);
    global const element *const dots = work + shape.dots_at, *const sums = work + shape.sums_at;
    global element *const panel = work + shape.panel_at, *const swapped = work + shape.swapped_at;
    const element head = j < 0 ? 0 : work[leading + j % 2];
    const real squares = j < 0 ? 0 : RE(dots[columns]);

    for (int at = thread % LANES * SQUARE; at < ROWS && first + at < n; at += LANES * SQUARE) {
        const int row = first + at;
        vector product = 0, column = part == 0 ? PACK(global, a + row + top * leading) : 0;
        _Pragma("unroll 4") for (int slice = part; slice < shape.slices; slice += PARTS) product +=
            PACK(global, sums + row + slice * leading);
        _Pragma("unroll 4") for (int c = part; c < columns; c += PARTS) {
            const vector held = -PACK(global, panel + row + c * leading);
            product = plus_product(product, held, dots[c ^ 1]);
            column = plus_product(column, held, conjugate_if(true, panel[top + (c ^ 1) * leading]));
        }
        PACK(local, &terms.product[part][at]) = product;
        PACK(local, &terms.column[part][at]) = column;
    }

    element first_product = 0;
    real diagonal = thread == 0 ? RE(a[top * (leading + 1)]) : 0, form = 0;
    for (int slice = thread; slice < shape.slices; slice += THREADS)
        first_product += sums[top + slice * leading];
    _Pragma("unroll 4") for (int i = thread; i < shape.forms; i += THREADS) form +=
        RE(work[shape.forms_at + i]);
    for (int c = thread; c < columns; c += THREADS) {
        first_product -= multiply(panel[top + c * leading], dots[c ^ 1]);
        diagonal -= inner(panel[top + c * leading], panel[top + (c ^ 1) * leading]);
        form -= inner(dots[c], dots[c ^ 1]);
    }
    const state all =
        total_of_group((state)(RE(first_product), IM(first_product), diagonal, form), &exchange);

    /* v is the first unit vector plus h.scale x. */
    const reflector h = reflector_of(head, squares);
    const element cross = multiply(h.scale, ELEMENT(all.x, all.y));
    form = all.z + 2 * RE(cross) + inner(h.scale, h.scale) * all.w;
    const element first_w = partner_of(h.tau, ONE, ELEMENT(all.z, 0) + cross, form);
    for (int at = thread; at < ROWS && first + at < leading; at += THREADS) {
        const int row = first + at;
        element v = row == top ? ONE : 0, w = row == top ? first_w : 0, x = 0;
        if (row > top && row < n) {
            element product = 0;
            UNROLL for (int i = 0; i < PARTS; i++) {
                product += terms.product[i][at];
                x += terms.column[i][at];
            }
            if (j >= 0) {
                a[row + j * leading] = v = multiply(h.scale, work[row]);
                w = partner_of(h.tau, v, multiply_add(h.scale, product, x), form);
                x -= multiply(v, conjugate_if(true, first_w)) + w;
            }
        }
        work[row] = row > top + 1 ? x : 0;
        if (row == top + 1)
            work[leading + top % 2] = x;
        if (j >= 0) {
            panel[row + columns * leading] = swapped[row + (columns + 1) * leading] = v;
            panel[row + (columns + 1) * leading] = swapped[row + columns * leading] = w;
        }
    }
    if (group == 0 && thread == 0) {
        reals[top] = all.z - 2 * RE(first_w);
        if (j >= 0) {
            reals[n + j] = h.beta;
            taus[taus_offset + (long)item * (n - 1) + j] = h.tau;
        }
    }
    end_group();
}
