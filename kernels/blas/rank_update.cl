/* Adds alpha u v^T to the elements of a matrix that exist, where u runs along its lines; with TWO_TERMS, also
 * beta v u^T. A group takes SPAN elements of LINES lines. */
#include "blas/lines.cl"
#include "blas/ratio.cl"

#define ALONG (THREADS < SPAN ? THREADS : SPAN)
#define EACH (LINES * ALONG / THREADS)

KERNEL void rank_update(global element *a, long a_offset, global const element *u, long u_offset,
                        long u_stride, global const element *v, long v_offset, long v_stride, element alpha,
                        element beta, blas_lines lines, int2 conjugated AND_RATIOS) {
    APPLY_RATIO(alpha, first);
    APPLY_RATIO(beta, second);
    LEAVE_IF(equals(alpha, 0));
    const uint blocks = max((uint)DIVIDE_UP(lines.length, SPAN), 1U);
    const long first = (long)((uint)get_group_id(0) % blocks) * SPAN + thread_index() % ALONG;
    const long first_line = (long)((uint)get_group_id(0) / blocks) * LINES + thread_index() / ALONG * EACH;
    element of_v[EACH], of_u[EACH];
    if (first - first_line + SPAN <= lines.lowest || first - first_line - EACH >= lines.highest ||
        first_line >= lines.count)
        return;
    const int last = min(lines.count - 1 - first_line, EACH - 1L);
    UNROLL for (int l = 0; l < EACH; l++) {
        of_v[l] = conjugate_if(conjugated.y, v[v_offset + (first_line + min(l, last)) * v_stride]);
        of_u[l] =
            TWO_TERMS ? conjugate_if(conjugated.y, u[u_offset + (first_line + min(l, last)) * u_stride]) : 0;
    }
    a += a_offset + line_start(&lines, first_line);
    const long step = line_start(&lines, first_line + 1) - line_start(&lines, first_line);
    for (long i = first; i < min(first + SPAN, lines.length); i += ALONG) {
        const element along = scaled(alpha, conjugate_if(conjugated.x, u[u_offset + i * u_stride]));
        const element other =
            TWO_TERMS ? scaled(beta, conjugate_if(conjugated.x, v[v_offset + i * v_stride])) : 0;
        /* Of this work-item's lines, those from `from` to `to` have element i. */
        const int from = clamp(i - first_line - lines.highest, 0L, (long)EACH),
                  to = clamp(i - first_line - lines.lowest, -1L, (long)last);
        const int real_one =
            CLNUM_COMPLEX && lines.diagonal == DIAGONAL_REAL ? clamp(i - first_line, -1L, (long)EACH) : -1;
        element values[EACH];
        UNROLL for (int l = 0; l < EACH; l++) {
            values[l] = l >= from && l <= to ? a[i + l * step + (int)lines.curve * (l * (l - 1) / 2)] : 0;
        }
        UNROLL for (int l = 0; l < EACH; l++) {
            element value = multiply_add(along, of_v[l], values[l]);
            if (TWO_TERMS)
                value = multiply_add(other, of_u[l], value);
            if (l >= from && l <= to)
                a[i + l * step + (int)lines.curve * (l * (l - 1) / 2)] =
                    l == real_one ? real_part(value) : value;
        }
    }
}
