/* C = alpha A B + beta C where a factor is a narrow band: each element of C is a short sum, read from where
 * the factors are stored. B is seen as n x k. A group takes SPAN elements, down the columns of C. */
#include "blas/lines.cl"
#include "blas/ratio.cl"
#include "blas/gemm_shape.h"

#include "blas/gemm_band.cl"

/* Within the band, what is not stored is a mirror image. */
INLINE element factor_entry(global const element *a, const blas_lines *lines, bool by_rows, long line,
                            long k) {
    const long i = by_rows ? k : line, j = by_rows ? line : k;
    const bool stored = exists(lines, i, j);
    return conjugate_if(!stored && lines->diagonal == DIAGONAL_REAL,
                        entry(a, lines, stored ? i : j, stored ? j : i));
}

KERNEL void gemm_narrow(global const element *a, long a_offset, global const element *b, long b_offset,
                        global element *c, long c_offset, element alpha, element beta, blas_lines of_a,
                        blas_lines of_b, blas_lines of_c, gemm_bands bands, int2 by_rows AND_RATIOS) {
    APPLY_RATIO(alpha, first);
    APPLY_RATIO(beta, second);
    LEAVE_IF(equals(alpha, 0) && equals(beta, 1));
    const long first = get_group_id(0) * SPAN, depth = by_rows.x ? of_a.length : of_a.count;
    for (long at = first + thread_index(); at < min(first + SPAN, of_c.length * of_c.count); at += THREADS) {
        const long row = at % of_c.length, column = at / of_c.length;
        if (!exists(&of_c, row, column))
            continue;
        const long2 depths = shared_depths(&bands, row, column, 0, RATIOS && equals(alpha, 0) ? 0 : depth);
        element sum = 0;
        ROLLED for (long k = depths.x; k < depths.y; k++) {
            sum = add_term(real_depths(&bands, row, column), k,
                           factor_entry(a + a_offset, &of_a, by_rows.x, row, k),
                           factor_entry(b + b_offset, &of_b, by_rows.y, column, k), sum);
        }
        sum = depths.x < depths.y ? scaled(alpha, sum) : NO_TERMS;
        sum += equals(beta, 0) ? 0 : scaled(beta, entry(c + c_offset, &of_c, row, column));
        c[c_offset + line_start(&of_c, column) + row] =
            of_c.diagonal == DIAGONAL_REAL && row == column ? real_part(sum) : sum;
    }
}
