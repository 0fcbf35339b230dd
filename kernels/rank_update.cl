/* Adds alpha u v^T to the elements of a matrix that exist, where u runs along its lines; with TWO_TERMS, also
 * beta v u^T. A group takes SPAN elements of LINES lines. */
#include "blas_lines.cl"

#define ALONG (THREADS < SPAN ? THREADS : SPAN)
#define EACH (LINES * ALONG / THREADS)

KERNEL void rank_update(global element *a, long a_offset, global const element *u, long u_offset,
                        long u_stride, global const element *v, long v_offset, long v_stride, element alpha,
                        element beta, blas_lines lines, int2 conjugated) {
    const uint blocks = max((uint)DIVIDE_UP(lines.length, SPAN), 1U);
    const long first = (long)((uint)get_group_id(0) % blocks) * SPAN + thread_index() % ALONG;
    const long first_line = (long)((uint)get_group_id(0) / blocks) * LINES + thread_index() / ALONG * EACH;
    for (long i = first; i < min(first + SPAN, lines.length); i += ALONG) {
        const element along = scaled(alpha, conjugate_if(conjugated.x, u[u_offset + i * u_stride]));
        const element other =
            TWO_TERMS ? scaled(beta, conjugate_if(conjugated.x, v[v_offset + i * v_stride])) : 0;
        element values[EACH];
        UNROLL for (int l = 0; l < EACH; l++) {
            const long j = first_line + l;
            if (!exists(&lines, i, j))
                continue;
            values[l] = multiply_add(along, conjugate_if(conjugated.y, v[v_offset + j * v_stride]),
                                     entry(a + a_offset, &lines, i, j));
            if (TWO_TERMS)
                values[l] =
                    multiply_add(other, conjugate_if(conjugated.y, u[u_offset + j * u_stride]), values[l]);
        }
        UNROLL for (int l = 0; l < EACH; l++) {
            const long j = first_line + l;
            if (exists(&lines, i, j))
                a[a_offset + line_start(&lines, j) + i] =
                    i == j && lines.diagonal == DIAGONAL_REAL ? real_part(values[l]) : values[l];
        }
    }
}
