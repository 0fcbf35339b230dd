/* blas/rank_update.cl for a CPU, line by line. */
#include "blas/lines.cl"
#include "blas/ratio.cl"
#include "blas/run_cpu.cl"

KERNEL void rank_update(global element *a, long a_offset, global const element *u, long u_offset,
                        long u_stride, global const element *v, long v_offset, long v_stride, element alpha,
                        element beta, blas_lines lines, int2 conjugated AND_RATIOS) {
    APPLY_RATIO(alpha, first);
    APPLY_RATIO(beta, second);
    LEAVE_IF(equals(alpha, 0));
    const uint blocks = max((uint)DIVIDE_UP(lines.length, SPAN), 1U);
    const long first = (long)(paired_group() % blocks) * SPAN,
               first_line = (long)(paired_group() / blocks) * LINES;
    u += u_offset;
    v += v_offset;
    for (long j = first_line; j < min(first_line + LINES, lines.count); j++) {
        const long from = max(first, j + lines.lowest),
                   to = min(min(first + SPAN, lines.length), j + lines.highest + 1);
        global element *line = a + a_offset + line_start(&lines, j);
        const run_term terms[] = {
            {scaled(alpha, conjugate_if(conjugated.y, v[j * v_stride])), u + from * u_stride},
            {TWO_TERMS ? scaled(beta, conjugate_if(conjugated.y, u[j * u_stride])) : 0, v + from * v_stride}};
        if (TWO_TERMS && u_stride != v_stride)
            add_runs(line + from, 1, terms + 1, 1, conjugated.x, v_stride, to - from);
        if (TWO_TERMS && u_stride == v_stride)
            add_runs(line + from, 1, terms, 2, conjugated.x, u_stride, to - from);
        else
            add_runs(line + from, 1, terms, 1, conjugated.x, u_stride, to - from);
        if (CLNUM_COMPLEX && lines.diagonal == DIAGONAL_REAL && j >= from && j < to)
            line[j] = real_part(line[j]);
    }
}
