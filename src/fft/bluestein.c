/* Bluestein's algorithm: a transform of any length n is a convolution. With the chirp c[j] = exp(-pi i j^2 /
 * n),
 *
 *     X[k] = c[k] times the sum over j of x[j] c[j] conj(c[k - j]).
 *
 * So: chirp, transform, multiply by the spectrum of conj(c), transform back, chirp. The transforms are padded
 * with zeros to a smooth length of at least 2 n - 2. kernels/fft/bluestein.cl applies the chirps. */
#include "fft/algorithms.h"

#include <stdlib.h>

size_t cn_bluestein_length(const cn_fft_planner *planner, size_t length) {
    return cn_padded_length(2 * length - 2, &planner->radix_rules);
}

static ptrdiff_t chirp_table(cn_fft_tables *tables, size_t n) {
    size_t offset;
    cn_roots roots;
    if (cn_table_is_new(tables, (size_t[]){CN_TABLE_CHIRP, n, 0, 0}, n, &offset) &&
        cn_table_succeeded(tables, cn_roots_init(&roots, 2 * n))) {
        for (size_t j = 0; j < n; j++)
            cn_table_put(tables, offset + j, cn_chirp(&roots, j));
        cn_roots_free(&roots);
    }
    return (ptrdiff_t)offset;
}

/* Frequency f lies at f % (padded / row) * row + f / (padded / row), so that a tile reads a row of `row`. */
static ptrdiff_t spectrum_table(cn_fft_tables *tables, size_t n, size_t padded, size_t row) {
    size_t offset;
    cn_roots roots;
    if (cn_table_is_new(tables, (size_t[]){CN_TABLE_CHIRP_SPECTRUM, n, padded, row}, padded, &offset) &&
        cn_table_succeeded(tables, cn_roots_init(&roots, 2 * n))) {
        cn_complex *spectrum;
        const size_t rows = padded / row;
        if (cn_table_succeeded(tables, cn_chirp_spectrum(&roots, padded, &spectrum)))
            for (size_t f = 0; f < padded; f++)
                cn_table_put(tables, offset + f % rows * row + f / rows, spectrum[f]);
        free(spectrum);
        cn_roots_free(&roots);
    }
    return (ptrdiff_t)offset;
}

/* The product joins the last butterflies of the transform to the first of the transform back. */
static void multiply(cn_fft_planner *planner, cn_pass *pass, size_t n, size_t padded) {
    pass->work.convolve = true;
    pass->settings.filter = FILTER_BLUESTEIN;
    pass->settings.filter_table = spectrum_table(&planner->tables, n, padded, pass->axes[0].length);
}

void cn_bluestein_take_pass(cn_fft_planner *planner, cn_pass *pass, size_t padded) {
    const size_t n = pass->axes[0].length;
    pass->axes[0].length = padded;
    pass->chirp_in = n;
    multiply(planner, pass, n, padded);
    pass->chirp_out = n;
}

clnum_status cn_bluestein_add_passes(cn_fft_planner *planner, const cn_split_line *line, const cn_side *in,
                                     const cn_side *room, const cn_side *out) {
    const size_t n = line->chirped, first = planner->pass_count;
    CN_TRY(cn_four_step_forward(planner, line, in, room));
    planner->passes[first].chirp_in = n;
    multiply(planner, cn_last_pass(planner), n, line->length);
    CN_TRY(cn_four_step_back(planner, line, room, out));
    cn_last_pass(planner)->chirp_out = n;
    return CLNUM_OK;
}

void cn_bluestein_place_chirps(cn_fft_planner *planner, cn_pass *pass, cn_step_settings *first,
                               cn_step_settings *last) {
    first->chirp_in = (ptrdiff_t)pass->chirp_in;
    last->chirp_out = (ptrdiff_t)pass->chirp_out;
    if (pass->chirp_in || pass->chirp_out)
        pass->settings.chirp = chirp_table(&planner->tables, cn_max(pass->chirp_in, pass->chirp_out));
}
