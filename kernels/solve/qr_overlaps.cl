/* Sets up (I + D U) T = D, whose solution gives Q = I - V T V^H. D has tau on its diagonal, and U is the part
 * of V^H V above its own. Scales the rows of `gram` by tau, and writes D to `t`, which has the same layout.
 * `sizes` has their order, the columns of all items, and tau's stride; a work-item takes EACH rows of a
 * column. */
#include "blas/arithmetic.cl"

KERNEL void qr_overlaps(global element *gram, long gram_offset, long4 strides, global element *t,
                        long t_offset, global const element *tau, long tau_offset, long4 sizes,
                        long conjugating) {
    const uint order = max((uint)sizes.x, 1U), shares = DIVIDE_UP(order, EACH);
    const size_t line = get_global_id(0) / shares;
    if (line >= sizes.y)
        return;
    const long item = line / order, column = line % order, start = item * strides.z + column * strides.y;
    for (uint row = get_global_id(0) % shares; row < order; row += shares) {
        const element factor = conjugate_if(conjugating, tau[tau_offset + item * sizes.z + row]);
        global element *overlap = gram + gram_offset + start + row;
        *overlap = multiply(factor, *overlap);
        t[t_offset + start + row] = row == column ? factor : 0;
    }
}
