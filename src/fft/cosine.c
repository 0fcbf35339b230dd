/* The cosine and sine kinds, FFTW's REDFT and RODFT, each as a transform of rearranged data. The rearranging
 * happens as kernels/fft/read.cl loads the points and write.cl stores them. For n elements:
 *
 *     I     the real transform of the even or odd extension, to 2 (n - 1) or 2 (n + 1) samples
 *     II    the real transform of the even elements and then the odd ones backwards, shifted in phase
 * (Makhoul) III   the same, backwards IV    n even: a complex transform of n / 2 points, between two shifts
 * in phase n odd: the odd outputs of a II, padded to 2 n
 *
 * A sine kind from II on is its cosine kind with alternating signs at one end, and reversed order at the
 * other. */
#include "fft/algorithms.h"

size_t cn_fft_period(clnum_fft_kind kind, size_t length) {
    if (kind == CLNUM_DCT1 || kind == CLNUM_DST1)
        return 2 * (kind == CLNUM_DCT1 ? length - 1 : length + 1);
    return (kind == CLNUM_DCT4 || kind == CLNUM_DST4) && length % 2 ? 2 * length : length;
}

void cn_cosine_stage(cn_fft_planner *planner, cn_stage *stage, clnum_fft_kind kind, size_t n) {
    cn_line_format *in = &stage->in.format, *out = &stage->out.format;
    const size_t period = cn_fft_period(kind, n);
    const bool sine = kind >= CLNUM_DST1, orthonormal = planner->problem.desc->norm == CLNUM_ORTHONORMAL;
    const unsigned type = 1 + kind - (sine ? CLNUM_DST1 : CLNUM_DCT1);
    if (sine && type > 1) {
        in->flip = type == 3 ? FLIP_ORDER : FLIP_SIGNS;
        out->flip = type == 3 ? FLIP_SIGNS : FLIP_ORDER;
    }
    in->weighted_ends = orthonormal && (type == 3 || kind == CLNUM_DCT1);
    out->weighted_ends = orthonormal && (type == 2 || kind == CLNUM_DCT1);
    if (type == 4 && n % 2 == 0) {
        in->view = out->view = VIEW_QUARTER;
        in->roots = out->roots = cn_table_roots(&planner->tables, 16 * n, 1, 8, n / 2, &in->root_bits);
        out->root_bits = in->root_bits;
        stage->lengths[stage->axes[0]] = n / 2;
        return;
    }
    cn_real_stage(stage, period, type == 3);
    in->symmetry = out->symmetry = type == 1   ? (sine ? SYMMETRY_ODD : SYMMETRY_EVEN)
                                   : type == 4 ? SYMMETRY_SHIFTED_PADDED
                                               : SYMMETRY_SHIFTED;
    cn_line_format *spectrum = type == 3 ? in : out;
    if (type > 1)
        spectrum->roots =
            cn_table_roots(&planner->tables, 4 * period, 0, 1, period / 2 + 1, &spectrum->root_bits);
}
